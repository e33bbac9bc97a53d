/* ES modules: their records, linking, evaluation and namespaces. */
#pragma once

#include "runtime/promise.h"
#include "runtime/routine.h"

/* The record of a unit compiled with COMPILE_MODULE, as an internal value. Also sets `unit->module`.
 * `VmHost.load_module` must give the same record each time that it is asked for one module. */
Value module_new(Vm *vm, Unit *unit);
/* The record of a module in another format, such as CommonJS or JSON. When its turn to be evaluated comes,
 * `producer` is called, and gives an ordinary object whose own properties are the exports. */
Value module_new_foreign(Vm *vm, Value producer);

/* Loads what it imports, and links them all. */
CHECKED bool module_link(Vm *vm, Value module);
Promise *module_evaluate(Vm *vm, Value module);
/* Links and evaluates, and gives the namespace. Throws if that would mean waiting, as for top-level await. */
CHECKED Value module_evaluate_now(Vm *vm, Value module);

bool namespace_has(Vm *vm, Value namespace, Key name);
/* Another namespace with the same bindings, and a constant one more. */
Value namespace_with(Vm *vm, Value namespace, Key name, Value value);

/* The module instructions (see opcodes.def). `referrer` is the running code, which need not be a module. */
CHECKED Value module_import(Vm *vm, Unit *referrer, Value specifier, Value options);
CHECKED Value module_import_meta(Vm *vm, Unit *referrer);
CHECKED Value module_import_namespace(Vm *vm, Unit *referrer, String *specifier);
CHECKED Value module_import_binding(Vm *vm, Unit *referrer, String *specifier, String *name);
Value module_exported_binding(Vm *vm, Unit *unit, uint32_t number);
