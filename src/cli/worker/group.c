#include "cli/worker/group.h"

#include <stdlib.h>

void group_add(Registry *groups, cordon_text group_name, cordon_text name, cordon_module *module)
{
    Group *group = registry_find(groups, group_name);
    if (!group) {
        group = must_have(malloc(sizeof *group));
        *group = (Group){ .places = { .release = free } };
        registry_set(groups, group_name, group);
    }
    size_t *place = registry_find(&group->places, name);
    if (place) {
        cordon_module_free(BYTES_ITEMS(group->modules, cordon_module *)[*place]);
        BYTES_ITEMS(group->modules, cordon_module *)[*place] = module;
        return;
    }
    place = must_have(malloc(sizeof *place));
    *place = BYTES_COUNT(group->modules, cordon_module *);
    registry_set(&group->places, name, place);
    bytes_add(&group->modules, &module, sizeof(cordon_module *));
}

void group_free(void *record)
{
    Group *group = record;
    for (size_t i = 0; i < BYTES_COUNT(group->modules, cordon_module *); i++)
        cordon_module_free(BYTES_ITEMS(group->modules, cordon_module *)[i]);
    bytes_free(&group->modules);
    registry_free(&group->places);
    free(group);
}
