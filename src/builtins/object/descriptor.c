/* Property descriptors, to and from the objects that scripts use for them. */
#include "builtins/object/object.h"

/* Gives EMPTY if the object has no such field. */
static Value read_field(Vm *vm, Object *fields, Key key)
{
    const Shape *shape = fields->shape;
    if (shape_is_record(shape) && shape->prototype == vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE] &&
        is_unmodified(vm, GUARD_OBJECT)) {
        int32_t slot = shape_find(shape, key);
        return slot == NOT_FOUND ? EMPTY : fields->slots[slot];
    }
    Answer present = object_has(vm, fields, key);
    if (present == ANSWER_YES)
        return object_get(vm, fields, key);
    return present == ANSWER_NO ? EMPTY : THROWN;
}

static bool read_attribute(Vm *vm, Object *fields, Key key, uint8_t attribute, Descriptor *descriptor)
{
    Value field = read_field(vm, fields, key);
    if (is_thrown(field))
        return false;
    if (field != EMPTY) {
        descriptor->stated |= attribute;
        descriptor->attributes |= to_boolean(field) ? attribute : 0;
    }
    return true;
}

static bool read_accessor(Vm *vm, Object *fields, Key key, const char *role, Value *function)
{
    *function = read_field(vm, fields, key);
    if (*function != EMPTY && *function != UNDEFINED && !is_thrown(*function) && !is_callable(*function))
        *function = throw_type_error(vm, "%s must be a function: %s", role, describe_value(vm, *function));
    return !is_thrown(*function);
}

bool descriptor_from_value(Vm *vm, Value value, Descriptor *descriptor)
{
    if (!is_object(value)) {
        throw_type_error(vm, "Property description must be an object: %s", describe_value(vm, value));
        return false;
    }
    Object *fields = as_object(value);
    *descriptor = (Descriptor){};
    if (!read_attribute(vm, fields, ATOM(enumerable), PROPERTY_ENUMERABLE, descriptor) ||
        !read_attribute(vm, fields, ATOM(configurable), PROPERTY_CONFIGURABLE, descriptor))
        return false;
    descriptor->value = read_field(vm, fields, ATOM(value));
    if (is_thrown(descriptor->value) ||
        !read_attribute(vm, fields, ATOM(writable), PROPERTY_WRITABLE, descriptor) ||
        !read_accessor(vm, fields, ATOM(get), "Getter", &descriptor->getter) ||
        !read_accessor(vm, fields, ATOM(set), "Setter", &descriptor->setter))
        return false;
    if (is_accessor_descriptor(descriptor) && is_data_descriptor(descriptor)) {
        throw_type_error(vm, "Invalid property descriptor. Cannot both specify accessors and a value or "
                             "writable attribute");
        return false;
    }
    return true;
}

static void write_field(Vm *vm, Object *fields, Key key, Value value)
{
    if (value != EMPTY)
        object_add(vm, fields, key, value, PROPERTY_PLAIN);
}

static Value attribute_value(const Descriptor *descriptor, uint8_t attribute)
{
    return descriptor->stated & attribute ? boolean_value(descriptor->attributes & attribute) : EMPTY;
}

Value descriptor_to_value(Vm *vm, const Descriptor *descriptor)
{
    Object *fields = object_new(vm, 4);
    write_field(vm, fields, ATOM(value), descriptor->value);
    if (!is_accessor_descriptor(descriptor))
        write_field(vm, fields, ATOM(writable), attribute_value(descriptor, PROPERTY_WRITABLE));
    write_field(vm, fields, ATOM(get), descriptor->getter);
    write_field(vm, fields, ATOM(set), descriptor->setter);
    write_field(vm, fields, ATOM(enumerable), attribute_value(descriptor, PROPERTY_ENUMERABLE));
    write_field(vm, fields, ATOM(configurable), attribute_value(descriptor, PROPERTY_CONFIGURABLE));
    return object_value(fields);
}

Value describe_own_property(Vm *vm, Object *object, Key key)
{
    Descriptor descriptor;
    Answer found = object_get_own(vm, object, key, &descriptor);
    if (found == ANSWER_YES)
        return descriptor_to_value(vm, &descriptor);
    return found == ANSWER_NO ? UNDEFINED : THROWN;
}
