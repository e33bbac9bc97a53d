/* The Buffer constructor and its static methods. */
#include "web/buffer/buffer.h"

#include <math.h>

bool require_bytes(Vm *vm, Value value, const char *name, Text *bytes)
{
    if (is_byte_array(value))
        return bytes_of(value, bytes);
    throw_argument_type(vm, name, "an instance of Buffer or Uint8Array", value);
    return false;
}

bool read_index(Vm *vm, Value value, const char *name, size_t max, size_t *index)
{
    if (value == UNDEFINED)
        return true;
    if (!is_number(value)) {
        throw_argument_type(vm, name, "of type number", value);
        return false;
    }
    double number = as_number(value);
    if (!(number >= 0 && number <= (double)max) || (double)(size_t)number != number) {
        throw_out_of_range(vm, name, 0, (int64_t)max, value);
        return false;
    }
    *index = (size_t)number;
    return true;
}

bool read_loose_index(Vm *vm, Value value, const char *name, double *index)
{
    if (is_object(value)) {
        throw_argument_type(vm, name, "of type number", value);
        return false;
    }
    return value == UNDEFINED || to_integer_or_infinity(vm, value, index);
}

int compare_bytes(Vm *vm, Text left, Text right)
{
    int order = meter_compare(&vm->meter, left.data, right.data, MIN(left.length, right.length));
    if (order == 0)
        return (left.length > right.length) - (left.length < right.length);
    return order < 0 ? -1 : 1;
}

bool fill_bytes(Vm *vm, Text range, Value value, Value encoding_name)
{
    Text pattern;
    char byte = 0;
    if (is_string(value) && as_string(value)->length > 0) {
        const BufferEncoding *encoding = require_encoding(vm, encoding_name);
        if (!encoding)
            return false;
        pattern = encoding->encode(vm, flat_string(vm, value));
    } else if (!bytes_of(value, &pattern)) {
        double number = 0;
        if (!read_loose_index(vm, value, "value", &number))
            return false;
        byte = (char)double_to_int32(number);
        pattern = (Text){ &byte, 1 };
    }
    if (pattern.length == 0 && range.length > 0) {
        throw_coded_error(vm, ERROR_TYPE, "ERR_INVALID_ARG_VALUE",
                          "The argument 'value' is invalid. Received %s", describe_value(vm, value));
        return false;
    }
    char *out = (char *)range.data;
    meter_move(&vm->meter, out, pattern.data, MIN(pattern.length, range.length));
    for (size_t filled = pattern.length; filled < range.length; filled *= 2)
        meter_move(&vm->meter, out + filled, out, MIN(filled, range.length - filled));
    return true;
}

static Shape *buffer_shape(Vm *vm)
{
    return instance_shape(vm, WEB(BUFFER_PROTOTYPE), KIND_TYPED_ARRAY);
}

static View *allocate_buffer(Vm *vm, size_t length)
{
    return typed_array_new_shaped(vm, buffer_shape(vm), ELEMENT_UINT8, length);
}

static Value buffer_from_bytes(Vm *vm, Text bytes)
{
    View *buffer = allocate_buffer(vm, bytes.length);
    if (buffer)
        meter_move(&vm->meter, view_bytes(buffer), bytes.data, bytes.length);
    return object_or_thrown(buffer);
}

static Value buffer_from_string(Vm *vm, Value text, Value encoding_name)
{
    const BufferEncoding *encoding = require_encoding(vm, encoding_name);
    return encoding ? buffer_from_bytes(vm, encoding->encode(vm, flat_string(vm, text))) : THROWN;
}

/* It shares the memory. */
static Value buffer_over(Vm *vm, ArrayBuffer *memory, Value offset_value, Value length_value)
{
    double offset = 0, length = INFINITY;
    if (!read_loose_index(vm, offset_value, "offset", &offset) ||
        !read_loose_index(vm, length_value, "length", &length))
        return THROWN;
    double room = (double)memory->length - offset;
    length = length_value == UNDEFINED ? room : MAX(length, 0);
    if (offset < 0 || room < 0 || length > room)
        return throw_coded_error(vm, ERROR_RANGE, "ERR_BUFFER_OUT_OF_BOUNDS",
                                 "\"%s\" is outside of buffer bounds",
                                 offset < 0 || room < 0 ? "offset" : "length");
    return object_value(
        view_new(vm, buffer_shape(vm), ELEMENT_UINT8, memory, (size_t)offset, (size_t)length));
}

static Value buffer_from_elements(Vm *vm, Object *source)
{
    int64_t length;
    View *buffer = length_of_array_like(vm, source, &length) ? allocate_buffer(vm, (size_t)length) : NULL;
    for (int64_t at = 0; buffer && at < length; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value element = get_index(vm, source, at);
        if (is_thrown(element) || !typed_array_set(vm, buffer, (size_t)at, element))
            return THROWN;
    }
    return object_or_thrown(buffer);
}

/* What has the elements: an array-like itself, or the `data` of what toJSON() gave. Else undefined. */
static Value elements_of(Vm *vm, Object *source)
{
    Value length = object_get(vm, source, ATOM(length));
    if (length != UNDEFINED)
        return is_thrown(length) ? THROWN : object_value(source);
    Value type = object_get(vm, source, ATOM(type));
    if (is_string(type) && string_equals_ascii(flat_string(vm, type), "Buffer"))
        return object_get(vm, source, ATOM(data));
    return is_thrown(type) ? THROWN : UNDEFINED;
}

/* Buffer.from ( value, encodingOrOffset, length ) */
static Value buffer_from(Vm *vm, Args args)
{
    Value value = arg(args, 0);
    if (is_kind(value, KIND_STRING_OBJECT))
        value = ((Wrapper *)as_object(value))->primitive;
    if (is_string(value))
        return buffer_from_string(vm, value, arg(args, 1));
    if (is_kind(value, KIND_ARRAY_BUFFER))
        return buffer_over(vm, (ArrayBuffer *)as_object(value), arg(args, 1), arg(args, 2));
    Text bytes;
    if (is_byte_array(value) && bytes_of(value, &bytes))
        return buffer_from_bytes(vm, bytes);
    Value elements = is_object(value) ? elements_of(vm, as_object(value)) : UNDEFINED;
    if (is_thrown(elements))
        return THROWN;
    if (is_object(elements))
        return buffer_from_elements(vm, as_object(elements));
    return throw_argument_type(
        vm, "value", "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object",
        value);
}

/* Buffer.allocUnsafe ( size ), whose bytes are zero too. */
static Value buffer_alloc_unsafe(Vm *vm, Args args)
{
    Value size = arg(args, 0);
    if (!is_number(size))
        return throw_argument_type(vm, "size", "of type number", size);
    if (!(as_number(size) >= 0 && as_number(size) <= MAX_BYTE_LENGTH))
        return throw_out_of_range(vm, "size", 0, MAX_BYTE_LENGTH, size);
    return object_or_thrown(allocate_buffer(vm, (size_t)as_number(size)));
}

/* Buffer.alloc ( size, fill, encoding ) */
static Value buffer_alloc(Vm *vm, Args args)
{
    Value buffer = buffer_alloc_unsafe(vm, args);
    Text bytes;
    if (arg(args, 1) == UNDEFINED || !bytes_of(buffer, &bytes))
        return buffer;
    return fill_bytes(vm, bytes, arg(args, 1), arg(args, 2)) ? buffer : THROWN;
}

/* Deprecated in Node, but the typed arrays' methods make their results with it. */
static Value buffer_construct(Vm *vm, Args args)
{
    return is_number(arg(args, 0)) ? buffer_alloc_unsafe(vm, args) : buffer_from(vm, args);
}

/* Buffer.byteLength ( value, encoding ) */
static Value buffer_byte_length(Vm *vm, Args args)
{
    Value value = arg(args, 0);
    Text bytes;
    if (is_string(value)) {
        Value name = find_encoding(vm, arg(args, 1)) ? arg(args, 1) : UNDEFINED;
        bytes = require_encoding(vm, name)->encode(vm, flat_string(vm, value));
    } else if (!bytes_of(value, &bytes)) {
        return throw_argument_type(vm, "string", "of type string or an instance of Buffer or ArrayBuffer",
                                   value);
    }
    return integer_value((int64_t)bytes.length);
}

/* Buffer.concat ( list, totalLength ) */
static Value buffer_concat(Vm *vm, Args args)
{
    if (!is_kind(arg(args, 0), KIND_ARRAY))
        return throw_argument_type(vm, "list", "an instance of Array", arg(args, 0));
    ValueList parts = {};
    if (!list_from_array_like(vm, arg(args, 0), &parts))
        return THROWN;
    size_t total = 0;
    Text part;
    for (uint32_t at = 0; at < parts.count; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!require_bytes(vm, parts.values[at], "list item", &part))
            return THROWN;
        total += part.length;
    }
    if (parts.count && !read_index(vm, arg(args, 1), "length", MAX_BYTE_LENGTH, &total))
        return THROWN;
    View *buffer = allocate_buffer(vm, total);
    for (size_t at = 0, filled = 0; buffer && at < parts.count && filled < total;
         at++, filled += part.length) {
        spend_fuel(vm, FUEL_PER_STEP);
        bytes_of(parts.values[at], &part);
        meter_move(&vm->meter, view_bytes(buffer) + filled, part.data, MIN(part.length, total - filled));
    }
    return object_or_thrown(buffer);
}

static Value buffer_compare(Vm *vm, Args args)
{
    Text left;
    Text right;
    if (!require_bytes(vm, arg(args, 0), "buf1", &left) || !require_bytes(vm, arg(args, 1), "buf2", &right))
        return THROWN;
    return int_value(compare_bytes(vm, left, right));
}

static Value buffer_is_buffer(Vm *vm, Args args)
{
    return answer_value(ordinary_has_instance(vm, object_value(intrinsic(vm, WEB(BUFFER))), arg(args, 0)));
}

static Value buffer_is_encoding(Vm *vm, Args args)
{
    return boolean_value(find_encoding(vm, arg(args, 0)));
}

static const BuiltinProperty buffer_statics[] = {
    METHOD("from", buffer_from, 3),
    METHOD("alloc", buffer_alloc, 3),
    METHOD("allocUnsafe", buffer_alloc_unsafe, 1),
    METHOD("allocUnsafeSlow", buffer_alloc_unsafe, 1),
    METHOD("isBuffer", buffer_is_buffer, 1),
    METHOD("compare", buffer_compare, 2),
    METHOD("isEncoding", buffer_is_encoding, 1),
    METHOD("concat", buffer_concat, 2),
    METHOD("byteLength", buffer_byte_length, 2),
};

const BuiltinObject node_buffer_builtin = {
    .prototype = INTRINSIC_UINT8_ARRAY,
    WEB_CONSTRUCTOR(BUFFER, "Buffer", buffer_construct, 3),
    .call = buffer_construct,
    PROPERTIES(buffer_statics),
};
