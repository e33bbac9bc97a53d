/* What the search and the matcher share.
 *
 * Functions that take `wide` are inlined into one copy for each width of subject, where it is a constant.
 */
#pragma once

#include "base/utf.h"
#include "regex/program.h"

/* Scans pay for their work at least once in this many units. */
enum {
    SCAN_PIECE = 1 << 16
};

/* An entry of the backtracking stack. matcher.c says what the fields hold. */
typedef struct Backtrack {
    uint32_t tagged;
    uint32_t position;
    uint32_t limit;
} Backtrack;

typedef struct Matcher {
    Meter *meter;
    const Program *program;
    const void *subject;
    uint32_t length;
    uint32_t *slots;
    Buffer stack;
} Matcher;

/* Each tries a match at `start` and sets the slots. If it fails, the next try needn't reset them. */
bool match_narrow(Matcher *matcher, uint32_t start);
bool match_wide(Matcher *matcher, uint32_t start);

static ALWAYS_INLINE uint32_t unit_at(const void *subject, size_t at, bool wide)
{
    return wide ? ((const uint16_t *)subject)[at] : ((const uint8_t *)subject)[at];
}

static ALWAYS_INLINE Units subject_of(const Matcher *matcher, bool wide)
{
    return (Units){ matcher->subject, matcher->length, wide };
}

static ALWAYS_INLINE bool set_has(const Set *set, uint32_t character)
{
    if (likely(character < 0x100))
        return set->latin1[character];
    return bounds_rank(set->bounds, set->bound_count, character) % 2;
}

static ALWAYS_INLINE bool splits_pair(const Matcher *matcher, uint32_t at, bool wide)
{
    return wide && at < matcher->length && is_trail_surrogate(unit_at(matcher->subject, at, wide)) &&
           at > 0 && is_lead_surrogate(unit_at(matcher->subject, at - 1, wide));
}

/* Moves `*at` past one member of the set, if one is there. */
static ALWAYS_INLINE bool take_member(const Matcher *matcher, const Set *set, uint32_t *at, bool code_points,
                                      bool wide)
{
    if (*at == matcher->length)
        return false;
    uint32_t next = *at;
    uint32_t character = wide && code_points ? units_next_code_point(subject_of(matcher, true), &next)
                                             : unit_at(matcher->subject, next++, wide);
    if (!set_has(set, character))
        return false;
    *at = next;
    return true;
}

/* Where a run of at most `max` members that starts at `at` ends. */
static ALWAYS_INLINE uint32_t end_of_run(const Matcher *matcher, const Set *set, uint32_t at, uint32_t max,
                                         bool code_points, bool wide)
{
    /* No member is shorter than a unit, so a count that the units can't reach needn't be kept. */
    if (wide && code_points && max < matcher->length - at) {
        for (; max > 0 && take_member(matcher, set, &at, true, true); max--)
            meter_spend(matcher->meter, 2);
        return at;
    }
    uint32_t end = at + MIN(max, matcher->length - at);
    for (;;) {
        uint32_t start = at, stop = at + MIN(end - at, (uint32_t)SCAN_PIECE);
        if (set->sieve.is_usable)
            at = (uint32_t)sieve_pass(&set->sieve, true, subject_of(matcher, wide), at, stop);
        while (at < stop && take_member(matcher, set, &at, code_points, wide))
            continue;
        meter_spend(matcher->meter, at - start);
        if (likely(at < stop || at >= end))
            return MIN(at, end);
    }
}
