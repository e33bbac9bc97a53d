# Prints one measurement as JSON: `elixir.exs run SCRIPT [INPUT.json]` or `elixir.exs call`.
defmodule Bench do
  @batch_ns 200_000
  @span_ns 300_000_000
  @calls 100

  def main(["run", script | input]) do
    code = File.read!(script)
    globals = for file <- input, do: {:input, elem(Cordon.Terms.decode(File.read!(file)), 1)}
    options = if input == [], do: [], else: [globals: globals]
    %{ns: median_ns(fn -> Cordon.run!(code, options) end)}
  end

  # Each call waits for the one before, and the run's own start and end are counted in.
  def main(["call"]) do
    options = [functions: %{"echo" => fn [value] -> {:ok, value} end}]
    loop = "for (let i = 0; i < #{@calls}; i++) await echo({ id: 7 })"

    %{
      ns: median_ns(fn -> Cordon.run!(loop, options) end) / @calls,
      bareNs: median_ns(&spawn_and_reply/0),
      wholeRunNs: median_ns(fn -> Cordon.run!("await echo({ id: 7 })", options) end)
    }
  end

  defp spawn_and_reply do
    caller = self()
    {pid, monitor} = spawn_monitor(fn -> send(caller, {self(), %{"id" => 7}}) end)
    receive(do: ({^pid, _value} -> Process.demonitor(monitor, [:flush])))
  end

  # As the C drivers do it: a warm-up, then the median of batches.
  defp median_ns(work) do
    work.()
    samples = Enum.sort(sample(work, time_each(work, 1), System.monotonic_time(:nanosecond) + @span_ns))
    Enum.at(samples, div(length(samples), 2))
  end

  defp sample(work, last, stop) do
    ns = time_each(work, trunc(@batch_ns / last) + 1)
    if System.monotonic_time(:nanosecond) < stop, do: [ns | sample(work, ns, stop)], else: [ns]
  end

  defp time_each(work, count) do
    start = System.monotonic_time(:nanosecond)
    repeat(work, count)
    (System.monotonic_time(:nanosecond) - start) / count
  end

  defp repeat(_work, 0), do: :ok
  defp repeat(work, count), do: work.() && repeat(work, count - 1)
end

arguments = System.argv()
IO.puts(Cordon.Terms.encode!(Task.await(Task.async(fn -> Bench.main(arguments) end), :infinity)))
