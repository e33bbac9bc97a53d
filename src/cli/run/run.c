/* `cordon run`: one script, from the command line's files to its printed result. */
#include "cli/outcome.h"
#include "cli/run/commands.h"
#include "cli/run/invocation.h"
#include "cli/run/journal_file.h"
#include "cli/run/signals.h"
#include "cli/subcommands.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* How long a busy script can keep logs, commands and signals waiting. */
    SLICE_US = 5000,
    SHOWN_ARGUMENT_BYTES = 200,
};

static const char usage[] =
    "Usage: cordon run [FILE | - | -e CODE] [OPTIONS]\n"
    "\n"
    "Runs a script. Prints its result as JSON on standard output, and logs and errors on standard error.\n"
    "A .js, .mjs or .cjs file is JavaScript, and anything else is TypeScript. \"-\" is standard input.\n"
    "Exit status: 0 success, 1 the run failed, 2 wrong usage.\n";

typedef struct Session {
    Invocation invocation;
    Display display;
    JournalFile journal;
    Commands commands;
    Bytes problem; /* why the command itself gives up */
} Session;

static void start_command(Session *session, const cordon_event *call)
{
    const Binding *functions = BYTES_ITEMS(session->invocation.functions, Binding);
    commands_add(&session->commands, functions[call->function].value, call);
}

static void describe_unknown_call(Bytes *problem, const cordon_event *call)
{
    if (problem->length == 0)
        bytes_add_string(problem,
                         "The journal has calls that were started and never answered, so they may or may not "
                         "have taken effect.\n"
                         "Continue with --retry-pending to repeat them, or --reject-pending to fail them.");
    bytes_add_format(problem, "\n  %.*s  %.*s ", (int)call->id.length, call->id.data, (int)call->name.length,
                     call->name.data);
    bytes_add_excerpt(problem, call->text, SHOWN_ARGUMENT_BYTES);
}

static void handle_unknown_call(Session *session, const cordon_event *call)
{
    static const char error[] = "{\"message\":\"The run was interrupted during this call, so its outcome is "
                                "unknown\",\"code\":\"OUTCOME_UNKNOWN\"}";
    if (session->invocation.retry_pending)
        start_command(session, call);
    else if (session->invocation.reject_pending)
        cordon_reject(session->commands.run, call->call, cordon_string(error));
    else
        describe_unknown_call(&session->problem, call);
}

/* False if the run can't go on. */
static bool handle_events(Session *session)
{
    for (cordon_event event; cordon_next_event(session->commands.run, &event);) {
        if (event.type == CORDON_EVENT_UNKNOWN)
            handle_unknown_call(session, &event);
        else if (session->problem.length)
            break;
        else if (event.type == CORDON_EVENT_RECORD)
            journal_file_store(&session->journal, &event, &session->problem);
        else if (event.type == CORDON_EVENT_LOG)
            display_log(&session->display, &event);
        else if (event.type == CORDON_EVENT_CALL)
            start_command(session, &event);
        else
            commands_cancel(&session->commands, event.call);
    }
    display_flush(&session->display);
    return session->problem.length == 0;
}

static int wait_ms(const cordon_run *run)
{
    uint64_t wait_us = cordon_wait_us(run);
    return wait_us / 1000 < INT_MAX ? (int)((wait_us + 999) / 1000) : INT_MAX;
}

/* False if the command gave up before the run had ended. */
static bool drive(Session *session, cordon_run *run)
{
    Commands *commands = &session->commands;
    uint64_t wanted = session->invocation.concurrency, possible = commands_possible_at_once();
    *commands = (Commands){ .run = run,
                            .display = &session->display,
                            .concurrency = wanted < possible ? wanted : possible,
                            .output_limit = session->invocation.options.limits.memory_bytes };
    signals_watch();
    for (bool aborted = false;;) {
        cordon_status status = cordon_step(run, SLICE_US);
        if (!handle_events(session) || status == CORDON_DONE)
            break;
        StopRequest request = stop_request();
        if (request == STOP_KILL) {
            cordon_kill(run);
        } else if (request == STOP_ABORT && !aborted) {
            cordon_abort(run, cordon_string("interrupted"));
            commands_cancel_all(commands);
            aborted = true;
        } else {
            commands_wait(commands, status == CORDON_PAUSED ? 0 : wait_ms(run));
        }
    }
    commands_free(commands);
    return session->problem.length == 0;
}

static int refuse(Session *session)
{
    cordon_outcome outcome = failed_outcome(CORDON_ERROR_INVALID, bytes_text(&session->problem));
    display_outcome(&session->display, &outcome, "");
    return EXIT_USAGE;
}

static int report(Session *session, const cordon_outcome *outcome)
{
    const Invocation *invocation = &session->invocation;
    bool invalid = !outcome->ok && outcome->error.kind == CORDON_ERROR_INVALID;
    if (invalid && !invocation_check_globals(invocation, &session->problem))
        return refuse(session);
    bool has_file = invocation->path && strcmp(invocation->path, "-") != 0;
    display_outcome(&session->display, outcome, has_file ? invocation->path : "script");
    return outcome->ok ? EXIT_SUCCESS : invalid ? EXIT_USAGE : EXIT_FAILURE;
}

static int execute(Session *session)
{
    Invocation *invocation = &session->invocation;
    if (!invocation_load(invocation, &session->problem))
        return refuse(session);
    if (invocation->journal.data) {
        if (!journal_file_open(&session->journal, invocation->journal.data, &session->problem))
            return refuse(session);
        invocation->options.record = true;
        invocation->options.journal = bytes_text(&session->journal.contents);
    }
    cordon_run *run = must_have(cordon_start(&invocation->options));
    int status = drive(session, run) ? report(session, cordon_get_outcome(run)) : refuse(session);
    cordon_free(run);
    return status;
}

/* Or else the journal or a pipe would take a closed one's number, and get what is meant for it. They are
 * opened for reading, so that writing to one still fails. */
static void occupy_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            fatal(EXIT_FAILURE, "can't open /dev/null: %s", strerror(errno));
}

int run_main(int argc, char **argv)
{
    occupy_standard_descriptors();
    Session session = { .invocation = invocation_parse(argc, argv, usage, true) };
    session.display = display_open(session.invocation.json);
    int status = execute(&session);
    display_close(&session.display);
    journal_file_close(&session.journal);
    bytes_free(&session.problem);
    invocation_free(&session.invocation);
    return status;
}
