/* Gives a run its instances of the host's modules, by `import` and by `require`. */
#pragma once

#include "runtime/vm.h"

/* VmHost's `load_module`. */
Value loader_import(Vm *vm, Unit *referrer, String *specifier);

/* The global `require`. */
Value script_require_new(Vm *vm);
