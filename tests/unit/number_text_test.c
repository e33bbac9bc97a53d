/* The C library, in the C locale, is the reference. */
#include <math.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/number_text.h"
#include "plain_meter.h"

#ifndef ROUNDS
#define ROUNDS 20000
#endif

static char text[2048];

static const char *ended(size_t length)
{
    text[length] = 0;
    return text;
}

static double random_double(uint64_t *seed)
{
    for (;;) {
        uint64_t bits = next_random(seed) >> 1;
        double number;
        memcpy(&number, &bits, sizeof number);
        if (bits % 3 == 0)
            number = (double)(bits % 1000000007) / (double)small_powers_of_ten[next_random(seed) % 12];
        if (isfinite(number) && number != 0)
            return number;
    }
}

static void check_reads(const char *digits)
{
    Meter meter = plain_meter();
    double number = -1;
    char *end;
    double expected = strtod(digits, &end);
    assert_int_equal(number_from_decimal(&meter, digits, strlen(digits), &number), end - digits);
    if (end != digits && number != expected)
        fail_msg("%s read as %.17g", digits, number);
}

static void check_shortest(double number)
{
    assert_true(strtod(ended(number_to_text(number, text)), NULL) == number);
    check_reads(text);
    ShortDecimal decimal = decimal_shortest(number);
    int count = digit_count(decimal.significand);
    assert_true(decimal.significand % 10 != 0);
    char other[64];
    (void)snprintf(other, sizeof other, "%.*e", MAX(count - 2, 0), number);
    assert_true(count == 1 || strtod(other, NULL) != number);
    (void)snprintf(other, sizeof other, "%.*e", count - 1, number);
    if (strtod(other, NULL) == number)
        assert_memory_equal(other, ended(number_to_exponential(number, -1, text)), (size_t)count + 1);
}

static void lays_out_numbers(UNUSED void **state)
{
    const struct {
        double number;
        const char *text;
    } cases[] = { { -0.0, "0" },
                  { -1.5, "-1.5" },
                  { 1e21, "1e+21" },
                  { 1e20, "100000000000000000000" },
                  { 1e-6, "0.000001" },
                  { 1.25e-7, "1.25e-7" },
                  { 5e-324, "5e-324" },
                  { NAN, "NaN" },
                  { -INFINITY, "-Infinity" },
                  { 0.1 + 0.2, "0.30000000000000004" },
                  { 1e23, "1e+23" } };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(ended(number_to_text(cases[i].number, text)), cases[i].text);
    assert_string_equal(ended(integer_to_text(INT64_MIN, text)), "-9223372036854775808");
}

static void prints_the_shortest_digits(UNUSED void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++)
        check_shortest(random_double(&seed));
    for (int exponent = -1074; exponent < 1024; exponent++) {
        check_shortest(ldexp(1, exponent));
        check_shortest(nextafter(ldexp(2, exponent), 0));
    }
    for (int exponent = -323; exponent <= 308; exponent++)
        check_shortest(number_from_parts(1, exponent));
}

static void reads_correctly_rounded(UNUSED void **state)
{
    const char *cases[] = { "",
                            ".",
                            ".5",
                            "5.",
                            "1e",
                            "1e+",
                            "1.e2x",
                            "e5",
                            "1e400",
                            "1e-400",
                            "9007199254740993",
                            "0.00000000000000000000000000",
                            "1e99999999999999999999999",
                            "2.4703282292062327e-324",
                            "2.4703282292062328e-324",
                            "1.7976931348623158e308",
                            "1.797693134862315808e308" };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_reads(cases[i]);
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        uint64_t mantissa = next_random(&seed);
        mantissa >>= next_random(&seed) % 64;
        (void)snprintf(text, sizeof text, "%llue%d", (unsigned long long)mantissa,
                       (int)(next_random(&seed) % 700) - 360);
        check_reads(text);
    }
}

static void reads_around_midpoints(UNUSED void **state)
{
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS / 20; i++) {
        Binary binary = binary_of(random_double(&seed));
        ROOMY_DECIMAL(midpoint);
        decimal_expand((Binary){ 2 * binary.significand + 1, binary.exponent - 1 }, &midpoint);
        for (int variant = 0; variant < 3; variant++) {
            (void)snprintf(text, sizeof text, "0.%.*s%se%d", midpoint.count - (variant == 1), midpoint.digits,
                           variant == 2 ? "0001" : "", midpoint.point);
            check_reads(text);
        }
    }
}

static void rounds_the_exact_value(UNUSED void **state)
{
    assert_string_equal(ended(number_to_fixed(1.005, 2, text)), "1.00");
    assert_string_equal(ended(number_to_fixed(2.5, 0, text)), "3");
    assert_string_equal(ended(number_to_fixed(-1e-9, 2, text)), "-0.00");
    assert_string_equal(ended(number_to_precision(999.5, 3, text)), "1.00e+3");
    assert_string_equal(ended(number_to_precision(0.00001234, 2, text)), "0.000012");
    assert_string_equal(ended(number_to_precision(0, 3, text)), "0.00");
    assert_string_equal(ended(number_to_exponential(0, 2, text)), "0.00e+0");
    uint64_t seed = 4;
    for (int i = 0; i < ROUNDS / 4; i++) {
        double number = random_double(&seed);
        int digits = (int)(next_random(&seed) % (i % 2 ? 20 : 101));
        ROOMY_DECIMAL(exact);
        decimal_expand(binary_of(number), &exact);
        if (number >= 1e21 || exact.count == exact.point + digits + 1) /* C rounds ties to even */
            continue;
        char expected[NUMBER_ROUNDED_CAPACITY];
        (void)snprintf(expected, sizeof expected, "%.*f", digits, number);
        assert_string_equal(ended(number_to_fixed(number, digits, text)), expected);
    }
}

static void converts_other_radices(UNUSED void **state)
{
    assert_string_equal(ended(number_to_radix(-255.5, 16, text)), "-ff.8");
    assert_string_equal(ended(number_to_radix(1.0 / 3, 3, text)), "0.1");
    assert_int_equal(number_to_radix(5e-324, 2, text), 1076);
    Meter meter = plain_meter();
    uint64_t seed = 5;
    for (int i = 0; i < ROUNDS / 20; i++) {
        double number = random_double(&seed), read;
        assert_true(strtod(ended(number_to_radix(number, 10, text)), NULL) == number);
        unsigned radix = 2 + (unsigned)(next_random(&seed) % 35);
        number_from_radix(&meter, text, number_to_radix(number, radix, text), radix, &read);
        assert_true(read == floor(number));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lays_out_numbers),        cmocka_unit_test(prints_the_shortest_digits),
        cmocka_unit_test(reads_correctly_rounded), cmocka_unit_test(reads_around_midpoints),
        cmocka_unit_test(rounds_the_exact_value),  cmocka_unit_test(converts_other_radices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
