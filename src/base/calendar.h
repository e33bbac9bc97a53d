/* The proleptic Gregorian calendar, in days and milliseconds since 1970. */
#pragma once

#include "base/base.h"

enum {
    MS_PER_SECOND = 1000,
    MS_PER_MINUTE = 60000,
    MS_PER_HOUR = 3600000,
    MS_PER_DAY = 86400000
};

/* Months count from 0, days of the month from 1, and weekdays from Sunday. */
typedef struct CivilTime {
    int year, month, day, hour, minute, second, millisecond, weekday;
} CivilTime;

/* `divisor` is positive. */
static inline int64_t floor_divide(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* The arithmetic starts each year in March, so that the leap day comes last, and counts from a whole number
 * of 400-year cycles ago, so that nothing is negative. It holds for a million years either way. */
enum {
    DAYS_PER_CYCLE = 146097,
    CYCLES_BACK = 3000,
    DAYS_BACK = CYCLES_BACK * DAYS_PER_CYCLE + 719468
};

static inline int64_t days_from_civil(int year, int month, int day)
{
    uint32_t years = (uint32_t)(year + 400 * CYCLES_BACK - (month < 2));
    uint32_t months = (uint32_t)(month < 2 ? month + 10 : month - 2);
    uint32_t days = 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5;
    return (int64_t)days - DAYS_BACK + day - 1;
}

static inline int weekday_of(int64_t days)
{
    return (int)((uint64_t)(days + DAYS_BACK + 3) % 7);
}

static inline CivilTime civil_from_time(int64_t time)
{
    int64_t days = floor_divide(time, MS_PER_DAY);
    uint32_t within = (uint32_t)(time - days * MS_PER_DAY);
    uint32_t quarter_days = 4 * (uint32_t)(days + DAYS_BACK) + 3;
    uint32_t of_century = quarter_days % DAYS_PER_CYCLE | 3;
    uint32_t of_year = of_century % 1461 / 4;
    uint32_t months = (5 * of_year + 2) / 153;
    uint32_t years = 100 * (quarter_days / DAYS_PER_CYCLE) + of_century / 1461 + (months >= 10);
    return (CivilTime){
        .year = (int)years - 400 * CYCLES_BACK,
        .month = (int)(months < 10 ? months + 2 : months - 10),
        .day = (int)(of_year - (153 * months + 2) / 5 + 1),
        .hour = (int)(within / MS_PER_HOUR),
        .minute = (int)(within / MS_PER_MINUTE % 60),
        .second = (int)(within / MS_PER_SECOND % 60),
        .millisecond = (int)(within % MS_PER_SECOND),
        .weekday = weekday_of(days),
    };
}
