defmodule Cordon.Case do
  @moduledoc false
  use ExUnit.CaseTemplate

  using do
    quote do
      import Cordon.Case
      import ExUnit.CaptureLog
    end
  end

  # One test for each kind of isolation. The body gets `base`, the options that choose it.
  defmacro test_both(name, do: body) do
    function = :"both #{name}"

    quote do
      def unquote(function)(var!(base)), do: unquote(body)

      for isolation <- [:none, :process] do
        @tag isolation: isolation
        test "#{unquote(name)} (isolation: #{isolation})", %{isolation: isolation} do
          unquote(function)(isolation: isolation)
        end
      end
    end
  end

  # A host function that reports its process and arguments, and then answers as it is told to.
  def held_function do
    test = self()

    fn args ->
      send(test, {:called, self(), args})

      receive do
        {:answer, answer} -> answer
      end
    end
  end

  def texts(%{logs: logs}), do: Enum.map(logs, & &1.text)

  def assert_dies(pid) do
    monitor = Process.monitor(pid)
    assert_receive {:DOWN, ^monitor, :process, _, _}
  end

  def eventually(check, tries \\ 1000) do
    cond do
      result = check.() -> result
      tries == 0 -> flunk("the condition never held")
      true -> Process.sleep(10) && eventually(check, tries - 1)
    end
  end
end

ExUnit.start(capture_log: true, assert_receive_timeout: 10_000)
