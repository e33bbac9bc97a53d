defmodule Cordon.Executor do
  @moduledoc """
  An executor for [oapi_codemode](https://github.com/jtippett/oapi_codemode): pass `executor: Cordon.Executor`.
  It has the shape of that library's `Executor` behaviour, and doesn't depend on it.

      iex> request = fn ["petstore", %{"path" => "/pets"}] -> %{"status" => 200, "body" => ["Rex"]} end
      iex> env = %{globals: %{"apiNames" => ["petstore"]}, callbacks: %{request: request}}
      iex> Cordon.Executor.run("async () => (await apis.petstore.request({ path: '/pets' })).body", env, [])
      {:ok, %{value: ["Rex"], logs: []}}

  Each callback takes the list of its arguments, and scripts have it as `host.<name>`. `:request` may instead take
  two, as oapi_codemode passes it before version 0.5. Calls run concurrently, and return promises. A global may be a `Cordon.Dataset`.

  ## Options

  | Option | Meaning |
  | --- | --- |
  | `:timeout` | The deadline in milliseconds, 30,000 by default. Reaching it gives `{:error, {:timeout, ms}}`. |
  | `:wall_clock_ms` | Becomes the deadline, and gives `{:error, {:wall_clock, ms}}`. `:timeout` then counts only the time spent executing. |
  | `:memory_limit`, `limits: %{max_memory: bytes}` | The memory cap |
  | `limits: %{max_duration_secs: seconds}` | Shortens `:timeout` |

  It also takes `:isolation`, `:node`, `:modules`, `:language`, `:time_zone`, `:locale`, `:big_integers`,
  `:max_concurrency`, `:result_bytes`, `:log_bytes` and `:on_log`, as `Cordon.run/2` does. It ignores other
  engines' options, and sets no cap on calls, since oapi_codemode has its own.
  """

  alias Cordon.Error

  @type callback :: ([term()] -> term()) | (String.t(), term() -> term())
  @type env :: %{globals: map(), callbacks: %{optional(atom()) => callback()}}
  @type error :: {:timeout | :wall_clock, pos_integer()} | %{message: String.t(), logs: [String.t()]}

  @passed_on ~w(isolation node modules language time_zone locale big_integers max_concurrency result_bytes
                log_bytes on_log)a

  @doc "Runs `code`, with `apis.<name>.request` for each name in the global `apiNames`."
  @spec run(String.t(), env(), keyword()) :: {:ok, %{value: term(), logs: [String.t()]}} | {:error, error()}
  def run(code, env, options) do
    {names, globals} = Map.pop(env.globals, "apiNames", [])
    limits = Map.new(options[:limits] || [])
    timeout = timeout(options[:timeout] || 30_000, limits[:max_duration_secs])
    wall_clock = options[:wall_clock_ms]

    callbacks = Map.new(env.callbacks, fn {name, callback} -> {to_string(name), over_list(callback)} end)
    apis = Map.new(names, &request_function(to_string(&1), callbacks["request"]))
    host = Map.new(callbacks, fn {name, callback} -> {["host", name], &{:ok, callback.(&1)}} end)
    # Both objects exist even where no function builds them.
    empty =
      for {name, functions} <- [{"apis", apis}, {"host", host}], functions == %{}, into: %{}, do: {name, %{}}

    own = [
      globals: Map.merge(empty, globals),
      functions: Map.merge(apis, host),
      timeout_ms: wall_clock || timeout,
      compute_ms: wall_clock && timeout,
      memory_bytes: options[:memory_limit] || limits[:max_memory],
      max_calls: :infinity
    ]

    case Cordon.run(code, own ++ Keyword.take(options, @passed_on)) do
      {:ok, result} -> {:ok, %{value: result.value, logs: texts(result.logs)}}
      {:error, error} -> {:error, failure(error, timeout, wall_clock)}
    end
  end

  defp timeout(milliseconds, nil), do: milliseconds
  defp timeout(milliseconds, seconds), do: min(milliseconds, ceil(seconds * 1000))

  defp over_list(callback) when is_function(callback, 2), do: &callback.(Enum.at(&1, 0), Enum.at(&1, 1))
  defp over_list(callback), do: callback

  defp request_function(name, request) do
    {["apis", name, "request"],
     fn
       _args when request == nil -> {:error, "This run can't make a request"}
       args -> {:ok, request.([name, List.first(args)])}
     end}
  end

  defp failure(%Error{kind: :timeout}, timeout, nil), do: {:timeout, timeout}

  defp failure(%Error{kind: :timeout, stats: %{compute_us: spent}}, timeout, _wall_clock)
       when div(spent, 1000) >= timeout,
       do: {:timeout, timeout}

  defp failure(%Error{kind: :timeout}, _timeout, wall_clock), do: {:wall_clock, wall_clock}

  # oapi_codemode shows a model only the first line.
  defp failure(error, _timeout, _wall_clock) do
    place = if error.line, do: " (line #{error.line})"
    %{message: "#{error.name}#{place}: #{error.message}", logs: texts(error.logs)}
  end

  defp texts(logs), do: Enum.map(logs, & &1.text)
end
