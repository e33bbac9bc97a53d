/* The ways to fill a collection from an iterable. */
#include "builtins/collections/internal.h"

bool group_by(Vm *vm, Value items, Value callback, GroupKeys keys, Table *groups)
{
    if (is_nullish(items)) {
        throw_type_error(vm, "%s.groupBy called on null or undefined",
                         keys == GROUP_BY_PROPERTY ? "Object" : "Map");
        return false;
    }
    Iterator iterator;
    if (!require_callable(vm, callback) || !iterator_open(vm, &iterator, items))
        return false;
    for (int64_t index = 0;; index++) {
        Value item = iterator_step_quickly(vm, &iterator);
        if (item == EMPTY || is_thrown(item))
            return item == EMPTY;
        Value key = call2(vm, callback, UNDEFINED, item, integer_value(index));
        if (!is_thrown(key) && keys == GROUP_BY_PROPERTY)
            key = to_key(vm, key);
        if (is_thrown(key)) {
            iterator_abandon(vm, &iterator);
            return false;
        }
        Value *entry = table_insert(vm, groups, key);
        if (entry[1] == EMPTY)
            entry[1] = object_value(array_new(vm, 2));
        array_push(vm, as_array(entry[1]), item);
    }
}

static Value get_adder(Vm *vm, Value collection, Key name)
{
    Value adder = object_get(vm, as_object(collection), name);
    if (is_thrown(adder) || is_callable(adder))
        return adder;
    return throw_type_error(vm, "'%s' returned for property '%s' of object '%s' is not a function",
                            describe_value(vm, adder), describe_key(vm, name),
                            describe_value(vm, collection));
}

/* Copies the whole table, if iterating `source` would only walk it and `target` is as good as new. */
static bool fill_by_copying(Vm *vm, Value target, Value source, Intrinsic prototype)
{
    Table *table = collection_table(target);
    if (!is_object(source) || as_object(source)->shape != vm->instance_shapes[prototype] ||
        !is_unmodified(vm, GUARD_COLLECTIONS | GUARD_ITERATORS) || table->count > 0 || table->walked)
        return false;
    table_copy(vm, table, collection_table(source));
    return true;
}

/* `adder` is EMPTY where it is a Map's own. */
static inline bool put_entry(Vm *vm, Value map, Value key, Value value, Value adder)
{
    if (adder != EMPTY)
        return !is_thrown(call2(vm, adder, map, key, value));
    map_put(vm, map, key, value);
    return true;
}

Value fill_with_entries(Vm *vm, Value map, Value iterable)
{
    if (is_nullish(iterable))
        return map;
    Value adder = get_adder(vm, map, ATOM(set));
    if (is_thrown(adder))
        return THROWN;
    bool direct = is_kind(map, KIND_MAP) && is_native(adder, map_prototype_set);
    if (direct && fill_by_copying(vm, map, iterable, INTRINSIC_MAP_PROTOTYPE))
        return map;
    return add_entries_from_iterable(vm, map, iterable, put_entry, direct ? EMPTY : adder) ? map : THROWN;
}

Value fill_with_values(Vm *vm, Value set, Value iterable)
{
    if (is_nullish(iterable))
        return set;
    Value adder = get_adder(vm, set, ATOM(add));
    if (is_thrown(adder))
        return THROWN;
    bool direct = is_kind(set, KIND_SET) && is_native(adder, set_prototype_add);
    if (direct && fill_by_copying(vm, set, iterable, INTRINSIC_SET_PROTOTYPE))
        return set;
    Iterator iterator;
    if (!iterator_open(vm, &iterator, iterable))
        return THROWN;
    for (;;) {
        Value value = iterator_step_quickly(vm, &iterator);
        if (value == EMPTY || is_thrown(value))
            return value == EMPTY ? set : THROWN;
        if (direct)
            set_put(vm, set, value);
        else if (is_thrown(call1(vm, adder, set, value)))
            return iterator_abandon(vm, &iterator);
    }
}
