/* What each engine gives the C driver. Every driver, in any language, takes the same flags and prints two
 * lines: its measurements as JSON, then the script's result. */
#pragma once

#include "cli/bytes.h"

/* Each text is followed by a NUL, and has no data if it wasn't given. */
typedef struct Workload {
    cordon_text script;
    cordon_text input;   /* JSON, for the global `input` */
    cordon_text library; /* CommonJS, for require("library") */
    bool echo;           /* the script calls a host function, which answers with its arguments */
} Workload;

/* Untimed: does what a host would do once, such as compiling the library. */
void engine_prepare(const Workload *workload);

/* Timed: makes a sandbox, reads the input, compiles, runs, serializes the result and frees the sandbox.
 * Adds the result to `result`, or exits if the run fails. */
void engine_run(const Workload *workload, Bytes *result);
