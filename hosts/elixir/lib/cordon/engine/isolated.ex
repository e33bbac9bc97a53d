defmodule Cordon.Engine.Isolated do
  @moduledoc false
  # Speaks the worker's protocol for one run. The lines are written and read here, in the run's own process,
  # so that the Cordon.Worker which many runs share has only to pass them on.

  @behaviour Cordon.Engine

  alias Cordon.{Error, Request, Terms, Worker}

  @type t :: %{worker: atom(), monitor: reference(), id: String.t(), ended?: boolean()}

  @limit_names [
    timeout_ms: :timeoutMs,
    compute_ms: :computeMs,
    memory_bytes: :memoryBytes,
    max_calls: :maxCalls,
    result_bytes: :resultBytes,
    log_bytes: :logBytes
  ]
  @unlimited 0xFFFF_FFFF_FFFF_FFFF
  @levels Map.new(~w(log info warn error debug)a, &{Atom.to_string(&1), &1})

  @spec open(Request.t(), reference()) :: t()
  def open(request, address) do
    worker = Worker.choose()
    monitor = :erlang.monitor(:process, worker, tag: address)
    state = %{worker: worker, monitor: monitor, id: "#{System.unique_integer([:positive])}", ended?: false}
    Worker.start_run(worker, state.id, address, request, line(state, "start", start_members(request)))
    state
  end

  defp start_members(request) do
    settings = %{
      code: request.code,
      language: request.language,
      result: request.result,
      bigIntegers: request.big_integers,
      markDoubles: true,
      timeZone: request.time_zone,
      locale: request.locale,
      seed: request.seed && Base.encode16(request.seed),
      limits: Map.new(request.limits, fn {name, amount} -> {@limit_names[name], min(amount, @unlimited)} end),
      functions: for({name, parts} <- request.functions, do: if(parts == [], do: name, else: parts)),
      modules: Enum.map(request.modules, & &1.name),
      datasets: Map.new(Request.datasets(request), fn {name, dataset} -> {name, Worker.name_of(dataset)} end),
      # The driver takes events in order, so a call can't overtake its record.
      record: request.journal != nil,
      awaitStored: false,
      journal: if(request.journal not in [nil, ""], do: Base.encode64(request.journal))
    }

    object = Terms.encode!(settings)
    globals = for {name, json} when is_binary(json) <- request.globals, do: [Terms.encode!(name), ?:, json]
    [?,, binary_part(object, 1, byte_size(object) - 2), ~s(,"globals":{), Enum.intersperse(globals, ?,), ?}]
  end

  defp line(state, type, members), do: [~s({"type":"), type, ~s(","id":), state.id, members, "}\n"]

  @impl true
  @spec poll(t()) :: {[], :infinity, t()}
  def poll(state), do: {[], :infinity, state}

  @impl true
  @spec tell(t(), Cordon.Engine.command()) :: t()
  def tell(state, command) do
    case command do
      {:resolve, call, json} -> write(state, "resolve", [~s(,"call":#{call},"value":), json])
      {:reject, call, json} -> write(state, "reject", [~s(,"call":#{call},"error":), json])
      {:defer, call} -> write(state, "defer", ~s(,"call":#{call}))
      {:abort, reason} -> write(state, "abort", [~s(,"reason":), Terms.encode!(reason)])
      :sync -> write(state, "sync", [])
      :kill -> Worker.kill_run(state.worker, state.id)
    end

    state
  end

  defp write(state, type, members), do: Worker.write(state.worker, line(state, type, members))

  @impl true
  @spec handle(t(), term()) :: {[Cordon.Engine.event()], t()}
  def handle(%{id: id} = state, %{"id" => id} = members) do
    event = event(members)
    {[event], %{state | ended?: Cordon.Engine.ending?(event)}}
  rescue
    # The worker is the side that a script may have taken over.
    _exception -> {[{:failed, Error.new(:killed, "The worker sent a line that makes no sense")}], state}
  end

  def handle(%{id: id} = state, {:died, id, message}), do: {[{:failed, Error.new(:killed, message)}], state}

  def handle(%{monitor: monitor} = state, {:down, monitor, _reason}),
    do: {[{:lost, "The :cordon application, which supervises the workers, is not running"}], state}

  def handle(state, _message), do: {[], state}

  defp event(members) do
    case read(members, "type") do
      "log" -> {:log, Map.fetch!(@levels, read(members, "level")), read(members, "text")}
      "call" -> call_event(:call, members)
      "unknown" -> call_event(:unknown, members)
      "cancel" -> {:cancel, read(members, "call")}
      "record" -> {:record, read(members, "offset"), Base.decode64!(read(members, "data"))}
      "waiting" -> :waiting
      "suspended" -> :suspended
      "done" -> {:done, outcome(members), read(members, "pending"), stats(read(members, "stats"))}
    end
  end

  defp call_event(type, members),
    do:
      {type, read(members, "call"), read(members, "callId"), read(members, "name"),
       Map.fetch!(members, "args")}

  defp outcome(%{"ok" => "true"} = members), do: {:ok, members["value"]}

  defp outcome(members) do
    error = read(members, "error")

    {:error,
     {Error.kind_named(error["kind"]), error["name"], error["message"], error["line"], error["column"],
      error["frame"], error["stack"]}}
  end

  defp stats(stats), do: {stats["wallUs"], stats["computeUs"], stats["peakBytes"], stats["calls"]}

  defp read(members, name) do
    {:ok, term} = Terms.decode(Map.get(members, name, "null"))
    term
  end

  @impl true
  @spec close(t()) :: term()
  def close(state) do
    Process.demonitor(state.monitor)
    state.ended? or Worker.kill_run(state.worker, state.id)
  end
end
