#include "runtime/runtime.h"

static Value boolean_call(UNUSED Vm *vm, Args args)
{
    return boolean_value(to_boolean(arg(args, 0)));
}

static Value boolean_construct(Vm *vm, Args args)
{
    Wrapper *wrapper = object_from_constructor(vm, new_target(args), INTRINSIC_BOOLEAN_PROTOTYPE,
                                               KIND_BOOLEAN_OBJECT, sizeof(Wrapper));
    if (wrapper)
        wrapper->primitive = boolean_call(vm, args);
    return object_or_thrown(wrapper);
}

const BuiltinObject boolean_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "Boolean",
    .arity = 1,
    .call = boolean_call,
    .construct = boolean_construct,
    .instance_prototype = INTRINSIC_BOOLEAN_PROTOTYPE,
};

static Value this_boolean(Vm *vm, Args args, const char *method)
{
    Value receiver = this_arg(args);
    if (is_kind(receiver, KIND_BOOLEAN_OBJECT))
        return ((Wrapper *)as_object(receiver))->primitive;
    if (is_boolean(receiver))
        return receiver;
    return throw_type_error(vm, "Boolean.prototype.%s requires that 'this' be a Boolean", method);
}

static Value boolean_to_string(Vm *vm, Args args)
{
    Value truth = this_boolean(vm, args, "toString");
    return is_thrown(truth) ? THROWN : string_value(to_string(vm, truth));
}

static Value boolean_value_of(Vm *vm, Args args)
{
    return this_boolean(vm, args, "valueOf");
}

static void hold_false(UNUSED Vm *vm, Object *prototype)
{
    ((Wrapper *)prototype)->primitive = FALSE_VALUE;
}

static const BuiltinProperty methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_BOOLEAN, PROPERTY_HIDDEN),
    METHOD("toString", boolean_to_string, 0),
    METHOD("valueOf", boolean_value_of, 0),
};

const BuiltinObject boolean_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(methods),
    .kind = KIND_BOOLEAN_OBJECT,
    .finish = hold_false,
};
