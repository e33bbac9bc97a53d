/* A host's module: compiled once, when it is first loaded, and shared by runs on any thread. */
#pragma once

#include <stdatomic.h>

#include "compiler/code.h"
#include "cordon.h"
#include "runtime/vm.h"

typedef enum ModuleFormat {
    FORMAT_ES,
    FORMAT_COMMONJS,
    FORMAT_JSON,
    FORMAT_BROKEN, /* see `error` */
} ModuleFormat;

/* It is one immutable block, with all that it points to. */
typedef struct CompiledModule {
    ModuleFormat format;
    const Program *program;
    cordon_error error;
} CompiledModule;

/* It is one block with its texts, which never change. */
struct cordon_module {
    atomic_size_t references;
    uint32_t name_hash;
    bool typescript;
    Text name, source;
    CompiledModule *_Atomic compiled;
    atomic_bool compiler_is_taken;
    Vm *compiler; /* paused in mid-work, or NULL */
};

static inline void module_retain(cordon_module *module)
{
    atomic_fetch_add_explicit(&module->references, 1, memory_order_relaxed);
}

uint32_t module_name_hash(Text name);

/* Compiles the module if nobody has. The meter, which may be NULL, pays the time but not the memory. */
const CompiledModule *module_compiled(Meter *meter, cordon_module *module);
