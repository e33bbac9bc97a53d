/* The decimal digits of a double: the fewest that identify it, or all of them. */
#pragma once

#include "base/base.h"

/* The magnitude of a finite double, as significand × 2^exponent. */
typedef struct Binary {
    uint64_t significand;
    int exponent;
} Binary;

enum {
    DOUBLE_FRACTION_BITS = 52,
    DOUBLE_LOWEST_EXPONENT = -1074
};

static inline Binary binary_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t hidden_bit = (uint64_t)1 << DOUBLE_FRACTION_BITS;
    int biased = (int)(bits >> DOUBLE_FRACTION_BITS) & 0x7FF;
    if (biased == 0)
        return (Binary){ bits & (hidden_bit - 1), DOUBLE_LOWEST_EXPONENT };
    return (Binary){ (bits & (hidden_bit - 1)) | hidden_bit, biased - 1 + DOUBLE_LOWEST_EXPONENT };
}

/* The double nearest to (significand + a little, if `inexact`) × 2^exponent. The top bit must be set. */
double binary_round(uint64_t significand, int64_t exponent, bool inexact);

/* significand × 10^exponent, where the significand doesn't end in 0. */
typedef struct ShortDecimal {
    uint64_t significand;
    int exponent;
} ShortDecimal;

/* Of the shortest decimals that read back as this finite, non-zero magnitude, the nearest. */
ShortDecimal decimal_shortest(double number);

enum {
    DECIMAL_CAPACITY = 784
};

/* 0.DIGITS × 10^point, in ASCII. Neither end of the digits is 0, so zero has none. */
typedef struct Decimal {
    int count;
    int point;
    char *digits;
} Decimal;

/* A Decimal with room for any expansion, until the end of the enclosing block. */
#define ROOMY_DECIMAL(name)               \
    char name##_digits[DECIMAL_CAPACITY]; \
    Decimal name = { .digits = name##_digits }

/* Every digit of a double, or of the midpoint of two. */
void decimal_expand(Binary binary, Decimal *decimal);
/* Keeps the first `count` digits, which may be none or fewer, and adds one to the last of them if `up`. */
void decimal_cut(Decimal *decimal, int count, bool up);

/* The digit at any position, counted from the first that is stored. */
static inline char decimal_digit(const Decimal *decimal, int index)
{
    return index >= 0 && index < decimal->count ? decimal->digits[index] : '0';
}

extern const uint64_t small_powers_of_ten[20];

/* How many digits an integer has. Zero has one. */
static inline int digit_count(uint64_t integer)
{
    int estimate = (64 - __builtin_clzll(integer | 1)) * 1233 >> 12;
    return estimate + ((integer | 1) >= small_powers_of_ten[estimate]);
}

/* Writes the last `count` digits of an integer, with leading zeros. */
void write_digits(char *out, uint64_t integer, int count);

/* The leading 128 bits of each power of ten, rounded down. They are exact from 10^0 to 10^55. */
typedef struct PowerOfTen {
    uint64_t high, low;
} PowerOfTen;

enum {
    FIRST_POWER_OF_TEN = -342,
    LAST_POWER_OF_TEN = 324,
    LAST_EXACT_POWER_OF_TEN = 55
};

extern const PowerOfTen powers_of_ten[LAST_POWER_OF_TEN - FIRST_POWER_OF_TEN + 1];

/* floor(log2(10^exponent)), over the table's range. */
static inline int log2_of_power_of_ten(int exponent)
{
    return exponent * 1741647 >> 19;
}
