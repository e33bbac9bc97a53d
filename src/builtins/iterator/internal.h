/* What the files of Iterator share. */
#pragma once

#include "builtins/iterator/iterator.h"
#include "runtime/runtime.h"

typedef enum HelperState {
    HELPER_NEW,
    HELPER_SUSPENDED,
    HELPER_RUNNING,
    HELPER_DONE,
} HelperState;

/* An iterator helper. The standard writes each as a generator: here it is a function that is called for each
 * value, and a struct, which starts with this one, for its variables. */
typedef struct Helper Helper;
/* The next value, EMPTY or THROWN. It is not called again after the last two. */
typedef Value (*Advance)(Vm *vm, Helper *helper);

struct Helper {
    Object object;
    Advance advance;
    Iterator *sources; /* those that aren't finished are closed by return(), last first */
    uint32_t source_count;
    HelperState state;
};

void *helper_new(Vm *vm, size_t size, Advance advance);

/* IteratorCloseAll: with no exception pending, and with one, which stays so. The second returns THROWN. */
CHECKED bool close_all(Vm *vm, Iterator *iterators, uint32_t count);
Value abandon_all(Vm *vm, Iterator *iterators, uint32_t count);

static inline bool is_finished(const Iterator *iterator)
{
    return iterator->next == EMPTY;
}

/* GetIteratorFlattenable, rejecting primitives. */
CHECKED bool open_flattenable(Vm *vm, Iterator *iterator, Value value, const char *method);

/* The receiver as an iterator whose `next` has not been read: it can be closed, should an argument be bad. */
CHECKED bool this_iterator(Vm *vm, Args args, const char *method, Iterator *iterator);
/* Reads that `next` if the arguments were `valid`, and else closes the iterator and fails. */
CHECKED bool open_if_valid(Vm *vm, Iterator *iterator, bool valid);
/* Both steps, for a method whose first argument is a function. */
CHECKED bool open_with_callback(Vm *vm, Args args, const char *method, Iterator *iterator);

/* Calls the function with a value and its count, and closes the iterator if that throws. */
CHECKED static inline Value call_or_close(Vm *vm, Iterator *iterator, Value function, Value value,
                                          int64_t count)
{
    Value result = call2(vm, function, UNDEFINED, value, integer_value(count));
    return is_thrown(result) ? iterator_abandon(vm, iterator) : result;
}

/* A count of values from 0 to 2^53 − 1, or infinity. Throws a RangeError for any other. */
CHECKED bool require_count(Vm *vm, double count);
/* Throws a TypeError unless the value is a whole number or an infinity. */
CHECKED bool require_whole_number(Vm *vm, Value value);

Value iterator_map(Vm *vm, Args args);
Value iterator_filter(Vm *vm, Args args);
Value iterator_take(Vm *vm, Args args);
Value iterator_drop(Vm *vm, Args args);
Value iterator_flat_map(Vm *vm, Args args);
Value iterator_chunks(Vm *vm, Args args);
Value iterator_windows(Vm *vm, Args args);

Value iterator_reduce(Vm *vm, Args args);
Value iterator_to_array(Vm *vm, Args args);
Value iterator_for_each(Vm *vm, Args args);
Value iterator_some(Vm *vm, Args args);
Value iterator_every(Vm *vm, Args args);
Value iterator_find(Vm *vm, Args args);
Value iterator_includes(Vm *vm, Args args);

Value iterator_concat(Vm *vm, Args args);
Value iterator_zip(Vm *vm, Args args);
Value iterator_zip_keyed(Vm *vm, Args args);
