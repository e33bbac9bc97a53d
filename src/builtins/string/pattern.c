/* The methods that take a pattern: an object with a method of its own for the job, or else a string. */
#include "builtins/regexp/regexp.h"
#include "builtins/regexp/substitution.h"
#include "builtins/string/methods.h"

/* Hands the job to the pattern, along with the receiver and `extra_count` more arguments. EMPTY if the
 * pattern has no method for it. */
static ALWAYS_INLINE Value delegate(Vm *vm, Args args, const char *name, Key symbol, uint32_t extra_count)
{
    if (!is_string(this_arg(args)) && !require_receiver(vm, this_arg(args), name))
        return THROWN;
    Value pattern = arg(args, 0);
    Value method = is_object(pattern) ? get_method(vm, pattern, symbol) : UNDEFINED;
    if (method == UNDEFINED || is_thrown(method))
        return method == UNDEFINED ? EMPTY : THROWN;
    return extra_count > 0 ? call2(vm, method, pattern, this_arg(args), arg(args, 1))
                           : call1(vm, method, pattern, this_arg(args));
}

static bool require_global_pattern(Vm *vm, Args args, const char *name)
{
    if (!require_receiver(vm, this_arg(args), name))
        return false;
    Answer regexp = is_object(arg(args, 0)) ? is_regexp(vm, arg(args, 0)) : ANSWER_NO;
    if (regexp != ANSWER_YES)
        return regexp == ANSWER_NO;
    Value flags = object_get(vm, as_object(arg(args, 0)), ATOM(flags));
    if (is_nullish(flags))
        flags = throw_type_error(
            vm, "The .flags property of the argument to String.prototype.%s cannot be null or undefined",
            name);
    String *letters = is_thrown(flags) ? NULL : to_string(vm, flags);
    if (!letters)
        return false;
    bool global = units_find(&vm->meter, string_units(letters), UNITS("g"), 0) >= 0;
    if (!global)
        throw_type_error(vm, "String.prototype.%s called with a non-global RegExp argument", name);
    return global;
}

/* Where the pattern has no method for the job, a RegExp is made of it that does. */
static Value delegate_to_regexp(Vm *vm, Args args, const char *name, Key symbol, Value flags)
{
    Value result = delegate(vm, args, name, symbol, 0);
    if (result != EMPTY)
        return result;
    Value string = string_or_thrown(to_string(vm, this_arg(args)));
    Value regexp = is_thrown(string) ? THROWN : regexp_create(vm, arg(args, 0), flags);
    return is_thrown(regexp) ? THROWN : invoke(vm, regexp, symbol, &string, 1);
}

/* String.prototype.match ( regexp ) */
static Value string_match(Vm *vm, Args args)
{
    return delegate_to_regexp(vm, args, "match", SYMBOL(match), UNDEFINED);
}

/* String.prototype.matchAll ( regexp ) */
static Value string_match_all(Vm *vm, Args args)
{
    if (!require_global_pattern(vm, args, "matchAll"))
        return THROWN;
    return delegate_to_regexp(vm, args, "matchAll", SYMBOL(matchAll),
                              string_value(string_from_unit(vm, 'g')));
}

/* String.prototype.search ( regexp ) */
static Value string_search(Vm *vm, Args args)
{
    return delegate_to_regexp(vm, args, "search", SYMBOL(search), UNDEFINED);
}

typedef struct Replacement {
    String *subject, *wanted;
    Value function; /* EMPTY if there is `text` */
    String *text;
    bool substitutes;
} Replacement;

static bool read_replacement(Vm *vm, Args args, Replacement *replacement)
{
    *replacement = (Replacement){ .subject = to_string(vm, this_arg(args)) };
    replacement->wanted = replacement->subject ? to_string(vm, arg(args, 0)) : NULL;
    if (!replacement->wanted)
        return false;
    if (is_callable(arg(args, 1))) {
        replacement->function = arg(args, 1);
        return true;
    }
    replacement->text = to_string(vm, arg(args, 1));
    if (!replacement->text)
        return false;
    replacement->substitutes = units_find(&vm->meter, string_units(replacement->text), UNITS("$"), 0) >= 0;
    return true;
}

static ALWAYS_INLINE bool append_replacement(StringBuilder *builder, const Replacement *replacement,
                                             uint32_t position)
{
    Vm *vm = builder->vm;
    if (replacement->substitutes) {
        Substitution match = { .subject = replacement->subject,
                               .matched = string_units(replacement->wanted),
                               .position = position };
        return append_substitution(builder, replacement->text, &match);
    }
    String *text = replacement->text;
    if (!text) {
        Value result = call3(vm, replacement->function, UNDEFINED, string_value(replacement->wanted),
                             int_value((int32_t)position), string_value(replacement->subject));
        text = is_thrown(result) ? NULL : to_string(vm, result);
    }
    if (text)
        builder_append_string(builder, text);
    return text != NULL;
}

static Value replace_matches(Vm *vm, Args args, const char *name, bool replaces_all)
{
    Value result = delegate(vm, args, name, SYMBOL(replace), 1);
    if (result != EMPTY)
        return result;
    Replacement replacement;
    if (!read_replacement(vm, args, &replacement))
        return THROWN;
    int32_t found = string_index_of(vm, replacement.subject, replacement.wanted, 0);
    if (found < 0)
        return string_value(replacement.subject);

    Units subject = string_units(replacement.subject);
    uint32_t length = replacement.wanted->length;
    StringBuilder builder = { .vm = vm };
    builder_reserve(
        &builder, (size_t)subject.length - length + (replacement.text ? replacement.text->length : 0), false);
    uint32_t done = 0, places[32] = { (uint32_t)found };
    for (uint32_t count = 1; count > 0 && !builder.too_long;) {
        for (uint32_t index = 0; index < count; index++) {
            spend_fuel(vm, 2 * (size_t)FUEL_PER_STEP);
            builder_append_units(&builder, units_slice(subject, done, places[index]));
            if (!append_replacement(&builder, &replacement, places[index]))
                return THROWN;
            done = places[index] + length;
        }
        if (!replaces_all)
            break;
        places[0] = done + 1;
        count = length == 0 ? done < subject.length
                            : units_find_several(&vm->meter, subject, string_units(replacement.wanted), done,
                                                 places, COUNT_OF(places));
    }
    builder_append_units(&builder, units_slice(subject, done, subject.length));
    return builder_finish(&builder);
}

/* String.prototype.replace ( searchValue, replaceValue ) */
static Value string_replace(Vm *vm, Args args)
{
    return replace_matches(vm, args, "replace", false);
}

/* String.prototype.replaceAll ( searchValue, replaceValue ) */
static Value string_replace_all(Vm *vm, Args args)
{
    return require_global_pattern(vm, args, "replaceAll") ? replace_matches(vm, args, "replaceAll", true)
                                                          : THROWN;
}

static Value split_into_units(Vm *vm, const String *string, uint32_t limit)
{
    uint32_t count = MIN(string->length, limit);
    Array *array = array_new(vm, count);
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, 2);
        array_push(vm, array, string_value(string_from_unit(vm, string_at(string, index))));
    }
    return object_value(array);
}

/* The first few ends are found before the array is made, so that most arrays are born at their size. */
static Value split_at(Vm *vm, String *string, Units separator, uint32_t limit)
{
    Units text = string_units(string);
    Array *array = NULL;
    for (uint32_t start = 0; limit > 0;) {
        uint32_t ends[32];
        uint32_t wanted = MIN(limit, (uint32_t)COUNT_OF(ends));
        uint32_t count = units_find_several(&vm->meter, text, separator, start, ends, wanted);
        limit -= count;
        if (count < wanted) {
            ends[count++] = text.length;
            limit = 0;
        }
        array = array ? array : array_new(vm, count);
        for (uint32_t index = 0; index < count; index++) {
            array_push(vm, array, string_value(string_slice(vm, string, start, ends[index])));
            start = ends[index] + separator.length;
        }
    }
    return object_value(array);
}

/* String.prototype.split ( separator, limit ) */
static Value string_split(Vm *vm, Args args)
{
    Value result = delegate(vm, args, "split", SYMBOL(split), 1);
    if (result != EMPTY)
        return result;
    String *string = to_string(vm, this_arg(args));
    uint32_t limit = UINT32_MAX;
    if (!string || (arg(args, 1) != UNDEFINED && !to_uint32(vm, arg(args, 1), &limit)))
        return THROWN;
    String *separator = to_string(vm, arg(args, 0));
    if (!separator)
        return THROWN;
    if (limit == 0 || arg(args, 0) == UNDEFINED)
        return object_value(array_from_values(vm, &(Value){ string_value(string) }, limit > 0));
    return separator->length > 0 ? split_at(vm, string, string_units(separator), limit)
                                 : split_into_units(vm, string, limit);
}

static const BuiltinProperty methods[] = {
    METHOD("match", string_match, 1),
    METHOD("matchAll", string_match_all, 1),
    METHOD("search", string_search, 1),
    METHOD("replace", string_replace, 2),
    METHOD("replaceAll", string_replace_all, 2),
    METHOD("split", string_split, 2),
};

const BuiltinObject string_pattern_methods = { .include = &string_search_methods, PROPERTIES(methods) };
