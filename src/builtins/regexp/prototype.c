/* RegExp.prototype: its table, and the members that describe a RegExp. */
#include "builtins/regexp/internal.h"
#include "unicode/identifier.h"

static const char flag_letters[] = REGEX_FLAG_LETTERS;

enum {
    FLAG_COUNT = sizeof flag_letters - 1
};

static String *flags_text(Vm *vm, unsigned flags)
{
    char text[FLAG_COUNT];
    uint32_t length = 0;
    for (unsigned flag = 0; flag < FLAG_COUNT; flag++) {
        if (flags >> flag & 1)
            text[length++] = flag_letters[flag];
    }
    return string_from_units(vm, (Units){ text, length, false });
}

/* What a getter gives for a receiver that is no RegExp. */
static Value without_pattern(Vm *vm, Value receiver, const char *name, Value for_prototype)
{
    if (receiver == object_value(intrinsic(vm, INTRINSIC_REGEXP_PROTOTYPE)))
        return for_prototype;
    return throw_type_error(vm, "RegExp.prototype.%s getter called on non-RegExp object", name);
}

#define FLAG_GETTER(function, name, flag)                                         \
    static Value function(Vm *vm, Args args)                                      \
    {                                                                             \
        if (!is_kind(this_arg(args), KIND_REGEXP))                                \
            return without_pattern(vm, this_arg(args), name, UNDEFINED);          \
        return boolean_value(as_regexp(this_arg(args))->pattern->flags & (flag)); \
    }

FLAG_GETTER(get_has_indices, "hasIndices", REGEX_HAS_INDICES)
FLAG_GETTER(get_global, "global", REGEX_GLOBAL)
FLAG_GETTER(get_ignore_case, "ignoreCase", REGEX_IGNORE_CASE)
FLAG_GETTER(get_multiline, "multiline", REGEX_MULTILINE)
FLAG_GETTER(get_dot_all, "dotAll", REGEX_DOT_ALL)
FLAG_GETTER(get_unicode, "unicode", REGEX_UNICODE)
FLAG_GETTER(get_unicode_sets, "unicodeSets", REGEX_UNICODE_SETS)
FLAG_GETTER(get_sticky, "sticky", REGEX_STICKY)

/* get RegExp.prototype.flags */
static Value get_flags(Vm *vm, Args args)
{
    Value receiver = this_arg(args);
    if (as_plain_regexp(vm, receiver))
        return string_value(flags_text(vm, as_regexp(receiver)->pattern->flags));
    if (!is_object(receiver))
        return throw_type_error(vm, "RegExp.prototype.flags getter called on non-object %s",
                                describe_value(vm, receiver));
    const Key keys[FLAG_COUNT] = { ATOM(hasIndices), ATOM(global),  ATOM(ignoreCase),  ATOM(multiline),
                                   ATOM(dotAll),     ATOM(unicode), ATOM(unicodeSets), ATOM(sticky) };
    unsigned flags = 0;
    for (unsigned flag = 0; flag < FLAG_COUNT; flag++) {
        Value value = object_get(vm, as_object(receiver), keys[flag]);
        if (is_thrown(value))
            return THROWN;
        flags |= (unsigned)to_boolean(value) << flag;
    }
    return string_value(flags_text(vm, flags));
}

static String *get_as_string(Vm *vm, Object *object, Key key)
{
    Value value = object_get(vm, object, key);
    return is_thrown(value) ? NULL : to_string(vm, value);
}

String *regexp_read_flags(Vm *vm, Object *regexp, unsigned *flags)
{
    String *text = get_as_string(vm, regexp, ATOM(flags));
    *flags = 0;
    for (unsigned flag = 0; text && flag < FLAG_COUNT; flag++)
        *flags |=
            (unsigned)(string_index_of(vm, text, string_from_unit(vm, (uint16_t)flag_letters[flag]), 0) >= 0)
            << flag;
    return text;
}

/* EscapeRegExpPattern. */
static void append_source(StringBuilder *builder, const String *source)
{
    if (source->length == 0)
        builder_append_ascii(builder, "(?:)");
    bool in_class = false;
    bool escaped = false;
    for (uint32_t at = 0; at < source->length; at++) {
        spend_fuel(builder->vm, FUEL_PER_STEP);
        uint16_t unit = string_at(source, at);
        bool ends_line = unicode_is_line_terminator(unit);
        if (!escaped && (ends_line || (unit == '/' && !in_class)))
            builder_append_ascii(builder, "\\");
        if (unit > 0xFF && ends_line)
            builder_append_ascii(builder, unit == 0x2028 ? "u2028" : "u2029");
        else if (ends_line)
            builder_append_ascii(builder, unit == '\n' ? "n" : "r");
        else
            builder_append_code_point(builder, unit);
        if (!escaped && (unit == '[' || unit == ']'))
            in_class = unit == '[';
        escaped = !escaped && unit == '\\';
    }
}

/* get RegExp.prototype.source */
static Value get_source(Vm *vm, Args args)
{
    if (!is_kind(this_arg(args), KIND_REGEXP))
        return without_pattern(vm, this_arg(args), "source", string_value(string_from_ascii(vm, "(?:)")));
    StringBuilder builder = { .vm = vm };
    append_source(&builder, as_regexp(this_arg(args))->pattern->source);
    return builder_finish(&builder);
}

Value regexp_text(Vm *vm, const RegExp *regexp)
{
    StringBuilder builder = { .vm = vm };
    builder_append_ascii(&builder, "/");
    append_source(&builder, regexp->pattern->source);
    builder_append_ascii(&builder, "/");
    builder_append_string(&builder, flags_text(vm, regexp->pattern->flags));
    return builder_finish(&builder);
}

/* RegExp.prototype.toString ( ) */
static Value regexp_to_string(Vm *vm, Args args)
{
    if (!is_object(this_arg(args)))
        return throw_incompatible_receiver(vm, "RegExp.prototype.toString", this_arg(args));
    const Key parts[] = { ATOM(source), ATOM(flags) };
    StringBuilder builder = { .vm = vm };
    for (size_t at = 0; at < COUNT_OF(parts); at++) {
        String *part = get_as_string(vm, as_object(this_arg(args)), parts[at]);
        if (!part)
            return THROWN;
        builder_append_ascii(&builder, "/");
        builder_append_string(&builder, part);
    }
    return builder_finish(&builder);
}

/* RegExp.prototype.compile ( pattern, flags ) */
static Value regexp_compile(Vm *vm, Args args)
{
    Value receiver = this_arg(args);
    if (!is_kind(receiver, KIND_REGEXP) || (as_object(receiver)->cell.flags & REGEXP_DERIVED))
        return throw_incompatible_receiver(vm, "RegExp.prototype.compile", receiver);
    Value source = arg(args, 0);
    bool copying = is_kind(source, KIND_REGEXP);
    if (copying && arg(args, 1) != UNDEFINED)
        return throw_type_error(vm, "Cannot supply flags when constructing one RegExp from another");
    Pattern *pattern = copying ? as_regexp(source)->pattern : pattern_from_values(vm, source, arg(args, 1));
    if (!pattern)
        return THROWN;
    as_regexp(receiver)->pattern = pattern;
    return regexp_set_last_index(vm, as_object(receiver), 0) ? receiver : THROWN;
}

static const BuiltinProperty prototype_properties[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_REGEXP, PROPERTY_HIDDEN),
    METHOD("exec", regexp_prototype_exec, 1),
    GETTER("dotAll", get_dot_all),
    GETTER("flags", get_flags),
    GETTER("global", get_global),
    GETTER("hasIndices", get_has_indices),
    GETTER("ignoreCase", get_ignore_case),
    GETTER("multiline", get_multiline),
    GETTER("source", get_source),
    GETTER("sticky", get_sticky),
    GETTER("unicode", get_unicode),
    GETTER("unicodeSets", get_unicode_sets),
    METHOD("compile", regexp_compile, 2),
    METHOD("toString", regexp_to_string, 0),
    METHOD("test", regexp_prototype_test, 1),
    SYMBOL_METHOD(match, regexp_prototype_match, 1, PROPERTY_HIDDEN),
    SYMBOL_METHOD(matchAll, regexp_prototype_match_all, 1, PROPERTY_HIDDEN),
    SYMBOL_METHOD(replace, regexp_prototype_replace, 2, PROPERTY_HIDDEN),
    SYMBOL_METHOD(search, regexp_prototype_search, 1, PROPERTY_HIDDEN),
    SYMBOL_METHOD(split, regexp_prototype_split, 2, PROPERTY_HIDDEN),
};

const BuiltinObject regexp_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_REGEXP,
    PROPERTIES(prototype_properties),
};
