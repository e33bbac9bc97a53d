/* A hash table from names to records, each of which starts with its Entry. */
#pragma once

#include "cli/bytes.h"

typedef struct Entry {
    struct Entry *next;
    cordon_text name; /* owned by the record */
    uint64_t hash;
} Entry;

/* All zeros is an empty one. */
typedef struct NameTable {
    Entry **buckets;
    size_t bucket_count, count;
} NameTable;

/* The record, or NULL. */
void *name_table_find(const NameTable *table, cordon_text name);
/* The entry's name is set, and isn't in the table yet. */
void name_table_add(NameTable *table, Entry *entry);
void name_table_remove(NameTable *table, Entry *entry);
/* Calls `release` for each record that is left. */
void name_table_free(NameTable *table, void (*release)(void *record));
