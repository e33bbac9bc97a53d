/* The properties that a regular expression can name in \p{…}. */
#pragma once

#include "base/base.h"

enum {
    UNICODE_MAX_PROPERTY_STRING = 16
};

/* A cursor over a property's members: read every bound, and then every string. */
typedef struct UnicodeProperty {
    uint32_t bound_count;
    uint32_t string_count;

    const uint8_t *next;
    uint32_t bound;
    uint32_t string[UNICODE_MAX_PROPERTY_STRING];
} UnicodeProperty;

/* Finds `name=value`, or a lone `value` if `name` is empty. The spelling must be exact, with no space. */
CHECKED bool unicode_find_property(Text name, Text value, UnicodeProperty *property);

/* Bounds rise, and are in turn the first code point of a range and the one after its last. */
uint32_t unicode_property_next_bound(UnicodeProperty *property);

/* Puts the next string in `property->string`, and returns its length, which is at least 2. */
uint32_t unicode_property_next_string(UnicodeProperty *property);
