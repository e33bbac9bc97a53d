/* A package's files are registered as NAME/path/in/the/folder, so that their relative imports find each
 * other. Its package.json then gives aliases: NAME for the entry, and NAME/subpath for the other exports.
 * Symbolic links inside the folder aren't followed, so a script can reach nothing outside it. */
#include "cli/run/modules.h"

#include "cli/run/files.h"
#include "cli/settings.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MAX_CONDITION_DEPTH = 16
};

typedef struct Package {
    cordon_text name;
    Bytes path;         /* of the file or folder in hand */
    size_t root_length; /* how much of that is the package's own folder */
    Bytes files;        /* "./path" and a NUL for each one that is registered */
    Bytes *modules, *problem;
} Package;

static void add_module(Bytes *modules, cordon_module *module)
{
    must_have(module);
    bytes_add(modules, &module, sizeof(cordon_module *));
}

static bool is_json_file(cordon_text path)
{
    return text_ends_with(path, cordon_string(".json"));
}

/* A stray byte in one of a package's comments must not refuse it all, so its files are read as Node reads
 * them. */
static bool load_file(cordon_text name, const char *path, bool in_package, Bytes *modules, Bytes *problem)
{
    /* The library tells JSON by the module's name, and finds NAME.json for NAME. */
    Bytes source = { 0 }, full_name = { 0 };
    bytes_add_text(&full_name, name);
    bytes_add_string(&full_name, is_json_file(cordon_string(path)) && !is_json_file(name) ? ".json" : "");
    bool loaded = (in_package ? read_text_file : read_utf8_file)(path, &source, problem);
    if (loaded)
        add_module(modules, cordon_module_new(bytes_text(&full_name), bytes_text(&source),
                                              module_language(cordon_string(path))));
    bytes_free(&full_name);
    bytes_free(&source);
    return loaded;
}

/* The module name for a path such as ".", "./lib/a.js" or "lib/a.js", with `match` in place of a star. */
static Bytes module_name(const Package *package, cordon_text path, cordon_text match)
{
    Bytes name = { 0 };
    bytes_add_text(&name, package->name);
    size_t at = text_is(path, ".") ? 1 : text_starts_with(path, cordon_string("./")) ? 2 : 0;
    if (at < path.length)
        bytes_add_string(&name, "/");
    for (; at < path.length; at++)
        bytes_add_text(&name,
                       path.data[at] == '*' && match.data ? match : (cordon_text){ path.data + at, 1 });
    return name;
}

/* ---- The files ---- */

static bool is_module_file(cordon_text path)
{
    bool declares_types =
        memmem(path.data, path.length, ".d.", 3) && module_language(path) == CORDON_TYPESCRIPT;
    return has_javascript_extension(path) || is_json_file(path) ||
           (module_language(path) == CORDON_TYPESCRIPT && !declares_types);
}

static bool load_package_file(Package *package)
{
    const char *path = bytes_string(&package->path);
    cordon_text inside = cordon_string(path + package->root_length + 1);
    if (!is_module_file(inside))
        return true;
    bytes_add_format(&package->files, "./%s%c", inside.data, '\0');
    Bytes name = module_name(package, inside, (cordon_text){ 0 });
    bool loaded = load_file(bytes_text(&name), path, true, package->modules, package->problem);
    bytes_free(&name);
    return loaded;
}

static int belongs_to_package(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "node_modules") != 0;
}

static bool load_folder(Package *package)
{
    struct dirent **entries;
    int count = scandir(bytes_string(&package->path), &entries, belongs_to_package, alphasort);
    if (count < 0) {
        bytes_add_format(package->problem, "can't read %s: %s", package->path.data, strerror(errno));
        return false;
    }
    bool loaded = true;
    size_t folder_length = package->path.length;
    for (int i = 0; i < count; i++) {
        bytes_add_format(&package->path, "/%s", entries[i]->d_name);
        struct stat status;
        if (loaded && lstat(package->path.data, &status) == 0)
            loaded = S_ISDIR(status.st_mode) ? load_folder(package)
                                             : !S_ISREG(status.st_mode) || load_package_file(package);
        package->path.length = folder_length;
        free(entries[i]);
    }
    free(entries);
    return loaded;
}

/* ---- package.json ---- */

typedef struct Targets {
    cordon_text for_import, for_require;
} Targets;

/* Paths and conditions need no escapes, so strings are used as they are written. */
static cordon_text inside_quotes(cordon_json_token token)
{
    return (cordon_text){ token.text.data + 1, token.text.length - 2 };
}

/* The path that a value of "exports" gives under `condition`, or no text. */
static cordon_text choose_target(cordon_json_token value, const char *condition, int depth)
{
    if (value.type == CORDON_JSON_STRING)
        return inside_quotes(value);
    cordon_text target = { 0 };
    if ((value.type != CORDON_JSON_OBJECT && value.type != CORDON_JSON_ARRAY) || depth == MAX_CONDITION_DEPTH)
        return target;
    cordon_json_reader reader;
    cordon_json_open(&reader, value.text);
    cordon_json_next(&reader);
    while (!target.data && reader.depth) {
        cordon_json_token choice = cordon_json_next_whole(&reader);
        bool applies = true;
        if (choice.type == CORDON_JSON_KEY) {
            applies = text_is(inside_quotes(choice), condition) || text_is(inside_quotes(choice), "default");
            choice = cordon_json_next_whole(&reader);
        }
        if (applies)
            target = choose_target(choice, condition, depth + 1);
    }
    return target;
}

static void add_alias(Package *package, cordon_text subpath, Targets targets, cordon_text match)
{
    Bytes name = module_name(package, subpath, match);
    Bytes imported = module_name(package, targets.for_import, match);
    Bytes required = module_name(package, targets.for_require, match);
    if (!text_equals(bytes_text(&name), bytes_text(&imported)) &&
        !text_equals(bytes_text(&name), bytes_text(&required)))
        add_module(package->modules,
                   cordon_module_alias(bytes_text(&name), bytes_text(&imported), bytes_text(&required)));
    bytes_free(&name);
    bytes_free(&imported);
    bytes_free(&required);
}

static void add_export(Package *package, cordon_text subpath, cordon_json_token value)
{
    cordon_text imported = choose_target(value, "import", 0);
    cordon_text required = choose_target(value, "require", 0);
    Targets targets = { imported.data ? imported : required, required.data ? required : imported };
    cordon_text pattern = targets.for_import;
    if (!pattern.data)
        return;
    const char *star = memchr(pattern.data, '*', pattern.length);
    if (!star) {
        add_alias(package, subpath, targets, (cordon_text){ 0 });
        return;
    }
    cordon_text before = { pattern.data, (size_t)(star - pattern.data) };
    cordon_text after = { star + 1, pattern.length - before.length - 1 };
    for (size_t at = 0; at < package->files.length;) {
        cordon_text file = cordon_string(package->files.data + at);
        if (file.length >= pattern.length && text_starts_with(file, before) && text_ends_with(file, after))
            add_alias(package, subpath, targets,
                      (cordon_text){ file.data + before.length, file.length - pattern.length + 1 });
        at += file.length + 1;
    }
}

/* "exports" either maps subpaths, which start with a dot, to targets, or is itself the entry's target. */
static void add_exports(Package *package, cordon_json_token exports)
{
    cordon_json_reader reader;
    cordon_json_open(&reader, exports.text);
    cordon_json_next(&reader);
    cordon_json_token key = cordon_json_next(&reader);
    if (key.type != CORDON_JSON_KEY || key.text.data[1] != '.') {
        add_export(package, cordon_string("."), exports);
        return;
    }
    for (; key.type == CORDON_JSON_KEY; key = cordon_json_next(&reader))
        add_export(package, inside_quotes(key), cordon_json_next_whole(&reader));
}

static cordon_json_token find_member(cordon_text object, const char *name)
{
    cordon_json_reader reader;
    cordon_json_open(&reader, object);
    cordon_json_next(&reader);
    for (cordon_json_token key; (key = cordon_json_next(&reader)).type == CORDON_JSON_KEY;) {
        cordon_json_token value = cordon_json_next_whole(&reader);
        if (text_is(inside_quotes(key), name))
            return value;
    }
    return (cordon_json_token){ .type = CORDON_JSON_NULL };
}

/* With no entry here, NAME resolves to NAME/index.js. */
static bool load_manifest(Package *package)
{
    bytes_add_string(&package->path, "/package.json");
    const char *path = bytes_string(&package->path);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    Bytes manifest = { 0 };
    bool loaded = read_text_file(path, &manifest, package->problem) &&
                  check_json_file(path, bytes_text(&manifest), package->problem);
    if (loaded) {
        cordon_json_token exports = find_member(bytes_text(&manifest), "exports");
        if (exports.type != CORDON_JSON_NULL)
            add_exports(package, exports);
        else
            add_export(package, cordon_string("."), find_member(bytes_text(&manifest), "main"));
    }
    bytes_free(&manifest);
    return loaded;
}

bool load_modules(cordon_text name, const char *path, Bytes *modules, Bytes *problem)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return load_file(name, path, false, modules, problem);

    Package package = { .name = name, .root_length = strlen(path), .modules = modules, .problem = problem };
    bytes_add_string(&package.path, path);
    bool loaded = load_folder(&package) && load_manifest(&package);
    bytes_free(&package.path);
    bytes_free(&package.files);
    return loaded;
}
