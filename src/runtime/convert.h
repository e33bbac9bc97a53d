/* The standard's type conversions. All that take a Vm and can fail can also run script. */
#pragma once

#include "runtime/atom.h"

typedef enum PrimitiveHint {
    HINT_DEFAULT,
    HINT_NUMBER,
    HINT_STRING,
} PrimitiveHint;

CHECKED Value to_primitive(Vm *vm, Value value, PrimitiveHint hint);
CHECKED Value ordinary_to_primitive(Vm *vm, Object *object, PrimitiveHint hint);

bool to_boolean_slowly(Value value);

static inline bool to_boolean(Value value)
{
    if (is_boolean(value))
        return value == TRUE_VALUE;
    if (is_int(value))
        return as_int(value) != 0;
    return is_object(value) || (!is_nullish(value) && to_boolean_slowly(value));
}

/* A number or a BigInt. */
CHECKED Value to_numeric(Vm *vm, Value value);
CHECKED bool to_number_slowly(Vm *vm, Value value, double *number);

CHECKED static inline bool to_number(Vm *vm, Value value, double *number)
{
    if (unlikely(!is_number(value)))
        return to_number_slowly(vm, value, number);
    *number = as_number(value);
    return true;
}

double string_to_number(Vm *vm, const String *string);
int32_t large_double_to_int32(double number);

static inline int32_t double_to_int32(double number)
{
    if (likely(__builtin_fabs(number) < 0x1p63))
        return (int32_t)(uint32_t)(int64_t)number;
    return large_double_to_int32(number);
}

CHECKED bool to_int32(Vm *vm, Value value, int32_t *integer);
CHECKED bool to_uint32(Vm *vm, Value value, uint32_t *integer);
CHECKED bool to_integer_or_infinity(Vm *vm, Value value, double *integer);
CHECKED bool to_length(Vm *vm, Value value, int64_t *length);
/* `what` completes the RangeError's message, "Invalid <what>". */
CHECKED bool to_index(Vm *vm, Value value, const char *what, int64_t *index);
/* An argument of slice() and its kin: from the end if negative, clamped to [0, length], `absent` if
 * undefined. */
CHECKED bool to_relative_index(Vm *vm, Value value, int64_t length, int64_t absent, int64_t *index);
CHECKED BigInt *to_bigint(Vm *vm, Value value);

String *number_to_string(Vm *vm, double number);
CHECKED String *to_string_slowly(Vm *vm, Value value);

/* The result is flat. */
CHECKED static inline String *to_string(Vm *vm, Value value)
{
    return likely(is_string(value)) ? flat_string(vm, value) : to_string_slowly(vm, value);
}

CHECKED Key to_key_slowly(Vm *vm, Value value);

/* ToPropertyKey, or THROWN. */
CHECKED static inline Key to_key(Vm *vm, Value value)
{
    Key key = ready_key(value);
    return likely(key != EMPTY) ? key : to_key_slowly(vm, value);
}

/* Wraps a primitive in a Wrapper (object.h). */
CHECKED Object *to_object(Vm *vm, Value value);
/* `value` is a primitive, but not null or undefined. */
Object *wrapper_new(Vm *vm, Value value, Object *prototype);
