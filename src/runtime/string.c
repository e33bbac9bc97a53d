#include "runtime/string.h"

#include "base/hash.h"
#include "runtime/error.h"
#include "unicode/identifier.h"

/* Under this many units, a copy costs about what a slice would, and keeps nothing else alive. */
enum {
    SHORTEST_SLICE = 33
};

Value throw_string_too_long(Vm *vm)
{
    return throw_range_error(vm, "Invalid string length: the string would be too large for memory");
}

String *string_from_code_point(Vm *vm, uint32_t code_point)
{
    if (code_point <= 0xFF)
        return &character_strings[code_point].string;
    bool paired = code_point > 0xFFFF;
    String *string = string_allocate(vm, 1 + paired, true);
    uint16_t *units = (uint16_t *)(string + 1);
    units[0] = paired ? lead_surrogate_of(code_point) : (uint16_t)code_point;
    if (paired)
        units[1] = trail_surrogate_of(code_point);
    return string;
}

static ALWAYS_INLINE void narrow_four_units(uint8_t *out, const uint16_t *units)
{
    uint64_t word = load_word(units);
    word |= word >> 8;
    uint32_t bytes = (uint32_t)(word & 0xFFFF) | (uint32_t)(word >> 32) << 16;
    memcpy(out, &bytes, sizeof bytes);
}

/* Text that has one wide character anywhere is cut into pieces here, and most of those have none. There are
 * at least two units. */
static String *copy_few_wide_units(Vm *vm, const uint16_t *units, uint32_t length)
{
    /* Each loop's last load overlaps the one before it. */
    uint64_t bits =
        length < 4 ? (uint64_t)(units[0] | units[1] | units[length - 1]) : load_word(units + length - 4);
    for (uint32_t at = 0; at + 4 < length; at += 4)
        bits |= load_word(units + at);
    bool wide = bits & 0xFF00FF00FF00FF00U;
    String *string = string_allocate(vm, length, wide);
    uint8_t *out = (uint8_t *)(string + 1);
    if (wide) {
        units_copy(&vm->meter, out, true, (Units){ units, length, true });
    } else if (length < 4) {
        out[0] = (uint8_t)units[0];
        out[1] = (uint8_t)units[1];
        out[length - 1] = (uint8_t)units[length - 1];
    } else {
        for (uint32_t at = 0; at + 4 < length; at += 4)
            narrow_four_units(out + at, units + at);
        narrow_four_units(out + length - 4, units + length - 4);
    }
    return string;
}

static ALWAYS_INLINE String *copy_units(Vm *vm, Units units)
{
    if (units.length <= 1)
        return units.length ? string_from_unit(vm, units_at(units, 0)) : &empty_string.string;
    if (units.wide && units.length < SHORTEST_SLICE)
        return copy_few_wide_units(vm, units.data, units.length);
    bool wide = unlikely(units.wide) && units_need_width(&vm->meter, units);
    String *string = string_allocate(vm, units.length, wide);
    units_copy(&vm->meter, string + 1, wide, units);
    return string;
}

String *string_from_units(Vm *vm, Units units)
{
    return copy_units(vm, units);
}

String *string_from_ascii(Vm *vm, const char *ascii)
{
    return string_from_units(vm, (Units){ ascii, (uint32_t)strlen(ascii), false });
}

String *string_from_utf8(Vm *vm, Text text, LoneSurrogates surrogates)
{
    Utf8Measure measure = utf8_measure(&vm->meter, text, surrogates);
    if (measure.length > STRING_MAX_LENGTH) {
        throw_string_too_long(vm);
        return NULL;
    }
    if (measure.length == text.length && measure.well_formed)
        return string_from_units(vm, (Units){ text.data, (uint32_t)text.length, false });
    String *string = string_allocate(vm, (uint32_t)measure.length, measure.wide);
    utf8_to_units(&vm->meter, text, surrogates, string + 1, measure.wide);
    return string;
}

Text string_to_utf8(Vm *vm, const String *string, LoneSurrogates surrogates)
{
    Buffer buffer = { .meter = &vm->meter };
    /* Wide text is often mostly ASCII. */
    buffer_reserve(&buffer, (size_t)string->length + (string_is_wide(string) ? string->length / 4 + 64 : 1));
    buffer_append_units(&buffer, string_units(string), surrogates);
    *buffer_reserve(&buffer, 1) = '\0';
    return buffer_text(&buffer);
}

String *string_slice(Vm *vm, String *string, uint32_t start, uint32_t end)
{
    assert(start <= end && end <= string->length);
    if (end - start == string->length)
        return string;
    Units units = units_slice(string_units(string), start, end);
    if (units.length < SHORTEST_SLICE)
        return copy_units(vm, units);
    const void *owner = string->cell.flags & STRING_INDIRECT ? ((IndirectString *)string)->owner : string;
    return &indirect_string_new(vm, units, owner)->string;
}

/* How many units at one end are white space. Indentation and padding are passed a word at a time. */
static ALWAYS_INLINE uint32_t space_at_end(Vm *vm, Units units, bool at_start)
{
    const uint32_t step = sizeof(uint64_t) >> units.wide;
    const uint64_t blanks = units.wide ? 0x0020002000200020U : 0x2020202020202020U;
    uint32_t count = 0;
    while (count < units.length &&
           unicode_is_space(units_at(units, at_start ? count : units.length - 1 - count))) {
        spend_fuel(vm, 2);
        uint32_t word = at_start ? count : units.length - count - step;
        bool is_blank =
            units.length - count >= step && load_word(units_slice(units, word, word).data) == blanks;
        count += is_blank ? step : 1;
    }
    return count;
}

Units units_trim_start_slowly(Vm *vm, Units units)
{
    return units_slice(units, space_at_end(vm, units, true), units.length);
}

Units units_trim_end_slowly(Vm *vm, Units units)
{
    return units_slice(units, 0, units.length - space_at_end(vm, units, false));
}

static inline Units flattened_units(Vm *vm, String *string)
{
    return string_units(flat_string(vm, string_value(string)));
}

uint32_t string_hash_slowly(Vm *vm, String *string)
{
    uint32_t hash = hash_units(&vm->meter, flattened_units(vm, string));
    if (!(string->cell.flags & CELL_STATIC))
        string->hash = hash;
    return hash;
}

bool string_equals_slowly(Vm *vm, String *left, String *right)
{
    if (left->hash != right->hash && left->hash && right->hash)
        return false;
    Units left_units = flattened_units(vm, left);
    return units_equal(&vm->meter, left_units, flattened_units(vm, right));
}

int string_compare(Vm *vm, String *left, String *right)
{
    Units left_units = flattened_units(vm, left);
    return units_compare(&vm->meter, left_units, flattened_units(vm, right));
}

bool string_equals_ascii(const String *string, const char *ascii)
{
    Units units = string_units(string);
    uint32_t at = 0;
    for (; ascii[at]; at++) {
        if (at == units.length || units_at(units, at) != (uint8_t)ascii[at])
            return false;
    }
    return at == units.length;
}

int32_t string_index_of(Vm *vm, const String *string, const String *wanted, uint32_t start)
{
    if (start > string->length)
        return -1;
    return units_find(&vm->meter, string_units(string), string_units(wanted), start);
}
