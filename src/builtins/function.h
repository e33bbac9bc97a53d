/* What Function.prototype shares with Reflect. */
#pragma once

#include "runtime/runtime.h"

/* Calls `function` with the elements of an array-like as its arguments. */
CHECKED Value apply_function(Vm *vm, Value function, Value receiver, Value array_like);
