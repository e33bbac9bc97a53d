/* What the builtin iterators have in common. */
#pragma once

#include "runtime/iteration.h"

typedef enum IterationKind {
    ITERATE_KEYS,
    ITERATE_VALUES,
    ITERATE_ENTRIES,
} IterationKind;

/* `[key, value]`. */
static inline Value pair_new(Vm *vm, Value key, Value value)
{
    Array *pair = array_new(vm, 2);
    pair->elements[0] = key;
    pair->elements[1] = value;
    pair->length = 2;
    return object_value(pair);
}

/* Appends all that an open iterator has left to an array that no script has seen. */
CHECKED static inline bool array_append_rest(Vm *vm, Array *array, Iterator *iterator)
{
    for (Value item; (item = iterator_step(vm, iterator)) != EMPTY; array_push(vm, array, item)) {
        if (is_thrown(item))
            return false;
    }
    return true;
}
