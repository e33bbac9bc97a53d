defmodule Cordon.SteppingTest do
  use Cordon.Case, async: true

  defp start!(code, options) do
    {:ok, run} = Cordon.start(code, [functions: ["f"]] ++ options)
    run
  end

  test_both "hands out a whole batch, and takes answers in parts" do
    run =
      start!("const [a, b] = await Promise.all([f(1), f(2)]); await f(a + b).catch((e) => e.message)", base)

    assert {:waiting, %{calls: [%{args: [1]} = one, %{args: [2]}], cancelled: [], unknown: []}} =
             Cordon.resume(run)

    assert {:waiting, %{calls: []}} = Cordon.resume(run, %{2 => {:ok, 20}})

    assert {:waiting, %{calls: [%{number: 3, args: [30]}]}} =
             Cordon.resume(run, [{one, {:ok, 10}}, {2, {:ok, 0}}])

    assert {:ok, %{value: "no"}} = Cordon.resume(run, [{3, {:error, "no"}}])
    assert {:error, %{kind: :invalid}} = Cordon.resume(run)
    refute_received _
  end

  test_both "a resume waits through a timer" do
    run = start!("await new Promise((done) => setTimeout(done, 20)); await f()", base)
    assert {:waiting, %{calls: [_]}} = Cordon.resume(run)
  end

  test_both "a bad answer raises and loses nothing" do
    run = start!("await f()", base)
    assert {:waiting, %{calls: [call]}} = Cordon.resume(run)

    assert_raise ArgumentError, ~r/answer\[0\] is a pid/, fn ->
      Cordon.resume(run, [{call, {:ok, [self()]}}])
    end

    assert_raise ArgumentError, fn -> Cordon.resume(run, [{call, 5}]) end
    assert {:ok, %{value: 5}} = Cordon.resume(run, [{call, {:ok, 5}}])
  end

  test_both "notifies a process that never blocks, of cancelled calls too" do
    code =
      "const c = new AbortController(); f('slow', c.signal).catch(() => {}); await f(); c.abort(); await f()"

    run = start!(code, [notify: self()] ++ base)
    assert_receive {:cordon, ^run, {:waiting, %{calls: [slow, quick]}}}
    Cordon.answer(run, [{quick, :ok}])
    assert_receive {:cordon, ^run, {:waiting, %{calls: [last], cancelled: [^slow]}}}
    Cordon.answer(run, [{last, {:ok, "end"}}])
    assert_receive {:cordon, ^run, {:ok, %{value: "end", pending: [^slow]}}}
    assert_dies(run.stepper)
  end

  test_both "the deadline holds while the host is away" do
    run = start!("await f()", [notify: self(), timeout_ms: 30] ++ base)
    assert_receive {:cordon, ^run, {:error, %{kind: :timeout}}}
  end

  test_both "abort and kill come from another process while a resume waits" do
    for {stop, kind} <- [{&Cordon.abort/1, :aborted}, {&Cordon.kill/1, :killed}] do
      run = start!("await new Promise((done) => setTimeout(done, 20000))", base)
      spawn(fn -> Process.sleep(10) && stop.(run) end)
      assert {:error, %{kind: ^kind}} = Cordon.resume(run)
    end
  end

  test_both "a run ends with the process that started it" do
    for code <- ["while (true) {}", "await f()", "1"] do
      run = Task.await(Task.async(fn -> start!(code, base) end))
      assert_dies(run.stepper)
    end
  end

  test_both "a hook that raises ends the run" do
    run = start!("console.log(1); await f()", [on_log: fn _ -> raise "full" end] ++ base)
    assert {:error, %{kind: :killed}} = Cordon.resume(run)
  end

  test_both "suspends, and lists a restored run's unknown calls apart" do
    run = start!("await f(1) + await f(2)", [journal: true] ++ base)
    assert {:waiting, %{calls: [call]}} = Cordon.resume(run)
    assert {:suspended, %{journal: journal, calls: [^call]}} = Cordon.resume(run, [{call, :later}])
    run = start!("await f(1) + await f(2)", [journal: journal] ++ base)
    assert {:waiting, %{calls: [], unknown: [^call]}} = Cordon.resume(run)
    assert {:waiting, %{calls: [second]}} = Cordon.resume(run, [{call, {:ok, 1}}])
    assert {:ok, %{value: 3}} = Cordon.resume(run, [{second, {:ok, 2}}])
  end
end
