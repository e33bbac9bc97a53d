/* An open-addressed table of pairs, keyed by address, from which the collector removes those whose key has
 * died. Start one as all zero. */
#pragma once

#include "runtime/heap.h"

typedef struct WeakPairs {
    Vector *pairs; /* KIND_EPHEMERONS, or NULL */
    uint32_t used; /* pairs whose key is not EMPTY */
} WeakPairs;

/* The key and its value, or NULL. */
Value *weak_find(const WeakPairs *table, Value key);
/* `key` is an object or a symbol. */
void weak_put(Vm *vm, WeakPairs *table, Value key, Value value);
/* Whether the key was there. */
bool weak_remove(WeakPairs *table, Value key);
