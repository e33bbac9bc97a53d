/* Runs a checkout of Test262, the standard's conformance suite, on the bare engine. */
#pragma once

#include "cli/bytes.h"

/* ---- suite.c: which files there are, and what each asks for ---- */

/* The working directory is the checkout's test/ folder from here on. */
void suite_open(const char *checkout);

/* Adds to `paths`, an array of strings, the tests in a folder or whose paths begin with `prefix`. */
void suite_collect(const char *prefix, Bytes *paths);

typedef enum Phase {
    PHASE_NONE,
    PHASE_HARNESS,
    PHASE_PARSE,
    PHASE_RESOLUTION,
    PHASE_RUNTIME,
} Phase;

extern const char *const phase_names[PHASE_RUNTIME + 1];

typedef struct Test {
    const char *path;
    Bytes source;
    cordon_text includes; /* for next_list_word() */
    bool module, async, raw, sloppy, strict;
    bool left_out;
    Phase failing_phase; /* in a negative test */
    cordon_text error_type;
} Test;

/* The caller frees `source`. */
Test test_read(const char *path);

/* Takes the next item off a list from a test's front matter. It is empty at the end. */
cordon_text next_list_word(cordon_text *list);

/* ---- realm.c: one test in one mode ---- */

/* False, with the reason in `failure`, if it doesn't pass. `stress` collects at every Nth allocation. */
bool test_passes(const Test *test, bool strict, uint32_t stress, Bytes *failure);
