/* Text in NFD becomes elements, each with three weights. Texts compare by all their primary weights, then all
 * their secondary ones, then their tertiary ones.
 *
 * An Element is primary:32 secondary:16 case:2 tertiary:14. Each weight is the root's, shifted to leave room
 * for those that a tailoring inserts after it. The top four bits place a script, where a locale reorders
 * them.
 *
 * A root value is kind:2, then primary:16 secondary:9 tertiary:5, or an expansion's index:25 count:5, or an
 * ideograph's code point:25 tertiary:5. In a RootRun, each code point has the next primary.
 *
 * A Mapping gives the elements of up to four code points: the root's contractions, and all that a tailoring
 * changes.
 *
 * Most comparisons are of Latin text, and are settled by a cached primary weight at the first difference.
 */
#include "web/intl/collation.h"

#include "unicode/normalize.h"

typedef uint64_t Element;

typedef struct RootRun {
    uint32_t start_and_length; /* 21 bits and 11 */
    uint32_t value;
} RootRun;

enum {
    MAX_KEY = 4,
    MAX_SCRIPTS = 10
};

typedef struct Mapping {
    uint32_t key[MAX_KEY]; /* padded with 0 */
    uint16_t first, count;
} Mapping;

typedef struct MappingList {
    uint16_t first, count;
} MappingList;

typedef struct Tailoring {
    MappingList mappings;
    /* Which table of ideograph_ranks, or -1. It holds places in the order, or else Hangul readings. */
    int16_t ranks;
    bool accents_backwards, upper_first;
    uint16_t scripts[MAX_SCRIPTS][2]; /* those that come first, as ranges of root primaries */
} Tailoring;

#include "web/intl/collation_tables.inc"

enum {
    ROOT_PLAIN,
    ROOT_EXPANSION,
    ROOT_IDEOGRAPH
};
enum {
    COMMON_SECONDARY = 0x20,
    COMMON_TERTIARY = 2,
    WIDE_TERTIARY = 3,
    PRIMARY_SHIFT = 12,
    FIRST_IMPLICIT = 0xFB00
};
enum {
    FIRST_RANKED = 0x4E00,
    RANKED_COUNT = 0x5200,
    FIRST_SYLLABLE = 0xAC00,
    FIRST_MARK = 0x300
};
enum {
    QUICK_UNITS = 0x180,
    QUICK_UNKNOWN = 0,
    QUICK_NEVER = 1,
    CACHED_CODE_POINTS = 128
};

struct Collation {
    Collation *next;
    const Tailoring *tailoring;
    /* The one primary weight of each Latin character that has one, whatever comes before it. */
    uint32_t quick[QUICK_UNITS];
    bool continues[QUICK_UNITS]; /* it is a later part of some contraction */
    /* Code points that are one element and start no contraction. */
    uint32_t cached_keys[CACHED_CODE_POINTS];
    Element cached_elements[CACHED_CODE_POINTS];
};

static uint32_t primary_of(Element element)
{
    return (uint32_t)(element >> 32);
}

static bool is_variable(uint32_t primary)
{
    return primary >= 2U << PRIMARY_SHIFT && primary < (LAST_VARIABLE + 1U) << PRIMARY_SHIFT;
}

static bool is_digit_weight(uint32_t primary)
{
    return (primary >> PRIMARY_SHIFT) - ZERO_PRIMARY < 10;
}

int tailoring_find(Text tag, Text type)
{
    while (tag.length > 0) {
        RecordKey key = record_key("", tag);
        key_append(&key, TEXT("/"));
        key_append(&key, type);
        Text record = records_find(TEXT_OF_ARRAY(tailoring_names), key);
        if (record.data)
            return text_is(record, "-") ? TAILORING_LACKING : text_number(record);
        while (tag.length > 0 && tag.data[--tag.length] != '-')
            continue;
    }
    return text_is(type, "eor") || text_is(type, "emoji") ? TAILORING_LACKING : TAILORING_UNKNOWN;
}

static void note_continuations(Collation *collation, MappingList list)
{
    for (const Mapping *mapping = mappings + list.first;
         mapping < mappings + list.first + list.count && mapping->key[0] < QUICK_UNITS; mapping++) {
        for (int i = 1; i < MAX_KEY; i++) {
            if (mapping->key[i] < QUICK_UNITS)
                collation->continues[mapping->key[i]] = true;
        }
    }
}

Collation *collation_get(Vm *vm, int tailoring)
{
    IntlState *state = intl_state(vm);
    for (Collation *collation = state->collations; collation; collation = collation->next) {
        if (collation->tailoring == &tailorings[tailoring])
            return collation;
    }
    Collation *collation = meter_allocate_scanned(&vm->meter, sizeof *collation);
    collation->tailoring = &tailorings[tailoring];
    note_continuations(collation, (MappingList){ 0, ROOT_CONTRACTION_COUNT });
    note_continuations(collation, collation->tailoring->mappings);
    collation->next = state->collations;
    return state->collations = collation;
}

CaseFirst collation_case_first(const Collation *collation)
{
    return collation->tailoring->upper_first ? UPPER_FIRST : NEITHER_FIRST;
}

/* ---- From text to elements ---- */

typedef struct Reader {
    const Ordering *ordering;
    Units text;
    uint32_t at;
    uint32_t taken_start, taken_end; /* a mark further on that a contraction has already taken */
    bool after_variable;
    Buffer elements;
    size_t next; /* the element to compare next */
    Element storage[48];
} Reader;

static void reader_start(Reader *reader, Vm *vm, const Ordering *ordering, Units text)
{
    reader->ordering = ordering;
    reader->text = unicode_normalize(&vm->meter, text, NORMAL_FORM_NFD);
    if (!reader->text.data && text.length > 0) /* too long to normalize */
        reader->text = text;
    reader->at = reader->taken_start = reader->taken_end = 0;
    reader->next = 0;
    reader->after_variable = false;
    reader->elements = BUFFER_ON(&vm->meter, reader->storage);
}

static size_t element_count(const Reader *reader)
{
    return reader->elements.length / sizeof(Element);
}

static Element element_at(const Reader *reader, size_t index)
{
    return ((const Element *)reader->elements.data)[index];
}

static Element reordered(const Tailoring *tailoring, Element element)
{
    uint32_t root = primary_of(element) >> PRIMARY_SHIFT;
    if (root < FIRST_LETTER || !tailoring->scripts[0][0])
        return element;
    Element place = 0;
    while (place < MAX_SCRIPTS &&
           !(root >= tailoring->scripts[place][0] && root < tailoring->scripts[place][1]))
        place++;
    return element | (place + 1) << 60;
}

static void emit(Reader *reader, Element element)
{
    if (primary_of(element) != 0)
        reader->after_variable = reader->ordering->ignores_punctuation && is_variable(primary_of(element));
    if (!reader->after_variable)
        *(Element *)buffer_extend(&reader->elements, sizeof element) =
            reordered(reader->ordering->collation->tailoring, element);
}

static Element make_element(uint32_t primary, uint32_t secondary, uint32_t tertiary)
{
    uint32_t letter_case = (uint32_t)UPPER_TERTIARIES >> tertiary & 1 ? 2 : 0;
    return (Element)primary << 32 | secondary << 23 | letter_case << 14 | tertiary << 9;
}

static uint32_t root_value(uint32_t code_point)
{
    size_t low = 0;
    for (size_t high = COUNT_OF(root_runs); high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(root_runs[middle].start_and_length >> 11 <= code_point ? &low : &high) = middle;
    }
    uint32_t offset = code_point - (root_runs[low].start_and_length >> 11);
    if (offset < (root_runs[low].start_and_length & 2047))
        return root_runs[low].value + (offset << 14);
    return (uint32_t)ROOT_IDEOGRAPH << 30 | code_point << 5 | COMMON_TERTIARY;
}

static void emit_root(Reader *reader, uint32_t value);

/* An ideograph that is read as a Hangul syllable follows it, as a variant. */
static void emit_reading(Reader *reader, uint32_t syllable, uint32_t index)
{
    uint32_t letters[UNICODE_MAX_DECOMPOSITION];
    for (unsigned i = 0, count = unicode_decompose(syllable, false, letters); i < count; i++)
        emit_root(reader, root_value(letters[i]));
    emit(reader, make_element(0, 0x130, COMMON_TERTIARY) + ((Element)index << 16));
}

/* What the table doesn't list: ranked ideographs, the common ones, the rare ones, then everything else. */
static void emit_implicit(Reader *reader, uint32_t code_point, uint32_t tertiary)
{
    int ranks = reader->ordering->collation->tailoring->ranks;
    uint32_t index = code_point - FIRST_RANKED;
    uint32_t place =
        index < RANKED_COUNT && ranks >= 0 ? ideograph_ranks[(size_t)ranks * RANKED_COUNT + index] : 0;
    if (place >= FIRST_SYLLABLE) {
        emit_reading(reader, place, index);
        return;
    }
    bool is_rare = code_point - 0x3400 < 0x19C0 || code_point - 0x20000 < 0x20000;
    if (place == 0)
        place = code_point + (index < RANKED_COUNT ? 0x10000 : is_rare ? 0x20000 : 0x200000);
    emit(reader,
         make_element(((uint32_t)FIRST_IMPLICIT << PRIMARY_SHIFT) + place, COMMON_SECONDARY, tertiary));
}

static void emit_root(Reader *reader, uint32_t value)
{
    uint32_t payload = value >> 5 & 0x1FFFFFF, low = value & 31;
    if (value >> 30 == ROOT_PLAIN)
        emit(reader, make_element(payload >> 9 << PRIMARY_SHIFT, payload & 511, low));
    else if (value >> 30 == ROOT_IDEOGRAPH)
        emit_implicit(reader, payload, low);
    for (uint32_t i = 0; value >> 30 == ROOT_EXPANSION && i < low; i++)
        emit_root(reader, root_expansions[payload + i]);
}

typedef struct Found {
    const Mapping *mapping;
    int length;          /* in code points */
    uint32_t end;        /* of those that adjoin */
    uint32_t mark_start; /* of the last, if other marks come before it; else 0 */
    bool depends_on_context;
} Found;

/* Where a combining mark is, if only marks of lower classes lie between `at` and it; else 0. */
static uint32_t find_distant_mark(const Reader *reader, uint32_t at, uint32_t mark)
{
    enum {
        MOST_MARKS = 30
    };
    for (int passed = 0; mark >= FIRST_MARK && passed < MOST_MARKS && at < reader->text.length; passed++) {
        uint32_t start = at, code_point = units_next_code_point(reader->text, &at);
        if (code_point == mark)
            return start;
        uint8_t class = code_point < FIRST_MARK ? 0 : unicode_combining_class(code_point);
        if (class == 0 || class >= unicode_combining_class(mark))
            break;
    }
    return 0;
}

/* Its `mapping` is NULL unless the text goes on with the rest of this one's key. */
static Found match_mapping(const Reader *reader, const Mapping *mapping)
{
    Found found = { mapping, .length = 1, .end = reader->at };
    for (; found.length < MAX_KEY && mapping->key[found.length]; found.length++) {
        uint32_t next = found.end, wanted = mapping->key[found.length];
        bool is_last = found.length + 1 == MAX_KEY || !mapping->key[found.length + 1];
        if (next == reader->text.length || reader->taken_end > reader->at)
            return (Found){};
        if (units_next_code_point(reader->text, &next) == wanted)
            found.end = next;
        else if (!is_last || !(found.mark_start = find_distant_mark(reader, found.end, wanted)))
            return (Found){};
    }
    return found;
}

/* Keeps the longest mapping that the text goes on with. `reader->at` is past `first`. */
static void find_mapping(const Reader *reader, MappingList list, uint32_t first, Found *found)
{
    const Mapping *low = mappings + list.first, *end = low + list.count;
    for (const Mapping *high = end; low < high;) {
        const Mapping *middle = low + (high - low) / 2;
        if (middle->key[0] < first)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < end && low->key[0] == first; low++) {
        Found match = match_mapping(reader, low);
        match.depends_on_context = found->depends_on_context |= low->key[1] != 0;
        if (match.length > found->length || (match.length == found->length && match.end > found->end))
            *found = match;
    }
}

/* A decimal digit's value, or -1. */
static int digit_at(const Reader *reader, uint32_t *at)
{
    if (*at == reader->text.length)
        return -1;
    uint32_t next = *at, code_point = units_next_code_point(reader->text, &next);
    int digit = code_point - '0' < 10 ? (int)(code_point - '0') : -1;
    if (code_point >= 0x660) {
        uint32_t value = root_value(code_point);
        if (value >> 30 == ROOT_PLAIN && (value >> 14) - ZERO_PRIMARY < 10 && (value & 31) <= WIDE_TERTIARY)
            digit = (int)((value >> 14) - ZERO_PRIMARY);
    }
    *at = digit >= 0 ? next : *at;
    return digit;
}

/* A run of digits weighs as its length without leading zeros, and then as each digit. */
static bool read_number(Reader *reader)
{
    int digit = digit_at(reader, &reader->at);
    if (digit < 0)
        return false;
    emit(reader, make_element((ZERO_PRIMARY << PRIMARY_SHIFT) - 1, COMMON_SECONDARY, COMMON_TERTIARY));
    size_t length_index = element_count(reader);
    *(Element *)buffer_extend(&reader->elements, sizeof(Element)) = (Element)1 << 32;
    for (; digit >= 0; digit = digit_at(reader, &reader->at)) {
        meter_spend(reader->elements.meter, FUEL_PER_STEP);
        if (digit == 0 && element_count(reader) == length_index + 1)
            continue;
        *(Element *)buffer_extend(&reader->elements, sizeof(Element)) = (Element)(digit + 1) << 32;
        ((Element *)reader->elements.data)[length_index] += (Element)1 << 32;
    }
    return true;
}

static void read_character(Reader *reader)
{
    Collation *collation = reader->ordering->collation;
    meter_spend(reader->elements.meter, 30);
    if (unlikely(reader->at < reader->taken_end) && reader->at == reader->taken_start) {
        reader->at = reader->taken_end;
        return;
    }
    if (reader->ordering->numeric && read_number(reader))
        return;
    uint32_t code_point = units_next_code_point(reader->text, &reader->at);
    size_t slot = code_point % CACHED_CODE_POINTS, before = element_count(reader);
    if (collation->cached_keys[slot] == code_point + 1) {
        emit(reader, collation->cached_elements[slot]);
        return;
    }
    Found found = {};
    find_mapping(reader, collation->tailoring->mappings, code_point, &found);
    find_mapping(reader, (MappingList){ 0, ROOT_CONTRACTION_COUNT }, code_point, &found);
    if (found.mapping) {
        reader->at = found.end;
        if (found.mark_start) {
            reader->taken_start = reader->taken_end = found.mark_start;
            units_next_code_point(reader->text, &reader->taken_end);
        }
        for (size_t i = 0; i < found.mapping->count; i++)
            emit(reader, mapped_elements[found.mapping->first + i]);
    } else {
        emit_root(reader, root_value(code_point));
    }
    if (!found.depends_on_context && !reader->ordering->ignores_punctuation &&
        element_count(reader) == before + 1) {
        collation->cached_keys[slot] = code_point + 1;
        collation->cached_elements[slot] = element_at(reader, before) & (UINT64_MAX >> 4);
    }
}

/* ---- Comparing ---- */

typedef enum Level {
    LEVEL_PRIMARY,
    LEVEL_SECONDARY,
    LEVEL_CASE,
    LEVEL_TERTIARY
} Level;

/* 0 if the element doesn't count at this level. */
static ALWAYS_INLINE uint32_t weight_of(const Ordering *ordering, Element element, Level level)
{
    uint32_t tertiary = element & 0x3FFF, letter_case = element >> 14 & 3;
    if (level < LEVEL_CASE)
        return level == LEVEL_PRIMARY ? primary_of(element) : (uint16_t)(element >> 16);
    if (ordering->case_first == UPPER_FIRST)
        letter_case = 2 - letter_case;
    if (level == LEVEL_CASE)
        return primary_of(element) && tertiary ? letter_case + 1 : 0;
    return tertiary && ordering->case_first != NEITHER_FIRST ? letter_case << 14 | tertiary : tertiary;
}

/* 0 at the end. The text is read only as far as need be, which for a later level it all has been. */
static ALWAYS_INLINE uint32_t next_weight(Reader *reader, Level level, bool backwards)
{
    for (;;) {
        while (reader->next < element_count(reader)) {
            meter_spend(reader->elements.meter, 2);
            size_t index = reader->next++;
            uint32_t weight =
                weight_of(reader->ordering,
                          element_at(reader, backwards ? element_count(reader) - 1 - index : index), level);
            if (weight != 0)
                return weight;
        }
        if (reader->at == reader->text.length)
            return 0;
        read_character(reader);
    }
}

static ALWAYS_INLINE int compare_level(Reader *left, Reader *right, Level level, bool backwards)
{
    left->next = right->next = 0;
    for (;;) {
        uint32_t first = next_weight(left, level, backwards), second = next_weight(right, level, backwards);
        if (first != second || first == 0)
            return (first > second) - (first < second);
    }
}

static int collate_fully(Vm *vm, const Ordering *ordering, Units left_text, Units right_text)
{
    Reader left, right;
    reader_start(&left, vm, ordering, left_text);
    reader_start(&right, vm, ordering, right_text);
    Sensitivity sensitivity = ordering->sensitivity;
    int order = compare_level(&left, &right, LEVEL_PRIMARY, false);
    if (order == 0 && (sensitivity == SENSITIVITY_ACCENT || sensitivity == SENSITIVITY_VARIANT))
        order =
            compare_level(&left, &right, LEVEL_SECONDARY, ordering->collation->tailoring->accents_backwards);
    if (order == 0 && sensitivity >= SENSITIVITY_CASE)
        order = compare_level(&left, &right, sensitivity == SENSITIVITY_CASE ? LEVEL_CASE : LEVEL_TERTIARY,
                              false);
    return order;
}

static NOINLINE uint32_t find_quick_weight(Vm *vm, Collation *collation, uint16_t unit)
{
    Reader reader;
    Ordering plain = { .collation = collation };
    reader_start(&reader, vm, &plain, (Units){ &unit, 1, true });
    uint32_t weight = next_weight(&reader, LEVEL_PRIMARY, false);
    uint16_t base = units_at(reader.text, 0);
    bool is_quick = weight != 0 && next_weight(&reader, LEVEL_PRIMARY, false) == 0 && base < QUICK_UNITS &&
                    !collation->continues[base];
    return collation->quick[unit] = is_quick ? weight : QUICK_NEVER;
}

/* The end of the text weighs 0. */
static ALWAYS_INLINE uint32_t quick_weight(Vm *vm, Collation *collation, Units text, uint32_t at)
{
    if (at >= text.length)
        return 0;
    uint16_t unit = units_at(text, at);
    if (unit >= QUICK_UNITS)
        return QUICK_NEVER;
    return likely(collation->quick[unit] != QUICK_UNKNOWN) ? collation->quick[unit]
                                                           : find_quick_weight(vm, collation, unit);
}

static ALWAYS_INLINE bool is_plain_weight(const Ordering *ordering, uint32_t weight)
{
    return weight != QUICK_NEVER && !(ordering->numeric && is_digit_weight(weight)) &&
           !(ordering->ignores_punctuation && is_variable(weight));
}

/* Whether nothing from here on can join what comes before. */
static ALWAYS_INLINE bool is_boundary(const Ordering *ordering, Units text, uint32_t at)
{
    return at >= text.length ||
           (units_at(text, at) < QUICK_UNITS && !ordering->collation->continues[units_at(text, at)]);
}

/* Leaves out as much of the units that both start with as can't affect the rest. */
static NOINLINE int collate_after(Vm *vm, const Ordering *ordering, Units left, Units right, uint32_t shared)
{
    Collation *collation = ordering->collation;
    uint32_t at = collation->tailoring->accents_backwards ? 0 : shared;
    while (at > 0 && !(is_plain_weight(ordering, quick_weight(vm, collation, left, at)) &&
                       is_plain_weight(ordering, quick_weight(vm, collation, right, at))))
        at--;
    return collate_fully(vm, ordering, units_slice(left, at, left.length),
                         units_slice(right, at, right.length));
}

static ALWAYS_INLINE int collate_units(Vm *vm, const Ordering *ordering, Units left, Units right)
{
    enum {
        LONGEST_QUICK_TEXT = 1024
    };
    uint32_t shorter = MIN(MIN(left.length, right.length), (uint32_t)LONGEST_QUICK_TEXT), at = 0;
    while (!left.wide && !right.wide && at + 8 <= shorter &&
           memcmp((const char *)left.data + at, (const char *)right.data + at, 8) == 0)
        at += 8;
    while (at < shorter && units_at(left, at) == units_at(right, at))
        at++;
    uint32_t shared = at;
    spend_fuel(vm, at);
    if (at == left.length && at == right.length)
        return 0;
    for (; at <= shorter; at++) {
        uint32_t first = quick_weight(vm, ordering->collation, left, at),
                 second = quick_weight(vm, ordering->collation, right, at);
        if (!is_plain_weight(ordering, first) || !is_plain_weight(ordering, second))
            break;
        if (first != second && is_boundary(ordering, left, at + 1) && is_boundary(ordering, right, at + 1))
            return first < second ? -1 : 1;
        if (first != second)
            break;
        spend_fuel(vm, 4);
    }
    return collate_after(vm, ordering, left, right, shared);
}

int collate(Vm *vm, const Ordering *ordering, Units left, Units right)
{
    if (likely(!left.wide && !right.wide))
        return collate_units(vm, ordering, (Units){ left.data, left.length, false },
                             (Units){ right.data, right.length, false });
    return collate_units(vm, ordering, left, right);
}
