/* ArrayBuffer. A resizable one holds what it uses, with room to grow, and not its maximum. */
#include "builtins/typed_array/internal.h"

static bool require_within(Vm *vm, int64_t length, size_t most, const char *method)
{
    if ((uint64_t)length <= most)
        return true;
    throw_range_error(vm, "%s: Invalid length parameter", method);
    return false;
}

/* -1 if there is none. */
static bool read_max_length(Vm *vm, Value options, int64_t *max_length)
{
    *max_length = -1;
    Value value = is_object(options) ? object_get(vm, as_object(options), ATOM(maxByteLength)) : UNDEFINED;
    return value == UNDEFINED ||
           (!is_thrown(value) && to_index(vm, value, "array buffer max length", max_length));
}

static Value array_buffer_construct(Vm *vm, Args args)
{
    int64_t length, max_length;
    if (!to_index(vm, arg(args, 0), "array buffer length", &length) ||
        !read_max_length(vm, arg(args, 1), &max_length))
        return THROWN;
    if (max_length >= 0 && length > max_length)
        return throw_range_error(vm, "Invalid array buffer max length");
    Shape *shape =
        shape_from_constructor(vm, new_target(args), INTRINSIC_ARRAY_BUFFER_PROTOTYPE, KIND_ARRAY_BUFFER);
    if (!shape)
        return THROWN;
    if (max_length > (int64_t)MAX_BYTE_LENGTH)
        return throw_range_error(vm, "Invalid array buffer max length");
    ArrayBuffer *buffer = array_buffer_new_shaped(vm, shape, (size_t)length);
    if (buffer && max_length >= 0) {
        buffer->resizable = true;
        buffer->max_length = (size_t)max_length;
    }
    return object_or_thrown(buffer);
}

static Value array_buffer_is_view(Vm *vm UNUSED, Args args)
{
    return boolean_value(is_kind(arg(args, 0), KIND_TYPED_ARRAY) || is_kind(arg(args, 0), KIND_DATA_VIEW));
}

static ArrayBuffer *require_buffer(Vm *vm, Value value, const char *method)
{
    if (is_kind(value, KIND_ARRAY_BUFFER))
        return (ArrayBuffer *)as_object(value);
    throw_incompatible_receiver(vm, method, value);
    return NULL;
}

bool require_attached(Vm *vm, const ArrayBuffer *buffer, const char *method)
{
    if (buffer->detached)
        throw_type_error(vm, "Cannot perform %s on a detached ArrayBuffer", method);
    return !buffer->detached;
}

static Value array_buffer_byte_length(Vm *vm, Args args)
{
    ArrayBuffer *buffer = require_buffer(vm, this_arg(args), "ArrayBuffer.prototype.byteLength");
    return buffer ? integer_value((int64_t)buffer->length) : THROWN;
}

static Value array_buffer_max_byte_length(Vm *vm, Args args)
{
    ArrayBuffer *buffer = require_buffer(vm, this_arg(args), "ArrayBuffer.prototype.maxByteLength");
    return buffer ? integer_value((int64_t)buffer->max_length) : THROWN;
}

static Value array_buffer_resizable(Vm *vm, Args args)
{
    ArrayBuffer *buffer = require_buffer(vm, this_arg(args), "ArrayBuffer.prototype.resizable");
    return buffer ? boolean_value(buffer->resizable) : THROWN;
}

static Value array_buffer_detached(Vm *vm, Args args)
{
    ArrayBuffer *buffer = require_buffer(vm, this_arg(args), "ArrayBuffer.prototype.detached");
    return buffer ? boolean_value(buffer->detached) : THROWN;
}

static Value array_buffer_slice(Vm *vm, Args args)
{
    const char *method = "ArrayBuffer.prototype.slice";
    ArrayBuffer *buffer = require_buffer(vm, this_arg(args), method);
    if (!buffer || !require_attached(vm, buffer, method))
        return THROWN;
    int64_t start, count;
    if (!read_slice(vm, args, (int64_t)buffer->length, &start, &count))
        return THROWN;
    Value species = species_constructor(vm, &buffer->object, INTRINSIC_ARRAY_BUFFER),
          wanted = integer_value(count);
    Value made = is_thrown(species) ? THROWN : construct(vm, species, species, &wanted, 1);
    ArrayBuffer *copy = is_thrown(made) ? NULL : require_buffer(vm, made, method);
    if (!copy || !require_attached(vm, copy, method))
        return THROWN;
    if (copy == buffer)
        return throw_type_error(vm, "ArrayBuffer subclass returned this from species constructor");
    if (copy->length < (size_t)count)
        return throw_type_error(vm, "ArrayBuffer subclass returned too short buffer");
    if (!require_attached(vm, buffer, method))
        return THROWN;
    count = MIN(count, (int64_t)buffer->length - start);
    if (count > 0)
        meter_move(&vm->meter, copy->bytes, buffer->bytes + start, (size_t)count);
    return made;
}

/* Changes the length, within `max_length`. New bytes are zero. */
static void set_byte_length(Vm *vm, ArrayBuffer *buffer, size_t length)
{
    if (length > buffer->capacity || length < buffer->capacity / 4) {
        size_t capacity = MAX(length, MIN(MIN(buffer->length, length) / 2 * 3, buffer->max_length));
        uint8_t *bytes = meter_allocate(&vm->meter, MAX(capacity, 1));
        meter_move(&vm->meter, bytes, buffer->bytes, MIN(buffer->length, length));
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    } else if (length > buffer->length) {
        meter_fill(&vm->meter, buffer->bytes + buffer->length, 0, length - buffer->length);
    }
    buffer->length = length;
}

static Value array_buffer_resize(Vm *vm, Args args)
{
    const char *method = "ArrayBuffer.prototype.resize";
    ArrayBuffer *buffer = require_buffer(vm, this_arg(args), method);
    if (buffer && !buffer->resizable)
        return throw_incompatible_receiver(vm, method, this_arg(args));
    int64_t length;
    if (!buffer || !to_index(vm, arg(args, 0), "array buffer length", &length) ||
        !require_attached(vm, buffer, method) || !require_within(vm, length, buffer->max_length, method))
        return THROWN;
    set_byte_length(vm, buffer, (size_t)length);
    return UNDEFINED;
}

/* ArrayBufferCopyAndDetach, which hands the bytes over and so seldom copies. */
static Value transfer(Vm *vm, Args args, const char *method, bool may_stay_resizable)
{
    ArrayBuffer *buffer = require_buffer(vm, this_arg(args), method);
    if (!buffer)
        return THROWN;
    int64_t length = (int64_t)buffer->length;
    bool resizable = may_stay_resizable && buffer->resizable;
    if ((arg(args, 0) != UNDEFINED && !to_index(vm, args.values[0], "array buffer length", &length)) ||
        !require_attached(vm, buffer, method) ||
        !require_within(vm, length, resizable ? buffer->max_length : MAX_BYTE_LENGTH, method))
        return THROWN;
    ArrayBuffer *heir = array_buffer_new(vm, 0);
    heir->bytes = buffer->bytes;
    heir->length = buffer->length;
    heir->capacity = buffer->capacity;
    heir->max_length = resizable ? buffer->max_length : (size_t)length;
    heir->resizable = resizable;
    array_buffer_detach(buffer);
    set_byte_length(vm, heir, (size_t)length);
    return object_value(heir);
}

static Value array_buffer_transfer(Vm *vm, Args args)
{
    return transfer(vm, args, "ArrayBuffer.prototype.transfer", true);
}

static Value array_buffer_transfer_to_fixed_length(Vm *vm, Args args)
{
    return transfer(vm, args, "ArrayBuffer.prototype.transferToFixedLength", false);
}

static const BuiltinProperty array_buffer_statics[] = {
    METHOD("isView", array_buffer_is_view, 1),
    SPECIES,
};

const BuiltinObject array_buffer_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .guards = GUARD_TYPED_ARRAY,
    .name = "ArrayBuffer",
    .arity = 1,
    .construct = array_buffer_construct,
    .instance_prototype = INTRINSIC_ARRAY_BUFFER_PROTOTYPE,
    PROPERTIES(array_buffer_statics),
};

static const BuiltinProperty array_buffer_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ARRAY_BUFFER, PROPERTY_HIDDEN),
    GETTER("byteLength", array_buffer_byte_length),
    METHOD("slice", array_buffer_slice, 2),
    GETTER("maxByteLength", array_buffer_max_byte_length),
    GETTER("resizable", array_buffer_resizable),
    METHOD("resize", array_buffer_resize, 1),
    METHOD("transfer", array_buffer_transfer, 0),
    METHOD("transferToFixedLength", array_buffer_transfer_to_fixed_length, 0),
    GETTER("detached", array_buffer_detached),
    TO_STRING_TAG("ArrayBuffer"),
};

const BuiltinObject array_buffer_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_TYPED_ARRAY,
    PROPERTIES(array_buffer_methods),
};
