# Stands in for the Jason library, which the package uses where the host has it.
defprotocol Jason.Encoder do
  @fallback_to_any true
  def encode(value, options)
end

defimpl Jason.Encoder, for: Any do
  def encode(value, _options), do: raise("can't encode #{inspect(value)}")
end

defmodule Jason do
  def encode_to_iodata!(value), do: Jason.Encoder.encode(value, [])
end

defmodule Cordon.TermsTest do
  use Cordon.Case, async: true

  defmodule Account, do: defstruct([:password])

  defmodule Fragment do
    defstruct [:json]
    defimpl(Jason.Encoder, do: def(encode(%{json: json}, _options) when is_binary(json), do: [json]))
  end

  defp seen(term), do: Cordon.run!("JSON.stringify(x)", globals: %{x: term}).value
  defp round_trip(term), do: Cordon.run!("x", globals: %{x: term}).value

  defp refusal(term) do
    assert {:error, %Cordon.Error{kind: :boundary, message: message}} = Cordon.run("1", globals: %{x: term})
    message
  end

  test "atoms, keys and calendar types" do
    assert seen([nil, true, false, :ok, :é, :日本, ~c"ab"]) == ~s([null,true,false,"ok","é","日本",[97,98]])
    assert seen(%{:z => 1, "y" => 2, -3 => 3, :"a\"b" => 4}) == ~S({"-3":3,"a\"b":4,"y":2,"z":1})
    assert seen(%{:日本 => 1, (10 ** 20) => 2}) == ~s({"100000000000000000000":2,"日本":1})

    assert round_trip([~D[2024-02-29], ~T[01:02:03.400], ~N[2024-02-29 01:02:03], ~U[2024-02-29 01:02:03Z]]) ==
             ["2024-02-29", "01:02:03.400", "2024-02-29T01:02:03", "2024-02-29T01:02:03Z"]
  end

  test "numbers keep their value on both sides of every size" do
    integers =
      for power <- [0, 31, 53, 59, 60, 63, 64, 200],
          step <- [-1, 0, 1],
          sign <- [1, -1],
          do: sign * (2 ** power + step)

    assert round_trip(integers) === integers
    floats = [0.1, -1.5, 5.0e-324, 1.7976931348623157e308, 1.0e20, -1.0e20, 1.0e21, 9_007_199_254_740_994.0]
    assert round_trip(floats) === floats

    assert Cordon.run!("x.map((n) => typeof n)", globals: %{x: [1.0e20, 10 ** 20]}).value == [
             "number",
             "bigint"
           ]
  end

  test "keys are sorted in maps of every size" do
    for size <- [5, 32, 33, 1024, 1025, 5000] do
      map = Map.new(1..size, &{"k#{&1}", &1})
      assert Cordon.run!("Object.keys(x)", globals: %{x: map}).value == Enum.sort(Map.keys(map))
      assert round_trip(map) == map
      rows = for row <- 1..20, do: Map.new(1..size, &{row * 10 ** 12 + &1, row})

      assert Cordon.run!("x.map((row) => Object.keys(row).length)", globals: %{x: rows}).value ==
               List.duplicate(size, 20)

      assert refusal(Map.put(map, :k1, 0)) == ~s(x has two keys that both read "k1")
    end
  end

  test "names the path to what has no JSON form, and shows no value" do
    assert refusal(%{rows: [1, %{"a b" => self()}]}) == ~s(x.rows[1]["a b"] is a pid, which has no JSON form)
    assert refusal(password: "hunter2") == "x[0] is a tuple, which has no JSON form"

    assert refusal([%Account{password: "hunter2"}]) ==
             "x[0] is a %Cordon.TermsTest.Account{} struct, which has no JSON form"

    assert refusal([1 | 2]) =~ "x is an improper list"
    assert refusal([<<1::3>>]) =~ "x[0] is a bitstring"
    assert refusal(%{{1} => 1}) =~ "x has a key that is a tuple"
    assert refusal(%{a: %{<<255>> => 1}}) == "A key in x.a is not valid UTF-8"
    assert refusal(List.duplicate("padding", 50_000) ++ [%{f: & &1}]) =~ "x[50000].f is a function"

    for bad <- [<<255>>, <<0xED, 0xA0, 0x80>>, <<0xC0, 0x80>>, <<0xE2, 0x82>>],
        length <- [0, 3, 9, 4095, 200_000],
        do: assert(refusal(%{a: String.duplicate("x", length) <> bad}) == "x.a is not valid UTF-8")
  end

  test "text is refused just when it isn't UTF-8" do
    :rand.seed(:exsss, 7)

    edges = [
      0x0A,
      0x41,
      0x7F,
      0x80,
      0x8F,
      0x90,
      0x9F,
      0xA0,
      0xBF,
      0xC1,
      0xC2,
      0xDF,
      0xE0,
      0xED,
      0xEF,
      0xF0,
      0xF4,
      0xF5
    ]

    continuations = [0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0x22]

    for first <- edges, second <- edges, count <- 0..3, _ <- 1..4 do
      tail = for _ <- 1..count//1, into: "", do: <<Enum.random(continuations)>>
      padding = String.duplicate("é", Enum.random([0, 6, 7, 2046, 2047])) <> Enum.random(["", "x"])
      text = padding <> <<first, second>> <> tail
      assert match?({:ok, _}, Cordon.Terms.encode(["é", text], "x")) == String.valid?(text), inspect(text)
    end
  end

  test "a struct goes through its encoder, whose text is checked and whose errors are hidden" do
    assert seen(%{a: %Fragment{json: ~s({"z": 1,\n "b": [2]})}, c: 3}) == ~s({"a":{"b":[2],"z":1},"c":3})

    for json <- [~s(1}\n{"hunter2"), {"hunter2"}],
        do:
          assert(
            refusal(%Fragment{json: json}) ==
              "x is a %Cordon.TermsTest.Fragment{} struct, whose encoder failed"
          )
  end

  if Code.ensure_loaded?(JSON.Encoder) do
    defmodule User do
      @derive {JSON.Encoder, only: [:name]}
      defstruct [:name, :password]
    end

    test "a struct goes through JSON.Encoder" do
      assert seen(%User{name: "Ada", password: "hunter2"}) == ~s({"name":"Ada"})
    end
  end

  test "a script makes no atom, and no map with a repeated key" do
    assert %{"__struct__" => "Elixir.URI", "never_an_atom_1" => _} =
             Cordon.run!("({ __struct__: 'Elixir.URI', never_an_atom_1: 1 })").value

    assert_raise ArgumentError, fn -> String.to_existing_atom("never_an_atom_1") end

    for size <- [0, 40, 5000] do
      code =
        "const o = { '\\ud800': 1 }; for (let i = 0; i < #{size}; i++) o['k' + i] = i; o['\\ud801'] = 2; o"

      map = Cordon.run!(code).value
      assert {map_size(map), map["\uFFFD"]} == {size + 1, 2}
    end
  end

  test "nesting reaches the engine's limit" do
    nest = fn depth ->
      Enum.reduce(1..depth, [], &if(rem(&1, 2) == 0, do: [&2, &1], else: %{"k" => &2, "z" => &1}))
    end

    assert round_trip(nest.(2000)) == nest.(2000)
    assert {:error, %Cordon.Error{}} = Cordon.run("x", globals: %{x: nest.(200_000)})
  end

  test "random terms come back the same, wherever the slices fall" do
    :rand.seed(:exsss, 1)

    for round <- 1..150 do
      term = if rem(round, 10) == 0, do: for(_ <- 1..2000, do: random_term(3)), else: random_term(4)
      assert round_trip(term) === term
    end

    long = String.duplicate("aé\"😀\n", 100_000)
    assert round_trip([%{long => long, "z" => 1}, 2]) == [%{long => long, "z" => 1}, 2]
    numbers = for n <- 1..3000, do: 10 ** 150 + n
    assert round_trip(numbers) == numbers
  end

  defp random_term(depth) do
    case :rand.uniform(if depth == 0, do: 4, else: 7) do
      1 -> Enum.random([nil, true, false])
      2 -> :rand.uniform(2 ** :rand.uniform(80)) - 100
      3 -> :rand.uniform() - 0.5
      4 -> random_text()
      5 -> for _ <- 2..:rand.uniform(8)//1, do: random_term(depth - 1)
      _ -> for _ <- 2..:rand.uniform(8)//1, into: %{}, do: {random_text(), random_term(depth - 1)}
    end
  end

  defp random_text do
    alphabet = Enum.random([~c"abc", ~c"abcdefgh\"", ~c"a\\ \n\0\x1F\x7F", ~c"aé€😀\u2028"])
    for _ <- 2..:rand.uniform(20)//1, into: "", do: <<Enum.random(alphabet)::utf8>>
  end
end
