/* How the heap is laid out. Only the allocator, the collector and the Vm's set-up know this.
 *
 * Small cells of all sizes sit side by side in aligned chunks. Apart from the span that is being allocated
 * from, a swept chunk is an unbroken row of cells and KIND_FREE spans, so it can be walked. A large cell has
 * a Block.
 */
#pragma once

#include "base/pool.h"
#include "runtime/heap.h"

#ifdef ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define poison(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define unpoison(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define poison(start, size) ((void)(start), (void)(size))
#define unpoison(start, size) ((void)(start), (void)(size))
#endif

enum {
    CHUNK_GRANULES = CHUNK_SIZE / GRANULE,
    BITMAP_WORDS = CHUNK_GRANULES / 64
};

/* All but `next` means something only during a collection, and `marks` until the chunk is swept. Both bitmaps
 * have a bit for each granule. */
struct Chunk {
    Chunk *next;
    bool has_starts, has_ephemerons;
    bool overflowed;               /* some marked cell has not been traced */
    uint64_t marks[BITMAP_WORDS];  /* the whole extent of each live cell */
    uint64_t starts[BITMAP_WORDS]; /* where each cell begins; worked out if an ambiguous word points here */
};

struct Block {
    Block *next, **link; /* `link` points to the pointer to this block */
    size_t size;         /* as charged */
    size_t cell_size;
    bool marked, overflowed;
};

struct Span {
    Cell cell;
    Span *next;
};

static inline Chunk *chunk_of(const void *cell)
{
    return (Chunk *)((uintptr_t)cell & ~(uintptr_t)(CHUNK_SIZE - 1));
}

static inline size_t granule_of(const void *cell)
{
    return ((uintptr_t)cell & (CHUNK_SIZE - 1)) / GRANULE;
}

static inline Block *block_of(const void *cell)
{
    return (Block *)cell - 1;
}

static inline size_t cell_size(const Cell *cell)
{
    return likely(cell->granules) ? (size_t)cell->granules * GRANULE : block_of(cell)->cell_size;
}

static inline bool bit_is_set(const uint64_t *bitmap, size_t bit)
{
    return (bitmap[bit / 64] >> (bit % 64)) & 1;
}

static inline Cell *first_cell(Chunk *chunk)
{
    return (Cell *)(chunk + 1);
}

static inline Cell *next_cell(Cell *cell)
{
    Cell *next = (Cell *)((char *)cell + (size_t)cell->granules * GRANULE);
    return granule_of(next) == 0 ? NULL : next;
}

/* A Vm, in the first cell of its first chunk, followed by the host's data. Both are zeroed. */
Vm *heap_create(size_t cap, size_t host_size);
void heap_destroy(Vm *vm);

/* The cell that holds the Vm. */
static inline Cell *vm_cell(Vm *vm)
{
    return (Cell *)((char *)vm - GRANULE);
}

/* Charges for memory that is in no cell. It may collect, and stops the run if there is no room. */
void heap_charge(Vm *vm, size_t size);

/* Makes the span in use an ordinary free one, so that every chunk can be walked. */
void heap_retire_span(Heap *heap);
void heap_free_large(Heap *heap, Block *block);
void heap_return_chunk(Heap *heap, Chunk *chunk);
/* Sweeps the chunks that the allocator has not needed since the last collection. */
void heap_finish_sweeping(Vm *vm);
/* Decides, after a collection that marked so many cells, when the next is due. */
void heap_schedule(Heap *heap, size_t live_cells);
