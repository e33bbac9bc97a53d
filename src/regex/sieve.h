/* Tests sixteen units at once against the ASCII part of a set, where that is a few ranges or lacks a few. */
#pragma once

#include "base/lanes.h"

enum {
    SIEVE_RANGES = 4
};

typedef struct Sieve {
    /* Copies of two bytes for each range: adding the first moves the range to the bottom of the signed bytes,
     * and the second is its end there. */
    uint8_t shifts[SIEVE_RANGES][LANES_SIZE], ends[SIEVE_RANGES][LANES_SIZE];
    uint16_t inverted;     /* all ones if the ranges are what the set lacks */
    uint16_t beyond_ascii; /* all ones if the set has a member there */
    bool is_usable;
} Sieve;

/* `members` has a bit for each ASCII character. */
static inline void sieve_make(Sieve *sieve, __uint128_t members, bool beyond_ascii)
{
    /* Whichever side lacks NUL has no more ranges than the other. */
    sieve->inverted = members & 1 ? UINT16_MAX : 0;
    sieve->beyond_ascii = beyond_ascii ? UINT16_MAX : 0;
    __uint128_t edges = (members ^ members << 1) & ~(__uint128_t)1;
    for (unsigned range = 0; range < SIEVE_RANGES; range++) {
        unsigned bounds[2];
        for (unsigned side = 0; side < 2; side++, edges &= edges - 1) {
            uint64_t low = (uint64_t)edges, high = (uint64_t)(edges >> 64);
            bounds[side] = low    ? (unsigned)__builtin_ctzll(low)
                           : high ? 64 + (unsigned)__builtin_ctzll(high)
                                  : 128;
        }
        memset(sieve->shifts[range], (int)(128 - bounds[0]), LANES_SIZE);
        memset(sieve->ends[range], (int)(128 + bounds[1] - bounds[0]), LANES_SIZE);
    }
    sieve->is_usable = edges == 0;
}

/* A bit for each lane that is an ASCII member. Those of the lanes beyond ASCII mean nothing. */
static ALWAYS_INLINE uint32_t sieve_test(const Sieve *sieve, ByteLanes bytes)
{
    SignedByteLanes inside = {};
#pragma GCC unroll 4
    for (unsigned range = 0; range < SIEVE_RANGES; range++)
        inside |= (SignedByteLanes)(bytes + lanes_load(sieve->shifts[range])) <
                  (SignedByteLanes)lanes_load(sieve->ends[range]);
    return lanes_mask((ByteLanes)inside) ^ sieve->inverted;
}

/* Passes units that are surely members, or surely not, in whole loads that start before `stop`. It may go
 * past that, but not past the text. */
static ALWAYS_INLINE size_t sieve_pass(const Sieve *sieve, bool members, Units text, size_t at, size_t stop)
{
    for (; at < stop && at + LANES_SIZE <= text.length; at += LANES_SIZE) {
        ByteLanes bytes = lanes_load_units((const uint8_t *)text.data + (at << text.wide), text.wide);
        uint32_t found = sieve_test(sieve, bytes), beyond = lanes_mask(bytes);
        uint32_t others =
            members ? (found ^ UINT16_MAX) | beyond : (found & ~beyond) | (beyond & sieve->beyond_ascii);
        if (others)
            return at + (size_t)__builtin_ctz(others);
    }
    return at;
}
