defmodule Cordon.Module do
  @moduledoc """
  A CommonJS or ES module that is compiled once, for any number of runs. Each run gets its own instance.

      iex> money = Cordon.Module.new!("money", "export const cents = (amount) => Math.round(amount * 100)")
      iex> Cordon.run!("import { cents } from 'money'; cents(12.34)", modules: [money]).value
      1234

  A name may be a path, such as `zod/v4/core.js`, and relative imports resolve among a run's modules. A
  package's `package.json` gives its entry points:

      iex> modules = [{"pad/package.json", ~s({"main": "lib/main.js"})}, {"pad/lib/main.js", "module.exports = 7"}]
      iex> Cordon.run!("require('pad')", modules: modules).value
      7

  The struct is cheap to send, or to keep in ETS or `:persistent_term`.
  """

  alias Cordon.{Error, Native, Terms}

  @derive {Inspect, only: [:name]}
  defstruct [:id, :name, :source, :language, :resource]

  # The compiler takes about a millisecond for this much.
  @quick_bytes 32_768

  @type t :: %__MODULE__{
          id: reference() | nil,
          name: String.t(),
          source: String.t() | nil,
          language: Cordon.language() | nil,
          resource: reference() | nil
        }

  @doc """
  Compiles `source`. It is JSON if the name ends in `.json`, TypeScript if it ends in `.ts`, `.mts` or
  `.cts`, and otherwise JavaScript, unless the option `:language` is given.

      iex> {:error, error} = Cordon.Module.new("broken", "export const = 1")
      iex> {error.kind, error.line}
      {:syntax, 1}
  """
  @spec new(String.t(), String.t(), language: Cordon.language()) :: {:ok, t()} | {:error, Error.t()}
  def new(name, source, options \\ []) do
    with {:ok, module} <- from_source(name, source, Keyword.validate!(options, [:language])[:language]) do
      case compile(module) do
        {:ok, resource, nil} -> {:ok, %{module | id: make_ref(), resource: resource}}
        {:ok, _resource, fields} -> {:error, Error.from_fields(fields)}
        {:error, fields} -> {:error, Error.from_fields(fields)}
      end
    end
  end

  @doc "Like `new/3`, but raises."
  @spec new!(String.t(), String.t(), language: Cordon.language()) :: t()
  def new!(name, source, options \\ []), do: Error.unwrap!(new(name, source, options))

  @doc false
  # Not compiled yet.
  @spec from_source(term(), term(), term()) :: {:ok, t()} | {:error, Error.t()}
  def from_source(name, source, language) do
    cond do
      not Terms.text?(name) ->
        invalid("A module's name must be UTF-8 text")

      not Terms.text?(source) ->
        invalid("The source of module #{name} must be UTF-8 text")

      language not in [nil, :typescript, :javascript] ->
        invalid(":language must be :typescript or :javascript")

      true ->
        {:ok, %__MODULE__{name: name, source: source, language: language || language_of(name)}}
    end
  end

  defp invalid(message), do: {:error, Error.new(:invalid, message)}

  defp language_of(name),
    do: if(String.ends_with?(name, ~w(.ts .mts .cts)), do: :typescript, else: :javascript)

  @doc false
  # Gives it a resource on this node. If it doesn't compile, a script that loads it gets the error.
  @spec prepare(t()) :: {:ok, t()} | {:error, Error.t()}
  def prepare(%__MODULE__{resource: resource} = module) when node(resource) == node(), do: {:ok, module}

  def prepare(%__MODULE__{} = module) do
    case compile(module) do
      {:ok, resource, _fields} -> {:ok, %{module | resource: resource}}
      {:error, fields} -> {:error, Error.from_fields(fields)}
    end
  end

  defp compile(%{name: name, source: source, language: language}) when byte_size(source) <= @quick_bytes,
    do: Native.module(name, source, language)

  defp compile(%{name: name, source: source, language: language}),
    do: Native.module_dirty(name, source, language)
end
