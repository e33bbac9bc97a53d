/* A hash table that keeps its entries in the order of their insertion, and compares keys by SameValueZero.
 * Nothing here runs script.
 *
 * An entry is a key and, in a map, the value after it. A pointer to one is good until the table next changes.
 */
#pragma once

#include "runtime/heap.h"

/* Start one, on the stack or in a scanned cell, as MAP_TABLE or SET_TABLE. */
typedef struct Table {
    Value *entries;    /* a Vector's; a removed entry has the key TOMBSTONE */
    uint32_t *slots;   /* NULL while the table is small enough to search in order */
    uint64_t *serials; /* of the first `survivors` entries: see table.c */
    uint64_t dropped;  /* how many removed entries have been squeezed out, ever */
    uint32_t count;    /* of live entries */
    uint32_t first, used, capacity, survivors;
    uint8_t shift; /* log2 of the values in an entry */
    bool walked;
} Table;

#define SET_TABLE ((Table){ .shift = 0 })
#define MAP_TABLE ((Table){ .shift = 1 })

/* A place in a walk, which stays right however the table changes. All zero is the start. */
typedef struct TableCursor {
    uint64_t serial, dropped;
    uint32_t position;
} TableCursor;

/* The entry, or NULL. */
Value *table_find(Vm *vm, const Table *table, Value key);
/* The entry, which is added if there is none. A new one's value is EMPTY, for the caller to fill. */
Value *table_insert(Vm *vm, Table *table, Value key);
/* Whether there was such an entry. */
bool table_remove(Vm *vm, Table *table, Value key);
void table_clear(Table *table);
/* `copy` is a table that has never been used. */
void table_copy(Vm *vm, Table *copy, const Table *table);

/* The next entry, or NULL. */
Value *table_next(Vm *vm, Table *table, TableCursor *cursor);

/* The one form that a table gives to a number, with 0 for -0. */
static inline Value canonical_key(Value key)
{
    return is_double(key) ? number_value(as_double(key) + 0.0) : key;
}
