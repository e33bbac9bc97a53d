/* Finding the bytes that a JSON string can't hold as they are. */
#pragma once

#include "base/lanes.h"

/* A bit for each quote, backslash and control character. */
static ALWAYS_INLINE uint32_t escape_mask(ByteLanes bytes)
{
    return lanes_mask((ByteLanes)((bytes == '"') | (bytes == '\\') | ((bytes & 0xE0) == 0)));
}

/* The same, and for each byte that is not ASCII, as those are negative. */
static ALWAYS_INLINE uint32_t escape_or_high_mask(ByteLanes bytes)
{
    return lanes_mask((ByteLanes)((bytes == '"') | (bytes == '\\') | ((SignedByteLanes)bytes < ' ')));
}

static inline bool is_plain_ascii(uint32_t unit)
{
    return unit >= ' ' && unit < 0x80 && unit != '"' && unit != '\\';
}
