/* The one sort of arrays and typed arrays: stable, and quick on input that is partly in order. */
#pragma once

#include "runtime/heap.h"

typedef struct Order Order;

/* Items are 64 bits. Without `precedes`, they are ordered as unsigned integers. */
struct Order {
    /* Whether `later`, which came after `earlier`, belongs before it. It need not be consistent. */
    Answer (*precedes)(Vm *vm, const Order *order, uint64_t later, uint64_t earlier);
    Value comparator;
    const Value *keys;
};

/* The order of values by a script's function. */
Order comparator_order(Value comparator);
/* Throws unless the argument of a sort is a function or undefined. */
CHECKED bool require_comparator(Vm *vm, Value comparator);

/* The items must be out of every script's reach. If a comparison throws, they are left in no useful state. */
CHECKED bool sort_items(Vm *vm, uint64_t *items, size_t count, const Order *order);

/* The same for values, none of them undefined: by a script's function, or if that is undefined by their text.
 */
CHECKED bool sort_values(Vm *vm, Value *values, uint32_t count, Value comparator);
