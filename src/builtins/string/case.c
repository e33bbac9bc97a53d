/* ASCII is converted sixteen bytes at a time, into a result of the same length and width. Only a character
 * whose mapping is longer or wider than itself makes that give way to a builder. */
#include "builtins/string/case.h"

#include "unicode/case.h"

enum {
    CAPITAL_SIGMA = 0x3A3,
    FINAL_SIGMA = 0x3C2
};

static uint32_t previous_code_point(Units units, uint32_t *index)
{
    uint32_t unit = units_at(units, --*index);
    if (is_trail_surrogate(unit) && *index > 0 && is_lead_surrogate(units_at(units, *index - 1)))
        return join_surrogates(units_at(units, --*index), unit);
    return unit;
}

/* Whether the nearest character that is not case-ignorable, before `index` or from it on, is cased. */
static bool has_cased_neighbour(Vm *vm, Units units, uint32_t index, bool before)
{
    while (before ? index > 0 : index < units.length) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint32_t code_point =
            before ? previous_code_point(units, &index) : units_next_code_point(units, &index);
        if (!unicode_is_case_ignorable(code_point))
            return unicode_is_cased(code_point);
    }
    return false;
}

/* Maps the character at `*index`, and moves past it. Returns how many code points it has become. */
static unsigned map_next(Vm *vm, Units units, uint32_t *index, bool upper, uint32_t *mapped)
{
    uint32_t code_point = units_next_code_point(units, index);
    if (upper)
        return unicode_to_upper(code_point, mapped);
    if (code_point == CAPITAL_SIGMA && has_cased_neighbour(vm, units, *index - 1, true) &&
        !has_cased_neighbour(vm, units, *index, false)) {
        *mapped = FINAL_SIGMA;
        return 1;
    }
    return unicode_to_lower(code_point, mapped);
}

/* `converted` is the result for the start of `units`. */
static Value convert_rest(Vm *vm, Units units, Units converted, bool upper)
{
    StringBuilder builder = { .vm = vm };
    builder_reserve(&builder, MIN((size_t)units.length + units.length / 8, (size_t)STRING_MAX_LENGTH),
                    units.wide);
    builder_append_units(&builder, converted);
    for (uint32_t at = converted.length; at < units.length;) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint32_t mapped[UNICODE_MAX_CASE_EXPANSION];
        unsigned count = map_next(vm, units, &at, upper, mapped);
        for (unsigned index = 0; index < count; index++)
            builder_append_code_point(&builder, mapped[index]);
    }
    return builder_finish(&builder);
}

/* Converts the ASCII letters in one load, and returns how many units at its start are ASCII. */
static ALWAYS_INLINE uint32_t convert_lanes(void *to, const void *from, bool wide, uint8_t first_letter)
{
    ByteLanes bytes = lanes_load(from);
    UnitLanes units = (UnitLanes)bytes;
    ByteLanes letters =
        wide ? (ByteLanes)(units - first_letter < 26) : (ByteLanes)(bytes - first_letter < 26);
    lanes_store(to, bytes ^ (wide ? (ByteLanes)((UnitLanes)letters & 0x20) : letters & 0x20));
    uint32_t others = lanes_mask(wide ? (ByteLanes)(units > 0x7F) : bytes);
    return lanes_before(others) >> wide;
}

static ALWAYS_INLINE Value convert(Vm *vm, Units units, bool wide, bool upper)
{
    units.wide = wide;
    const uint8_t first_letter = upper ? 'a' : 'A';
    const uint32_t step = LANES_SIZE >> wide;
    String *result = string_allocate(vm, units.length, wide);
    char *out = (char *)(result + 1);
    for (uint32_t at = 0; at < units.length;) {
        spend_fuel(vm, 2);
        if (units.length - at >= step) {
            uint32_t ascii = convert_lanes(out + ((size_t)at << wide), units_slice(units, at, at).data, wide,
                                           first_letter);
            at += ascii;
            if (ascii == step)
                continue;
        }
        for (; at < units.length && units_at(units, at) < 0x80; at++) {
            unsigned unit = units_at(units, at);
            units_set(out, wide, at, (uint16_t)(unit - first_letter < 26 ? unit ^ 0x20 : unit));
        }
        if (at == units.length)
            break;
        uint32_t start = at;
        uint32_t mapped[UNICODE_MAX_CASE_EXPANSION];
        bool single = map_next(vm, units, &at, upper, mapped) == 1;
        if (single && at - start == 1 && mapped[0] <= (wide ? 0xFFFFU : 0xFFU))
            units_set(out, wide, start, (uint16_t)mapped[0]);
        else if (single && at - start == 2 && mapped[0] > 0xFFFF)
            memcpy(out + 2 * (size_t)start,
                   (uint16_t[]){ lead_surrogate_of(mapped[0]), trail_surrogate_of(mapped[0]) }, 4);
        else
            return convert_rest(vm, units, (Units){ out, start, wide }, upper);
    }
    return string_value(result);
}

static Value convert_case(Vm *vm, String *string, bool upper)
{
    Units units = string_units(string);
    if (units.length == 1 && units_at(units, 0) < 0x80) {
        unsigned unit = units_at(units, 0);
        return string_value(
            string_from_unit(vm, (uint16_t)(unit - (upper ? 'a' : 'A') < 26 ? unit ^ 0x20 : unit)));
    }
    return units.wide ? convert(vm, units, true, upper) : convert(vm, units, false, upper);
}

Value string_to_lower(Vm *vm, String *string)
{
    return convert_case(vm, string, false);
}

Value string_to_upper(Vm *vm, String *string)
{
    return convert_case(vm, string, true);
}
