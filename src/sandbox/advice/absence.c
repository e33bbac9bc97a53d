/* Advice on a value that is null or undefined, or not iterable. */
#include "runtime/error_stack.h"
#include "sandbox/advice/suspect.h"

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
    if (is_plain_object(holder.value) && advice->subject.length > 0 &&
        advice->subject.data[advice->subject.length - 1] == ']')
        advise(advice, "It has no key \"%s\": to add one when it is missing, use `?\?=`.",
               describe_key(vm, key));
}

/* For null or undefined that came from a call of `callee`. */
static void advise_on_outcome(Advice *advice, Text callee)
{
    Text name = split_member(callee).name;
    if (is_among_words(name, "find findLast match exec get pop shift at"))
        advise(advice, "%.*s() gives that when it finds nothing: check first, or use `?.`.", (int)name.length,
               name.data);
    else if (texts_equal(name, TEXT("forEach")))
        advise(advice, "forEach() gives nothing: use map().");
}

static bool is_host_function(const Advice *advice, Text path)
{
    for (Text rest = advice->functions; rest.length > 0;) {
        spend_fuel(advice->vm, FUEL_PER_STEP);
        const char *comma = memchr(rest.data, ',', rest.length);
        Text name = { rest.data, comma ? (size_t)(comma - rest.data) : rest.length };
        if (texts_equal(name, path))
            return true;
        size_t skipped = MIN(name.length + sizeof ", " - 1, rest.length);
        rest = (Text){ rest.data + skipped, rest.length - skipped };
    }
    return false;
}

static bool gives_promise(Advice *advice, Text callee)
{
    return callee.length > 0 &&
           (is_host_function(advice, callee) ||
            find_declaration(advice->vm, advice->source, callee, advice->position).is_async);
}

/* False if the read isn't known. */
static bool advise_on_read(Advice *advice, Read read, Text holder)
{
    Vm *vm = advice->vm;
    if (!property_owner(vm, read.holder) || read.key == EMPTY)
        return false;
    if (peek_property(vm, read.holder, read.key) == EMPTY && !has_property(vm, read.holder, read.key))
        advise_on_absence(advice, suspect_of(advice, read.holder, holder), read.key);
    return true;
}

/* For a member that is null or undefined. `traced` may be unknown. */
static void advise_on_member(Advice *advice, Member member, Read traced)
{
    if (advise_of_semicolon(advice, member.object) || advise_on_read(advice, traced, member.object))
        return;
    if (gives_promise(advice, callee_of(member.object))) {
        const char *call = describe_source(advice->vm, member.object);
        advise(advice, "`%s` is a promise: `await` it first, in parentheses, as in `(await %s)`.", call,
               call);
    } else if (is_identifier(member.name) && text_after(advice->source, member.object).data[0] != '[') {
        Read read = { peek_global_path(advice, member.object), key_from_text(advice->vm, member.name) };
        advise_on_read(advice, read, member.object);
    }
}

static void advise_on_variable(Advice *advice, Text name, Read traced)
{
    Vm *vm = advice->vm;
    Declaration declaration = declaration_of(advice, name);
    Text callee = declaration.callee, path = declaration.path;
    Member origin = declaration.is_pattern ? (Member){ path, name } : split_member(path);
    if (texts_equal(name, TEXT("this"))) {
        advise(advice, "A method that is passed on loses its object: wrap the call in an arrow function.");
    } else if (origin.object.length > 0 && texts_equal(declaration.keyword, TEXT("const"))) {
        advise(advice, "It was read from `%s` on line %u.", describe_source(vm, origin.object),
               source_place(&vm->meter, advice->source, declaration.position).line);
        advise_on_member(advice, origin, traced);
    } else if (declaration.is_pattern && !declaration.is_awaited && gives_promise(advice, callee)) {
        advise(advice, "It is taken from a promise: put `await` before the call of `%s`.",
               describe_source(vm, callee));
    } else if (declaration.is_pattern && callee.length > 0) {
        advise(advice, "It is not in what `%s` gave: log or return that, to see what is.",
               describe_source(vm, callee));
    } else if (is_accumulator(vm, advice->source, name, advice->position)) {
        advise(advice, "The callback of reduce() must return it each time.");
    } else {
        advise_on_outcome(advice, callee);
    }
}

static void advise_on_origin(Advice *advice, Text expression, Read traced)
{
    Member member = split_member(expression);
    if (member.object.length > 0)
        advise_on_member(advice, member, traced);
    else if (is_identifier(expression))
        advise_on_variable(advice, expression, traced);
    else
        advise_on_outcome(advice, callee_of(expression));
}

void advise_on_nullish(Advice *advice)
{
    if (advice->subject.length == 0)
        return;
    advise_of_type(advice, suspect_of(advice, advice->error->culprit, advice->subject));
    advise_on_origin(advice, advice->subject, retrace_read(advice->vm, advice->error));
}

/* The builtins whose first argument is the one that must be a value, or iterable. */
static Text suspect_argument(Advice *advice)
{
    static const char takers[] =
        "Object.keys Object.values Object.entries Object.fromEntries Object.groupBy Object.hasOwn "
        "JSON.parse Array.from Map Set Map.groupBy Promise.all Promise.allSettled Promise.any Promise.race";
    return is_among_words(advice->callee, takers) ? first_argument(advice->vm, advice->source, advice->callee)
                                                  : NO_SUBJECT;
}

void advise_on_missing_argument(Advice *advice)
{
    Text argument = suspect_argument(advice);
    if (argument.length == 0 || is_among_words(argument, "undefined null"))
        return;
    advise(advice, "`%s` has no value.", describe_source(advice->vm, argument));
    advise_on_origin(advice, argument, (Read){});
}

/* ---- Iteration ---- */

void advise_on_iteration(Advice *advice)
{
    Value value = advice->error->culprit;
    if (is_nullish(value)) {
        (advice->subject.length > 0 ? advise_on_nullish : advise_on_missing_argument)(advice);
        return;
    }
    Text source = advice->subject.length > 0 ? advice->subject : suspect_argument(advice);
    if (is_among_words(split_member(advice->callee).object, "Promise") ||
        is_among_words(advice->callee, "Set")) {
        advise(advice, "`%s` takes one array: put the values in [ ], or `await` a promise of an array first.",
               describe_source(advice->vm, advice->callee));
        return;
    }
    Suspect suspect = suspect_of(advice, value, source.length > 0 ? source : TEXT("value"));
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
