/* Which of a run's modules a specifier names. */
#pragma once

#include "runtime/string.h"
#include "sandbox/module.h"

/* A module, and the run's own instance of it. */
typedef struct Registered {
    const cordon_module *module;
    Value record;  /* what `import` gives the runtime, or EMPTY */
    Value holder;  /* CommonJS: its `module` object, from the time that it starts to run; else EMPTY */
    Value exports; /* what `require` gives of any other format, or EMPTY */
} Registered;

typedef enum LoadStyle {
    LOAD_BY_IMPORT,
    LOAD_BY_REQUIRE,
} LoadStyle;

/* `referrer` is the name of the module that asks, and is empty for the script. NULL, having thrown an error
 * of ORIGIN_SECURITY, if there is no such module. */
CHECKED Registered *resolve_module(Vm *vm, Text referrer, String *specifier, LoadStyle style);
