/* Worker processes take tests from a shared counter and note each verdict in shared memory. One that
 * crashes, or runs out of CPU time, fails the test that it had in hand and is replaced. */
#include "test262.h"

#include "cli/run/files.h"
#include "cli/settings.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WORKERS = 256,
    MAX_MESSAGE_BYTES = 300
};

typedef enum Verdict {
    PASSED,
    FAILED,
    BROKE, /* a crash or a hang, which is never expected */
    LEFT_OUT,
    VERDICT_COUNT,
} Verdict;

typedef struct Board {
    atomic_size_t next;
    size_t in_hand[MAX_WORKERS];
    uint8_t verdicts[];
} Board;

typedef struct Settings {
    uint64_t jobs, timeout_ms, stress;
    cordon_text expect;
    bool update;
} Settings;

static Settings settings = { .jobs = 1, .timeout_ms = 20000 };
static char **paths;
static size_t path_count;
static Bytes expected_failures; /* each between line feeds */
static Board *board;

static const char usage[] =
    "Usage: test262 CHECKOUT [PATH-PREFIX...] [OPTIONS]\n"
    "\n"
    "Runs the tests under language, built-ins and annexB, or under the given paths.\n";

#define FIELD(member) offsetof(Settings, member)
/* clang-format off */
static const Flag flags[] = {
    { "jobs", 'j', "N", flag_count, FIELD(jobs), "Processes to use (1)" },
    { "timeout", 0, "TIME", flag_duration, FIELD(timeout_ms), "The CPU time after which a test has hung (20s)" },
    { "stress", 0, "N", flag_count, FIELD(stress), "Collect at every Nth allocation" },
    { "expect", 0, "FILE", flag_text, FIELD(expect), "Report only differences from this list of failures" },
    { "update", 0, NULL, flag_set, FIELD(update), "Write that list from this run" },
};
/* clang-format on */

static bool is_expected_to_fail(size_t index)
{
    const char *list = bytes_string(&expected_failures);
    size_t length = strlen(paths[index]);
    for (const char *at = list; (at = strstr(at, paths[index])); at++)
        if (at[-1] == '\n' && at[length] == '\n')
            return true;
    return false;
}

/* One write, so that lines from several processes don't mix. */
static void report(const char *label, size_t index, const char *mode, const char *message)
{
    Bytes line = {};
    bytes_add_format(&line, "%s %s%s: %.*s", label, paths[index], mode, MAX_MESSAGE_BYTES, message);
    for (size_t i = 0; i < line.length; i++)
        if ((unsigned char)line.data[i] < ' ')
            line.data[i] = ' ';
    bytes_add_string(&line, "\n");
    write_all(STDOUT_FILENO, bytes_text(&line));
    bytes_free(&line);
}

/* ---- The workers ---- */

static void limit_cpu_time(uint64_t ms)
{
    struct itimerval limit = { .it_value = { (time_t)(ms / 1000), (suseconds_t)(ms % 1000 * 1000) } };
    setitimer(ITIMER_PROF, &limit, NULL);
}

static Verdict judge(size_t index)
{
    Test test = test_read(paths[index]);
    Verdict verdict = test.left_out ? LEFT_OUT : PASSED;
    Bytes failure = {};
    for (int strict = !test.sloppy; verdict == PASSED && strict <= test.strict; strict++) {
        limit_cpu_time(settings.timeout_ms);
        if (test_passes(&test, strict, (uint32_t)settings.stress, &failure))
            continue;
        verdict = FAILED;
        if (!is_expected_to_fail(index))
            report("FAIL", index, strict ? " (strict)" : "", bytes_string(&failure));
    }
    bytes_free(&failure);
    bytes_free(&test.source);
    return verdict;
}

static pid_t start_worker(size_t worker)
{
    pid_t parent = getpid();
    pid_t process = fork();
    if (process < 0)
        fatal(EXIT_FAILURE, "can't start a process: %s", strerror(errno));
    if (process > 0)
        return process;
    for (size_t index; getppid() == parent && (index = atomic_fetch_add(&board->next, 1)) < path_count;) {
        board->in_hand[worker] = index;
        board->verdicts[index] = (uint8_t)judge(index);
    }
    exit(EXIT_SUCCESS);
}

static void run_all(void)
{
    board = mmap(NULL, sizeof(Board) + path_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    must_have(board == MAP_FAILED ? NULL : board);
    pid_t workers[MAX_WORKERS] = {};
    for (size_t worker = 0; worker < settings.jobs; worker++)
        workers[worker] = start_worker(worker);
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        for (size_t worker = 0; status != 0 && worker < settings.jobs; worker++) {
            if (workers[worker] != ended)
                continue;
            size_t index = board->in_hand[worker];
            board->verdicts[index] = BROKE;
            if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
                report("HANG", index, "", "out of CPU time");
            else
                report("CRASH", index, "",
                       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process exited");
            workers[worker] = board->next < path_count ? start_worker(worker) : 0;
        }
    }
}

/* ---- The summary ---- */

/* The length of the path's first `depth` folders. */
static size_t folder_length(const char *path, int depth)
{
    size_t length = 0;
    for (const char *slash = path; depth-- && (slash = strchr(slash, '/')); slash++)
        length = (size_t)(slash - path) + 1;
    return length;
}

/* At depth 0 that is the total. Deeper than 1, a folder in which all passed gets no row. */
static void print_totals(int depth)
{
    for (size_t first = 0, end; first < path_count; first = end) {
        size_t length = folder_length(paths[first], depth);
        size_t counts[VERDICT_COUNT] = {};
        for (end = first; end < path_count && folder_length(paths[end], depth) == length &&
                          memcmp(paths[end], paths[first], length) == 0;
             end++)
            counts[board->verdicts[end]]++;
        size_t counted = end - first - counts[LEFT_OUT];
        if (counts[PASSED] == counted && depth > 1)
            continue;
        printf("%-44.*s %6zu of %6zu pass (%6.2f%%), %zu crash or hang, %zu left out\n",
               depth ? (int)length : 3, depth ? paths[first] : "all", counts[PASSED], counted,
               counted ? 100.0 * (double)counts[PASSED] / (double)counted : 100.0, counts[BROKE],
               counts[LEFT_OUT]);
    }
}

static size_t count_surprises(void)
{
    size_t surprises = 0;
    for (size_t index = 0; index < path_count; index++) {
        Verdict verdict = board->verdicts[index];
        bool listed = is_expected_to_fail(index);
        if (listed && (verdict == PASSED || verdict == LEFT_OUT))
            report("MENDED", index, "", "it is listed as a failure, but no longer is one");
        surprises += verdict == BROKE || listed != (verdict == FAILED);
    }
    return surprises;
}

static void write_expected_failures(const char *path)
{
    FILE *list = fopen(path, "w");
    if (list)
        (void)fputs("# Generated by `make test262-update`. docs/language.md gives the reasons.\n", list);
    for (size_t index = 0; list && index < path_count; index++)
        if (board->verdicts[index] == FAILED)
            (void)fprintf(list, "%s\n", paths[index]);
    if (!list || fclose(list) != 0)
        fatal(EXIT_FAILURE, "can't write %s: %s", path, strerror(errno));
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void collect(char **prefixes, int count)
{
    static char *standard[] = { "annexB", "built-ins", "language" };
    Bytes found = {};
    for (int i = 0; i < (count ? count : (int)COUNT_OF(standard)); i++)
        suite_collect(count ? prefixes[i] : standard[i], &found);
    paths = BYTES_ITEMS(found, char *);
    path_count = BYTES_COUNT(found, char *);
    qsort(paths, path_count, sizeof *paths, compare_paths);
}

int main(int argc, char **argv)
{
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &settings);
    if (first == argc || settings.jobs == 0 || settings.jobs > MAX_WORKERS)
        fatal(EXIT_USAGE, "give a checkout of Test262, and from 1 to %d jobs; see --help", MAX_WORKERS);
    if (settings.update && (!settings.expect.data || first + 1 < argc))
        fatal(EXIT_USAGE, "--update needs --expect, and a run of the whole suite");
    Bytes problem = {};
    if (settings.expect.data && !read_text_file(settings.expect.data, &expected_failures, &problem))
        fatal(EXIT_USAGE, "%s", bytes_string(&problem));
    char *list_path = settings.update ? must_have(realpath(settings.expect.data, NULL)) : NULL;

    suite_open(argv[first]);
    collect(argv + first + 1, argc - first - 1);
    run_all();
    size_t surprises = count_surprises();
    for (int depth = 2; depth >= 0; depth--)
        print_totals(depth);
    if (list_path)
        write_expected_failures(list_path);
    free(list_path);
    return surprises && !settings.update ? EXIT_FAILURE : EXIT_SUCCESS;
}
