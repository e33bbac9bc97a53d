# Runs Dialyzer on the package: `elixir dialyze.exs EBIN PLT`.
#
# The PLT holds only the modules that the package calls or whose types it names. One of all Elixir and OTP
# would take minutes to build, and would check no more of the package's own calls.
[ebin, plt] = Enum.map(System.argv(), &to_charlist/1)
beams = Path.wildcard("#{ebin}/*.beam") |> Enum.map(&to_charlist/1)

called =
  for beam <- beams,
      {:ok, {_module, imports: imports}} = :beam_lib.chunks(beam, [:imports]),
      {module, _function, _arity} <- imports,
      do: module

files =
  for module <- Enum.uniq([Application, GenServer, Inspect, Exception | called]),
      not String.starts_with?(inspect(module), "Cordon"),
      {^module, _code, file} <- [:code.get_object_code(module)],
      do: file

built = Path.rootname(plt) <> ".files"

if File.read(built) != {:ok, inspect(files, limit: :infinity)} do
  :dialyzer.run(analysis_type: :plt_build, files: files, output_plt: plt)
  File.write!(built, inspect(files, limit: :infinity))
end

warnings = :dialyzer.run(files: beams, init_plt: plt, warnings: [:error_handling])
for warning <- warnings, do: IO.puts(:dialyzer.format_warning(warning, filename_opt: :fullpath))
if warnings != [], do: System.halt(1)
