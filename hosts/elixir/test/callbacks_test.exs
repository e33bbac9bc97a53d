defmodule Cordon.CallbacksTest do
  use Cordon.Case, async: true

  defp start(code, options) do
    options = [functions: %{"f" => held_function()}] ++ options
    Task.async(fn -> Cordon.run(code, options) end)
  end

  test_both "calls run at the same time, and are answered in any order" do
    task = start("await Promise.all([1, 2, 3, 4, 5].map((n) => f(n)))", base)

    for n <- [5, 3, 1, 2, 4] do
      assert_receive {:called, pid, [^n]}
      send(pid, {:answer, {:ok, n * 10}})
    end

    assert {:ok, %{value: [10, 20, 30, 40, 50], pending: []}} = Task.await(task)
  end

  test_both "max_concurrency holds further calls back, in order" do
    task = start("await Promise.all([1, 2, 3, 4].map((n) => f(n)))", [max_concurrency: 2] ++ base)
    assert_receive {:called, first, [1]}
    assert_receive {:called, second, [2]}
    refute_receive {:called, _, _}, 30
    send(second, {:answer, :ok})
    assert_receive {:called, third, [3]}
    refute_receive {:called, _, _}, 30
    for pid <- [first, third], do: send(pid, {:answer, :ok})
    assert_receive {:called, fourth, [4]}
    send(fourth, {:answer, :ok})
    assert {:ok, %{value: [nil, nil, nil, nil]}} = Task.await(task)
  end

  test_both "a callback is unlinked, and has the callers and the Logger metadata" do
    test = self()
    Logger.metadata(request_id: "r1")

    look = fn _ ->
      send(test, {Process.get(:"$callers"), Logger.metadata(), Process.info(self(), :links)}) && :ok
    end

    Cordon.run!("await look()", [functions: %{look: look}] ++ base)
    assert_received {[^test | _], [request_id: "r1"], {:links, []}}
  end

  test_both "a name may be given as parts" do
    functions = %{["apis", "v1.2", :get] => fn _, call -> {:ok, call.name} end}
    assert Cordon.run!("await apis['v1.2'].get()", [functions: functions] ++ base).value == "apis.v1.2.get"
  end

  test_both "an error that is returned reaches the script" do
    caught = fn answer ->
      code = "await f().catch((e) => [e.name, e.message, e.status])"
      Cordon.run!(code, [functions: %{f: fn _ -> answer end}] ++ base).value
    end

    assert caught.({:error, "No such user"}) == ["Error", "No such user", nil]
    assert caught.({:error, :not_found}) == ["Error", "not_found", nil]
    assert caught.({:error, %{name: "HttpError", message: "Gone", status: 410}}) == ["HttpError", "Gone", 410]
    assert ["Error", message, nil] = caught.({:ok, %{rows: [1, {2}]}})
    assert message =~ "answer.rows[1] is a tuple"

    assert {:error, %{kind: :host, message: "no"}} =
             Cordon.run("await f()", [functions: %{f: fn _ -> {:error, "no"} end}] ++ base)
  end

  test_both "any other failure goes to Logger, and not to the script" do
    for failure <- [
          fn _ -> raise "hunter2" end,
          fn _ -> throw("hunter2") end,
          fn _ -> exit("hunter2") end,
          fn _ -> spawn_link(fn -> exit("hunter2") end) && Process.sleep(:infinity) end,
          fn _ -> "hunter2" end,
          fn _ -> {:error, {:auth, "hunter2"}} end,
          fn _ -> {:error, %RuntimeError{message: "hunter2"}} end
        ] do
      {result, log} =
        with_log(fn -> Cordon.run!("await f().catch((e) => e)", [functions: %{f: failure}] ++ base) end)

      assert result.value == %{"name" => "Error", "message" => "f failed with a host-side error"}
      assert log =~ "hunter2"
    end
  end

  test_both "callbacks are dead when the run returns, and the mailbox is as it was" do
    Process.flag(:trap_exit, true)
    test = self()

    stubborn = fn _ ->
      Process.flag(:trap_exit, true) || (send(test, {:started, self()}) && Process.sleep(:infinity))
    end

    started = fn _ -> eventually(fn -> length(elem(Process.info(test, :messages), 1)) > 1 end) && :ok end
    functions = %{stubborn: stubborn, started: started, quick: fn _ -> :ok end}
    send(test, :earlier)

    code =
      "stubborn(); await started(); for (let i = 0; i < 50; i++) quick(); await quick(); throw new Error()"

    assert {:error, %{pending: [%{name: "stubborn"} | _]}} = Cordon.run(code, [functions: functions] ++ base)
    assert_received {:started, pid}
    refute Process.alive?(pid)
    assert_received :earlier
    refute_receive _, 50
  end

  test_both "callbacks die with the caller" do
    options = [functions: %{"f" => held_function()}] ++ base
    caller = spawn(fn -> Cordon.run("await f()", options) end)
    assert_receive {:called, callback, []}
    Process.exit(caller, :kill)
    assert_dies(callback)
  end

  test_both "a signal kills the callback that it cancels, and a queued one never starts" do
    code = """
    const controller = new AbortController();
    const cancellable = (name) => f(name, controller.signal).catch((error) => error.name);
    const first = f('first'), running = cancellable('running'), last = f('last'), queued = cancellable('queued');
    await first;
    controller.abort();
    await last;
    [await running, await queued]
    """

    task = start(code, [max_concurrency: 2] ++ base)
    assert_receive {:called, running, ["running"]}
    assert_receive {:called, first, ["first"]}
    send(first, {:answer, :ok})
    assert_dies(running)
    assert_receive {:called, last, ["last"]}
    send(last, {:answer, :ok})

    assert {:ok, %{value: ["AbortError", "AbortError"], pending: [%{number: 2}, %{number: 4}]}} =
             Task.await(task)

    refute_received {:called, _, ["queued"]}
  end

  test_both "abort from another process kills the callbacks and lets the script wind down" do
    test = self()
    code = "try { await f() } finally { console.log('cleaned'); await f('again').catch(() => {}) }"
    task = start(code, [on_start: &send(test, &1)] ++ base)
    assert_receive %Cordon.Run{} = run
    assert_receive {:called, callback, []}
    Cordon.abort(run, "Stop")
    assert {:error, %{kind: :aborted, logs: [%{text: "cleaned"}], pending: [%{number: 1}]}} = Task.await(task)
    refute Process.alive?(callback)
    refute_received {:called, _, _}
    assert Cordon.kill(run) == :ok
  end

  test_both "kill from another process stops an endless loop" do
    test = self()

    task =
      start(
        "console.log('in'); while (true) {}",
        [on_start: &send(test, &1), on_log: &send(test, &1)] ++ base
      )

    assert_receive %Cordon.Run{} = run
    assert_receive %{text: "in"}
    Cordon.kill(run)
    assert {:error, %{kind: :killed, logs: [%{text: "in"}]}} = Task.await(task)
  end

  test_both "an integer too long to read is refused, in arguments and in the result" do
    options = [functions: %{f: fn _ -> :ok end}] ++ base
    assert Cordon.run!("await f(10n ** 10000n).catch((e) => e.message)", options).value =~ "f was not called"
    assert {:error, %{kind: :boundary}} = Cordon.run("[10n ** 10000n]", base)
    assert Cordon.run!("1n - 10n ** 10000n", base).value == 1 - 10 ** 10_000
  end

  test "a script can't pile up arguments in the host" do
    code =
      "const text = 'x'.repeat(4e6); for (;;) { f(text); await new Promise((done) => setTimeout(done, 1)) }"

    options = [
      functions: %{f: fn _ -> Process.sleep(:infinity) end},
      max_concurrency: 1,
      max_calls: :infinity
    ]

    assert {:error, %{kind: :memory, message: "The run's unanswered calls" <> _}} = Cordon.run(code, options)
  end
end
