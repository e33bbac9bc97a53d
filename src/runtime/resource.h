/* The resources of a `using` block or a DisposableStack: a list, latest first, held as one value. */
#pragma once

#include "runtime/coroutine.h"

/* What resource_pop() gives. */
enum {
    RESOURCE_METHOD,
    RESOURCE_VALUE,
    RESOURCE_IS_ASYNC,
    RESOURCE_PART_COUNT
};

/* Adds a resource whose method is already known. */
void resource_push(Vm *vm, Value *stack, Value method, Value value, bool async);
