/* Recording a run, and restoring it by replay.
 *
 * A record ends only between turns: after the entry that starts one with a message from the host, where the
 * run waits, or where it ends. Calls and log lines leave the run only behind the record that covers them, so
 * nothing that a journal lacks has been seen outside, and whatever is replayed has. A replay hands out
 * nothing until it has passed its last entry, so a journal that turns out wrong at any point has had no
 * effect.
 */
#include <inttypes.h>

#include "base/number_text.h"
#include "base/system.h"
#include "sandbox/checksum.h"
#include "sandbox/dataset.h"
#include "sandbox/run.h"

enum {
    /* A buffer that has grown past this for one large answer is not kept for the next record. */
    LARGEST_KEPT_BUFFER = 4096
};

[[noreturn]] static void refuse(Run *run, const char *problem)
{
    run->problem = problem;
    end_at_limit(run, CORDON_ERROR_INVALID);
}

void journal_diverge(Run *run, const char *what)
{
    Buffer message = { .meter = &run->vm->meter };
    buffer_format(&message, "The replay went another way than the journal, after %" PRIu64 " calls: %s",
                  run->calls.sent, what);
    buffer_append_byte(&message, '\0');
    refuse(run, message.data);
}

/* ---- What a journal is tied to ---- */

static uint64_t script_hash(Run *run)
{
    const cordon_options *options = &run->options;
    const char choices[] = { options->language == CORDON_JAVASCRIPT, options->result == CORDON_RESULT_OUTPUT,
                             options->big_integers, options->mark_doubles };
    const Text parts[] = { from_host(options->code),
                           { choices, sizeof choices },
                           from_host(options->time_zone),
                           from_host(options->locale) };
    uint64_t hash = 0;
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        hash = checksum(&run->vm->meter, hash, parts[index]);
    return hash;
}

/* A sum, since hosts that keep their globals in a map don't always list them in one order. */
static uint64_t inputs_hash(Run *run)
{
    uint64_t hash = 0;
    for (size_t index = 0; index < run->options.global_count; index++) {
        const cordon_global *global = &run->options.globals[index];
        Meter *meter = &run->vm->meter;
        uint64_t json =
            global->dataset ? global->dataset->checksum : checksum(meter, 0, from_host(global->json));
        hash += checksum(meter, json, from_host(global->name));
    }
    return hash;
}

static Text name_of(const Run *run, const Call *call)
{
    return from_host(run->options.functions[call->function].name);
}

static uint64_t call_hash(Run *run, const Call *call)
{
    return checksum(&run->vm->meter, checksum(NULL, 0, name_of(run, call)), call->arguments);
}

static int64_t now_us(const Run *run)
{
    return clock_real(&run->clock) / 1000;
}

/* ---- Recording ---- */

static void open_record(Journal *journal)
{
    Buffer *bytes = &journal->bytes;
    if (journal->taken > 0 && journal->taken == bytes->length) {
        bytes->length = journal->taken = journal->sealed = 0;
        if (bytes->capacity > LARGEST_KEPT_BUFFER)
            buffer_release(bytes);
    }
    journal->record_start = bytes->length;
    journal->record_is_open = true;
    format_begin_record(bytes);
    if (journal->restored_at)
        format_append_entry(bytes, (Entry){ .tag = ENTRY_RESTORE, .time = journal->restored_at });
    journal->restored_at = 0;
}

void journal_append(Run *run, Entry entry)
{
    Journal *journal = run->journal;
    Buffer *bytes = &journal->bytes;
    if (!journal->record_is_open)
        open_record(journal);
    format_append_entry(bytes, entry);
    if (bytes->length - journal->record_start > UINT32_MAX)
        end_at_limit(run, CORDON_ERROR_MEMORY);
}

void journal_seal(Run *run)
{
    Journal *journal = run->journal;
    journal->last_sum = format_end_record(&journal->bytes, journal->record_start, journal->last_sum);
    journal->sealed = journal->bytes.length;
    journal->record_is_open = false;
    run->logs.released = run->logs.written;
}

/* The record stays open, so a script that doesn't even compile leaves no journal to refuse its mended
 * version. */
static void begin_recording(Run *run)
{
    Journal *journal = run->journal;
    uint8_t id[RUN_ID_LENGTH / 2];
    clock_draw_random(run, id, sizeof id);
    JournalStart start = { .inputs_hash = inputs_hash(run) };
    for (size_t index = 0; index < RUN_ID_LENGTH; index++)
        start.run_id[index] = digit_character(id[index / 2] >> index % 2 * 4 & 0xF);
    memcpy(journal->run_id, start.run_id, RUN_ID_LENGTH);
    if (!run->options.record)
        return;
    clock_random_seed(run->vm, start.seed);
    format_begin_journal(&journal->bytes);
    journal->recording = true;
    journal_append(run, (Entry){ .tag = ENTRY_START,
                                 .time = system_epoch_microseconds(),
                                 .hash = script_hash(run),
                                 .text = { (const char *)&start, sizeof start } });
}

void journal_record_wait(Run *run, bool handing_out)
{
    Journal *journal = run->journal;
    int64_t now = now_us(run);
    for (const Call *call = handing_out ? run->calls.unsent.first : NULL; call; call = call->next) {
        spend_fuel(run->vm, FUEL_PER_STEP);
        if (call->state == CALL_UNSENT)
            journal_append(
                run, (Entry){ ENTRY_CALL, call->number, now, call_hash(run, call), name_of(run, call) });
    }
    if (!journal->record_is_open && run->logs.released == run->logs.written)
        return;
    journal_append(run, (Entry){ .tag = ENTRY_WAIT, .time = now });
    journal_seal(run);
}

bool journal_next_event(Journal *journal, cordon_event *event)
{
    if (journal->taken == journal->sealed)
        return false;
    cordon_text bytes = { journal->bytes.data + journal->taken, journal->sealed - journal->taken };
    *event = (cordon_event){ .type = CORDON_EVENT_RECORD, .text = bytes, .offset = journal->stored };
    journal->taken = journal->sealed;
    journal->stored += bytes.length;
    return true;
}

/* ---- Replaying ---- */

static bool read_next(Run *run)
{
    Journal *journal = run->journal;
    while (format_read_entry(&run->vm->meter, &journal->reader, &journal->next)) {
        spend_fuel(run->vm, FUEL_PER_STEP);
        if (journal->next.tag != ENTRY_RESTORE)
            return true;
    }
    if (journal->reader.error)
        refuse(run, journal->reader.error);
    return false;
}

void journal_advance(Run *run)
{
    Journal *journal = run->journal;
    EntryTag tag = journal->next.tag;
    if (tag != ENTRY_START && tag != ENTRY_EPOCH && tag != ENTRY_CLOCK)
        journal->last_time = MAX(journal->last_time, journal->next.time);
    if (read_next(run)) {
        if (tag == ENTRY_END)
            refuse(run, "The journal is damaged: it goes on after the run's end");
        return;
    }
    journal->replaying = false;
    journal->recording = run->options.record;
    journal->stored = journal->reader.length;
    journal->last_sum = format_last_sum(&journal->reader);
    journal->restored_at = system_epoch_microseconds();
    clock_resume(&run->clock, journal->last_time);
}

static void replay_start(Run *run)
{
    Journal *journal = run->journal;
    JournalStart start;
    memcpy(&start, journal->next.text.data, sizeof start);
    if (journal->next.hash != script_hash(run))
        refuse(run, "The journal is of another script, or of other options for it");
    if (start.inputs_hash != inputs_hash(run))
        refuse(run, "The journal is of a run that had other globals");
    memcpy(journal->run_id, start.run_id, sizeof start.run_id);
    memcpy(run->seed, start.seed, sizeof start.seed);
    run->seeded = true;
    journal->replaying = true;
    journal_advance(run);
}

void journal_open(Run *run)
{
    Journal *journal = meter_allocate_scanned(&run->vm->meter, sizeof *journal);
    journal->bytes.meter = &run->vm->meter;
    journal->reader.journal = run->options.journal;
    run->journal = journal;
    if (read_next(run))
        replay_start(run);
    else
        begin_recording(run);
}

void journal_replay_wait(Run *run)
{
    Journal *journal = run->journal;
    bool held = journal->next.tag == ENTRY_WAIT && run->calls.hold_until;
    while (journal->replaying && journal->next.tag == ENTRY_CALL) {
        const Call *call = calls_next_unsent(&run->calls);
        if (!call)
            journal_diverge(run, "the script does not make the next call");
        if (call->number != journal->next.number || call_hash(run, call) != journal->next.hash)
            journal_diverge(run, "the next call has another function or other arguments");
        calls_send_next(run);
        journal_advance(run);
    }
    if (!journal->replaying || journal->next.tag != ENTRY_WAIT)
        return;
    if (!held && calls_next_unsent(&run->calls))
        journal_diverge(run, "the script makes a call that it did not make before");
    journal_advance(run);
}

void journal_note_cancel(Run *run, const Call *call)
{
    if (is_recording(run))
        journal_append(run, (Entry){ .tag = ENTRY_CANCEL, .number = call->number, .time = now_us(run) });
    else if (is_replaying(run) && run->journal->next.tag == ENTRY_CANCEL &&
             run->journal->next.number == call->number)
        journal_advance(run);
}

void journal_note_ending(Run *run, cordon_error_kind kind)
{
    bool never_began = kind == CORDON_ERROR_INVALID || kind == CORDON_ERROR_SYNTAX;
    if (never_began || (!is_recording(run) && !is_replaying(run)))
        return;
    if (is_aborted(run))
        kind = CORDON_ERROR_ABORTED;
    uint64_t hash =
        kind == CORDON_ERROR_NONE ? checksum(&run->vm->meter, 0, from_host(run->outcome.value)) : 0;
    if (is_recording(run)) {
        journal_append(run, (Entry){ .tag = ENTRY_END, .number = kind, .time = now_us(run), .hash = hash });
        journal_seal(run);
        return;
    }
    const Entry *next = &run->journal->next;
    if (next->tag != ENTRY_END)
        journal_diverge(run, "the run ends where it went on before");
    if (next->number != kind || next->hash != hash)
        journal_diverge(run, "the run has another outcome");
    run->logs.dropped = 0;
    journal_advance(run);
}
