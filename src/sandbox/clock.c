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

void clock_resume(Clock *clock, int64_t microseconds)
{
    int64_t shift = microseconds * 1000 - clock_real(clock);
    clock->origin -= shift;
    clock->step_began += shift;
    if (clock->pause_at != NEVER)
        clock->pause_at += shift;
    clock->lead = 0;
    clock->epoch_ms = 0;
}

static int64_t replay_reading(Run *run)
{
    Journal *journal = run->journal;
    if (journal->next.tag == ENTRY_CLOCK && journal->next.number == journal->repeats) {
        run->clock.shown = journal->next.time;
        journal->repeats = 0;
        journal_advance(run);
    } else {
        journal->repeats++;
    }
    return run->clock.shown;
}

static void record_reading(Run *run, bool moved)
{
    Journal *journal = run->journal;
    if (moved)
        journal_append(run,
                       (Entry){ .tag = ENTRY_CLOCK, .number = journal->repeats, .time = run->clock.shown });
    journal->repeats = moved ? 0 : journal->repeats + 1;
}

/* The script's clock, brought up to date if that would take it to `threshold` or beyond. */
static int64_t read_clock(Run *run, int64_t threshold)
{
    Clock *clock = &run->clock;
    if (is_replaying(run))
        return replay_reading(run);
    int64_t now = clock_real(clock) / 1000 + clock->lead;
    if (now >= threshold)
        clock->shown = now;
    if (is_recording(run))
        record_reading(run, now >= threshold);
    return clock->shown;
}

int64_t clock_elapsed(Vm *vm, ClockPrecision precision)
{
    Run *run = run_of(vm);
    bool coarse = precision == CLOCK_COARSE && run->clock.read_this_turn;
    run->clock.read_this_turn = true;
    return read_clock(run, run->clock.shown + (coarse ? COARSE_TOLERANCE_US : FINE_TOLERANCE_US));
}

/* The epoch is found at the first use of the date, and again after each restore. */
static void find_epoch(Run *run)
{
    Clock *clock = &run->clock;
    if (is_replaying(run)) {
        if (run->journal->next.tag == ENTRY_EPOCH) {
            clock->epoch_ms = run->journal->next.time;
            journal_advance(run);
        } else if (!clock->epoch_ms) {
            journal_diverge(run, "the script reads the date where it did not before");
        }
    }
    if (clock->epoch_ms || is_replaying(run))
        return;
    clock->epoch_ms = (system_epoch_microseconds() - clock_real(clock) / 1000) / 1000;
    if (is_recording(run))
        journal_append(run, (Entry){ .tag = ENTRY_EPOCH, .time = clock->epoch_ms });
}

double clock_date(Vm *vm)
{
    Run *run = run_of(vm);
    Clock *clock = &run->clock;
    find_epoch(run);
    int64_t milliseconds = read_clock(run, (clock->shown / 1000 + 1) * 1000) / 1000;
    return (double)(clock->epoch_ms + milliseconds);
}

void clock_draw_random(Run *run, void *out, size_t size)
{
    if (!system_random(out, size)) {
        run->problem = "The system's random source can't be read";
        end_at_limit(run, CORDON_ERROR_INVALID);
    }
}

void clock_random_seed(Vm *vm, uint8_t seed[32])
{
    Run *run = run_of(vm);
    if (!run->seeded && run->options.seed)
        memcpy(run->seed, run->options.seed, sizeof run->seed);
    else if (!run->seeded)
        clock_draw_random(run, run->seed, sizeof run->seed);
    run->seeded = true;
    memcpy(seed, run->seed, sizeof run->seed);
}
