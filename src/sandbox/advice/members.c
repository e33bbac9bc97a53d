/* Advice on a value that is not what the script took it for: it lacks a method or a property, or isn't
 * iterable. */
#include "sandbox/advice/internal.h"

/* A value, and how the script wrote it. */
typedef struct Suspect {
    Value value;
    Text source;
    const char *written;
} Suspect;

static Suspect suspect_of(Advice *advice, Value value, Text source)
{
    return (Suspect){ value, source, describe_source(advice->vm, source) };
}

static void advise_of_type(Advice *advice, Suspect suspect)
{
    advise(advice, "`%s` is %s.", suspect.written, sketch_value(advice->vm, suspect.value));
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

/* For a promise that was not awaited, or a function that was not called. */
static bool advise_of_unfinished(Advice *advice, Suspect suspect)
{
    if (is_kind(suspect.value, KIND_PROMISE)) {
        advise(advice, "`%s` is a promise: an `await` is missing, as in `(await %s)`.", suspect.written,
               suspect.written);
        if (callee_of(suspect.source).length == 0)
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

static bool suggest_near_name(Advice *advice, Suspect suspect, Text name)
{
    Nearest nearest = { .wanted = name };
    nearest_among_properties(advice->vm, &nearest, property_owner(advice->vm, suspect.value));
    if (nearest.found.length > 0)
        suggest_path(advice, suspect.written, NO_SUBJECT, nearest.found);
    return nearest.found.length > 0;
}

/* Suggests the member that is an array, or if `wanted` isn't EMPTY, the one that has that key. */
static bool suggest_member(Advice *advice, Suspect suspect, Key wanted, Text name)
{
    Key member = find_member(advice->vm, suspect.value, wanted);
    if (member != EMPTY)
        suggest_path(advice, suspect.written, key_text(advice->vm, member), name);
    return member != EMPTY;
}

/* ---- Methods ---- */

static bool is_array_value(Value value)
{
    return is_kind(value, KIND_ARRAY);
}

static bool is_sequence(Value value)
{
    return is_array_value(value) || is_string(value);
}

static bool is_plain_object(Value value)
{
    return is_kind(value, KIND_OBJECT) && !as_object(value)->shape->builtin;
}

static bool is_set(Value value)
{
    return is_kind(value, KIND_SET);
}

static bool is_map(Value value)
{
    return is_kind(value, KIND_MAP);
}

static bool is_date(Value value)
{
    return is_kind(value, KIND_DATE);
}

static bool is_anything(UNUSED Value value)
{
    return true;
}

/* Methods that other languages, libraries and types have. */
static const struct {
    bool (*applies)(Value receiver);
    const char *names, *remedy;
} substitutes[] = {
    { is_sequence, "contains has", "Use includes()." },
    { is_sequence, "size len count isEmpty", "Use `.length`." },
    { is_sequence, "first last get", "Use at(0) for the first, and at(-1) for the last." },
    { is_array_value, "append add extend", "Use push()." },
    { is_array_value, "remove delete where", "Use filter() or splice()." },
    { is_array_value, "flatten", "Use flat()." },
    { is_array_value, "sum average mean", "Use reduce((sum, x) => sum + x, 0)." },
    { is_array_value, "max min", "Use Math.max(...array) or Math.min(...array)." },
    { is_array_value, "group groupBy groupByToMap",
      "Use Object.groupBy(array, callback) or Map.groupBy(array, callback)." },
    { is_array_value, "sortBy orderBy sorted", "Use toSorted((a, b) => a.key - b.key)." },
    { is_array_value, "unique uniq distinct", "Use [...new Set(array)]." },
    { is_array_value, "then catch finally", "For an array of promises, use `await Promise.all(array)`." },
    { is_string, "strip lstrip rstrip", "Use trim(), trimStart() or trimEnd()." },
    { is_string, "upper lower", "Use toUpperCase() or toLowerCase()." },
    { is_set, "push append", "Use add()." },
    { is_set, "includes contains", "Use has()." },
    { is_map, "includes contains containsKey", "Use has()." },
    { is_map, "put push add", "Use set(key, value)." },
    { is_date, "format strftime", "Use toISOString(), toLocaleDateString() or Intl.DateTimeFormat." },
    { is_plain_object, "keys values entries items",
      "Use Object.keys(object), Object.values(object) or Object.entries(object)." },
    { is_anything, "json text", "The results of host functions are already parsed: use the value as it is." },
    { is_anything, "then catch finally",
      "It is not a promise: use the value as it is, and `try` and `catch` for errors." },
};

static bool advise_of_substitute(Advice *advice, Value receiver, Text name)
{
    for (size_t index = 0; index < COUNT_OF(substitutes); index++) {
        if (substitutes[index].applies(receiver) && is_among_words(name, substitutes[index].names)) {
            advise(advice, "%s", substitutes[index].remedy);
            return true;
        }
    }
    return false;
}

static bool is_method_of(Vm *vm, Intrinsic prototype, Key key)
{
    Value method = object_peek(vm, intrinsic(vm, prototype), key);
    return method != EMPTY && is_callable(method);
}

static bool advise_of_array_method(Advice *advice, Suspect receiver, Text name)
{
    const char *written = receiver.written;
    if (is_string(receiver.value))
        advise(advice, "That is a method of arrays: use JSON.parse(%s) if it is JSON text, or split it.",
               written);
    else if (peek_property(advice->vm, receiver.value, SYMBOL(iterator)) != EMPTY)
        advise(advice, "That is a method of arrays: make one with [...%s].", written);
    else if (suggest_member(advice, receiver, EMPTY, name))
        return true;
    else if (is_plain_object(receiver.value))
        advise(advice, "That is a method of arrays: use Object.values(%s) or Object.entries(%s).", written,
               written);
    else
        return false;
    return true;
}

/* For a method that belongs to another type. */
static bool advise_of_conversion(Advice *advice, Suspect receiver, Text name, Key key)
{
    Vm *vm = advice->vm;
    bool is_primitive = !is_object(receiver.value);
    if (is_primitive && is_method_of(vm, INTRINSIC_DATE_PROTOTYPE, key))
        advise(advice, "That is a method of dates: use new Date(%s).", receiver.written);
    else if (is_primitive && is_method_of(vm, INTRINSIC_NUMBER_PROTOTYPE, key))
        advise(advice, "That is a method of numbers: use Number(%s).", receiver.written);
    else if (is_primitive && is_method_of(vm, INTRINSIC_STRING_PROTOTYPE, key))
        advise(advice, "That is a method of strings: use String(%s).", receiver.written);
    else
        return is_method_of(vm, INTRINSIC_ARRAY_PROTOTYPE, key) &&
               advise_of_array_method(advice, receiver, name);
    return true;
}

/* Whether the value has the property at all, be it an accessor. */
static bool has_property(Vm *vm, Value value, Key key)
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

void advise_on_call(Advice *advice)
{
    Vm *vm = advice->vm;
    Member member = split_member(advice->subject);
    Key key = member.object.length > 0 ? key_from_text(vm, member.name) : EMPTY;
    if (key == EMPTY || !property_owner(vm, advice->error->culprit))
        return;
    Suspect receiver = suspect_of(advice, advice->error->culprit, member.object);
    if (has_property(vm, receiver.value, key)) {
        Value value = peek_property(vm, receiver.value, key);
        if (value != EMPTY && is_object(value))
            advise_of_type(advice, suspect_of(advice, value, advice->subject));
        else
            advise(advice, "It is a property: leave out the parentheses.");
        return;
    }
    bool is_promise_method = is_among_words(member.name, "then catch finally");
    if (is_kind(receiver.value, KIND_PROMISE) && !is_promise_method && advise_of_unfinished(advice, receiver))
        return;
    if (is_callable(receiver.value) &&
        (suggest_near_name(advice, receiver, member.name) || advise_of_unfinished(advice, receiver)))
        return;
    if (!is_object(receiver.value) || !as_object(receiver.value)->shape->builtin)
        advise_of_type(advice, receiver);
    if (!advise_of_substitute(advice, receiver.value, member.name) &&
        !advise_of_conversion(advice, receiver, member.name, key))
        suggest_near_name(advice, receiver, member.name);
}

/* ---- Null and undefined ---- */

/* For a property that `holder` lacks. */
static void advise_on_absence(Advice *advice, Suspect holder, Key key)
{
    Vm *vm = advice->vm;
    if (advise_of_unfinished(advice, holder))
        return;
    advise_of_type(advice, holder);
    if (is_symbol(key))
        return;
    Text name = key_text(vm, key);
    if (is_map(holder.value))
        advise(advice, "Read its entries with get().");
    else if (is_index_key(key))
        suggest_member(advice, holder, EMPTY, NO_SUBJECT);
    else if (!suggest_near_name(advice, holder, name) && !suggest_member(advice, holder, key, name) &&
             is_string(holder.value))
        advise(advice, "If it is JSON text, use JSON.parse(%s).", holder.written);
}

/* For null or undefined that came from a call of `callee`. */
static void advise_on_outcome(Advice *advice, Text callee)
{
    Text name = split_member(callee).name;
    if (is_among_words(name, "find findLast match exec get pop shift at"))
        advise(advice, "%.*s() gives that when it finds nothing: check first, or use `?.`.", (int)name.length,
               name.data);
    else if (text_equals(name, TEXT("forEach")))
        advise(advice, "forEach() gives nothing: use map().");
}

/* Whether a dotted name is a function that the host gave. */
static bool is_host_function(Vm *vm, Text path)
{
    Text root = path;
    for (Member member; (member = split_member(root)).object.length > 0;)
        root = member.object;
    const Shape *globals = intrinsic(vm, INTRINSIC_GLOBAL)->shape;
    int32_t slot = shape_find(globals, key_from_text(vm, root));
    return slot != NOT_FOUND && !(shape_attributes(globals, (uint32_t)slot) & PROPERTY_BUILTIN);
}

static void advise_on_variable(Advice *advice)
{
    Vm *vm = advice->vm;
    Declaration declaration = find_declaration(vm, advice->source, advice->subject, advice->position);
    Text callee = declaration.callee;
    if (callee.length == 0 || declaration.position > advice->position)
        return;
    if (declaration.is_pattern && !declaration.is_awaited &&
        (is_host_function(vm, callee) ||
         find_declaration(vm, advice->source, callee, advice->position).is_async))
        advise(advice, "It is taken from a promise: put `await` before the call of `%s`.",
               describe_source(vm, callee));
    else if (!declaration.is_pattern)
        advise_on_outcome(advice, callee);
}

void advise_on_nullish(Advice *advice)
{
    Vm *vm = advice->vm;
    if (advice->subject.length == 0)
        return;
    advise_of_type(advice, suspect_of(advice, advice->error->culprit, advice->subject));
    Member member = split_member(advice->subject);
    Read read = retrace_read(vm, advice->error);
    if (member.object.length > 0 && property_owner(vm, read.holder)) {
        if (peek_property(vm, read.holder, read.key) == EMPTY && !has_property(vm, read.holder, read.key))
            advise_on_absence(advice, suspect_of(advice, read.holder, member.object), read.key);
    } else if (is_identifier(advice->subject)) {
        advise_on_variable(advice);
    } else {
        advise_on_outcome(advice, callee_of(advice->subject));
    }
}

/* ---- Iteration ---- */

void advise_on_iteration(Advice *advice)
{
    Value value = advice->error->culprit;
    if (is_nullish(value)) {
        advise_on_nullish(advice);
        return;
    }
    Suspect suspect = suspect_of(advice, value, advice->subject.length > 0 ? advice->subject : TEXT("value"));
    if (advise_of_unfinished(advice, suspect))
        return;
    if (peek_property(advice->vm, value, SYMBOL(asyncIterator)) != EMPTY) {
        advise(advice, "It is an async iterable: use `for await` or `await Array.fromAsync(%s)`.",
               suspect.written);
        return;
    }
    advise_of_type(advice, suspect);
    if (is_plain_object(value) && !suggest_member(advice, suspect, EMPTY, NO_SUBJECT))
        advise(advice, "Use Object.entries(%s) or Object.values(%s).", suspect.written, suspect.written);
}
