defmodule Cordon.Cache do
  @moduledoc false
  # The datasets and modules that other nodes have sent here. One that goes unused for a minute or two is
  # forgotten, and is sent again if it is needed.

  use GenServer

  @type shared :: Cordon.Dataset.t() | Cordon.Module.t()
  @type entries :: %{reference() => shared()}
  @type t :: {recent :: entries(), older :: entries()}

  @sweep_ms 60_000

  @spec start_link(term()) :: GenServer.on_start()
  def start_link(_argument), do: GenServer.start_link(__MODULE__, nil, name: __MODULE__)

  @spec take([reference()]) :: entries()
  def take([]), do: %{}
  def take(ids), do: GenServer.call(__MODULE__, {:take, ids})

  @spec put(shared()) :: :ok
  def put(shared), do: GenServer.cast(__MODULE__, {:put, shared})

  @impl true
  @spec init(nil) :: {:ok, t()}
  def init(nil) do
    {:ok, _timer} = :timer.send_interval(@sweep_ms, :sweep)
    {:ok, {%{}, %{}}}
  end

  @impl true
  @spec handle_call({:take, [reference()]}, GenServer.from(), t()) :: {:reply, entries(), t()}
  def handle_call({:take, ids}, _from, {recent, older}) do
    recent = Map.merge(Map.take(older, ids), recent)
    {:reply, Map.take(recent, ids), {recent, older}}
  end

  @impl true
  @spec handle_cast({:put, shared()}, t()) :: {:noreply, t()}
  def handle_cast({:put, shared}, {recent, older}),
    do: {:noreply, {Map.put(recent, shared.id, shared), older}}

  @impl true
  @spec handle_info(:sweep, t()) :: {:noreply, t(), :hibernate}
  def handle_info(:sweep, {recent, _older}), do: {:noreply, {%{}, recent}, :hibernate}
end
