/* Turkish and Azerbaijani have a dotted and a dotless i, which are mapped before the general rules apply.
 * Lithuanian and Greek also have rules of their own, which aren't shipped. */
#include "web/intl/locale_case.h"

#include "builtins/string/case.h"
#include "unicode/normalize.h"

enum {
    DOTTED_CAPITAL_I = 0x130,
    DOTLESS_I = 0x131,
    DOT_ABOVE = 0x307,
    CLASS_ABOVE = 230
};

/* `lacking` are the languages to refuse. */
static Answer is_turkic(Vm *vm, Value locales, Text lacking)
{
    Text tag = default_locale(vm)->tag;
    Array *list = locales == UNDEFINED ? NULL : canonical_locales(vm, locales);
    if (locales != UNDEFINED && !list)
        return ANSWER_THROWN;
    if (list && list->length > 0)
        tag = string_to_utf8(vm, as_string(list->elements[0]), SURROGATES_REPLACED);
    Text language = text_take(&tag, '-');
    if (field_index(lacking, language) < 0)
        return field_index(TEXT("tr|az"), language) >= 0 ? ANSWER_YES : ANSWER_NO;
    throw_range_error(vm, "Unsupported locale: %.*s. Only the special casing of tr and az is available",
                      TEXT_ARGUMENTS(language));
    return ANSWER_THROWN;
}

/* The index of a dot that sits on the letter before `at`, or 0. */
static uint32_t find_dot(Vm *vm, Units text, uint32_t at)
{
    while (at < text.length && units_at(text, at) != DOT_ABOVE) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint8_t class = unicode_combining_class(units_next_code_point(text, &at));
        if (class == 0 || class == CLASS_ABOVE)
            return 0;
    }
    return at < text.length ? at : 0;
}

static Value lower_turkic(Vm *vm, Units text)
{
    StringBuilder builder = { .vm = vm };
    for (uint32_t i = 0, dot = 0; i < text.length; i++) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint16_t unit = units_at(text, i);
        if (unit == 'I')
            unit = (dot = find_dot(vm, text, i + 1)) ? 'i' : DOTLESS_I;
        if (i == 0 || i != dot)
            builder_append_code_point(&builder, unit == DOTTED_CAPITAL_I ? 'i' : unit);
    }
    return builder_finish(&builder);
}

static Value upper_turkic(Vm *vm, Units text)
{
    StringBuilder builder = { .vm = vm };
    for (uint32_t i = 0; i < text.length; i++) {
        spend_fuel(vm, FUEL_PER_STEP);
        builder_append_code_point(&builder, units_at(text, i) == 'i' ? DOTTED_CAPITAL_I : units_at(text, i));
    }
    return builder_finish(&builder);
}

Value to_locale_lower_case(Vm *vm, String *string, Value locales)
{
    Answer turkic = is_turkic(vm, locales, TEXT("lt"));
    Value text = turkic == ANSWER_YES ? lower_turkic(vm, string_units(string)) : string_value(string);
    return turkic == ANSWER_THROWN || is_thrown(text) ? THROWN : string_to_lower(vm, flat_string(vm, text));
}

Value to_locale_upper_case(Vm *vm, String *string, Value locales)
{
    Answer turkic = is_turkic(vm, locales, TEXT("lt|el"));
    Value text = turkic == ANSWER_YES ? upper_turkic(vm, string_units(string)) : string_value(string);
    return turkic == ANSWER_THROWN || is_thrown(text) ? THROWN : string_to_upper(vm, flat_string(vm, text));
}
