/* What the parts of Proxy share. */
#pragma once

#include "builtins/object/object.h"

extern const Exotic proxy_exotic;

/* One use of a trap. The target and handler are those of that moment: the trap may revoke the proxy. */
typedef struct Trap {
    Key name;
    Object *target;
    Value handler;
    Value function; /* undefined if the handler has none */
} Trap;

/* Finds the trap, and enters a level of recursion, as a proxy's target and handler may be proxies too.
 * After a success, end with trap_close_value() or trap_close_answer(). */
CHECKED bool trap_open(Vm *vm, Trap *trap, Object *proxy, Key name);

static inline Value trap_close_value(Vm *vm, Value result)
{
    leave_recursion(vm);
    return result;
}

static inline Answer trap_close_answer(Vm *vm, Answer result)
{
    leave_recursion(vm);
    return result;
}

/* Throws the TypeError for a trap that broke an invariant. `key` is EMPTY if no property is concerned. */
Answer trap_violation(Vm *vm, const Trap *trap, Key key, const char *fault) COLD;

CHECKED bool proxy_own_keys(Vm *vm, Object *proxy, ValueList *keys);
