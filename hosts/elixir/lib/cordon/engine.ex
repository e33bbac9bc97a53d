defmodule Cordon.Engine do
  @moduledoc false
  # Where a script executes: in this process, in a worker, or on another node. Each takes commands and gives
  # events, and the process that opened it passes on the messages that come for it at the run's address:
  #
  #     {address, {:engine, message}}
  #     {address, monitor, :process, pid, reason}, which it passes as {:down, monitor, reason}

  alias Cordon.{Error, Request}

  @type t :: {module(), state :: term()}

  # :sync asks for one :waiting, once the run has taken in every earlier command and has nothing to do.
  @type command ::
          {:resolve | :reject, call :: pos_integer(), json :: binary()}
          | {:defer, call :: pos_integer()}
          | {:abort, String.t()}
          | :kill
          | :sync

  # The last four end the run. :failed is an ending that the engine itself didn't report. :lost is one that
  # was not the script's doing, so the run may go on elsewhere.
  @type event ::
          {:log, level :: atom(), String.t()}
          | {:call | :unknown, pos_integer(), id :: String.t() | nil, name :: String.t(), args :: binary()}
          | {:cancel, pos_integer()}
          | {:record, offset :: non_neg_integer(), binary()}
          | :waiting
          | {:done, {:ok, binary() | nil} | {:error, Error.fields()}, pending :: [pos_integer()], stats()}
          | :suspended
          | {:failed, Error.t()}
          | {:lost, String.t()}

  @type stats :: {wall_us :: integer(), compute_us :: integer(), peak_bytes :: integer(), calls :: integer()}

  @doc "Does the work that is due, and says how many milliseconds it can then be left alone."
  @callback poll(state) :: {[event()], timeout(), state} when state: term()
  @callback tell(state, command()) :: state when state: term()
  @doc "Ignores a message that was meant for an earlier engine of the same run."
  @callback handle(state, message :: term()) :: {[event()], state} when state: term()
  @callback close(state :: term()) :: term()

  @spec open(Request.t(), node() | nil, reference()) :: t()
  def open(request, node, address) when node not in [nil, node()],
    do: {__MODULE__.Remote, __MODULE__.Remote.open(request, node, address)}

  def open(%{isolation: :process} = request, _node, address),
    do: {__MODULE__.Isolated, __MODULE__.Isolated.open(request, address)}

  def open(request, _node, _address), do: {__MODULE__.Local, __MODULE__.Local.open(request)}

  @spec poll(t()) :: {[event()], timeout(), t()}
  def poll({module, state}) do
    {events, timeout, state} = module.poll(state)
    {events, timeout, {module, state}}
  end

  @spec tell(t(), command()) :: t()
  def tell({module, state}, command), do: {module, module.tell(state, command)}

  @spec handle(t(), term()) :: {[event()], t()}
  def handle({module, state}, message) do
    {events, state} = module.handle(state, message)
    {events, {module, state}}
  end

  @spec close(t()) :: term()
  def close({module, state}), do: module.close(state)

  @spec ending?(event()) :: boolean()
  def ending?(event),
    do: event == :suspended or (is_tuple(event) and elem(event, 0) in [:done, :failed, :lost])
end
