/* Tracing only lists a cell's pointers, as *edges*, without following them. Each edge then waits in a short
 * queue while its cell is fetched into the cache. Both the edges and the stack of marked cells have a fixed
 * size: an edge that doesn't fit is followed at once, and the chunk of a cell that doesn't is searched later.
 *
 * Tracing must cope with a cell whose members are still zero.
 */
#include "runtime/marker.h"

#include "runtime/array.h"
#include "runtime/routine.h"

enum {
    WORDS_PER_TURN = 512,
    FETCHES_IN_FLIGHT = 16,
    FUEL_PER_CELL = 16,
    WORDS_PER_CELL = 16, /* of a row, that take as long to trace */
    WAITING_PAIR = 1,    /* in a key's borrowed word: it is a pair's address */
};

void marker_start(Marker *marker, Vm *vm, Regions regions, MarkerStacks *stacks)
{
    *marker = (Marker){ vm, regions, stacks->marked, .edges = stacks->edges,
                        .edges_end = stacks->edges + EDGE_CAPACITY };
    for (Chunk *chunk = vm->heap.chunks; chunk; chunk = chunk->next) {
        chunk->overflowed = chunk->has_ephemerons = false;
        memset(chunk->marks, 0, sizeof chunk->marks);
        spend_fuel(vm, BITMAP_WORDS);
    }
    for (Block *block = vm->heap.large_cells; block; block = block->next) {
        block->marked = false;
        spend_fuel(vm, FUEL_PER_CELL);
    }
}

/* ---- Marking ---- */

static void set_many_bits(uint64_t *bitmap, size_t first, size_t count)
{
    for (size_t end = first + count; first < end;) {
        size_t run = MIN(end - first, 64 - first % 64);
        bitmap[first / 64] |= (UINT64_MAX >> (64 - run)) << (first % 64);
        first += run;
    }
}

static bool is_leaf(const Cell *cell)
{
    if (cell->kind == KIND_STRING)
        return !(cell->flags & (STRING_INDIRECT | STRING_ROPE));
    return cell->kind == KIND_BYTES || cell->kind == KIND_BIGINT;
}

static COLD void postpone(Marker *marker, Cell *cell)
{
    marker->overflowed = true;
    if (cell->granules)
        chunk_of(cell)->overflowed = true;
    else
        block_of(cell)->overflowed = true;
}

/* Says whether the cell was unmarked. */
static ALWAYS_INLINE bool set_mark(Cell *cell)
{
    if (cell->flags & CELL_STATIC)
        return false;
    assert(cell->kind != KIND_FREE);
    size_t granules = cell->granules;
    if (unlikely(!granules)) {
        bool was_marked = block_of(cell)->marked;
        block_of(cell)->marked = true;
        return !was_marked;
    }
    uint64_t *marks = chunk_of(cell)->marks;
    size_t first = granule_of(cell);
    if (bit_is_set(marks, first))
        return false;
    if (likely(first % 64 + granules < 64))
        marks[first / 64] |= ((UINT64_C(1) << granules) - 1) << (first % 64);
    else
        set_many_bits(marks, first, granules);
    return true;
}

/* Marks a cell now, and traces it later. */
static void mark(Marker *marker, const void *pointer)
{
    Cell *cell = (Cell *)pointer;
    if (!cell || !set_mark(cell))
        return;
    marker->cell_count++;
    if (is_leaf(cell))
        return;
    if (likely(marker->depth < MARK_STACK_CAPACITY))
        marker->stack[marker->depth++] = (Work){ cell, 0 };
    else
        postpone(marker, cell);
}

/* No number, no constant and not EMPTY. */
static bool is_pointer(Value value)
{
    return value - (TOMBSTONE + 1) < DOUBLE_OFFSET - (TOMBSTONE + 1);
}

static void *pointer_of(Value value)
{
    return (void *)(value & ~(Value)TAG_BITS);
}

static NOINLINE void mark_values(Marker *marker, const Value *values, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (is_pointer(values[index]))
            mark(marker, pointer_of(values[index]));
    }
}

/* `top` is the end of the edges. It is passed and returned, so that it stays in a register. */
static ALWAYS_INLINE Cell **add_edges(Marker *marker, Cell **top, const Value *values, size_t count)
{
    if (unlikely(count > (size_t)(marker->edges_end - top))) {
        mark_values(marker, values, count);
        return top;
    }
    for (const Value *end = values + count; values != end; values++) {
        Value value = *values;
        Value *recent = &marker->recent[value / GRANULE % RECENT_EDGES];
        *top = pointer_of(value);
        top += is_pointer(value) & (value != *recent);
        *recent = value;
    }
    return top;
}

/* `cell` may be NULL. */
static ALWAYS_INLINE Cell **add_edge(Marker *marker, Cell **top, const void *cell)
{
    if (unlikely(top == marker->edges_end)) {
        mark(marker, cell);
        return top;
    }
    *top = (Cell *)cell;
    return top + (cell != NULL);
}

__attribute__((no_sanitize("address", "thread"))) static void scan(Marker *marker, const void *start,
                                                                   const void *end, bool or_just_past)
{
    for (const uintptr_t *word = start; (const void *)word < end; word++) {
        if (*word < marker->regions.lowest || *word > marker->regions.highest)
            continue;
        mark(marker, regions_find_unmarked(marker->vm, &marker->regions, *word));
        if (or_just_past)
            mark(marker, regions_find_unmarked(marker->vm, &marker->regions, *word - 1));
    }
}

/* ---- Tracing ---- */

/* Returns how many of a row's `count` words to take now, having put the rest back. */
static ALWAYS_INLINE size_t take_turn(Marker *marker, Work work, size_t count)
{
    size_t remaining = count - work.resume_at;
    if (likely(remaining <= WORDS_PER_TURN))
        return remaining;
    marker->stack[marker->depth++] = (Work){ work.cell, work.resume_at + WORDS_PER_TURN };
    return WORDS_PER_TURN;
}

static ALWAYS_INLINE Cell **trace_row(Marker *marker, Cell **top, Work work, const Value *values,
                                      size_t count)
{
    size_t taken = take_turn(marker, work, count);
    marker->cell_count += taken / WORDS_PER_CELL;
    marker->vm->meter.fuel -= (int64_t)taken * FUEL_PER_STEP;
    return add_edges(marker, top, values + work.resume_at, taken);
}

static void scan_row(Marker *marker, Work work, size_t offset)
{
    const uintptr_t *words = (const uintptr_t *)((char *)work.cell + offset);
    size_t taken = take_turn(marker, work, (cell_size(work.cell) - offset) / sizeof *words);
    scan(marker, words + work.resume_at, words + work.resume_at + taken, false);
    marker->cell_count += taken / WORDS_PER_CELL;
    marker->vm->meter.fuel -= (int64_t)taken * FUEL_PER_STEP;
}

static ALWAYS_INLINE bool is_within(const Cell *cell, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)cell <= cell_size(cell);
}

/* A weak table's pair whose key is not marked yet waits on that key, in a list that takes no memory: the key
 * lends one of its words, which points to the pair, and the pair holds that word's contents, as a number, in
 * the key's place. Tracing the key undoes this, and the pairs that still wait at the end are dead. */
static uintptr_t *borrowed_word(Value key)
{
    return is_symbol(key) ? (uintptr_t *)&as_symbol(key)->description : (uintptr_t *)&as_object(key)->shape;
}

static void trace_pairs(Marker *marker, Work work)
{
    Vector *table = (Vector *)work.cell;
    marker->saw_ephemerons = true;
    if (table->cell.granules)
        chunk_of(table)->has_ephemerons = true;
    size_t taken = take_turn(marker, work, table->capacity & ~1U);
    marker->vm->meter.fuel -= (int64_t)taken * FUEL_PER_CELL;
    for (Value *pair = table->values + work.resume_at, *end = pair + taken; pair != end; pair += 2) {
        if (!is_pointer(pair[0]))
            continue;
        if (heap_is_live(pointer_of(pair[0]))) {
            mark_values(marker, &pair[1], 1);
        } else {
            uintptr_t *word = borrowed_word(pair[0]);
            pair[0] = *word | INT_TAG;
            *word = (uintptr_t)pair | WAITING_PAIR;
        }
    }
}

static void release_pairs(Marker *marker, Value key)
{
    for (uintptr_t *word = borrowed_word(key); *word & WAITING_PAIR;) {
        Value *pair = (Value *)(*word - WAITING_PAIR);
        *word = pair[0] & ~INT_TAG;
        pair[0] = key;
        mark_values(marker, &pair[1], 1);
        spend_fuel(marker->vm, FUEL_PER_CELL);
    }
}

static ALWAYS_INLINE Cell **trace_object(Marker *marker, Cell **top, const Object *object)
{
    if (object->shape != marker->last_shape) {
        if (unlikely((uintptr_t)object->shape & WAITING_PAIR))
            release_pairs(marker, object_value(object));
        marker->last_shape = object->shape;
        top = add_edge(marker, top, object->shape);
    }
    if (object->slot_capacity == 0)
        return top;
    if (likely(is_within(&object->cell, object->slots)))
        return add_edges(marker, top, object->slots, object->slot_capacity);
    return add_edge(marker, top, (Vector *)object->slots - 1);
}

static ALWAYS_INLINE Cell **trace_elements(Marker *marker, Cell **top, const Array *array)
{
    if (array->capacity == 0)
        return top;
    if (is_within(&array->object.cell, array->elements))
        return add_edges(marker, top, array->elements, array->capacity);
    return add_edge(marker, top, array_vector(array));
}

static ALWAYS_INLINE Cell **trace_string(Marker *marker, Cell **top, const Cell *cell)
{
    if (likely(!(cell->flags & (STRING_ROPE | STRING_INDIRECT))))
        return top;
    if (cell->flags & STRING_INDIRECT)
        return add_edge(marker, top, ((const IndirectString *)cell)->owner);
    /* Appending leans left, so the left goes first, to be traced last. */
    return add_edge(marker, add_edge(marker, top, ((const Rope *)cell)->left), ((const Rope *)cell)->right);
}

static Cell **trace_shape(Marker *marker, Cell **top, const Shape *shape)
{
    top = add_edge(marker, top, shape->prototype);
    top = add_edge(marker, top, shape->table);
    top = add_edge(marker, top, shape->parent);
    return add_edge(marker, top, shape->memo);
}

static Cell **trace_closure(Marker *marker, Cell **top, const Closure *closure)
{
    if (!closure->routine)
        return top;
    top = add_edge(marker, top, closure->routine);
    return add_edges(marker, top, closure->captures, closure->routine->capture_count);
}

/* There must be room on the stack for the rest of a row. */
static Cell **trace(Marker *marker, Cell **top, Work work)
{
    Cell *cell = work.cell;
    switch (cell->kind) {
    case KIND_BYTES:
    case KIND_BIGINT:
        return top;
    case KIND_STRING:
        return trace_string(marker, top, cell);
    case KIND_OBJECT:
        return trace_object(marker, top, (Object *)cell);
    case KIND_ARRAY:
        return trace_elements(marker, trace_object(marker, top, (Object *)cell), (Array *)cell);
    case KIND_CLOSURE:
        return trace_closure(marker, trace_object(marker, top, (Object *)cell), (Closure *)cell);
    case KIND_VECTOR:
        return trace_row(marker, top, work, ((Vector *)cell)->values, ((Vector *)cell)->capacity);
    case KIND_PROPERTY_TABLE:
        return trace_row(marker, top, work, ((PropertyTable *)cell)->keys, ((PropertyTable *)cell)->count);
    case KIND_SCANNED:
        scan_row(marker, work, GRANULE);
        return top;
    case KIND_BOX:
        return add_edges(marker, top, &((Box *)cell)->value, 1);
    case KIND_ACCESSOR:
        top = add_edges(marker, top, &((Accessor *)cell)->getter, 1);
        return add_edges(marker, top, &((Accessor *)cell)->setter, 1);
    case KIND_SYMBOL:
        release_pairs(marker, symbol_value((Symbol *)cell));
        return add_edge(marker, top, ((Symbol *)cell)->description);
    case KIND_SHAPE:
        return trace_shape(marker, top, (Shape *)cell);
    case KIND_EPHEMERONS:
        trace_pairs(marker, work);
        return top;
    default:
        assert(cell->kind > KIND_CLOSURE);
        scan_row(marker, work, sizeof(Object));
        return work.resume_at == 0 ? trace_object(marker, top, (Object *)cell) : top;
    }
}

/* trace(), with the commonest kinds in line. */
static ALWAYS_INLINE Cell **trace_newly_marked(Marker *marker, Cell **top, Cell *cell)
{
    if (cell->kind == KIND_STRING)
        return trace_string(marker, top, cell);
    if (cell->kind == KIND_OBJECT || cell->kind == KIND_ARRAY) {
        top = trace_object(marker, top, (Object *)cell);
        return cell->kind == KIND_ARRAY ? trace_elements(marker, top, (Array *)cell) : top;
    }
    if (likely(marker->depth < MARK_STACK_CAPACITY))
        return trace(marker, top, (Work){ cell, 0 });
    postpone(marker, cell);
    return top;
}

/* Returns once there are no edges, and the stack is empty. */
static void drain(Marker *marker)
{
    Vm *vm = marker->vm;
    Cell **const bottom = marker->edges;
    Cell **top = bottom;
    Cell *queue[FETCHES_IN_FLIGHT];
    size_t entered = 0;
    for (size_t left = 0;; spend_fuel(vm, FUEL_PER_CELL)) {
        while (top != bottom && entered - left < FETCHES_IN_FLIGHT) {
            Cell *cell = queue[entered++ % FETCHES_IN_FLIGHT] = *--top;
            __builtin_prefetch(cell);
            __builtin_prefetch((char *)cell + sizeof(Array));
        }
        if (likely(left != entered)) {
            Cell *cell = queue[left++ % FETCHES_IN_FLIGHT];
            if (set_mark(cell)) {
                marker->cell_count++;
                top = trace_newly_marked(marker, top, cell);
            }
        } else if (marker->depth > 0) {
            top = trace(marker, top, marker->stack[--marker->depth]);
        } else {
            return;
        }
    }
}

static void retrace(Marker *marker, Cell *cell)
{
    marker->stack[marker->depth++] = (Work){ cell, 0 };
    drain(marker);
}

void marker_finish(Marker *marker)
{
    Heap *heap = &marker->vm->heap;
    drain(marker);
    while (marker->overflowed) {
        marker->overflowed = false;
        for (Chunk *chunk = heap->chunks; chunk; chunk = chunk->next) {
            if (!chunk->overflowed)
                continue;
            chunk->overflowed = false;
            for (Cell *cell = first_cell(chunk); cell; cell = next_cell(cell)) {
                if (bit_is_set(chunk->marks, granule_of(cell)) && !is_leaf(cell))
                    retrace(marker, cell);
            }
        }
        for (Block *block = heap->large_cells; block; block = block->next) {
            if (block->overflowed) {
                block->overflowed = false;
                retrace(marker, (Cell *)(block + 1));
            }
        }
    }
}

void marker_scan_roots(Marker *marker, const char *start, const char *end, bool or_just_past)
{
    while (start < end) {
        const char *stop = start + MIN((size_t)(end - start), WORDS_PER_TURN * sizeof(uintptr_t));
        scan(marker, start, stop, or_just_past);
        spend_fuel(marker->vm, WORDS_PER_TURN);
        drain(marker);
        start = stop;
    }
}
