defmodule Cordon.Terms do
  @moduledoc false
  # Terms to JSON and back. The NIF converts a slice at a time (encode.c and decode.c describe what it
  # hands back), and this module does what would hold a scheduler too long or needs Elixir code.

  alias Cordon.Native

  @max_bytes 1024 * 1024 * 1024
  @calendar_types [Date, Time, NaiveDateTime, DateTime]
  @path_parts_shown 24

  @doc """
  An error names the path from `root`, and the kind of term that is there. It never shows a value.
  """
  @spec encode(term(), String.t()) :: {:ok, binary()} | {:error, String.t()}
  def encode(term, root) do
    case Native.encode([{:value, term}]) do
      {:done, json, []} -> {:ok, json}
      slice -> encode_rest(slice, [], 0, root)
    end
  end

  @doc "For the package's own terms, which are known to have a JSON form."
  @spec encode!(term()) :: binary()
  def encode!(term) do
    {:ok, json} = encode(term, "term")
    json
  end

  @spec text?(term()) :: boolean()
  def text?(term), do: is_binary(term) and is_binary(:unicode.characters_to_binary(term))

  defp encode_rest({_stop, _text, _frames}, _written, size, root) when size > @max_bytes,
    do: {:error, "#{root} is more than 1 GiB of JSON"}

  defp encode_rest({:done, text, []}, written, _size, _root), do: {:ok, IO.iodata_to_binary([written, text])}

  defp encode_rest({stop, text, frames}, written, size, root) do
    case resolve(stop) do
      {:ok, more, first} ->
        size = size + byte_size(text) + byte_size(more)
        encode_rest(Native.encode(first ++ frames), [written, text, more], size, root)

      {:error, problem} ->
        {:error, "#{path(root, frames)} #{problem}"}
    end
  end

  # Gives text to write, and frames to go on with.
  defp resolve(:paused), do: {:ok, "", []}
  defp resolve({:bad_text, _}), do: {:error, "is not valid UTF-8"}
  defp resolve({:foreign, integer}) when is_integer(integer), do: {:ok, Integer.to_string(integer), []}
  defp resolve({:foreign, atom}) when is_atom(atom), do: {:ok, "", [value: Atom.to_string(atom)]}
  defp resolve({:foreign, %module{} = struct}), do: resolve_struct(module, struct)
  defp resolve({:foreign, map}) when is_map(map), do: sort_pairs(map)
  defp resolve({:foreign, term}), do: {:error, "is #{kind_of(term)}, which has no JSON form"}

  defp resolve_struct(module, struct) do
    cond do
      module in @calendar_types -> {:ok, "", [value: module.to_iso8601(struct)]}
      library = library_for(struct) -> {:ok, "", [value: through(library, struct)]}
      true -> {:error, "is #{kind_of(struct)}, which has no JSON form"}
    end
  catch
    # What an encoder raises usually quotes the struct.
    _kind, _reason -> {:error, "is #{kind_of(struct)}, whose encoder failed"}
  end

  defp library_for(struct) do
    Enum.find([JSON, Jason], fn library ->
      protocol = Module.concat(library, Encoder)
      Code.ensure_loaded?(protocol) and protocol.impl_for(struct) not in [nil, Module.concat(protocol, Any)]
    end)
  end

  # Read back, so that the text is checked and the keys are sorted like any others.
  defp through(library, struct) do
    {:ok, term} = struct |> library.encode_to_iodata!() |> IO.iodata_to_binary() |> decode()
    term
  end

  defp sort_pairs(map) do
    pairs = :lists.keysort(1, for({key, value} <- :maps.to_list(map), do: {key_name(key), value}))
    with :ok <- check_names(pairs), do: {:ok, "", [pairs: pairs]}
  end

  defp key_name(key) when is_atom(key), do: Atom.to_string(key)
  defp key_name(key) when is_integer(key), do: Integer.to_string(key)
  defp key_name(key), do: key

  defp check_names([]), do: :ok

  defp check_names([{name, _} | _]) when not is_binary(name),
    do: {:error, "has a key that is #{kind_of(name)}, where JSON needs a string, an atom or an integer"}

  defp check_names([{name, _}, {name, _} | _]), do: {:error, "has two keys that both read #{quoted(name)}"}
  defp check_names([_ | rest]), do: check_names(rest)

  defp kind_of(%module{}), do: "a %#{inspect(module)}{} struct"
  defp kind_of(term) when is_tuple(term), do: "a tuple"
  defp kind_of(term) when is_pid(term), do: "a pid"
  defp kind_of(term) when is_port(term), do: "a port"
  defp kind_of(term) when is_reference(term), do: "a reference"
  defp kind_of(term) when is_function(term), do: "a function"
  defp kind_of(term) when is_float(term), do: "a float"
  defp kind_of(term) when is_map(term), do: "a map"
  defp kind_of(term) when is_bitstring(term), do: "a bitstring"
  defp kind_of(term) when length(term) >= 0, do: "a list"
  defp kind_of(term) when is_list(term), do: "an improper list"

  defp path(root, [{:member, _value}, _object | frames]), do: "A key in " <> path(root, frames)

  defp path(root, frames) do
    {shown, hidden} = frames |> Enum.reverse() |> Enum.split(@path_parts_shown)
    root <> Enum.map_join(shown, &path_part/1) <> if(hidden == [], do: "", else: "…")
  end

  defp path_part({:list, index, _tail}), do: "[#{index}]"

  defp path_part({:object, key, _pairs}) do
    name = key_name(key)
    if name =~ ~r/\A[a-z_$][a-z0-9_$]{0,63}\z/i, do: "." <> name, else: "[#{quoted(name)}]"
  end

  defp quoted(name), do: inspect(name, printable_limit: 64, binaries: :as_strings)

  @spec decode(binary()) :: {:ok, term()} | {:error, String.t()}
  def decode(json), do: decode_rest(Native.decode(json, nil), json, [{:text, []}])

  # The stack holds the open containers, innermost first, each with its items so far in reverse.
  defp decode_rest({:ok, term}, _json, _stack), do: {:ok, term}
  defp decode_rest({:error, :malformed}, _json, _stack), do: {:error, "is not valid JSON"}

  defp decode_rest({:error, :huge_integer}, _json, _stack),
    do: {:error, "holds an integer of more than 10,000 digits. Give it as a string."}

  defp decode_rest({stop, items, opened, reader}, json, stack) do
    stack =
      Enum.reduce(opened, add(stack, items), fn {kind, items}, stack -> add([{kind, []} | stack], items) end)

    case {stop, stack} do
      {:done, [{:text, [term]}]} -> {:ok, term}
      {:closed, [top | rest]} -> decode_rest(Native.decode(json, reader), json, add(rest, [close(top)]))
      {:paused, _} -> decode_rest(Native.decode(json, reader), json, stack)
      {:long, _} -> decode_rest(Native.decode_dirty(json, reader), json, stack)
    end
  end

  defp add([{kind, earlier} | stack], items), do: [{kind, :lists.reverse(items, earlier)} | stack]

  defp close({:list, items}), do: :lists.reverse(items)
  defp close({:object, items}), do: items |> pair_up([]) |> :maps.from_list()

  defp pair_up([value, key | items], pairs), do: pair_up(items, [{key, value} | pairs])
  defp pair_up([], pairs), do: pairs
end
