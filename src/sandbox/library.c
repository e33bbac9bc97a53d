#include "sandbox/library.h"

#include "base/system.h"
#include "builtins/global.h"
#include "sandbox/run.h"

static const BuiltinProperty web_globals[] = {
    OBJECT_PROPERTY("global", INTRINSIC_GLOBAL, PROPERTY_HIDDEN),
#define WEB_GLOBAL(global, ID) OBJECT_PROPERTY(global, INTRINSIC_##ID, PROPERTY_HIDDEN),
#define WEB_FUNCTION(global, function, arity) METHOD(global, function, arity),
#include "web/intrinsics.def"
    METHOD("fetch", refuse_fetch, 1),
    { NAMED("require"), .type = BUILTIN_MADE, .attributes = PROPERTY_HIDDEN, .make = script_require_new },
};

const BuiltinObject global_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .include = &language_globals,
    PROPERTIES(web_globals),
};

const BuiltinObject *const library_intrinsics[INTRINSIC_CAPACITY] = {
#define INTRINSIC(ID, name) [INTRINSIC_##ID] = &name##_builtin,
#include "runtime/intrinsics.def"
#undef INTRINSIC
#define WEB_OBJECT(ID, name) [INTRINSIC_##ID] = &name##_builtin,
#include "web/intrinsics.def"
};

static void never_stop(UNUSED Vm *vm)
{
}

static double system_now(UNUSED Vm *vm)
{
    int64_t milliseconds = system_epoch_microseconds() / 1000;
    return (double)milliseconds;
}

static void system_seed(Vm *vm, uint8_t seed[32])
{
    if (!system_random(seed, 32))
        vm_stop(vm, STOP_HOST);
}

const VmHost library_host = {
    LIBRARY_HOOKS,
    .poll = never_stop,
    .now = system_now,
    .random_seed = system_seed,
};
