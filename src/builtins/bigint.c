/* BigInt and BigInt.prototype. */
#include <math.h>

#include "builtins/number.h"

static Value bigint_call(Vm *vm, Args args)
{
    Value primitive = to_primitive(vm, arg(args, 0), HINT_NUMBER);
    if (is_thrown(primitive))
        return THROWN;
    if (is_number(primitive) && !is_whole_number(primitive))
        return throw_range_error(vm,
                                 "The number %s cannot be converted to a BigInt because it is not an integer",
                                 describe_value(vm, primitive));
    BigInt *bigint =
        is_number(primitive) ? bigint_from_double(vm, as_number(primitive)) : to_bigint(vm, primitive);
    return bigint ? bigint_value(bigint) : THROWN;
}

static Value bigint_construct(Vm *vm, UNUSED Args args)
{
    return throw_type_error(vm, "BigInt is not a constructor");
}

static Value wrap_with(Vm *vm, Args args, Value (*wrap)(Vm *vm, BigInt *bigint, uint64_t bits))
{
    int64_t bits;
    if (!to_index(vm, arg(args, 0), "value: not (convertible to) a safe integer", &bits))
        return THROWN;
    BigInt *bigint = to_bigint(vm, arg(args, 1));
    return bigint ? wrap(vm, bigint, (uint64_t)bits) : THROWN;
}

static Value bigint_as_int_n(Vm *vm, Args args)
{
    return wrap_with(vm, args, bigint_wrap_signed);
}

static Value bigint_as_uint_n(Vm *vm, Args args)
{
    return wrap_with(vm, args, bigint_wrap_unsigned);
}

static Value this_bigint(Vm *vm, Args args, const char *method)
{
    Value receiver = this_arg(args);
    if (is_kind(receiver, KIND_BIGINT_OBJECT))
        return ((Wrapper *)as_object(receiver))->primitive;
    if (is_bigint(receiver))
        return receiver;
    return throw_type_error(vm, "BigInt.prototype.%s requires that 'this' be a BigInt", method);
}

static Value bigint_prototype_to_string(Vm *vm, Args args)
{
    Value bigint = this_bigint(vm, args, "toString");
    unsigned radix;
    if (is_thrown(bigint) || !to_radix(vm, arg(args, 0), &radix))
        return THROWN;
    return string_or_thrown(bigint_to_string(vm, as_bigint(bigint), radix));
}

static Value bigint_to_locale_string(Vm *vm, Args args)
{
    Value bigint = this_bigint(vm, args, "toLocaleString");
    return is_thrown(bigint) ? THROWN : vm->host->locale_method(vm, LOCALE_NUMBER_TO_STRING, bigint, args);
}

static Value bigint_value_of(Vm *vm, Args args)
{
    return this_bigint(vm, args, "valueOf");
}

static const BuiltinProperty bigint_functions[] = {
    METHOD("asUintN", bigint_as_uint_n, 2),
    METHOD("asIntN", bigint_as_int_n, 2),
};

const BuiltinObject bigint_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "BigInt",
    .arity = 1,
    .call = bigint_call,
    .construct = bigint_construct,
    .instance_prototype = INTRINSIC_BIGINT_PROTOTYPE,
    PROPERTIES(bigint_functions),
};

static const BuiltinProperty bigint_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_BIGINT, PROPERTY_HIDDEN),
    METHOD("toLocaleString", bigint_to_locale_string, 0),
    METHOD("toString", bigint_prototype_to_string, 0),
    METHOD("valueOf", bigint_value_of, 0),
    TO_STRING_TAG("BigInt"),
};

const BuiltinObject bigint_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(bigint_methods),
};
