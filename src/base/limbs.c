#include "base/limbs.h"

#include "base/decimal.h"

int limbs_compare(const Limb *left, const Limb *right, size_t count)
{
    while (count-- > 0) {
        if (left[count] != right[count])
            return left[count] < right[count] ? -1 : 1;
    }
    return 0;
}

Limb limbs_add(Limb *out, const Limb *left, size_t left_count, const Limb *right, size_t right_count)
{
    Limb carry = 0;
    size_t i = 0;
    for (; i < right_count; i++) {
        Limb sum;
        Limb first_carry = ckd_add(&sum, left[i], right[i]);
        carry = first_carry + ckd_add(&out[i], sum, carry);
    }
    for (; i < left_count && (carry || out != left); i++)
        carry = ckd_add(&out[i], left[i], carry);
    return carry;
}

Limb limbs_subtract(Limb *out, const Limb *left, size_t left_count, const Limb *right, size_t right_count)
{
    Limb borrow = 0;
    size_t i = 0;
    for (; i < right_count; i++) {
        Limb difference;
        Limb first_borrow = ckd_sub(&difference, left[i], right[i]);
        borrow = first_borrow + ckd_sub(&out[i], difference, borrow);
    }
    for (; i < left_count && (borrow || out != left); i++)
        borrow = ckd_sub(&out[i], left[i], borrow);
    return borrow;
}

/* left × right + addend, as two limbs. Compilers make better code of this than of a sum of double limbs. */
static ALWAYS_INLINE Limb multiply_add(Limb left, Limb right, Limb addend, Limb *high)
{
    DoubleLimb product = (DoubleLimb)left * right;
    Limb low = (Limb)product + addend;
    *high = (Limb)(product >> LIMB_BITS) + (low < addend);
    return low;
}

Limb limbs_scale(Limb *out, const Limb *in, size_t count, Limb factor, Limb carry)
{
    for (size_t i = 0; i < count; i++)
        out[i] = multiply_add(in[i], factor, carry, &carry);
    return carry;
}

Limb limbs_add_scaled(Limb *out, const Limb *in, size_t count, Limb factor)
{
    Limb carry = 0;
    for (size_t i = 0; i < count; i++) {
        Limb high;
        Limb low = multiply_add(in[i], factor, out[i], &high) + carry;
        out[i] = low;
        carry = high + (low < carry);
    }
    return carry;
}

Limb limbs_subtract_scaled(Limb *out, const Limb *in, size_t count, Limb factor)
{
    Limb borrow = 0;
    for (size_t i = 0; i < count; i++) {
        Limb low = multiply_add(in[i], factor, borrow, &borrow);
        borrow += out[i] < low;
        out[i] -= low;
    }
    return borrow;
}

Limb limbs_shift_left(Limb *out, const Limb *in, size_t count, unsigned bits)
{
    Limb carry = 0;
    for (size_t i = 0; i < count; i++) {
        Limb limb = in[i];
        out[i] = limb << bits | carry;
        carry = limb >> 1 >> (LIMB_BITS - 1 - bits);
    }
    return carry;
}

void limbs_shift_right(Limb *out, const Limb *in, size_t count, unsigned bits)
{
    for (size_t i = 0; i < count; i++) {
        Limb above = i + 1 < count ? in[i + 1] : 0;
        out[i] = in[i] >> bits | above << 1 << (LIMB_BITS - 1 - bits);
    }
}

Limb limbs_divide_by_limb(Limb *out, const Limb *in, size_t count, Limb divisor)
{
    Limb remainder = 0;
    while (count-- > 0)
        out[count] = limb_divide(remainder, in[count], divisor, &remainder);
    return remainder;
}

double limbs_to_double(const Limb *limbs, size_t count, int exponent)
{
    if (count == 0)
        return 0;
    DoubleLimb top = (DoubleLimb)limbs[count - 1] << LIMB_BITS | (count > 1 ? limbs[count - 2] : 0);
    top <<= __builtin_clzll(limbs[count - 1]);
    bool inexact = (Limb)top != 0 || (count > 2 && limbs_trim(limbs, count - 2) > 0);
    int64_t dropped_bits = (int64_t)limbs_bit_length(limbs, count) - LIMB_BITS;
    return binary_round((Limb)(top >> LIMB_BITS), dropped_bits + exponent, inexact);
}
