#include "web/intl/date_time_format.h"

enum {
    PERIOD_NOON = 2
};
enum {
    CLOCK_PERIODS = 2,
    CLOCK_HAS_NOON
};

static const char *const part_types[DATE_FIELD_COUNT] = {
    [FIELD_ERA] = "era",           [FIELD_YEAR] = "year",
    [FIELD_MONTH] = "month",       [FIELD_WEEKDAY] = "weekday",
    [FIELD_DAY] = "day",           [FIELD_PERIOD] = "dayPeriod",
    [FIELD_HOUR] = "hour",         [FIELD_MINUTE] = "minute",
    [FIELD_SECOND] = "second",     [FIELD_FRACTION] = "fractionalSecond",
    [FIELD_ZONE] = "timeZoneName",
};

Moment moment_at(DateTimeFormat *format, double time)
{
    int64_t offset = (int64_t)zone_type_at(&format->zone, time).offset * MS_PER_SECOND;
    return (Moment){ time, civil_from_time((int64_t)time + offset) };
}

static Text name_of(const DateTimeFormat *format, char letter, int length, int index)
{
    const char key[] = { 'd', letter, (char)('0' + MIN(MAX(length, 3), 5)), 0 };
    return field_at(locale_get(format->service.locale.data, key), index);
}

/* "noon" is only for a time that shows as exactly that. */
static int flexible_period(const DateTimeFormat *format, Text pattern, const CivilTime *civil)
{
    Text clock = locale_get(format->service.locale.data, "dh");
    Skeleton shown = skeleton_of(pattern);
    if (civil->hour == 12 && field_at(clock, CLOCK_HAS_NOON).length > 0 &&
        !(shown.letters[FIELD_MINUTE] && civil->minute) && !(shown.letters[FIELD_SECOND] && civil->second))
        return PERIOD_NOON;
    return (int)digit_value((uint8_t)field_at(clock, CLOCK_PERIODS).data[civil->hour]);
}

/* Empty if the field is a number. */
static Text field_name(const DateTimeFormat *format, Text pattern, PatternToken token, const CivilTime *civil)
{
    int length = (int)token.source.length;
    switch (token.field) {
    case FIELD_ERA:
        return name_of(format, 'G', length, civil->year > 0);
    case FIELD_MONTH:
        return length > 2 ? name_of(format, token.letter, length, civil->month) : NO_TEXT;
    case FIELD_WEEKDAY:
        return name_of(format, token.letter == 'c' ? 'c' : 'E', length, civil->weekday);
    case FIELD_PERIOD: {
        Text name = token.letter == 'B'
                        ? name_of(format, 'a', length, flexible_period(format, pattern, civil))
                        : NO_TEXT;
        return name.length > 0 ? name : name_of(format, 'a', length, civil->hour >= 12);
    }
    default:
        return NO_TEXT;
    }
}

static int field_number(PatternToken token, const CivilTime *civil)
{
    switch (token.field) {
    case FIELD_YEAR: {
        int year = civil->year > 0 ? civil->year : 1 - civil->year;
        return token.source.length == 2 ? year % 100 : year;
    }
    case FIELD_MONTH:
        return civil->month + 1;
    case FIELD_DAY:
        return civil->day;
    case FIELD_HOUR: {
        int cycle = is_twelve_hour(token.letter) ? 12 : 24;
        return civil->hour % cycle == 0 && (token.letter == 'h' || token.letter == 'k') ? cycle
                                                                                        : civil->hour % cycle;
    }
    case FIELD_MINUTE:
        return civil->minute;
    case FIELD_SECOND:
        return civil->second;
    default:
        return civil->millisecond / (token.source.length == 1 ? 100 : token.source.length == 2 ? 10 : 1);
    }
}

void write_date(Parts *parts, DateTimeFormat *format, Text pattern, const Moment *moment)
{
    for (Text rest = pattern; rest.length > 0;) {
        spend_fuel(parts->vm, 50);
        PatternToken token = pattern_next(&rest);
        int length = (int)token.source.length;
        size_t start = parts->text.length;
        Text text = token.letter ? field_name(format, pattern, token, &moment->civil) : token_text(token);
        if (text.length > 0)
            buffer_append_text(&parts->text, text);
        else if (token.field == FIELD_ZONE)
            append_zone_name(&parts->text, &format->service.locale, &format->numerals, &format->zone,
                             moment->time, token.letter, length);
        else
            append_integer(&parts->text, &format->numerals, (unsigned)field_number(token, &moment->civil),
                           length);
        parts_mark(parts, token.letter ? part_types[token.field] : NULL, start);
    }
}

Value format_date(Vm *vm, DateTimeFormat *format, double time, Output output)
{
    Parts parts;
    parts_start(&parts, vm, output);
    Moment moment = moment_at(format, time);
    write_date(&parts, format, format->pattern, &moment);
    return parts_finish(&parts, output);
}
