defmodule Cordon.Telemetry do
  @moduledoc false
  # Spans, where the host has :telemetry. Attaching a handler loads that module, so it needn't be sought.
  # Metadata holds no code, arguments or values.

  alias Cordon.{Call, Plan}

  @spec run_span(Plan.t(), (() -> result), (result -> Cordon.ending())) :: result when result: term()
  def run_span(plan, work, ending_of \\ & &1),
    do: span(:run, %{isolation: plan.request.isolation, nodes: plan.nodes}, work, ending_of)

  @spec call_span(Call.t(), (() -> Call.reply())) :: Call.reply()
  def call_span(call, work), do: span(:call, %{name: call.name, number: call.number, id: call.id}, work, & &1)

  defp span(name, metadata, work, outcome_of) do
    if function_exported?(:telemetry, :span, 3) do
      traced = fn -> then(work.(), &{&1, Map.merge(metadata, summary(outcome_of.(&1)))}) end
      # Through a variable, since the compiler and Dialyzer may not have the library.
      library = String.to_existing_atom("telemetry")
      library.span([:cordon, name], metadata, traced)
    else
      work.()
    end
  end

  defp summary({:ok, result}), do: %{outcome: :ok, stats: result.stats}
  defp summary({:error, error}), do: %{outcome: error.kind, stats: error.stats}
  defp summary({:suspended, _suspension}), do: %{outcome: :suspended, stats: nil}
  defp summary({:resolve, _json}), do: %{outcome: :ok}
  defp summary({:reject, _json}), do: %{outcome: :error}
  defp summary(:defer), do: %{outcome: :later}
end
