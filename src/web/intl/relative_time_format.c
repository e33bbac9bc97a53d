/* Intl.RelativeTimeFormat. */
#include <math.h>

#include "web/intl/number_format.h"

#define NUMERICS "always|auto"
#define TIME_UNITS "second|minute|hour|day|week|month|quarter|year"

typedef struct RelativeTimeFormat {
    Service service;
    Width style;
    bool uses_words;
    NumberFormat numbers;
} RelativeTimeFormat;

static bool initialize(Vm *vm, void *service, Value value)
{
    RelativeTimeFormat *self = service;
    Options options = options_coerced(vm, value, "Intl.RelativeTimeFormat");
    option_matcher(&options);
    self->numbers.numerals =
        numerals_choose(vm, &self->service.locale, option_keyword(&options, "numberingSystem"));
    self->style = (Width)option_choice(&options, "style", WIDTHS, WIDTH_LONG);
    self->uses_words = option_choice(&options, "numeric", NUMERICS, 0);

    Options none = { .vm = vm };
    self->numbers.service.locale = self->service.locale;
    rounding_read(&none, &self->numbers.rounding, 0, 3);
    number_format_prepare(vm, &self->numbers);
    return !options.failed;
}

static const ServiceClass relative_time_class = { { .name = "Intl.RelativeTimeFormat" },
                                                  WEB(RELATIVE_TIME_FORMAT_PROTOTYPE),
                                                  sizeof(RelativeTimeFormat),
                                                  initialize };

static Value relative_time_construct(Vm *vm, Args args)
{
    return object_or_thrown(
        service_new(vm, &relative_time_class, new_target(args), arg(args, 0), arg(args, 1)));
}

static void write_relative_time(Parts *parts, const RelativeTimeFormat *self, double number, Text unit)
{
    const LocaleData *locale = self->service.locale.data;
    RecordKey key = width_key('r', self->style, unit);
    /* As in ICU, what rounds to a whole number at two decimals is near enough. */
    double whole = round(number);
    if (self->uses_words && fabs(whole) <= 2 && round(number * 100) == whole * 100) {
        parts_add(parts, NULL, field_at(locale_find(locale, key), (int)whole + 2));
        if (parts->text.length > 0)
            return;
    }
    Amount amount;
    amount_from_double(&amount, fabs(number));
    amount_round(parts->vm, &amount, &self->numbers.rounding, locale);
    key_append(&key, signbit(number) ? TEXT("-") : TEXT("+"));
    Text pattern = plural_field(locale_find(locale, key), plural_of(locale_get(locale, "Pc"), &amount, 0));
    Text before, after;
    bool has_number = text_split(pattern, TEXT("{0}"), &before, &after);
    parts_add(parts, NULL, before);
    parts->label_name = "unit";
    parts->label = unit;
    if (has_number)
        write_number(parts, &self->numbers, &amount);
    parts->label = NO_TEXT;
    parts_add(parts, NULL, after);
}

static Value format_relative_time(Vm *vm, Args args, const char *method, Output output)
{
    RelativeTimeFormat *self = this_service(vm, args, &relative_time_class, method);
    double number;
    String *string = self && to_number(vm, arg(args, 0), &number) ? to_string(vm, arg(args, 1)) : NULL;
    if (!string)
        return THROWN;
    if (!isfinite(number))
        return throw_range_error(
            vm, "Value need to be finite number for Intl.RelativeTimeFormat.prototype.%s()", method);
    Text unit = string_to_utf8(vm, string, SURROGATES_REPLACED);
    int index = field_index(
        TEXT(TIME_UNITS),
        text_slice(unit, 0, unit.length - (unit.length > 0 && unit.data[unit.length - 1] == 's')));
    if (index < 0)
        return throw_range_error(vm, "Invalid unit argument for %s() '%.*s'", method, TEXT_ARGUMENTS(unit));
    spend_fuel(vm, 1000);
    Parts parts;
    parts_start(&parts, vm, output);
    write_relative_time(&parts, self, number, field_at(TEXT(TIME_UNITS), index));
    return parts_finish(&parts, output);
}

static Value relative_time_format(Vm *vm, Args args)
{
    return format_relative_time(vm, args, "format", AS_STRING);
}

static Value relative_time_format_to_parts(Vm *vm, Args args)
{
    return format_relative_time(vm, args, "formatToParts", AS_PARTS);
}

static Value relative_time_resolved_options(Vm *vm, Args args)
{
    RelativeTimeFormat *self = this_service(vm, args, &relative_time_class, "resolvedOptions");
    if (!self)
        return THROWN;
    Object *report = report_new(vm, &self->service);
    report_choice(vm, report, "style", WIDTHS, self->style);
    report_choice(vm, report, "numeric", NUMERICS, self->uses_words);
    report_text(vm, report, "numberingSystem", self->numbers.numerals.name);
    return object_value(report);
}

static const BuiltinProperty relative_time_methods[] = {
    OBJECT_PROPERTY("constructor", WEB(RELATIVE_TIME_FORMAT), PROPERTY_HIDDEN),
    METHOD("resolvedOptions", relative_time_resolved_options, 0),
    METHOD("format", relative_time_format, 2),
    METHOD("formatToParts", relative_time_format_to_parts, 2),
    TO_STRING_TAG("Intl.RelativeTimeFormat"),
};

DEFINE_SERVICE(relative_time_format, RELATIVE_TIME_FORMAT, "RelativeTimeFormat", NULL,
               relative_time_construct, relative_time_methods);
