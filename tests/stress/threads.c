/* Many runs on many threads. Each thread takes whichever run is free, gives it one short slice and lets it
 * go, so a paused run moves from thread to thread. The runs share modules and a dataset, which are replaced
 * while runs still hold them, and another thread kills runs as they execute.
 */
#include "../runner/script.h"
#include "require.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/base.h"
#include "cli/settings.h"

enum {
    THREADS = 8,
    SEATS = 24,
    SLICE_US = 50,
    RUNS_PER_FIXTURES = 64,
};

/* A place for one run at a time. Its two locks are never held for the same thing, so that they don't hide a
 * race between a step and a kill from the sanitizer. */
typedef struct Seat {
    pthread_mutex_t stepping;
    pthread_mutex_t lifetime; /* of `run`, and guards `doomed` */
    cordon_run *run;
    bool doomed;
    const char *path;
    Host host;
    pthread_t last_thread;
} Seat;

static const char usage[] = "Usage: threads [FILE | FOLDER...] [OPTIONS]\n";

/* clang-format off */
static const Flag flags[] = {
    { "rounds", 0, "N", flag_count, 0, "How many times each script is run (4)" },
};
/* clang-format on */

static uint64_t rounds = 4;
static const Bytes *scripts;
static size_t run_count;
static Seat seats[SEATS];
static Fixtures fixtures;
static pthread_rwlock_t fixtures_lock = PTHREAD_RWLOCK_INITIALIZER;
static atomic_size_t started, ended, killed, failed, moves;

static size_t count(atomic_size_t *counter, size_t step)
{
    return atomic_fetch_add_explicit(counter, step, memory_order_relaxed);
}

static void replace_fixtures(void)
{
    Fixtures fresh = fixtures_new();
    pthread_rwlock_wrlock(&fixtures_lock);
    Fixtures old = fixtures;
    fixtures = fresh;
    pthread_rwlock_unlock(&fixtures_lock);
    fixtures_free(&old);
}

static void seat_run(Seat *seat, cordon_run *run, bool doomed)
{
    pthread_mutex_lock(&seat->lifetime);
    seat->run = run;
    seat->doomed = doomed;
    pthread_mutex_unlock(&seat->lifetime);
}

/* A script's rounds come together, so that they use the same things at the same time. */
static void start_next(Seat *seat)
{
    size_t number = count(&started, 1);
    if (number >= run_count)
        return;
    if (number % RUNS_PER_FIXTURES == RUNS_PER_FIXTURES - 1) {
        replace_fixtures();
        cordon_set_pool_limit(number / RUNS_PER_FIXTURES % 3 << 22);
    }
    seat->path = BYTES_ITEMS(*scripts, char *)[number / rounds];
    seat->last_thread = pthread_self();
    pthread_rwlock_rdlock(&fixtures_lock);
    cordon_run *run = start_script(seat->path, &fixtures, script_limits());
    pthread_rwlock_unlock(&fixtures_lock);
    seat_run(seat, run, number % 4 == 3);
}

static void step(Seat *seat)
{
    cordon_run *run = seat->run;
    count(&moves, !pthread_equal(seat->last_thread, pthread_self()));
    seat->last_thread = pthread_self();
    if (host_step(&seat->host, run, SLICE_US) != CORDON_DONE)
        return;
    const cordon_outcome *outcome = cordon_get_outcome(run);
    if (seat->doomed && outcome->error.kind == CORDON_ERROR_KILLED)
        count(&killed, 1);
    else if (!expect_success(seat->path, &seat->host, outcome))
        count(&failed, 1);
    seat_run(seat, NULL, false);
    host_free(&seat->host);
    cordon_free(run);
    count(&ended, 1);
}

static void rest(void)
{
    nanosleep(&(struct timespec){ .tv_nsec = 200000 }, NULL);
}

static void *step_runs(UNUSED void *argument)
{
    while (count(&ended, 0) < run_count) {
        bool idle = true;
        for (Seat *seat = seats; seat < seats + SEATS; seat++) {
            if (pthread_mutex_trylock(&seat->stepping) != 0)
                continue;
            idle &= !seat->run;
            (seat->run ? step : start_next)(seat);
            pthread_mutex_unlock(&seat->stepping);
        }
        if (idle)
            rest();
    }
    return NULL;
}

static void kill_runs(void)
{
    for (size_t turn = 0; count(&ended, 0) < run_count; turn++) {
        Seat *seat = &seats[turn % SEATS];
        pthread_mutex_lock(&seat->lifetime);
        if (seat->doomed)
            cordon_kill(seat->run);
        pthread_mutex_unlock(&seat->lifetime);
        rest();
    }
}

int main(int argc, char **argv)
{
    int first = parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &rounds);
    scripts = find_scripts(argv + first, argc - first);
    run_count = BYTES_COUNT(*scripts, char *) * rounds;
    fixtures = fixtures_new();
    for (Seat *seat = seats; seat < seats + SEATS; seat++)
        REQUIRE(pthread_mutex_init(&seat->stepping, NULL) == 0 &&
                pthread_mutex_init(&seat->lifetime, NULL) == 0);
    pthread_t threads[THREADS];
    for (size_t index = 0; index < THREADS; index++)
        REQUIRE(pthread_create(&threads[index], NULL, step_runs, NULL) == 0);
    kill_runs();
    for (size_t index = 0; index < THREADS; index++)
        REQUIRE(pthread_join(threads[index], NULL) == 0);
    fixtures_free(&fixtures);
    printf("threads: %zu runs, %zu failed, %zu killed, %zu moves between threads\n", run_count,
           count(&failed, 0), count(&killed, 0), count(&moves, 0));
    return count(&failed, 0) || !count(&killed, 0) || !count(&moves, 0) ? EXIT_FAILURE : EXIT_SUCCESS;
}
