/* AbortSignal, for native code. */
#pragma once

#include "runtime/vm.h"

bool is_abort_signal(Value value);

/* EMPTY until it fires. */
Value abort_signal_reason(Value signal);

/* Called when a signal fires, before its listeners. It must run no script. */
typedef void (*AbortWatcher)(Vm *vm, Value reason, Value data);

/* The signal has not fired yet. */
void abort_signal_watch(Vm *vm, Value signal, AbortWatcher fired, Value data);
