/* The bytes of a journal, as docs/journal.md describes them. */
#pragma once

#include "base/buffer.h"
#include "cordon.h"

enum {
    SEED_SIZE = CORDON_SEED_SIZE,
    RUN_ID_LENGTH = 32,
};

/* These numbers are the format's. */
typedef enum EntryTag {
    ENTRY_START = 1,
    ENTRY_CALL = 2,
    ENTRY_WAIT = 3,
    ENTRY_RESOLVE = 4,
    ENTRY_REJECT = 5,
    ENTRY_CANCEL = 6,
    ENTRY_ABORT = 7,
    ENTRY_TIMER = 8,
    ENTRY_EARLY_TIMER = 9,
    ENTRY_OVERDUE_TIMER = 10,
    ENTRY_CLOCK = 11,
    ENTRY_EPOCH = 12,
    ENTRY_RESTORE = 13,
    ENTRY_END = 14,
} EntryTag;

/* Each tag has only some of the members. */
typedef struct Entry {
    EntryTag tag;
    uint64_t number;
    int64_t time;
    uint64_t hash;
    Text text;
} Entry;

/* The text of an ENTRY_START. */
typedef struct JournalStart {
    char run_id[RUN_ID_LENGTH];
    uint8_t seed[SEED_SIZE];
    uint64_t inputs_hash;
} JournalStart;

void format_begin_journal(Buffer *out);
void format_begin_record(Buffer *out);
void format_append_entry(Buffer *out, Entry entry);
/* `start` is the buffer's length when the record was begun. Takes the checksum of the record before, or 0,
 * and gives this one's. */
uint64_t format_end_record(Buffer *out, size_t start, uint64_t previous_sum);

/* The checksum of the last record that the reader has reached, or 0. */
uint64_t format_last_sum(const cordon_journal_reader *reader);

/* False at the end, or with the reader's `error` set. `meter` may be NULL. */
CHECKED bool format_read_entry(Meter *meter, cordon_journal_reader *reader, Entry *entry);
