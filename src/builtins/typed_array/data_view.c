/* DataView. */
#include <inttypes.h>

#include "builtins/typed_array/internal.h"

static bool require_offset(Vm *vm, const ArrayBuffer *buffer, int64_t offset)
{
    if (!require_attached(vm, buffer, "DataView"))
        return false;
    if ((uint64_t)offset <= buffer->length)
        return true;
    throw_range_error(vm, "Start offset %" PRId64 " is outside the bounds of the buffer", offset);
    return false;
}

static Value throw_bad_length(Vm *vm, int64_t length)
{
    return throw_range_error(vm, "Invalid DataView length %" PRId64, length);
}

static Value data_view_construct(Vm *vm, Args args)
{
    if (!is_kind(arg(args, 0), KIND_ARRAY_BUFFER))
        return throw_type_error(vm, "First argument to DataView constructor must be an ArrayBuffer");
    ArrayBuffer *buffer = (ArrayBuffer *)as_object(args.values[0]);
    int64_t offset;
    if (!to_index(vm, arg(args, 1), "DataView offset", &offset) || !require_offset(vm, buffer, offset))
        return THROWN;
    int64_t available = (int64_t)buffer->length - offset, length = available;
    bool has_length = arg(args, 2) != UNDEFINED;
    if (has_length && !to_index(vm, args.values[2], "DataView length", &length))
        return THROWN;
    if (length > available)
        return throw_bad_length(vm, length);
    Shape *shape =
        shape_from_constructor(vm, new_target(args), INTRINSIC_DATA_VIEW_PROTOTYPE, KIND_DATA_VIEW);
    if (!shape || !require_offset(vm, buffer, offset))
        return THROWN;
    if (has_length && offset + length > (int64_t)buffer->length)
        return throw_bad_length(vm, length);
    View *view = view_new(vm, shape, ELEMENT_UINT8, buffer, (size_t)offset, (size_t)length);
    view->tracks_length = !has_length && buffer->resizable;
    return object_value(view);
}

static inline View *this_view(Vm *vm, Args args, const char *method)
{
    if (likely(is_kind(this_arg(args), KIND_DATA_VIEW)))
        return as_view(this_arg(args));
    throw_incompatible_receiver(vm, method, this_arg(args));
    return NULL;
}

static Value data_view_buffer(Vm *vm, Args args)
{
    View *view = this_view(vm, args, "DataView.prototype.buffer");
    return view ? object_value(view->buffer) : THROWN;
}

static Value data_view_byte_length(Vm *vm, Args args)
{
    View *view = this_view(vm, args, "DataView.prototype.byteLength");
    return view ? integer_value((int64_t)view_length(view)) : THROWN;
}

static Value data_view_byte_offset(Vm *vm, Args args)
{
    View *view = this_view(vm, args, "DataView.prototype.byteOffset");
    return view ? integer_value(view_is_out_of_bounds(view) ? 0 : (int64_t)view->offset) : THROWN;
}

static inline bool read_offset(Vm *vm, Value value, int64_t *offset)
{
    *offset = as_int(value);
    return likely(is_int(value) && *offset >= 0) || to_index(vm, value, "DataView offset", offset);
}

static inline uint8_t *locate(Vm *vm, const View *view, int64_t offset, unsigned shift, const char *method)
{
    if (likely((size_t)offset + ((size_t)1 << shift) <= view_length(view)))
        return view_bytes(view) + offset;
    if (require_in_bounds(vm, view, method))
        throw_range_error(vm, "Offset is outside the bounds of the DataView");
    return NULL;
}

static inline uint64_t in_byte_order(uint64_t bits, unsigned shift, Value little_endian)
{
    return to_boolean(little_endian) ? bits : __builtin_bswap64(bits) >> (64 - (8U << shift));
}

static Value get_element(Vm *vm, Args args, ElementType type, const char *method)
{
    View *view = this_view(vm, args, method);
    int64_t offset;
    if (!view || !read_offset(vm, arg(args, 0), &offset))
        return THROWN;
    unsigned shift = element_shift(type);
    const uint8_t *bytes = locate(vm, view, offset, shift, method);
    if (!bytes)
        return THROWN;
    uint64_t bits = in_byte_order(element_load(bytes, shift), shift, arg(args, 1));
    return element_to_value(vm, type, &bits);
}

static Value set_element(Vm *vm, Args args, ElementType type, const char *method)
{
    View *view = this_view(vm, args, method);
    int64_t offset;
    uint64_t bits;
    if (!view || !read_offset(vm, arg(args, 0), &offset) ||
        !element_from_value(vm, type, arg(args, 1), &bits))
        return THROWN;
    unsigned shift = element_shift(type);
    uint8_t *bytes = locate(vm, view, offset, shift, method);
    if (!bytes)
        return THROWN;
    element_store(bytes, shift, in_byte_order(bits, shift, arg(args, 2)));
    return UNDEFINED;
}

// clang-format off
#define EACH_FORMAT(X) \
    X(Int8, INT8) X(Uint8, UINT8) X(Int16, INT16) X(Uint16, UINT16) X(Int32, INT32) X(Uint32, UINT32) \
    X(Float16, FLOAT16) X(Float32, FLOAT32) X(Float64, FLOAT64) X(BigInt64, BIGINT64) X(BigUint64, BIGUINT64)
// clang-format on

#define DEFINE_METHODS(Name, TYPE)                                                    \
    static Value data_view_get_##Name(Vm *vm, Args args)                              \
    {                                                                                 \
        return get_element(vm, args, ELEMENT_##TYPE, "DataView.prototype.get" #Name); \
    }                                                                                 \
    static Value data_view_set_##Name(Vm *vm, Args args)                              \
    {                                                                                 \
        return set_element(vm, args, ELEMENT_##TYPE, "DataView.prototype.set" #Name); \
    }

#define METHOD_ROWS(Name, TYPE) \
    METHOD("get" #Name, data_view_get_##Name, 1), METHOD("set" #Name, data_view_set_##Name, 2),

EACH_FORMAT(DEFINE_METHODS)

const BuiltinObject data_view_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "DataView",
    .arity = 1,
    .construct = data_view_construct,
    .instance_prototype = INTRINSIC_DATA_VIEW_PROTOTYPE,
};

static const BuiltinProperty data_view_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_DATA_VIEW, PROPERTY_HIDDEN),
    GETTER("buffer", data_view_buffer),
    GETTER("byteLength", data_view_byte_length),
    GETTER("byteOffset", data_view_byte_offset),
    EACH_FORMAT(METHOD_ROWS) TO_STRING_TAG("DataView"),
};

const BuiltinObject data_view_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(data_view_methods),
};
