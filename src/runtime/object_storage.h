/* An object's own properties, as its shape and slots hold them. Nothing here runs script or knows of exotic
 * objects. Every change goes through these functions, which keep the caches and guards true. */
#pragma once

#include "runtime/lazy.h"

/* The slot of an own property, made now if it was lazy, or NOT_FOUND. */
static inline int32_t storage_find(Vm *vm, Object *object, Key key)
{
    int32_t slot = shape_find(object->shape, key);
    if (slot == NOT_FOUND && unlikely(object->shape->lazy) && !is_private_key(key)) {
        object->shape->lazy->make_one(vm, object, key);
        slot = shape_find(object->shape, key);
    }
    return slot;
}

/* Whether a store to such a property is no more than a write to its slot. */
static inline bool is_freely_writable(uint8_t attributes)
{
    return (attributes & (PROPERTY_WRITABLE | PROPERTY_BUILTIN)) == PROPERTY_WRITABLE;
}

/* Makes room for one more slot than the shape has. */
void storage_grow(Vm *vm, Object *object);

/* These two take a property that storage_find() has found. */
void storage_replace(Vm *vm, Object *object, Key key, Value value, uint8_t attributes);
void storage_remove(Vm *vm, Object *object, Key key);

void storage_set_prototype(Vm *vm, Object *object, Object *prototype);

/* Closes the object, and takes these attributes from all of its properties but the private ones. */
void storage_restrict(Vm *vm, Object *object, uint8_t removed);

/* Gives the object a unique shape that no cache knows, and that may be changed in place. */
Shape *storage_own_shape(Vm *vm, Object *object);

Value accessor_new(Vm *vm, Value getter, Value setter);

/* The exotic behaviour that applies to this key, or NULL. */
static inline const Exotic *exotic_for(Vm *vm, Object *object, Key key)
{
    const Exotic *exotic = object->shape->exotic;
    if (likely(!exotic) || !exotic->get_own)
        return NULL;
    return (!exotic->claims || exotic->claims(vm, object, key)) && !is_private_key(key) ? exotic : NULL;
}
