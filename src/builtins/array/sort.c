/* A natural merge sort, built to make few comparisons, since one may be a call to a script.
 *
 * It takes the runs that the input has, lengthens short ones by binary insertion, and merges neighbours as a
 * balanced tree would. A merge that keeps taking from one side gallops: it searches for the end of the
 * streak. No index depends on the comparisons being consistent.
 */
#include "builtins/array/sort.h"

#include "runtime/call.h"
#include "runtime/convert.h"
#include "runtime/error.h"

enum {
    LONGEST_INSERTION = 64,
    STREAK_TO_GALLOP = 7
};

typedef struct Sorter {
    Vm *vm;
    Order order;
    uint64_t *scratch; /* scanned, since for a while it has the only copy of some items */
    size_t scratch_count;
    bool failed;
} Sorter;

static ALWAYS_INLINE bool precedes(Sorter *sorter, uint64_t later, uint64_t earlier)
{
    if (!sorter->order.precedes)
        return later < earlier;
    if (unlikely(sorter->failed))
        return false;
    Answer answer = sorter->order.precedes(sorter->vm, &sorter->order, later, earlier);
    sorter->failed = answer == ANSWER_THROWN;
    return answer == ANSWER_YES;
}

static void move_items(Sorter *sorter, uint64_t *to, const uint64_t *from, size_t count)
{
    meter_move(&sorter->vm->meter, to, from, count * sizeof *to);
}

/* Puts the run at the start in ascending order, and returns its length. */
static size_t take_run(Sorter *sorter, uint64_t *items, size_t count)
{
    if (count < 2)
        return count;
    bool descending = precedes(sorter, items[1], items[0]);
    size_t length = 2;
    for (; length < count && precedes(sorter, items[length], items[length - 1]) == descending; length++)
        spend_fuel(sorter->vm, 2);
    if (descending)
        meter_reverse(&sorter->vm->meter, items, length, 3);
    return length;
}

static void insert_rest(Sorter *sorter, uint64_t *items, size_t sorted, size_t count)
{
    for (; sorted < count; sorted++) {
        spend_fuel(sorter->vm, 4 * FUEL_PER_STEP);
        uint64_t item = items[sorted];
        size_t low = 0, high = sorted;
        while (low < high) {
            size_t middle = (low + high) / 2;
            bool before = precedes(sorter, item, items[middle]);
            high = before ? middle : high;
            low = before ? low : middle + 1;
        }
        memmove(items + low + 1, items + low, (sorted - low) * sizeof *items);
        items[low] = item;
    }
}

typedef enum Side {
    LEFT_RUN,
    RIGHT_RUN
} Side;

static ALWAYS_INLINE bool goes_first(Sorter *sorter, Side side, uint64_t item, uint64_t rival)
{
    return side == LEFT_RUN ? !precedes(sorter, rival, item) : precedes(sorter, item, rival);
}

/* How many items at the start of one run go before `rival`, the first of the other. */
static size_t gallop(Sorter *sorter, Side side, const uint64_t *run, size_t count, uint64_t rival)
{
    size_t low = 0, high = 0;
    while (high < count && goes_first(sorter, side, run[high], rival)) {
        low = high + 1;
        high = 2 * high + 1;
    }
    for (high = MIN(high, count); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (goes_first(sorter, side, run[middle], rival))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t *set_aside(Sorter *sorter, const uint64_t *items, size_t count)
{
    if (count > sorter->scratch_count) {
        meter_release(&sorter->vm->meter, sorter->scratch);
        sorter->scratch = NULL;
        sorter->scratch_count = count + count / 8;
        sorter->scratch = meter_allocate_scanned(&sorter->vm->meter, sorter->scratch_count * sizeof *items);
    }
    move_items(sorter, sorter->scratch, items, count);
    return sorter->scratch;
}

/* Merges the runs [out, right) and [right, end). */
static void merge(Sorter *sorter, uint64_t *out, uint64_t *right, const uint64_t *end)
{
    if (sorter->failed || !precedes(sorter, right[0], right[-1]))
        return;
    const uint64_t *left = set_aside(sorter, out, (size_t)(right - out)), *left_end = left + (right - out);
    size_t streak = 0;
    bool took_right = false;
    while (left < left_end && right < end) {
        spend_fuel(sorter->vm, FUEL_PER_STEP);
        bool take_right = precedes(sorter, *right, *left);
        *out++ = take_right ? *right : *left;
        right += take_right;
        left += !take_right;
        streak = (streak & -(size_t)(take_right == took_right)) + 1;
        took_right = take_right;
        if (likely(streak < STREAK_TO_GALLOP))
            continue;
        size_t count = take_right ? gallop(sorter, RIGHT_RUN, right, (size_t)(end - right), *left)
                                  : gallop(sorter, LEFT_RUN, left, (size_t)(left_end - left), *right);
        move_items(sorter, out, take_right ? right : left, count);
        out += count;
        right += take_right ? count : 0;
        left += take_right ? 0 : count;
        streak = 0;
    }
    move_items(sorter, out, left, (size_t)(left_end - left));
}

/* A length that cuts `count` into a power of two of runs, or a few less. */
static size_t shortest_run(size_t count)
{
    while (count >= LONGEST_INSERTION)
        count = (count + 1) / 2;
    return count;
}

/* How near the root of a perfect tree over the input is the boundary between the runs [start, middle) and
 * [middle, end): the first bit at which their centres, as fractions of `count`, differ. */
static unsigned boundary_depth(size_t start, size_t middle, size_t end, size_t count)
{
    uint64_t scale = (UINT64_C(1) << 62) / count;
    return (unsigned)__builtin_clzll((start + middle) * scale ^ (middle + end) * scale);
}

static size_t next_run(Sorter *sorter, uint64_t *items, size_t count, size_t shortest)
{
    size_t length = take_run(sorter, items, count), wanted = MIN(shortest, count);
    insert_rest(sorter, items, length, wanted);
    return MAX(length, wanted);
}

bool sort_items(Vm *vm, uint64_t *items, size_t count, const Order *order)
{
    Sorter sorter = { .vm = vm, .order = *order };
    /* Runs that wait for a neighbour. Their depths increase, so there can't be more than this. */
    struct {
        size_t start;
        unsigned depth;
    } waiting[64];
    size_t height = 0, shortest = shortest_run(count);
    size_t start = 0, middle = next_run(&sorter, items, count, shortest);
    while (!sorter.failed && (middle < count || height > 0)) {
        size_t end = middle + next_run(&sorter, items + middle, count - middle, shortest);
        unsigned depth = middle < count ? boundary_depth(start, middle, end, count) : 0;
        for (; height > 0 && waiting[height - 1].depth >= depth; height--) {
            merge(&sorter, items + waiting[height - 1].start, items + start, items + middle);
            start = waiting[height - 1].start;
        }
        if (middle < count) {
            waiting[height].start = start;
            waiting[height++].depth = depth;
            start = middle;
            middle = end;
        }
    }
    if (sorter.scratch)
        meter_release(&vm->meter, sorter.scratch);
    return !sorter.failed;
}

static Answer comparator_precedes(Vm *vm, const Order *order, Value later, Value earlier)
{
    Value result = call2(vm, order->comparator, UNDEFINED, later, earlier);
    if (likely(is_int(result)))
        return as_int(result) < 0 ? ANSWER_YES : ANSWER_NO;
    double number;
    if (is_thrown(result) || !to_number(vm, result, &number))
        return ANSWER_THROWN;
    return number < 0 ? ANSWER_YES : ANSWER_NO;
}

Order comparator_order(Value comparator)
{
    return (Order){ .precedes = comparator_precedes, .comparator = comparator };
}

bool require_comparator(Vm *vm, Value comparator)
{
    if (comparator == UNDEFINED || is_callable(comparator))
        return true;
    throw_type_error(vm, "The comparison function must be either a function or undefined: %s",
                     describe_value(vm, comparator));
    return false;
}
