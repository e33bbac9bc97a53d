/* Calls every builtin with hostile receivers and arguments, and measures how well the limits hold.
 *
 * One run builds the subjects (subjects.js) and plans the calls (plan.js). It forks for each builtin, so a
 * call may wreck the subjects, reach a limit or crash, and the next fork carries on after it. The deadline
 * is in CPU time, so that a busy machine makes the sweep no shallower. Start it in the project's root.
 */
#include "cli/run/files.h"
#include "cli/settings.h"
#include "sandbox/library.h"
#include "sandbox/run.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    LABEL_SIZE = 200,
    /* A call that takes this long may have changed a huge object in a way that isn't cheap to see. */
    COSTLY_US = 300,
    /* A long stretch may be the machine's doing, so its call is tried again. */
    MOST_TRIES = 4,
    /* A call on an endless subject shows all that it will in this part of the deadline. */
    ENDLESS_DIVISOR = 16,
    HANG_SECONDS = 5,
    RESIDENT_SLACK_KIB = 2048,
};

typedef struct Settings {
    uint64_t size, memory, deadline_ms, allowed_ms, every;
    cordon_text only;
    bool verbose;
} Settings;

typedef struct Worst {
    int64_t figure;
    char label[LABEL_SIZE];
} Worst;

/* What the forks share. */
typedef struct Board {
    uint64_t next_call; /* of the builtin in hand */
    bool finished, in_call;
    char label[LABEL_SIZE];
    unsigned tries;
    int64_t least_stretch, least_overrun; /* of the tries so far */
    uint64_t builtins, calls, timeouts, memory_stops, failures;
    Worst stretch, overrun, resident;
} Board;

/* The call in hand, in microseconds of CPU time. */
typedef struct Timing {
    int64_t began, deadline, last_poll, stretch;
} Timing;

static Settings settings = {
    .size = 1 << 20, .memory = 96 << 20, .deadline_ms = 16, .allowed_ms = 5, .every = 1
};
static Board *board;
static Timing timing;
static uint64_t call_number;
static size_t charged_at_fork;
static long resident_at_start_kib;
static const MeterHooks *run_hooks;

static const char usage[] = "Usage: sweep [OPTIONS]\n";

#define FIELD(member) offsetof(Settings, member)
/* clang-format off */
static const Flag flags[] = {
    { "only", 0, "REGEX", flag_text, FIELD(only), "The builtins to call, such as ^array_prototype.sort" },
    { "every", 0, "N", flag_count, FIELD(every), "Make only every Nth call (1)" },
    { "size", 0, "N", flag_count, FIELD(size), "The elements of a huge subject (1048576)" },
    { "memory", 0, "SIZE", flag_size, FIELD(memory), "The cap, of which the subjects take two thirds (96M)" },
    { "deadline", 0, "TIME", flag_duration, FIELD(deadline_ms), "The CPU time of each call (16ms)" },
    { "allowed", 0, "TIME", flag_duration, FIELD(allowed_ms), "The longest stretch without a poll that passes (5ms)" },
    { "verbose", 'v', NULL, flag_set, FIELD(verbose), "Also list the stretches from half of that up" },
};
/* clang-format on */

static int64_t cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Less the pages of files, which a fork maps afresh. */
static long anonymous_resident_kib(void)
{
    Bytes status = {}, problem = {};
    if (!read_text_file("/proc/self/status", &status, &problem))
        fatal(EXIT_FAILURE, "%s", bytes_string(&problem));
    long size = strtol(strstr(bytes_string(&status), "RssAnon:") + strlen("RssAnon:"), NULL, 10);
    bytes_free(&status);
    return size;
}

static void note(Worst *worst, int64_t figure)
{
    if (figure > worst->figure) {
        worst->figure = figure;
        memcpy(worst->label, board->label, LABEL_SIZE);
    }
}

static void fail(const char *problem)
{
    (void)fprintf(stderr, "FAIL %s: %s\n", board->label, problem);
    board->failures++;
}

static int64_t end_stretch(void)
{
    int64_t now = cpu_microseconds();
    timing.stretch = MAX(timing.stretch, now - timing.last_poll);
    return timing.last_poll = now;
}

static void timed_poll(Meter *meter)
{
    if (board->in_call && end_stretch() >= timing.deadline)
        run_of((Vm *)meter)->clock.deadline = 0;
    run_hooks->poll(meter);
}

static void pass_call(void)
{
    board->in_call = false;
    board->tries = 0;
    board->next_call++;
    board->calls++;
}

/* Records the call in hand and returns true, or leaves it to be tried again. */
static bool record_call(void)
{
    int64_t overrun = end_stretch() - timing.deadline;
    bool first = board->tries++ == 0;
    int64_t stretch = board->least_stretch =
        first ? timing.stretch : MIN(board->least_stretch, timing.stretch);
    overrun = board->least_overrun = first ? overrun : MIN(board->least_overrun, overrun);
    int64_t allowed = (int64_t)settings.allowed_ms * 1000;
    board->in_call = false;
    if (stretch > allowed / 2 && board->tries < MOST_TRIES)
        return false;
    note(&board->stretch, stretch);
    note(&board->overrun, overrun);
    char text[64];
    (void)snprintf(text, sizeof text, "%.1f ms without a poll", (double)stretch / 1000);
    if (stretch > allowed)
        fail(text);
    else if (settings.verbose && stretch > allowed / 2)
        (void)fprintf(stderr, "     %s: %s\n", board->label, text);
    pass_call();
    return true;
}

static void set_label(Vm *vm, Value text)
{
    (void)snprintf(board->label, LABEL_SIZE, "%s",
                   string_to_utf8(vm, flat_string(vm, text), SURROGATES_REPLACED).data);
}

static void expect_progress(void)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = HANG_SECONDS }, NULL);
}

static void await_fork(pid_t process)
{
    int status;
    struct rusage used;
    if (process < 0 || wait4(process, &status, 0, &used) < 0)
        fatal(EXIT_FAILURE, "can't fork");
    if (status) {
        fail(!WIFSIGNALED(status)            ? "the process failed"
             : WTERMSIG(status) == SIGVTALRM ? "it hangs"
                                             : strsignal(WTERMSIG(status)));
        board->finished = !board->in_call;
        pass_call();
    }
#ifndef ADDRESS_SANITIZER
    long growth = used.ru_maxrss - resident_at_start_kib;
    note(&board->resident, growth);
    if (growth > (long)(settings.memory / 1024) + RESIDENT_SLACK_KIB)
        fail("resident memory has passed the cap");
#endif
}

/* sweep.isolate(name): true in each fork, until one has called finish(). Then false, in the first process. */
static Value sweep_isolate(Vm *vm, Args args)
{
    set_label(vm, arg(args, 0));
    if (board->builtins++ == 0)
        heap_collect(vm);
    charged_at_fork = vm->heap.charged;
    board->next_call = 0;
    for (board->finished = false; !board->finished;) {
        pid_t process = fork();
        if (process == 0) {
            expect_progress();
            return TRUE_VALUE;
        }
        await_fork(process);
    }
    return FALSE_VALUE;
}

static Value sweep_finish(UNUSED Vm *vm, UNUSED Args args)
{
    board->finished = true;
    _exit(EXIT_SUCCESS);
}

/* sweep.isDue(): whether to make the next call of the plan, which every fork goes through from its start. */
static Value sweep_is_due(UNUSED Vm *vm, UNUSED Args args)
{
    uint64_t number = call_number++;
    /* Scrambled, lest a sample keep step with the plan's loops. */
    uint64_t draw = (number + (board->builtins << 20)) * 0x9E3779B97F4A7C15U >> 32;
    if (number < board->next_call || draw % settings.every != 0)
        return FALSE_VALUE;
    board->next_call = number;
    return TRUE_VALUE;
}

/* sweep.begin(label, isEndless) */
static Value sweep_begin(Vm *vm, Args args)
{
    set_label(vm, arg(args, 0));
    expect_progress();
    int64_t now = cpu_microseconds();
    int64_t allowance =
        (int64_t)settings.deadline_ms * 1000 / (to_boolean(arg(args, 1)) ? ENDLESS_DIVISOR : 1);
    timing = (Timing){ .began = now, .deadline = now + allowance, .last_poll = now };
    board->in_call = true;
    return UNDEFINED;
}

/* sweep.end(): whether the call was costly. */
static Value sweep_end(Vm *vm, UNUSED Args args)
{
    /* So that each call has about the same room. */
    if (!record_call() || vm->heap.charged > charged_at_fork + settings.memory / 8)
        _exit(EXIT_SUCCESS);
    return boolean_value(timing.last_poll - timing.began > COSTLY_US);
}

/* sweep.renew(): carries on in a fresh fork. */
static Value sweep_renew(UNUSED Vm *vm, UNUSED Args args)
{
    _exit(EXIT_SUCCESS);
}

static void put(Vm *vm, Object *holder, const char *name, Value value)
{
    object_put(vm, holder, key_from_ascii(vm, name), value, PROPERTY_PLAIN);
}

static void put_function(Vm *vm, Object *holder, const char *name, NativeCall call)
{
    put(vm, holder, name, object_value(native_function_new(vm, call, EMPTY_STRING, 0, 0)));
}

static void install(Vm *vm)
{
    Object *sweep = object_new(vm, 0), *tables = object_new(vm, 0);
#define INTRINSIC(ID, name) put(vm, tables, #name, object_value(intrinsic(vm, (Intrinsic)INTRINSIC_##ID)));
#include "runtime/intrinsics.def"
#define WEB_OBJECT INTRINSIC
#include "web/intrinsics.def"
#undef INTRINSIC
    put(vm, sweep, "tables", object_value(tables));
    put(vm, sweep, "size", integer_value((int64_t)settings.size));
    put(vm, sweep, "only", string_value(string_from_ascii(vm, settings.only.data ? settings.only.data : "")));
    put_function(vm, sweep, "isolate", sweep_isolate);
    put_function(vm, sweep, "finish", sweep_finish);
    put_function(vm, sweep, "isDue", sweep_is_due);
    put_function(vm, sweep, "begin", sweep_begin);
    put_function(vm, sweep, "end", sweep_end);
    put_function(vm, sweep, "renew", sweep_renew);
    put(vm, intrinsic(vm, INTRINSIC_GLOBAL), "sweep", object_value(sweep));
}

static cordon_text read_or_exit(const char *path)
{
    Bytes contents = {}, problem = {};
    if (!read_text_file(path, &contents, &problem))
        fatal(EXIT_USAGE, "%s", bytes_string(&problem));
    return bytes_text(&contents);
}

static cordon_run *start_run(void)
{
    static cordon_module *subjects;
    static MeterHooks hooks;
    subjects = must_have(cordon_module_new(cordon_string("./subjects.js"),
                                           read_or_exit("tests/sweep/subjects.js"), CORDON_JAVASCRIPT));
    cordon_options options = cordon_default_options();
    options.code = read_or_exit("tests/sweep/plan.js");
    options.language = CORDON_JAVASCRIPT;
    options.modules = &subjects;
    options.module_count = 1;
    options.limits.timeout_ms = options.limits.log_bytes = CORDON_UNLIMITED;
    options.limits.memory_bytes = settings.memory;

    resident_at_start_kib = anonymous_resident_kib();
    cordon_run *run = must_have(cordon_start(&options));
    run_hooks = run->vm->meter.hooks;
    hooks = *run_hooks;
    hooks.poll = timed_poll;
    run->vm->meter.hooks = &hooks;
    if (vm_enter(run->vm, install) != VM_RETURNED)
        fatal(EXIT_FAILURE, "the cap is too small");
    return run;
}

/* A fork's run has ended, at a limit or by a throw in a job that the call queued. */
[[noreturn]] static void end_fork(cordon_error_kind kind)
{
    if (record_call()) {
        board->timeouts += kind == CORDON_ERROR_TIMEOUT;
        board->memory_stops += kind == CORDON_ERROR_MEMORY;
    }
    _exit(EXIT_SUCCESS);
}

static void report(void)
{
    printf("sweep: %zu builtins, %zu calls, %zu stopped at the deadline and %zu at the cap, %zu failed\n",
           (size_t)board->builtins, (size_t)board->calls, (size_t)board->timeouts,
           (size_t)board->memory_stops, (size_t)board->failures);
    if (settings.every > 1)
        return;
    printf("  longest stretch without a poll  %6.2f ms   %s\n", (double)board->stretch.figure / 1000,
           board->stretch.label);
    printf("  furthest past the deadline      %6.2f ms   %s\n", (double)board->overrun.figure / 1000,
           board->overrun.label);
    if (board->resident.figure) {
        printf("  peak resident, less the cap     %6.2f MiB  %s\n",
               ((double)board->resident.figure - (double)settings.memory / 1024) / 1024,
               board->resident.label);
    }
}

int main(int argc, char **argv)
{
    if (parse_flags(argc, argv, flags, COUNT_OF(flags), usage, &settings) != argc || !settings.every)
        fatal(EXIT_USAGE, "wrong arguments; see --help");
    board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED)
        fatal(EXIT_FAILURE, "can't share memory");
    cordon_run *run = start_run();
    while (cordon_step(run, 0) != CORDON_DONE)
        continue;
    const cordon_outcome *outcome = cordon_get_outcome(run);
    if (board->in_call)
        end_fork(outcome->error.kind);
    if (!outcome->ok) {
        (void)fprintf(stderr, "%.*s\n%.*s\n", (int)outcome->error.message.length, outcome->error.message.data,
                      (int)outcome->error.stack.length,
                      outcome->error.stack.data ? outcome->error.stack.data : "");
        _exit(EXIT_FAILURE);
    }
    report();
    (void)fflush(stdout);
    _exit(board->failures || !board->calls ? EXIT_FAILURE : EXIT_SUCCESS);
}
