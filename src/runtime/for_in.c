/* `for…in`: the keys are listed at the start, and each is checked when its turn comes, in case it has been
 * deleted. */
#include "runtime/runtime.h"

typedef struct KeyWalk {
    Cell cell;
    uint32_t count;
    const Key *keys;
    Object *object;
    const Shape *shape; /* while the object still has this one, nothing has been deleted; or NULL */
} KeyWalk;

static bool is_language_prototype(const Vm *vm, const Object *object)
{
    return object == vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE] ||
           object == vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE];
}

static bool inherits_no_keys(Vm *vm, const Object *object)
{
    if (object->cell.kind == KIND_PROXY)
        return false;
    for (const Object *link = object->shape->prototype; link; link = link->shape->prototype) {
        spend_fuel(vm, FUEL_PER_STEP);
        const Shape *shape = link->shape;
        if ((shape->cell.flags & SHAPE_HAS_ENUMERABLE) ||
            ((shape->lazy || shape->exotic) && !is_language_prototype(vm, link)))
            return false;
    }
    return true;
}

/* Adds the enumerable keys of one link of the chain that no earlier link had, enumerable or not. */
static bool add_unseen_keys(Vm *vm, Object *link, Object *seen, ValueList *keys)
{
    ValueList own = {};
    if (!object_own_keys(vm, link, &own))
        return false;
    for (uint32_t index = 0; index < own.count; index++) {
        spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        Key key = own.values[index];
        if (is_symbol(key) || shape_find(seen->shape, key) != NOT_FOUND)
            continue;
        Descriptor descriptor;
        Answer exists = object_get_own(vm, link, key, &descriptor);
        if (exists == ANSWER_THROWN)
            return false;
        if (exists == ANSWER_NO)
            continue;
        object_add(vm, seen, key, TRUE_VALUE, PROPERTY_PLAIN);
        if (descriptor.attributes & PROPERTY_ENUMERABLE)
            list_push(vm, keys, key);
    }
    return true;
}

static bool list_chain_keys(Vm *vm, Object *object, ValueList *keys)
{
    Object *seen = object_allocate(vm, shape_new_unique(vm, KIND_OBJECT, NULL), sizeof(Object), 0);
    Value link = object_value(object);
    for (; is_object(link); link = object_get_prototype(vm, as_object(link))) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!add_unseen_keys(vm, as_object(link), seen, keys))
            return false;
    }
    return !is_thrown(link);
}

bool iterator_open_keys(Vm *vm, Iterator *iterator, Value value)
{
    if (is_nullish(value)) {
        *iterator = (Iterator){ UNDEFINED, EMPTY };
        return true;
    }
    Object *object = to_object(vm, value);
    object_materialize(vm, object);
    KeyWalk *walk = NEW_RECORD(vm, KeyWalk);
    walk->object = object;
    const Shape *shape = object->shape;
    bool own_only = inherits_no_keys(vm, object);
    if (own_only && shape_is_record(shape) && shape_is_shared(shape)) {
        walk->shape = shape;
        walk->keys = shape->table ? shape->table->keys : NULL;
        walk->count = shape->count;
    } else {
        ValueList keys = {};
        if (!(own_only ? enumerable_own_keys : list_chain_keys)(vm, object, &keys))
            return false;
        walk->keys = keys.values;
        walk->count = keys.count;
    }
    *iterator = (Iterator){ internal_value(walk), int_value(0) };
    return true;
}

Value iterator_step_keys(Vm *vm, Iterator *iterator)
{
    const KeyWalk *walk = as_internal(iterator->object);
    for (uint32_t index = key_index(iterator->next); index < walk->count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = walk->keys[index];
        bool certain = walk->object->shape == walk->shape || walk->object->cell.kind == KIND_PROXY;
        Answer present = certain ? ANSWER_YES : object_has(vm, walk->object, key);
        if (present == ANSWER_NO)
            continue;
        iterator->next = index_key(index + 1);
        return present == ANSWER_YES ? key_to_value(vm, key) : THROWN;
    }
    return EMPTY;
}
