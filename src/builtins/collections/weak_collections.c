/* WeakMap and WeakSet. A set's values are all true. */
#include "builtins/collections/internal.h"
#include "builtins/collections/weak_table.h"

typedef struct WeakCollection {
    Object object;
    WeakPairs table;
} WeakCollection;

static inline WeakPairs *this_collection(Vm *vm, Args args, CellKind kind, const char *method)
{
    if (likely(is_kind(this_arg(args), kind)))
        return &((WeakCollection *)as_object(this_arg(args)))->table;
    throw_incompatible_receiver(vm, method, this_arg(args));
    return NULL;
}

static Value has_key(const WeakPairs *collection, Args args)
{
    return collection ? boolean_value(weak_find(collection, arg(args, 0))) : THROWN;
}

static Value delete_key(WeakPairs *collection, Args args)
{
    return collection ? boolean_value(weak_remove(collection, arg(args, 0))) : THROWN;
}

/* ---- WeakMap ---- */

#define THIS_MAP(method) this_collection(vm, args, KIND_WEAK_MAP, "WeakMap.prototype." method)

static Value weak_map_construct(Vm *vm, Args args)
{
    Object *map = object_from_constructor(vm, new_target(args), INTRINSIC_WEAK_MAP_PROTOTYPE, KIND_WEAK_MAP,
                                          sizeof(WeakCollection));
    return map ? fill_with_entries(vm, object_value(map), arg(args, 0)) : THROWN;
}

static bool require_map_key(Vm *vm, Value key)
{
    return require_weak(vm, key, "Invalid value used as weak map key");
}

static Value weak_map_get(Vm *vm, Args args)
{
    WeakPairs *map = THIS_MAP("get");
    if (!map)
        return THROWN;
    Value *pair = weak_find(map, arg(args, 0));
    return pair ? pair[1] : UNDEFINED;
}

static Value weak_map_set(Vm *vm, Args args)
{
    WeakPairs *map = THIS_MAP("set");
    if (!map || !require_map_key(vm, arg(args, 0)))
        return THROWN;
    weak_put(vm, map, args.values[0], arg(args, 1));
    return this_arg(args);
}

static Value weak_map_get_or_insert(Vm *vm, Args args)
{
    WeakPairs *map = THIS_MAP("getOrInsert");
    if (!map || !require_map_key(vm, arg(args, 0)))
        return THROWN;
    Value *pair = weak_find(map, args.values[0]);
    if (pair)
        return pair[1];
    weak_put(vm, map, args.values[0], arg(args, 1));
    return arg(args, 1);
}

static Value weak_map_get_or_insert_computed(Vm *vm, Args args)
{
    WeakPairs *map = THIS_MAP("getOrInsertComputed");
    if (!map || !require_map_key(vm, arg(args, 0)) || !require_callable(vm, arg(args, 1)))
        return THROWN;
    Value *pair = weak_find(map, args.values[0]);
    if (pair)
        return pair[1];
    Value value = call1(vm, args.values[1], UNDEFINED, args.values[0]);
    if (!is_thrown(value))
        weak_put(vm, map, args.values[0], value);
    return value;
}

static Value weak_map_has(Vm *vm, Args args)
{
    return has_key(THIS_MAP("has"), args);
}

static Value weak_map_delete(Vm *vm, Args args)
{
    return delete_key(THIS_MAP("delete"), args);
}

const BuiltinObject weak_map_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "WeakMap",
    .construct = weak_map_construct,
    .instance_prototype = INTRINSIC_WEAK_MAP_PROTOTYPE,
};

static const BuiltinProperty weak_map_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_WEAK_MAP, PROPERTY_HIDDEN),
    METHOD("delete", weak_map_delete, 1),
    METHOD("get", weak_map_get, 1),
    METHOD("set", weak_map_set, 2),
    METHOD("has", weak_map_has, 1),
    METHOD("getOrInsert", weak_map_get_or_insert, 2),
    METHOD("getOrInsertComputed", weak_map_get_or_insert_computed, 2),
    TO_STRING_TAG("WeakMap"),
};

const BuiltinObject weak_map_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(weak_map_methods),
};

/* ---- WeakSet ---- */

#define THIS_SET(method) this_collection(vm, args, KIND_WEAK_SET, "WeakSet.prototype." method)

static Value weak_set_construct(Vm *vm, Args args)
{
    Object *set = object_from_constructor(vm, new_target(args), INTRINSIC_WEAK_SET_PROTOTYPE, KIND_WEAK_SET,
                                          sizeof(WeakCollection));
    return set ? fill_with_values(vm, object_value(set), arg(args, 0)) : THROWN;
}

static Value weak_set_add(Vm *vm, Args args)
{
    WeakPairs *set = THIS_SET("add");
    if (!set || !require_weak(vm, arg(args, 0), "Invalid value used in weak set"))
        return THROWN;
    weak_put(vm, set, args.values[0], TRUE_VALUE);
    return this_arg(args);
}

static Value weak_set_has(Vm *vm, Args args)
{
    return has_key(THIS_SET("has"), args);
}

static Value weak_set_delete(Vm *vm, Args args)
{
    return delete_key(THIS_SET("delete"), args);
}

const BuiltinObject weak_set_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "WeakSet",
    .construct = weak_set_construct,
    .instance_prototype = INTRINSIC_WEAK_SET_PROTOTYPE,
};

static const BuiltinProperty weak_set_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_WEAK_SET, PROPERTY_HIDDEN),
    METHOD("delete", weak_set_delete, 1),
    METHOD("has", weak_set_has, 1),
    METHOD("add", weak_set_add, 1),
    TO_STRING_TAG("WeakSet"),
};

const BuiltinObject weak_set_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(weak_set_methods),
};
