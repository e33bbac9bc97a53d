/* `cordon run`: one script, from the command line's files to its printed result. */
#include "cli/outcome.h"
#include "cli/run/commands.h"
#include "cli/run/invocation.h"
#include "cli/run/signals.h"
#include "cli/subcommands.h"

#include <limits.h>
#include <stdlib.h>

/* How long a busy script can keep logs, commands and signals waiting. */
enum {
    SLICE_US = 5000
};

static const char usage[] =
    "Usage: cordon run [FILE | - | -e CODE] [OPTIONS]\n"
    "\n"
    "Runs a script. Prints its result as JSON on standard output, and logs and errors on standard error.\n"
    "A .js, .mjs or .cjs file is JavaScript, and anything else is TypeScript. \"-\" is standard input.\n"
    "Exit status: 0 success, 1 the run failed, 2 wrong usage.\n";

static void handle_events(const Invocation *invocation, Commands *commands)
{
    for (cordon_event event; cordon_next_event(commands->run, &event);) {
        if (event.type == CORDON_EVENT_LOG)
            display_log(commands->display, &event);
        else if (event.type == CORDON_EVENT_CALL)
            commands_add(commands, BYTES_ITEMS(invocation->functions, Binding)[event.function].value, &event);
        else
            commands_cancel(commands, event.call);
    }
    display_flush(commands->display);
}

static int wait_ms(const cordon_run *run)
{
    uint64_t wait_us = cordon_wait_us(run);
    return wait_us / 1000 < INT_MAX ? (int)((wait_us + 999) / 1000) : INT_MAX;
}

static void drive(const Invocation *invocation, cordon_run *run, Display *display)
{
    Commands commands = { .run = run,
                          .display = display,
                          .concurrency = invocation->concurrency,
                          .output_limit = invocation->options.limits.memory_bytes };
    signals_watch();
    for (bool aborted = false;;) {
        cordon_status status = cordon_step(run, SLICE_US);
        handle_events(invocation, &commands);
        if (status == CORDON_DONE)
            break;
        StopRequest request = stop_request();
        if (request == STOP_KILL) {
            cordon_kill(run);
        } else if (request == STOP_ABORT && !aborted) {
            cordon_abort(run, cordon_string("interrupted"));
            commands_cancel_all(&commands);
            aborted = true;
        } else {
            commands_wait(&commands, status == CORDON_PAUSED ? 0 : wait_ms(run));
        }
    }
    commands_cancel_all(&commands);
}

static int refuse(Display *display, const Bytes *problem)
{
    cordon_outcome outcome = failed_outcome(CORDON_ERROR_INVALID, bytes_text(problem));
    display_outcome(display, &outcome, "");
    return EXIT_USAGE;
}

static int execute(const Invocation *invocation, Display *display, Bytes *problem)
{
    cordon_run *run = must_have(cordon_start(&invocation->options));
    drive(invocation, run, display);
    const cordon_outcome *outcome = cordon_get_outcome(run);
    bool invalid = !outcome->ok && outcome->error.kind == CORDON_ERROR_INVALID;
    int status = outcome->ok ? EXIT_SUCCESS : invalid ? EXIT_USAGE : EXIT_FAILURE;
    if (invalid && !invocation_check_globals(invocation, problem))
        refuse(display, problem);
    else
        display_outcome(display, outcome,
                        invocation->path && strcmp(invocation->path, "-") != 0 ? invocation->path : "script");
    cordon_free(run);
    return status;
}

int run_main(int argc, char **argv)
{
    Invocation invocation = invocation_parse(argc, argv, usage, true);
    Display display = display_open(invocation.json);
    Bytes problem = { 0 };
    bool loaded = invocation_load(&invocation, &problem);
    int status = loaded ? execute(&invocation, &display, &problem) : refuse(&display, &problem);
    display_close(&display);
    bytes_free(&problem);
    invocation_free(&invocation);
    return status;
}
