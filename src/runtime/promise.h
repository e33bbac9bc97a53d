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
    Value result;
    /* The first reaction is kept here, and needs no allocation. */
    JobFunction react;
    Value first, second;
    struct Reaction *more;
} Promise;

Promise *promise_new(Vm *vm);
/* What a promise's resolve function does, at its first call: follows a thenable. It can run script. */
void promise_resolve(Vm *vm, Promise *promise, Value resolution);
void promise_reject(Vm *vm, Promise *promise, Value reason);
/* PromiseResolve(%Promise%, value). */
CHECKED Promise *promise_cast(Vm *vm, Value value);
/* PerformPromiseThen for native code. It marks the promise handled. */
void promise_subscribe(Vm *vm, Promise *promise, JobFunction react, Value first, Value second);

/* The earliest rejected promise that is still not handled, or NULL, and where its reason was thrown. */
Promise *first_unhandled_rejection(Vm *vm, CodeSite *site);

void job_enqueue(Vm *vm, JobFunction run, PromiseState state, Value value, Value first, Value second);
/* Runs jobs until there are none, or one fails. */
CHECKED bool jobs_run(Vm *vm);
