/* %AsyncFromSyncIteratorPrototype%. Only the engine calls these, so the receiver is always right. */
#include "runtime/generator.h"
#include "runtime/runtime.h"

/* `closing` is the iterator's object if a rejected value closes it. Else it is a boolean: whether it is done.
 */
static bool unwrap(Vm *vm, PromiseState state, Value value, Value promise, Value closing)
{
    Value outcome = state == PROMISE_FULFILLED ? iterator_result_new(vm, value, closing == TRUE_VALUE)
                                               : throw_value(vm, value);
    if (is_thrown(outcome) && is_object(closing))
        iterator_abandon(vm, &(Iterator){ closing, UNDEFINED });
    promise_conclude(vm, as_promise(promise), outcome);
    return true;
}

/* AsyncFromSyncIteratorContinuation. `result` may be THROWN, and `closing` is as for unwrap(), unless it is
 * done. */
static Value continue_with(Vm *vm, Value result, Value closing)
{
    Promise *promise = promise_new(vm);
    Answer done = is_thrown(result) ? ANSWER_THROWN : iterator_result_is_done(vm, result);
    Value value = done == ANSWER_THROWN ? THROWN : object_get(vm, as_object(result), ATOM(value));
    if (is_thrown(value))
        return promise_conclude(vm, promise, THROWN);
    if (done == ANSWER_YES)
        closing = TRUE_VALUE;
    if (!promise_await(vm, value, unwrap, object_value(promise), closing))
        unwrap(vm, PROMISE_REJECTED, take_exception(vm), object_value(promise), closing);
    return object_value(promise);
}

static Iterator sync_iterator(Args args)
{
    return ((AsyncFromSync *)as_object(this_arg(args)))->iterator;
}

static Value forward(Vm *vm, Value method, Args args)
{
    if (is_thrown(method))
        return THROWN;
    return call_function(vm, method, sync_iterator(args).object, args.values, MIN(args.count, 1U));
}

static Value wrapper_next(Vm *vm, Args args)
{
    Iterator iterator = sync_iterator(args);
    return continue_with(vm, forward(vm, iterator.next, args), iterator.object);
}

static Value wrapper_return(Vm *vm, Args args)
{
    Value method = get_method(vm, sync_iterator(args).object, ATOM(return));
    if (method == UNDEFINED)
        return promise_conclude(vm, promise_new(vm), iterator_result_new(vm, arg(args, 0), true));
    return continue_with(vm, forward(vm, method, args), FALSE_VALUE);
}

static Value wrapper_throw(Vm *vm, Args args)
{
    Iterator iterator = sync_iterator(args);
    Value method = get_method(vm, iterator.object, ATOM(throw));
    if (method == UNDEFINED)
        method = iterator_close(vm, &iterator)
                     ? throw_type_error(vm, "The iterator does not provide a 'throw' method")
                     : THROWN;
    return continue_with(vm, forward(vm, method, args), iterator.object);
}

static const BuiltinProperty methods[] = {
    METHOD("next", wrapper_next, 1),
    METHOD("return", wrapper_return, 1),
    METHOD("throw", wrapper_throw, 1),
};

const BuiltinObject async_from_sync_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ASYNC_ITERATOR_PROTOTYPE,
    PROPERTIES(methods),
};
