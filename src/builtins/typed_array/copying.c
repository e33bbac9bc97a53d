/* The methods of typed arrays that move elements about. Converting an argument can resize or detach any
 * buffer, so each measures its views again before it touches their bytes. */
#include "builtins/typed_array/internal.h"

View *typed_array_clone(Vm *vm, const View *source)
{
    View *clone = typed_array_new(vm, source->type, view_length(source));
    meter_move(&vm->meter, view_bytes(clone), view_bytes(source), clone->length << clone->shift);
    return clone;
}

/* Whether converting an element leaves its bits as they are. */
static bool keeps_bits(const View *target, const View *source)
{
    if (target->type == source->type)
        return true;
    return target->shift == source->shift && !element_is_float(target->type) &&
           !element_is_float(source->type) &&
           !(target->type == ELEMENT_UINT8_CLAMPED && source->type == ELEMENT_INT8);
}

bool typed_array_copy(Vm *vm, View *target, size_t start, const View *source, size_t count)
{
    if (!require_same_content(vm, target, source))
        return false;
    if (keeps_bits(target, source)) {
        meter_move(&vm->meter, element_address(target, (int64_t)start), view_bytes(source),
                   count << source->shift);
        return true;
    }
    if (source->buffer == target->buffer)
        source = typed_array_clone(vm, source);
    return typed_array_copy_values(vm, target, start, (Object *)&source->object, (int64_t)count);
}

bool typed_array_copy_values(Vm *vm, View *target, size_t start, Object *source, int64_t count)
{
    for (int64_t index = 0; index < count; index++) {
        Value element = read_element(vm, source, index);
        if (is_thrown(element) || !typed_array_set(vm, target, start + (size_t)index, element))
            return false;
    }
    return true;
}

static bool require_room(Vm *vm, double start, int64_t count, size_t length)
{
    if (start >= 0 && start + (double)count <= (double)length)
        return true;
    throw_range_error(vm, "offset is out of bounds");
    return false;
}

Value typed_array_set_elements(Vm *vm, Args args)
{
    View *target = this_typed_array(vm, args);
    double start;
    if (!target || !to_integer_or_infinity(vm, arg(args, 1), &start) ||
        !require_room(vm, MIN(start, 0), 0, 0) || !require_in_bounds(vm, target, TYPED("set")))
        return THROWN;
    size_t length = view_length(target);
    if (is_kind(arg(args, 0), KIND_TYPED_ARRAY)) {
        const View *source = as_view(args.values[0]);
        bool copied = require_in_bounds(vm, source, TYPED("set")) &&
                      require_room(vm, start, (int64_t)view_length(source), length) &&
                      typed_array_copy(vm, target, (size_t)start, source, view_length(source));
        return copied ? UNDEFINED : THROWN;
    }
    Object *source = to_object(vm, arg(args, 0));
    int64_t count;
    bool copied = source && length_of_array_like(vm, source, &count) &&
                  require_room(vm, start, count, length) &&
                  typed_array_copy_values(vm, target, (size_t)start, source, count);
    return copied ? UNDEFINED : THROWN;
}

/* Repeats the first `size` bytes up to `total`, copying from a stretch that stays in the cache. */
static void repeat_bytes(Vm *vm, uint8_t *bytes, size_t size, size_t total)
{
    enum {
        LONGEST_PATTERN = 16 * 1024
    };
    while (size < total) {
        size_t count = MIN(MIN(size, total - size), LONGEST_PATTERN);
        meter_move(&vm->meter, bytes + size, bytes, count);
        size += count;
    }
}

Value typed_array_fill(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("fill"), &sequence);
    uint64_t bits;
    int64_t start, end;
    if (!view || !element_from_value(vm, view->type, arg(args, 0), &bits) ||
        !to_relative_index(vm, arg(args, 1), sequence.length, 0, &start) ||
        !to_relative_index(vm, arg(args, 2), sequence.length, sequence.length, &end) ||
        !require_in_bounds(vm, view, TYPED("fill")))
        return THROWN;
    end = MIN(end, (int64_t)view_length(view));
    if (start >= end)
        return object_value(view);
    uint8_t *bytes = element_address(view, start);
    size_t total = (size_t)(end - start) << view->shift;
    if (view->shift == 0 || bits == 0) {
        meter_fill(&vm->meter, bytes, (uint8_t)bits, total);
    } else {
        element_store(bytes, view->shift, bits);
        repeat_bytes(vm, bytes, (size_t)1 << view->shift, total);
    }
    return object_value(view);
}

Value typed_array_copy_within(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("copyWithin"), &sequence);
    Move move;
    if (!view || !read_copy_within(vm, sequence.length, args, &move) ||
        (move.count > 0 && !require_in_bounds(vm, view, TYPED("copyWithin"))))
        return THROWN;
    int64_t count = MIN(move.count, (int64_t)view_length(view) - MAX(move.to, move.from));
    if (count > 0)
        meter_move(&vm->meter, element_address(view, move.to), element_address(view, move.from),
                   (size_t)count << view->shift);
    return object_value(view);
}

static Value reversed(Vm *vm, View *view)
{
    meter_reverse(&vm->meter, view_bytes(view), view_length(view), view->shift);
    return object_value(view);
}

Value typed_array_reverse(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("reverse"), &sequence);
    return view ? reversed(vm, view) : THROWN;
}

Value typed_array_to_reversed(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("toReversed"), &sequence);
    return view ? reversed(vm, typed_array_clone(vm, view)) : THROWN;
}

Value typed_array_with(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("with"), &sequence);
    int64_t index;
    uint64_t bits;
    if (!view || !to_absolute_index(vm, arg(args, 0), sequence.length, &index) ||
        !element_from_value(vm, view->type, arg(args, 1), &bits))
        return THROWN;
    if ((uint64_t)index >= view_length(view))
        return throw_range_error(vm, "Invalid typed array index");
    View *copy = typed_array_new(vm, view->type, (size_t)sequence.length);
    bool copied = copy->length <= view_length(view)
                      ? typed_array_copy(vm, copy, 0, view, copy->length)
                      : typed_array_copy_values(vm, copy, 0, &view->object, sequence.length);
    if (index < sequence.length)
        element_store(element_address(copy, index), copy->shift, bits);
    return copied ? object_value(copy) : THROWN;
}

/* One element at a time and upwards, which is what slice() does even where its result shares the buffer. */
static bool copy_upwards(Vm *vm, View *target, const View *source, int64_t start, int64_t count)
{
    if (target->type != source->type) {
        for (int64_t index = 0; index < count; index++) {
            spend_fuel(vm, FUEL_PER_STEP);
            if (!typed_array_set(vm, target, (size_t)index,
                                 typed_array_get(vm, source, (size_t)(start + index))))
                return false;
        }
        return true;
    }
    uint8_t *to = view_bytes(target), *from = element_address(source, start);
    size_t size = MIN((size_t)count, view_length(target)) << source->shift;
    size_t piece = target->buffer == source->buffer && from < to ? (size_t)(to - from) : size;
    for (size_t done = 0; done < size; done += piece) {
        spend_fuel(vm, FUEL_PER_STEP);
        meter_move(&vm->meter, to + done, from + done, MIN(piece, size - done));
    }
    return true;
}

Value typed_array_slice(Vm *vm, Args args)
{
    Sequence sequence;
    View *view = open_typed_array(vm, args, TYPED("slice"), &sequence);
    int64_t start, count;
    if (!view || !read_slice(vm, args, sequence.length, &start, &count))
        return THROWN;
    View *copy = typed_array_species_new(vm, view, count);
    if (!copy || (count > 0 && !require_in_bounds(vm, view, TYPED("slice"))))
        return THROWN;
    count = MIN(count, (int64_t)view_length(view) - start);
    return count <= 0 || copy_upwards(vm, copy, view, start, count) ? object_value(copy) : THROWN;
}

Value typed_array_subarray(Vm *vm, Args args)
{
    View *view = this_typed_array(vm, args);
    int64_t start, count;
    if (!view || !read_slice(vm, args, (int64_t)view_length(view), &start, &count))
        return THROWN;
    size_t offset = view->offset + ((size_t)start << view->shift);
    bool tracks_length = view->tracks_length && arg(args, 1) == UNDEFINED;
    return object_or_thrown(typed_array_species_view(vm, view, offset, (size_t)count, tracks_length));
}
