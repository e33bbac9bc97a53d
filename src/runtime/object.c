/* The internal methods of any object: each goes to the exotic behaviour if there is one, or walks the
 * prototypes. */
#include "runtime/object_storage.h"
#include "runtime/runtime.h"

#define HOOK(object, method) ((object)->shape->exotic ? (object)->shape->exotic->method : NULL)

static Answer answer(bool truth)
{
    return truth ? ANSWER_YES : ANSWER_NO;
}

/* A script can make a chain of prototypes of any length. */
static Object *next_prototype(Vm *vm, const Object *object)
{
    spend_fuel(vm, FUEL_PER_STEP);
    return object->shape->prototype;
}

Value object_get_prototype(Vm *vm, Object *object)
{
    if (HOOK(object, get_prototype))
        return object->shape->exotic->get_prototype(vm, object);
    return object_or_null(object->shape->prototype);
}

Answer object_set_prototype(Vm *vm, Object *object, Object *prototype)
{
    if (HOOK(object, set_prototype))
        return object->shape->exotic->set_prototype(vm, object, prototype);
    if (prototype == object->shape->prototype)
        return ANSWER_YES;
    if (object->shape->cell.flags & SHAPE_NOT_EXTENSIBLE)
        return ANSWER_NO;
    for (Object *link = prototype; link && !HOOK(link, get_prototype); link = next_prototype(vm, link)) {
        if (link == object)
            return ANSWER_NO;
    }
    storage_set_prototype(vm, object, prototype);
    return ANSWER_YES;
}

Answer object_is_extensible(Vm *vm, Object *object)
{
    if (HOOK(object, is_extensible))
        return object->shape->exotic->is_extensible(vm, object);
    return answer(!(object->shape->cell.flags & SHAPE_NOT_EXTENSIBLE));
}

Answer object_prevent_extensions(Vm *vm, Object *object)
{
    if (HOOK(object, prevent_extensions))
        return object->shape->exotic->prevent_extensions(vm, object);
    ordinary_prevent_extensions(vm, object);
    return ANSWER_YES;
}

Answer object_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    const Exotic *exotic = exotic_for(vm, object, key);
    return exotic ? exotic->get_own(vm, object, key, descriptor)
                  : answer(ordinary_get_own(vm, object, key, descriptor));
}

Answer object_define(Vm *vm, Object *object, Key key, const Descriptor *descriptor)
{
    const Exotic *exotic = exotic_for(vm, object, key);
    return exotic && exotic->define ? exotic->define(vm, object, key, descriptor)
                                    : answer(ordinary_define(vm, object, key, descriptor));
}

Answer object_delete(Vm *vm, Object *object, Key key)
{
    const Exotic *exotic = exotic_for(vm, object, key);
    return exotic && exotic->remove ? exotic->remove(vm, object, key)
                                    : answer(ordinary_delete(vm, object, key));
}

bool object_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    if (HOOK(object, own_keys))
        return object->shape->exotic->own_keys(vm, object, keys);
    ordinary_own_keys(vm, object, keys);
    return true;
}

Answer object_has_own(Vm *vm, Object *object, Key key)
{
    const Exotic *exotic = exotic_for(vm, object, key);
    Descriptor descriptor;
    return exotic ? exotic->get_own(vm, object, key, &descriptor)
                  : answer(storage_find(vm, object, key) != NOT_FOUND);
}

Answer object_has(Vm *vm, Object *object, Key key)
{
    for (; object; object = next_prototype(vm, object)) {
        const Exotic *exotic = exotic_for(vm, object, key);
        if (exotic && exotic->has)
            return exotic->has(vm, object, key);
        Answer own = object_has_own(vm, object, key);
        if (own != ANSWER_NO)
            return own;
    }
    return ANSWER_NO;
}

/* EMPTY if the object has no such property of its own. */
static NOINLINE Value get_exotic(Vm *vm, const Exotic *exotic, Object *object, Key key, Value receiver)
{
    if (exotic->get)
        return exotic->get(vm, object, key, receiver);
    Descriptor descriptor;
    Answer found = exotic->get_own(vm, object, key, &descriptor);
    if (found != ANSWER_YES)
        return found == ANSWER_NO ? EMPTY : THROWN;
    return is_accessor_descriptor(&descriptor) ? call_getter(vm, descriptor.getter, receiver)
                                               : descriptor.value;
}

Value object_get_for(Vm *vm, Object *object, Key key, Value receiver)
{
    for (; object; object = next_prototype(vm, object)) {
        const Exotic *exotic = exotic_for(vm, object, key);
        if (unlikely(exotic)) {
            Value value = get_exotic(vm, exotic, object, key, receiver);
            if (value != EMPTY)
                return value;
            continue;
        }
        int32_t slot = storage_find(vm, object, key);
        if (slot == NOT_FOUND)
            continue;
        Value value = object->slots[slot];
        if (unlikely(has_tag(value, TAG_INTERNAL)))
            return call_getter(vm, ((Accessor *)as_internal(value))->getter, receiver);
        return value;
    }
    return UNDEFINED;
}

Value object_peek(Vm *vm, Object *object, Key key)
{
    for (; object; object = next_prototype(vm, object)) {
        if (exotic_for(vm, object, key))
            return EMPTY;
        int32_t slot = storage_find(vm, object, key);
        if (slot != NOT_FOUND)
            return has_tag(object->slots[slot], TAG_INTERNAL) ? EMPTY : object->slots[slot];
    }
    return EMPTY;
}

/* The end of OrdinarySet, once the prototypes have been found not to object. */
static Answer set_on_receiver(Vm *vm, Key key, Value value, Value receiver)
{
    if (!is_object(receiver))
        return ANSWER_NO;
    Descriptor descriptor;
    Answer exists = object_get_own(vm, as_object(receiver), key, &descriptor);
    if (exists == ANSWER_THROWN)
        return ANSWER_THROWN;
    if (exists == ANSWER_YES && !(descriptor.attributes & PROPERTY_WRITABLE))
        return ANSWER_NO;
    descriptor =
        exists == ANSWER_YES ? (Descriptor){ .value = value } : data_descriptor(value, PROPERTY_PLAIN);
    return object_define(vm, as_object(receiver), key, &descriptor);
}

static Answer set_through(Vm *vm, const Descriptor *found, Key key, Value value, Value receiver)
{
    if (!is_accessor_descriptor(found))
        return found->attributes & PROPERTY_WRITABLE ? set_on_receiver(vm, key, value, receiver) : ANSWER_NO;
    if (found->setter == UNDEFINED)
        return ANSWER_NO;
    return is_thrown(call1(vm, found->setter, receiver, value)) ? ANSWER_THROWN : ANSWER_YES;
}

Answer ordinary_set(Vm *vm, Object *object, Key key, Value value, Value receiver)
{
    bool all_ordinary = true;
    for (Object *holder = object; holder; holder = next_prototype(vm, holder)) {
        const Exotic *exotic = exotic_for(vm, holder, key);
        if (exotic && exotic->set && holder != object)
            return exotic->set(vm, holder, key, value, receiver);
        all_ordinary = all_ordinary && !exotic;
        if (!exotic && storage_find(vm, holder, key) == NOT_FOUND)
            continue;
        Descriptor descriptor;
        Answer found = object_get_own(vm, holder, key, &descriptor);
        if (found != ANSWER_NO)
            return found == ANSWER_YES ? set_through(vm, &descriptor, key, value, receiver) : ANSWER_THROWN;
    }
    if (!all_ordinary || receiver != object_value(object) ||
        (object->shape->cell.flags & SHAPE_NOT_EXTENSIBLE))
        return set_on_receiver(vm, key, value, receiver);
    object_add(vm, object, key, value, PROPERTY_PLAIN);
    return ANSWER_YES;
}

Answer object_set_for(Vm *vm, Object *object, Key key, Value value, Value receiver)
{
    const Exotic *exotic = exotic_for(vm, object, key);
    if (exotic && exotic->set)
        return exotic->set(vm, object, key, value, receiver);
    if (!exotic && receiver == object_value(object)) {
        int32_t slot = shape_find(object->shape, key);
        if (slot != NOT_FOUND && is_freely_writable(shape_attributes(object->shape, (uint32_t)slot))) {
            object->slots[slot] = value;
            return ANSWER_YES;
        }
    }
    return ordinary_set(vm, object, key, value, receiver);
}
