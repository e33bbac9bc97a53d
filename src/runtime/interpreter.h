/* The interpreter's entry, and the pushing of frames, which calls from native code share with it. */
#pragma once

#include "runtime/cache.h"
#include "runtime/coroutine.h"
#include "runtime/routine.h"

/* A two-word operand. */
static inline int32_t read_wide(const Word *operand)
{
    int32_t integer;
    memcpy(&integer, operand, sizeof integer);
    return integer;
}

/* Runs the current frame, which is FRAME_ENTRY, from its `pc` until it returns or suspends, and pops it.
 * If an exception is pending it is thrown there first. */
CHECKED Value interpret(Vm *vm, bool throwing);

/* Links the routine and extends the stacks, for a call whose frame starts at `base`. */
CHECKED bool prepare_frame(Vm *vm, Routine *routine, Value *base, uint32_t count) COLD;

/* Pushes a frame above `caller`, the current one, for the closure in base[0]. NULL if the stack is full.
 * The caller sets `result`, and `pc` unless it goes straight to the routine's entry. */
static ALWAYS_INLINE Frame *push_frame(Vm *vm, Frame *caller, Routine *routine, Value *base, uint32_t count,
                                       uint32_t flags)
{
    bool is_short = (uintptr_t)base + routine->frame_size * sizeof(Value) > (uintptr_t)vm->register_watermark;
    if (unlikely(is_short || caller >= vm->frame_watermark) && !prepare_frame(vm, routine, base, count))
        return NULL;
    for (uint32_t index = count; unlikely(index < routine->parameter_count); index++)
        base[REGISTER_FIRST_PARAMETER + index] = UNDEFINED;
    Frame *frame = caller + 1;
    frame->registers = base;
    frame->top = base + routine->frame_size;
    frame->caches = routine->caches;
    frame->argument_count = count;
    frame->flags = flags;
    vm->frame = frame;
    return frame;
}

/* The `this` of a call of `routine` as a constructor: a new object, EMPTY in a derived class, or THROWN.
 * `cache` may be NULL. */
CHECKED Value constructor_receiver(Vm *vm, const Routine *routine, Object *target, Cache *cache);

/* ---- Coroutines. Each of these is given the current frame, whose `pc` is one word into the instruction.
 * ---- */

/* Saves `count` registers in the frame's coroutine, which is made now if there is none. */
void coroutine_save(Vm *vm, Frame *frame, uint32_t count, unsigned state);

static inline void coroutine_finish(Coroutine *coroutine)
{
    coroutine->state = COROUTINE_DONE;
}

/* These give what the frame's caller gets. */
CHECKED Value start_generator(Vm *vm, Frame *frame, uint32_t count);
Value start_module(Vm *vm, Frame *frame, uint32_t count);
CHECKED Value suspend_on(Vm *vm, Frame *frame, Value awaited, uint32_t count);
/* `outcome` is the returned value, or THROWN. */
Value finish_async(Vm *vm, Frame *frame, Value outcome);
