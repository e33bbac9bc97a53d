/* Allocation and collection for one run.
 *
 * Cells never move, and the collector scans the run's stacks, so a pointer or value in a local variable keeps
 * its cell alive, and so does a pointer into the cell. New cells are zeroed.
 *
 * Every byte counts against the run's limit. An allocation that doesn't fit, even after a full collection,
 * stops the run and doesn't return, so callers never check for NULL. Allocation spends fuel.
 */
#pragma once

#include "runtime/vm.h"

enum {
    LARGEST_SMALL_CELL = 15 * 1024
};

Cell *heap_allocate_slowly(Vm *vm, CellKind kind, size_t size);

/* `size` includes the Cell. */
static ALWAYS_INLINE void *heap_allocate(Vm *vm, CellKind kind, size_t size)
{
    char *next = vm->heap.next;
    if (unlikely(size > LARGEST_SMALL_CELL))
        return heap_allocate_slowly(vm, kind, size);
    size = round_up(size, GRANULE);
    if (unlikely(size > (size_t)(vm->heap.limit - next)))
        return heap_allocate_slowly(vm, kind, size);
    vm->heap.next = next + size;
    *(Cell *)next = (Cell){ .kind = (uint8_t)kind, .granules = (uint16_t)(size / GRANULE) };
    return next;
}

/* For a struct that starts with a Cell, and whose other members may be values or pointers. */
#define NEW_RECORD(vm, Type) ((Type *)heap_allocate(vm, KIND_SCANNED, sizeof(Type)))

static inline Vector *vector_new(Vm *vm, size_t capacity)
{
    Vector *vector = heap_allocate(vm, KIND_VECTOR, sizeof(Vector) + capacity * sizeof(Value));
    vector->capacity = (uint32_t)capacity;
    return vector;
}

static inline Box *box_new(Vm *vm, Value value)
{
    Box *box = heap_allocate(vm, KIND_BOX, sizeof(Box));
    box->value = value;
    return box;
}

/* Optional: gives back a cell that nothing will use again, nor trace precisely. */
void heap_release(Vm *vm, void *cell);

/* Gives back the end of a cell that holds no pointers. `size` includes the Cell. */
void heap_shrink(Vm *vm, void *cell, size_t size);

/* Makes a small cell at least `size` bytes, if it is already or if it was the last to be allocated. */
static inline bool heap_extend(Vm *vm, void *cell, size_t size)
{
    Cell *header = cell;
    size_t present = (size_t)header->granules * GRANULE;
    if (size <= present)
        return true;
    size = round_up(size, GRANULE);
    if ((char *)cell + present != vm->heap.next ||
        size - present > (size_t)(vm->heap.limit - vm->heap.next) || size > LARGEST_SMALL_CELL)
        return false;
    vm->heap.next = (char *)cell + size;
    header->granules = (uint16_t)(size / GRANULE);
    return true;
}

void heap_collect(Vm *vm);

/* Says that about this many bytes will be allocated and kept, so that collecting before then would be in
 * vain. */
void heap_expect(Vm *vm, size_t size);

/* While weak tables are swept: whether the cell survives this collection. */
bool heap_is_live(const void *cell);

/* Memory for use between steps, when the heap must not be touched: not zeroed, not collected, charged to the
 * run and freed with it. NULL if it can't fit under the limit. The next entry collects, and stops the run, if
 * need be. */
void *heap_take_outside(Vm *vm, size_t size);
void heap_return_outside(Vm *vm, void *block);

/* A list of values that only native code sees. Start one as `ValueList list = {};`. */
typedef struct ValueList {
    Value *values;
    uint32_t count, capacity;
} ValueList;

void list_reserve(Vm *vm, ValueList *list, size_t extra);

static inline void list_push(Vm *vm, ValueList *list, Value value)
{
    if (unlikely(list->count == list->capacity))
        list_reserve(vm, list, 1);
    list->values[list->count++] = value;
}
