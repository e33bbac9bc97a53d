/* ECMAScript's regular expressions, over code units. */
#pragma once

#include "base/meter.h"

/* In the order in which the `flags` property lists them. */
#define REGEX_FLAG_LETTERS "dgimsuvy"
enum {
    REGEX_HAS_INDICES = 1 << 0,
    REGEX_GLOBAL = 1 << 1,
    REGEX_IGNORE_CASE = 1 << 2,
    REGEX_MULTILINE = 1 << 3,
    REGEX_DOT_ALL = 1 << 4,
    REGEX_UNICODE = 1 << 5,
    REGEX_UNICODE_SETS = 1 << 6,
    REGEX_STICKY = 1 << 7,

    REGEX_EITHER_UNICODE = REGEX_UNICODE | REGEX_UNICODE_SETS,
    /* The other flags are the caller's business, and don't change what a pattern compiles to. */
    REGEX_PATTERN_FLAGS = REGEX_IGNORE_CASE | REGEX_MULTILINE | REGEX_DOT_ALL | REGEX_EITHER_UNICODE,
};

enum {
    REGEX_MAX_NESTING = 1500,
    REGEX_MAX_GROUPS = 32767
};

/* What both ends of a group hold when it took no part in the match. */
#define REGEX_UNSET UINT32_MAX

/* The head of a compiled pattern: one immutable block that holds no pointer. */
typedef struct Regex {
    uint32_t size;        /* of the whole block */
    uint32_t group_count; /* the whole match is group 0 */
    uint32_t slot_count;  /* what regex_match() needs: two for each group, then its own counters */
    uint32_t name_count;  /* of named groups, some of which may share a name */
} Regex;

typedef struct RegexGroupName {
    Units name;
    uint32_t group;
} RegexGroupName;

/* False for an unknown or repeated flag, or for `u` with `v`. */
CHECKED bool regex_parse_flags(Units text, unsigned *flags);

/* NULL if the pattern is valid, else a constant message such as "Unterminated group". */
const char *regex_check(Meter *meter, Units pattern, unsigned flags);

/* A block from meter_allocate(), or NULL with `*error` set as by regex_check(). */
const Regex *regex_compile(Meter *meter, Units pattern, unsigned flags, const char **error);

/* `index` is below `name_count`. Names come in the order of their groups. */
RegexGroupName regex_group_name(const Regex *regex, uint32_t index);

/* Finds the first match that starts at `start` or, unless `sticky`, after it. `start` is at most the
 * subject's length. `slots` has `slot_count` elements: on success, group N lies from slots[2 * N] to
 * slots[2 * N + 1]. */
bool regex_match(Meter *meter, const Regex *regex, Units subject, uint32_t start, bool sticky,
                 uint32_t *slots);
