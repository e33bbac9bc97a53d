#include "runtime/promise_capability.h"

#include "runtime/call.h"
#include "runtime/error.h"

/* The data of a resolving function. The first of a pair to be called takes the promise from both. */
enum {
    RESOLVER_PROMISE,
    RESOLVER_TWIN,
    RESOLVER_DATA_COUNT
};

static Promise *claim_promise(NativeFunction *resolver)
{
    Promise *promise = as_promise(resolver->data[RESOLVER_PROMISE]);
    resolver->data[RESOLVER_PROMISE] = EMPTY;
    ((NativeFunction *)as_object(resolver->data[RESOLVER_TWIN]))->data[RESOLVER_PROMISE] = EMPTY;
    return promise;
}

static Value call_resolve(Vm *vm, Args args)
{
    Promise *promise = claim_promise(callee(args));
    if (promise)
        promise_resolve(vm, promise, arg(args, 0));
    return UNDEFINED;
}

static Value call_reject(Vm *vm, Args args)
{
    Promise *promise = claim_promise(callee(args));
    if (promise) {
        vm->throw_site = current_site(vm);
        promise_reject(vm, promise, arg(args, 0));
    }
    return UNDEFINED;
}

void capability_expose(Vm *vm, Capability *capability)
{
    if (capability->resolve != EMPTY)
        return;
    NativeFunction *resolve = native_function_new(vm, call_resolve, EMPTY_STRING, 1, RESOLVER_DATA_COUNT);
    NativeFunction *reject = native_function_new(vm, call_reject, EMPTY_STRING, 1, RESOLVER_DATA_COUNT);
    if (!capability->resolved)
        resolve->data[RESOLVER_PROMISE] = reject->data[RESOLVER_PROMISE] = capability->promise;
    capability->resolve = reject->data[RESOLVER_TWIN] = object_value(resolve);
    capability->reject = resolve->data[RESOLVER_TWIN] = object_value(reject);
}

Capability resolving_functions(Vm *vm, Promise *promise)
{
    Capability capability = { .promise = object_value(promise) };
    capability_expose(vm, &capability);
    return capability;
}

/* GetCapabilitiesExecutor. Its data are the two functions. */
static Value receive_functions(Vm *vm, Args args)
{
    Value *functions = callee(args)->data;
    if (functions[0] != UNDEFINED || functions[1] != UNDEFINED)
        return throw_type_error(vm, "Promise executor has already been invoked with non-undefined arguments");
    functions[0] = arg(args, 0);
    functions[1] = arg(args, 1);
    return UNDEFINED;
}

static NOINLINE bool construct_capability(Vm *vm, Value constructor, Capability *capability)
{
    NativeFunction *executor = native_function_new(vm, receive_functions, EMPTY_STRING, 2, 2);
    executor->data[0] = executor->data[1] = UNDEFINED;
    Value argument = object_value(executor);
    Value promise = construct(vm, constructor, constructor, &argument, 1);
    if (is_thrown(promise))
        return false;
    if (!is_callable(executor->data[0]) || !is_callable(executor->data[1])) {
        throw_type_error(vm, "Promise resolve or reject function is not callable");
        return false;
    }
    *capability =
        (Capability){ .promise = promise, .resolve = executor->data[0], .reject = executor->data[1] };
    return true;
}

bool capability_new(Vm *vm, Value constructor, Capability *capability)
{
    if (constructor != object_value(vm->intrinsics[INTRINSIC_PROMISE]))
        return construct_capability(vm, constructor, capability);
    *capability = (Capability){ .promise = object_value(promise_new(vm)) };
    return true;
}

bool capability_settle(Vm *vm, Capability *capability, PromiseState state, Value value)
{
    bool rejecting = state == PROMISE_REJECTED;
    if (capability->resolve != EMPTY)
        return !is_thrown(call1(vm, rejecting ? capability->reject : capability->resolve, UNDEFINED, value));
    if (capability->resolved)
        return true;
    capability->resolved = true;
    if (rejecting)
        promise_reject(vm, as_promise(capability->promise), value);
    else
        promise_resolve(vm, as_promise(capability->promise), value);
    return true;
}

Value capability_conclude(Vm *vm, Capability *capability, Value outcome)
{
    bool settled = is_thrown(outcome)
                       ? capability_settle(vm, capability, PROMISE_REJECTED, take_exception(vm))
                       : capability_settle(vm, capability, PROMISE_FULFILLED, outcome);
    return settled ? capability->promise : THROWN;
}

Value promise_cast_to(Vm *vm, Value constructor, Value value)
{
    if (is_kind(value, KIND_PROMISE)) {
        Value maker = is_plain_promise(vm, value) ? object_value(intrinsic(vm, INTRINSIC_PROMISE))
                                                  : object_get(vm, as_object(value), ATOM(constructor));
        if (is_thrown(maker))
            return THROWN;
        if (maker == constructor)
            return value;
    }
    Capability capability;
    return capability_new(vm, constructor, &capability) ? capability_conclude(vm, &capability, value)
                                                        : THROWN;
}

Value promise_species(Vm *vm, Object *promise)
{
    return is_plain_promise(vm, object_value(promise)) ? object_value(intrinsic(vm, INTRINSIC_PROMISE))
                                                       : species_constructor(vm, promise, INTRINSIC_PROMISE);
}

/* What a reaction makes of an outcome: a missing handler passes it on. */
static Value run_handler(Vm *vm, Value handler, PromiseState state, Value value)
{
    if (is_callable(handler))
        return call1(vm, handler, UNDEFINED, value);
    return state == PROMISE_FULFILLED ? value : throw_value(vm, value);
}

/* The derived promise is pending until this runs, so its `result` has held the other handler. */
static bool react_plainly(Vm *vm, PromiseState state, Value value, Value derived, Value on_fulfilled)
{
    Value handler = state == PROMISE_FULFILLED ? on_fulfilled : as_promise(derived)->result;
    promise_conclude(vm, as_promise(derived), run_handler(vm, handler, state, value));
    return true;
}

typedef struct Derivation {
    Cell cell;
    Capability capability;
    Value on_fulfilled, on_rejected;
} Derivation;

static bool react_for_subclass(Vm *vm, PromiseState state, Value value, Value record, UNUSED Value unused)
{
    Derivation *derivation = as_internal(record);
    Value handler = state == PROMISE_FULFILLED ? derivation->on_fulfilled : derivation->on_rejected;
    return !is_thrown(
        capability_conclude(vm, &derivation->capability, run_handler(vm, handler, state, value)));
}

static NOINLINE Value then_by_species(Vm *vm, Promise *promise, Value on_fulfilled, Value on_rejected)
{
    Value constructor = promise_species(vm, &promise->object);
    Derivation *derivation = NEW_RECORD(vm, Derivation);
    if (is_thrown(constructor) || !capability_new(vm, constructor, &derivation->capability))
        return THROWN;
    derivation->on_fulfilled = on_fulfilled;
    derivation->on_rejected = on_rejected;
    promise_subscribe(vm, promise, react_for_subclass, internal_value(derivation), EMPTY);
    return derivation->capability.promise;
}

Value promise_then(Vm *vm, Promise *promise, Value on_fulfilled, Value on_rejected)
{
    if (unlikely(!is_plain_promise(vm, object_value(promise))))
        return then_by_species(vm, promise, on_fulfilled, on_rejected);
    Promise *derived = promise_new(vm);
    derived->result = on_rejected;
    promise_subscribe(vm, promise, react_plainly, object_value(derived), on_fulfilled);
    return object_value(derived);
}
