#include "script.h"

#include "cli/run/display.h"
#include "cli/run/files.h"
#include "cli/settings.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 1200
};

/* ---- Finding and judging ---- */

static Bytes found;

static int visit(const char *path, const struct stat *file, int type, struct FTW *place)
{
    (void)file;
    (void)place;
    cordon_text name = cordon_string(path);
    if (type == FTW_F && (has_javascript_extension(name) || module_language(name) == CORDON_TYPESCRIPT))
        bytes_add(&found, &(char *){ must_have(strdup(path)) }, sizeof(char *));
    return 0;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

const Bytes *find_scripts(char **places, int count)
{
    for (int index = 0; index < (count ? count : 1); index++) {
        const char *place = count ? places[index] : "tests/scripts";
        if (nftw(place, visit, 16, 0) != 0)
            fatal(EXIT_USAGE, "can't read %s: %s", place, strerror(errno));
    }
    if (!found.length)
        fatal(EXIT_USAGE, "there are no scripts to run");
    qsort(found.data, BYTES_COUNT(found, char *), sizeof(char *), compare_paths);
    return &found;
}

int judge_scripts(const char *title, const Bytes *scripts, bool (*passes)(const char *path))
{
    size_t count = BYTES_COUNT(*scripts, char *), failed = 0;
    for (size_t index = 0; index < count; index++) {
        const char *path = BYTES_ITEMS(*scripts, char *)[index];
        pid_t process = fork();
        if (process == 0) {
            setrlimit(RLIMIT_CPU, &(struct rlimit){ PATIENCE_SECONDS, PATIENCE_SECONDS });
            _exit(passes(path) ? EXIT_SUCCESS : EXIT_FAILURE);
        }
        int status;
        if (process < 0 || waitpid(process, &status, 0) < 0)
            fatal(EXIT_FAILURE, "can't run %s: %s", path, strerror(errno));
        if (status)
            (void)fprintf(stderr, "FAIL %s%s%s\n\n", path, WIFSIGNALED(status) ? ": " : "",
                          WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
        failed += status != 0;
    }
    printf("%s: %zu passed, %zu failed\n", title, count - failed, failed);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* ---- Starting ---- */

static Bytes read_or_exit(const char *path)
{
    Bytes contents = {}, problem = {};
    if (!read_text_file(path, &contents, &problem))
        fatal(EXIT_USAGE, "%s", bytes_string(&problem));
    return contents;
}

static cordon_module *read_module(const char *name, const char *path)
{
    Bytes source = read_or_exit(path);
    cordon_module *module = cordon_module_new(cordon_string(name), bytes_text(&source), CORDON_JAVASCRIPT);
    bytes_free(&source);
    return must_have(module);
}

Fixtures fixtures_new(void)
{
    Bytes json = {};
    bytes_add_string(&json, "{\"title\":\"caf\\u00e9 \\u2615\",\"items\":{");
    for (int id = 0; id < 40; id++)
        bytes_add_format(&json, "%s\"item%d\":{\"id\":%d,\"tags\":[\"t%d\",0.5]}", id ? "," : "", id, id,
                         id % 3);
    bytes_add_string(&json, "},\"serial\":12345678901234567890}");
    Fixtures fixtures = {
        .modules = { read_module("prelude", "tests/runner/prelude.js"),
                     read_module("tally", "tests/runner/tally.mjs") },
        .catalog = { cordon_string("catalog"), .dataset = must_have(cordon_dataset_new(bytes_text(&json))) },
    };
    bytes_free(&json);
    return fixtures;
}

void fixtures_free(Fixtures *fixtures)
{
    for (size_t index = 0; index < COUNT_OF(fixtures->modules); index++)
        cordon_module_free(fixtures->modules[index]);
    cordon_dataset_free(fixtures->catalog.dataset);
}

cordon_limits script_limits(void)
{
    cordon_limits limits = cordon_default_options().limits;
    limits.timeout_ms = PATIENCE_SECONDS * 1000;
    return limits;
}

cordon_run *start_script(const char *path, const Fixtures *fixtures, cordon_limits limits)
{
    Bytes code = read_or_exit(path);
    /* An import runs first wherever it stands, and at the end it moves no line and hides no directive. */
    bytes_add_string(&code, "\n;import \"prelude\";");
    cordon_options options = cordon_default_options();
    options.code = bytes_text(&code);
    options.language = module_language(cordon_string(path));
    options.limits = limits;
    options.record = strstr(path, "/host/") != NULL;
    options.modules = fixtures->modules;
    options.module_count = options.record ? 2 : 1;
    options.globals = &fixtures->catalog;
    options.functions = &(cordon_function){ .name = cordon_string("echo") };
    options.global_count = options.function_count = options.record;
    cordon_run *run = must_have(cordon_start(&options));
    bytes_free(&code);
    return run;
}

/* ---- The host ---- */

/* A call is kept as its number, a space, its arguments and a NUL. */
static void take_event(Host *host, const cordon_event *event)
{
    if (event->type == CORDON_EVENT_LOG) {
        bytes_add_text(&host->logs, event->text);
        bytes_add_string(&host->logs, "\n");
    } else if (event->type == CORDON_EVENT_CALL) {
        host->calls_seen++;
        bytes_add_number(&host->calls, event->call);
        bytes_add_string(&host->calls, " ");
        bytes_add_text(&host->calls, event->text);
        bytes_add(&host->calls, "", 1);
    }
}

static void answer_oldest(Host *host, cordon_run *run)
{
    char *rest = NULL;
    uint64_t call = strtoull(host->calls.data, &rest, 10);
    cordon_text arguments = cordon_string(rest + 1);
    host->calls_answered +=
        text_starts_with(arguments, cordon_string("[\"fail\""))
            ? cordon_reject(run, call, cordon_string("{\"message\":\"It failed\",\"code\":\"E_ECHO\"}"))
            : cordon_resolve(run, call, arguments);
    bytes_drop(&host->calls, strlen(host->calls.data) + 1);
}

cordon_status host_step(Host *host, cordon_run *run, uint64_t slice_us)
{
    cordon_status status = cordon_step(run, slice_us);
    for (cordon_event event; cordon_next_event(run, &event);)
        take_event(host, &event);
    if (status == CORDON_WAITING && host->calls.length) {
        answer_oldest(host, run);
    } else if (status == CORDON_WAITING) {
        uint64_t wait_us = cordon_wait_us(run);
        nanosleep(&(struct timespec){ (time_t)(wait_us / 1000000), (long)(wait_us % 1000000 * 1000) }, NULL);
    }
    return status;
}

const cordon_outcome *host_finish(Host *host, cordon_run *run, uint64_t slice_us)
{
    while (host_step(host, run, slice_us) != CORDON_DONE)
        continue;
    return cordon_get_outcome(run);
}

void host_free(Host *host)
{
    bytes_free(&host->logs);
    bytes_free(&host->calls);
}

bool expect_success(const char *path, const Host *host, const cordon_outcome *outcome)
{
    if (!outcome->ok) {
        write_all(STDERR_FILENO, bytes_text(&host->logs));
        Display display = display_open(false);
        display_outcome(&display, outcome, path);
        display_close(&display);
    }
    return outcome->ok;
}
