#include "runtime/regions.h"

enum {
    LARGE_REGION = 1 /* in a region's address: it is a Block */
};

static size_t region_slot(const Regions *regions, uintptr_t address)
{
    return (((address / CHUNK_SIZE) * UINT64_C(0x9E3779B97F4A7C15)) >> 32) & regions->mask;
}

static void add_region(Regions *regions, uintptr_t start, size_t size, uintptr_t tag)
{
    regions->lowest = MIN(regions->lowest, start);
    regions->highest = MAX(regions->highest, start + size);
    for (uintptr_t window = start & ~(uintptr_t)(CHUNK_SIZE - 1); window < start + size;
         window += CHUNK_SIZE) {
        size_t slot = region_slot(regions, window);
        while (regions->table[slot])
            slot = (slot + 1) & regions->mask;
        regions->table[slot] = start | tag;
    }
}

size_t regions_table_size(const Heap *heap)
{
    size_t windows = heap->charged / CHUNK_SIZE + heap->large_count * 2;
    size_t capacity = 16;
    while (capacity < windows * 2)
        capacity *= 2;
    return capacity * sizeof(uintptr_t);
}

Regions regions_index(Vm *vm, void *table)
{
    size_t size = regions_table_size(&vm->heap);
    Regions regions = { memset(table, 0, size), size / sizeof(uintptr_t) - 1, .lowest = UINTPTR_MAX };
    for (Chunk *chunk = vm->heap.chunks; chunk; chunk = chunk->next) {
        chunk->has_starts = false;
        add_region(&regions, (uintptr_t)chunk, CHUNK_SIZE, 0);
        spend_fuel(vm, BITMAP_WORDS);
    }
    for (Block *block = vm->heap.large_cells; block; block = block->next) {
        add_region(&regions, (uintptr_t)block, sizeof(Block) + block->cell_size, LARGE_REGION);
        spend_fuel(vm, BITMAP_WORDS);
    }
    return regions;
}

/* A chunk is walked at most once a collection. */
static Cell *cell_in_chunk(Vm *vm, Chunk *chunk, uintptr_t address)
{
    if (address < (uintptr_t)first_cell(chunk))
        return NULL;
    if (!chunk->has_starts) {
        memset(chunk->starts, 0, sizeof chunk->starts);
        for (Cell *cell = first_cell(chunk); cell; cell = next_cell(cell))
            chunk->starts[granule_of(cell) / 64] |= UINT64_C(1) << (granule_of(cell) % 64);
        chunk->has_starts = true;
        spend_fuel(vm, CHUNK_GRANULES);
    }
    size_t granule = granule_of((void *)address);
    size_t word = granule / 64;
    uint64_t bits = chunk->starts[word] & (UINT64_MAX >> (63 - granule % 64));
    while (!bits)
        bits = chunk->starts[--word];
    Cell *cell = (Cell *)((char *)chunk + (word * 64 + 63 - (size_t)__builtin_clzll(bits)) * GRANULE);
    return cell->kind == KIND_FREE ? NULL : cell;
}

Cell *regions_find_unmarked(Vm *vm, const Regions *regions, uintptr_t address)
{
    for (size_t slot = region_slot(regions, address); regions->table[slot];
         slot = (slot + 1) & regions->mask) {
        uintptr_t region = regions->table[slot];
        if (region & LARGE_REGION) {
            Block *block = (Block *)(region - LARGE_REGION);
            if (address - (uintptr_t)(block + 1) < block->cell_size)
                return (Cell *)(block + 1);
        } else if (address - region < CHUNK_SIZE) {
            Chunk *chunk = (Chunk *)region;
            return bit_is_set(chunk->marks, granule_of((void *)address)) ? NULL
                                                                         : cell_in_chunk(vm, chunk, address);
        }
    }
    return NULL;
}
