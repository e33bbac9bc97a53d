/* `cordon worker`: one thread and one poll loop.
 *
 * A turn of the loop shares its time between the input, the runs that are due, and one busy run, and then
 * writes all that they produced at once. No part can take more than about a millisecond from the others.
 */
#include "cli/settings.h"
#include "cli/subcommands.h"
#include "cli/worker/protocol.h"
#include "cli/worker/seccomp.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SHARE_US = 1000
};

typedef struct Settings {
    cordon_options defaults;
    uint64_t memory_budget, line_limit;
    bool no_seccomp;
} Settings;

static const char usage[] =
    "Usage: cordon worker [OPTIONS]\n"
    "\n"
    "Serves any number of runs at once. Reads one JSON object a line on standard input, and writes the same\n"
    "on standard output. Try:\n"
    "  echo '{\"type\":\"start\",\"id\":\"r1\",\"code\":\"6 * 7\"}' | cordon worker\n";

#define FIELD(member) offsetof(Settings, member)
/* clang-format off */
static const Flag flags[] = {
    { "memory-budget", 0, "SIZE", flag_size, FIELD(memory_budget), "The memory that all runs may hold together (4G)" },
    { "line-limit", 0, "SIZE", flag_size, FIELD(line_limit), "The longest line that is read (256M)" },
    { "time-zone", 0, "ZONE", flag_text, FIELD(defaults.time_zone), "The IANA time zone of runs that name none (UTC)" },
    { "locale", 0, "TAG", flag_text, FIELD(defaults.locale), "The BCP 47 locale of runs that name none (en-US)" },
    { "no-seccomp", 0, NULL, flag_set, FIELD(no_seccomp), "Go without the system-call filter" },
};
/* clang-format on */

/* Returns true if it stopped with lines perhaps left over. */
static bool take_lines(Worker *worker)
{
    uint64_t end_us = worker->scheduler.now_us + SHARE_US;
    while (worker->scheduler.now_us < end_us && !output_is_full(&worker->output))
        if (!worker_take_line(worker))
            return false;
    return true;
}

static void step_runs(Worker *worker)
{
    uint64_t end_us = worker->scheduler.now_us + SHARE_US;
    while (!output_is_full(&worker->output) && worker->scheduler.now_us < end_us)
        if (!scheduler_step_due(&worker->scheduler))
            break;
    if (!output_is_full(&worker->output))
        scheduler_step_busy(&worker->scheduler);
}

/* Sleeps until there is something to do, and reads if it can. */
static void await_work(Worker *worker, bool lines_left)
{
    bool full = output_is_full(&worker->output);
    bool wants_input = !full && !lines_left && !worker->input.closed;
    /* The output is watched even with nothing to write, to learn that the host has gone. */
    struct pollfd watches[] = {
        { .fd = wants_input ? STDIN_FILENO : -1, .events = POLLIN },
        { .fd = STDOUT_FILENO, .events = output_backlog(&worker->output) ? POLLOUT : 0 },
    };
    poll(watches, COUNT_OF(watches), full ? -1 : lines_left ? 0 : scheduler_idle_ms(&worker->scheduler));
    if (watches[1].revents & ~POLLOUT)
        worker->output.closed = true;
    else if (watches[0].revents)
        input_read(&worker->input);
    scheduler_tick(&worker->scheduler);
}

static int serve(Worker *worker)
{
    Scheduler *scheduler = &worker->scheduler;
    bytes_add_string(&worker->output.buffer, "{\"type\":\"ready\",\"protocol\":1}\n");
    while (!worker->output.closed) {
        bool lines_left = take_lines(worker);
        if (worker->input.closed && !lines_left && !scheduler->draining)
            scheduler_drain(scheduler);
        step_runs(worker);
        output_write(&worker->output);
        if (scheduler->draining && scheduler->by_id.count == 0 && output_backlog(&worker->output) == 0)
            return EXIT_SUCCESS;
        if (!worker->output.closed)
            await_work(worker, lines_left);
    }
    return scheduler->by_id.count || output_backlog(&worker->output) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int worker_main(int argc, char **argv)
{
    Settings settings = { cordon_default_options(), .memory_budget = 4ULL << 30, .line_limit = 256 << 20 };
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &settings);
    if (first < argc)
        fatal(EXIT_USAGE, "the worker takes its scripts on standard input, so \"%s\" has no use",
              argv[first]);

    (void)signal(SIGPIPE, SIG_IGN);
    Worker worker;
    worker_init(&worker, settings.defaults, settings.memory_budget, settings.line_limit);
    worker.output = output_open();
    const char *failure = settings.no_seccomp ? NULL : seccomp_install();
    int status = failure ? EXIT_FAILURE : serve(&worker);
    output_close(&worker.output);
    worker_free(&worker);
    if (failure)
        fatal(status, "can't install the system-call filter: %s. Use --no-seccomp to go without it.",
              failure);
    return status;
}
