/* The whole library, as a run sees it: the language's builtins and the web's. */
#pragma once

#include "builtins/regexp/regexp.h"
#include "sandbox/loader.h"
#include "web/intl/intl.h"

/* A host with the library's tables and its hooks for regexes, zones and locales, the system's clock and
 * random source, no limit on time and no modules. An embedder of the bare engine copies it and replaces what
 * it must. */
extern const VmHost library_host;

extern const BuiltinObject *const library_intrinsics[INTRINSIC_CAPACITY];

/* The members of a VmHost that have nothing to do with time or chance. */
#define LIBRARY_HOOKS                                                                               \
    .intrinsics = library_intrinsics, .zone_offset = intl_zone_offset, .zone_name = intl_zone_name, \
    .locale_method = intl_locale_method, .new_regexp = regexp_from_literal, .load_module = loader_import
