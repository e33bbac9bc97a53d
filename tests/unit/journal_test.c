#include "host.h"
#include "sandbox/checksum.h"

/* Its calls, logs and result follow from its seed. The clock goes only into answers that it ignores. */
static const char script[] =
    "const a = Math.random(); console.log('first');"
    "const [[b], code] = await Promise.all([echo(a), fail().catch((e) => e.code)]);"
    "const stop = new AbortController(), dropped = hang(stop.signal).catch((e) => e);"
    "Date.now(); performance.now(); await echo(2); stop.abort('enough');"
    "await new Promise((done) => setTimeout(done, 1)); console.log('second');"
    "[a === b, code, await dropped, await echo(crypto.randomUUID())]";

static cordon_options recording(const char *code, cordon_text journal)
{
    static const uint8_t seed[CORDON_SEED_SIZE] = { 1 };
    cordon_options options = options_for(code);
    options.record = true;
    options.journal = journal;
    options.seed = seed;
    return options;
}

static Seen whole, rest;

static int record_whole([[maybe_unused]] void **state)
{
    cordon_options options = recording(script, (cordon_text){});
    play(&options, 0, &whole);
    return strncmp(whole.ending.text, "[true,7,\"enough\",[\"", 19);
}

static void restore(cordon_text journal, uint64_t slice_us)
{
    cordon_options options = recording(script, journal);
    play(&options, slice_us, &rest);
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(the_checksum_is_xxh64)
{
    /* From the reference implementation. */
    static const struct {
        size_t length;
        uint64_t seed, hash;
    } known[] = {
        { 0, 0, 0xEF46DB3751D8E999 },           { 1, 0, 0x1F25C8D0BC1F4BB6 },
        { 7, 1, 0xD8B4A941715FEE31 },           { 31, 0, 0xA2AA5F33CC4A6119 },
        { 45, UINT64_MAX, 0xA1C568AD916AB9A1 }, { 32, 0, 0x23C3C17EF790FD97 },
        { 5000, 12345, 0xF78D54A62C74EE06 },
    };
    char bytes[5000];
    for (size_t at = 0; at < sizeof bytes; at++)
        bytes[at] = (char)(at * 7 + 3);
    for (size_t i = 0; i < COUNT(known); i++)
        assert_int_equal(checksum(NULL, known[i].seed, (Text){ bytes, known[i].length }), known[i].hash);
}

TEST(every_truncation_restores_the_run_as_it_stood)
{
    for (size_t length = 0; length <= whole.journal.length; length++) {
        cordon_journal_reader reader = { .journal = { whole.journal.text, length } };
        size_t calls = 0, settled = 0;
        for (cordon_journal_entry entry; cordon_journal_next(&reader, &entry);) {
            calls += entry.type == CORDON_JOURNAL_CALL;
            settled += entry.call && entry.type != CORDON_JOURNAL_CALL;
        }
        assert_null(reader.error);

        restore(reader.journal, length % 2);
        assert_string_equal(rest.ending.text, whole.ending.text);
        assert_int_equal(count_of(rest.events.text, "call "), 5 - calls);
        assert_true(count_of(rest.events.text, "unknown ") <= calls - settled);
        assert_int_equal(count_of(rest.events.text, "log: first"), calls == 0);
        assert_int_equal(count_of(rest.events.text, "log: second"), calls < 5);
        assert_memory_equal(rest.journal.text, whole.journal.text, reader.length);

        static Note continued;
        continued = rest.journal;
        restore(note_text(&continued), 0);
        assert_string_equal(rest.ending.text, whole.ending.text);
        assert_string_equal(rest.events.text, "");
    }
}

static void assert_refused(const Note *journal)
{
    restore(note_text(journal), 0);
    assert_memory_equal(rest.ending.text, "invalid: Th", 11);
    assert_string_equal(rest.events.text, "");
    assert_int_equal(rest.journal.length, journal->length);
    assert_memory_equal(rest.journal.text, journal->text, journal->length);
}

TEST(every_change_of_one_byte_is_refused)
{
    static Note changed;
    changed = whole.journal;
    for (size_t at = 0; at < changed.length; at++) {
        for (unsigned flipped = 1; flipped < 256; flipped++) {
            changed.text[at] = (char)(whole.journal.text[at] ^ flipped);
            cordon_journal_reader reader = { .journal = note_text(&changed) };
            for (cordon_journal_entry entry; cordon_journal_next(&reader, &entry);)
                continue;
            assert_non_null(reader.error);
        }
        assert_refused(&changed);
        changed.text[at] = whole.journal.text[at];
    }
}

TEST(a_record_that_is_left_out_or_repeated_is_refused)
{
    cordon_journal_reader reader = { .journal = note_text(&whole.journal) };
    size_t start = 0;
    for (cordon_journal_entry entry; cordon_journal_next(&reader, &entry); start = reader.length) {
        if (start == 0 || start == reader.length || reader.length == whole.journal.length)
            continue;
        for (int repeated = 0; repeated < 2; repeated++) {
            static Note spliced;
            size_t resumed = repeated ? start : reader.length;
            spliced.length = 0;
            note_add(&spliced, (cordon_text){ whole.journal.text, repeated ? reader.length : start });
            note_add(&spliced, (cordon_text){ whole.journal.text + resumed, whole.journal.length - resumed });
            assert_refused(&spliced);
        }
    }
}

/* A module is no part of what a journal is tied to, so changing it is a way to send a replay elsewhere. */
static void play_module(const char *source, cordon_text journal, Seen *seen)
{
    cordon_module *module = cordon_module_new(cordon_string("m"), cordon_string(source), CORDON_JAVASCRIPT);
    cordon_options options = recording("(await import('m')).default", journal);
    options.modules = &module;
    options.module_count = 1;
    play(&options, 0, seen);
    cordon_module_free(module);
}

TEST(a_replay_that_goes_another_way_is_refused)
{
    static const char *const rows[][3] = {
        { "await echo(1)", "await echo(2)", "other arguments" },
        { "await echo(1)", "await fail(1)", "another function" },
        { "await echo(1)", "await new Promise(() => {})", "does not make the next call" },
        { "await echo(1)", "await Promise.all([echo(1), echo(2)])", "a call that it did not make before" },
        { "await echo(1)", "(await echo(1)) + 1", "another outcome" },
        { "await echo(1)", "nothing", "ends where it went on before" },
        { "await echo(1)", "await echo(Date.now())", "reads the date" },
        { "await echo(Date.now() && 1)", "await echo(1)", "at other points" },
        { "setTimeout(() => {}, 500) && 1", "performance.now() && 1", "a timer that the script has not set" },
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        static Seen first;
        char source[100];
        (void)snprintf(source, sizeof source, "export default %s", rows[i][0]);
        play_module(source, (cordon_text){}, &first);
        (void)snprintf(source, sizeof source, "export default %s", rows[i][1]);
        play_module(source, note_text(&first.journal), &rest);
        assert_mentions(rest.ending.text, "invalid: The replay went another way");
        assert_mentions(rest.ending.text, rows[i][2]);
        assert_string_equal(rest.events.text, "");
    }
}

TEST(a_run_suspends_when_all_its_calls_are_deferred)
{
    static Seen seen;
    cordon_options options = recording("Promise.all([echo(1), echo(2)])", (cordon_text){});
    cordon_run *run = cordon_start(&options);
    assert_int_equal(cordon_step(run, 0), CORDON_WAITING);
    take_events(run, &seen, false);
    assert_true(cordon_defer(run, 1) && cordon_defer(run, 1) && !cordon_defer(run, 3));
    assert_int_equal(cordon_step(run, 0), CORDON_WAITING);
    assert_true(cordon_resolve(run, 2, cordon_string("\"now\"")));
    assert_int_equal(cordon_step(run, 0), CORDON_SUSPENDED);
    assert_int_equal(cordon_calls_in_flight(run), 1);
    take_events(run, &seen, false);
    cordon_free(run);

    options.journal = note_text(&seen.journal);
    options.record = false;
    play(&options, 0, &rest);
    assert_string_equal(rest.events.text, "unknown echo[1]\n");
    assert_string_equal(rest.ending.text, "[[1],\"now\"]");
    assert_int_equal(rest.journal.length, seen.journal.length);
}

TEST(a_journal_takes_globals_in_any_order_and_as_datasets)
{
    cordon_dataset *dataset = cordon_dataset_new(cordon_string("[2]"));
    cordon_global plain[] = { { cordon_string("a"), cordon_string("1"), NULL },
                              { cordon_string("b"), cordon_string("[2]"), NULL } };
    cordon_global turned[] = { { .name = cordon_string("b"), .dataset = dataset }, plain[0] };
    static Seen first;
    cordon_options options = recording("echo(a, b)", (cordon_text){});
    options.globals = plain;
    options.global_count = 2;
    play(&options, 0, &first);
    options.globals = turned;
    options.journal = note_text(&first.journal);
    assert_string_equal(ending_of(&options), "[1,[2]]");
    options.global_count = 1;
    assert_mentions(ending_of(&options), "other globals");
    cordon_dataset_free(dataset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_xxh64),
        cmocka_unit_test(every_truncation_restores_the_run_as_it_stood),
        cmocka_unit_test(every_change_of_one_byte_is_refused),
        cmocka_unit_test(a_record_that_is_left_out_or_repeated_is_refused),
        cmocka_unit_test(a_replay_that_goes_another_way_is_refused),
        cmocka_unit_test(a_run_suspends_when_all_its_calls_are_deferred),
        cmocka_unit_test(a_journal_takes_globals_in_any_order_and_as_datasets),
    };
    return cmocka_run_group_tests(tests, record_whole, NULL);
}
