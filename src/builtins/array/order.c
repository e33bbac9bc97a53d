/* Array's sort() and toSorted(). */
#include "builtins/array/internal.h"
#include "builtins/array/sort.h"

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
    return sort_values(vm, list->elements, defined, comparator);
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
    if (sequence.length <= 1)
        return object_value(sequence.object);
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
