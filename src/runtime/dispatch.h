/* The vocabulary of the interpreter's handlers, for interpreter.c alone.
 *
 * With GCC and Clang each handler ends in a jump of its own through a table of labels. Defining
 * PORTABLE_DISPATCH builds the same handlers as the cases of a switch.
 */
#pragma once

#include "runtime/interpreter.h"

/* Where each instruction's operands lie. */
enum {
#define OP(name, a, b, c, d) \
    B_OF_##name = 1 + WORDS_##a, C_OF_##name = B_OF_##name + WORDS_##b, D_OF_##name = C_OF_##name + WORDS_##c,
#include "compiler/opcodes.def"
#undef OP
};

#ifdef PORTABLE_DISPATCH
#define LABEL(name) case OP_##name
#define DISPATCH() goto dispatch
#else
#define LABEL(name) handle_##name
#define DISPATCH() goto *handlers[*pc]
#endif

/* Starts a handler. The `if` is always taken: it gives the block that follows its instruction's layout. */
// clang-format off
#define CASE(name)                                                                                             \
    unreachable();                                                                                   \
    LABEL(name)                                                                                                \
        : if (sizeof(enum { LENGTH = LENGTH_##name, B_AT = B_OF_##name, C_AT = C_OF_##name, D_AT = D_OF_##name }))

// clang-format on

#define A pc[1]
#define B pc[B_AT]
#define C pc[C_AT]
#define D pc[D_AT]
#define WIDE(operand) read_wide(&(operand))
#define INDEX(operand) ((uint32_t)WIDE(operand))

#define NEXT()        \
    do {              \
        pc += LENGTH; \
        DISPATCH();   \
    } while (0)

/* A backward jump pays for the words that it repeats. */
#define JUMP_BY(distance)                                                      \
    do {                                                                       \
        int32_t distance_ = (distance);                                        \
        pc += distance_;                                                       \
        if (distance_ <= 0 && unlikely((vm->meter.fuel += distance_ - 1) < 0)) \
            goto poll;                                                         \
        DISPATCH();                                                            \
    } while (0)

#define JUMP_IF(condition, target) \
    do {                           \
        if (condition)             \
            JUMP_BY(WIDE(target)); \
        NEXT();                    \
    } while (0)

/* Must come before anything that can throw, allocate, poll or call. */
#define SAVE_PC() (frame->pc = pc + 1)

#define RESULT(value)   \
    do {                \
        r[A] = (value); \
        NEXT();         \
    } while (0)

/* Ends the handler with a quick result, unless that is EMPTY. */
#define TRY_QUICKLY(value)           \
    do {                             \
        Value quick_ = (value);      \
        if (likely(quick_ != EMPTY)) \
            RESULT(quick_);          \
    } while (0)

/* These end the handler with a call that gives a value, or success. On failure r[A] is left alone, as a catch
 * block may still read it. */
#define COMPUTE(call)                       \
    do {                                    \
        SAVE_PC();                          \
        Value computed_ = (call);           \
        if (unlikely(is_thrown(computed_))) \
            goto unwind;                    \
        RESULT(computed_);                  \
    } while (0)

#define PERFORM(call)          \
    do {                       \
        SAVE_PC();             \
        if (unlikely(!(call))) \
            goto unwind;       \
        NEXT();                \
    } while (0)

#define RAISE(call)   \
    do {              \
        SAVE_PC();    \
        (void)(call); \
        goto unwind;  \
    } while (0)

#define JUMP_IF_ANSWER(call, wanted, target)            \
    do {                                                \
        SAVE_PC();                                      \
        Answer answer_ = (call);                        \
        if (unlikely(answer_ == ANSWER_THROWN))         \
            goto unwind;                                \
        JUMP_IF((int)answer_ == (int)(wanted), target); \
    } while (0)

/* Declares `name` as the value of a constant operand. */
#define CONSTANT(name, operand)                                    \
    Value name = constants_beside(caches)[INDEX(operand)];         \
    if (unlikely((name) == EMPTY)) {                               \
        SAVE_PC();                                                 \
        if (is_thrown((name) = load_constant(vm, INDEX(operand)))) \
            goto unwind;                                           \
    }

#define LOAD_FRAME() (r = frame->registers, caches = frame->caches, pc = frame->pc)

/* Goes to the first instruction of the frame that has just been pushed. */
#define START_ROUTINE(routine, base)                           \
    do {                                                       \
        r = (base);                                            \
        caches = (routine)->caches;                            \
        pc = (routine)->entry;                                 \
        if (unlikely((vm->meter.fuel -= (routine)->fuel) < 0)) \
            goto poll;                                         \
        DISPATCH();                                            \
    } while (0)

/* Calls `function`, which is base[0]. A closure runs in this loop. */
#define CALL_AT(base, function, count)                                                               \
    do {                                                                                             \
        frame->pc = pc + LENGTH;                                                                     \
        if (likely(is_object(function)) && likely(as_object(function)->cell.kind == KIND_CLOSURE)) { \
            Routine *routine = ((Closure *)as_object(function))->routine;                            \
            Frame *pushed = push_frame(vm, frame, routine, base, count, 0);                          \
            if (unlikely(!pushed))                                                                   \
                goto unwind;                                                                         \
            pushed->result = &r[A];                                                                  \
            frame = pushed;                                                                          \
            START_ROUTINE(routine, base);                                                            \
        }                                                                                            \
        if (unlikely(!is_callable(function)))                                                        \
            RAISE(throw_not_callable(vm, function, (base)[REGISTER_THIS], current_subject(vm)));     \
        NativeCall call = ((NativeFunction *)as_object(function))->call;                             \
        Value called = call(vm, (Args){ (base) + REGISTER_FIRST_PARAMETER, count });                 \
        if (unlikely(is_thrown(called)))                                                             \
            goto unwind;                                                                             \
        RESULT(called);                                                                              \
    } while (0)

/* Pops the frame, and gives `value` to its caller. */
#define LEAVE(value)                   \
    do {                               \
        Frame *left = frame;           \
        vm->frame = --frame;           \
        if (left->flags & FRAME_ENTRY) \
            return value;              \
        *left->result = (value);       \
        LOAD_FRAME();                  \
        DISPATCH();                    \
    } while (0)

#define ARITHMETIC(operation, right)                                                       \
    do {                                                                                   \
        TRY_QUICKLY(quick_arithmetic(operation, r[B], right));                             \
        COMPUTE((operation) == OPERATOR_ADD ? add_values(vm, r[B], right)                  \
                                            : apply_operator(vm, operation, r[B], right)); \
    } while (0)

#define COMPARE(relation, symbol)                                          \
    do {                                                                   \
        if (both_numbers(r[B], r[C]))                                      \
            RESULT(boolean_value(as_number(r[B]) symbol as_number(r[C]))); \
        COMPUTE(answer_value(compare_values(vm, relation, r[B], r[C])));   \
    } while (0)

#define COMPARE_AND_JUMP(relation, symbol, operand)                      \
    do {                                                                 \
        Value left = r[A];                                               \
        Value right = (operand);                                         \
        if (likely(both_ints(left, right)))                              \
            JUMP_IF((as_int(left) symbol as_int(right)) == D, C);        \
        if (both_numbers(left, right))                                   \
            JUMP_IF((as_number(left) symbol as_number(right)) == D, C);  \
        JUMP_IF_ANSWER(compare_values(vm, relation, left, right), D, C); \
    } while (0)
