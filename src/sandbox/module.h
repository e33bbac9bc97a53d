/* A host's module: compiled once, immutable, and shared by runs on any thread. */
#pragma once

#include <stdatomic.h>

#include "compiler/code.h"
#include "cordon.h"

typedef enum ModuleFormat {
    FORMAT_ES,
    FORMAT_COMMONJS,
    FORMAT_JSON,
    FORMAT_ALIAS,
    FORMAT_BROKEN, /* see `error` */
} ModuleFormat;

/* It is one block, with all that it points to. */
struct cordon_module {
    atomic_size_t references;
    ModuleFormat format;
    uint32_t name_hash;
    Text name, source;
    const Program *program;
    Text import_target, require_target;
    cordon_error error;
};

static inline void module_retain(cordon_module *module)
{
    atomic_fetch_add_explicit(&module->references, 1, memory_order_relaxed);
}

uint32_t module_name_hash(Text name);
