defmodule Cordon.Call do
  @moduledoc """
  One call from a script to the host.

  `number` counts a run's calls from 1. `id` is `nil` unless the run has a journal. It is then unique across
  runs and the same after a restore, so it can serve as an idempotency key. A host function that takes two
  arguments gets this struct as the second:

      iex> whoami = fn _args, call -> {:ok, [call.name, call.number]} end
      iex> Cordon.run!("await debug.whoami()", functions: %{"debug.whoami" => whoami}).value
      ["debug.whoami", 1]
  """

  alias Cordon.Terms

  defstruct [:number, :id, :name, args: []]

  @type t :: %__MODULE__{number: pos_integer(), id: String.t() | nil, name: String.t(), args: list()}

  @typedoc """
  What a host function returns. An error's map holds `message` and any other members of the `Error` that
  the script gets. `:later` needs a journal, and suspends the run once it waits for such calls alone.
  """
  @type answer :: :ok | {:ok, term()} | {:error, String.t() | atom() | map()} | :later

  @typedoc false
  @type raw :: {number :: pos_integer(), id :: String.t() | nil, name :: String.t(), args :: binary()}

  @typedoc false
  @type reply :: {:resolve | :reject, json :: binary()} | :defer

  @doc false
  @spec decode(raw()) :: {:ok, t()} | {:error, reply()}
  def decode({number, id, name, json}) do
    case Terms.decode(json) do
      {:ok, args} -> {:ok, %__MODULE__{number: number, id: id, name: name, args: args}}
      {:error, problem} -> {:error, rejection("#{name} was not called: its argument list #{problem}")}
    end
  end

  @doc false
  # For a list of calls, where one whose arguments were refused must appear all the same.
  @spec describe(raw()) :: t()
  def describe({number, id, name, _json} = raw) do
    case decode(raw) do
      {:ok, call} -> call
      {:error, _reply} -> %__MODULE__{number: number, id: id, name: name}
    end
  end

  @doc false
  # A problem names a path and no value, so the script may see it. :error is for a term that is no answer.
  @spec reply(term()) :: {:ok, reply()} | {:error, String.t()} | :error
  def reply(:ok), do: reply({:ok, nil})
  def reply(:later), do: {:ok, :defer}

  def reply({:ok, value}) do
    with {:ok, json} <- Terms.encode(value, "answer"), do: {:ok, {:resolve, json}}
  end

  def reply({:error, reason}) when is_atom(reason), do: reply({:error, Atom.to_string(reason)})

  def reply({:error, error}) when is_binary(error) or (is_map(error) and not is_struct(error)) do
    with {:ok, json} <- Terms.encode(error, "error"), do: {:ok, {:reject, json}}
  end

  def reply(_other), do: :error

  @doc false
  @spec rejection(String.t()) :: reply()
  def rejection(message), do: {:reject, Terms.encode!(message)}
end
