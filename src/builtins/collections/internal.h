/* What the files of this folder share. */
#pragma once

#include "builtins/collections/collections.h"
#include "runtime/runtime.h"

/* What the constructors of maps, and of sets, do with their argument. Both give the collection, or THROWN. */
CHECKED Value fill_with_entries(Vm *vm, Value map, Value iterable);
CHECKED Value fill_with_values(Vm *vm, Value set, Value iterable);

Value map_prototype_set(Vm *vm, Args args);
Value set_prototype_add(Vm *vm, Args args);
Value set_prototype_has(Vm *vm, Args args);

Value set_union(Vm *vm, Args args);
Value set_intersection(Vm *vm, Args args);
Value set_difference(Vm *vm, Args args);
Value set_symmetric_difference(Vm *vm, Args args);
Value set_is_subset_of(Vm *vm, Args args);
Value set_is_superset_of(Vm *vm, Args args);
Value set_is_disjoint_from(Vm *vm, Args args);

/* The receiver's table, or NULL if it is not of that kind. */
CHECKED static inline Table *this_table(Vm *vm, Args args, CellKind kind, const char *method)
{
    if (likely(is_kind(this_arg(args), kind)))
        return collection_table(this_arg(args));
    throw_incompatible_receiver(vm, method, this_arg(args));
    return NULL;
}

/* CanBeHeldWeakly, or a TypeError with that message. */
CHECKED static inline bool require_weak(Vm *vm, Value value, const char *message)
{
    if (is_object(value) || (is_symbol(value) && !(as_symbol(value)->cell.flags & SYMBOL_REGISTERED)))
        return true;
    throw_type_error(vm, "%s: %s", message, describe_value(vm, value));
    return false;
}
