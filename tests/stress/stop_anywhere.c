/* Stops each script at its first allocation, at its second, and so on, and kills it at each poll. Then it
 * runs the script once more, pausing at each poll, and requires the logs and the result of a run that never
 * paused.
 *
 * At each point the process forks. The child stops its copy of the run and checks the ending, and the parent
 * carries on, so the time taken is linear in the script's. With CORDON_STRESS, many of the polls are inside a
 * collection.
 */
#include "../runner/script.h"
#include "stress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/settings.h"
#include "sandbox/run.h"

enum {
    /* A pause is that much cheaper than a fork. */
    PAUSES_PER_STOP = 200
};

typedef struct Totals {
    uint64_t stops, kills, pauses;
} Totals;

static const char usage[] = "Usage: stop-anywhere [FILE | FOLDER...] [OPTIONS]\n";

/* clang-format off */
static const Flag flags[] = {
    { "density", 0, "N", flag_count, 0, "Try the first N points, then N in each tripling of their number (100)" },
};
/* clang-format on */

static uint64_t density = 100;
static Fixtures fixtures;
static Totals *totals; /* shared by all the processes */

/* Allocations and fuel so far, and the next allocation to stop at. */
static uint64_t allocations, next_stop, fuel_spent;
/* In a child, how its run must end. */
static cordon_error_kind wanted_ending;
/* What the script has logged. A line past `logs_complete` was still being written. */
static Bytes logs_begun;
static size_t logs_complete;

void __real_logs_write(Vm *vm, LogLevel level, Text line);

void __wrap_logs_write(Vm *vm, LogLevel level, Text line)
{
    bytes_add(&logs_begun, line.data, line.length);
    bytes_add_string(&logs_begun, "\n");
    __real_logs_write(vm, level, line);
    logs_complete = logs_begun.length;
}

/* True in the child. */
static bool branch(cordon_error_kind ending, uint64_t *total)
{
    pid_t child = fork();
    if (child == 0) {
        wanted_ending = ending;
        stress = (Stress){};
        return true;
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    if (status != 0)
        fatal(EXIT_FAILURE, "no clean ending of kind %s after %llu allocations",
              cordon_error_kind_name(ending), (unsigned long long)allocations);
    ++*total;
    return false;
}

static void stop_here(Vm *vm)
{
    if (allocations++ < next_stop)
        return;
    next_stop = allocations + allocations / density;
    if (branch(CORDON_ERROR_MEMORY, &totals->stops))
        vm_stop(vm, STOP_MEMORY);
}

static void space_polls(uint64_t points)
{
    fuel_spent += (uint64_t)stress.fuel;
    stress.fuel = (int64_t)(1 + fuel_spent / points);
}

static void kill_here(Vm *vm)
{
    space_polls(density);
    if (branch(CORDON_ERROR_KILLED, &totals->kills))
        cordon_kill(run_of(vm));
}

static void pause_here(Vm *vm)
{
    space_polls(density * PAUSES_PER_STOP);
    totals->pauses++;
    vm_pause(vm);
}

/* It is there so that each allocation pays at once, and so polls. */
static void count_allocation(UNUSED Vm *vm)
{
    allocations++;
}

/* The stopped run's fiber and memory go to the next. */
static void check_next_run(void)
{
    cordon_options options = cordon_default_options();
    options.limits = script_limits();
    options.code = cordon_string("[6, 7].reduce((a, b) => a * b)");
    cordon_run *run = must_have(cordon_start(&options));
    REQUIRE(cordon_step(run, 0) == CORDON_DONE && text_is(cordon_get_outcome(run)->value, "42"));
    cordon_free(run);
}

static void check_ending(const Host *host, const cordon_outcome *outcome)
{
    REQUIRE(!outcome->ok && !outcome->value.data && outcome->error.kind == wanted_ending);
    REQUIRE(outcome->error.name.length && outcome->error.message.length);
    REQUIRE(outcome->pending_count == host->calls_seen - host->calls_answered);
    REQUIRE(host->logs.length == logs_complete || host->logs.length == logs_begun.length);
    REQUIRE(text_starts_with(bytes_text(&logs_begun), bytes_text(&host->logs)));
}

/* Adds the logs and the result to `transcript`. */
static bool run_under(Stress settings, const char *path, Bytes *transcript)
{
    allocations = next_stop = fuel_spent = logs_begun.length = logs_complete = 0;
    settings.collect = stress.collect;
    settings.patience = stress.patience;
    stress = settings;
    cordon_limits limits = script_limits();
    limits.log_bytes = CORDON_UNLIMITED;
    cordon_run *run = start_script(path, &fixtures, limits);
    Host host = {};
    const cordon_outcome *outcome = host_finish(&host, run, 0);
    if (wanted_ending) {
        check_ending(&host, outcome);
        cordon_free(run);
        check_next_run();
        _exit(EXIT_SUCCESS);
    }
    bool ok = expect_success(path, &host, outcome);
    bytes_add_text(transcript, bytes_text(&host.logs));
    bytes_add_text(transcript, outcome->value);
    host_free(&host);
    cordon_free(run);
    return ok;
}

static bool script_passes(const char *path)
{
    Bytes unpaused = {}, paused = {};
    Stress stopping = { .fuel = 1, .before_allocation = stop_here, .before_poll = kill_here };
    Stress pausing = { .fuel = 1, .before_allocation = count_allocation, .before_poll = pause_here };
    if (!run_under(stopping, path, &unpaused) || !run_under(pausing, path, &paused))
        return false;
    REQUIRE(allocations > 0 && fuel_spent > 0);
    if (!text_equals(bytes_text(&unpaused), bytes_text(&paused)))
        fatal(EXIT_FAILURE, "pauses turned\n%s\ninto\n%s", bytes_string(&unpaused), bytes_string(&paused));
    return true;
}

int main(int argc, char **argv)
{
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &density);
    totals = mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(totals != MAP_FAILED && density > 0);
    fixtures = fixtures_new();
    int status = judge_scripts("stop anywhere", find_scripts(argv + first, argc - first), script_passes);
    printf("  with %llu stops, %llu kills and %llu pauses\n", (unsigned long long)totals->stops,
           (unsigned long long)totals->kills, (unsigned long long)totals->pauses);
    fixtures_free(&fixtures);
    return status;
}
