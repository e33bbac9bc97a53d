/* Integers of any size, as a sign and a magnitude. A result of more than 2^24 bits, which is about five
 * million digits, throws a RangeError. */
#pragma once

#include "runtime/operators.h"

enum {
    BIGINT_NEGATIVE = 1
};

struct BigInt {
    Cell cell;
    uint32_t length;  /* 0 for zero; the last limb is never 0 */
    uint64_t limbs[]; /* least significant first */
};

BigInt *bigint_from_int64(Vm *vm, int64_t integer);
BigInt *bigint_from_uint64(Vm *vm, uint64_t integer);
/* `number` is finite and whole. */
BigInt *bigint_from_double(Vm *vm, double number);
/* StringToBigInt: UNDEFINED if the text is not an integer. */
CHECKED Value bigint_parse(Vm *vm, Units text);

/* Modulo 2^64. */
uint64_t bigint_to_uint64(const BigInt *bigint);
double bigint_to_double(Vm *vm, const BigInt *bigint);
CHECKED String *bigint_to_string(Vm *vm, const BigInt *bigint, unsigned radix);

CHECKED Value bigint_binary(Vm *vm, BinaryOperator operation, BigInt *left, BigInt *right);
CHECKED Value bigint_negate(Vm *vm, BigInt *bigint);
CHECKED Value bigint_not(Vm *vm, BigInt *bigint);

/* BigInt.asIntN and asUintN. */
CHECKED Value bigint_wrap_signed(Vm *vm, BigInt *bigint, uint64_t bits);
CHECKED Value bigint_wrap_unsigned(Vm *vm, BigInt *bigint, uint64_t bits);

/* Negative, zero or positive. `number` is not NaN. */
int bigint_compare(Vm *vm, const BigInt *left, const BigInt *right);
int bigint_compare_double(Vm *vm, const BigInt *bigint, double number);
uint32_t bigint_hash(Vm *vm, const BigInt *bigint);
