/* Unsigned integers as arrays of 64-bit limbs, lowest first: the loops that make a single pass.
 *
 * Nothing here is metered, so callers bound the counts or pay first. `out` may be the same as an input.
 */
#pragma once

#include "base/base.h"

typedef uint64_t Limb;
typedef __uint128_t DoubleLimb;

enum {
    LIMB_BITS = 64
};

/* The count without leading zeros. */
static inline size_t limbs_trim(const Limb *limbs, size_t count)
{
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    return count;
}

/* Of a trimmed number. */
static inline size_t limbs_bit_length(const Limb *limbs, size_t count)
{
    return count ? count * LIMB_BITS - (size_t)__builtin_clzll(limbs[count - 1]) : 0;
}

/* (high, low) ÷ divisor, where high < divisor. */
static inline Limb limb_divide(Limb high, Limb low, Limb divisor, Limb *remainder)
{
    Limb quotient;
#ifdef __x86_64__
    __asm__("divq %4" : "=a"(quotient), "=d"(*remainder) : "0"(low), "1"(high), "rm"(divisor) : "cc");
#else
    quotient = (Limb)(((DoubleLimb)high << LIMB_BITS | low) / divisor);
    *remainder = low - quotient * divisor;
#endif
    return quotient;
}

int limbs_compare(const Limb *left, const Limb *right, size_t count);

/* Each returns what is carried or borrowed out of the top. Here left_count ≥ right_count. */
Limb limbs_add(Limb *out, const Limb *left, size_t left_count, const Limb *right, size_t right_count);
Limb limbs_subtract(Limb *out, const Limb *left, size_t left_count, const Limb *right, size_t right_count);
/* out = in × factor + carry */
Limb limbs_scale(Limb *out, const Limb *in, size_t count, Limb factor, Limb carry);
/* out ±= in × factor */
Limb limbs_add_scaled(Limb *out, const Limb *in, size_t count, Limb factor);
Limb limbs_subtract_scaled(Limb *out, const Limb *in, size_t count, Limb factor);
/* `bits` is under LIMB_BITS. */
Limb limbs_shift_left(Limb *out, const Limb *in, size_t count, unsigned bits);
void limbs_shift_right(Limb *out, const Limb *in, size_t count, unsigned bits);

/* Returns the remainder. */
Limb limbs_divide_by_limb(Limb *out, const Limb *in, size_t count, Limb divisor);

/* The double nearest to a trimmed number × 2^exponent. */
double limbs_to_double(const Limb *limbs, size_t count, int exponent);
