/* %TypedArray%, the constructor of each type, and species. */
#include <inttypes.h>

#include "builtins/typed_array/internal.h"

static Value view_of_buffer(Vm *vm, Shape *shape, ElementType type, Args args)
{
    ArrayBuffer *buffer = (ArrayBuffer *)as_object(args.values[0]);
    int64_t size = (int64_t)1 << element_shift(type), offset, length = 0;
    if (!to_index(vm, arg(args, 1), "typed array offset", &offset))
        return THROWN;
    if (offset % size)
        return throw_range_error(vm, "start offset of %s should be a multiple of %d", typed_array_name(type),
                                 (int)size);
    bool has_length = arg(args, 2) != UNDEFINED;
    if ((has_length && !to_index(vm, args.values[2], "typed array length", &length)) ||
        !require_attached(vm, buffer, "Construct"))
        return THROWN;
    int64_t available = (int64_t)buffer->length - offset;
    if (!has_length && !buffer->resizable && available % size)
        return throw_range_error(vm, "byte length of %s should be a multiple of %d", typed_array_name(type),
                                 (int)size);
    if (has_length && length * size > available)
        return throw_range_error(vm, "Invalid typed array length: %" PRId64, length);
    if (available < 0)
        return throw_range_error(vm, "Start offset %" PRId64 " is outside the bounds of the buffer", offset);
    View *view =
        view_new(vm, shape, type, buffer, (size_t)offset, (size_t)(has_length ? length : available / size));
    view->tracks_length = !has_length && buffer->resizable;
    return object_value(view);
}

static Value copy_of_typed_array(Vm *vm, Shape *shape, ElementType type, const View *source)
{
    if (!require_in_bounds(vm, source, "Construct"))
        return THROWN;
    View *view = typed_array_new_shaped(vm, shape, type, view_length(source));
    return view && typed_array_copy(vm, view, 0, source, view->length) ? object_value(view) : THROWN;
}

/* What an iterable gives, as a new array; or else the source itself, to be read as an array-like. */
static Object *list_items(Vm *vm, Value source, int64_t *length)
{
    Array *list = array_new(vm, 0);
    if (iterates_by_index(vm, source)) {
        if (!array_append_iterable(vm, list, source))
            return NULL;
        *length = list->length;
        return &list->object;
    }
    Value method = get_method(vm, source, SYMBOL(iterator));
    if (method == UNDEFINED) {
        Object *object = to_object(vm, source);
        return object && length_of_array_like(vm, object, length) ? object : NULL;
    }
    Iterator iterator;
    if (is_thrown(method) || !iterator_open_with(vm, &iterator, source, method) ||
        !array_append_rest(vm, list, &iterator))
        return NULL;
    *length = list->length;
    return &list->object;
}

static Value construct_typed_array(Vm *vm, Args args, ElementType type)
{
    Value source = arg(args, 0);
    int64_t length = 0;
    if (!is_object(source) && !to_index(vm, source, "typed array length", &length))
        return THROWN;
    Shape *shape =
        shape_from_constructor(vm, new_target(args), typed_array_prototype(type), KIND_TYPED_ARRAY);
    if (!shape)
        return THROWN;
    if (!is_object(source))
        return object_or_thrown(typed_array_new_shaped(vm, shape, type, (size_t)length));
    if (is_kind(source, KIND_ARRAY_BUFFER))
        return view_of_buffer(vm, shape, type, args);
    if (is_kind(source, KIND_TYPED_ARRAY))
        return copy_of_typed_array(vm, shape, type, as_view(source));
    Object *items = list_items(vm, source, &length);
    View *view = items ? typed_array_new_shaped(vm, shape, type, (size_t)length) : NULL;
    return view && typed_array_copy_values(vm, view, 0, items, length) ? object_value(view) : THROWN;
}

/* ---- Through another constructor ---- */

/* TypedArrayCreateFromCtor. A lone argument is a length, which the result must have. */
static View *construct_checked(Vm *vm, Value constructor, const Value *arguments, uint32_t count)
{
    Value made = construct(vm, constructor, constructor, arguments, count);
    if (is_thrown(made))
        return NULL;
    if (!is_kind(made, KIND_TYPED_ARRAY)) {
        throw_type_error(vm, "%s is not a typed array", describe_value(vm, made));
        return NULL;
    }
    if (!require_in_bounds(vm, as_view(made), "Construct"))
        return NULL;
    if (count > 1 || (double)view_length(as_view(made)) >= as_number(arguments[0]))
        return as_view(made);
    throw_type_error(vm, "Derived TypedArray constructor created an array which was too small");
    return NULL;
}

bool require_same_content(Vm *vm, const View *first, const View *second)
{
    if (element_is_bigint(first->type) == element_is_bigint(second->type))
        return true;
    throw_type_error(vm, "Cannot mix BigInt and other types, use explicit conversions");
    return false;
}

static View *construct_species(Vm *vm, View *exemplar, const Value *arguments, uint32_t count)
{
    Value species = species_constructor(vm, &exemplar->object, typed_array_constructor(exemplar->type));
    View *view = is_thrown(species) ? NULL : construct_checked(vm, species, arguments, count);
    return view && require_same_content(vm, view, exemplar) ? view : NULL;
}

static bool has_plain_species(const Vm *vm, const View *view)
{
    return view->object.shape == vm->instance_shapes[typed_array_prototype(view->type)] &&
           is_unmodified(vm, GUARD_TYPED_ARRAY);
}

View *typed_array_species_new(Vm *vm, View *exemplar, int64_t length)
{
    if (has_plain_species(vm, exemplar))
        return typed_array_new(vm, exemplar->type, (size_t)length);
    Value argument = integer_value(length);
    return construct_species(vm, exemplar, &argument, 1);
}

View *typed_array_species_view(Vm *vm, View *exemplar, size_t offset, size_t length, bool tracks_length)
{
    ArrayBuffer *buffer = exemplar->buffer;
    if (has_plain_species(vm, exemplar) && !buffer->resizable && !buffer->detached)
        return view_new(vm, exemplar->object.shape, exemplar->type, buffer, offset, length);
    Value arguments[] = { object_value(buffer), integer_value((int64_t)offset),
                          integer_value((int64_t)length) };
    return construct_species(vm, exemplar, arguments, tracks_length ? 2 : 3);
}

/* ---- %TypedArray% ---- */

static Value construct_abstract(Vm *vm, Args args UNUSED)
{
    return throw_type_error(vm, "Abstract class TypedArray not directly constructable");
}

static Value typed_array_from(Vm *vm, Args args)
{
    Value mapper = arg(args, 1);
    if (!is_constructor(this_arg(args)))
        return throw_not_constructor(vm, this_arg(args), NO_SUBJECT);
    if (mapper != UNDEFINED && !require_callable(vm, mapper))
        return THROWN;
    int64_t length;
    Object *items = list_items(vm, arg(args, 0), &length);
    if (!items)
        return THROWN;
    Value argument = integer_value(length);
    View *view = construct_checked(vm, this_arg(args), &argument, 1);
    if (!view)
        return THROWN;
    for (int64_t index = 0; index < length; index++) {
        Value item = read_element(vm, items, index);
        if (!is_thrown(item) && mapper != UNDEFINED)
            item = call2(vm, mapper, arg(args, 2), item, integer_value(index));
        if (is_thrown(item) || !typed_array_set(vm, view, (size_t)index, item))
            return THROWN;
    }
    return object_value(view);
}

static Value typed_array_of(Vm *vm, Args args)
{
    Value length = integer_value(args.count);
    View *view = construct_checked(vm, this_arg(args), &length, 1);
    for (uint32_t index = 0; view && index < args.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!typed_array_set(vm, view, index, args.values[index]))
            return THROWN;
    }
    return object_or_thrown(view);
}

static const BuiltinProperty typed_array_statics[] = {
    METHOD("of", typed_array_of, 0),
    METHOD("from", typed_array_from, 1),
    SPECIES,
};

const BuiltinObject typed_array_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .guards = GUARD_TYPED_ARRAY,
    .name = "TypedArray",
    .call = construct_abstract,
    .construct = construct_abstract,
    .instance_prototype = INTRINSIC_TYPED_ARRAY_PROTOTYPE,
    PROPERTIES(typed_array_statics),
};

/* ---- The types ---- */

#define NO_ROWS
#define BYTES_STATICS METHOD("fromBase64", bytes_from_base64, 1), METHOD("fromHex", bytes_from_hex, 1),
#define BYTES_METHODS                                                                          \
    METHOD("toBase64", bytes_to_base64, 0), METHOD("setFromBase64", bytes_set_from_base64, 1), \
        METHOD("toHex", bytes_to_hex, 0), METHOD("setFromHex", bytes_set_from_hex, 1),

// clang-format off
#define TYPED_ARRAY(TYPE, type, text, size, statics, methods)                            \
    static Value type##_array_construct(Vm *vm, Args args)                               \
    {                                                                                    \
        return construct_typed_array(vm, args, ELEMENT_##TYPE);                          \
    }                                                                                    \
    static const BuiltinProperty type##_array_statics[] = {                              \
        NUMBER_CONSTANT("BYTES_PER_ELEMENT", size),                                      \
        statics                                                                          \
    };                                                                                   \
    const BuiltinObject type##_array_builtin = {                                         \
        .prototype = INTRINSIC_TYPED_ARRAY,                                              \
        .guards = GUARD_TYPED_ARRAY,                                                     \
        .name = (text),                                                                  \
        .arity = 3,                                                                      \
        .construct = type##_array_construct,                                             \
        .instance_prototype = INTRINSIC_##TYPE##_ARRAY_PROTOTYPE,                        \
        PROPERTIES(type##_array_statics),                                                \
    };                                                                                   \
    static const BuiltinProperty type##_array_methods[] = {                              \
        OBJECT_PROPERTY("constructor", INTRINSIC_##TYPE##_ARRAY, PROPERTY_HIDDEN),       \
        NUMBER_CONSTANT("BYTES_PER_ELEMENT", size),                                      \
        methods                                                                          \
    };                                                                                   \
    const BuiltinObject type##_array_prototype_builtin = {                               \
        .prototype = INTRINSIC_TYPED_ARRAY_PROTOTYPE,                                    \
        .guards = GUARD_TYPED_ARRAY,                                                     \
        .instance_exotic = &typed_array_exotic,                                          \
        PROPERTIES(type##_array_methods),                                                \
    };
// clang-format on

TYPED_ARRAY(INT8, int8, "Int8Array", 1, NO_ROWS, NO_ROWS)
TYPED_ARRAY(UINT8, uint8, "Uint8Array", 1, BYTES_STATICS, BYTES_METHODS)
TYPED_ARRAY(UINT8_CLAMPED, uint8_clamped, "Uint8ClampedArray", 1, NO_ROWS, NO_ROWS)
TYPED_ARRAY(INT16, int16, "Int16Array", 2, NO_ROWS, NO_ROWS)
TYPED_ARRAY(UINT16, uint16, "Uint16Array", 2, NO_ROWS, NO_ROWS)
TYPED_ARRAY(INT32, int32, "Int32Array", 4, NO_ROWS, NO_ROWS)
TYPED_ARRAY(UINT32, uint32, "Uint32Array", 4, NO_ROWS, NO_ROWS)
TYPED_ARRAY(FLOAT16, float16, "Float16Array", 2, NO_ROWS, NO_ROWS)
TYPED_ARRAY(FLOAT32, float32, "Float32Array", 4, NO_ROWS, NO_ROWS)
TYPED_ARRAY(FLOAT64, float64, "Float64Array", 8, NO_ROWS, NO_ROWS)
TYPED_ARRAY(BIGINT64, bigint64, "BigInt64Array", 8, NO_ROWS, NO_ROWS)
TYPED_ARRAY(BIGUINT64, biguint64, "BigUint64Array", 8, NO_ROWS, NO_ROWS)
