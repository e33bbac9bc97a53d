/* What the builtin iterators have in common. */
#pragma once

#include "runtime/array.h"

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
