/* One run's engine: its heap, its stacks while it executes, and its builtins.
 *
 * All code that takes a Vm runs on the run's fiber, inside vm_enter(), unless it says otherwise. Failure is a
 * sentinel return with the exception in `exception`. Stopping is not failure: vm_stop() leaves the fiber for
 * good, so nothing can catch it and nothing needs cleaning up.
 */
#pragma once

#include "base/fiber.h"
#include "base/meter.h"
#include "runtime/cell.h"

typedef enum Intrinsic {
    INTRINSIC_NONE,
#define INTRINSIC(ID, name) INTRINSIC_##ID,
#include "runtime/intrinsics.def"
#undef INTRINSIC
    /* The layers above the language number theirs from here. */
    INTRINSIC_FIRST_HOSTED,
    INTRINSIC_CAPACITY = INTRINSIC_FIRST_HOSTED + 56,
} Intrinsic;

/* What fast paths assume. A builtin's table names the bits that changing it sets in `Vm.modified`:
 * overwriting or deleting one of its properties, changing its prototype, or adding an index, a symbol or a
 * name in atoms.def. */
enum {
    GUARD_OBJECT = 1 << 0,      /* Object.prototype */
    GUARD_FUNCTION = 1 << 1,    /* Function.prototype */
    GUARD_ARRAY = 1 << 2,       /* Array and Array.prototype */
    GUARD_ITERATORS = 1 << 3,   /* Iterator.prototype, and those of the builtin iterators and generators */
    GUARD_STRING = 1 << 4,      /* String.prototype */
    GUARD_REGEXP = 1 << 5,      /* RegExp and RegExp.prototype */
    GUARD_PROMISE = 1 << 6,     /* Promise and Promise.prototype */
    GUARD_COLLECTIONS = 1 << 7, /* Map.prototype and Set.prototype */
    GUARD_DATE = 1 << 8,        /* Date.prototype */
    GUARD_TYPED_ARRAY = 1 << 9, /* the typed arrays' and ArrayBuffer's constructors and prototypes */
    GUARD_INDEXED_PROTOTYPE = 1 << 10 /* an array may inherit an index from Array.prototype or beyond */
};

typedef enum StopReason {
    STOP_NONE,
    STOP_MEMORY,
    STOP_HOST, /* the host's poll called vm_stop(), and knows why */
} StopReason;

typedef struct BuiltinObject BuiltinObject;
typedef struct Args Args;
typedef struct Unit Unit;

typedef enum LocaleMethod {
    LOCALE_NUMBER_TO_STRING, /* a number or a BigInt */
    LOCALE_DATE_TO_STRING,   /* a time value, in the next three */
    LOCALE_DATE_TO_DATE_STRING,
    LOCALE_DATE_TO_TIME_STRING,
    LOCALE_COMPARE, /* a string, in the rest; the first argument has been made one too */
    LOCALE_TO_LOWER_CASE,
    LOCALE_TO_UPPER_CASE,
} LocaleMethod;

/* All that the runtime needs from the layers above it. */
typedef struct VmHost {
    const BuiltinObject *const *intrinsics; /* indexed by Intrinsic */
    /* About every 100 µs. It may call vm_pause() or vm_stop(), and must not allocate or run script. */
    void (*poll)(Vm *vm);
    /* The only sources of time and chance: milliseconds since the epoch, and the run's one seed. */
    double (*now)(Vm *vm);
    void (*random_seed)(Vm *vm, uint8_t seed[32]);
    /* The run's zone: its offset in milliseconds at an instant, and its name there for Date's toString(). */
    double (*zone_offset)(Vm *vm, double instant);
    Text (*zone_name)(Vm *vm, double instant);
    /* A method that depends on the locale, once its receiver has been checked and made the primitive
     * `subject`. */
    Value (*locale_method)(Vm *vm, LocaleMethod method, Value subject, Args args);
    /* Makes a literal's RegExp. `memo` starts EMPTY, and is the literal's own place for its compiled form. */
    Value (*new_regexp)(Vm *vm, String *pattern, String *flags, Value *memo);
    /* The module that a specifier names (see module.h), or THROWN. `referrer` is the code that asks. */
    Value (*load_module)(Vm *vm, Unit *referrer, String *specifier);
} VmHost;

typedef struct Chunk Chunk;
typedef struct Block Block;
typedef struct Span Span;

enum {
    SPAN_CLASSES = 10
};

typedef struct Heap {
    char *next, *limit;        /* zeroed and ready */
    char *span_end;            /* from `limit` to here is free, but not yet zeroed */
    Span *spans[SPAN_CLASSES]; /* the other free spans, by size */
    Chunk *chunks;
    Chunk *unswept; /* the tail of `chunks` whose free spans are still only in their marks */
    Block *large_cells, *outside;
    void *workspace; /* the collector's, while it runs */
    size_t workspace_size;
    size_t chunk_count, large_count;
    size_t charged, peak, cap; /* bytes */
    size_t outside_bytes, live_bytes;
    /* Bytes handed out since the last collection, and how many make the heap collect before it grows. */
    size_t allocated, allowance;
    uint32_t collections;
    uint32_t stress_interval, stress_countdown; /* for tests: collect at every Nth allocation */
} Heap;

/* An open-addressed table whose entries don't keep their cells alive. */
typedef struct WeakTable {
    void *entries; /* from meter_allocate() */
    uint32_t count, capacity;
} WeakTable;

enum {
    LAST_EPOCH = INT32_MAX
};

typedef struct Frame Frame;
typedef struct Routine Routine;

/* A place in the running code. */
typedef struct CodeSite {
    Routine *routine; /* NULL if there is none */
    uint32_t word;
} CodeSite;

/* Everything from `exception` on is scanned as a root. */
struct Vm {
    Meter meter;
    Heap heap;
    Frame *frame; /* the innermost; NULL outside vm_enter() */
    Frame *frame_watermark;
    Value *register_watermark;
    /* Advances when an object that is some shape's prototype changes its shape. */
    uint32_t prototype_epoch;
    uint32_t modified;
    const VmHost *host;
    Fiber *fiber;
    void (*entry)(Vm *vm);
    size_t stack_bytes;
    StopReason stopped;
    CodeSite stop_site;
    uint32_t cache_misses;
    uint64_t random_state[2];         /* Math.random()'s; zero until it is seeded */
    struct SharedCache *shared_cache; /* weak: cleared by each collection */

    Value exception;
    CodeSite throw_site;
    void *host_data;
    WeakTable atoms, transitions;
    Object *global_lexicals;
    struct JobQueue *jobs;
    struct Rejections *rejections;
    struct SymbolRegistry *symbol_registry;
    struct StringCache *string_cache;
    struct RegExpState *regexp_state;
    struct JsonState *json_state;
    struct ModuleState *module_state;
    struct WebState *web_state;
    struct IntlState *intl_state;
    struct Joining *joining; /* the arrays that join() is inside */
    Shape *iterator_result_shape, *arguments_shapes[2], *function_shapes[4];
    Object *intrinsics[INTRINSIC_CAPACITY];
    Shape *instance_shapes[INTRINSIC_CAPACITY];
};

typedef enum VmStatus {
    VM_RETURNED,
    VM_PAUSED,
    VM_STOPPED,  /* see `stopped`; all that is left is to read the heap and free it */
    VM_NO_FIBER, /* nothing has run: try again later */
} VmStatus;

/* These four are called from the host's stack. `host_data` gets `host_size` zeroed bytes, a few kB at most,
 * which are scanned as a root. NULL if the system has no memory. */
Vm *vm_new(const VmHost *host, size_t memory_limit, size_t host_size);
void vm_free(Vm *vm);
VmStatus vm_enter(Vm *vm, void (*entry)(Vm *vm));
VmStatus vm_resume(Vm *vm);

void vm_pause(Vm *vm);
[[noreturn]] void vm_stop(Vm *vm, StopReason reason);

static inline void spend_fuel(Vm *vm, size_t fuel)
{
    meter_spend(&vm->meter, fuel);
}

Value throw_stack_overflow(Vm *vm);

/* meter_enter(), which throws the RangeError. Pair it with leave_recursion(). */
CHECKED static inline bool enter_recursion(Vm *vm)
{
    if (likely(meter_enter(&vm->meter)))
        return true;
    throw_stack_overflow(vm);
    return false;
}

static inline void leave_recursion(Vm *vm)
{
    meter_leave(&vm->meter);
}

/* Whether none of these GUARD_ bits is set. */
static inline bool is_unmodified(const Vm *vm, uint32_t guards)
{
    return (vm->modified & guards) == 0;
}

/* Catches the pending exception. */
static inline Value take_exception(Vm *vm)
{
    Value exception = vm->exception;
    vm->exception = EMPTY;
    return exception;
}
