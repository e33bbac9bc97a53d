/* The sort() and toSorted() of typed arrays.
 *
 * In the default order each element is first made an unsigned integer that sorts the same way.
 */
#include "builtins/array/radix.h"
#include "builtins/array/sort.h"
#include "builtins/typed_array/internal.h"

enum {
    MOST_COMPARED = 96
};

/* Changes each element to its rank, or back. Every NaN is made positive, and so goes last. */
typedef struct Ranking {
    uint64_t sign, infinity; /* 0 if the type has none */
    uint64_t all;
} Ranking;

static Ranking ranking_of(const View *view)
{
    static const uint64_t infinities[] = { 0, 0x7C00, 0x7F800000, UINT64_C(0x7FF0000000000000) };
    ElementType type = view->type;
    uint64_t sign = UINT64_C(1) << ((8U << view->shift) - 1);
    bool is_signed = type == ELEMENT_INT8 || type == ELEMENT_INT16 || type == ELEMENT_INT32 ||
                     type == ELEMENT_BIGINT64 || element_is_float(type);
    return (Ranking){ is_signed ? sign : 0, element_is_float(type) ? infinities[view->shift] : 0,
                      sign | (sign - 1) };
}

static inline uint64_t to_rank(Ranking ranking, uint64_t bits)
{
    if (!ranking.infinity)
        return bits ^ ranking.sign;
    bool negative = (bits & ranking.sign) && (bits & ~ranking.sign) <= ranking.infinity;
    return negative ? bits ^ ranking.all : bits | ranking.sign;
}

static inline uint64_t from_rank(Ranking ranking, uint64_t rank)
{
    return rank ^ (ranking.infinity && !(rank & ranking.sign) ? ranking.all : ranking.sign);
}

static bool sort_few(Vm *vm, View *view, size_t count)
{
    Ranking ranking = ranking_of(view);
    uint64_t ranks[MOST_COMPARED];
    for (size_t index = 0; index < count; index++)
        ranks[index] = to_rank(ranking, element_load(element_address(view, (int64_t)index), view->shift));
    bool sorted = sort_items(vm, ranks, count, &(Order){});
    for (size_t index = 0; index < count; index++)
        element_store(element_address(view, (int64_t)index), view->shift, from_rank(ranking, ranks[index]));
    return sorted;
}

static ALWAYS_INLINE void sort_ranked(Vm *vm, View *view, size_t count, unsigned shift)
{
    Ranking ranking = ranking_of(view);
    uint8_t *bytes = view_bytes(view), *end = bytes + (count << shift);
    for (uint8_t *element = bytes; ranking.sign && element < end; element += 1U << shift) {
        spend_fuel(vm, 2);
        element_store(element, shift, to_rank(ranking, element_load(element, shift)));
    }
    sort_by_bytes(vm, bytes, count, shift, 0);
    for (uint8_t *element = bytes; ranking.sign && element < end; element += 1U << shift) {
        spend_fuel(vm, 2);
        element_store(element, shift, from_rank(ranking, element_load(element, shift)));
    }
}

static void sort_many(Vm *vm, View *view, size_t count)
{
    if (view->shift == 0)
        sort_ranked(vm, view, count, 0);
    else if (view->shift == 1)
        sort_ranked(vm, view, count, 1);
    else if (view->shift == 2)
        sort_ranked(vm, view, count, 2);
    else
        sort_ranked(vm, view, count, 3);
}

static bool sort_by_comparator(Vm *vm, View *view, size_t count, Value comparator)
{
    Array *list = array_new(vm, (uint32_t)count);
    for (size_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        array_push(vm, list, typed_array_get(vm, view, index));
    }
    return sort_values(vm, list->elements, (uint32_t)count, comparator) &&
           typed_array_copy_values(vm, view, 0, &list->object, (int64_t)count);
}

static Value sorted(Vm *vm, View *view, Value comparator)
{
    size_t count = view_length(view);
    if (comparator != UNDEFINED)
        return sort_by_comparator(vm, view, count, comparator) ? object_value(view) : THROWN;
    if (count <= MOST_COMPARED)
        return sort_few(vm, view, count) ? object_value(view) : THROWN;
    sort_many(vm, view, count);
    return object_value(view);
}

static View *open_to_sort(Vm *vm, Args args, const char *method)
{
    Sequence sequence;
    return require_comparator(vm, arg(args, 0)) ? open_typed_array(vm, args, method, &sequence) : NULL;
}

Value typed_array_sort(Vm *vm, Args args)
{
    View *view = open_to_sort(vm, args, TYPED("sort"));
    return view ? sorted(vm, view, arg(args, 0)) : THROWN;
}

Value typed_array_to_sorted(Vm *vm, Args args)
{
    View *view = open_to_sort(vm, args, TYPED("toSorted"));
    return view ? sorted(vm, typed_array_clone(vm, view), arg(args, 0)) : THROWN;
}
