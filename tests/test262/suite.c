#include "test262.h"

#include "cli/run/files.h"

#include <ctype.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const phase_names[] = { "none", "harness", "parse", "resolution", "runtime" };

/* Each between line feeds. The checkout's proposals are added. */
static Bytes left_out_features;

static Bytes read_or_exit(const char *path)
{
    Bytes contents = {}, problem = {};
    if (!read_text_file(path, &contents, &problem))
        fatal(EXIT_USAGE, "%s", bytes_string(&problem));
    bytes_string(&contents);
    return contents;
}

void suite_open(const char *checkout)
{
    if (chdir(checkout) != 0 || chdir("test") != 0)
        fatal(EXIT_USAGE, "%s is not a checkout of Test262: %s", checkout, strerror(errno));
    bytes_add_string(&left_out_features,
                     "\nTemporal\nAtomics\nAtomics.pause\nAtomics.waitAsync\nSharedArrayBuffer"
                     "\ncross-realm\ntail-call-optimization\n");
    Bytes features = read_or_exit("../features.txt");
    const char *standard = strstr(features.data, "\n## Standard language features");
    if (!standard)
        fatal(EXIT_USAGE, "features.txt has no heading for the standard features");
    const char adopted[] = "Intl.NumberFormat-v3"; /* listed as a proposal, but part of ECMA-402 */
    for (const char *line = features.data; line < standard; line += strcspn(line, "\n") + 1)
        if (isalnum((unsigned char)*line) && strncmp(line, adopted, sizeof adopted - 1) != 0)
            bytes_add_format(&left_out_features, "%.*s\n", (int)strcspn(line, " #\r\n"), line);
    bytes_free(&features);
}

/* ---- Finding the files ---- */

static const char *wanted_prefix;
static Bytes *found_paths;

static int visit(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)place;
    cordon_text text = cordon_string(strncmp(path, "./", 2) == 0 ? path + 2 : path);
    if (type == FTW_F && text_ends_with(text, cordon_string(".js")) && !strstr(path, "_FIXTURE") &&
        text_starts_with(text, cordon_string(wanted_prefix))) {
        char *copy = must_have(strdup(text.data));
        bytes_add(found_paths, &copy, sizeof copy);
    }
    return 0;
}

void suite_collect(const char *prefix, Bytes *paths)
{
    wanted_prefix = strncmp(prefix, "test/", 5) == 0 ? prefix + 5 : prefix;
    found_paths = paths;
    Bytes root = {};
    const char *slash = strrchr(wanted_prefix, '/');
    if (access(wanted_prefix, F_OK) == 0)
        bytes_add_string(&root, wanted_prefix);
    else
        bytes_add_text(&root, slash ? (cordon_text){ wanted_prefix, (size_t)(slash - wanted_prefix) }
                                    : cordon_string("."));
    size_t before = paths->length;
    nftw(bytes_string(&root), visit, 16, FTW_PHYS);
    if (paths->length == before)
        fatal(EXIT_USAGE, "no test's path begins with %s", wanted_prefix);
    bytes_free(&root);
}

/* ---- The front matter, which is a small part of YAML ---- */

static bool is_word_character(char character)
{
    return !isspace((unsigned char)character) && !strchr("[],", character);
}

cordon_text next_list_word(cordon_text *list)
{
    size_t start = 0;
    while (start < list->length && (!is_word_character(list->data[start]) || list->data[start] == '-'))
        start++;
    size_t end = start;
    while (end < list->length && is_word_character(list->data[end]))
        end++;
    cordon_text word = { list->data + start, end - start };
    *list = (cordon_text){ list->data + end, list->length - end };
    return word;
}

static bool is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

/* What follows `label`, up to the next line that isn't indented. */
static cordon_text find_value(cordon_text matter, const char *label)
{
    const char *end = matter.data + matter.length;
    const char *start = memmem(matter.data, matter.length, label, strlen(label));
    if (!start)
        return cordon_string("");
    start += strlen(label);
    const char *stop = start;
    while (stop < end && !(is_line_end(*stop) && stop + 1 < end && isalpha((unsigned char)stop[1])))
        stop++;
    return (cordon_text){ start, (size_t)(stop - start) };
}

static bool list_has(cordon_text list, const char *wanted)
{
    for (cordon_text word; (word = next_list_word(&list)).length;)
        if (text_is(word, wanted))
            return true;
    return false;
}

static bool needs_left_out_feature(cordon_text features)
{
    Bytes line = {};
    bool found = false;
    for (cordon_text word; !found && (word = next_list_word(&features)).length; line.length = 0) {
        bytes_add_format(&line, "\n%.*s\n", (int)word.length, word.data);
        found = strstr(bytes_string(&left_out_features), line.data);
    }
    bytes_free(&line);
    return found;
}

Test test_read(const char *path)
{
    Test test = { .path = path, .source = read_or_exit(path) };
    const char *start = memmem(test.source.data, test.source.length, "/*---", 5);
    const char *end = start ? strstr(start, "---*/") : NULL;
    cordon_text matter = end ? (cordon_text){ start, (size_t)(end - start) } : cordon_string("");

    cordon_text flags = find_value(matter, "\nflags:");
    test.module = list_has(flags, "module");
    test.async = list_has(flags, "async");
    test.raw = list_has(flags, "raw");
    test.sloppy = !list_has(flags, "onlyStrict");
    test.strict = !list_has(flags, "noStrict") && !test.raw && !test.module;
    test.includes =
        find_value(matter, memchr(matter.data, '\n', matter.length) ? "\nincludes:" : "\rincludes:");
    test.left_out = needs_left_out_feature(find_value(matter, "\nfeatures:")) ||
                    strstr(test.source.data, "$262.createRealm");

    cordon_text negative = find_value(matter, "\nnegative:");
    cordon_text phase = find_value(negative, "phase:");
    cordon_text type = find_value(negative, "type:");
    phase = next_list_word(&phase);
    test.error_type = next_list_word(&type);
    for (Phase each = PHASE_PARSE; each <= PHASE_RUNTIME; each++)
        if (text_is(phase, phase_names[each]))
            test.failing_phase = each;
    return test;
}
