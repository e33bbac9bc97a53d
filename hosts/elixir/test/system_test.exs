defmodule Cordon.SystemTest do
  # These watch or disturb the whole node, so nothing runs beside them.
  use Cordon.Case

  defp worker_states,
    do: for({_, pid, _, [GenServer]} <- Supervisor.which_children(Cordon.Supervisor), do: :sys.get_state(pid))

  # Starts a run in a worker, and gives that worker's port once the run waits on a call.
  defp waiting_run(options \\ []) do
    eventually(fn -> Enum.all?(worker_states(), &(&1.runs == %{})) end)
    options = [functions: %{f: held_function()}, isolation: :process] ++ options
    task = Task.async(fn -> Cordon.run("console.log('in'); await f()", options) end)
    assert_receive {:called, callback, []}
    [port] = for state <- worker_states(), state.runs != %{}, do: state.port
    {task, callback, port}
  end

  defp signal(port, name), do: [] = :os.cmd(~c"kill -#{name} #{elem(Port.info(port, :os_pid), 1)}")

  test "a dead worker fails its runs, and is replaced" do
    {task, callback, port} = waiting_run()
    signal(port, "KILL")
    assert {:error, error} = Task.await(task)

    assert %{
             kind: :killed,
             message: "The worker process" <> _,
             logs: [%{text: "in"}],
             pending: [%{name: "f"}]
           } = error

    refute Process.alive?(callback)
    for n <- 1..20, do: assert(Cordon.run!("#{n}", isolation: :process).value == n)
  end

  test "the deadline holds when a worker freezes, and the worker is then removed" do
    {task, _callback, port} = waiting_run(timeout_ms: 1000)
    signal(port, "STOP")
    assert {:error, %{kind: :timeout, logs: [%{text: "in"}]}} = Task.await(task, 20_000)
    eventually(fn -> Port.info(port) == nil end, 2000)
  end

  test "a worker's run is killed when its caller dies, and the worker has no environment" do
    {task, _callback, port} = waiting_run()

    assert File.read("/proc/#{elem(Port.info(port, :os_pid), 1)}/environ") in [
             {:ok, ""},
             {:error, :enoent},
             {:error, :eacces}
           ]

    Task.shutdown(task, :brutal_kill)
    eventually(fn -> Enum.all?(worker_states(), &(&1.runs == %{})) end)
    assert Port.info(port)
  end

  test "a worker forgets idle modules and datasets, and gets them again" do
    options = [
      modules: %{"m" => "exports.n = 1"},
      globals: %{d: Cordon.Dataset.new!([2])},
      isolation: :process
    ]

    for _ <- 1..10, do: assert(Cordon.run!("require('m').n + d[0]", options).value == 3)
    for {_, pid, _, _} <- Supervisor.which_children(Cordon.Supervisor), _ <- 1..2, do: send(pid, :sweep)
    assert Enum.all?(worker_states(), &(&1.registered == %{}))
    for _ <- 1..10, do: assert(Cordon.run!("require('m').n + d[0]", options).value == 3)
  end

  test "endless scripts and large conversions leave the schedulers to others" do
    rows = for n <- 1..200_000, do: %{"n" => n}
    test = self()

    for {code, globals} <- [{"while (true) {}", %{}}, {"rows", %{rows: rows}}] do
      runner =
        spawn(fn ->
          receive(do: (:go -> send(test, elem(Cordon.run(code, globals: globals, compute_ms: 200), 0))))
        end)

      :erlang.trace(runner, true, [:running])
      send(runner, :go)
      assert_receive status when status in [:ok, :error]
      assert count_turns(runner, 0) >= 10
    end
  end

  defp count_turns(pid, count) do
    receive do
      {:trace, ^pid, :out, _function} -> count_turns(pid, count + 1)
    after
      0 -> count
    end
  end

  test "a run's memory is freed when its owner dies" do
    resident = fn -> String.to_integer(String.trim(to_string(:os.cmd(~c"ps -o rss= -p #{System.pid()}")))) end
    options = [functions: %{f: held_function()}, memory_bytes: 1_000_000_000]

    owner =
      spawn(fn -> Cordon.run("const bytes = new Uint8Array(400e6).fill(1); await f(); bytes", options) end)

    assert_receive {:called, _callback, []}, 30_000
    full = resident.()
    Process.exit(owner, :kill)
    eventually(fn -> resident.() < full - 250_000 end)
  end

  test "runs of every ending leave no process or message behind" do
    Process.flag(:trap_exit, true)
    functions = %{ok: fn _ -> :ok end, wait: fn _ -> Process.sleep(:infinity) end, later: fn _ -> :later end}

    scripts = [
      "1",
      "await ok()",
      "wait(); await ok(); null.x",
      "await wait()",
      "await later()",
      "while (true) {}",
      "}"
    ]

    before = Process.list()

    for _ <- 1..10,
        code <- scripts,
        isolation <- [:none, :process],
        do: Cordon.run(code, functions: functions, journal: true, timeout_ms: 3, isolation: isolation)

    assert Process.list() -- before == []
    refute_receive _, 50
  end

  test "emits spans once :telemetry is loaded" do
    Process.register(self(), :telemetry_test)

    defmodule :telemetry do
      def span(name, metadata, work) do
        {result, stop_metadata} = work.()
        send(:telemetry_test, {name, metadata, stop_metadata})
        result
      end
    end

    on_exit(fn -> :code.delete(:telemetry) end)
    assert {:error, _} = Cordon.run("await f(); null.x", functions: %{f: fn _ -> :ok end})
    assert_received {[:cordon, :call], %{name: "f", number: 1}, %{outcome: :ok}}
    assert_received {[:cordon, :run], %{isolation: :none}, %{outcome: :runtime, stats: %{calls: 1}}}
    {:ok, run} = Cordon.start("1")
    assert {:ok, _} = Cordon.resume(run)
    assert_received {[:cordon, :run], _, %{outcome: :ok}}
  end
end
