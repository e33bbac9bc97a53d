/* The header of everything in a run's heap, and the kinds of thing there are. */
#pragma once

#include "runtime/value.h"

typedef enum CellKind {
    KIND_FREE,
    KIND_BYTES,   /* holds no pointers */
    KIND_SCANNED, /* any word after the first may be a value, a pointer into a cell, or neither */
    KIND_VECTOR,
    /* A Vector of pairs, each a key (EMPTY, TOMBSTONE, an object or a symbol) and a value that lives only as
     * long as its key. The collector turns a dead pair into TOMBSTONE and EMPTY. */
    KIND_EPHEMERONS,
    KIND_STRING,
    KIND_SYMBOL,
    KIND_BIGINT,
    KIND_BOX,
    KIND_ACCESSOR,
    KIND_SHAPE,
    KIND_PROPERTY_TABLE,

    /* Objects. In all but the first three, what follows the Object is scanned like KIND_SCANNED, so a new
     * kind needs no code in the collector. */
    KIND_OBJECT,
    KIND_ARRAY,
    KIND_CLOSURE,
    KIND_NATIVE_FUNCTION,
    KIND_BOUND_FUNCTION,
    KIND_PROXY,
    KIND_ARGUMENTS,
    KIND_ERROR,
    KIND_BOOLEAN_OBJECT,
    KIND_NUMBER_OBJECT,
    KIND_STRING_OBJECT,
    KIND_SYMBOL_OBJECT,
    KIND_BIGINT_OBJECT,
    KIND_DATE,
    KIND_REGEXP,
    KIND_MAP,
    KIND_SET,
    KIND_WEAK_MAP,
    KIND_WEAK_SET,
    KIND_ARRAY_BUFFER,
    KIND_TYPED_ARRAY,
    KIND_DATA_VIEW,
    KIND_PROMISE,
    KIND_GENERATOR,
    KIND_ASYNC_GENERATOR,
    KIND_ARRAY_ITERATOR,
    KIND_STRING_ITERATOR,
    KIND_MAP_ITERATOR,
    KIND_SET_ITERATOR,
    KIND_REGEXP_ITERATOR,
    KIND_ITERATOR_HELPER,
    KIND_NAMESPACE,
    KIND_RAW_JSON,
    KIND_BRANDED, /* every other class: see Branded in object.h */
} CellKind;

enum {
    /* Outside every heap, and shared by all runs. The other flags belong to the cell's kind. */
    CELL_STATIC = 0x80,
    GRANULE = 8,
};

typedef struct Cell {
    uint8_t kind;
    uint8_t flags;
    uint16_t granules; /* the whole size; 0 in a large cell, which has pages of its own */
} Cell;

/* Values that start EMPTY. A pointer to any of them keeps the vector alive. */
typedef struct Vector {
    Cell cell;
    uint32_t capacity;
    Value values[];
} Vector;

/* A variable that closures share. */
typedef struct Box {
    Cell cell;
    Value value;
} Box;
