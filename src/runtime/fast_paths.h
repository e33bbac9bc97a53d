/* The commonest cases of the operators and of element access, small enough to sit in the interpreter's loop.
 * Each that gives a value gives EMPTY for any other case, which the full operation then takes. */
#pragma once

#include "runtime/array.h"
#include "runtime/convert.h"
#include "runtime/operators.h"
#include "runtime/typed_array.h"

static ALWAYS_INLINE bool both_ints(Value left, Value right)
{
    return is_int(left & right);
}

static ALWAYS_INLINE bool both_numbers(Value left, Value right)
{
    return is_number(left) && is_number(right);
}

static ALWAYS_INLINE Value quick_add(Value left, Value right)
{
    int32_t sum = 0;
    if (likely(both_ints(left, right) && !ckd_add(&sum, as_int(left), as_int(right))))
        return int_value(sum);
    return both_numbers(left, right) ? double_value(as_number(left) + as_number(right)) : EMPTY;
}

static ALWAYS_INLINE Value quick_subtract(Value left, Value right)
{
    int32_t difference = 0;
    if (likely(both_ints(left, right) && !ckd_sub(&difference, as_int(left), as_int(right))))
        return int_value(difference);
    return both_numbers(left, right) ? double_value(as_number(left) - as_number(right)) : EMPTY;
}

static ALWAYS_INLINE Value quick_multiply(Value left, Value right)
{
    int32_t product = 0;
    /* A zero with a negative factor is −0. */
    if (both_ints(left, right) && !ckd_mul(&product, as_int(left), as_int(right)) &&
        likely(product != 0 || (as_int(left) | as_int(right)) >= 0))
        return int_value(product);
    return both_numbers(left, right) ? double_value(as_number(left) * as_number(right)) : EMPTY;
}

static ALWAYS_INLINE Value quick_divide(Value left, Value right)
{
    if (unlikely(!both_numbers(left, right)))
        return EMPTY;
    double quotient = as_number(left) / as_number(right);
    return both_ints(left, right) ? number_value(quotient) : double_value(quotient);
}

static ALWAYS_INLINE Value quick_remainder(Value left, Value right)
{
    if (unlikely(!is_int(right) || as_int(right) <= 0))
        return EMPTY;
    if (likely(is_int(left)))
        return as_int(left) >= 0 ? int_value((int32_t)((uint32_t)as_int(left) % (uint32_t)as_int(right)))
                                 : EMPTY;
    /* Hashes and random number generators take the remainder of a product that has outgrown 32 bits. */
    double number = is_number(left) ? as_double(left) : 0;
    if (number > 0 && number < 0x1p63 && number == (double)(int64_t)number)
        return int_value((int32_t)((int64_t)number % as_int(right)));
    return EMPTY;
}

/* Whether ToInt32 of this value is quick_int32(). */
static ALWAYS_INLINE bool has_quick_int32(Value value)
{
    return likely(is_int(value)) || (is_number(value) && __builtin_fabs(as_double(value)) < 0x1p63);
}

static ALWAYS_INLINE uint32_t quick_int32(Value value)
{
    return likely(is_int(value)) ? (uint32_t)value : (uint32_t)(int64_t)as_double(value);
}

static ALWAYS_INLINE Value quick_bitwise(BinaryOperator operation, Value left, Value right)
{
    if (unlikely(!has_quick_int32(left) || !has_quick_int32(right)))
        return EMPTY;
    uint32_t bits = quick_int32(left);
    uint32_t operand = quick_int32(right);
    switch (operation) {
    case OPERATOR_BIT_AND:
        return int_value((int32_t)(bits & operand));
    case OPERATOR_BIT_OR:
        return int_value((int32_t)(bits | operand));
    case OPERATOR_BIT_XOR:
        return int_value((int32_t)(bits ^ operand));
    case OPERATOR_SHIFT_LEFT:
        return int_value((int32_t)(bits << (operand & 31)));
    case OPERATOR_SHIFT_RIGHT:
        return int_value((int32_t)bits >> (operand & 31));
    default:
        return integer_value(bits >> (operand & 31));
    }
}

static ALWAYS_INLINE Value quick_arithmetic(BinaryOperator operation, Value left, Value right)
{
    switch (operation) {
    case OPERATOR_ADD:
        return quick_add(left, right);
    case OPERATOR_SUBTRACT:
        return quick_subtract(left, right);
    case OPERATOR_MULTIPLY:
        return quick_multiply(left, right);
    case OPERATOR_DIVIDE:
        return quick_divide(left, right);
    case OPERATOR_REMAINDER:
        return quick_remainder(left, right);
    case OPERATOR_POWER:
        return EMPTY;
    default:
        return quick_bitwise(operation, left, right);
    }
}

/* Whether strictly_equal() must look into the cells. */
static ALWAYS_INLINE bool needs_contents(Value left, Value right)
{
    if (is_string(left) && is_string(right)) {
        const String *first = as_string(left);
        const String *second = as_string(right);
        return !(first->cell.flags & second->cell.flags & STRING_ATOM) && first->length == second->length;
    }
    return is_bigint(left);
}

static ALWAYS_INLINE bool equals_int(Value value, int32_t integer)
{
    return likely(is_int(value)) ? as_int(value) == integer : is_number(value) && as_double(value) == integer;
}

/* Whether a value that is not the atom itself may have its contents. */
static ALWAYS_INLINE bool may_equal_atom(Value value, Value atom)
{
    return is_string(value) && !(as_string(value)->cell.flags & STRING_ATOM) &&
           as_string(value)->length == as_string(atom)->length;
}

static ALWAYS_INLINE bool is_strictly_equal(Vm *vm, Value left, Value right)
{
    if (left == right)
        return left - DOUBLE_OFFSET >= INT_TAG - DOUBLE_OFFSET || !__builtin_isnan(as_double(left));
    if (is_number(left))
        return !both_ints(left, right) && is_number(right) && as_number(left) == as_number(right);
    return needs_contents(left, right) && strictly_equal(vm, left, right);
}

static ALWAYS_INLINE bool has_type(Value value, TypeName type)
{
    if (type == TYPE_STRING)
        return is_string(value);
    if (type == TYPE_NUMBER)
        return is_number(value);
    if (is_object(value))
        return type == (is_callable(value) ? TYPE_FUNCTION : TYPE_OBJECT);
    return type_of(value) == type;
}

/* Whether a typed array's `length` is still the builtin getter. */
static ALWAYS_INLINE bool has_usual_length(const Vm *vm, const View *view)
{
    return view->object.shape == vm->instance_shapes[typed_array_prototype((ElementType)view->type)] &&
           is_unmodified(vm, GUARD_TYPED_ARRAY);
}

static ALWAYS_INLINE Value quick_view_get(const View *view, uint32_t index)
{
    if (unlikely(index >= view_length(view)))
        return EMPTY;
    const uint8_t *bytes = view_bytes(view);
    switch (view->type) {
    case ELEMENT_UINT8:
        return int_value(bytes[index]);
    case ELEMENT_UINT16:
        return int_value(((const uint16_t *)bytes)[index]);
    case ELEMENT_INT32:
        return int_value(((const int32_t *)bytes)[index]);
    case ELEMENT_UINT32:
        return integer_value(((const uint32_t *)bytes)[index]);
    case ELEMENT_FLOAT64: {
        double number = ((const double *)bytes)[index];
        return __builtin_isnan(number) ? NAN_VALUE : double_value(number);
    }
    default:
        return EMPTY;
    }
}

static ALWAYS_INLINE bool quick_view_set(const View *view, uint32_t index, Value value)
{
    if (unlikely(index >= view_length(view)))
        return false;
    uint8_t *bytes = view_bytes(view);
    if (view->type == ELEMENT_UINT8 && is_int(value))
        bytes[index] = (uint8_t)value;
    else if (view->type == ELEMENT_UINT16 && is_int(value))
        ((uint16_t *)bytes)[index] = (uint16_t)value;
    else if ((view->type == ELEMENT_INT32 || view->type == ELEMENT_UINT32) && has_quick_int32(value))
        ((uint32_t *)bytes)[index] = quick_int32(value);
    else if (view->type == ELEMENT_FLOAT64 && is_number(value))
        ((double *)bytes)[index] = as_number(value);
    else
        return false;
    return true;
}

/* A Latin-1 character of a flat string. */
static ALWAYS_INLINE Value quick_character(const String *string, uint32_t index)
{
    if (unlikely(index >= string->length || (string->cell.flags & STRING_ROPE)))
        return EMPTY;
    uint16_t unit = string_at(string, index);
    return likely(unit < 256) ? string_value(&character_strings[unit].string) : EMPTY;
}

/* `index` is a signed integer's bits. A negative one is past the end of any array or string. */
static ALWAYS_INLINE Value quick_get_element(Value base, uint32_t index)
{
    if (likely(is_object(base))) {
        const Array *array = as_array(base);
        if (likely(array->object.cell.kind == KIND_ARRAY))
            return likely(index < array->capacity) ? array->elements[index] : EMPTY;
        bool is_view = array->object.cell.kind == KIND_TYPED_ARRAY && index <= INT32_MAX;
        return is_view ? quick_view_get((const View *)array, index) : EMPTY;
    }
    return is_string(base) ? quick_character(as_string(base), index) : EMPTY;
}

static ALWAYS_INLINE bool quick_set_element(const Vm *vm, Object *object, uint32_t index, Value value)
{
    Array *array = (Array *)object;
    if (unlikely(object->cell.kind != KIND_ARRAY))
        return object->cell.kind == KIND_TYPED_ARRAY && index <= INT32_MAX &&
               quick_view_set((View *)object, index, value);
    if (unlikely(index >= array->capacity))
        return false;
    if (array->elements[index] == EMPTY) {
        if (unlikely(!array_takes_stores(vm, array)))
            return false;
        array->length = MAX(array->length, index + 1);
    }
    array->elements[index] = value;
    return true;
}
