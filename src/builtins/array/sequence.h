/* The methods that Array and the typed arrays define in the same words, once the length has been read. */
#pragma once

#include "builtins/iterator/iterator.h"
#include "runtime/runtime.h"

typedef struct Sequence {
    Object *object;
    int64_t length; /* as it was when the method began */
    bool typed;     /* the method is a typed array's, and reads an element without asking if it is there */
} Sequence;

/* Both spend fuel. The first is Get; the second is HasProperty and then Get, and gives EMPTY for a hole. */
CHECKED Value read_element_slowly(Vm *vm, Object *object, int64_t index);
CHECKED Value read_present_slowly(Vm *vm, Object *object, int64_t index);

CHECKED static inline Value read_element(Vm *vm, Object *object, int64_t index)
{
    spend_fuel(vm, FUEL_PER_STEP);
    Value element = dense_element(object, index);
    return likely(element != EMPTY) ? element : read_element_slowly(vm, object, index);
}

CHECKED static inline Value read_present(Vm *vm, Object *object, int64_t index)
{
    spend_fuel(vm, FUEL_PER_STEP);
    Value element = dense_element(object, index);
    return likely(element != EMPTY) ? element : read_present_slowly(vm, object, index);
}

/* Calls the callback among `args`, as forEach() and its kin do. */
CHECKED static inline Value visit_element(Vm *vm, const Sequence *sequence, Args args, Value element,
                                          int64_t index)
{
    return call3(vm, args.values[0], arg(args, 1), element, integer_value(index),
                 object_value(sequence->object));
}

/* An index that counts from the end if it is negative, as at() and with() take. -1 if it is before the start.
 */
CHECKED bool to_absolute_index(Vm *vm, Value value, int64_t length, int64_t *index);

/* The arguments of slice(). */
CHECKED bool read_slice(Vm *vm, Args args, int64_t length, int64_t *start, int64_t *count);

/* The arguments of copyWithin(). `count` may be negative. */
typedef struct Move {
    int64_t to, from, count;
} Move;
CHECKED bool read_copy_within(Vm *vm, int64_t length, Args args, Move *move);

Value sequence_at(Vm *vm, const Sequence *sequence, Args args);
Value sequence_for_each(Vm *vm, const Sequence *sequence, Args args);
Value sequence_every(Vm *vm, const Sequence *sequence, Args args);
Value sequence_some(Vm *vm, const Sequence *sequence, Args args);
Value sequence_find(Vm *vm, const Sequence *sequence, Args args);
Value sequence_find_index(Vm *vm, const Sequence *sequence, Args args);
Value sequence_find_last(Vm *vm, const Sequence *sequence, Args args);
Value sequence_find_last_index(Vm *vm, const Sequence *sequence, Args args);
Value sequence_reduce(Vm *vm, const Sequence *sequence, Args args);
Value sequence_reduce_right(Vm *vm, const Sequence *sequence, Args args);
Value sequence_includes(Vm *vm, const Sequence *sequence, Args args);
Value sequence_index_of(Vm *vm, const Sequence *sequence, Args args);
Value sequence_last_index_of(Vm *vm, const Sequence *sequence, Args args);
Value sequence_join(Vm *vm, const Sequence *sequence, Args args);
Value sequence_to_locale_string(Vm *vm, const Sequence *sequence, Args args);

/* The loop of filter(): puts the elements that the callback accepts in `target`, from index 0. */
CHECKED bool sequence_select(Vm *vm, const Sequence *sequence, Args args, Object *target);

/* CreateArrayIterator. */
Value array_iterator_new(Vm *vm, Object *object, IterationKind kind);
