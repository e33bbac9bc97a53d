/* The global scope: the global object, and in front of it the `let`, `const` and `class` bindings of scripts.
 */
#pragma once

#include "runtime/cache.h"

/* The binding's slot if the cache knows it, else NULL. It may hold EMPTY. */
static ALWAYS_INLINE Value *cached_global(const Cache *cache)
{
    const Object *scope = cache->holder;
    return likely(scope && scope->shape == cache->own) ? &scope->slots[cache->own_slot] : NULL;
}

/* The instructions of the same names. */
CHECKED Value get_global(Vm *vm, Cache *cache, bool must_exist);
CHECKED bool set_global(Vm *vm, Cache *cache, Value value);
CHECKED Value has_global(Vm *vm, Key name);
CHECKED Value delete_global(Vm *vm, Key name);
CHECKED bool declare_global(Vm *vm, Key name, unsigned declaration, const Value *operand);
CHECKED Answer scope_has(Vm *vm, Object *scope, Key name);

Value throw_uninitialized(Vm *vm, Key name) COLD;
