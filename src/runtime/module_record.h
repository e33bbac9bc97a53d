/* What the files that implement modules share. Names are Keys, and an exported binding is known by its Box.
 */
#pragma once

#include "runtime/coroutine.h"
#include "runtime/module.h"

typedef enum ModuleStatus {
    MODULE_UNLINKED,
    MODULE_LINKED,
    MODULE_EVALUATING,
    MODULE_EVALUATING_ASYNC,
    MODULE_EVALUATED,
} ModuleStatus;

typedef struct Module Module;

struct Module {
    Cell cell;
    uint8_t status;
    bool has_await;
    Unit *unit; /* NULL if it is foreign */
    const ModuleInterface *interface;
    Module **requests; /* one for each of the interface's, as they are loaded */
    Box **boxes;
    Object *requests_by_specifier; /* a dictionary of indices into `requests` */
    Object *exports;               /* a dictionary: a Box, or the index of an export from another module */
    Box *namespace;                /* EMPTY until it is needed */
    Object *meta;
    Coroutine *coroutine;

    Value producer;    /* a foreign module's, until it is called; else EMPTY */
    Object *promised;  /* a dictionary of the boxes that a foreign module has given out before it has run */
    bool trusts_names; /* it is linked to such boxes, so its names are checked again before it runs */

    uint64_t walk;   /* the last walk of the graph that has been here */
    ValueList asked; /* the names that this walk has looked for here */

    /* The standard's fields for evaluation. */
    Value error; /* EMPTY if there is none */
    uint32_t index, ancestor_index, pending_dependencies;
    uint64_t async_order; /* 0 unless its evaluation is asynchronous and has not ended */
    Module *cycle_root;
    ValueList async_parents;
    Promise *promise;
};

/* `Vm.module_state`. */
typedef struct ModuleState {
    Cell cell;
    uint64_t walks, async_evaluations;
} ModuleState;

static inline Module *as_module(Value module)
{
    return as_internal(module);
}

static inline uint64_t begin_walk(Vm *vm)
{
    return ++vm->module_state->walks;
}

static inline const ModuleExport *module_export(const Module *module, uint32_t index)
{
    return (const ModuleExport *)program_at(module->unit->program, module->interface->exports) + index;
}

static inline Key module_key(Vm *vm, const Module *module, uint32_t constant)
{
    return key_from_string(vm, unit_string(vm, module->unit, constant));
}

/* What a dictionary, an object without a prototype that no script sees, has for a key; or EMPTY. */
Value dictionary_get(Vm *vm, Object *dictionary, Key key);

/* The loaded module that one of this module's specifiers names. */
Module *module_requested(Vm *vm, const Module *module, Key specifier);

/* ResolveExport, for a module whose graph is loaded. */
typedef enum Resolution {
    RESOLUTION_THROWN,
    RESOLUTION_FOUND,
    RESOLUTION_MISSING,
    RESOLUTION_AMBIGUOUS,
} Resolution;
CHECKED Resolution module_resolve(Vm *vm, Module *module, Key name, Box **binding);

/* Whether all that a module imports or forwards by name exists. */
CHECKED bool module_check_names(Vm *vm, Module *module);

/* Evaluates a foreign module, unless that has begun. A failure is kept in its `error`. */
void module_produce(Vm *vm, Module *module);

/* GetExportedNames, as the keys of a dictionary. */
CHECKED bool module_exported_names(Vm *vm, Module *module, Object *names);

CHECKED Value module_namespace(Vm *vm, Module *module);

/* Sorts values in place, by a comparison that runs no script. */
void list_sort(Vm *vm, ValueList *list, bool (*precedes)(Vm *vm, Value left, Value right));
