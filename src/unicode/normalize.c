/* Normalization works on a list of code points in three passes: decompose, order the marks, compose.
 *
 * The tables:
 * - normalization_traits() has the combining class in its low byte, and above it a bit for each form in
 *   which the quick check's answer is No or Maybe.
 * - decompositions holds one level of each mapping, in UTF-16, after a unit that is twice its length,
 *   plus one for a compatibility mapping.
 * - compositions is sorted, and packs the first, the second and the composite in 21 bits each.
 */
#include "unicode/normalize.h"

#include "base/utf.h"

#include "unicode/normalize_tables.inc"

enum {
    HANGUL_FIRST = 0xAC00,
    LEAD_FIRST = 0x1100,
    VOWEL_FIRST = 0x1161,
    TAIL_BASE = 0x11A7, /* one before the first: index 0 is a syllable with no tail */
    LEAD_COUNT = 19,
    VOWEL_COUNT = 21,
    TAIL_COUNT = 28,
    HANGUL_COUNT = LEAD_COUNT * VOWEL_COUNT * TAIL_COUNT,

    FIRST_UNSTABLE = 0xA0,
    FIRST_MARK = 0x300,
    SHORT_RUN = 16,
    CODE_POINT_BITS = 21,
};

uint8_t unicode_combining_class(uint32_t code_point)
{
    return code_point < FIRST_MARK ? 0 : (uint8_t)normalization_traits(code_point);
}

static bool needs_a_closer_look(uint32_t traits, NormalForm form)
{
    return traits & (0x100U << form);
}

static unsigned decompose_hangul(uint32_t syllable, uint32_t *out)
{
    out[0] = LEAD_FIRST + syllable / (VOWEL_COUNT * TAIL_COUNT);
    out[1] = VOWEL_FIRST + syllable / TAIL_COUNT % VOWEL_COUNT;
    if (syllable % TAIL_COUNT == 0)
        return 2;
    out[2] = TAIL_BASE + syllable % TAIL_COUNT;
    return 3;
}

unsigned unicode_decompose(uint32_t code_point, bool compatibility, uint32_t *out)
{
    if (code_point - HANGUL_FIRST < HANGUL_COUNT)
        return decompose_hangul(code_point - HANGUL_FIRST, out);
    const uint16_t *entry = &decompositions[decomposition_offset(code_point)];
    if (*entry == 0 || ((*entry & 1) && !compatibility)) {
        *out = code_point;
        return 1;
    }
    Units parts = { entry + 1, *entry / 2U, true };
    unsigned length = 0;
    for (uint32_t at = 0; at < parts.length;)
        length += unicode_decompose(units_next_code_point(parts, &at), compatibility, out + length);
    return length;
}

/* The primary composite of the two, or 0. */
static uint32_t compose_pair(uint32_t first, uint32_t second)
{
    if (second < FIRST_MARK || !needs_a_closer_look(normalization_traits(second), NORMAL_FORM_NFC))
        return 0;
    if (first - LEAD_FIRST < LEAD_COUNT && second - VOWEL_FIRST < VOWEL_COUNT)
        return HANGUL_FIRST + ((first - LEAD_FIRST) * VOWEL_COUNT + second - VOWEL_FIRST) * TAIL_COUNT;
    if (first - HANGUL_FIRST < HANGUL_COUNT && (first - HANGUL_FIRST) % TAIL_COUNT == 0 &&
        second - (TAIL_BASE + 1) < TAIL_COUNT - 1)
        return first + second - TAIL_BASE;

    uint64_t wanted = (uint64_t)first << CODE_POINT_BITS | second;
    for (size_t low = 0, high = COUNT_OF(compositions); low < high;) {
        size_t middle = (low + high) / 2;
        uint64_t pair = compositions[middle] >> CODE_POINT_BITS;
        if (pair == wanted)
            return compositions[middle] & ((1U << CODE_POINT_BITS) - 1);
        if (pair < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

static bool passes_quick_check(Meter *meter, Units text, NormalForm form)
{
    if (!text.wide && form == NORMAL_FORM_NFC)
        return true;
    uint8_t previous_class = 0;
    for (uint32_t at = 0; at < text.length;) {
        meter_spend(meter, 2);
        uint32_t code_point = units_next_code_point(text, &at);
        uint32_t traits = code_point < FIRST_UNSTABLE ? 0 : normalization_traits(code_point);
        uint8_t class = (uint8_t)traits;
        if (needs_a_closer_look(traits, form) || (class && class < previous_class))
            return false;
        previous_class = class;
    }
    return true;
}

static void order_short_run(uint32_t *marks, size_t count)
{
    for (size_t sorted = 1; sorted < count; sorted++) {
        uint32_t mark = marks[sorted];
        size_t at = sorted;
        for (; at > 0 && unicode_combining_class(marks[at - 1]) > unicode_combining_class(mark); at--)
            marks[at] = marks[at - 1];
        marks[at] = mark;
    }
}

/* A counting sort, since a script can make a run as long as it likes. */
static void order_long_run(Meter *meter, uint32_t *marks, size_t count)
{
    size_t starts[UINT8_MAX + 2] = {};
    for (size_t at = 0; at < count; at++) {
        meter_spend(meter, FUEL_PER_STEP);
        starts[unicode_combining_class(marks[at]) + 1]++;
    }
    for (size_t class = 1; class < COUNT_OF(starts); class++)
        starts[class] += starts[class - 1];
    uint32_t *ordered = meter_allocate(meter, count * sizeof *ordered);
    for (size_t at = 0; at < count; at++) {
        meter_spend(meter, FUEL_PER_STEP);
        ordered[starts[unicode_combining_class(marks[at])]++] = marks[at];
    }
    meter_move(meter, marks, ordered, count * sizeof *ordered);
    meter_release(meter, ordered);
}

static void order_marks(Meter *meter, uint32_t *code_points, size_t count)
{
    for (size_t start = 0, end = 0; end <= count; end++) {
        meter_spend(meter, FUEL_PER_STEP);
        if (end < count && unicode_combining_class(code_points[end]))
            continue;
        if (end - start <= SHORT_RUN)
            order_short_run(code_points + start, end - start);
        else
            order_long_run(meter, code_points + start, end - start);
        start = end + 1;
    }
}

/* Composes in place, and returns the new count. */
static size_t compose(Meter *meter, uint32_t *code_points, size_t count)
{
    uint32_t *starter = NULL;
    int blocking_class = -1; /* of the last code point kept after the starter */
    size_t kept = 0;
    for (size_t at = 0; at < count; at++) {
        meter_spend(meter, FUEL_PER_STEP);
        uint32_t code_point = code_points[at];
        int class = unicode_combining_class(code_point);
        uint32_t composite = starter && blocking_class < class ? compose_pair(*starter, code_point) : 0;
        if (composite) {
            *starter = composite;
            continue;
        }
        if (class == 0)
            starter = &code_points[kept];
        blocking_class = class ? class : -1;
        code_points[kept++] = code_point;
    }
    return kept;
}

/* Rewrites the list as UTF-16 where it lies, since no code point grows. */
static Units encode_in_place(Meter *meter, uint32_t *code_points, size_t count)
{
    uint16_t *units = (uint16_t *)code_points;
    size_t length = 0;
    for (size_t at = 0; at < count; at++) {
        meter_spend(meter, 2);
        uint32_t code_point = code_points[at];
        if (code_point > 0xFFFF) {
            units[length++] = lead_surrogate_of(code_point);
            code_point = trail_surrogate_of(code_point);
        }
        units[length++] = (uint16_t)code_point;
    }
    return length < UINT32_MAX ? (Units){ units, (uint32_t)length, true } : (Units){ NULL, UINT32_MAX, true };
}

Units unicode_normalize(Meter *meter, Units text, NormalForm form)
{
    if (passes_quick_check(meter, text, form))
        return text;

    bool compatibility = form == NORMAL_FORM_NFKC || form == NORMAL_FORM_NFKD;
    Buffer list = { .meter = meter };
    buffer_reserve(&list,
                   ((size_t)text.length + text.length / 8 + UNICODE_MAX_DECOMPOSITION) * sizeof(uint32_t));
    for (uint32_t at = 0; at < text.length;) {
        meter_spend(meter, FUEL_PER_STEP);
        uint32_t *room = (uint32_t *)buffer_reserve(&list, UNICODE_MAX_DECOMPOSITION * sizeof *room);
        *room = units_next_code_point(text, &at);
        list.length +=
            (*room < FIRST_UNSTABLE ? 1 : unicode_decompose(*room, compatibility, room)) * sizeof *room;
    }
    uint32_t *code_points = (uint32_t *)list.data;
    size_t count = list.length / sizeof *code_points;
    order_marks(meter, code_points, count);
    if (form == NORMAL_FORM_NFC || form == NORMAL_FORM_NFKC)
        count = compose(meter, code_points, count);
    return encode_in_place(meter, code_points, count);
}
