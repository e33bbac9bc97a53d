/* Mark and sweep.
 *
 * Marks live in a bitmap beside each chunk, and cover a cell's whole extent, so sweeping reads no cell: each
 * run of clear bits is a free span, which the allocator takes when it needs it. The commonest kinds are
 * traced precisely. The stacks, the Vm and all other cells are scanned: a word counts if it points into a
 * cell, which is found through a table of the heap's regions and a walk of the chunk that is made at most
 * once a collection.
 *
 * Tracing only lists a cell's pointers, as *edges*, without following them. Each edge then waits in a short
 * queue while its cell is fetched into the cache. Both the edges and the stack of marked cells have a fixed
 * size: an edge that doesn't fit is followed at once, and the chunk of a cell that doesn't is searched later.
 *
 * Tracing must cope with a cell whose members are still zero. A collection polls like any other loop.
 */
#include "runtime/array.h"
#include "runtime/call.h"
#include "runtime/heap_layout.h"
#include "runtime/routine.h"

enum {
    MARK_STACK_CAPACITY = 24 * 1024,
    EDGE_CAPACITY = 32 * 1024,
    WORDS_PER_TURN = 512,
    FETCHES_IN_FLIGHT = 16,
    RECENT_EDGES = 512,

    FUEL_PER_CELL = 16,
    WORDS_PER_CELL = 16, /* of a row, that take as long to trace */
    WAITING_PAIR = 1,    /* in a key's borrowed word: it is a pair's address */
    LARGE_REGION = 1,    /* in a region's address: it is a Block */
};

/* A marked cell to trace. Long rows of values are taken a piece at a time, from `resume_at`. */
typedef struct Work {
    Cell *cell;
    size_t resume_at;
} Work;

typedef struct Collector {
    Vm *vm;
    Work *stack;
    size_t depth;
    Cell **edges, **edges_end;
    /* These need no edge again. Records tend to share their shape, and many of their strings. */
    const Shape *last_shape;
    Value recent[RECENT_EDGES];
    size_t cell_count; /* marked: a measure of the work */
    bool overflowed;
    bool saw_ephemerons;

    uintptr_t *regions; /* open-addressed, by the CHUNK_SIZE windows that each overlaps */
    size_t region_mask;
    uintptr_t lowest, highest;
} Collector;

static bool bit_is_set(const uint64_t *bitmap, size_t bit)
{
    return (bitmap[bit / 64] >> (bit % 64)) & 1;
}

static void set_many_bits(uint64_t *bitmap, size_t first, size_t count)
{
    for (size_t end = first + count; first < end;) {
        size_t run = MIN(end - first, 64 - first % 64);
        bitmap[first / 64] |= (UINT64_MAX >> (64 - run)) << (first % 64);
        first += run;
    }
}

bool heap_is_live(const void *cell)
{
    const Cell *header = cell;
    if (header->flags & CELL_STATIC)
        return true;
    return header->granules ? bit_is_set(chunk_of(cell)->marks, granule_of(cell)) : block_of(cell)->marked;
}

/* ---- Marking ---- */

static bool is_leaf(const Cell *cell)
{
    if (cell->kind == KIND_STRING)
        return !(cell->flags & (STRING_INDIRECT | STRING_ROPE));
    return cell->kind == KIND_BYTES || cell->kind == KIND_BIGINT;
}

static COLD void postpone(Collector *collector, Cell *cell)
{
    collector->overflowed = true;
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
static void mark(Collector *collector, const void *pointer)
{
    Cell *cell = (Cell *)pointer;
    if (!cell || !set_mark(cell))
        return;
    collector->cell_count++;
    if (is_leaf(cell))
        return;
    if (likely(collector->depth < MARK_STACK_CAPACITY))
        collector->stack[collector->depth++] = (Work){ cell, 0 };
    else
        postpone(collector, cell);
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

static NOINLINE void mark_values(Collector *collector, const Value *values, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (is_pointer(values[index]))
            mark(collector, pointer_of(values[index]));
    }
}

/* `top` is the end of the edges. It is passed and returned, so that it stays in a register. */
static ALWAYS_INLINE Cell **add_edges(Collector *collector, Cell **top, const Value *values, size_t count)
{
    if (unlikely(count > (size_t)(collector->edges_end - top))) {
        mark_values(collector, values, count);
        return top;
    }
    for (const Value *end = values + count; values != end; values++) {
        Value value = *values;
        Value *recent = &collector->recent[value / GRANULE % RECENT_EDGES];
        *top = pointer_of(value);
        top += is_pointer(value) & (value != *recent);
        *recent = value;
    }
    return top;
}

/* `cell` may be NULL. */
static ALWAYS_INLINE Cell **add_edge(Collector *collector, Cell **top, const void *cell)
{
    if (unlikely(top == collector->edges_end)) {
        mark(collector, cell);
        return top;
    }
    *top = (Cell *)cell;
    return top + (cell != NULL);
}

/* ---- Words that may be pointers ---- */

static size_t region_slot(const Collector *collector, uintptr_t address)
{
    return (((address / CHUNK_SIZE) * UINT64_C(0x9E3779B97F4A7C15)) >> 32) & collector->region_mask;
}

static void add_region(Collector *collector, uintptr_t start, size_t size, uintptr_t tag)
{
    collector->lowest = MIN(collector->lowest, start);
    collector->highest = MAX(collector->highest, start + size);
    for (uintptr_t window = start & ~(uintptr_t)(CHUNK_SIZE - 1); window < start + size;
         window += CHUNK_SIZE) {
        size_t slot = region_slot(collector, window);
        while (collector->regions[slot])
            slot = (slot + 1) & collector->region_mask;
        collector->regions[slot] = start | tag;
    }
}

static Cell *first_cell(Chunk *chunk)
{
    return (Cell *)(chunk + 1);
}

static Cell *next_cell(Cell *cell)
{
    Cell *next = (Cell *)((char *)cell + (size_t)cell->granules * GRANULE);
    return granule_of(next) == 0 ? NULL : next;
}

static Cell *cell_in_chunk(Collector *collector, Chunk *chunk, uintptr_t address)
{
    if (address < (uintptr_t)first_cell(chunk))
        return NULL;
    if (!chunk->has_starts) {
        memset(chunk->starts, 0, sizeof chunk->starts);
        for (Cell *cell = first_cell(chunk); cell; cell = next_cell(cell))
            chunk->starts[granule_of(cell) / 64] |= UINT64_C(1) << (granule_of(cell) % 64);
        chunk->has_starts = true;
        spend_fuel(collector->vm, CHUNK_GRANULES);
    }
    size_t granule = granule_of((void *)address);
    size_t word = granule / 64;
    uint64_t bits = chunk->starts[word] & (UINT64_MAX >> (63 - granule % 64));
    while (!bits)
        bits = chunk->starts[--word];
    Cell *cell = (Cell *)((char *)chunk + (word * 64 + 63 - (size_t)__builtin_clzll(bits)) * GRANULE);
    return cell->kind == KIND_FREE ? NULL : cell;
}

static void mark_address(Collector *collector, uintptr_t address)
{
    size_t slot = region_slot(collector, address);
    for (; collector->regions[slot]; slot = (slot + 1) & collector->region_mask) {
        uintptr_t region = collector->regions[slot];
        if (region & LARGE_REGION) {
            Block *block = (Block *)(region - LARGE_REGION);
            if (address - (uintptr_t)(block + 1) < block->cell_size) {
                mark(collector, block + 1);
                return;
            }
        } else if (address - region < CHUNK_SIZE) {
            Chunk *chunk = (Chunk *)region;
            if (!bit_is_set(chunk->marks, granule_of((void *)address)))
                mark(collector, cell_in_chunk(collector, chunk, address));
            return;
        }
    }
}

/* `or_just_past` is for the native stack alone. In the heap it would tie each cell to its dead neighbour. */
__attribute__((no_sanitize("address", "thread"))) static void scan(Collector *collector, const void *start,
                                                                   const void *end, bool or_just_past)
{
    for (const uintptr_t *word = start; (const void *)word < end; word++) {
        if (*word < collector->lowest || *word > collector->highest)
            continue;
        mark_address(collector, *word);
        if (or_just_past)
            mark_address(collector, *word - 1);
    }
}

/* ---- Tracing ---- */

/* Returns how many of a row's `count` words to take now, having put the rest back. */
static ALWAYS_INLINE size_t take_turn(Collector *collector, Work work, size_t count)
{
    size_t remaining = count - work.resume_at;
    if (likely(remaining <= WORDS_PER_TURN))
        return remaining;
    collector->stack[collector->depth++] = (Work){ work.cell, work.resume_at + WORDS_PER_TURN };
    return WORDS_PER_TURN;
}

static ALWAYS_INLINE Cell **trace_row(Collector *collector, Cell **top, Work work, const Value *values,
                                      size_t count)
{
    size_t taken = take_turn(collector, work, count);
    collector->cell_count += taken / WORDS_PER_CELL;
    collector->vm->meter.fuel -= (int64_t)taken * FUEL_PER_STEP;
    return add_edges(collector, top, values + work.resume_at, taken);
}

static void scan_row(Collector *collector, Work work, size_t offset)
{
    const uintptr_t *words = (const uintptr_t *)((char *)work.cell + offset);
    size_t taken = take_turn(collector, work, (cell_size(work.cell) - offset) / sizeof *words);
    scan(collector, words + work.resume_at, words + work.resume_at + taken, false);
    collector->cell_count += taken / WORDS_PER_CELL;
    collector->vm->meter.fuel -= (int64_t)taken * FUEL_PER_STEP;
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

static void trace_pairs(Collector *collector, Work work)
{
    Vector *table = (Vector *)work.cell;
    collector->saw_ephemerons = true;
    if (table->cell.granules)
        chunk_of(table)->has_ephemerons = true;
    size_t taken = take_turn(collector, work, table->capacity & ~1U);
    collector->vm->meter.fuel -= (int64_t)taken * FUEL_PER_CELL;
    for (Value *pair = table->values + work.resume_at, *end = pair + taken; pair != end; pair += 2) {
        if (!is_pointer(pair[0]))
            continue;
        if (heap_is_live(pointer_of(pair[0]))) {
            mark_values(collector, &pair[1], 1);
        } else {
            uintptr_t *word = borrowed_word(pair[0]);
            pair[0] = *word | INT_TAG;
            *word = (uintptr_t)pair | WAITING_PAIR;
        }
    }
}

static void release_pairs(Collector *collector, Value key)
{
    for (uintptr_t *word = borrowed_word(key); *word & WAITING_PAIR;) {
        Value *pair = (Value *)(*word - WAITING_PAIR);
        *word = pair[0] & ~INT_TAG;
        pair[0] = key;
        mark_values(collector, &pair[1], 1);
        spend_fuel(collector->vm, FUEL_PER_CELL);
    }
}

static ALWAYS_INLINE Cell **trace_object(Collector *collector, Cell **top, const Object *object)
{
    if (object->shape != collector->last_shape) {
        if (unlikely((uintptr_t)object->shape & WAITING_PAIR))
            release_pairs(collector, object_value(object));
        collector->last_shape = object->shape;
        top = add_edge(collector, top, object->shape);
    }
    if (object->slot_capacity == 0)
        return top;
    if (likely(is_within(&object->cell, object->slots)))
        return add_edges(collector, top, object->slots, object->slot_capacity);
    return add_edge(collector, top, (Vector *)object->slots - 1);
}

static ALWAYS_INLINE Cell **trace_elements(Collector *collector, Cell **top, const Array *array)
{
    if (array->capacity == 0)
        return top;
    if (is_within(&array->object.cell, array->elements))
        return add_edges(collector, top, array->elements, array->capacity);
    return add_edge(collector, top, array_vector(array));
}

static ALWAYS_INLINE Cell **trace_string(Collector *collector, Cell **top, const Cell *cell)
{
    if (likely(!(cell->flags & (STRING_ROPE | STRING_INDIRECT))))
        return top;
    if (cell->flags & STRING_INDIRECT)
        return add_edge(collector, top, ((const IndirectString *)cell)->owner);
    /* Appending leans left, so the left goes first, to be traced last. */
    return add_edge(collector, add_edge(collector, top, ((const Rope *)cell)->left),
                    ((const Rope *)cell)->right);
}

static Cell **trace_shape(Collector *collector, Cell **top, const Shape *shape)
{
    top = add_edge(collector, top, shape->prototype);
    top = add_edge(collector, top, shape->table);
    top = add_edge(collector, top, shape->parent);
    return add_edge(collector, top, shape->memo);
}

static Cell **trace_closure(Collector *collector, Cell **top, const Closure *closure)
{
    if (!closure->routine)
        return top;
    top = add_edge(collector, top, closure->routine);
    return add_edges(collector, top, closure->captures, closure->routine->capture_count);
}

/* There must be room on the stack for the rest of a row. */
static Cell **trace(Collector *collector, Cell **top, Work work)
{
    Cell *cell = work.cell;
    switch (cell->kind) {
    case KIND_BYTES:
    case KIND_BIGINT:
        return top;
    case KIND_STRING:
        return trace_string(collector, top, cell);
    case KIND_OBJECT:
        return trace_object(collector, top, (Object *)cell);
    case KIND_ARRAY:
        return trace_elements(collector, trace_object(collector, top, (Object *)cell), (Array *)cell);
    case KIND_CLOSURE:
        return trace_closure(collector, trace_object(collector, top, (Object *)cell), (Closure *)cell);
    case KIND_VECTOR:
        return trace_row(collector, top, work, ((Vector *)cell)->values, ((Vector *)cell)->capacity);
    case KIND_PROPERTY_TABLE:
        return trace_row(collector, top, work, ((PropertyTable *)cell)->keys, ((PropertyTable *)cell)->count);
    case KIND_SCANNED:
        scan_row(collector, work, GRANULE);
        return top;
    case KIND_BOX:
        return add_edges(collector, top, &((Box *)cell)->value, 1);
    case KIND_ACCESSOR:
        top = add_edges(collector, top, &((Accessor *)cell)->getter, 1);
        return add_edges(collector, top, &((Accessor *)cell)->setter, 1);
    case KIND_SYMBOL:
        release_pairs(collector, symbol_value((Symbol *)cell));
        return add_edge(collector, top, ((Symbol *)cell)->description);
    case KIND_SHAPE:
        return trace_shape(collector, top, (Shape *)cell);
    case KIND_EPHEMERONS:
        trace_pairs(collector, work);
        return top;
    default:
        assert(cell->kind > KIND_CLOSURE);
        scan_row(collector, work, sizeof(Object));
        return work.resume_at == 0 ? trace_object(collector, top, (Object *)cell) : top;
    }
}

/* trace(), with the commonest kinds in line. */
static ALWAYS_INLINE Cell **trace_newly_marked(Collector *collector, Cell **top, Cell *cell)
{
    if (cell->kind == KIND_STRING)
        return trace_string(collector, top, cell);
    if (cell->kind == KIND_OBJECT || cell->kind == KIND_ARRAY) {
        top = trace_object(collector, top, (Object *)cell);
        return cell->kind == KIND_ARRAY ? trace_elements(collector, top, (Array *)cell) : top;
    }
    if (likely(collector->depth < MARK_STACK_CAPACITY))
        return trace(collector, top, (Work){ cell, 0 });
    postpone(collector, cell);
    return top;
}

/* Returns once there are no edges, and the stack is empty. */
static void drain(Collector *collector)
{
    Vm *vm = collector->vm;
    Cell **const bottom = collector->edges;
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
                collector->cell_count++;
                top = trace_newly_marked(collector, top, cell);
            }
        } else if (collector->depth > 0) {
            top = trace(collector, top, collector->stack[--collector->depth]);
        } else {
            return;
        }
    }
}

static void retrace(Collector *collector, Cell *cell)
{
    collector->stack[collector->depth++] = (Work){ cell, 0 };
    drain(collector);
}

static void finish_tracing(Collector *collector)
{
    Heap *heap = &collector->vm->heap;
    drain(collector);
    while (collector->overflowed) {
        collector->overflowed = false;
        for (Chunk *chunk = heap->chunks; chunk; chunk = chunk->next) {
            if (!chunk->overflowed)
                continue;
            chunk->overflowed = false;
            for (Cell *cell = first_cell(chunk); cell; cell = next_cell(cell)) {
                if (bit_is_set(chunk->marks, granule_of(cell)) && !is_leaf(cell))
                    retrace(collector, cell);
            }
        }
        for (Block *block = heap->large_cells; block; block = block->next) {
            if (block->overflowed) {
                block->overflowed = false;
                retrace(collector, (Cell *)(block + 1));
            }
        }
    }
}

/* ---- Ephemerons ---- */

static void clear_dead_pairs(Vm *vm, Cell *cell)
{
    if (cell->kind != KIND_EPHEMERONS || !heap_is_live(cell))
        return;
    Vector *table = (Vector *)cell;
    for (uint32_t index = 0; index + 1 < table->capacity; index += 2) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (is_number(table->values[index])) {
            table->values[index] = TOMBSTONE;
            table->values[index + 1] = EMPTY;
        }
    }
}

static void sweep_ephemerons(Vm *vm)
{
    for (Chunk *chunk = vm->heap.chunks; chunk; chunk = chunk->next) {
        spend_fuel(vm, chunk->has_ephemerons ? CHUNK_GRANULES : FUEL_PER_CELL);
        for (Cell *cell = chunk->has_ephemerons ? first_cell(chunk) : NULL; cell; cell = next_cell(cell))
            clear_dead_pairs(vm, cell);
    }
    for (Block *block = vm->heap.large_cells; block; block = block->next) {
        spend_fuel(vm, FUEL_PER_CELL);
        clear_dead_pairs(vm, (Cell *)(block + 1));
    }
}

/* ---- A collection ---- */

static void prepare(Collector *collector)
{
    Vm *vm = collector->vm;
    Heap *heap = &vm->heap;
    heap_finish_sweeping(vm);
    heap_retire_span(heap);
    memset(heap->spans, 0, sizeof heap->spans);

    size_t windows = heap->charged / CHUNK_SIZE + heap->large_count * 2;
    size_t region_capacity = 16;
    while (region_capacity < windows * 2)
        region_capacity *= 2;
    size_t stack_size = MARK_STACK_CAPACITY * sizeof(Work) + EDGE_CAPACITY * sizeof(Cell *);
    bool zeroed = false;
    heap->workspace_size = pool_block_size(region_capacity * sizeof(uintptr_t) + stack_size);
    heap->workspace = pool_take_block(heap->workspace_size, &zeroed);
    if (!heap->workspace)
        vm_stop(vm, STOP_MEMORY);
    collector->regions = memset(heap->workspace, 0, region_capacity * sizeof(uintptr_t));
    collector->region_mask = region_capacity - 1;
    collector->stack = (Work *)(collector->regions + region_capacity);
    collector->edges = (Cell **)(collector->stack + MARK_STACK_CAPACITY);
    collector->edges_end = collector->edges + EDGE_CAPACITY;

    for (Chunk *chunk = heap->chunks; chunk; chunk = chunk->next) {
        chunk->has_starts = chunk->overflowed = chunk->has_ephemerons = false;
        memset(chunk->marks, 0, sizeof chunk->marks);
        add_region(collector, (uintptr_t)chunk, CHUNK_SIZE, 0);
        spend_fuel(vm, BITMAP_WORDS * 2);
    }
    for (Block *block = heap->large_cells; block; block = block->next) {
        block->marked = false;
        add_region(collector, (uintptr_t)block, sizeof(Block) + block->cell_size, LARGE_REGION);
        spend_fuel(vm, BITMAP_WORDS);
    }
}

static void scan_roots(Collector *collector, const char *start, const char *end, bool or_just_past)
{
    while (start < end) {
        const char *stop = start + MIN((size_t)(end - start), WORDS_PER_TURN * sizeof(uintptr_t));
        scan(collector, start, stop, or_just_past);
        spend_fuel(collector->vm, WORDS_PER_TURN);
        drain(collector);
        start = stop;
    }
}

static void mark_roots(Collector *collector, const char *stack_pointer)
{
    Vm *vm = collector->vm;
    Cell *own = vm_cell(vm);
    mark(collector, own);
    scan_roots(collector, (char *)&vm->exception, (char *)own + cell_size(own), false);
    scan_roots(collector, stack_pointer, fiber_stack_top(vm->fiber), true);
    Frame *outermost = fiber_side_area(vm->fiber);
    scan_roots(collector, (char *)outermost, (char *)(vm->frame + 1), false);
    scan_roots(collector, (char *)outermost->registers, (char *)(vm->frame->top + CALL_HEADROOM), false);
}

static size_t live_bytes_of(const Chunk *chunk)
{
    size_t granules = 0;
    for (size_t word = 0; word < BITMAP_WORDS; word++)
        granules += (size_t)__builtin_popcountll(chunk->marks[word]);
    return granules ? granules * GRANULE + sizeof(Chunk) : 0;
}

/* Frees what is wholly dead, and leaves the other chunks for the allocator to sweep. */
static void sweep(Vm *vm)
{
    Heap *heap = &vm->heap;
    size_t live_bytes = 0;
    for (Chunk **link = &heap->chunks; *link;) {
        Chunk *chunk = *link;
        size_t live = live_bytes_of(chunk);
        live_bytes += live;
        if (live > 0) {
            link = &chunk->next;
        } else {
            *link = chunk->next;
            heap_return_chunk(heap, chunk);
        }
        spend_fuel(vm, BITMAP_WORDS * FUEL_PER_STEP);
    }
    heap->unswept = heap->chunks;
    for (Block *block = heap->large_cells, *next = NULL; block; block = next) {
        next = block->next;
        size_t size = block->size;
        if (block->marked)
            live_bytes += size;
        else
            heap_free_large(heap, block);
        spend_fuel(vm, size / 16);
    }
    heap->live_bytes = live_bytes;
}

static NOINLINE void collect(Vm *vm)
{
    Heap *heap = &vm->heap;
    Collector collector = { .vm = vm, .lowest = UINTPTR_MAX };
    vm->shared_cache = NULL;
    prepare(&collector);
    mark_roots(&collector, __builtin_frame_address(0));
    finish_tracing(&collector);
    if (collector.saw_ephemerons)
        sweep_ephemerons(vm);
    atoms_sweep(vm);
    shapes_sweep(vm);
    pool_return_block(heap->workspace, heap->workspace_size);
    heap->workspace = NULL;
    sweep(vm);
    heap->collections++;
    heap_schedule(heap, collector.cell_count);
    if (heap->stress_interval)
        heap_finish_sweeping(vm);
}

NOINLINE void heap_collect(Vm *vm)
{
    /* Puts the callee-saved registers in this frame, which is above where the scan starts. */
    __builtin_unwind_init();
    collect(vm);
    keep_alive(vm);
}
