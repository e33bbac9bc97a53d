/* What the worker does for each line from its host. */
#pragma once

#include "cli/worker/scheduler.h"
#include "cli/worker/start.h"

typedef struct Worker {
    Input input;
    Output output;
    Scheduler scheduler;
    Starter starter;
    Bytes id;      /* of the line in hand, as JSON; empty if it has none that can be used */
    Bytes problem; /* why that line can't be used */
} Worker;

/* The worker must not move after this. */
void worker_init(Worker *worker, cordon_options defaults, uint64_t memory_budget, size_t line_limit);
void worker_free(Worker *worker);

/* Acts on the next line, if a whole one has been read. One that can't be used is answered with the reason. */
bool worker_take_line(Worker *worker);
