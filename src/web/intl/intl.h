/* Zones and locales, as the rest of the library sees them. The run's own are in its WebState. */
#pragma once

#include "web/web.h"

/* The VmHost hooks of the same names. */
double intl_zone_offset(Vm *vm, double instant);
Text intl_zone_name(Vm *vm, double instant);
Value intl_locale_method(Vm *vm, LocaleMethod method, Value subject, Args args);

/* Before a script starts, if its host has set a zone or a locale: throws if either is unknown. */
CHECKED bool intl_check_settings(Vm *vm);
