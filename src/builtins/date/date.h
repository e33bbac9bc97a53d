/* Date objects and time values: whole milliseconds since 1970 within ±MAX_TIME, or NaN. */
#pragma once

#include "base/calendar.h"
#include "runtime/runtime.h"

#define MAX_TIME 8.64e15

typedef struct DateObject {
    Object object;
    double time;
} DateObject;

/* Of a KIND_DATE. */
static inline double date_time(const Object *object)
{
    return ((const DateObject *)object)->time;
}

Object *date_new(Vm *vm, double time);

double time_clip(double time);
/* The instant at which the run's zone shows this time. A skipped or repeated time takes the earlier offset.
 */
double time_from_local(Vm *vm, double local);

/* Date.parse. */
double time_parse(Vm *vm, Units text);

enum {
    TIME_TEXT_CAPACITY = 40
};

/* These take a time that is not NaN. The first writes under TIME_TEXT_CAPACITY bytes, and returns how many.
 */
size_t time_to_iso_text(double time, char *out);
Value time_to_string(Vm *vm, double time);
Value time_to_date_string(Vm *vm, double time);
Value time_to_time_string(Vm *vm, double time);
Value time_to_utc_string(Vm *vm, double time);

/* Three letters each. */
extern const char month_abbreviations[12][4];
