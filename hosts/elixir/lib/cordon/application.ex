defmodule Cordon.Application do
  @moduledoc false
  # Only `isolation: :process` and runs from other nodes need these processes.

  use Application

  @impl true
  @spec start(Application.start_type(), term()) :: {:ok, pid()} | {:error, term()}
  def start(_type, _arguments) do
    Supervisor.start_link([Cordon.Cache | Cordon.Worker.children()],
      strategy: :one_for_one,
      name: Cordon.Supervisor
    )
  end
end
