/* The RegExp constructor, and the run's cache of compiled patterns. */
#include "builtins/regexp/internal.h"

enum {
    /* The cache keeps its patterns alive, so it takes no large one. */
    LARGEST_CACHED_PROGRAM = 32 * 1024,
    LONGEST_QUOTED_SOURCE = 500,
};

static Shape *with_last_index(Vm *vm, Shape *root)
{
    return shape_extend(vm, root, ATOM(lastIndex), PROPERTY_WRITABLE);
}

RegExpState *regexp_state(Vm *vm)
{
    if (unlikely(!vm->regexp_state)) {
        Shape *shape = with_last_index(vm, instance_shape(vm, INTRINSIC_REGEXP_PROTOTYPE, KIND_REGEXP));
        vm->regexp_state = NEW_RECORD(vm, RegExpState);
        vm->regexp_state->regexp_shape = shape;
    }
    return vm->regexp_state;
}

static const char *quoted(Vm *vm, String *text)
{
    return string_to_utf8(vm, string_slice(vm, text, 0, MIN(text->length, LONGEST_QUOTED_SOURCE)),
                          SURROGATES_REPLACED)
        .data;
}

static Pattern *pattern_from_strings(Vm *vm, String *source, String *flag_text)
{
    unsigned flags;
    if (!regex_parse_flags(string_units(flag_text), &flags)) {
        throw_syntax_error(vm, "Invalid flags supplied to RegExp constructor '%s'", quoted(vm, flag_text));
        return NULL;
    }
    Pattern **cached = &regexp_state(vm)->cache[(string_hash(vm, source) + flags * 7) % PATTERN_CACHE_SIZE];
    if (*cached && (*cached)->flags == flags && string_equals(vm, (*cached)->source, source))
        return *cached;

    const char *error;
    const Regex *regex = regex_compile(&vm->meter, string_units(source), flags, &error);
    if (!regex) {
        throw_syntax_error(vm, "Invalid regular expression: /%s%s/%s: %s", quoted(vm, source),
                           source->length > LONGEST_QUOTED_SOURCE ? "..." : "", quoted(vm, flag_text), error);
        return NULL;
    }
    Pattern *pattern = NEW_RECORD(vm, Pattern);
    pattern->flags = flags;
    pattern->source = source;
    pattern->regex = regex;
    if (regex->size <= LARGEST_CACHED_PROGRAM)
        *cached = pattern;
    return pattern;
}

Pattern *pattern_from_values(Vm *vm, Value source, Value flags)
{
    String *source_text = to_string(vm, source == UNDEFINED ? EMPTY_STRING : source);
    String *flag_text = source_text ? to_string(vm, flags == UNDEFINED ? EMPTY_STRING : flags) : NULL;
    return flag_text ? pattern_from_strings(vm, source_text, flag_text) : NULL;
}

static RegExp *allocate_regexp(Vm *vm, Shape *shape, Pattern *pattern)
{
    RegExp *regexp = object_allocate(vm, shape, sizeof(RegExp), 1);
    regexp->object.slots[0] = int_value(0);
    regexp->pattern = pattern;
    return regexp;
}

RegExp *regexp_new(Vm *vm, Pattern *pattern)
{
    return allocate_regexp(vm, vm->regexp_state->regexp_shape, pattern);
}

Value regexp_from_literal(Vm *vm, String *source, String *flags, Value *memo)
{
    if (unlikely(*memo == EMPTY)) {
        Pattern *pattern = pattern_from_strings(vm, source, flags);
        if (!pattern)
            return THROWN;
        *memo = internal_value(pattern);
    }
    return object_value(regexp_new(vm, as_internal(*memo)));
}

Value regexp_create(Vm *vm, Value source, Value flags)
{
    Pattern *pattern = pattern_from_values(vm, source, flags);
    return pattern ? object_value(regexp_new(vm, pattern)) : THROWN;
}

Answer is_regexp(Vm *vm, Value value)
{
    if (!is_object(value))
        return ANSWER_NO;
    if (as_plain_regexp(vm, value))
        return ANSWER_YES;
    Value matcher = object_get(vm, as_object(value), SYMBOL(match));
    if (is_thrown(matcher))
        return ANSWER_THROWN;
    return matcher == UNDEFINED ? is_kind(value, KIND_REGEXP) : to_boolean(matcher);
}

static Value construct_regexp(Vm *vm, Value target, Value source, Value flags, bool like_regexp)
{
    Pattern *pattern = NULL;
    if (is_kind(source, KIND_REGEXP)) {
        Pattern *original = as_regexp(source)->pattern;
        pattern = flags == UNDEFINED ? original : NULL;
        source = string_value(original->source);
    } else if (like_regexp) {
        Object *original = as_object(source);
        source = object_get(vm, original, ATOM(source));
        if (!is_thrown(source) && flags == UNDEFINED)
            flags = object_get(vm, original, ATOM(flags));
        if (is_thrown(source) || is_thrown(flags))
            return THROWN;
    }
    Shape *root = shape_from_constructor(vm, target, INTRINSIC_REGEXP_PROTOTYPE, KIND_REGEXP);
    if (root && !pattern)
        pattern = pattern_from_values(vm, source, flags);
    if (!root || !pattern)
        return THROWN;
    RegExp *regexp = allocate_regexp(vm, with_last_index(vm, root), pattern);
    if (as_object(target) != vm->intrinsics[INTRINSIC_REGEXP])
        regexp->object.cell.flags |= REGEXP_DERIVED;
    return object_value(regexp);
}

/* new RegExp ( pattern, flags ) */
static Value regexp_construct(Vm *vm, Args args)
{
    Answer like_regexp = is_regexp(vm, arg(args, 0));
    if (like_regexp == ANSWER_THROWN)
        return THROWN;
    return construct_regexp(vm, new_target(args), arg(args, 0), arg(args, 1), like_regexp);
}

/* RegExp ( pattern, flags ) */
static Value regexp_call(Vm *vm, Args args)
{
    Value self = object_value(callee(args));
    Answer like_regexp = is_regexp(vm, arg(args, 0));
    if (like_regexp == ANSWER_THROWN)
        return THROWN;
    if (like_regexp && arg(args, 1) == UNDEFINED) {
        Value constructor = object_get(vm, as_object(arg(args, 0)), ATOM(constructor));
        if (is_thrown(constructor))
            return THROWN;
        if (constructor == self)
            return arg(args, 0);
    }
    return construct_regexp(vm, self, arg(args, 0), arg(args, 1), like_regexp);
}

static const BuiltinProperty regexp_properties[] = {
    SPECIES,
};

const BuiltinObject regexp_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .guards = GUARD_REGEXP,
    .include = &regexp_statics,
    PROPERTIES(regexp_properties),
    .name = "RegExp",
    .arity = 2,
    .call = regexp_call,
    .construct = regexp_construct,
    .instance_prototype = INTRINSIC_REGEXP_PROTOTYPE,
};
