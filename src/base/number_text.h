/* Doubles to and from decimal text, exactly, with no use of the C library's locale. */
#pragma once

#include "base/meter.h"

enum {
    NUMBER_TEXT_CAPACITY = 32
};

/* Each writes fewer than NUMBER_TEXT_CAPACITY bytes, with no terminator, and returns how many. */
size_t integer_to_text(int64_t integer, char *out);
/* Number::toString in radix 10: the shortest text that reads back the same. */
size_t number_to_text(double number, char *out);

enum {
    NUMBER_MAX_DIGITS = 100,
    NUMBER_ROUNDED_CAPACITY = 128,
    NUMBER_RADIX_CAPACITY = 1088
};

/* toFixed, toExponential and toPrecision of a finite number, in under NUMBER_ROUNDED_CAPACITY bytes. They
 * round the exact value, ties away from zero. Negative `fraction_digits` means as many as it takes. */
size_t number_to_fixed(double number, int fraction_digits, char *out);
size_t number_to_exponential(double number, int fraction_digits, char *out);
size_t number_to_precision(double number, int precision, char *out);
/* A finite number in a radix from 2 to 36, in under NUMBER_RADIX_CAPACITY bytes. */
size_t number_to_radix(double number, unsigned radix, char *out);

static inline char digit_character(unsigned digit)
{
    return "0123456789abcdefghijklmnopqrstuvwxyz"[digit];
}

/* Reads the longest prefix of the form `digits [. digits] [e [sign] digits]`, where either of the first
 * two runs of digits may be empty, and rounds it correctly. Returns its length, or 0 if there is none. */
size_t number_from_decimal(Meter *meter, const char *text, size_t length, double *number);

/* The double nearest to mantissa × 10^exponent. */
double number_from_parts(uint64_t mantissa, int exponent);

/* Reads the longest prefix of digits in a radix from 2 to 36, and returns its length. */
size_t number_from_radix(Meter *meter, const char *text, size_t length, unsigned radix, double *number);
