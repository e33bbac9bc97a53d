# Real nodes, on the loopback interface. Each one's port is in its name, so no epmd is started, and the node
# that runs ExUnit stays out of the cluster: the scenarios run on a peer.
{:module, _, ports_beam, _} =
  defmodule Cordon.Ports do
    def start_link, do: :ignore
    def register_node(_name, _port, _family), do: {:ok, 1}
    def address_please(_name, _host, _family), do: {:ok, {127, 0, 0, 1}}
    def listen_port_please(name, _host), do: {:ok, port(name)}
    def port_please(name, _address), do: {:port, port(name), 6}
    defp port(name), do: name |> to_charlist() |> Enum.drop(1) |> List.to_integer()
  end

{:module, _, scenarios_beam, _} =
  defmodule Cordon.Scenarios do
    import ExUnit.Assertions

    def remote(node) do
      dataset = Cordon.Dataset.new!(%{n: 40})
      modules = [Cordon.Module.new!("two", "module.exports = 2"), {"zero", "module.exports = 0"}]
      options = [node: node, functions: %{here: fn _ -> {:ok, [node(), relays(node)]} end}]
      code = "console.log('far'); [data.n + require('two') + require('zero'), await here()]"

      for isolation <- [:process, :none, :none, :process] do
        result =
          Cordon.run!(code, [globals: %{data: dataset}, modules: modules, isolation: isolation] ++ options)

        assert {result.value, result.logs} == {[42, [to_string(node()), 1]], [%{level: :log, text: "far"}]}
        await(fn -> relays(node) == 0 end)
      end

      assert map_size(:erpc.call(node, Cordon.Cache, :take, [[dataset.id]])) == 1
      assert {:error, %{kind: :timeout}} = Cordon.run("while (true) {}", node: node, timeout_ms: 20)

      {:ok, run} = Cordon.start("await f(); while (true) {}", node: node, functions: ["f"])
      assert {:waiting, %{calls: [call]}} = Cordon.resume(run)
      Cordon.answer(run, [{call, :ok}])
      :erpc.call(node, Cordon, :kill, [run])
      assert {:error, %{kind: :killed}} = Cordon.resume(run)

      await(fn -> relays(node) == 0 end)
      caller = spawn(fn -> Cordon.run("while (true) {}", node: node) end)
      await(fn -> relays(node) == 1 end)
      Process.exit(caller, :kill)
      await(fn -> relays(node) == 0 end)
      refute_received _
    end

    # The node stops with one call answered, one in flight, and one whose answer it will never get.
    def fail_over(first, second, isolation) do
      test = self()
      step = fn [name] -> send(test, {:step, name, self()}) && receive(do: (:go -> {:ok, name})) end

      code = """
      console.log('once');
      const lucky = Math.random(), a = await step('a');
      const [b, c] = await Promise.all([step('b'), step('c')]);
      [a, b, c, await step('d'), lucky]
      """

      options = [functions: %{step: step}, isolation: isolation, seed: <<1::256>>]
      task = Task.async(fn -> Cordon.run(code, [node: [first, second], journal: true] ++ options) end)
      bare = Task.async(fn -> Cordon.run("await step('bare')", [node: [first, second]] ++ options) end)
      send(await_step("a"), :go)
      [b, c, _] = Enum.map(["b", "c", "bare"], &await_step/1)
      assert {relays(first), relays(second)} == {2, 0}

      :erpc.call(first, __MODULE__, :freeze_relays, [])
      monitor = Process.monitor(b)
      send(b, :go)
      assert_receive {:DOWN, ^monitor, _, _, :normal}, 10_000
      :erpc.cast(first, :erlang, :halt, [])
      await(fn -> relays(second) == 1 end)
      send(c, :go)
      send(await_step("d"), :go)

      assert {:ok, result} = Task.await(task, 20_000)
      assert result.value == ["a", "b", "c", "d", Cordon.run!("Math.random()", seed: <<1::256>>).value]
      assert {result.logs, result.pending} == {[%{level: :log, text: "once"}], []}

      assert {:error, %{kind: :killed, pending: [%{args: ["bare"]}], message: message}} =
               Task.await(bare, 20_000)

      assert message =~ "#{first} is down"

      # Where nothing has run yet, the next node is tried even without a journal.
      assert Cordon.run!("7", node: [first, second]).value == 7
      assert Cordon.run!("7", node: [first, node()]).value == 7
      assert {:error, %{kind: :killed}} = Cordon.run("7", node: first)
      refute_received _
    end

    def freeze_relays do
      test = self()

      spawn(fn ->
        send(test, Enum.each(relays(), &:erlang.suspend_process/1))
        Process.sleep(:infinity)
      end)

      receive(do: (:ok -> :ok))
    end

    def relays, do: Enum.filter(Process.list(), &(Process.info(&1, :initial_call) in relay_calls()))

    defp relay_calls,
      do: [initial_call: {Cordon.Relay, :run, 4}, initial_call: {:erts_internal, :dist_spawn_init, 1}]

    defp relays(node), do: length(:erpc.call(node, __MODULE__, :relays, []))

    defp await_step(name) do
      assert_receive {:step, ^name, pid}, 10_000
      pid
    end

    defp await(check), do: assert(Enum.any?(1..1000, fn _ -> check.() or not is_atom(Process.sleep(10)) end))
  end

defmodule Cordon.ClusterTest do
  use ExUnit.Case, async: true

  @beams [{Cordon.Ports, ports_beam}, {Cordon.Scenarios, scenarios_beam}]
  @moduletag timeout: 120_000

  setup_all do
    folder = Path.join(Mix.Project.build_path(), "cluster")
    File.mkdir_p!(folder)
    for {module, beam} <- @beams, do: File.write!(Path.join(folder, "#{module}.beam"), beam)
    paths = [folder | for(app <- [:cordon, :elixir, :logger, :ex_unit], do: Application.app_dir(app, "ebin"))]
    cookie = Cordon.run!("crypto.randomUUID()").value

    arguments =
      ~w(+sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false -epmd_module #{Cordon.Ports} -connect_all false
         -kernel inet_dist_use_interface {127,0,0,1} -setcookie #{cookie} -pa) ++ paths

    arguments = Enum.map(arguments, &to_charlist/1)
    %{arguments: arguments, caller: elem(start_node(arguments), 0), spare: elem(start_node(arguments), 1)}
  end

  defp start_node(arguments) do
    {:ok, socket} = :gen_tcp.listen(0, ip: {127, 0, 0, 1})
    {:ok, port} = :inet.port(socket)
    :gen_tcp.close(socket)

    options = %{
      name: ~c"n#{port}",
      host: ~c"127.0.0.1",
      longnames: true,
      connection: :standard_io,
      args: arguments
    }

    {:ok, peer, node} = :peer.start(Map.put(options, :wait_boot, 60_000))
    on_exit(fn -> Process.exit(peer, :kill) end)
    {:ok, _} = :peer.call(peer, :application, :ensure_all_started, [:cordon], 60_000)
    {peer, node}
  end

  test "a script runs on another node, and its callbacks on the caller's", %{caller: caller, spare: spare} do
    :peer.call(caller, Cordon.Scenarios, :remote, [spare], 60_000)
  end

  for isolation <- [:none, :process] do
    test "a run outlives its node with no call repeated (isolation: #{isolation})", context do
      {_peer, doomed} = start_node(context.arguments)

      :peer.call(
        context.caller,
        Cordon.Scenarios,
        :fail_over,
        [doomed, context.spare, unquote(isolation)],
        60_000
      )
    end
  end
end
