/* Fuzz targets, and the bounded world that they run in.
 *
 * While a target runs, the clock is simulated, waiting takes no time, and a run is killed when the input has
 * used up its fuel. So an input does the same things on any machine, however busy.
 */
#pragma once

#include "../stress/stress.h"
#include "cli/bytes.h"

typedef void (*FuzzTarget)(cordon_text input);

void fuzz_date(cordon_text input);
void fuzz_journal(cordon_text input);
void fuzz_json(cordon_text input);
void fuzz_regex(cordon_text input);
void fuzz_source(cordon_text input);
void fuzz_url(cordon_text input);
void fuzz_worker(cordon_text input);

/* ---- harness.c ---- */

/* Exits if there is none of that name. */
FuzzTarget find_target(const char *name);
void run_target(FuzzTarget target, cordon_text input);

/* The defaults, with a fixed seed and a small cap. */
cordon_options fuzz_options(void);

/* Steps a run to its end. Calls are answered with their arguments, but every third is rejected. What it
 * records is added to `journal`, unless that is NULL. The caller frees the run. */
cordon_run *run_to_end(const cordon_options *options, Bytes *journal);

/* Whether the run was ended by a bound of the harness, so that its outcome says nothing. */
bool hit_bound(const cordon_outcome *outcome);

/* Passes the input, as a string, to the function that a CommonJS file exports, and aborts if that throws.
 * `*module` keeps the compiled file. */
void check_with_script(const char *path, cordon_module **module, cordon_text input);

bool is_json(cordon_text text);
