/* Awaiting, and async generators.
 *
 * A request stays at the head of its generator's queue until its promise has been resolved, which can run
 * script. So a generator is idle exactly when its queue is empty.
 */
#include "runtime/generator.h"
#include "runtime/routine.h"

typedef struct Request {
    Cell cell;
    ResumeMode mode;
    Value value;
    Promise *promise;
    struct Request *next;
} Request;

static ResumeMode mode_after(PromiseState state)
{
    return state == PROMISE_FULFILLED ? RESUME_NEXT : RESUME_THROW;
}

/* AsyncGeneratorCompleteStep. */
static void answer_request(Vm *vm, AsyncGenerator *generator, Value outcome, bool done)
{
    Request *request = generator->first;
    promise_conclude(vm, request->promise,
                     is_thrown(outcome) ? THROWN : iterator_result_new(vm, outcome, done));
    generator->first = request->next;
    if (!generator->first)
        generator->last = NULL;
    request->next = NULL;
}

/* Runs the body for the first request. False means that it awaits. */
static bool run_body(Vm *vm, AsyncGenerator *generator, ResumeMode mode, Value value)
{
    Coroutine *coroutine = generator->generator.coroutine;
    Value outcome = coroutine_resume(vm, coroutine, mode, value);
    if (coroutine->state == COROUTINE_AWAITING)
        return false;
    if (coroutine->state == COROUTINE_DONE)
        generator->generator.coroutine = NULL;
    answer_request(vm, generator, outcome, coroutine->state == COROUTINE_DONE);
    return true;
}

static void serve_requests(Vm *vm, AsyncGenerator *generator);

static bool finish_return(Vm *vm, PromiseState state, Value value, Value owner, UNUSED Value unused)
{
    AsyncGenerator *generator = (AsyncGenerator *)as_object(owner);
    answer_request(vm, generator, state == PROMISE_FULFILLED ? value : throw_value(vm, value), true);
    serve_requests(vm, generator);
    return true;
}

/* Serves the first request of a generator that has ended. False means that it awaits. */
static bool serve_after_end(Vm *vm, AsyncGenerator *generator)
{
    const Request *request = generator->first;
    Value outcome = UNDEFINED;
    if (request->mode == RESUME_THROW) {
        outcome = throw_value(vm, request->value);
    } else if (request->mode == RESUME_RETURN) {
        if (promise_await(vm, request->value, finish_return, object_value(generator), EMPTY))
            return false;
        outcome = THROWN;
    }
    answer_request(vm, generator, outcome, true);
    return true;
}

static void serve_requests(Vm *vm, AsyncGenerator *generator)
{
    for (bool served = true; served && generator->first;) {
        spend_fuel(vm, FUEL_PER_STEP);
        const Request *request = generator->first;
        served = generator_has_ended(&generator->generator, request->mode)
                     ? serve_after_end(vm, generator)
                     : run_body(vm, generator, request->mode, request->value);
    }
}

Promise *async_generator_request(Vm *vm, AsyncGenerator *generator, ResumeMode mode, Value value)
{
    Promise *promise = promise_new(vm);
    Request *request = NEW_RECORD(vm, Request);
    request->mode = mode;
    request->value = value;
    request->promise = promise;
    if (generator->last) {
        generator->last = generator->last->next = request;
    } else {
        generator->first = generator->last = request;
        serve_requests(vm, generator);
    }
    return promise;
}

static bool resume_generator(Vm *vm, PromiseState state, Value value, Value owner, UNUSED Value unused)
{
    AsyncGenerator *generator = (AsyncGenerator *)as_object(owner);
    if (run_body(vm, generator, mode_after(state), value))
        serve_requests(vm, generator);
    return true;
}

static bool resume_function(Vm *vm, PromiseState state, Value value, Value coroutine, UNUSED Value unused)
{
    return !is_thrown(coroutine_resume(vm, as_internal(coroutine), mode_after(state), value));
}

bool coroutine_await(Vm *vm, Coroutine *coroutine, Value value)
{
    if (coroutine->owner && coroutine->owner->cell.kind == KIND_ASYNC_GENERATOR)
        return promise_await(vm, value, resume_generator, object_value(coroutine->owner), EMPTY);
    return promise_await(vm, value, resume_function, internal_value(coroutine), EMPTY);
}

Value async_from_sync_iterator_new(Vm *vm, Value iterator, Value next)
{
    static const Brand brand = { .name = "Async-from-Sync Iterator" };
    AsyncFromSync *wrapper =
        NEW_INSTANCE(vm, AsyncFromSync, INTRINSIC_ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE, KIND_BRANDED);
    wrapper->branded.brand = &brand;
    wrapper->iterator = (Iterator){ iterator, next };
    return object_value(wrapper);
}

static Value open_sync_iterator(Vm *vm, Value iterable)
{
    Value method = is_nullish(iterable) ? UNDEFINED : get_method(vm, iterable, SYMBOL(iterator));
    if (method == UNDEFINED)
        return throw_not_async_iterable(vm, iterable, current_subject(vm));
    Iterator iterator;
    if (is_thrown(method) || !iterator_open_with(vm, &iterator, iterable, method))
        return THROWN;
    return async_from_sync_iterator_new(vm, iterator.object, iterator.next);
}

bool get_async_iterator(Vm *vm, Value iterable, Value *iterator, Value *next)
{
    Value method = is_nullish(iterable) ? UNDEFINED : get_method(vm, iterable, SYMBOL(asyncIterator));
    if (is_thrown(method))
        return false;
    Value opened = method == UNDEFINED ? open_sync_iterator(vm, iterable) : call0(vm, method, iterable);
    if (!is_thrown(opened) && !is_object(opened))
        opened = throw_type_error(vm, "Result of the Symbol.asyncIterator method is not an object");
    Value step = is_thrown(opened) ? THROWN : object_get(vm, as_object(opened), ATOM(next));
    if (is_thrown(step))
        return false;
    *iterator = opened;
    *next = step;
    return true;
}
