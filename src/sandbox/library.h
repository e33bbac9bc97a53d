/* The whole library, as a run sees it: the language's builtins and the web's. */
#pragma once

#include "runtime/vm.h"

/* A host with the library's tables and its hooks for regexes, zones and locales, the system's clock and random
 * source, no limit on time and no modules. An embedder of the bare engine copies it and replaces what it must. */
extern const VmHost library_host;
