/* URLSearchParams, as the URL that owns one sees it. */
#pragma once

#include "web/platform.h"

typedef struct SearchParams {
    Branded branded;
    ValueList list; /* flat, well-formed strings: each name, and then its value */
    /* Its URL writes the query again when it is next used, so that many changes cost one serialization. */
    bool changed;
} SearchParams;

SearchParams *search_params_new(Vm *vm);
/* Replaces the list with that of a query, which has no `?`. */
CHECKED bool search_params_parse(Vm *vm, SearchParams *params, Text query);
Text search_params_serialize(Vm *vm, const SearchParams *params);
