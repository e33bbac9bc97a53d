defmodule Cordon.DocsTest do
  use ExUnit.Case, async: true

  doctest Cordon
  doctest Cordon.Call
  doctest Cordon.Dataset
  doctest Cordon.Error
  doctest Cordon.Executor
  doctest Cordon.Module
  doctest Cordon.Result
  doctest Cordon.Suspension

  # The examples assert by matching. One that opens with a file's name in a comment can only be parsed.
  for file <- ["docs/elixir.md", "README.md"] do
    test "the examples in #{file}" do
      examples = Regex.scan(~r/^```elixir\n(.*?)^```/ms, File.read!(unquote(file)), capture: :all_but_first)
      assert examples != [] or unquote(file == "README.md")

      for [example] <- examples do
        if example =~ ~r/\A# \S+\.exs?\n/,
          do: Code.string_to_quoted!(example),
          else: Code.eval_string(example, [], file: unquote(file))
      end
    end
  end

  test "the package has the library's version" do
    assert File.read!("include/cordon.h") =~ ~s(#define CORDON_VERSION "#{Application.spec(:cordon, :vsn)}")
  end
end
