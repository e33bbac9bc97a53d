defmodule Cordon do
  @moduledoc """
  Runs JavaScript and TypeScript that a language model wrote, with the JSON and the functions that you give
  it, under a deadline and a memory cap.

      iex> price = fn [sku] -> {:ok, %{sku: sku, cents: 250}} end
      iex> code = \"""
      ...> const items = await Promise.all(cart.map((sku: string) => shop.price(sku)));
      ...> items.reduce((sum, item) => sum + item.cents, 0)
      ...> \"""
      iex> {:ok, result} = Cordon.run(code, globals: %{cart: ["a", "b"]}, functions: %{"shop.price" => price})
      iex> result.value
      500

  `run/2` answers a script's calls with your functions. `start/2` and `resume/2` leave the answering to you.
  `docs/elixir.md` covers terms, isolation, journals and other nodes.

  ## Options

  | Option | Default | Meaning |
  | --- | --- | --- |
  | `:globals` | | A map of names to terms or `Cordon.Dataset`s |
  | `:functions` | | A map of names to functions of the argument list, which return a `t:Cordon.Call.answer/0`. A dotted name builds the objects on the way. Give a list of parts where one holds a dot. |
  | `:modules` | | A list of `Cordon.Module`s, or a map of names to sources, which are compiled for each run |
  | `:language` | `:typescript` | Or `:javascript` |
  | `:result` | `:value` | Or `:output`, for the variable `output` |
  | `:time_zone`, `:locale` | `"UTC"`, `"en-US"` | For `Date` and `Intl` |
  | `:big_integers` | `true` | Whether an integer beyond ±(2^53 − 1) arrives as a `BigInt` |
  | `:seed` | the system's | 32 bytes, from which the script's random numbers follow |
  | `:timeout_ms` | `30_000` | The deadline, for running and waiting together |
  | `:compute_ms` | `:infinity` | Counts only the time spent executing |
  | `:memory_bytes` | 128 MiB | |
  | `:max_calls` | `100` | |
  | `:result_bytes` | `:infinity` | Of the result's JSON |
  | `:log_bytes` | 1 MiB | Later lines are dropped |
  | `:max_concurrency` | `100` | How many functions run at once. Further calls wait in order. |
  | `:on_log` | | Called with each `t:Cordon.Result.log/0` as it comes |
  | `:on_start` | | For `run/2`: called with the `Cordon.Run`, for `abort/2` and `kill/1` |
  | `:notify` | | For `start/2`: a pid that is sent each step |
  | `:isolation` | `:none` | Or `:process`, to run the script in a worker process with a system-call filter |
  | `:node` | this one | The node that runs the script, or a list of nodes to try in turn |
  | `:journal` | `false` | `true` to record one, or the binary of an earlier run to restore it |
  | `:on_record` | | Called with each record's bytes and offset, before any call that it holds goes out. Turns the journal on. |
  | `:answers` | | For a restore: a map of `Cordon.Call` ids to answers, or to `:repeat` |

  A wrong option gives an error of kind `:invalid`, and a global with no JSON form one of kind `:boundary`.
  """

  alias Cordon.{Call, Driver, Engine, Error, Plan, Result, Run, Stepper, Suspension, Telemetry, Terms}

  @type language :: :typescript | :javascript
  @type name :: String.t() | atom()
  @type limit :: non_neg_integer() | :infinity
  @type host_function :: (list() -> Call.answer()) | (list(), Call.t() -> Call.answer())

  @type option ::
          {:globals, %{name() => term()} | [{name(), term()}]}
          | {:functions, %{(name() | [name()]) => host_function()} | [name() | [name()] | tuple()]}
          | {:modules, %{name() => String.t()} | [Cordon.Module.t() | {name(), String.t()}]}
          | {:language, language()}
          | {:result, :value | :output}
          | {:time_zone | :locale, String.t()}
          | {:big_integers, boolean()}
          | {:seed, binary()}
          | {:timeout_ms | :compute_ms | :memory_bytes | :max_calls | :result_bytes | :log_bytes, limit()}
          | {:max_concurrency, pos_integer() | :infinity}
          | {:on_log, (Result.log() -> term())}
          | {:on_start, (Run.t() -> term())}
          | {:notify, pid()}
          | {:isolation, :none | :process}
          | {:node, node() | [node()]}
          | {:journal, boolean() | binary()}
          | {:on_record, (binary(), offset :: non_neg_integer() -> term())}
          | {:answers, %{String.t() => Call.answer() | :repeat}}
          | {atom(), nil}

  @typedoc "Only a run that has a journal can be suspended."
  @type ending :: {:ok, Result.t()} | {:error, Error.t()} | {:suspended, Suspension.t()}

  @typedoc """
  What is new since the last step: `calls` to make, those that the script has `cancelled`, and after a restore
  the `unknown` ones, which went out before and may or may not have taken effect.
  """
  @type batch :: %{calls: [Call.t()], cancelled: [Call.t()], unknown: [Call.t()]}

  @type step :: {:waiting, batch()} | ending()
  @type answers ::
          [{Call.t() | pos_integer(), Call.answer()}] | %{(Call.t() | pos_integer()) => Call.answer()}

  @doc """
  Runs a script to its end.

  Each call runs its function in a process of its own, which has the caller's `$callers` and Logger metadata
  and isn't linked to it. Those in flight are killed when the script cancels them, when the run ends and
  when the caller dies, and nothing is left in the caller's mailbox.

  `{:error, message}` from a function reaches the script, which can catch it. If a function raises, throws
  or exits, the detail goes to Logger and the script gets an error that says only that the call failed.

      iex> functions = %{"pay" => fn _args -> {:error, %{message: "No funds", code: 402}} end}
      iex> Cordon.run!("await pay().catch((error) => [error.message, error.code])", functions: functions).value
      ["No funds", 402]

      iex> {:error, error} = Cordon.run("console.log('started'); while (true) {}", timeout_ms: 200)
      iex> {error.kind, error.logs}
      {:timeout, [%{level: :log, text: "started"}]}
  """
  @spec run(String.t(), [option()]) :: ending()
  def run(code, options \\ []) do
    with {:ok, plan} <- Plan.new(code, options, :run),
         do: Telemetry.run_span(plan, fn -> Driver.run(plan) end)
  end

  @doc """
  Like `run/2`, but gives the `Cordon.Result`, and raises a `Cordon.Error` for any other ending.

      iex> Cordon.run!("1 + 2 * 3").value
      7
  """
  @spec run!(String.t(), [option()]) :: Result.t()
  def run!(code, options \\ []) do
    case run(code, options) do
      {:suspended, _suspension} ->
        raise Error.new(:invalid, "The run was suspended, which needs Cordon.run/2")

      ending ->
        Error.unwrap!(ending)
    end
  end

  @doc """
  Starts a run whose calls you answer yourself, and returns at once. `:functions` is a list of names.

  The script runs in a process of its own, which isn't linked to the caller and stops if the caller dies.

      iex> {:ok, run} = Cordon.start("await Promise.all([ask('a'), ask('b')])", functions: ["ask"])
      iex> {:waiting, %{calls: calls}} = Cordon.resume(run)
      iex> answers = for call <- calls, do: {call, {:ok, String.upcase(hd(call.args))}}
      iex> {:ok, result} = Cordon.resume(run, answers)
      iex> result.value
      ["A", "B"]

  With `notify: pid`, each `t:step/0` that no `resume/2` waits for is sent as `{:cordon, run, step}`. With
  `answer/2`, a GenServer or LiveView then never blocks. Without it, an ending is kept for an hour.
  """
  @spec start(String.t(), [option()]) :: {:ok, Run.t()} | {:error, Error.t()}
  def start(code, options \\ []) do
    with {:ok, plan} <- Plan.new(code, options, :start), do: {:ok, Stepper.start(plan)}
  end

  @doc """
  Answers any of a run's calls, each named by its struct or number, and waits until the run ends or has nothing
  to do but wait for you. The batch is empty if it waits only for calls that you already have.

  An answer to a call that is no longer awaited is ignored. Raises `ArgumentError`, and gives none of the
  answers, if one of them is malformed or has no JSON form.
  """
  @spec resume(Run.t(), answers()) :: step()
  def resume(%Run{stepper: stepper} = run, answers \\ []) when is_pid(stepper),
    do: Stepper.resume(run, Enum.map(answers, &reply!/1))

  @doc "Like `resume/2`, but doesn't wait."
  @spec answer(Run.t(), answers()) :: :ok
  def answer(%Run{stepper: stepper} = run, answers) when is_pid(stepper),
    do: Stepper.answer(run, Enum.map(answers, &reply!/1))

  defp reply!({%Call{number: number}, answer}), do: reply!({number, answer})

  defp reply!({number, answer}) when is_integer(number) do
    case Call.reply(answer) do
      {:ok, reply} ->
        {number, reply}

      {:error, problem} ->
        raise ArgumentError, "call #{number}: #{problem}"

      :error ->
        raise ArgumentError, "call #{number}: an answer is {:ok, value}, {:error, message_or_map} or :later"
    end
  end

  defp reply!(_other), do: raise(ArgumentError, "answers are pairs of a call, or its number, and an answer")

  @doc """
  Rejects a run's calls, now and later, with an `AbortError`, and lets the script wind down through its `catch`
  and `finally` blocks. The run ends with kind `:aborted`. Any process may call it.

      iex> {:ok, run} = Cordon.start("try { await ask() } catch (e) { console.log(e.message) }", functions: ["ask"])
      iex> {:waiting, _batch} = Cordon.resume(run)
      iex> Cordon.abort(run, "The user left")
      iex> {:error, error} = Cordon.resume(run)
      iex> {error.kind, error.logs}
      {:aborted, [%{level: :log, text: "The user left"}]}
  """
  @spec abort(Run.t(), String.t()) :: :ok
  def abort(%Run{} = run, reason \\ "The host aborted the run") do
    Terms.text?(reason) or raise ArgumentError, "the reason must be UTF-8 text"
    Run.tell(run.address, {:stop, {:abort, reason}})
  end

  @doc """
  Stops a run now, with kind `:killed`. Any process may call it.

      iex> {:ok, run} = Cordon.start("while (true) {}")
      iex> Cordon.kill(run)
      iex> {:error, error} = Cordon.resume(run)
      iex> error.kind
      :killed
  """
  @spec kill(Run.t()) :: :ok
  def kill(%Run{} = run), do: Run.tell(run.address, {:stop, :kill})

  @doc """
  Tells a model what a script that is run with these options can use, for a tool's description. It gives the
  names of globals, never their values. Raises a `Cordon.Error` if an option is wrong.

      iex> Cordon.describe(functions: ["crm.find"], timeout_ms: 5000) =~ "crm.find"
      true
  """
  @spec describe([option()]) :: String.t()
  def describe(options \\ []),
    do: Engine.Local.describe(Error.unwrap!(Plan.new("", options, :describe)).request)
end
