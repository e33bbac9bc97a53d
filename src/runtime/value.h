/* A JavaScript value in 64 bits.
 *
 *   FFFE 0000 iiii iiii   a 32-bit integer
 *   0002 … FFFC           a double, plus 2^49
 *   0000 pppp pppp pppt   a pointer to a cell, with its type in the low three bits, or a constant
 *
 * A pointer thus stays a pointer into its cell, so the conservative scan needs to know nothing of tags, and
 * zeroed memory is EMPTY. A whole number may be held either way: use number_value() to prefer the integer.
 */
#pragma once

#include "base/base.h"

typedef uint64_t Value;

/* A property key: an array index (below 2^32 − 1) held like an integer, an atom that is no such index, or a
 * symbol. Equal keys have equal bits. */
typedef uint64_t Key;

typedef struct Vm Vm;
typedef struct Object Object;
typedef struct String String;
typedef struct Symbol Symbol;
typedef struct BigInt BigInt;
typedef struct Shape Shape;

enum {
    TAG_OBJECT,
    TAG_STRING,
    TAG_SYMBOL,
    TAG_BIGINT,
    TAG_INTERNAL,
    TAG_CONSTANT = 6,
    TAG_BITS = 7
};

#define INT_TAG UINT64_C(0xFFFE000000000000)
#define DOUBLE_OFFSET (UINT64_C(1) << 49)

/* No value: an array's hole, a binding that is not initialized, the end of an iteration. Never a script's. */
#define EMPTY ((Value)0)
#define UNDEFINED ((Value)0x06)
#define NULL_VALUE ((Value)0x0E)
#define FALSE_VALUE ((Value)0x16)
#define TRUE_VALUE ((Value)0x1E)
/* Returned in place of a value or key when an exception is pending in the Vm. */
#define THROWN ((Value)0x26)
/* A removed entry of a hash table. */
#define TOMBSTONE ((Value)0x2E)
#define NAN_VALUE (UINT64_C(0x7FF8000000000000) + DOUBLE_OFFSET)

#define MAX_SAFE_INTEGER INT64_C(9007199254740991)
#define MAX_ARRAY_INDEX (UINT32_MAX - 1)

/* A question that can throw. Functions that give a pointer or a bool say so with NULL or false. */
typedef enum Answer {
    ANSWER_THROWN = -1,
    ANSWER_NO,
    ANSWER_YES,
} Answer;

static inline bool is_thrown(Value value)
{
    return value == THROWN;
}

static inline bool has_tag(Value value, unsigned tag)
{
    return (value & (INT_TAG | TAG_BITS)) == tag;
}

/* Not to be asked of EMPTY. */
static inline bool is_object(Value value)
{
    return has_tag(value, TAG_OBJECT);
}

static inline bool is_string(Value value)
{
    return has_tag(value, TAG_STRING);
}

static inline bool is_symbol(Value value)
{
    return has_tag(value, TAG_SYMBOL);
}

static inline bool is_bigint(Value value)
{
    return has_tag(value, TAG_BIGINT);
}

static inline bool is_int(Value value)
{
    return value >= INT_TAG;
}

static inline bool is_number(Value value)
{
    return (value & INT_TAG) != 0;
}

static inline bool is_double(Value value)
{
    return is_number(value) && !is_int(value);
}

static inline bool is_nullish(Value value)
{
    return (value & ~(Value)8) == UNDEFINED;
}

static inline bool is_boolean(Value value)
{
    return (value & ~(Value)8) == FALSE_VALUE;
}

static inline Value boolean_value(bool truth)
{
    return FALSE_VALUE + ((Value)truth << 3);
}

static inline Value answer_value(Answer answer)
{
    return answer == ANSWER_THROWN ? THROWN : boolean_value(answer == ANSWER_YES);
}

static inline Value int_value(int32_t integer)
{
    return INT_TAG | (uint32_t)integer;
}

static inline int32_t as_int(Value value)
{
    return (int32_t)(uint32_t)value;
}

/* For the results of arithmetic. A NaN read from a script's bytes must go through number_value(). */
static inline Value double_value(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits + DOUBLE_OFFSET;
}

static inline double as_double(Value value)
{
    uint64_t bits = value - DOUBLE_OFFSET;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline double as_number(Value value)
{
    return is_int(value) ? as_int(value) : as_double(value);
}

static inline Value number_value(double number)
{
    if (number >= INT32_MIN && number <= INT32_MAX) {
        int32_t integer = (int32_t)number;
        return double_value(integer) == double_value(number) ? int_value(integer) : double_value(number);
    }
    return __builtin_isnan(number) ? NAN_VALUE : double_value(number);
}

static inline Value integer_value(int64_t integer)
{
    return likely(integer == (int32_t)integer) ? int_value((int32_t)integer) : double_value((double)integer);
}

static inline Object *as_object(Value value)
{
    return (Object *)value;
}

/* Takes any kind of object. */
static inline Value object_value(const void *object)
{
    return (Value)object;
}

static inline Value object_or_thrown(const void *object)
{
    return object ? object_value(object) : THROWN;
}

static inline Value object_or_null(const void *object)
{
    return object ? object_value(object) : NULL_VALUE;
}

/* May be a rope, of which only the length can be read: see flat_string(). */
static inline String *as_string(Value value)
{
    return (String *)(value - TAG_STRING);
}

static inline Value string_value(const String *string)
{
    return (Value)string + TAG_STRING;
}

static inline Value string_or_thrown(const String *string)
{
    return string ? string_value(string) : THROWN;
}

static inline Symbol *as_symbol(Value value)
{
    return (Symbol *)(value - TAG_SYMBOL);
}

static inline Value symbol_value(const Symbol *symbol)
{
    return (Value)symbol + TAG_SYMBOL;
}

static inline BigInt *as_bigint(Value value)
{
    return (BigInt *)(value - TAG_BIGINT);
}

static inline Value bigint_value(const BigInt *bigint)
{
    return (Value)bigint + TAG_BIGINT;
}

/* Lets any other cell, such as a box, sit where a value is traced. `cell` is the address of its header. */
static inline Value internal_value(const void *cell)
{
    return (Value)cell + TAG_INTERNAL;
}

static inline void *as_internal(Value value)
{
    return (void *)(value - TAG_INTERNAL);
}

static inline bool is_index_key(Key key)
{
    return is_int(key);
}

static inline Key index_key(uint32_t index)
{
    return INT_TAG | index;
}

static inline uint32_t key_index(Key key)
{
    return (uint32_t)key;
}
