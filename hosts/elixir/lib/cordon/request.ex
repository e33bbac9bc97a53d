defmodule Cordon.Request do
  @moduledoc false
  # What an engine needs for a run. It holds no function, so it can go to another node.

  alias Cordon.{Dataset, Native}

  defstruct [
    :code,
    :time_zone,
    :locale,
    :seed,
    # nil if the run doesn't record, and "" if it starts a journal.
    :journal,
    language: :typescript,
    result: :value,
    big_integers: true,
    isolation: :none,
    limits: [],
    globals: [],
    functions: [],
    modules: []
  ]

  @type t :: %__MODULE__{
          code: String.t(),
          time_zone: String.t() | nil,
          locale: String.t() | nil,
          seed: binary() | nil,
          journal: binary() | nil,
          language: Cordon.language(),
          result: :value | :output,
          big_integers: boolean(),
          isolation: :none | :process,
          limits: keyword(non_neg_integer() | :infinity),
          globals: [{String.t(), binary() | Dataset.t()}],
          functions: [{name :: String.t(), parts :: [String.t()]}],
          modules: [Cordon.Module.t()]
        }

  @spec limit(t(), atom()) :: non_neg_integer() | :infinity
  def limit(request, name), do: request.limits[name] || Native.default_limits()[name]

  @spec datasets(t()) :: [{String.t(), Dataset.t()}]
  def datasets(request), do: for({_name, %Dataset{}} = global <- request.globals, do: global)

  @doc "The datasets and modules that outlive the run, and so are worth keeping where it goes."
  @spec shared(t()) :: [Dataset.t() | Cordon.Module.t()]
  def shared(request), do: Enum.map(datasets(request), &elem(&1, 1)) ++ Enum.filter(request.modules, & &1.id)

  @spec map_shared(t(), (shared -> shared)) :: t() when shared: Dataset.t() | Cordon.Module.t()
  def map_shared(request, function) do
    replace = fn
      %{id: id} = shared when id != nil -> function.(shared)
      other -> other
    end

    globals = for {name, value} <- request.globals, do: {name, replace.(value)}
    %{request | globals: globals, modules: Enum.map(request.modules, replace)}
  end
end
