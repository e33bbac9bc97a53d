/* Array's sort() and toSorted().
 *
 * In the default order each element is made a string once. What is sorted is then its position, under a rank
 * made of the first characters in which the strings differ, so most comparisons read no string.
 */
#include "builtins/array/internal.h"
#include "builtins/array/sort.h"

enum {
    RANK_UNITS = 4,
    LONGEST_SKIPPED_PREFIX = 64
};

static uint32_t shared_prefix(const String *first, const String *second, uint32_t limit)
{
    uint32_t length = 0;
    for (limit = MIN(limit, second->length); length < limit; length++) {
        if (string_at(first, length) != string_at(second, length))
            break;
    }
    return length;
}

/* A byte for each unit. One that doesn't fit ends the rank, since those after it would mislead. */
static uint32_t rank_of(const String *string, uint32_t start)
{
    uint32_t rank = 0;
    for (uint32_t offset = 0; offset < RANK_UNITS && start + offset < string->length; offset++) {
        uint32_t unit = string_at(string, start + offset);
        rank |= MIN(unit, UINT8_MAX) << 8 * (RANK_UNITS - 1 - offset);
        if (unit >= UINT8_MAX)
            break;
    }
    return rank;
}

static Answer text_precedes(Vm *vm, const Order *order, uint64_t later, uint64_t earlier)
{
    String *left = as_string(order->keys[(uint32_t)later]),
           *right = as_string(order->keys[(uint32_t)earlier]);
    spend_fuel(vm, FUEL_PER_STEP);
    return left != right && string_compare(vm, left, right) < 0 ? ANSWER_YES : ANSWER_NO;
}

static bool sort_as_text(Vm *vm, Value *values, uint32_t count)
{
    Value *keys = vector_new(vm, count)->values;
    uint32_t prefix = LONGEST_SKIPPED_PREFIX;
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP + prefix);
        String *key = to_string(vm, values[index]);
        if (!key)
            return false;
        keys[index] = string_value(key);
        prefix = shared_prefix(as_string(keys[0]), key, prefix);
    }
    uint64_t *items = meter_allocate(&vm->meter, count * sizeof *items);
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        items[index] = (uint64_t)rank_of(as_string(keys[index]), prefix) << 32 | index;
    }
    Order order = { .rank_mask = ~(uint64_t)UINT32_MAX, .precedes = text_precedes, .keys = keys };
    if (!sort_items(vm, items, count, &order))
        return false;
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        keys[index] = values[(uint32_t)items[index]];
    }
    meter_move(&vm->meter, values, keys, count * sizeof(Value));
    return true;
}

/* Sorts an array that has no holes and that no script has seen. Undefined goes last, and is not compared. */
static bool sort_list(Vm *vm, Array *list, Value comparator)
{
    uint32_t defined = 0;
    for (uint32_t index = 0; index < list->length; index++) {
        spend_fuel(vm, 1);
        Value element = list->elements[index];
        list->elements[index] = UNDEFINED;
        if (element != UNDEFINED)
            list->elements[defined++] = element;
    }
    if (defined < 2)
        return true;
    if (comparator == UNDEFINED)
        return sort_as_text(vm, list->elements, defined);
    Order order = comparator_order(comparator);
    return sort_items(vm, list->elements, defined, &order);
}

static Array *present_elements(Vm *vm, const Sequence *sequence)
{
    Array *list = array_new(vm, still_dense(vm, sequence) ? (uint32_t)sequence->length : 0);
    for (int64_t index = 0; index < sequence->length; index++) {
        Value element = read_present(vm, sequence->object, index);
        if (is_thrown(element))
            return NULL;
        if (element != EMPTY)
            array_push(vm, list, element);
    }
    return list;
}

/* Writes the elements back, and the holes after them. */
static bool write_back(Vm *vm, const Sequence *sequence, const Array *list)
{
    Array *array = still_dense(vm, sequence);
    if (array && list->length > 0) {
        meter_move(&vm->meter, array->elements, list->elements, list->length * sizeof(Value));
        if (list->length == array->length)
            return true;
    }
    for (int64_t index = array ? list->length : 0; index < sequence->length; index++) {
        spend_fuel(vm, 4 * FUEL_PER_STEP);
        if (!(index < list->length ? set_index(vm, sequence->object, index, list->elements[index])
                                   : delete_index(vm, sequence->object, index)))
            return false;
    }
    return true;
}

Value array_sort(Vm *vm, Args args)
{
    Sequence sequence;
    if (!require_comparator(vm, arg(args, 0)) || !open_array(vm, args, "sort", &sequence))
        return THROWN;
    Array *list = present_elements(vm, &sequence);
    if (!list || !sort_list(vm, list, arg(args, 0)) || !write_back(vm, &sequence, list))
        return THROWN;
    return object_value(sequence.object);
}

Value array_to_sorted(Vm *vm, Args args)
{
    Sequence sequence;
    if (!require_comparator(vm, arg(args, 0)) || !open_array(vm, args, "toSorted", &sequence))
        return THROWN;
    Array *list = array_to_fill(vm, sequence.length);
    if (!list || !append_range(vm, list, sequence.object, 0, sequence.length))
        return THROWN;
    return sort_list(vm, list, arg(args, 0)) ? object_value(list) : THROWN;
}
