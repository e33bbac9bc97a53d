/* The iterator protocol, for the interpreter and the builtins alike.
 *
 * Where no script could tell, an array or a string is walked by an index with no iterator object, and a
 * builtin iterator is stepped with no result objects.
 */
#pragma once

#include "runtime/array.h"
#include "runtime/error.h"

/* The standard's Iterator Record. It fits two registers. */
typedef struct Iterator {
    Value object;
    Value next; /* the method; an integer where `object` is walked by index; EMPTY once finished */
} Iterator;

/* GetIterator(iterable, sync). `is_subject` says that an error may name the current instruction's subject. */
CHECKED bool iterator_open_subject(Vm *vm, Iterator *iterator, Value iterable, bool is_subject);

CHECKED static inline bool iterator_open(Vm *vm, Iterator *iterator, Value iterable)
{
    return iterator_open_subject(vm, iterator, iterable, false);
}

/* GetIterator, GetIteratorFromMethod and GetIteratorDirect. With these, `object` is always a real iterator.
 */
CHECKED bool iterator_open_object(Vm *vm, Iterator *iterator, Value iterable, bool is_subject);
CHECKED bool iterator_open_with(Vm *vm, Iterator *iterator, Value iterable, Value method);
CHECKED bool iterator_open_direct(Vm *vm, Iterator *iterator, Object *object);

/* Starts a `for…in`. The iterator needs no closing. */
CHECKED bool iterator_open_keys(Vm *vm, Iterator *iterator, Value value);
CHECKED Value iterator_step_keys(Vm *vm, Iterator *iterator);

/* IteratorStepValue: the value, EMPTY at the end, or THROWN. The last two finish the iterator. Spends fuel.
 */
CHECKED Value iterator_step(Vm *vm, Iterator *iterator);
/* IteratorStep: the same without reading the value. */
CHECKED Answer iterator_skip(Vm *vm, Iterator *iterator);

/* IteratorClose, unless it is finished. */
CHECKED bool iterator_close(Vm *vm, Iterator *iterator);
/* The same while an exception is pending, which stays so. Returns THROWN. */
Value iterator_abandon(Vm *vm, Iterator *iterator);

/* Appends all that `iterable` gives to an array that no script has seen. */
CHECKED bool array_append_iterable(Vm *vm, Array *array, Value iterable);

/* The same for what is left of an open iterator. */
CHECKED bool array_append_rest(Vm *vm, Array *array, Iterator *iterator);

/* Whether iterating `value` just reads an array's indices up to its length. */
static inline bool iterates_by_index(Vm *vm, Value value)
{
    return is_object(value) && as_object(value)->shape == vm->instance_shapes[INTRINSIC_ARRAY_PROTOTYPE] &&
           is_unmodified(vm, GUARD_ARRAY | GUARD_ITERATORS | GUARD_OBJECT);
}

/* CreateIteratorResultObject. */
Value iterator_result_new(Vm *vm, Value value, bool done);

Value throw_bad_iterator_result(Vm *vm, Value result) COLD;
