/* Maps and sets, for native code.
 *
 *     TableCursor cursor = {};
 *     for (Value *entry; (entry = table_next(vm, collection_table(map), &cursor));) {
 *         Value key = entry[0], value = entry[1]; // a set's entry has only the first
 *         …                                       // may run script, and change the map
 *     }
 */
#pragma once

#include "builtins/collections/table.h"
#include "builtins/iterator/iterator.h"
#include "runtime/object.h"

/* KIND_MAP or KIND_SET. */
typedef struct Collection {
    Object object;
    Table table;
} Collection;

/* `collection` is a Map or a Set. Its size is the table's `count`. */
static inline Table *collection_table(Value collection)
{
    return &((Collection *)as_object(collection))->table;
}

static inline Value map_new(Vm *vm)
{
    Collection *map = NEW_INSTANCE(vm, Collection, INTRINSIC_MAP_PROTOTYPE, KIND_MAP);
    map->table = MAP_TABLE;
    return object_value(map);
}

static inline Value set_new(Vm *vm)
{
    Collection *set = NEW_INSTANCE(vm, Collection, INTRINSIC_SET_PROTOTYPE, KIND_SET);
    set->table = SET_TABLE;
    return object_value(set);
}

static inline void map_put(Vm *vm, Value map, Value key, Value value)
{
    table_insert(vm, collection_table(map), key)[1] = value;
}

static inline void set_put(Vm *vm, Value set, Value key)
{
    table_insert(vm, collection_table(set), key);
}

typedef enum GroupKeys {
    GROUP_BY_VALUE,
    GROUP_BY_PROPERTY, /* the table's keys are then Keys */
} GroupKeys;

/* GroupBy. Fills a MAP_TABLE with an array for each key. */
CHECKED bool group_by(Vm *vm, Value items, Value callback, GroupKeys keys, Table *groups);

/* AddEntriesFromIterable, where `add` is a native function. It returns false if it throws. */
typedef bool (*EntryAdder)(Vm *vm, Value target, Value key, Value value, Value context);

CHECKED static ALWAYS_INLINE bool add_entries_from_iterable(Vm *vm, Value target, Value iterable,
                                                            EntryAdder add, Value context)
{
    Iterator iterator;
    if (!iterator_open(vm, &iterator, iterable))
        return false;
    for (;;) {
        Value entry = iterator_step_quickly(vm, &iterator);
        if (entry == EMPTY || is_thrown(entry))
            return entry == EMPTY;
        Value key = is_object(entry) ? get_index(vm, as_object(entry), 0)
                                     : throw_type_error(vm, "Iterator value %s is not an entry object",
                                                        describe_value(vm, entry));
        Value value = is_thrown(key) ? THROWN : get_index(vm, as_object(entry), 1);
        if (is_thrown(value) || !add(vm, target, key, value, context)) {
            iterator_abandon(vm, &iterator);
            return false;
        }
    }
}
