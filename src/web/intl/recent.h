/* Scripts make the same formatter or collator again for each value, so the last few are remembered by their
 * arguments. That is only for arguments that can be read without running script, so none can tell.
 */
#pragma once

#include "web/intl/service.h"

/* The service that was lately made from equal arguments, or NULL. */
Service *recent_find(Vm *vm, const ServiceClass *class, Value locales, Value options);
/* Whether reading these runs no script, and depends on nothing but their own values. */
bool recent_can_keep(Vm *vm, Value locales, Value options);
/* recent_can_keep() has accepted the arguments, and no script has run since. */
void recent_keep(Vm *vm, const ServiceClass *class, Value locales, Value options, Service *service);
