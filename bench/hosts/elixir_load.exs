# `make elixir-load`: how the package behaves in time and under load. It wants a quiet machine.
defmodule Load do
  def main do
    for isolation <- [:none, :process] do
      IO.puts("isolation: #{inspect(isolation)}")
      base = [isolation: isolation]
      Cordon.run!("await f()", [functions: %{f: fn _ -> :ok end}] ++ base)
      for measure <- [&overlap/1, &timeouts/1, &sleeper/1, &waiting/1, &endurance/1], do: measure.(base)
    end
  end

  defp overlap(base) do
    options = [functions: %{slow: fn _ -> Process.sleep(100) end}] ++ base
    code = "await Promise.all(Array.from({ length: 10 }, () => slow()))"
    report("ten calls of 100 ms take", for(_ <- 1..5, do: milliseconds(fn -> Cordon.run!(code, options) end)))
  end

  defp timeouts(base) do
    options = [functions: %{wait: fn _ -> Process.sleep(:infinity) end}, timeout_ms: 100] ++ base

    for {doing, code} <- [
          computing: "while (true) {}",
          "holding 64 MB": "const bytes = new Uint8Array(64e6).fill(1); while (true) {}",
          waiting: "await wait()"
        ] do
      run = fn -> {:error, %{kind: :timeout, logs: [_]}} = Cordon.run("console.log(1);" <> code, options) end
      report("a timeout while #{doing} is late by", for(_ <- 1..10, do: milliseconds(run) - 100))
    end
  end

  defp sleeper(base) do
    lateness = fn -> for _ <- 1..500, do: milliseconds(fn -> Process.sleep(1) end) - 1 end
    report("on the idle node, sleep(1) is late by", lateness.())

    spinners =
      for _ <- 1..8, do: spawn(fn -> Cordon.run("while (true) {}", [timeout_ms: :infinity] ++ base) end)

    report("beside 8 endless scripts, it is late by", lateness.())
    Enum.each(spinners, &Process.exit(&1, :kill))
  end

  defp waiting(base) do
    main = self()
    before = resident_mib()
    hold = fn [n] -> send(main, {:held, self()}) && receive(do: (:go -> {:ok, n})) end
    options = [functions: %{hold: hold}, timeout_ms: 120_000] ++ base
    tasks = for n <- 1..10_000, do: Task.async(fn -> ^n = Cordon.run!("await hold(#{n})", options).value end)
    callbacks = for _ <- tasks, do: receive(do: ({:held, pid} -> pid))
    IO.puts("  10,000 runs wait at once, in #{resident_mib() - before} MiB")
    Enum.each(callbacks, &send(&1, :go))
    Task.await_many(tasks, :infinity)
  end

  defp endurance(base) do
    Process.flag(:trap_exit, true)

    for round <- 1..5 do
      for index <- 1..20_000, do: mixed_run(index, base)
      :erlang.garbage_collect()
      {:message_queue_len, messages} = Process.info(self(), :message_queue_len)
      processes = :erlang.system_info(:process_count)

      IO.puts(
        "  after #{round * 20},000 mixed runs: #{processes} processes, #{messages} messages, #{resident_mib()} MiB"
      )
    end

    Process.flag(:trap_exit, false)
  end

  defp mixed_run(index, base) do
    functions = %{
      ok: &{:ok, &1},
      wait: fn _ -> Process.sleep(:infinity) end,
      later: fn _ -> :later end,
      bad: fn _ -> exit(:bad) end
    }

    {expected, code, options} =
      case rem(index, 50) do
        0 -> {:timeout, "await wait()", [timeout_ms: 1]}
        1 -> {:timeout, "while (true) {}", [timeout_ms: 1]}
        2 -> {:memory, "const a = []; while (true) a.push([a])", [memory_bytes: 200_000]}
        n when n < 8 -> {:killed, "await wait()", [on_start: &Cordon.kill/1]}
        n when n < 14 -> {:aborted, "await wait()", [on_start: &Cordon.abort/1]}
        n when n < 20 -> {:suspended, "await later()", [journal: true]}
        n when n < 26 -> {:runtime, "wait(); await ok(); null.x", []}
        n when n < 32 -> {:host, "await bad()", []}
        n when n < 38 -> {:syntax, "}", []}
        _ -> {:ok, "console.log(1); await Promise.all([ok(1), ok(2)])", []}
      end

    case Cordon.run(code, [functions: functions] ++ options ++ base) do
      {:error, %{kind: ^expected}} -> :ok
      {^expected, _} -> :ok
    end
  end

  defp milliseconds(work), do: elem(:timer.tc(work), 0) / 1000

  defp report(label, samples) do
    sorted = Enum.sort(samples)
    at = fn share -> sorted |> Enum.at(ceil(share * length(sorted)) - 1) |> Float.round(1) end
    IO.puts("  #{label} #{at.(0.5)} ms (99th percentile #{at.(0.99)}, most #{at.(1)})")
  end

  # Of the node and its workers.
  defp resident_mib do
    workers =
      for port <- Port.list(),
          {:name, name} <- [Port.info(port, :name)],
          List.to_string(name) =~ ~r/cordon$/,
          do: elem(Port.info(port, :os_pid), 1)

    sizes = :os.cmd(~c"ps -o rss= -p #{Enum.join([System.pid() | workers], ",")}")
    sizes |> List.to_string() |> String.split() |> Enum.map(&String.to_integer/1) |> Enum.sum() |> div(1024)
  end
end

{:ok, _} = Application.ensure_all_started(:cordon)
Logger.configure(level: :critical)
Load.main()
