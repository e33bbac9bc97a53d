defmodule Cordon.Worker do
  @moduledoc false
  # Owns one `cordon worker` process, which it starts when a run needs one, and routes its lines by run.

  use GenServer

  import Cordon.Native, only: [is_bulky: 1]

  require Logger

  alias Cordon.{Dataset, Native, Request, Run, Terms}

  # `runs` maps an id to {address, monitor}. `registered` maps {:module | :dataset, name} to what that name
  # stands for in the worker, and `used` is those of its keys that were needed since the last sweep.
  defstruct [:port, partial: [], runs: %{}, registered: %{}, used: MapSet.new()]

  @type t :: %__MODULE__{}

  @sweep_ms 60_000
  @kill_patience_ms 5_000

  @spec children() :: [Supervisor.child_spec()]
  def children do
    count = Application.get_env(:cordon, :workers, System.schedulers_online())
    names = for index <- 1..count//1, do: :"#{__MODULE__}#{index}"
    :persistent_term.put(__MODULE__, List.to_tuple(names))
    for name <- names, do: %{id: name, start: {GenServer, :start_link, [__MODULE__, nil, [name: name]]}}
  end

  @spec choose() :: atom()
  def choose do
    names = :persistent_term.get(__MODULE__, {__MODULE__})
    elem(names, :erlang.phash2(make_ref(), tuple_size(names)))
  end

  @spec name_of(Dataset.t()) :: String.t()
  def name_of(dataset), do: Base.encode64(:erlang.term_to_binary(dataset.id))

  @doc "The run lasts no longer than the calling process."
  @spec start_run(atom(), String.t(), reference(), Request.t(), iodata()) :: :ok
  def start_run(worker, id, address, request, line) do
    needs = request.modules ++ for({_name, dataset} <- Request.datasets(request), do: dataset)
    GenServer.cast(worker, {:start, id, self(), address, needs, line})
  end

  @spec write(atom(), iodata()) :: :ok
  def write(worker, line), do: GenServer.cast(worker, {:write, line})

  @spec kill_run(atom(), String.t()) :: :ok
  def kill_run(worker, id), do: GenServer.cast(worker, {:kill, id})

  @impl true
  @spec init(nil) :: {:ok, t()}
  def init(nil) do
    Process.flag(:trap_exit, true)
    Process.send_after(self(), :sweep, @sweep_ms)
    {:ok, %__MODULE__{}}
  end

  @impl true
  @spec handle_cast(term(), t()) :: {:noreply, t()}
  def handle_cast({:start, id, owner, address, needs, line}, state) do
    state = put_in(state.runs[id], {address, :erlang.monitor(:process, owner, tag: {:orphaned, id})})

    case open(state.port) do
      {:ok, port} -> {:noreply, needs |> Enum.reduce(%{state | port: port}, &register/2) |> command(line)}
      {:error, reason} -> {:noreply, fail_runs(state, "could not be started (#{inspect(reason)})")}
    end
  end

  def handle_cast({:write, line}, state), do: {:noreply, command(state, line)}
  def handle_cast({:kill, id}, state), do: {:noreply, kill(state, id)}

  @impl true
  @spec handle_info(term(), t()) :: {:noreply, t()} | {:noreply, t(), :hibernate}
  def handle_info({port, {:data, data}}, %{port: port} = state),
    do: {:noreply, take_lines(:binary.split(data, "\n", [:global]), state)}

  def handle_info({port, {:exit_status, status}}, %{port: port} = state),
    do: {:noreply, fail_runs(state, "exited with status #{status}")}

  def handle_info({:EXIT, port, reason}, %{port: port} = state),
    do: {:noreply, fail_runs(state, "closed its pipes (#{inspect(reason)})")}

  def handle_info({{:orphaned, id}, _monitor, :process, _pid, _reason}, state),
    do: {:noreply, kill(state, id)}

  def handle_info({:killed_by_now, id}, state) when is_map_key(state.runs, id),
    do: {:noreply, destroy(state, "stopped answering")}

  def handle_info(:sweep, state) do
    Process.send_after(self(), :sweep, @sweep_ms)
    {kept, idle} = Map.split(state.registered, MapSet.to_list(state.used))
    for {{kind, name}, _identity} <- idle, do: command(state, line(%{:type => :drop, kind => name}))
    {:noreply, %{state | registered: kept, used: MapSet.new()}, :hibernate}
  end

  def handle_info(_stale, state), do: {:noreply, state}

  # With no environment, where a host's secrets often are. A port that could suspend this process would let
  # a worker that has stopped reading hold up its own removal.
  defp open(nil) do
    {:ok,
     Port.open({:spawn_executable, Application.app_dir(:cordon, "priv/cordon")}, [
       :binary,
       :exit_status,
       args: ["worker" | Application.get_env(:cordon, :worker_arguments, [])],
       env: for({name, _value} <- :os.env(), do: {name, false}),
       busy_limits_port: :disabled,
       busy_limits_msgq: :disabled
     ])}
  catch
    :error, reason -> {:error, reason}
  end

  defp open(port), do: {:ok, port}

  # As a message, which unlike Port.command/2 doesn't raise if the worker has just died.
  defp command(state, line) do
    if state.port, do: send(state.port, {self(), {:command, line}})
    state
  end

  defp line(message), do: [Terms.encode!(message), ?\n]

  # A run binds its modules as it starts, so another's use of the same name doesn't disturb it.
  defp register(%Dataset{} = dataset, state),
    do: register({:dataset, name_of(dataset)}, dataset.id, dataset, state)

  defp register(module, state),
    do: register({:module, module.name}, module.id || {module.source, module.language}, module, state)

  defp register(key, identity, shared, state) do
    if state.registered[key] != identity, do: command(state, registration(shared))
    %{state | registered: Map.put(state.registered, key, identity), used: MapSet.put(state.used, key)}
  end

  defp registration(%Dataset{} = dataset),
    do: [~s({"type":"dataset","name":"), name_of(dataset), ~s(","value":), dataset.json, "}\n"]

  defp registration(%{name: name, source: source, language: language}),
    do: line(%{type: :module, name: name, source: source, language: language})

  defp kill(state, id) when is_map_key(state.runs, id) do
    Process.send_after(self(), {:killed_by_now, id}, @kill_patience_ms)
    command(state, ~s({"type":"kill","id":#{id}}\n))
  end

  defp kill(state, _id), do: state

  defp take_lines([""], state), do: state
  defp take_lines([unfinished], state), do: %{state | partial: [state.partial, unfinished]}

  defp take_lines([last_piece | rest], state) do
    case members(IO.iodata_to_binary([state.partial, last_piece])) do
      :error -> destroy(state, "sent a line that is not JSON")
      members -> take_lines(rest, route(members, %{state | partial: []}))
    end
  end

  defp members(line) when is_bulky(line), do: Native.members_dirty(line)
  defp members(line), do: Native.members(line)

  defp route(%{"id" => id, "type" => type} = members, state) when is_map_key(state.runs, id) do
    {address, monitor} = state.runs[id]
    Run.tell(address, {:engine, members})

    if type in [~s("done"), ~s("suspended")] do
      Process.demonitor(monitor)
      %{state | runs: Map.delete(state.runs, id)}
    else
      state
    end
  end

  defp route(%{"type" => ~s("error"), "message" => message}, state) do
    Logger.error("A cordon worker refused a line: #{message}")
    state
  end

  defp route(_members, state), do: state

  # Closing the pipes isn't enough for a worker that no longer looks at them.
  defp destroy(state, cause) do
    with {:os_pid, os_pid} <- Port.info(state.port, :os_pid), do: :os.cmd(~c"kill -KILL #{os_pid}")
    fail_runs(state, cause)
  end

  defp fail_runs(state, cause) do
    message = "The worker process #{cause}"
    Logger.error("cordon: #{message}, which ended #{map_size(state.runs)} runs")
    if state.port, do: Process.exit(state.port, :kill)

    for {id, {address, monitor}} <- state.runs do
      Process.demonitor(monitor)
      Run.tell(address, {:engine, {:died, id, message}})
    end

    %__MODULE__{}
  end
end
