/* The allocator, and the run's memory account.
 *
 * Allocation bumps a pointer through a free span, which is zeroed a piece at a time: so a fresh run clears
 * only what it uses, and taking the next piece is where allocation spends its fuel.
 */
#include "runtime/heap_layout.h"

#include <math.h>
#include <stdlib.h>

enum {
    ZEROED_PIECE = 4096,
    SMALLEST_SPAN_LOG2 = 5, /* the least size in the first class; each later class doubles it */
    LEAST_ALLOWANCE = 4 << 20,
    ALLOWANCE_PER_CELL = 24,
    ALLOWANCE_PER_ROOT = 22 * 1024,
    SMALLEST_POOLED = 16 * 1024,
    BYTES_PER_FUEL = 4,
};

static void add_charge(Heap *heap, size_t size)
{
    heap->charged += size;
    heap->peak = MAX(heap->peak, heap->charged);
}

static void link_block(Block **list, Block *block, size_t size)
{
    *block = (Block){ .next = *list, .link = list, .size = size };
    if (block->next)
        block->next->link = &block->next;
    *list = block;
}

static void unlink_block(Block *block)
{
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
}

static void open_chunk(Heap *heap, Chunk *chunk)
{
    chunk->next = heap->chunks;
    heap->chunks = chunk;
    heap->chunk_count++;
    add_charge(heap, CHUNK_SIZE);
    heap->next = heap->limit = (char *)(chunk + 1);
    heap->span_end = (char *)chunk + CHUNK_SIZE;
    poison(heap->next, (size_t)(heap->span_end - heap->next));
}

Vm *heap_create(size_t cap, size_t host_size)
{
    Chunk *chunk = pool_take_chunk(false);
    if (!chunk)
        return NULL;
    size_t size = round_up(GRANULE + sizeof(Vm) + host_size, GRANULE);
    Cell *cell = memset(chunk + 1, 0, size);
    Vm *vm = (Vm *)((char *)cell + GRANULE);
    Heap *heap = &vm->heap;
    heap->cap = cap;
    heap->allowance = LEAST_ALLOWANCE;
#ifdef HEAP_STRESS
    heap->stress_interval = HEAP_STRESS;
#endif
    *cell = (Cell){ .kind = KIND_BYTES, .granules = (uint16_t)(size / GRANULE) };
    open_chunk(heap, chunk);
    unpoison(cell, size);
    heap->next = heap->limit = (char *)cell + size;
    return vm;
}

void heap_destroy(Vm *vm)
{
    Heap *heap = &vm->heap;
    if (heap->workspace)
        pool_return_block(heap->workspace, heap->workspace_size);
    while (heap->large_cells)
        heap_free_large(heap, heap->large_cells);
    while (heap->outside)
        heap_return_outside(vm, heap->outside + 1);
#ifdef ADDRESS_SANITIZER
    for (Chunk *chunk = heap->chunks; chunk; chunk = chunk->next)
        unpoison(chunk, CHUNK_SIZE);
#endif
    pool_return_chunks(heap->chunks);
}

void heap_return_chunk(Heap *heap, Chunk *chunk)
{
    heap->chunk_count--;
    heap->charged -= CHUNK_SIZE;
    unpoison(chunk, CHUNK_SIZE);
    chunk->next = NULL;
    pool_return_chunks(chunk);
}

void heap_free_large(Heap *heap, Block *block)
{
    unlink_block(block);
    heap->large_count--;
    heap->charged -= block->size;
    unpoison(block, block->size);
    pool_return_block(block, block->size);
}

/* ---- The account ---- */

static bool fits_under(const Heap *heap, size_t size, size_t bound)
{
    return heap->charged <= bound && size <= bound - heap->charged;
}

/* A collection's cost is in the cells that it marks, hardly in their bytes. So a heap that is mostly long
 * strings or buffers is collected often, and stays near its live size. Below a million cells the
 * allowance follows the square root of their number, as a few more megabytes there save much time. */
void heap_schedule(Heap *heap, size_t live_cells)
{
    heap->allocated = 0;
    size_t for_cells =
        MAX(live_cells * ALLOWANCE_PER_CELL, (size_t)sqrt((double)live_cells) * ALLOWANCE_PER_ROOT);
    heap->allowance = MAX((size_t)LEAST_ALLOWANCE, for_cells + heap->live_bytes / 16);
}

void heap_expect(Vm *vm, size_t size)
{
    Heap *heap = &vm->heap;
    /* Not a sum, so that a loop of such promises can't put collection off for ever. */
    heap->allowance = MAX(heap->allowance, LEAST_ALLOWANCE + size);
}

/* Collects if taking `size` more bytes calls for it, and says whether it did. */
static bool collect_if_due(Vm *vm, size_t size)
{
    Heap *heap = &vm->heap;
    bool at_cap = !fits_under(heap, size, heap->cap);
    if (!at_cap && heap->allocated + size <= heap->allowance)
        return false;
    heap_collect(vm);
    /* A run that lives this close to its cap would do little but collect. */
    if (at_cap && heap->live_bytes + heap->outside_bytes + vm->stack_bytes > heap->cap - heap->cap / 16)
        vm_stop(vm, STOP_MEMORY);
    return true;
}

static void require_room(Vm *vm, size_t size)
{
    if (!fits_under(&vm->heap, size, vm->heap.cap))
        vm_stop(vm, STOP_MEMORY);
}

void heap_charge(Vm *vm, size_t size)
{
    if (!fits_under(&vm->heap, size, vm->heap.cap))
        collect_if_due(vm, size);
    require_room(vm, size);
    add_charge(&vm->heap, size);
}

/* ---- Spans ---- */

static unsigned span_class(size_t size)
{
    return MIN(63U - (unsigned)__builtin_clzll(size >> SMALLEST_SPAN_LOG2 | 1), SPAN_CLASSES - 1U);
}

static void heap_add_span(Heap *heap, char *start, size_t size)
{
    Span *span = (Span *)start;
    poison(start, size);
    unpoison(start, MIN(size, sizeof(Span)));
    span->cell = (Cell){ .kind = KIND_FREE, .granules = (uint16_t)(size / GRANULE) };
    if (size >> SMALLEST_SPAN_LOG2) {
        Span **list = &heap->spans[span_class(size)];
        span->next = *list;
        *list = span;
    }
}

void heap_retire_span(Heap *heap)
{
    if (heap->next != heap->span_end)
        heap_add_span(heap, heap->next, (size_t)(heap->span_end - heap->next));
    heap->next = heap->limit = heap->span_end = NULL;
}

static bool open_span(Heap *heap, size_t size)
{
    for (unsigned class = span_class(size); class < SPAN_CLASSES; class++) {
        Span **list = &heap->spans[class];
        Span *span = *list;
        if (span && cell_size(&span->cell) >= size) {
            *list = span->next;
            heap->next = heap->limit = (char *)span;
            heap->span_end = heap->next + cell_size(&span->cell);
            return true;
        }
    }
    return false;
}

/* The first bit from `bit` on that has the wanted state, or CHUNK_GRANULES. */
static size_t next_bit(const uint64_t *bitmap, size_t bit, bool wanted)
{
    while (bit < CHUNK_GRANULES) {
        uint64_t word = (wanted ? bitmap[bit / 64] : ~bitmap[bit / 64]) >> (bit % 64);
        if (word)
            return bit + (size_t)__builtin_ctzll(word);
        bit = (bit | 63) + 1;
    }
    return CHUNK_GRANULES;
}

/* Sweeping writes to each free span, so doing it just before they are used brings them into the cache once.
 */
static void sweep_next_chunk(Vm *vm)
{
    Heap *heap = &vm->heap;
    Chunk *chunk = heap->unswept;
    heap->unswept = chunk->next;
    size_t start = granule_of(chunk + 1);
    while ((start = next_bit(chunk->marks, start, false)) < CHUNK_GRANULES) {
        size_t end = next_bit(chunk->marks, start, true);
        heap_add_span(heap, (char *)chunk + start * GRANULE, (end - start) * GRANULE);
        start = end;
    }
    spend_fuel(vm, CHUNK_GRANULES);
}

void heap_finish_sweeping(Vm *vm)
{
    while (vm->heap.unswept)
        sweep_next_chunk(vm);
}

static bool reuse_span(Vm *vm, size_t size)
{
    while (!open_span(&vm->heap, size)) {
        if (!vm->heap.unswept)
            return false;
        sweep_next_chunk(vm);
    }
    return true;
}

static void find_span(Vm *vm, size_t size)
{
    Heap *heap = &vm->heap;
    heap_retire_span(heap);
    if (reuse_span(vm, size) || (collect_if_due(vm, CHUNK_SIZE) && reuse_span(vm, size)))
        return;
    require_room(vm, CHUNK_SIZE);
    Chunk *chunk = pool_take_chunk(heap->chunk_count > 1);
    if (!chunk)
        vm_stop(vm, STOP_MEMORY);
    open_chunk(heap, chunk);
}

/* ---- Cells ---- */

static Cell *allocate_large(Vm *vm, CellKind kind, size_t size)
{
    Heap *heap = &vm->heap;
    if (size > heap->cap || size > SIZE_MAX / 4)
        vm_stop(vm, STOP_MEMORY);
    size = round_up(size, GRANULE);
    size_t block_size = pool_block_size(sizeof(Block) + size);
    collect_if_due(vm, block_size);
    require_room(vm, block_size);
    bool zeroed = false;
    Block *block = pool_take_block(block_size, &zeroed);
    if (!block)
        vm_stop(vm, STOP_MEMORY);
    link_block(&heap->large_cells, block, block_size);
    block->cell_size = size;
    heap->large_count++;
    heap->allocated += block_size;
    add_charge(heap, block_size);

    Cell *cell = (Cell *)(block + 1);
    poison((char *)cell + size, block_size - sizeof(Block) - size);
    if (zeroed)
        spend_fuel(vm, size);
    else
        meter_fill(&vm->meter, cell, 0, size);
    cell->kind = (uint8_t)kind;
    return cell;
}

Cell *heap_allocate_slowly(Vm *vm, CellKind kind, size_t size)
{
    Heap *heap = &vm->heap;
    if (unlikely(heap->stress_interval) && ++heap->stress_countdown >= heap->stress_interval) {
        heap->stress_countdown = 0;
        heap_collect(vm);
    }
    if (size > LARGEST_SMALL_CELL)
        return allocate_large(vm, kind, size);

    size = round_up(size, GRANULE);
    if (size > (size_t)(heap->span_end - heap->next))
        find_span(vm, size);
    size_t wanted = unlikely(heap->stress_interval) ? size : MAX(size, (size_t)ZEROED_PIECE);
    char *end = heap->next + MIN(wanted, (size_t)(heap->span_end - heap->next));
    size_t fresh = (size_t)(end - heap->limit);
    unpoison(heap->limit, fresh);
    memset(heap->limit, 0, fresh);
    heap->limit = end;
    heap->allocated += fresh;

    Cell *cell = (Cell *)heap->next;
    heap->next += size;
    *cell = (Cell){ .kind = (uint8_t)kind, .granules = (uint16_t)(size / GRANULE) };
    spend_fuel(vm, FUEL_PER_STEP + fresh / BYTES_PER_FUEL);
    return cell;
}

void heap_release(Vm *vm, void *cell)
{
    vm->heap.allocated -= MIN(vm->heap.allocated, cell_size(cell));
    if (((Cell *)cell)->granules == 0)
        heap_free_large(&vm->heap, block_of(cell));
    else
        heap_add_span(&vm->heap, cell, cell_size(cell));
}

void heap_shrink(Vm *vm, void *cell, size_t size)
{
    Cell *header = cell;
    size = round_up(size, GRANULE);
    if (header->granules == 0 || size >= cell_size(header))
        return;
    char *tail = (char *)cell + size;
    size_t tail_size = cell_size(header) - size;
    header->granules = (uint16_t)(size / GRANULE);
    if (tail + tail_size == vm->heap.next && !vm->heap.stress_interval)
        vm->heap.next = memset(tail, 0, tail_size);
    else
        heap_add_span(&vm->heap, tail, tail_size);
}

void list_reserve(Vm *vm, ValueList *list, size_t extra)
{
    if (extra <= list->capacity - list->count)
        return;
    if (extra > INT32_MAX - list->count)
        vm_stop(vm, STOP_MEMORY);
    size_t capacity = MIN(MAX(list->count + extra, (size_t)list->capacity * 2 + 8), (size_t)INT32_MAX);
    Vector *vector = vector_new(vm, capacity);
    meter_move(&vm->meter, vector->values, list->values, list->count * sizeof(Value));
    list->values = vector->values;
    list->capacity = (uint32_t)capacity;
}

/* ---- Memory outside the heap ---- */

void *heap_take_outside(Vm *vm, size_t size)
{
    Heap *heap = &vm->heap;
    if (size > heap->cap || size > SIZE_MAX / 4)
        return NULL;
    size += sizeof(Block);
    bool pooled = size >= SMALLEST_POOLED;
    size = pooled ? pool_block_size(size) : size;
    /* What the heap holds may be garbage, so only the next entry can judge the whole. */
    if (heap->outside_bytes + size > heap->cap)
        return NULL;
    bool zeroed = false;
    Block *block = pooled ? pool_take_block(size, &zeroed) : malloc(size);
    if (!block)
        return NULL;
    link_block(&heap->outside, block, size);
    heap->outside_bytes += size;

    add_charge(heap, size);
    return block + 1;
}

void heap_return_outside(Vm *vm, void *block)
{
    Heap *heap = &vm->heap;
    Block *header = block_of(block);
    unlink_block(header);
    heap->outside_bytes -= header->size;
    heap->charged -= header->size;

    if (header->size >= SMALLEST_POOLED)
        pool_return_block(header, header->size);
    else
        free(header);
}
