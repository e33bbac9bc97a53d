/* Object's methods over whole sets of enumerable properties. A record's are read straight from its slots. */
#include "builtins/collections/collections.h"
#include "builtins/object/object.h"
#include "runtime/instructions.h"
#include "runtime/object_storage.h"

/* An object's own keys as they were at one moment. */
typedef struct Members {
    Object *object;
    const Key *keys;
    uint32_t count;
} Members;

static bool members_open(Vm *vm, Members *members, Value value)
{
    Object *object = to_object(vm, value);
    if (!object)
        return false;
    object_materialize(vm, object);
    const Shape *shape = object->shape;
    if (shape_is_record(shape) && shape_is_shared(shape)) {
        *members = (Members){ object, shape->count > 0 ? shape->table->keys : NULL, shape->count };
        return true;
    }
    ValueList keys = {};
    if (!object_own_keys(vm, object, &keys))
        return false;
    *members = (Members){ object, keys.values, keys.count };
    return true;
}

static NOINLINE Value enumerable_value(Vm *vm, Object *object, Key key)
{
    Descriptor descriptor;
    Answer found = object_get_own(vm, object, key, &descriptor);
    if (found != ANSWER_YES || !(descriptor.attributes & PROPERTY_ENUMERABLE))
        return found == ANSWER_THROWN ? THROWN : EMPTY;
    return descriptor.value != EMPTY && object->cell.kind != KIND_PROXY ? descriptor.value
                                                                        : object_get(vm, object, key);
}

/* Gives EMPTY if the property is not enumerable, or is there no longer. */
static inline Value member_value(Vm *vm, const Members *members, uint32_t index)
{
    spend_fuel(vm, FUEL_PER_STEP);
    const Shape *shape = members->object->shape;
    if (likely(shape_is_record(shape) && index < shape->count &&
               shape_key(shape, index) == members->keys[index]))
        return members->object->slots[index];
    return enumerable_value(vm, members->object, members->keys[index]);
}

static inline Value value_of_key(Vm *vm, Key key)
{
    return is_index_key(key) ? key_to_value(vm, key) : key;
}

Value array_from_keys(Vm *vm, const ValueList *keys)
{
    Array *array = array_new(vm, keys->count);
    for (uint32_t index = 0; index < keys->count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        array_push(vm, array, value_of_key(vm, keys->values[index]));
    }
    return object_value(array);
}

Value object_keys(Vm *vm, Args args)
{
    Object *object = to_object(vm, arg(args, 0));
    if (!object)
        return THROWN;
    const Shape *shape = object->shape;
    if (shape_is_record(shape) && shape->count > 0 && (shape_is_shared(shape) || shape->table->deleted == 0))
        return object_value(array_from_values(vm, shape->table->keys, shape->count));
    ValueList keys = {};
    return enumerable_own_keys(vm, object, &keys) ? array_from_keys(vm, &keys) : THROWN;
}

/* EnumerableOwnProperties: an array of what `make` gives for each. */
static ALWAYS_INLINE Value collect_members(Vm *vm, Value source, Value (*make)(Vm *vm, Key key, Value value))
{
    Members members;
    if (!members_open(vm, &members, source))
        return THROWN;
    Array *array = array_new(vm, members.count);
    for (uint32_t index = 0; index < members.count; index++) {
        Value value = is_symbol(members.keys[index]) ? EMPTY : member_value(vm, &members, index);
        if (is_thrown(value))
            return THROWN;
        if (value != EMPTY)
            array_push(vm, array, make(vm, members.keys[index], value));
    }
    return object_value(array);
}

static inline Value make_value(UNUSED Vm *vm, UNUSED Key key, Value value)
{
    return value;
}

static inline Value make_entry(Vm *vm, Key key, Value value)
{
    return pair_new(vm, value_of_key(vm, key), value);
}

Value object_values(Vm *vm, Args args)
{
    return collect_members(vm, arg(args, 0), make_value);
}

Value object_entries(Vm *vm, Args args)
{
    return collect_members(vm, arg(args, 0), make_entry);
}

/* Whether assigning to `target` does what spreading into a new object would. */
static bool takes_a_clone(Vm *vm, const Object *target, Value source)
{
    const Shape *shape = is_object(source) ? as_object(source)->shape : NULL;
    if (target->shape != plain_shape(vm) || !shape || !shape_is_record(shape))
        return false;
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = shape_key(shape, slot);
        if (key != EMPTY && storage_find(vm, target->shape->prototype, key) != NOT_FOUND)
            return false;
    }
    return true;
}

static bool assign_members(Vm *vm, Object *target, Value source)
{
    if (takes_a_clone(vm, target, source)) {
        const Object *clone = as_object(clone_object(vm, source, 0));
        object_reshape(vm, target, clone->shape);
        meter_move(&vm->meter, target->slots, clone->slots, clone->shape->count * sizeof(Value));
        return true;
    }
    Members members;
    if (!members_open(vm, &members, source))
        return false;
    for (uint32_t index = 0; index < members.count; index++) {
        Value value = member_value(vm, &members, index);
        if (is_thrown(value) || (value != EMPTY && !object_set(vm, target, members.keys[index], value)))
            return false;
    }
    return true;
}

Value object_assign(Vm *vm, Args args)
{
    Object *target = to_object(vm, arg(args, 0));
    if (!target)
        return THROWN;
    for (uint32_t index = 1; index < args.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!is_nullish(args.values[index]) && !assign_members(vm, target, args.values[index]))
            return THROWN;
    }
    return object_value(target);
}

static inline bool add_entry(Vm *vm, Value target, Value name, Value value, UNUSED Value context)
{
    Key key = to_key(vm, name);
    if (is_thrown(key))
        return false;
    /* Rows mostly have the keys of the row before, and no script has seen this one yet. */
    Object *object = as_object(target);
    Shape *next = object->shape->last_child;
    uint32_t slot = object->shape->count;
    if (likely(next && shape_key(next, slot) == key && shape_attributes(next, slot) == PROPERTY_PLAIN &&
               slot < object->slot_capacity)) {
        object->slots[slot] = value;
        object->shape = next;
    } else {
        object_put(vm, object, key, value, PROPERTY_PLAIN);
    }
    return true;
}

Value object_from_entries(Vm *vm, Args args)
{
    const Array *entries = as_dense_array(vm, arg(args, 0));
    Value object =
        object_value(object_new(vm, entries ? MIN(entries->length, (uint32_t)MAX_SHARED_PROPERTIES) : 4));
    return add_entries_from_iterable(vm, object, arg(args, 0), add_entry, UNDEFINED) ? object : THROWN;
}

Value object_group_by(Vm *vm, Args args)
{
    Table groups = MAP_TABLE;
    if (!group_by(vm, arg(args, 0), arg(args, 1), GROUP_BY_PROPERTY, &groups))
        return THROWN;
    Object *object = object_new_with_prototype(vm, NULL);
    TableCursor cursor = {};
    for (Value *group; (group = table_next(vm, &groups, &cursor));)
        object_add(vm, object, group[0], group[1], PROPERTY_PLAIN);
    return object_value(object);
}
