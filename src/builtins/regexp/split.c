/* RegExp.prototype [ %Symbol.split% ] ( string, limit ) */
#include "builtins/regexp/internal.h"

typedef struct Splitter {
    String *subject;
    Array *parts;
    uint32_t limit;
    uint32_t part_start;
    bool unicode;
} Splitter;

static bool is_full(const Splitter *splitter)
{
    return splitter->parts->length == splitter->limit;
}

/* Ends the current part at `end`, and starts the next at `next`. */
static void cut(Vm *vm, Splitter *splitter, uint32_t end, uint32_t next)
{
    if (!is_full(splitter))
        array_push(vm, splitter->parts,
                   string_value(string_slice(vm, splitter->subject, splitter->part_start, end)));
    splitter->part_start = next;
}

static Value finish(Vm *vm, Splitter *splitter)
{
    cut(vm, splitter, splitter->subject->length, 0);
    return object_value(splitter->parts);
}

/* One search does what the standard's sticky tries at each position do. */
static Value split_plainly(Vm *vm, Splitter *splitter, Pattern *pattern)
{
    uint32_t length = splitter->subject->length;
    Match match;
    match_start(vm, &match, pattern, splitter->subject);
    if (length == 0 && match_find(vm, &match, 0, true))
        return object_value(splitter->parts);

    uint32_t at = 0;
    while (at < length && !is_full(splitter) && match_find(vm, &match, at, false) &&
           match.slots[0] < length) {
        if (match.slots[1] == splitter->part_start) {
            at = (uint32_t)advance_index(splitter->subject, at, splitter->unicode);
            continue;
        }
        at = match.slots[1];
        cut(vm, splitter, match.slots[0], at);
        for (uint32_t group = 1; group < pattern->regex->group_count && !is_full(splitter); group++)
            array_push(vm, splitter->parts, match_capture(vm, &match, group));
    }
    return finish(vm, splitter);
}

static bool add_captures(Vm *vm, Splitter *splitter, Object *result)
{
    int64_t length = 0;
    if (!is_full(splitter) && !length_of_array_like(vm, result, &length))
        return false;
    for (int64_t index = 1; index < length && !is_full(splitter); index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value capture = get_index(vm, result, index);
        if (is_thrown(capture))
            return false;
        array_push(vm, splitter->parts, capture);
    }
    return true;
}

static Value split_with(Vm *vm, Splitter *splitter, Object *sticky)
{
    String *subject = splitter->subject;
    if (subject->length == 0 && !is_full(splitter)) {
        Value result = regexp_exec(vm, sticky, subject);
        if (result != NULL_VALUE)
            return is_thrown(result) ? THROWN : object_value(splitter->parts);
    }
    for (uint32_t at = 0; at < subject->length && !is_full(splitter);) {
        Value result = regexp_set_last_index(vm, sticky, at) ? regexp_exec(vm, sticky, subject) : THROWN;
        int64_t end = splitter->part_start;
        if (is_thrown(result) || (result != NULL_VALUE && !regexp_get_last_index(vm, sticky, &end)))
            return THROWN;
        end = MIN(end, subject->length);
        if (end == splitter->part_start) {
            at = (uint32_t)advance_index(subject, at, splitter->unicode);
            continue;
        }
        cut(vm, splitter, at, (uint32_t)end);
        at = (uint32_t)end;
        if (!add_captures(vm, splitter, as_object(result)))
            return THROWN;
    }
    return finish(vm, splitter);
}

static Value sticky_copy(Vm *vm, Object *regexp, unsigned *flags)
{
    Value constructor = species_constructor(vm, regexp, INTRINSIC_REGEXP);
    Value flag_text =
        is_thrown(constructor) ? THROWN : string_or_thrown(regexp_read_flags(vm, regexp, flags));
    if (!is_thrown(flag_text) && !(*flags & REGEX_STICKY))
        flag_text = string_concat(vm, flag_text, string_value(string_from_unit(vm, 'y')));
    if (is_thrown(flag_text))
        return THROWN;
    return construct(vm, constructor, constructor, (Value[]){ object_value(regexp), flag_text }, 2);
}

Value regexp_prototype_split(Vm *vm, Args args)
{
    Splitter splitter = { .subject = regexp_subject(vm, args, "RegExp.prototype.@@split"),
                          .limit = UINT32_MAX };
    if (!splitter.subject)
        return THROWN;
    Value limit = arg(args, 1);
    /* Converting an object could run script that makes the RegExp no longer plain. */
    RegExp *plain = is_object(limit) ? NULL : as_plain_regexp(vm, this_arg(args));
    unsigned flags = plain ? plain->pattern->flags : 0;
    Value sticky = plain ? UNDEFINED : sticky_copy(vm, as_object(this_arg(args)), &flags);
    if (is_thrown(sticky) || (limit != UNDEFINED && !to_uint32(vm, limit, &splitter.limit)))
        return THROWN;
    splitter.parts = array_new(vm, 4);
    splitter.unicode = flags & REGEX_EITHER_UNICODE;
    return plain ? split_plainly(vm, &splitter, plain->pattern)
                 : split_with(vm, &splitter, as_object(sticky));
}
