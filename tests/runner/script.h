/* What the programs that run the script tests share. Start them in the project's root.
 *
 * A script passes if its run succeeds. It has the globals of prelude.js. One in a folder named `host` also
 * has the function `echo`, the dataset `catalog` and the module "tally", and its run records a journal.
 */
#pragma once

#include "cli/bytes.h"

/* The scripts in these files and folders, or under tests/scripts if there are none: an array of strings,
 * sorted. It lasts as long as the process. */
const Bytes *find_scripts(char **places, int count);

/* Calls `passes` for each script in a process of its own, so that a crash fails only one, and prints the
 * totals. Returns an exit status. */
int judge_scripts(const char *title, const Bytes *scripts, bool (*passes)(const char *path));

/* What any number of runs share. */
typedef struct Fixtures {
    cordon_module *modules[2];
    cordon_global catalog;
} Fixtures;

Fixtures fixtures_new(void);
void fixtures_free(Fixtures *fixtures);

cordon_run *start_script(const char *path, const Fixtures *fixtures, cordon_limits limits);

/* The defaults, with a deadline that only a hang reaches. */
cordon_limits script_limits(void);

/* A run's host. All zeros is a new one. */
typedef struct Host {
    Bytes logs;  /* each line, and a line feed */
    Bytes calls; /* those that it has yet to answer */
    uint64_t calls_seen, calls_answered;
} Host;

/* One step. Then it takes the events, and answers the oldest call or waits for a timer, if the run waits.
 * `echo` gives its arguments back, but fails if the first is "fail". */
cordon_status host_step(Host *host, cordon_run *run, uint64_t slice_us);
const cordon_outcome *host_finish(Host *host, cordon_run *run, uint64_t slice_us);
void host_free(Host *host);

/* Shows the logs and the error of a run that has failed. */
bool expect_success(const char *path, const Host *host, const cordon_outcome *outcome);
