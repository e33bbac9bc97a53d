/* A compiled pattern: a plan for finding where a match may start, and code that tries one place.
 *
 * The block holds the Program, its code, and then its data (sets and names). Everything is made of 32-bit
 * words. A target is an index into the code, and a set an index into the data.
 */
#pragma once

#include "regex/sieve.h"
#include "regex/tree.h"

/* An instruction is one of these, followed by the operands that are listed. */
typedef enum Opcode {
    OP_MATCH,
    OP_FAIL,
    OP_JUMP, /* target */

    OP_UNIT,            /* unit */
    OP_ANY_CASE,        /* MAX_CASE_VARIANTS units, two to a word, with repeats to fill them */
    OP_TEXT,            /* length, and the units, two to a word */
    OP_SET,             /* set, which one unit is tested against */
    OP_CODE_POINT,      /* set */
    OP_CODE_POINT_BACK, /* set */
    OP_STEP_BACK,       /* distance: a lookbehind steps back, matches forward and steps back again */

    OP_GREEDY_SPAN, /* a Span */
    OP_LAZY_SPAN,   /* a Span */
    OP_CHOICE,      /* a Choice */

    OP_SAVE,       /* slot: stores the position, until backtracking undoes that */
    OP_SAVE_FINAL, /* slot: the same with no undoing, as every match passes here and nothing reads it */
    OP_CLEAR,      /* first slot, end slot */

    OP_COUNT_START, /* counter */
    OP_COUNT_TEST,  /* counter, min, max, target below min, target at max */
    OP_COUNT_UP,    /* counter */
    OP_ADVANCED,    /* slot, counter, min: fails if a turn past the minimum ends where it began */

    OP_START,
    OP_END,
    OP_LINE_START,
    OP_LINE_END,
    OP_BOUNDARY, /* whether one is wanted, whether case folding widens the word characters */

    OP_LOOK,        /* two slots for the stack's depth, target if the body fails */
    OP_LOOK_ACCEPT, /* that slot: keeps the body's captures, and drops its choices */
    OP_LOOK_REJECT, /* that slot */

    OP_REFERENCE, /* group, whether case is ignored, whether backward */
} Opcode;

typedef struct Set {
    bool latin1[256];
    Sieve sieve;
    uint32_t bound_count;
    uint32_t bounds[]; /* as in a CharSet, from the range that holds or follows U+0100 */
} Set;

/* A repeated set. However long the run, backtracking into it takes one entry of the stack. */
typedef struct Span {
    uint32_t opcode;
    uint32_t set;
    uint32_t min;
    uint32_t max;
    bool reads_code_points;
    /* For a narrow and for a wide subject: what follows can't start inside the run, so none is given back. */
    bool possessive[2];
    Filter rest;
} Span;

/* Tries `first` and later `second`, but neither where its filter shows that it would fail at once. */
typedef struct Choice {
    uint32_t opcode;
    uint32_t first;
    uint32_t second;
    Filter first_filter;
    Filter second_filter;
} Choice;

typedef enum Anchor {
    ANCHOR_NONE,
    ANCHOR_LINE,
    ANCHOR_SUBJECT,
} Anchor;

enum {
    MAX_PREFIX_LENGTH = 8
};

typedef struct Plan {
    uint32_t min_length;
    uint32_t max_length;
    Anchor start_anchor;
    bool ends_at_end;

    /* A unit that every match holds, this far from its start, after only units that `lead_in` admits. */
    bool has_landmark;
    uint16_t landmark;
    uint32_t landmark_min_offset;
    uint32_t landmark_max_offset;
    Filter lead_in;

    /* Bit N of an entry says that a match can have a unit of that filter key at offset N. */
    uint32_t prefix_length;
    uint8_t prefix[FILTER_END_KEY];
    Sieve first; /* usable only where it is quicker than `prefix` */

    /* The pattern opens with this set, repeated without limit. If it fails at the start of a run, it
     * fails everywhere in it. */
    bool has_opening_run;
    bool opening_reads_code_points;
    uint32_t opening_set;
    /* Unless this is 0, the whole pattern is a greedy run of that set, of at least one member and at most
     * this many. */
    uint32_t lone_run_max;
} Plan;

typedef struct StoredName {
    uint32_t group;
    uint32_t length;
    uint32_t units; /* an index into the data */
} StoredName;

typedef struct Program {
    Regex head;
    bool unicode;
    uint32_t code_length;
    uint32_t names; /* an index into the data */
    Plan plan;
    uint32_t code[];
} Program;

#define WORDS_OF(Type) (sizeof(Type) / sizeof(uint32_t))

static inline const uint32_t *program_data(const Program *program)
{
    return program->code + program->code_length;
}

/* Fills a zeroed plan from a measured tree, but for the opening run, whose set it returns, or else NULL. */
CharSet *plan_search(Tree *tree, Plan *plan);
