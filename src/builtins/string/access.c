/* The methods that give a part of a string. */
#include "builtins/string/methods.h"

/* The receiver and the first argument, which may be out of range. */
static ALWAYS_INLINE String *this_and_position(Vm *vm, Args args, const char *method, int32_t *position)
{
    String *string = this_string(vm, args, method);
    return string && to_position(vm, arg(args, 0), position) ? string : NULL;
}

static inline Value character_or(Vm *vm, const String *string, int32_t position, Value absent)
{
    if ((uint32_t)position >= string->length)
        return absent;
    return string_value(string_from_unit(vm, string_at(string, (uint32_t)position)));
}

/* String.prototype.at ( index ) */
static Value string_at_index(Vm *vm, Args args)
{
    int32_t position;
    String *string = this_and_position(vm, args, "at", &position);
    if (!string)
        return THROWN;
    return character_or(vm, string, position < 0 ? position + (int32_t)string->length : position, UNDEFINED);
}

/* String.prototype.charAt ( pos ) */
static Value string_char_at(Vm *vm, Args args)
{
    int32_t position;
    String *string = this_and_position(vm, args, "charAt", &position);
    return string ? character_or(vm, string, position, EMPTY_STRING) : THROWN;
}

/* String.prototype.charCodeAt ( pos ) */
static NOINLINE Value char_code_at_slowly(Vm *vm, Args args)
{
    int32_t position;
    String *string = this_and_position(vm, args, "charCodeAt", &position);
    if (!string)
        return THROWN;
    return (uint32_t)position < string->length ? int_value(string_at(string, (uint32_t)position)) : NAN_VALUE;
}

/* Scanners and hashes call this for each unit, so the usual case makes no call and needs no frame. */
static Value string_char_code_at(Vm *vm, Args args)
{
    if (likely(is_string(this_arg(args)) && is_int(arg(args, 0)))) {
        const String *string = as_string(this_arg(args));
        uint32_t index = (uint32_t)as_int(args.values[0]);
        if (likely(!(string->cell.flags & STRING_ROPE) && index < string->length))
            return int_value(string_at(string, index));
    }
    return char_code_at_slowly(vm, args);
}

/* String.prototype.codePointAt ( pos ) */
static Value string_code_point_at(Vm *vm, Args args)
{
    int32_t position;
    String *string = this_and_position(vm, args, "codePointAt", &position);
    if (!string)
        return THROWN;
    uint32_t index = (uint32_t)position;
    return index < string->length ? int_value((int32_t)units_next_code_point(string_units(string), &index))
                                  : UNDEFINED;
}

/* String.prototype.slice ( start, end ) */
static Value string_slice_method(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "slice");
    int64_t start;
    int64_t end;
    if (!string || !to_relative_index(vm, arg(args, 0), string->length, 0, &start) ||
        !to_relative_index(vm, arg(args, 1), string->length, string->length, &end))
        return THROWN;
    return string_value(string_slice(vm, string, (uint32_t)start, (uint32_t)MAX(start, end)));
}

/* String.prototype.substring ( start, end ) */
static Value string_substring(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "substring");
    uint32_t start;
    uint32_t end;
    if (!string || !to_clamped_position(vm, arg(args, 0), string->length, 0, &start) ||
        !to_clamped_position(vm, arg(args, 1), string->length, string->length, &end))
        return THROWN;
    return string_value(string_slice(vm, string, MIN(start, end), MAX(start, end)));
}

/* String.prototype.substr ( start, length ) */
static Value string_substr(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "substr");
    int64_t start;
    if (!string || !to_relative_index(vm, arg(args, 0), string->length, 0, &start))
        return THROWN;
    uint32_t rest = string->length - (uint32_t)start;
    uint32_t length;
    if (!to_clamped_position(vm, arg(args, 1), rest, rest, &length))
        return THROWN;
    return string_value(string_slice(vm, string, (uint32_t)start, (uint32_t)start + length));
}

/* String.prototype.trim ( ) */
static Value string_trim(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "trim");
    if (!string)
        return THROWN;
    Units rest = units_trim_start(vm, string_units(string));
    uint32_t start = string->length - rest.length;
    return string_value(string_slice(vm, string, start, start + units_trim_end(vm, rest).length));
}

/* String.prototype.trimStart ( ) */
static Value string_trim_start(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "trimStart");
    if (!string)
        return THROWN;
    uint32_t start = string->length - units_trim_start(vm, string_units(string)).length;
    return string_value(string_slice(vm, string, start, string->length));
}

/* String.prototype.trimEnd ( ) */
static Value string_trim_end(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "trimEnd");
    if (!string)
        return THROWN;
    return string_value(string_slice(vm, string, 0, units_trim_end(vm, string_units(string)).length));
}

static const BuiltinProperty methods[] = {
    METHOD("at", string_at_index, 1),
    METHOD("charAt", string_char_at, 1),
    METHOD("charCodeAt", string_char_code_at, 1),
    METHOD("codePointAt", string_code_point_at, 1),
    METHOD("slice", string_slice_method, 2),
    METHOD("substring", string_substring, 2),
    METHOD("substr", string_substr, 2),
    METHOD("trim", string_trim, 0),
    METHOD("trimStart", string_trim_start, 0),
    METHOD("trimEnd", string_trim_end, 0),
    ALIAS("trimLeft", "trimStart"),
    ALIAS("trimRight", "trimEnd"),
};

const BuiltinObject string_access_methods = { PROPERTIES(methods) };
