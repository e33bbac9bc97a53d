/* ES modules: their records, linking, evaluation and namespaces. */
#pragma once

#include "runtime/promise.h"
#include "runtime/routine.h"

/* The record of a unit compiled with COMPILE_MODULE, as an internal value. Also sets `unit->module`.
 * `VmHost.load_module` must give the same record each time that it is asked for one module. */
Value module_new(Vm *vm, Unit *unit);

/* Loads what it imports, and links them all. */
CHECKED bool module_link(Vm *vm, Value module);
Promise *module_evaluate(Vm *vm, Value module);

/* The module instructions (see opcodes.def). `referrer` is the running code, which need not be a module. */
CHECKED Value module_import(Vm *vm, Unit *referrer, Value specifier, Value options);
CHECKED Value module_import_meta(Vm *vm, Unit *referrer);
CHECKED Value module_import_namespace(Vm *vm, Unit *referrer, String *specifier);
CHECKED Value module_import_binding(Vm *vm, Unit *referrer, String *specifier, String *name);
Value module_exported_binding(Vm *vm, Unit *unit, uint32_t number);
