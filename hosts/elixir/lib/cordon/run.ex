defmodule Cordon.Run do
  @moduledoc """
  A handle on a run, from `Cordon.start/2` or the `:on_start` option. Any process, on any node of the
  cluster, may use it.
  """

  defstruct [:address, :stepper]

  @type t :: %__MODULE__{address: reference(), stepper: pid() | nil}

  @doc false
  # The address is an alias of the process that drives the run. It drops messages once the run has ended.
  @spec tell(reference(), term()) :: :ok
  def tell(address, message) do
    send(address, {address, message})
    :ok
  end
end
