#include "runtime/operators.h"

#include <math.h>

#include "runtime/bigint.h"
#include "runtime/convert.h"
#include "runtime/error.h"

double number_power(double base, double exponent)
{
    /* Where C gives 1. */
    if (fabs(base) == 1 && !isfinite(exponent))
        return NAN;
    return exponent == 2 ? base * base : pow(base, exponent);
}

static double number_remainder(double dividend, double divisor)
{
    /* Whole numbers, as in hashes and random generators, divide far faster than fmod() would have them. */
    if (dividend > 0 && dividend < 0x1p63 && divisor >= 1 && divisor < 0x1p63) {
        int64_t left = (int64_t)dividend;
        int64_t right = (int64_t)divisor;
        if ((double)left == dividend && (double)right == divisor)
            return (double)(left % right);
    }
    return fmod(dividend, divisor);
}

static Value number_binary(BinaryOperator operation, double left, double right)
{
    switch (operation) {
    case OPERATOR_ADD:
        return number_value(left + right);
    case OPERATOR_SUBTRACT:
        return number_value(left - right);
    case OPERATOR_MULTIPLY:
        return number_value(left * right);
    case OPERATOR_DIVIDE:
        return number_value(left / right);
    case OPERATOR_REMAINDER:
        return number_value(number_remainder(left, right));
    case OPERATOR_POWER:
        return number_value(number_power(left, right));
    case OPERATOR_BIT_AND:
        return int_value(double_to_int32(left) & double_to_int32(right));
    case OPERATOR_BIT_OR:
        return int_value(double_to_int32(left) | double_to_int32(right));
    case OPERATOR_BIT_XOR:
        return int_value(double_to_int32(left) ^ double_to_int32(right));
    case OPERATOR_SHIFT_LEFT:
        return int_value((int32_t)((uint32_t)double_to_int32(left) << (double_to_int32(right) & 31)));
    case OPERATOR_SHIFT_RIGHT:
        return int_value(double_to_int32(left) >> (double_to_int32(right) & 31));
    case OPERATOR_SHIFT_RIGHT_UNSIGNED:
        return integer_value((uint32_t)double_to_int32(left) >> (double_to_int32(right) & 31));
    }
    unreachable();
}

static Value numeric_binary(Vm *vm, BinaryOperator operation, Value left, Value right)
{
    if (is_bigint(left) && is_bigint(right))
        return bigint_binary(vm, operation, as_bigint(left), as_bigint(right));
    if (!is_number(left) && is_thrown(left = to_numeric(vm, left)))
        return THROWN;
    if (!is_number(right) && is_thrown(right = to_numeric(vm, right)))
        return THROWN;
    if (likely(is_number(left) && is_number(right)))
        return number_binary(operation, as_number(left), as_number(right));
    if (is_bigint(left) != is_bigint(right))
        return throw_type_error(vm, "Cannot mix BigInt and other types, use explicit conversions");
    return bigint_binary(vm, operation, as_bigint(left), as_bigint(right));
}

/* Makes both primitive, the left first. */
static inline bool to_primitives(Vm *vm, Value *left, Value *right, PrimitiveHint hint)
{
    if (is_object(*left) && is_thrown(*left = to_primitive(vm, *left, hint)))
        return false;
    return !is_object(*right) || !is_thrown(*right = to_primitive(vm, *right, hint));
}

Value add_values(Vm *vm, Value left, Value right)
{
    if (!to_primitives(vm, &left, &right, HINT_DEFAULT))
        return THROWN;
    if (!is_string(left) && !is_string(right))
        return numeric_binary(vm, OPERATOR_ADD, left, right);
    if (!is_string(left) && is_thrown(left = string_or_thrown(to_string_slowly(vm, left))))
        return THROWN;
    if (!is_string(right) && is_thrown(right = string_or_thrown(to_string_slowly(vm, right))))
        return THROWN;
    return string_concat(vm, left, right);
}

Value apply_operator(Vm *vm, BinaryOperator operation, Value left, Value right)
{
    return operation == OPERATOR_ADD ? add_values(vm, left, right)
                                     : numeric_binary(vm, operation, left, right);
}

Value increment_value(Vm *vm, Value value, int delta)
{
    value = to_numeric(vm, value);
    if (is_bigint(value))
        return bigint_binary(vm, OPERATOR_ADD, as_bigint(value), bigint_from_int64(vm, delta));
    return is_thrown(value) ? THROWN : number_value(as_number(value) + delta);
}

Value negate_value(Vm *vm, Value value)
{
    value = to_numeric(vm, value);
    if (is_bigint(value))
        return bigint_negate(vm, as_bigint(value));
    return is_thrown(value) ? THROWN : number_value(-as_number(value));
}

Value bit_not_value(Vm *vm, Value value)
{
    value = to_numeric(vm, value);
    if (is_bigint(value))
        return bigint_not(vm, as_bigint(value));
    return is_thrown(value) ? THROWN : int_value(~double_to_int32(as_number(value)));
}

static bool relation_holds(Relation relation, double left, double right)
{
    switch (relation) {
    case RELATION_LESS:
        return left < right;
    case RELATION_LESS_EQUAL:
        return left <= right;
    case RELATION_GREATER:
        return left > right;
    case RELATION_GREATER_EQUAL:
        return left >= right;
    }
    unreachable();
}

/* Orders a BigInt against any primitive: negative, zero, positive, or NaN if they have no order. */
static bool order_bigint(Vm *vm, const BigInt *bigint, Value other, double *order)
{
    other = is_string(other) ? bigint_parse(vm, string_units(flat_string(vm, other))) : to_numeric(vm, other);
    if (is_thrown(other))
        return false;
    if (is_bigint(other))
        *order = bigint_compare(vm, bigint, as_bigint(other));
    else if (other == UNDEFINED || isnan(as_number(other)))
        *order = NAN;
    else
        *order = bigint_compare_double(vm, bigint, as_number(other));
    return true;
}

/* Finds two numbers that are ordered as two primitives are. */
static bool comparable_numbers(Vm *vm, Value left, Value right, double *first, double *second)
{
    *first = *second = 0;
    if (is_string(left) && is_string(right)) {
        *first = string_compare(vm, as_string(left), as_string(right));
        return true;
    }
    if (is_bigint(left))
        return order_bigint(vm, as_bigint(left), right, first);
    if (is_bigint(right))
        return order_bigint(vm, as_bigint(right), left, second);
    return to_number(vm, left, first) && to_number(vm, right, second);
}

static inline Answer answer_of(bool truth)
{
    return truth ? ANSWER_YES : ANSWER_NO;
}

Answer compare_values(Vm *vm, Relation relation, Value left, Value right)
{
    double first;
    double second;
    if (!to_primitives(vm, &left, &right, HINT_NUMBER) ||
        !comparable_numbers(vm, left, right, &first, &second))
        return ANSWER_THROWN;
    return answer_of(relation_holds(relation, first, second));
}

Answer loosely_equal(Vm *vm, Value left, Value right)
{
    if (is_object(left) && is_object(right))
        return answer_of(left == right);
    if (is_nullish(left) || is_nullish(right))
        return answer_of(is_nullish(left) && is_nullish(right));
    if (!to_primitives(vm, &left, &right, HINT_DEFAULT))
        return ANSWER_THROWN;
    if (is_nullish(left) || is_nullish(right) || is_symbol(left) || is_symbol(right))
        return answer_of(left == right);
    if (is_string(left) && is_string(right))
        return answer_of(string_equals(vm, as_string(left), as_string(right)));
    double first;
    double second;
    return comparable_numbers(vm, left, right, &first, &second) ? answer_of(first == second) : ANSWER_THROWN;
}

bool strictly_equal(Vm *vm, Value left, Value right)
{
    if (is_string(left))
        return is_string(right) && string_equals(vm, as_string(left), as_string(right));
    if (is_number(left))
        return is_number(right) && as_number(left) == as_number(right);
    if (is_bigint(left))
        return is_bigint(right) && bigint_compare(vm, as_bigint(left), as_bigint(right)) == 0;
    return left == right;
}

bool same_value(Vm *vm, Value left, Value right)
{
    if (is_number(left) && is_number(right))
        return number_value(as_number(left)) == number_value(as_number(right));
    return strictly_equal(vm, left, right);
}

bool same_value_zero(Vm *vm, Value left, Value right)
{
    if (is_double(left) && isnan(as_double(left)))
        return is_double(right) && isnan(as_double(right));
    return strictly_equal(vm, left, right);
}

TypeName type_of(Value value)
{
    if (is_number(value))
        return TYPE_NUMBER;
    if (is_string(value))
        return TYPE_STRING;
    if (is_object(value))
        return is_callable(value) ? TYPE_FUNCTION : TYPE_OBJECT;
    if (is_nullish(value))
        return value == UNDEFINED ? TYPE_UNDEFINED : TYPE_OBJECT;
    return is_boolean(value) ? TYPE_BOOLEAN : is_symbol(value) ? TYPE_SYMBOL : TYPE_BIGINT;
}

Value type_name_value(TypeName type)
{
    static const IndirectString *const names[] = {
        [TYPE_UNDEFINED] = &static_atoms.atom_undefined, [TYPE_OBJECT] = &static_atoms.atom_object,
        [TYPE_BOOLEAN] = &static_atoms.atom_boolean,     [TYPE_NUMBER] = &static_atoms.atom_number,
        [TYPE_STRING] = &static_atoms.atom_string,       [TYPE_SYMBOL] = &static_atoms.atom_symbol,
        [TYPE_BIGINT] = &static_atoms.atom_bigint,       [TYPE_FUNCTION] = &static_atoms.atom_function,
    };
    return string_value(&names[type]->string);
}
