defmodule Cordon.Ledger do
  @moduledoc false
  # What the host knows of a run's calls.
  #
  # An answered call is kept until the engine has confirmed that it took the answer in. Until then the run
  # may still list it as pending, or lose its node and need the answer again.

  alias Cordon.Call

  # `answered` and `confirming` hold the numbers of such calls, from after and before the last :sync.
  defstruct calls: %{}, answered: %{}, confirming: %{}, last: 0, open: 0, held_bytes: 0, answered_bytes: 0

  @type state :: :open | :cancelled | Call.reply()
  @type t :: %__MODULE__{
          calls: %{pos_integer() => {Call.raw(), state()}},
          answered: %{pos_integer() => true},
          confirming: %{pos_integer() => true},
          last: non_neg_integer(),
          open: non_neg_integer(),
          held_bytes: non_neg_integer(),
          answered_bytes: non_neg_integer()
        }

  @bytes_per_call 512

  @spec add(t(), Call.raw()) :: t()
  def add(ledger, {number, _id, _name, _args} = call) do
    %{
      ledger
      | calls: Map.put(ledger.calls, number, {call, :open}),
        last: max(ledger.last, number),
        open: ledger.open + 1,
        held_bytes: ledger.held_bytes + weight(call)
    }
  end

  defp weight({_number, _id, _name, args}), do: byte_size(args) + @bytes_per_call

  @spec state(t(), pos_integer()) :: state() | nil
  def state(ledger, number) do
    with {_call, state} <- Map.get(ledger.calls, number), do: state
  end

  @doc "For a call that is open or deferred. Any other gives nil."
  @spec settle(t(), pos_integer(), state()) :: t() | nil
  def settle(ledger, number, state) do
    case ledger.calls do
      %{^number => {call, earlier}} when earlier in [:open, :defer] ->
        open = if earlier == :open, do: ledger.open - 1, else: ledger.open
        note(%{ledger | calls: %{ledger.calls | number => {call, state}}, open: open}, call, state)

      _ ->
        nil
    end
  end

  defp note(ledger, call, {_resolve_or_reject, json}) do
    %{
      ledger
      | answered: Map.put(ledger.answered, elem(call, 0), true),
        held_bytes: ledger.held_bytes - weight(call),
        answered_bytes: ledger.answered_bytes + weight(call) + byte_size(json)
    }
  end

  defp note(ledger, _call, _state), do: ledger

  @doc "A :sync has been sent."
  @spec mark(t()) :: t()
  def mark(ledger),
    do: %{
      ledger
      | confirming: Map.merge(ledger.confirming, ledger.answered),
        answered: %{},
        answered_bytes: 0
    }

  @doc "The answer was sent again, after that :sync."
  @spec unmark(t(), pos_integer()) :: t()
  def unmark(ledger, number),
    do: %{
      ledger
      | confirming: Map.delete(ledger.confirming, number),
        answered: Map.put(ledger.answered, number, true)
    }

  @doc "Its :waiting has come."
  @spec confirm(t()) :: t()
  def confirm(ledger),
    do: %{ledger | calls: Map.drop(ledger.calls, Map.keys(ledger.confirming)), confirming: %{}}

  @spec numbers(t(), [state()]) :: [pos_integer()]
  def numbers(ledger, states),
    do: Enum.sort(for {number, {_call, state}} <- ledger.calls, state in states, do: number)

  @spec describe(t(), [pos_integer()]) :: [Call.t()]
  def describe(ledger, numbers) do
    for number <- numbers do
      case ledger.calls do
        %{^number => {call, _state}} -> Call.describe(call)
        _ -> %Call{number: number, name: ""}
      end
    end
  end
end
