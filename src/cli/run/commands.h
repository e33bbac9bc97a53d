/* `--function NAME=COMMAND`: serves a run's host calls by starting shell commands, several at once.
 *
 * The command's text is the user's own. What a script passes reaches it only on its standard input.
 */
#pragma once

#include "cli/run/display.h"

typedef struct Command Command;

typedef struct Commands {
    cordon_run *run;
    Display *display;
    size_t concurrency;
    size_t output_limit; /* for each command */
    Command *running;    /* a list */
    size_t running_count;
    Command *queued, *last_queued;
    Bytes dismissed; /* of pid_t: told to end, and not yet reaped */
} Commands;

size_t commands_possible_at_once(void);
void commands_free(Commands *commands);

/* Queues the call. Nothing starts until commands_wait(). */
void commands_add(Commands *commands, const char *shell_text, const cordon_event *call);

/* Ends that call's command, or takes it off the queue. */
void commands_cancel(Commands *commands, uint64_t call);
void commands_cancel_all(Commands *commands);

/* Starts what it can, waits until something happens, a signal comes or the time is up, and answers the
 * calls whose commands have finished. Needs signals_watch(). */
void commands_wait(Commands *commands, int timeout_ms);
