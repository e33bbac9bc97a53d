/* Runs the files under tests/scripts as ordinary scripts. Logs are shown only for a failure. */
#include "script.h"

#include "cli/settings.h"

typedef struct Settings {
    cordon_limits limits;
    uint64_t slice_us;
} Settings;

static Settings settings;
static Fixtures fixtures;

static const char usage[] = "Usage: script-tests [FILE | FOLDER...] [OPTIONS]\n";

/* clang-format off */
static const Flag flags[] = {
    { "slice", 0, "MICROSECONDS", flag_count, offsetof(Settings, slice_us), "Pause each run this often" },
    { "timeout", 0, "TIME", flag_duration, offsetof(Settings, limits.timeout_ms), "Each run's deadline (60s)" },
    { "memory", 0, "SIZE", flag_size, offsetof(Settings, limits.memory_bytes), "Each run's cap (128M)" },
};
/* clang-format on */

static bool script_passes(const char *path)
{
    cordon_run *run = start_script(path, &fixtures, settings.limits);
    Host host = {};
    bool ok = expect_success(path, &host, host_finish(&host, run, settings.slice_us));
    host_free(&host);
    cordon_free(run);
    return ok;
}

int main(int argc, char **argv)
{
    settings.limits = script_limits();
    settings.limits.timeout_ms = 60000;
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &settings);
    fixtures = fixtures_new();
    int status = judge_scripts("script tests", find_scripts(argv + first, argc - first), script_passes);
    fixtures_free(&fixtures);
    return status;
}
