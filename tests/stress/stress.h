/* Makes the engine's rare events common: collections, polls and slow paths.
 *
 * The linker puts hooks.c between the engine's own files (--wrap), so what is tested is the very object code
 * that ships. Any program that is linked with it reads its settings from the environment:
 *
 *     CORDON_STRESS=collect=1,patience=2000,slow-paths
 *
 * Under AddressSanitizer it also leaves a poisoned gap after each cell, whatever the settings.
 */
#pragma once

#include "require.h"
#include "runtime/vm.h"

/* Holds for every Vm that is first entered after it is set. */
typedef struct Stress {
    /* Collects, and checks the whole heap, at every Nth allocation. 0 leaves collection alone. */
    uint32_t collect;
    /* Doubles that interval after this many collections of a small heap, or fewer of a large one, so that a
     * long script ends. 0 never does. */
    uint32_t patience;
    /* Runs as if every builtin had been changed, and no cache could be trusted. */
    bool slow_paths;
    /* What each poll refuels to, if not 0. With 1, every payment of fuel polls. */
    int64_t fuel;
    /* On the run's fiber, so they may pause or stop it. */
    void (*before_allocation)(Vm *vm);
    void (*before_poll)(Vm *vm);
} Stress;

extern Stress stress;

/* Just after a collection and its sweep: aborts, saying why, unless every invariant of the heap holds. */
void check_heap(Vm *vm);
