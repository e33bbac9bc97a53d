/* Strings: immutable, Latin-1 or UTF-16, and held in one of three ways.
 *
 *   inline     the code units follow the header
 *   indirect   they are elsewhere: in another string (a slice, a flattened rope), or in static memory
 *   rope       two strings that have not been joined yet
 *
 * A `String *` is flat, that is inline or indirect, unless it came straight from as_string().
 * A wide string may hold only small units, so equality and hashes ignore the width.
 */
#pragma once

#include "base/units.h"
#include "base/utf.h"
#include "runtime/heap.h"

enum {
    STRING_MAX_LENGTH = (1 << 29) - 24
};

enum {
    STRING_WIDE = 1,
    STRING_INDIRECT = 2,
    STRING_ROPE = 4,
    STRING_ATOM = 8,
    STRING_KEY = 16,        /* an atom that spells no array index, so that its value is its Key */
    STRING_APPENDABLE = 32, /* indirect, and the rest of its owner is free for it to grow into */
    STRING_UNSHARED = 64,   /* only the variable that it is being built in has it, so it may still change */
};

struct String {
    Cell cell;
    uint32_t length;
    uint32_t hash; /* 0 until it is needed */
};

typedef struct IndirectString {
    String string;
    const void *units;
    const void *owner; /* the header of the cell that holds the units, or NULL */
} IndirectString;

/* Flattening turns it into an IndirectString in place. */
typedef struct Rope {
    String string;
    uint32_t appends; /* how many ropes lie down its left side, itself included */
    String *left, *right;
} Rope;

static inline bool string_is_wide(const String *string)
{
    return string->cell.flags & STRING_WIDE;
}

static inline const void *string_data(const String *string)
{
    assert(!(string->cell.flags & STRING_ROPE));
    return string->cell.flags & STRING_INDIRECT ? ((const IndirectString *)string)->units : string + 1;
}

static inline Units string_units(const String *string)
{
    return (Units){ string_data(string), string->length, string_is_wide(string) };
}

static inline uint16_t string_at(const String *string, uint32_t index)
{
    return units_at(string_units(string), index);
}

String *rope_flatten(Vm *vm, String *rope);

/* `value` is a string. */
static inline String *flat_string(Vm *vm, Value value)
{
    String *string = as_string(value);
    return unlikely(string->cell.flags & STRING_ROPE) ? rope_flatten(vm, string) : string;
}

/* An inline string for the caller to fill, at `string + 1`. `length` is at most STRING_MAX_LENGTH. */
static inline String *string_allocate(Vm *vm, uint32_t length, bool wide)
{
    String *string = heap_allocate(vm, KIND_STRING, sizeof(String) + ((size_t)length << wide));
    string->cell.flags = wide ? STRING_WIDE : 0;
    string->length = length;
    return string;
}

static inline IndirectString *indirect_string_new(Vm *vm, Units units, const void *owner)
{
    IndirectString *string = heap_allocate(vm, KIND_STRING, sizeof(IndirectString));
    string->string.cell.flags = STRING_INDIRECT | (units.wide ? STRING_WIDE : 0);
    string->string.length = units.length;
    string->units = units.data;
    string->owner = owner;
    return string;
}

/* Initializes an IndirectString in static memory. */
#define STATIC_STRING(ascii_literal, extra_flags)                                                          \
    { .string = { .cell = { .kind = KIND_STRING, .flags = CELL_STATIC | STRING_INDIRECT | (extra_flags) }, \
                  .length = sizeof(ascii_literal) - 1 },                                                   \
      .units = (ascii_literal) }

/* The RangeError for a string past STRING_MAX_LENGTH. */
Value throw_string_too_long(Vm *vm) COLD;

/* The atoms of no character, and of each Latin-1 one. */
extern IndirectString empty_string;
extern IndirectString character_strings[256];
#define EMPTY_STRING string_value(&empty_string.string)

String *string_from_code_point(Vm *vm, uint32_t code_point);

static inline String *string_from_unit(Vm *vm, uint16_t unit)
{
    return likely(unit < 256) ? &character_strings[unit].string : string_from_code_point(vm, unit);
}

/* A copy, which is Latin-1 if it can be. */
String *string_from_units(Vm *vm, Units units);
String *string_from_ascii(Vm *vm, const char *ascii);
/* Bad bytes become U+FFFD. NULL, having thrown, only if the text is longer than a string can be. */
String *string_from_utf8(Vm *vm, Text text, LoneSurrogates surrogates);
/* The text is followed by a NUL, and lives as any block of the meter does. */
Text string_to_utf8(Vm *vm, const String *string, LoneSurrogates surrogates);

/* A long slice shares the units of `string`, and so keeps them all alive. */
String *string_slice(Vm *vm, String *string, uint32_t start, uint32_t end);
/* Takes and gives values, as ropes are welcome. Throws if the result would be too long. */
CHECKED Value string_concat(Vm *vm, Value left, Value right);
/* The same, for ACCUMULATE. The result may be STRING_UNSHARED, and may be `left` itself if that was. */
CHECKED Value string_accumulate(Vm *vm, Value left, Value right);
/* Joins ToString of each value, and may overwrite them. */
CHECKED Value string_concat_values(Vm *vm, Value *values, uint32_t count);
/* Joins strings and non-negative integers into a string of just the right size. EMPTY if there is any other
 * value among them. */
CHECKED Value string_join(Vm *vm, const Value *parts, uint32_t count, const String *separator);

Units units_trim_start_slowly(Vm *vm, Units units);
Units units_trim_end_slowly(Vm *vm, Units units);

static inline bool is_visible_ascii(uint16_t unit)
{
    return unit > ' ' && unit < 0x80;
}

/* Without white space and line terminators at one end. */
static inline Units units_trim_start(Vm *vm, Units units)
{
    return likely(units.length > 0 && is_visible_ascii(units_at(units, 0)))
               ? units
               : units_trim_start_slowly(vm, units);
}

static inline Units units_trim_end(Vm *vm, Units units)
{
    return likely(units.length > 0 && is_visible_ascii(units_at(units, units.length - 1)))
               ? units
               : units_trim_end_slowly(vm, units);
}

uint32_t string_hash_slowly(Vm *vm, String *string);
bool string_equals_slowly(Vm *vm, String *left, String *right);

/* These three take ropes too. */
static inline uint32_t string_hash(Vm *vm, String *string)
{
    return likely(string->hash) ? string->hash : string_hash_slowly(vm, string);
}

static inline bool string_equals(Vm *vm, String *left, String *right)
{
    if (left == right)
        return true;
    if (left->length != right->length || (left->cell.flags & right->cell.flags & STRING_ATOM))
        return false;
    return string_equals_slowly(vm, left, right);
}

/* By code units: negative, zero or positive. */
int string_compare(Vm *vm, String *left, String *right);
bool string_equals_ascii(const String *string, const char *ascii);
/* The first index, from `start` on, or -1. */
int32_t string_index_of(Vm *vm, const String *string, const String *wanted, uint32_t start);

/* Builds a string, widening when it must. Start one as `StringBuilder builder = { .vm = vm };`.
 * Appending never fails: past the maximum length it sets `too_long`, and finishing throws. */
typedef struct StringBuilder {
    Vm *vm;
    String *string;
    uint32_t length, capacity;
    bool wide, too_long;
} StringBuilder;

/* Optional: makes room for `extra` more units, wide ones if `wide`. */
void builder_reserve(StringBuilder *builder, size_t extra, bool wide);
void builder_append_units(StringBuilder *builder, Units units);
void builder_append_string(StringBuilder *builder, const String *string);
void builder_append_ascii(StringBuilder *builder, const char *ascii);
void builder_append_code_point_slowly(StringBuilder *builder, uint32_t code_point);

static inline void builder_append_code_point(StringBuilder *builder, uint32_t code_point)
{
    bool has_room = builder->length < builder->capacity;
    if (likely(has_room && !builder->wide && code_point <= 0xFF))
        ((uint8_t *)(builder->string + 1))[builder->length++] = (uint8_t)code_point;
    else if (likely(has_room && builder->wide && code_point <= 0xFFFF))
        ((uint16_t *)(builder->string + 1))[builder->length++] = (uint16_t)code_point;
    else
        builder_append_code_point_slowly(builder, code_point);
}

/* The result is flat. */
CHECKED Value builder_finish(StringBuilder *builder);
