#include "driver.h"

#include <stdlib.h>

static cordon_module *library;

void engine_prepare(const Workload *workload)
{
    if (workload->library.data)
        library =
            must_have(cordon_module_new(cordon_string("library"), workload->library, CORDON_JAVASCRIPT));
}

void engine_run(const Workload *workload, Bytes *result)
{
    cordon_global input = { .name = cordon_string("input"), .json = workload->input };
    cordon_function echo = { .name = cordon_string("echo") };
    cordon_options options = cordon_default_options();
    options.code = workload->script;
    options.borrow = true;
    options.globals = &input;
    options.global_count = workload->input.data != NULL;
    options.functions = &echo;
    options.function_count = workload->echo;
    options.modules = &library;
    options.module_count = library != NULL;

    cordon_run *run = must_have(cordon_start(&options));
    while (cordon_step(run, 0) != CORDON_DONE)
        for (cordon_event event; cordon_next_event(run, &event);)
            if (event.type == CORDON_EVENT_CALL)
                cordon_resolve(run, event.call, event.text);
    const cordon_outcome *outcome = cordon_get_outcome(run);
    if (!outcome->ok)
        fatal(EXIT_FAILURE, "line %u: %.*s", outcome->error.line, (int)outcome->error.message.length,
              outcome->error.message.data);
    bytes_add_text(result, outcome->value);
    cordon_free(run);
}
