/* The types of element, and their conversion to and from values. */
#include <math.h>

#include "runtime/bigint.h"
#include "runtime/convert.h"
#include "runtime/typed_array.h"

#define ELEMENT(ID, name, shift) \
    [ELEMENT_##ID] = { name, shift, INTRINSIC_##ID##_ARRAY, INTRINSIC_##ID##_ARRAY_PROTOTYPE }

static const struct {
    const char *name;
    unsigned shift;
    Intrinsic constructor, prototype;
} element_types[] = {
    ELEMENT(INT8, "Int8Array", 0),
    ELEMENT(UINT8, "Uint8Array", 0),
    ELEMENT(UINT8_CLAMPED, "Uint8ClampedArray", 0),
    ELEMENT(INT16, "Int16Array", 1),
    ELEMENT(UINT16, "Uint16Array", 1),
    ELEMENT(INT32, "Int32Array", 2),
    ELEMENT(UINT32, "Uint32Array", 2),
    ELEMENT(FLOAT16, "Float16Array", 1),
    ELEMENT(FLOAT32, "Float32Array", 2),
    ELEMENT(FLOAT64, "Float64Array", 3),
    ELEMENT(BIGINT64, "BigInt64Array", 3),
    ELEMENT(BIGUINT64, "BigUint64Array", 3),
};

unsigned element_shift(ElementType type)
{
    return element_types[type].shift;
}

const char *typed_array_name(ElementType type)
{
    return element_types[type].name;
}

Intrinsic typed_array_constructor(ElementType type)
{
    return element_types[type].constructor;
}

Intrinsic typed_array_prototype(ElementType type)
{
    return element_types[type].prototype;
}

enum {
    FLOAT16_SIGN = 0x8000,
    FLOAT16_INFINITY = 0x7C00,
    FLOAT16_NAN = 0x7E00,
    FLOAT16_FRACTION_BITS = 10,
    FLOAT16_MIN_EXPONENT = -14,
};

uint16_t float16_from_double(double number)
{
    if (isnan(number))
        return FLOAT16_NAN;
    unsigned sign = signbit(number) ? FLOAT16_SIGN : 0;
    double magnitude = fabs(number);
    if (magnitude >= 65520) /* halfway past the largest */
        return (uint16_t)(sign | FLOAT16_INFINITY);
    int exponent = magnitude < 0x1p-14 ? FLOAT16_MIN_EXPONENT : ilogb(magnitude);
    /* The significand's leading bit, and any carry out of it, add to the exponent's field. */
    unsigned significand = (unsigned)rint(ldexp(magnitude, FLOAT16_FRACTION_BITS - exponent));
    return (uint16_t)(sign |
                      (((unsigned)(exponent - FLOAT16_MIN_EXPONENT) << FLOAT16_FRACTION_BITS) + significand));
}

double float16_to_double(uint16_t bits)
{
    unsigned field = (bits & FLOAT16_INFINITY) >> FLOAT16_FRACTION_BITS;
    unsigned fraction = bits & ((1U << FLOAT16_FRACTION_BITS) - 1);
    double magnitude;
    if ((bits & FLOAT16_INFINITY) == FLOAT16_INFINITY)
        magnitude = fraction ? NAN : INFINITY;
    else if (field == 0)
        magnitude = fraction * 0x1p-24;
    else
        magnitude = (fraction | 1U << FLOAT16_FRACTION_BITS) * 0x1p-25 * (1U << field);
    return bits & FLOAT16_SIGN ? -magnitude : magnitude;
}

static ALWAYS_INLINE uint64_t encode_number(ElementType type, double number)
{
    float single = 0;
    switch (type) {
    case ELEMENT_UINT8_CLAMPED:
        return number >= UINT8_MAX ? UINT8_MAX : number > 0 ? (uint64_t)rint(number) : 0;
    case ELEMENT_FLOAT16:
        return float16_from_double(number);
    case ELEMENT_FLOAT32:
        single = (float)number;
        return element_load(&single, 2);
    case ELEMENT_FLOAT64:
        return element_load(&number, 3);
    default:
        return (uint32_t)double_to_int32(number);
    }
}

static ALWAYS_INLINE bool encode(Vm *vm, ElementType type, Value value, uint64_t *bits)
{
    if (likely(is_int(value) && type < ELEMENT_FLOAT16)) {
        int32_t integer = as_int(value);
        *bits = (uint32_t)(type == ELEMENT_UINT8_CLAMPED ? MIN(MAX(integer, 0), UINT8_MAX) : integer);
        return true;
    }
    if (unlikely(element_is_bigint(type))) {
        BigInt *bigint = to_bigint(vm, value);
        if (!bigint)
            return false;
        *bits = bigint_to_uint64(bigint);
        return true;
    }
    double number;
    if (!to_number(vm, value, &number))
        return false;
    *bits = encode_number(type, number);
    return true;
}

static ALWAYS_INLINE Value decode(Vm *vm, ElementType type, const void *bytes)
{
    float single;
    double number;
    switch (type) {
    case ELEMENT_INT8:
        return int_value((int8_t)element_load(bytes, 0));
    case ELEMENT_UINT8:
    case ELEMENT_UINT8_CLAMPED:
        return int_value((uint8_t)element_load(bytes, 0));
    case ELEMENT_INT16:
        return int_value((int16_t)element_load(bytes, 1));
    case ELEMENT_UINT16:
        return int_value((uint16_t)element_load(bytes, 1));
    case ELEMENT_INT32:
        return int_value((int32_t)element_load(bytes, 2));
    case ELEMENT_UINT32:
        return integer_value((uint32_t)element_load(bytes, 2));
    case ELEMENT_FLOAT16:
        return number_value(float16_to_double((uint16_t)element_load(bytes, 1)));
    case ELEMENT_FLOAT32:
        memcpy(&single, bytes, sizeof single);
        return isnan(single) ? NAN_VALUE : double_value(single);
    case ELEMENT_FLOAT64:
        memcpy(&number, bytes, sizeof number);
        return isnan(number) ? NAN_VALUE : double_value(number);
    case ELEMENT_BIGINT64:
        return bigint_value(bigint_from_int64(vm, (int64_t)element_load(bytes, 3)));
    case ELEMENT_BIGUINT64:
        return bigint_value(bigint_from_uint64(vm, element_load(bytes, 3)));
    }
    unreachable();
}

bool element_from_value(Vm *vm, ElementType type, Value value, uint64_t *bits)
{
    return encode(vm, type, value, bits);
}

Value element_to_value(Vm *vm, ElementType type, const void *bytes)
{
    return decode(vm, type, bytes);
}

Value typed_array_get(Vm *vm, const View *view, size_t index)
{
    if (unlikely(index >= view_length(view)))
        return UNDEFINED;
    return decode(vm, view->type, view_bytes(view) + (index << view->shift));
}

bool typed_array_set(Vm *vm, View *view, size_t index, Value value)
{
    uint64_t bits;
    if (!encode(vm, view->type, value, &bits))
        return false;
    if (likely(index < view_length(view)))
        element_store(view_bytes(view) + (index << view->shift), view->shift, bits);
    return true;
}
