/* libFuzzer's way in:  fuzzer --target=NAME --minutes=N --account=FILE [libFuzzer's own arguments]
 *
 * The account holds the seconds of CPU time and the executions so far. A later start carries on from it, and
 * the fuzzer exits when it has reached the minutes. libFuzzer leaves flags with two dashes alone.
 */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* Fuel bounds an input to a few milliseconds, so one that takes this long has found unpaid work. */
    SLOWEST_INPUT_SECONDS = 3,
};

static FuzzTarget target;
static const char *account;
static double goal_seconds, earlier_seconds, saved_seconds, executions;

static const char *flag_value(char **arguments, const char *flag)
{
    for (; *arguments; arguments++) {
        if (strncmp(*arguments, flag, strlen(flag)) == 0)
            return *arguments + strlen(flag);
    }
    fatal(EXIT_USAGE, "%s is missing", flag);
}

static double seconds_used(void)
{
    return earlier_seconds + (double)clock() / CLOCKS_PER_SEC;
}

static void load_account(void)
{
    char line[64], *rest = NULL;
    FILE *file = fopen(account, "r");
    if (file && fgets(line, sizeof line, file)) {
        earlier_seconds = strtod(line, &rest);
        executions = strtod(rest, NULL);
    }
    REQUIRE(!file || fclose(file) == 0);
}

static void save_account(void)
{
    FILE *file = fopen(account, "w");
    saved_seconds = seconds_used();
    REQUIRE(file && fprintf(file, "%.1f %.0f\n", saved_seconds, executions) > 0 && fclose(file) == 0);
}

int LLVMFuzzerInitialize(UNUSED const int *argc, char ***argv)
{
    target = find_target(flag_value(*argv, "--target="));
    goal_seconds = strtod(flag_value(*argv, "--minutes="), NULL) * 60;
    account = flag_value(*argv, "--account=");
    load_account();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    double began = seconds_used();
    if (began >= goal_seconds || began > saved_seconds + 1)
        save_account();
    if (began >= goal_seconds)
        _Exit(EXIT_SUCCESS);
    run_target(target, (cordon_text){ (const char *)data, size });
    executions++;
    REQUIRE(seconds_used() - began < SLOWEST_INPUT_SECONDS);
    return 0;
}
