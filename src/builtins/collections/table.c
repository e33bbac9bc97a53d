/* Entries sit side by side in the order of their insertion. Removing one leaves a tombstone, and tombstones
 * are squeezed out when the table fills or is mostly empty.
 *
 * `slots` is an open-addressed index, twice the capacity. A slot is 0, or an entry's position plus one under
 * the high bits of its hash, so a probe seldom reads an entry that it doesn't want. A removed entry keeps its
 * slot until a key with the same high bits takes it, which stops one key that comes and goes from building a
 * long run.
 *
 * The table doesn't know its cursors. Each entry has a serial, the number of entries that were added before
 * it, and a cursor that finds the entries moved looks for its serial again. Only those that survived the last
 * squeeze need theirs stored: a later one's is its position plus `dropped`.
 */
#include "builtins/collections/table.h"

#include "base/hash.h"
#include "base/units.h"
#include "runtime/bigint.h"
#include "runtime/string.h"

enum {
    FIRST_CAPACITY = 4,
    LARGEST_UNINDEXED = 8,
    LARGEST_CAPACITY = 1 << 30
};

typedef struct Probe {
    Value key;
    uint32_t hash;
    bool by_contents; /* a key with other bits may be equal to it */
    uint32_t *slot;   /* after a miss in an indexed table: where the key belongs */
} Probe;

static inline Value *entry_at(const Table *table, uint32_t position)
{
    return table->entries + ((size_t)position << table->shift);
}

static inline uint32_t slot_mask(const Table *table)
{
    return table->capacity * 2 - 1;
}

static ALWAYS_INLINE Probe probe_for(Vm *vm, Value key)
{
    if (is_string(key)) {
        String *string = flat_string(vm, key);
        uint32_t hash = likely(string->hash) ? string->hash : string_hash(vm, string);
        return (Probe){ .key = string_value(string), .hash = hash, .by_contents = true };
    }
    if (unlikely(is_bigint(key)))
        return (Probe){ .key = key, .hash = bigint_hash(vm, as_bigint(key)), .by_contents = true };
    key = canonical_key(key);
    return (Probe){ .key = key, .hash = hash_word(key) };
}

static ALWAYS_INLINE bool matches(Vm *vm, const Probe *probe, Value key)
{
    if (key == probe->key)
        return true;
    if (!probe->by_contents)
        return false;
    if (is_string(key))
        return as_string(key)->hash == probe->hash && is_string(probe->key) &&
               units_equal(&vm->meter, string_units(as_string(key)), string_units(as_string(probe->key)));
    return is_bigint(key) && is_bigint(probe->key) &&
           bigint_compare(vm, as_bigint(key), as_bigint(probe->key)) == 0;
}

static ALWAYS_INLINE Value *search(Vm *vm, const Table *table, Probe *probe)
{
    if (!table->slots) {
        for (uint32_t position = table->first; position < table->used; position++) {
            if (matches(vm, probe, *entry_at(table, position)))
                return entry_at(table, position);
        }
        return NULL;
    }
    uint32_t mask = slot_mask(table);
    for (uint32_t at = probe->hash;; at++) {
        uint32_t *slot = &table->slots[at & mask];
        if (*slot == 0) {
            probe->slot = probe->slot ? probe->slot : slot;
            return NULL;
        }
        if ((*slot ^ probe->hash) & ~mask)
            continue;
        Value *entry = entry_at(table, (*slot & mask) - 1);
        if (matches(vm, probe, *entry))
            return entry;
        if (*entry == TOMBSTONE)
            probe->slot = slot;
    }
}

Value *table_find(Vm *vm, const Table *table, Value key)
{
    Probe probe = probe_for(vm, key);
    return search(vm, table, &probe);
}

/* ---- Growing and squeezing ---- */

static inline uint64_t serial_at(const Table *table, uint32_t position)
{
    return unlikely(position < table->survivors) ? table->serials[position] : position + table->dropped;
}

static inline void index_entry(Table *table, uint32_t hash, uint32_t position)
{
    uint32_t mask = slot_mask(table), at = hash;
    while (table->slots[at & mask])
        at++;
    table->slots[at & mask] = (hash & ~mask) | (position + 1);
}

static void build_index(Vm *vm, Table *table)
{
    table->slots = meter_allocate(&vm->meter, (size_t)table->capacity * 2 * sizeof(uint32_t));
    for (uint32_t position = 0; position < table->used; position++) {
        spend_fuel(vm, FUEL_PER_STEP);
        index_entry(table, probe_for(vm, *entry_at(table, position)).hash, position);
    }
}

static void squeeze_into(Vm *vm, Table *table, Value *entries)
{
    uint64_t *serials = table->walked ? meter_allocate(&vm->meter, table->count * sizeof(uint64_t)) : NULL;
    for (uint32_t from = table->first, to = 0; to < table->count; from++) {
        spend_fuel(vm, FUEL_PER_STEP);
        const Value *entry = entry_at(table, from);
        if (*entry == TOMBSTONE)
            continue;
        if (serials)
            serials[to] = serial_at(table, from);
        Value *place = entries + ((size_t)to++ << table->shift);
        place[0] = entry[0];
        place[table->shift] = entry[table->shift];
    }
    table->serials = serials;
    table->survivors = serials ? table->count : 0;
    table->dropped += table->used - table->count;
}

static NOINLINE void rebuild(Vm *vm, Table *table, uint32_t capacity)
{
    if (capacity > LARGEST_CAPACITY)
        vm_stop(vm, STOP_MEMORY);
    table->slots = NULL; /* so that a collection can take it before the new parts need the room */
    Value *entries = vector_new(vm, (size_t)capacity << table->shift)->values;
    if (table->count < table->used)
        squeeze_into(vm, table, entries);
    else
        meter_move(&vm->meter, entries, table->entries, (table->used * sizeof(Value)) << table->shift);
    table->entries = entries;
    table->first = 0;
    table->used = table->count;
    table->capacity = capacity;
    if (capacity > LARGEST_UNINDEXED)
        build_index(vm, table);
}

static uint32_t next_capacity(const Table *table)
{
    if (table->capacity == 0)
        return FIRST_CAPACITY;
    return table->count > table->capacity / 2 ? table->capacity * 2 : table->capacity;
}

Value *table_insert(Vm *vm, Table *table, Value key)
{
    Probe probe = probe_for(vm, key);
    Value *entry = search(vm, table, &probe);
    if (entry)
        return entry;
    if (unlikely(table->used == table->capacity)) {
        rebuild(vm, table, next_capacity(table));
        if (table->slots)
            index_entry(table, probe.hash, table->used);
    } else if (probe.slot) {
        *probe.slot = (probe.hash & ~slot_mask(table)) | (table->used + 1);
    }
    table->count++;
    entry = entry_at(table, table->used++);
    *entry = probe.key;
    return entry;
}

bool table_remove(Vm *vm, Table *table, Value key)
{
    Value *entry = table_find(vm, table, key);
    if (!entry)
        return false;
    entry[table->shift] = EMPTY;
    entry[0] = TOMBSTONE;
    table->count--;
    /* A cache that evicts its oldest key starts a walk for each, which must not pass all the others. */
    for (; table->first < table->used && *entry_at(table, table->first) == TOMBSTONE; table->first++)
        spend_fuel(vm, 1);
    if (table->count < table->capacity / 8 && table->slots)
        rebuild(vm, table, table->capacity / 4);
    return true;
}

void table_clear(Table *table)
{
    *table =
        (Table){ .dropped = table->dropped + table->used, .shift = table->shift, .walked = table->walked };
}

void table_copy(Vm *vm, Table *copy, const Table *table)
{
    *copy = (Table){ .shift = table->shift };
    if (table->count == 0)
        return;
    copy->entries = vector_new(vm, (size_t)table->capacity << table->shift)->values;
    meter_move(&vm->meter, copy->entries, table->entries, (table->used * sizeof(Value)) << table->shift);
    if (table->slots) {
        size_t size = (size_t)table->capacity * 2 * sizeof(uint32_t);
        copy->slots = meter_allocate(&vm->meter, size);
        meter_move(&vm->meter, copy->slots, table->slots, size);
    }
    copy->count = table->count;
    copy->first = table->first;
    copy->used = table->used;
    copy->capacity = table->capacity;
}

/* ---- Walking ---- */

static NOINLINE void relocate(const Table *table, TableCursor *cursor)
{
    uint32_t low = 0, high = table->used;
    while (low < high && cursor->serial > 0) {
        uint32_t middle = low + (high - low) / 2;
        if (serial_at(table, middle) < cursor->serial)
            low = middle + 1;
        else
            high = middle;
    }
    cursor->position = low;
    cursor->dropped = table->dropped;
}

Value *table_next(Vm *vm, Table *table, TableCursor *cursor)
{
    table->walked = true;
    if (unlikely(cursor->dropped != table->dropped))
        relocate(table, cursor);
    for (uint32_t position = MAX(cursor->position, table->first); position < table->used; position++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value *entry = entry_at(table, position);
        if (*entry != TOMBSTONE) {
            cursor->position = position + 1;
            cursor->serial = serial_at(table, position) + 1;
            return entry;
        }
    }
    return NULL;
}
