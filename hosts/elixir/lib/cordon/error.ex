defmodule Cordon.Error do
  @moduledoc """
  A run that failed, or a request that was wrong.

  The engine decides `kind`, and a script can't forge it. `line`, `column`, `frame` and `stack` are `nil`
  where the script has no place for the error. `logs`, `pending` and `stats` are as in `Cordon.Result`,
  but `stats` is `nil` unless the engine itself ended the run.

      iex> {:error, error} = Cordon.run("const user = null;\\nuser.name")
      iex> {error.kind, error.name, error.line}
      {:runtime, "TypeError", 2}
  """

  @kinds ~w(syntax runtime host security boundary call_limit timeout memory deadlock aborted killed invalid)a

  defexception [:kind, :message, :line, :column, :frame, :stack, :stats, name: "Error", logs: [], pending: []]

  @type kind :: unquote(@kinds |> Enum.reverse() |> Enum.reduce(&{:|, [], [&1, &2]}))

  @type t :: %__MODULE__{
          kind: kind(),
          name: String.t(),
          message: String.t(),
          line: pos_integer() | nil,
          column: pos_integer() | nil,
          frame: String.t() | nil,
          stack: String.t() | nil,
          logs: [Cordon.Result.log()],
          pending: [Cordon.Call.t()],
          stats: Cordon.Result.stats() | nil
        }

  @typedoc false
  @type fields ::
          {kind(), String.t() | nil, String.t() | nil, pos_integer() | nil, pos_integer() | nil,
           String.t() | nil, String.t() | nil}

  @impl true
  @spec message(t()) :: String.t()
  def message(%__MODULE__{} = error) do
    place = if error.line, do: " at line #{error.line}"
    "#{error.name}: #{error.message} (#{error.kind}#{place})"
  end

  @doc false
  @spec new(kind(), String.t()) :: t()
  def new(kind, message), do: %__MODULE__{kind: kind, message: message}

  @doc false
  @spec from_fields(fields()) :: t()
  def from_fields({kind, name, message, line, column, frame, stack}) do
    %{
      new(kind, message || "")
      | name: name || "Error",
        line: line,
        column: column,
        frame: frame,
        stack: stack
    }
  end

  @doc false
  @spec kind_named(String.t()) :: kind()
  for kind <- @kinds, do: def(kind_named(unquote(Atom.to_string(kind))), do: unquote(kind))

  @doc false
  @spec unwrap!({:ok, value} | {:error, t()}) :: value when value: term()
  def unwrap!({:ok, value}), do: value
  def unwrap!({:error, error}), do: raise(error)
end
