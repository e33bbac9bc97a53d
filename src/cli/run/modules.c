/* A package's files are registered as NAME/path/in/the/folder, so that their relative imports find each
 * other. Symbolic links inside the folder aren't followed, so a script can reach nothing outside it. */
#include "cli/run/modules.h"

#include "cli/run/files.h"
#include "cli/settings.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Package {
    cordon_text name;
    Bytes path;         /* of the file or folder in hand */
    size_t root_length; /* how much of that is the package's own folder */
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
    Bytes source = {}, full_name = {};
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
    Bytes name = {};
    bytes_add_text(&name, package->name);
    bytes_add_format(&name, "/%s", inside.data);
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

/* The library would read a malformed one as far as it could, and scripts would then miss the package's entry.
 */
static bool check_manifest(Package *package)
{
    bytes_add_string(&package->path, "/package.json");
    const char *path = bytes_string(&package->path);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    Bytes manifest = {};
    bool valid = read_text_file(path, &manifest, package->problem) &&
                 check_json_file(path, bytes_text(&manifest), package->problem);
    bytes_free(&manifest);
    return valid;
}

bool load_modules(cordon_text name, const char *path, Bytes *modules, Bytes *problem)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return load_file(name, path, false, modules, problem);

    Package package = { .name = name, .root_length = strlen(path), .modules = modules, .problem = problem };
    bytes_add_string(&package.path, path);
    bool loaded = load_folder(&package) && check_manifest(&package);
    bytes_free(&package.path);
    return loaded;
}
