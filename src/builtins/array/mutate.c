/* The methods that change an array in place. Each does to a dense array's vector what its general steps would
 * do one property at a time. */
#include "builtins/array/internal.h"

/* Set for a value, DeletePropertyOrThrow for a hole. */
/* A shorter array is moved up sooner than it is given room at its front. */
enum {
    LEAST_FOR_FRONT_ROOM = 32
};

static bool write_or_delete(Vm *vm, Object *object, int64_t index, Value element)
{
    return element == EMPTY ? delete_index(vm, object, index) : set_index(vm, object, index, element);
}

/* Moves elements and holes, starting at the end if `backwards`. */
static bool move_elements(Vm *vm, Object *object, int64_t to, int64_t from, int64_t count, bool backwards)
{
    for (int64_t done = 0; done < count; done++) {
        int64_t offset = backwards ? count - 1 - done : done;
        Value element = read_present(vm, object, from + offset);
        if (is_thrown(element) || !write_or_delete(vm, object, to + offset, element))
            return false;
    }
    return true;
}

static void move_values(Vm *vm, Value *to, const Value *from, int64_t count)
{
    meter_move(&vm->meter, to, from, (size_t)count * sizeof(Value));
}

/* Makes the gap of `removed` elements at `start` one of `added`. */
static void resize_dense_gap(Vm *vm, Array *array, uint32_t start, uint32_t removed, uint32_t added)
{
    if (start == 0 && added > removed && array->length >= LEAST_FOR_FRONT_ROOM) {
        array_grow_front(vm, array, added - removed);
        return;
    }
    uint32_t tail = array->length - start - removed, length = start + added + tail;
    if (added < removed && start < tail) {
        move_values(vm, array->elements + removed - added, array->elements, start);
        array_drop_front(vm, array, removed - added);
        return;
    }
    if (length > array->capacity)
        array_reserve(vm, array, length);
    move_values(vm, array->elements + start + added, array->elements + start + removed, tail);
    if (added < removed)
        array_truncate(vm, array, length);
    else
        array->length = length;
}

static bool resize_gap(Vm *vm, const Sequence *sequence, int64_t start, int64_t removed, int64_t added)
{
    int64_t tail = sequence->length - start - removed;
    if (!move_elements(vm, sequence->object, start + added, start + removed, tail, added > removed))
        return false;
    for (int64_t index = sequence->length; index > start + added + tail; index--) {
        if (!delete_index(vm, sequence->object, index - 1))
            return false;
    }
    return true;
}

/* What splice(), shift(), unshift() and push() do to their receiver, the new length included. */
static bool replace_range(Vm *vm, const Sequence *sequence, Splice splice)
{
    Args items = splice.items;
    int64_t length = sequence->length - splice.removed + items.count;
    Array *array = still_dense(vm, sequence);
    if (array && length <= UINT32_MAX) {
        if (splice.removed != items.count)
            resize_dense_gap(vm, array, (uint32_t)splice.start, (uint32_t)splice.removed, items.count);
        if (items.count > 0)
            move_values(vm, array->elements + splice.start, items.values, items.count);
        return true;
    }
    if (splice.removed != items.count && !resize_gap(vm, sequence, splice.start, splice.removed, items.count))
        return false;
    for (uint32_t offset = 0; offset < items.count; offset++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!set_index(vm, sequence->object, splice.start + offset, items.values[offset]))
            return false;
    }
    return set_length(vm, sequence->object, length);
}

/* Gives the new length. */
static Value insert_items(Vm *vm, const Sequence *sequence, int64_t start, Args items)
{
    int64_t length = sequence->length + items.count;
    if (!require_safe_length(vm, length) || !replace_range(vm, sequence, (Splice){ start, 0, items }))
        return THROWN;
    return integer_value(length);
}

static NOINLINE Value push_slowly(Vm *vm, Args args)
{
    Sequence sequence;
    return open_array(vm, args, "push", &sequence) ? insert_items(vm, &sequence, sequence.length, args)
                                                   : THROWN;
}

Value array_push_items(Vm *vm, Args args)
{
    Array *array = as_dense_array(vm, this_arg(args));
    if (unlikely(!array || args.count != 1 || array->length >= INT32_MAX))
        return push_slowly(vm, args);
    array_push(vm, array, args.values[0]);
    return int_value((int32_t)array->length);
}

Value array_unshift(Vm *vm, Args args)
{
    Sequence sequence;
    return open_array(vm, args, "unshift", &sequence) ? insert_items(vm, &sequence, 0, args) : THROWN;
}

/* Removes and gives the element at one end. */
static Value take_element(Vm *vm, const Sequence *sequence, int64_t index)
{
    if (sequence->length == 0)
        return set_length(vm, sequence->object, 0) ? UNDEFINED : THROWN;
    Value element = read_element(vm, sequence->object, index);
    if (is_thrown(element) || !replace_range(vm, sequence, (Splice){ .start = index, .removed = 1 }))
        return THROWN;
    return element;
}

Value array_pop(Vm *vm, Args args)
{
    Array *array = as_dense_array(vm, this_arg(args));
    if (likely(array && array->length > 0)) {
        Value element = array->elements[--array->length];
        array->elements[array->length] = EMPTY;
        return element == EMPTY ? UNDEFINED : element;
    }
    Sequence sequence;
    return open_array(vm, args, "pop", &sequence) ? take_element(vm, &sequence, sequence.length - 1) : THROWN;
}

Value array_shift(Vm *vm, Args args)
{
    Sequence sequence;
    return open_array(vm, args, "shift", &sequence) ? take_element(vm, &sequence, 0) : THROWN;
}

Value array_splice(Vm *vm, Args args)
{
    Sequence sequence;
    Splice splice;
    if (!open_array(vm, args, "splice", &sequence) || !read_splice(vm, sequence.length, args, &splice))
        return THROWN;
    Object *removed = slice_into_species(vm, &sequence, splice.start, splice.removed);
    return removed && replace_range(vm, &sequence, splice) ? object_value(removed) : THROWN;
}

Value array_reverse(Vm *vm, Args args)
{
    Sequence sequence;
    if (!open_array(vm, args, "reverse", &sequence))
        return THROWN;
    Object *object = sequence.object;
    Array *array = still_dense(vm, &sequence);
    if (array) {
        meter_reverse(&vm->meter, array->elements, array->length, 3);
        return object_value(object);
    }
    for (int64_t lower = 0, upper = sequence.length - 1; lower < upper; lower++, upper--) {
        Value first = read_present(vm, object, lower);
        Value second = is_thrown(first) ? THROWN : read_present(vm, object, upper);
        if (first == EMPTY && second == EMPTY)
            continue;
        if (is_thrown(second) || !write_or_delete(vm, object, lower, second) ||
            !write_or_delete(vm, object, upper, first))
            return THROWN;
    }
    return object_value(object);
}

static void fill_values(Vm *vm, Value *values, size_t count, Value value)
{
    for (size_t done = 0; done < count;) {
        size_t end = MIN(count, done + BULK_PIECE / sizeof(Value));
        spend_fuel(vm, end - done);
        for (; done < end; done++)
            values[done] = value;
    }
}

Value array_fill(Vm *vm, Args args)
{
    Sequence sequence;
    int64_t start, end;
    if (!open_array(vm, args, "fill", &sequence) ||
        !to_relative_index(vm, arg(args, 1), sequence.length, 0, &start) ||
        !to_relative_index(vm, arg(args, 2), sequence.length, sequence.length, &end))
        return THROWN;
    Array *array = (Array *)sequence.object;
    if (start < end && has_plain_elements(vm, sequence.object) && start <= array->capacity &&
        end <= array->length) {
        if (end > array->capacity)
            array_reserve(vm, array, (size_t)end);
        fill_values(vm, array->elements + start, (size_t)(end - start), arg(args, 0));
        return object_value(array);
    }
    for (int64_t index = start; index < end; index++) {
        spend_fuel(vm, 4 * FUEL_PER_STEP);
        if (!set_index(vm, sequence.object, index, arg(args, 0)))
            return THROWN;
    }
    return object_value(sequence.object);
}

bool read_copy_within(Vm *vm, int64_t length, Args args, Move *move)
{
    int64_t end;
    if (!to_relative_index(vm, arg(args, 0), length, 0, &move->to) ||
        !to_relative_index(vm, arg(args, 1), length, 0, &move->from) ||
        !to_relative_index(vm, arg(args, 2), length, length, &end))
        return false;
    move->count = MIN(end - move->from, length - move->to);
    return true;
}

Value array_copy_within(Vm *vm, Args args)
{
    Sequence sequence;
    Move move;
    if (!open_array(vm, args, "copyWithin", &sequence) || !read_copy_within(vm, sequence.length, args, &move))
        return THROWN;
    Array *array = still_dense(vm, &sequence);
    bool overlaps = move.from < move.to && move.to < move.from + move.count;
    if (array && move.count > 0)
        move_values(vm, array->elements + move.to, array->elements + move.from, move.count);
    else if (!move_elements(vm, sequence.object, move.to, move.from, move.count, overlaps))
        return THROWN;
    return object_value(sequence.object);
}
