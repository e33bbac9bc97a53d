defmodule Cordon.Engine.Remote do
  @moduledoc false
  # A run on another node, through a Cordon.Relay there. Nothing here blocks on the connection.
  # The relay speaks first, to say which datasets and modules its node already has.

  @behaviour Cordon.Engine

  alias Cordon.{Request, Run}

  # Until the relay has spoken, `relay` is nil and commands wait in `outbox`, newest first.
  @type t :: %{
          node: node(),
          monitor: reference(),
          token: reference(),
          relay: reference() | nil,
          request: Request.t() | nil,
          outbox: [Cordon.Engine.command()]
        }

  @spec open(Request.t(), node(), reference()) :: t()
  def open(request, node, address) do
    token = make_ref()
    arguments = [self(), address, token, Enum.map(Request.shared(request), & &1.id)]
    options = [monitor: [tag: address], reply: :error_only, reply_tag: address]
    monitor = :erlang.spawn_request(node, Cordon.Relay, :run, arguments, options)
    %{node: node, monitor: monitor, token: token, relay: nil, request: request, outbox: []}
  end

  @impl true
  @spec poll(t()) :: {[], :infinity, t()}
  def poll(state), do: {[], :infinity, state}

  @impl true
  @spec tell(t(), Cordon.Engine.command()) :: t()
  def tell(%{relay: nil} = state, command), do: %{state | outbox: [command | state.outbox]}

  def tell(state, command) do
    Run.tell(state.relay, {:command, command})
    state
  end

  @impl true
  @spec handle(t(), term()) :: {[Cordon.Engine.event()], t()}
  def handle(%{token: token} = state, {token, {:events, events}}), do: {events, state}

  def handle(%{token: token} = state, {token, {:ready, relay, known}}) do
    Run.tell(
      relay,
      {:request, Request.map_shared(state.request, &if(&1.id in known, do: %{id: &1.id}, else: &1))}
    )

    {[], List.foldr(state.outbox, %{state | relay: relay, request: nil, outbox: []}, &tell(&2, &1))}
  end

  def handle(%{monitor: monitor} = state, {:down, monitor, reason}),
    do: {[{:lost, "The node #{state.node} #{explain(reason)}"}], state}

  def handle(state, _message), do: {[], state}

  defp explain(:noconnection), do: "is down, or can't be reached"
  defp explain({:undef, _stack}), do: "doesn't have the :cordon application"
  defp explain({:noproc, _call}), do: "hasn't started the :cordon application"
  defp explain(reason) when is_atom(reason), do: "ended the run's process (#{reason})"
  defp explain(_reason), do: "ended the run's process"

  @impl true
  @spec close(t()) :: term()
  def close(state) do
    :erlang.spawn_request_abandon(state.monitor) or Process.demonitor(state.monitor)
    state.relay && Run.tell(state.relay, :close)
  end
end
