/* Number, Number.prototype, parseInt and parseFloat. */
#include "builtins/number.h"

#include <float.h>

#include "base/number_text.h"

/* ---- Parsing ---- */

/* What follows any space and a sign, as bytes, up to the first character that can't be part of a number. */
static Text read_sign(Vm *vm, const String *string, bool *negative)
{
    Units units = units_trim_start(vm, string_units(string));
    uint16_t sign = units.length > 0 ? units_at(units, 0) : 0;
    *negative = sign == '-';
    uint32_t start = sign == '-' || sign == '+';
    if (!units.wide)
        return (Text){ (const char *)units.data + start, units.length - start };

    Buffer narrow = { .meter = &vm->meter };
    for (uint16_t unit; start < units.length && (unit = units_at(units, start)) > ' ' && unit < 0x80;
         start++) {
        spend_fuel(vm, 2);
        buffer_append_byte(&narrow, (char)unit);
    }
    return buffer_text(&narrow);
}

static Value parse_float(Vm *vm, Args args)
{
    if (is_number(arg(args, 0)))
        return as_number(args.values[0]) == 0 ? int_value(0) : args.values[0];
    String *string = to_string(vm, arg(args, 0));
    if (!string)
        return THROWN;
    bool negative;
    Text text = read_sign(vm, string, &negative);
    double number;
    if (number_from_decimal(&vm->meter, text.data, text.length, &number) == 0)
        number = text.length >= 8 && memcmp(text.data, "Infinity", 8) == 0 ? INFINITY : NAN;
    return number_value(negative ? -number : number);
}

static Value parse_int(Vm *vm, Args args)
{
    Value radix_value = arg(args, 1);
    if (is_int(arg(args, 0)) && (radix_value == UNDEFINED || radix_value == int_value(10)))
        return args.values[0];
    String *string = to_string(vm, arg(args, 0));
    int32_t radix = 0;
    if (!string || (radix_value != UNDEFINED && !to_int32(vm, radix_value, &radix)))
        return THROWN;
    if (radix != 0 && (radix < 2 || radix > 36))
        return NAN_VALUE;

    bool negative;
    Text text = read_sign(vm, string, &negative);
    if ((radix == 0 || radix == 16) && text.length >= 2 && text.data[0] == '0' &&
        (text.data[1] | 0x20) == 'x') {
        text = (Text){ text.data + 2, text.length - 2 };
        radix = 16;
    }
    double number;
    if (number_from_radix(&vm->meter, text.data, text.length, radix ? (unsigned)radix : 10, &number) == 0)
        return NAN_VALUE;
    return number_value(negative ? -number : number);
}

const BuiltinObject parse_float_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "parseFloat",
    .arity = 1,
    .call = parse_float,
};

const BuiltinObject parse_int_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "parseInt",
    .arity = 2,
    .call = parse_int,
};

/* ---- The constructor ---- */

static Value number_call(Vm *vm, Args args)
{
    if (args.count == 0)
        return int_value(0);
    Value numeric = to_numeric(vm, args.values[0]);
    return is_bigint(numeric) ? number_value(bigint_to_double(vm, as_bigint(numeric))) : numeric;
}

static Value number_construct(Vm *vm, Args args)
{
    Value number = number_call(vm, args);
    if (is_thrown(number))
        return THROWN;
    Wrapper *wrapper = object_from_constructor(vm, new_target(args), INTRINSIC_NUMBER_PROTOTYPE,
                                               KIND_NUMBER_OBJECT, sizeof *wrapper);
    if (wrapper)
        wrapper->primitive = number;
    return object_or_thrown(wrapper);
}

static Value number_is_finite(UNUSED Vm *vm, Args args)
{
    return boolean_value(is_number(arg(args, 0)) && isfinite(as_number(args.values[0])));
}

static Value number_is_integer(UNUSED Vm *vm, Args args)
{
    return boolean_value(is_whole_number(arg(args, 0)));
}

static Value number_is_nan(UNUSED Vm *vm, Args args)
{
    return boolean_value(is_double(arg(args, 0)) && isnan(as_double(args.values[0])));
}

static Value number_is_safe_integer(UNUSED Vm *vm, Args args)
{
    return boolean_value(is_whole_number(arg(args, 0)) &&
                         fabs(as_number(args.values[0])) <= MAX_SAFE_INTEGER);
}

static const BuiltinProperty number_functions[] = {
    METHOD("isFinite", number_is_finite, 1),
    METHOD("isInteger", number_is_integer, 1),
    METHOD("isNaN", number_is_nan, 1),
    METHOD("isSafeInteger", number_is_safe_integer, 1),
    OBJECT_PROPERTY("parseFloat", INTRINSIC_PARSE_FLOAT, PROPERTY_HIDDEN),
    OBJECT_PROPERTY("parseInt", INTRINSIC_PARSE_INT, PROPERTY_HIDDEN),
    NUMBER_CONSTANT("MAX_VALUE", DBL_MAX),
    NUMBER_CONSTANT("MIN_VALUE", DBL_TRUE_MIN),
    NUMBER_CONSTANT("NaN", NAN),
    NUMBER_CONSTANT("NEGATIVE_INFINITY", -INFINITY),
    NUMBER_CONSTANT("POSITIVE_INFINITY", INFINITY),
    NUMBER_CONSTANT("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER),
    NUMBER_CONSTANT("MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER),
    NUMBER_CONSTANT("EPSILON", DBL_EPSILON),
};

const BuiltinObject number_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "Number",
    .arity = 1,
    .call = number_call,
    .construct = number_construct,
    .instance_prototype = INTRINSIC_NUMBER_PROTOTYPE,
    PROPERTIES(number_functions),
};

/* ---- The prototype ---- */

CHECKED static bool this_number(Vm *vm, Args args, const char *method, double *number)
{
    Value receiver = this_arg(args);
    if (is_kind(receiver, KIND_NUMBER_OBJECT))
        receiver = ((Wrapper *)as_object(receiver))->primitive;
    if (!is_number(receiver)) {
        throw_type_error(vm, "Number.prototype.%s requires that 'this' be a Number", method);
        return false;
    }
    *number = as_number(receiver);
    return true;
}

static Value rounded_text(Vm *vm, size_t (*write)(double number, int digits, char *out), double number,
                          int digits)
{
    /* The most that is done is to expand a double in full. */
    spend_fuel(vm, fabs(number) > 1e-30 && fabs(number) < 1e30 ? 100 : 5000);
    char text[NUMBER_ROUNDED_CAPACITY];
    return string_value(string_from_units(vm, (Units){ text, (uint32_t)write(number, digits, text), false }));
}

static Value number_prototype_to_exponential(Vm *vm, Args args)
{
    double number, digits;
    if (!this_number(vm, args, "toExponential", &number) ||
        !to_integer_or_infinity(vm, arg(args, 0), &digits))
        return THROWN;
    if (!isfinite(number))
        return string_value(number_to_string(vm, number));
    if (digits < 0 || digits > NUMBER_MAX_DIGITS)
        return throw_range_error(vm, "toExponential() argument must be between 0 and 100");
    return rounded_text(vm, number_to_exponential, number, arg(args, 0) == UNDEFINED ? -1 : (int)digits);
}

static Value number_prototype_to_fixed(Vm *vm, Args args)
{
    double number, digits;
    if (!this_number(vm, args, "toFixed", &number) || !to_integer_or_infinity(vm, arg(args, 0), &digits))
        return THROWN;
    if (digits < 0 || digits > NUMBER_MAX_DIGITS)
        return throw_range_error(vm, "toFixed() digits argument must be between 0 and 100");
    if (!isfinite(number))
        return string_value(number_to_string(vm, number));
    return rounded_text(vm, number_to_fixed, number, (int)digits);
}

static Value number_prototype_to_precision(Vm *vm, Args args)
{
    double number, digits;
    if (!this_number(vm, args, "toPrecision", &number) || !to_integer_or_infinity(vm, arg(args, 0), &digits))
        return THROWN;
    if (!isfinite(number) || arg(args, 0) == UNDEFINED)
        return string_value(number_to_string(vm, number));
    if (digits < 1 || digits > NUMBER_MAX_DIGITS)
        return throw_range_error(vm, "toPrecision() argument must be between 1 and 100");
    return rounded_text(vm, number_to_precision, number, (int)digits);
}

bool to_radix(Vm *vm, Value value, unsigned *radix)
{
    double integer = 10;
    if (value != UNDEFINED && !to_integer_or_infinity(vm, value, &integer))
        return false;
    if (integer < 2 || integer > 36) {
        throw_range_error(vm, "toString() radix must be between 2 and 36");
        return false;
    }
    *radix = (unsigned)integer;
    return true;
}

static Value number_prototype_to_string(Vm *vm, Args args)
{
    double number;
    unsigned radix;
    if (!this_number(vm, args, "toString", &number) || !to_radix(vm, arg(args, 0), &radix))
        return THROWN;
    if (radix == 10 || !isfinite(number))
        return string_value(number_to_string(vm, number));
    char text[NUMBER_RADIX_CAPACITY];
    size_t length = number_to_radix(number, radix, text);
    spend_fuel(vm, length * (FUEL_PER_STEP + length / 16));
    return string_value(string_from_units(vm, (Units){ text, (uint32_t)length, false }));
}

static Value number_to_locale_string(Vm *vm, Args args)
{
    double number;
    if (!this_number(vm, args, "toLocaleString", &number))
        return THROWN;
    return vm->host->locale_method(vm, LOCALE_NUMBER_TO_STRING, number_value(number), args);
}

static Value number_value_of(Vm *vm, Args args)
{
    double number;
    return this_number(vm, args, "valueOf", &number) ? number_value(number) : THROWN;
}

static void hold_zero(UNUSED Vm *vm, Object *prototype)
{
    ((Wrapper *)prototype)->primitive = int_value(0);
}

static const BuiltinProperty number_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_NUMBER, PROPERTY_HIDDEN),
    METHOD("toExponential", number_prototype_to_exponential, 1),
    METHOD("toFixed", number_prototype_to_fixed, 1),
    METHOD("toPrecision", number_prototype_to_precision, 1),
    METHOD("toString", number_prototype_to_string, 1),
    METHOD("valueOf", number_value_of, 0),
    METHOD("toLocaleString", number_to_locale_string, 0),
};

const BuiltinObject number_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .kind = KIND_NUMBER_OBJECT,
    .finish = hold_zero,
    PROPERTIES(number_methods),
};
