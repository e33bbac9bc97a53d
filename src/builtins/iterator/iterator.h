/* What the builtin iterators have in common. */
#pragma once

#include "runtime/array.h"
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

/* iterator_step(), with no call for the next element of an array. */
CHECKED static inline Value iterator_step_quickly(Vm *vm, Iterator *iterator)
{
    bool by_index = is_int(iterator->next) && is_object(iterator->object);
    Value element = by_index ? dense_element(as_object(iterator->object), key_index(iterator->next)) : EMPTY;
    if (element == EMPTY)
        return iterator_step(vm, iterator);
    spend_fuel(vm, 2 * (size_t)FUEL_PER_STEP);
    iterator->next++;
    return element;
}
