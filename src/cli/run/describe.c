/* `cordon describe`: the text that tells a model what its scripts can use. */
#include "cli/outcome.h"
#include "cli/run/invocation.h"
#include "cli/subcommands.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "Usage: cordon describe [OPTIONS]\n"
    "\n"
    "Prints what a script can use when `cordon run` is given the same options, for a tool's description.\n";

int describe_main(int argc, char **argv)
{
    Invocation invocation = invocation_parse(argc, argv, usage, false);
    Bytes text = {};
    if (!invocation_load(&invocation, &text))
        fatal(EXIT_USAGE, "%s", bytes_string(&text));
    write_description(&text, &invocation.options);
    if (!text_ends_with(bytes_text(&text), cordon_string("\n")))
        bytes_add_string(&text, "\n");
    if (!write_all(STDOUT_FILENO, bytes_text(&text)))
        fatal(EXIT_FAILURE, "can't write the description: %s", strerror(errno));
    bytes_free(&text);
    invocation_free(&invocation);
    return EXIT_SUCCESS;
}
