/* Time and chance: the only way that either reaches a script.
 *
 * The script's clock moves only when it is read and is out of date by more than the reader can tell, so most
 * readings repeat the one before.
 */
#include "base/system.h"
#include "sandbox/run.h"

enum {
    FINE_TOLERANCE_US = 5,
    COARSE_TOLERANCE_US = 10000,
};

int64_t nanoseconds_from_ms(uint64_t milliseconds)
{
    const uint64_t century = UINT64_C(100) * 365 * 24 * 3600 * 1000;
    return (int64_t)MIN(milliseconds, century) * NANOSECONDS_PER_MS;
}

void clock_start(Clock *clock, uint64_t timeout_ms)
{
    clock->origin = system_monotonic_nanoseconds();
    clock->deadline = nanoseconds_from_ms(timeout_ms);
}

int64_t clock_real(const Clock *clock)
{
    return system_monotonic_nanoseconds() - clock->origin;
}

void clock_reach(Clock *clock, int64_t due, bool jumping)
{
    clock->shown = MAX(clock->shown, due);
    if (jumping)
        clock->lead = clock->shown - clock_real(clock) / 1000;
}

/* The script's clock, brought up to date if that would take it to `threshold` or beyond. */
static int64_t read_clock(Run *run, int64_t threshold)
{
    Clock *clock = &run->clock;
    int64_t now = clock_real(clock) / 1000 + clock->lead;
    if (now >= threshold)
        clock->shown = now;
    return clock->shown;
}

int64_t clock_elapsed(Vm *vm, ClockPrecision precision)
{
    Run *run = run_of(vm);
    bool coarse = precision == CLOCK_COARSE && run->clock.read_this_turn;
    run->clock.read_this_turn = true;
    return read_clock(run, run->clock.shown + (coarse ? COARSE_TOLERANCE_US : FINE_TOLERANCE_US));
}

double clock_date(Vm *vm)
{
    Run *run = run_of(vm);
    Clock *clock = &run->clock;
    if (!clock->epoch_ms)
        clock->epoch_ms = (system_epoch_microseconds() - clock_real(clock) / 1000) / 1000;
    int64_t milliseconds = read_clock(run, (clock->shown / 1000 + 1) * 1000) / 1000;
    return (double)(clock->epoch_ms + milliseconds);
}

void clock_random_seed(Vm *vm, uint8_t seed[32])
{
    Run *run = run_of(vm);
    if (!run->seeded && !system_random(run->seed, sizeof run->seed)) {
        run->problem = "The system's random source can't be read";
        end_at_limit(run, CORDON_ERROR_INVALID);
    }
    run->seeded = true;
    memcpy(seed, run->seed, sizeof run->seed);
}
