#include "cli/bytes.h"
#include "cli/subcommands.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "cordon: a sandbox for the JavaScript and TypeScript that language models write\n"
    "\n"
    "Usage:\n"
    "  cordon run [FILE | - | -e CODE] [OPTIONS]   Run one script and print its result\n"
    "  cordon worker [OPTIONS]                     Serve many runs over JSON lines\n"
    "  cordon describe [OPTIONS]                   Tell a model what its scripts can use\n"
    "  cordon journal FILE                         Show what a recorded run has done\n"
    "  cordon --version\n"
    "\n"
    "Give a command --help for its options.\n";

int main(int argc, char **argv)
{
    if (argc < 2) {
        (void)fputs(usage, stderr);
        return EXIT_USAGE;
    }
    cordon_text command = cordon_string(argv[1]);
    if (text_is(command, "run"))
        return run_main(argc - 1, argv + 1);
    if (text_is(command, "describe"))
        return describe_main(argc - 1, argv + 1);
    if (text_is(command, "journal"))
        return journal_main(argc - 1, argv + 1);
    if (text_is(command, "worker"))
        return worker_main(argc - 1, argv + 1);
    if (text_is(command, "--version") || text_is(command, "-V"))
        printf("cordon %s\n", cordon_version());
    else if (text_is(command, "--help") || text_is(command, "-h") || text_is(command, "help"))
        printf("%s", usage);
    else
        fatal(EXIT_USAGE,
              "unknown command \"%s\"; use `cordon run` or `cordon worker`, or see `cordon --help`", argv[1]);
    return EXIT_SUCCESS;
}
