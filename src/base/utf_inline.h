/* The commonest cases of UTF-8, for the loops that convert whole texts. */
#pragma once

#include "base/lanes.h"
#include "base/utf.h"

/* utf8_decode(), with U+FFFD for an ill-formed sequence. */
static ALWAYS_INLINE uint32_t utf8_next(const char **cursor, const char *end, LoneSurrogates surrogates)
{
    uint32_t bytes = likely(end - *cursor >= UTF8_MAX_BYTES) ? load_half_word(*cursor) : 0;
    if ((bytes & 0xC0E0) == 0x80C0 && (bytes & 0x1E)) {
        *cursor += 2;
        return (bytes & 0x1F) << 6 | (bytes >> 8 & 0x3F);
    }
    uint32_t unit = (bytes & 0xF) << 12 | (bytes >> 2 & 0xFC0) | (bytes >> 16 & 0x3F);
    if ((bytes & 0xC0C0F0) == 0x8080E0 && unit >= 0x800 && !is_surrogate(unit)) {
        *cursor += 3;
        return unit;
    }
    const char *next = *cursor;
    int32_t code_point = utf8_decode(&next, end, surrogates);
    *cursor = next;
    return code_point < 0 ? REPLACEMENT_CHARACTER : (uint32_t)code_point;
}

/* utf8_encode(), which returns the end. */
static ALWAYS_INLINE char *utf8_put(char *out, uint32_t code_point)
{
    if (code_point < 0x80) {
        *out = (char)code_point;
        return out + 1;
    }
    if (code_point < 0x800) {
        out[0] = (char)(0xC0 | code_point >> 6);
        out[1] = (char)(0x80 | (code_point & 0x3F));
        return out + 2;
    }
    if (code_point > 0xFFFF)
        return out + utf8_encode(out, code_point);
    out[0] = (char)(0xE0 | code_point >> 12);
    out[1] = (char)(0x80 | (code_point >> 6 & 0x3F));
    out[2] = (char)(0x80 | (code_point & 0x3F));
    return out + 3;
}

/* Writes one unit or two, and returns the end. */
static ALWAYS_INLINE uint16_t *utf16_put(uint16_t *out, uint32_t code_point)
{
    if (unlikely(code_point > 0xFFFF)) {
        *out++ = lead_surrogate_of(code_point);
        code_point = trail_surrogate_of(code_point);
    }
    *out = (uint16_t)code_point;
    return out + 1;
}
