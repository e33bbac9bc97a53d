/* RegExp objects, as the rest of the library sees them. */
#pragma once

#include "regex/regex.h"
#include "runtime/runtime.h"

/* A source and its flags, compiled. RegExp objects with the same of both may share one. */
typedef struct Pattern {
    Cell cell;
    unsigned flags;
    String *source;
    const Regex *regex;
    /* Made for the first `groups` object. The shape stays NULL if there are too many names to share one. */
    Vector *name_keys;
    Shape *groups_shape;
} Pattern;

/* Its first slot is `lastIndex`. */
typedef struct RegExp {
    Object object;
    Pattern *pattern;
} RegExp;

/* VmHost's `new_regexp`. */
Value regexp_from_literal(Vm *vm, String *source, String *flags, Value *memo);

/* RegExpCreate. */
CHECKED Value regexp_create(Vm *vm, Value source, Value flags);

/* A plain RegExp of this pattern, whose `lastIndex` is 0. */
RegExp *regexp_new(Vm *vm, Pattern *pattern);

/* IsRegExp. */
CHECKED Answer is_regexp(Vm *vm, Value value);

/* `/source/flags`, with no script run. */
CHECKED Value regexp_text(Vm *vm, const RegExp *regexp);
