/* The input is all that a host writes to the worker, which must end, and write only lines of JSON. */
#include "../fuzz.h"

#include <getopt.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/subcommands.h"

/* Makes the descriptor a file in memory, and returns a copy of what it was. */
static int redirect(int descriptor, cordon_text contents)
{
    int original = dup(descriptor), file = memfd_create("worker", 0);
    REQUIRE(file >= 0 && write_all(file, contents) && lseek(file, 0, SEEK_SET) == 0);
    REQUIRE(dup2(file, descriptor) == descriptor && close(file) == 0);
    return original;
}

static void restore(int descriptor, int original)
{
    REQUIRE(dup2(original, descriptor) == descriptor && close(original) == 0);
}

static void check_output(void)
{
    size_t size = (size_t)lseek(STDOUT_FILENO, 0, SEEK_END);
    char *output = must_have(malloc(size));
    REQUIRE(pread(STDOUT_FILENO, output, size, 0) == (ssize_t)size && output[size - 1] == '\n');
    for (const char *line = output, *feed; line < output + size; line = feed + 1) {
        feed = memchr(line, '\n', (size_t)(output + size - line));
        REQUIRE(is_json((cordon_text){ line, (size_t)(feed - line) }));
    }
    free(output);
}

void fuzz_worker(cordon_text input)
{
    int original_input = redirect(STDIN_FILENO, input);
    int original_output = redirect(STDOUT_FILENO, cordon_string(""));
    /* The filter would hold for the fuzzer too. The limits are low, so that short inputs reach them. */
    char *arguments[] = { "worker", "--no-seccomp", "--line-limit", "1K", "--memory-budget", "4M", NULL };
    optind = 0;
    REQUIRE(worker_main(COUNT_OF(arguments) - 1, arguments) == EXIT_SUCCESS);
    check_output();
    restore(STDIN_FILENO, original_input);
    restore(STDOUT_FILENO, original_output);
}
