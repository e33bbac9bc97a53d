#include "stress.h"

#include <stdlib.h>

#include "runtime/heap_layout.h"

enum {
    GAP_SIZE = 2 * GRANULE,
    /* As a value it is a number, and as an address it faults. */
    FREED_BYTE = 0xDB,
};

/* Sends every allocation down the slow path, and never comes round. */
#define ONLY_WATCHING UINT32_MAX

#ifdef ADDRESS_SANITIZER
static const bool leaves_gaps = true;
#else
static const bool leaves_gaps = false;
#endif

Stress stress;

VmStatus __real_vm_enter(Vm *vm, void (*entry)(Vm *vm));
Cell *__real_heap_allocate_slowly(Vm *vm, CellKind kind, size_t size);
void __real_heap_collect(Vm *vm);

__attribute__((constructor)) static void read_environment(void)
{
    const char *given = getenv("CORDON_STRESS");
    char *copy = strdup(given ? given : "");
    char *names[] = { "collect", "patience", "slow-paths", NULL };
    for (char *rest = copy, *value; *rest;) {
        int setting = getsubopt(&rest, names, &value);
        REQUIRE(setting == 2 || (setting >= 0 && value));
        if (setting == 2)
            stress.slow_paths = true;
        else
            *(setting == 0 ? &stress.collect : &stress.patience) = (uint32_t)strtoul(value, NULL, 10);
    }
    free(copy);
}

/* A module's compiler has a Vm of its own, which is never stopped: the run that waits for it is. */
static bool is_a_run(const Vm *vm)
{
    return vm->host->poll != vm_pause;
}

/* ---- Polls ---- */

static const MeterHooks *engine_hooks;
static MeterHooks watching_hooks;

static void watch_poll(Meter *meter)
{
    if (stress.before_poll)
        stress.before_poll((Vm *)meter);
    engine_hooks->poll(meter);
    if (stress.fuel)
        meter->fuel = stress.fuel - 1;
}

static void watch_polls(Meter *meter)
{
    if (meter->hooks == &watching_hooks)
        return;
    engine_hooks = meter->hooks;
    watching_hooks = *engine_hooks;
    watching_hooks.poll = watch_poll;
    meter->hooks = &watching_hooks;
    if (stress.fuel)
        meter->fuel = stress.fuel - 1;
}

VmStatus __wrap_vm_enter(Vm *vm, void (*entry)(Vm *vm))
{
    Heap *heap = &vm->heap;
    if (!heap->stress_interval && (stress.collect || stress.before_allocation || leaves_gaps))
        heap->stress_interval = stress.collect ? stress.collect : ONLY_WATCHING;
    if (stress.slow_paths) {
        vm->modified = UINT32_MAX;
        vm->prototype_epoch = LAST_EPOCH;
    }
    if ((stress.before_poll || stress.fuel) && is_a_run(vm))
        watch_polls(&vm->meter);
    return __real_vm_enter(vm, entry);
}

/* ---- Allocation ---- */

Cell *__wrap_heap_allocate_slowly(Vm *vm, CellKind kind, size_t size)
{
    Heap *heap = &vm->heap;
    if (stress.before_allocation && is_a_run(vm))
        stress.before_allocation(vm);
    Cell *cell = __real_heap_allocate_slowly(vm, kind, size);
    if (leaves_gaps && heap->next == heap->limit && heap->span_end - heap->next >= GAP_SIZE) {
        unpoison(heap->next, sizeof(Cell));
        *(Cell *)heap->next = (Cell){ .kind = KIND_FREE, .granules = GAP_SIZE / GRANULE };
        heap->next = heap->limit = heap->next + GAP_SIZE;
    }
    return cell;
}

/* ---- Collection ---- */

/* Makes a use of a freed cell fail at once. AddressSanitizer has poisoned them already. */
static void spoil_free_spans(const Heap *heap)
{
    for (const Chunk *chunk = heap->chunks; chunk && !leaves_gaps; chunk = chunk->next) {
        const char *end = (const char *)chunk + CHUNK_SIZE;
        for (Cell *cell = (Cell *)(chunk + 1); (char *)cell < end;
             cell = (Cell *)((char *)cell + cell_size(cell))) {
            if (cell->kind == KIND_FREE && cell_size(cell) > sizeof(Span))
                memset((Span *)cell + 1, FREED_BYTE, cell_size(cell) - sizeof(Span));
        }
    }
}

/* Goes on allocating from where it was, so that what was just freed stays unused for as long as it can. */
static void resume_allocation(Heap *heap, char *next)
{
    for (size_t class = 0; class < SPAN_CLASSES; class++) {
        for (Span **link = &heap->spans[class]; *link; link = &(*link)->next) {
            Span *span = *link;
            char *end = (char *)span + cell_size(&span->cell);
            if (next < (char *)span || next >= end)
                continue;
            *link = span->next;
            span->cell.granules = (uint16_t)((next - (char *)span) / GRANULE);
            heap->next = heap->limit = next;
            heap->span_end = end;
            return;
        }
    }
}

void __wrap_heap_collect(Vm *vm)
{
    Heap *heap = &vm->heap;
    bool forced = heap->stress_interval && heap->stress_interval != ONLY_WATCHING && !heap->stress_countdown;
    char *next = forced ? heap->next : NULL;
    __real_heap_collect(vm);
    if (!heap->stress_interval || heap->stress_interval == ONLY_WATCHING)
        return;
    /* Now and then the heap is left to be swept lazily, as it is outside tests. */
    if (heap->collections % 8 != 0) {
        heap_finish_sweeping(vm);
        check_heap(vm);
        spoil_free_spans(heap);
        resume_allocation(heap, next);
    }
    /* An odd interval falls at another place in each turn of a loop. */
    size_t period = MAX(stress.patience / (1 + heap->charged / (2 * (size_t)CHUNK_SIZE)), (size_t)4);
    if (stress.patience && heap->collections % period == 0 && heap->stress_interval < INT32_MAX)
        heap->stress_interval = heap->stress_interval * 2 + 1;
}
