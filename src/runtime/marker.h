/* Marks all that can be reached from a collection's roots.
 *
 * The commonest kinds of cell are traced precisely. The roots and all other cells are scanned: a word counts
 * if it points into a cell.
 */
#pragma once

#include "runtime/regions.h"

enum {
    MARK_STACK_CAPACITY = 24 * 1024,
    EDGE_CAPACITY = 32 * 1024,
    RECENT_EDGES = 512,
};

/* A marked cell to trace. Long rows of values are taken a piece at a time, from `resume_at`. */
typedef struct Work {
    Cell *cell;
    size_t resume_at;
} Work;

/* Its pages become resident only as far as they are needed. */
typedef struct MarkerStacks {
    Work marked[MARK_STACK_CAPACITY];
    Cell *edges[EDGE_CAPACITY];
} MarkerStacks;

typedef struct Marker {
    Vm *vm;
    Regions regions;
    Work *stack;
    size_t depth;
    Cell **edges, **edges_end;
    /* These need no edge again. Records tend to share their shape, and many of their strings. */
    const Shape *last_shape;
    Value recent[RECENT_EDGES];
    size_t cell_count; /* marked: a measure of the work */
    bool overflowed;
    bool saw_ephemerons;
} Marker;

/* Clears every mark. */
void marker_start(Marker *marker, Vm *vm, Regions regions, MarkerStacks *stacks);

/* `or_just_past` also keeps a cell that a word points just past. That is for the native stack alone: in the
 * heap it would tie each cell to its dead neighbour. */
void marker_scan_roots(Marker *marker, const char *start, const char *end, bool or_just_past);

/* Afterwards a pair of a weak table is dead if it has a number in place of its key. */
void marker_finish(Marker *marker);
