/* What the host has registered for later runs. A run holds its own references, so replacing or dropping a
 * name doesn't touch one that has started. */
#pragma once

#include "cli/worker/name_table.h"

typedef struct Registry {
    NameTable table;
    void (*release)(void *item);
} Registry;

/* NULL if there is none of that name. */
void *registry_find(const Registry *registry, cordon_text name);
/* Takes the item. */
void registry_set(Registry *registry, cordon_text name, void *item);
void registry_drop(Registry *registry, cordon_text name);
void registry_free(Registry *registry);
