#include "runtime/arguments.h"

#include "runtime/object_storage.h"

enum {
    SLOT_LENGTH,
    SLOT_CALLEE,
    SLOT_ITERATOR,
    SLOT_COUNT
};

static Value *place_of(Object *object, Key key)
{
    Arguments *arguments = (Arguments *)object;
    Value *place = key_index(key) < arguments->count ? &arguments->elements[key_index(key)] : NULL;
    return place && *place != EMPTY ? place : NULL;
}

static Value *storage_of(Value *place)
{
    return has_tag(*place, TAG_INTERNAL) ? &((Box *)as_internal(*place))->value : place;
}

static void move_to_shape(Vm *vm, Object *object, Key key)
{
    Value *place = place_of(object, key);
    if (!place || shape_find(object->shape, key) != NOT_FOUND)
        return;
    object_add(vm, object, key, *storage_of(place), PROPERTY_PLAIN);
    if (!has_tag(*place, TAG_INTERNAL))
        *place = EMPTY;
}

static bool arguments_claims(UNUSED Vm *vm, UNUSED Object *object, Key key)
{
    return is_index_key(key);
}

static Answer arguments_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    bool in_shape = ordinary_get_own(vm, object, key, descriptor);
    Value *place = place_of(object, key);
    if (place)
        *descriptor = data_descriptor(*storage_of(place), in_shape ? descriptor->attributes : PROPERTY_PLAIN);
    return place || in_shape ? ANSWER_YES : ANSWER_NO;
}

static Answer arguments_define(Vm *vm, Object *object, Key key, const Descriptor *descriptor)
{
    Value *place = place_of(object, key);
    if (place && descriptor->value != EMPTY && !descriptor->stated) {
        *storage_of(place) = descriptor->value;
        return ANSWER_YES;
    }
    move_to_shape(vm, object, key);
    place = place_of(object, key);
    if (place)
        object->slots[shape_find(object->shape, key)] = *storage_of(place);
    if (!ordinary_define(vm, object, key, descriptor))
        return ANSWER_NO;
    if (place && descriptor->value != EMPTY)
        *storage_of(place) = descriptor->value;
    bool read_only = descriptor->stated & ~descriptor->attributes & PROPERTY_WRITABLE;
    if (place && (read_only || is_accessor_descriptor(descriptor)))
        *place = EMPTY;
    return ANSWER_YES;
}

static Answer arguments_remove(Vm *vm, Object *object, Key key)
{
    if (!ordinary_delete(vm, object, key))
        return ANSWER_NO;
    Value *place = place_of(object, key);
    if (place)
        *place = EMPTY;
    return ANSWER_YES;
}

static bool arguments_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    for (uint32_t index = 0; index < ((Arguments *)object)->count; index++) {
        spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        move_to_shape(vm, object, index_key(index));
    }
    ordinary_own_keys(vm, object, keys);
    return true;
}

static const Exotic arguments_exotic = {
    .claims = arguments_claims,
    .get_own = arguments_get_own,
    .define = arguments_define,
    .remove = arguments_remove,
    .own_keys = arguments_own_keys,
};

static Shape *arguments_shape(Vm *vm, bool has_callee)
{
    Shape **known = &vm->arguments_shapes[has_callee];
    if (!*known) {
        Object *prototype = intrinsic(vm, INTRINSIC_OBJECT_PROTOTYPE);
        Shape *shape = shape_root(vm, KIND_ARGUMENTS, prototype, &arguments_exotic, NULL);
        shape = shape_extend(vm, shape, ATOM(length), PROPERTY_HIDDEN);
        shape = shape_extend(vm, shape, ATOM(callee), has_callee ? PROPERTY_HIDDEN : PROPERTY_ACCESSOR);
        *known = shape_extend(vm, shape, SYMBOL(iterator), PROPERTY_HIDDEN);
    }
    return *known;
}

Arguments *arguments_new(Vm *vm, Args args, Value function)
{
    Shape *shape = arguments_shape(vm, function != EMPTY);
    if (function == EMPTY) {
        Value thrower = object_value(intrinsic(vm, INTRINSIC_THROW_TYPE_ERROR));
        function = accessor_new(vm, thrower, thrower);
    }
    Value iterator = object_value(intrinsic(vm, INTRINSIC_ARRAY_VALUES));
    Arguments *arguments =
        object_allocate(vm, shape, sizeof(Arguments) + args.count * sizeof(Value), SLOT_COUNT);
    arguments->count = args.count;
    meter_move(&vm->meter, arguments->elements, args.values, args.count * sizeof(Value));
    arguments->object.slots[SLOT_LENGTH] = int_value((int32_t)args.count);
    arguments->object.slots[SLOT_CALLEE] = function;
    arguments->object.slots[SLOT_ITERATOR] = iterator;
    return arguments;
}
