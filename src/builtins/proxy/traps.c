/* A proxy's internal methods. Each goes to the target if there is no trap, and else to a `checked_` function,
 * which calls the trap and holds its answer to the invariants. */
#include "builtins/proxy/proxy.h"

static Value call_trap(Vm *vm, const Trap *trap)
{
    return call1(vm, trap->function, trap->handler, object_value(trap->target));
}

static Value call_trap_with(Vm *vm, const Trap *trap, Value argument)
{
    return call2(vm, trap->function, trap->handler, object_value(trap->target), argument);
}

static Answer truth_of(Value result)
{
    return is_thrown(result) ? ANSWER_THROWN : (Answer)to_boolean(result);
}

/* Whether the target allows `prototype` to be given out as its own. */
static Answer check_prototype(Vm *vm, const Trap *trap, Value prototype)
{
    Answer extensible = object_is_extensible(vm, trap->target);
    if (extensible != ANSWER_NO)
        return extensible;
    Value actual = object_get_prototype(vm, trap->target);
    if (is_thrown(actual))
        return ANSWER_THROWN;
    if (actual != prototype)
        return trap_violation(vm, trap, EMPTY, "disagrees with the prototype of the non-extensible target");
    return ANSWER_YES;
}

static Value checked_get_prototype(Vm *vm, const Trap *trap)
{
    Value prototype = call_trap(vm, trap);
    if (is_thrown(prototype))
        return THROWN;
    Answer allowed = is_object(prototype) || prototype == NULL_VALUE
                         ? check_prototype(vm, trap, prototype)
                         : trap_violation(vm, trap, EMPTY, "returned neither object nor null");
    return allowed == ANSWER_YES ? prototype : THROWN;
}

static Value proxy_get_prototype(Vm *vm, Object *proxy)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(getPrototypeOf)))
        return THROWN;
    return trap_close_value(vm, trap.function == UNDEFINED ? object_get_prototype(vm, trap.target)
                                                           : checked_get_prototype(vm, &trap));
}

static Answer checked_set_prototype(Vm *vm, const Trap *trap, Value prototype)
{
    Answer done = truth_of(call_trap_with(vm, trap, prototype));
    return done == ANSWER_YES ? check_prototype(vm, trap, prototype) : done;
}

static Answer proxy_set_prototype(Vm *vm, Object *proxy, Object *prototype)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(setPrototypeOf)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED
                                     ? object_set_prototype(vm, trap.target, prototype)
                                     : checked_set_prototype(vm, &trap, object_or_null(prototype)));
}

static Answer checked_is_extensible(Vm *vm, const Trap *trap)
{
    Answer claimed = truth_of(call_trap(vm, trap));
    Answer actual = claimed == ANSWER_THROWN ? ANSWER_THROWN : object_is_extensible(vm, trap->target);
    if (actual == ANSWER_THROWN || actual == claimed)
        return actual;
    return trap_violation(vm, trap, EMPTY, "result does not reflect extensibility of proxy target");
}

static Answer proxy_is_extensible(Vm *vm, Object *proxy)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(isExtensible)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED ? object_is_extensible(vm, trap.target)
                                                            : checked_is_extensible(vm, &trap));
}

static Answer checked_prevent_extensions(Vm *vm, const Trap *trap)
{
    Answer done = truth_of(call_trap(vm, trap));
    if (done != ANSWER_YES)
        return done;
    Answer extensible = object_is_extensible(vm, trap->target);
    if (extensible == ANSWER_YES)
        return trap_violation(vm, trap, EMPTY, "returned truish but the proxy target is extensible");
    return extensible == ANSWER_NO ? ANSWER_YES : ANSWER_THROWN;
}

static Answer proxy_prevent_extensions(Vm *vm, Object *proxy)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(preventExtensions)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED ? object_prevent_extensions(vm, trap.target)
                                                            : checked_prevent_extensions(vm, &trap));
}

/* Whether the target allows `key` to be given out as absent. It throws if not. */
static bool check_absence(Vm *vm, const Trap *trap, Key key)
{
    Descriptor actual;
    Answer found = object_get_own(vm, trap->target, key, &actual);
    if (found != ANSWER_YES)
        return found == ANSWER_NO;
    if (!(actual.attributes & PROPERTY_CONFIGURABLE)) {
        trap_violation(vm, trap, key, "reports as absent what is non-configurable in the proxy target");
        return false;
    }
    Answer extensible = object_is_extensible(vm, trap->target);
    if (extensible == ANSWER_NO)
        trap_violation(vm, trap, key, "reports as absent what exists in the non-extensible proxy target");
    return extensible == ANSWER_YES;
}

/* What the target has under a key. */
typedef struct Actual {
    Descriptor descriptor;
    bool exists, extensible;
} Actual;

static bool read_actual(Vm *vm, const Trap *trap, Key key, Actual *actual)
{
    Answer found = object_get_own(vm, trap->target, key, &actual->descriptor);
    Answer extensible = found == ANSWER_THROWN ? ANSWER_THROWN : object_is_extensible(vm, trap->target);
    actual->exists = found == ANSWER_YES;
    actual->extensible = extensible == ANSWER_YES;
    return extensible != ANSWER_THROWN;
}

static bool states_false(const Descriptor *descriptor, uint8_t attribute)
{
    return descriptor->stated & ~descriptor->attributes & attribute;
}

/* Whether the target allows `claimed` to be given out as a description of its property. */
static Answer check_descriptor(Vm *vm, const Trap *trap, Key key, const Descriptor *claimed,
                               const Actual *actual)
{
    if (!descriptor_is_compatible(vm, actual->extensible, claimed,
                                  actual->exists ? &actual->descriptor : NULL))
        return trap_violation(vm, trap, key,
                              "reports a descriptor that is incompatible with the proxy target");
    bool fixed = actual->exists && !(actual->descriptor.attributes & PROPERTY_CONFIGURABLE);
    if (!fixed && states_false(claimed, PROPERTY_CONFIGURABLE))
        return trap_violation(
            vm, trap, key, "reports as non-configurable what is absent or configurable in the proxy target");
    if (fixed && (actual->descriptor.attributes & PROPERTY_WRITABLE) &&
        states_false(claimed, PROPERTY_WRITABLE))
        return trap_violation(
            vm, trap, key,
            "reports as non-writable what is non-configurable and writable in the proxy target");
    return ANSWER_YES;
}

/* CompletePropertyDescriptor. */
static void complete_descriptor(Descriptor *descriptor)
{
    descriptor->stated |= PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE;
    if (is_accessor_descriptor(descriptor)) {
        descriptor->getter = descriptor->getter == EMPTY ? UNDEFINED : descriptor->getter;
        descriptor->setter = descriptor->setter == EMPTY ? UNDEFINED : descriptor->setter;
    } else {
        descriptor->value = descriptor->value == EMPTY ? UNDEFINED : descriptor->value;
        descriptor->stated |= PROPERTY_WRITABLE;
    }
}

static Answer checked_get_own(Vm *vm, const Trap *trap, Key key, Descriptor *descriptor)
{
    Value fields = call_trap_with(vm, trap, key_to_value(vm, key));
    if (is_thrown(fields))
        return ANSWER_THROWN;
    if (fields == UNDEFINED)
        return check_absence(vm, trap, key) ? ANSWER_NO : ANSWER_THROWN;
    if (!is_object(fields))
        return trap_violation(vm, trap, key, "returned neither object nor undefined");
    Actual actual;
    if (!read_actual(vm, trap, key, &actual) || !descriptor_from_value(vm, fields, descriptor))
        return ANSWER_THROWN;
    complete_descriptor(descriptor);
    return check_descriptor(vm, trap, key, descriptor, &actual);
}

static Answer proxy_get_own(Vm *vm, Object *proxy, Key key, Descriptor *descriptor)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(getOwnPropertyDescriptor)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED ? object_get_own(vm, trap.target, key, descriptor)
                                                            : checked_get_own(vm, &trap, key, descriptor));
}

static Answer checked_define(Vm *vm, const Trap *trap, Key key, const Descriptor *descriptor)
{
    Answer done = truth_of(call3(vm, trap->function, trap->handler, object_value(trap->target),
                                 key_to_value(vm, key), descriptor_to_value(vm, descriptor)));
    if (done != ANSWER_YES)
        return done;
    Actual actual;
    return read_actual(vm, trap, key, &actual) ? check_descriptor(vm, trap, key, descriptor, &actual)
                                               : ANSWER_THROWN;
}

static Answer proxy_define(Vm *vm, Object *proxy, Key key, const Descriptor *descriptor)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(defineProperty)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED ? object_define(vm, trap.target, key, descriptor)
                                                            : checked_define(vm, &trap, key, descriptor));
}

static Answer checked_has(Vm *vm, const Trap *trap, Key key)
{
    Answer found = truth_of(call_trap_with(vm, trap, key_to_value(vm, key)));
    return found != ANSWER_NO || check_absence(vm, trap, key) ? found : ANSWER_THROWN;
}

static Answer proxy_has(Vm *vm, Object *proxy, Key key)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(has)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED ? object_has(vm, trap.target, key)
                                                            : checked_has(vm, &trap, key));
}

/* Whether the target has a property under `key` that can never change. */
static Answer find_constant(Vm *vm, const Trap *trap, Key key, Descriptor *actual)
{
    Answer found = object_get_own(vm, trap->target, key, actual);
    return found == ANSWER_YES ? (Answer) !(actual->attributes & PROPERTY_HIDDEN) : found;
}

static Value checked_get(Vm *vm, const Trap *trap, Key key, Value receiver)
{
    Value value =
        call3(vm, trap->function, trap->handler, object_value(trap->target), key_to_value(vm, key), receiver);
    Descriptor actual;
    Answer constant = is_thrown(value) ? ANSWER_THROWN : find_constant(vm, trap, key, &actual);
    if (constant != ANSWER_YES)
        return constant == ANSWER_NO ? value : THROWN;
    if (is_accessor_descriptor(&actual) ? actual.getter != UNDEFINED || value == UNDEFINED
                                        : same_value(vm, value, actual.value))
        return value;
    return answer_value(
        trap_violation(vm, trap, key, "did not return the value that is fixed in the proxy target"));
}

static Value proxy_get(Vm *vm, Object *proxy, Key key, Value receiver)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(get)))
        return THROWN;
    return trap_close_value(vm, trap.function == UNDEFINED ? object_get_for(vm, trap.target, key, receiver)
                                                           : checked_get(vm, &trap, key, receiver));
}

static Answer checked_set(Vm *vm, const Trap *trap, Key key, Value value, Value receiver)
{
    Value arguments[] = { object_value(trap->target), key_to_value(vm, key), value, receiver };
    Answer done = truth_of(call_function(vm, trap->function, trap->handler, arguments, COUNT_OF(arguments)));
    if (done != ANSWER_YES)
        return done;
    Descriptor actual;
    Answer constant = find_constant(vm, trap, key, &actual);
    if (constant != ANSWER_YES)
        return constant == ANSWER_NO ? ANSWER_YES : ANSWER_THROWN;
    if (is_accessor_descriptor(&actual) ? actual.setter != UNDEFINED : same_value(vm, value, actual.value))
        return ANSWER_YES;
    return trap_violation(vm, trap, key, "returned truish but the value is fixed in the proxy target");
}

static Answer proxy_set(Vm *vm, Object *proxy, Key key, Value value, Value receiver)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(set)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED
                                     ? object_set_for(vm, trap.target, key, value, receiver)
                                     : checked_set(vm, &trap, key, value, receiver));
}

static Answer checked_delete(Vm *vm, const Trap *trap, Key key)
{
    Answer done = truth_of(call_trap_with(vm, trap, key_to_value(vm, key)));
    return done != ANSWER_YES || check_absence(vm, trap, key) ? done : ANSWER_THROWN;
}

static Answer proxy_delete(Vm *vm, Object *proxy, Key key)
{
    Trap trap;
    if (!trap_open(vm, &trap, proxy, ATOM(deleteProperty)))
        return ANSWER_THROWN;
    return trap_close_answer(vm, trap.function == UNDEFINED ? object_delete(vm, trap.target, key)
                                                            : checked_delete(vm, &trap, key));
}

const Exotic proxy_exotic = {
    .get_own = proxy_get_own,
    .define = proxy_define,
    .has = proxy_has,
    .get = proxy_get,
    .set = proxy_set,
    .remove = proxy_delete,
    .own_keys = proxy_own_keys,
    .get_prototype = proxy_get_prototype,
    .set_prototype = proxy_set_prototype,
    .is_extensible = proxy_is_extensible,
    .prevent_extensions = proxy_prevent_extensions,
};
