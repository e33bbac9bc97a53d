/* A hash table from names to records, each of which starts with its Entry. */
#pragma once

#include "cli/bytes.h"

typedef struct Entry {
    struct Entry *next;
    cordon_text name; /* owned by the record */
    uint64_t hash;
} Entry;

/* All zeros is an empty one. */
typedef struct Table {
    Entry **buckets;
    size_t bucket_count, count;
} Table;

/* The record, or NULL. */
void *table_find(const Table *table, cordon_text name);
/* The entry's name is set, and isn't in the table yet. */
void table_add(Table *table, Entry *entry);
void table_remove(Table *table, Entry *entry);
/* Calls `release` for each record that is left. */
void table_free(Table *table, void (*release)(void *record));
