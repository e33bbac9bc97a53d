/* UTF-8 and UTF-16.
 *
 * Text from a host is UTF-8. Source text made from a script's string is WTF-8: the same, but that half
 * of a surrogate pair is encoded like any other code point.
 */
#pragma once

#include "base/buffer.h"

enum {
    REPLACEMENT_CHARACTER = 0xFFFD,
    MAX_CODE_POINT = 0x10FFFF,
    UTF8_MAX_BYTES = 4
};

typedef enum LoneSurrogates {
    SURROGATES_REPLACED, /* UTF-8: they become U+FFFD */
    SURROGATES_KEPT,     /* WTF-8 */
} LoneSurrogates;

static inline bool is_surrogate(uint32_t unit)
{
    return (unit & ~0x7FFU) == 0xD800;
}

static inline bool is_lead_surrogate(uint32_t unit)
{
    return (unit & ~0x3FFU) == 0xD800;
}

static inline bool is_trail_surrogate(uint32_t unit)
{
    return (unit & ~0x3FFU) == 0xDC00;
}

static inline uint32_t join_surrogates(uint32_t lead, uint32_t trail)
{
    return 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00);
}

static inline uint16_t lead_surrogate_of(uint32_t code_point)
{
    return (uint16_t)(0xD800 + ((code_point - 0x10000) >> 10));
}

static inline uint16_t trail_surrogate_of(uint32_t code_point)
{
    return (uint16_t)(0xDC00 + (code_point & 0x3FF));
}

/* The code point at `*index`, or a lone surrogate. Moves `*index` past it. */
static inline uint32_t units_next_code_point(Units units, uint32_t *index)
{
    uint32_t unit = units_at(units, (*index)++);
    if (is_lead_surrogate(unit) && *index < units.length && is_trail_surrogate(units_at(units, *index)))
        return join_surrogates(unit, units_at(units, (*index)++));
    return unit;
}

/* The value of a digit in any radix up to 36, or 36 for another character. */
static inline unsigned digit_value(uint32_t character)
{
    if (character - '0' < 10)
        return character - '0';
    return (character | 0x20) - 'a' < 26 ? (character | 0x20) - 'a' + 10 : 36;
}

/* Decodes one code point and moves `*cursor`, which is before `end`, past it. Gives -1 for an ill-formed
 * sequence, having passed its longest valid prefix, or one byte. */
int32_t utf8_decode(const char **cursor, const char *end, LoneSurrogates surrogates);

/* Writes up to UTF8_MAX_BYTES, and returns how many. A surrogate is written as in WTF-8. */
size_t utf8_encode(char *out, uint32_t code_point);

/* How many bytes at the start are ASCII. Unmetered: give it at most BULK_PIECE. */
size_t ascii_prefix_length(const char *bytes, size_t length);

/* Decoding in two passes: measure, then write `length` units of the width found to `out`.
 * An ill-formed sequence becomes U+FFFD. */
typedef struct Utf8Measure {
    size_t length; /* in UTF-16 code units */
    bool wide;
    bool well_formed;
} Utf8Measure;
Utf8Measure utf8_measure(Meter *meter, Text text, LoneSurrogates surrogates);
void utf8_to_units(Meter *meter, Text text, LoneSurrogates surrogates, void *out, bool wide);

void buffer_append_code_point(Buffer *buffer, uint32_t code_point);
void buffer_append_units(Buffer *buffer, Units units, LoneSurrogates surrogates);
