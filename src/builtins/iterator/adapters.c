/* The methods of Iterator.prototype that give another iterator. */
#include <math.h>

#include "builtins/iterator/internal.h"
#include "builtins/options.h"

enum {
    OUTER,
    INNER /* flatMap()'s */
};

typedef struct Adapter {
    Helper helper;
    Iterator sources[2];
    Value function;
    int64_t count; /* of the values read */
    int64_t limit; /* how many to take or drop, or the size of a chunk or window */
    Array *window;
    bool allows_partial;
} Adapter;

static Adapter *adapter_new(Vm *vm, const Iterator *source, Advance advance)
{
    Adapter *adapter = helper_new(vm, sizeof(Adapter), advance);
    adapter->sources[OUTER] = *source;
    adapter->helper.sources = adapter->sources;
    adapter->helper.source_count = COUNT_OF(adapter->sources);
    return adapter;
}

static inline Value read_source(Vm *vm, Adapter *adapter)
{
    return iterator_step(vm, &adapter->sources[OUTER]);
}

static inline bool is_last(Value value)
{
    return value == EMPTY || is_thrown(value);
}

/* ---- With a function ---- */

static Value adapt_with_function(Vm *vm, Args args, const char *method, Advance advance)
{
    Iterator source;
    if (!open_with_callback(vm, args, method, &source))
        return THROWN;
    Adapter *adapter = adapter_new(vm, &source, advance);
    adapter->function = args.values[0];
    return object_value(adapter);
}

static inline Value apply(Vm *vm, Adapter *adapter, Value value)
{
    return call_or_close(vm, &adapter->sources[OUTER], adapter->function, value, adapter->count++);
}

static Value advance_map(Vm *vm, Helper *helper)
{
    Value value = read_source(vm, (Adapter *)helper);
    return is_last(value) ? value : apply(vm, (Adapter *)helper, value);
}

Value iterator_map(Vm *vm, Args args)
{
    return adapt_with_function(vm, args, "map", advance_map);
}

static Value advance_filter(Vm *vm, Helper *helper)
{
    for (;;) {
        Value value = read_source(vm, (Adapter *)helper);
        Value verdict = is_last(value) ? value : apply(vm, (Adapter *)helper, value);
        if (is_last(verdict))
            return verdict;
        if (to_boolean(verdict))
            return value;
    }
}

Value iterator_filter(Vm *vm, Args args)
{
    return adapt_with_function(vm, args, "filter", advance_filter);
}

static Value advance_flat_map(Vm *vm, Helper *helper)
{
    Iterator *outer = &helper->sources[OUTER], *inner = &helper->sources[INNER];
    for (;;) {
        Value value = is_finished(inner) ? EMPTY : iterator_step(vm, inner);
        if (value != EMPTY)
            return is_thrown(value) ? iterator_abandon(vm, outer) : value;
        Value mapped = advance_map(vm, helper);
        if (is_last(mapped))
            return mapped;
        if (!open_flattenable(vm, inner, mapped, "Iterator.prototype.flatMap"))
            return iterator_abandon(vm, outer);
    }
}

Value iterator_flat_map(Vm *vm, Args args)
{
    return adapt_with_function(vm, args, "flatMap", advance_flat_map);
}

/* ---- With a limit ---- */

static Value adapt_with_limit(Vm *vm, Args args, const char *method, Advance advance)
{
    Iterator source;
    double limit = 0;
    if (!this_iterator(vm, args, method, &source) ||
        !open_if_valid(vm, &source, to_number(vm, arg(args, 0), &limit) && require_count(vm, limit)))
        return THROWN;
    Adapter *adapter = adapter_new(vm, &source, advance);
    adapter->limit = isinf(limit) ? INT64_MAX : (int64_t)limit;
    return object_value(adapter);
}

static Value advance_take(Vm *vm, Helper *helper)
{
    Adapter *adapter = (Adapter *)helper;
    if (adapter->count++ < adapter->limit)
        return read_source(vm, adapter);
    return iterator_close(vm, &adapter->sources[OUTER]) ? EMPTY : THROWN;
}

Value iterator_take(Vm *vm, Args args)
{
    return adapt_with_limit(vm, args, "take", advance_take);
}

static Value advance_drop(Vm *vm, Helper *helper)
{
    Adapter *adapter = (Adapter *)helper;
    for (; adapter->count < adapter->limit; adapter->count++) {
        Answer skipped = iterator_skip(vm, &adapter->sources[OUTER]);
        if (skipped != ANSWER_YES)
            return skipped == ANSWER_NO ? EMPTY : THROWN;
    }
    return read_source(vm, adapter);
}

Value iterator_drop(Vm *vm, Args args)
{
    return adapt_with_limit(vm, args, "drop", advance_drop);
}

/* ---- With a size ---- */

static bool require_size(Vm *vm, Value size)
{
    if (!require_whole_number(vm, size))
        return false;
    if (isinf(as_number(size)))
        throw_type_error(vm, "%s is not an integer", describe_value(vm, size));
    else if (as_number(size) < 1 || as_number(size) > UINT32_MAX)
        throw_range_error(vm, "%s is not a size from 1 to 4294967295", describe_value(vm, size));
    else
        return true;
    return false;
}

/* Reads until the array has the adapter's size, or the source ends. */
static bool top_up(Vm *vm, Adapter *adapter, Array *array)
{
    while (array->length < adapter->limit && !is_finished(&adapter->sources[OUTER])) {
        Value value = read_source(vm, adapter);
        if (is_last(value))
            return value == EMPTY;
        array_push(vm, array, value);
    }
    return true;
}

static Value advance_chunks(Vm *vm, Helper *helper)
{
    enum {
        MOST_ROOM_AHEAD = 32
    };
    Adapter *adapter = (Adapter *)helper;
    Array *chunk = array_new(vm, (uint32_t)MIN(adapter->limit, MOST_ROOM_AHEAD));
    if (!top_up(vm, adapter, chunk))
        return THROWN;
    return chunk->length > 0 ? object_value(chunk) : EMPTY;
}

Value iterator_chunks(Vm *vm, Args args)
{
    Iterator source;
    if (!this_iterator(vm, args, "chunks", &source) ||
        !open_if_valid(vm, &source, require_size(vm, arg(args, 0))))
        return THROWN;
    Adapter *adapter = adapter_new(vm, &source, advance_chunks);
    adapter->limit = (int64_t)as_number(args.values[0]);
    return object_value(adapter);
}

static Value advance_windows(Vm *vm, Helper *helper)
{
    Adapter *adapter = (Adapter *)helper;
    Array *window = adapter->window;
    bool first = window->length == 0;
    if (!first)
        array_drop_front(vm, window, 1);
    if (!top_up(vm, adapter, window))
        return THROWN;
    if (window->length < adapter->limit && !(first && adapter->allows_partial && window->length > 0))
        return EMPTY;
    return object_value(array_from_values(vm, window->elements, window->length));
}

Value iterator_windows(Vm *vm, Args args)
{
    static const char *const choices[] = { "only-full", "allow-partial", NULL };
    Iterator source;
    if (!this_iterator(vm, args, "windows", &source))
        return THROWN;
    int undersized = require_size(vm, arg(args, 0)) ? read_choice(vm, arg(args, 1), choices) : -1;
    if (!open_if_valid(vm, &source, undersized >= 0))
        return THROWN;
    Adapter *adapter = adapter_new(vm, &source, advance_windows);
    adapter->limit = (int64_t)as_number(args.values[0]);
    adapter->window = array_new(vm, 0);
    adapter->allows_partial = undersized > 0;
    return object_value(adapter);
}
