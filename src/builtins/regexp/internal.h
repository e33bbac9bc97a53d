/* What the parts of RegExp share.
 *
 * The standard drives every method through `exec`, `flags` and `lastIndex`, all of which a script can
 * replace. Where it hasn't, the RegExp is *plain*, and the methods call the matcher directly, making no
 * result objects.
 */
#pragma once

#include "builtins/regexp/regexp.h"

enum {
    PATTERN_CACHE_SIZE = 32
};

/* An instance of a subclass, which the legacy features leave alone. */
enum {
    REGEXP_DERIVED = OBJECT_FLAG_A
};

typedef struct RegExpState {
    Cell cell;
    /* The legacy statics are found by repeating the last match. `last_pattern` is NULL before the first. */
    uint32_t last_start;
    Pattern *last_pattern;
    String *last_subject;
    String *legacy_input;

    Shape *regexp_shape;
    Shape *result_shapes[2]; /* without and with `indices` */
    Pattern *cache[PATTERN_CACHE_SIZE];
} RegExpState;

static inline RegExp *as_regexp(Value value)
{
    return (RegExp *)as_object(value);
}

/* The value as a plain RegExp, whose `lastIndex` is writable and a small integer from 0 up, or NULL. */
static inline RegExp *as_plain_regexp(const Vm *vm, Value value)
{
    if (!is_kind(value, KIND_REGEXP) || as_object(value)->shape != vm->regexp_state->regexp_shape ||
        !is_unmodified(vm, GUARD_REGEXP))
        return NULL;
    Value last_index = as_object(value)->slots[0];
    return is_int(last_index) && as_int(last_index) >= 0 ? as_regexp(value) : NULL;
}

/* regexp.c */
RegExpState *regexp_state(Vm *vm);
CHECKED Pattern *pattern_from_values(Vm *vm, Value source, Value flags);

/* exec.c */

/* One pattern's matches in one subject. It points into itself, so it stays where it was started. */
typedef struct Match {
    Pattern *pattern;
    String *subject;
    uint32_t *slots;
    uint32_t room[48];
} Match;

static inline void match_start(Vm *vm, Match *match, Pattern *pattern, String *subject)
{
    size_t size = pattern->regex->slot_count * sizeof(uint32_t);
    match->pattern = pattern;
    match->subject = subject;
    match->slots = likely(size <= sizeof match->room) ? match->room : meter_allocate(&vm->meter, size);
}

/* Looks from `start` on, or with `sticky` only there, and tells the legacy statics of a match. */
static inline bool match_find(Vm *vm, Match *match, uint32_t start, bool sticky)
{
    Units subject = string_units(match->subject);
    if (start > subject.length ||
        !regex_match(&vm->meter, match->pattern->regex, subject, start, sticky, match->slots))
        return false;
    RegExpState *state = vm->regexp_state;
    state->last_start = match->slots[0];
    state->last_pattern = match->pattern;
    state->last_subject = state->legacy_input = match->subject;
    return true;
}

/* AdvanceStringIndex. */
static inline int64_t advance_index(const String *subject, int64_t index, bool unicode)
{
    if (!unicode || index >= subject->length)
        return index + 1;
    uint32_t next = (uint32_t)index;
    units_next_code_point(string_units(subject), &next);
    return next;
}

/* The match after the current one, as a global search finds it. */
static inline bool match_find_next(Vm *vm, Match *match)
{
    unsigned flags = match->pattern->flags;
    uint32_t start = match->slots[1];
    if (start == match->slots[0])
        start = (uint32_t)advance_index(match->subject, start, flags & REGEX_EITHER_UNICODE);
    return match_find(vm, match, start, flags & REGEX_STICKY);
}

/* A string, or undefined. */
static inline Value match_capture(Vm *vm, const Match *match, size_t group)
{
    const uint32_t *bounds = match->slots + group * 2;
    return bounds[0] == REGEX_UNSET ? UNDEFINED
                                    : string_value(string_slice(vm, match->subject, bounds[0], bounds[1]));
}

/* The `groups` object, given a value for each group, or undefined if none has a name. */
Value pattern_groups(Vm *vm, Pattern *pattern, const Value *captures);

/* RegExpBuiltinExec, up to where it makes its result. It starts `match`. */
CHECKED Answer regexp_find(Vm *vm, RegExp *regexp, String *subject, Match *match);
/* RegExpExec: an object or null. */
CHECKED Value regexp_exec(Vm *vm, Object *regexp, String *subject);

CHECKED bool regexp_get_last_index(Vm *vm, Object *regexp, int64_t *index);
CHECKED bool regexp_set_last_index(Vm *vm, Object *regexp, int64_t index);
/* What a global search does with each result: reads the matched text, and moves on if it is empty. */
CHECKED String *regexp_pass_result(Vm *vm, Object *regexp, Object *result, String *subject, bool unicode);

/* The receiver of a method that takes any object, and its first argument as a string, or NULL. */
CHECKED String *regexp_subject(Vm *vm, Args args, const char *method);

/* Reads the `flags` property, and notes which of the known letters it holds. */
CHECKED String *regexp_read_flags(Vm *vm, Object *regexp, unsigned *flags);

Value regexp_prototype_exec(Vm *vm, Args args);
Value regexp_prototype_test(Vm *vm, Args args);

/* match.c, replace.c and split.c */
Value regexp_prototype_match(Vm *vm, Args args);
Value regexp_prototype_match_all(Vm *vm, Args args);
Value regexp_prototype_search(Vm *vm, Args args);
Value regexp_prototype_replace(Vm *vm, Args args);
Value regexp_prototype_split(Vm *vm, Args args);

/* statics.c */
extern const BuiltinObject regexp_statics;
