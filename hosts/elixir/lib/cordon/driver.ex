defmodule Cordon.Driver do
  @moduledoc false
  # Takes a run from its start to its ending: passes an engine's events to the host, and the host's answers
  # to the engine. Cordon.run/2 drives in the caller's process, and Cordon.Stepper in one of its own.
  #
  # Every message for a run starts with its address, an alias that is given up at the end, so none can
  # arrive late. The address is an argument of each function on the way to a `receive`, which lets the
  # compiler skip whatever was in the caller's mailbox before.

  require Logger

  alias Cordon.{Call, Callbacks, Engine, Error, Ledger, Plan, Request, Result, Run, Suspension, Terms}

  defstruct [
    :plan,
    :address,
    :engine,
    :keeper,
    # A monitor on the process that a stepper works for.
    :owner,
    # The command that is ending the run, after which no call goes out.
    :stopping,
    # {time, error}: when to give up on an engine in another process that has gone silent.
    :backstop,
    :ending,
    nodes: [],
    heard?: false,
    # Whether the engine has had a command since it was last polled.
    told?: false,
    # :sent while a :sync is out, and :stale if another must follow it.
    sync: nil,
    settled?: false,
    # For a host that steps by hand: {:calls | :unknown | :cancelled, call}, newest first.
    batch: [],
    ledger: %Ledger{},
    logs: [],
    journal: [],
    journal_bytes: 0
  ]

  @type t :: %__MODULE__{}

  # How long after its deadline, or a kill, a worker or node has to report the ending itself.
  @grace_ms 1000
  @longest_timer 0xFFFF_FFFF
  @unconfirmed_bytes 32_768
  @least_host_budget 128 * 1024 * 1024

  @spec run(Plan.t()) :: Cordon.ending()
  def run(plan) do
    address = :erlang.alias()
    driver = plan |> open(address) |> hook(plan.on_start, [%Run{address: address}])
    {:ended, driver} = poll(driver, address)
    release(driver)
    :erlang.unalias(address)
    flush(address)
    ending(driver)
  end

  @spec open(Plan.t(), reference()) :: t()
  def open(%{request: request} = plan, address) do
    journal = request.journal || ""
    driver = %__MODULE__{plan: plan, address: address, journal: journal, journal_bytes: byte_size(journal)}
    connect(%{driver | backstop: deadline_backstop(plan)}, request, plan.nodes)
  end

  defp deadline_backstop(%{nodes: [], request: %{isolation: :none}}), do: nil

  defp deadline_backstop(plan) do
    with timeout when is_integer(timeout) <- Request.limit(plan.request, :timeout_ms) do
      {now() + timeout + @grace_ms, Error.new(:timeout, "The run reached its deadline of #{timeout} ms")}
    else
      :infinity -> nil
    end
  end

  defp connect(driver, request, []), do: %{driver | engine: Engine.open(request, nil, driver.address)}

  defp connect(driver, request, [node | nodes]),
    do: %{driver | engine: Engine.open(request, node, driver.address), nodes: nodes}

  defp now, do: System.monotonic_time(:millisecond)

  # ---- The loop ----

  @doc "Drives until the run ends, a :sync has come back with nothing new, or a message isn't the driver's."
  @spec poll(t(), reference()) :: {:ended | :settled, t()} | {:message, term(), t()}
  def poll(%{ending: nil} = driver, address) do
    {events, timeout, engine} = Engine.poll(driver.engine)
    driver = take(%{driver | engine: engine, told?: false}, events)
    wait(driver, address, if(driver.told?, do: 0, else: timeout))
  end

  def poll(driver, _address), do: {:ended, driver}

  defp wait(%{ending: ending} = driver, _address, _timeout) when ending != nil, do: {:ended, driver}
  defp wait(%{settled?: true} = driver, _address, _timeout), do: {:settled, %{driver | settled?: false}}

  defp wait(driver, address, timeout) do
    receive do
      {^address, {:reply, number, reply}} -> driver |> reply(number, reply) |> wait(address, 0)
      {^address, {:engine, message}} -> driver |> handle(message) |> wait(address, 0)
      {^address, {:stop, command}} -> driver |> stop(command) |> wait(address, 0)
      {^address, {:stepper, message}} -> {:message, message, driver}
      {^address, monitor, _, _, reason} -> driver |> down(monitor, reason) |> wait(address, 0)
      {^address, request, :error, reason} -> driver |> down(request, reason) |> wait(address, 0)
    after
      patience(driver.backstop, timeout) -> poll(check_backstop(driver), address)
    end
  end

  defp flush(address) do
    receive do
      {^address, _} -> flush(address)
      {^address, _, _, _} -> flush(address)
      {^address, _, _, _, _} -> flush(address)
    after
      0 -> :ok
    end
  end

  defp patience(nil, timeout), do: timeout
  defp patience({time, _error}, timeout), do: (time - now()) |> max(0) |> min(timeout) |> min(@longest_timer)

  defp check_backstop(%{backstop: nil} = driver), do: driver

  defp check_backstop(%{backstop: {time, error}} = driver),
    do: if(now() >= time, do: fail(driver, error), else: driver)

  defp down(%{owner: monitor} = driver, monitor, _reason),
    do: fail(driver, Error.new(:killed, "The process that started the run has died"))

  defp down(driver, monitor, reason), do: handle(driver, {:down, monitor, reason})

  defp handle(driver, message) do
    {events, engine} = Engine.handle(driver.engine, message)
    take(%{driver | engine: engine}, events)
  end

  defp tell(driver, command), do: %{driver | engine: Engine.tell(driver.engine, command), told?: true}

  defp fail(driver, error), do: %{driver | ending: {:failed, error}}

  # ---- From the engine ----

  defp take(%{ending: nil} = driver, [{:lost, message} | _]), do: fail_over(driver, message)

  defp take(%{ending: nil} = driver, [event | events]),
    do: take(event(%{driver | heard?: true}, event), events)

  defp take(driver, _events), do: driver

  defp event(driver, {:log, level, text}) do
    log = %{level: level, text: text}
    hook(%{driver | logs: [log | driver.logs]}, driver.plan.on_log, [log])
  end

  defp event(driver, {:call, number, id, name, args}),
    do: admit(driver, {number, id, name, args}, &hand_out/2)

  defp event(driver, {:unknown, number, id, name, args}) do
    case Ledger.state(driver.ledger, number) do
      nil -> admit(driver, {number, id, name, args}, unknown_handler(driver, number))
      state when state in [:open, :cancelled] -> driver
      :defer -> tell(driver, {:defer, number})
      {verb, json} -> tell(%{driver | ledger: Ledger.unmark(driver.ledger, number)}, {verb, number, json})
    end
  end

  defp event(driver, {:cancel, number}), do: cancel(driver, number)

  defp event(driver, {:record, offset, bytes}) do
    kept =
      if offset == driver.journal_bytes, do: driver.journal, else: binary_part(journal(driver), 0, offset)

    driver = %{driver | journal: [kept, bytes], journal_bytes: offset + byte_size(bytes)}
    driver |> store(bytes, offset) |> check_budget()
  end

  defp event(driver, :waiting) do
    confirmed = %{driver | ledger: Ledger.confirm(driver.ledger), sync: nil}
    if driver.sync == :stale, do: sync(confirmed), else: %{confirmed | settled?: driver.plan.mode == :start}
  end

  defp event(driver, ending), do: %{driver | ending: ending}

  defp journal(driver), do: IO.iodata_to_binary(driver.journal)

  # What a hook raises is raised again once the run has been cleared away.
  defp hook(driver, function, arguments, check \\ fn driver, _result -> driver end)
  defp hook(driver, nil, _arguments, _check), do: driver

  defp hook(driver, function, arguments, check) do
    check.(driver, apply(function, arguments))
  catch
    kind, reason -> %{driver | ending: {:raised, kind, reason, __STACKTRACE__}}
  end

  defp store(driver, bytes, offset) do
    hook(driver, driver.plan.on_record, [bytes, offset], fn
      driver, failure when failure == :error or elem(failure, 0) == :error ->
        Logger.error("cordon: on_record returned #{inspect(failure)}")
        fail(driver, Error.new(:killed, "The host could not store the run's journal"))

      driver, _stored ->
        driver
    end)
  end

  # The engine lets go of arguments and records once it has handed them out, so its cap doesn't cover them.
  defp check_budget(driver) do
    held = driver.ledger.held_bytes + driver.journal_bytes

    if held > @least_host_budget and held > Request.limit(driver.plan.request, :memory_bytes),
      do:
        fail(
          driver,
          Error.new(:memory, "The run's unanswered calls and its journal are too large for memory")
        ),
      else: driver
  end

  defp fail_over(%{nodes: [_ | _]} = driver, _message)
       when driver.stopping != :kill and (driver.plan.request.journal != nil or not driver.heard?) do
    Engine.close(driver.engine)
    request = driver.plan.request

    restored =
      connect(%{driver | sync: nil}, %{request | journal: request.journal && journal(driver)}, driver.nodes)

    restored = if driver.sync, do: sync(restored), else: restored
    if driver.stopping, do: tell(restored, driver.stopping), else: %{restored | told?: true}
  end

  defp fail_over(driver, message), do: fail(driver, Error.new(:killed, message))

  # ---- Calls ----

  defp admit(driver, call, handler) do
    driver = check_budget(%{driver | ledger: Ledger.add(driver.ledger, call)})
    if driver.stopping || driver.ending, do: driver, else: handler.(driver, call)
  end

  # A run that began here has no calls but those that this process has seen. One that is new to it was
  # recorded by a node that died before it could send the call.
  defp unknown_handler(driver, number) do
    if driver.plan.request.journal == "" and number > driver.ledger.last, do: &hand_out/2, else: &decide/2
  end

  defp decide(driver, {number, id, _name, _args} = call) do
    case {driver.plan.answers[id], driver.plan.mode} do
      {:repeat, _mode} -> hand_out(driver, call)
      {nil, :start} -> announce(driver, :unknown, Call.describe(call))
      {nil, :run} -> reply(driver, number, :defer)
      {reply, _mode} -> reply(driver, number, reply)
    end
  end

  defp hand_out(%{plan: %{mode: :start}} = driver, {number, _id, _name, _args} = raw) do
    case Call.decode(raw) do
      {:ok, call} -> announce(driver, :calls, call)
      {:error, reply} -> reply(driver, number, reply)
    end
  end

  defp hand_out(%{plan: plan} = driver, {_number, _id, name, _args} = call) do
    keeper = driver.keeper || Callbacks.start(driver.address, plan.max_concurrency)
    Callbacks.dispatch(keeper, plan.callbacks[name], call)
    %{driver | keeper: keeper}
  end

  defp announce(driver, heading, call) do
    driver = %{driver | batch: [{heading, call} | driver.batch]}
    if driver.sync, do: driver, else: sync(driver)
  end

  defp cancel(driver, number) do
    case Ledger.settle(driver.ledger, number, :cancelled) do
      nil ->
        driver

      ledger when driver.plan.mode == :start ->
        announce(%{driver | ledger: ledger}, :cancelled, hd(Ledger.describe(ledger, [number])))

      ledger ->
        if driver.keeper, do: Callbacks.cancel(driver.keeper, number)
        %{driver | ledger: ledger}
    end
  end

  # ---- From the host ----

  @doc "Ignores a call that isn't waiting for an answer."
  @spec reply(t(), pos_integer(), Call.reply()) :: t()
  def reply(%{plan: %{request: %{journal: nil}}} = driver, _number, :defer),
    do: fail(driver, Error.new(:invalid, "A call was answered :later in a run without `journal: true`"))

  def reply(driver, number, reply) do
    case {Ledger.settle(driver.ledger, number, reply), reply} do
      {nil, _reply} -> driver
      {ledger, :defer} -> replied(driver, ledger, {:defer, number})
      {ledger, {verb, json}} -> replied(driver, ledger, {verb, number, json})
    end
  end

  defp replied(driver, ledger, command) do
    driver = tell(%{driver | ledger: ledger}, command)

    if driver.plan.mode == :start or ledger.answered_bytes > @unconfirmed_bytes,
      do: sync(driver),
      else: driver
  end

  @spec sync(t()) :: t()
  def sync(%{sync: nil} = driver),
    do: tell(%{driver | sync: :sent, settled?: false, ledger: Ledger.mark(driver.ledger)}, :sync)

  def sync(driver), do: %{driver | sync: :stale}

  defp stop(%{stopping: earlier} = driver, command)
       when earlier == :kill or (earlier != nil and command != :kill),
       do: driver

  defp stop(driver, command) do
    driver = tell(%{driver | stopping: command}, command)
    driver = driver.ledger |> Ledger.numbers([:open]) |> Enum.reduce(driver, &cancel(&2, &1))
    backstop = {now() + @grace_ms, Error.new(:killed, "The host killed the run")}
    if command == :kill, do: %{driver | backstop: min(driver.backstop || backstop, backstop)}, else: driver
  end

  # ---- The ending ----

  @doc "Frees the engine, and returns when the callbacks are dead."
  @spec release(t()) :: term()
  def release(driver) do
    Engine.close(driver.engine)
    driver.keeper && Callbacks.stop(driver.keeper)
  end

  @spec ending(t()) :: Cordon.ending()
  def ending(%{ledger: ledger} = driver) do
    logs = :lists.reverse(driver.logs)

    case driver.ending do
      {:done, outcome, pending, {wall_us, compute_us, peak_bytes, calls}} ->
        stats = %{wall_us: wall_us, compute_us: compute_us, peak_bytes: peak_bytes, calls: calls}
        {status, ending} = outcome(outcome)
        {status, %{ending | logs: logs, pending: Ledger.describe(ledger, pending), stats: stats}}

      :suspended ->
        calls = Ledger.describe(ledger, Ledger.numbers(ledger, [:defer]))
        {:suspended, %Suspension{journal: journal(driver), calls: calls, logs: logs}}

      {:failed, error} ->
        pending = Ledger.describe(ledger, Ledger.numbers(ledger, [:open, :defer, :cancelled]))
        {:error, %{error | logs: logs, pending: pending}}

      {:raised, kind, reason, stack} ->
        :erlang.raise(kind, reason, stack)
    end
  end

  defp outcome({:error, fields}), do: {:error, Error.from_fields(fields)}
  defp outcome({:ok, nil}), do: {:ok, %Result{}}

  defp outcome({:ok, json}) do
    case Terms.decode(json) do
      {:ok, value} -> {:ok, %Result{value: value}}
      {:error, problem} -> {:error, Error.new(:boundary, "The result " <> problem)}
    end
  end
end
