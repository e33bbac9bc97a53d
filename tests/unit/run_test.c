#include <pthread.h>

#include "host.h"

TEST(wrong_options_end_the_run_as_invalid)
{
    static char long_name[1026];
    memset(long_name, 'a', sizeof long_name - 1);
    cordon_options options;
#define ASSERT_INVALID(change, part)                   \
    options = options_for("1");                        \
    change;                                            \
    assert_mentions(ending_of(&options), "invalid: "); \
    assert_mentions(ending_of(&options), part)
    ASSERT_INVALID(options.code.data = NULL, "no code");
    ASSERT_INVALID(options.code.length = (64 << 20) + 1, "longer than 64 MiB");
    ASSERT_INVALID(options.language = (cordon_language)2, "language");
    ASSERT_INVALID(options.result = (cordon_result_mode)2, "result mode");
    ASSERT_INVALID(options.limits.timeout_ms = 0, "at least 1 ms");
    ASSERT_INVALID(options.limits.memory_bytes = 65535, "at least 65536");
    ASSERT_INVALID(options.locale = cordon_string(long_name), "longer than 1024");
    ASSERT_INVALID(options.time_zone = cordon_string("Mars/Olympus"), "Mars/Olympus");
    ASSERT_INVALID(options.global_count = 1, "a count but no items");
    cordon_module *no_module = NULL;
    ASSERT_INVALID((options.modules = &no_module, options.module_count = 1), "is NULL");

    cordon_global globals[2];
#define WITH_GLOBALS(count, ...)                                                                    \
    (memcpy(globals, (cordon_global[2]){ __VA_ARGS__ }, sizeof globals), options.globals = globals, \
     options.global_count = (count))
    const cordon_text a = cordon_string("a"), one = cordon_string("1");
    ASSERT_INVALID(WITH_GLOBALS(1, { .json = one }), "1 to 1024 bytes");
    ASSERT_INVALID(WITH_GLOBALS(1, { .name = a }), "either JSON or a dataset");
    ASSERT_INVALID(WITH_GLOBALS(1, { a, { "1", (1 << 30) + 1 }, NULL }), "longer than 1 GiB");
    ASSERT_INVALID(WITH_GLOBALS(1, { a, cordon_string("{"), NULL }), "\"a\" is not valid JSON");
    ASSERT_INVALID(WITH_GLOBALS(2, { a, one, NULL }, { a, one, NULL }), "given twice");
    ASSERT_INVALID(WITH_GLOBALS(1, { cordon_string("undefined"), one, NULL }), "can't be replaced");
    ASSERT_INVALID(WITH_GLOBALS(1, { cordon_string("echo"), one, NULL }), "\"echo\" clashes");

    cordon_function function;
#define WITH_FUNCTION(...) \
    (function = (cordon_function){ __VA_ARGS__ }, options.functions = &function, options.function_count = 1)
    ASSERT_INVALID(WITH_FUNCTION(.name = cordon_string(long_name)), "1 to 1024 bytes");
    ASSERT_INVALID(WITH_FUNCTION(.name = cordon_string("a..b")), "empty part");
    ASSERT_INVALID(WITH_FUNCTION(.name = a, .part_count = 1), "Each part");
    ASSERT_INVALID(WITH_FUNCTION(.name = cordon_string("NaN.f")), "clashes");

    cordon_run *run = cordon_start(NULL);
    assert_int_equal(cordon_step(run, 0), CORDON_DONE);
    assert_int_equal(cordon_get_outcome(run)->error.kind, CORDON_ERROR_INVALID);
    cordon_free(run);
    cordon_free(NULL);
}

TEST(the_options_need_not_outlive_the_start)
{
    static Seen seen;
    char texts[][16] = { "f.g(v, 1)", "v", "[5]", "f", "g", "f/g" };
    cordon_text parts[] = { cordon_string(texts[3]), cordon_string(texts[4]) };
    cordon_options options = options_for(texts[0]);
    options.globals = &(cordon_global){ cordon_string(texts[1]), cordon_string(texts[2]), NULL };
    options.functions = &(cordon_function){ cordon_string(texts[5]), parts, 2 };
    options.global_count = options.function_count = 1;
    cordon_run *run = cordon_start(&options);
    memset(texts, 0, sizeof texts);
    memset(parts, 0, sizeof parts);
    finish_run(run, 0, &seen);
    assert_string_equal(seen.events.text, "call f/g[[5],1]\n");
    assert_string_equal(seen.ending.text, "[[5],1]");
}

TEST(a_call_takes_one_answer)
{
    static Seen seen;
    cordon_options options = options_for("(await Promise.allSettled([1, 2, 3, 4].map(() => "
                                         "hang()))).map((each) => each.reason?.message ?? each.value)");
    cordon_run *run = cordon_start(&options);
    assert_false(cordon_resolve(run, 1, cordon_string("0")));
    assert_int_equal(cordon_step(run, 0), CORDON_WAITING);
    assert_null(cordon_get_outcome(run));
    assert_int_equal(cordon_calls_in_flight(run), 4);
    assert_in_range(cordon_wait_us(run), 1000000, 30000000);
    assert_false(cordon_defer(run, 1));
    assert_true(cordon_resolve(run, 1, (cordon_text){}));
    assert_false(cordon_reject(run, 1, cordon_string("\"again\"")));
    assert_false(cordon_resolve(run, 5, cordon_string("0")));
    assert_true(cordon_reject(run, 2, cordon_string("\"plain\"")));
    assert_true(cordon_reject(run, 3, cordon_string("{}")));
    assert_true(cordon_resolve(run, 4, cordon_string("[1,")));
    assert_int_equal(cordon_wait_us(run), 0);
    finish_run(run, 0, &seen);
    assert_mentions(seen.ending.text,
                    "[null,\"plain\",\"hang failed\",\"The host's answer to hang is not valid JSON: ");
}

TEST(an_answer_past_the_cap_names_its_call)
{
    static char zeros[1 << 21];
    for (size_t length = sizeof zeros - 1; length > sizeof zeros / 8; length = length / 4 | 1) {
        for (size_t at = 0; at < length; at++)
            zeros[at] = at % 2 ? '0' : ',';
        zeros[0] = '[';
        zeros[length - 1] = ']';
        cordon_options options = options_for("1;\nawait hang()");
        options.limits.memory_bytes = 1 << 20;
        cordon_run *run = cordon_start(&options);
        cordon_step(run, 0);
        assert_true(cordon_resolve(run, 1, (cordon_text){ zeros, length }));
        assert_int_equal(cordon_step(run, 0), CORDON_DONE);
        assert_int_equal(cordon_get_outcome(run)->error.line, 2);
        static Seen seen;
        seen.ending.length = 0;
        finish_run(run, 0, &seen);
        assert_mentions(seen.ending.text,
                        "memory: The script ran out of memory as it took in the answer to hang");
    }
}

TEST(pauses_change_nothing)
{
    static Seen whole, sliced;
    cordon_options options =
        options_for("let sum = 0; for (let i = 0; i < 20; i++) {"
                    "  const list = Array.from({ length: 5000 }, (_, n) => `${n * 7919 % 1000}`).sort();"
                    "  console.log(i); sum += +(await echo(list[i * 100]))[0]; } sum");
    play(&options, 0, &whole);
    play(&options, 1, &sliced);
    assert_string_equal(sliced.events.text, whole.events.text);
    assert_string_equal(sliced.ending.text, whole.ending.text);
    assert_true(strtol(whole.ending.text, NULL, 10) > 0);
}

static void *kill_soon(void *run)
{
    poll(NULL, 0, 10);
    cordon_kill(run);
    return NULL;
}

TEST(another_thread_can_kill_a_run)
{
    cordon_options options = options_for("try { for (;;); } finally { console.log('never') }");
    cordon_run *run = cordon_start(&options);
    pthread_t killer;
    assert_int_equal(pthread_create(&killer, NULL, kill_soon, run), 0);
    assert_int_equal(cordon_step(run, 0), CORDON_DONE);
    pthread_join(killer, NULL);
    assert_false(cordon_next_event(run, &(cordon_event){}));
    assert_int_equal(cordon_get_outcome(run)->error.kind, CORDON_ERROR_KILLED);
    assert_int_equal(cordon_step(run, 0), CORDON_DONE);
    cordon_free(run);
}

TEST(a_run_can_be_aborted_or_freed_in_any_state)
{
    for (int steps = 0; steps < 6; steps++) {
        cordon_options options = options_for(
            "for (let i = 0; i < 1e4; i++) `${i}`.split(''); try { await hang() } catch { await echo() }");
        cordon_run *runs[] = { cordon_start(&options), cordon_start(&options) };
        for (int step = 0; step < steps; step++)
            for (size_t i = 0; i < COUNT(runs); i++)
                assert_int_not_equal(cordon_step(runs[i], step < 4), CORDON_DONE);
        cordon_free(runs[0]);
        cordon_abort(runs[1], cordon_string(steps % 2 ? "enough" : NULL));
        cordon_abort(runs[1], cordon_string("too late"));
        static Seen seen;
        seen.ending.length = 0;
        finish_run(runs[1], 0, &seen);
        assert_string_equal(seen.ending.text,
                            steps % 2 ? "aborted: enough" : "aborted: The host aborted the run");
        assert_null(strstr(seen.events.text, "echo"));
    }
}

TEST(a_seed_fixes_the_random_numbers)
{
    static Seen first;
    uint8_t seed[CORDON_SEED_SIZE] = {};
    cordon_options options = options_for("[Math.random(), crypto.randomUUID()]");
    play(&options, 0, &first);
    assert_string_not_equal(ending_of(&options), first.ending.text);
    options.seed = seed;
    play(&options, 0, &first);
    assert_string_equal(ending_of(&options), first.ending.text);
    seed[CORDON_SEED_SIZE - 1]++;
    assert_string_not_equal(ending_of(&options), first.ending.text);
}

TEST(marked_doubles_differ_from_big_integers)
{
    cordon_options options = options_for(
        "[2 ** 60, 2n ** 60n, 2 ** 53 - 1, (await echo(2 ** 60, 2n ** 60n)).map((n) => typeof n)]");
    options.mark_doubles = true;
    assert_string_equal(
        ending_of(&options),
        "[1152921504606847000e0,1152921504606846976,9007199254740991,[\"number\",\"bigint\"]]");
}

TEST(describe_writes_what_fits)
{
    cordon_options options = options_for(NULL);
    char whole[8192], part[8];
    size_t length = cordon_describe(&options, whole, sizeof whole);
    assert_int_equal(strlen(whole), length);
    assert_mentions(whole, "hang");
    assert_int_equal(cordon_describe(&options, part, sizeof part), length);
    assert_true(strlen(part) == sizeof part - 1 && strncmp(part, whole, sizeof part - 1) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_options_end_the_run_as_invalid),
        cmocka_unit_test(the_options_need_not_outlive_the_start),
        cmocka_unit_test(a_call_takes_one_answer),
        cmocka_unit_test(an_answer_past_the_cap_names_its_call),
        cmocka_unit_test(pauses_change_nothing),
        cmocka_unit_test(another_thread_can_kill_a_run),
        cmocka_unit_test(a_run_can_be_aborted_or_freed_in_any_state),
        cmocka_unit_test(a_seed_fixes_the_random_numbers),
        cmocka_unit_test(marked_doubles_differ_from_big_integers),
        cmocka_unit_test(describe_writes_what_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
