/* RegExp.prototype [ %Symbol.replace% ] ( string, replaceValue ) */
#include "builtins/regexp/internal.h"
#include "builtins/regexp/substitution.h"

typedef struct Replacer {
    StringBuilder builder;
    String *subject;
    uint32_t copied; /* the subject up to here is accounted for */
    Value function;
    String *template; /* NULL if there is a function */
    /* The matched text and each capture of the match in hand, then the function's other arguments. */
    ValueList values;
} Replacer;

static void copy_up_to(Replacer *replacer, uint32_t position)
{
    if (position > replacer->copied)
        builder_append_units(&replacer->builder,
                             units_slice(string_units(replacer->subject), replacer->copied, position));
}

static Value finish(Replacer *replacer)
{
    copy_up_to(replacer, replacer->subject->length);
    return builder_finish(&replacer->builder);
}

static bool append_from_function(Vm *vm, Replacer *replacer, StringBuilder *builder, uint32_t position,
                                 Value groups)
{
    ValueList *values = &replacer->values;
    list_push(vm, values, integer_value(position));
    list_push(vm, values, string_value(replacer->subject));
    if (groups != UNDEFINED)
        list_push(vm, values, groups);
    Value result = call_function(vm, replacer->function, UNDEFINED, values->values, values->count);
    String *text = is_thrown(result) ? NULL : to_string(vm, result);
    if (text)
        builder_append_string(builder, text);
    return text;
}

/* Lists the captures as values, and returns the `groups` object. */
static Value list_captures(Vm *vm, Replacer *replacer, const Match *match)
{
    replacer->values.count = 0;
    for (uint32_t group = 0; group < match->pattern->regex->group_count; group++)
        list_push(vm, &replacer->values, match_capture(vm, match, group));
    return pattern_groups(vm, match->pattern, replacer->values.values);
}

static bool append_for_match(Vm *vm, Replacer *replacer, const Match *match)
{
    const Regex *regex = match->pattern->regex;
    if (!replacer->template)
        return append_from_function(vm, replacer, &replacer->builder, match->slots[0],
                                    list_captures(vm, replacer, match));
    Substitution substitution = {
        .subject = match->subject,
        .matched = units_slice(string_units(match->subject), match->slots[0], match->slots[1]),
        .position = match->slots[0],
        .capture_count = regex->group_count - 1,
        .capture_slots = match->slots + 2,
        .groups = regex->name_count ? as_object(list_captures(vm, replacer, match)) : NULL,
    };
    return append_substitution(&replacer->builder, replacer->template, &substitution);
}

/* The standard finds every match before it calls the function. Taking them in turn shows only in the legacy
 * statics, which then describe the match in hand, as they do in browsers. */
static Value replace_plainly(Vm *vm, Replacer *replacer, RegExp *regexp)
{
    bool global = regexp->pattern->flags & REGEX_GLOBAL;
    Match match;
    if (global)
        regexp->object.slots[0] = int_value(0);
    if (regexp_find(vm, regexp, replacer->subject, &match) != ANSWER_YES)
        return string_value(replacer->subject);
    if (global)
        regexp->object.slots[0] = int_value(0);

    bool literal =
        replacer->template && string_index_of(vm, replacer->template, string_from_unit(vm, '$'), 0) < 0;
    do {
        copy_up_to(replacer, match.slots[0]);
        replacer->copied = match.slots[1];
        if (literal)
            builder_append_string(&replacer->builder, replacer->template);
        else if (!append_for_match(vm, replacer, &match))
            return THROWN;
    } while (global && match_find_next(vm, &match));
    return finish(replacer);
}

static bool collect_results(Vm *vm, Object *regexp, String *subject, ValueList *results)
{
    unsigned flags;
    if (!regexp_read_flags(vm, regexp, &flags) ||
        ((flags & REGEX_GLOBAL) && !regexp_set_last_index(vm, regexp, 0)))
        return false;
    for (;;) {
        Value result = regexp_exec(vm, regexp, subject);
        if (is_thrown(result) || result == NULL_VALUE)
            return !is_thrown(result);
        list_push(vm, results, result);
        if (!(flags & REGEX_GLOBAL))
            return true;
        if (!regexp_pass_result(vm, regexp, as_object(result), subject, flags & REGEX_EITHER_UNICODE))
            return false;
    }
}

/* Lists an element of a result as a string. A capture may stay undefined. */
static bool list_element(Vm *vm, ValueList *values, Object *result, int64_t index)
{
    spend_fuel(vm, FUEL_PER_STEP);
    Value element = get_index(vm, result, index);
    if (!is_thrown(element) && (index == 0 || element != UNDEFINED))
        element = string_or_thrown(to_string(vm, element));
    if (is_thrown(element))
        return false;
    list_push(vm, values, element);
    return true;
}

static bool read_result(Vm *vm, Replacer *replacer, Object *result, uint32_t *position)
{
    replacer->values.count = 0;
    int64_t length;
    if (!length_of_array_like(vm, result, &length) || !list_element(vm, &replacer->values, result, 0))
        return false;
    Value index = object_get(vm, result, ATOM(index));
    double wanted;
    if (is_thrown(index) || !to_integer_or_infinity(vm, index, &wanted))
        return false;
    *position = wanted > 0 ? (uint32_t)MIN(wanted, replacer->subject->length) : 0;
    for (int64_t capture = 1; capture < length; capture++) {
        if (!list_element(vm, &replacer->values, result, capture))
            return false;
    }
    return true;
}

static bool replace_result(Vm *vm, Replacer *replacer, Object *result)
{
    uint32_t position;
    Value groups =
        read_result(vm, replacer, result, &position) ? object_get(vm, result, ATOM(groups)) : THROWN;
    if (is_thrown(groups))
        return false;
    Units matched = string_units(as_string(replacer->values.values[0]));

    /* A result that goes backward has its replacement worked out, and dropped. */
    StringBuilder dropped = { .vm = vm };
    StringBuilder *builder = position < replacer->copied ? &dropped : &replacer->builder;
    if (builder != &dropped) {
        copy_up_to(replacer, position);
        replacer->copied = position + matched.length;
    }
    if (!replacer->template)
        return append_from_function(vm, replacer, builder, position, groups);
    Substitution substitution = {
        .subject = replacer->subject,
        .matched = matched,
        .position = position,
        .capture_count = replacer->values.count - 1,
        .captures = replacer->values.values + 1,
        .groups = groups == UNDEFINED ? NULL : to_object(vm, groups),
    };
    return (groups == UNDEFINED || substitution.groups) &&
           append_substitution(builder, replacer->template, &substitution);
}

Value regexp_prototype_replace(Vm *vm, Args args)
{
    Replacer replacer = {
        .builder.vm = vm,
        .subject = regexp_subject(vm, args, "RegExp.prototype.@@replace"),
        .function = arg(args, 1),
    };
    if (!replacer.subject)
        return THROWN;
    if (!is_callable(replacer.function)) {
        replacer.template = to_string(vm, replacer.function);
        if (!replacer.template)
            return THROWN;
    }
    RegExp *plain = as_plain_regexp(vm, this_arg(args));
    if (likely(plain))
        return replace_plainly(vm, &replacer, plain);

    ValueList results = {};
    if (!collect_results(vm, as_object(this_arg(args)), replacer.subject, &results))
        return THROWN;
    for (uint32_t at = 0; at < results.count; at++) {
        if (!replace_result(vm, &replacer, as_object(results.values[at])))
            return THROWN;
    }
    return finish(&replacer);
}
