/* Case mappings that depend on neither language nor context. */
#pragma once

#include "base/base.h"

enum {
    UNICODE_MAX_CASE_EXPANSION = 3
};

/* The full mappings. Each writes 1 to UNICODE_MAX_CASE_EXPANSION code points, and returns how many.
 * The final form of sigma depends on its neighbours, and is left to the caller. */
unsigned unicode_to_upper(uint32_t code_point, uint32_t *out);
unsigned unicode_to_lower(uint32_t code_point, uint32_t *out);

/* Simple case folding: the mappings of status C and S. */
uint32_t unicode_fold(uint32_t code_point);

/* The code points that fold alike form a cycle, of one to four. This gives the next in it. */
uint32_t unicode_next_case_variant(uint32_t code_point);

/* The first code point from this one on that has a variant, or 0x110000. */
uint32_t unicode_first_with_case_variant(uint32_t code_point);

bool unicode_is_cased(uint32_t code_point);
bool unicode_is_case_ignorable(uint32_t code_point);
