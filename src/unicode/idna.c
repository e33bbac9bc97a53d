/* A domain is mapped and normalized whole. Then each label is decoded if it is Punycode, checked, and
 * encoded if it is not ASCII.
 *
 * idna_mappings holds each replacement in UTF-16 after its length. idna_traits() is 0 for a code point that
 * a label may not hold.
 */
#include "unicode/idna.h"

#include "base/utf.h"
#include "unicode/normalize.h"

#include "unicode/idna_tables.inc"

/* The bidirectional classes, as far as RFC 5893 tells them apart. */
typedef enum Direction {
    DIRECTION_OTHER,
    DIRECTION_LEFT,
    DIRECTION_RIGHT,
    DIRECTION_ARABIC_NUMBER,
    DIRECTION_NUMBER,
    DIRECTION_NEUTRAL,
    DIRECTION_MARK,
} Direction;

enum {
    TRAIT_DIRECTION = 7,
    TRAIT_VALID = 8,
    TRAIT_MARK = 16,
    TRAIT_JOINS_AFTER = 32,
    TRAIT_JOINS_BEFORE = 64,
    TRAIT_TRANSPARENT = 128,

    NON_JOINER = 0x200C,
    JOINER = 0x200D,
    VIRAMA_CLASS = 9,

    /* Punycode takes quadratic time, and DNS allows a label only 63 bytes. */
    MAX_LABEL_LENGTH = 1000,
};

typedef struct Label {
    uint32_t length;
    uint32_t code_points[MAX_LABEL_LENGTH];
} Label;

/* RFC 3492's parameters. */
enum {
    BASE = 36,
    T_MIN = 1,
    T_MAX = 26,
    SKEW = 38,
    DAMP = 700,
    FIRST_BIAS = 72,
    FIRST_CODE = 0x80
};

static uint32_t adapt_bias(uint64_t delta, uint32_t count, bool first)
{
    delta /= first ? DAMP : 2;
    delta += delta / count;
    uint32_t bias = 0;
    for (; delta > (BASE - T_MIN) * T_MAX / 2; bias += BASE)
        delta /= BASE - T_MIN;
    return bias + (uint32_t)((BASE - T_MIN + 1) * delta / (delta + SKEW));
}

static uint32_t threshold(uint32_t place, uint32_t bias)
{
    return place <= bias ? T_MIN : MIN(place - bias, T_MAX);
}

static void append_delta(Buffer *out, uint64_t delta, uint32_t bias)
{
    static const char digits[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    for (uint32_t place = BASE; delta >= threshold(place, bias); place += BASE) {
        uint32_t least = threshold(place, bias);
        buffer_append_byte(out, digits[least + (delta - least) % (BASE - least)]);
        delta = (delta - least) / (BASE - least);
    }
    buffer_append_byte(out, digits[delta]);
}

static uint32_t least_from(const Label *label, uint32_t floor)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t at = 0; at < label->length; at++) {
        if (label->code_points[at] >= floor)
            least = MIN(least, label->code_points[at]);
    }
    return least;
}

static void append_label(Buffer *out, const Label *label)
{
    if (least_from(label, FIRST_CODE) != UINT32_MAX)
        buffer_append_text(out, TEXT("xn--"));
    uint32_t basic = 0;
    for (uint32_t at = 0; at < label->length; at++) {
        if (label->code_points[at] < FIRST_CODE) {
            buffer_append_byte(out, (char)label->code_points[at]);
            basic++;
        }
    }
    if (basic > 0 && basic < label->length)
        buffer_append_byte(out, '-');

    uint64_t delta = 0;
    for (uint32_t done = basic, code = FIRST_CODE, bias = FIRST_BIAS; done < label->length; code++, delta++) {
        meter_spend(out->meter, (size_t)label->length * 2);
        uint32_t next = least_from(label, code);
        delta += (uint64_t)(next - code) * (done + 1);
        code = next;
        for (uint32_t at = 0; at < label->length; at++) {
            delta += label->code_points[at] < code;
            if (label->code_points[at] == code) {
                append_delta(out, delta, bias);
                bias = adapt_bias(delta, done + 1, done == basic);
                delta = 0;
                done++;
            }
        }
    }
}

static bool read_delta(const Label *encoded, uint32_t *at, uint32_t bias, uint64_t *delta)
{
    *delta = 0;
    uint64_t weight = 1;
    for (uint32_t place = BASE; *at < encoded->length && *delta <= INT32_MAX; place += BASE) {
        unsigned value = digit_value(encoded->code_points[(*at)++]);
        if (value >= BASE)
            return false;
        unsigned digit = (value + 26) % BASE; /* letters come first */
        *delta += digit * weight;
        if (digit < threshold(place, bias))
            return true;
        weight *= BASE - threshold(place, bias);
    }
    return false;
}

static bool has_ace_prefix(const Label *label)
{
    static const uint32_t prefix[] = { 'x', 'n', '-', '-' };
    return label->length >= COUNT_OF(prefix) && memcmp(label->code_points, prefix, sizeof prefix) == 0;
}

/* The result is never longer than what encodes it. */
static bool decode_label(Meter *meter, const Label *encoded, Label *label)
{
    if (least_from(encoded, FIRST_CODE) != UINT32_MAX)
        return false;
    uint32_t at = encoded->length;
    while (encoded->code_points[at - 1] != '-')
        at--;
    if (at == 5)
        return false;
    label->length = at > 4 ? at - 5 : 0;
    memcpy(label->code_points, encoded->code_points + 4, label->length * sizeof(uint32_t));

    uint64_t code = FIRST_CODE;
    uint64_t place = 0;
    uint32_t bias = FIRST_BIAS;
    for (uint32_t basic = label->length; at < encoded->length; place++) {
        meter_spend(meter, FUEL_PER_STEP + label->length);
        uint64_t delta;
        if (!read_delta(encoded, &at, bias, &delta))
            return false;
        bias = adapt_bias(delta, label->length + 1, label->length == basic);
        code += (place + delta) / (label->length + 1);
        place = (place + delta) % (label->length + 1);
        if (code > MAX_CODE_POINT)
            return false;
        memmove(label->code_points + place + 1, label->code_points + place,
                (label->length++ - place) * sizeof(uint32_t));
        label->code_points[place] = (uint32_t)code;
    }
    return least_from(label, FIRST_CODE) != UINT32_MAX && !has_ace_prefix(label);
}

static void append_utf16(Buffer *units, uint32_t code_point)
{
    if (code_point > 0xFFFF)
        buffer_append(units, &(uint16_t){ lead_surrogate_of(code_point) }, 2);
    buffer_append(
        units, &(uint16_t){ code_point > 0xFFFF ? trail_surrogate_of(code_point) : (uint16_t)code_point }, 2);
}

static Units units_in(const Buffer *units)
{
    return (Units){ units->data, (uint32_t)(units->length / 2), true };
}

static bool is_normalized(Meter *meter, const Label *label)
{
    Buffer units = { .meter = meter };
    for (uint32_t at = 0; at < label->length; at++)
        append_utf16(&units, label->code_points[at]);
    Units normal = unicode_normalize(meter, units_in(&units), NORMAL_FORM_NFC);
    return normal.length == units.length / 2 &&
           meter_compare(meter, normal.data, units.data, units.length) == 0;
}

/* Whether the nearest code point on one side that is not transparent joins toward `at`. */
static bool joins(const Label *label, uint32_t at, int step, uint32_t trait)
{
    do
        at += (uint32_t)step;
    while (at < label->length && (idna_traits(label->code_points[at]) & TRAIT_TRANSPARENT));
    return at < label->length && (idna_traits(label->code_points[at]) & trait);
}

static bool is_valid_at(const Label *label, uint32_t at)
{
    uint32_t code_point = label->code_points[at];
    uint32_t traits = idna_traits(code_point);
    if (!(traits & TRAIT_VALID) || (at == 0 && (traits & TRAIT_MARK)))
        return false;
    if (code_point != JOINER && code_point != NON_JOINER)
        return true;
    if (at > 0 && unicode_combining_class(label->code_points[at - 1]) == VIRAMA_CLASS)
        return true;
    return code_point == NON_JOINER && joins(label, at, -1, TRAIT_JOINS_AFTER) &&
           joins(label, at, 1, TRAIT_JOINS_BEFORE);
}

/* The rule binds every label, but only if some label has right-to-left text. */
typedef struct BidiCheck {
    bool applies;
    bool broken;
} BidiCheck;

static void check_bidi(const Label *label, BidiCheck *check)
{
    bool seen[TRAIT_DIRECTION + 1] = { false };
    Direction first = idna_traits(label->code_points[0]) & TRAIT_DIRECTION;
    Direction last = first;
    for (uint32_t at = 0; at < label->length; at++) {
        Direction direction = idna_traits(label->code_points[at]) & TRAIT_DIRECTION;
        seen[direction] = true;
        last = direction == DIRECTION_MARK ? last : direction;
    }
    bool right_to_left = seen[DIRECTION_RIGHT] || seen[DIRECTION_ARABIC_NUMBER];
    check->applies |= right_to_left;
    check->broken |= seen[DIRECTION_OTHER] || last == DIRECTION_NEUTRAL;
    if (first == DIRECTION_RIGHT)
        check->broken |= seen[DIRECTION_LEFT] || (seen[DIRECTION_NUMBER] && seen[DIRECTION_ARABIC_NUMBER]);
    else
        check->broken |= first != DIRECTION_LEFT || right_to_left;
}

static bool convert_label(Buffer *out, const Label *label, BidiCheck *bidi)
{
    Label decoded;
    if (has_ace_prefix(label)) {
        if (!decode_label(out->meter, label, &decoded) || !is_normalized(out->meter, &decoded))
            return false;
        label = &decoded;
    }
    for (uint32_t at = 0; at < label->length; at++) {
        if (!is_valid_at(label, at))
            return false;
    }
    if (label->length > 0)
        check_bidi(label, bidi);
    append_label(out, label);
    return true;
}

static Units map_domain(Meter *meter, Text domain)
{
    Buffer units = { .meter = meter };
    for (const char *at = domain.data, *end = at + domain.length; at < end && units.length <= UINT32_MAX;) {
        meter_spend(meter, FUEL_PER_STEP);
        int32_t decoded = utf8_decode(&at, end, SURROGATES_REPLACED);
        uint32_t code_point = decoded < 0 ? REPLACEMENT_CHARACTER : (uint32_t)decoded;
        uint32_t offset = idna_mapping_offset(code_point);
        if (offset)
            buffer_append(&units, &idna_mappings[offset + 1], idna_mappings[offset] * sizeof(uint16_t));
        else
            append_utf16(&units, code_point);
    }
    if (units.length > UINT32_MAX)
        return (Units){ .length = UINT32_MAX };
    return unicode_normalize(meter, units_in(&units), NORMAL_FORM_NFC);
}

bool idna_to_ascii(Buffer *out, Text domain)
{
    Units mapped = map_domain(out->meter, domain);
    if (mapped.length == UINT32_MAX)
        return false;
    BidiCheck bidi = {};
    Label label;
    label.length = 0;
    for (uint32_t at = 0; at < mapped.length;) {
        meter_spend(out->meter, (size_t)4 * FUEL_PER_STEP);
        uint32_t code_point = units_next_code_point(mapped, &at);
        if (code_point != '.') {
            if (label.length == MAX_LABEL_LENGTH)
                return false;
            label.code_points[label.length++] = code_point;
            continue;
        }
        if (!convert_label(out, &label, &bidi))
            return false;
        buffer_append_byte(out, '.');
        label.length = 0;
    }
    return convert_label(out, &label, &bidi) && !(bidi.applies && bidi.broken);
}
