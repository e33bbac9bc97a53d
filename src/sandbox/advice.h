/* What to change, for whoever reads the error that ended a run and tries again. */
#pragma once

#include "runtime/error.h"

/* Appends sentences to the UTF-8 message of `error`, if there is anything to add. `functions` names the
 * host's functions for the reader, as in "a, b.c", and is empty if there are none. It runs no script. */
void advice_append(Vm *vm, Buffer *message, const ErrorObject *error, Text functions);
/* The same for a syntax error at a byte of the source. */
void advice_append_for_syntax(Vm *vm, Buffer *message, Text source, size_t position);
