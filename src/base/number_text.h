/* Doubles to and from decimal text, exactly, with no use of the C library's locale. */
#pragma once

#include "base/meter.h"

enum { NUMBER_TEXT_CAPACITY = 32 };

/* Each writes fewer than NUMBER_TEXT_CAPACITY bytes, with no terminator, and returns how many. */
size_t integer_to_text(int64_t integer, char *out);
/* Number::toString in radix 10: the shortest text that reads back the same. */
size_t number_to_text(double number, char *out);

/* Reads the longest prefix of the form `digits [. digits] [e [sign] digits]`, where either of the first
 * two runs of digits may be empty, and rounds it correctly. Returns its length, or 0 if there is none. */
size_t number_from_decimal(Meter *meter, const char *text, size_t length, double *number);

/* The double nearest to mantissa × 10^exponent. */
double number_from_parts(uint64_t mantissa, int exponent);

/* Reads the longest prefix of digits in a radix from 2 to 36, and returns its length. */
size_t number_from_radix(Meter *meter, const char *text, size_t length, unsigned radix, double *number);
