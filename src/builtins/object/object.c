/* The Object constructor. */
#include "builtins/object/object.h"

Object *require_object(Vm *vm, Value value, const char *method)
{
    if (is_object(value))
        return as_object(value);
    throw_type_error(vm, "%s called on non-object", method);
    return NULL;
}

bool to_prototype(Vm *vm, Value value, Object **prototype)
{
    *prototype = is_object(value) ? as_object(value) : NULL;
    if (*prototype || value == NULL_VALUE)
        return true;
    throw_type_error(vm, "Object prototype may only be an Object or null: %s", describe_value(vm, value));
    return false;
}

bool set_prototype_or_throw(Vm *vm, Object *object, Object *prototype)
{
    Answer done = object_set_prototype(vm, object, prototype);
    if (done != ANSWER_NO)
        return done == ANSWER_YES;
    if (object->cell.kind == KIND_PROXY)
        throw_type_error(vm, "'setPrototypeOf' on proxy: trap returned falsish");
    else if (object->shape->cell.flags & SHAPE_NOT_EXTENSIBLE)
        throw_type_error(vm, "%s is not extensible", describe_value(vm, object_value(object)));
    else if (object == vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE])
        throw_type_error(vm, "Immutable prototype object 'Object.prototype' cannot have their prototype set");
    else
        throw_type_error(vm, "Cyclic __proto__ value");
    return false;
}

static Value object_call(Vm *vm, Args args)
{
    return is_nullish(arg(args, 0)) ? object_value(object_new(vm, 4))
                                    : object_or_thrown(to_object(vm, arg(args, 0)));
}

static Value object_construct(Vm *vm, Args args)
{
    if (new_target(args) == object_value(callee(args)))
        return object_call(vm, args);
    return object_or_thrown(object_from_constructor(vm, new_target(args), INTRINSIC_OBJECT_PROTOTYPE,
                                                    KIND_OBJECT, sizeof(Object)));
}

typedef struct Definition {
    Key key;
    Descriptor descriptor;
} Definition;

/* Appends the Definition that `properties` has for `key`, if it is enumerable. */
static bool read_definition(Vm *vm, Object *properties, Key key, Buffer *definitions)
{
    Definition definition = { .key = key };
    Answer found = object_get_own(vm, properties, key, &definition.descriptor);
    if (found != ANSWER_YES || !(definition.descriptor.attributes & PROPERTY_ENUMERABLE))
        return found != ANSWER_THROWN;
    Value fields = object_get(vm, properties, key);
    if (is_thrown(fields) || !descriptor_from_value(vm, fields, &definition.descriptor))
        return false;
    buffer_append(definitions, &definition, sizeof definition);
    return true;
}

/* ObjectDefineProperties. */
static Value define_properties(Vm *vm, Object *object, Value source)
{
    Object *properties = to_object(vm, source);
    ValueList keys = {};
    if (!properties || !object_own_keys(vm, properties, &keys))
        return THROWN;
    Buffer definitions = { .meter = &vm->meter, .scanned = true };
    for (uint32_t index = 0; index < keys.count; index++) {
        spend_fuel(vm, 8 * FUEL_PER_STEP);
        if (!read_definition(vm, properties, keys.values[index], &definitions))
            return THROWN;
    }
    for (size_t index = 0; index < definitions.length / sizeof(Definition); index++) {
        spend_fuel(vm, 4 * FUEL_PER_STEP);
        const Definition *definition = (const Definition *)definitions.data + index;
        if (!define_or_throw(vm, object, definition->key, &definition->descriptor))
            return THROWN;
    }
    return object_value(object);
}

static Value static_create(Vm *vm, Args args)
{
    Object *prototype;
    if (!to_prototype(vm, arg(args, 0), &prototype))
        return THROWN;
    Object *object = object_new_with_prototype(vm, prototype);
    return arg(args, 1) == UNDEFINED ? object_value(object) : define_properties(vm, object, arg(args, 1));
}

static Value static_define_properties(Vm *vm, Args args)
{
    Object *object = require_object(vm, arg(args, 0), "Object.defineProperties");
    return object ? define_properties(vm, object, arg(args, 1)) : THROWN;
}

static Value static_define_property(Vm *vm, Args args)
{
    Object *object = require_object(vm, arg(args, 0), "Object.defineProperty");
    Key key = object ? to_key(vm, arg(args, 1)) : THROWN;
    Descriptor descriptor;
    if (is_thrown(key) || !descriptor_from_value(vm, arg(args, 2), &descriptor) ||
        !define_or_throw(vm, object, key, &descriptor))
        return THROWN;
    return object_value(object);
}

static Value static_get_own_descriptor(Vm *vm, Args args)
{
    Object *object = to_object(vm, arg(args, 0));
    Key key = object ? to_key(vm, arg(args, 1)) : THROWN;
    return is_thrown(key) ? THROWN : describe_own_property(vm, object, key);
}

static Value static_get_own_descriptors(Vm *vm, Args args)
{
    Object *object = to_object(vm, arg(args, 0));
    ValueList keys = {};
    if (!object || !object_own_keys(vm, object, &keys))
        return THROWN;
    Object *descriptors = object_new(vm, keys.count);
    for (uint32_t index = 0; index < keys.count; index++) {
        spend_fuel(vm, 8 * FUEL_PER_STEP);
        Value descriptor = describe_own_property(vm, object, keys.values[index]);
        if (is_thrown(descriptor))
            return THROWN;
        if (descriptor != UNDEFINED)
            object_add(vm, descriptors, keys.values[index], descriptor, PROPERTY_PLAIN);
    }
    return object_value(descriptors);
}

/* GetOwnPropertyKeys: the symbols, or else the strings. */
static Value own_keys_of_type(Vm *vm, Value value, bool symbols)
{
    Object *object = to_object(vm, value);
    ValueList keys = {};
    if (!object || !object_own_keys(vm, object, &keys))
        return THROWN;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < keys.count; index++) {
        spend_fuel(vm, 2);
        if (is_symbol(keys.values[index]) == symbols)
            keys.values[kept++] = keys.values[index];
    }
    keys.count = kept;
    return array_from_keys(vm, &keys);
}

static Value static_get_own_names(Vm *vm, Args args)
{
    return own_keys_of_type(vm, arg(args, 0), false);
}

static Value static_get_own_symbols(Vm *vm, Args args)
{
    return own_keys_of_type(vm, arg(args, 0), true);
}

static Value static_get_prototype_of(Vm *vm, Args args)
{
    Object *object = to_object(vm, arg(args, 0));
    return object ? object_get_prototype(vm, object) : THROWN;
}

static Value static_set_prototype_of(Vm *vm, Args args)
{
    Value value = arg(args, 0);
    Object *prototype;
    if (is_nullish(value))
        return throw_type_error(vm, "Object.setPrototypeOf called on null or undefined");
    if (!to_prototype(vm, arg(args, 1), &prototype))
        return THROWN;
    return !is_object(value) || set_prototype_or_throw(vm, as_object(value), prototype) ? value : THROWN;
}

static Value static_has_own(Vm *vm, Args args)
{
    Object *object = to_object(vm, arg(args, 0));
    Key key = object ? to_key(vm, arg(args, 1)) : THROWN;
    return is_thrown(key) ? THROWN : answer_value(object_has_own(vm, object, key));
}

static Value static_is(Vm *vm, Args args)
{
    return boolean_value(same_value(vm, arg(args, 0), arg(args, 1)));
}

static Value restricted_or_thrown(Vm *vm, Value object, Answer done, const char *action)
{
    if (done == ANSWER_NO)
        return throw_type_error(vm, "Cannot %s %s", action, describe_value(vm, object));
    return done == ANSWER_YES ? object : THROWN;
}

static Value static_freeze(Vm *vm, Args args)
{
    Value value = arg(args, 0);
    if (!is_object(value))
        return value;
    return restricted_or_thrown(vm, value, object_set_integrity(vm, as_object(value), true), "freeze");
}

static Value static_seal(Vm *vm, Args args)
{
    Value value = arg(args, 0);
    if (!is_object(value))
        return value;
    return restricted_or_thrown(vm, value, object_set_integrity(vm, as_object(value), false), "seal");
}

static Value static_prevent_extensions(Vm *vm, Args args)
{
    Value value = arg(args, 0);
    if (!is_object(value))
        return value;
    return restricted_or_thrown(vm, value, object_prevent_extensions(vm, as_object(value)),
                                "prevent extensions of");
}

static Value static_is_extensible(Vm *vm, Args args)
{
    return is_object(arg(args, 0)) ? answer_value(object_is_extensible(vm, as_object(arg(args, 0))))
                                   : FALSE_VALUE;
}

/* TestIntegrityLevel: whether it can't be extended, and no property has any of those attributes. */
static Value test_integrity(Vm *vm, Value value, uint8_t forbidden)
{
    if (!is_object(value))
        return TRUE_VALUE;
    Answer extensible = object_is_extensible(vm, as_object(value));
    if (extensible != ANSWER_NO)
        return extensible == ANSWER_YES ? FALSE_VALUE : THROWN;
    const Shape *shape = as_object(value)->shape;
    if (shape_is_record(shape)) {
        for (uint32_t slot = 0; slot < shape->count; slot++) {
            spend_fuel(vm, 1);
            if (shape_attributes(shape, slot) & forbidden)
                return FALSE_VALUE;
        }
        return TRUE_VALUE;
    }
    ValueList keys = {};
    if (!object_own_keys(vm, as_object(value), &keys))
        return THROWN;
    for (uint32_t index = 0; index < keys.count; index++) {
        spend_fuel(vm, 2 * FUEL_PER_STEP);
        Descriptor descriptor;
        Answer found = object_get_own(vm, as_object(value), keys.values[index], &descriptor);
        if (found == ANSWER_THROWN)
            return THROWN;
        if (found == ANSWER_YES && (descriptor.attributes & forbidden))
            return FALSE_VALUE;
    }
    return TRUE_VALUE;
}

static Value static_is_frozen(Vm *vm, Args args)
{
    return test_integrity(vm, arg(args, 0), PROPERTY_CONFIGURABLE | PROPERTY_WRITABLE);
}

static Value static_is_sealed(Vm *vm, Args args)
{
    return test_integrity(vm, arg(args, 0), PROPERTY_CONFIGURABLE);
}

static const BuiltinProperty statics[] = {
    METHOD("keys", object_keys, 1),
    METHOD("entries", object_entries, 1),
    METHOD("values", object_values, 1),
    METHOD("fromEntries", object_from_entries, 1),
    METHOD("assign", object_assign, 2),
    METHOD("groupBy", object_group_by, 2),
    METHOD("hasOwn", static_has_own, 2),
    METHOD("is", static_is, 2),
    METHOD("create", static_create, 2),
    METHOD("defineProperty", static_define_property, 3),
    METHOD("defineProperties", static_define_properties, 2),
    METHOD("getOwnPropertyDescriptor", static_get_own_descriptor, 2),
    METHOD("getOwnPropertyDescriptors", static_get_own_descriptors, 1),
    METHOD("getOwnPropertyNames", static_get_own_names, 1),
    METHOD("getOwnPropertySymbols", static_get_own_symbols, 1),
    METHOD("getPrototypeOf", static_get_prototype_of, 1),
    METHOD("setPrototypeOf", static_set_prototype_of, 2),
    METHOD("freeze", static_freeze, 1),
    METHOD("seal", static_seal, 1),
    METHOD("preventExtensions", static_prevent_extensions, 1),
    METHOD("isFrozen", static_is_frozen, 1),
    METHOD("isSealed", static_is_sealed, 1),
    METHOD("isExtensible", static_is_extensible, 1),
};

const BuiltinObject object_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    PROPERTIES(statics),
    .name = "Object",
    .arity = 1,
    .call = object_call,
    .construct = object_construct,
    .instance_prototype = INTRINSIC_OBJECT_PROTOTYPE,
};
