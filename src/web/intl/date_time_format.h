/* Intl.DateTimeFormat. Its options come down to a pattern, which date_writer.c and date_range.c write by. */
#pragma once

#include "base/calendar.h"
#include "web/intl/date_pattern.h"
#include "web/intl/zone.h"

typedef struct DateTimeFormat {
    Service service;
    Numerals numerals;
    Zone zone;
    char hour_letter;
    int date_style, time_style; /* or OPTION_ABSENT */
    Text pattern;
} DateTimeFormat;

/* The constructor's and those of toLocaleString(), toLocaleDateString() and toLocaleTimeString(). */
extern const ServiceClass date_time_format_class, locale_string_class, date_string_class, time_string_class;

typedef struct Moment {
    double time;
    CivilTime civil;
} Moment;

Moment moment_at(DateTimeFormat *format, double time);
void write_date(Parts *parts, DateTimeFormat *format, Text pattern, const Moment *moment);
/* `parts` must keep its list. */
void write_date_range(Parts *parts, DateTimeFormat *format, const Moment *start, const Moment *end);

/* `time` is a valid time value. */
Value format_date(Vm *vm, DateTimeFormat *format, double time, Output output);
