/* What the command line asks of a run: its flags, and then the files that they name. */
#pragma once

#include "cli/bytes.h"

/* NAME=VALUE */
typedef struct Binding {
    cordon_text name;
    const char *value;
} Binding;

/* What the options point into. */
typedef struct Loaded {
    Bytes code;
    Bytes globals;   /* of cordon_global, each of which owns its JSON */
    Bytes modules;   /* of cordon_module * */
    Bytes functions; /* of cordon_function */
} Loaded;

typedef struct Invocation {
    cordon_options options;
    const char *path; /* of the script; NULL with -e */
    cordon_text language;
    Bytes globals, modules, functions; /* of Binding */
    uint64_t concurrency;
    cordon_text seed_digits;
    uint8_t seed[CORDON_SEED_SIZE];
    cordon_text journal; /* a path, with its NUL */
    bool retry_pending, reject_pending;
    bool json;
    Loaded loaded;
} Invocation;

/* Exits on wrong usage. */
Invocation invocation_parse(int argc, char **argv, const char *usage, bool needs_script);

/* Reads the files, and completes the options. False, with a message in `problem`, if one can't be read. */
bool invocation_load(Invocation *invocation, Bytes *problem);

/* The engine finds a malformed global for itself. This says afterwards in which file, and where. */
bool invocation_check_globals(const Invocation *invocation, Bytes *problem);

void invocation_free(Invocation *invocation);
