/* Times whole runs of one script, in whichever engine it is linked with. */
#include "driver.h"

#include "cli/run/files.h"
#include "cli/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Short runs are timed in batches of about this length, so that reading the clock doesn't count. */
enum {
    BATCH_NS = 200000
};

typedef struct Settings {
    cordon_text input, library;
    uint64_t time_ms, runs;
    bool echo;
} Settings;

static const char usage[] = "Usage: DRIVER SCRIPT [OPTIONS]\n";

#define FIELD(member) offsetof(Settings, member)
/* clang-format off */
static const Flag flags[] = {
    { "input", 0, "FILE.json", flag_text, FIELD(input), "The global `input`" },
    { "library", 0, "FILE.js", flag_text, FIELD(library), "What require(\"library\") loads" },
    { "echo", 0, NULL, flag_set, FIELD(echo), "Give the script a host function of that name" },
    { "time", 0, "TIME", flag_duration, FIELD(time_ms), "How long to keep running it (200ms)" },
    { "runs", 'n', "N", flag_count, FIELD(runs), "Run it exactly this often instead, as for a profile" },
};
/* clang-format on */

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static cordon_text load(const char *path)
{
    Bytes contents = {}, problem = {};
    if (path && !read_text_file(path, &contents, &problem))
        fatal(EXIT_USAGE, "%s", bytes_string(&problem));
    return (cordon_text){ path ? bytes_string(&contents) : NULL, contents.length };
}

/* getrusage() won't do: its peak is inherited from the parent process. */
static long peak_resident_kib(void)
{
    const char *line = strstr(load("/proc/self/status").data, "VmHWM:");
    return line ? strtol(line + strlen("VmHWM:"), NULL, 10) : 0;
}

static double time_each(const Workload *workload, uint64_t runs, Bytes *result)
{
    double start = now_ns();
    for (uint64_t i = 0; i < runs; i++) {
        result->length = 0;
        engine_run(workload, result);
    }
    return (now_ns() - start) / (double)runs;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The first run warms up, and at least one more follows. */
static double median_time(const Workload *workload, uint64_t time_ms, Bytes *result)
{
    double last = time_each(workload, 1, result);
    double end = now_ns() + (double)time_ms * 1e6;
    Bytes samples = {};
    do {
        last = time_each(workload, (uint64_t)(BATCH_NS / last) + 1, result);
        bytes_add(&samples, &last, sizeof last);
    } while (now_ns() < end);
    qsort(samples.data, BYTES_COUNT(samples, double), sizeof(double), compare_times);
    double median = BYTES_ITEMS(samples, double)[BYTES_COUNT(samples, double) / 2];
    bytes_free(&samples);
    return median;
}

int main(int argc, char **argv)
{
    Settings settings = { .time_ms = 200 };
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &settings);
    if (first + 1 != argc)
        fatal(EXIT_USAGE, "give one script; see --help");
    Workload workload = { load(argv[first]), load(settings.input.data), load(settings.library.data),
                          settings.echo };
    engine_prepare(&workload);
    Bytes result = {};
    double ns = settings.runs ? time_each(&workload, settings.runs, &result)
                              : median_time(&workload, settings.time_ms, &result);
    printf("{\"ns\":%.0f,\"peakKiB\":%ld}\n%s\n", ns, peak_resident_kib(), bytes_string(&result));
    return EXIT_SUCCESS;
}
