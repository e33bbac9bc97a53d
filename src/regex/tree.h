/* A parsed pattern.
 *
 * The parser settles what the flags and modifiers mean, so no later stage asks which were in force: a set
 * already holds its case variants, and `.`, `^` and `$` have become what they stand for.
 */
#pragma once

#include "regex/filter.h"
#include "regex/regex.h"

/* As a count or a length. Larger ones are cut to it, as no subject is that long. */
#define UNBOUNDED UINT32_MAX

#define ERROR_TOO_DEEP "Regular expression too deeply nested"
#define ERROR_TOO_LARGE "Regular expression too large"

typedef enum NodeKind {
    NODE_TEXT,
    NODE_SET,
    NODE_SEQUENCE, /* may be empty */
    NODE_ALTERNATIVES,
    NODE_CAPTURE,
    NODE_REPEAT,
    NODE_ASSERTION,
    NODE_LOOKAROUND,
    NODE_BACKREFERENCE,
} NodeKind;

typedef enum Assertion {
    ASSERT_START,
    ASSERT_END,
    ASSERT_LINE_START,
    ASSERT_LINE_END,
    ASSERT_BOUNDARY,
    ASSERT_NO_BOUNDARY,
} Assertion;

typedef struct GroupName GroupName;
struct GroupName {
    Units name; /* wide */
    uint32_t group;
    uint32_t position;    /* in the pattern */
    GroupName *next;      /* by group */
    GroupName *namesake;  /* the nearest earlier group of this name */
    GroupName *colliding; /* in the parser's hash table */
};

typedef struct Node Node;
struct Node {
    NodeKind kind;
    bool ignore_case; /* for text, word boundaries and backreferences */
    Node *first_child;
    Node *last_child;
    Node *next;
    Node *previous;
    union {
        /* Compared unit by unit. What can't be, such as a lone surrogate under `u`, is a set. */
        struct {
            const uint16_t *units;
            uint32_t length;
        } text;
        CharSet *set; /* with no strings */
        uint32_t group;
        struct {
            uint32_t min;
            uint32_t max;
            /* The groups inside, which each turn clears. */
            uint32_t first_group;
            uint32_t end_group;
            bool lazy;
        } repeat;
        Assertion assertion;
        struct {
            bool behind;
            bool negated;
        } look;
        struct {
            uint32_t group;        /* or 0, for one by name */
            const GroupName *name; /* the last group of that name */
            Node *next_by_name;
        } reference;
    };

    /* What pattern_measure() finds. Lengths are in units. */
    uint32_t min_length;
    uint32_t max_length;
    /* A match that goes forward through this node has a next unit that `first` admits or, if the node is
     * `transparent`, one that suits what comes after it. */
    bool transparent;
    Filter first;
    /* What the rest of the match admits, from this node's end or, for an alternative, in its place. */
    Filter rest;
};

typedef struct Tree {
    Arena arena;
    Node *root;
    bool unicode;
    bool has_backreferences;
    uint32_t group_count;
    uint32_t name_count;
    GroupName *names;
    const char *error;
} Tree;

/* `tree` starts zeroed but for its arena's meter. With `only_checking`, sets are left unfinished. */
CHECKED bool pattern_parse(Tree *tree, Units pattern, unsigned flags, bool only_checking);
CHECKED bool pattern_measure(Tree *tree);

/* meter_enter(), for a walk over the tree. */
CHECKED static inline bool tree_enter(Tree *tree)
{
    meter_spend(tree->arena.meter, (size_t)4 * FUEL_PER_STEP);
    if (meter_enter(tree->arena.meter))
        return true;
    tree->error = ERROR_TOO_DEEP;
    return false;
}

static inline void tree_leave(Tree *tree)
{
    meter_leave(tree->arena.meter);
}

/* Writes the units that match at one place of a text node, and returns how many. */
static inline unsigned text_variants(const Tree *tree, const Node *node, uint32_t index, uint32_t *out)
{
    *out = node->text.units[index];
    return node->ignore_case ? case_variants(*out, tree->unicode, out) : 1;
}

static inline uint32_t length_sum(uint32_t left, uint32_t right)
{
    return (uint32_t)MIN((uint64_t)left + right, UNBOUNDED);
}

/* Whether matching it must tell a surrogate pair from its halves. */
bool set_reads_code_points(const Tree *tree, const CharSet *set);
