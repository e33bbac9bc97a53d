/* Advice on a call of what is no function. */
#include "sandbox/advice/suspect.h"

static bool is_set(Value value)
{
    return is_kind(value, KIND_SET);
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
    { is_string, "capitalize title", "Use text[0].toUpperCase() + text.slice(1)." },
    { is_string, "reverse", "Use [...text].reverse().join(\"\")." },
    { is_set, "push append", "Use add()." },
    { is_set, "includes contains", "Use has()." },
    { is_map, "includes contains containsKey", "Use has()." },
    { is_map, "put push add", "Use set(key, value)." },
    { is_date, "format strftime", "Use toISOString(), toLocaleDateString() or Intl.DateTimeFormat." },
    { is_date, "add addDays subtract", "Use setDate(date.getDate() + days)." },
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

/* What scripts expect of the builtin objects, from Node and elsewhere. */
static const struct {
    const char *owner, *names, *remedy;
} absentees[] = {
    { "crypto", "createHash hash",
      "This is Web Crypto: use Buffer.from(await crypto.subtle.digest(\"SHA-256\", "
      "Buffer.from(text))).toString(\"hex\")." },
    { "crypto", "createHmac",
      "This is Web Crypto: use `await crypto.subtle.sign(\"HMAC\", key, Buffer.from(text))`, with a key from "
      "`await crypto.subtle.importKey(\"raw\", Buffer.from(secret), { name: \"HMAC\", hash: \"SHA-256\" }, "
      "false, [\"sign\"])`." },
    { "crypto", "randomBytes randomInt randomFillSync",
      "This is Web Crypto: use crypto.getRandomValues(Buffer.alloc(size))." },
    { "Math", "sum average avg mean", "Use array.reduce((sum, x) => sum + x, 0)." },
    { "Math", "clamp", "Use Math.min(Math.max(x, lowest), highest)." },
    { "console", "print write", "Use console.log()." },
    { "performance", "mark measure", "Use performance.now()." },
    { "JSON", "dumps loads", "Use JSON.stringify() or JSON.parse()." },
};

static bool advise_of_absentee(Advice *advice, Member member)
{
    for (size_t index = 0; index < COUNT_OF(absentees); index++) {
        if (is_among_words(member.object, absentees[index].owner) &&
            is_among_words(member.name, absentees[index].names)) {
            advise(advice, "%s", absentees[index].remedy);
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
    else if (is_array_value(receiver.value) && is_method_of(vm, INTRINSIC_STRING_PROTOTYPE, key))
        advise(advice, "That is a method of strings: take one element, or use map() or join().");
    else
        return is_method_of(vm, INTRINSIC_ARRAY_PROTOTYPE, key) &&
               advise_of_array_method(advice, receiver, name);
    return true;
}

void advise_on_call(Advice *advice)
{
    Vm *vm = advice->vm;
    Member member = split_member(advice->subject);
    Key key = member.object.length > 0 ? key_from_text(vm, member.name) : EMPTY;
    if (advise_of_semicolon(advice, advice->subject))
        return;
    if (key == EMPTY || !property_owner(vm, advice->error->culprit)) {
        Value callee = peek_global_path(advice, advice->subject);
        if (callee != EMPTY)
            advise_of_type(advice, suspect_of(advice, callee, advice->subject));
        return;
    }
    if (advise_of_absentee(advice, member))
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
