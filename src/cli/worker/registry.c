#include "cli/worker/registry.h"

#include <stdlib.h>

typedef struct Registered {
    Entry entry;
    void *item;
    void (*release)(void *item);
    char name[];
} Registered;

static void registered_free(void *record)
{
    Registered *registered = record;
    registered->release(registered->item);
    free(registered);
}

void *registry_find(const Registry *registry, cordon_text name)
{
    const Registered *registered = name_table_find(&registry->table, name);
    return registered ? registered->item : NULL;
}

void registry_set(Registry *registry, cordon_text name, void *item)
{
    registry_drop(registry, name);
    Registered *registered = must_have(malloc(sizeof *registered + name.length));
    *registered = (Registered){ .item = item, .release = registry->release };
    registered->entry.name = (cordon_text){ memcpy(registered->name, name.data, name.length), name.length };
    name_table_add(&registry->table, &registered->entry);
}

void registry_drop(Registry *registry, cordon_text name)
{
    Registered *registered = name_table_find(&registry->table, name);
    if (registered) {
        name_table_remove(&registry->table, &registered->entry);
        registered_free(registered);
    }
}

void registry_free(Registry *registry)
{
    name_table_free(&registry->table, registered_free);
}
