/* String.prototype's methods are in several files. Each has a table that includes the one before. */
#pragma once

#include "runtime/runtime.h"

extern const BuiltinObject string_access_methods, string_search_methods, string_pattern_methods,
    string_transform_methods, string_html_methods;

/* RequireObjectCoercible, for the receiver of String.prototype[method]. */
CHECKED bool require_receiver(Vm *vm, Value receiver, const char *method);

CHECKED String *coerce_receiver(Vm *vm, Value receiver, const char *method);

CHECKED static inline String *this_string(Vm *vm, Args args, const char *method)
{
    Value receiver = this_arg(args);
    return likely(is_string(receiver)) ? flat_string(vm, receiver) : coerce_receiver(vm, receiver, method);
}

/* ToIntegerOrInfinity, as far beyond every string's length as an int32_t reaches. */
CHECKED static inline bool to_position(Vm *vm, Value value, int32_t *position)
{
    if (likely(is_int(value))) {
        *position = as_int(value);
        return true;
    }
    double integer;
    if (!to_integer_or_infinity(vm, value, &integer))
        return false;
    *position = (int32_t)MAX(MIN(integer, INT32_MAX), INT32_MIN);
    return true;
}

/* The same, clamped to [0, length], and `absent` if undefined. */
CHECKED static inline bool to_clamped_position(Vm *vm, Value value, uint32_t length, uint32_t absent,
                                               uint32_t *index)
{
    int32_t position = (int32_t)absent;
    if (value != UNDEFINED && !to_position(vm, value, &position))
        return false;
    *index = MIN((uint32_t)MAX(position, 0), length);
    return true;
}

/* String.prototype [ Symbol.iterator ] ( ) */
Value string_iterate(Vm *vm, Args args);
