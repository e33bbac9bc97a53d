/* at(), includes(), indexOf() and lastIndexOf(). */
#include <math.h>

#include "base/lanes.h"
#include "builtins/array/internal.h"
#include "runtime/typed_array.h"

Value sequence_at(Vm *vm, const Sequence *sequence, Args args)
{
    int64_t index;
    if (!to_absolute_index(vm, arg(args, 0), sequence->length, &index))
        return THROWN;
    return index < 0 || index >= sequence->length ? UNDEFINED : read_element(vm, sequence->object, index);
}

enum {
    SEARCH_PIECE = 4096,
    SEARCH_BLOCK = 4 * LANES_SIZE
};

/* `count` indices, from `start` by steps of 1 or -1. */
typedef struct Range {
    int64_t start, count;
    int step;
} Range;

/* The part of the range that is below `length`. */
static Range clip(Range range, int64_t length)
{
    if (range.step > 0)
        return (Range){ range.start, MIN(range.count, length - range.start), 1 };
    int64_t excess = MAX(range.start + 1 - length, 0);
    return (Range){ range.start - excess, range.count - excess, -1 };
}

static ALWAYS_INLINE bool block_has(const uint8_t *bytes, unsigned shift, uint64_t item)
{
    ByteLanes found = {};
#pragma GCC unroll 4
    for (size_t at = 0; at < SEARCH_BLOCK; at += LANES_SIZE)
        found |= lanes_equal_items(lanes_load(bytes + at), item, shift);
    return lanes_mask(found);
}

/* Finds an item of 2^shift bytes that is either of two patterns. */
static ALWAYS_INLINE int64_t scan_bits(Vm *vm, const void *items, unsigned shift, Range range, uint64_t first,
                                       uint64_t second)
{
    int64_t index = range.start;
    for (int64_t left = range.count; left > 0; left -= SEARCH_PIECE) {
        int64_t piece = MIN(left, SEARCH_PIECE);
        int64_t done = 0;
        for (const int64_t block = SEARCH_BLOCK >> shift; done + block <= piece;
             done += block, index += block * range.step) {
            const uint8_t *bytes =
                (const uint8_t *)items + ((range.step > 0 ? index : index + 1 - block) << shift);
            if (block_has(bytes, shift, first) || (second != first && block_has(bytes, shift, second)))
                break;
        }
        for (; done < piece; done++, index += range.step) {
            uint64_t bits = element_load((const uint8_t *)items + (index << shift), shift);
            if (unlikely(bits == first || bits == second)) {
                spend_fuel(vm, (size_t)done);
                return index;
            }
        }
        spend_fuel(vm, (size_t)piece);
    }
    return NOT_FOUND;
}

static int64_t scan_strings(Vm *vm, const Value *elements, Range range, String *wanted)
{
    for (int64_t index = range.start; range.count-- > 0; index += range.step) {
        spend_fuel(vm, 2);
        if (!is_string(elements[index]))
            continue;
        String *string = as_string(elements[index]);
        if (string->length != wanted->length ||
            (string->hash && wanted->hash && string->hash != wanted->hash))
            continue;
        if (string == wanted || string_equals(vm, string, wanted))
            return index;
    }
    return NOT_FOUND;
}

static int64_t scan_array(Vm *vm, const Array *array, Range range, Value wanted)
{
    range = clip(range, MIN(array->length, array->capacity));
    if (is_string(wanted))
        return scan_strings(vm, array->elements, range, flat_string(vm, wanted));
    if (!is_number(wanted))
        return scan_bits(vm, array->elements, 3, range, wanted, wanted);
    double number = as_number(wanted);
    int64_t index =
        scan_bits(vm, array->elements, 3, range, number_value(number + 0.0), double_value(number + 0.0));
    if (number != 0)
        return index;
    if (index != NOT_FOUND)
        range.count = (index - range.start) * range.step;
    int64_t negative = scan_bits(vm, array->elements, 3, range, double_value(-0.0), double_value(-0.0));
    return negative != NOT_FOUND ? negative : index;
}

static int64_t scan_typed_array(Vm *vm, const View *view, Range range, Value wanted)
{
    uint64_t bits;
    bool same_type = element_is_bigint(view->type) ? is_bigint(wanted) : is_number(wanted);
    if (!same_type || !element_from_value(vm, view->type, wanted, &bits) ||
        !strictly_equal(vm, element_to_value(vm, view->type, &bits), wanted))
        return NOT_FOUND;
    bits = element_load(&bits, view->shift);
    bool either_sign = element_is_float(view->type) && as_number(wanted) == 0;
    uint64_t other = either_sign ? bits ^ UINT64_C(1) << ((8U << view->shift) - 1) : bits;
    range = clip(range, (int64_t)view_length(view));
    if (range.count <= 0)
        return NOT_FOUND;
    switch (view->shift) {
    case 0:
        return scan_bits(vm, view_bytes(view), 0, range, bits, bits);
    case 1:
        return scan_bits(vm, view_bytes(view), 1, range, bits, other);
    case 2:
        return scan_bits(vm, view_bytes(view), 2, range, bits, other);
    default:
        return scan_bits(vm, view_bytes(view), 3, range, bits, other);
    }
}

static bool is_nan(Value value)
{
    return is_double(value) && isnan(as_double(value));
}

/* Where `wanted` is, without asking the object for each element, if that would run no script. */
static bool scan(Vm *vm, Object *object, Range range, Value wanted, int64_t *index)
{
    if (object->cell.kind == KIND_TYPED_ARRAY)
        *index = scan_typed_array(vm, (View *)object, range, wanted);
    else if (has_plain_elements(vm, object) && !is_bigint(wanted))
        *index = is_nan(wanted) ? NOT_FOUND : scan_array(vm, (Array *)object, range, wanted);
    else
        return false;
    return true;
}

static Value index_of(Vm *vm, Object *object, Range range, Value wanted)
{
    int64_t index;
    if (scan(vm, object, range, wanted, &index))
        return integer_value(index);
    for (index = range.start; range.count-- > 0; index += range.step) {
        Value element = read_present(vm, object, index);
        if (is_thrown(element))
            return THROWN;
        if (element != EMPTY && strictly_equal(vm, element, wanted))
            return integer_value(index);
    }
    return int_value(NOT_FOUND);
}

static inline bool forward_range(Vm *vm, const Sequence *sequence, Args args, Range *range)
{
    int64_t start = 0;
    if (sequence->length > 0 && args.count > 1 &&
        !to_relative_index(vm, args.values[1], sequence->length, 0, &start))
        return false;
    *range = (Range){ start, sequence->length - start, 1 };
    return true;
}

Value sequence_includes(Vm *vm, const Sequence *sequence, Args args)
{
    Range range;
    if (!forward_range(vm, sequence, args, &range))
        return THROWN;
    /* Only for these two does it differ from indexOf(). */
    Value wanted = arg(args, 0);
    int64_t index;
    if (wanted != UNDEFINED && !is_nan(wanted) && scan(vm, sequence->object, range, wanted, &index))
        return boolean_value(index != NOT_FOUND);
    for (index = range.start; index < sequence->length; index++) {
        Value element = read_element(vm, sequence->object, index);
        if (is_thrown(element))
            return THROWN;
        if (same_value_zero(vm, element, wanted))
            return TRUE_VALUE;
    }
    return FALSE_VALUE;
}

Value sequence_index_of(Vm *vm, const Sequence *sequence, Args args)
{
    Range range;
    return forward_range(vm, sequence, args, &range) ? index_of(vm, sequence->object, range, arg(args, 0))
                                                     : THROWN;
}

Value sequence_last_index_of(Vm *vm, const Sequence *sequence, Args args)
{
    int64_t start = sequence->length;
    if (sequence->length > 0 && args.count > 1 &&
        !to_absolute_index(vm, args.values[1], sequence->length, &start))
        return THROWN;
    start = MIN(start, sequence->length - 1);
    return index_of(vm, sequence->object, (Range){ start, start + 1, -1 }, arg(args, 0));
}
