/* Promise.all, allSettled, any and race.
 *
 * They differ in which outcomes they collect, the others settling the result at once, and in what they make
 * of a full collection. A plain promise is subscribed to directly, with no handler functions and no derived
 * promise.
 */
#include "builtins/promise/promise.h"

typedef struct Combinator {
    bool collects[PROMISE_REJECTED + 1];
    Value (*make_entry)(Vm *vm, PromiseState state, Value value);
    /* What the result resolves with once every entry is in, or THROWN. NULL if it stays pending. */
    Value (*conclude)(Vm *vm, Array *entries);
} Combinator;

typedef struct Gathering {
    Cell cell;
    uint32_t remaining; /* one more while the iteration lasts */
    const Combinator *combinator;
    Capability capability;
    Value constructor, resolve; /* the receiver, and its `resolve` method */
    Array *entries;             /* a hole is one that is still to come */
} Gathering;

/* Gives what the result's resolving function did. */
static Value collect(Vm *vm, Gathering *gathering, uint32_t index, PromiseState state, Value value)
{
    const Combinator *combinator = gathering->combinator;
    gathering->entries->elements[index] =
        combinator->make_entry ? combinator->make_entry(vm, state, value) : value;
    if (--gathering->remaining > 0)
        return UNDEFINED;
    Value outcome = combinator->conclude(vm, gathering->entries);
    return is_thrown(capability_conclude(vm, &gathering->capability, outcome)) ? THROWN : UNDEFINED;
}

static bool react_to_element(Vm *vm, PromiseState state, Value value, Value record, Value index)
{
    Gathering *gathering = as_internal(record);
    if (gathering->combinator->collects[state])
        return !is_thrown(collect(vm, gathering, (uint32_t)as_int(index), state, value));
    vm->throw_site = (CodeSite){};
    return capability_settle(vm, &gathering->capability, state, value);
}

enum {
    HANDLER_GATHERING,
    HANDLER_INDEX,
    HANDLER_STATE,
    HANDLER_DATA_COUNT
};

static Value handle_element(Vm *vm, Args args)
{
    const Value *data = callee(args)->data;
    Gathering *gathering = as_internal(data[HANDLER_GATHERING]);
    uint32_t index = (uint32_t)as_int(data[HANDLER_INDEX]);
    /* Once all are in, the entries belong to the script. */
    if (gathering->remaining == 0 || gathering->entries->elements[index] != EMPTY)
        return UNDEFINED;
    return collect(vm, gathering, index, (PromiseState)as_int(data[HANDLER_STATE]), arg(args, 0));
}

static Value element_handler(Vm *vm, Gathering *gathering, Value index, PromiseState state)
{
    if (!gathering->combinator->collects[state]) {
        capability_expose(vm, &gathering->capability);
        return state == PROMISE_FULFILLED ? gathering->capability.resolve : gathering->capability.reject;
    }
    NativeFunction *handler = native_function_new(vm, handle_element, EMPTY_STRING, 1, HANDLER_DATA_COUNT);
    handler->data[HANDLER_GATHERING] = internal_value(gathering);
    handler->data[HANDLER_INDEX] = index;
    handler->data[HANDLER_STATE] = int_value((int32_t)state);
    return object_value(handler);
}

static bool add_element(Vm *vm, Gathering *gathering, Value element)
{
    Value index = int_value((int32_t)gathering->entries->length);
    if (gathering->combinator->conclude)
        array_push(vm, gathering->entries, EMPTY);
    bool builtin = gathering->constructor == object_value(vm->intrinsics[INTRINSIC_PROMISE]);
    if (builtin && is_native(gathering->resolve, promise_static_resolve) &&
        is_unmodified(vm, GUARD_PROMISE) &&
        (is_plain_promise(vm, element) ||
         (!is_kind(element, KIND_PROMISE) && is_surely_not_thenable(vm, element)))) {
        gathering->remaining++;
        return promise_await(vm, element, react_to_element, internal_value(gathering), index);
    }
    Value promise = call1(vm, gathering->resolve, gathering->constructor, element);
    if (is_thrown(promise))
        return false;
    gathering->remaining++;
    return !is_thrown(invoke_then(vm, promise, element_handler(vm, gathering, index, PROMISE_FULFILLED),
                                  element_handler(vm, gathering, index, PROMISE_REJECTED)));
}

static bool add_elements(Vm *vm, Gathering *gathering, Value iterable)
{
    gathering->resolve = object_get(vm, as_object(gathering->constructor), ATOM(resolve));
    Iterator iterator;
    if (is_thrown(gathering->resolve) || !require_callable(vm, gathering->resolve) ||
        !iterator_open(vm, &iterator, iterable))
        return false;
    const Array *known = as_dense_array(vm, iterable);
    gathering->entries = array_new(vm, known && gathering->combinator->conclude ? known->length : 0);
    for (Value element; (element = iterator_step(vm, &iterator)) != EMPTY;) {
        if (is_thrown(element))
            return false;
        if (!add_element(vm, gathering, element)) {
            iterator_abandon(vm, &iterator);
            return false;
        }
    }
    return true;
}

static Value gather(Vm *vm, Args args, const Combinator *combinator)
{
    Gathering *gathering = NEW_RECORD(vm, Gathering);
    gathering->remaining = 1;
    gathering->combinator = combinator;
    gathering->constructor = this_arg(args);
    Capability *capability = &gathering->capability;
    if (!capability_new(vm, gathering->constructor, capability))
        return THROWN;
    if (!add_elements(vm, gathering, arg(args, 0)))
        return capability_conclude(vm, capability, THROWN);
    if (--gathering->remaining > 0 || !combinator->conclude)
        return capability->promise;
    Value outcome = combinator->conclude(vm, gathering->entries);
    if (is_thrown(outcome) || !capability_settle(vm, capability, PROMISE_FULFILLED, outcome))
        return capability_conclude(vm, capability, THROWN);
    return capability->promise;
}

static Value give_entries(UNUSED Vm *vm, Array *entries)
{
    return object_value(entries);
}

Value promise_all(Vm *vm, Args args)
{
    static const Combinator all = { .collects[PROMISE_FULFILLED] = true, .conclude = give_entries };
    return gather(vm, args, &all);
}

static Value make_settlement(Vm *vm, PromiseState state, Value value)
{
    bool fulfilled = state == PROMISE_FULFILLED;
    Object *settlement = object_new(vm, 2);
    object_add(vm, settlement, ATOM(status), fulfilled ? ATOM(fulfilled) : ATOM(rejected), PROPERTY_PLAIN);
    object_add(vm, settlement, fulfilled ? ATOM(value) : ATOM(reason), value, PROPERTY_PLAIN);
    return object_value(settlement);
}

Value promise_all_settled(Vm *vm, Args args)
{
    static const Combinator all_settled = {
        .collects = { [PROMISE_FULFILLED] = true, [PROMISE_REJECTED] = true },
        .make_entry = make_settlement,
        .conclude = give_entries,
    };
    return gather(vm, args, &all_settled);
}

static Value throw_entries(Vm *vm, Array *entries)
{
    throw_error(vm, ERROR_AGGREGATE, "All promises were rejected");
    object_add(vm, as_object(vm->exception), ATOM(errors), object_value(entries), PROPERTY_HIDDEN);
    return THROWN;
}

Value promise_any(Vm *vm, Args args)
{
    static const Combinator any = { .collects[PROMISE_REJECTED] = true, .conclude = throw_entries };
    return gather(vm, args, &any);
}

Value promise_race(Vm *vm, Args args)
{
    static const Combinator race = {};
    return gather(vm, args, &race);
}
