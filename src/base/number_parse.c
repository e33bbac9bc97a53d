/* Reads numbers, correctly rounded, in three steps of rising cost.
 *
 * When the digits and the power of ten are both exact doubles, one operation rounds them (Clinger). Otherwise
 * the first 19 digits times 128 bits of the power bound the value closely (Eisel and Lemire). If the two
 * bounds round apart, the text is compared with every digit of the midpoint between them.
 */
#include <math.h>

#include "base/decimal.h"
#include "base/limbs.h"
#include "base/number_text.h"
#include "base/utf.h"

enum {
    EXACT_DIGITS = 19,
    LAST_FINITE_POWER = 308,
    PIECE = 4096,
    FUEL_PER_EXPANSION = 5000
};

static const double exact_powers[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

/* Rounds a bound on mantissa × 10^exponent: from below if `margin` is 0, and from above if it is 2. */
static double round_bound(uint64_t mantissa, int exponent, unsigned margin)
{
    PowerOfTen power = powers_of_ten[exponent - FIRST_POWER_OF_TEN];
    int shift = __builtin_clzll(mantissa);
    mantissa <<= shift;
    __uint128_t product =
        (__uint128_t)mantissa * power.high + (((__uint128_t)mantissa * power.low) >> 64) + margin;
    if (!(product >> 127)) {
        product <<= 1;
        shift++;
    }
    return binary_round((uint64_t)(product >> 64), log2_of_power_of_ten(exponent) + 1 - shift,
                        (uint64_t)product != 0);
}

/* Compares text that starts with its first significant digit, and may hold a point, with the same digits of
 * a decimal. */
static int compare_digits(Meter *meter, Text text, const Decimal *decimal)
{
    int index = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (meter)
            meter_spend(meter, 2);
        if (text.data[i] == '.')
            continue;
        if (text.data[i] != decimal_digit(decimal, index))
            return text.data[i] - decimal_digit(decimal, index);
        index += index < decimal->count;
    }
    return index < decimal->count ? -1 : 0;
}

/* Chooses between `below` and the next double, for the value 0.DIGITS × 10^point. */
static COLD double settle(Meter *meter, double below, Text digits, int point)
{
    if (meter)
        meter_spend(meter, FUEL_PER_EXPANSION);
    Binary binary = binary_of(below);
    ROOMY_DECIMAL(midpoint);
    decimal_expand((Binary){ 2 * binary.significand + 1, binary.exponent - 1 }, &midpoint);
    int order = point != midpoint.point ? point - midpoint.point : compare_digits(meter, digits, &midpoint);
    return order > 0 || (order == 0 && (binary.significand & 1)) ? nextafter(below, INFINITY) : below;
}

double number_from_parts(uint64_t mantissa, int exponent)
{
    int last_exact = (int)COUNT_OF(exact_powers) - 1;
    if (likely(mantissa <= (uint64_t)1 << 53 && exponent >= -last_exact && exponent <= last_exact)) {
        double exact = (double)(int64_t)mantissa;
        return exponent < 0 ? exact / exact_powers[-exponent] : exact * exact_powers[exponent];
    }
    if (mantissa == 0 || exponent < FIRST_POWER_OF_TEN)
        return 0;
    if (exponent > LAST_FINITE_POWER)
        return INFINITY;

    double below = round_bound(mantissa, exponent, 0);
    if (likely(below == round_bound(mantissa, exponent, 2)))
        return below;
    char digits[NUMBER_TEXT_CAPACITY];
    int count = digit_count(mantissa);
    write_digits(digits, mantissa, count);
    return settle(NULL, below, (Text){ digits, (size_t)count }, count + exponent);
}

static inline bool is_digit(char character)
{
    return (unsigned)(character - '0') < 10;
}

/* Passes a run of digits, and adds them to `*value`, which wraps if there are too many. */
static inline const char *read_digits(Meter *meter, const char *cursor, const char *end, uint64_t *value)
{
    uint64_t total = *value;
    for (;;) {
        const char *stop = end - cursor > PIECE ? cursor + PIECE : end;
        for (; cursor < stop && is_digit(*cursor); cursor++)
            total = total * 10 + (uint64_t)(*cursor - '0');
        if (likely(cursor < stop || cursor == end))
            break;
        meter_spend(meter, PIECE);
    }
    *value = total;
    return cursor;
}

/* Passes an exponent if there is a whole one. Its value stops growing far beyond any text's length. */
static const char *read_exponent(Meter *meter, const char *start, const char *end, int64_t *exponent)
{
    const char *cursor = start + 1;
    bool negative = cursor < end && *cursor == '-';
    cursor += negative || (cursor < end && *cursor == '+');
    if (cursor == end || !is_digit(*cursor))
        return start;
    int64_t value = 0;
    for (; cursor < end && is_digit(*cursor); cursor++) {
        meter_spend(meter, 2);
        if (value < (int64_t)1 << 56)
            value = value * 10 + (*cursor - '0');
    }
    *exponent += negative ? -value : value;
    return cursor;
}

static int clamp_exponent(int64_t exponent)
{
    return (int)MAX(MIN(exponent, 1000), -1000);
}

/* The integer of `count` digits in `digits`, which may hold a point, × 10^exponent. */
static NOINLINE double from_many_digits(Meter *meter, Text digits, int64_t count, int64_t exponent)
{
    for (; digits.length > 0 && (*digits.data == '0' || *digits.data == '.');
         digits.data++, digits.length--) {
        meter_spend(meter, 2);
        count -= *digits.data == '0';
    }
    uint64_t mantissa = 0;
    int taken = 0;
    for (const char *cursor = digits.data; taken < MIN(count, EXACT_DIGITS); cursor++) {
        if (*cursor != '.') {
            mantissa = mantissa * 10 + (uint64_t)(*cursor - '0');
            taken++;
        }
    }
    int scale = clamp_exponent(exponent + count - taken);
    double below = number_from_parts(mantissa, scale);
    if (taken == count || below == number_from_parts(mantissa + 1, scale))
        return below;
    return settle(meter, below, digits, scale + taken);
}

size_t number_from_decimal(Meter *meter, const char *text, size_t length, double *number)
{
    const char *end = text + length;
    uint64_t mantissa = 0;
    const char *cursor = read_digits(meter, text, end, &mantissa);
    int64_t count = cursor - text;
    int64_t exponent = 0;
    if (cursor < end && *cursor == '.') {
        const char *fraction = cursor + 1;
        cursor = read_digits(meter, fraction, end, &mantissa);
        count += cursor - fraction;
        exponent = fraction - cursor;
    }
    if (count == 0)
        return 0;
    Text digits = { text, (size_t)(cursor - text) };
    if (cursor < end && (*cursor | 0x20) == 'e')
        cursor = read_exponent(meter, cursor, end, &exponent);
    *number = likely(count <= EXACT_DIGITS) ? number_from_parts(mantissa, clamp_exponent(exponent))
                                            : from_many_digits(meter, digits, count, exponent);
    return (size_t)(cursor - text);
}

size_t number_from_radix(Meter *meter, const char *text, size_t length, unsigned radix, double *number)
{
    Limb limbs[1024 / LIMB_BITS + 1]; /* a number that reaches the last one is infinite */
    size_t at = 0;
    limbs[0] = 0;
    for (unsigned digit; at < MIN(length, 12) && (digit = digit_value((uint8_t)text[at])) < radix; at++)
        limbs[0] = limbs[0] * radix + digit;
    if (at < 12) { /* twelve digits of any radix fit in 63 bits */
        *number = (double)(int64_t)limbs[0];
        return at;
    }
    size_t count = limbs[0] != 0;
    for (unsigned digit; at < length && (digit = digit_value((uint8_t)text[at])) < radix; at++) {
        meter_spend(meter, 4 + count);
        if (count == COUNT_OF(limbs))
            continue;
        limbs[count] = limbs_scale(limbs, limbs, count, radix, digit);
        count += limbs[count] != 0;
    }
    *number = limbs_to_double(limbs, count, 0);
    return at;
}
