/* The backtracking matcher: tries a program at one place.
 *
 * It never recurses. Whatever it may have to come back to is on one stack, which grows on the meter, and
 * which also logs each slot's old value, so that failing restores the captures of that moment.
 *
 * Fuel is spent on each jump, each failure and each scan. What runs between those is straight code, so they
 * cost more in a longer program.
 */
#include "regex/matcher.h"

#include "unicode/identifier.h"

/* The low bits of Backtrack.tagged. The rest is an index into the code, or for UNDO a slot. */
typedef enum Tag {
    RESUME,    /* go on at that code, from `position` */
    UNDO,      /* put `position` back in that slot */
    GIVE_BACK, /* end that greedy span before `position`, but not before `limit` */
    TAKE_MORE, /* end that lazy span after `position`, taking at most `limit` more members */
} Tag;

enum {
    TAG_BITS = 2,
    TAG_MASK = (1 << TAG_BITS) - 1
};

static Backtrack *stack_bottom(const Matcher *matcher)
{
    return (Backtrack *)matcher->stack.data;
}

static COLD Backtrack *grow_stack(Matcher *matcher, const Backtrack *top)
{
    matcher->stack.length = (size_t)((const char *)top - matcher->stack.data);
    return (Backtrack *)buffer_reserve(&matcher->stack, sizeof *top);
}

static ALWAYS_INLINE Backtrack *push(Matcher *matcher, Backtrack *top, Tag tag, size_t index,
                                     uint32_t position, uint32_t limit)
{
    if (unlikely((size_t)((char *)top - matcher->stack.data) + sizeof *top > matcher->stack.capacity))
        top = grow_stack(matcher, top);
    *top = (Backtrack){ (uint32_t)index << TAG_BITS | tag, position, limit };
    return top + 1;
}

static ALWAYS_INLINE Backtrack *set_slot(Matcher *matcher, Backtrack *top, uint32_t slot, uint32_t value)
{
    top = push(matcher, top, UNDO, slot, matcher->slots[slot], 0);
    matcher->slots[slot] = value;
    return top;
}

static Backtrack *clear_slots(Matcher *matcher, Backtrack *top, uint32_t first, uint32_t end)
{
    meter_spend(matcher->meter, end - first);
    for (uint32_t slot = first; slot < end; slot++) {
        if (matcher->slots[slot] != REGEX_UNSET)
            top = set_slot(matcher, top, slot, REGEX_UNSET);
    }
    return top;
}

/* A lookaround's entry is found by its depth, in two slots since the stack can outgrow one. */
static Backtrack *look_entry(const Matcher *matcher, uint32_t slot)
{
    return stack_bottom(matcher) + ((uint64_t)matcher->slots[slot + 1] << 32 | matcher->slots[slot]);
}

static void note_look_entry(Matcher *matcher, uint32_t slot, const Backtrack *entry)
{
    uint64_t depth = (uint64_t)(entry - stack_bottom(matcher));
    matcher->slots[slot] = (uint32_t)depth;
    matcher->slots[slot + 1] = (uint32_t)(depth >> 32);
}

/* Removes all but the log of slots from `first` up, and returns the new top. */
static Backtrack *drop_choices(Matcher *matcher, Backtrack *first, const Backtrack *top)
{
    Backtrack *kept = first;
    for (const Backtrack *entry = first; entry < top; entry++) {
        meter_spend(matcher->meter, 2);
        if ((entry->tagged & TAG_MASK) == UNDO)
            *kept++ = *entry;
    }
    return kept;
}

static ALWAYS_INLINE uint32_t key_at(const Matcher *matcher, uint32_t at, bool wide)
{
    return likely(at < matcher->length) ? filter_key(unit_at(matcher->subject, at, wide)) : FILTER_END_KEY;
}

static ALWAYS_INLINE bool is_word_at(const Matcher *matcher, uint32_t at, bool folded, bool wide)
{
    static const uint64_t ascii[] = { 0x03FF000000000000, 0x07FFFFFE87FFFFFE };
    if (at >= matcher->length) /* also before the start, where it has wrapped */
        return false;
    uint32_t unit = unit_at(matcher->subject, at, wide);
    if (unit < 0x80)
        return ascii[unit / 64] >> (unit % 64) & 1;
    return folded && case_canonical(unit, true) < 0x80;
}

static ALWAYS_INLINE bool has_text(const Matcher *matcher, uint32_t at, const uint16_t *text, uint32_t length,
                                   bool wide)
{
    if (length > matcher->length - at)
        return false;
    for (uint32_t index = 0; index < length; index++) {
        if (unit_at(matcher->subject, at + index, wide) != text[index])
            return false;
    }
    return true;
}

static bool equal_ignoring_case(const Matcher *matcher, Units left, Units right)
{
    bool unicode = matcher->program->unicode;
    /* No character has a variant of another length. */
    for (uint32_t at = 0, other_at = 0; at < left.length;) {
        meter_spend(matcher->meter, FUEL_PER_STEP);
        uint32_t one = unicode ? units_next_code_point(left, &at) : units_at(left, at++);
        uint32_t other = unicode ? units_next_code_point(right, &other_at) : units_at(right, other_at++);
        if (one != other && case_canonical(one, unicode) != case_canonical(other, unicode))
            return false;
    }
    return true;
}

/* The position after the reference, or REGEX_UNSET if it doesn't match. */
static uint32_t pass_reference(const Matcher *matcher, const uint32_t *instruction, uint32_t at, bool wide)
{
    const uint32_t *group = &matcher->slots[(size_t)instruction[1] * 2];
    bool ignore_case = instruction[2];
    bool backward = instruction[3];
    if (group[0] == REGEX_UNSET || group[1] == REGEX_UNSET)
        return at;
    uint32_t length = group[1] - group[0];
    if (length > (backward ? at : matcher->length - at))
        return REGEX_UNSET;

    Units subject = { matcher->subject, matcher->length, wide };
    uint32_t after = backward ? at - length : at + length;
    Units captured = units_slice(subject, group[0], group[1]);
    Units found = units_slice(subject, MIN(at, after), MAX(at, after));
    bool equal = ignore_case
                     ? equal_ignoring_case(matcher, captured, found)
                     : !meter_compare(matcher->meter, captured.data, found.data, (size_t)length << wide);
    return equal && !(matcher->program->unicode && splits_pair(matcher, after, wide)) ? after : REGEX_UNSET;
}

/* Moves `*at` past the members that a span must have. */
static ALWAYS_INLINE bool take_minimum(const Matcher *matcher, const Span *span, const Set *set, uint32_t *at,
                                       bool wide)
{
    for (uint32_t count = span->min; count > 0; count--) {
        meter_spend(matcher->meter, 2);
        if (!take_member(matcher, set, at, span->reads_code_points, wide))
            return false;
    }
    return true;
}

/* Moves `*at` back, but not past `floor`, to where what follows the span can start. */
static ALWAYS_INLINE bool shorten(const Matcher *matcher, const Span *span, uint32_t *at, uint32_t floor,
                                  bool wide)
{
    /* The scan forward has paid for this one, which only needs to poll when it is long. */
    for (; !filter_has(&span->rest, key_at(matcher, *at, wide)) ||
           (span->reads_code_points && splits_pair(matcher, *at, wide));
         --*at) {
        if (*at == floor)
            return false;
        if (unlikely(*at % SCAN_PIECE == 0))
            meter_spend(matcher->meter, SCAN_PIECE);
    }
    return true;
}

/* Moves `*at` over at most `*room` members, to where what follows the span can start. */
static ALWAYS_INLINE bool lengthen(const Matcher *matcher, const Span *span, const Set *set, uint32_t *at,
                                   uint32_t *room, bool wide)
{
    uint32_t start = *at;
    bool found;
    while (!(found = filter_has(&span->rest, key_at(matcher, *at, wide))) && *room > 0 &&
           take_member(matcher, set, at, span->reads_code_points, wide)) {
        if (unlikely(--*room % SCAN_PIECE == 0))
            meter_spend(matcher->meter, SCAN_PIECE);
    }
    meter_spend(matcher->meter, *at - start);
    return found;
}

/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): one dispatch loop */
static ALWAYS_INLINE bool match(Matcher *matcher, uint32_t start, bool wide)
{
    const uint32_t *code = matcher->program->code;
    const uint32_t *data = program_data(matcher->program);
    const void *subject = matcher->subject;
    const uint32_t length = matcher->length;
    const uint32_t price = FUEL_PER_STEP + matcher->program->code_length / 16;
    uint32_t *slots = matcher->slots;
    Backtrack *top = stack_bottom(matcher);
    const uint32_t *pc = code + 1;
    uint32_t at = start;
    uint32_t limit;

#define SET_AT(index) ((const Set *)(data + (index)))
#define SPAN ((const Span *)pc)
/* Ends an instruction of this many words: goes on if the condition holds, and else backtracks. */
#define NEXT_IF(condition, words) \
    if (!(condition))             \
        break;                    \
    pc += (words);                \
    continue

    for (;;) {
        switch ((Opcode)*pc) {
        case OP_MATCH:
            slots[0] = start;
            slots[1] = at;
            return true;
        case OP_FAIL:
            break;
        case OP_JUMP:
            meter_spend(matcher->meter, price);
            pc = code + pc[1];
            continue;

        case OP_UNIT:
            NEXT_IF(at < length && unit_at(subject, at++, wide) == pc[1], 2);
        case OP_ANY_CASE: {
            const uint16_t *units = (const uint16_t *)(pc + 1);
            if (at == length)
                break;
            uint32_t unit = unit_at(subject, at++, wide);
            NEXT_IF(unit == units[0] || unit == units[1] || unit == units[2] || unit == units[3], 3);
        }
        case OP_TEXT:
            if (!has_text(matcher, at, (const uint16_t *)(pc + 2), pc[1], wide))
                break;
            at += pc[1];
            pc += 2 + (pc[1] + 1) / 2;
            continue;
        case OP_SET:
            NEXT_IF(take_member(matcher, SET_AT(pc[1]), &at, false, wide), 2);
        case OP_CODE_POINT:
            NEXT_IF(take_member(matcher, SET_AT(pc[1]), &at, true, wide), 2);
        case OP_CODE_POINT_BACK: {
            if (at == 0)
                break;
            at -= 1 + splits_pair(matcher, at - 1, wide);
            uint32_t end = at;
            NEXT_IF(take_member(matcher, SET_AT(pc[1]), &end, true, wide), 2);
        }
        case OP_STEP_BACK:
            NEXT_IF(!ckd_sub(&at, at, pc[1]), 2);

        case OP_GREEDY_SPAN:
            if (wide && SPAN->reads_code_points) {
                if (!take_minimum(matcher, SPAN, SET_AT(SPAN->set), &at, wide))
                    break;
                limit = at;
                at = end_of_run(matcher, SET_AT(SPAN->set), at, SPAN->max - SPAN->min, true, wide);
            } else {
                limit = at;
                at = end_of_run(matcher, SET_AT(SPAN->set), at, SPAN->max, false, wide);
                if (at - limit < SPAN->min)
                    break;
                limit += SPAN->min;
            }
            if (!SPAN->possessive[wide]) {
            give_back:
                if (!shorten(matcher, SPAN, &at, limit, wide))
                    break;
                if (at > limit)
                    top = push(matcher, top, GIVE_BACK, (size_t)(pc - code), at, limit);
            }
            pc += WORDS_OF(Span);
            continue;
        case OP_LAZY_SPAN:
            if (!take_minimum(matcher, SPAN, SET_AT(SPAN->set), &at, wide))
                break;
            limit = SPAN->max - SPAN->min;
        take_more:
            if (!lengthen(matcher, SPAN, SET_AT(SPAN->set), &at, &limit, wide))
                break;
            if (limit > 0 && !SPAN->possessive[wide])
                top = push(matcher, top, TAKE_MORE, (size_t)(pc - code), at, limit);
            pc += WORDS_OF(Span);
            continue;
        case OP_CHOICE: {
            const Choice *choice = (const Choice *)pc;
            uint32_t key = key_at(matcher, at, wide);
            bool second_can_match = filter_has(&choice->second_filter, key);
            if (filter_has(&choice->first_filter, key)) {
                if (second_can_match)
                    top = push(matcher, top, RESUME, choice->second, at, 0);
                pc = code + choice->first;
                continue;
            }
            if (!second_can_match)
                break;
            pc = code + choice->second;
            continue;
        }

        case OP_SAVE:
            top = set_slot(matcher, top, pc[1], at);
            pc += 2;
            continue;
        case OP_SAVE_FINAL:
            slots[pc[1]] = at;
            pc += 2;
            continue;
        case OP_CLEAR:
            top = clear_slots(matcher, top, pc[1], pc[2]);
            pc += 3;
            continue;

        case OP_COUNT_START:
            top = set_slot(matcher, top, pc[1], 0);
            pc += 2;
            continue;
        case OP_COUNT_TEST:
            if (slots[pc[1]] < pc[2])
                pc = code + pc[4];
            else
                pc = slots[pc[1]] < pc[3] ? pc + 6 : code + pc[5];
            continue;
        case OP_COUNT_UP:
            top = set_slot(matcher, top, pc[1], slots[pc[1]] + 1);
            pc += 2;
            continue;
        case OP_ADVANCED:
            NEXT_IF(slots[pc[1]] != at || slots[pc[2]] < pc[3], 4);

        case OP_START:
            NEXT_IF(at == 0, 1);
        case OP_END:
            NEXT_IF(at == length, 1);
        case OP_LINE_START:
            NEXT_IF(at == 0 || unicode_is_line_terminator(unit_at(subject, at - 1, wide)), 1);
        case OP_LINE_END:
            NEXT_IF(at == length || unicode_is_line_terminator(unit_at(subject, at, wide)), 1);
        case OP_BOUNDARY:
            NEXT_IF((is_word_at(matcher, at - 1, pc[2], wide) != is_word_at(matcher, at, pc[2], wide)) ==
                        pc[1],
                    3);

        case OP_LOOK:
            note_look_entry(matcher, pc[1], top);
            top = push(matcher, top, RESUME, pc[2], at, 0);
            pc += 3;
            continue;
        case OP_LOOK_ACCEPT:
        case OP_LOOK_REJECT: {
            Backtrack *entry = look_entry(matcher, pc[1]);
            at = entry->position;
            top = drop_choices(matcher, entry, top);
            NEXT_IF(*pc == OP_LOOK_ACCEPT, 2);
        }

        case OP_REFERENCE:
            at = pass_reference(matcher, pc, at, wide);
            NEXT_IF(at != REGEX_UNSET, 4);

        default:
            unreachable();
        }

    backtrack:
        meter_spend(matcher->meter, price);
        if (top == stack_bottom(matcher))
            return false;
        top--;
        Tag tag = top->tagged & TAG_MASK;
        if (tag == UNDO) {
            slots[top->tagged >> TAG_BITS] = top->position;
            goto backtrack;
        }
        pc = code + (top->tagged >> TAG_BITS);
        at = top->position;
        limit = top->limit;
        if (tag == GIVE_BACK) {
            at--;
            goto give_back;
        }
        if (tag == TAKE_MORE) {
            if (!take_member(matcher, SET_AT(SPAN->set), &at, SPAN->reads_code_points, wide))
                goto backtrack;
            limit--;
            goto take_more;
        }
    }
#undef NEXT_IF
#undef SPAN
#undef SET_AT
}

bool match_narrow(Matcher *matcher, uint32_t start)
{
    return match(matcher, start, false);
}

bool match_wide(Matcher *matcher, uint32_t start)
{
    return match(matcher, start, true);
}
