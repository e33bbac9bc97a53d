defmodule Cordon.Plan do
  @moduledoc false
  # A run's options, checked: the request for the engine, and what stays with the host.
  # The engine checks the values that it knows best, such as the least memory or a zone's name.

  alias Cordon.{Call, Dataset, Error, Request, Terms}

  defstruct [
    :request,
    :mode,
    :on_log,
    :on_record,
    :on_start,
    :notify,
    callbacks: %{},
    answers: %{},
    nodes: [],
    max_concurrency: 100
  ]

  @type mode :: :run | :start | :describe

  @type t :: %__MODULE__{
          request: Request.t(),
          mode: mode(),
          on_log: (Cordon.Result.log() -> term()) | nil,
          on_record: (binary(), non_neg_integer() -> term()) | nil,
          on_start: (Cordon.Run.t() -> term()) | nil,
          notify: pid() | nil,
          callbacks: %{String.t() => function() | nil},
          answers: %{String.t() => Call.reply() | :repeat},
          nodes: [node()],
          max_concurrency: pos_integer() | :infinity
        }

  @limits [:timeout_ms, :compute_ms, :memory_bytes, :max_calls, :result_bytes, :log_bytes]
  @limit "an integer that is not negative, or :infinity"

  @expected [
              globals: "a map of names to values",
              functions: "a map of names to functions",
              modules: "a list of Cordon.Module structs, or a map of names to sources",
              language: ":typescript or :javascript",
              result: ":value or :output",
              time_zone: "a string",
              locale: "a string",
              big_integers: "a boolean",
              seed: "a binary of 32 bytes",
              isolation: ":none or :process",
              node: "a node's name, or a list of them",
              journal: "a boolean, or the binary of an earlier run",
              answers: "a map of call ids to answers",
              max_concurrency: "a positive integer, or :infinity",
              on_log: "a function of one argument",
              on_record: "a function of two arguments",
              on_start: "a function of one argument, and is for Cordon.run/2",
              notify: "a pid, and is for Cordon.start/2"
            ] ++ Enum.map(@limits, &{&1, @limit})

  @spec option_names() :: [atom()]
  def option_names, do: Keyword.keys(@expected)

  @spec new(term(), term(), mode()) :: {:ok, t()} | {:error, Error.t()}
  def new(code, options, mode) do
    Terms.text?(code) or refuse("The code must be UTF-8 text")
    {:ok, complete(read(options, %__MODULE__{mode: mode, request: %Request{code: code}}, []))}
  catch
    {:refused, error} -> {:error, error}
  end

  @spec refuse(String.t()) :: no_return()
  @spec refuse(Error.kind(), String.t()) :: no_return()
  defp refuse(kind \\ :invalid, message), do: throw({:refused, Error.new(kind, message)})

  # As in any keyword list, the first of two values counts.
  defp read([], plan, _seen), do: plan

  defp read([{name, value} | options], plan, seen) when is_atom(name),
    do: read(options, if(name in seen, do: plan, else: put(plan, name, value)), [name | seen])

  defp read(_other, _plan, _seen), do: refuse("The options must be a keyword list")

  defp complete(%{request: %{journal: nil}} = plan) when plan.on_record != nil, do: ask(plan, :journal, "")

  defp complete(%{request: %{journal: journal}} = plan) when journal in [nil, ""] and plan.answers != %{},
    do: refuse(":answers needs the :journal that holds those calls")

  defp complete(plan), do: plan

  defp ask(plan, name, value), do: %{plan | request: :maps.update(name, value, plan.request)}

  defp put(plan, name, nil) when name in unquote(Keyword.keys(@expected)), do: plan

  defp put(plan, name, amount)
       when name in @limits and (amount in 0..0xFFFF_FFFF_FFFF_FFFF or amount == :infinity),
       do: ask(plan, :limits, [{name, amount} | plan.request.limits])

  defp put(plan, :globals, globals) when is_list(globals) or (is_map(globals) and not is_struct(globals)),
    do: ask(plan, :globals, globals |> Enum.map(&global(&1, plan.mode)) |> sort_by_name("globals"))

  defp put(plan, :functions, given) when is_list(given) or (is_map(given) and not is_struct(given)) do
    functions = given |> Enum.map(&function(&1, plan.mode)) |> sort_by_name("functions")
    callbacks = Map.new(functions, fn {name, _parts, callback} -> {name, callback} end)
    ask(%{plan | callbacks: callbacks}, :functions, for({name, parts, _} <- functions, do: {name, parts}))
  end

  defp put(plan, :modules, modules) when is_list(modules) or (is_map(modules) and not is_struct(modules)) do
    named = modules |> Enum.map(&module/1) |> Enum.map(&{&1.name, &1}) |> sort_by_name("modules")
    ask(plan, :modules, Enum.map(named, &elem(&1, 1)))
  end

  defp put(plan, :language, language) when language in [:typescript, :javascript],
    do: ask(plan, :language, language)

  defp put(plan, :result, result) when result in [:value, :output], do: ask(plan, :result, result)

  defp put(plan, :isolation, isolation) when isolation in [:none, :process],
    do: ask(plan, :isolation, isolation)

  defp put(plan, :big_integers, flag) when is_boolean(flag), do: ask(plan, :big_integers, flag)
  defp put(plan, :seed, <<_::binary-32>> = seed), do: ask(plan, :seed, seed)

  defp put(plan, name, text) when name in [:time_zone, :locale] and is_binary(text),
    do: ask(plan, name, name(text))

  defp put(plan, :journal, false), do: plan
  defp put(plan, :journal, true), do: ask(plan, :journal, "")
  defp put(plan, :journal, journal) when is_binary(journal), do: ask(plan, :journal, journal)
  defp put(plan, :answers, answers) when is_map(answers), do: %{plan | answers: Map.new(answers, &answer/1)}
  defp put(plan, :node, node) when is_atom(node), do: %{plan | nodes: [node]}

  defp put(plan, :node, [_ | _] = nodes),
    do: if(Enum.all?(nodes, &is_atom/1), do: %{plan | nodes: nodes}, else: refuse_option(:node))

  defp put(plan, :max_concurrency, bound) when (is_integer(bound) and bound > 0) or bound == :infinity,
    do: %{plan | max_concurrency: bound}

  defp put(plan, :on_log, hook) when is_function(hook, 1), do: %{plan | on_log: hook}
  defp put(plan, :on_record, hook) when is_function(hook, 2), do: %{plan | on_record: hook}

  defp put(plan, :on_start, hook) when is_function(hook, 1) and plan.mode != :start,
    do: %{plan | on_start: hook}

  defp put(plan, :notify, pid) when is_pid(pid) and plan.mode != :run, do: %{plan | notify: pid}
  defp put(_plan, name, _value), do: refuse_option(name)

  @spec refuse_option(atom()) :: no_return()
  defp refuse_option(name) do
    case @expected[name] do
      nil ->
        refuse(
          "#{inspect(name)} is not an option. They are #{Enum.map_join(option_names(), ", ", &inspect/1)}"
        )

      expected ->
        refuse("#{inspect(name)} must be #{expected}")
    end
  end

  # A map's order depends on the OTP release, and a script can see the order of its globals.
  defp sort_by_name(entries, what) do
    sorted = :lists.keysort(1, entries)
    check_distinct(sorted, what)
    sorted
  end

  defp check_distinct([first, second | _], what) when elem(first, 0) == elem(second, 0),
    do: refuse("Two #{what} are named #{inspect(elem(first, 0))}")

  defp check_distinct([_ | rest], what), do: check_distinct(rest, what)
  defp check_distinct([], _what), do: :ok

  defp name(atom) when is_atom(atom), do: Atom.to_string(atom)
  defp name(text), do: if(Terms.text?(text), do: text, else: refuse("A name must be UTF-8 text or an atom"))

  defp global({key, _value}, :describe), do: {name(key), "null"}
  defp global({key, %Dataset{} = dataset}, _mode), do: {name(key), dataset}

  defp global({key, value}, _mode) do
    name = name(key)

    case Terms.encode(value, name) do
      {:ok, json} -> {name, json}
      {:error, message} -> refuse(:boundary, message)
    end
  end

  defp global(_other, _mode), do: refuse_option(:globals)

  defp function({key, callback}, :run) when is_function(callback, 1) or is_function(callback, 2),
    do: function_named(key, callback)

  defp function({key, _other}, :run),
    do: refuse("The host function #{elem(function_named(key, nil), 0)} must take the list of arguments")

  defp function(_other, :run), do: refuse_option(:functions)
  defp function({key, _callback}, _mode), do: function_named(key, nil)
  defp function(key, _mode), do: function_named(key, nil)

  defp function_named([_ | _] = parts, callback) do
    parts = Enum.map(parts, &name/1)
    {Enum.join(parts, "."), parts, callback}
  end

  defp function_named(key, callback), do: {name(key), [], callback}

  defp module(%Cordon.Module{} = module), do: module

  defp module({key, source}) do
    case Cordon.Module.from_source(name(key), source, nil) do
      {:ok, module} -> module
      {:error, error} -> throw({:refused, error})
    end
  end

  defp module(_other), do: refuse_option(:modules)

  defp answer({id, :repeat}) when is_binary(id), do: {id, :repeat}

  defp answer({id, answer}) when is_binary(id) do
    case Call.reply(answer) do
      {:ok, reply} -> {id, reply}
      {:error, message} -> refuse(:boundary, message)
      :error -> refuse("The answer for #{id} must be {:ok, value}, {:error, reason}, :later or :repeat")
    end
  end

  defp answer(_other), do: refuse_option(:answers)
end
