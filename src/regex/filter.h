/* A cheap, cautious answer to "can matching go on with this code unit?"
 *
 * A filter has a bit for each Latin-1 unit, a few that all wider units share, and one for the end of the
 * subject. It may admit too much, never too little.
 */
#pragma once

#include "regex/charset.h"

enum {
    FILTER_FIRST_WIDE = 256,
    FILTER_WIDE_KEYS = 32,
    FILTER_END_KEY = FILTER_FIRST_WIDE + FILTER_WIDE_KEYS,
    FILTER_WORDS = FILTER_END_KEY / 32 + 1,
};

typedef struct Filter {
    uint32_t words[FILTER_WORDS];
} Filter;

static inline uint32_t filter_key(uint32_t unit)
{
    return unit < FILTER_FIRST_WIDE ? unit : FILTER_FIRST_WIDE + unit % FILTER_WIDE_KEYS;
}

static inline bool filter_has(const Filter *filter, uint32_t key)
{
    return filter->words[key / 32] >> (key % 32) & 1;
}

static inline void filter_add(Filter *filter, uint32_t key)
{
    filter->words[key / 32] |= 1U << (key % 32);
}

static inline void filter_add_all(Filter *filter)
{
    memset(filter, 0xFF, sizeof *filter);
}

static inline void filter_merge(Filter *filter, const Filter *other)
{
    for (unsigned at = 0; at < FILTER_WORDS; at++)
        filter->words[at] |= other->words[at];
}

/* Whether both admit a key below `end`, which is a multiple of 32. */
static inline bool filters_overlap(const Filter *left, const Filter *right, uint32_t end)
{
    uint32_t common = 0;
    for (unsigned at = 0; at < end / 32; at++)
        common |= left->words[at] & right->words[at];
    return common;
}
