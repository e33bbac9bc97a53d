#include "runtime/generator.h"

#include "runtime/convert.h"
#include "runtime/routine.h"

Value generator_new(Vm *vm, Closure *function, Coroutine *coroutine)
{
    Generator *generator =
        function->routine->flags & CODE_ASYNC
            ? object_from_constructor(vm, object_value(function), INTRINSIC_ASYNC_GENERATOR_PROTOTYPE,
                                      KIND_ASYNC_GENERATOR, sizeof(AsyncGenerator))
            : object_from_constructor(vm, object_value(function), INTRINSIC_GENERATOR_PROTOTYPE,
                                      KIND_GENERATOR, sizeof(Generator));
    if (!generator)
        return THROWN;
    generator->coroutine = coroutine;
    coroutine->owner = &generator->object;
    return object_value(generator);
}

bool generator_has_ended(Generator *generator, ResumeMode mode)
{
    if (mode != RESUME_NEXT && generator->coroutine && generator->coroutine->state == COROUTINE_NEW)
        generator->coroutine = NULL;
    return !generator->coroutine;
}

/* Gives what was yielded, or what was returned, in which case the generator no longer has a coroutine. */
static ALWAYS_INLINE Value advance(Vm *vm, Generator *generator, ResumeMode mode, Value value)
{
    if (unlikely(generator_has_ended(generator, mode)))
        return mode == RESUME_THROW ? throw_value(vm, value) : mode == RESUME_RETURN ? value : UNDEFINED;
    Coroutine *coroutine = generator->coroutine;
    if (unlikely(coroutine->state == COROUTINE_RUNNING))
        return throw_type_error(vm, "Generator is already running");
    Value result = coroutine_resume(vm, coroutine, mode, value);
    if (coroutine->state == COROUTINE_DONE)
        generator->coroutine = NULL;
    return result;
}

Value generator_resume(Vm *vm, Generator *generator, ResumeMode mode, Value value)
{
    Value result = advance(vm, generator, mode, value);
    if (is_thrown(result) ||
        (generator->coroutine && generator->coroutine->state == COROUTINE_YIELDED_RESULT))
        return result;
    return iterator_result_new(vm, result, !generator->coroutine);
}

Answer iterator_result_is_done(Vm *vm, Value result)
{
    Value done = is_object(result) ? object_get(vm, as_object(result), ATOM(done))
                                   : throw_type_error(vm, "Iterator result %s is not an object",
                                                      describe_value(vm, result));
    return is_thrown(done) ? ANSWER_THROWN : (Answer)to_boolean(done);
}

Value generator_step(Vm *vm, Value iterator)
{
    if (unlikely(!is_kind(iterator, KIND_GENERATOR)))
        return throw_incompatible_receiver(vm, "[Generator].prototype.next", iterator);
    Generator *generator = (Generator *)as_object(iterator);
    Value result = advance(vm, generator, RESUME_NEXT, UNDEFINED);
    if (is_thrown(result))
        return THROWN;
    if (!generator->coroutine)
        return EMPTY;
    if (likely(generator->coroutine->state == COROUTINE_YIELDED))
        return result;
    Answer done = iterator_result_is_done(vm, result);
    if (done == ANSWER_NO)
        return object_get(vm, as_object(result), ATOM(value));
    return done == ANSWER_YES ? EMPTY : THROWN;
}
