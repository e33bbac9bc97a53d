defmodule Cordon.Callbacks do
  @moduledoc false
  # Runs one run's host functions, each in a process of its own. A keeper process spawns and monitors them,
  # so that the caller gets no signal from them, and so that they die with the caller whenever that is.
  # Arguments and answers travel as JSON, and are converted in the callback's process.

  require Logger

  alias Cordon.{Call, Run, Telemetry}

  @type context :: {callers :: [pid()], metadata :: map() | :undefined}

  @doc "What a process that works for this one inherits from it."
  @spec context() :: context()
  def context, do: {[self() | Process.get(:"$callers", [])], :logger.get_process_metadata()}

  @spec inherit(context()) :: term()
  def inherit({callers, metadata}) do
    Process.put(:"$callers", callers)
    metadata == :undefined or :logger.set_process_metadata(metadata)
  end

  @doc "Each answer goes to the address as `{:reply, number, reply}`."
  @spec start(reference(), pos_integer() | :infinity) :: pid()
  def start(address, bound) do
    {[caller | _], _metadata} = context = context()

    # `running` maps a pid to {number, name}, and `live` maps the number of each call that hasn't ended or been
    # cancelled to its pid or to :queued.
    state = %{address: address, context: context, bound: bound, running: %{}, live: %{}, queue: :queue.new()}

    spawn(fn ->
      :erlang.monitor(:process, caller, tag: :caller)
      keep(state)
    end)
  end

  @spec dispatch(pid(), function(), Call.raw()) :: term()
  def dispatch(keeper, callback, call), do: send(keeper, {:call, callback, call})

  @spec cancel(pid(), pos_integer()) :: term()
  def cancel(keeper, number), do: send(keeper, {:cancel, number})

  @doc "Returns when every callback is dead."
  @spec stop(pid()) :: :ok
  def stop(keeper) do
    monitor = Process.monitor(keeper)
    send(keeper, :stop)

    receive do
      {:DOWN, ^monitor, :process, _pid, _reason} -> :ok
    end
  end

  defp keep(state) do
    receive do
      {:call, callback, call} when map_size(state.running) < state.bound ->
        keep(launch(state, callback, call))

      {:call, callback, {number, _id, _name, _args} = call} ->
        keep(%{
          state
          | queue: :queue.in({callback, call}, state.queue),
            live: Map.put(state.live, number, :queued)
        })

      {:cancel, number} ->
        {pid, live} = Map.pop(state.live, number)
        if is_pid(pid), do: Process.exit(pid, :kill)
        keep(%{state | live: live})

      {:DOWN, _monitor, :process, pid, reason} ->
        {{number, name}, running} = Map.pop!(state.running, pid)

        if reason != :normal and is_map_key(state.live, number),
          do: Run.tell(state.address, {:reply, number, conceal(name, Exception.format_exit(reason))})

        keep(launch_next(%{state | running: running, live: Map.delete(state.live, number)}))

      _stop_or_caller_down ->
        pids = Map.keys(state.running)
        Enum.each(pids, &Process.exit(&1, :kill))
        Enum.each(pids, fn _pid -> receive(do: ({:DOWN, _, :process, _, _} -> :ok)) end)
    end
  end

  defp launch_next(state) do
    case :queue.out(state.queue) do
      {:empty, _queue} ->
        state

      {{:value, {callback, call}}, queue} when is_map_key(state.live, elem(call, 0)) ->
        launch(%{state | queue: queue}, callback, call)

      {_cancelled, queue} ->
        launch_next(%{state | queue: queue})
    end
  end

  defp launch(%{address: address, context: context} = state, callback, {number, _id, name, _args} = call) do
    {pid, _monitor} =
      spawn_monitor(fn ->
        inherit(context)
        Run.tell(address, {:reply, number, perform(callback, call)})
      end)

    %{state | running: Map.put(state.running, pid, {number, name}), live: Map.put(state.live, number, pid)}
  end

  defp perform(callback, {_number, _id, name, _args} = raw) do
    case Call.decode(raw) do
      {:ok, call} ->
        Telemetry.call_span(call, fn -> invoke(callback, call) end)

      {:error, reply} ->
        reply
    end
  catch
    kind, reason -> conceal(name, Exception.format(kind, reason, __STACKTRACE__))
  end

  defp invoke(callback, call) do
    answer = if is_function(callback, 1), do: callback.(call.args), else: callback.(call.args, call)

    case Call.reply(answer) do
      {:ok, reply} ->
        reply

      {:error, problem} ->
        message = "#{call.name} was called, but its answer can't be passed on: #{problem}"
        Logger.error("cordon: " <> message)
        Call.rejection(message)

      :error ->
        conceal(call.name, "it returned #{inspect(answer)}, not {:ok, value} or {:error, message_or_map}")
    end
  end

  # The detail may hold a secret, and what a script sees reaches the model.
  defp conceal(name, detail) do
    Logger.error("cordon: the host function #{name} failed: #{detail}")
    Call.rejection("#{name} failed with a host-side error")
  end
end
