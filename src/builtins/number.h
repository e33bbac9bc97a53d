/* What Number shares with BigInt. */
#pragma once

#include <math.h>

#include "runtime/bigint.h"
#include "runtime/runtime.h"

/* Number.isInteger. */
static inline bool is_whole_number(Value value)
{
    return is_int(value) ||
           (is_number(value) && isfinite(as_double(value)) && trunc(as_double(value)) == as_double(value));
}

/* The argument of toString(). */
CHECKED bool to_radix(Vm *vm, Value value, unsigned *radix);
