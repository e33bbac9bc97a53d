defmodule Cordon.Suspension do
  @moduledoc """
  A run that waits only for answers that will come later. It holds no process and no memory.

  Store `journal`. To go on, on any node and at any time, run the same code with the same globals and
  options, `journal:` and the `answers:` that you have for `calls`. `logs` are the lines since the run was
  started or restored, and a restore doesn't repeat them.

      iex> code = "(await approve(500)) ? 'paid' : 'refused'"
      iex> functions = %{"approve" => fn [_amount] -> :later end}
      iex> {:suspended, %{journal: journal, calls: [call]}} = Cordon.run(code, functions: functions, journal: true)
      iex> Cordon.run!(code, functions: functions, journal: journal, answers: %{call.id => {:ok, true}}).value
      "paid"

  A journal holds the host's answers and the run's random seed, so keep it as private as they are.
  `inspect/1` leaves it out.
  """

  @derive {Inspect, except: [:journal]}
  defstruct [:journal, calls: [], logs: []]

  @type t :: %__MODULE__{journal: binary(), calls: [Cordon.Call.t()], logs: [Cordon.Result.log()]}
end
