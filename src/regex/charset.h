/* Sets of characters, as a pattern's classes build them, and what ignoring case means for them.
 *
 * A character is a code point under the flags `u` and `v`, and otherwise a code unit.
 */
#pragma once

#include "base/arena.h"

enum {
    CHARSET_END = 0x110000,
    MAX_CASE_VARIANTS = 4
};

/* A member of a `v` class that is not one character long. */
typedef struct ClassString {
    const uint32_t *characters;
    uint32_t length;
} ClassString;

typedef struct CharSet {
    /* Rising, and in turn the first character of a range and the one after its last. */
    uint32_t *bounds;
    uint32_t bound_count;
    uint32_t bound_capacity;
    /* Longest first, which is the order in which they are tried. */
    ClassString *strings;
    uint32_t string_count;
    uint32_t string_capacity;
    /* Where the compiler has put it, plus one, so that a set that is used twice is stored once. */
    uint32_t placed;
} CharSet;

/* Each is a truth table: bit (2 * in_left + in_right) says whether a member is kept. */
typedef enum SetOperation {
    SET_UNION = 0xE,
    SET_INTERSECTION = 0x8,
    SET_DIFFERENCE = 0x4,
} SetOperation;

/* How many of the bounds are at most `character`: an odd number for a member. */
static inline uint32_t bounds_rank(const uint32_t *bounds, uint32_t count, uint32_t character)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (bounds[middle] <= character)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void charset_add_range(Arena *arena, CharSet *set, uint32_t first, uint32_t last);
/* Copies the characters. A string of one is added as a character. */
void charset_add_string(Arena *arena, CharSet *set, ClassString string);
void charset_combine(Arena *arena, CharSet *set, SetOperation operation, const CharSet *other);
/* The set has no strings. */
void charset_invert(Arena *arena, CharSet *set);

/* The standard's Canonicalize, where case is ignored. */
uint32_t case_canonical(uint32_t character, bool unicode);
/* Writes the characters that equal this one when case is ignored, itself first, and returns how many. */
unsigned case_variants(uint32_t character, bool unicode, uint32_t *out);
/* Adds every variant of every character. */
void charset_close_over_case(Arena *arena, CharSet *set, bool unicode);
