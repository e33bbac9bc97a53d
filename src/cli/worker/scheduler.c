#include "cli/worker/scheduler.h"

#include "cli/outcome.h"
#include "cli/worker/reply.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>

enum {
    SLICE_US = 500
};

struct Job {
    Entry entry;
    cordon_run *run;
    Bytes borrowed;
    uint64_t due_us, deadline_us;
    size_t heap_index;
    JobQueue *queue; /* NULL while it waits */
    Job *previous, *next;
    uint64_t charged_bytes;
    Recording recording;
    bool unconfirmed; /* it stands still until the host has stored its last record */
    bool unheard;     /* no confirmation will come, so it waits for none and sends no call */
    bool notifies, syncing, suspending;
    bool aborted;
    bool evicted; /* killed to keep the budget */
    char id[];
};

static uint64_t time_after(uint64_t now_us, uint64_t wait_us)
{
    return wait_us > UINT64_MAX - now_us ? UINT64_MAX : now_us + wait_us;
}

void scheduler_tick(Scheduler *scheduler)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    scheduler->now_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* ---- The heap and the queues ---- */

static size_t job_count(const Scheduler *scheduler)
{
    return BYTES_COUNT(scheduler->heap, Job *);
}

static Job *job_at(const Scheduler *scheduler, size_t index)
{
    return BYTES_ITEMS(scheduler->heap, Job *)[index];
}

static void place(Scheduler *scheduler, Job *job, size_t index)
{
    BYTES_ITEMS(scheduler->heap, Job *)[index] = job;
    job->heap_index = index;
}

static void set_due(Scheduler *scheduler, Job *job, uint64_t due_us)
{
    size_t index = job->heap_index, count = job_count(scheduler);
    for (; index && job_at(scheduler, (index - 1) / 2)->due_us > due_us; index = (index - 1) / 2)
        place(scheduler, job_at(scheduler, (index - 1) / 2), index);
    for (size_t child; (child = 2 * index + 1) < count; index = child) {
        child += child + 1 < count && job_at(scheduler, child + 1)->due_us < job_at(scheduler, child)->due_us;
        if (job_at(scheduler, child)->due_us >= due_us)
            break;
        place(scheduler, job_at(scheduler, child), index);
    }
    job->due_us = due_us;
    place(scheduler, job, index);
}

static void heap_remove(Scheduler *scheduler, const Job *job)
{
    Job *last = job_at(scheduler, job_count(scheduler) - 1);
    scheduler->heap.length -= sizeof(Job *);
    if (last != job) {
        last->heap_index = job->heap_index;
        set_due(scheduler, last, last->due_us);
    }
}

static void enqueue(JobQueue *queue, Job *job)
{
    job->queue = queue;
    job->previous = queue->last;
    job->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = job;
    queue->last = job;
}

/* Takes the job off its queue, if it is on one, and its bytes off the account. */
static void withdraw(Scheduler *scheduler, Job *job)
{
    *(job->queue == &scheduler->held ? &scheduler->held_bytes : &scheduler->running_bytes) -=
        job->charged_bytes;
    job->charged_bytes = 0;
    if (!job->queue)
        return;
    *(job->previous ? &job->previous->next : &job->queue->first) = job->next;
    *(job->next ? &job->next->previous : &job->queue->last) = job->previous;
    job->queue = NULL;
}

/* ---- Messages to the host ---- */

/* Stops after a record that the host must store first. The run keeps the later events. */
static void send_events(Scheduler *scheduler, Job *job)
{
    for (cordon_event event; !job->unconfirmed && cordon_next_event(job->run, &event);) {
        if (event.type == CORDON_EVENT_CALL && (job->aborted || job->unheard))
            continue;
        send_event(scheduler->output, job->entry.name, &event);
        job->unconfirmed =
            event.type == CORDON_EVENT_RECORD && job->recording == RECORDING_CONFIRMED && !job->unheard;
    }
}

/* The engine saw a kill. The host is told the cause. */
static void send_eviction(Scheduler *scheduler, const Job *job, cordon_outcome outcome)
{
    Bytes message = {};
    bytes_add_format(&message,
                     "The run was stopped to keep the worker within its memory budget of %" PRIu64 " bytes",
                     scheduler->budget);
    outcome.error = failed_outcome(CORDON_ERROR_MEMORY, bytes_text(&message)).error;
    send_done(scheduler->output, job->entry.name, &outcome);
    bytes_free(&message);
}

/* ---- Stepping ---- */

static void job_free(void *record)
{
    Job *job = record;
    cordon_free(job->run);
    free(job->borrowed.data);
    free(job);
}

static void finish(Scheduler *scheduler, Job *job)
{
    const cordon_outcome *outcome = cordon_get_outcome(job->run);
    if (!outcome)
        send_notice(scheduler->output, "suspended", job->entry.name);
    else if (job->evicted && !outcome->ok && outcome->error.kind == CORDON_ERROR_KILLED)
        send_eviction(scheduler, job, *outcome);
    else
        send_done(scheduler->output, job->entry.name, outcome);
    heap_remove(scheduler, job);
    name_table_remove(&scheduler->by_id, &job->entry);
    Bytes borrowed = job->borrowed;
    job->borrowed.data = NULL;
    job_free(job);
    if (borrowed.data)
        input_take_back(scheduler->input, borrowed);
}

static uint64_t bytes_held_by(const Job *job)
{
    return cordon_memory_bytes(job->run) + job->borrowed.length;
}

static void step(Scheduler *scheduler, Job *job)
{
    withdraw(scheduler, job);
    /* Only an ending steps a run whose record is unconfirmed. */
    job->unheard |= job->unconfirmed || (scheduler->draining && job->recording == RECORDING_CONFIRMED);
    job->unconfirmed = false;
    cordon_status status = cordon_step(job->run, SLICE_US);
    send_events(scheduler, job);
    scheduler_tick(scheduler);

    bool stranded = status == CORDON_WAITING && scheduler->draining && cordon_calls_in_flight(job->run);
    if (status == CORDON_WAITING && job->recording && (job->suspending || stranded))
        status = CORDON_SUSPENDED;
    if (!job->unconfirmed && (status == CORDON_DONE || status == CORDON_SUSPENDED)) {
        finish(scheduler, job);
        return;
    }
    job->charged_bytes = job->evicted ? 0 : bytes_held_by(job);
    scheduler->running_bytes += job->charged_bytes;

    if (stranded && !job->aborted) {
        cordon_abort(job->run, cordon_string("The worker's input closed"));
        job->aborted = true;
        status = CORDON_PAUSED;
    }
    if (job->unconfirmed) {
        set_due(scheduler, job, job->deadline_us);
    } else if (status == CORDON_PAUSED) {
        enqueue(&scheduler->busy, job);
        set_due(scheduler, job, job->deadline_us);
    } else {
        if (job->notifies || job->syncing)
            send_notice(scheduler->output, "waiting", job->entry.name);
        job->syncing = false;
        set_due(scheduler, job, time_after(scheduler->now_us, cordon_wait_us(job->run)));
    }
}

static void evict(Scheduler *scheduler, Job *job)
{
    job->evicted = job->unheard = true;
    cordon_kill(job->run);
    step(scheduler, job);
}

static Job *largest_running(const Scheduler *scheduler)
{
    Job *largest = NULL;
    for (size_t i = 0; i < job_count(scheduler); i++) {
        Job *job = job_at(scheduler, i);
        if (job->queue != &scheduler->held && (!largest || job->charged_bytes > largest->charged_bytes))
            largest = job;
    }
    return largest;
}

static void keep_budget(Scheduler *scheduler)
{
    while (scheduler->running_bytes + scheduler->held_bytes > scheduler->budget)
        evict(scheduler, largest_running(scheduler));
}

static void step_within_budget(Scheduler *scheduler, Job *job)
{
    step(scheduler, job);
    keep_budget(scheduler);
}

/* After a message for the run. One that is busy keeps its place in the queue. */
static void wake(Scheduler *scheduler, Job *job)
{
    if (!job->queue && !job->unconfirmed) {
        step(scheduler, job);
    } else if (job->queue != &scheduler->held) {
        scheduler->running_bytes += bytes_held_by(job) - job->charged_bytes;
        job->charged_bytes = bytes_held_by(job);
    }
    keep_budget(scheduler);
}

/* The last quarter of the budget is headroom: half for running ones to grow into, half for held ones. */
static bool has_room(const Scheduler *scheduler)
{
    return scheduler->running_bytes <= scheduler->budget / 4 * 3;
}

static void hold(Scheduler *scheduler, Job *job)
{
    uint64_t bytes = bytes_held_by(job);
    uint64_t held = scheduler->held_bytes + bytes;
    if (held > scheduler->budget / 8 || scheduler->running_bytes + held > scheduler->budget) {
        evict(scheduler, job);
        return;
    }
    job->charged_bytes = bytes;
    scheduler->held_bytes = held;
    enqueue(&scheduler->held, job);
    set_due(scheduler, job, job->deadline_us);
}

void scheduler_add(Scheduler *scheduler, cordon_text id, cordon_run *run, JobSettings settings,
                   Bytes borrowed)
{
    Job *job = must_have(malloc(sizeof *job + id.length));
    *job = (Job){ .run = run,
                  .recording = settings.recording,
                  .notifies = settings.notifies,
                  .borrowed = borrowed,
                  .due_us = UINT64_MAX,
                  .heap_index = job_count(scheduler) };
    job->entry.name = (cordon_text){ memcpy(job->id, id.data, id.length), id.length };
    /* Read after the run's own start, so that this deadline is never the earlier of the two. */
    scheduler_tick(scheduler);
    uint64_t timeout_ms = settings.timeout_ms;
    job->deadline_us =
        time_after(scheduler->now_us, timeout_ms < UINT64_MAX / 1000 ? timeout_ms * 1000 + 1 : UINT64_MAX);
    name_table_add(&scheduler->by_id, &job->entry);
    bytes_add(&scheduler->heap, &job, sizeof(Job *));
    if (has_room(scheduler) && !scheduler->held.first)
        step_within_budget(scheduler, job);
    else
        hold(scheduler, job);
}

Job *scheduler_find(const Scheduler *scheduler, cordon_text id)
{
    return name_table_find(&scheduler->by_id, id);
}

void scheduler_answer(Scheduler *scheduler, Job *job, bool (*answer)(cordon_run *, uint64_t, cordon_text),
                      uint64_t call, cordon_text json)
{
    if (answer(job->run, call, json))
        wake(scheduler, job);
}

void scheduler_confirm(Scheduler *scheduler, Job *job)
{
    if (!job->unconfirmed)
        return;
    job->unconfirmed = false;
    send_events(scheduler, job);
    wake(scheduler, job);
}

void scheduler_sync(Scheduler *scheduler, Job *job)
{
    job->syncing = true;
    wake(scheduler, job);
}

bool scheduler_defer(Scheduler *scheduler, Job *job, uint64_t call)
{
    bool records = job->recording != RECORDING_OFF;
    if (cordon_defer(job->run, call))
        wake(scheduler, job);
    return records;
}

bool scheduler_suspend(Scheduler *scheduler, Job *job)
{
    if (job->recording == RECORDING_OFF)
        return false;
    job->suspending = true;
    wake(scheduler, job);
    return true;
}

void scheduler_abort(Scheduler *scheduler, Job *job, cordon_text reason)
{
    cordon_abort(job->run, reason);
    job->aborted = true;
    if (!job->unconfirmed)
        step_within_budget(scheduler, job);
}

void scheduler_kill(Scheduler *scheduler, Job *job)
{
    cordon_kill(job->run);
    job->unheard = true;
    step_within_budget(scheduler, job);
}

static Job *next_due(const Scheduler *scheduler)
{
    if (job_count(scheduler) && job_at(scheduler, 0)->due_us <= scheduler->now_us)
        return job_at(scheduler, 0);
    return has_room(scheduler) ? scheduler->held.first : NULL;
}

bool scheduler_step_due(Scheduler *scheduler)
{
    Job *job = next_due(scheduler);
    if (job)
        step_within_budget(scheduler, job);
    return job != NULL;
}

void scheduler_step_busy(Scheduler *scheduler)
{
    if (scheduler->busy.first)
        step_within_budget(scheduler, scheduler->busy.first);
}

int scheduler_idle_ms(const Scheduler *scheduler)
{
    if (job_count(scheduler) == 0)
        return -1;
    if (scheduler->busy.first || next_due(scheduler))
        return 0;
    uint64_t wait_ms = (job_at(scheduler, 0)->due_us - scheduler->now_us - 1) / 1000 + 1;
    return wait_ms < INT_MAX ? (int)wait_ms : INT_MAX;
}

/* Each run is aborted at its next step, so those that wait are given one. */
void scheduler_drain(Scheduler *scheduler)
{
    scheduler->draining = true;
    for (size_t i = 0; i < job_count(scheduler); i++)
        if (!job_at(scheduler, i)->queue)
            enqueue(&scheduler->busy, job_at(scheduler, i));
}

void scheduler_free(Scheduler *scheduler)
{
    name_table_free(&scheduler->by_id, job_free);
    bytes_free(&scheduler->heap);
}
