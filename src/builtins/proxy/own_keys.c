/* A proxy's [[OwnPropertyKeys]]. */
#include "builtins/collections/table.h"
#include "builtins/proxy/proxy.h"

/* Appends the keys that the trap gives. */
static bool read_reported(Vm *vm, const Trap *trap, ValueList *keys)
{
    Value reported = call1(vm, trap->function, trap->handler, object_value(trap->target));
    Object *list = is_thrown(reported) ? NULL : require_object(vm, reported, "CreateListFromArrayLike");
    int64_t length;
    if (!list || !length_of_array_like(vm, list, &length))
        return false;
    for (int64_t index = 0; index < length; index++) {
        spend_fuel(vm, 2 * FUEL_PER_STEP);
        Value name = get_index(vm, list, index);
        if (!is_thrown(name) && !is_string(name) && !is_symbol(name))
            name = throw_type_error(vm, "%s is not a valid property name", describe_value(vm, name));
        if (is_thrown(name))
            return false;
        list_push(vm, keys, is_symbol(name) ? name : key_from_string(vm, as_string(name)));
    }
    return true;
}

/* Leaves in `keys`, the target's own, those that the trap may not leave out. */
static bool keep_required(Vm *vm, const Trap *trap, ValueList *keys, bool extensible)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < keys->count; index++) {
        spend_fuel(vm, 2 * FUEL_PER_STEP);
        Descriptor descriptor;
        Answer found = object_get_own(vm, trap->target, keys->values[index], &descriptor);
        if (found == ANSWER_THROWN)
            return false;
        if (!extensible || (found == ANSWER_YES && !(descriptor.attributes & PROPERTY_CONFIGURABLE)))
            keys->values[kept++] = keys->values[index];
    }
    keys->count = kept;
    return true;
}

static Answer checked_own_keys(Vm *vm, const Trap *trap, ValueList *keys)
{
    uint32_t first = keys->count;
    if (!read_reported(vm, trap, keys))
        return ANSWER_THROWN;
    Table reported = SET_TABLE;
    for (uint32_t index = first; index < keys->count; index++) {
        spend_fuel(vm, 2 * FUEL_PER_STEP);
        table_insert(vm, &reported, keys->values[index]);
        if (reported.count == index - first)
            return trap_violation(vm, trap, keys->values[index], "returned duplicate entries");
    }
    Answer extensible = object_is_extensible(vm, trap->target);
    ValueList required = {};
    if (extensible == ANSWER_THROWN || !object_own_keys(vm, trap->target, &required) ||
        !keep_required(vm, trap, &required, extensible == ANSWER_YES))
        return ANSWER_THROWN;
    for (uint32_t index = 0; index < required.count; index++) {
        spend_fuel(vm, 2 * FUEL_PER_STEP);
        if (!table_find(vm, &reported, required.values[index]))
            return trap_violation(vm, trap, required.values[index], "result did not include it");
    }
    if (extensible == ANSWER_NO && reported.count > required.count)
        return trap_violation(vm, trap, EMPTY, "returned extra keys but proxy target is non-extensible");
    return ANSWER_YES;
}

bool proxy_own_keys(Vm *vm, Object *proxy, ValueList *keys)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(ownKeys)))
        return false;
    return trap_close_answer(vm, trap.function == UNDEFINED
                                     ? (Answer)object_own_keys(vm, trap.target, keys)
                                     : checked_own_keys(vm, &trap, keys)) == ANSWER_YES;
}
