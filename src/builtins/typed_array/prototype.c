/* %TypedArray%.prototype. */
#include "builtins/typed_array/internal.h"

/* Defines typed_array_<name>(), which applies sequence_<name>() to its receiver. */
#define SEQUENCE_METHOD(name, text)                                                                      \
    static Value typed_array_##name(Vm *vm, Args args)                                                   \
    {                                                                                                    \
        Sequence sequence;                                                                               \
        return open_typed_array(vm, args, TYPED(text), &sequence) ? sequence_##name(vm, &sequence, args) \
                                                                  : THROWN;                              \
    }

SEQUENCE_METHOD(at, "at")
SEQUENCE_METHOD(every, "every")
SEQUENCE_METHOD(find, "find")
SEQUENCE_METHOD(find_index, "findIndex")
SEQUENCE_METHOD(find_last, "findLast")
SEQUENCE_METHOD(find_last_index, "findLastIndex")
SEQUENCE_METHOD(for_each, "forEach")
SEQUENCE_METHOD(includes, "includes")
SEQUENCE_METHOD(index_of, "indexOf")
SEQUENCE_METHOD(join, "join")
SEQUENCE_METHOD(last_index_of, "lastIndexOf")
SEQUENCE_METHOD(reduce, "reduce")
SEQUENCE_METHOD(reduce_right, "reduceRight")
SEQUENCE_METHOD(some, "some")
SEQUENCE_METHOD(to_locale_string, "toLocaleString")

static Value typed_array_map(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("map"), &sequence);
    if (!view || !require_callable(vm, arg(args, 0)))
        return THROWN;
    View *result = typed_array_species_new(vm, view, sequence.length);
    for (int64_t index = 0; result && index < sequence.length; index++) {
        Value mapped = visit_element(vm, &sequence, args, typed_array_get(vm, view, (size_t)index), index);
        if (is_thrown(mapped) || !typed_array_set(vm, result, (size_t)index, mapped))
            return THROWN;
    }
    return object_or_thrown(result);
}

static Value typed_array_filter(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("filter"), &sequence);
    if (!view || !require_callable(vm, arg(args, 0)))
        return THROWN;
    Array *kept = array_new(vm, 0);
    if (!sequence_select(vm, &sequence, args, &kept->object))
        return THROWN;
    View *result = typed_array_species_new(vm, view, kept->length);
    return result && typed_array_copy_values(vm, result, 0, &kept->object, kept->length)
               ? object_value(result)
               : THROWN;
}

static Value iterate(Vm *vm, Args args, const char *method, IterationKind kind)
{
    Sequence sequence;
    return open_typed_array(vm, args, method, &sequence) ? array_iterator_new(vm, sequence.object, kind)
                                                         : THROWN;
}

static Value typed_array_keys(Vm *vm, Args args)
{
    return iterate(vm, args, TYPED("keys"), ITERATE_KEYS);
}

static Value typed_array_values(Vm *vm, Args args)
{
    return iterate(vm, args, TYPED("values"), ITERATE_VALUES);
}

static Value typed_array_entries(Vm *vm, Args args)
{
    return iterate(vm, args, TYPED("entries"), ITERATE_ENTRIES);
}

static Value typed_array_buffer(Vm *vm, Args args)
{
    View *view = this_typed_array(vm, args);
    return view ? object_value(view->buffer) : THROWN;
}

static Value typed_array_byte_length(Vm *vm, Args args)
{
    View *view = this_typed_array(vm, args);
    return view ? integer_value((int64_t)(view_length(view) << view->shift)) : THROWN;
}

static Value typed_array_byte_offset(Vm *vm, Args args)
{
    View *view = this_typed_array(vm, args);
    return view ? integer_value(view_is_out_of_bounds(view) ? 0 : (int64_t)view->offset) : THROWN;
}

static Value typed_array_length(Vm *vm, Args args)
{
    View *view = this_typed_array(vm, args);
    return view ? integer_value((int64_t)view_length(view)) : THROWN;
}

static Value typed_array_tag(Vm *vm, Args args)
{
    Value receiver = this_arg(args);
    return is_kind(receiver, KIND_TYPED_ARRAY) ? key_from_ascii(vm, typed_array_name(as_view(receiver)->type))
                                               : UNDEFINED;
}

static const BuiltinProperty typed_array_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_TYPED_ARRAY, PROPERTY_HIDDEN),
    GETTER("buffer", typed_array_buffer),
    GETTER("byteLength", typed_array_byte_length),
    GETTER("byteOffset", typed_array_byte_offset),
    GETTER("length", typed_array_length),
    METHOD("entries", typed_array_entries, 0),
    METHOD("keys", typed_array_keys, 0),
    METHOD("values", typed_array_values, 0),
    METHOD("at", typed_array_at, 1),
    METHOD("copyWithin", typed_array_copy_within, 2),
    METHOD("every", typed_array_every, 1),
    METHOD("fill", typed_array_fill, 1),
    METHOD("find", typed_array_find, 1),
    METHOD("findIndex", typed_array_find_index, 1),
    METHOD("findLast", typed_array_find_last, 1),
    METHOD("findLastIndex", typed_array_find_last_index, 1),
    METHOD("includes", typed_array_includes, 1),
    METHOD("indexOf", typed_array_index_of, 1),
    METHOD("join", typed_array_join, 1),
    METHOD("lastIndexOf", typed_array_last_index_of, 1),
    METHOD("reverse", typed_array_reverse, 0),
    METHOD("set", typed_array_set_elements, 1),
    METHOD("slice", typed_array_slice, 2),
    METHOD("some", typed_array_some, 1),
    METHOD("sort", typed_array_sort, 1),
    METHOD("subarray", typed_array_subarray, 2),
    METHOD("toReversed", typed_array_to_reversed, 0),
    METHOD("toSorted", typed_array_to_sorted, 1),
    METHOD("with", typed_array_with, 2),
    METHOD("filter", typed_array_filter, 1),
    METHOD("forEach", typed_array_for_each, 1),
    METHOD("map", typed_array_map, 1),
    METHOD("reduce", typed_array_reduce, 1),
    METHOD("reduceRight", typed_array_reduce_right, 1),
    METHOD("toLocaleString", typed_array_to_locale_string, 0),
    OBJECT_PROPERTY("toString", INTRINSIC_ARRAY_TO_STRING, PROPERTY_HIDDEN),
    SYMBOL_ACCESSOR(toStringTag, typed_array_tag, NULL),
    SYMBOL_ALIAS(iterator, "values"),
};

const BuiltinObject typed_array_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_TYPED_ARRAY,
    PROPERTIES(typed_array_methods),
};
