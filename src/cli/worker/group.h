/* Modules that are registered, given to a run and dropped together, as a package's are. Each group has names
 * of its own. */
#pragma once

#include "cli/worker/registry.h"

typedef struct Group {
    Registry places; /* by name: a size_t, the index in `modules` */
    Bytes modules;   /* of cordon_module *, in the order of registration, which a script can see */
} Group;

/* Takes the module. Makes the group if `groups` has none of that name. */
void group_add(Registry *groups, cordon_text group_name, cordon_text name, cordon_module *module);
/* For Registry.release. */
void group_free(void *record);
