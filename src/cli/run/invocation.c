#include "cli/run/invocation.h"

#include "cli/run/files.h"
#include "cli/run/modules.h"
#include "cli/settings.h"

#include <stdlib.h>
#include <unistd.h>

/* ---- The command line ---- */

static void add_binding(Bytes *bindings, Binding binding)
{
    for (size_t i = 0; i < BYTES_COUNT(*bindings, Binding); i++)
        if (text_equals(BYTES_ITEMS(*bindings, Binding)[i].name, binding.name))
            fatal(EXIT_USAGE, "the name \"%.*s\" is given twice", (int)binding.name.length,
                  binding.name.data);
    bytes_add(bindings, &binding, sizeof binding);
}

static void flag_binding(const Flag *flag, const char *value, void *bindings)
{
    const char *equals = strchr(value, '=');
    if (!equals || equals == value || !equals[1])
        reject_flag(flag, value, flag->placeholder);
    add_binding(bindings, (Binding){ { value, (size_t)(equals - value) }, equals + 1 });
}

static void flag_input(const Flag *flag, const char *value, void *bindings)
{
    (void)flag;
    add_binding(bindings, (Binding){ cordon_string("input"), value });
}

static void flag_result(const Flag *flag, const char *value, void *mode)
{
    if (!parse_result_mode(cordon_string(value), mode))
        reject_flag(flag, value, "value or output");
}

#define FIELD(member) offsetof(Invocation, member)
/* clang-format off */
static const Flag flags[] = {
    { "eval", 'e', "CODE", flag_text, FIELD(options.code), "Run this text" },
    { "input", 0, "FILE.json", flag_input, FIELD(globals), "The global `input`" },
    { "global", 0, "NAME=FILE.json", flag_binding, FIELD(globals), "Another global" },
    { "module", 0, "NAME=PATH", flag_binding, FIELD(modules), "A module: a file, or the folder of a package" },
    { "function", 0, "NAME=COMMAND", flag_binding, FIELD(functions), "A host function: JSON arguments in, a JSON result out" },
    { "concurrency", 0, "N", flag_count, FIELD(concurrency), "Commands that may run at once (16)" },
    { "timeout", 0, "TIME", flag_duration, FIELD(options.limits.timeout_ms), "The deadline, waiting included (30s)" },
    { "compute", 0, "TIME", flag_duration, FIELD(options.limits.compute_ms), "The most time spent executing (no limit)" },
    { "memory", 0, "SIZE", flag_size, FIELD(options.limits.memory_bytes), "The memory cap (128M)" },
    { "max-calls", 0, "N", flag_count, FIELD(options.limits.max_calls), "The most host calls (100)" },
    { "max-result", 0, "SIZE", flag_size, FIELD(options.limits.result_bytes), "The largest result (no limit)" },
    { "max-logs", 0, "SIZE", flag_size, FIELD(options.limits.log_bytes), "The most log text (1M)" },
    { "language", 0, "NAME", flag_text, FIELD(language), "typescript or javascript" },
    { "result", 0, "RULE", flag_result, FIELD(options.result), "value, or output for the variable of that name" },
    { "time-zone", 0, "ZONE", flag_text, FIELD(options.time_zone), "An IANA time zone (UTC)" },
    { "locale", 0, "TAG", flag_text, FIELD(options.locale), "A BCP 47 locale (en-US)" },
    { "seed", 0, "HEX", flag_text, FIELD(seed_digits), "Makes the script's random numbers repeatable" },
    { "journal", 0, "FILE", flag_text, FIELD(journal), "Record the run in FILE, or continue the run that it holds" },
    { "retry-pending", 0, NULL, flag_set, FIELD(retry_pending), "Repeat the journal's calls that have no answer" },
    { "reject-pending", 0, NULL, flag_set, FIELD(reject_pending), "Fail those calls in the script instead" },
    { "json", 0, NULL, flag_set, FIELD(json), "Print one object with the result or error, logs and stats" },
};
/* clang-format on */

static void check_standard_input_is_read_once(const Invocation *invocation)
{
    int readers = invocation->path && strcmp(invocation->path, "-") == 0;
    for (size_t i = 0; i < BYTES_COUNT(invocation->globals, Binding); i++)
        readers += strcmp(BYTES_ITEMS(invocation->globals, Binding)[i].value, "-") == 0;
    if (readers > 1)
        fatal(EXIT_USAGE, "only one of the script and its globals can come from standard input");
}

Invocation invocation_parse(int argc, char **argv, const char *usage, bool needs_script)
{
    Invocation invocation = { .options = cordon_default_options(), .concurrency = 16 };
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &invocation);
    int sources = argc - first + (invocation.options.code.data != NULL);
    if (sources > 1)
        fatal(EXIT_USAGE, "give one script, as FILE, - or -e CODE; \"%s\" is one too many", argv[argc - 1]);
    if (needs_script && sources == 0 && isatty(STDIN_FILENO))
        fatal(EXIT_USAGE, "give a script, as FILE, - or -e CODE; see `cordon run --help`");
    if (needs_script && !invocation.options.code.data)
        invocation.path = sources ? argv[first] : "-";
    check_standard_input_is_read_once(&invocation);

    if (invocation.path && has_javascript_extension(cordon_string(invocation.path)))
        invocation.options.language = CORDON_JAVASCRIPT;
    if (invocation.language.data && !parse_language(invocation.language, &invocation.options.language))
        fatal(EXIT_USAGE, "--language takes typescript or javascript, not \"%s\"", invocation.language.data);
    if (invocation.concurrency == 0)
        fatal(EXIT_USAGE, "--concurrency must be at least 1");
    if (invocation.seed_digits.data && !parse_seed(invocation.seed_digits, invocation.seed))
        fatal(EXIT_USAGE, "--seed takes 1 to 64 hexadecimal digits, not \"%s\"", invocation.seed_digits.data);
    if (invocation.retry_pending + invocation.reject_pending > (invocation.journal.data != NULL))
        fatal(EXIT_USAGE,
              "give at most one of --retry-pending and --reject-pending, and only with --journal");
    return invocation;
}

/* ---- The files ---- */

static bool load_globals(Invocation *invocation, Bytes *problem)
{
    Loaded *loaded = &invocation->loaded;
    for (size_t i = 0; i < BYTES_COUNT(invocation->globals, Binding); i++) {
        Binding binding = BYTES_ITEMS(invocation->globals, Binding)[i];
        Bytes json = {};
        bool was_read = read_utf8_file(binding.value, &json, problem);
        cordon_global global = { .name = binding.name, .json = { json.data, json.length } };
        bytes_add(&loaded->globals, &global, sizeof global);
        if (!was_read)
            return false;
    }
    return true;
}

bool invocation_check_globals(const Invocation *invocation, Bytes *problem)
{
    for (size_t i = 0; i < invocation->options.global_count; i++)
        if (!check_json_file(BYTES_ITEMS(invocation->globals, Binding)[i].value,
                             invocation->options.globals[i].json, problem))
            return false;
    return true;
}

bool invocation_load(Invocation *invocation, Bytes *problem)
{
    Loaded *loaded = &invocation->loaded;
    if (invocation->path && !read_utf8_file(invocation->path, &loaded->code, problem))
        return false;
    if (!load_globals(invocation, problem))
        return false;
    for (size_t i = 0; i < BYTES_COUNT(invocation->modules, Binding); i++) {
        Binding binding = BYTES_ITEMS(invocation->modules, Binding)[i];
        if (!load_modules(binding.name, binding.value, &loaded->modules, problem))
            return false;
    }
    for (size_t i = 0; i < BYTES_COUNT(invocation->functions, Binding); i++) {
        cordon_function function = { .name = BYTES_ITEMS(invocation->functions, Binding)[i].name };
        bytes_add(&loaded->functions, &function, sizeof function);
    }

    cordon_options *options = &invocation->options;
    if (invocation->path)
        options->code = bytes_text(&loaded->code);
    options->globals = BYTES_ITEMS(loaded->globals, cordon_global);
    options->global_count = BYTES_COUNT(loaded->globals, cordon_global);
    options->modules = BYTES_ITEMS(loaded->modules, cordon_module *);
    options->module_count = BYTES_COUNT(loaded->modules, cordon_module *);
    options->functions = BYTES_ITEMS(loaded->functions, cordon_function);
    options->function_count = BYTES_COUNT(loaded->functions, cordon_function);
    options->seed = invocation->seed_digits.data ? invocation->seed : NULL;
    options->borrow = true;
    return true;
}

void invocation_free(Invocation *invocation)
{
    Loaded *loaded = &invocation->loaded;
    for (size_t i = 0; i < BYTES_COUNT(loaded->globals, cordon_global); i++)
        free((char *)BYTES_ITEMS(loaded->globals, cordon_global)[i].json.data);
    for (size_t i = 0; i < BYTES_COUNT(loaded->modules, cordon_module *); i++)
        cordon_module_free(BYTES_ITEMS(loaded->modules, cordon_module *)[i]);
    Bytes *buffers[] = { &loaded->code,         &loaded->globals,     &loaded->modules,
                         &loaded->functions,    &invocation->globals, &invocation->modules,
                         &invocation->functions };
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        bytes_free(buffers[i]);
}
