/* Objects whose properties are made when they are first touched: builtins, functions and datasets. */
#pragma once

#include "runtime/object.h"

/* Neither runs script. Both use lazy_add(), which tells no cache or guard, as nothing has changed for a
 * script. */
struct Laziness {
    /* `key` is not in the shape. If the object has it, adds it, and perhaps others. */
    void (*make_one)(Vm *vm, Object *object, Key key);
    /* Gives the object all of its properties, in their order, and a shape that is not lazy. */
    void (*make_all)(Vm *vm, Object *object);
    /* Whether new properties may be added while the object is lazy. make_all() then keeps them last. */
    bool allows_additions;
    /* Whether all objects of one lazy shape have the same keys, so that a cache may remember that one is
     * absent. */
    bool uniform;
};

void lazy_add(Vm *vm, Object *object, Key key, Value value, uint8_t attributes);

/* For make_all(): gives the object `shape`, and EMPTY slots for its properties, in place of those it had. */
void object_reshape(Vm *vm, Object *object, Shape *shape);

/* Needed only before reading a shape or an array's elements directly. */
static inline void object_materialize(Vm *vm, Object *object)
{
    if (unlikely(object->shape->lazy))
        object->shape->lazy->make_all(vm, object);
}
