/* Frees large runs on a thread of its own. Unmapping a full heap takes many milliseconds, which neither a
 * scheduler nor a caller that waits for a timeout can spare, and a destructor can't move to a dirty one. */
#include "nif.h"

enum {
    LARGE_RUN_BYTES = 8 << 20
};

typedef struct Remains {
    struct Remains *next;
    cordon_run *run;
    ErlNifEnv *borrowed;
} Remains;

static struct {
    ErlNifTid thread;
    ErlNifMutex *lock;
    ErlNifCond *changed;
    Remains *list;
    bool stopping;
} sweeper;

static void free_now(cordon_run *run, ErlNifEnv *borrowed)
{
    cordon_free(run);
    if (borrowed)
        enif_free_env(borrowed);
}

/* NULL once the library unloads and nothing is left. */
static Remains *await_remains(void)
{
    enif_mutex_lock(sweeper.lock);
    while (!sweeper.list && !sweeper.stopping)
        enif_cond_wait(sweeper.changed, sweeper.lock);
    Remains *remains = sweeper.list;
    if (remains)
        sweeper.list = remains->next;
    enif_mutex_unlock(sweeper.lock);
    return remains;
}

static void *sweep_until_stopped(UNUSED void *argument)
{
    for (Remains *remains; (remains = await_remains());) {
        free_now(remains->run, remains->borrowed);
        enif_free(remains);
    }
    return NULL;
}

void sweep(cordon_run *run, ErlNifEnv *borrowed)
{
    Remains *remains = cordon_memory_bytes(run) > LARGE_RUN_BYTES ? enif_alloc(sizeof *remains) : NULL;
    if (!remains) {
        free_now(run, borrowed);
        return;
    }
    enif_mutex_lock(sweeper.lock);
    *remains = (Remains){ sweeper.list, run, borrowed };
    sweeper.list = remains;
    enif_mutex_unlock(sweeper.lock);
    enif_cond_signal(sweeper.changed);
}

bool sweeper_start(void)
{
    static char name[] = "cordon_sweeper";
    sweeper.stopping = false;
    sweeper.lock = enif_mutex_create(name);
    sweeper.changed = enif_cond_create(name);
    return sweeper.lock && sweeper.changed &&
           enif_thread_create(name, &sweeper.thread, sweep_until_stopped, NULL, NULL) == 0;
}

void sweeper_stop(void)
{
    enif_mutex_lock(sweeper.lock);
    sweeper.stopping = true;
    enif_mutex_unlock(sweeper.lock);
    enif_cond_signal(sweeper.changed);
    enif_thread_join(sweeper.thread, NULL);
    enif_cond_destroy(sweeper.changed);
    enif_mutex_destroy(sweeper.lock);
}
