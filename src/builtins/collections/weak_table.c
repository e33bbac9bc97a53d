#include "builtins/collections/weak_table.h"

#include "base/hash.h"

enum {
    FEWEST_PAIRS = 4
};

/* The key's pair, or else the one where it belongs. Some key must be EMPTY. */
static Value *place_of(Vector *pairs, Value key)
{
    Value *vacant = NULL;
    for (uint32_t at = hash_word(key) * 2;; at += 2) {
        Value *pair = &pairs->values[at & (pairs->capacity - 1)];
        if (*pair == key)
            return pair;
        if (*pair == EMPTY)
            return vacant ? vacant : pair;
        if (*pair == TOMBSTONE && !vacant)
            vacant = pair;
    }
}

Value *weak_find(const WeakPairs *table, Value key)
{
    Value *pair = table->pairs ? place_of(table->pairs, key) : NULL;
    return pair && *pair == key ? pair : NULL;
}

static bool is_live_key(Value key)
{
    return key != EMPTY && key != TOMBSTONE;
}

static void rehash(Vm *vm, WeakPairs *table)
{
    const Vector *old = table->pairs;
    size_t old_capacity = old ? old->capacity : 0, live = 0, pair_count = FEWEST_PAIRS;
    for (size_t at = 0; at < old_capacity; at += 2) {
        spend_fuel(vm, 2);
        live += is_live_key(old->values[at]);
    }
    while (pair_count < live * 2)
        pair_count *= 2;
    if (pair_count > INT32_MAX)
        vm_stop(vm, STOP_MEMORY);
    Vector *pairs = heap_allocate(vm, KIND_EPHEMERONS, sizeof(Vector) + pair_count * 2 * sizeof(Value));
    pairs->capacity = (uint32_t)pair_count * 2;
    table->used = 0;
    for (size_t at = 0; at < old_capacity; at += 2) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (is_live_key(old->values[at])) {
            memcpy(place_of(pairs, old->values[at]), &old->values[at], 2 * sizeof(Value));
            table->used++;
        }
    }
    table->pairs = pairs;
}

void weak_put(Vm *vm, WeakPairs *table, Value key, Value value)
{
    if (!table->pairs || table->used >= table->pairs->capacity / 8 * 3)
        rehash(vm, table);
    Value *pair = place_of(table->pairs, key);
    table->used += *pair == EMPTY;
    pair[0] = key;
    pair[1] = value;
}

bool weak_remove(WeakPairs *table, Value key)
{
    Value *pair = weak_find(table, key);
    if (pair) {
        pair[0] = TOMBSTONE;
        pair[1] = EMPTY;
    }
    return pair != NULL;
}
