/* The String constructor and its prototype. */
#include "builtins/string/methods.h"
#include "runtime/string_object.h"

bool require_receiver(Vm *vm, Value receiver, const char *method)
{
    if (is_nullish(receiver))
        throw_type_error(vm, "String.prototype%s%s called on null or undefined", *method == '[' ? "" : ".",
                         method);
    return !is_nullish(receiver);
}

String *coerce_receiver(Vm *vm, Value receiver, const char *method)
{
    return require_receiver(vm, receiver, method) ? to_string(vm, receiver) : NULL;
}

/* String ( value ) */
static Value string_call(Vm *vm, Args args)
{
    Value value = args.count > 0 ? args.values[0] : EMPTY_STRING;
    if (is_string(value))
        return value;
    return is_symbol(value) ? symbol_to_string(vm, as_symbol(value)) : string_or_thrown(to_string(vm, value));
}

static Value string_construct(Vm *vm, Args args)
{
    String *string = to_string(vm, args.count > 0 ? args.values[0] : EMPTY_STRING);
    if (!string)
        return THROWN;
    Wrapper *wrapper = object_from_constructor(vm, new_target(args), INTRINSIC_STRING_PROTOTYPE,
                                               KIND_STRING_OBJECT, sizeof(Wrapper));
    if (wrapper)
        wrapper->primitive = string_value(string);
    return object_or_thrown(wrapper);
}

/* String.fromCharCode ( ...codeUnits ) */
static Value string_from_char_codes(Vm *vm, Args args)
{
    StringBuilder builder = { .vm = vm };
    builder_reserve(&builder, args.count > 1 ? args.count : 0, false);
    for (uint32_t index = 0; index < args.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        int32_t code = as_int(args.values[index]);
        if (!is_int(args.values[index]) && !to_int32(vm, args.values[index], &code))
            return THROWN;
        if (args.count == 1)
            return string_value(string_from_unit(vm, (uint16_t)code));
        builder_append_code_point(&builder, (uint16_t)code);
    }
    return builder_finish(&builder);
}

/* String.fromCodePoint ( ...codePoints ) */
static Value string_from_code_points(Vm *vm, Args args)
{
    StringBuilder builder = { .vm = vm };
    for (uint32_t index = 0; index < args.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        double code;
        if (!to_number(vm, args.values[index], &code))
            return THROWN;
        if (!(code >= 0 && code <= MAX_CODE_POINT) || code != (uint32_t)code)
            return throw_range_error(vm, "Invalid code point %s", describe_value(vm, args.values[index]));
        if (args.count == 1)
            return string_value(string_from_code_point(vm, (uint32_t)code));
        builder_append_code_point(&builder, (uint32_t)code);
    }
    return builder_finish(&builder);
}

static bool append_converted(StringBuilder *builder, Value value)
{
    String *string = is_thrown(value) ? NULL : to_string(builder->vm, value);
    if (string)
        builder_append_string(builder, string);
    return string != NULL;
}

/* String.raw ( template, ...substitutions ) */
static Value string_raw(Vm *vm, Args args)
{
    Object *cooked = to_object(vm, arg(args, 0));
    Value raw = cooked ? object_get(vm, cooked, ATOM(raw)) : THROWN;
    Object *literals = is_thrown(raw) ? NULL : to_object(vm, raw);
    int64_t count;
    if (!literals || !length_of_array_like(vm, literals, &count))
        return THROWN;
    StringBuilder builder = { .vm = vm };
    for (int64_t index = 0; index < count && !builder.too_long; index++) {
        spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        if (index > 0 && index < args.count && !append_converted(&builder, args.values[index]))
            return THROWN;
        if (!append_converted(&builder, get_index(vm, literals, index)))
            return THROWN;
    }
    return builder_finish(&builder);
}

static Value this_string_value(Vm *vm, Value receiver, const char *method)
{
    if (is_string(receiver))
        return receiver;
    if (is_kind(receiver, KIND_STRING_OBJECT))
        return ((Wrapper *)as_object(receiver))->primitive;
    return throw_type_error(vm, "String.prototype.%s requires that 'this' be a String", method);
}

/* String.prototype.toString ( ) */
static Value string_to_string(Vm *vm, Args args)
{
    return this_string_value(vm, this_arg(args), "toString");
}

/* String.prototype.valueOf ( ) */
static Value string_value_of(Vm *vm, Args args)
{
    return this_string_value(vm, this_arg(args), "valueOf");
}

static void wrap_empty_string(UNUSED Vm *vm, Object *prototype)
{
    ((Wrapper *)prototype)->primitive = EMPTY_STRING;
}

static const BuiltinProperty constructor_properties[] = {
    METHOD("fromCharCode", string_from_char_codes, 1),
    METHOD("fromCodePoint", string_from_code_points, 1),
    METHOD("raw", string_raw, 1),
};

const BuiltinObject string_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "String",
    .arity = 1,
    .call = string_call,
    .construct = string_construct,
    .instance_prototype = INTRINSIC_STRING_PROTOTYPE,
    PROPERTIES(constructor_properties),
};

static const BuiltinProperty prototype_properties[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_STRING, PROPERTY_HIDDEN),
    METHOD("toString", string_to_string, 0),
    METHOD("valueOf", string_value_of, 0),
    SYMBOL_METHOD(iterator, string_iterate, 0, PROPERTY_HIDDEN),
};

const BuiltinObject string_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_STRING,
    .include = &string_html_methods,
    .instance_exotic = &string_exotic,
    .exotic = &string_exotic,
    .kind = KIND_STRING_OBJECT,
    .finish = wrap_empty_string,
    PROPERTIES(prototype_properties),
};
