/* A collection: mark from the roots, clear the weak tables, and give back what is wholly dead.
 *
 * Marks live in a bitmap beside each chunk, and cover a cell's whole extent, so sweeping reads no cell: each
 * run of clear bits is a free span, which the allocator takes when it needs it. A collection polls like any
 * other loop.
 */
#include "runtime/call.h"
#include "runtime/marker.h"

bool heap_is_live(const void *cell)
{
    const Cell *header = cell;
    if (header->flags & CELL_STATIC)
        return true;
    return header->granules ? bit_is_set(chunk_of(cell)->marks, granule_of(cell)) : block_of(cell)->marked;
}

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
        spend_fuel(vm, chunk->has_ephemerons ? CHUNK_GRANULES : FUEL_PER_STEP);
        for (Cell *cell = chunk->has_ephemerons ? first_cell(chunk) : NULL; cell; cell = next_cell(cell))
            clear_dead_pairs(vm, cell);
    }
    for (Block *block = vm->heap.large_cells; block; block = block->next) {
        spend_fuel(vm, FUEL_PER_STEP);
        clear_dead_pairs(vm, (Cell *)(block + 1));
    }
}

static void mark_roots(Marker *marker, const char *stack_pointer)
{
    Vm *vm = marker->vm;
    Cell *own = vm_cell(vm);
    marker_scan_roots(marker, (char *)&own, (char *)(&own + 1), false);
    marker_scan_roots(marker, (char *)&vm->exception, (char *)own + cell_size(own), false);
    marker_scan_roots(marker, stack_pointer, fiber_stack_top(vm->fiber), true);
    Frame *outermost = fiber_side_area(vm->fiber);
    marker_scan_roots(marker, (char *)outermost, (char *)(vm->frame + 1), false);
    marker_scan_roots(marker, (char *)outermost->registers, (char *)(vm->frame->top + CALL_HEADROOM), false);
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
    vm->shared_cache = NULL;
    heap_finish_sweeping(vm);
    heap_retire_span(heap);
    memset(heap->spans, 0, sizeof heap->spans);

    bool zeroed = false;
    heap->workspace_size = pool_block_size(sizeof(MarkerStacks) + regions_table_size(heap));
    MarkerStacks *stacks = heap->workspace = pool_take_block(heap->workspace_size, &zeroed);
    if (!stacks)
        vm_stop(vm, STOP_MEMORY);
    Marker marker;
    marker_start(&marker, vm, regions_index(vm, stacks + 1), stacks);
    mark_roots(&marker, __builtin_frame_address(0));
    marker_finish(&marker);
    pool_return_block(stacks, heap->workspace_size);
    heap->workspace = NULL;

    if (marker.saw_ephemerons)
        sweep_ephemerons(vm);
    atoms_sweep(vm);
    shapes_sweep(vm);
    sweep(vm);
    heap->collections++;
    heap_schedule(heap, marker.cell_count);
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
