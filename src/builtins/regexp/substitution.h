/* GetSubstitution: what the `$` patterns of a replacement string stand for. */
#pragma once

#include "runtime/string.h"

/* A search for a plain string sets only the first three. */
typedef struct Substitution {
    String *subject;
    Units matched;
    uint32_t position; /* at most the subject's length */

    /* The captures come either as strings and undefined, or as pairs of slots from regex_match(). */
    uint32_t capture_count;
    const Value *captures;
    const uint32_t *capture_slots;
    Object *groups; /* NULL if there are no named captures */
} Substitution;

/* It can fail, and run script, only where there are `groups`. */
CHECKED bool append_substitution(StringBuilder *builder, const String *replacement,
                                 const Substitution *match);
