/* The methods that call a function for each element. */
#include "builtins/array/internal.h"

static inline Value next_to_visit(Vm *vm, const Sequence *sequence, int64_t index)
{
    Value element = read_present(vm, sequence->object, index);
    return unlikely(element == EMPTY) && sequence->typed ? UNDEFINED : element;
}

Value sequence_for_each(Vm *vm, const Sequence *sequence, Args args)
{
    if (!require_callable(vm, arg(args, 0)))
        return THROWN;
    for (int64_t index = 0; index < sequence->length; index++) {
        Value element = next_to_visit(vm, sequence, index);
        if (element == EMPTY)
            continue;
        if (is_thrown(element) || is_thrown(visit_element(vm, sequence, args, element, index)))
            return THROWN;
    }
    return UNDEFINED;
}

/* Whether the callback accepts an element that has just been read, or THROWN. */
static inline Answer accepts(Vm *vm, const Sequence *sequence, Args args, Value element, int64_t index)
{
    Value verdict = is_thrown(element) ? THROWN : visit_element(vm, sequence, args, element, index);
    return is_thrown(verdict) ? ANSWER_THROWN : to_boolean(verdict) ? ANSWER_YES : ANSWER_NO;
}

/* Gives `usual` unless the callback answers otherwise for some element. */
static Value first_exception_to(Vm *vm, const Sequence *sequence, Args args, Answer usual)
{
    if (!require_callable(vm, arg(args, 0)))
        return THROWN;
    for (int64_t index = 0; index < sequence->length; index++) {
        Value element = next_to_visit(vm, sequence, index);
        Answer answer = element == EMPTY ? usual : accepts(vm, sequence, args, element, index);
        if (answer != usual)
            return answer_value(answer);
    }
    return answer_value(usual);
}

Value sequence_every(Vm *vm, const Sequence *sequence, Args args)
{
    return first_exception_to(vm, sequence, args, ANSWER_YES);
}

Value sequence_some(Vm *vm, const Sequence *sequence, Args args)
{
    return first_exception_to(vm, sequence, args, ANSWER_NO);
}

bool sequence_select(Vm *vm, const Sequence *sequence, Args args, Object *target)
{
    int64_t count = 0;
    for (int64_t index = 0; index < sequence->length; index++) {
        Value element = next_to_visit(vm, sequence, index);
        Answer answer = element == EMPTY ? ANSWER_NO : accepts(vm, sequence, args, element, index);
        if (answer == ANSWER_THROWN || (answer == ANSWER_YES && !put_element(vm, target, count++, element)))
            return false;
    }
    return true;
}

static inline int64_t first_index(const Sequence *sequence, int step)
{
    return step > 0 ? 0 : sequence->length - 1;
}

static inline bool is_within(const Sequence *sequence, int64_t index)
{
    return (uint64_t)index < (uint64_t)sequence->length;
}

typedef struct Found {
    Value index, element;
} Found;

/* FindViaPredicate. Both members are THROWN if it fails. */
static Found find(Vm *vm, const Sequence *sequence, Args args, int step)
{
    if (!require_callable(vm, arg(args, 0)))
        return (Found){ THROWN, THROWN };
    for (int64_t index = first_index(sequence, step); is_within(sequence, index); index += step) {
        Value element = read_element(vm, sequence->object, index);
        Answer answer = accepts(vm, sequence, args, element, index);
        if (answer != ANSWER_NO)
            return answer == ANSWER_YES ? (Found){ integer_value(index), element }
                                        : (Found){ THROWN, THROWN };
    }
    return (Found){ int_value(-1), UNDEFINED };
}

Value sequence_find(Vm *vm, const Sequence *sequence, Args args)
{
    return find(vm, sequence, args, 1).element;
}

Value sequence_find_index(Vm *vm, const Sequence *sequence, Args args)
{
    return find(vm, sequence, args, 1).index;
}

Value sequence_find_last(Vm *vm, const Sequence *sequence, Args args)
{
    return find(vm, sequence, args, -1).element;
}

Value sequence_find_last_index(Vm *vm, const Sequence *sequence, Args args)
{
    return find(vm, sequence, args, -1).index;
}

static inline Value accumulate(Vm *vm, const Sequence *sequence, Value callback, Value total, Value element,
                               int64_t index)
{
    Value *base = vm->frame->top;
    base[0] = callback;
    base[1] = UNDEFINED;
    base[2] = total;
    base[3] = element;
    base[4] = integer_value(index);
    base[5] = object_value(sequence->object);
    return call_in_place(vm, base, 4);
}

static Value reduce(Vm *vm, const Sequence *sequence, Args args, int step)
{
    Value callback = arg(args, 0);
    if (!require_callable(vm, callback))
        return THROWN;
    Value total = args.count > 1 ? args.values[1] : EMPTY;
    for (int64_t index = first_index(sequence, step); is_within(sequence, index); index += step) {
        Value element = next_to_visit(vm, sequence, index);
        if (element == EMPTY)
            continue;
        if (total == EMPTY || is_thrown(element))
            total = element;
        else
            total = accumulate(vm, sequence, callback, total, element, index);
        if (is_thrown(total))
            return THROWN;
    }
    return total != EMPTY ? total : throw_type_error(vm, "Reduce of empty array with no initial value");
}

Value sequence_reduce(Vm *vm, const Sequence *sequence, Args args)
{
    return reduce(vm, sequence, args, 1);
}

Value sequence_reduce_right(Vm *vm, const Sequence *sequence, Args args)
{
    return reduce(vm, sequence, args, -1);
}
