#include "runtime/object_storage.h"

#include "runtime/builtin.h"

enum {
    MOST_EXPECTED_SLOTS = 48
};

/* The epoch sticks at its maximum, and caches then stop remembering what depends on it. */
static void note_shape_change(Vm *vm, const Object *object)
{
    if (unlikely(object->cell.flags & OBJECT_PROTOTYPE) && vm->prototype_epoch < LAST_EPOCH)
        vm->prototype_epoch++;
}

static void trip_guards(Vm *vm, const Object *object, bool may_inherit_indices)
{
    const BuiltinObject *builtin = object->shape->builtin;
    if (!builtin)
        return;
    vm->modified |= builtin->guards;
    if (may_inherit_indices && (builtin == &object_prototype_builtin || builtin == &array_prototype_builtin))
        vm->modified |= GUARD_INDEXED_PROTOTYPE;
}

Shape *storage_own_shape(Vm *vm, Object *object)
{
    note_shape_change(vm, object);
    Shape *shape = object->shape;
    if (shape_is_shared(shape))
        object->shape = shape_copy_unique(vm, shape);
    else if (shape->cell.flags & SHAPE_OBSERVED)
        object->shape = shape_clone(vm, shape);
    return object->shape;
}

static void resize_slots(Vm *vm, Object *object, uint32_t capacity, uint32_t kept)
{
    Vector *vector = vector_new(vm, capacity);
    meter_move(&vm->meter, vector->values, object->slots, kept * sizeof(Value));
    object->slots = vector->values;
    object->slot_capacity = capacity;
}

void storage_grow(Vm *vm, Object *object)
{
    Shape *shape = object->shape;
    uint32_t count = shape->count;
    if (shape_is_shared(shape) && count < MOST_EXPECTED_SLOTS) {
        while (shape->parent)
            shape = shape->parent;
        shape->expected_slots = (uint16_t)MAX(shape->expected_slots, count + 1);
    }
    resize_slots(vm, object, MAX(count * 2, 4U), count);
}

static ALWAYS_INLINE void append(Vm *vm, Object *object, Key key, Value value, uint8_t attributes)
{
    Shape *shape = object->shape;
    uint32_t slot = shape->count;
    if (slot >= object->slot_capacity)
        storage_grow(vm, object);
    if (!shape_is_shared(shape)) {
        shape_append(vm, shape, key, attributes);
    } else if (slot < MAX_SHARED_PROPERTIES && !is_index_key(key)) {
        object->shape = shape_extend(vm, shape, key, attributes);
    } else {
        object->shape = shape_copy_unique(vm, shape);
        shape_append(vm, object->shape, key, attributes);
    }
    object->slots[slot] = value;
}

void lazy_add(Vm *vm, Object *object, Key key, Value value, uint8_t attributes)
{
    append(vm, object, key, value, attributes);
}

/* Native code looks up only indices, well-known symbols and static atoms, so no other key can mislead it. */
static bool is_watched_key(Key key)
{
    return is_index_key(key) || (((const Cell *)(key & ~(Key)TAG_BITS))->flags & CELL_STATIC);
}

void object_add(Vm *vm, Object *object, Key key, Value value, uint8_t attributes)
{
    if (unlikely(object->shape->lazy) && !object->shape->lazy->allows_additions)
        object_materialize(vm, object);
    if (likely(shape_is_shared(object->shape))) {
        note_shape_change(vm, object);
    } else if (storage_own_shape(vm, object)->builtin && is_watched_key(key)) {
        trip_guards(vm, object, is_index_key(key));
    }
    append(vm, object, key, value, attributes);
}

void object_put(Vm *vm, Object *object, Key key, Value value, uint8_t attributes)
{
    if (storage_find(vm, object, key) == NOT_FOUND)
        object_add(vm, object, key, value, attributes);
    else
        storage_replace(vm, object, key, value, attributes);
}

void object_reshape(Vm *vm, Object *object, Shape *shape)
{
    note_shape_change(vm, object);
    if (shape->count > object->slot_capacity)
        resize_slots(vm, object, shape->count, 0);
    else
        meter_fill(&vm->meter, object->slots, 0, object->slot_capacity * sizeof(Value));
    object->shape = shape;
}

static uint8_t restricted(Key key, uint8_t attributes, uint8_t removed)
{
    return is_private_key(key) ? attributes : (uint8_t)(attributes & ~removed);
}

/* The shared shape that has the same keys under another prototype, less some attributes. */
static Shape *replay(Vm *vm, const Shape *shape, Object *prototype, uint8_t removed)
{
    Shape *result = shape_root(vm, (CellKind)shape->kind, prototype, shape->exotic, NULL);
    spend_fuel(vm, (size_t)shape->count * FUEL_PER_STEP);
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        Key key = shape_key(shape, slot);
        result = shape_extend(vm, result, key, restricted(key, shape_attributes(shape, slot), removed));
    }
    return result;
}

/* A builtin's lazy properties are made from its table and from each other, so all are made before one
 * changes. */
static uint32_t slot_to_change(Vm *vm, Object *object, Key key)
{
    int32_t slot = shape_find(object->shape, key);
    if (shape_attributes(object->shape, (uint32_t)slot) & PROPERTY_BUILTIN) {
        object_materialize(vm, object);
        trip_guards(vm, object, false);
        slot = shape_find(object->shape, key);
    }
    return (uint32_t)slot;
}

void storage_replace(Vm *vm, Object *object, Key key, Value value, uint8_t attributes)
{
    uint32_t slot = slot_to_change(vm, object, key);
    attributes &= (uint8_t)~PROPERTY_BUILTIN;
    if (attributes != shape_attributes(object->shape, slot)) {
        object_materialize(vm, object);
        slot = (uint32_t)shape_find(object->shape, key);
        shape_set_attributes(storage_own_shape(vm, object), slot, attributes);
    }
    object->slots[slot] = value;
}

static void compact(Vm *vm, Object *object)
{
    const Shape *old = object->shape;
    Shape *shape = shape_clone(vm, old);
    shape->count = 0;
    shape->table = NULL;
    Vector *vector = vector_new(vm, (size_t)(old->count - old->table->deleted) * 2 + 2);
    for (uint32_t slot = 0; slot < old->count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (shape_key(old, slot) == EMPTY)
            continue;
        vector->values[shape->count] = object->slots[slot];
        shape_append(vm, shape, shape_key(old, slot), shape_attributes(old, slot));
    }
    object->shape = shape;
    object->slots = vector->values;
    object->slot_capacity = vector->capacity;
}

void storage_remove(Vm *vm, Object *object, Key key)
{
    object_materialize(vm, object);
    uint32_t slot = slot_to_change(vm, object, key);
    Shape *shape = object->shape;
    if (shape_is_shared(shape) && slot + 1 == shape->count && shape->parent->count == slot) {
        note_shape_change(vm, object);
        object->shape = shape->parent;
        object->slots[slot] = EMPTY;
        return;
    }
    PropertyTable *table = storage_own_shape(vm, object)->table;
    table->keys[slot] = EMPTY;
    table->attributes[slot] = 0;
    object->slots[slot] = EMPTY;
    if (++table->deleted > 4 + table->count / 2)
        compact(vm, object);
}

void storage_set_prototype(Vm *vm, Object *object, Object *prototype)
{
    object_materialize(vm, object);
    trip_guards(vm, object, true);
    if (shape_is_shared(object->shape)) {
        note_shape_change(vm, object);
        object->shape = replay(vm, object->shape, prototype, 0);
        return;
    }
    storage_own_shape(vm, object)->prototype = prototype;
    if (prototype)
        prototype->cell.flags |= OBJECT_PROTOTYPE;
}

void storage_restrict(Vm *vm, Object *object, uint8_t removed)
{
    object_materialize(vm, object);
    Shape *shape = object->shape;
    if (shape_is_shared(shape)) {
        note_shape_change(vm, object);
        object->shape = shape_close(vm, removed ? replay(vm, shape, shape->prototype, removed) : shape);
        return;
    }
    shape = storage_own_shape(vm, object);
    shape->cell.flags |= SHAPE_NOT_EXTENSIBLE;
    for (uint32_t slot = 0; removed && slot < shape->count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = shape_key(shape, slot);
        if (key != EMPTY)
            shape_set_attributes(shape, slot, restricted(key, shape_attributes(shape, slot), removed));
    }
}

Value accessor_new(Vm *vm, Value getter, Value setter)
{
    Accessor *accessor = heap_allocate(vm, KIND_ACCESSOR, sizeof(Accessor));
    accessor->getter = getter;
    accessor->setter = setter;
    return internal_value(accessor);
}
