#include "runtime/convert.h"

#include <math.h>

#include "base/decimal.h"
#include "base/number_text.h"
#include "runtime/bigint.h"
#include "runtime/call.h"
#include "runtime/error.h"
#include "runtime/string_object.h"

static Value throw_no_primitive(Vm *vm)
{
    return throw_type_error(vm, "Cannot convert object to primitive value");
}

Value ordinary_to_primitive(Vm *vm, Object *object, PrimitiveHint hint)
{
    Key first = hint == HINT_STRING ? ATOM(toString) : ATOM(valueOf);
    Key names[] = { first, first == ATOM(toString) ? ATOM(valueOf) : ATOM(toString) };
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        Value method = object_get(vm, object, names[index]);
        if (is_thrown(method))
            return THROWN;
        if (!is_callable(method))
            continue;
        Value result = call0(vm, method, object_value(object));
        if (!is_object(result))
            return result;
    }
    return throw_no_primitive(vm);
}

Value to_primitive(Vm *vm, Value value, PrimitiveHint hint)
{
    if (!is_object(value))
        return value;
    Value method = get_method(vm, value, SYMBOL(toPrimitive));
    if (is_thrown(method))
        return THROWN;
    if (method == UNDEFINED)
        return ordinary_to_primitive(vm, as_object(value), hint);
    Value name = hint == HINT_STRING ? ATOM(string) : hint == HINT_NUMBER ? ATOM(number) : ATOM(default);
    Value result = call1(vm, method, value, name);
    return is_object(result) ? throw_no_primitive(vm) : result;
}

bool to_boolean_slowly(Value value)
{
    if (is_string(value))
        return as_string(value)->length != 0;
    if (is_number(value))
        return fabs(as_number(value)) > 0;
    if (is_bigint(value))
        return as_bigint(value)->length != 0;
    return !is_nullish(value) && value != FALSE_VALUE;
}

static unsigned radix_of_prefix(const char *text, size_t length)
{
    if (length <= 2 || text[0] != '0')
        return 10;
    int letter = text[1] | 0x20;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

/* `text` is trimmed, and not empty. */
static double text_to_number(Meter *meter, const char *text, size_t length)
{
    double number = 0;
    unsigned radix = radix_of_prefix(text, length);
    if (radix != 10)
        return number_from_radix(meter, text + 2, length - 2, radix, &number) == length - 2 ? number : NAN;

    bool negative = text[0] == '-';
    if (negative || text[0] == '+') {
        text++;
        length--;
    }
    if (length == strlen("Infinity") && memcmp(text, "Infinity", length) == 0)
        number = INFINITY;
    else if (length == 0 || number_from_decimal(meter, text, length, &number) != length)
        return NAN;
    return negative ? -number : number;
}

double string_to_number(Vm *vm, const String *string)
{
    Units units = units_trim_end(vm, units_trim_start(vm, string_units(string)));
    if (units.length == 0)
        return 0;
    if (unlikely(units.wide))
        units = string_units(string_from_units(vm, units));
    return units.wide ? NAN : text_to_number(&vm->meter, units.data, units.length);
}

bool to_number_slowly(Vm *vm, Value value, double *number)
{
    value = to_primitive(vm, value, HINT_NUMBER);
    if (is_thrown(value))
        return false;
    if (is_symbol(value) || is_bigint(value)) {
        throw_type_error(vm, "Cannot convert a %s value to a number", is_symbol(value) ? "Symbol" : "BigInt");
        return false;
    }
    if (is_string(value))
        *number = string_to_number(vm, flat_string(vm, value));
    else if (is_number(value))
        *number = as_number(value);
    else
        *number = value == UNDEFINED ? NAN : (double)(value == TRUE_VALUE);
    return true;
}

Value to_numeric(Vm *vm, Value value)
{
    if (is_number(value))
        return value;
    value = to_primitive(vm, value, HINT_NUMBER);
    if (is_thrown(value) || is_bigint(value))
        return value;
    double number;
    return to_number(vm, value, &number) ? number_value(number) : THROWN;
}

int32_t large_double_to_int32(double number)
{
    /* The exponent of an infinity or NaN is large too, so they give 0. */
    Binary binary = binary_of(number);
    uint32_t low = binary.exponent < 32 ? (uint32_t)(binary.significand << binary.exponent) : 0;
    return (int32_t)(number < 0 ? 0 - low : low);
}

bool to_int32(Vm *vm, Value value, int32_t *integer)
{
    double number;
    if (!to_number(vm, value, &number))
        return false;
    *integer = double_to_int32(number);
    return true;
}

bool to_uint32(Vm *vm, Value value, uint32_t *integer)
{
    return to_int32(vm, value, (int32_t *)integer);
}

bool to_integer_or_infinity(Vm *vm, Value value, double *integer)
{
    if (likely(is_int(value))) {
        *integer = as_int(value);
        return true;
    }
    double number = 0;
    if (value != UNDEFINED && !to_number(vm, value, &number))
        return false;
    /* Adding zero turns −0 into +0. */
    *integer = isnan(number) ? 0 : trunc(number) + 0.0;
    return true;
}

bool to_length(Vm *vm, Value value, int64_t *length)
{
    double integer;
    if (!to_integer_or_infinity(vm, value, &integer))
        return false;
    *length = integer <= 0 ? 0 : (int64_t)MIN(integer, (double)MAX_SAFE_INTEGER);
    return true;
}

bool to_index(Vm *vm, Value value, const char *what, int64_t *index)
{
    double integer;
    if (!to_integer_or_infinity(vm, value, &integer))
        return false;
    if (integer < 0 || integer > (double)MAX_SAFE_INTEGER) {
        throw_range_error(vm, "Invalid %s", what);
        return false;
    }
    *index = (int64_t)integer;
    return true;
}

bool to_relative_index(Vm *vm, Value value, int64_t length, int64_t absent, int64_t *index)
{
    if (value == UNDEFINED) {
        *index = absent;
        return true;
    }
    int64_t relative = as_int(value);
    if (unlikely(!is_int(value))) {
        double integer;
        if (!to_integer_or_infinity(vm, value, &integer))
            return false;
        relative = (int64_t)MAX(MIN(integer, 0x1p53), -0x1p53);
    }
    *index = relative < 0 ? MAX(length + relative, 0) : MIN(relative, length);
    return true;
}

BigInt *to_bigint(Vm *vm, Value value)
{
    value = to_primitive(vm, value, HINT_NUMBER);
    if (is_thrown(value))
        return NULL;
    if (is_bigint(value))
        return as_bigint(value);
    if (is_boolean(value))
        return bigint_from_int64(vm, value == TRUE_VALUE);
    Value parsed = is_string(value) ? bigint_parse(vm, string_units(flat_string(vm, value))) : UNDEFINED;
    if (parsed == UNDEFINED) {
        throw_error(vm, is_string(value) ? ERROR_SYNTAX : ERROR_TYPE, "Cannot convert %s to a BigInt",
                    describe_value(vm, value));
    }
    return is_bigint(parsed) ? as_bigint(parsed) : NULL;
}

String *number_to_string(Vm *vm, double number)
{
    char text[NUMBER_TEXT_CAPACITY];
    return string_from_units(vm, (Units){ text, (uint32_t)number_to_text(number, text), false });
}

String *to_string_slowly(Vm *vm, Value value)
{
    if (is_object(value))
        value = to_primitive(vm, value, HINT_STRING);
    if (is_int(value))
        return integer_to_string(vm, as_int(value));
    if (is_number(value))
        return number_to_string(vm, as_double(value));
    if (is_string(value))
        return flat_string(vm, value);
    if (is_boolean(value))
        return as_string(value == TRUE_VALUE ? ATOM(true) : ATOM(false));
    if (is_nullish(value))
        return as_string(value == UNDEFINED ? ATOM(undefined) : ATOM(null));
    if (is_bigint(value))
        return bigint_to_string(vm, as_bigint(value), 10);
    if (is_symbol(value))
        throw_type_error(vm, "Cannot convert a Symbol value to a string");
    return NULL;
}

Key to_key_slowly(Vm *vm, Value value)
{
    if (likely(is_string(value)))
        return key_from_string(vm, as_string(value));
    if (is_number(value)) {
        double number = as_number(value);
        if (number >= 0 && number <= MAX_ARRAY_INDEX && number == (uint32_t)number)
            return index_key((uint32_t)number);
    }
    value = to_primitive(vm, value, HINT_STRING);
    if (is_thrown(value) || is_symbol(value))
        return value;
    String *string = to_string(vm, value);
    return string ? key_from_string(vm, string) : THROWN;
}

typedef struct WrapperClass {
    CellKind kind;
    Intrinsic prototype;
} WrapperClass;

static WrapperClass wrapper_class(Value primitive)
{
    if (is_string(primitive))
        return (WrapperClass){ KIND_STRING_OBJECT, INTRINSIC_STRING_PROTOTYPE };
    if (is_number(primitive))
        return (WrapperClass){ KIND_NUMBER_OBJECT, INTRINSIC_NUMBER_PROTOTYPE };
    if (is_symbol(primitive))
        return (WrapperClass){ KIND_SYMBOL_OBJECT, INTRINSIC_SYMBOL_PROTOTYPE };
    if (is_bigint(primitive))
        return (WrapperClass){ KIND_BIGINT_OBJECT, INTRINSIC_BIGINT_PROTOTYPE };
    return (WrapperClass){ KIND_BOOLEAN_OBJECT, INTRINSIC_BOOLEAN_PROTOTYPE };
}

Object *wrapper_new(Vm *vm, Value value, Object *prototype)
{
    if (is_string(value))
        value = string_value(flat_string(vm, value));
    Shape *shape =
        shape_root(vm, wrapper_class(value).kind, prototype, is_string(value) ? &string_exotic : NULL, NULL);
    Wrapper *wrapper = object_allocate(vm, shape, sizeof(Wrapper), 0);
    wrapper->primitive = value;
    return &wrapper->object;
}

Object *to_object(Vm *vm, Value value)
{
    if (likely(is_object(value)))
        return as_object(value);
    if (is_nullish(value)) {
        throw_type_error(vm, "Cannot convert undefined or null to object");
        return NULL;
    }
    return wrapper_new(vm, value, intrinsic(vm, wrapper_class(value).prototype));
}
