/* For the benchmark's driver: times the restoring of a whole run from its journal. The result has the figures
 * of the run that was recorded. */
#include "../../drivers/driver.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    RECORDINGS = 200
};

static Bytes journal, figures;

static cordon_run *start(const Workload *workload, cordon_text from)
{
    cordon_options options = cordon_default_options();
    options.code = workload->script;
    options.functions = &(cordon_function){ .name = cordon_string("shop.listOrders") };
    options.function_count = 1;
    options.record = true;
    options.journal = from;
    return must_have(cordon_start(&options));
}

/* Each call is answered with the workload's input. */
static cordon_stats record(const Workload *workload)
{
    journal.length = 0;
    cordon_run *run = start(workload, (cordon_text){});
    for (cordon_status status = CORDON_WAITING; status != CORDON_DONE;) {
        status = cordon_step(run, 0);
        for (cordon_event event; cordon_next_event(run, &event);) {
            if (event.type == CORDON_EVENT_RECORD)
                bytes_add_text(&journal, event.text);
            if (event.type == CORDON_EVENT_CALL)
                cordon_resolve(run, event.call, workload->input);
        }
    }
    cordon_stats stats = cordon_get_outcome(run)->stats;
    cordon_free(run);
    return stats;
}

/* The quickest recording counts, which is the hardest to match. */
void engine_prepare(const Workload *workload)
{
    cordon_stats best = record(workload);
    for (int round = 1; round < RECORDINGS; round++) {
        cordon_stats stats = record(workload);
        best = stats.compute_us < best.compute_us ? stats : best;
    }
    bytes_add_format(&figures, "{\"computeUs\":%" PRIu64 ",\"calls\":%" PRIu64 ",\"journalBytes\":%zu}",
                     best.compute_us, best.calls, journal.length);
}

void engine_run(const Workload *workload, Bytes *result)
{
    cordon_run *run = start(workload, bytes_text(&journal));
    if (cordon_step(run, 0) != CORDON_DONE || !cordon_get_outcome(run)->ok)
        fatal(EXIT_FAILURE, "the run was not restored");
    cordon_free(run);
    bytes_add_text(result, bytes_text(&figures));
}
