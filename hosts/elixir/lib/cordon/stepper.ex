defmodule Cordon.Stepper do
  @moduledoc false
  # The process behind Cordon.start/2. It drives the run, so that timers and the deadline go on while the
  # host does other things, and gives the host each step once: to a resume that waits, else to `notify`,
  # else to the next resume.

  require Logger

  alias Cordon.{Call, Callbacks, Driver, Error, Plan, Run, Telemetry}

  # How long an ending is kept for a host that hasn't asked for it.
  @keep_ms :timer.hours(1)

  @type replies :: [{pos_integer(), Call.reply()}]

  @spec start(Plan.t()) :: Run.t()
  def start(plan) do
    owner = self()
    context = Callbacks.context()
    reply_to = :erlang.alias([:reply])

    stepper =
      spawn(fn ->
        Callbacks.inherit(context)
        address = :erlang.alias()
        Run.tell(reply_to, address)
        serve(plan, address, owner)
      end)

    receive do
      {^reply_to, address} -> %Run{address: address, stepper: stepper}
    end
  end

  @spec answer(Run.t(), replies()) :: :ok
  def answer(run, replies), do: Run.tell(run.address, {:stepper, {replies, nil}})

  @spec resume(Run.t(), replies()) :: Cordon.step()
  def resume(run, replies) do
    monitor = :erlang.monitor(:process, run.stepper, alias: :reply_demonitor)
    Run.tell(run.address, {:stepper, {replies, monitor}})

    receive do
      {^monitor, step} -> step
      {:DOWN, ^monitor, :process, _pid, _reason} -> {:error, Error.new(:invalid, "The run has already ended")}
    end
  end

  # The span ends when the run does, however long the host takes to ask for the ending.
  defp serve(plan, address, owner) do
    monitor = :erlang.monitor(:process, owner, tag: address)
    work = fn -> drive(%{Driver.open(plan, address) | owner: monitor}, []) end
    {ending, waiters} = Telemetry.run_span(plan, work, &elem(&1, 0))

    cond do
      waiters != [] -> Enum.each(waiters, &Run.tell(&1, ending))
      plan.notify -> send(plan.notify, {:cordon, %Run{address: address, stepper: self()}, ending})
      true -> keep(ending, owner)
    end
  end

  # `waiters` are the resumes that have had no step yet, oldest first.
  defp drive(driver, waiters) do
    case Driver.poll(driver, driver.address) do
      {:message, {replies, waiter}, driver} ->
        driver =
          Enum.reduce(replies, driver, fn {number, reply}, driver -> Driver.reply(driver, number, reply) end)

        drive(Driver.sync(driver), waiters ++ List.wrap(waiter))

      {:settled, driver} ->
        settled(driver, waiters)

      {:ended, driver} ->
        Driver.release(driver)
        {ending(driver), waiters}
    end
  end

  # With nothing to tell and no answer owed, the script waits on a timer, and so does a resume.
  defp settled(%{batch: []} = driver, waiters) when waiters == [] or driver.ledger.open == 0,
    do: drive(driver, waiters)

  defp settled(%{plan: %{notify: nil}} = driver, []), do: drive(driver, [])

  defp settled(driver, []) do
    send(driver.plan.notify, {:cordon, %Run{address: driver.address, stepper: self()}, step(driver)})
    drive(%{driver | batch: []}, [])
  end

  defp settled(driver, [waiter | waiters]) do
    Run.tell(waiter, step(driver))
    settled(%{driver | batch: []}, waiters)
  end

  # A call that was cancelled before the host saw it is never made.
  defp step(driver) do
    batch = Enum.reverse(driver.batch)
    {calls, cancelled} = {Keyword.get_values(batch, :calls), Keyword.get_values(batch, :cancelled)}

    {:waiting,
     %{calls: calls -- cancelled, cancelled: cancelled -- calls, unknown: Keyword.get_values(batch, :unknown)}}
  end

  defp ending(driver) do
    Driver.ending(driver)
  catch
    kind, reason ->
      Logger.error("cordon: a hook failed: " <> Exception.format(kind, reason, __STACKTRACE__))

      Driver.ending(%{driver | ending: {:failed, Error.new(:killed, "The host's on_log or on_record failed")}})
  end

  defp keep(ending, owner) do
    monitor = Process.monitor(owner)
    :erlang.garbage_collect()

    receive do
      {_address, {:stepper, {_replies, waiter}}} when waiter != nil -> Run.tell(waiter, ending)
      {:DOWN, ^monitor, :process, _pid, _reason} -> :ok
    after
      @keep_ms -> :ok
    end
  end
end
