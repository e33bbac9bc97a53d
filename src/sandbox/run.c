/* The functions of cordon.h that start, step, answer and free a run. All but poll() use the host's stack. */
#include "sandbox/run.h"

#include "base/pool.h"
#include "sandbox/library.h"

enum {
    /* A request up to this size is kept beside the Run, and costs no allocation. */
    SMALL_REQUEST_BYTES = 1536
};

const char *cordon_version(void)
{
    return CORDON_VERSION;
}

cordon_text cordon_string(const char *string)
{
    return (cordon_text){ string, string ? strlen(string) : 0 };
}

void cordon_set_pool_limit(size_t bytes)
{
    pool_set_limit(bytes);
}

static bool is_killed(const Run *run)
{
    return atomic_load_explicit(&run->killed, memory_order_relaxed);
}

/* The limit that a run which is executing has reached, if any. */
static cordon_error_kind limit_reached(const Run *run, int64_t now)
{
    const Clock *clock = &run->clock;
    if (is_killed(run))
        return CORDON_ERROR_KILLED;
    int64_t computed = clock->computed + now - clock->step_began;
    if (now >= clock->deadline || computed >= nanoseconds_from_ms(run->options.limits.compute_ms))
        return CORDON_ERROR_TIMEOUT;
    return run->limit;
}

static void poll(Vm *vm)
{
    Run *run = run_of(vm);
    int64_t now = clock_real(&run->clock);
    cordon_error_kind limit = limit_reached(run, now);
    if (!limit && now >= run->clock.pause_at) {
        vm_pause(vm);
        limit = limit_reached(run, run->clock.step_began);
    }
    if (limit)
        end_at_limit(run, limit);
}

static const VmHost run_host = {
    LIBRARY_HOOKS,
    .poll = poll,
    .now = clock_date,
    .random_seed = clock_random_seed,
};

static const WebHost run_web_host = { .elapsed = clock_elapsed, .log_room = logs_room, .log = logs_write };

Run *run_if_any(const Vm *vm)
{
    return vm->host == &run_host ? run_of(vm) : NULL;
}

static void accept_request(Run *run, const cordon_options *options, size_t size)
{
    void *room = size <= SMALL_REQUEST_BYTES ? run->request_bytes : heap_take_outside(run->vm, size);
    run->options.limits = options->limits;
    if (!room || !request_keep(run, options, room))
        run->limit = CORDON_ERROR_MEMORY;
    run->logs.room = options->limits.log_bytes;
    clock_start(&run->clock, options->limits.timeout_ms);
}

cordon_run *cordon_start(const cordon_options *options)
{
    const char *problem = options ? request_problem(options) : "There are no options";
    size_t size = problem ? 0 : request_size(options);
    size_t memory_limit = problem ? SIZE_MAX / 2 : MIN(options->limits.memory_bytes, SIZE_MAX / 2);
    Vm *vm = vm_new(&run_host, memory_limit, sizeof(Run) + (size <= SMALL_REQUEST_BYTES ? size : 0));
    if (!vm)
        return NULL;
    Run *run = run_of(vm);
    run->vm = vm;
    run->logs.lines.meter = &vm->meter;
    run->web.host = &run_web_host;
    vm->web_state = &run->web;
    if (problem) {
        run->problem = problem;
        run->limit = CORDON_ERROR_INVALID;
        clock_start(&run->clock, 0);
    } else {
        accept_request(run, options, size);
    }
    return run;
}

void cordon_free(cordon_run *run)
{
    if (!run)
        return;
    request_release(run);
    vm_free(run->vm);
}

/* ---- Stepping ---- */

/* Whether a run that holds no fiber ends without executing anything more. */
static bool ends_at_once(Run *run, int64_t now)
{
    if (is_killed(run))
        run->limit = CORDON_ERROR_KILLED;
    else if (!run->limit && run->phase == PHASE_NEW && run->abort_requested)
        run->limit = CORDON_ERROR_ABORTED;
    else if (!run->limit && run->phase != PHASE_DRAINING)
        run->limit = limit_reached(run, now);
    return run->limit != CORDON_ERROR_NONE;
}

static VmStatus execute(Run *run, int64_t now)
{
    if (run->paused)
        return vm_resume(run->vm);
    return ends_at_once(run, now) ? VM_STOPPED : vm_enter(run->vm, loop_enter);
}

static cordon_status waiting_status(const Run *run)
{
    if (run->inbox) /* it came while the run was paused on its way to waiting */
        return CORDON_PAUSED;
    return run->calls.deferred && run->calls.deferred == run->calls.in_flight ? CORDON_SUSPENDED
                                                                              : CORDON_WAITING;
}

cordon_status cordon_step(cordon_run *run, uint64_t slice_us)
{
    if (run->phase == PHASE_DONE)
        return CORDON_DONE;
    Clock *clock = &run->clock;
    clock->step_began = clock_real(clock);
    clock->pause_at =
        slice_us && slice_us < UINT32_MAX ? clock->step_began + (int64_t)slice_us * 1000 : NEVER;
    clock->wake_at = 0;
    VmStatus status = execute(run, clock->step_began);
    int64_t now = clock_real(clock);
    clock->computed += now - clock->step_began;
    run->paused = status == VM_PAUSED;
    if (status == VM_PAUSED || status == VM_NO_FIBER)
        return CORDON_PAUSED;
    if (status == VM_RETURNED && !run->outcome.ok)
        return waiting_status(run);
    if (run->vm->stopped == STOP_MEMORY)
        run->limit = CORDON_ERROR_MEMORY;
    ending_complete(run, now);
    return CORDON_DONE;
}

uint64_t cordon_wait_us(const cordon_run *run)
{
    if (run->phase == PHASE_DONE || run->inbox || run->limit || is_killed(run))
        return 0;
    int64_t remaining = run->clock.wake_at - clock_real(&run->clock);
    return remaining > 0 ? (uint64_t)(remaining + 999) / 1000 : 0;
}

bool cordon_next_event(cordon_run *run, cordon_event *event)
{
    if (is_replaying(run))
        return false;
    if (run->journal && (calls_next_unknown(run, event) || journal_next_event(run->journal, event)))
        return true;
    return logs_next(&run->logs, event) || calls_next_event(run, event);
}

/* ---- Messages ---- */

/* NULL if it doesn't fit, which ends the run at its next step. */
static const Message *post(Run *run, MessageType type, uint64_t call, cordon_text text, int64_t now)
{
    Message *message =
        text.length <= MAX_JSON_BYTES ? heap_take_outside(run->vm, sizeof *message + text.length) : NULL;
    if (!message) {
        run->limit = CORDON_ERROR_MEMORY;
        return NULL;
    }
    *message = (Message){ .type = type, .call = call, .arrived = now, .length = text.length };
    memcpy(message->text, text.data, text.length);
    *(run->inbox ? &run->inbox_last->next : &run->inbox) = message;
    return run->inbox_last = message;
}

static Call *call_in_flight(const Run *run, uint64_t number)
{
    Call *call = calls_find(&run->calls, number);
    return call && call->state == CALL_SENT && !run->abort_requested && !is_replaying(run) ? call : NULL;
}

static bool answer(Run *run, MessageType type, uint64_t number, cordon_text json)
{
    Call *call = call_in_flight(run, number);
    int64_t now = clock_real(&run->clock);
    if (!call || now >= run->clock.deadline)
        return false;
    call_set_state(&run->calls, call, CALL_ANSWERED);
    if (!post(run, type, number, json.data && json.length ? json : cordon_string("null"), now))
        run->calls.answering = call;
    return true;
}

bool cordon_resolve(cordon_run *run, uint64_t call, cordon_text json)
{
    return answer(run, MESSAGE_RESOLVE, call, json);
}

bool cordon_reject(cordon_run *run, uint64_t call, cordon_text error_json)
{
    return answer(run, MESSAGE_REJECT, call, error_json);
}

bool cordon_defer(cordon_run *run, uint64_t number)
{
    Call *call = call_in_flight(run, number);
    if (!call || !is_recording(run))
        return false;
    run->calls.deferred += !call->deferred;
    call->deferred = true;
    return true;
}

size_t cordon_calls_in_flight(const cordon_run *run)
{
    return run->calls.in_flight;
}

void cordon_abort(cordon_run *run, cordon_text reason)
{
    if (run->phase == PHASE_DONE || run->abort_requested)
        return;
    const cordon_text usual = cordon_string("The host aborted the run");
    const Message *message = post(run, MESSAGE_ABORT, 0, reason.data && reason.length ? reason : usual, 0);
    run->abort_requested = true;
    run->abort_text = message ? (Text){ message->text, message->length } : from_host(usual);
}

void cordon_kill(cordon_run *run)
{
    atomic_store_explicit(&run->killed, true, memory_order_relaxed);
}

/* ---- The ending ---- */

const cordon_outcome *cordon_get_outcome(const cordon_run *run)
{
    return run->phase == PHASE_DONE ? &run->outcome : NULL;
}

uint64_t cordon_memory_bytes(const cordon_run *run)
{
    return run->vm->heap.charged;
}
