#include "cordon_json.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static uint32_t next_random(uint32_t *state, uint32_t bound)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) % bound;
}

static void assert_text(cordon_text text, const char *expected)
{
    assert_int_equal(text.length, strlen(expected));
    assert_memory_equal(text.data, expected, text.length);
}

/* Reads an exact copy, so that a sanitizer sees any step past its end. Gives the error's offset, or -1. */
static long error_offset(const char *text, size_t length, cordon_json_token (*next)(cordon_json_reader *))
{
    char *copy = memcpy(malloc(length ? length : 1), text, length);
    cordon_json_reader reader;
    cordon_json_open(&reader, (cordon_text){ copy, length });
    while (next(&reader).type > CORDON_JSON_ERROR)
        continue;
    free(copy);
    return reader.error ? (long)reader.offset : -1;
}

static void tokens_come_in_order(void **state)
{
    (void)state;
    static const struct {
        cordon_json_type type;
        const char *text;
        bool escaped, integer;
    } expected[] = {
        { CORDON_JSON_OBJECT, "{", false, false },      { CORDON_JSON_KEY, "\"a\\n\"", true, false },
        { CORDON_JSON_ARRAY, "[", false, false },       { CORDON_JSON_NUMBER, "-0", false, true },
        { CORDON_JSON_NUMBER, "1.5E+3", false, false }, { CORDON_JSON_TRUE, "true", false, false },
        { CORDON_JSON_FALSE, "false", false, false },   { CORDON_JSON_NULL, "null", false, false },
        { CORDON_JSON_STRING, "\"é\"", false, false },  { CORDON_JSON_ARRAY_END, "]", false, false },
        { CORDON_JSON_OBJECT_END, "}", false, false },  { CORDON_JSON_END, "", false, false },
    };
    cordon_json_reader reader;
    cordon_json_open(&reader, cordon_string(" {\"a\\n\" :\t[-0,1.5E+3, true,false,null,\"é\"\r\n]} "));
    for (size_t i = 0; i < sizeof expected / sizeof expected[0]; i++) {
        cordon_json_token token = cordon_json_next(&reader);
        assert_int_equal(token.type, expected[i].type);
        assert_text(token.text, expected[i].text);
        assert_int_equal(token.escaped, expected[i].escaped);
        assert_int_equal(token.integer, expected[i].integer);
    }
}

static void errors_have_their_place(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        long offset;
    } cases[] = {
        { "", 0 },        { "[1,]", 3 },     { "[,1]", 1 },  { "[1 2]", 3 },      { "[1}", 2 },
        { "{\"a\"}", 4 }, { "{\"a\":}", 5 }, { "{a:1}", 1 }, { "{\"a\":1,}", 7 }, { "01", 1 },
        { "-", 1 },       { "1.", 2 },       { "1.e1", 2 },  { "1e+", 3 },        { ".5", 0 },
        { "nul", 0 },     { "\"a", 2 },      { "\"\\", 1 },  { "\"\\x\"", 1 },    { "\"\\u12\"", 1 },
        { "\"\n\"", 1 },  { "1 1", 2 },      { "]", 0 },     { "[{}, []]", -1 },
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_int_equal(error_offset(cases[i].text, strlen(cases[i].text), cordon_json_next),
                         cases[i].offset);
}

static void only_whole_values_may_nest_past_the_limit(void **state)
{
    (void)state;
    enum {
        DEPTH = CORDON_JSON_MAX_DEPTH + 1
    };
    static char text[2 * DEPTH];
    memset(text, '[', DEPTH);
    memset(text + DEPTH, ']', DEPTH);
    assert_int_equal(error_offset(text + 1, sizeof text - 2, cordon_json_next), -1);
    assert_int_equal(error_offset(text, sizeof text, cordon_json_next), CORDON_JSON_MAX_DEPTH);
    assert_int_equal(error_offset(text, sizeof text, cordon_json_next_whole), -1);
}

/* Strings full of what could mislead a reader that looks only for brackets. */
static char *write_random_value(char *out, uint32_t *random, int depth)
{
    static const char *const pieces[] = { "\\\\", "\\\"", "]", "[", "{", "}", "x", "\\u005c", "é" };
    if (depth > 0 && next_random(random, 6) < (uint32_t)depth) {
        *out++ = '"';
        for (uint32_t count = next_random(random, 40); count; count--)
            out = stpcpy(out, pieces[next_random(random, 9)]);
        return stpcpy(out, "\"");
    }
    bool object = next_random(random, 2);
    *out++ = object ? '{' : '[';
    for (uint32_t count = next_random(random, 4); count; count--) {
        out = write_random_value(stpcpy(out, object ? "\"]\":" : ""), random, depth + 1);
        out = stpcpy(out, count > 1 ? "," : "");
    }
    return stpcpy(out, object ? "}" : "]");
}

static void passing_over_agrees_with_reading(void **state)
{
    (void)state;
    static char text[1 << 18];
    uint32_t random = 1;
    for (int i = 0; i < 3000; i++) {
        size_t length = (size_t)(write_random_value(text, &random, 0) - text);
        assert_int_equal(error_offset(text, length, cordon_json_next), -1);
        assert_int_equal(error_offset(text, length, cordon_json_next_whole), -1);
        size_t cut = next_random(&random, (uint32_t)length);
        assert_int_equal(error_offset(text, cut, cordon_json_next_whole), cut);
    }
}

static cordon_text unquoted(char *json, size_t length)
{
    cordon_json_reader reader;
    cordon_json_open(&reader, (cordon_text){ json, length });
    cordon_json_token token = cordon_json_next(&reader);
    assert_int_equal(token.type, CORDON_JSON_STRING);
    return cordon_json_unquote(token, json);
}

static void what_is_not_unicode_is_replaced(void **state)
{
    (void)state;
    char json[] = "\"\\ud83d\\uDE00 \\ud83d\\n \\ude00\\ud83d\\ud83d\\ude00\\/\\u00e9\\ud83d\"";
    assert_text(unquoted(json, sizeof json - 1), "😀 \uFFFD\n \uFFFD\uFFFD😀/é\uFFFD");
    char out[64];
    size_t length = cordon_json_quote(cordon_string("\xFF/\x1F\xED\xA0\x80é\xE2\x82"), out);
    assert_text((cordon_text){ out, length }, "\"\uFFFD/\\u001f\uFFFD\uFFFD\uFFFDé\uFFFD\"");
    assert_int_equal(cordon_json_quote((cordon_text){}, NULL), 2);
}

static void quoting_round_trips(void **state)
{
    (void)state;
    uint32_t random = 2;
    for (int i = 0; i < 3000; i++) {
        char text[400], json[6 * sizeof text + 2];
        char *end = text;
        for (uint32_t count = next_random(&random, 90); count; count--) {
            if (next_random(&random, 10))
                *end++ = (char)next_random(&random, 128);
            else
                end = stpcpy(end, next_random(&random, 2) ? "東" : "😀");
        }
        cordon_text original = { text, (size_t)(end - text) };
        size_t length = cordon_json_quote(original, json);
        assert_int_equal(cordon_json_quote(original, NULL), length);
        cordon_text back = unquoted(json, length);
        assert_int_equal(back.length, original.length);
        assert_memory_equal(back.data, text, back.length);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_come_in_order),
        cmocka_unit_test(errors_have_their_place),
        cmocka_unit_test(only_whole_values_may_nest_past_the_limit),
        cmocka_unit_test(passing_over_agrees_with_reading),
        cmocka_unit_test(what_is_not_unicode_is_replaced),
        cmocka_unit_test(quoting_round_trips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
