defmodule Cordon.RunTest do
  use Cordon.Case, async: true

  test_both "gives the value, the logs and the stats" do
    code = "console.log('a', 1); console.error(''); console.debug('é'); ({ total: input.n * 2 })"
    assert {:ok, result} = Cordon.run(code, [globals: %{input: %{n: 21}}] ++ base)
    assert result.value == %{"total" => 42}

    assert result.logs == [
             %{level: :log, text: "a 1"},
             %{level: :error, text: ""},
             %{level: :debug, text: "é"}
           ]

    assert %{calls: 0, peak_bytes: peak, wall_us: wall, compute_us: compute} = result.stats
    assert peak > 0 and wall >= compute
    assert Cordon.run!("", base).value == nil
  end

  test_both "gives an error's kind and place" do
    assert {:error, error} = Cordon.run("console.log('first');\nconst x = null; x.y", base)
    assert %{kind: :runtime, name: "TypeError", line: 2, logs: [%{text: "first"}]} = error
    assert error.column > 0 and error.frame =~ "x.y"

    assert_raise Cordon.Error, ~r/^SyntaxError: .*\(syntax at line 1\)/, fn ->
      Cordon.run!("let = = 1", base)
    end

    assert {:error, %{kind: :deadlock}} = Cordon.run("await new Promise(() => {})", base)
    assert {:error, %{kind: :security}} = Cordon.run("require('fs')", base)
  end

  test_both "keeps each limit" do
    kind = fn code, options -> elem(Cordon.run(code, options ++ base), 1).kind end
    functions = %{"f" => fn _ -> :ok end}
    assert kind.("while (true) {}", timeout_ms: 20) == :timeout
    assert kind.("while (true) {}", compute_ms: 20, timeout_ms: :infinity) == :timeout
    assert kind.("const a = []; while (true) a.push([a])", memory_bytes: 1_000_000) == :memory
    assert kind.("await f(); await f()", functions: functions, max_calls: 1) == :call_limit
    assert kind.("'x'.repeat(100)", result_bytes: 50) == :boundary
    assert kind.("1", memory_bytes: 1) == :invalid

    many = "for (let i = 0; i < 500; i++) await f()"
    assert Cordon.run!(many, [functions: functions, max_calls: :infinity] ++ base).stats.calls == 500

    assert [%{text: "ab"}, %{level: :warn}] =
             Cordon.run!("console.log('ab'); console.log('cd')", [log_bytes: 4] ++ base).logs
  end

  test_both "a timeout while waiting keeps the logs and lists the call" do
    options = [functions: %{"slow" => held_function()}, timeout_ms: 500] ++ base
    assert {:error, error} = Cordon.run("console.log('asked'); await slow(7)", options)

    assert %{kind: :timeout, logs: [%{text: "asked"}], pending: [%{number: 1, name: "slow", args: [7]}]} =
             error
  end

  test_both "waits for timers" do
    assert Cordon.run!("await new Promise((done) => setTimeout(done, 20, 'late'))", base).value == "late"
  end

  test_both "passes on the settings" do
    value = fn code, options -> Cordon.run!(code, options ++ base).value end
    assert value.("output = 5; 6", result: :output) == 5
    assert {:error, %{kind: :syntax}} = Cordon.run("let a: number", [language: :javascript] ++ base)
    assert value.("new Date(0).getHours()", time_zone: "Asia/Tokyo") == 9
    assert value.("(1234.5).toLocaleString()", locale: "de-DE") == "1.234,5"
    assert value.("typeof id", globals: [id: 2 ** 60]) == "bigint"
    assert value.("typeof id", globals: [id: 2 ** 60], big_integers: false) == "number"
    assert value.("Math.random()", seed: <<7::256>>) == Cordon.run!("Math.random()", seed: <<7::256>>).value
    assert value.("Math.random()", seed: <<7::256>>) != value.("Math.random()", seed: <<8::256>>)
    assert {:error, %{kind: :invalid}} = Cordon.run("1", [time_zone: "Mars/Olympus"] ++ base)
  end

  test_both "on_log gets each line in the caller, and what it raises comes out of the run" do
    Cordon.run!("console.info('one'); console.warn('two')", [on_log: &send(self(), &1)] ++ base)

    assert Process.info(self(), :messages) ==
             {:messages, [%{level: :info, text: "one"}, %{level: :warn, text: "two"}]}

    assert_raise RuntimeError, "full", fn ->
      Cordon.run("console.log(1); while (true) {}", [on_log: fn _ -> raise "full" end] ++ base)
    end
  end

  test_both "carries large inputs, arguments, answers and results" do
    rows = for index <- 1..30_000, do: %{"index" => index, "text" => "row \"#{index}\"\n"}
    options = [globals: %{rows: rows}, functions: %{"echo" => fn [value] -> {:ok, value} end}]
    assert Cordon.run!("await echo(rows)", options ++ base).value == rows
    assert byte_size(Cordon.run!("'é\\n'.repeat(3e6)", base).value) == 9_000_000
  end

  test_both "loads modules, prepared or not, under names that other runs use differently" do
    prepared = Cordon.Module.new!("lib/count.ts", "let n: number = 0; export const next = () => ++n")

    modules = [
      prepared,
      {"lib/index.js", "export * from './count.ts'"},
      {"lib/package.json", ~s({"main": "index.js"})}
    ]

    for _ <- 1..4,
        do:
          assert(
            Cordon.run!("import { next } from 'lib'; next() + next()", [modules: modules] ++ base).value == 3
          )

    for n <- 1..8,
        do:
          assert(Cordon.run!("require('n')", [modules: %{"n" => "module.exports = #{n}"}] ++ base).value == n)

    code = "try { require('bad') } catch (error) { error.name }"
    assert Cordon.run!(code, [modules: %{"bad" => "}"}] ++ base).value == "SyntaxError"
    assert {:error, %{kind: :security}} = Cordon.run("require('lib')", base)
  end

  test "compiles a large module" do
    source = Enum.map_join(1..5000, fn n -> "exports.f#{n} = () => #{n};\n" end)
    assert Cordon.run!("require('big').f5000()", modules: [Cordon.Module.new!("big", source)]).value == 5000
  end

  test_both "a dataset is shared, unchanged by runs, and not charged to them" do
    dataset = Cordon.Dataset.new!(%{rows: for(n <- 1..100_000, do: %{n: n}), owner: %{name: "a"}})
    options = [globals: %{data: dataset, suffix: "!"}, memory_bytes: 500_000] ++ base
    for _ <- 1..4, do: assert(Cordon.run!("data.owner.name += suffix", options).value == "a!")
  end

  test_both "a dataset takes JSON as files hold it" do
    {:ok, dataset} =
      Cordon.Dataset.from_json("\uFEFF{\r\n  \"b\": [1,\r\n 2],\r\n  \"a\": \"x\\ny\"\r\n}\r\n\r\n")

    assert Cordon.run!("Object.entries(data)", [globals: %{data: dataset}] ++ base).value == [
             ["b", [1, 2]],
             ["a", "x\ny"]
           ]
  end

  test "a dataset refuses what isn't JSON" do
    assert {:error, %Cordon.Error{}} = Cordon.Dataset.from_json("[\"a\nb\"]")
    assert {:error, %Cordon.Error{}} = Cordon.Dataset.from_json("")
    assert {:error, %{kind: :boundary, message: "dataset.a is a pid" <> _}} = Cordon.Dataset.new(%{a: self()})
  end

  test "refuses wrong options by name" do
    for {options, text} <- [
          {[timeout: 5], ":timeout is not an option"},
          {[timeout_ms: -1], ":timeout_ms must be"},
          {[max_calls: 1.5], ":max_calls must be"},
          {%{timeout_ms: 5}, "keyword list"},
          {[globals: 5], ":globals must be"},
          {[globals: [1]], ":globals must be"},
          {[globals: %{"a" => 1, a: 2}], ~s(Two globals are named "a")},
          {[globals: %{<<255>> => 1}], "UTF-8"},
          {[functions: ["f"]], ":functions must be"},
          {[functions: %{"f" => fn -> 1 end}], "f must take the list of arguments"},
          {[functions: %{"a.b" => & &1, ["a", "b"] => & &1}], "Two functions"},
          {[functions: %{"a..b" => & &1}], "empty part"},
          {[modules: [:lodash]], ":modules must be"},
          {[modules: %{"m" => <<255>>}], "UTF-8"},
          {[isolation: true], ":isolation must be"},
          {[node: []], ":node must be"},
          {[seed: "short"], ":seed must be"},
          {[answers: %{"id" => :ok}], ":answers needs"},
          {[notify: self()], "Cordon.start/2"},
          {[max_concurrency: 0], ":max_concurrency must be"}
        ] do
      assert {:error, %Cordon.Error{kind: :invalid, message: message}} = Cordon.run("1", options)
      assert message =~ text
    end

    assert {:error, %{kind: :invalid}} = Cordon.run(<<255>>)
    assert {:error, %{kind: :invalid}} = Cordon.run(nil)
    assert Cordon.run!("typeof a", globals: nil, globals: [a: 1], timeout_ms: nil).value == "undefined"
  end

  test "describes names and limits, and no value" do
    options = [globals: %{token: "hunter2"}, functions: %{"crm.find" => & &1}, modules: %{"lodash" => "}"}]
    text = Cordon.describe([max_calls: 17] ++ options)
    for part <- ["token", "crm.find", "lodash", "17"], do: assert(text =~ part)
    refute text =~ "hunter2"
    assert_raise Cordon.Error, fn -> Cordon.describe(timeout: 1) end
  end
end
