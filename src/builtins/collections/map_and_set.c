/* Map, Set and their iterators. A set's entry serves as both key and value. */
#include "builtins/collections/internal.h"
#include "builtins/iterator/iterator.h"

/* ---- What the two share: each takes a table that is NULL if the receiver was wrong ---- */

static inline Value has_key(Vm *vm, Table *table, Args args)
{
    return table ? boolean_value(table_find(vm, table, arg(args, 0))) : THROWN;
}

static inline Value delete_key(Vm *vm, Table *table, Args args)
{
    return table ? boolean_value(table_remove(vm, table, arg(args, 0))) : THROWN;
}

static inline Value size_of(const Table *table)
{
    return table ? integer_value(table->count) : THROWN;
}

static Value clear(Table *table)
{
    if (!table)
        return THROWN;
    table_clear(table);
    return UNDEFINED;
}

static Value for_each(Vm *vm, Table *table, Args args)
{
    Value callback = arg(args, 0);
    if (!table || !require_callable(vm, callback))
        return THROWN;
    TableCursor cursor = {};
    for (Value *entry; (entry = table_next(vm, table, &cursor));) {
        if (is_thrown(call3(vm, callback, arg(args, 1), entry[table->shift], entry[0], this_arg(args))))
            return THROWN;
    }
    return UNDEFINED;
}

typedef struct TableIterator {
    Object object;
    Table *table; /* within its collection; NULL once finished */
    TableCursor cursor;
    IterationKind kind;
} TableIterator;

static Value iterate(Vm *vm, Table *table, IterationKind kind)
{
    if (!table)
        return THROWN;
    TableIterator *iterator =
        table->shift ? NEW_INSTANCE(vm, TableIterator, INTRINSIC_MAP_ITERATOR_PROTOTYPE, KIND_MAP_ITERATOR)
                     : NEW_INSTANCE(vm, TableIterator, INTRINSIC_SET_ITERATOR_PROTOTYPE, KIND_SET_ITERATOR);
    iterator->table = table;
    iterator->kind = kind;
    return object_value(iterator);
}

static inline Value step(Vm *vm, TableIterator *iterator)
{
    Table *table = iterator->table;
    Value *entry = table ? table_next(vm, table, &iterator->cursor) : NULL;
    if (!entry) {
        iterator->table = NULL;
        return EMPTY;
    }
    if (iterator->kind == ITERATE_ENTRIES)
        return pair_new(vm, entry[0], entry[table->shift]);
    return iterator->kind == ITERATE_KEYS ? entry[0] : entry[table->shift];
}

/* ---- Map ---- */

#define THIS_MAP(method) this_table(vm, args, KIND_MAP, "Map.prototype." method)

static Value map_construct(Vm *vm, Args args)
{
    Collection *map =
        object_from_constructor(vm, new_target(args), INTRINSIC_MAP_PROTOTYPE, KIND_MAP, sizeof(Collection));
    if (!map)
        return THROWN;
    map->table = MAP_TABLE;
    return fill_with_entries(vm, object_value(map), arg(args, 0));
}

static Value map_group_by(Vm *vm, Args args)
{
    Value map = map_new(vm);
    return group_by(vm, arg(args, 0), arg(args, 1), GROUP_BY_VALUE, collection_table(map)) ? map : THROWN;
}

static Value map_get(Vm *vm, Args args)
{
    Table *table = THIS_MAP("get");
    if (!table)
        return THROWN;
    Value *entry = table_find(vm, table, arg(args, 0));
    return entry ? entry[1] : UNDEFINED;
}

Value map_prototype_set(Vm *vm, Args args)
{
    if (!THIS_MAP("set"))
        return THROWN;
    map_put(vm, this_arg(args), arg(args, 0), arg(args, 1));
    return this_arg(args);
}

static Value map_get_or_insert(Vm *vm, Args args)
{
    Table *table = THIS_MAP("getOrInsert");
    if (!table)
        return THROWN;
    Value *entry = table_insert(vm, table, arg(args, 0));
    if (entry[1] == EMPTY)
        entry[1] = arg(args, 1);
    return entry[1];
}

static Value map_get_or_insert_computed(Vm *vm, Args args)
{
    Table *table = THIS_MAP("getOrInsertComputed");
    if (!table || !require_callable(vm, arg(args, 1)))
        return THROWN;
    Value key = canonical_key(arg(args, 0));
    Value *entry = table_find(vm, table, key);
    if (entry)
        return entry[1];
    Value value = call1(vm, arg(args, 1), UNDEFINED, key);
    if (!is_thrown(value))
        map_put(vm, this_arg(args), key, value);
    return value;
}

static Value map_has(Vm *vm, Args args)
{
    return has_key(vm, THIS_MAP("has"), args);
}

static Value map_delete(Vm *vm, Args args)
{
    return delete_key(vm, THIS_MAP("delete"), args);
}

static Value map_clear(Vm *vm, Args args)
{
    return clear(THIS_MAP("clear"));
}

static Value map_size(Vm *vm, Args args)
{
    return size_of(this_table(vm, args, KIND_MAP, "get Map.prototype.size"));
}

static Value map_for_each(Vm *vm, Args args)
{
    return for_each(vm, THIS_MAP("forEach"), args);
}

static Value map_keys(Vm *vm, Args args)
{
    return iterate(vm, THIS_MAP("keys"), ITERATE_KEYS);
}

static Value map_values(Vm *vm, Args args)
{
    return iterate(vm, THIS_MAP("values"), ITERATE_VALUES);
}

static Value map_entries(Vm *vm, Args args)
{
    return iterate(vm, THIS_MAP("entries"), ITERATE_ENTRIES);
}

static Value map_iterator_step(Vm *vm, Value iterator)
{
    if (!is_kind(iterator, KIND_MAP_ITERATOR))
        return throw_incompatible_receiver(vm, "Map Iterator.prototype.next", iterator);
    return step(vm, (TableIterator *)as_object(iterator));
}

static const BuiltinProperty map_statics[] = {
    METHOD("groupBy", map_group_by, 2),
    SPECIES,
};

const BuiltinObject map_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "Map",
    .construct = map_construct,
    .instance_prototype = INTRINSIC_MAP_PROTOTYPE,
    PROPERTIES(map_statics),
};

static const BuiltinProperty map_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_MAP, PROPERTY_HIDDEN),
    METHOD("get", map_get, 1),
    METHOD("set", map_prototype_set, 2),
    METHOD("has", map_has, 1),
    METHOD("delete", map_delete, 1),
    METHOD("clear", map_clear, 0),
    METHOD("entries", map_entries, 0),
    METHOD("forEach", map_for_each, 1),
    METHOD("keys", map_keys, 0),
    GETTER("size", map_size),
    METHOD("values", map_values, 0),
    METHOD("getOrInsert", map_get_or_insert, 2),
    METHOD("getOrInsertComputed", map_get_or_insert_computed, 2),
    TO_STRING_TAG("Map"),
    SYMBOL_ALIAS(iterator, "entries"),
};

const BuiltinObject map_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_COLLECTIONS,
    PROPERTIES(map_methods),
};

static const BuiltinProperty map_iterator_methods[] = {
    STEPPER(map_iterator_step),
    TO_STRING_TAG("Map Iterator"),
};

const BuiltinObject map_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(map_iterator_methods),
};

/* ---- Set ---- */

#define THIS_SET(method) this_table(vm, args, KIND_SET, "Set.prototype." method)

static Value set_construct(Vm *vm, Args args)
{
    Collection *set =
        object_from_constructor(vm, new_target(args), INTRINSIC_SET_PROTOTYPE, KIND_SET, sizeof(Collection));
    if (!set)
        return THROWN;
    set->table = SET_TABLE;
    return fill_with_values(vm, object_value(set), arg(args, 0));
}

Value set_prototype_add(Vm *vm, Args args)
{
    if (!THIS_SET("add"))
        return THROWN;
    set_put(vm, this_arg(args), arg(args, 0));
    return this_arg(args);
}

Value set_prototype_has(Vm *vm, Args args)
{
    return has_key(vm, THIS_SET("has"), args);
}

static Value set_delete(Vm *vm, Args args)
{
    return delete_key(vm, THIS_SET("delete"), args);
}

static Value set_clear(Vm *vm, Args args)
{
    return clear(THIS_SET("clear"));
}

static Value set_size(Vm *vm, Args args)
{
    return size_of(this_table(vm, args, KIND_SET, "get Set.prototype.size"));
}

static Value set_for_each(Vm *vm, Args args)
{
    return for_each(vm, THIS_SET("forEach"), args);
}

static Value set_values(Vm *vm, Args args)
{
    return iterate(vm, THIS_SET("values"), ITERATE_VALUES);
}

static Value set_entries(Vm *vm, Args args)
{
    return iterate(vm, THIS_SET("entries"), ITERATE_ENTRIES);
}

static Value set_iterator_step(Vm *vm, Value iterator)
{
    if (!is_kind(iterator, KIND_SET_ITERATOR))
        return throw_incompatible_receiver(vm, "Set Iterator.prototype.next", iterator);
    return step(vm, (TableIterator *)as_object(iterator));
}

static const BuiltinProperty set_statics[] = {
    SPECIES,
};

const BuiltinObject set_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "Set",
    .construct = set_construct,
    .instance_prototype = INTRINSIC_SET_PROTOTYPE,
    PROPERTIES(set_statics),
};

static const BuiltinProperty set_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_SET, PROPERTY_HIDDEN),
    METHOD("has", set_prototype_has, 1),
    METHOD("add", set_prototype_add, 1),
    METHOD("delete", set_delete, 1),
    METHOD("clear", set_clear, 0),
    METHOD("entries", set_entries, 0),
    METHOD("forEach", set_for_each, 1),
    GETTER("size", set_size),
    METHOD("values", set_values, 0),
    ALIAS("keys", "values"),
    METHOD("union", set_union, 1),
    METHOD("intersection", set_intersection, 1),
    METHOD("difference", set_difference, 1),
    METHOD("symmetricDifference", set_symmetric_difference, 1),
    METHOD("isSubsetOf", set_is_subset_of, 1),
    METHOD("isSupersetOf", set_is_superset_of, 1),
    METHOD("isDisjointFrom", set_is_disjoint_from, 1),
    TO_STRING_TAG("Set"),
    SYMBOL_ALIAS(iterator, "values"),
};

const BuiltinObject set_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_COLLECTIONS,
    PROPERTIES(set_methods),
};

static const BuiltinProperty set_iterator_methods[] = {
    STEPPER(set_iterator_step),
    TO_STRING_TAG("Set Iterator"),
};

const BuiltinObject set_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(set_iterator_methods),
};
