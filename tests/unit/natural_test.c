#include "base/calendar.h"
#include "base/natural.h"
#include "plain_meter.h"

/* Runs of zeros and ones reach the rare corrections. */
static Natural random_natural(uint64_t *seed, size_t most)
{
    size_t count = 1 + next_random(seed) % most;
    Limb *limbs = calloc(count, sizeof *limbs);
    uint64_t style = next_random(seed) % 4;
    for (size_t i = 0; i < count; i++) {
        Limb random = next_random(seed);
        limbs[i] = style == 0 || random % 32 == 0 ? random
                   : style == 1                   ? UINT64_MAX
                   : style == 2                   ? 0
                                                  : -(random & 1);
    }
    limbs[count - 1] |= (Limb)1 << next_random(seed) % LIMB_BITS;
    return (Natural){ limbs, count };
}

static void products_match_long_multiplication(UNUSED void **state)
{
    Meter meter = plain_meter();
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        Natural left = random_natural(&seed, 500), right = random_natural(&seed, 300);
        size_t count = left.count + right.count;
        Limb *actual = malloc(count * sizeof(Limb)), *expected = calloc(count, sizeof(Limb));
        natural_multiply(&meter, actual, left, right);
        for (size_t i = 0; i < right.count; i++)
            expected[left.count + i] = limbs_add_scaled(expected + i, left.limbs, left.count, right.limbs[i]);
        assert_memory_equal(actual, expected, count * sizeof(Limb));
        free(actual), free(expected), free((void *)left.limbs), free((void *)right.limbs);
    }
}

static void division_undoes_multiplication(UNUSED void **state)
{
    Meter meter = plain_meter();
    uint64_t seed = 2;
    for (int round = 0; round < 1000; round++) {
        size_t most = round % 3 ? 4 : 400;
        Natural quotient = random_natural(&seed, most), divisor = random_natural(&seed, most);
        size_t count = quotient.count + divisor.count;
        Limb product[800], rest[400], found_quotient[401], found_rest[400];
        const Limb less = 1;
        limbs_subtract(rest, divisor.limbs, divisor.count, &less, 1);
        limbs_shift_right(rest, rest, divisor.count, round % 2 * 63);
        natural_multiply(&meter, product, quotient, divisor);
        limbs_add(product, product, count, rest, divisor.count);
        natural_divide(&meter, found_quotient, found_rest, (Natural){ product, count }, divisor);
        assert_memory_equal(found_quotient, quotient.limbs, quotient.count * sizeof(Limb));
        assert_memory_equal(found_rest, rest, divisor.count * sizeof(Limb));
        free((void *)quotient.limbs), free((void *)divisor.limbs);
    }
}

static void digits_read_back(UNUSED void **state)
{
    Meter meter = plain_meter();
    uint64_t seed = 3;
    for (unsigned round = 0; round < 210; round++) {
        unsigned radix = 2 + round % 35;
        Natural number = random_natural(&seed, round % 2 ? 300 : 3);
        size_t length = natural_digit_bound(number, radix);
        char *digits = malloc(length);
        natural_to_digits(&meter, digits, length, number, radix);
        Limb *read = calloc(natural_limb_bound(length, radix), sizeof(Limb));
        assert_int_equal(natural_from_digits(&meter, read, (Units){ digits, (uint32_t)length, false }, radix),
                         number.count);
        assert_memory_equal(read, number.limbs, number.count * sizeof(Limb));
        free(digits), free(read), free((void *)number.limbs);
    }
}

static void days_and_dates_agree(UNUSED void **state)
{
    CivilTime leap_day = civil_from_time(951782400000);
    assert_true(leap_day.year == 2000 && leap_day.month == 1 && leap_day.day == 29 && leap_day.weekday == 2);
    for (int64_t days = -100000001; days <= 100000001; days += 9973) {
        CivilTime civil = civil_from_time(days * MS_PER_DAY + MS_PER_DAY - 1);
        assert_true(days_from_civil(civil.year, civil.month, civil.day) == days);
        assert_true(civil.hour == 23 && civil.millisecond == 999 && civil.day <= 31);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_long_multiplication),
        cmocka_unit_test(division_undoes_multiplication),
        cmocka_unit_test(digits_read_back),
        cmocka_unit_test(days_and_dates_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
