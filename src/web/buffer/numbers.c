/* Buffer's methods that read, write and swap numbers. */
#include "runtime/bigint.h"
#include "web/buffer/buffer.h"

typedef struct Field {
    ElementType type; /* ELEMENT_INT32 and ELEMENT_UINT32 stand for integers of any size up to 6 */
    size_t size;      /* 0 if the last argument gives it */
    bool big_endian;
} Field;

static void reverse_bytes(uint8_t *bytes, size_t size)
{
    for (size_t low = 0, high = size - 1; low < high; low++, high--) {
        uint8_t byte = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = byte;
    }
}

static bool settle_size(Vm *vm, Field *field, Value size)
{
    if (field->size)
        return true;
    field->size =
        is_number(size) && as_number(size) >= 1 && as_number(size) <= 6 ? (size_t)as_number(size) : 0;
    if (!field->size)
        throw_out_of_range(vm, "byteLength", 1, 6, size);
    return field->size;
}

/* The field's first byte in the receiver, or NULL. */
static uint8_t *locate(Vm *vm, Args args, Field field, Value offset_value, size_t *offset)
{
    Text bytes;
    if (!this_bytes(vm, args, &bytes))
        return NULL;
    if (bytes.length < field.size) {
        throw_coded_error(vm, ERROR_RANGE, "ERR_BUFFER_OUT_OF_BOUNDS",
                          "Attempt to access memory outside buffer bounds");
        return NULL;
    }
    *offset = 0;
    return read_index(vm, offset_value, "offset", bytes.length - field.size, offset)
               ? (uint8_t *)bytes.data + *offset
               : NULL;
}

static Value read_field(Vm *vm, Args args, Field field)
{
    size_t offset;
    const uint8_t *place =
        settle_size(vm, &field, arg(args, 1)) ? locate(vm, args, field, arg(args, 0), &offset) : NULL;
    if (!place)
        return THROWN;
    uint64_t bits = 0;
    memcpy(&bits, place, field.size);
    if (field.big_endian)
        reverse_bytes((uint8_t *)&bits, field.size);
    if (element_is_float(field.type) || element_is_bigint(field.type))
        return element_to_value(vm, field.type, &bits);
    uint64_t sign = field.type == ELEMENT_INT32 ? UINT64_C(1) << (field.size * 8 - 1) : 0;
    return integer_value((int64_t)((bits ^ sign) - sign));
}

static bool bigint_bits(Vm *vm, Field field, Value value, uint64_t *bits)
{
    if (!is_bigint(value)) {
        throw_argument_type(vm, "value", "of type bigint", value);
        return false;
    }
    *bits = bigint_to_uint64(as_bigint(value));
    if (same_value(vm, element_to_value(vm, field.type, bits), value))
        return true;
    throw_coded_error(vm, ERROR_RANGE, "ERR_OUT_OF_RANGE",
                      "The value of \"value\" is out of range. It must fit in 64 bits. Received %s",
                      describe_value(vm, value));
    return false;
}

static bool field_bits(Vm *vm, Field field, Value value, uint64_t *bits)
{
    if (element_is_bigint(field.type))
        return bigint_bits(vm, field, value, bits);
    if (element_is_float(field.type))
        return element_from_value(vm, field.type, value, bits);
    double number;
    if (!to_number(vm, value, &number))
        return false;
    int64_t span = INT64_C(1) << (field.size * 8);
    int64_t min = field.type == ELEMENT_INT32 ? -span / 2 : 0;
    int64_t max = min + span - 1;
    if (number < (double)min || number > (double)max) {
        throw_out_of_range(vm, "value", min, max, value);
        return false;
    }
    *bits = __builtin_isnan(number) ? 0 : (uint64_t)(int64_t)number;
    return true;
}

static Value write_field(Vm *vm, Args args, Field field)
{
    uint64_t bits;
    size_t offset;
    if (!settle_size(vm, &field, arg(args, 2)) || !field_bits(vm, field, arg(args, 0), &bits))
        return THROWN;
    uint8_t *place = locate(vm, args, field, arg(args, 1), &offset);
    if (!place)
        return THROWN;
    memcpy(place, &bits, field.size);
    if (field.big_endian)
        reverse_bytes(place, field.size);
    return integer_value((int64_t)(offset + field.size));
}

static Value swap(Vm *vm, Args args, size_t size)
{
    Text bytes;
    if (!this_bytes(vm, args, &bytes))
        return THROWN;
    if (bytes.length % size)
        return throw_coded_error(vm, ERROR_RANGE, "ERR_INVALID_BUFFER_SIZE",
                                 "Buffer size must be a multiple of %zu-bits", size * 8);
    for (size_t at = 0; at < bytes.length; at += size) {
        spend_fuel(vm, size);
        reverse_bytes((uint8_t *)bytes.data + at, size);
    }
    return this_arg(args);
}

static Value swap16(Vm *vm, Args args)
{
    return swap(vm, args, 2);
}

static Value swap32(Vm *vm, Args args)
{
    return swap(vm, args, 4);
}

static Value swap64(Vm *vm, Args args)
{
    return swap(vm, args, 8);
}

// clang-format off
#define BOTH_ORDERS(FIELD, name, type, size) FIELD(name##LE, type, size, false) FIELD(name##BE, type, size, true)
/* Node spells these with both UInt and Uint. */
#define UNSIGNED_FIELDS(FIELD, UInt)                   \
    FIELD(UInt##8, UINT32, 1, false)                   \
    BOTH_ORDERS(FIELD, UInt##16, UINT32, 2)            \
    BOTH_ORDERS(FIELD, UInt##32, UINT32, 4)            \
    BOTH_ORDERS(FIELD, UInt, UINT32, 0)                \
    BOTH_ORDERS(FIELD, Big##UInt##64, BIGUINT64, 8)
#define FIELDS(FIELD)                                  \
    UNSIGNED_FIELDS(FIELD, UInt)                       \
    UNSIGNED_FIELDS(FIELD, Uint)                       \
    FIELD(Int8, INT32, 1, false)                       \
    BOTH_ORDERS(FIELD, Int16, INT32, 2)                \
    BOTH_ORDERS(FIELD, Int32, INT32, 4)                \
    BOTH_ORDERS(FIELD, Int, INT32, 0)                  \
    BOTH_ORDERS(FIELD, BigInt64, BIGINT64, 8)          \
    BOTH_ORDERS(FIELD, Float, FLOAT32, 4)              \
    BOTH_ORDERS(FIELD, Double, FLOAT64, 8)

#define FIELD_FUNCTIONS(name, type, size, big_endian)                                \
    static Value read_##name(Vm *vm, Args args)                                      \
    {                                                                                \
        return read_field(vm, args, (Field){ ELEMENT_##type, size, big_endian });    \
    }                                                                                \
    static Value write_##name(Vm *vm, Args args)                                     \
    {                                                                                \
        return write_field(vm, args, (Field){ ELEMENT_##type, size, big_endian });   \
    }
FIELDS(FIELD_FUNCTIONS)

#define FIELD_ROWS(name, type, size, big_endian) \
    METHOD("read" #name, read_##name, 0), METHOD("write" #name, write_##name, 1),
static const BuiltinProperty number_methods[] = {
    FIELDS(FIELD_ROWS)
    METHOD("swap16", swap16, 0),
    METHOD("swap32", swap32, 0),
    METHOD("swap64", swap64, 0),
};
// clang-format on

const BuiltinObject buffer_number_methods = { PROPERTIES(number_methods) };
