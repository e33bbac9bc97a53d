defmodule Cordon.Native do
  @moduledoc false
  # The NIF. The files in hosts/elixir/native say what each function takes and gives.

  @on_load :load

  @type resource :: reference()
  @type decoded ::
          {:ok, term()}
          | {:error, :malformed | :huge_integer}
          | {:done | :closed | :paused | :long, list(), [{:list | :object, list()}], binary()}
  @type compiled :: {:ok, resource(), Cordon.Error.fields() | nil} | {:error, Cordon.Error.fields()}
  @type stepped :: {:done | :paused | :more | non_neg_integer(), [Cordon.Engine.event()]}

  defp load, do: :erlang.load_nif(:filename.join(:code.priv_dir(:cordon), ~c"cordon_nif"), 0)

  @doc "Whether copying or scanning the text would take too long for a normal scheduler."
  defguard is_bulky(text) when byte_size(text) > 1_048_576

  @spec encode([tuple()]) :: {:done | :paused | {:foreign | :bad_text, term()}, binary(), [tuple()]}
  def encode(_frames), do: :erlang.nif_error(:not_loaded)

  @spec decode(binary(), binary() | nil) :: decoded()
  def decode(_json, _reader), do: :erlang.nif_error(:not_loaded)

  @spec decode_dirty(binary(), binary()) :: decoded()
  def decode_dirty(_json, _reader), do: :erlang.nif_error(:not_loaded)

  @spec members(binary()) :: %{String.t() => binary()} | :error
  def members(_json), do: :erlang.nif_error(:not_loaded)

  @spec members_dirty(binary()) :: %{String.t() => binary()} | :error
  def members_dirty(_json), do: :erlang.nif_error(:not_loaded)

  @spec default_limits() :: keyword(non_neg_integer() | :infinity)
  def default_limits, do: :erlang.nif_error(:not_loaded)

  @spec describe(tuple()) :: String.t()
  def describe(_request), do: :erlang.nif_error(:not_loaded)

  @spec module(String.t(), String.t(), atom()) :: compiled()
  def module(_name, _source, _language), do: :erlang.nif_error(:not_loaded)

  @spec module_dirty(String.t(), String.t(), atom()) :: compiled()
  def module_dirty(_name, _source, _language), do: :erlang.nif_error(:not_loaded)

  @spec dataset(binary()) :: {:ok, resource()} | {:error, Cordon.Error.fields()}
  def dataset(_json), do: :erlang.nif_error(:not_loaded)

  @spec start(tuple(), boolean()) :: resource() | nil
  def start(_request, _borrow?), do: :erlang.nif_error(:not_loaded)

  @spec step(resource()) :: stepped()
  def step(_run), do: :erlang.nif_error(:not_loaded)

  @spec drain(resource()) :: stepped()
  def drain(_run), do: :erlang.nif_error(:not_loaded)

  @spec resolve(resource(), pos_integer(), binary()) :: :ok
  def resolve(_run, _call, _json), do: :erlang.nif_error(:not_loaded)

  @spec resolve_dirty(resource(), pos_integer(), binary()) :: :ok
  def resolve_dirty(_run, _call, _json), do: :erlang.nif_error(:not_loaded)

  @spec reject(resource(), pos_integer(), binary()) :: :ok
  def reject(_run, _call, _json), do: :erlang.nif_error(:not_loaded)

  @spec reject_dirty(resource(), pos_integer(), binary()) :: :ok
  def reject_dirty(_run, _call, _json), do: :erlang.nif_error(:not_loaded)

  @spec defer(resource(), pos_integer()) :: :ok
  def defer(_run, _call), do: :erlang.nif_error(:not_loaded)

  @spec abort(resource(), String.t()) :: :ok
  def abort(_run, _reason), do: :erlang.nif_error(:not_loaded)

  @spec kill(resource()) :: :ok
  def kill(_run), do: :erlang.nif_error(:not_loaded)

  @spec close(resource()) :: :ok
  def close(_run), do: :erlang.nif_error(:not_loaded)
end
