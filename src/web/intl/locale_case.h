/* toLocaleLowerCase() and toLocaleUpperCase(). */
#pragma once

#include "web/intl/service.h"

CHECKED Value to_locale_lower_case(Vm *vm, String *string, Value locales);
CHECKED Value to_locale_upper_case(Vm *vm, String *string, Value locales);
