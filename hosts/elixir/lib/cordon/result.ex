defmodule Cordon.Result do
  @moduledoc """
  A run that succeeded.

    * `value` is the script's result, with string keys, and `nil` for `undefined`.
    * `logs` are the console's lines, in order.
    * `pending` are the calls that went out and were never answered. They may or may not have taken effect.
    * `stats` are the run's times, its peak memory and its number of calls.

  ## Example

      iex> result = Cordon.run!("console.warn('low stock', {left: 2}); ({ok: true})")
      iex> {result.value, result.logs}
      {%{"ok" => true}, [%{level: :warn, text: ~s(low stock {"left":2})}]}
  """

  defstruct [:value, :stats, logs: [], pending: []]

  @type log :: %{level: :log | :info | :warn | :error | :debug, text: String.t()}

  @type stats :: %{
          wall_us: non_neg_integer(),
          compute_us: non_neg_integer(),
          peak_bytes: non_neg_integer(),
          calls: non_neg_integer()
        }

  @type t :: %__MODULE__{value: term(), logs: [log()], pending: [Cordon.Call.t()], stats: stats()}
end
