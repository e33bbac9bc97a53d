/* Sixteen bytes at a time. The compiler's vector types become SSE2 or NEON, or plain words elsewhere. */
#pragma once

#include "base/base.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    LANES_SIZE = 16
};

/* A comparison gives all ones in each lane where it holds. */
typedef uint8_t ByteLanes __attribute__((vector_size(LANES_SIZE)));
typedef int8_t SignedByteLanes __attribute__((vector_size(LANES_SIZE)));
typedef uint16_t UnitLanes __attribute__((vector_size(LANES_SIZE)));
typedef uint32_t HalfWordLanes __attribute__((vector_size(LANES_SIZE)));
typedef uint64_t WordLanes __attribute__((vector_size(LANES_SIZE)));
typedef uint16_t WidenedLanes __attribute__((vector_size(2 * LANES_SIZE)));

static ALWAYS_INLINE ByteLanes lanes_load(const void *bytes)
{
    ByteLanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

static ALWAYS_INLINE void lanes_store(void *bytes, ByteLanes lanes)
{
    memcpy(bytes, &lanes, sizeof lanes);
}

/* Bit N of the result is the top bit of byte N. */
static ALWAYS_INLINE uint32_t lanes_mask(ByteLanes lanes)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
#else
    const uint64_t top_bits = 0x8080808080808080U;
    const uint64_t gather = 0x0002040810204081U;
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    return (uint32_t)((halves[0] & top_bits) * gather >> 56 | (halves[1] & top_bits) * gather >> 56 << 8);
#endif
}

/* The lanes, of one byte or of two, that equal `unit`. */
static ALWAYS_INLINE ByteLanes lanes_equal(ByteLanes lanes, uint16_t unit, bool wide)
{
    return wide ? (ByteLanes)((UnitLanes)lanes == unit) : (ByteLanes)(lanes == (uint8_t)unit);
}

/* Copies of an item of 2^shift bytes, where `shift` is at most 3. */
static ALWAYS_INLINE ByteLanes lanes_of_item(uint64_t item, unsigned shift)
{
    for (unsigned bits = 8U << shift; bits < 64; bits *= 2)
        item |= item << bits;
    return (ByteLanes)(WordLanes){ item, item };
}

/* The items of that size that equal `item`. SSE2 compares no more than four bytes at once. */
static ALWAYS_INLINE ByteLanes lanes_equal_items(ByteLanes lanes, uint64_t item, unsigned shift)
{
    if (shift < 2)
        return lanes_equal(lanes, (uint16_t)item, shift);
    HalfWordLanes equal = (HalfWordLanes)((HalfWordLanes)lanes == (HalfWordLanes)lanes_of_item(item, shift));
    return (ByteLanes)(shift == 2 ? equal
                                  : equal & (HalfWordLanes){ equal[1], equal[0], equal[3], equal[2] });
}

/* How many lanes come before the first whose bit is in `mask`: all of them, if it is 0. */
static ALWAYS_INLINE uint32_t lanes_before(uint32_t mask)
{
    return (uint32_t)__builtin_ctz(mask | 1U << LANES_SIZE);
}

/* Sixteen code units of either width, a byte each. A unit beyond Latin-1 becomes 255. */
static ALWAYS_INLINE ByteLanes lanes_load_units(const void *units, bool wide)
{
    if (!wide)
        return lanes_load(units);
    UnitLanes halves[2];
    memcpy(halves, units, sizeof halves);
#ifdef __SSE2__
    __m128i low = (__m128i)halves[0];
    __m128i high = (__m128i)halves[1];
    __m128i most = _mm_set1_epi16(0xFF);
    return (ByteLanes)_mm_packus_epi16(_mm_sub_epi16(low, _mm_subs_epu16(low, most)),
                                       _mm_sub_epi16(high, _mm_subs_epu16(high, most)));
#else
    WidenedLanes both;
    halves[0] |= (UnitLanes)(halves[0] > 0xFF);
    halves[1] |= (UnitLanes)(halves[1] > 0xFF);
    memcpy(&both, halves, sizeof both);
    return __builtin_convertvector(both, ByteLanes);
#endif
}

static ALWAYS_INLINE void lanes_store_units(void *units, bool wide, ByteLanes lanes)
{
    if (!wide) {
        lanes_store(units, lanes);
        return;
    }
#ifdef __SSE2__
    lanes_store(units, (ByteLanes)_mm_unpacklo_epi8((__m128i)lanes, _mm_setzero_si128()));
    lanes_store((char *)units + LANES_SIZE,
                (ByteLanes)_mm_unpackhi_epi8((__m128i)lanes, _mm_setzero_si128()));
#else
    WidenedLanes widened = __builtin_convertvector(lanes, WidenedLanes);
    memcpy(units, &widened, sizeof widened);
#endif
}

static ALWAYS_INLINE uint64_t load_word(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static ALWAYS_INLINE uint32_t load_half_word(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

enum {
    SHORT_BYTES = 2 * LANES_SIZE
};

/* memcpy() and memcmp() without a call, for at most SHORT_BYTES: two accesses that may overlap. */
static ALWAYS_INLINE void short_bytes_copy(void *destination, const void *source, size_t size)
{
    uint8_t *to = destination;
    const uint8_t *from = source;
    if (size >= 16) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

static ALWAYS_INLINE bool short_bytes_equal(const void *first, const void *second, size_t size)
{
    const uint8_t *left = first;
    const uint8_t *right = second;
    if (size > 16) {
        return lanes_mask((ByteLanes)((lanes_load(left) == lanes_load(right)) &
                                      (lanes_load(left + size - 16) == lanes_load(right + size - 16)))) ==
               0xFFFF;
    }
    if (size >= 8) {
        return ((load_word(left) ^ load_word(right)) |
                (load_word(left + size - 8) ^ load_word(right + size - 8))) == 0;
    }
    if (size >= 4) {
        return ((load_half_word(left) ^ load_half_word(right)) |
                (load_half_word(left + size - 4) ^ load_half_word(right + size - 4))) == 0;
    }
    return size == 0 || ((left[0] ^ right[0]) | (left[size / 2] ^ right[size / 2]) |
                         (left[size - 1] ^ right[size - 1])) == 0;
}
