defmodule Cordon.JournalTest do
  use Cordon.Case, async: true

  @code """
  console.log('start');
  const lucky = Math.random(), paid = await pay(lucky);
  const approved = await approve(paid);
  console.log('end');
  [paid === lucky, approved]
  """

  defp functions do
    test = self()

    %{
      pay: fn [amount], call -> send(test, {:paid, call.id}) && {:ok, amount} end,
      approve: fn _, call -> send(test, {:asked, call.id}) && :later end
    }
  end

  defp run(options, base), do: Cordon.run(@code, options ++ [functions: functions()] ++ base)

  defp stored(bytes \\ "") do
    receive do
      {:record, more, offset} -> stored(binary_part(bytes, 0, offset) <> more)
    after
      0 -> bytes
    end
  end

  test_both "suspends to a binary, and goes on under either isolation with nothing repeated" do
    assert {:suspended, %{calls: [%{name: "approve", id: id}]} = suspension} = run([journal: true], base)
    assert texts(suspension) == ["start"]
    refute inspect(suspension) =~ "journal"
    assert_received {:paid, other_id}
    assert_received {:asked, ^id}
    assert id != other_id

    for isolation <- [:none, :process] do
      assert {:ok, result} =
               run([journal: suspension.journal, answers: %{id => {:ok, "yes"}}], isolation: isolation)

      assert {result.value, texts(result)} == {[true, "yes"], ["end"]}
    end

    refute_received _
  end

  test_both "an unknown call is listed, and is rejected or repeated only on request" do
    {:suspended, %{journal: journal, calls: [call]}} = run([journal: true], base)
    assert_received {:asked, id}
    assert {:suspended, %{calls: [^call], logs: [], journal: journal}} = run([journal: journal], base)

    assert {:error, %{kind: :host, message: "no"}} =
             run([journal: journal, answers: %{id => {:error, "no"}}], base)

    refute_received {:asked, _}
    assert {:suspended, %{calls: [^call]}} = run([journal: journal, answers: %{id => :repeat}], base)
    assert_received {:asked, ^id}
  end

  test_both "waits for the calls that are running before it suspends" do
    functions = %{later: fn _ -> :later end, slow: fn _ -> Process.sleep(20) && {:ok, 1} end}
    code = "await Promise.all([later(), slow()])"

    assert {:suspended, %{calls: [call], journal: journal}} =
             Cordon.run(code, [functions: functions, journal: true] ++ base)

    options = [functions: functions, journal: journal, answers: %{call.id => {:ok, 0}}]
    assert Cordon.run!(code, options ++ base).value == [0, 1]
  end

  test_both "on_record has returned before a call goes out, and any prefix of what it got restores" do
    test = self()
    on_record = fn bytes, offset -> Process.sleep(5) && send(test, {:record, bytes, offset}) end
    {:suspended, %{journal: journal}} = run([on_record: on_record], base)
    {:messages, messages} = Process.info(self(), :messages)
    assert messages |> Enum.map(&elem(&1, 0)) |> Enum.dedup() == [:record, :paid, :record, :asked]
    assert stored() == journal

    for length <- 0..byte_size(journal)//7 do
      prefix = binary_part(journal, 0, length)
      assert {:suspended, restored} = run([journal: prefix, on_record: &send(test, {:record, &1, &2})], base)
      assert [%{name: name}] = restored.calls
      assert name in ["pay", "approve"] and stored(prefix) == restored.journal
    end
  end

  test_both "no call goes out if its record wasn't stored" do
    assert {:error, %{kind: :killed}} = run([on_record: fn _, _ -> {:error, :enospc} end], base)
    assert catch_exit(run([on_record: fn _, _ -> exit(:disk) end], base)) == :disk
    refute_receive {:paid, _}, 20
  end

  test_both "refuses a damaged journal, and one of another script or input" do
    {:suspended, %{journal: <<head::binary-40, byte, tail::binary>> = journal}} = run([journal: true], base)
    assert {:error, %{kind: :invalid}} = run([journal: <<head::binary, 255 - byte, tail::binary>>], base)
    assert {:error, %{kind: :invalid}} = run([journal: journal, globals: %{extra: 1}], base)
    assert {:error, %{kind: :invalid}} = Cordon.run("1", [journal: journal] ++ base)
  end

  test_both ":later without a journal fails, and names the call" do
    assert {:error, %{kind: :invalid, message: message, pending: [%{name: "approve"}]}} = run([], base)
    assert message =~ "journal: true"
  end

  test "a journal with a dataset restores under the other isolation" do
    {:ok, dataset} = Cordon.Dataset.from_json("{\n\"a\": 1}\n")
    options = [globals: %{data: dataset}]
    {:suspended, %{journal: journal, calls: [call]}} = run([journal: true], options)
    assert {:ok, _} = run([journal: journal, answers: %{call.id => :ok}, isolation: :process], options)
  end
end
