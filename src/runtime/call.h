/* Calls, and the stack of frames.
 *
 * Registers and frames are two stacks in the fiber's side area. A callee's registers start at the caller's
 * outgoing function, so arguments are never copied. Registers are not cleared: the collector scans them
 * conservatively. A native function has no frame, and its caller's `top` covers its arguments.
 */
#pragma once

#include "compiler/code.h"
#include "runtime/function.h"

enum {
    MAX_FRAMES = 10000,
    MAX_ARGUMENTS = 500000
};

enum {
    FRAME_ENTRY = 1,     /* native code called it, so its return leaves the interpreter */
    FRAME_CONSTRUCT = 2, /* `new_target` is set */
    FRAME_RESUMED = 4,   /* `coroutine` is set */
};

typedef struct Cache Cache;
typedef struct Coroutine Coroutine;

/* The outermost frame stands for the host, and has no `caches`. */
struct Frame {
    const Word *pc; /* while anything else runs: just past the current instruction */
    Value *registers;
    Value *top;
    Cache *caches;
    Value *result; /* the caller's register */
    union {
        Value new_target;
        Coroutine *coroutine;
    };
    uint32_t argument_count;
    uint32_t flags;
};

static inline Closure *frame_closure(const Frame *frame)
{
    return (Closure *)as_object(frame->registers[REGISTER_CALLEE]);
}

/* Room above `top` that is always there, so that short calls from native code need no check. */
enum {
    CALL_HEADROOM = 8
};

/* Makes sure of one more frame, and of registers up to `top`. Throws if the stack is full. */
CHECKED bool stacks_extend(Vm *vm, const Value *top);

/* Calls base[0] with the receiver base[1] and the arguments after it. `base` is the current frame's `top`. */
CHECKED Value call_in_place(Vm *vm, Value *base, uint32_t count);

/* Call. Each throws if `function` is not callable, and spends fuel. */
CHECKED Value call_function(Vm *vm, Value function, Value receiver, const Value *arguments, uint32_t count);

CHECKED static inline Value call0(Vm *vm, Value function, Value receiver)
{
    Value *base = vm->frame->top;
    base[0] = function;
    base[1] = receiver;
    return call_in_place(vm, base, 0);
}

CHECKED static inline Value call1(Vm *vm, Value function, Value receiver, Value first)
{
    Value *base = vm->frame->top;
    base[0] = function;
    base[1] = receiver;
    base[2] = first;
    return call_in_place(vm, base, 1);
}

CHECKED static inline Value call2(Vm *vm, Value function, Value receiver, Value first, Value second)
{
    Value *base = vm->frame->top;
    base[0] = function;
    base[1] = receiver;
    base[2] = first;
    base[3] = second;
    return call_in_place(vm, base, 2);
}

CHECKED static inline Value call3(Vm *vm, Value function, Value receiver, Value first, Value second,
                                  Value third)
{
    Value *base = vm->frame->top;
    base[0] = function;
    base[1] = receiver;
    base[2] = first;
    base[3] = second;
    base[4] = third;
    return call_in_place(vm, base, 3);
}

/* `getter` may be undefined. */
CHECKED static inline Value call_getter(Vm *vm, Value getter, Value receiver)
{
    return getter == UNDEFINED ? UNDEFINED : call0(vm, getter, receiver);
}

/* Construct. Throws if `constructor` is not one. */
CHECKED Value construct(Vm *vm, Value constructor, Value target, const Value *arguments, uint32_t count);

/* Invoke. */
CHECKED Value invoke(Vm *vm, Value receiver, Key key, const Value *arguments, uint32_t count);

/* Where the script is now, innermost frame first. Fills at most `capacity`, and returns how many. If `above`
 * is a function, it leaves out the frames up to the innermost call of it. It doesn't allocate. */
uint32_t capture_stack(Vm *vm, CodeSite *sites, uint32_t capacity, Value above);
