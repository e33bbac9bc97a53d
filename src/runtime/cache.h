/* Inline caches: what an instruction has learnt about the shapes that it meets.
 *
 * A cache has two entries. The first is for an own property, and holds for as long as the shape is the same.
 * The second also depends on the prototypes, and so on `Vm.prototype_epoch`. Behind them is one table for the
 * whole run, keyed by shape and key, which serves the instructions that meet many shapes.
 */
#pragma once

#include "runtime/call.h"

struct Cache {
    Shape *own;
    Shape *other;
    union {
        Object
            *holder; /* reading: where `other_slot` is, or NULL for the object itself. Globals: the scope. */
        Shape *next; /* writing: the shape after `other_slot` has been added */
    };
    Key key;        /* EMPTY until the first miss */
    uint32_t epoch; /* inverted if `other_slot` holds an accessor */
    uint16_t own_slot, other_slot;
};

/* A routine's caches, with one to spare, so that a pointer to them is always one into the cell. */
typedef struct CacheBlock {
    Cell cell;
    Value *constants; /* the unit's */
    Cache caches[];
} CacheBlock;

static inline Value *constants_beside(const Cache *caches)
{
    return ((const CacheBlock *)((const char *)caches - offsetof(CacheBlock, caches)))->constants;
}

/* The key of a cache of the running function. */
Key cache_key_slowly(Vm *vm, Cache *cache);

static inline Key cache_key(Vm *vm, Cache *cache)
{
    return likely(cache->key != EMPTY) ? cache->key : cache_key_slowly(vm, cache);
}

/* Lets a cache remember this shape, if the slot fits in one. */
static inline bool observe(Shape *shape, uint32_t slot)
{
    if (slot > UINT16_MAX)
        return false;
    shape->cell.flags |= SHAPE_OBSERVED;
    return true;
}

/* The property's value if the cache knows this shape; else EMPTY. `object` is NULL for a primitive. */
static ALWAYS_INLINE Value cache_read_other(const Vm *vm, const Cache *cache, const Shape *shape,
                                            const Object *object)
{
    if (unlikely(shape != cache->other || cache->epoch != vm->prototype_epoch))
        return EMPTY;
    return (cache->holder ? cache->holder : object)->slots[cache->other_slot];
}

/* The property's getter if the cache knows that it has one; else EMPTY. */
static ALWAYS_INLINE Value cache_getter(const Vm *vm, const Cache *cache, const Object *object)
{
    if (object->shape != cache->other || cache->epoch != ~vm->prototype_epoch)
        return EMPTY;
    return ((const Accessor *)as_internal((cache->holder ? cache->holder : object)->slots[cache->other_slot]))
        ->getter;
}

/* Stores or adds the property if the cache knows how, and says whether it did. */
static ALWAYS_INLINE bool cache_write(const Vm *vm, const Cache *cache, Object *object, Value value)
{
    if (object->shape == cache->own) {
        object->slots[cache->own_slot] = value;
        return true;
    }
    if (unlikely(object->shape != cache->other || cache->epoch != vm->prototype_epoch ||
                 cache->other_slot >= object->slot_capacity || (object->cell.flags & OBJECT_PROTOTYPE)))
        return false;
    object->slots[cache->other_slot] = value;
    object->shape = cache->next;
    return true;
}

/* The instructions in full. Each fills the cache if it can. */
CHECKED Value get_field(Vm *vm, Value base, Cache *cache);
CHECKED Value get_super_field(Vm *vm, Value base, Cache *cache, Value receiver);
CHECKED bool set_field(Vm *vm, Value base, Cache *cache, Value value);
CHECKED bool define_field(Vm *vm, Object *object, Cache *cache, Value value);
CHECKED Value get_private(Vm *vm, Value base, Key name, Cache *cache);
CHECKED bool set_private(Vm *vm, Value base, Key name, Cache *cache, Value value);
CHECKED bool define_private(Vm *vm, Object *object, Key name, Cache *cache, Value value);
CHECKED Value has_private(Vm *vm, Value base, Key name);
