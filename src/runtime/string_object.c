#include "runtime/string_object.h"

static String *wrapped_string(const Object *object)
{
    return as_string(((const Wrapper *)object)->primitive);
}

static bool string_claims(UNUSED Vm *vm, Object *object, Key key)
{
    return is_index_key(key) ? key_index(key) < wrapped_string(object)->length : key == ATOM(length);
}

static Descriptor describe_claimed(Vm *vm, const Object *object, Key key)
{
    const String *string = wrapped_string(object);
    if (key == ATOM(length))
        return data_descriptor(int_value((int32_t)string->length), 0);
    Value unit = string_value(string_from_unit(vm, string_at(string, key_index(key))));
    return data_descriptor(unit, PROPERTY_ENUMERABLE);
}

static Answer string_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    *descriptor = describe_claimed(vm, object, key);
    return ANSWER_YES;
}

static Answer string_define(Vm *vm, Object *object, Key key, const Descriptor *descriptor)
{
    Descriptor current = describe_claimed(vm, object, key);
    return descriptor_is_compatible(vm, false, descriptor, &current) ? ANSWER_YES : ANSWER_NO;
}

static Answer string_remove(UNUSED Vm *vm, UNUSED Object *object, UNUSED Key key)
{
    return ANSWER_NO;
}

static bool string_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    uint32_t length = wrapped_string(object)->length;
    list_reserve(vm, keys, (size_t)length + 1);
    for (uint32_t index = 0; index < length; index++) {
        spend_fuel(vm, 1);
        list_push(vm, keys, index_key(index));
    }
    ordinary_own_indices(vm, object, keys);
    list_push(vm, keys, ATOM(length));
    ordinary_own_names(vm, object, keys);
    return true;
}

const Exotic string_exotic = {
    .claims = string_claims,
    .get_own = string_get_own,
    .define = string_define,
    .remove = string_remove,
    .own_keys = string_own_keys,
};
