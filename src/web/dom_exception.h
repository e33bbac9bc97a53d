/* DOMException: an error object whose own `name` says what went wrong. */
#pragma once

#include "web/platform.h"

Value dom_exception_new(Vm *vm, const char *name, const char *message);
Value throw_dom_exception(Vm *vm, const char *name, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
