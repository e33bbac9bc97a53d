/* Finds the places where a match may start, by the program's plan, and has the matcher try each.
 *
 * memchr() finds the landmark, which confines the start to a window before it. Within the window a
 * bit-parallel scan checks the first few units of every start at once. The position only moves forward, so
 * a search is linear but for what the matcher does.
 */
#include "regex/matcher.h"
#include "unicode/identifier.h"

#define NOWHERE UINT32_MAX

/* Where the landmark is common, windows are widened by this much, so that memchr() is not called for each. */
enum {
    WINDOW_SLACK = 16
};

static ALWAYS_INLINE uint32_t find_unit(const Matcher *matcher, uint32_t unit, uint32_t from, bool wide)
{
    if (!wide && unit > 0xFF)
        return NOWHERE;
    const uint8_t *bytes = matcher->subject;
    int wanted = (int)(unit & 0xFF ? unit & 0xFF : unit >> 8);
    size_t end = (size_t)matcher->length << wide;
    for (size_t at = (size_t)from << wide; at < end;) {
        size_t piece = MIN(end - at, BULK_PIECE);
        const uint8_t *found = memchr(bytes + at, wanted, piece);
        size_t passed = found ? (size_t)(found - bytes) + 1 - at : piece;
        meter_spend(matcher->meter, FUEL_PER_STEP + passed / 8);
        at += passed;
        if (found && unit_at(bytes, (at - 1) >> wide, wide) == unit)
            return (uint32_t)((at - 1) >> wide);
    }
    return NOWHERE;
}

/* Moves `*at` to the first start that the next landmark allows, and returns the last, or NOWHERE. */
static ALWAYS_INLINE uint32_t find_window(const Matcher *matcher, const Plan *plan, uint32_t *at, bool wide)
{
    uint32_t landmark = find_unit(matcher, plan->landmark, *at + plan->landmark_min_offset, wide);
    if (landmark == NOWHERE)
        return NOWHERE;
    uint32_t last = landmark - plan->landmark_min_offset;
    uint32_t floor = landmark - MIN(landmark - *at, plan->landmark_max_offset);
    uint32_t first = last;
    while (first > floor &&
           filter_has(&plan->lead_in, filter_key(unit_at(matcher->subject, first - 1, wide)))) {
        if (unlikely(--first % SCAN_PIECE == 0))
            meter_spend(matcher->meter, SCAN_PIECE);
    }
    *at = first;
    return last;
}

/* The first start from `at` to `last` that has the prefix, or else the one after `last`. */
static ALWAYS_INLINE uint32_t find_prefix(const Matcher *matcher, const Plan *plan, uint32_t at,
                                          uint32_t last, bool sifts, bool wide)
{
    const void *subject = matcher->subject;
    const uint8_t *table = plan->prefix;
    unsigned complete = 1U << (plan->prefix_length - 1);
    size_t end = MIN((size_t)last + plan->prefix_length, matcher->length);
    unsigned matched = 0; /* bit N: the last N + 1 units can open a match */
    size_t sifts_until = matcher->length - MIN(matcher->length, LANES_SIZE);
    for (size_t next = at; next < end; next++) {
        matched = (matched * 2 + 1) & table[filter_key(unit_at(subject, next, wide))];
        if (matched & complete)
            return (uint32_t)next + 1 - plan->prefix_length;
        if (sifts && next < sifts_until && matched == 0)
            next = sieve_pass(&plan->first, false, subject_of(matcher, wide), next + 1, end) - 1;
    }
    return last + 1;
}

/* The first start of a line from `at` to `last`, or else the one after `last`. */
static ALWAYS_INLINE uint32_t find_line_start(const Matcher *matcher, uint32_t at, uint32_t last, bool wide)
{
    for (; at > 0 && at <= last; at++) {
        while (last - at >= LANES_SIZE) {
            ByteLanes bytes = lanes_load_units(units_slice(subject_of(matcher, wide), at - 1, at).data, wide);
            uint32_t ends = lanes_mask((ByteLanes)((bytes == '\n') | (bytes == '\r') | (bytes == UINT8_MAX)));
            if (ends) {
                at += (uint32_t)__builtin_ctz(ends);
                break;
            }
            at += LANES_SIZE;
        }
        if (unicode_is_line_terminator(unit_at(matcher->subject, at - 1, wide)))
            break;
    }
    return at;
}

static ALWAYS_INLINE bool match_at(Matcher *matcher, uint32_t at, bool wide)
{
    return wide ? match_wide(matcher, at) : match_narrow(matcher, at);
}

/* Tries each start from `*at` to `last`. If none matches, leaves `*at` past them. */
static ALWAYS_INLINE bool search_window(Matcher *matcher, uint32_t *at, uint32_t last, bool wide)
{
    const Program *program = matcher->program;
    const Plan *plan = &program->plan;
    while (*at <= last) {
        uint32_t piece_last = *at + MIN(last - *at, SCAN_PIECE);
        uint32_t start = *at;
        if (plan->start_anchor == ANCHOR_LINE)
            start = find_line_start(matcher, start, piece_last, wide);
        else if (plan->prefix_length && plan->first.is_usable)
            start = find_prefix(matcher, plan, start, piece_last, true, wide);
        else if (plan->prefix_length)
            start = find_prefix(matcher, plan, start, piece_last, false, wide);
        meter_spend(matcher->meter, start - *at);
        *at = start;
        if (start > piece_last)
            continue;
        if (!(program->unicode && splits_pair(matcher, start, wide))) {
            if (match_at(matcher, start, wide))
                return true;
            if (plan->has_opening_run) {
                const Set *set = (const Set *)(program_data(program) + plan->opening_set);
                *at = end_of_run(matcher, set, start, UNBOUNDED, plan->opening_reads_code_points, wide);
            }
        }
        ++*at;
    }
    return false;
}

static ALWAYS_INLINE bool search(Matcher *matcher, uint32_t at, bool sticky, bool wide)
{
    const Plan *plan = &matcher->program->plan;
    if (matcher->program->unicode && splits_pair(matcher, at, wide))
        at--;
    if (matcher->length - at < plan->min_length)
        return false;
    if (sticky || plan->start_anchor == ANCHOR_SUBJECT)
        return match_at(matcher, at, wide);
    if (plan->ends_at_end && matcher->length - at > plan->max_length)
        at = matcher->length - plan->max_length;

    uint32_t last = matcher->length - plan->min_length;
    while (at <= last) {
        uint32_t window_last = last;
        if (plan->has_landmark) {
            window_last = find_window(matcher, plan, &at, wide);
            if (window_last == NOWHERE)
                return false;
            window_last = MIN(window_last + WINDOW_SLACK, last);
        }
        if (search_window(matcher, &at, window_last, wide))
            return true;
    }
    return false;
}

/* A pattern that is one run of a set needs no matcher. */
static ALWAYS_INLINE bool search_lone_run(const Matcher *matcher, uint32_t at, bool wide)
{
    const Plan *plan = &matcher->program->plan;
    const Set *set = (const Set *)(program_data(matcher->program) + plan->opening_set);
    bool code_points = plan->opening_reads_code_points;
    if (code_points && splits_pair(matcher, at, wide))
        at--;
    while (at < matcher->length) {
        uint32_t start = at, stop = at + MIN(matcher->length - at, (uint32_t)SCAN_PIECE);
        for (; at < stop; at += 1 + (code_points && splits_pair(matcher, at + 1, wide))) {
            if (set->sieve.is_usable)
                at = (uint32_t)sieve_pass(&set->sieve, false, subject_of(matcher, wide), at, stop);
            for (uint32_t unit;
                 at < stop && (unit = unit_at(matcher->subject, at, wide)) < 0x100 && !set->latin1[unit];)
                at++;
            uint32_t end = at;
            if (take_member(matcher, set, &end, code_points, wide)) {
                meter_spend(matcher->meter, 2 * (size_t)FUEL_PER_STEP + at - start);
                matcher->slots[0] = at;
                matcher->slots[1] =
                    plan->lone_run_max == 1
                        ? end
                        : end_of_run(matcher, set, end, plan->lone_run_max - 1, code_points, wide);
                return true;
            }
        }
        meter_spend(matcher->meter, 2 * (size_t)(at - start));
    }
    return false;
}

static NOINLINE bool search_with_matcher(Meter *meter, const Program *program, Units subject, uint32_t start,
                                         bool sticky, uint32_t *slots)
{
    Backtrack room[128];
    Matcher matcher = { meter, program, subject.data, subject.length, slots, BUFFER_ON(meter, room) };
    meter_spend(meter, FUEL_PER_STEP + program->head.slot_count + program->code_length / 16);
    for (uint32_t slot = 0; slot < program->head.slot_count; slot++)
        slots[slot] = REGEX_UNSET;
    bool found =
        subject.wide ? search(&matcher, start, sticky, true) : search(&matcher, start, sticky, false);
    if (unlikely(!matcher.stack.borrowed))
        buffer_release(&matcher.stack);
    return found;
}

bool regex_match(Meter *meter, const Regex *regex, Units subject, uint32_t start, bool sticky,
                 uint32_t *slots)
{
    const Program *program = (const Program *)regex;
    /* A subject that is too short is the commonest failure. A start within a pair moves back a unit. */
    if (subject.length - start + program->unicode < program->plan.min_length)
        return false;
    if (program->plan.lone_run_max == 0 || sticky)
        return search_with_matcher(meter, program, subject, start, sticky, slots);
    const Matcher matcher = { meter, program, subject.data, subject.length, slots, { 0 } };
    return subject.wide ? search_lone_run(&matcher, start, true) : search_lone_run(&matcher, start, false);
}
