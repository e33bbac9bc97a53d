/* The prototypes of generators, async generators and async iterators. */
#include "runtime/generator.h"

#include "runtime/runtime.h"

static Value resume(Vm *vm, Args args, ResumeMode mode, const char *method)
{
    if (unlikely(!is_kind(this_arg(args), KIND_GENERATOR)))
        return throw_incompatible_receiver(vm, method, this_arg(args));
    return generator_resume(vm, (Generator *)as_object(this_arg(args)), mode, arg(args, 0));
}

static Value generator_next(Vm *vm, Args args)
{
    return resume(vm, args, RESUME_NEXT, "[Generator].prototype.next");
}

static Value generator_return(Vm *vm, Args args)
{
    return resume(vm, args, RESUME_RETURN, "[Generator].prototype.return");
}

static Value generator_throw(Vm *vm, Args args)
{
    return resume(vm, args, RESUME_THROW, "[Generator].prototype.throw");
}

/* A step has no argument and drops the return value, so `next` needs a `call` of its own beside it. */
static Value make_next(Vm *vm)
{
    NativeFunction *next = native_function_new(vm, generator_next, ATOM(next), 1, 0);
    next->step = generator_step;
    return object_value(next);
}

static const BuiltinProperty generator_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_GENERATOR_FUNCTION_PROTOTYPE, PROPERTY_CONFIGURABLE),
    { NAMED("next"), .type = BUILTIN_MADE, .attributes = PROPERTY_HIDDEN, .make = make_next },
    METHOD("return", generator_return, 1),
    METHOD("throw", generator_throw, 1),
    TO_STRING_TAG("Generator"),
};

const BuiltinObject generator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(generator_methods),
};

static Value request(Vm *vm, Args args, ResumeMode mode, const char *method)
{
    if (unlikely(!is_kind(this_arg(args), KIND_ASYNC_GENERATOR)))
        return promise_conclude(vm, promise_new(vm), throw_incompatible_receiver(vm, method, this_arg(args)));
    return object_value(
        async_generator_request(vm, (AsyncGenerator *)as_object(this_arg(args)), mode, arg(args, 0)));
}

static Value async_generator_next(Vm *vm, Args args)
{
    return request(vm, args, RESUME_NEXT, "[AsyncGenerator].prototype.next");
}

static Value async_generator_return(Vm *vm, Args args)
{
    return request(vm, args, RESUME_RETURN, "[AsyncGenerator].prototype.return");
}

static Value async_generator_throw(Vm *vm, Args args)
{
    return request(vm, args, RESUME_THROW, "[AsyncGenerator].prototype.throw");
}

static const BuiltinProperty async_generator_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ASYNC_GENERATOR_FUNCTION_PROTOTYPE, PROPERTY_CONFIGURABLE),
    METHOD("next", async_generator_next, 1),
    METHOD("return", async_generator_return, 1),
    METHOD("throw", async_generator_throw, 1),
    TO_STRING_TAG("AsyncGenerator"),
};

const BuiltinObject async_generator_prototype_builtin = {
    .prototype = INTRINSIC_ASYNC_ITERATOR_PROTOTYPE,
    PROPERTIES(async_generator_methods),
};

static bool finish_disposal(Vm *vm, PromiseState state, Value value, Value promise, UNUSED Value unused)
{
    promise_conclude(vm, as_promise(promise),
                     state == PROMISE_FULFILLED ? UNDEFINED : throw_value(vm, value));
    return true;
}

static Value async_iterator_dispose(Vm *vm, Args args)
{
    Promise *promise = promise_new(vm);
    Value method = get_method(vm, this_arg(args), ATOM(return));
    if (is_thrown(method) || method == UNDEFINED)
        return promise_conclude(vm, promise, method);
    Value outcome = call0(vm, method, this_arg(args));
    if (is_thrown(outcome) || !promise_await(vm, outcome, finish_disposal, object_value(promise), EMPTY))
        return promise_conclude(vm, promise, THROWN);
    return object_value(promise);
}

static const BuiltinProperty async_iterator_methods[] = {
    SYMBOL_METHOD(asyncIterator, return_this, 0, PROPERTY_HIDDEN),
    SYMBOL_METHOD(asyncDispose, async_iterator_dispose, 0, PROPERTY_HIDDEN),
};

const BuiltinObject async_iterator_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(async_iterator_methods),
};
