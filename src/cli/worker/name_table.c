#include "cli/worker/name_table.h"

#include <stdlib.h>

/* FNV-1a, from a start that moves with the address space, in case a host lets strangers choose names. */
static uint64_t hash_name(const NameTable *table, cordon_text name)
{
    uint64_t hash = 0xCBF29CE484222325 ^ (uintptr_t)table;
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (uint8_t)name.data[i]) * 0x100000001B3;
    return hash ^ hash >> 32;
}

static Entry **bucket_of(const NameTable *table, uint64_t hash)
{
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static void link_entry(NameTable *table, Entry *entry)
{
    Entry **bucket = bucket_of(table, entry->hash);
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(NameTable *table)
{
    NameTable old = *table;
    table->bucket_count = old.bucket_count ? old.bucket_count * 2 : 64;
    table->buckets = must_have(calloc(table->bucket_count, sizeof(Entry *)));
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (Entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(table, entry);
        }
    }
    free(old.buckets);
}

void *name_table_find(const NameTable *table, cordon_text name)
{
    if (table->count == 0)
        return NULL;
    Entry *entry = *bucket_of(table, hash_name(table, name));
    while (entry && !text_equals(entry->name, name))
        entry = entry->next;
    return entry;
}

void name_table_add(NameTable *table, Entry *entry)
{
    if (table->count++ == table->bucket_count)
        grow(table);
    entry->hash = hash_name(table, entry->name);
    link_entry(table, entry);
}

void name_table_remove(NameTable *table, Entry *entry)
{
    Entry **link = bucket_of(table, entry->hash);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    table->count--;
}

void name_table_free(NameTable *table, void (*release)(void *record))
{
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (Entry *entry = table->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            release(entry);
        }
    }
    free(table->buckets);
    *table = (NameTable){};
}
