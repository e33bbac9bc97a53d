/* cordon: a sandbox for the JavaScript and TypeScript that language models write.
 *
 * The library does no I/O and starts no thread. The host starts a run, and steps it until it is done:
 *
 *     cordon_run *run = cordon_start(&options);
 *     for (;;) {
 *         cordon_status status = cordon_step(run, 0);
 *         while (cordon_next_event(run, &event)) ...     print logs, start calls
 *         if (status == CORDON_DONE) break;
 *         ...                                            wait for an answer, at most cordon_wait_us(run)
 *     }
 *     use cordon_get_outcome(run), then cordon_free(run)
 *
 * Any thread may use a run, one at a time. Only cordon_kill() may be called while another thread does.
 * Different runs share nothing mutable.
 */
#ifndef CORDON_H
#define CORDON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CORDON_API __attribute__((visibility("default")))
#define CORDON_VERSION "0.1.0"

/* The version of the library that is linked. */
CORDON_API const char *cordon_version(void);

/* UTF-8, with no terminator. `data` is NULL where there is no text at all. */
typedef struct cordon_text {
    const char *data;
    size_t length;
} cordon_text;

/* A view of a NUL-terminated string. */
CORDON_API cordon_text cordon_string(const char *string);

/* ---- Errors ---- */

/* The engine decides the kind: a script can't forge one. */
typedef enum cordon_error_kind {
    CORDON_ERROR_NONE,
    CORDON_ERROR_SYNTAX,
    CORDON_ERROR_RUNTIME,
    CORDON_ERROR_HOST,
    CORDON_ERROR_SECURITY,
    CORDON_ERROR_BOUNDARY,
    CORDON_ERROR_CALL_LIMIT,
    CORDON_ERROR_TIMEOUT,
    CORDON_ERROR_MEMORY,
    CORDON_ERROR_DEADLOCK,
    CORDON_ERROR_ABORTED,
    CORDON_ERROR_KILLED,
    CORDON_ERROR_INVALID
} cordon_error_kind;

/* "syntax", "call_limit" and so on. */
CORDON_API const char *cordon_error_kind_name(cordon_error_kind kind);

typedef struct cordon_error {
    cordon_error_kind kind;
    cordon_text name;
    cordon_text message;
    uint32_t line, column; /* from 1, in characters of the source as given; 0 if the error has no place */
    cordon_text frame;     /* the source line, then a line with a caret */
    cordon_text stack;
} cordon_error;

/* ---- Modules and datasets: prepared once, immutable, and shared by runs on any thread ---- */

typedef enum cordon_language {
    CORDON_TYPESCRIPT,
    CORDON_JAVASCRIPT
} cordon_language;

typedef struct cordon_module cordon_module;
typedef struct cordon_dataset cordon_dataset;

/* A CommonJS or ES module, whichever the source is, or JSON if the name ends in ".json". It is compiled once,
 * by the first run that loads it. The texts are copied. NULL only if the system has no memory. */
CORDON_API cordon_module *cordon_module_new(cordon_text name, cordon_text source, cordon_language language);
/* Compiles the module now, unless that has been done, and gives NULL if it is correct. Loading one that isn't
 * throws this error in the script. */
CORDON_API const cordon_error *cordon_module_error(const cordon_module *module);
/* Drops the caller's reference. Runs hold their own. */
CORDON_API void cordon_module_free(cordon_module *module);

/* Parses JSON once, for any number of runs to have as a global. A script sees ordinary objects, which are
 * made as it reaches them, and what it changes stays in its own run. The text is not kept. NULL only as for
 * cordon_module_new(). */
CORDON_API cordon_dataset *cordon_dataset_new(cordon_text json);
/* NULL if the JSON was valid. A run that is given a dataset with an error ends with CORDON_ERROR_INVALID. */
CORDON_API const cordon_error *cordon_dataset_error(const cordon_dataset *dataset);
/* The memory that it holds, which no run is charged for. */
CORDON_API size_t cordon_dataset_bytes(const cordon_dataset *dataset);
/* Drops the caller's reference. Runs hold their own. */
CORDON_API void cordon_dataset_free(cordon_dataset *dataset);

/* ---- Starting a run ---- */

typedef enum cordon_result_mode {
    CORDON_RESULT_VALUE, /* the top-level `return`, else `export default`, else the last expression */
    CORDON_RESULT_OUTPUT /* the variable `output`, else the top-level `return` */
} cordon_result_mode;

#define CORDON_UNLIMITED UINT64_MAX
#define CORDON_SEED_SIZE 32

typedef struct cordon_limits {
    uint64_t timeout_ms;   /* 30,000: one deadline, from cordon_start(), for running and waiting */
    uint64_t compute_ms;   /* unlimited: only the time spent inside steps */
    uint64_t memory_bytes; /* 128 MiB: every byte held for the run */
    uint64_t max_calls;    /* 100 */
    uint64_t result_bytes; /* unlimited */
    uint64_t log_bytes;    /* 1 MiB */
} cordon_limits;

typedef struct cordon_global {
    cordon_text name;
    cordon_text json;
    cordon_dataset *dataset; /* in place of `json` */
} cordon_global;

/* A host function. Without `parts`, the name is split at its dots to build the objects on the way. */
typedef struct cordon_function {
    cordon_text name;
    const cordon_text *parts;
    size_t part_count;
} cordon_function;

typedef struct cordon_options {
    cordon_text code;
    cordon_language language;
    cordon_result_mode result;
    cordon_limits limits;
    const cordon_global *globals;
    size_t global_count;
    const cordon_function *functions;
    size_t function_count;
    cordon_module *const *modules;
    size_t module_count;
    cordon_text time_zone; /* an IANA name; UTC if absent */
    cordon_text locale;    /* a BCP 47 tag; en-US if absent */
    bool big_integers;     /* true: an incoming integer beyond ±(2^53 − 1) becomes a BigInt */
    /* True: an outgoing Number beyond that range always has an exponent, so that long digits mean a BigInt.
     */
    bool mark_doubles;
    /* False: cordon_start() copies all that it needs. True: the host keeps the code, the globals' JSON and
     * the journal unchanged until it frees the run, which saves copying a large input. */
    bool borrow;
    /* True: the run hands out its journal as it goes, in CORDON_EVENT_RECORD events. */
    bool record;
    /* What an earlier run of the same code and globals recorded. The run replays it, repeating no call and no
     * log line, and then carries on. A journal that is damaged or doesn't fit the run ends it with
     * CORDON_ERROR_INVALID, before any event. */
    cordon_text journal;
    /* CORDON_SEED_SIZE bytes from which all of the script's random numbers follow, or NULL for the system's.
     */
    const uint8_t *seed;
} cordon_options;

/* The defaults. Always start from these. */
CORDON_API cordon_options cordon_default_options(void);

/* Tells a model what a script that is run with these options can use, for a tool's description. `code` and
 * the globals' JSON are not read. Like snprintf(), it returns the whole length, and writes what fits and a
 * NUL. */
CORDON_API size_t cordon_describe(const cordon_options *options, char *out, size_t capacity);

typedef struct cordon_run cordon_run;

/* Runs nothing yet. Wrong options give a run that ends with CORDON_ERROR_INVALID at its first step.
 * NULL only if the system has no memory. */
CORDON_API cordon_run *cordon_start(const cordon_options *options);

/* Frees a run in any state, with every text that it has handed out. */
CORDON_API void cordon_free(cordon_run *run);

/* ---- Stepping ---- */

typedef enum cordon_status {
    CORDON_DONE,    /* see cordon_get_outcome() */
    CORDON_WAITING, /* step again after an answer, an abort or a kill, or when cordon_wait_us() has passed */
    CORDON_PAUSED,  /* the slice is used up: step again when it suits */
    /* As CORDON_WAITING, but every call in flight is deferred: store the journal and free the run. */
    CORDON_SUSPENDED
} cordon_status;

/* Runs the script for about `slice_us` microseconds at most, or without a pause if that is 0. */
CORDON_API cordon_status cordon_step(cordon_run *run, uint64_t slice_us);

/* How long a waiting run can be left alone: until its next timer or its deadline. */
CORDON_API uint64_t cordon_wait_us(const cordon_run *run);

typedef enum cordon_event_type {
    CORDON_EVENT_LOG,
    CORDON_EVENT_CALL,   /* answer it with cordon_resolve() or cordon_reject(), now or later */
    CORDON_EVENT_CANCEL, /* the script no longer waits for this call */
    /* Bytes of the journal. Store them for good before you act on a later event. */
    CORDON_EVENT_RECORD,
    /* A call that the journal shows as handed out and never answered, so it may or may not have taken effect.
     * It has the members of CORDON_EVENT_CALL. Answer it, reject it, or make the call again.
     * These come before any other event, so a host that won't decide can free the run with nothing changed.
     */
    CORDON_EVENT_UNKNOWN
} cordon_event_type;

typedef struct cordon_event {
    cordon_event_type type;
    uint64_t call;    /* call, cancel: the call's number, from 1 */
    size_t function;  /* call: an index into the options' functions */
    cordon_text name; /* call: the function's name; log: the level, such as "warn" */
    cordon_text text; /* call: the arguments, as a JSON array; log: the line; record: the bytes */
    /* call, in a run that has a journal: unique across runs and the same after a restore, so fit for an
     * idempotency key */
    cordon_text id;
    /* record: where the bytes go. Whatever is stored from there on is an incomplete record, and must go. */
    uint64_t offset;
} cordon_event;

/* Takes the next event that the steps so far have produced. Its texts are valid until the next step. */
CORDON_API bool cordon_next_event(cordon_run *run, cordon_event *event);

/* Answers a call. The text is copied and charged to the run, and the next step reads it. No text means
 * `null`. An error is a JSON object with `message` and any other members, or a JSON string.
 * Each returns false, and does nothing, if the run isn't waiting for that call. */
CORDON_API bool cordon_resolve(cordon_run *run, uint64_t call, cordon_text json);
CORDON_API bool cordon_reject(cordon_run *run, uint64_t call, cordon_text error_json);

/* Says that a call's answer will come much later, perhaps to another process. Step the run next: once it
 * waits for such calls alone, the step gives CORDON_SUSPENDED. A restore lists them as CORDON_EVENT_UNKNOWN.
 * False, and no effect, if the run isn't waiting for that call or doesn't record. */
CORDON_API bool cordon_defer(cordon_run *run, uint64_t call);

/* How many calls have been handed out and are neither answered nor cancelled. */
CORDON_API size_t cordon_calls_in_flight(const cordon_run *run);

/* Rejects the calls in flight and all later ones, and lets the script wind down within its deadline. */
CORDON_API void cordon_abort(cordon_run *run, cordon_text reason);

/* Stops the run at once, or at its next step. Safe from any thread and from a signal handler. */
CORDON_API void cordon_kill(cordon_run *run);

/* ---- The ending ---- */

typedef struct cordon_stats {
    uint64_t wall_us;
    uint64_t compute_us;
    uint64_t peak_bytes;
    uint64_t calls;
} cordon_stats;

typedef struct cordon_outcome {
    bool ok;
    cordon_text value;       /* JSON; absent when the run failed or its result is `undefined` */
    cordon_error error;      /* when not ok */
    const uint64_t *pending; /* the calls that were handed out and never answered */
    size_t pending_count;
    cordon_stats stats;
} cordon_outcome;

/* NULL until a step has returned CORDON_DONE, then valid until the run is freed. */
CORDON_API const cordon_outcome *cordon_get_outcome(const cordon_run *run);

/* The bytes that the run is charged for now. */
CORDON_API uint64_t cordon_memory_bytes(const cordon_run *run);

/* Bounds the idle memory that the process keeps for later runs. */
CORDON_API void cordon_set_pool_limit(size_t bytes);

/* ---- Reading a journal without running it ---- */

typedef enum cordon_journal_entry_type {
    CORDON_JOURNAL_START,
    CORDON_JOURNAL_CALL,
    CORDON_JOURNAL_RESOLVE,
    CORDON_JOURNAL_REJECT,
    CORDON_JOURNAL_CANCEL,
    CORDON_JOURNAL_ABORT,
    CORDON_JOURNAL_RESTORE, /* the entries after it were written by a restored run */
    CORDON_JOURNAL_END
} cordon_journal_entry_type;

typedef struct cordon_journal_entry {
    cordon_journal_entry_type type;
    uint64_t
        time_us; /* since the run began, less the time that it spent stored; start, restore: since 1970 */
    uint64_t call;
    /* start: the run's id, which with "-" and a call's number makes the call's; call: the function's name;
     * resolve, reject: the JSON; abort: the reason */
    cordon_text text;
    cordon_error_kind ending; /* end: CORDON_ERROR_NONE for a success */
} cordon_journal_entry;

/* Start one as `cordon_journal_reader reader = { .journal = bytes };`. */
typedef struct cordon_journal_reader {
    cordon_text journal;
    const char *error; /* NULL, or a static sentence that says why the rest can't be read */
    size_t length;     /* of the complete records that have been reached */
    size_t private_offset;
} cordon_journal_reader;

/* False at the end, which an incomplete last record is too, and at an error. */
CORDON_API bool cordon_journal_next(cordon_journal_reader *reader, cordon_journal_entry *entry);

#ifdef __cplusplus
}
#endif

#endif
