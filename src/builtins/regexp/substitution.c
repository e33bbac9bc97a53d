#include "builtins/regexp/substitution.h"

#include "regex/regex.h"
#include "runtime/runtime.h"

static uint32_t find_unit(Vm *vm, Units units, uint16_t wanted, uint32_t at)
{
    for (; at < units.length && units_at(units, at) != wanted; at++)
        spend_fuel(vm, 1);
    return at;
}

static void append_capture(StringBuilder *builder, const Substitution *match, size_t index)
{
    if (match->capture_slots) {
        const uint32_t *bounds = match->capture_slots + index * 2;
        if (bounds[0] != REGEX_UNSET)
            builder_append_units(builder, units_slice(string_units(match->subject), bounds[0], bounds[1]));
    } else if (match->captures[index] != UNDEFINED) {
        builder_append_string(builder, as_string(match->captures[index]));
    }
}

/* `rest` follows a `$`. Returns how much of it was a pattern, which is 0 if none. */
static uint32_t append_by_position(StringBuilder *builder, Units rest, const Substitution *match)
{
    Units subject = string_units(match->subject);
    switch (units_at(rest, 0)) {
    case '$':
        builder_append_units(builder, UNITS("$"));
        return 1;
    case '&':
        builder_append_units(builder, match->matched);
        return 1;
    case '`':
        builder_append_units(builder, units_slice(subject, 0, match->position));
        return 1;
    case '\'': {
        uint32_t tail = MIN(match->position + match->matched.length, subject.length);
        builder_append_units(builder, units_slice(subject, tail, subject.length));
        return 1;
    }
    default:
        break;
    }
    unsigned number = digit_value(units_at(rest, 0));
    unsigned second = rest.length > 1 ? digit_value(units_at(rest, 1)) : 10;
    if (number >= 10)
        return 0;
    bool two_digits = second < 10 && number * 10 + second <= match->capture_count;
    if (two_digits)
        number = number * 10 + second;
    if (number == 0 || number > match->capture_count)
        return 0;
    append_capture(builder, match, number - 1);
    return 1 + two_digits;
}

static bool append_by_name(StringBuilder *builder, Units name, Object *groups)
{
    Vm *vm = builder->vm;
    Value capture = object_get(vm, groups, key_from_units(vm, name));
    if (capture == UNDEFINED)
        return true;
    String *text = is_thrown(capture) ? NULL : to_string(vm, capture);
    if (text)
        builder_append_string(builder, text);
    return text;
}

bool append_substitution(StringBuilder *builder, const String *replacement, const Substitution *match)
{
    Vm *vm = builder->vm;
    Units units = string_units(replacement);
    bool names_can_close = match->groups;
    for (uint32_t at = 0; at < units.length;) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint32_t dollar = find_unit(vm, units, '$', at);
        if (dollar + 1 >= units.length)
            dollar = units.length;
        if (dollar > at)
            builder_append_units(builder, units_slice(units, at, dollar));
        if (dollar == units.length)
            break;

        at = dollar + 1;
        uint32_t taken = append_by_position(builder, units_slice(units, at, units.length), match);
        if (names_can_close && units_at(units, at) == '<') {
            uint32_t close = find_unit(vm, units, '>', at);
            names_can_close = close < units.length;
            if (names_can_close && !append_by_name(builder, units_slice(units, at + 1, close), match->groups))
                return false;
            taken = names_can_close ? close + 1 - at : 0;
        }
        if (!taken)
            builder_append_units(builder, UNITS("$"));
        at += taken;
    }
    return true;
}
