/* For the benchmark's driver: the input is a dataset, which is prepared before the timing starts. */
#include "../../drivers/driver.h"

#include <stdlib.h>

static cordon_dataset *dataset;

void engine_prepare(const Workload *workload)
{
    dataset = must_have(cordon_dataset_new(workload->input));
}

void engine_run(const Workload *workload, Bytes *result)
{
    cordon_options options = cordon_default_options();
    options.code = workload->script;
    options.globals = &(cordon_global){ .name = cordon_string("input"), .dataset = dataset };
    options.global_count = 1;
    cordon_run *run = must_have(cordon_start(&options));
    if (cordon_step(run, 0) != CORDON_DONE || !cordon_get_outcome(run)->ok)
        fatal(EXIT_FAILURE, "the script failed");
    bytes_add_text(result, cordon_get_outcome(run)->value);
    cordon_free(run);
}
