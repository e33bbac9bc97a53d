#include "web/intl/date_time_format.h"

#include <math.h>

#include "builtins/date/date.h"
#include "web/intl/tag.h"

#define HOUR_CYCLES "h11|h12|h23|h24"
#define HOUR_LETTERS "KhHk"
#define STYLES "full|long|medium|short"
#define NAME_FORMS "short|long|narrow"
#define NUMBER_FORMS "numeric|2-digit"

/* The options that name a field, in the order that they are read. A form's index gives the field's length. */
static const struct Component {
    const char *name, *forms;
    DateField field;
    char letter;
    int first_length;
} components[] = {
    { "weekday", NAME_FORMS, FIELD_WEEKDAY, 'E', 3 },
    { "era", NAME_FORMS, FIELD_ERA, 'G', 3 },
    { "year", NUMBER_FORMS, FIELD_YEAR, 'y', 1 },
    { "month", NUMBER_FORMS "|" NAME_FORMS, FIELD_MONTH, 'M', 1 },
    { "day", NUMBER_FORMS, FIELD_DAY, 'd', 1 },
    { "dayPeriod", NAME_FORMS, FIELD_PERIOD, 'B', 3 },
    { "hour", NUMBER_FORMS, FIELD_HOUR, 'h', 1 },
    { "minute", NUMBER_FORMS, FIELD_MINUTE, 'm', 1 },
    { "second", NUMBER_FORMS, FIELD_SECOND, 's', 1 },
};

/* Each letter has a short form and a long one. */
#define ZONE_FORMS "short|long|shortOffset|longOffset|shortGeneric|longGeneric"
#define ZONE_LETTERS "zOv"

static void check_calendar(Options *options, Locale *locale, Text option)
{
    Text calendars = shared_get("calendars", NO_TEXT);
    Text calendar = option.length > 0 && field_index(calendars, option) >= 0
                        ? option
                        : tag_keyword(locale->requested, "ca");
    if (!options->failed && calendar.length > 0 && !text_is(calendar, "gregory") &&
        field_index(calendars, calendar) >= 0)
        options_fail(options, throw_range_error(options->vm,
                                                "Unsupported calendar: %.*s. The only calendar is gregory",
                                                TEXT_ARGUMENTS(calendar)));
    locale_report_keyword(options->vm, locale, "ca", TEXT("gregory"));
}

static char choose_hour_letter(Vm *vm, Locale *locale, int twelve, int cycle)
{
    Text customs = locale_get(locale->data, "dh");
    if (twelve != OPTION_ABSENT)
        return (char)(twelve ? field_at(customs, 1).data[0] : 'H');
    if (cycle == OPTION_ABSENT)
        cycle = field_index(TEXT(HOUR_CYCLES), tag_keyword(locale->requested, "hc"));
    if (cycle == OPTION_ABSENT)
        return customs.data[0];
    locale_report_keyword(vm, locale, "hc", field_at(TEXT(HOUR_CYCLES), cycle));
    return HOUR_LETTERS[cycle];
}

static void read_settings(Options *options, DateTimeFormat *self)
{
    Vm *vm = options->vm;
    Locale *locale = &self->service.locale;
    option_matcher(options);
    Text calendar = option_keyword(options, "calendar");
    Text numbering = option_keyword(options, "numberingSystem");
    int twelve = option_boolean(options, "hour12", OPTION_ABSENT);
    int cycle = option_choice(options, "hourCycle", HOUR_CYCLES, OPTION_ABSENT);
    check_calendar(options, locale, calendar);
    self->hour_letter = choose_hour_letter(vm, locale, twelve, cycle);
    self->numerals = numerals_choose(vm, locale, numbering);
    Text zone = option_text(options, "timeZone");
    if (!zone.data)
        self->zone = *default_zone(vm);
    else if (!zone_find(vm, zone, &self->zone))
        options_fail(options, THROWN);
}

static Skeleton read_components(Options *options, char hour_letter)
{
    Skeleton skeleton = {};
    for (const struct Component *component = components; component < components + COUNT_OF(components);
         component++) {
        int form = option_choice(options, component->name, component->forms, OPTION_ABSENT);
        if (form == OPTION_ABSENT)
            continue;
        int length = component->first_length + form;
        skeleton_set(&skeleton, component->field,
                     (char)(component->field == FIELD_HOUR ? hour_letter : component->letter),
                     length == 3 && component->field > FIELD_MONTH ? 1 : length);
    }
    int fraction = option_integer(options, "fractionalSecondDigits", 1, 3, 0);
    if (fraction > 0)
        skeleton_set(&skeleton, FIELD_FRACTION, 'S', fraction);
    int zone = option_choice(options, "timeZoneName", ZONE_FORMS, OPTION_ABSENT);
    if (zone != OPTION_ABSENT)
        skeleton_set(&skeleton, FIELD_ZONE, ZONE_LETTERS[zone / 2], zone % 2 ? 4 : 1);
    return skeleton;
}

static Text styled_pattern(Vm *vm, const DateTimeFormat *self)
{
    const LocaleData *data = self->service.locale.data;
    if (self->time_style == OPTION_ABSENT)
        return field_at(locale_get(data, "dd"), self->date_style);
    Text pattern = field_at(locale_get(data, "dt"), self->time_style);
    if (self->date_style != OPTION_ABSENT)
        pattern = fill_pattern(vm, field_at(locale_get(data, "dg"), self->date_style), pattern,
                               field_at(locale_get(data, "dd"), self->date_style));
    Skeleton skeleton = skeleton_of(pattern);
    if (skeleton.letters[FIELD_HOUR] == self->hour_letter)
        return pattern;
    skeleton.letters[FIELD_HOUR] = self->hour_letter;
    skeleton_set(&skeleton, FIELD_PERIOD, 0, 0);
    return best_pattern(vm, &self->service.locale, skeleton, true);
}

/* If the options name no field in `required`, the numeric ones in `defaults` are added. */
static bool initialize_with(Vm *vm, DateTimeFormat *self, Value value, unsigned required, unsigned defaults)
{
    Options options = options_coerced(vm, value, "Intl.DateTimeFormat");
    read_settings(&options, self);
    Skeleton skeleton = read_components(&options, self->hour_letter);
    option_choice(&options, "formatMatcher", "basic|best fit", 0);
    self->date_style = option_choice(&options, "dateStyle", STYLES, OPTION_ABSENT);
    self->time_style = option_choice(&options, "timeStyle", STYLES, OPTION_ABSENT);
    if (options.failed)
        return false;

    unsigned styled = (self->date_style != OPTION_ABSENT ? DATE_FIELDS : 0) |
                      (self->time_style != OPTION_ABSENT ? TIME_FIELDS : 0);
    if ((styled && skeleton_fields(&skeleton)) || (styled & ~required)) {
        throw_type_error(vm,
                         styled & ~required ? "Invalid option : %s"
                                            : "Can't set option %s together with fields such as year or hour",
                         (styled & ~required ? styled & ~required : styled) & DATE_FIELDS ? "dateStyle"
                                                                                          : "timeStyle");
        return false;
    }
    if (!styled && !(skeleton_fields(&skeleton) & required & ~(1U << FIELD_ERA | 1U << FIELD_ZONE))) {
        const char numeric[DATE_FIELD_COUNT] = { [FIELD_YEAR] = 'y',   [FIELD_MONTH] = 'M',
                                                 [FIELD_DAY] = 'd',    [FIELD_HOUR] = self->hour_letter,
                                                 [FIELD_MINUTE] = 'm', [FIELD_SECOND] = 's' };
        for (DateField field = FIELD_ERA; field < DATE_FIELD_COUNT; field++) {
            if (numeric[field] && (defaults >> field & 1))
                skeleton_set(&skeleton, field, numeric[field], 1);
        }
    }
    Text pattern =
        styled ? styled_pattern(vm, self) : best_pattern(vm, &self->service.locale, skeleton, true);
    self->pattern = with_hour_letter(vm, pattern, self->hour_letter);
    return true;
}

#define DEFINE_CLASS(class, required, defaults)                             \
    static bool initialize_##class(Vm *vm, void *service, Value options)    \
    {                                                                       \
        return initialize_with(vm, service, options, required, defaults);   \
    }                                                                       \
    const ServiceClass class##_class = { { .name = "Intl.DateTimeFormat" }, \
                                         WEB(DATE_TIME_FORMAT_PROTOTYPE),   \
                                         sizeof(DateTimeFormat),            \
                                         initialize_##class }

DEFINE_CLASS(date_time_format, DATE_FIELDS | TIME_FIELDS, DATE_FIELDS);
DEFINE_CLASS(locale_string, DATE_FIELDS | TIME_FIELDS, DATE_FIELDS | TIME_FIELDS);
DEFINE_CLASS(date_string, DATE_FIELDS, DATE_FIELDS);
DEFINE_CLASS(time_string, TIME_FIELDS, TIME_FIELDS);

static Value date_time_format_call(Vm *vm, Args args)
{
    return object_or_thrown(service_new(vm, &date_time_format_class, UNDEFINED, arg(args, 0), arg(args, 1)));
}

static Value date_time_format_construct(Vm *vm, Args args)
{
    return object_or_thrown(
        service_new(vm, &date_time_format_class, new_target(args), arg(args, 0), arg(args, 1)));
}

CHECKED static bool clip_time(Vm *vm, double *time)
{
    *time = time_clip(*time);
    if (isnan(*time))
        throw_range_error(vm, "Invalid time value");
    return !isnan(*time);
}

static Value format_value(Vm *vm, DateTimeFormat *self, Value date, Output output)
{
    if (!self)
        return THROWN;
    double time = date == UNDEFINED ? floor(vm->host->now(vm)) : 0;
    if ((date != UNDEFINED && !to_number(vm, date, &time)) || !clip_time(vm, &time))
        return THROWN;
    return format_date(vm, self, time, output);
}

static Value format_range(Vm *vm, DateTimeFormat *self, Args args, Output output)
{
    double first, last;
    if (!self || !require_range(vm, args) || !to_number(vm, args.values[0], &first) ||
        !to_number(vm, args.values[1], &last) || !clip_time(vm, &first) || !clip_time(vm, &last))
        return THROWN;
    Moment start = moment_at(self, first), end = moment_at(self, last);
    Parts parts;
    parts_start(&parts, vm, AS_PARTS);
    write_date_range(&parts, self, &start, &end);
    return parts_finish(&parts, output);
}

static Value bound_format(Vm *vm, Args args)
{
    return format_value(vm, bound_service(args), arg(args, 0), AS_STRING);
}

static Value date_time_format_get_format(Vm *vm, Args args)
{
    return bound_method(vm, this_service(vm, args, &date_time_format_class, "format"), bound_format, 1);
}

static Value date_time_format_to_parts(Vm *vm, Args args)
{
    return format_value(vm, this_service(vm, args, &date_time_format_class, "formatToParts"), arg(args, 0),
                        AS_PARTS);
}

static Value date_time_format_range(Vm *vm, Args args)
{
    return format_range(vm, this_service(vm, args, &date_time_format_class, "formatRange"), args, AS_STRING);
}

static Value date_time_format_range_to_parts(Vm *vm, Args args)
{
    return format_range(vm, this_service(vm, args, &date_time_format_class, "formatRangeToParts"), args,
                        AS_PARTS);
}

static void report_components(Vm *vm, Object *report, const Skeleton *shown)
{
    for (const struct Component *component = components; component < components + COUNT_OF(components);
         component++) {
        char letter = shown->letters[component->field];
        int form = MAX(shown->lengths[component->field] - component->first_length, 0);
        if (letter && letter != 'a')
            report_choice(vm, report, component->name, component->forms, letter == 'y' ? form == 1 : form);
    }
    if (shown->letters[FIELD_FRACTION])
        report_value(vm, report, "fractionalSecondDigits", int_value(shown->lengths[FIELD_FRACTION]));
    for (int i = 0; ZONE_LETTERS[i]; i++) {
        if (shown->letters[FIELD_ZONE] == ZONE_LETTERS[i])
            report_choice(vm, report, "timeZoneName", ZONE_FORMS, 2 * i + (shown->lengths[FIELD_ZONE] == 4));
    }
}

static Value date_time_format_resolved_options(Vm *vm, Args args)
{
    DateTimeFormat *self = this_service(vm, args, &date_time_format_class, "resolvedOptions");
    if (!self)
        return THROWN;
    Object *report = report_new(vm, &self->service);
    report_text(vm, report, "calendar", TEXT("gregory"));
    report_text(vm, report, "numberingSystem", self->numerals.name);
    report_text(vm, report, "timeZone", self->zone.name);
    Skeleton shown = skeleton_of(self->pattern);
    for (int i = 0; HOUR_LETTERS[i]; i++) {
        if (shown.letters[FIELD_HOUR] == HOUR_LETTERS[i]) {
            report_choice(vm, report, "hourCycle", HOUR_CYCLES, i);
            report_value(vm, report, "hour12", boolean_value(is_twelve_hour(HOUR_LETTERS[i])));
        }
    }
    if (self->date_style == OPTION_ABSENT && self->time_style == OPTION_ABSENT)
        report_components(vm, report, &shown);
    if (self->date_style != OPTION_ABSENT)
        report_choice(vm, report, "dateStyle", STYLES, self->date_style);
    if (self->time_style != OPTION_ABSENT)
        report_choice(vm, report, "timeStyle", STYLES, self->time_style);
    return object_value(report);
}

static const BuiltinProperty date_time_format_methods[] = {
    OBJECT_PROPERTY("constructor", WEB(DATE_TIME_FORMAT), PROPERTY_HIDDEN),
    METHOD("resolvedOptions", date_time_format_resolved_options, 0),
    METHOD("formatToParts", date_time_format_to_parts, 1),
    GETTER("format", date_time_format_get_format),
    METHOD("formatRange", date_time_format_range, 2),
    METHOD("formatRangeToParts", date_time_format_range_to_parts, 2),
    TO_STRING_TAG("Intl.DateTimeFormat"),
};

DEFINE_SERVICE(date_time_format, DATE_TIME_FORMAT, "DateTimeFormat", date_time_format_call,
               date_time_format_construct, date_time_format_methods);
