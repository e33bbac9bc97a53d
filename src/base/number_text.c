/* Lays digits out as ECMAScript does. Reading is in number_parse.c. */
#include "base/number_text.h"

#include <float.h>
#include <math.h>

#include "base/decimal.h"
#include "base/limbs.h"

enum {
    LAST_PLAIN_POINT = 21,
    FIRST_PLAIN_POINT = -5
};

static char *put_sign(char *out, bool negative)
{
    *out = '-';
    return out + negative;
}

static char *put_integer(char *out, uint64_t integer)
{
    int count = digit_count(integer);
    write_digits(out, integer, count);
    return out + count;
}

static char *put_exponent(char *out, int exponent)
{
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    return put_integer(out, (uint64_t)(exponent < 0 ? -exponent : exponent));
}

/* integer ÷ 10^fraction_digits, with a digit before the point. */
static char *put_scaled(char *out, uint64_t integer, int fraction_digits)
{
    if (fraction_digits == 0)
        return put_integer(out, integer);
    int count = MAX(digit_count(integer), fraction_digits + 1);
    write_digits(out + 1, integer, count);
    char carried = '.';
    for (int i = count - fraction_digits; i >= 0; i--) {
        char digit = out[i];
        out[i] = carried;
        carried = digit;
    }
    return out + count + 1;
}

static char *put_short_exponential(char *out, ShortDecimal decimal)
{
    int fraction_digits = digit_count(decimal.significand) - 1;
    return put_exponent(put_scaled(out, decimal.significand, fraction_digits),
                        decimal.exponent + fraction_digits);
}

size_t integer_to_text(int64_t integer, char *out)
{
    uint64_t magnitude = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    return (size_t)(put_integer(put_sign(out, integer < 0), magnitude) - out);
}

size_t number_to_text(double number, char *out)
{
    if (fabs(number) < 0x1p53 && number == (double)(int64_t)number)
        return integer_to_text((int64_t)number, out);
    if (unlikely(!isfinite(number))) {
        Text name = isnan(number) ? TEXT("NaN") : number < 0 ? TEXT("-Infinity") : TEXT("Infinity");
        memcpy(out, name.data, name.length);
        return name.length;
    }

    char *end = put_sign(out, number < 0);
    /* An amount in hundredths. No two decimals of fifteen digits read as one double, so none is shorter. */
    int64_t hundredths = fabs(number) < 1e13 ? (int64_t)(fabs(number) * 100 + 0.5) : 0;
    if ((double)hundredths / 100 == fabs(number)) {
        end = put_integer(end, (uint64_t)hundredths / 100);
        *end++ = '.';
        write_digits(end, (uint64_t)hundredths % 100, 2);
        return (size_t)(end - out) + (end[1] == '0' ? 1 : 2);
    }

    ShortDecimal decimal = decimal_shortest(number);
    int point = digit_count(decimal.significand) + decimal.exponent;
    if (point < FIRST_PLAIN_POINT || point > LAST_PLAIN_POINT)
        return (size_t)(put_short_exponential(end, decimal) - out);
    end = put_scaled(end, decimal.significand, MAX(-decimal.exponent, 0));
    for (int i = 0; i < decimal.exponent; i++)
        *end++ = '0';
    return (size_t)(end - out);
}

static void round_half_up(Decimal *decimal, int count)
{
    decimal_cut(decimal, count, decimal_digit(decimal, count) >= '5');
}

/* Writes the digits with the point after the first `point` of them. */
static char *put_decimal(char *out, const Decimal *decimal, int point, int fraction_digits)
{
    for (int i = MIN(point - 1, 0); i < point + fraction_digits; i++) {
        if (i == point)
            *out++ = '.';
        *out++ = decimal_digit(decimal, i);
    }
    return out;
}

size_t number_to_fixed(double number, int fraction_digits, char *out)
{
    if (fabs(number) >= 1e21)
        return number_to_text(number, out);
    char *end = put_sign(out, number < 0);
    Binary binary = binary_of(number);

    /* Everyday amounts are exact in 128 bits. */
    if (fraction_digits < (int)COUNT_OF(small_powers_of_ten) && binary.exponent < 0) {
        __uint128_t scaled = (__uint128_t)binary.significand * small_powers_of_ten[fraction_digits];
        __uint128_t rounded = ((scaled >> MIN(-binary.exponent - 1, 127)) + 1) >> 1;
        if (rounded <= UINT64_MAX)
            return (size_t)(put_scaled(end, (uint64_t)rounded, fraction_digits) - out);
    }
    ROOMY_DECIMAL(decimal);
    decimal_expand(binary, &decimal);
    round_half_up(&decimal, decimal.point + fraction_digits);
    return (size_t)(put_decimal(end, &decimal, decimal.point, fraction_digits) - out);
}

static void round_to_precision(double number, int precision, Decimal *decimal)
{
    /* The shortest digits round as all of them would, unless they end just on a tie, or too many are wanted.
     */
    ShortDecimal shortest =
        isnormal(number) && precision <= DBL_DIG ? decimal_shortest(number) : (ShortDecimal){};
    int count = digit_count(shortest.significand);
    if (shortest.significand == 0 || (count == precision + 1 && shortest.significand % 10 == 5)) {
        decimal_expand(binary_of(number), decimal);
    } else {
        write_digits(decimal->digits, shortest.significand, count);
        decimal->count = count;
        decimal->point = count + shortest.exponent;
    }
    round_half_up(decimal, precision);
    if (number == 0)
        decimal->point = 1;
}

size_t number_to_exponential(double number, int fraction_digits, char *out)
{
    char *end = put_sign(out, number < 0);
    if (fraction_digits < 0)
        return (
            size_t)(put_short_exponential(end, number == 0 ? (ShortDecimal){} : decimal_shortest(number)) -
                    out);
    ROOMY_DECIMAL(decimal);
    round_to_precision(number, fraction_digits + 1, &decimal);
    return (size_t)(put_exponent(put_decimal(end, &decimal, 1, fraction_digits), decimal.point - 1) - out);
}

size_t number_to_precision(double number, int precision, char *out)
{
    char *end = put_sign(out, number < 0);
    ROOMY_DECIMAL(decimal);
    round_to_precision(number, precision, &decimal);
    if (decimal.point < FIRST_PLAIN_POINT || decimal.point > precision)
        return (size_t)(put_exponent(put_decimal(end, &decimal, 1, precision - 1), decimal.point - 1) - out);
    return (size_t)(put_decimal(end, &decimal, decimal.point, precision - decimal.point) - out);
}

/* Enough for the largest double, and for the fraction of the smallest. */
enum {
    DOUBLE_LIMBS = 18
};

static void set_shifted(Limb *limbs, uint64_t value, size_t shift)
{
    memset(limbs, 0, DOUBLE_LIMBS * sizeof *limbs);
    Limb *lowest = &limbs[shift / LIMB_BITS];
    lowest[1] = limbs_shift_left(lowest, &value, 1, shift % LIMB_BITS);
}

static char *put_radix_integer(char *out, double whole, unsigned radix)
{
    char digits[NUMBER_RADIX_CAPACITY];
    char *first = digits + sizeof digits;
    Limb rest = whole < 0x1p63 ? (Limb)whole : 0;
    if (whole >= 0x1p63) {
        Limb limbs[DOUBLE_LIMBS];
        Binary binary = binary_of(whole);
        set_shifted(limbs, binary.significand, (size_t)binary.exponent);
        for (size_t count = DOUBLE_LIMBS; (count = limbs_trim(limbs, count)) > 1;)
            *--first = digit_character((unsigned)limbs_divide_by_limb(limbs, limbs, count, radix));
        rest = limbs[0];
    }
    unsigned width = radix & (radix - 1) ? 0 : (unsigned)__builtin_ctz(radix);
    do {
        Limb quotient = width ? rest >> width : rest / radix;
        *--first = digit_character((unsigned)(rest - quotient * radix));
        rest = quotient;
    } while (rest > 0);
    size_t length = (size_t)(digits + sizeof digits - first);
    return (char *)memcpy(out, first, length) + length;
}

/* Writes digits until what is left is within the gap to the next double. All three numbers are fixed-point
 * fractions of `count` limbs. */
static char *put_radix_fraction(char *out, Binary binary, unsigned radix)
{
    Limb fraction[DOUBLE_LIMBS], slack_above[DOUBLE_LIMBS], slack_below[DOUBLE_LIMBS], sum[DOUBLE_LIMBS];
    size_t count = (size_t)(2 - binary.exponent + LIMB_BITS - 1) / LIMB_BITS;
    size_t unit = count * LIMB_BITS - (size_t)-binary.exponent;
    bool lopsided = binary.significand == (uint64_t)1 << DOUBLE_FRACTION_BITS;
    set_shifted(fraction, binary.significand, unit); /* the whole part lands past `count` */
    set_shifted(slack_above, 1, unit - 1);
    set_shifted(slack_below, 1, unit - 1 - lopsided);

    for (;;) {
        unsigned digit = (unsigned)limbs_scale(fraction, fraction, count, radix, 0);
        bool may_stop = limbs_scale(slack_below, slack_below, count, radix, 0) > 0 ||
                        limbs_compare(fraction, slack_below, count) < 0;
        bool may_round_up = limbs_scale(slack_above, slack_above, count, radix, 0) > 0 ||
                            (limbs_add(sum, fraction, count, slack_above, count) && limbs_trim(sum, count));
        /* Rounding up never carries: the digit before would then have been the last. */
        bool up = may_round_up && (!may_stop || fraction[count - 1] >> (LIMB_BITS - 1));
        *out++ = digit_character(digit + up);
        if (may_stop || may_round_up)
            return out;
    }
}

size_t number_to_radix(double number, unsigned radix, char *out)
{
    double whole = floor(fabs(number));
    char *end = put_radix_integer(put_sign(out, number < 0), whole, radix);
    if (whole != fabs(number)) {
        *end++ = '.';
        end = put_radix_fraction(end, binary_of(number), radix);
    }
    return (size_t)(end - out);
}
