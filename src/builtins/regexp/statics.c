/* RegExp.escape, and the legacy properties that describe the last match, such as RegExp.$1. */
#include "builtins/regexp/internal.h"
#include "unicode/identifier.h"

static void append_hex_escape(StringBuilder *builder, uint32_t unit)
{
    builder_append_ascii(builder, unit <= 0xFF ? "\\x" : "\\u");
    for (int shift = unit <= 0xFF ? 4 : 12; shift >= 0; shift -= 4)
        builder_append_code_point(builder, (uint32_t)"0123456789abcdef"[unit >> shift & 15]);
}

static void append_escaped(StringBuilder *builder, uint32_t code_point, bool first)
{
    bool printable = code_point > ' ' && code_point < 0x7F;
    if (printable && strchr("^$\\.*+?()[]{}|/", (int)code_point)) {
        builder_append_ascii(builder, "\\");
        builder_append_code_point(builder, code_point);
    } else if (code_point >= '\t' && code_point <= '\r') {
        builder_append_ascii(builder, (char[]){ '\\', "tnvfr"[code_point - '\t'], 0 });
    } else if ((first && digit_value(code_point) < 36) || unicode_is_space(code_point) ||
               is_surrogate(code_point) || (printable && strchr(",-=<>#&!%:;@~'`\"", (int)code_point))) {
        append_hex_escape(builder, code_point);
    } else {
        builder_append_code_point(builder, code_point);
    }
}

/* RegExp.escape ( S ) */
static Value regexp_escape(Vm *vm, Args args)
{
    if (!is_string(arg(args, 0)))
        return throw_type_error(vm, "input argument must be a string");
    Units text = string_units(flat_string(vm, arg(args, 0)));
    StringBuilder builder = { .vm = vm };
    for (uint32_t at = 0; at < text.length;) {
        spend_fuel(vm, (size_t)2 * FUEL_PER_STEP);
        bool first = at == 0;
        append_escaped(&builder, units_next_code_point(text, &at), first);
    }
    return builder_finish(&builder);
}

static RegExpState *legacy_state(Vm *vm, Args args)
{
    if (this_arg(args) == object_value(intrinsic(vm, INTRINSIC_REGEXP)))
        return regexp_state(vm);
    throw_type_error(vm, "The legacy properties of RegExp can be used only on RegExp itself");
    return NULL;
}

/* Repeats the last match, and gives a part of it, or the empty string. */
static Value legacy_part(Vm *vm, Args args, Value (*part)(Vm *vm, const Match *match))
{
    RegExpState *state = legacy_state(vm, args);
    if (!state || !state->last_pattern)
        return state ? EMPTY_STRING : THROWN;
    Match match;
    match_start(vm, &match, state->last_pattern, state->last_subject);
    regex_match(&vm->meter, match.pattern->regex, string_units(match.subject), state->last_start, true,
                match.slots);
    Value text = part(vm, &match);
    return text == UNDEFINED ? EMPTY_STRING : text;
}

static Value capture_if_any(Vm *vm, const Match *match, uint32_t group)
{
    return group > 0 && group < match->pattern->regex->group_count ? match_capture(vm, match, group)
                                                                   : UNDEFINED;
}

#define LEGACY_GETTER(name, expression)                \
    static Value name##_of(Vm *vm, const Match *match) \
    {                                                  \
        return expression;                             \
    }                                                  \
    static Value get_##name(Vm *vm, Args args)         \
    {                                                  \
        return legacy_part(vm, args, name##_of);       \
    }

LEGACY_GETTER(last_match, match_capture(vm, match, 0))
LEGACY_GETTER(last_paren, capture_if_any(vm, match, match->pattern->regex->group_count - 1))
LEGACY_GETTER(left_context, string_value(string_slice(vm, match->subject, 0, match->slots[0])))
LEGACY_GETTER(right_context,
              string_value(string_slice(vm, match->subject, match->slots[1], match->subject->length)))
LEGACY_GETTER(paren_1, capture_if_any(vm, match, 1))
LEGACY_GETTER(paren_2, capture_if_any(vm, match, 2))
LEGACY_GETTER(paren_3, capture_if_any(vm, match, 3))
LEGACY_GETTER(paren_4, capture_if_any(vm, match, 4))
LEGACY_GETTER(paren_5, capture_if_any(vm, match, 5))
LEGACY_GETTER(paren_6, capture_if_any(vm, match, 6))
LEGACY_GETTER(paren_7, capture_if_any(vm, match, 7))
LEGACY_GETTER(paren_8, capture_if_any(vm, match, 8))
LEGACY_GETTER(paren_9, capture_if_any(vm, match, 9))

static Value get_input(Vm *vm, Args args)
{
    RegExpState *state = legacy_state(vm, args);
    if (!state)
        return THROWN;
    return state->legacy_input ? string_value(state->legacy_input) : EMPTY_STRING;
}

static Value set_input(Vm *vm, Args args)
{
    RegExpState *state = legacy_state(vm, args);
    String *input = state ? to_string(vm, arg(args, 0)) : NULL;
    if (!input)
        return THROWN;
    state->legacy_input = input;
    return UNDEFINED;
}

static const BuiltinProperty static_properties[] = {
    ACCESSOR("input", get_input, set_input),
    ACCESSOR("$_", get_input, set_input),
    GETTER("lastMatch", get_last_match),
    GETTER("$&", get_last_match),
    GETTER("lastParen", get_last_paren),
    GETTER("$+", get_last_paren),
    GETTER("leftContext", get_left_context),
    GETTER("$`", get_left_context),
    GETTER("rightContext", get_right_context),
    GETTER("$'", get_right_context),
    GETTER("$1", get_paren_1),
    GETTER("$2", get_paren_2),
    GETTER("$3", get_paren_3),
    GETTER("$4", get_paren_4),
    GETTER("$5", get_paren_5),
    GETTER("$6", get_paren_6),
    GETTER("$7", get_paren_7),
    GETTER("$8", get_paren_8),
    GETTER("$9", get_paren_9),
    METHOD("escape", regexp_escape, 1),
};

const BuiltinObject regexp_statics = { PROPERTIES(static_properties) };
