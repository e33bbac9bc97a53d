#include "sandbox/advice/suspect.h"

Suspect suspect_of(Advice *advice, Value value, Text source)
{
    return (Suspect){ value, source, describe_source(advice->vm, source) };
}

void advise_of_type(Advice *advice, Suspect suspect)
{
    advise(advice, "`%s` is %s.", suspect.written, sketch_value(advice->vm, suspect.value));
}

Declaration declaration_of(Advice *advice, Text expression)
{
    Declaration found = {};
    if (is_identifier(expression))
        found = find_declaration(advice->vm, advice->source, expression, advice->position);
    return found.position > advice->position ? (Declaration){} : found;
}

bool advise_of_semicolon(Advice *advice, Text expression)
{
    if (expression.length == 0 || !is_continued_by_accident(advice->source, expression))
        return false;
    advise(advice, "A line that starts with a bracket continues the one before: end that with a semicolon.");
    return true;
}

/* Suggests `written.middle.last`, where `middle` may be empty. */
static void suggest_path(Advice *advice, const char *written, Text middle, Text last)
{
    Vm *vm = advice->vm;
    advise(advice, "Did you mean `%s", written);
    const Text names[] = { middle, last };
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if (names[index].length > 0)
            buffer_format(advice->message, is_identifier(names[index]) ? ".%s" : "[\"%s\"]",
                          describe_source(vm, names[index]));
    }
    buffer_append_text(advice->message, TEXT("`?"));
}

bool advise_of_unfinished(Advice *advice, Suspect suspect)
{
    if (is_kind(suspect.value, KIND_PROMISE)) {
        advise(advice, "`%s` is a promise: an `await` is missing, as in `(await %s)`.", suspect.written,
               suspect.written);
        if (callee_of(suspect.source).length == 0 &&
            declaration_of(advice, suspect.source).callee.length == 0)
            advise(advice, "An array of promises needs `await Promise.all(array)`.");
        return true;
    }
    if (is_callable(suspect.value) && !is_constructor(suspect.value)) {
        advise(advice, "`%s` is a function: call it, as in `(await %s())`.", suspect.written,
               suspect.written);
        return true;
    }
    return false;
}

bool suggest_near_name(Advice *advice, Suspect suspect, Text name)
{
    Nearest nearest = { .wanted = name };
    nearest_among_properties(advice->vm, &nearest, property_owner(advice->vm, suspect.value));
    if (nearest.found.length > 0)
        suggest_path(advice, suspect.written, NO_SUBJECT, nearest.found);
    return nearest.found.length > 0;
}

bool suggest_member(Advice *advice, Suspect suspect, Key wanted, Text name)
{
    Key member = find_member(advice->vm, suspect.value, wanted);
    if (member != EMPTY)
        suggest_path(advice, suspect.written, key_text(advice->vm, member), name);
    return member != EMPTY;
}

bool is_array_value(Value value)
{
    return is_kind(value, KIND_ARRAY);
}

bool is_sequence(Value value)
{
    return is_array_value(value) || is_string(value);
}

bool is_plain_object(Value value)
{
    return is_kind(value, KIND_OBJECT) && !as_object(value)->shape->builtin;
}

bool is_map(Value value)
{
    return is_kind(value, KIND_MAP);
}

bool has_property(Vm *vm, Value value, Key key)
{
    if (key == ATOM(length) && is_sequence(value))
        return true;
    Descriptor descriptor;
    for (Object *link = property_owner(vm, value); link; link = link->shape->prototype) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (ordinary_get_own(vm, link, key, &descriptor))
            return descriptor.value == EMPTY || !is_nullish(descriptor.value);
    }
    return false;
}
