/* Each function returns its argument if it has nothing to change. */
#include "builtins/uri.h"

#include "base/units.h"
#include "base/utf_inline.h"
#include "runtime/runtime.h"

enum {
    /* The result is written on the stack, this many units at a time. */
    PIECE = 512
};

/* A bit for each ASCII character. */
typedef struct AsciiSet {
    uint64_t low, high;
} AsciiSet;

#define LOW(character) (UINT64_C(1) << (character))
#define HIGH(character) (UINT64_C(1) << ((character) - 64))
#define DIGITS (LOW('9' + 1) - LOW('0'))
#define WORD_HIGH ((HIGH('Z' + 1) - HIGH('A')) | (HIGH('z' + 1) - HIGH('a')) | HIGH('_'))
#define MARKS_LOW (DIGITS | LOW('-') | LOW('.') | LOW('!') | LOW('*') | LOW('\'') | LOW('(') | LOW(')'))
#define RESERVED_LOW                                                                                    \
    (LOW(';') | LOW('/') | LOW('?') | LOW(':') | LOW('&') | LOW('=') | LOW('+') | LOW('$') | LOW(',') | \
     LOW('#'))

static const AsciiSet reserved = { RESERVED_LOW, HIGH('@') };
static const AsciiSet plain_in_component = { MARKS_LOW, WORD_HIGH | HIGH('~') };
static const AsciiSet plain_in_uri = { MARKS_LOW | RESERVED_LOW, WORD_HIGH | HIGH('~') | HIGH('@') };
static const AsciiSet plain_in_escape = { DIGITS | LOW('*') | LOW('+') | LOW('-') | LOW('.') | LOW('/'),
                                          WORD_HIGH | HIGH('@') };

static inline bool is_among(uint32_t unit, AsciiSet set)
{
    return unit < 0x80 && ((unit < 64 ? set.low : set.high) >> unit % 64 & 1);
}

static Value throw_malformed(Vm *vm)
{
    return throw_error(vm, ERROR_URI, "URI malformed");
}

/* %XX, or %uXXXX if the value needs it. */
static inline uint8_t *put_escape(uint8_t *out, uint16_t value)
{
    *out++ = '%';
    if (value > 0xFF)
        *out++ = 'u';
    for (int shift = value > 0xFF ? 12 : 4; shift >= 0; shift -= 4)
        *out++ = (uint8_t)"0123456789ABCDEF"[value >> shift & 0xF];
    return out;
}

/* The value of `count` hexadecimal digits at `start`, or -1 if they aren't there. */
static inline int32_t read_hex(Units units, uint32_t start, uint32_t count)
{
    int32_t value = 0;
    for (uint32_t at = start; at < start + count; at++) {
        unsigned digit = at < units.length ? digit_value(units_at(units, at)) : 16;
        if (digit >= 16)
            return -1;
        value = value * 16 + (int32_t)digit;
    }
    return value;
}

/* Escapes all but the plain characters: their UTF-8 bytes, or else their units. */
static ALWAYS_INLINE Value encode(Vm *vm, Args args, AsciiSet plain, bool as_utf8)
{
    String *source = to_string(vm, arg(args, 0));
    if (!source)
        return THROWN;
    Units units = string_units(source);
    uint32_t at = 0;
    for (; at < units.length && is_among(units_at(units, at), plain); at++)
        spend_fuel(vm, 2);
    if (at == units.length)
        return string_value(source);

    StringBuilder builder = { .vm = vm };
    builder_reserve(
        &builder, MIN((size_t)units.length + (units.length - at) / 2 + 8, (size_t)STRING_MAX_LENGTH), false);
    builder_append_units(&builder, units_slice(units, 0, at));
    while (at < units.length) {
        uint8_t piece[PIECE + 3 * UTF8_MAX_BYTES], *out = piece;
        while (at < units.length && out < piece + PIECE) {
            uint16_t unit = units_at(units, at);
            if (is_among(unit, plain)) {
                *out++ = (uint8_t)units_at(units, at++);
            } else if (unit < 0x80 || !as_utf8) {
                out = put_escape(out, units_at(units, at++));
            } else {
                uint32_t code_point = units_next_code_point(units, &at);
                if (is_surrogate(code_point))
                    return throw_malformed(vm);
                char bytes[UTF8_MAX_BYTES];
                for (const char *byte = bytes, *end = utf8_put(bytes, code_point); byte < end; byte++)
                    out = put_escape(out, (uint8_t)*byte);
            }
        }
        spend_fuel(vm, 2 * (size_t)(out - piece));
        builder_append_units(&builder, (Units){ piece, (uint32_t)(out - piece), false });
    }
    return builder_finish(&builder);
}

/* Each of these three reads the escape at `*index` and moves past it. It gives a code point, or one of these.
 */
enum {
    MALFORMED = -1,
    NO_ESCAPE = -2 /* the percent sign stands for itself, and `*index` has not moved */
};

static inline int32_t read_utf8_escape(Units units, uint32_t *index)
{
    int32_t lead = read_hex(units, *index + 1, 2);
    *index += 3;
    if (lead < 0x80)
        return lead;
    char bytes[UTF8_MAX_BYTES] = { (char)lead };
    uint32_t count = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (uint32_t next = 1; next < count; next++, *index += 3) {
        int32_t byte = read_hex(units, *index + 1, 2);
        if (byte < 0 || units_at(units, *index) != '%')
            return MALFORMED;
        bytes[next] = (char)byte;
    }
    return utf8_decode(&(const char *){ bytes }, bytes + count, SURROGATES_REPLACED);
}

static inline int32_t read_unreserved_escape(Units units, uint32_t *index)
{
    return is_among((uint32_t)read_hex(units, *index + 1, 2), reserved) ? NO_ESCAPE
                                                                        : read_utf8_escape(units, index);
}

static inline int32_t read_unit_escape(Units units, uint32_t *index)
{
    bool long_form = *index + 1 < units.length && units_at(units, *index + 1) == 'u';
    int32_t unit = long_form ? read_hex(units, *index + 2, 4) : read_hex(units, *index + 1, 2);
    if (unit < 0)
        return NO_ESCAPE;
    *index += long_form ? 6 : 3;
    return unit;
}

static ALWAYS_INLINE Value decode(Vm *vm, Args args, int32_t (*read_escape)(Units units, uint32_t *index))
{
    String *source = to_string(vm, arg(args, 0));
    if (!source)
        return THROWN;
    Units units = string_units(source);
    int32_t first = units_find(&vm->meter, units, UNITS("%"), 0);
    if (first < 0)
        return string_value(source);

    StringBuilder builder = { .vm = vm };
    builder_reserve(&builder, units.length, false);
    builder_append_units(&builder, units_slice(units, 0, (uint32_t)first));
    for (uint32_t at = (uint32_t)first; at < units.length;) {
        uint16_t piece[PIECE + LANES_SIZE + 2], *out = piece;
        while (at < units.length && out < piece + PIECE) {
            if (!units.wide && units.length - at > LANES_SIZE) {
                ByteLanes bytes = lanes_load(units_slice(units, at, at).data);
                uint32_t plain = lanes_before(lanes_mask(lanes_equal(bytes, '%', false)));
                lanes_store_units(out, true, bytes);
                out += plain;
                at += plain;
            }
            int32_t code_point = units_at(units, at) == '%' ? read_escape(units, &at) : NO_ESCAPE;
            if (code_point == NO_ESCAPE)
                *out++ = units_at(units, at++);
            else if (code_point == MALFORMED)
                return throw_malformed(vm);
            else
                out = utf16_put(out, (uint32_t)code_point);
        }
        spend_fuel(vm, 4 * (size_t)(out - piece));
        builder_append_units(&builder, (Units){ piece, (uint32_t)(out - piece), true });
    }
    return builder_finish(&builder);
}

Value global_encode_uri(Vm *vm, Args args)
{
    return encode(vm, args, plain_in_uri, true);
}

Value global_encode_uri_component(Vm *vm, Args args)
{
    return encode(vm, args, plain_in_component, true);
}

Value global_escape(Vm *vm, Args args)
{
    return encode(vm, args, plain_in_escape, false);
}

Value global_decode_uri(Vm *vm, Args args)
{
    return decode(vm, args, read_unreserved_escape);
}

Value global_decode_uri_component(Vm *vm, Args args)
{
    return decode(vm, args, read_utf8_escape);
}

Value global_unescape(Vm *vm, Args args)
{
    return decode(vm, args, read_unit_escape);
}
