/* The ordinary object's internal methods on its own properties. */
#include "runtime/object_storage.h"
#include "runtime/operators.h"

bool ordinary_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    int32_t slot = storage_find(vm, object, key);
    if (slot == NOT_FOUND)
        return false;
    uint8_t attributes = shape_attributes(object->shape, (uint32_t)slot);
    if (attributes & PROPERTY_ACCESSOR) {
        const Accessor *accessor = as_internal(object->slots[slot]);
        uint8_t stated = PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE;
        *descriptor = (Descriptor){ EMPTY, accessor->getter, accessor->setter, attributes & stated, stated };
    } else {
        *descriptor = data_descriptor(object->slots[slot], attributes & PROPERTY_PLAIN);
    }
    return true;
}

static bool changes(Vm *vm, Value wanted, Value current)
{
    return wanted != EMPTY && !same_value(vm, wanted, current);
}

bool descriptor_is_compatible(Vm *vm, bool extensible, const Descriptor *wanted, const Descriptor *current)
{
    if (!current)
        return extensible;
    if (current->attributes & PROPERTY_CONFIGURABLE)
        return true;
    uint8_t changed = wanted->stated & (wanted->attributes ^ current->attributes);
    if (changed & (PROPERTY_CONFIGURABLE | PROPERTY_ENUMERABLE))
        return false;
    if (is_accessor_descriptor(current)) {
        return !is_data_descriptor(wanted) && !changes(vm, wanted->getter, current->getter) &&
               !changes(vm, wanted->setter, current->setter);
    }
    if (is_accessor_descriptor(wanted))
        return false;
    return (current->attributes & PROPERTY_WRITABLE) ||
           (!changed && !changes(vm, wanted->value, current->value));
}

static Value first_present(Value wanted, Value current)
{
    if (wanted != EMPTY)
        return wanted;
    return current != EMPTY ? current : UNDEFINED;
}

bool ordinary_define(Vm *vm, Object *object, Key key, const Descriptor *descriptor)
{
    Descriptor current = {};
    bool exists = ordinary_get_own(vm, object, key, &current);
    bool extensible = !(object->shape->cell.flags & SHAPE_NOT_EXTENSIBLE);
    if (!descriptor_is_compatible(vm, extensible, descriptor, exists ? &current : NULL))
        return false;

    uint8_t attributes =
        (descriptor->attributes & descriptor->stated) | (current.attributes & ~descriptor->stated);
    Value value = first_present(descriptor->value, current.value);
    if (is_accessor_descriptor(descriptor) ||
        (is_accessor_descriptor(&current) && !is_data_descriptor(descriptor))) {
        attributes = (attributes & ~PROPERTY_WRITABLE) | PROPERTY_ACCESSOR;
        value = accessor_new(vm, first_present(descriptor->getter, current.getter),
                             first_present(descriptor->setter, current.setter));
    }
    if (exists)
        storage_replace(vm, object, key, value, attributes);
    else
        object_add(vm, object, key, value, attributes);
    return true;
}

bool ordinary_delete(Vm *vm, Object *object, Key key)
{
    int32_t slot = storage_find(vm, object, key);
    if (slot == NOT_FOUND)
        return true;
    if (!(shape_attributes(object->shape, (uint32_t)slot) & PROPERTY_CONFIGURABLE))
        return false;
    storage_remove(vm, object, key);
    return true;
}

void ordinary_prevent_extensions(Vm *vm, Object *object)
{
    storage_restrict(vm, object, 0);
}

/* ---- Keys ---- */

static void insertion_sort(Key *keys, uint32_t count)
{
    for (uint32_t next = 1; next < count; next++) {
        Key key = keys[next];
        uint32_t place = next;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

/* A byte at a time, from the lowest. The four passes leave the keys where they began. */
static void radix_sort(Vm *vm, Key *keys, uint32_t count)
{
    Key *from = keys;
    Key *to = meter_allocate(&vm->meter, count * sizeof(Key));
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint32_t starts[257] = {};
        for (uint32_t index = 0; index < count; index++) {
            spend_fuel(vm, 1);
            starts[((from[index] >> shift) & 255) + 1]++;
        }
        for (unsigned digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t index = 0; index < count; index++) {
            spend_fuel(vm, 4);
            to[starts[(from[index] >> shift) & 255]++] = from[index];
        }
        Key *filled = to;
        to = from;
        from = filled;
    }
    meter_release(&vm->meter, to);
}

void ordinary_own_indices(Vm *vm, Object *object, ValueList *keys)
{
    object_materialize(vm, object);
    const Shape *shape = object->shape;
    if (!(shape->cell.flags & SHAPE_HAS_INDICES))
        return;
    list_reserve(vm, keys, shape->count);
    Key *indices = keys->values + keys->count;
    uint32_t count = 0;
    bool sorted = true;
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = shape_key(shape, slot);
        if (!is_index_key(key))
            continue;
        sorted = sorted && (count == 0 || indices[count - 1] < key);
        indices[count++] = key;
    }
    keys->count += count;
    if (sorted)
        return;
    if (count <= 48)
        insertion_sort(indices, count);
    else
        radix_sort(vm, indices, count);
}

static void append_keys(Vm *vm, const Shape *shape, unsigned tag, ValueList *keys)
{
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = shape_key(shape, slot);
        if (has_tag(key, tag) && !is_private_key(key))
            list_push(vm, keys, key);
    }
}

void ordinary_own_names(Vm *vm, Object *object, ValueList *keys)
{
    object_materialize(vm, object);
    const Shape *shape = object->shape;
    if (!(shape->cell.flags & SHAPE_HAS_INDICES))
        list_reserve(vm, keys, shape->count);
    append_keys(vm, shape, TAG_STRING, keys);
    if (shape->cell.flags & SHAPE_IRREGULAR)
        append_keys(vm, shape, TAG_SYMBOL, keys);
}

void ordinary_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    ordinary_own_indices(vm, object, keys);
    ordinary_own_names(vm, object, keys);
}
