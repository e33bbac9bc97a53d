/* The job queue: a ring that doubles when it is full. */
#include "runtime/promise.h"

typedef struct Job {
    JobFunction run;
    Value value, first, second;
    PromiseState state;
} Job;

typedef struct JobQueue {
    Cell cell;
    size_t head, count;
    size_t capacity; /* a power of two */
    Job *ring;
} JobQueue;

enum {
    FIRST_CAPACITY = 4,
    FUEL_PER_JOB = 4 * FUEL_PER_STEP
};

static NOINLINE JobQueue *grow_queue(Vm *vm)
{
    if (!vm->jobs)
        vm->jobs = NEW_RECORD(vm, JobQueue);
    JobQueue *queue = vm->jobs;
    size_t capacity = MAX(2 * queue->capacity, (size_t)FIRST_CAPACITY);
    Job *ring = meter_allocate_scanned(&vm->meter, capacity * sizeof(Job));
    if (queue->ring) {
        size_t before_end = queue->capacity - queue->head;
        meter_move(&vm->meter, ring, queue->ring + queue->head, before_end * sizeof(Job));
        meter_move(&vm->meter, ring + before_end, queue->ring, queue->head * sizeof(Job));
    }
    queue->ring = ring;
    queue->capacity = capacity;
    queue->head = 0;
    return queue;
}

void job_enqueue(Vm *vm, JobFunction run, PromiseState state, Value value, Value first, Value second)
{
    JobQueue *queue = vm->jobs;
    if (unlikely(!queue || queue->count == queue->capacity))
        queue = grow_queue(vm);
    queue->ring[(queue->head + queue->count++) & (queue->capacity - 1)] =
        (Job){ run, value, first, second, state };
}

bool jobs_run(Vm *vm)
{
    JobQueue *queue = vm->jobs;
    while (queue && queue->count > 0) {
        spend_fuel(vm, FUEL_PER_JOB);
        Job *place = &queue->ring[queue->head];
        Job job = *place;
        place->value = place->first = place->second = EMPTY;
        queue->head = (queue->head + 1) & (queue->capacity - 1);
        queue->count--;
        if (!job.run(vm, job.state, job.value, job.first, job.second))
            return false;
    }
    return true;
}
