/* A Vm's life: its meter, its stacks, and the ways onto and off its fiber. */
#include "base/hash.h"
#include "runtime/call.h"
#include "runtime/heap_layout.h"

enum {
    FUEL_PER_POLL = 100000,
    /* A step may use this much of each stack for nothing, as the fiber goes back to the pool when it ends. */
    FREE_STACK = 32 * 1024,
    STACK_PIECE = 64 * 1024,
    STACK_RESERVE = 256 * 1024,
    FRAME_AREA = (MAX_FRAMES + 1) * sizeof(Frame),
};

static void *allocate_block(Meter *meter, size_t size, bool scanned)
{
    /* Never empty, so that the pointer is one into the cell. */
    size_t total = GRANULE + MIN(MAX(size, (size_t)1), SIZE_MAX / 2);
    return (char *)heap_allocate((Vm *)meter, scanned ? KIND_SCANNED : KIND_BYTES, total) + GRANULE;
}

static void release_block(Meter *meter, void *block)
{
    if (block)
        heap_release((Vm *)meter, (char *)block - GRANULE);
}

static void poll(Meter *meter)
{
    Vm *vm = (Vm *)meter;
    meter->fuel = FUEL_PER_POLL;
    vm->host->poll(vm);
}

static void charge_stack(Vm *vm, size_t size)
{
    heap_charge(vm, size);
    vm->stack_bytes += size;
    spend_fuel(vm, size);
}

static bool extend_native_stack(Meter *meter)
{
    Vm *vm = (Vm *)meter;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here < (uintptr_t)fiber_stack_top(vm->fiber) - FIBER_STACK_SIZE + STACK_RESERVE)
        return false;
    size_t size = round_up(meter->stack_watermark - here, STACK_PIECE);
    meter->stack_watermark -= size;
    charge_stack(vm, size);
    return true;
}

static const MeterHooks hooks = { allocate_block, release_block, poll, extend_native_stack };

static void open_stacks(Vm *vm)
{
    Frame *frames = fiber_side_area(vm->fiber);
    Value *registers = (Value *)((char *)frames + FRAME_AREA);
    *frames = (Frame){ .registers = registers, .top = registers };
    vm->frame = frames;
    vm->frame_watermark = frames + FREE_STACK / 2 / sizeof(Frame);
    vm->register_watermark = registers + FREE_STACK / sizeof(Value);
    vm->meter.stack_watermark = (uintptr_t)fiber_stack_top(vm->fiber) - FREE_STACK;
    vm->meter.depth = 0;
}

bool stacks_extend(Vm *vm, const Value *top)
{
    Frame *frames = fiber_side_area(vm->fiber);
    uintptr_t last_register = (uintptr_t)frames + FIBER_SIDE_SIZE - 2 * (size_t)STACK_PIECE;
    if (vm->frame >= frames + MAX_FRAMES || (uintptr_t)top > last_register) {
        throw_stack_overflow(vm);
        return false;
    }
    if (vm->frame >= vm->frame_watermark) {
        charge_stack(vm, STACK_PIECE);
        vm->frame_watermark = MIN(vm->frame_watermark + STACK_PIECE / sizeof(Frame), frames + MAX_FRAMES);
    }
    if (top > vm->register_watermark) {
        size_t size = round_up((size_t)(top - vm->register_watermark) * sizeof(Value), STACK_PIECE);
        charge_stack(vm, size);
        vm->register_watermark += size / sizeof(Value);
    }
    return true;
}

static void release_fiber(Vm *vm)
{
    fiber_release(vm->fiber, vm->stack_bytes > 0);
    vm->heap.charged -= vm->stack_bytes;
    vm->stack_bytes = 0;
    vm->fiber = NULL;
    vm->frame = NULL;
}

Vm *vm_new(const VmHost *host, size_t memory_limit, size_t host_size)
{
    hash_initialize();
    atoms_initialize();
    Vm *vm = heap_create(memory_limit, host_size);
    if (!vm)
        return NULL;
    vm->meter = (Meter){ .fuel = FUEL_PER_POLL, .hooks = &hooks };
    vm->host = host;
    vm->host_data = vm + 1;
    vm->prototype_epoch = 1;
    return vm;
}

void vm_free(Vm *vm)
{
    if (vm->fiber)
        release_fiber(vm);
    heap_destroy(vm);
}

/* Memory taken outside the heap may have brought the run over its cap while the host had it. */
static void settle_account(Vm *vm)
{
    if (unlikely(vm->heap.charged > vm->heap.cap))
        heap_charge(vm, 0);
}

static void run_entry(void *argument)
{
    Vm *vm = argument;
    settle_account(vm);
    vm->entry(vm);
}

static VmStatus status_after(Vm *vm, bool returned)
{
    if (!returned && vm->stopped == STOP_NONE)
        return VM_PAUSED;
    release_fiber(vm);
    return returned ? VM_RETURNED : VM_STOPPED;
}

VmStatus vm_enter(Vm *vm, void (*entry)(Vm *vm))
{
    assert(!vm->fiber && vm->stopped == STOP_NONE);
    vm->fiber = fiber_acquire();
    if (!vm->fiber)
        return VM_NO_FIBER;
    vm->entry = entry;
    open_stacks(vm);
    return status_after(vm, fiber_start(vm->fiber, run_entry, vm));
}

VmStatus vm_resume(Vm *vm)
{
    return status_after(vm, fiber_resume(vm->fiber));
}

void vm_pause(Vm *vm)
{
    fiber_yield(vm->fiber);
}

void vm_stop(Vm *vm, StopReason reason)
{
    vm->stopped = reason;
    capture_stack(vm, &vm->stop_site, 1, UNDEFINED);
    fiber_yield(vm->fiber);
    unreachable();
}
