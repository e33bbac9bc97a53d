/* Sorts values by keys that are taken once: their text, or what their comparator compares.
 *
 * What is sorted is each value's position under a rank, which is 32 bits of its key. That takes no
 * comparisons. Values of one rank are then ranked by the next part of their keys.
 */
#include "builtins/array/radix.h"
#include "builtins/array/sort.h"
#include "builtins/array/sort_key.h"

enum {
    MOST_INSERTED = 40,
    /* Fewer are quicker to compare than to rank. */
    FEWEST_RANKED = 6,
    FEWEST_KEYED = 9,
    RANK_UNITS = 4,
    MOST_TEXT_LEVELS = 12,
    LONGEST_SKIPPED_PREFIX = 64
};

static inline uint64_t ranked(uint32_t rank, uint32_t position)
{
    return (uint64_t)rank << 32 | position;
}

/* The items' positions ascend. */
static NOINLINE void sort_ranks(Vm *vm, uint64_t *items, size_t count)
{
    if (count > MOST_INSERTED) {
        sort_by_bytes(vm, (uint8_t *)items, count, 3, 4);
        return;
    }
    spend_fuel(vm, count * FUEL_PER_STEP);
    for (size_t sorted = 1; sorted < count; sorted++) {
        uint64_t item = items[sorted];
        size_t place = sorted;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* How many items, from the first on, have one rank. */
static size_t tie_length(Vm *vm, const uint64_t *items, size_t count)
{
    size_t length = 0;
    do
        spend_fuel(vm, 2);
    while (++length < count && (items[length] ^ items[0]) >> 32 == 0);
    return length;
}

/* Puts the values in the items' order, and releases the items. */
static void arrange(Vm *vm, Value *values, uint64_t *items, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        items[index] = values[(uint32_t)items[index]];
    }
    meter_move(&vm->meter, values, items, count * sizeof(Value));
    meter_release(&vm->meter, items);
}

/* ---- By text ---- */

static inline Units text_from(const Value *keys, uint64_t item, uint32_t start)
{
    Units units = string_units(as_string(keys[(uint32_t)item]));
    return units_slice(units, MIN(start, units.length), units.length);
}

/* A byte for each unit. One that doesn't fit ends the rank, since those after it would mislead. */
static uint32_t rank_of(Units units)
{
    if (likely(!units.wide && units.length >= RANK_UNITS && !(load_half_word(units.data) & 0x80808080)))
        return __builtin_bswap32(load_half_word(units.data));
    uint32_t rank = 0;
    for (uint32_t offset = 0; offset < MIN(units.length, RANK_UNITS); offset++) {
        uint32_t unit = units_at(units, offset);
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

/* The items' texts agree up to `start`. */
static void rank_texts(Vm *vm, const Value *keys, uint64_t *items, size_t count, uint32_t start,
                       unsigned level)
{
    Units shared = text_from(keys, items[0], start);
    shared.length = MIN(shared.length, LONGEST_SKIPPED_PREFIX);
    for (size_t index = 1; index < count && shared.length > 0; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        shared.length = units_common_prefix(&vm->meter, shared, text_from(keys, items[index], start));
    }
    start += shared.length;
    for (size_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        items[index] = ranked(rank_of(text_from(keys, items[index], start)), (uint32_t)items[index]);
    }
    sort_ranks(vm, items, count);

    const Order order = { .precedes = text_precedes, .keys = keys };
    for (size_t tied; count > 0; items += tied, count -= tied) {
        tied = tie_length(vm, items, count);
        /* Only a rank of four whole units shows that the texts agree that far. */
        uint8_t last = (uint8_t)(items[0] >> 32);
        if (tied >= FEWEST_RANKED && last != 0 && last != UINT8_MAX && level < MOST_TEXT_LEVELS) {
            rank_texts(vm, keys, items, tied, start + RANK_UNITS, level + 1);
        } else if (tied > 1) {
            UNUSED bool cannot_fail = sort_items(vm, items, tied, &order);
        }
    }
}

static Value locale_compare(Vm *vm, Value left, Value right)
{
    Value arguments[] = { right, UNDEFINED, UNDEFINED };
    return vm->host->locale_method(vm, LOCALE_COMPARE, left, (Args){ arguments, COUNT_OF(arguments) });
}

/* In the run's locale, which can't fail once it has worked. */
static int collate_keys(Vm *vm, Value left, Value right)
{
    spend_fuel(vm, FUEL_PER_STEP);
    return string_equals(vm, as_string(left), as_string(right)) ? 0 : as_int(locale_compare(vm, left, right));
}

static Answer collation_precedes(Vm *vm, const Order *order, uint64_t later, uint64_t earlier)
{
    int sign = collate_keys(vm, order->keys[(uint32_t)later], order->keys[(uint32_t)earlier]);
    return sign < 0 || (sign == 0 && (uint32_t)later < (uint32_t)earlier) ? ANSWER_YES : ANSWER_NO;
}

/* ---- By number ---- */

/* An integer that sorts as the number does, with one for both zeros. */
static inline uint64_t ordered_bits(Value number)
{
    uint64_t bits = load_word(&(double){ as_number(number) + 0.0 });
    return bits ^ ((uint64_t)((int64_t)bits >> 63) | UINT64_C(1) << 63);
}

static void rank_numbers(Vm *vm, const Value *keys, uint64_t *items, size_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, 4);
        items[index] = ranked((uint32_t)(ordered_bits(keys[index]) >> 32), index);
    }
    sort_ranks(vm, items, count);
    for (size_t tied; count > 0; items += tied, count -= tied) {
        tied = tie_length(vm, items, count);
        uint32_t differences = 0;
        for (size_t index = 0; tied > 1 && index < tied; index++) {
            spend_fuel(vm, FUEL_PER_STEP);
            items[index] =
                ranked((uint32_t)ordered_bits(keys[(uint32_t)items[index]]), (uint32_t)items[index]);
            differences |= (uint32_t)((items[index] ^ items[0]) >> 32);
        }
        if (differences)
            sort_ranks(vm, items, tied);
    }
}

/* ---- By either ---- */

/* Positions in the ascending order of their keys, which are all numbers or all flat strings. */
static uint64_t *order_of(Vm *vm, const Value *keys, uint32_t count, bool collated)
{
    uint64_t *items = meter_allocate(&vm->meter, count * sizeof *items);
    if (is_number(keys[0])) {
        rank_numbers(vm, keys, items, count);
        return items;
    }
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, 1);
        items[index] = index;
    }
    rank_texts(vm, keys, items, count, 0, 0);
    /* The order of code units is mostly a locale's too, which leaves the merge sort a few long runs. */
    UNUSED bool cannot_fail =
        collated && sort_items(vm, items, count, &(Order){ .precedes = collation_precedes, .keys = keys });
    return items;
}

static bool sort_as_text(Vm *vm, Value *values, uint32_t count)
{
    Value *keys = vector_new(vm, count)->values;
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        keys[index] = string_or_thrown(to_string(vm, values[index]));
        if (is_thrown(keys[index]))
            return false;
    }
    arrange(vm, values, order_of(vm, keys, count, false), count);
    return true;
}

/* Has the comparator order each stretch of equal keys, which are in the values' order. */
static bool break_ties(Vm *vm, Value *values, const Value *keys, uint32_t count, Value comparator,
                       bool collated)
{
    Order order = comparator_order(comparator);
    for (uint32_t start = 0, end = 1; end <= count; end++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (end < count && (collated ? collate_keys(vm, keys[start], keys[end]) == 0
                                     : strictly_equal(vm, keys[start], keys[end])))
            continue;
        if (end - start > 1 && !sort_items(vm, values + start, end - start, &order))
            return false;
        start = end;
    }
    return true;
}

/* ANSWER_NO, with nothing changed, unless all the values have keys of one type. */
static Answer sort_by_key(Vm *vm, Value *values, uint32_t count, Value comparator, SortKey *key)
{
    Value *keys = vector_new(vm, count)->values;
    for (uint32_t index = 0; index < count; index++) {
        keys[index] = sort_key_read(vm, key, values[index]);
        if (keys[index] == EMPTY || is_number(keys[index]) != is_number(keys[0]))
            return ANSWER_NO;
    }
    bool collated = key->uses == KEYS_COLLATED;
    if (collated && is_thrown(locale_compare(vm, keys[0], keys[1])))
        return ANSWER_THROWN;
    /* Reversed before and after, equal keys keep their order. */
    if (key->descending) {
        meter_reverse(&vm->meter, keys, count, 3);
        meter_reverse(&vm->meter, values, count, 3);
    }
    uint64_t *items = order_of(vm, keys, count, collated);
    if (key->descending)
        meter_reverse(&vm->meter, items, count, 3);
    if (key->breaks_ties) {
        uint64_t *copy = meter_allocate(&vm->meter, count * sizeof *items);
        meter_move(&vm->meter, copy, items, count * sizeof *items);
        arrange(vm, keys, copy, count);
    }
    arrange(vm, values, items, count);
    return !key->breaks_ties || break_ties(vm, values, keys, count, comparator, collated) ? ANSWER_YES
                                                                                          : ANSWER_THROWN;
}

bool sort_values(Vm *vm, Value *values, uint32_t count, Value comparator)
{
    if (count < 2)
        return true;
    if (comparator == UNDEFINED)
        return sort_as_text(vm, values, count);
    SortKey key;
    if (count >= FEWEST_KEYED && sort_key_find(vm, comparator, &key)) {
        Answer sorted = sort_by_key(vm, values, count, comparator, &key);
        if (sorted != ANSWER_NO)
            return sorted == ANSWER_YES;
    }
    Order order = comparator_order(comparator);
    return sort_items(vm, values, count, &order);
}
