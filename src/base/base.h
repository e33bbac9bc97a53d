/* What every file of the library takes for granted: fixed-width types and compiler hints. */
#pragma once

#include <assert.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static_assert(sizeof(void *) == 8, "cordon needs a 64-bit target");
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "cordon needs a little-endian target");

/* musl's <stddef.h> lacks it. */
#ifndef unreachable
#define unreachable() __builtin_unreachable()
#endif

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* The result says whether the call failed, so it may not be dropped. */
#define CHECKED __attribute__((warn_unused_result))
#define COLD __attribute__((cold, noinline))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define UNUSED __attribute__((unused))
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* These two evaluate an argument twice. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER 1
#endif

/* `alignment` is a power of two. */
static inline size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* Borrowed UTF-8, with no terminator. */
typedef struct Text {
    const char *data;
    size_t length;
} Text;

#define TEXT(literal) ((Text){ "" literal, sizeof(literal) - 1 })

static inline bool texts_equal(Text left, Text right)
{
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.data, right.data, left.length) == 0);
}

/* Borrowed UTF-16 code units: two bytes each if `wide`, else one (Latin-1). Wide units may all be small. */
typedef struct Units {
    const void *data;
    uint32_t length;
    bool wide;
} Units;

#define UNITS(ascii_literal) ((Units){ "" ascii_literal, sizeof(ascii_literal) - 1, false })

static inline uint16_t units_at(Units units, uint32_t index)
{
    return units.wide ? ((const uint16_t *)units.data)[index] : ((const uint8_t *)units.data)[index];
}

static inline Units units_slice(Units units, uint32_t start, uint32_t end)
{
    return (Units){ (const uint8_t *)units.data + ((size_t)start << units.wide), end - start, units.wide };
}
