/* Advice on a name that is not defined. */
#include "runtime/error_stack.h"
#include "sandbox/advice/internal.h"

typedef struct Substitute {
    const char *names;
    const char *remedy;
    bool lists_functions;
} Substitute;

static const Substitute substitutes[] = {
    { "process Deno Bun",
      "This sandbox has no process, environment variables or arguments: use the globals and host functions "
      "that it is given, `console.log` to print, and `return` to end.",
      true },
    { "window self document navigator location history DOMParser alert confirm prompt",
      "This sandbox is not a browser and has no DOM. The global object is `globalThis`.", true },
    { "localStorage sessionStorage indexedDB",
      "This sandbox keeps nothing between runs: use a Map, or return what must be kept.", false },
    { "XMLHttpRequest WebSocket EventSource Request Response Headers FormData axios http https",
      "This sandbox has no network. Host functions take and give plain JSON.", true },
    { "fs os child_process __dirname __filename File FileReader", "This sandbox has no files or processes.",
      true },
    { "module exports", "A script is not a module: `return` its result.", false },
    { "Blob ReadableStream WritableStream TransformStream",
      "Use a string or a Uint8Array, with TextEncoder, TextDecoder or Buffer.", false },
    { "Worker SharedArrayBuffer Atomics WebAssembly",
      "This sandbox has no threads or WebAssembly. Host calls run in parallel under Promise.all.", false },
    { "requestAnimationFrame requestIdleCallback", "Use setTimeout(callback, 0).", false },
    { "sleep delay", "To wait, use `await new Promise((resolve) => setTimeout(resolve, ms))`.", false },
    { "Temporal", "Use Date and Intl.DateTimeFormat.", false },
    { "_ lodash moment dayjs z Papa",
      "No library is loaded unless the script imports it, and only the host's modules can be imported.",
      false },
    { "uuid uuidv4 nanoid", "Use crypto.randomUUID().", false },
    { "assert expect", "Use `if (!condition) throw new Error(message)`.", false },
    { "print echo puts", "Use console.log().", false },
    { "True False", "JavaScript writes `true` and `false`.", false },
    { "None nil NULL", "JavaScript writes `null`.", false },
    { "len", "Use `.length`, or `.size` of a Map or Set.", false },
    { "range", "Use a `for` loop, or Array.from({ length: n }, (_, i) => i).", false },
    { "str int float", "Use String(), Number() or Math.trunc().", false },
};

/* The dotted path to a function of that name among the host's objects. */
static bool find_nested(Vm *vm, Object *object, Key name, Buffer *path, int depth)
{
    enum {
        DEEPEST = 3,
        MOST_BRANCHES = 32
    };
    size_t length = path->length;
    for (uint32_t slot = 0, branches = 0; slot < object->shape->count && branches < MOST_BRANCHES; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = shape_key(object->shape, slot);
        if (!is_string(key) || (shape_attributes(object->shape, slot) & PROPERTY_BUILTIN) ||
            !is_kind(object->slots[slot], KIND_OBJECT))
            continue;
        branches++;
        Object *member = as_object(object->slots[slot]);
        buffer_format(path, "%s.", describe_key(vm, key));
        Value found = object_peek(vm, member, name);
        bool is_own = shape_find(member->shape, name) != NOT_FOUND;
        if ((is_own && found != EMPTY) || (depth < DEEPEST && find_nested(vm, member, name, path, depth + 1)))
            return true;
        path->length = length;
    }
    return false;
}

static bool advise_of_declaration(Advice *advice, Text name)
{
    Declaration declaration = find_declaration(advice->vm, advice->source, name, advice->position);
    if (declaration.keyword.length == 0)
        return false;
    uint32_t line = source_place(&advice->vm->meter, advice->source, declaration.position).line;
    if (is_among_words(declaration.keyword, "interface type"))
        advise(advice, "It is only a type (line %u), and types don't exist when the script runs.", line);
    else
        advise(advice,
               "Its declaration on line %u is inside another block or function: declare it outside, where "
               "both places can see it.",
               line);
    return true;
}

static bool advise_of_substitute(Advice *advice, Text name)
{
    for (const Substitute *substitute = substitutes; substitute < substitutes + COUNT_OF(substitutes);
         substitute++) {
        if (!is_among_words(name, substitute->names))
            continue;
        advise(advice, "%s", substitute->remedy);
        if (substitute->lists_functions)
            advise_of_functions(advice);
        return true;
    }
    return false;
}

/* `tools.list-issues()` reads as a subtraction. */
static bool advise_of_hyphen(Advice *advice, Text name)
{
    Text before = { advice->source.data, advice->position };
    if (before.length == 0 || before.data[--before.length] != '-')
        return false;
    Text first = split_member(before).name;
    Text whole = { first.data, first.length + 1 + name.length };
    if (first.length == 0 || advice->functions.length == 0 ||
        advice->position + name.length > advice->source.length ||
        !memmem(advice->functions.data, advice->functions.length, whole.data, whole.length))
        return false;
    advise(advice, "A name with a hyphen needs brackets: [\"%s\"].", describe_source(advice->vm, whole));
    return true;
}

static bool advise_of_near_name(Advice *advice, Text name, Object *global)
{
    Vm *vm = advice->vm;
    Buffer path = { .meter = &vm->meter };
    if (find_nested(vm, global, advice->error->culprit, &path, 1)) {
        buffer_append_text(&path, name);
        advise(advice, "Did you mean `%s`?", describe_source(vm, buffer_text(&path)));
        return true;
    }
    Nearest nearest = { .wanted = name };
    nearest_among_properties(vm, &nearest, global);
    nearest_among_variables(vm, &nearest, advice->source);
    if (nearest.found.length > 0)
        advise(advice, "Did you mean `%s`?", describe_source(vm, nearest.found));
    return nearest.found.length > 0;
}

void advise_on_name(Advice *advice)
{
    Vm *vm = advice->vm;
    Text name = key_text(vm, advice->error->culprit);
    Object *global = intrinsic(vm, INTRINSIC_GLOBAL);
    if (advise_of_hyphen(advice, name) || advise_of_declaration(advice, name) ||
        advise_of_substitute(advice, name) || advise_of_near_name(advice, name, global))
        return;
    Buffer names = { .meter = &vm->meter };
    if (list_names(vm, &names, global) > 0)
        advise(advice, "Beside the standard ones, the globals are: %s.", names.data);
    if (advice->functions.length > 0 && memchr(advice->functions.data, '.', advice->functions.length))
        advise_of_functions(advice);
}
