/* `cordon run`: one script, from the command line's files to its printed result. */
#include "cli/outcome.h"
#include "cli/run/commands.h"
#include "cli/run/files.h"
#include "cli/run/modules.h"
#include "cli/run/signals.h"
#include "cli/settings.h"
#include "cli/subcommands.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* How long a busy script can keep logs, commands and signals waiting. */
enum {
    SLICE_US = 5000
};

/* NAME=VALUE */
typedef struct Binding {
    cordon_text name;
    const char *value;
} Binding;

typedef struct Settings {
    cordon_options options;
    const char *path; /* NULL with -e */
    cordon_text language;
    Bytes globals, modules, functions; /* of Binding */
    uint64_t concurrency;
    bool json;
} Settings;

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

static const char usage[] =
    "Usage: cordon run [FILE | - | -e CODE] [OPTIONS]\n"
    "\n"
    "Runs a script. Prints its result as JSON on standard output, and logs and errors on standard error.\n"
    "A .js, .mjs or .cjs file is JavaScript, and anything else is TypeScript. \"-\" is standard input.\n"
    "Exit status: 0 success, 1 the run failed, 2 wrong usage.\n";

#define FIELD(member) offsetof(Settings, member)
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
    { "json", 0, NULL, flag_set, FIELD(json), "Print one object with the result or error, logs and stats" },
};
/* clang-format on */

static void check_standard_input_is_read_once(const Settings *settings)
{
    int readers = settings->path && strcmp(settings->path, "-") == 0;
    for (size_t i = 0; i < BYTES_COUNT(settings->globals, Binding); i++)
        readers += strcmp(BYTES_ITEMS(settings->globals, Binding)[i].value, "-") == 0;
    if (readers > 1)
        fatal(EXIT_USAGE, "only one of the script and its globals can come from standard input");
}

static Settings parse_command_line(int argc, char **argv)
{
    Settings settings = { .options = cordon_default_options(), .concurrency = 16 };
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &settings);
    int sources = argc - first + (settings.options.code.data != NULL);
    if (sources > 1)
        fatal(EXIT_USAGE, "give one script, as FILE, - or -e CODE; \"%s\" is one too many", argv[argc - 1]);
    if (sources == 0 && isatty(STDIN_FILENO))
        fatal(EXIT_USAGE, "give a script, as FILE, - or -e CODE; see `cordon run --help`");
    if (!settings.options.code.data)
        settings.path = sources ? argv[first] : "-";
    check_standard_input_is_read_once(&settings);

    if (settings.path && has_javascript_extension(cordon_string(settings.path)))
        settings.options.language = CORDON_JAVASCRIPT;
    if (settings.language.data && !parse_language(settings.language, &settings.options.language))
        fatal(EXIT_USAGE, "--language takes typescript or javascript, not \"%s\"", settings.language.data);
    if (settings.concurrency == 0)
        fatal(EXIT_USAGE, "--concurrency must be at least 1");
    return settings;
}

/* ---- The files ---- */

/* What the options point into. */
typedef struct Loaded {
    Bytes code;
    Bytes globals;   /* of cordon_global, each of which owns its JSON */
    Bytes modules;   /* of cordon_module * */
    Bytes functions; /* of cordon_function */
} Loaded;

static bool load_globals(const Settings *settings, Loaded *loaded, Bytes *problem)
{
    for (size_t i = 0; i < BYTES_COUNT(settings->globals, Binding); i++) {
        Binding binding = BYTES_ITEMS(settings->globals, Binding)[i];
        Bytes json = { 0 };
        bool was_read = read_text_file(binding.value, &json, problem);
        cordon_global global = { binding.name, { json.data, json.length } };
        bytes_add(&loaded->globals, &global, sizeof global);
        if (!was_read)
            return false;
    }
    return true;
}

/* The engine finds a malformed global for itself, so files are checked only to say which one, and where. */
static bool check_globals(const Settings *settings, Bytes *problem)
{
    for (size_t i = 0; i < settings->options.global_count; i++)
        if (!check_json_file(BYTES_ITEMS(settings->globals, Binding)[i].value,
                             settings->options.globals[i].json, problem))
            return false;
    return true;
}

/* Completes the options. */
static bool load(Settings *settings, Loaded *loaded, Bytes *problem)
{
    if (settings->path && !read_text_file(settings->path, &loaded->code, problem))
        return false;
    if (!load_globals(settings, loaded, problem))
        return false;
    for (size_t i = 0; i < BYTES_COUNT(settings->modules, Binding); i++) {
        Binding binding = BYTES_ITEMS(settings->modules, Binding)[i];
        if (!load_modules(binding.name, binding.value, &loaded->modules, problem))
            return false;
    }
    for (size_t i = 0; i < BYTES_COUNT(settings->functions, Binding); i++) {
        cordon_function function = { .name = BYTES_ITEMS(settings->functions, Binding)[i].name };
        bytes_add(&loaded->functions, &function, sizeof function);
    }

    cordon_options *options = &settings->options;
    if (settings->path)
        options->code = bytes_text(&loaded->code);
    options->globals = BYTES_ITEMS(loaded->globals, cordon_global);
    options->global_count = BYTES_COUNT(loaded->globals, cordon_global);
    options->modules = BYTES_ITEMS(loaded->modules, cordon_module *);
    options->module_count = BYTES_COUNT(loaded->modules, cordon_module *);
    options->functions = BYTES_ITEMS(loaded->functions, cordon_function);
    options->function_count = BYTES_COUNT(loaded->functions, cordon_function);
    options->borrow = true;
    return true;
}

static void unload(Settings *settings, Loaded *loaded)
{
    for (size_t i = 0; i < BYTES_COUNT(loaded->globals, cordon_global); i++)
        free((char *)BYTES_ITEMS(loaded->globals, cordon_global)[i].json.data);
    for (size_t i = 0; i < BYTES_COUNT(loaded->modules, cordon_module *); i++)
        cordon_module_free(BYTES_ITEMS(loaded->modules, cordon_module *)[i]);
    Bytes *buffers[] = { &loaded->code,      &loaded->globals,   &loaded->modules,    &loaded->functions,
                         &settings->globals, &settings->modules, &settings->functions };
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        bytes_free(buffers[i]);
}

/* ---- The run ---- */

static void handle_events(const Settings *settings, Commands *commands)
{
    for (cordon_event event; cordon_next_event(commands->run, &event);) {
        if (event.type == CORDON_EVENT_LOG)
            display_log(commands->display, &event);
        else if (event.type == CORDON_EVENT_CALL)
            commands_add(commands, BYTES_ITEMS(settings->functions, Binding)[event.function].value, &event);
        else
            commands_cancel(commands, event.call);
    }
    display_flush(commands->display);
}

static int wait_ms(const cordon_run *run)
{
    uint64_t wait_us = cordon_wait_us(run);
    return wait_us / 1000 < INT_MAX ? (int)((wait_us + 999) / 1000) : INT_MAX;
}

static void drive(const Settings *settings, cordon_run *run, Display *display)
{
    Commands commands = { .run = run,
                          .display = display,
                          .concurrency = settings->concurrency,
                          .output_limit = settings->options.limits.memory_bytes };
    signals_watch();
    for (bool aborted = false;;) {
        cordon_status status = cordon_step(run, SLICE_US);
        handle_events(settings, &commands);
        if (status == CORDON_DONE)
            break;
        StopRequest request = stop_request();
        if (request == STOP_KILL) {
            cordon_kill(run);
        } else if (request == STOP_ABORT && !aborted) {
            cordon_abort(run, cordon_string("interrupted"));
            commands_cancel_all(&commands);
            aborted = true;
        } else {
            commands_wait(&commands, status == CORDON_PAUSED ? 0 : wait_ms(run));
        }
    }
    commands_cancel_all(&commands);
}

static int refuse(Display *display, const Bytes *problem)
{
    cordon_outcome outcome = failed_outcome(CORDON_ERROR_INVALID, bytes_text(problem));
    display_outcome(display, &outcome, "");
    return EXIT_USAGE;
}

static int execute(const Settings *settings, Display *display, Bytes *problem)
{
    cordon_run *run = must_have(cordon_start(&settings->options));
    drive(settings, run, display);
    const cordon_outcome *outcome = cordon_get_outcome(run);
    bool invalid = !outcome->ok && outcome->error.kind == CORDON_ERROR_INVALID;
    int status = outcome->ok ? EXIT_SUCCESS : invalid ? EXIT_USAGE : EXIT_FAILURE;
    if (invalid && !check_globals(settings, problem))
        refuse(display, problem);
    else
        display_outcome(display, outcome,
                        settings->path && strcmp(settings->path, "-") != 0 ? settings->path : "script");
    cordon_free(run);
    return status;
}

int run_main(int argc, char **argv)
{
    Settings settings = parse_command_line(argc, argv);
    Display display = display_open(settings.json);
    Loaded loaded = { 0 };
    Bytes problem = { 0 };
    int status = load(&settings, &loaded, &problem) ? execute(&settings, &display, &problem)
                                                    : refuse(&display, &problem);
    display_close(&display);
    bytes_free(&problem);
    unload(&settings, &loaded);
    return status;
}
