#include "fuzz.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "cli/run/files.h"
#include "sandbox/run.h"

enum {
    POLLS_PER_INPUT = 20,
    MEMORY_CAP = 32 << 20,
    NANOSECONDS_PER_READING = 20000,
};

static const struct {
    const char *name;
    FuzzTarget target;
} targets[] = {
    { "date", fuzz_date },     { "journal", fuzz_journal }, { "json", fuzz_json },
    { "regex", fuzz_regex },   { "source", fuzz_source },   { "url", fuzz_url },
    { "worker", fuzz_worker },
};

static bool simulating;
static int64_t simulated_nanoseconds;
static unsigned polls;

FuzzTarget find_target(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(targets); index++) {
        if (strcmp(targets[index].name, name) == 0)
            return targets[index].target;
    }
    fatal(EXIT_USAGE, "there is no fuzz target \"%s\"", name);
}

/* ---- Simulated time ---- */

int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __real_poll(struct pollfd *watches, nfds_t count, int timeout_ms);

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!simulating)
        return __real_clock_gettime(clock, now);
    simulated_nanoseconds += NANOSECONDS_PER_READING;
    *now = (struct timespec){ 1700000000 + simulated_nanoseconds / 1000000000,
                              simulated_nanoseconds % 1000000000 };
    return 0;
}

/* A day at a time at most, so that the clock can't overflow before the fuel runs out. */
static void skip_time(uint64_t microseconds)
{
    simulated_nanoseconds += (int64_t)MIN(microseconds, UINT64_C(86400000000)) * 1000;
}

int __wrap_poll(struct pollfd *watches, nfds_t count, int timeout_ms)
{
    int ready = __real_poll(watches, count, simulating ? 0 : timeout_ms);
    if (simulating && ready == 0) {
        REQUIRE(timeout_ms >= 0); /* or it would sleep for ever */
        skip_time((uint64_t)timeout_ms * 1000);
    }
    return ready;
}

/* ---- Bounds ---- */

static void bound_fuel(Vm *vm)
{
    Run *run = run_if_any(vm);
    if (run && ++polls > POLLS_PER_INPUT)
        cordon_kill(run);
}

/* A line of the worker protocol can ask for any cap. */
static void bound_memory(Vm *vm)
{
    vm->heap.cap = MIN(vm->heap.cap, (size_t)MEMORY_CAP);
}

void run_target(FuzzTarget target, cordon_text input)
{
    /* One input in eight also meets the collector, and one the slow paths. */
    stress = (Stress){
        .collect = input.length % 8 == 1 ? 11 + input.length % 64 : 0,
        .patience = 8,
        .slow_paths = input.length % 8 == 2,
        .before_allocation = bound_memory,
        .before_poll = bound_fuel,
    };
    simulating = true;
    simulated_nanoseconds = 0;
    polls = 0;
    target(input);
    simulating = false;
}

bool hit_bound(const cordon_outcome *outcome)
{
    cordon_error_kind kind = outcome->ok ? CORDON_ERROR_NONE : outcome->error.kind;
    return kind == CORDON_ERROR_KILLED || kind == CORDON_ERROR_MEMORY;
}

/* ---- Runs ---- */

cordon_options fuzz_options(void)
{
    static const uint8_t seed[32] = { 1 };
    cordon_options options = cordon_default_options();
    options.limits.memory_bytes = MEMORY_CAP;
    options.seed = seed;
    return options;
}

bool is_json(cordon_text text)
{
    cordon_json_reader reader;
    cordon_json_open(&reader, text);
    cordon_json_type type;
    while ((type = cordon_json_next(&reader).type) != CORDON_JSON_END && type != CORDON_JSON_ERROR)
        continue;
    return type == CORDON_JSON_END;
}

/* Reads each byte, so that the sanitizer sees a text that is no longer there. */
static void touch(cordon_text text)
{
    Bytes copy = {};
    bytes_add_text(&copy, text);
    bytes_free(&copy);
}

static void handle_event(cordon_run *run, const cordon_event *event, Bytes *journal)
{
    touch(event->text);
    if (event->type == CORDON_EVENT_RECORD && journal)
        bytes_add_text(journal, event->text);
    if (event->type != CORDON_EVENT_CALL && event->type != CORDON_EVENT_UNKNOWN)
        return;
    REQUIRE(is_json(event->text));
    if (event->call % 3)
        cordon_resolve(run, event->call, event->text);
    else
        cordon_reject(run, event->call, cordon_string("{\"message\":\"refused\",\"code\":\"E_NO\"}"));
}

cordon_run *run_to_end(const cordon_options *options, Bytes *journal)
{
    cordon_run *run = must_have(cordon_start(options));
    for (cordon_status status = CORDON_PAUSED; status != CORDON_DONE;) {
        if (status == CORDON_WAITING)
            skip_time(cordon_wait_us(run));
        status = cordon_step(run, 0);
        for (cordon_event event; cordon_next_event(run, &event);)
            handle_event(run, &event, journal);
    }
    const cordon_outcome *outcome = cordon_get_outcome(run);
    REQUIRE(!outcome->value.data || is_json(outcome->value));
    REQUIRE(outcome->ok || outcome->error.kind != CORDON_ERROR_NONE);
    touch(outcome->error.name);
    touch(outcome->error.message);
    touch(outcome->error.frame);
    touch(outcome->error.stack);
    return run;
}

void check_with_script(const char *path, cordon_module **module, cordon_text input)
{
    Bytes text = {}, problem = {};
    if (!*module) {
        if (!read_text_file(path, &text, &problem))
            fatal(EXIT_USAGE, "%s", bytes_string(&problem));
        *module = must_have(cordon_module_new(cordon_string("check"), bytes_text(&text), CORDON_JAVASCRIPT));
        text.length = 0;
    }
    bytes_add_quoted(&text, input);
    cordon_options options = fuzz_options();
    options.code = cordon_string("require('check')(input);");
    options.globals = &(cordon_global){ .name = cordon_string("input"), .json = bytes_text(&text) };
    options.modules = module;
    options.global_count = options.module_count = 1;
    cordon_run *run = run_to_end(&options, NULL);
    const cordon_outcome *outcome = cordon_get_outcome(run);
    if (!outcome->ok && !hit_bound(outcome)) {
        (void)fprintf(stderr, "%s:%u: %.*s\n", path, outcome->error.line, (int)outcome->error.message.length,
                      outcome->error.message.data);
        abort();
    }
    cordon_free(run);
    bytes_free(&text);
}
