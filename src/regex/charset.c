#include "regex/charset.h"

#include "unicode/case.h"

static void *with_room_for_two(Arena *arena, void *items, uint32_t count, uint32_t *capacity,
                               size_t item_size)
{
    if (count + 2 <= *capacity)
        return items;
    *capacity = MAX(8, count * 2);
    void *larger = arena_allocate(arena, *capacity * item_size);
    meter_move(arena->meter, larger, items, count * item_size);
    return larger;
}

void charset_add_range(Arena *arena, CharSet *set, uint32_t first, uint32_t last)
{
    meter_spend(arena->meter, FUEL_PER_STEP);
    uint32_t count = set->bound_count;
    uint32_t *bounds = with_room_for_two(arena, set->bounds, count, &set->bound_capacity, sizeof *bounds);
    set->bounds = bounds;

    /* The bounds from `from` to `to` lie in the range or touch it. An even rank is outside the set. */
    uint32_t from = first ? bounds_rank(bounds, count, first - 1) : 0;
    uint32_t to = bounds_rank(bounds, count, last + 1);
    uint32_t added = (from % 2 == 0) + (to % 2 == 0);
    if (from + added != to)
        meter_move(arena->meter, bounds + from + added, bounds + to, (count - to) * sizeof *bounds);
    if (from % 2 == 0)
        bounds[from] = first;
    if (to % 2 == 0)
        bounds[from + added - 1] = last + 1;
    set->bound_count = from + added + count - to;
}

static int compare_strings(Meter *meter, ClassString left, ClassString right)
{
    meter_spend(meter, FUEL_PER_STEP);
    if (left.length != right.length)
        return left.length > right.length ? -1 : 1;
    for (uint32_t at = 0; at < left.length; at++) {
        meter_spend(meter, 1);
        if (left.characters[at] != right.characters[at])
            return left.characters[at] < right.characters[at] ? -1 : 1;
    }
    return 0;
}

void charset_add_string(Arena *arena, CharSet *set, ClassString string)
{
    if (string.length == 1) {
        charset_add_range(arena, set, string.characters[0], string.characters[0]);
        return;
    }
    uint32_t at = 0;
    for (uint32_t end = set->string_count; at < end;) {
        uint32_t middle = (at + end) / 2;
        int order = compare_strings(arena->meter, set->strings[middle], string);
        if (order == 0)
            return;
        if (order < 0)
            at = middle + 1;
        else
            end = middle;
    }
    uint32_t *copy = arena_allocate(arena, string.length * sizeof *copy);
    meter_move(arena->meter, copy, string.characters, string.length * sizeof *copy);
    set->strings =
        with_room_for_two(arena, set->strings, set->string_count, &set->string_capacity, sizeof string);
    meter_move(arena->meter, set->strings + at + 1, set->strings + at,
               (set->string_count - at) * sizeof string);
    set->strings[at] = (ClassString){ copy, string.length };
    set->string_count++;
}

static bool keeps(SetOperation operation, bool in_left, bool in_right)
{
    return operation >> (2 * in_left + in_right) & 1;
}

static void combine_characters(Arena *arena, CharSet *set, SetOperation operation, const CharSet *other)
{
    uint32_t capacity = set->bound_count + other->bound_count;
    uint32_t *bounds = arena_allocate(arena, capacity * sizeof *bounds);
    uint32_t count = 0;
    for (uint32_t left = 0, right = 0; left + right < capacity;) {
        meter_spend(arena->meter, 2);
        uint32_t left_bound = left < set->bound_count ? set->bounds[left] : UINT32_MAX;
        uint32_t right_bound = right < other->bound_count ? other->bounds[right] : UINT32_MAX;
        left += left_bound <= right_bound;
        right += right_bound <= left_bound;
        if (keeps(operation, left % 2, right % 2) != count % 2)
            bounds[count++] = MIN(left_bound, right_bound);
    }
    set->bounds = bounds;
    set->bound_count = count;
    set->bound_capacity = capacity;
}

static void combine_strings(Arena *arena, CharSet *set, SetOperation operation, const CharSet *other)
{
    uint32_t capacity = set->string_count + other->string_count;
    ClassString *strings = arena_allocate(arena, capacity * sizeof *strings);
    uint32_t count = 0;
    for (uint32_t left = 0, right = 0; left + right < capacity;) {
        meter_spend(arena->meter, 2);
        int order = left == set->string_count ? 1 : -1;
        if (left < set->string_count && right < other->string_count)
            order = compare_strings(arena->meter, set->strings[left], other->strings[right]);
        if (keeps(operation, order <= 0, order >= 0))
            strings[count++] = order <= 0 ? set->strings[left] : other->strings[right];
        left += order <= 0;
        right += order >= 0;
    }
    set->strings = strings;
    set->string_count = count;
    set->string_capacity = capacity;
}

void charset_combine(Arena *arena, CharSet *set, SetOperation operation, const CharSet *other)
{
    enum {
        FEW_BOUNDS = 32
    };
    /* In place, so that a long class of small parts doesn't copy itself for each. */
    if (operation == SET_UNION && other->bound_count <= FEW_BOUNDS) {
        for (uint32_t at = 0; at < other->bound_count; at += 2)
            charset_add_range(arena, set, other->bounds[at], other->bounds[at + 1] - 1);
    } else {
        combine_characters(arena, set, operation, other);
    }
    if (operation == SET_UNION) {
        for (uint32_t at = 0; at < other->string_count; at++)
            charset_add_string(arena, set, other->strings[at]);
    } else if (set->string_count) {
        combine_strings(arena, set, operation, other);
    }
}

void charset_invert(Arena *arena, CharSet *set)
{
    uint32_t everything[] = { 0, CHARSET_END };
    CharSet inverse = { .bounds = everything, .bound_count = 2 };
    combine_characters(arena, &inverse, SET_DIFFERENCE, set);
    *set = inverse;
}

uint32_t case_canonical(uint32_t character, bool unicode)
{
    if (unicode)
        return unicode_fold(character);
    uint32_t upper[UNICODE_MAX_CASE_EXPANSION];
    if (character > 0xFFFF || unicode_to_upper(character, upper) != 1)
        return character;
    return character >= 0x80 && upper[0] < 0x80 ? character : upper[0];
}

unsigned case_variants(uint32_t character, bool unicode, uint32_t *out)
{
    unsigned count = 0;
    out[count++] = character;
    if (character < 0x80 && !unicode) {
        if ((character | 0x20) - 'a' < 26)
            out[count++] = character ^ 0x20;
        return count;
    }
    /* Characters with the same upper case also fold alike, so the cycle holds them all. */
    for (uint32_t other = unicode_next_case_variant(character); other != character;
         other = unicode_next_case_variant(other)) {
        if (unicode || case_canonical(other, false) == case_canonical(character, false))
            out[count++] = other;
    }
    return count;
}

void charset_close_over_case(Arena *arena, CharSet *set, bool unicode)
{
    CharSet added = {};
    for (uint32_t range = 0; range < set->bound_count; range += 2) {
        uint32_t first = set->bounds[range];
        uint32_t end = set->bounds[range + 1];
        for (uint32_t character = first; character < end; character++) {
            meter_spend(arena->meter, (size_t)4 * FUEL_PER_STEP);
            character = unicode_first_with_case_variant(character);
            uint32_t variants[MAX_CASE_VARIANTS];
            unsigned count = character < end ? case_variants(character, unicode, variants) : 0;
            for (unsigned at = 1; at < count; at++) {
                if (variants[at] < first || variants[at] >= end)
                    charset_add_range(arena, &added, variants[at], variants[at]);
            }
        }
    }
    charset_combine(arena, set, SET_UNION, &added);
}
