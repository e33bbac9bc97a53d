/* Finds the cell that an arbitrary word points into, for the length of one collection. */
#pragma once

#include "runtime/heap_layout.h"

typedef struct Regions {
    uintptr_t *table; /* open-addressed, by the CHUNK_SIZE windows that each chunk or block overlaps */
    size_t mask;
    uintptr_t lowest, highest;
} Regions;

/* The bytes that the heap's table needs. */
size_t regions_table_size(const Heap *heap);
/* Every chunk must be swept, and no span in use. */
Regions regions_index(Vm *vm, void *table);

/* NULL if the address is in no cell, and perhaps if its cell is marked already. */
Cell *regions_find_unmarked(Vm *vm, const Regions *regions, uintptr_t address);
