/* An input that starts like a journal is taken as one. Any other is a list of edits to a true journal, which
 * is sealed again, since blind changes get no further than a record's checksum. */
#include "../fuzz.h"

#include <stdlib.h>

#include "sandbox/journal_format.h"

enum {
    MAX_ENTRIES = 128,
    BUFFER_SIZE = 64 * 1024,
};

/* It makes an entry of every kind but an abort's, which an edit can. */
static const char script[] =
    "console.log(Date.now(), Math.random());"
    "const settled = await Promise.allSettled([echo(1), echo({ a: 2 }), echo('x')]);"
    "const control = new AbortController(), cancelled = echo(control.signal).catch(String);"
    "echo().then(() => control.abort(), () => {});"
    "await new Promise((wake) => setTimeout(wake, 5));"
    "setTimeout(() => echo(performance.now()).catch(String), 50);"
    "setTimeout(() => console.log('late'), 1e6);"
    "return [settled, await cancelled];";

typedef struct Draft {
    struct {
        Entry entry;
        bool ends_record;
        size_t spoiled_offset; /* within the entry's bytes */
        uint8_t spoiled_bits;
    } lines[MAX_ENTRIES];
    size_t count;
} Draft;

static cordon_run *run_script(cordon_text journal, Bytes *recorded)
{
    cordon_options options = fuzz_options();
    options.code = cordon_string(script);
    options.functions = &(cordon_function){ .name = cordon_string("echo") };
    options.function_count = 1;
    options.record = true;
    options.journal = journal;
    return run_to_end(&options, recorded);
}

static const Draft *true_draft(void)
{
    static Bytes journal;
    static Draft draft;
    if (draft.count)
        return &draft;
    cordon_run *run = run_script((cordon_text){}, &journal);
    REQUIRE(cordon_get_outcome(run)->ok);
    cordon_free(run);
    cordon_journal_reader reader = { .journal = bytes_text(&journal) };
    for (Entry entry; format_read_entry(NULL, &reader, &entry); draft.count++) {
        REQUIRE(draft.count < MAX_ENTRIES);
        draft.lines[draft.count].entry = entry;
        draft.lines[draft.count].ends_record = reader.private_offset + sizeof(uint64_t) == reader.length;
    }
    REQUIRE(!reader.error && draft.count > 1);
    return &draft;
}

static Text take(cordon_text *edits, size_t size)
{
    Text taken = { edits->data, MIN(size, edits->length) };
    *edits = (cordon_text){ edits->data + taken.length, edits->length - taken.length };
    return taken;
}

static uint64_t take_number(cordon_text *edits, size_t size)
{
    uint64_t number = 0;
    Text bytes = take(edits, size);
    memcpy(&number, bytes.data, bytes.length);
    return number;
}

/* An edit is a letter, a byte that picks an entry, and what that letter needs. */
static void apply_edit(Draft *draft, cordon_text *edits)
{
    uint64_t letter = take_number(edits, 1);
    size_t at = take_number(edits, 1) % draft->count, after = draft->count - at - 1;
    Entry *entry = &draft->lines[at].entry;
    if (letter == 'c') { /* cut */
        draft->count = at + 1;
    } else if (letter == 'd') { /* delete */
        memmove(&draft->lines[at], &draft->lines[at + 1], after * sizeof *draft->lines);
        draft->count--;
    } else if (letter == 'i' && draft->count < MAX_ENTRIES) { /* insert a copy of another */
        memmove(&draft->lines[at + 1], &draft->lines[at], (after + 1) * sizeof *draft->lines);
        draft->lines[at] = draft->lines[take_number(edits, 1) % ++draft->count];
    } else if (letter == 'k') {
        entry->tag = (EntryTag)(ENTRY_START + take_number(edits, 1) % ENTRY_END);
    } else if (letter == 'n' || letter == 'N') {
        entry->number = take_number(edits, letter == 'n' ? 1 : 8);
    } else if (letter == 't' || letter == 'T') {
        entry->time = (int64_t)take_number(edits, letter == 't' ? 3 : 7);
    } else if (letter == 'x') {
        entry->text = take(edits, take_number(edits, 1));
    } else if (letter == 'r') {
        draft->lines[at].ends_record ^= true;
    } else if (letter == 's') {
        draft->lines[at].spoiled_offset = take_number(edits, 1);
        draft->lines[at].spoiled_bits = (uint8_t)take_number(edits, 1);
    }
}

static void seal(const Draft *draft, Bytes *journal)
{
    static char room[BUFFER_SIZE];
    Meter meter = { .fuel = INT64_MAX };
    Buffer out = BUFFER_ON(&meter, room);
    format_begin_journal(&out);
    uint64_t sum = 0;
    for (size_t index = 0, start = out.length; index < draft->count; index++) {
        if (out.length == start)
            format_begin_record(&out);
        size_t before = out.length;
        format_append_entry(&out, draft->lines[index].entry);
        ((uint8_t *)room)[before + draft->lines[index].spoiled_offset % (out.length - before)] ^=
            draft->lines[index].spoiled_bits;
        if (draft->lines[index].ends_record || index + 1 == draft->count) {
            sum = format_end_record(&out, start, sum);
            start = out.length;
        }
    }
    bytes_add(journal, out.data, out.length);
}

static void read_and_restore(cordon_text journal)
{
    cordon_journal_reader reader = { .journal = journal };
    for (cordon_journal_entry entry; cordon_journal_next(&reader, &entry);)
        REQUIRE(!entry.text.length || entry.text.data + entry.text.length <= journal.data + reader.length);
    REQUIRE(reader.length <= journal.length);
    cordon_run *run = run_script(journal, NULL);
    REQUIRE(!reader.error || !cordon_get_outcome(run)->ok);
    cordon_free(run);
}

void fuzz_journal(cordon_text input)
{
    if (text_starts_with(input, cordon_string("cor"))) {
        read_and_restore(input);
        return;
    }
    Draft draft = *true_draft();
    while (input.length && draft.count)
        apply_edit(&draft, &input);
    Bytes journal = {};
    seal(&draft, &journal);
    read_and_restore(bytes_text(&journal));
    bytes_free(&journal);
}
