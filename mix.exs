defmodule Mix.Tasks.Compile.Cordon do
  @moduledoc false
  # Builds the NIF and the worker with make. CC and CFLAGS are taken from the environment.
  use Mix.Task.Compiler

  @impl true
  @spec run([String.t()]) :: {:ok, []}
  def run(_arguments) do
    headers = Path.join([:code.root_dir(), "erts-#{:erlang.system_info(:version)}", "include"])
    jobs = if System.get_env("MAKEFLAGS"), do: [], else: ["-j#{System.schedulers_online()}"]
    options = [env: [{"ERTS_INCLUDE", headers}], into: IO.stream(), stderr_to_stdout: true]

    case System.cmd("make", ["-s", "BUILD=#{build()}", "elixir-native" | jobs], options) do
      {_, 0} -> Enum.each(["cordon", "cordon_nif.so"], &install/1)
      {_, _} -> Mix.raise("cordon could not be built. It needs GCC 16 or Clang 22, and GNU make.")
    end

    {:ok, []}
  end

  @impl true
  @spec clean() :: [Path.t()]
  def clean, do: File.rm_rf!(own_build())

  # A relative path, since make can't take the spaces that an absolute one may hold. A NIF can't
  # be loaded by an older OTP than it was built for, so each release has objects of its own.
  defp own_build, do: "build/otp-#{System.otp_release()}"
  defp build, do: System.get_env("CORDON_BUILD", own_build())

  # By renaming, because a node that is running may have the old file mapped.
  defp install(name) do
    source = Path.join(build(), name)
    target = Path.join([Mix.Project.app_path(), "priv", name])

    if File.read(target) != File.read(source) do
      File.mkdir_p!(Path.dirname(target))
      File.cp!(source, target <> ".new")
      File.rename!(target <> ".new", target)
    end
  end
end

defmodule Cordon.MixProject do
  use Mix.Project

  @spec project() :: keyword()
  def project do
    [
      app: :cordon,
      version: "0.1.0",
      elixir: "~> 1.14",
      description: "A sandbox for the JavaScript and TypeScript that language models write",
      compilers: [:cordon | Mix.compilers()],
      elixirc_paths: ["hosts/elixir/lib"],
      test_paths: ["hosts/elixir/test"],
      consolidate_protocols: Mix.env() != :test,
      package: [
        licenses: ["MIT"],
        links: %{},
        build_tools: ["mix", "make"],
        files: ~w(mix.exs Makefile make/elixir.mk include src hosts/elixir/lib hosts/elixir/native
                  docs/elixir.md LICENSE NOTICE)
      ]
    ]
  end

  @spec application() :: keyword()
  def application do
    [mod: {Cordon.Application, []}, extra_applications: [:logger]]
  end
end
