/* Promises and the job queue. */
#pragma once

#include "runtime/function.h"

typedef enum PromiseState {
    PROMISE_PENDING,
    PROMISE_FULFILLED,
    PROMISE_REJECTED,
} PromiseState;

/* A job, or what a promise does when it settles. `value` is the result, and `first` and `second` are the
 * subscriber's. It returns false only for an exception that nothing can handle, which ends the run. */
typedef bool (*JobFunction)(Vm *vm, PromiseState state, Value value, Value first, Value second);

typedef struct Promise {
    Object object;
    uint8_t state;
    bool handled;
    Value result; /* meaningless while it is pending */
    /* The first reaction is kept here, and needs no allocation. */
    JobFunction react;
    Value first, second;
    union {
        struct Reaction *more;        /* while it is pending: the other reactions, latest first */
        struct Rejections *rejection; /* while it is rejected and not handled: its link in the run's list */
    };
} Promise;

static inline Promise *as_promise(Value value)
{
    return (Promise *)as_object(value);
}

/* Whether `value` is a promise whose `then`, `constructor` and species are the builtin ones. */
static inline bool is_plain_promise(const Vm *vm, Value value)
{
    return is_object(value) && as_object(value)->shape == vm->instance_shapes[INTRINSIC_PROMISE_PROTOTYPE] &&
           is_unmodified(vm, GUARD_PROMISE);
}

/* True only if reading `then` from the value would run no script and find nothing. */
bool is_surely_not_thenable(const Vm *vm, Value value);

Promise *promise_new(Vm *vm);
/* What a promise's resolve function does, at its first call: follows a thenable. It can run script. */
void promise_resolve(Vm *vm, Promise *promise, Value resolution);
/* Should it stay unhandled, it is reported at `vm->throw_site`. */
void promise_reject(Vm *vm, Promise *promise, Value reason);
/* Fulfills or rejects, without looking for a `then`. */
void promise_settle(Vm *vm, Promise *promise, PromiseState state, Value result);
/* Resolves with `outcome`, or if that is THROWN catches the exception and rejects. Gives the promise. */
Value promise_conclude(Vm *vm, Promise *promise, Value outcome);
/* PromiseResolve(%Promise%, value). */
CHECKED Promise *promise_cast(Vm *vm, Value value);
/* PerformPromiseThen for native code. It marks the promise handled. */
void promise_subscribe(Vm *vm, Promise *promise, JobFunction react, Value first, Value second);
/* Await(value) for native code. It allocates nothing for a plain promise or a value that has no `then`. */
CHECKED bool promise_await(Vm *vm, Value value, JobFunction react, Value first, Value second);

/* The earliest rejected promise that is still not handled, or NULL, and where its reason was thrown. */
Promise *first_unhandled_rejection(Vm *vm, CodeSite *site);

void job_enqueue(Vm *vm, JobFunction run, PromiseState state, Value value, Value first, Value second);
/* Runs jobs until there are none, or one fails. */
CHECKED bool jobs_run(Vm *vm);
