/* Case conversion by Unicode's full mappings, in no particular language. */
#pragma once

#include "runtime/string.h"

CHECKED Value string_to_lower(Vm *vm, String *string);
CHECKED Value string_to_upper(Vm *vm, String *string);
