/* Shapes: which key an object keeps in which slot, and its prototype.
 *
 * Objects of one kind and prototype that gained the same keys in the same order share an immutable shape, so
 * one comparison tells a cache all of that. A chain of such shapes shares one table, each using a prefix.
 * An object that has many keys, has index keys or has lost a key owns a unique shape, which changes in place
 * until a cache remembers it, and is then replaced at its next change.
 */
#pragma once

#include "runtime/heap.h"

enum {
    PROPERTY_WRITABLE = 1,
    PROPERTY_ENUMERABLE = 2,
    PROPERTY_CONFIGURABLE = 4,
    PROPERTY_ACCESSOR = 8, /* the slot holds an Accessor */
    PROPERTY_BUILTIN =
        16, /* still as a builtin's table made it, so changing it must set the table's guards */

    PROPERTY_PLAIN = PROPERTY_WRITABLE | PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE,
    PROPERTY_HIDDEN = PROPERTY_WRITABLE | PROPERTY_CONFIGURABLE,
};

typedef struct Accessor {
    Cell cell;
    Value getter, setter; /* functions, or undefined */
} Accessor;

/* Entry N describes slot N. A deleted entry, which only a unique shape has, has the key EMPTY. */
typedef struct PropertyTable {
    Cell cell;
    uint32_t count, capacity;
    uint32_t deleted;
    uint32_t index_mask; /* 0 while the table is small enough to search in order */
    uint32_t *index;     /* within this cell, as is `attributes` */
    uint8_t *attributes;
    Key keys[];
} PropertyTable;

enum {
    SHAPE_UNIQUE = 1,
    SHAPE_OBSERVED = 2,
    SHAPE_NOT_EXTENSIBLE = 4,
    SHAPE_HAS_INDICES = 8,
    /* Some key is not a string, or some property not enumerable or an accessor. Without this,
     * SHAPE_HAS_INDICES, `lazy` and `exotic`, the entries that aren't deleted are exactly what
     * Object.entries() gives. */
    SHAPE_IRREGULAR = 16,
    SHAPE_RESTRICTED = 32, /* some property is not writable or not configurable */
    SHAPE_HAS_ENUMERABLE = 64,
};

typedef struct Exotic Exotic;
typedef struct Laziness Laziness;

struct Shape {
    Cell cell;
    uint32_t count; /* entries of the table that are this shape's */
    Object *prototype;
    PropertyTable *table; /* NULL while there are none */
    const Exotic *exotic; /* replaces some of the ordinary behaviour: see object.h */
    const Laziness *lazy; /* some own properties are not in the table yet: see lazy.h */
    const BuiltinObject *builtin;
    Shape *parent;
    Shape *last_child;       /* weak */
    Vector *memo;            /* what others have worked out about a shared shape: see shape_memo() */
    uint16_t expected_slots; /* in a root: how many properties its objects tend to get */
    uint16_t lazy_misses;
    uint8_t kind;
};

enum {
    MAX_SHARED_PROPERTIES = 128,
    NOT_FOUND = -1
};

/* The shared shape without properties. `exotic` and `lazy` may be NULL. */
Shape *shape_root(Vm *vm, CellKind kind, Object *prototype, const Exotic *exotic, const Laziness *lazy);

/* The shared shape that has one more property. `shape` is shared and has fewer than MAX_SHARED_PROPERTIES,
 * and `key` is no index and not among them. */
Shape *shape_extend(Vm *vm, Shape *shape, Key key, uint8_t attributes);

/* The same shape, but that it can't be extended. `shape` is shared. */
Shape *shape_close(Vm *vm, Shape *shape);

/* Another shape that uses the same table, and that no cache knows. */
Shape *shape_clone(Vm *vm, const Shape *original);

/* A unique shape with the same properties in the same slots, and a table of its own. */
Shape *shape_copy_unique(Vm *vm, const Shape *shape);

/* A unique shape without properties. */
Shape *shape_new_unique(Vm *vm, CellKind kind, Object *prototype);

/* Adds a last entry to a unique shape, in place. */
void shape_append(Vm *vm, Shape *shape, Key key, uint8_t attributes);

/* Changes an entry of a unique shape, in place. */
void shape_set_attributes(Shape *shape, uint32_t slot, uint8_t attributes);

int32_t shape_find_hashed(const Shape *shape, Key key);

/* The slot of `key`, or NOT_FOUND. It knows nothing of laziness. */
static inline int32_t shape_find(const Shape *shape, Key key)
{
    if (shape->count > 8)
        return shape_find_hashed(shape, key);
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        if (shape->table->keys[slot] == key)
            return (int32_t)slot;
    }
    return NOT_FOUND;
}

static inline Key shape_key(const Shape *shape, uint32_t slot)
{
    return shape->table->keys[slot];
}

static inline uint8_t shape_attributes(const Shape *shape, uint32_t slot)
{
    return shape->table->attributes[slot];
}

/* Whether walking the slots, less those whose key is EMPTY, gives the object's enumerable own properties, all
 * of them data under string keys, in the right order, and it has no others. */
static inline bool shape_is_record(const Shape *shape)
{
    return !(shape->cell.flags & (SHAPE_IRREGULAR | SHAPE_HAS_INDICES)) && !shape->exotic && !shape->lazy;
}

static inline bool shape_is_shared(const Shape *shape)
{
    return !(shape->cell.flags & SHAPE_UNIQUE);
}

typedef enum ShapeMemo {
    MEMO_JSON_WRITER,
    MEMO_JSON_READER,
    MEMO_COUNT,
} ShapeMemo;

/* A traced place, EMPTY at first, that lives as long as the shared `shape`. */
Value *shape_memo(Vm *vm, Shape *shape, ShapeMemo which);

/* Called by the collector, after marking. */
void shapes_sweep(Vm *vm);
