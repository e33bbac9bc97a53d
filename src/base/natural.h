/* Multiplying, dividing, printing and reading large unsigned integers, metered and in less than quadratic
 * time.
 *
 * Each pass over a number is paid for whole, so no count may be much above NATURAL_MAX_LIMBS.
 * No result may overlap an input.
 */
#pragma once

#include "base/limbs.h"
#include "base/meter.h"

enum {
    NATURAL_MAX_BITS = 1 << 24,
    NATURAL_MAX_LIMBS = NATURAL_MAX_BITS / LIMB_BITS
};

typedef struct Natural {
    const Limb *limbs;
    size_t count;
} Natural;

static inline Limb *limbs_allocate(Meter *meter, size_t count)
{
    return meter_allocate(meter, (count + 1) * sizeof(Limb));
}

/* Of trimmed numbers: negative, zero or positive. */
static inline int natural_compare(Natural left, Natural right)
{
    if (left.count != right.count)
        return left.count < right.count ? -1 : 1;
    return limbs_compare(left.limbs, right.limbs, left.count);
}

/* Writes left.count + right.count limbs. */
void natural_multiply(Meter *meter, Limb *out, Natural left, Natural right);

/* The divisor is trimmed, not zero, and no longer than the dividend. Writes dividend.count − divisor.count +
 * 1 limbs of quotient, and divisor.count of remainder. */
void natural_divide(Meter *meter, Limb *quotient, Limb *remainder, Natural dividend, Natural divisor);

/* At least as many as the number has in a radix from 2 to 36. */
size_t natural_digit_bound(Natural number, unsigned radix);
/* Writes exactly `length` digits, with leading zeros. The number is trimmed, and must fit. */
void natural_to_digits(Meter *meter, char *out, size_t length, Natural number, unsigned radix);

/* At least as many limbs as so many digits need. */
size_t natural_limb_bound(size_t length, unsigned radix);
/* Reads valid digits into that many zeroed limbs, and returns the trimmed count. */
size_t natural_from_digits(Meter *meter, Limb *out, Units digits, unsigned radix);
