/* The globals that come from the web and from Node, and what they may ask of their run. */
#pragma once

#include "runtime/runtime.h"

enum {
    INTRINSIC_BEFORE_WEB = INTRINSIC_FIRST_HOSTED - 1,
#define WEB_OBJECT(ID, name) INTRINSIC_##ID,
#include "web/intrinsics.def"
    INTRINSIC_AFTER_WEB
};
static_assert((int)INTRINSIC_AFTER_WEB <= (int)INTRINSIC_CAPACITY, "the Vm has room for every intrinsic");

/* One of the numbers above, where an Intrinsic is wanted: WEB(URL_PROTOTYPE). */
#define WEB(ID) ((Intrinsic)INTRINSIC_##ID)

#define WEB_OBJECT(ID, name) extern const BuiltinObject name##_builtin;
#define WEB_FUNCTION(global, function, arity) Value function(Vm *vm, Args args);
#include "web/intrinsics.def"

typedef enum LogLevel {
    LOG_LOG,
    LOG_INFO,
    LOG_WARN,
    LOG_ERROR,
    LOG_DEBUG,
} LogLevel;

/* How out of date a reading of the run's clock may be. */
typedef enum ClockPrecision {
    CLOCK_FINE,   /* a few microseconds */
    CLOCK_COARSE, /* a few milliseconds, so timers that are set together keep the order of their delays */
} ClockPrecision;

typedef struct WebHost {
    /* Microseconds since the run began. It never goes back. */
    int64_t (*elapsed)(Vm *vm, ClockPrecision precision);
    /* How many more bytes of log will be kept. A longer line is dropped, so it need not be finished. */
    size_t (*log_room)(Vm *vm);
    void (*log)(Vm *vm, LogLevel level, Text line);
} WebHost;

/* `Vm.web_state`. It is traced, and the parts that it points to are made at their first use. */
typedef struct WebState {
    const WebHost *host;
    /* As the host gave them, and accepted by web/intl/intl.h; empty if it gave none. */
    Text time_zone, locale;
    bool finished; /* the script has its result, so no interval may start */
    struct Timers *timers;
    struct Console *console;
    struct PlatformState *platform;
} WebState;

/* For a Vm whose host has set none: one that keeps no logs, and whose clock is the system's. */
WebState *web_state_create(Vm *vm);

static inline WebState *web_state(Vm *vm)
{
    return likely(vm->web_state) ? vm->web_state : web_state_create(vm);
}

/* performance.now(). */
static inline double web_elapsed_ms(Vm *vm)
{
    return (double)web_state(vm)->host->elapsed(vm, CLOCK_FINE) / 1000;
}
