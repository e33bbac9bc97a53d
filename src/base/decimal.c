/* The shortest digits come from Giulietti's Schubfach method. The reals that round to a double form an
 * interval. Scaled by the right power of ten, it holds at least one integer and at most one multiple of ten,
 * so four candidates settle the answer, and 128 bits of that power are enough to place them.
 */
#include "base/decimal.h"

#include <math.h>

const uint64_t small_powers_of_ten[20] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

#define PAIRS(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
static const char digit_pairs[] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4") PAIRS("5") PAIRS("6")
    PAIRS("7") PAIRS("8") PAIRS("9");

void write_digits(char *out, uint64_t integer, int count)
{
    for (; count >= 4; count -= 4, integer /= 10000) {
        uint32_t four = (uint32_t)(integer % 10000);
        memcpy(out + count - 4, digit_pairs + 2 * (size_t)(four / 100), 2);
        memcpy(out + count - 2, digit_pairs + 2 * (size_t)(four % 100), 2);
    }
    if (count >= 2) {
        memcpy(out + count - 2, digit_pairs + 2 * (integer % 100), 2);
        integer /= 100;
    }
    if (count & 1)
        out[0] = (char)('0' + integer % 10);
}

double binary_round(uint64_t significand, int64_t exponent, bool inexact)
{
    int64_t dropped = MAX(63 - DOUBLE_FRACTION_BITS, DOUBLE_LOWEST_EXPONENT - exponent);
    if (dropped > 64)
        return 0;
    int64_t biased = exponent + dropped - DOUBLE_LOWEST_EXPONENT;
    if (biased >= 0x7FE)
        return INFINITY;
    uint64_t kept = significand >> 1 >> (dropped - 1);
    uint64_t rest = significand << (64 - dropped);
    uint64_t half = (uint64_t)1 << 63;
    kept += rest > half || (rest == half && (inexact || (kept & 1)));

    /* The hidden bit, and any carry out of the fraction, add to the exponent as they should. */
    uint64_t bits = ((uint64_t)biased << DOUBLE_FRACTION_BITS) + kept;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* The top word of the product, made odd if it is inexact, which keeps every comparison below true. */
static inline uint64_t scale(PowerOfTen power, uint64_t factor)
{
    __uint128_t product = (__uint128_t)power.high * factor + (((__uint128_t)power.low * factor) >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

static ALWAYS_INLINE void drop_zeros(ShortDecimal *decimal, uint64_t power, int zeros)
{
    if (decimal->significand % power == 0) {
        decimal->significand /= power;
        decimal->exponent += zeros;
    }
}

static ShortDecimal without_trailing_zeros(ShortDecimal decimal)
{
    if (decimal.significand % 10 != 0)
        return decimal;
    drop_zeros(&decimal, 10, 1);
    drop_zeros(&decimal, 100000000, 8);
    drop_zeros(&decimal, 10000, 4);
    drop_zeros(&decimal, 100, 2);
    drop_zeros(&decimal, 10, 1);
    return decimal;
}

ShortDecimal decimal_shortest(double number)
{
    Binary binary = binary_of(number);
    /* Just above a power of two, the double below is half as far away as the one above. */
    bool lopsided =
        binary.significand == (uint64_t)1 << DOUBLE_FRACTION_BITS && binary.exponent > DOUBLE_LOWEST_EXPONENT;
    int exponent = (binary.exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22; /* log10 of the width */
    int shift = binary.exponent + log2_of_power_of_ten(-exponent) + 1;
    PowerOfTen power = powers_of_ten[-exponent - FIRST_POWER_OF_TEN];
    power.low += (unsigned)-exponent > LAST_EXACT_POWER_OF_TEN; /* rounds up; no entry carries */

    /* These are in quarters of 10^exponent. An odd significand doesn't own the ends of its interval. */
    uint64_t open = binary.significand & 1;
    uint64_t lowest = scale(power, (4 * binary.significand - 2 + lopsided) << shift) + open;
    uint64_t middle = scale(power, 4 * binary.significand << shift);
    uint64_t highest = scale(power, (4 * binary.significand + 2) << shift) - open;

    uint64_t units = middle / 4;
    uint64_t tens = units / 10;
    bool below_fits = lowest <= 40 * tens;
    bool above_fits = 40 * tens + 40 <= highest;
    if (tens > 0 && below_fits != above_fits)
        return without_trailing_zeros((ShortDecimal){ tens + above_fits, exponent + 1 });

    below_fits = lowest <= 4 * units;
    above_fits = 4 * units + 4 <= highest;
    bool above_is_nearer = middle + (units & 1) > 4 * units + 2;
    units += below_fits != above_fits ? above_fits : above_is_nearer;
    return without_trailing_zeros((ShortDecimal){ units, exponent });
}

enum {
    GROUP_DIGITS = 9,
    GROUP_BASE = 1000000000
};

/* An integer in groups of nine digits, lowest first. */
typedef struct Groups {
    int count;
    uint32_t values[DECIMAL_CAPACITY / GROUP_DIGITS];
} Groups;

static void multiply_add(Groups *groups, uint32_t factor, uint64_t carry)
{
    for (int i = 0; i < groups->count; i++) {
        carry += (uint64_t)groups->values[i] * factor;
        groups->values[i] = (uint32_t)(carry % GROUP_BASE);
        carry /= GROUP_BASE;
    }
    for (; carry > 0; carry /= GROUP_BASE)
        groups->values[groups->count++] = (uint32_t)(carry % GROUP_BASE);
}

void decimal_expand(Binary binary, Decimal *decimal)
{
    decimal->count = decimal->point = 0;
    Groups groups;
    groups.count = 0;
    multiply_add(&groups, 1, binary.significand);
    if (groups.count == 0)
        return;
    for (int twos = binary.exponent; twos > 0; twos -= 31)
        multiply_add(&groups, 1U << MIN(twos, 31), 0);
    /* Halving is multiplying by five and moving the point. */
    for (int fives = -binary.exponent; fives > 0; fives -= 13)
        multiply_add(&groups, (uint32_t)(small_powers_of_ten[MIN(fives, 13)] >> MIN(fives, 13)), 0);

    for (int i = groups.count - 1; i >= 0; i--) {
        int count = decimal->count == 0 ? digit_count(groups.values[i]) : GROUP_DIGITS;
        write_digits(decimal->digits + decimal->count, groups.values[i], count);
        decimal->count += count;
    }
    decimal->point = decimal->count + MIN(binary.exponent, 0);
    decimal_cut(decimal, decimal->count, false);
}

void decimal_cut(Decimal *decimal, int count, bool up)
{
    if (count > decimal->count)
        return;
    int kept = count;
    while (kept > 0 && decimal->digits[kept - 1] == (up ? '9' : '0'))
        kept--;
    decimal->count = MAX(kept, 0);
    if (up && kept > 0) {
        decimal->digits[kept - 1]++;
    } else if (up) {
        decimal->digits[decimal->count++] = '1';
        decimal->point += 1 - kept;
    }
}
