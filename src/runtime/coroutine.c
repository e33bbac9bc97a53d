#include "runtime/coroutine.h"

#include "runtime/error.h"
#include "runtime/interpreter.h"
#include "runtime/promise.h"

static bool is_async_function(const Routine *routine)
{
    return (routine->flags & (CODE_ASYNC | CODE_GENERATOR)) == CODE_ASYNC;
}

static Coroutine *coroutine_of(Vm *vm, Frame *frame)
{
    if (likely(frame->flags & FRAME_RESUMED))
        return frame->coroutine;
    const Routine *routine = frame_closure(frame)->routine;
    Coroutine *coroutine =
        heap_allocate(vm, KIND_SCANNED, sizeof(Coroutine) + routine->frame_size * sizeof(Value));
    coroutine->state = COROUTINE_RUNNING;
    if (is_async_function(routine))
        coroutine->owner = &promise_new(vm)->object;
    frame->coroutine = coroutine;
    frame->flags |= FRAME_RESUMED;
    return coroutine;
}

static void copy_registers(Value *to, const Value *from, uint32_t count)
{
    memcpy(to, from, count * sizeof(Value));
}

void coroutine_save(Vm *vm, Frame *frame, uint32_t count, unsigned state)
{
    Coroutine *coroutine = coroutine_of(vm, frame);
    copy_registers(coroutine->registers, frame->registers, count);
    coroutine->saved_count = (uint16_t)count;
    coroutine->pc = frame->pc - 1;
    coroutine->state = (uint16_t)state;
}

Value start_generator(Vm *vm, Frame *frame, uint32_t count)
{
    coroutine_save(vm, frame, count, COROUTINE_NEW);
    return generator_new(vm, frame_closure(frame), frame->coroutine);
}

Value start_module(Vm *vm, Frame *frame, uint32_t count)
{
    coroutine_save(vm, frame, count, COROUTINE_NEW);
    return internal_value(frame->coroutine);
}

Value suspend_on(Vm *vm, Frame *frame, Value awaited, uint32_t count)
{
    Coroutine *coroutine = coroutine_of(vm, frame);
    if (!coroutine_await(vm, coroutine, awaited))
        return THROWN;
    coroutine_save(vm, frame, count, COROUTINE_AWAITING);
    return object_value(coroutine->owner);
}

Value finish_async(Vm *vm, Frame *frame, Value outcome)
{
    Promise *promise = frame->flags & FRAME_RESUMED ? (Promise *)frame->coroutine->owner : promise_new(vm);
    promise_conclude(vm, promise, outcome);
    return object_value(promise);
}

/* Gives the instruction after the one that suspended, with the value that was sent in its register. */
static const Word *deliver(const Word *pc, Value *registers, ResumeMode mode, Value value)
{
    static_assert(LENGTH_START_GENERATOR == LENGTH_START_MODULE && LENGTH_YIELD == LENGTH_YIELD_RESULT,
                  "each pair is resumed alike");
    if (*pc == OP_START_GENERATOR || *pc == OP_START_MODULE)
        return pc + LENGTH_START_GENERATOR;
    registers[pc[1]] = value;
    if (*pc == OP_AWAIT)
        return pc + LENGTH_AWAIT;
    return pc + (mode == RESUME_RETURN ? read_wide(pc + LENGTH_YIELD - WORDS_TARGET) : LENGTH_YIELD);
}

static COLD Value fail_to_resume(Vm *vm, Coroutine *coroutine, const Routine *routine)
{
    coroutine_finish(coroutine);
    if (!is_async_function(routine))
        return THROWN;
    promise_conclude(vm, (Promise *)coroutine->owner, THROWN);
    return object_value(coroutine->owner);
}

Value coroutine_resume(Vm *vm, Coroutine *coroutine, ResumeMode mode, Value value)
{
    Routine *routine = ((Closure *)as_object(coroutine->registers[REGISTER_CALLEE]))->routine;
    spend_fuel(vm, routine->fuel + (size_t)coroutine->saved_count);
    if (unlikely(!enter_recursion(vm)))
        return fail_to_resume(vm, coroutine, routine);
    Value *base = vm->frame->top;
    Frame *frame = push_frame(vm, vm->frame, routine, base, 0, FRAME_ENTRY | FRAME_RESUMED);
    if (unlikely(!frame)) {
        leave_recursion(vm);
        return fail_to_resume(vm, coroutine, routine);
    }
    copy_registers(base, coroutine->registers, coroutine->saved_count);
    frame->coroutine = coroutine;
    coroutine->state = COROUTINE_RUNNING;
    if (unlikely(mode == RESUME_THROW)) {
        frame->pc = coroutine->pc + 1;
        throw_value(vm, value);
    } else {
        frame->pc = deliver(coroutine->pc, base, mode, value);
    }
    Value result = interpret(vm, mode == RESUME_THROW);
    leave_recursion(vm);
    return result;
}
