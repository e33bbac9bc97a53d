/* A small host, for the tests of cordon.h. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cordon.h"

#define TEST(name) static void name([[maybe_unused]] void **state)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum {
    NOTE_BYTES = 16384
};

/* Text, or any bytes, with a NUL after it. */
typedef struct Note {
    size_t length;
    char text[NOTE_BYTES];
} Note;

static inline void note_add(Note *note, cordon_text text)
{
    assert_true(text.length < NOTE_BYTES - note->length);
    if (text.length)
        memcpy(note->text + note->length, text.data, text.length);
    note->length += text.length;
    note->text[note->length] = '\0';
}

static inline cordon_text note_text(const Note *note)
{
    return (cordon_text){ note->text, note->length };
}

static inline void assert_mentions(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

/* `echo` answers with its arguments, `fail` rejects, and `hang` gets no answer. */
static inline cordon_options options_for(const char *code)
{
    static const cordon_function functions[] = { { .name = { "echo", 4 } },
                                                 { .name = { "fail", 4 } },
                                                 { .name = { "hang", 4 } } };
    cordon_options options = cordon_default_options();
    options.code = cordon_string(code);
    options.functions = functions;
    options.function_count = COUNT(functions);
    return options;
}

typedef struct Seen {
    Note events; /* a line for each but the records, such as "call echo[1]" */
    Note journal;
    Note ending; /* the value, or "kind: message" */
} Seen;

static inline void take_events(cordon_run *run, Seen *seen, bool answering)
{
    static const char *const words[] = { [CORDON_EVENT_LOG] = "",
                                         [CORDON_EVENT_CALL] = "call ",
                                         [CORDON_EVENT_CANCEL] = "cancel ",
                                         [CORDON_EVENT_UNKNOWN] = "unknown " };
    for (cordon_event event; cordon_next_event(run, &event);) {
        if (event.type == CORDON_EVENT_RECORD) {
            assert_true(event.offset <= seen->journal.length);
            seen->journal.length = event.offset;
            note_add(&seen->journal, event.text);
            continue;
        }
        note_add(&seen->events, cordon_string(words[event.type]));
        note_add(&seen->events, event.name);
        note_add(&seen->events, cordon_string(event.type == CORDON_EVENT_LOG ? ": " : ""));
        note_add(&seen->events, event.text);
        note_add(&seen->events, cordon_string("\n"));
        bool is_call = event.type == CORDON_EVENT_CALL || event.type == CORDON_EVENT_UNKNOWN;
        if (answering && is_call && event.function == 0)
            cordon_resolve(run, event.call, event.text);
        if (answering && is_call && event.function == 1)
            cordon_reject(run, event.call, cordon_string("{\"message\":\"refused\",\"code\":7}"));
    }
}

/* Serves the run to its end, and frees it. */
static inline void finish_run(cordon_run *run, uint64_t slice_us, Seen *seen)
{
    for (cordon_status status = CORDON_PAUSED; status != CORDON_DONE;) {
        if (status != CORDON_PAUSED)
            poll(NULL, 0, (int)((cordon_wait_us(run) + 999) / 1000));
        status = cordon_step(run, slice_us);
        take_events(run, seen, true);
    }
    const cordon_outcome *outcome = cordon_get_outcome(run);
    if (!outcome->ok) {
        note_add(&seen->ending, cordon_string(cordon_error_kind_name(outcome->error.kind)));
        note_add(&seen->ending, cordon_string(": "));
    }
    note_add(&seen->ending, outcome->ok ? outcome->value : outcome->error.message);
    cordon_free(run);
}

static inline void play(const cordon_options *options, uint64_t slice_us, Seen *seen)
{
    seen->events.length = seen->journal.length = seen->ending.length = 0;
    note_add(&seen->events, cordon_string(""));
    note_add(&seen->journal, options->journal);
    finish_run(cordon_start(options), slice_us, seen);
}

/* Valid until the next call. */
static inline const char *ending_of(const cordon_options *options)
{
    static Seen seen;
    play(options, 0, &seen);
    return seen.ending.text;
}
