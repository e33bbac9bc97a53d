defmodule Cordon.Dataset do
  @moduledoc """
  JSON that is prepared once and given to any number of runs, as the value of a global.

  No run copies or parses it. A script sees ordinary objects, is charged only for those that it reaches,
  and what it changes stays in its own run.

      iex> prices = Cordon.Dataset.new!(%{tea: 3, coffee: 4})
      iex> Cordon.run!("prices.tea += 10", globals: %{prices: prices}).value
      13
      iex> Cordon.run!("prices.tea", globals: %{prices: prices}).value
      3

  The struct is cheap to send, or to keep in ETS or `:persistent_term`, and its memory is freed with the
  last copy. It keeps its JSON text too, which goes once to each worker or node that needs it.
  """

  alias Cordon.{Error, Native, Terms}

  @derive {Inspect, only: []}
  defstruct [:id, :json, :resource]

  @type t :: %__MODULE__{id: reference(), json: binary() | nil, resource: reference() | nil}

  @doc "Prepares a term. An error of kind `:boundary` names the path to what has no JSON form."
  @spec new(term()) :: {:ok, t()} | {:error, Error.t()}
  def new(term) do
    case Terms.encode(term, "dataset") do
      {:ok, json} -> prepare(%__MODULE__{id: make_ref(), json: json})
      {:error, message} -> {:error, Error.new(:boundary, message)}
    end
  end

  @doc "Like `new/1`, but raises."
  @spec new!(term()) :: t()
  def new!(term), do: Error.unwrap!(new(term))

  @doc """
  Prepares JSON text, which is faster than decoding it first and keeps the order of its keys.

      iex> {:ok, spec} = Cordon.Dataset.from_json(~s({"b": 1, "a": 2}))
      iex> Cordon.run!("Object.keys(spec)", globals: %{spec: spec}).value
      ["b", "a"]
  """
  @spec from_json(binary()) :: {:ok, t()} | {:error, Error.t()}
  def from_json("\uFEFF" <> json), do: from_json(json)

  # A worker needs the text on one line, and a journal needs the same text everywhere. It is checked as it
  # was given first, since a line break inside a string is an error and an error has a line.
  def from_json(json) when is_binary(json) do
    with {:ok, dataset} <- prepare(%__MODULE__{id: make_ref(), json: json}) do
      case json |> String.trim() |> :binary.replace("\n", "", [:global]) do
        ^json -> {:ok, dataset}
        line -> prepare(%{dataset | json: line, resource: nil})
      end
    end
  end

  @doc false
  # Gives it a resource on this node.
  @spec prepare(t()) :: {:ok, t()} | {:error, Error.t()}
  def prepare(%__MODULE__{resource: resource} = dataset) when node(resource) == node(), do: {:ok, dataset}

  def prepare(%__MODULE__{} = dataset) do
    case Native.dataset(dataset.json) do
      {:ok, resource} -> {:ok, %{dataset | resource: resource}}
      {:error, fields} -> {:error, Error.from_fields(fields)}
    end
  end
end
