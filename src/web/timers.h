/* Timers: a queue by due time, then by the order of setting. The run's event loop decides when each fires.
 * Times are microseconds on the run's clock. */
#pragma once

#include "web/web.h"

/* Returns false for an exception, which ends the run. */
typedef bool (*TimerFunction)(Vm *vm, Value data);

/* A timer for native code. Like one that a script has unref()'d, it never keeps a finished script alive. */
void timer_set_native(Vm *vm, double delay_ms, TimerFunction fire, Value data);

#define NO_TIMER INT64_MAX

/* When the first timer is due, or NO_TIMER. */
int64_t timers_next_due(const Vm *vm);
/* Whether any timer keeps a finished script alive. */
bool timers_are_needed(const Vm *vm);
/* Runs the first timer, due or not. */
CHECKED bool timers_fire_next(Vm *vm);

/* Each of these also drops the timers of its kind that are set later. */
void timers_cancel_intervals(Vm *vm);
void timers_cancel_all(Vm *vm);
/* Drops only those that are set later. */
void timers_close(Vm *vm);
