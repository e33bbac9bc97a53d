/* Runs the files under tests/scripts as ordinary scripts, each in a process of its own, so that a crash
 * fails only one. A file passes if its run succeeds. Start it in the project's root. */
#include "cli/run/display.h"
#include "cli/run/files.h"
#include "cli/settings.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct Settings {
    cordon_options options;
    uint64_t slice_us;
} Settings;

static Settings settings;
static cordon_module *prelude;
static size_t passed, failed;

static const char usage[] = "Usage: script-tests [FILE | FOLDER...] [OPTIONS]\n";

/* clang-format off */
static const Flag flags[] = {
    { "slice", 0, "MICROSECONDS", flag_count, offsetof(Settings, slice_us), "Pause each run this often" },
    { "timeout", 0, "TIME", flag_duration, offsetof(Settings, options.limits.timeout_ms), "Each run's deadline (60s)" },
};
/* clang-format on */

static Bytes read_or_exit(const char *path)
{
    Bytes contents = { 0 }, problem = { 0 };
    if (!read_text_file(path, &contents, &problem))
        fatal(EXIT_USAGE, "%s", bytes_string(&problem));
    return contents;
}

static void drive(cordon_run *run, Display *display)
{
    for (cordon_status status = CORDON_PAUSED; status != CORDON_DONE;) {
        uint64_t wait_us = status == CORDON_WAITING ? cordon_wait_us(run) : 0;
        if (wait_us)
            nanosleep(&(struct timespec){ (time_t)(wait_us / 1000000), (long)(wait_us % 1000000 * 1000) },
                      NULL);
        status = cordon_step(run, settings.slice_us);
        for (cordon_event event; cordon_next_event(run, &event);)
            display_log(display, &event);
    }
}

/* Logs are shown only for a failure. */
static bool script_passes(const char *path)
{
    Bytes code = read_or_exit(path);
    /* An import runs first wherever it stands, and at the end it moves no line and hides no directive. */
    bytes_add_string(&code, "\n;import \"prelude\";");
    cordon_options options = settings.options;
    options.code = bytes_text(&code);
    options.language = module_language(cordon_string(path));
    options.modules = &prelude;
    options.module_count = 1;

    cordon_run *run = must_have(cordon_start(&options));
    Display display = display_open(false);
    drive(run, &display);
    bool ok = cordon_get_outcome(run)->ok;
    if (ok)
        display.errors.text.length = 0;
    else
        display_outcome(&display, cordon_get_outcome(run), path);
    display_close(&display);
    cordon_free(run);
    bytes_free(&code);
    return ok;
}

static int visit(const char *path, const struct stat *file, int type, struct FTW *place)
{
    (void)file;
    (void)place;
    cordon_text name = cordon_string(path);
    if (type != FTW_F || (!has_javascript_extension(name) && module_language(name) != CORDON_TYPESCRIPT))
        return 0;
    pid_t process = fork();
    if (process == 0) {
        alarm((unsigned)(settings.options.limits.timeout_ms / 1000 + 10));
        exit(script_passes(path) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    if (process < 0 || waitpid(process, &status, 0) < 0)
        return -1;
    if (status)
        (void)fprintf(stderr, "FAIL %s%s%s\n\n", path, WIFSIGNALED(status) ? ": " : "",
                      WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    ++*(status ? &failed : &passed);
    return 0;
}

static void run_tree(const char *path)
{
    if (nftw(path, visit, 16, 0) != 0)
        fatal(EXIT_USAGE, "can't run %s: %s", path, strerror(errno));
}

int main(int argc, char **argv)
{
    settings.options = cordon_default_options();
    settings.options.limits.timeout_ms = 60000;
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &settings);
    Bytes source = read_or_exit("tests/runner/prelude.js");
    prelude = must_have(cordon_module_new(cordon_string("prelude"), bytes_text(&source), CORDON_JAVASCRIPT));
    bytes_free(&source);

    if (first == argc)
        run_tree("tests/scripts");
    for (int i = first; i < argc; i++)
        run_tree(argv[i]);
    cordon_module_free(prelude);
    printf("script tests: %zu passed, %zu failed\n", passed, failed);
    return failed || !passed ? EXIT_FAILURE : EXIT_SUCCESS;
}
