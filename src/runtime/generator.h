/* Generator objects, sync and async, and the async face of a sync iterator. */
#pragma once

#include "runtime/coroutine.h"
#include "runtime/iteration.h"
#include "runtime/promise.h"

typedef struct Generator {
    Object object;
    Coroutine *coroutine; /* NULL once it has ended, so that its variables can be collected */
} Generator;

typedef struct AsyncGenerator {
    Generator generator;
    struct Request *first, *last; /* the first is being served */
} AsyncGenerator;

/* Gives the iterator result. */
CHECKED Value generator_resume(Vm *vm, Generator *generator, ResumeMode mode, Value value);
/* The NativeStep of `next`. */
CHECKED Value generator_step(Vm *vm, Value iterator);

/* Ends a generator that is thrown into or returned from before it has started. Says whether it has ended. */
bool generator_has_ended(Generator *generator, ResumeMode mode);

/* Queues a call of `next`, `throw` or `return`, and gives the promise of its result. */
Promise *async_generator_request(Vm *vm, AsyncGenerator *generator, ResumeMode mode, Value value);

/* No script ever holds one. */
typedef struct AsyncFromSync {
    Branded branded;
    Iterator iterator;
} AsyncFromSync;

/* CreateAsyncFromSyncIterator. */
Value async_from_sync_iterator_new(Vm *vm, Value iterator, Value next);

/* IteratorComplete, which first checks that the result is an object. */
CHECKED Answer iterator_result_is_done(Vm *vm, Value result);
