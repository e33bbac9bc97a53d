/* Suspended frames: of async functions, generators and modules.
 *
 * A frame runs on the stack like any other, and is copied to its coroutine when it suspends. An async
 * function that never awaits has none.
 */
#pragma once

#include "runtime/call.h"

typedef enum CoroutineState {
    COROUTINE_NEW, /* at START_GENERATOR or START_MODULE: it may only be resumed with RESUME_NEXT */
    COROUTINE_RUNNING,
    COROUTINE_YIELDED,
    COROUTINE_YIELDED_RESULT, /* by YIELD_RESULT */
    COROUTINE_AWAITING,
    COROUTINE_DONE,
} CoroutineState;

typedef enum ResumeMode {
    RESUME_NEXT,
    RESUME_THROW,
    RESUME_RETURN, /* only after a yield */
} ResumeMode;

struct Coroutine {
    Cell cell;
    uint16_t state;
    uint16_t saved_count;
    const Word *pc;
    Object *owner; /* an async function's promise, or the generator */
    Value registers[];
};

/* Runs until the next suspension or the end, which `state` then tells apart. Gives what was yielded or
 * returned, or THROWN. After an await it has already been subscribed. An async function settles its own
 * promise, and so does a module that has top-level await, whose promise is the `owner` from the start. If the
 * stack is full, the coroutine ends by that RangeError. */
CHECKED Value coroutine_resume(Vm *vm, Coroutine *coroutine, ResumeMode mode, Value value);

/* What the interpreter needs of generators and promises. */

/* START_GENERATOR: the generator object, sync or async by the function's kind, which becomes the `owner`. */
CHECKED Value generator_new(Vm *vm, Closure *function, Coroutine *coroutine);

/* Await(value), up to the suspension: arranges for the coroutine to be resumed, through its generator if its
 * owner is an async one. Fails as PromiseResolve can. */
CHECKED bool coroutine_await(Vm *vm, Coroutine *coroutine, Value value);

/* GetIterator(iterable, async), which wraps a sync iterator where it must. Gives the iterator and its `next`.
 */
CHECKED bool get_async_iterator(Vm *vm, Value iterable, Value *iterator, Value *next);

/* The three resource instructions (see opcodes.def). `stack` is undefined, or what these have put there. */
CHECKED bool resource_add(Vm *vm, Value *stack, Value resource, bool async);
bool resource_pop(Vm *vm, Value *stack, Value out[3]);
Value suppressed_error_new(Vm *vm, Value error, Value suppressed);
