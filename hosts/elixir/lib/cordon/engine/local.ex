defmodule Cordon.Engine.Local do
  @moduledoc false
  # Steps the script in this process, a slice at each poll. The resource must never reach another process:
  # it has no lock, and it is freed when this one dies only because nothing else holds it.

  @behaviour Cordon.Engine

  import Cordon.Native, only: [is_bulky: 1]

  alias Cordon.{Dataset, Error, Native, Request}

  @type t :: {:running, Native.resource(), syncing? :: boolean()} | {:failed, Error.t()} | :ended

  # From this size on the run borrows its inputs. Below it, a copy costs less.
  @borrowed_bytes 16_384
  @longest_timer 0xFFFF_FFFF

  @spec open(Request.t()) :: t()
  def open(request) do
    case Native.start(native_form(request), input_bytes(request) >= @borrowed_bytes) do
      nil -> {:failed, Error.new(:memory, "The system has no memory for the run")}
      run -> {:running, run, false}
    end
  catch
    {:error, error} -> {:failed, error}
  end

  @spec describe(Request.t()) :: String.t()
  def describe(request) do
    # Only the names are read, so no source need be compiled.
    modules = for module <- request.modules, do: without_source(module)
    Native.describe(native_form(%{request | modules: modules}))
  end

  defp without_source(module), do: %{module | source: ""}

  # In the order of request.c.
  defp native_form(request) do
    {request.code, request.language, request.result, request.limits,
     for({name, value} <- request.globals, do: {name, native_value(value)}), request.functions,
     Enum.map(request.modules, &resource(Cordon.Module.prepare(&1))), request.time_zone, request.locale,
     request.big_integers, request.journal, request.seed}
  end

  defp native_value(%Dataset{} = dataset), do: resource(Dataset.prepare(dataset))
  defp native_value(json), do: json

  defp resource({:ok, prepared}), do: prepared.resource
  defp resource(error), do: throw(error)

  defp input_bytes(request) do
    for {_name, json} when is_binary(json) <- request.globals,
        reduce: byte_size(request.code) + byte_size(request.journal || ""),
        do: (bytes -> bytes + byte_size(json))
  end

  @impl true
  @spec poll(t()) :: {[Cordon.Engine.event()], timeout(), t()}
  def poll({:running, run, _syncing?} = state), do: stepped(Native.step(run), state)
  def poll({:failed, error}), do: {[{:failed, error}], 0, :ended}

  defp stepped({:done, events}, _state), do: {events, 0, :ended}
  defp stepped({:paused, events}, state), do: {events, 0, state}

  defp stepped({:more, first}, {:running, run, _syncing?} = state) do
    {status, rest} = Native.drain(run)
    stepped({status, first ++ rest}, state)
  end

  defp stepped({wait_us, events}, {:running, run, syncing?}) do
    events = if syncing?, do: events ++ [:waiting], else: events
    {events, min(div(wait_us + 999, 1000), @longest_timer), {:running, run, false}}
  end

  @impl true
  @spec tell(t(), Cordon.Engine.command()) :: t()
  def tell({:running, run, _syncing?}, :sync), do: {:running, run, true}

  def tell({:running, run, _syncing?} = state, command) do
    case command do
      {:resolve, call, json} when is_bulky(json) -> Native.resolve_dirty(run, call, json)
      {:resolve, call, json} -> Native.resolve(run, call, json)
      {:reject, call, json} when is_bulky(json) -> Native.reject_dirty(run, call, json)
      {:reject, call, json} -> Native.reject(run, call, json)
      {:defer, call} -> Native.defer(run, call)
      {:abort, reason} -> Native.abort(run, reason)
      :kill -> Native.kill(run)
    end

    state
  end

  def tell(state, _command), do: state

  @impl true
  @spec handle(t(), term()) :: {[], t()}
  def handle(state, _message), do: {[], state}

  @impl true
  @spec close(t()) :: :ok
  def close({:running, run, _syncing?}), do: Native.close(run)
  def close(_state), do: :ok
end
