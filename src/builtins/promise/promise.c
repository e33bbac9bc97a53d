/* The Promise constructor and prototype. */
#include "builtins/promise/promise.h"

static Value promise_construct(Vm *vm, Args args)
{
    Value executor = arg(args, 0);
    if (!is_callable(executor))
        return throw_type_error(vm, "Promise resolver %s is not a function", describe_value(vm, executor));
    Promise *promise = object_from_constructor(vm, new_target(args), INTRINSIC_PROMISE_PROTOTYPE,
                                               KIND_PROMISE, sizeof(Promise));
    if (!promise)
        return THROWN;
    Capability capability = resolving_functions(vm, promise);
    if (is_thrown(call2(vm, executor, UNDEFINED, capability.resolve, capability.reject)))
        return capability_conclude(vm, &capability, THROWN);
    return capability.promise;
}

Value promise_static_resolve(Vm *vm, Args args)
{
    if (!is_object(this_arg(args)))
        return throw_type_error(vm, "PromiseResolve called on non-object");
    return promise_cast_to(vm, this_arg(args), arg(args, 0));
}

static Value reject_with(Vm *vm, Value constructor, Value reason)
{
    Capability capability;
    if (!capability_new(vm, constructor, &capability))
        return THROWN;
    return capability_conclude(vm, &capability, throw_value(vm, reason));
}

static Value promise_static_reject(Vm *vm, Args args)
{
    return reject_with(vm, this_arg(args), arg(args, 0));
}

static Value promise_try(Vm *vm, Args args)
{
    if (!is_object(this_arg(args)))
        return throw_type_error(vm, "Promise.try called on non-object");
    Args rest = args_from(args, 1);
    Value outcome = call_function(vm, arg(args, 0), UNDEFINED, rest.values, rest.count);
    if (!is_thrown(outcome))
        return promise_cast_to(vm, this_arg(args), outcome);
    return reject_with(vm, this_arg(args), take_exception(vm));
}

static Value promise_with_resolvers(Vm *vm, Args args)
{
    Capability capability;
    if (!capability_new(vm, this_arg(args), &capability))
        return THROWN;
    capability_expose(vm, &capability);
    Object *parts = object_new(vm, 3);
    object_add(vm, parts, ATOM(promise), capability.promise, PROPERTY_PLAIN);
    object_add(vm, parts, ATOM(resolve), capability.resolve, PROPERTY_PLAIN);
    object_add(vm, parts, ATOM(reject), capability.reject, PROPERTY_PLAIN);
    return object_value(parts);
}

static const BuiltinProperty statics[] = {
    METHOD("all", promise_all, 1),
    METHOD("allSettled", promise_all_settled, 1),
    METHOD("any", promise_any, 1),
    METHOD("resolve", promise_static_resolve, 1),
    METHOD("withResolvers", promise_with_resolvers, 0),
    METHOD("race", promise_race, 1),
    METHOD("reject", promise_static_reject, 1),
    METHOD("try", promise_try, 1),
    SPECIES,
};

const BuiltinObject promise_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .guards = GUARD_PROMISE,
    PROPERTIES(statics),
    .name = "Promise",
    .arity = 1,
    .construct = promise_construct,
    .instance_prototype = INTRINSIC_PROMISE_PROTOTYPE,
};

static Value prototype_then(Vm *vm, Args args)
{
    if (!is_kind(this_arg(args), KIND_PROMISE))
        return throw_incompatible_receiver(vm, "Promise.prototype.then", this_arg(args));
    return promise_then(vm, as_promise(this_arg(args)), arg(args, 0), arg(args, 1));
}

Value invoke_then(Vm *vm, Value promise, Value on_fulfilled, Value on_rejected)
{
    if (is_plain_promise(vm, promise))
        return promise_then(vm, as_promise(promise), on_fulfilled, on_rejected);
    Value handlers[] = { on_fulfilled, on_rejected };
    return invoke(vm, promise, ATOM(then), handlers, COUNT_OF(handlers));
}

static Value prototype_catch(Vm *vm, Args args)
{
    return invoke_then(vm, this_arg(args), UNDEFINED, arg(args, 0));
}

static Value give_value(UNUSED Vm *vm, Args args)
{
    return callee(args)->data[0];
}

static Value throw_reason(Vm *vm, Args args)
{
    return throw_value(vm, callee(args)->data[0]);
}

enum {
    FINALLY_CALLBACK,
    FINALLY_CONSTRUCTOR,
    FINALLY_DATA_COUNT
};

/* Runs the callback of `finally`, waits for it, and then has `restore` pass the first outcome on. */
static Value run_finally(Vm *vm, Args args, NativeCall restore)
{
    const Value *data = callee(args)->data;
    Value outcome = call0(vm, data[FINALLY_CALLBACK], UNDEFINED);
    Value promise = is_thrown(outcome) ? THROWN : promise_cast_to(vm, data[FINALLY_CONSTRUCTOR], outcome);
    if (is_thrown(promise))
        return THROWN;
    NativeFunction *restorer = native_function_new(vm, restore, EMPTY_STRING, 0, 1);
    restorer->data[0] = arg(args, 0);
    Value handler = object_value(restorer);
    return invoke(vm, promise, ATOM(then), &handler, 1);
}

static Value finally_after_value(Vm *vm, Args args)
{
    return run_finally(vm, args, give_value);
}

static Value finally_after_reason(Vm *vm, Args args)
{
    return run_finally(vm, args, throw_reason);
}

static Value finally_handler(Vm *vm, NativeCall call, Value callback, Value constructor)
{
    if (!is_callable(callback))
        return callback;
    NativeFunction *handler = native_function_new(vm, call, EMPTY_STRING, 1, FINALLY_DATA_COUNT);
    handler->data[FINALLY_CALLBACK] = callback;
    handler->data[FINALLY_CONSTRUCTOR] = constructor;
    return object_value(handler);
}

static Value prototype_finally(Vm *vm, Args args)
{
    Value promise = this_arg(args);
    if (!is_object(promise))
        return throw_type_error(vm, "Promise.prototype.finally called on a non-object");
    Value constructor = promise_species(vm, as_object(promise));
    if (is_thrown(constructor))
        return THROWN;
    return invoke_then(vm, promise, finally_handler(vm, finally_after_value, arg(args, 0), constructor),
                       finally_handler(vm, finally_after_reason, arg(args, 0), constructor));
}

static const BuiltinProperty methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_PROMISE, PROPERTY_HIDDEN),
    METHOD("then", prototype_then, 2),
    METHOD("catch", prototype_catch, 1),
    METHOD("finally", prototype_finally, 1),
    TO_STRING_TAG("Promise"),
};

const BuiltinObject promise_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_PROMISE,
    PROPERTIES(methods),
};
