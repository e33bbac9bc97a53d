/* Array.prototype. */
#include "builtins/array/internal.h"

/* Defines array_<name>(), which applies sequence_<name>() to its receiver. */
#define SEQUENCE_METHOD(name, text)                                                                   \
    static Value array_##name(Vm *vm, Args args)                                                      \
    {                                                                                                 \
        Sequence sequence;                                                                            \
        return open_array(vm, args, text, &sequence) ? sequence_##name(vm, &sequence, args) : THROWN; \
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

static Value iterate(Vm *vm, Args args, const char *method, IterationKind kind)
{
    Object *object = receiver_object(vm, this_arg(args), method);
    return object ? array_iterator_new(vm, object, kind) : THROWN;
}

static Value array_keys(Vm *vm, Args args)
{
    return iterate(vm, args, "keys", ITERATE_KEYS);
}

static Value array_values(Vm *vm, Args args)
{
    return iterate(vm, args, "values", ITERATE_VALUES);
}

static Value array_entries(Vm *vm, Args args)
{
    return iterate(vm, args, "entries", ITERATE_ENTRIES);
}

const BuiltinObject array_values_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "values",
    .call = array_values,
};

static Value array_to_string(Vm *vm, Args args)
{
    Object *object = receiver_object(vm, this_arg(args), "toString");
    Value join = object ? object_get(vm, object, ATOM(join)) : THROWN;
    if (is_thrown(join))
        return THROWN;
    if (!is_callable(join))
        join = object_value(intrinsic(vm, INTRINSIC_OBJECT_TO_STRING));
    return call0(vm, join, object_value(object));
}

const BuiltinObject array_to_string_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "toString",
    .call = array_to_string,
};

static Value make_unscopables(Vm *vm)
{
    static const char *const names[] = {
        "at",   "copyWithin", "entries",  "fill", "find",       "findIndex", "findLast",  "findLastIndex",
        "flat", "flatMap",    "includes", "keys", "toReversed", "toSorted",  "toSpliced", "values",
    };
    Object *unscopables = object_new_with_prototype(vm, NULL);
    for (size_t index = 0; index < COUNT_OF(names); index++)
        object_add(vm, unscopables, key_from_ascii(vm, names[index]), TRUE_VALUE, PROPERTY_PLAIN);
    return object_value(unscopables);
}

static const BuiltinProperty array_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ARRAY, PROPERTY_HIDDEN),
    METHOD("at", array_at, 1),
    METHOD("concat", array_concat, 1),
    METHOD("copyWithin", array_copy_within, 2),
    METHOD("fill", array_fill, 1),
    METHOD("find", array_find, 1),
    METHOD("findIndex", array_find_index, 1),
    METHOD("findLast", array_find_last, 1),
    METHOD("findLastIndex", array_find_last_index, 1),
    METHOD("lastIndexOf", array_last_index_of, 1),
    METHOD("pop", array_pop, 0),
    METHOD("push", array_push_items, 1),
    METHOD("reverse", array_reverse, 0),
    METHOD("shift", array_shift, 0),
    METHOD("unshift", array_unshift, 1),
    METHOD("slice", array_slice, 2),
    METHOD("sort", array_sort, 1),
    METHOD("splice", array_splice, 2),
    METHOD("includes", array_includes, 1),
    METHOD("indexOf", array_index_of, 1),
    METHOD("join", array_join, 1),
    METHOD("keys", array_keys, 0),
    METHOD("entries", array_entries, 0),
    OBJECT_PROPERTY("values", INTRINSIC_ARRAY_VALUES, PROPERTY_HIDDEN),
    METHOD("forEach", array_for_each, 1),
    METHOD("filter", array_filter, 1),
    METHOD("flat", array_flat, 0),
    METHOD("flatMap", array_flat_map, 1),
    METHOD("map", array_map, 1),
    METHOD("every", array_every, 1),
    METHOD("some", array_some, 1),
    METHOD("reduce", array_reduce, 1),
    METHOD("reduceRight", array_reduce_right, 1),
    METHOD("toReversed", array_to_reversed, 0),
    METHOD("toSorted", array_to_sorted, 1),
    METHOD("toSpliced", array_to_spliced, 2),
    METHOD("with", array_with, 2),
    METHOD("toLocaleString", array_to_locale_string, 0),
    OBJECT_PROPERTY("toString", INTRINSIC_ARRAY_TO_STRING, PROPERTY_HIDDEN),
    { KEYED(iterator), .type = BUILTIN_OBJECT, .attributes = PROPERTY_HIDDEN,
      .object = INTRINSIC_ARRAY_VALUES },
    { KEYED(unscopables), .type = BUILTIN_MADE, .attributes = PROPERTY_CONFIGURABLE,
      .make = make_unscopables },
};

const BuiltinObject array_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_ARRAY,
    .kind = KIND_ARRAY,
    .exotic = &array_exotic,
    .instance_exotic = &array_exotic,
    PROPERTIES(array_methods),
};
