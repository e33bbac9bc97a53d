/* The forms of a date that the language fixes, whatever the locale. */
#include "base/decimal.h"
#include "builtins/date/date.h"

const char month_abbreviations[12][4] = { "Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                          "Jul", "Aug", "Sep", "Oct", "Nov", "Dec" };
static const char weekday_abbreviations[7][4] = { "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat" };

/* Writes `count` digits and the character after them. */
static char *put_field(char *out, int value, int count, char after)
{
    write_digits(out, (uint64_t)value, count);
    out[count] = after;
    return out + count + 1;
}

static char *put_name(char *out, const char *name, char after)
{
    memcpy(out, name, 3);
    out[3] = after;
    return out + 4;
}

static char *put_year(char *out, int year, int least_digits, char after)
{
    if (year < 0)
        *out++ = '-';
    int magnitude = year < 0 ? -year : year;
    return put_field(out, magnitude, MAX(digit_count((uint64_t)magnitude), least_digits), after);
}

static char *put_clock(char *out, const CivilTime *civil, char after)
{
    out = put_field(out, civil->hour, 2, ':');
    out = put_field(out, civil->minute, 2, ':');
    return put_field(out, civil->second, 2, after);
}

size_t time_to_iso_text(double time, char *out)
{
    CivilTime civil = civil_from_time((int64_t)time);
    char *end = out;
    if (civil.year > 9999)
        *end++ = '+';
    end = put_year(end, civil.year, civil.year < 0 || civil.year > 9999 ? 6 : 4, '-');
    end = put_field(end, civil.month + 1, 2, '-');
    end = put_field(end, civil.day, 2, 'T');
    end = put_clock(end, &civil, '.');
    return (size_t)(put_field(end, civil.millisecond, 3, 'Z') - out);
}

Value time_to_utc_string(Vm *vm, double time)
{
    CivilTime civil = civil_from_time((int64_t)time);
    char text[TIME_TEXT_CAPACITY];
    char *end = put_name(text, weekday_abbreviations[civil.weekday], ',');
    *end++ = ' ';
    end = put_field(end, civil.day, 2, ' ');
    end = put_name(end, month_abbreviations[civil.month], ' ');
    end = put_year(end, civil.year, 4, ' ');
    put_name(put_clock(end, &civil, ' '), "GMT", '\0');
    return string_value(string_from_ascii(vm, text));
}

static void append_local_date(Vm *vm, Buffer *buffer, double time)
{
    CivilTime civil = civil_from_time((int64_t)(time + vm->host->zone_offset(vm, time)));
    char text[TIME_TEXT_CAPACITY];
    char *end = put_name(text, weekday_abbreviations[civil.weekday], ' ');
    end = put_name(end, month_abbreviations[civil.month], ' ');
    end = put_year(put_field(end, civil.day, 2, ' '), civil.year, 4, '\0');
    buffer_append(buffer, text, (size_t)(end - 1 - text));
}

static void append_local_time(Vm *vm, Buffer *buffer, double time)
{
    int offset = (int)vm->host->zone_offset(vm, time);
    int minutes = (offset < 0 ? -offset : offset) / MS_PER_MINUTE;
    CivilTime civil = civil_from_time((int64_t)time + offset);
    char text[TIME_TEXT_CAPACITY];
    char *end = put_name(put_clock(text, &civil, ' '), "GMT", offset < 0 ? '-' : '+');
    end = put_field(end, minutes / 60 * 100 + minutes % 60, 4, ' ');
    *end++ = '(';
    buffer_append(buffer, text, (size_t)(end - text));
    buffer_append_text(buffer, vm->host->zone_name(vm, time));
    buffer_append_byte(buffer, ')');
}

static Value local_text(Vm *vm, double time, bool with_date, bool with_time)
{
    char storage[128];
    Buffer buffer = BUFFER_ON(&vm->meter, storage);
    if (with_date)
        append_local_date(vm, &buffer, time);
    if (with_date && with_time)
        buffer_append_byte(&buffer, ' ');
    if (with_time)
        append_local_time(vm, &buffer, time);
    return string_or_thrown(string_from_utf8(vm, buffer_text(&buffer), SURROGATES_REPLACED));
}

Value time_to_string(Vm *vm, double time)
{
    return local_text(vm, time, true, true);
}

Value time_to_date_string(Vm *vm, double time)
{
    return local_text(vm, time, true, false);
}

Value time_to_time_string(Vm *vm, double time)
{
    return local_text(vm, time, false, true);
}
