/* Settling promises and subscribing to them.
 *
 * Where no script could tell, resolving functions and intermediate promises are left out, but never a job:
 * everything happens on the tick that the standard gives it.
 */
#include "runtime/array.h"
#include "runtime/call.h"
#include "runtime/error.h"
#include "runtime/promise_capability.h"

typedef struct Reaction {
    Cell cell;
    JobFunction react;
    Value first, second;
    struct Reaction *next;
} Reaction;

/* The unhandled rejections form a ring, oldest first, whose one link without a promise is `vm->rejections`.
 */
typedef struct Rejections {
    Cell cell;
    struct Rejections *previous, *next;
    Promise *promise;
    CodeSite site;
} Rejections;

Promise *promise_new(Vm *vm)
{
    return NEW_INSTANCE(vm, Promise, INTRINSIC_PROMISE_PROTOTYPE, KIND_PROMISE);
}

static void track_rejection(Vm *vm, Promise *promise)
{
    Rejections *ring = vm->rejections;
    if (!ring) {
        ring = vm->rejections = NEW_RECORD(vm, Rejections);
        ring->previous = ring->next = ring;
    }
    Rejections *link = NEW_RECORD(vm, Rejections);
    link->promise = promise;
    link->site = vm->throw_site;
    link->previous = ring->previous;
    link->next = ring;
    ring->previous->next = link;
    ring->previous = link;
    promise->rejection = link;
}

static void forget_rejection(Promise *promise)
{
    Rejections *link = promise->rejection;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->previous = link->next = NULL;
    promise->rejection = NULL;
}

Promise *first_unhandled_rejection(Vm *vm, CodeSite *site)
{
    if (!vm->rejections)
        return NULL;
    *site = vm->rejections->next->site;
    return vm->rejections->next->promise;
}

static NOINLINE void enqueue_other_reactions(Vm *vm, Promise *promise)
{
    Reaction *earliest = NULL;
    while (promise->more) {
        spend_fuel(vm, FUEL_PER_STEP);
        Reaction *reaction = promise->more;
        promise->more = reaction->next;
        reaction->next = earliest;
        earliest = reaction;
    }
    for (; earliest; earliest = earliest->next) {
        spend_fuel(vm, FUEL_PER_STEP);
        job_enqueue(vm, earliest->react, promise->state, promise->result, earliest->first, earliest->second);
    }
}

void promise_settle(Vm *vm, Promise *promise, PromiseState state, Value result)
{
    assert(promise->state == PROMISE_PENDING);
    promise->state = (uint8_t)state;
    promise->result = result;
    if (promise->react) {
        job_enqueue(vm, promise->react, state, result, promise->first, promise->second);
        promise->first = promise->second = EMPTY;
        if (promise->more)
            enqueue_other_reactions(vm, promise);
    } else if (state == PROMISE_REJECTED && !promise->handled) {
        track_rejection(vm, promise);
    }
}

void promise_reject(Vm *vm, Promise *promise, Value reason)
{
    promise_settle(vm, promise, PROMISE_REJECTED, reason);
}

void promise_subscribe(Vm *vm, Promise *promise, JobFunction react, Value first, Value second)
{
    promise->handled = true;
    if (promise->state != PROMISE_PENDING) {
        if (promise->rejection)
            forget_rejection(promise);
        job_enqueue(vm, react, promise->state, promise->result, first, second);
    } else if (!promise->react) {
        promise->react = react;
        promise->first = first;
        promise->second = second;
    } else {
        Reaction *reaction = NEW_RECORD(vm, Reaction);
        reaction->react = react;
        reaction->first = first;
        reaction->second = second;
        reaction->next = promise->more;
        promise->more = reaction;
    }
}

bool is_surely_not_thenable(const Vm *vm, Value value)
{
    enum {
        LONGEST_CHAIN = 4
    };
    if (!is_object(value))
        return true;
    const Object *object = as_object(value);
    for (int hops = 0; hops < LONGEST_CHAIN; hops++) {
        const Shape *shape = object->shape;
        if (shape->lazy || (shape->exotic && shape->exotic != &array_exotic) ||
            shape_find(shape, ATOM(then)) != NOT_FOUND)
            return false;
        object = shape->prototype;
        if (!object)
            return true;
        if (object == vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE])
            return is_unmodified(vm, GUARD_OBJECT);
        if (object == vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE])
            return is_unmodified(vm, GUARD_ARRAY | GUARD_OBJECT);
    }
    return false;
}

/* NewPromiseResolveThenableJob. `then` is EMPTY for the builtin method. */
static bool follow_thenable(Vm *vm, UNUSED PromiseState state, Value thenable, Value promise, Value then)
{
    Capability capability = resolving_functions(vm, as_promise(promise));
    Value outcome = then == EMPTY
                        ? promise_then(vm, as_promise(thenable), capability.resolve, capability.reject)
                        : call2(vm, then, thenable, capability.resolve, capability.reject);
    return !is_thrown(outcome) || !is_thrown(capability_conclude(vm, &capability, THROWN));
}

static bool adopt_outcome(Vm *vm, PromiseState state, Value value, Value promise, UNUSED Value unused)
{
    if (state == PROMISE_FULFILLED) {
        promise_resolve(vm, as_promise(promise), value);
    } else {
        vm->throw_site = (CodeSite){};
        promise_reject(vm, as_promise(promise), value);
    }
    return true;
}

static bool follow_promise(Vm *vm, PromiseState state, Value leader, Value promise, UNUSED Value unused)
{
    if (unlikely(!is_plain_promise(vm, leader)))
        return follow_thenable(vm, state, leader, promise, EMPTY);
    promise_subscribe(vm, as_promise(leader), adopt_outcome, promise, EMPTY);
    return true;
}

static NOINLINE void resolve_with_object(Vm *vm, Promise *promise, Value resolution)
{
    Value then = resolution == object_value(promise)
                     ? throw_type_error(vm, "Chaining cycle detected for promise #<Promise>")
                     : object_get(vm, as_object(resolution), ATOM(then));
    if (is_thrown(then))
        promise_reject(vm, promise, take_exception(vm));
    else if (is_callable(then))
        job_enqueue(vm, follow_thenable, PROMISE_PENDING, resolution, object_value(promise), then);
    else
        promise_settle(vm, promise, PROMISE_FULFILLED, resolution);
}

void promise_resolve(Vm *vm, Promise *promise, Value resolution)
{
    if (is_plain_promise(vm, resolution) && resolution != object_value(promise))
        job_enqueue(vm, follow_promise, PROMISE_PENDING, resolution, object_value(promise), EMPTY);
    else if (resolution != object_value(promise) && is_surely_not_thenable(vm, resolution))
        promise_settle(vm, promise, PROMISE_FULFILLED, resolution);
    else
        resolve_with_object(vm, promise, resolution);
}

Value promise_conclude(Vm *vm, Promise *promise, Value outcome)
{
    if (is_thrown(outcome))
        promise_reject(vm, promise, take_exception(vm));
    else
        promise_resolve(vm, promise, outcome);
    return object_value(promise);
}

Promise *promise_cast(Vm *vm, Value value)
{
    if (is_plain_promise(vm, value))
        return as_promise(value);
    if (is_kind(value, KIND_PROMISE)) {
        Value cast = promise_cast_to(vm, object_value(intrinsic(vm, INTRINSIC_PROMISE)), value);
        return is_thrown(cast) ? NULL : as_promise(cast);
    }
    return as_promise(promise_conclude(vm, promise_new(vm), value));
}

bool promise_await(Vm *vm, Value value, JobFunction react, Value first, Value second)
{
    if (!is_kind(value, KIND_PROMISE) && is_surely_not_thenable(vm, value)) {
        job_enqueue(vm, react, PROMISE_FULFILLED, value, first, second);
        return true;
    }
    Promise *promise = promise_cast(vm, value);
    if (!promise)
        return false;
    promise_subscribe(vm, promise, react, first, second);
    return true;
}
