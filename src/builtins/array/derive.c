/* The methods that make a new array from their receiver. */
#include "base/lanes.h"
#include "builtins/array/internal.h"

Object *slice_into_species(Vm *vm, const Sequence *sequence, int64_t start, int64_t count)
{
    Array *array = still_dense(vm, sequence);
    if (array && count > 0 && has_plain_species(vm, sequence->object))
        return &array_from_values(vm, array->elements + start, (uint32_t)count)->object;
    Object *result = species_create(vm, sequence->object, count);
    if (!result || !copy_elements(vm, result, 0, sequence->object, start, count))
        return NULL;
    return set_length(vm, result, count) ? result : NULL;
}

Value array_slice(Vm *vm, Args args)
{
    Sequence sequence;
    int64_t start, count;
    if (!open_array(vm, args, "slice", &sequence) || !read_slice(vm, args, sequence.length, &start, &count))
        return THROWN;
    return object_or_thrown(slice_into_species(vm, &sequence, start, count));
}

/* ---- concat ---- */

static bool is_plain_array(const Vm *vm, Value value)
{
    return is_object(value) && has_plain_species(vm, as_object(value)) && is_unmodified(vm, GUARD_OBJECT);
}

static Answer is_spreadable(Vm *vm, Value item)
{
    if (!is_object(item))
        return ANSWER_NO;
    if (is_plain_array(vm, item))
        return ANSWER_YES;
    Value spreadable = object_get(vm, as_object(item), SYMBOL(isConcatSpreadable));
    if (spreadable == UNDEFINED)
        return is_array(vm, item);
    return is_thrown(spreadable) ? ANSWER_THROWN : to_boolean(spreadable) ? ANSWER_YES : ANSWER_NO;
}

static bool length_of(Vm *vm, Value object, int64_t *length)
{
    const Array *array = as_dense_array(vm, object);
    if (!array)
        return length_of_array_like(vm, as_object(object), length);
    *length = array->length;
    return true;
}

static bool concat_item(Vm *vm, Object *result, int64_t *length, Value item)
{
    spend_fuel(vm, FUEL_PER_STEP);
    Answer spreadable = is_spreadable(vm, item);
    int64_t at = *length, count = 1;
    if (spreadable == ANSWER_THROWN || (spreadable == ANSWER_YES && !length_of(vm, item, &count)))
        return false;
    *length += count;
    if (!require_safe_length(vm, *length))
        return false;
    return spreadable == ANSWER_YES ? copy_elements(vm, result, at, as_object(item), 0, count)
                                    : put_element(vm, result, at, item);
}

static uint64_t likely_share(const Vm *vm, Value item)
{
    const Array *array = as_dense_array(vm, item);
    return array ? array->length : 1;
}

static Array *room_for_concat(Vm *vm, Value receiver, Args items)
{
    uint64_t total = likely_share(vm, receiver);
    for (uint32_t index = 0; index < items.count; index++)
        total += likely_share(vm, items.values[index]);
    return array_new(vm, (uint32_t)MIN(total, UINT32_MAX));
}

Value array_concat(Vm *vm, Args args)
{
    Object *object = receiver_object(vm, this_arg(args), "concat");
    if (!object)
        return THROWN;
    Object *result = has_plain_species(vm, object) ? &room_for_concat(vm, object_value(object), args)->object
                                                   : species_create(vm, object, 0);
    int64_t length = 0;
    if (!result || !concat_item(vm, result, &length, object_value(object)))
        return THROWN;
    for (uint32_t index = 0; index < args.count; index++) {
        if (!concat_item(vm, result, &length, args.values[index]))
            return THROWN;
    }
    return set_length(vm, result, length) ? object_value(result) : THROWN;
}

/* ---- With a callback ---- */

/* ArrayCreate of the sequence's length, with all the room at once if the sequence has as much. */
static Array *array_as_long_as(Vm *vm, const Sequence *sequence)
{
    if (!still_dense(vm, sequence))
        return array_create(vm, array_shape(vm), sequence->length);
    Array *array = array_new(vm, (uint32_t)sequence->length);
    array->length = (uint32_t)sequence->length;
    return array;
}

Value array_map(Vm *vm, Args args)
{
    Sequence sequence;
    if (!open_array(vm, args, "map", &sequence) || !require_callable(vm, arg(args, 0)))
        return THROWN;
    Object *result = has_plain_species(vm, sequence.object)
                         ? (Object *)array_as_long_as(vm, &sequence)
                         : species_create(vm, sequence.object, sequence.length);
    if (!result)
        return THROWN;
    for (int64_t index = 0; index < sequence.length; index++) {
        Value element = read_present(vm, sequence.object, index);
        if (element == EMPTY)
            continue;
        Value mapped = is_thrown(element) ? THROWN : visit_element(vm, &sequence, args, element, index);
        if (is_thrown(mapped) || !put_element(vm, result, index, mapped))
            return THROWN;
    }
    return object_value(result);
}

/* ArraySpeciesCreate(original, 0), for a result that is about to grow. */
static Object *species_to_grow(Vm *vm, const Sequence *original)
{
    enum {
        FIRST_ROOM = 8
    };
    if (has_plain_species(vm, original->object))
        return &array_new(vm, (uint32_t)MIN(original->length, FIRST_ROOM))->object;
    return species_create(vm, original->object, 0);
}

Value array_filter(Vm *vm, Args args)
{
    Sequence sequence;
    if (!open_array(vm, args, "filter", &sequence) || !require_callable(vm, arg(args, 0)))
        return THROWN;
    Object *result = species_to_grow(vm, &sequence);
    return result && sequence_select(vm, &sequence, args, result) ? object_value(result) : THROWN;
}

typedef struct Flattening {
    Object *target;
    int64_t count;
} Flattening;

static bool flatten_element(Vm *vm, Flattening *flattening, Value element, double depth);

/* FlattenIntoArray. `mapping` is flatMap()'s arguments, or NULL. */
static bool flatten(Vm *vm, Flattening *flattening, const Sequence *source, double depth, const Args *mapping)
{
    for (int64_t index = 0; index < source->length; index++) {
        Value element = read_present(vm, source->object, index);
        if (element == EMPTY)
            continue;
        if (mapping && !is_thrown(element))
            element = visit_element(vm, source, *mapping, element, index);
        if (is_thrown(element) || !flatten_element(vm, flattening, element, depth))
            return false;
    }
    return true;
}

static bool flatten_element(Vm *vm, Flattening *flattening, Value element, double depth)
{
    Answer nested = depth > 0 && is_object(element) ? is_array(vm, element) : ANSWER_NO;
    if (nested == ANSWER_NO)
        return put_element(vm, flattening->target, flattening->count++, element);
    Sequence inner = { .object = as_object(element) };
    if (nested == ANSWER_THROWN || !length_of(vm, element, &inner.length) || !enter_recursion(vm))
        return false;
    bool flattened = flatten(vm, flattening, &inner, depth - 1, NULL);
    leave_recursion(vm);
    return flattened;
}

static Value flatten_into_species(Vm *vm, const Sequence *source, double depth, const Args *mapping)
{
    Flattening flattening = { .target = species_to_grow(vm, source) };
    return flattening.target && flatten(vm, &flattening, source, depth, mapping)
               ? object_value(flattening.target)
               : THROWN;
}

Value array_flat(Vm *vm, Args args)
{
    Sequence sequence;
    double depth = 1;
    if (!open_array(vm, args, "flat", &sequence) ||
        (arg(args, 0) != UNDEFINED && !to_integer_or_infinity(vm, args.values[0], &depth)))
        return THROWN;
    return flatten_into_species(vm, &sequence, depth, NULL);
}

Value array_flat_map(Vm *vm, Args args)
{
    Sequence sequence;
    if (!open_array(vm, args, "flatMap", &sequence))
        return THROWN;
    if (!is_callable(arg(args, 0)))
        return throw_type_error(vm, "flatMap mapper function is not callable");
    return flatten_into_species(vm, &sequence, 1, &args);
}

/* ---- Copies with one change, which have no holes ---- */

Array *array_to_fill(Vm *vm, int64_t length)
{
    Array *array = array_create(vm, array_shape(vm), length);
    if (array)
        array->length = 0;
    return array;
}

bool append_range(Vm *vm, Array *result, Object *source, int64_t start, int64_t end)
{
    const Array *array = as_dense_array(vm, object_value(source));
    if (array && start < end && end <= array->length) {
        array_reserve(vm, result, result->length + (size_t)(end - start));
        const Value *from = array->elements + start;
        Value *to = result->elements + result->length;
        for (size_t done = 0, count = (size_t)(end - start); done < count;) {
            size_t stop = MIN(count, done + BULK_PIECE / sizeof(Value));
            spend_fuel(vm, stop - done);
            for (; done + 2 <= stop; done += 2) {
                ByteLanes two = lanes_load(from + done);
                lanes_store(to + done,
                            two | (lanes_equal_items(two, EMPTY, 3) & lanes_of_item(UNDEFINED, 3)));
            }
            for (; done < stop; done++)
                to[done] = from[done] == EMPTY ? UNDEFINED : from[done];
        }
        result->length += (uint32_t)(end - start);
        return true;
    }
    for (int64_t index = start; index < end; index++) {
        Value element = read_element(vm, source, index);
        if (is_thrown(element))
            return false;
        array_push(vm, result, element);
    }
    return true;
}

static Value spliced_copy(Vm *vm, const Sequence *sequence, Splice splice)
{
    Array *result = array_to_fill(vm, sequence->length - splice.removed + splice.items.count);
    if (!result || !append_range(vm, result, sequence->object, 0, splice.start))
        return THROWN;
    for (uint32_t index = 0; index < splice.items.count; index++)
        array_push(vm, result, splice.items.values[index]);
    return append_range(vm, result, sequence->object, splice.start + splice.removed, sequence->length)
               ? object_value(result)
               : THROWN;
}

Value array_to_spliced(Vm *vm, Args args)
{
    Sequence sequence;
    Splice splice;
    if (!open_array(vm, args, "toSpliced", &sequence) || !read_splice(vm, sequence.length, args, &splice))
        return THROWN;
    return spliced_copy(vm, &sequence, splice);
}

Value array_with(Vm *vm, Args args)
{
    Sequence sequence;
    int64_t index;
    if (!open_array(vm, args, "with", &sequence) ||
        !to_absolute_index(vm, arg(args, 0), sequence.length, &index))
        return THROWN;
    if (index < 0 || index >= sequence.length)
        return throw_range_error(vm, "Invalid index : %s", describe_value(vm, arg(args, 0)));
    Value value = arg(args, 1);
    return spliced_copy(vm, &sequence, (Splice){ index, 1, { &value, 1 } });
}

Value array_to_reversed(Vm *vm, Args args)
{
    Sequence sequence;
    if (!open_array(vm, args, "toReversed", &sequence))
        return THROWN;
    Array *result = array_to_fill(vm, sequence.length);
    if (!result)
        return THROWN;
    if (still_dense(vm, &sequence) && append_range(vm, result, sequence.object, 0, sequence.length)) {
        meter_reverse(&vm->meter, result->elements, result->length, 3);
        return object_value(result);
    }
    for (int64_t index = sequence.length - 1; index >= 0; index--) {
        Value element = read_element(vm, sequence.object, index);
        if (is_thrown(element))
            return THROWN;
        array_push(vm, result, element);
    }
    return object_value(result);
}
