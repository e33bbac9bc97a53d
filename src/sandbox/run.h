/* One run: what cordon.h hands out, and how the files of this folder divide it.
 *
 * A run advances in turns. The first runs the script's body; each later one delivers a message from the host
 * or fires a timer; and each empties the job queue. Only the choice of the next turn, the readings of the
 * clock and the random seed depend on the world, so a run that is given the same ones does the same things.
 *
 * The host's functions run between steps, perhaps while the fiber is paused at any poll or allocation. They
 * never allocate in the heap, and what they read there is consistent at every such point.
 */
#pragma once

#include <stdatomic.h>

#include "cordon.h"
#include "runtime/promise.h"
#include "runtime/routine.h"
#include "sandbox/journal_format.h"
#include "web/web.h"

enum {
    MAX_SOURCE_BYTES = 64 << 20,
    MAX_JSON_BYTES = 1 << 30,
    NANOSECONDS_PER_MS = 1000000,
};

#define NEVER INT64_MAX

typedef enum Phase {
    PHASE_NEW,
    PHASE_RUNNING,
    PHASE_DRAINING, /* the result is known, and work that the script didn't await goes on */
    PHASE_OVERDUE,  /* only timers that are due after the deadline are left */
    PHASE_DONE,
} Phase;

/* Real times are nanoseconds since `origin`. The script's clock counts microseconds, and may be ahead. */
typedef struct Clock {
    int64_t origin;
    int64_t deadline;
    int64_t step_began, pause_at;
    int64_t computed; /* in the steps before this one */
    int64_t wake_at;  /* while the run waits */
    int64_t shown;    /* the script's last reading */
    int64_t lead;     /* how far a jump has put the script's clock ahead */
    int64_t epoch_ms; /* the date at which the script's clock was 0; 0 until it is needed */
    bool read_this_turn;
} Clock;

typedef enum CallState {
    CALL_UNSENT,
    CALL_SENT,
    CALL_ANSWERED,  /* its answer is in the inbox */
    CALL_ABANDONED, /* sent, and never to be answered */
    CALL_CLOSED,
} CallState;

typedef struct Call {
    Cell cell;
    uint8_t state;
    bool deferred;
    bool replayed; /* it was handed out before the run was restored */
    uint64_t number;
    size_t function;
    Promise *promise; /* NULL once it has settled */
    Text arguments, id;
    CodeSite site;
    struct Call *next; /* in the queue of unsent calls, then in that of events */
    struct Call *next_cancelled;
} Call;

typedef struct CallQueue {
    Call *first, *last;
} CallQueue;

typedef struct Calls {
    Call **table; /* by number; closed calls stay until it is next rebuilt */
    size_t count, capacity;
    uint64_t made, sent;
    size_t in_flight, deferred; /* how many are in CALL_SENT, and how many of those are deferred */
    size_t awaited;             /* how many promises have not settled */
    int64_t hold_until; /* a call from a timer that fired early goes out when the timer is really due */
    CallQueue unsent, outbox, cancelled;
    const Call *answering; /* whose answer is being taken in, in case it doesn't fit */
} Calls;

typedef enum MessageType {
    MESSAGE_RESOLVE,
    MESSAGE_REJECT,
    MESSAGE_ABORT,
} MessageType;

/* From the host, in memory outside the heap. */
typedef struct Message {
    struct Message *next;
    MessageType type;
    uint64_t call;
    int64_t arrived;
    size_t length;
    char text[];
} Message;

typedef struct Logs {
    Buffer lines;
    /* Offsets in `lines`. With a journal, a line is released only when a record covers the turn that wrote
     * it. */
    size_t written, released, read;
    uint64_t room, dropped;
    char last_line[112]; /* about the dropped lines, once the run has ended */
} Logs;

typedef struct Journal {
    bool replaying, recording;
    cordon_journal_reader reader;
    Entry next;        /* while replaying */
    int64_t last_time; /* the latest that an entry has given */
    uint64_t repeats;  /* readings of the clock since the last that moved it */
    char run_id[RUN_ID_LENGTH];
    Buffer bytes;
    size_t taken, sealed, record_start; /* offsets in `bytes` */
    bool record_is_open;
    uint64_t last_sum;
    int64_t restored_at; /* a date that the next record notes, or 0 */
    uint64_t stored;     /* the length of all that the host has been given */
} Journal;

typedef struct cordon_run {
    Vm *vm;
    Phase phase;
    atomic_bool killed;
    bool paused;
    bool abort_requested;
    bool seeded;
    /* A limit that was reached where the heap may be unusable, and where the script was. */
    cordon_error_kind limit;
    uint32_t site_count;
    CodeSite sites[MAX_STACK_SITES];

    cordon_options options; /* the run's own copy */
    const char *problem;    /* with the options */
    void *inputs_block;
    WebState web;
    Clock clock;
    Calls calls;
    Logs logs;
    Journal *journal; /* NULL if it has none */
    Message *inbox, *inbox_last;
    Text abort_text;
    Value abort_reason; /* a string, once the script has been told */
    Unit *script;
    struct Registry *registry;
    uint8_t seed[SEED_SIZE];
    struct Attachment *attachments; /* of datasets */
    cordon_outcome outcome;
    uint64_t request_bytes[]; /* a small request's copy */
} Run;

/* NULL in a Vm that is no run's. */
Run *run_if_any(const Vm *vm);

static inline Run *run_of(const Vm *vm)
{
    return vm->host_data;
}

static inline Text from_host(cordon_text text)
{
    return (Text){ text.data, text.length };
}

static inline cordon_text for_host(Text text)
{
    return (cordon_text){ text.data, text.length };
}

/* Whether the script has been told. */
static inline bool is_aborted(const Run *run)
{
    return run->abort_reason != EMPTY;
}

static inline bool is_replaying(const Run *run)
{
    return run->journal && run->journal->replaying;
}

static inline bool is_recording(const Run *run)
{
    return run->journal && run->journal->recording;
}

/* ---- request.c ---- */

/* What is wrong with the options, or NULL. */
const char *request_problem(const cordon_options *options);
/* The bytes that request_keep() needs, apart from the globals' JSON and the journal. */
size_t request_size(const cordon_options *options);
/* Copies the options into the run. `room` has request_size() bytes. False if the rest doesn't fit. */
CHECKED bool request_keep(Run *run, const cordon_options *options, void *room);
/* Gives back the copy of the globals' JSON and of the journal. */
void request_release_inputs(Run *run);
void request_release(Run *run);

/* ---- globals.c ---- */

/* Gives the script the host's globals and functions, or ends the run. */
void globals_install(Run *run);

/* ---- clock.c ---- */

void clock_start(Clock *clock, uint64_t timeout_ms);
int64_t clock_real(const Clock *clock);
int64_t nanoseconds_from_ms(uint64_t milliseconds);
/* Makes sure that the script's clock has reached a timer's due time, and by `jumping` keeps it that far
 * ahead. */
void clock_reach(Clock *clock, int64_t due, bool jumping);
/* Carries on from the time that a journal ends at. */
void clock_resume(Clock *clock, int64_t microseconds);
void clock_draw_random(Run *run, void *out, size_t size);
/* The hooks of VmHost and WebHost. */
int64_t clock_elapsed(Vm *vm, ClockPrecision precision);
double clock_date(Vm *vm);
void clock_random_seed(Vm *vm, uint8_t seed[32]);

/* ---- logs.c ---- */

size_t logs_room(Vm *vm);
void logs_write(Vm *vm, LogLevel level, Text line);
/* A line of the engine's own, which no limit drops. */
void logs_warn(Run *run, Text line);
void logs_close(Logs *logs, uint64_t limit);
bool logs_next(Logs *logs, cordon_event *event);

/* ---- calls.c ---- */

Value host_function_new(Vm *vm, size_t index, Key name);
Value refuse_fetch(Vm *vm, Args args);
/* "a, b.c and 3 more", in a bounded length. */
void append_function_names(Buffer *out, const Run *run);
/* The same for the calls that the script waits for. Gives the first, or NULL. */
const Call *append_awaited_calls(Buffer *out, const Run *run);

Call *calls_find(const Calls *calls, uint64_t number);
/* Every change of a call's state goes through here, to keep the counts. */
void call_set_state(Calls *calls, Call *call, CallState state);
/* The first call that has yet to be handed out, or NULL. */
Call *calls_next_unsent(Calls *calls);
/* Hands out that one. */
void calls_send_next(Run *run);
void calls_hand_out(Run *run);
void calls_answer(Run *run, Call *call, MessageType type, Text json);
void calls_abort(Run *run, Text reason);
bool calls_next_unknown(Run *run, cordon_event *event);
bool calls_next_event(Run *run, cordon_event *event);
/* Turns the table into the outcome's `pending`. */
void calls_close(Run *run);

/* ---- script.c ---- */

/* Compiles the script and runs its body as far as it goes. */
void script_begin(Run *run);
/* When no work is left. It returns only if the run has succeeded. */
void script_finish(Run *run);

/* ---- result_size.c ---- */

/* Says how a result that is over the limit could be made smaller. */
void explain_result_size(Buffer *out, Text json, uint64_t limit);

/* ---- journal.c ---- */

/* Starts to replay or to record, as the options ask. */
void journal_open(Run *run);
/* Ends the run, since the replay has not gone as the journal says. */
[[noreturn]] void journal_diverge(Run *run, const char *what);
/* While replaying: moves past `next`. After the last entry the run is live, and records if it was asked to.
 */
void journal_advance(Run *run);
void journal_append(Run *run, Entry entry);
/* Completes a record, and so releases it and the log lines that it covers. */
void journal_seal(Run *run);
/* Records that the run waits, with the calls that it is about to hand out. */
void journal_record_wait(Run *run, bool handing_out);
/* Replays the same. */
void journal_replay_wait(Run *run);
/* Records or replays an entry that follows from the ones before it. */
void journal_note_cancel(Run *run, const Call *call);
void journal_note_ending(Run *run, cordon_error_kind kind);
bool journal_next_event(Journal *journal, cordon_event *event);

/* ---- loop.c ---- */

/* A step's entry: takes turns until the run has ended or must wait. */
void loop_enter(Vm *vm);

/* ---- ending.c ---- */

/* Catches an error that the engine has just thrown, in any Vm, and gives its message. */
Text take_exception_message(Vm *vm);

/* Each of these ends the run, and leaves its fiber. `site` may have no routine. */
[[noreturn]] void end_with_exception(Run *run, Value exception, CodeSite site);
[[noreturn]] void end_with_message(Run *run, cordon_error_kind kind, const Buffer *message, CodeSite site);
[[noreturn]] void end_with_syntax_error(Run *run, const CompileError *error);
/* Needs no heap, so a poll may call it. */
[[noreturn]] void end_at_limit(Run *run, cordon_error_kind kind);

[[noreturn]] static inline void end_with_pending_exception(Run *run)
{
    end_with_exception(run, take_exception(run->vm), run->vm->throw_site);
}

/* From the host's stack: completes the outcome, whatever ended the run. */
void ending_complete(Run *run, int64_t now);
