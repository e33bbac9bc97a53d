#include "web/intl/number_format.h"

#define STYLES "decimal|percent|currency|unit"
#define CURRENCY_DISPLAYS "symbol|narrowSymbol|code|name"
#define CURRENCY_SIGNS "standard|accounting"
#define SIGN_DISPLAYS "auto|never|always|exceptZero|negative"
#define GROUPINGS "auto|always|min2"

static void read_currency(Options *options, NumberFormat *self)
{
    Text code = self->currency = option_text(options, "currency");
    bool is_valid = code.length == 3;
    for (size_t i = 0; is_valid && i < code.length; i++)
        is_valid = (unsigned)((code.data[i] | 0x20) - 'a') < 26;
    if (code.data && !is_valid)
        options_fail(options,
                     throw_range_error(options->vm, "Invalid currency code : %.*s", TEXT_ARGUMENTS(code)));
    else if (!code.data && self->style == STYLE_CURRENCY && !options->failed)
        options_fail(options,
                     throw_type_error(options->vm, "Currency code is required with currency style."));
    for (size_t i = 0; is_valid && i < code.length; i++)
        ((char *)code.data)[i] &= ~0x20;
    self->currency_display =
        (CurrencyDisplay)option_choice(options, "currencyDisplay", CURRENCY_DISPLAYS, CURRENCY_SYMBOL);
    self->is_accounting = option_choice(options, "currencySign", CURRENCY_SIGNS, 0);
}

static bool is_unit(Text unit)
{
    Text units = shared_get("units", NO_TEXT), numerator, denominator;
    if (unit.length > units.length)
        return false;
    bool is_compound = text_split(unit, TEXT("-per-"), &numerator, &denominator);
    return field_index(units, numerator) >= 0 && (!is_compound || field_index(units, denominator) >= 0);
}

static void read_unit(Options *options, NumberFormat *self)
{
    self->unit = option_text(options, "unit");
    if (self->unit.data && !is_unit(self->unit))
        options_fail(options,
                     throw_range_error(options->vm, "Invalid unit argument for Intl.NumberFormat() '%.*s'",
                                       TEXT_ARGUMENTS(self->unit)));
    else if (!self->unit.data && self->style == STYLE_UNIT && !options->failed)
        options_fail(options, throw_type_error(options->vm, "Unit is required with unit style."));
    self->unit_display = (Width)option_choice(options, "unitDisplay", WIDTHS, WIDTH_SHORT);
}

static Grouping read_grouping(Options *options, Grouping fallback)
{
    Value value = option_value(options, "useGrouping");
    if (value == UNDEFINED)
        return fallback;
    if (value == TRUE_VALUE || !to_boolean(value))
        return value == TRUE_VALUE ? GROUPING_ALWAYS : GROUPING_NEVER;
    int choice = option_choice_of(options, "useGrouping", value, GROUPINGS "|true|false", (int)fallback);
    return choice > GROUPING_MIN2 ? fallback : (Grouping)choice;
}

static bool initialize(Vm *vm, void *service, Value value)
{
    NumberFormat *self = service;
    Options options = options_coerced(vm, value, "Intl.NumberFormat");
    option_matcher(&options);
    self->numerals = numerals_choose(vm, &self->service.locale, option_keyword(&options, "numberingSystem"));
    self->style = (NumberStyle)option_choice(&options, "style", STYLES, STYLE_DECIMAL);
    read_currency(&options, self);
    read_unit(&options, self);
    Notation notation = self->rounding.notation =
        (Notation)option_choice(&options, "notation", NOTATIONS, NOTATION_STANDARD);
    if (self->style == STYLE_CURRENCY && notation == NOTATION_STANDARD && !options.failed) {
        int digits = text_number(text_or(shared_get("$", self->currency), TEXT("2")));
        rounding_read(&options, &self->rounding, digits, digits);
    } else {
        rounding_read(&options, &self->rounding, 0, self->style == STYLE_PERCENT ? 0 : 3);
    }
    self->compact_display = (Width)option_choice(&options, "compactDisplay", COMPACT_DISPLAYS, WIDTH_SHORT);
    self->grouping = read_grouping(&options, notation == NOTATION_COMPACT ? GROUPING_MIN2 : GROUPING_AUTO);
    self->sign_display = (SignDisplay)option_choice(&options, "signDisplay", SIGN_DISPLAYS, SIGN_AUTO);
    if (!options.failed)
        number_format_prepare(vm, self);
    return !options.failed;
}

const ServiceClass number_format_class = {
    { .name = "Intl.NumberFormat" }, WEB(NUMBER_FORMAT_PROTOTYPE), sizeof(NumberFormat), initialize
};

static Value number_format_call(Vm *vm, Args args)
{
    return object_or_thrown(service_new(vm, &number_format_class, UNDEFINED, arg(args, 0), arg(args, 1)));
}

static Value number_format_construct(Vm *vm, Args args)
{
    return object_or_thrown(
        service_new(vm, &number_format_class, new_target(args), arg(args, 0), arg(args, 1)));
}

Value format_number(Vm *vm, const NumberFormat *format, Value value, Output output)
{
    Amount amount;
    if (!format || !amount_from_value(vm, &amount, value))
        return THROWN;
    Parts parts;
    parts_start(&parts, vm, output);
    write_number(&parts, format, &amount);
    return parts_finish(&parts, output);
}

static Value format_range(Vm *vm, const NumberFormat *format, Args args, Output output)
{
    Amount start, end;
    if (!format || !amounts_from_range(vm, &start, &end, args))
        return THROWN;
    Parts parts;
    parts_start(&parts, vm, output);
    write_number_range(&parts, format, &start, &end);
    return parts_finish(&parts, output);
}

static Value bound_format(Vm *vm, Args args)
{
    return format_number(vm, bound_service(args), arg(args, 0), AS_STRING);
}

static Value number_format_get_format(Vm *vm, Args args)
{
    return bound_method(vm, this_service(vm, args, &number_format_class, "format"), bound_format, 1);
}

static Value number_format_to_parts(Vm *vm, Args args)
{
    return format_number(vm, this_service(vm, args, &number_format_class, "formatToParts"), arg(args, 0),
                         AS_PARTS);
}

static Value number_format_range(Vm *vm, Args args)
{
    return format_range(vm, this_service(vm, args, &number_format_class, "formatRange"), args, AS_STRING);
}

static Value number_format_range_to_parts(Vm *vm, Args args)
{
    return format_range(vm, this_service(vm, args, &number_format_class, "formatRangeToParts"), args,
                        AS_PARTS);
}

static Value number_format_resolved_options(Vm *vm, Args args)
{
    NumberFormat *self = this_service(vm, args, &number_format_class, "resolvedOptions");
    if (!self)
        return THROWN;
    Object *report = report_new(vm, &self->service);
    report_text(vm, report, "numberingSystem", self->numerals.name);
    report_choice(vm, report, "style", STYLES, self->style);
    if (self->style == STYLE_CURRENCY) {
        report_text(vm, report, "currency", self->currency);
        report_choice(vm, report, "currencyDisplay", CURRENCY_DISPLAYS, self->currency_display);
        report_choice(vm, report, "currencySign", CURRENCY_SIGNS, self->is_accounting);
    } else if (self->style == STYLE_UNIT) {
        report_text(vm, report, "unit", self->unit);
        report_choice(vm, report, "unitDisplay", WIDTHS, self->unit_display);
    }
    rounding_report_digits(vm, report, &self->rounding);
    if (self->grouping == GROUPING_NEVER)
        report_value(vm, report, "useGrouping", FALSE_VALUE);
    else
        report_choice(vm, report, "useGrouping", GROUPINGS, self->grouping);
    report_choice(vm, report, "notation", NOTATIONS, self->rounding.notation);
    if (self->rounding.notation == NOTATION_COMPACT)
        report_choice(vm, report, "compactDisplay", COMPACT_DISPLAYS, self->compact_display);
    report_choice(vm, report, "signDisplay", SIGN_DISPLAYS, self->sign_display);
    rounding_report_modes(vm, report, &self->rounding);
    return object_value(report);
}

static const BuiltinProperty number_format_methods[] = {
    OBJECT_PROPERTY("constructor", WEB(NUMBER_FORMAT), PROPERTY_HIDDEN),
    METHOD("resolvedOptions", number_format_resolved_options, 0),
    METHOD("formatToParts", number_format_to_parts, 1),
    GETTER("format", number_format_get_format),
    METHOD("formatRange", number_format_range, 2),
    METHOD("formatRangeToParts", number_format_range_to_parts, 2),
    TO_STRING_TAG("Intl.NumberFormat"),
};

DEFINE_SERVICE(number_format, NUMBER_FORMAT, "NumberFormat", number_format_call, number_format_construct,
               number_format_methods);
