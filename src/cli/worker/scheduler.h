/* The worker's runs: which one steps next, and how much memory they may hold together.
 *
 * A run that has just been started, answered or woken by a timer steps at once, for one short slice, in
 * which most finish or come to wait. One that is still busy then goes to the back of a queue, and those
 * share the time that is left. Every run is also in a heap by the time at which it must be stepped whatever
 * else happens: its next timer, or its deadline. A waiting run costs no time until then.
 */
#pragma once

#include "cli/worker/channel.h"
#include "cli/worker/name_table.h"

typedef struct Job Job;

typedef enum Recording {
    RECORDING_OFF,
    RECORDING_STREAMED,
    RECORDING_CONFIRMED, /* nothing follows a record until the host has said that it is stored */
} Recording;

typedef struct JobSettings {
    uint64_t timeout_ms;
    Recording recording;
    bool notifies; /* the host is told whenever the run comes to wait */
} JobSettings;

typedef struct JobQueue {
    Job *first, *last;
} JobQueue;

typedef struct Scheduler {
    Input *input;
    Output *output;
    uint64_t now_us; /* as of the last step or scheduler_tick() */
    NameTable by_id;
    Bytes heap; /* of Job *, the soonest due first */
    JobQueue busy;
    JobQueue held; /* never stepped yet, for want of memory */
    uint64_t budget, running_bytes, held_bytes;
    bool draining; /* no more answers will come */
} Scheduler;

/* An id is its JSON text, as it is sent back. */
Job *scheduler_find(const Scheduler *scheduler, cordon_text id);

/* Takes the run, and the input buffer that it borrows from, if any. */
void scheduler_add(Scheduler *scheduler, cordon_text id, cordon_run *run, JobSettings settings,
                   Bytes borrowed);

/* Each of these may end the job, or another one. `answer` is cordon_resolve or cordon_reject. */
void scheduler_answer(Scheduler *scheduler, Job *job, bool (*answer)(cordon_run *, uint64_t, cordon_text),
                      uint64_t call, cordon_text json);
void scheduler_confirm(Scheduler *scheduler, Job *job);
void scheduler_sync(Scheduler *scheduler, Job *job);
/* These two give false if the run doesn't record. */
bool scheduler_defer(Scheduler *scheduler, Job *job, uint64_t call);
bool scheduler_suspend(Scheduler *scheduler, Job *job);
void scheduler_abort(Scheduler *scheduler, Job *job, cordon_text reason);
void scheduler_kill(Scheduler *scheduler, Job *job);

/* Reads the clock. */
void scheduler_tick(Scheduler *scheduler);
/* Steps one run that is due or can now be let in. False if there is none. */
bool scheduler_step_due(Scheduler *scheduler);
/* Gives the next busy run a slice. */
void scheduler_step_busy(Scheduler *scheduler);
/* How long nothing needs a step, for poll(). */
int scheduler_idle_ms(const Scheduler *scheduler);

/* From now on, a run that waits on the host is aborted, or suspended if it records. */
void scheduler_drain(Scheduler *scheduler);
void scheduler_free(Scheduler *scheduler);
