/* The methods that look for one string in another. */
#include <math.h>

#include "builtins/regexp/regexp.h"
#include "builtins/string/methods.h"

typedef struct Search {
    Units text, wanted;
} Search;

static ALWAYS_INLINE bool read_wanted(Vm *vm, const String *text, Value wanted, Search *search)
{
    String *string = text ? to_string(vm, wanted) : NULL;
    if (string)
        *search = (Search){ string_units(text), string_units(string) };
    return string != NULL;
}

static bool refuse_regexp(Vm *vm, Value wanted, const char *method)
{
    Answer regexp = is_regexp(vm, wanted);
    if (regexp == ANSWER_YES)
        throw_type_error(vm, "First argument to String.prototype.%s must not be a regular expression",
                         method);
    return regexp == ANSWER_NO;
}

/* For the methods that refuse a regular expression. */
static ALWAYS_INLINE bool read_plain_search(Vm *vm, Args args, const char *method, Search *search)
{
    String *text = this_string(vm, args, method);
    if (text && is_object(arg(args, 0)) && !refuse_regexp(vm, arg(args, 0), method))
        return false;
    return read_wanted(vm, text, arg(args, 0), search);
}

/* String.prototype.indexOf ( searchString [ , position ] ) */
static Value string_index_of_method(Vm *vm, Args args)
{
    Search search;
    uint32_t start;
    if (!read_wanted(vm, this_string(vm, args, "indexOf"), arg(args, 0), &search) ||
        !to_clamped_position(vm, arg(args, 1), search.text.length, 0, &start))
        return THROWN;
    return int_value(units_find(&vm->meter, search.text, search.wanted, start));
}

/* String.prototype.lastIndexOf ( searchString [ , position ] ) */
static Value string_last_index_of(Vm *vm, Args args)
{
    Search search;
    double position;
    if (!read_wanted(vm, this_string(vm, args, "lastIndexOf"), arg(args, 0), &search) ||
        !to_number(vm, arg(args, 1), &position))
        return THROWN;
    uint32_t start =
        isnan(position) || position > search.text.length ? search.text.length : (uint32_t)MAX(position, 0);
    return int_value(units_find_last(&vm->meter, search.text, search.wanted, start));
}

/* String.prototype.includes ( searchString [ , position ] ) */
static Value string_includes(Vm *vm, Args args)
{
    Search search;
    uint32_t start;
    if (!read_plain_search(vm, args, "includes", &search) ||
        !to_clamped_position(vm, arg(args, 1), search.text.length, 0, &start))
        return THROWN;
    return boolean_value(units_find(&vm->meter, search.text, search.wanted, start) >= 0);
}

/* String.prototype.startsWith ( searchString [ , position ] ) */
static Value string_starts_with(Vm *vm, Args args)
{
    Search search;
    uint32_t start;
    if (!read_plain_search(vm, args, "startsWith", &search) ||
        !to_clamped_position(vm, arg(args, 1), search.text.length, 0, &start))
        return THROWN;
    uint32_t end = MIN(start + search.wanted.length, search.text.length);
    return boolean_value(units_equal(&vm->meter, units_slice(search.text, start, end), search.wanted));
}

/* String.prototype.endsWith ( searchString [ , endPosition ] ) */
static Value string_ends_with(Vm *vm, Args args)
{
    Search search;
    uint32_t end;
    if (!read_plain_search(vm, args, "endsWith", &search) ||
        !to_clamped_position(vm, arg(args, 1), search.text.length, search.text.length, &end))
        return THROWN;
    uint32_t start = end - MIN(search.wanted.length, end);
    return boolean_value(units_equal(&vm->meter, units_slice(search.text, start, end), search.wanted));
}

static const BuiltinProperty methods[] = {
    METHOD("indexOf", string_index_of_method, 1), METHOD("lastIndexOf", string_last_index_of, 1),
    METHOD("includes", string_includes, 1),       METHOD("startsWith", string_starts_with, 1),
    METHOD("endsWith", string_ends_with, 1),
};

const BuiltinObject string_search_methods = { .include = &string_access_methods, PROPERTIES(methods) };
