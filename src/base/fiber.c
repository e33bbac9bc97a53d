/* From low addresses to high, a fiber's mapping holds: the guard, the stack, the Fiber itself, the side area.
 *
 * A context is a stack pointer, with the registers that a call must preserve pushed below it. Starting a
 * fiber is a plain call on another stack, so a run that never pauses keeps calls and returns paired, and
 * the processor predicts them.
 */
#include "base/fiber.h"

#include <pthread.h>

#include "base/pages.h"

#if __has_feature(thread_sanitizer)
#define THREAD_SANITIZER 1
#endif

#ifdef ADDRESS_SANITIZER
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(FIBER_USES_UCONTEXT)
typedef void *Context;
#else
#define FIBER_USES_UCONTEXT 1
#include <ucontext.h>
typedef ucontext_t Context;
#endif

enum {
    /* Larger than any frame, so that none can step over it. */
    GUARD_SIZE = 256 * 1024,
    /* The stack's top page also holds the Fiber, so this much is added below to make up for that. */
    SPARE_SIZE = 64 * 1024,
    MAPPING_SIZE = GUARD_SIZE + SPARE_SIZE + FIBER_STACK_SIZE + FIBER_SIDE_SIZE,
    SHALLOW_SIZE = 64 * 1024,
    /* Each takes two of the 65,000 mappings that Linux allows a process, which the host needs too. */
    MAX_LIVE = 4096,
    MAX_IDLE = 16,
};

struct Fiber {
    alignas(64) Context own;
    Context host;
    void (*entry)(void *argument);
    void *argument;
    bool finished;
    Fiber *next_idle;
    /* For the sanitizers. */
    const char *paused_frame;
    const void *host_stack;
    size_t host_stack_size;
    void *own_thread;
    void *host_thread;
};

static struct {
    pthread_mutex_t lock;
    Fiber *idle;
    unsigned idle_count;
    unsigned mapped_count;
} fibers = { .lock = PTHREAD_MUTEX_INITIALIZER };

char *fiber_stack_top(const Fiber *fiber)
{
    return (char *)fiber;
}

void *fiber_side_area(const Fiber *fiber)
{
    return (void *)(fiber + 1);
}

static char *mapping_of(const Fiber *fiber)
{
    return (char *)fiber_side_area(fiber) + FIBER_SIDE_SIZE - MAPPING_SIZE;
}

/* What the sanitizers are told around each switch. */

#ifdef ADDRESS_SANITIZER
/* The fake stack would move local variables to where the collector doesn't look for them. */
__attribute__((visibility("default"))) const char *
__asan_default_options(void) // NOLINT: the sanitizer's name
{
    return "detect_stack_use_after_return=0";
}
#endif

static ALWAYS_INLINE void leaving_host(UNUSED Fiber *fiber)
{
#ifdef ADDRESS_SANITIZER
    void *fake_stack;
    __sanitizer_start_switch_fiber(&fake_stack, fiber_stack_top(fiber) - FIBER_STACK_SIZE, FIBER_STACK_SIZE);
#endif
#ifdef THREAD_SANITIZER
    if (!fiber->own_thread)
        fiber->own_thread = __tsan_create_fiber(0);
    fiber->host_thread = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(fiber->own_thread, 0);
#endif
}

static ALWAYS_INLINE void entered_fiber(UNUSED Fiber *fiber)
{
#ifdef ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(NULL, &fiber->host_stack, &fiber->host_stack_size);
    fiber->paused_frame = NULL;
#endif
}

static ALWAYS_INLINE void leaving_fiber(UNUSED Fiber *fiber)
{
#ifdef ADDRESS_SANITIZER
    void *fake_stack;
    fiber->paused_frame = __builtin_frame_address(0);
    __sanitizer_start_switch_fiber(&fake_stack, fiber->host_stack, fiber->host_stack_size);
#endif
}

static ALWAYS_INLINE void entered_host(UNUSED Fiber *fiber)
{
#ifdef ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
#endif
#ifdef THREAD_SANITIZER
    __tsan_switch_to_fiber(fiber->host_thread, 0);
#endif
}

/* Frames that never returned leave their marks behind. */
static void forget_frames(UNUSED Fiber *fiber)
{
#ifdef ADDRESS_SANITIZER
    if (fiber->paused_frame) {
        const char *lowest = fiber->paused_frame - 4096;
        pages_unpoison(lowest, (size_t)(fiber_stack_top(fiber) - lowest));
    }
#endif
#ifdef THREAD_SANITIZER
    if (fiber->own_thread && !fiber->finished) {
        __tsan_destroy_fiber(fiber->own_thread);
        fiber->own_thread = NULL;
    }
#endif
}

static void run_entry(Fiber *fiber)
{
    entered_fiber(fiber);
    fiber->entry(fiber->argument);
    fiber->finished = true;
    leaving_fiber(fiber);
}

#ifdef FIBER_USES_UCONTEXT

static void context_switch(Context *save, Context *load)
{
    swapcontext(save, load);
}

/* makecontext() passes only ints. */
static void run_entry_from_halves(unsigned high, unsigned low)
{
    run_entry((Fiber *)((uintptr_t)high << 32 | low));
}

static void call_on_fiber(Fiber *fiber)
{
    getcontext(&fiber->own);
    fiber->own.uc_stack.ss_sp = fiber_stack_top(fiber) - FIBER_STACK_SIZE;
    fiber->own.uc_stack.ss_size = FIBER_STACK_SIZE;
    fiber->own.uc_link = &fiber->host;
    makecontext(&fiber->own, (void (*)(void))run_entry_from_halves, 2, (unsigned)((uintptr_t)fiber >> 32),
                (unsigned)(uintptr_t)fiber);
    context_switch(&fiber->host, &fiber->own);
}

#else

#define IN_ASSEMBLY(name) __asm__("fiber_" #name) __attribute__((visibility("hidden")))

void context_switch(Context *save, Context *load) IN_ASSEMBLY(context_switch);
/* Saves the caller, calls `function(fiber)` with the stack just below `fiber`, then loads whichever context
 * is in `*host` by that time. */
void context_call(Fiber *fiber, Context *host, void (*function)(Fiber *)) IN_ASSEMBLY(context_call);

/* clang-format off */
#ifdef __APPLE__
#define BEGIN(name) ".text\n.p2align 4\n.globl fiber_" #name "\n.private_extern fiber_" #name "\nfiber_" #name ":\n"
#define END ""
#else
#define BEGIN(name) ".pushsection .text\n.p2align 4\n.globl fiber_" #name "\n.hidden fiber_" #name "\n" \
                    ".type fiber_" #name ", %function\nfiber_" #name ":\n"
#define END ".popsection\n"
#endif

#ifdef __x86_64__
#define SAVE "pushq %rbp\n pushq %rbx\n pushq %r12\n pushq %r13\n pushq %r14\n pushq %r15\n"
#define LOAD "popq %r15\n popq %r14\n popq %r13\n popq %r12\n popq %rbx\n popq %rbp\n"
__asm__(BEGIN(context_switch)
        SAVE
        "movq %rsp, (%rdi)\n"
        "movq (%rsi), %rsp\n"
        LOAD
        "ret\n"
        END
        BEGIN(context_call)
        ".cfi_startproc\n"
        ".cfi_undefined %rip\n" /* backtraces end here */
        SAVE
        "movq %rsp, (%rsi)\n"
        "movq %rsi, %rbx\n"
        "movq %rdi, %rsp\n"
        "xorl %ebp, %ebp\n"
        "callq *%rdx\n"
        "movq (%rbx), %rsp\n"
        LOAD
        "ret\n"
        ".cfi_endproc\n"
        END);
#else
#define EACH_PAIR(op) \
        op " x19, x20, [sp, #0]\n"  op " x21, x22, [sp, #16]\n" op " x23, x24, [sp, #32]\n" \
        op " x25, x26, [sp, #48]\n" op " x27, x28, [sp, #64]\n" op " x29, x30, [sp, #80]\n" \
        op " d8, d9, [sp, #96]\n"   op " d10, d11, [sp, #112]\n" \
        op " d12, d13, [sp, #128]\n" op " d14, d15, [sp, #144]\n"
#define SAVE "sub sp, sp, #160\n" EACH_PAIR("stp") "mov x9, sp\n"
#define LOAD "mov sp, x9\n" EACH_PAIR("ldp") "add sp, sp, #160\n"
__asm__(BEGIN(context_switch)
        SAVE
        "str x9, [x0]\n"
        "ldr x9, [x1]\n"
        LOAD
        "ret\n"
        END
        BEGIN(context_call)
        ".cfi_startproc\n"
        ".cfi_undefined x30\n" /* backtraces end here */
        SAVE
        "str x9, [x1]\n"
        "mov x19, x1\n"
        "mov sp, x0\n"
        "mov x29, #0\n"
        "blr x2\n"
        "ldr x9, [x19]\n"
        LOAD
        "ret\n"
        ".cfi_endproc\n"
        END);
#endif
/* clang-format on */

static void call_on_fiber(Fiber *fiber)
{
    context_call(fiber, &fiber->host, run_entry);
}

#endif

bool fiber_start(Fiber *fiber, void (*entry)(void *argument), void *argument)
{
    forget_frames(fiber);
    fiber->entry = entry;
    fiber->argument = argument;
    fiber->finished = false;
    leaving_host(fiber);
    call_on_fiber(fiber);
    entered_host(fiber);
    return fiber->finished;
}

bool fiber_resume(Fiber *fiber)
{
    assert(!fiber->finished);
    leaving_host(fiber);
    context_switch(&fiber->host, &fiber->own);
    entered_host(fiber);
    return fiber->finished;
}

void fiber_yield(Fiber *fiber)
{
    leaving_fiber(fiber);
    context_switch(&fiber->own, &fiber->host);
    entered_fiber(fiber);
}

static void count_unmapped(void)
{
    pthread_mutex_lock(&fibers.lock);
    fibers.mapped_count--;
    pthread_mutex_unlock(&fibers.lock);
}

static COLD Fiber *map_fiber(void)
{
    char *start = pages_map(MAPPING_SIZE, 1);
    if (start && pages_forbid(start, GUARD_SIZE)) {
        pages_prefer_huge(start, MAPPING_SIZE, false);
        return (Fiber *)(start + MAPPING_SIZE - FIBER_SIDE_SIZE) - 1;
    }
    if (start)
        pages_unmap(start, MAPPING_SIZE);
    count_unmapped();
    return NULL;
}

static COLD void unmap_fiber(Fiber *fiber)
{
    fiber->finished = false; /* so that all of the sanitizers' state goes */
    forget_frames(fiber);
    pages_unmap(mapping_of(fiber), MAPPING_SIZE);
    count_unmapped();
}

Fiber *fiber_acquire(void)
{
    pthread_mutex_lock(&fibers.lock);
    Fiber *fiber = fibers.idle;
    bool may_map = !fiber && fibers.mapped_count < MAX_LIVE;
    if (fiber) {
        fibers.idle = fiber->next_idle;
        fibers.idle_count--;
    }
    fibers.mapped_count += may_map;
    pthread_mutex_unlock(&fibers.lock);
    return may_map ? map_fiber() : fiber;
}

static COLD void discard_deep_pages(Fiber *fiber)
{
    char *stack = mapping_of(fiber) + GUARD_SIZE;
    char *side = fiber_side_area(fiber);
    pages_discard(stack, (size_t)(side - stack) - SHALLOW_SIZE);
    pages_discard(side + SHALLOW_SIZE, FIBER_SIDE_SIZE - SHALLOW_SIZE);
}

void fiber_release(Fiber *fiber, bool deep)
{
    forget_frames(fiber);
    if (deep)
        discard_deep_pages(fiber);
    pthread_mutex_lock(&fibers.lock);
    bool kept = fibers.idle_count < MAX_IDLE;
    if (kept) {
        fiber->next_idle = fibers.idle;
        fibers.idle = fiber;
        fibers.idle_count++;
    }
    pthread_mutex_unlock(&fibers.lock);
    if (!kept)
        unmap_fiber(fiber);
}
