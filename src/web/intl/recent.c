#include "web/intl/recent.h"

enum {
    RECENT_SERVICES = 8,
    MOST_OPTIONS = 12
};

typedef struct Recent {
    const ServiceClass *class;
    Service *service;
    Value locales;
    const Shape *shape; /* NULL if there were no options */
    Value options[MOST_OPTIONS];
} Recent;

typedef struct RecentServices {
    unsigned latest;
    Recent entries[RECENT_SERVICES];
} RecentServices;

/* None of Object.prototype's own names is an option's, but one that a script has added may be. */
static bool inherits_no_option(Vm *vm, const Shape *shape)
{
    if (shape->prototype != intrinsic(vm, INTRINSIC_OBJECT_PROTOTYPE))
        return false;
    const Shape *inherited = shape->prototype->shape;
    for (uint32_t slot = 0; slot < inherited->count; slot++) {
        if (shape_key(inherited, slot) == EMPTY || !(shape_attributes(inherited, slot) & PROPERTY_BUILTIN))
            return false;
    }
    return true;
}

static bool is_same(Vm *vm, Value kept, Value given)
{
    return kept == given || (is_string(kept) && is_string(given) && strictly_equal(vm, kept, given));
}

static bool has_options(Vm *vm, const Recent *recent, Value options)
{
    if (!recent->shape)
        return options == UNDEFINED;
    if (!is_object(options) || as_object(options)->shape != recent->shape)
        return false;
    for (uint32_t slot = 0; slot < recent->shape->count; slot++) {
        if (!is_same(vm, recent->options[slot], as_object(options)->slots[slot]))
            return false;
    }
    return inherits_no_option(vm, recent->shape);
}

Service *recent_find(Vm *vm, const ServiceClass *class, Value locales, Value options)
{
    const RecentServices *recents = intl_state(vm)->recent_services;
    for (unsigned age = 0; recents && age < RECENT_SERVICES; age++) {
        const Recent *recent = &recents->entries[(recents->latest - age) % RECENT_SERVICES];
        if (recent->class == class && is_same(vm, recent->locales, locales) &&
            has_options(vm, recent, options))
            return recent->service;
    }
    return NULL;
}

bool recent_can_keep(Vm *vm, Value locales, Value options)
{
    if (locales != UNDEFINED && !is_string(locales))
        return false;
    if (!is_kind(options, KIND_OBJECT))
        return options == UNDEFINED;
    const Object *object = as_object(options);
    const Shape *shape = object->shape;
    if ((shape->cell.flags & (SHAPE_UNIQUE | SHAPE_IRREGULAR)) || shape->lazy || shape->exotic ||
        shape->count > MOST_OPTIONS)
        return false;
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        if (is_object(object->slots[slot]))
            return false;
    }
    return inherits_no_option(vm, shape);
}

void recent_keep(Vm *vm, const ServiceClass *class, Value locales, Value options, Service *service)
{
    IntlState *state = intl_state(vm);
    if (!state->recent_services)
        state->recent_services = meter_allocate_scanned(&vm->meter, sizeof(RecentServices));
    Recent *recent = &state->recent_services->entries[++state->recent_services->latest % RECENT_SERVICES];
    *recent =
        (Recent){ class, service, locales, .shape = options == UNDEFINED ? NULL : as_object(options)->shape };
    for (uint32_t slot = 0; recent->shape && slot < recent->shape->count; slot++)
        recent->options[slot] = as_object(options)->slots[slot];
}
