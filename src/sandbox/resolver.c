/* Names are looked up as Node looks for files, in a hash table that a run fills when it first loads a module.
 */
#include "sandbox/resolver.h"

#include "sandbox/manifest.h"
#include "sandbox/run.h"

enum {
    LONGEST_SPECIFIER = 4096,
};

typedef struct Registry {
    size_t mask;
    Registered slots[];
} Registry;

static Registered *slot_for(Registry *registry, Text name, uint32_t hash)
{
    for (size_t index = hash;; index++) {
        Registered *slot = &registry->slots[index & registry->mask];
        const cordon_module *module = slot->module;
        if (!module || (module->name_hash == hash && module->name.length == name.length &&
                        !memcmp(module->name.data, name.data, name.length)))
            return slot;
    }
}

static Registry *registry_of(Run *run)
{
    if (run->registry)
        return run->registry;
    size_t capacity = 2;
    while (capacity <= run->options.module_count + run->options.module_count / 4)
        capacity *= 2;
    Registry *registry =
        meter_allocate_scanned(&run->vm->meter, sizeof *registry + capacity * sizeof(Registered));
    registry->mask = capacity - 1;
    for (size_t index = 0; index < run->options.module_count; index++) {
        spend_fuel(run->vm, FUEL_PER_STEP);
        cordon_module *module = run->options.modules[index];
        slot_for(registry, module->name, module->name_hash)->module = module;
    }
    return run->registry = registry;
}

/* Looks for the first `length` bytes of `stem`, followed by `suffix`. */
static Registered *find_with_suffix(Run *run, Text stem, size_t length, const char *suffix)
{
    char storage[256];
    Buffer name = BUFFER_ON(&run->vm->meter, storage);
    buffer_append(&name, stem.data, length);
    suffix += length == 0 && suffix[0] == '/';
    buffer_append(&name, suffix, strlen(suffix));
    spend_fuel(run->vm, FUEL_PER_STEP + name.length);
    Registered *slot = slot_for(registry_of(run), buffer_text(&name), module_name_hash(buffer_text(&name)));
    return slot->module ? slot : NULL;
}

static const char *const suffixes[] = { "",          ".js",        ".json",     ".ts",
                                        ".mjs",      ".cjs",       "/index.js", "/index.json",
                                        "/index.ts", "/index.mjs", "/index.cjs" };
enum {
    FIRST_INDEX_SUFFIX = 6
};

static Registered *find_among(Run *run, Text name, size_t suffix_count)
{
    for (size_t index = 0; index < suffix_count; index++) {
        Registered *found = find_with_suffix(run, name, name.length, suffixes[index]);
        if (found)
            return found;
    }
    return NULL;
}

/* What a manifest points to, which leads no further. */
static Registered *find_target(Run *run, Text name)
{
    Registered *found = find_among(run, name, COUNT_OF(suffixes));
    /* TypeScript sources name each other by the files that they will be compiled to. */
    if (!found && name.length > 3 && !memcmp(name.data + name.length - 3, ".js", 3))
        found = find_with_suffix(run, name, name.length - 3, ".ts");
    return found;
}

static bool is_dots(Text segment, size_t count)
{
    return segment.length == count && !memcmp(segment.data, "..", count);
}

static Text first_segment(Text path)
{
    const char *slash = memchr(path.data, '/', path.length);
    return (Text){ path.data, slash ? (size_t)(slash - path.data) : path.length };
}

static void drop_last_segment(Buffer *path)
{
    while (path->length > 0 && path->data[--path->length] != '/')
        continue;
}

/* False if the specifier climbs out of all the names there can be. */
static bool join_path(Buffer *path, Text referrer, Text specifier)
{
    buffer_append_text(path, referrer);
    drop_last_segment(path);
    for (size_t at = 0; at < specifier.length;) {
        Text segment = first_segment((Text){ specifier.data + at, specifier.length - at });
        at += segment.length + 1;
        if (is_dots(segment, 2)) {
            if (path->length == 0)
                return false;
            drop_last_segment(path);
        } else if (segment.length > 0 && !is_dots(segment, 1)) {
            buffer_append_text(path, path->length ? TEXT("/") : TEXT(""));
            buffer_append_text(path, segment);
        }
    }
    return true;
}

/* `target` is a path in the manifest, or has no data. */
static Registered *find_beside(Run *run, const Registered *manifest, Text target)
{
    Buffer path = { .meter = &run->vm->meter };
    bool joined =
        target.data && target.length <= LONGEST_SPECIFIER && join_path(&path, manifest->module->name, target);
    return joined && path.length ? find_target(run, buffer_text(&path)) : NULL;
}

/* A file, or else a folder's `main` or index. */
static Registered *find_file(Run *run, Text name)
{
    Registered *found = find_among(run, name, FIRST_INDEX_SUFFIX);
    const Registered *manifest = found ? NULL : find_with_suffix(run, name, name.length, "/package.json");
    if (manifest)
        found = find_beside(run, manifest, manifest_main(&run->vm->meter, manifest->module->source));
    return found ? found : find_target(run, name);
}

/* The package is the shortest start of the name that has a manifest. */
static Registered *find_export(Run *run, Text name, LoadStyle style)
{
    for (size_t end = 1; end <= name.length; end++) {
        bool ends_segment = end == name.length || name.data[end] == '/';
        const Registered *manifest = ends_segment ? find_with_suffix(run, name, end, "/package.json") : NULL;
        if (manifest) {
            Text subpath = { name.data + end, name.length - end };
            Text target =
                manifest_export(&run->vm->meter, manifest->module->source, subpath, style == LOAD_BY_IMPORT);
            return find_beside(run, manifest, target);
        }
    }
    return NULL;
}

/* Unlike in Node, `exports` hides no file: the host has chosen what to register. */
static Registered *find_by_name(Run *run, Text name, LoadStyle style)
{
    Registered *found = find_with_suffix(run, name, name.length, "");
    found = found ? found : find_export(run, name, style);
    return found ? found : find_file(run, name);
}

static Registered *find_module(Run *run, Text referrer, Text specifier, LoadStyle style)
{
    Text first = first_segment(specifier);
    if (is_dots(first, 1) || is_dots(first, 2)) {
        Buffer path = { .meter = &run->vm->meter };
        Registered *found = join_path(&path, referrer, specifier) ? find_file(run, buffer_text(&path)) : NULL;
        if (!found && path.length)
            found = find_by_name(run, buffer_text(&path), style);
        if (found || referrer.length)
            return found;
    }
    Registered *found = specifier.length ? find_by_name(run, specifier, style) : NULL;
    const Text scheme = TEXT("node:");
    if (!found && specifier.length > scheme.length && !memcmp(specifier.data, scheme.data, scheme.length))
        found = find_by_name(run, (Text){ specifier.data + scheme.length, specifier.length - scheme.length },
                             style);
    return found;
}

/* ---- The names there are ---- */

/* "zod" of "zod/v4/core.js", and "@scope/kit" of "@scope/kit/a.js". */
static Text package_of(Text name)
{
    size_t length = first_segment(name).length;
    if (length < name.length && name.data[0] == '@')
        length += 1 + first_segment((Text){ name.data + length + 1, name.length - length - 1 }).length;
    return (Text){ name.data, length };
}

static bool is_listed(const ModuleNames *list, Text name)
{
    for (size_t index = list->count; index-- > 0;)
        if (texts_equal(list->names[index], name))
            return true;
    return false;
}

/* Whether this module lets its package be loaded by the package's name alone. */
static bool is_entry(Text name, Text package)
{
    Text rest = { name.data + package.length, name.length - package.length };
    bool found = rest.length == 0 || texts_equal(rest, TEXT("/package.json"));
    for (size_t index = FIRST_INDEX_SUFFIX; !found && index < COUNT_OF(suffixes); index++)
        found = texts_equal(rest, (Text){ suffixes[index], strlen(suffixes[index]) });
    return found;
}

void list_module_names(Meter *meter, const cordon_options *options, ModuleNames *list)
{
    *list = (ModuleNames){};
    for (int files = 0; files <= 1; files++) {
        for (size_t index = 0; index < options->module_count && !list->more; index++) {
            Text name = options->modules[index]->name, package = package_of(name);
            if (meter)
                meter_spend(meter, FUEL_PER_STEP * LISTED_MODULES);
            if (is_listed(list, package) || !(files || is_entry(name, package)))
                continue;
            list->more = list->count == LISTED_MODULES;
            if (!list->more)
                list->names[list->count++] = files ? name : package;
        }
    }
}

static void append_module_names(Buffer *out, const cordon_options *options)
{
    ModuleNames list;
    list_module_names(out->meter, options, &list);
    for (size_t index = 0; index < list.count; index++) {
        buffer_append_text(out, index ? TEXT(", ") : TEXT(""));
        buffer_append_text(out, list.names[index]);
    }
    buffer_append_text(out, list.more ? TEXT(" and more") : TEXT(""));
}

static void throw_not_found(Vm *vm, const Run *run, Text referrer, Text specifier, LoadStyle style)
{
    Buffer message = { .meter = &vm->meter };
    buffer_format(&message, "Cannot find module '%.*s'", (int)specifier.length, specifier.data);
    if (referrer.length)
        buffer_format(&message, " imported from %.*s", (int)referrer.length, referrer.data);
    if (run && run->options.module_count) {
        buffer_append_text(&message, TEXT(". The only modules are: "));
        append_module_names(&message, &run->options);
    } else {
        buffer_append_text(&message, TEXT(". There are no modules here, not even Node's own"));
    }
    if (run && run->options.function_count && !referrer.length) {
        buffer_append_text(&message, TEXT(". The host's functions are globals, and need no import: "));
        append_function_names(&message, run);
    }
    throw_error(vm, ERROR_PLAIN, "%.*s.", (int)message.length, message.data);
    ErrorObject *error = (ErrorObject *)as_object(vm->exception);
    error->origin = ORIGIN_SECURITY;
    Key code = key_from_ascii(vm, style == LOAD_BY_IMPORT ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND");
    object_put(vm, &error->object, ATOM(code), code, PROPERTY_PLAIN);
}

Registered *resolve_module(Vm *vm, Text referrer, String *specifier, LoadStyle style)
{
    Run *run = run_if_any(vm);
    bool too_long = specifier->length > LONGEST_SPECIFIER;
    Text text =
        string_to_utf8(vm, too_long ? string_slice(vm, specifier, 0, 100) : specifier, SURROGATES_REPLACED);
    Registered *found = run && !too_long ? find_module(run, referrer, text, style) : NULL;
    if (!found)
        throw_not_found(vm, run, referrer, text, style);
    return found;
}
