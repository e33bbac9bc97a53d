#include "base/hash.h"
#include "base/utf.h"
#include "plain_meter.h"

static void units_survive_utf8(UNUSED void **state)
{
    static uint16_t units[40000], decoded[40000];
    Meter meter = plain_meter();
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        uint32_t length = (uint32_t)(next_random(&seed) % (round % 2 ? 40 : COUNT_OF(units)));
        for (uint32_t i = 0; i < length; i++) {
            uint64_t random = next_random(&seed);
            const uint16_t kinds[] = { random >> 57, random >> 48, 0xD800 + (random >> 53) };
            units[i] = kinds[random % 3];
        }
        Buffer buffer = { .meter = &meter };
        buffer_append_units(&buffer, (Units){ units, length, true }, SURROGATES_KEPT);
        Utf8Measure measure = utf8_measure(&meter, buffer_text(&buffer), SURROGATES_KEPT);
        assert_true(measure.well_formed);
        assert_int_equal(measure.length, length);
        utf8_to_units(&meter, buffer_text(&buffer), SURROGATES_KEPT, decoded, true);
        assert_memory_equal(decoded, units, length * sizeof *units);

        buffer.length = 0;
        buffer_append_units(&buffer, (Units){ units, length, true }, SURROGATES_REPLACED);
        assert_true(utf8_measure(&meter, buffer_text(&buffer), SURROGATES_REPLACED).well_formed);

        buffer.length = 0;
        buffer_append_units(&buffer, (Units){ units, length, false }, SURROGATES_KEPT);
        assert_false(utf8_measure(&meter, buffer_text(&buffer), SURROGATES_KEPT).wide);
        utf8_to_units(&meter, buffer_text(&buffer), SURROGATES_KEPT, decoded, false);
        assert_memory_equal(decoded, units, length);
        buffer_release(&buffer);
    }
}

static void ill_formed_sequences_are_replaced_by_longest_prefix(UNUSED void **state)
{
    const struct {
        Text text;
        size_t replacements;
    } cases[] = { { TEXT("\xC0\x80"), 2 },     { TEXT("\xE0\x80\x80"), 3 },     { TEXT("\xED\xA0\x80"), 3 },
                  { TEXT("\xF0\x9F\x98"), 1 }, { TEXT("\xF4\x90\x80\x80"), 4 }, { TEXT("\xFF"), 1 } };
    Meter meter = plain_meter();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Utf8Measure measure = utf8_measure(&meter, cases[i].text, SURROGATES_REPLACED);
        assert_true(measure.wide && !measure.well_formed);
        assert_int_equal(measure.length, cases[i].replacements);
    }
}

static void hashes_ignore_width_but_no_unit(UNUSED void **state)
{
    hash_initialize();
    uint8_t narrow[1100];
    uint16_t wide[1100];
    uint64_t seed = 2;
    int collisions = 0;
    for (uint32_t length = 1; length <= COUNT_OF(wide); length++) {
        wide[length - 1] = narrow[length - 1] = (uint8_t)next_random(&seed);
        uint32_t hash = hash_units(NULL, (Units){ narrow, length, false });
        assert_int_equal(hash, hash_units(NULL, (Units){ wide, length, true }));
        size_t at = next_random(&seed) % length;
        wide[at] ^= 1 << next_random(&seed) % 16;
        collisions += hash == hash_units(NULL, (Units){ wide, length, true });
        wide[at] = narrow[at];
    }
    assert_in_range(collisions, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_survive_utf8),
        cmocka_unit_test(ill_formed_sequences_are_replaced_by_longest_prefix),
        cmocka_unit_test(hashes_ignore_width_but_no_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
