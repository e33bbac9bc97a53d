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
    uint32_t character =
        wide && code_points ? units_next_code_point((Units){ matcher->subject, matcher->length, true }, &next)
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
    if (wide && code_points) {
        for (; max > 0 && take_member(matcher, set, &at, true, true); max--)
            meter_spend(matcher->meter, 2);
        return at;
    }
    const void *subject = matcher->subject;
    size_t end = at + MIN(max, matcher->length - at);
    for (;;) {
        size_t piece_end = MIN(end, (size_t)at + SCAN_PIECE);
        size_t next = at;
        while (next < piece_end && set_has(set, unit_at(subject, next, wide)))
            next++;
        meter_spend(matcher->meter, next - at);
        if (likely(next - at < SCAN_PIECE))
            return (uint32_t)next;
        at = (uint32_t)next;
    }
}
