/* Which of a run's modules a specifier names. */
#pragma once

#include "runtime/string.h"
#include "sandbox/module.h"

/* A module, and the run's own instance of it. */
typedef struct Registered {
    cordon_module *module;
    const CompiledModule *compiled; /* once it has been loaded */
    Value record;                   /* what `import` gives the runtime, or EMPTY */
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

enum {
    LISTED_MODULES = 60
};

/* The names to tell a model, with a package's once in place of its files'. `more` says that others didn't
 * fit. */
typedef struct ModuleNames {
    Text names[LISTED_MODULES];
    size_t count;
    bool more;
} ModuleNames;

/* It needs no run. The meter may be NULL. */
void list_module_names(Meter *meter, const cordon_options *options, ModuleNames *list);
