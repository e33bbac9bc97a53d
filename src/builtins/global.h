/* The language's own globals, which the global object's table includes. */
#pragma once

#include "runtime/builtin.h"

extern const BuiltinObject language_globals;
