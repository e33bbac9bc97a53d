#include "web/web.h"

#include "base/system.h"

typedef struct BareState {
    WebState state;
    int64_t started;
} BareState;

static int64_t bare_elapsed(Vm *vm, UNUSED ClockPrecision precision)
{
    return (system_monotonic_nanoseconds() - ((BareState *)vm->web_state)->started) / 1000;
}

static size_t bare_log_room(UNUSED Vm *vm)
{
    return 0;
}

static void bare_log(UNUSED Vm *vm, UNUSED LogLevel level, UNUSED Text line)
{
}

static const WebHost bare_host = { .elapsed = bare_elapsed, .log_room = bare_log_room, .log = bare_log };

WebState *web_state_create(Vm *vm)
{
    BareState *bare = meter_allocate_scanned(&vm->meter, sizeof *bare);
    bare->state.host = &bare_host;
    bare->started = system_monotonic_nanoseconds();
    return vm->web_state = &bare->state;
}
