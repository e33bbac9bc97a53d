defmodule Cordon.ExecutorTest do
  use Cordon.Case, async: true

  defp run(code, options, names \\ [], request \\ &{&1, &2}) do
    Cordon.Executor.run(code, %{globals: %{"apiNames" => names}, callbacks: %{request: request}}, options)
  end

  test_both "builds a request function for any name, with no cap on calls" do
    names = ["git.hub", "a b", "\"]; throw 1 //", "__proto__", "é"]
    code = "async () => Promise.all(Object.keys(apis).sort().map((name) => apis[name].request({ n: 1 })))"

    assert run(code, base, names, &[&1, &2]) ==
             {:ok, %{value: for(name <- Enum.sort(names), do: [name, %{"n" => 1}]), logs: []}}

    code = "async () => { for (let i = 0; i < 150; i++) await apis.a.request(); return typeof apiNames }"
    assert {:ok, %{value: "undefined"}} = run(code, base, ["a"], fn "a", nil -> 1 end)
    assert {:ok, %{value: %{}}} = run("() => apis", base)
  end

  test_both "offers each callback on host, and no other" do
    env = %{globals: %{"apiNames" => ["a"]}, callbacks: %{request: &Enum.reverse/1, describe: &length/1}}
    code = "async () => [Object.keys(host).sort(), await host.describe(1, 2, 3), await apis.a.request(7)]"
    assert {:ok, %{value: [["describe", "request"], 3, [7, "a"]]}} = Cordon.Executor.run(code, env, base)

    assert {:ok, %{value: []}} =
             Cordon.Executor.run("Object.keys(host)", %{globals: %{}, callbacks: %{}}, base)
  end

  test_both "tells the two clocks apart" do
    wait = fn _, _ -> Process.sleep(:infinity) end
    assert run("() => { while (true) {} }", [timeout: 20] ++ base) == {:error, {:timeout, 20}}
    assert run("() => apis.a.request()", [timeout: 20] ++ base, ["a"], wait) == {:error, {:timeout, 20}}

    assert run("() => { while (true) {} }", [timeout: 20, wall_clock_ms: 20_000] ++ base) ==
             {:error, {:timeout, 20}}

    assert run("() => apis.a.request()", [timeout: 9000, wall_clock_ms: 30] ++ base, ["a"], wait) ==
             {:error, {:wall_clock, 30}}

    assert run("() => { while (true) {} }", [limits: %{max_duration_secs: 0.02}] ++ base) ==
             {:error, {:timeout, 20}}
  end

  test_both "takes the other executors' memory options" do
    for options <- [
          [memory_limit: 1_000_000, max_stack_size: 1],
          [limits: %{max_memory: 1_000_000, max_allocations: 1}]
        ] do
      assert {:error, %{message: message, logs: ["go"]}} =
               run("() => { console.log('go'); new Uint8Array(2e6) }", options ++ base)

      assert message =~ "memory"
    end
  end

  test_both "takes a dataset as a global" do
    env = %{globals: %{"specs" => Cordon.Dataset.new!(%{paths: %{"/pets" => 1}})}, callbacks: %{}}
    assert {:ok, %{value: ["/pets"]}} = Cordon.Executor.run("() => Object.keys(specs.paths)", env, base)
  end
end
