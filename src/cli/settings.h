/* The names and values of settings, as the command line and the worker protocol spell them. */
#pragma once

#include "cli/bytes.h"

#include <getopt.h>

/* False if `name` isn't one of the choices. */
bool parse_language(cordon_text name, cordon_language *language);
bool parse_result_mode(cordon_text name, cordon_result_mode *mode);
/* A number of 1 to 64 hexadecimal digits, which fills the seed with its most significant byte first. */
bool parse_seed(cordon_text digits, uint8_t seed[CORDON_SEED_SIZE]);

/* A module is JavaScript unless its name ends in .ts, .mts or .cts. */
cordon_language module_language(cordon_text name);
/* Whether the name ends in .js, .mjs or .cjs. */
bool has_javascript_extension(cordon_text name);

/* A row in a subcommand's table of flags. `apply` exits on a wrong value. */
typedef struct Flag Flag;
struct Flag {
    const char *name;
    char letter;             /* the short form, if any */
    const char *placeholder; /* what the value is called in the help; NULL if it takes none */
    void (*apply)(const Flag *flag, const char *value, void *field);
    size_t field; /* an offset into the subcommand's settings */
    const char *help;
};

/* Applies the flags to `settings`, and returns the index of the first other argument. Handles --help, for
 * which `usage` comes above the table. */
int parse_flags(int argc, char **argv, const Flag *flags, size_t count, const char *usage, void *settings);

/* For Flag.apply, by the type of the field. */
void flag_set(const Flag *flag, const char *value, void *boolean);
void flag_text(const Flag *flag, const char *value, void *text);
void flag_count(const Flag *flag, const char *value, void *uint64);
void flag_size(const Flag *flag, const char *value, void *uint64_bytes);
void flag_duration(const Flag *flag, const char *value, void *uint64_ms);

[[noreturn]] void reject_flag(const Flag *flag, const char *value, const char *wanted);
