#include "builtins/function.h"
#include "builtins/object/object.h"

/* The second argument as a key, once the first has proved to be an object. */
static Key target_key(Vm *vm, Args args, const char *method)
{
    return require_object(vm, arg(args, 0), method) ? to_key(vm, arg(args, 1)) : THROWN;
}

static Object *target(Args args)
{
    return as_object(args.values[0]);
}

static Value reflect_apply(Vm *vm, Args args)
{
    return require_callable(vm, arg(args, 0)) ? apply_function(vm, arg(args, 0), arg(args, 1), arg(args, 2))
                                              : THROWN;
}

static Value reflect_construct(Vm *vm, Args args)
{
    Value constructor = arg(args, 0);
    Value maker = args.count > 2 ? args.values[2] : constructor;
    if (!is_constructor(constructor) || !is_constructor(maker))
        return throw_not_constructor(vm, is_constructor(constructor) ? maker : constructor, NO_SUBJECT);
    ValueList arguments = {};
    if (!list_from_array_like(vm, arg(args, 1), &arguments))
        return THROWN;
    return construct(vm, constructor, maker, arguments.values, arguments.count);
}

static Value reflect_define_property(Vm *vm, Args args)
{
    Key key = target_key(vm, args, "Reflect.defineProperty");
    Descriptor descriptor;
    if (is_thrown(key) || !descriptor_from_value(vm, arg(args, 2), &descriptor))
        return THROWN;
    return answer_value(object_define(vm, target(args), key, &descriptor));
}

static Value reflect_delete_property(Vm *vm, Args args)
{
    Key key = target_key(vm, args, "Reflect.deleteProperty");
    return is_thrown(key) ? THROWN : answer_value(object_delete(vm, target(args), key));
}

static Value reflect_get(Vm *vm, Args args)
{
    Key key = target_key(vm, args, "Reflect.get");
    return is_thrown(key) ? THROWN
                          : object_get_for(vm, target(args), key, args.values[args.count > 2 ? 2 : 0]);
}

static Value reflect_get_own_descriptor(Vm *vm, Args args)
{
    Key key = target_key(vm, args, "Reflect.getOwnPropertyDescriptor");
    return is_thrown(key) ? THROWN : describe_own_property(vm, target(args), key);
}

static Value reflect_get_prototype_of(Vm *vm, Args args)
{
    Object *object = require_object(vm, arg(args, 0), "Reflect.getPrototypeOf");
    return object ? object_get_prototype(vm, object) : THROWN;
}

static Value reflect_has(Vm *vm, Args args)
{
    Key key = target_key(vm, args, "Reflect.has");
    return is_thrown(key) ? THROWN : answer_value(object_has(vm, target(args), key));
}

static Value reflect_is_extensible(Vm *vm, Args args)
{
    Object *object = require_object(vm, arg(args, 0), "Reflect.isExtensible");
    return object ? answer_value(object_is_extensible(vm, object)) : THROWN;
}

static Value reflect_own_keys(Vm *vm, Args args)
{
    Object *object = require_object(vm, arg(args, 0), "Reflect.ownKeys");
    ValueList keys = {};
    return object && object_own_keys(vm, object, &keys) ? array_from_keys(vm, &keys) : THROWN;
}

static Value reflect_prevent_extensions(Vm *vm, Args args)
{
    Object *object = require_object(vm, arg(args, 0), "Reflect.preventExtensions");
    return object ? answer_value(object_prevent_extensions(vm, object)) : THROWN;
}

static Value reflect_set(Vm *vm, Args args)
{
    Key key = target_key(vm, args, "Reflect.set");
    if (is_thrown(key))
        return THROWN;
    return answer_value(
        object_set_for(vm, target(args), key, arg(args, 2), args.values[args.count > 3 ? 3 : 0]));
}

static Value reflect_set_prototype_of(Vm *vm, Args args)
{
    Object *object = require_object(vm, arg(args, 0), "Reflect.setPrototypeOf");
    Object *prototype;
    if (!object || !to_prototype(vm, arg(args, 1), &prototype))
        return THROWN;
    return answer_value(object_set_prototype(vm, object, prototype));
}

static const BuiltinProperty functions[] = {
    METHOD("defineProperty", reflect_define_property, 3),
    METHOD("deleteProperty", reflect_delete_property, 2),
    METHOD("apply", reflect_apply, 3),
    METHOD("construct", reflect_construct, 2),
    METHOD("get", reflect_get, 2),
    METHOD("getOwnPropertyDescriptor", reflect_get_own_descriptor, 2),
    METHOD("getPrototypeOf", reflect_get_prototype_of, 1),
    METHOD("has", reflect_has, 2),
    METHOD("isExtensible", reflect_is_extensible, 1),
    METHOD("ownKeys", reflect_own_keys, 1),
    METHOD("preventExtensions", reflect_prevent_extensions, 1),
    METHOD("set", reflect_set, 3),
    METHOD("setPrototypeOf", reflect_set_prototype_of, 2),
    TO_STRING_TAG("Reflect"),
};

const BuiltinObject reflect_builtin = { .prototype = INTRINSIC_OBJECT_PROTOTYPE, PROPERTIES(functions) };
