/* What the parts of Promise share. */
#pragma once

#include "runtime/promise_capability.h"
#include "runtime/runtime.h"

/* Invoke(promise, "then", …) with two handlers. */
CHECKED Value invoke_then(Vm *vm, Value promise, Value on_fulfilled, Value on_rejected);

Value promise_static_resolve(Vm *vm, Args args);

/* The methods of combinators.c. */
Value promise_all(Vm *vm, Args args);
Value promise_all_settled(Vm *vm, Args args);
Value promise_any(Vm *vm, Args args);
Value promise_race(Vm *vm, Args args);
