/* Long multiplication and division for short numbers. Above that, Karatsuba's multiplication, and a division
 * that estimates half of the quotient from the top half of the divisor (Burnikel and Ziegler), so that its
 * work is mostly multiplication. Each recursion halves its size, so none is deep.
 */
#include "base/natural.h"

enum {
    KARATSUBA_LIMBS = 32,
    RECURSIVE_DIVISION_LIMBS = 48,
    STACK_LIMBS = 64
};

static const Limb one = 1;

static void multiply_long(Meter *meter, Limb *out, Natural longer, Natural shorter)
{
    meter_spend(meter, longer.count);
    out[longer.count] = limbs_scale(out, longer.limbs, longer.count, shorter.limbs[0], 0);
    for (size_t i = 1; i < shorter.count; i++) {
        meter_spend(meter, longer.count);
        out[longer.count + i] = limbs_add_scaled(out + i, longer.limbs, longer.count, shorter.limbs[i]);
    }
}

/* Writes |low − high| in low.count limbs, and says whether the difference is negative. */
static bool absolute_difference(Limb *out, Natural low, Natural high)
{
    bool negative = limbs_trim(low.limbs, low.count) <= high.count &&
                    limbs_compare(low.limbs, high.limbs, high.count) < 0;
    if (negative) {
        memset(out + high.count, 0, (low.count - high.count) * sizeof *out);
        limbs_subtract(out, high.limbs, high.count, low.limbs, high.count);
    } else {
        limbs_subtract(out, low.limbs, low.count, high.limbs, high.count);
    }
    return negative;
}

static void multiply(Meter *meter, Limb *out, Natural left, Natural right, Limb *scratch);

/* The middle term is low × low + high × high − (left's low − high) × (right's low − high). */
static void multiply_karatsuba(Meter *meter, Limb *out, Natural left, Natural right, Limb *scratch)
{
    size_t half = (left.count + 1) / 2;
    size_t total = left.count + right.count;
    Natural left_low = { left.limbs, half }, left_high = { left.limbs + half, left.count - half };
    Natural right_low = { right.limbs, half }, right_high = { right.limbs + half, right.count - half };
    Limb *middle = scratch;
    scratch += 2 * half + 1;

    meter_spend(meter, total);
    bool adds = absolute_difference(out, left_low, left_high) !=
                absolute_difference(out + half, right_low, right_high);
    multiply(meter, middle, (Natural){ out, half }, (Natural){ out + half, half }, scratch);
    multiply(meter, out, left_low, right_low, scratch);
    multiply(meter, out + 2 * half, left_high, right_high, scratch);

    meter_spend(meter, 2 * total);
    middle[2 * half] = adds ? limbs_add(middle, out, 2 * half, middle, 2 * half)
                            : -limbs_subtract(middle, out, 2 * half, middle, 2 * half);
    limbs_add(middle, middle, 2 * half + 1, out + 2 * half, total - 2 * half);
    limbs_add(out + half, out + half, total - half, middle, MIN(2 * half + 1, total - half));
}

/* Cuts the longer factor into pieces as long as the shorter. */
static void multiply_in_pieces(Meter *meter, Limb *out, Natural longer, Natural shorter, Limb *scratch)
{
    memset(out, 0, shorter.count * sizeof *out);
    for (size_t done = 0; done < longer.count; done += shorter.count) {
        Natural piece = { longer.limbs + done, MIN(shorter.count, longer.count - done) };
        multiply(meter, scratch, shorter, piece, scratch + 2 * shorter.count);
        limbs_add(out + done, scratch, shorter.count + piece.count, out + done, shorter.count);
    }
}

/* left.count ≥ right.count > 0. Each level of recursion takes at most left.count + 2 limbs of scratch. */
static void multiply(Meter *meter, Limb *out, Natural left, Natural right, Limb *scratch)
{
    if (right.count < KARATSUBA_LIMBS)
        multiply_long(meter, out, left, right);
    else if (right.count <= (left.count + 1) / 2)
        multiply_in_pieces(meter, out, left, right, scratch);
    else
        multiply_karatsuba(meter, out, left, right, scratch);
}

void natural_multiply(Meter *meter, Limb *out, Natural left, Natural right)
{
    Natural longer = left.count >= right.count ? left : right;
    Natural shorter = left.count >= right.count ? right : left;
    if (shorter.count == 0) {
        meter_fill(meter, out, 0, longer.count * sizeof *out);
    } else if (shorter.count < KARATSUBA_LIMBS) {
        multiply_long(meter, out, longer, shorter);
    } else {
        Limb *scratch = limbs_allocate(meter, 2 * MIN(longer.count, 2 * shorter.count) + 128);
        multiply(meter, out, longer, shorter, scratch);
        meter_release(meter, scratch);
    }
}

/* The next two divide the divisor.count + `count` limbs of `rest` by a divisor of two limbs or more whose top
 * bit is set. They leave the remainder at the bottom of `rest`, write `count` limbs of the quotient, and
 * return the one above those, which is 0 or 1. */

static Limb estimate_quotient_limb(const Limb *top, Limb first, Limb second)
{
    if (top[0] >= first)
        return UINT64_MAX;
    Limb remainder;
    Limb estimate = limb_divide(top[0], top[-1], first, &remainder);
    return estimate - ((DoubleLimb)estimate * second > ((DoubleLimb)remainder << LIMB_BITS | top[-2]));
}

static Limb divide_long(Meter *meter, Limb *quotient, size_t count, Limb *rest, Natural divisor)
{
    size_t size = divisor.count;
    Limb highest = limbs_compare(rest + count, divisor.limbs, size) >= 0;
    if (highest)
        limbs_subtract(rest + count, rest + count, size, divisor.limbs, size);
    for (size_t i = count; i-- > 0;) {
        meter_spend(meter, FUEL_PER_STEP + size);
        Limb *window = rest + i;
        quotient[i] = estimate_quotient_limb(window + size, divisor.limbs[size - 1], divisor.limbs[size - 2]);
        /* The estimate is never too small, and at most two too large. */
        Limb top = window[size] - limbs_subtract_scaled(window, divisor.limbs, size, quotient[i]);
        for (; top != 0; quotient[i]--)
            top += limbs_add(window, window, size, divisor.limbs, size);
    }
    return highest;
}

static Limb divide(Meter *meter, Limb *quotient, size_t count, Limb *rest, Natural divisor)
{
    size_t size = divisor.count;
    if (count < RECURSIVE_DIVISION_LIMBS || size < RECURSIVE_DIVISION_LIMBS)
        return divide_long(meter, quotient, count, rest, divisor);
    if (count >= size) {
        size_t lower = count / 2;
        Limb highest = divide(meter, quotient + lower, count - lower, rest + lower, divisor);
        divide(meter, quotient, lower, rest, divisor);
        return highest;
    }

    size_t ignored = size - count;
    Limb highest =
        divide(meter, quotient, count, rest + ignored, (Natural){ divisor.limbs + ignored, count });
    Limb *product = limbs_allocate(meter, size);
    natural_multiply(meter, product, (Natural){ quotient, count }, (Natural){ divisor.limbs, ignored });
    Limb owed = limbs_subtract(rest, rest, size, product, size);
    meter_release(meter, product);
    if (highest)
        owed += limbs_subtract(rest + count, rest + count, ignored, divisor.limbs, ignored);
    while (owed > 0) {
        meter_spend(meter, size);
        highest -= limbs_subtract(quotient, quotient, count, &one, 1);
        owed -= limbs_add(rest, rest, size, divisor.limbs, size);
    }
    return highest;
}

void natural_divide(Meter *meter, Limb *quotient, Limb *remainder, Natural dividend, Natural divisor)
{
    meter_spend(meter, 4 * dividend.count);
    if (divisor.count == 1) {
        *remainder = limbs_divide_by_limb(quotient, dividend.limbs, dividend.count, divisor.limbs[0]);
        return;
    }
    Limb on_stack[STACK_LIMBS];
    size_t needed = divisor.count + dividend.count + 1;
    Limb *shifted = needed <= STACK_LIMBS ? on_stack : limbs_allocate(meter, needed);
    Limb *rest = shifted + divisor.count;
    unsigned shift = (unsigned)__builtin_clzll(divisor.limbs[divisor.count - 1]);
    limbs_shift_left(shifted, divisor.limbs, divisor.count, shift);
    rest[dividend.count] = limbs_shift_left(rest, dividend.limbs, dividend.count, shift);
    divide(meter, quotient, dividend.count - divisor.count + 1, rest, (Natural){ shifted, divisor.count });
    limbs_shift_right(remainder, rest, divisor.count, shift);
    if (shifted != on_stack)
        meter_release(meter, shifted);
}
