defmodule Cordon.Relay do
  @moduledoc false
  # The far end of Cordon.Engine.Remote: drives an engine on this node, and sends its events to the caller's.
  # Exiting frees the run, in a worker too.

  alias Cordon.{Cache, Engine, Request, Run}

  # For a caller that gave up before this process could tell it where to write.
  @patience_ms 60_000

  @spec run(pid(), reference(), reference(), [reference()]) :: :ok
  def run(caller, reply_address, token, shared_ids) do
    address = :erlang.alias()
    :erlang.monitor(:process, caller, tag: :caller)
    report = &Run.tell(reply_address, {:engine, {token, &1}})
    known = Cache.take(shared_ids)
    report.({:ready, address, Map.keys(known)})

    receive do
      {^address, {:request, request}} ->
        request = Request.map_shared(request, &adopt(known[&1.id] || &1, request.isolation))
        poll(Engine.open(request, nil, address), report)

      _closed_or_down ->
        :ok
    after
      @patience_ms -> :ok
    end
  end

  # If it can't be prepared, the engine finds that again and reports it.
  defp adopt(%kind{} = shared, isolation) do
    case if(isolation == :none, do: kind.prepare(shared), else: {:ok, shared}) do
      {:ok, prepared} -> tap(prepared, &Cache.put/1)
      {:error, _error} -> shared
    end
  end

  defp poll(engine, report) do
    {events, timeout, engine} = Engine.poll(engine)
    forward(events, engine, report, timeout)
  end

  defp forward([], engine, report, timeout), do: wait(engine, report, timeout)

  defp forward(events, engine, report, timeout) do
    report.({:events, events})
    if Engine.ending?(List.last(events)), do: :ok, else: wait(engine, report, timeout)
  end

  defp wait(engine, report, timeout) do
    receive do
      {_address, {:command, command}} -> wait(Engine.tell(engine, command), report, 0)
      {_address, {:engine, message}} -> handle(engine, report, message)
      {_address, :close} -> :ok
      {:caller, _monitor, :process, _pid, _reason} -> :ok
      {_address, monitor, :process, _pid, reason} -> handle(engine, report, {:down, monitor, reason})
    after
      timeout -> poll(engine, report)
    end
  end

  defp handle(engine, report, message) do
    {events, engine} = Engine.handle(engine, message)
    forward(events, engine, report, 0)
  end
end
