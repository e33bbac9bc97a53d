/* Date and Date.prototype. */
#include "builtins/date/date.h"

#include <math.h>

typedef enum Field {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    FIELD_COUNT
} Field;
typedef enum Clock {
    UNIVERSAL,
    LOCAL
} Clock;

/* ---- Time values ---- */

double time_clip(double time)
{
    return fabs(time) <= MAX_TIME ? (double)(int64_t)time : NAN;
}

double time_from_local(Vm *vm, double local)
{
    if (!(fabs(local) <= MAX_TIME + MS_PER_DAY))
        return NAN;
    double before = vm->host->zone_offset(vm, local - MS_PER_DAY);
    double found = vm->host->zone_offset(vm, local - before);
    bool changed = found != before && vm->host->zone_offset(vm, local - found) == found;
    return local - (changed ? found : before);
}

static ALWAYS_INLINE CivilTime civil_on(Vm *vm, double time, Clock clock)
{
    return civil_from_time((int64_t)(clock == LOCAL ? time + vm->host->zone_offset(vm, time) : time));
}

static inline double whole(double number)
{
    return fabs(number) < 0x1p53 ? (double)(int64_t)number : number;
}

/* MakeDay, MakeTime and MakeDate, then TimeClip. What is not finite comes out as NaN. */
static double time_from_fields(Vm *vm, const double *fields, Clock clock)
{
    double months = whole(fields[YEAR]) * 12 + whole(fields[MONTH]);
    if (!(fabs(months) <= 12e6))
        return NAN;
    int year = (int)floor_divide((int64_t)months, 12);
    double day = (double)days_from_civil(year, (int)months - 12 * year, 1) + whole(fields[DAY]) - 1;
    double within = whole(fields[HOUR]) * MS_PER_HOUR + whole(fields[MINUTE]) * MS_PER_MINUTE +
                    whole(fields[SECOND]) * MS_PER_SECOND + whole(fields[MILLISECOND]);
    double time = day * MS_PER_DAY + within;
    return time_clip(clock == LOCAL ? time_from_local(vm, time) : time);
}

/* MakeFullYear. */
static double full_year(double year)
{
    return year > -1 && year < 100 ? 1900 + whole(year) : year;
}

/* Converts the first argument even if it is absent, and the others if they are there, up to `limit`. */
CHECKED static bool read_fields(Vm *vm, Args args, uint32_t limit, double *fields)
{
    for (uint32_t i = 0; i == 0 || i < MIN(args.count, limit); i++) {
        if (!to_number(vm, arg(args, i), &fields[i]))
            return false;
    }
    return true;
}

CHECKED static bool time_from_arguments(Vm *vm, Args args, Clock clock, double *time)
{
    double fields[FIELD_COUNT] = { [DAY] = 1 };
    if (!read_fields(vm, args, FIELD_COUNT, fields))
        return false;
    fields[YEAR] = full_year(fields[YEAR]);
    *time = time_from_fields(vm, fields, clock);
    return true;
}

CHECKED static bool time_from_value(Vm *vm, Value value, double *time)
{
    if (is_kind(value, KIND_DATE)) {
        *time = date_time(as_object(value));
        return true;
    }
    if (is_object(value) && is_thrown(value = to_primitive(vm, value, HINT_DEFAULT)))
        return false;
    if (is_string(value))
        *time = time_parse(vm, string_units(flat_string(vm, value)));
    else if (!to_number(vm, value, time))
        return false;
    *time = time_clip(*time);
    return true;
}

static double current_time(Vm *vm)
{
    return time_clip(floor(vm->host->now(vm)));
}

/* ---- The constructor ---- */

Object *date_new(Vm *vm, double time)
{
    DateObject *date = NEW_INSTANCE(vm, DateObject, INTRINSIC_DATE_PROTOTYPE, KIND_DATE);
    date->time = time;
    return &date->object;
}

static Value date_call(Vm *vm, UNUSED Args args)
{
    return time_to_string(vm, current_time(vm));
}

static Value date_construct(Vm *vm, Args args)
{
    double time;
    if (args.count == 0)
        time = current_time(vm);
    else if (args.count == 1 ? !time_from_value(vm, args.values[0], &time)
                             : !time_from_arguments(vm, args, LOCAL, &time))
        return THROWN;
    if (likely(new_target(args) == object_value(vm->intrinsics[INTRINSIC_DATE])))
        return object_value(date_new(vm, time));
    DateObject *date =
        object_from_constructor(vm, new_target(args), INTRINSIC_DATE_PROTOTYPE, KIND_DATE, sizeof *date);
    if (date)
        date->time = time;
    return object_or_thrown(date);
}

static Value date_now(Vm *vm, UNUSED Args args)
{
    return number_value(current_time(vm));
}

static Value date_parse(Vm *vm, Args args)
{
    String *text = to_string(vm, arg(args, 0));
    return text ? number_value(time_parse(vm, string_units(text))) : THROWN;
}

static Value date_utc(Vm *vm, Args args)
{
    double time;
    return time_from_arguments(vm, args, UNIVERSAL, &time) ? number_value(time) : THROWN;
}

/* ---- Reading and setting fields ---- */

static inline DateObject *this_date(Vm *vm, Args args)
{
    if (likely(is_kind(this_arg(args), KIND_DATE)))
        return (DateObject *)as_object(this_arg(args));
    throw_type_error(vm, "this is not a Date object.");
    return NULL;
}

static Value date_get_time(Vm *vm, Args args)
{
    DateObject *date = this_date(vm, args);
    return date ? number_value(date->time) : THROWN;
}

static Value date_get_timezone_offset(Vm *vm, Args args)
{
    DateObject *date = this_date(vm, args);
    if (!date)
        return THROWN;
    return isnan(date->time) ? NAN_VALUE
                             : number_value((0 - vm->host->zone_offset(vm, date->time)) / MS_PER_MINUTE);
}

#define DEFINE_GETTER(name, clock, expression)                                                        \
    static Value name(Vm *vm, Args args)                                                              \
    {                                                                                                 \
        DateObject *date = this_date(vm, args);                                                       \
        if (!date)                                                                                    \
            return THROWN;                                                                            \
        return isnan(date->time) ? NAN_VALUE : int_value(civil_on(vm, date->time, clock).expression); \
    }

#define DEFINE_GETTERS(member)                      \
    DEFINE_GETTER(date_get_##member, LOCAL, member) \
    DEFINE_GETTER(date_get_utc_##member, UNIVERSAL, member)

DEFINE_GETTERS(year)
DEFINE_GETTERS(month)
DEFINE_GETTERS(day)
DEFINE_GETTERS(weekday)
DEFINE_GETTERS(hour)
DEFINE_GETTERS(minute)
DEFINE_GETTERS(second)
DEFINE_GETTERS(millisecond)
DEFINE_GETTER(date_get_short_year, LOCAL, year - 1900)

static Value date_set_time(Vm *vm, Args args)
{
    DateObject *date = this_date(vm, args);
    double time;
    if (!date || !to_number(vm, arg(args, 0), &time))
        return THROWN;
    date->time = time_clip(time);
    return number_value(date->time);
}

/* An invalid date has the fields of the start of 1970. */
static void split_time(Vm *vm, double time, Clock clock, double *fields)
{
    CivilTime civil = isnan(time) ? civil_from_time(0) : civil_on(vm, time, clock);
    const double split[FIELD_COUNT] = { civil.year,   civil.month,  civil.day,        civil.hour,
                                        civil.minute, civil.second, civil.millisecond };
    memcpy(fields, split, sizeof split);
}

/* Sets `first`, and optionally the smaller fields of the date or of the time, from the arguments. */
static Value set_fields(Vm *vm, Args args, Field first, Clock clock)
{
    DateObject *date = this_date(vm, args);
    if (!date)
        return THROWN;
    bool stays_invalid = isnan(date->time) && first != YEAR;
    double fields[FIELD_COUNT];
    split_time(vm, date->time, clock, fields);
    if (!read_fields(vm, args, (first < HOUR ? HOUR : FIELD_COUNT) - first, fields + first))
        return THROWN;
    if (stays_invalid)
        return NAN_VALUE;
    date->time = time_from_fields(vm, fields, clock);
    return number_value(date->time);
}

#define DEFINE_SETTERS(member, field)                     \
    static Value date_set_##member(Vm *vm, Args args)     \
    {                                                     \
        return set_fields(vm, args, field, LOCAL);        \
    }                                                     \
    static Value date_set_utc_##member(Vm *vm, Args args) \
    {                                                     \
        return set_fields(vm, args, field, UNIVERSAL);    \
    }

DEFINE_SETTERS(year, YEAR)
DEFINE_SETTERS(month, MONTH)
DEFINE_SETTERS(day, DAY)
DEFINE_SETTERS(hour, HOUR)
DEFINE_SETTERS(minute, MINUTE)
DEFINE_SETTERS(second, SECOND)
DEFINE_SETTERS(millisecond, MILLISECOND)

static Value date_set_short_year(Vm *vm, Args args)
{
    DateObject *date = this_date(vm, args);
    if (!date)
        return THROWN;
    double fields[FIELD_COUNT];
    split_time(vm, date->time, LOCAL, fields);
    if (!read_fields(vm, args, 1, fields))
        return THROWN;
    fields[YEAR] = full_year(fields[YEAR]);
    date->time = time_from_fields(vm, fields, LOCAL);
    return number_value(date->time);
}

/* ---- Text ---- */

#define DEFINE_FORMATTER(name, expression)                                                             \
    static Value name(Vm *vm, Args args)                                                               \
    {                                                                                                  \
        DateObject *date = this_date(vm, args);                                                        \
        if (!date)                                                                                     \
            return THROWN;                                                                             \
        return isnan(date->time) ? string_value(string_from_ascii(vm, "Invalid Date")) : (expression); \
    }

#define IN_LOCALE(method) vm->host->locale_method(vm, method, number_value(date->time), args)

DEFINE_FORMATTER(date_to_string, time_to_string(vm, date->time))
DEFINE_FORMATTER(date_to_date_string, time_to_date_string(vm, date->time))
DEFINE_FORMATTER(date_to_time_string, time_to_time_string(vm, date->time))
DEFINE_FORMATTER(date_to_utc_string, time_to_utc_string(vm, date->time))
DEFINE_FORMATTER(date_to_locale_string, IN_LOCALE(LOCALE_DATE_TO_STRING))
DEFINE_FORMATTER(date_to_locale_date_string, IN_LOCALE(LOCALE_DATE_TO_DATE_STRING))
DEFINE_FORMATTER(date_to_locale_time_string, IN_LOCALE(LOCALE_DATE_TO_TIME_STRING))

static Value date_to_iso_string(Vm *vm, Args args)
{
    DateObject *date = this_date(vm, args);
    if (!date)
        return THROWN;
    if (isnan(date->time))
        return throw_range_error(vm, "Invalid time value");
    char text[TIME_TEXT_CAPACITY];
    return string_value(
        string_from_units(vm, (Units){ text, (uint32_t)time_to_iso_text(date->time, text), false }));
}

/* Whether this is a date on which every method is still the builtin one. */
static bool is_plain_date(const Vm *vm, Value value)
{
    return is_object(value) && as_object(value)->shape == vm->instance_shapes[INTRINSIC_DATE_PROTOTYPE] &&
           is_unmodified(vm, GUARD_DATE);
}

static Value date_to_json(Vm *vm, Args args)
{
    if (is_plain_date(vm, this_arg(args)))
        return isnan(date_time(as_object(this_arg(args)))) ? NULL_VALUE : date_to_iso_string(vm, args);
    Object *object = to_object(vm, this_arg(args));
    Value time = object ? to_primitive(vm, object_value(object), HINT_NUMBER) : THROWN;
    if (is_thrown(time))
        return THROWN;
    if (is_number(time) && !isfinite(as_number(time)))
        return NULL_VALUE;
    return invoke(vm, object_value(object), ATOM(toISOString), NULL, 0);
}

static Value date_to_primitive(Vm *vm, Args args)
{
    if (!is_object(this_arg(args)))
        return throw_incompatible_receiver(vm, "Date.prototype [ @@toPrimitive ]", this_arg(args));
    Value hint = arg(args, 0);
    if (strictly_equal(vm, hint, ATOM(number)))
        return is_plain_date(vm, this_arg(args))
                   ? date_get_time(vm, args)
                   : ordinary_to_primitive(vm, as_object(this_arg(args)), HINT_NUMBER);
    if (strictly_equal(vm, hint, ATOM(string)) || strictly_equal(vm, hint, ATOM(default)))
        return ordinary_to_primitive(vm, as_object(this_arg(args)), HINT_STRING);
    return throw_type_error(vm, "Invalid hint: %s", describe_value(vm, hint));
}

static const BuiltinProperty date_functions[] = {
    METHOD("now", date_now, 0),
    METHOD("parse", date_parse, 1),
    METHOD("UTC", date_utc, 7),
};

const BuiltinObject date_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "Date",
    .arity = 7,
    .call = date_call,
    .construct = date_construct,
    .instance_prototype = INTRINSIC_DATE_PROTOTYPE,
    PROPERTIES(date_functions),
};

#define FIELD_METHODS(name, member, arity)                                                  \
    METHOD("get" name, date_get_##member, 0), METHOD("set" name, date_set_##member, arity), \
        METHOD("getUTC" name, date_get_utc_##member, 0), METHOD("setUTC" name, date_set_utc_##member, arity)

static const BuiltinProperty date_methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_DATE, PROPERTY_HIDDEN),
    METHOD("toString", date_to_string, 0),
    METHOD("toDateString", date_to_date_string, 0),
    METHOD("toTimeString", date_to_time_string, 0),
    METHOD("toISOString", date_to_iso_string, 0),
    METHOD("toUTCString", date_to_utc_string, 0),
    ALIAS("toGMTString", "toUTCString"),
    FIELD_METHODS("FullYear", year, 3),
    FIELD_METHODS("Month", month, 2),
    FIELD_METHODS("Date", day, 1),
    FIELD_METHODS("Hours", hour, 4),
    FIELD_METHODS("Minutes", minute, 3),
    FIELD_METHODS("Seconds", second, 2),
    FIELD_METHODS("Milliseconds", millisecond, 1),
    METHOD("getDay", date_get_weekday, 0),
    METHOD("getUTCDay", date_get_utc_weekday, 0),
    METHOD("getTime", date_get_time, 0),
    METHOD("setTime", date_set_time, 1),
    METHOD("getTimezoneOffset", date_get_timezone_offset, 0),
    METHOD("valueOf", date_get_time, 0),
    METHOD("getYear", date_get_short_year, 0),
    METHOD("setYear", date_set_short_year, 1),
    METHOD("toJSON", date_to_json, 1),
    METHOD("toLocaleString", date_to_locale_string, 0),
    METHOD("toLocaleDateString", date_to_locale_date_string, 0),
    METHOD("toLocaleTimeString", date_to_locale_time_string, 0),
    SYMBOL_METHOD(toPrimitive, date_to_primitive, 1, PROPERTY_CONFIGURABLE),
};

const BuiltinObject date_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_DATE,
    PROPERTIES(date_methods),
};
