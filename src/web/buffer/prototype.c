/* Buffer.prototype: text, comparing, copying and searching. */
#include <math.h>

#include "base/units.h"
#include "web/buffer/buffer.h"

/* An index that is brought into range, where Node doesn't refuse it. */
static size_t clamped(double index, size_t length)
{
    return index > 0 ? (size_t)MIN(index, (double)length) : 0;
}

static Text part_of(Text bytes, size_t start, size_t end)
{
    end = MIN(end, bytes.length);
    start = MIN(start, end);
    return (Text){ bytes.data + start, end - start };
}

/* Narrows the bytes to the range that two arguments give. */
static bool read_range(Vm *vm, Value start_value, Value end_value, Text *bytes)
{
    size_t start = 0;
    size_t end = bytes->length;
    if (!read_index(vm, start_value, "start", MAX_BYTE_LENGTH, &start) ||
        !read_index(vm, end_value, "end", end, &end))
        return false;
    *bytes = part_of(*bytes, start, end);
    return true;
}

/* toString ( encoding, start, end ) */
static Value buffer_to_string(Vm *vm, Args args)
{
    Text bytes;
    double start = 0, end = INFINITY;
    if (!this_bytes(vm, args, &bytes) || !read_loose_index(vm, arg(args, 1), "start", &start) ||
        !read_loose_index(vm, arg(args, 2), "end", &end))
        return THROWN;
    bytes = part_of(bytes, clamped(start, bytes.length), clamped(end, bytes.length));
    if (bytes.length == 0)
        return EMPTY_STRING;
    const BufferEncoding *encoding = require_encoding(vm, arg(args, 0));
    return encoding ? encoding->decode(vm, bytes) : THROWN;
}

static Value buffer_to_json(Vm *vm, Args args)
{
    Text bytes;
    if (!this_bytes(vm, args, &bytes))
        return THROWN;
    Array *data = array_new(vm, (uint32_t)bytes.length);
    for (size_t at = 0; at < bytes.length; at++) {
        spend_fuel(vm, 2);
        array_push(vm, data, int_value((uint8_t)bytes.data[at]));
    }
    Object *json = object_new(vm, 2);
    object_add(vm, json, ATOM(type), ascii_value(vm, "Buffer"), PROPERTY_PLAIN);
    object_add(vm, json, ATOM(data), object_value(data), PROPERTY_PLAIN);
    return object_value(json);
}

/* After a string come an offset, a limit and an encoding, where either number may be left out. */
typedef struct TextArguments {
    Value offset, limit, encoding;
} TextArguments;

static TextArguments text_arguments(Args args)
{
    if (is_string(arg(args, 1)))
        return (TextArguments){ UNDEFINED, UNDEFINED, arg(args, 1) };
    if (is_string(arg(args, 2)))
        return (TextArguments){ arg(args, 1), UNDEFINED, arg(args, 2) };
    return (TextArguments){ arg(args, 1), arg(args, 2), arg(args, 3) };
}

/* write ( string, offset, length, encoding ) */
static Value buffer_write(Vm *vm, Args args)
{
    Text bytes;
    if (!this_bytes(vm, args, &bytes))
        return THROWN;
    if (!is_string(arg(args, 0)))
        return throw_argument_type(vm, "string", "of type string", arg(args, 0));
    TextArguments given = text_arguments(args);
    size_t offset = 0;
    size_t length = bytes.length;
    if (!read_index(vm, given.offset, "offset", bytes.length, &offset) ||
        !read_index(vm, given.limit, "length", length, &length))
        return THROWN;
    const BufferEncoding *encoding = require_encoding(vm, given.encoding);
    if (!encoding)
        return THROWN;
    Text room = part_of(bytes, offset, offset + length);
    Text encoded = encoding->encode(vm, flat_string(vm, arg(args, 0)));
    size_t size = encoded.length <= room.length ? encoded.length : encoding->fit(encoded, room.length);
    meter_move(&vm->meter, (char *)room.data, encoded.data, size);
    return integer_value((int64_t)size);
}

/* fill ( value, offset, end, encoding ) */
static Value buffer_fill(Vm *vm, Args args)
{
    TextArguments given = is_string(arg(args, 0)) ? text_arguments(args)
                                                  : (TextArguments){ arg(args, 1), arg(args, 2), UNDEFINED };
    Text bytes;
    bool filled = this_bytes(vm, args, &bytes) && read_range(vm, given.offset, given.limit, &bytes) &&
                  fill_bytes(vm, bytes, arg(args, 0), given.encoding);
    return filled ? this_arg(args) : THROWN;
}

static Value buffer_equals(Vm *vm, Args args)
{
    Text bytes;
    Text other;
    if (!this_bytes(vm, args, &bytes) || !require_bytes(vm, arg(args, 0), "otherBuffer", &other))
        return THROWN;
    return boolean_value(bytes.length == other.length && compare_bytes(vm, bytes, other) == 0);
}

/* compare ( target, targetStart, targetEnd, sourceStart, sourceEnd ) */
static Value buffer_compare(Vm *vm, Args args)
{
    Text bytes;
    Text target;
    if (!this_bytes(vm, args, &bytes) || !require_bytes(vm, arg(args, 0), "target", &target) ||
        !read_range(vm, arg(args, 1), arg(args, 2), &target) ||
        !read_range(vm, arg(args, 3), arg(args, 4), &bytes))
        return THROWN;
    return int_value(compare_bytes(vm, bytes, target));
}

/* copy ( target, targetStart, sourceStart, sourceEnd ) */
static Value buffer_copy(Vm *vm, Args args)
{
    Text bytes;
    Text target;
    if (!this_bytes(vm, args, &bytes) || !require_bytes(vm, arg(args, 0), "target", &target))
        return THROWN;
    static const char *const names[] = { "targetStart", "sourceStart", "sourceEnd" };
    size_t indices[] = { 0, 0, bytes.length };
    for (uint32_t at = 0; at < COUNT_OF(names); at++) {
        double index = (double)indices[at], most = at == 1 ? (double)bytes.length : MAX_SAFE_INTEGER;
        if (!read_loose_index(vm, arg(args, at + 1), names[at], &index))
            return THROWN;
        if (index < 0 || index > most)
            return throw_out_of_range(vm, names[at], 0, (int64_t)most, arg(args, at + 1));
        indices[at] = (size_t)index;
    }
    target = part_of(target, indices[0], target.length);
    Text source = part_of(bytes, indices[1], MIN(indices[2], indices[1] + target.length));
    meter_move(&vm->meter, (char *)target.data, source.data, source.length);
    return integer_value((int64_t)source.length);
}

/* Unlike a Uint8Array's, it shares the memory. */
static Value buffer_slice(Vm *vm, Args args)
{
    return invoke(vm, this_arg(args), key_from_ascii(vm, "subarray"), args.values, args.count);
}

/* The arguments are ( value, byteOffset, encoding ). */
static Value search(Vm *vm, Args args, bool backward)
{
    Text bytes;
    if (!this_bytes(vm, args, &bytes))
        return THROWN;
    if (bytes.length > INT32_MAX)
        return throw_range_error(vm, "A Buffer of 2 GiB or more can't be searched");
    Value value = arg(args, 0);
    char byte = (char)(is_number(value) ? double_to_int32(as_number(value)) : 0);
    Text wanted = { &byte, 1 };
    if (is_string(value)) {
        const BufferEncoding *encoding = require_encoding(vm, text_arguments(args).encoding);
        if (!encoding)
            return THROWN;
        wanted = encoding->encode(vm, flat_string(vm, value));
    } else if (!is_number(value) && !require_bytes(vm, value, "value", &wanted)) {
        return THROWN;
    }

    double offset = is_number(arg(args, 1)) ? trunc(as_number(arg(args, 1))) : NAN;
    offset = isnan(offset) ? (backward ? INFINITY : 0) : offset < 0 ? offset + (double)bytes.length : offset;
    if (wanted.length > bytes.length || (backward && offset < 0 && wanted.length))
        return int_value(-1);
    return int_value((backward ? units_find_last : units_find)(
        &vm->meter, (Units){ bytes.data, (uint32_t)bytes.length, false },
        (Units){ wanted.data, (uint32_t)wanted.length, false }, (uint32_t)clamped(offset, bytes.length)));
}

static Value buffer_index_of(Vm *vm, Args args)
{
    return search(vm, args, false);
}

static Value buffer_last_index_of(Vm *vm, Args args)
{
    return search(vm, args, true);
}

static Value buffer_includes(Vm *vm, Args args)
{
    Value index = search(vm, args, false);
    return is_thrown(index) ? THROWN : boolean_value(as_int(index) >= 0);
}

static const BuiltinProperty buffer_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_BUFFER, PROPERTY_HIDDEN),
    METHOD("toString", buffer_to_string, 3),
    METHOD("toLocaleString", buffer_to_string, 3),
    METHOD("toJSON", buffer_to_json, 0),
    METHOD("write", buffer_write, 4),
    METHOD("fill", buffer_fill, 4),
    METHOD("equals", buffer_equals, 1),
    METHOD("compare", buffer_compare, 5),
    METHOD("copy", buffer_copy, 4),
    METHOD("slice", buffer_slice, 2),
    METHOD("indexOf", buffer_index_of, 3),
    METHOD("lastIndexOf", buffer_last_index_of, 3),
    METHOD("includes", buffer_includes, 3),
};

const BuiltinObject node_buffer_prototype_builtin = {
    .prototype = INTRINSIC_UINT8_ARRAY_PROTOTYPE,
    .include = &buffer_number_methods,
    PROPERTIES(buffer_members),
    .instance_exotic = &typed_array_exotic,
};
