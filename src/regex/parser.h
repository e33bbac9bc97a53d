/* What the parts of the pattern parser share. A function that fails has set the tree's error. */
#pragma once

#include "regex/tree.h"

enum {
    END_OF_PATTERN = -1,
    CLASS_ESCAPE_COUNT = 6
};

/* A disjunction that the parser is inside. Positions are in the pattern. */
typedef struct OpenDisjunction OpenDisjunction;
struct OpenDisjunction {
    uint32_t start;
    uint32_t alternative_start;
    const OpenDisjunction *outer;
};

typedef struct Parser {
    Tree *tree;
    Arena *arena;
    Units pattern;
    uint32_t at;
    unsigned flags; /* with the modifiers in force */
    bool unicode;
    bool only_checking;
    uint32_t depth;
    const OpenDisjunction *disjunction;

    /* What `\1` and `\k` mean depends on the whole pattern. */
    uint32_t total_groups;
    bool has_names;

    GroupName **name_table; /* of total_groups buckets */
    GroupName **names_end;
    Node *named_references;

    /* Room for the pattern's literal text, which is never longer than the pattern. */
    uint16_t *text_end;
    CharSet *class_escapes[CLASS_ESCAPE_COUNT];
} Parser;

static inline int32_t peek_ahead(const Parser *parser, uint32_t distance)
{
    uint32_t at = parser->at + distance;
    return at < parser->pattern.length ? units_at(parser->pattern, at) : END_OF_PATTERN;
}

static inline int32_t peek(const Parser *parser)
{
    return peek_ahead(parser, 0);
}

static inline bool accept(Parser *parser, char wanted)
{
    if (peek(parser) != wanted)
        return false;
    parser->at++;
    return true;
}

static inline bool accept_pair(Parser *parser, char first, char second)
{
    if (peek(parser) != first || peek_ahead(parser, 1) != second)
        return false;
    parser->at += 2;
    return true;
}

static inline bool is_one_of(int32_t character, const char *ascii)
{
    return character > 0 && character < 0x80 && strchr(ascii, character);
}

static inline bool ignores_case(const Parser *parser)
{
    return parser->flags & REGEX_IGNORE_CASE;
}

static inline bool parser_fail(Parser *parser, const char *message)
{
    parser->tree->error = message;
    return false;
}

/* Brackets a group or a nested class. */
CHECKED static inline bool parser_enter(Parser *parser)
{
    return ++parser->depth > REGEX_MAX_NESTING ? parser_fail(parser, ERROR_TOO_DEEP)
                                               : tree_enter(parser->tree);
}

static inline void parser_leave(Parser *parser)
{
    parser->depth--;
    tree_leave(parser->tree);
}

/* escapes.c */

/* The next character, which exists. */
uint32_t pattern_source_character(Parser *parser);
/* Reads any number of decimal digits. The value stops growing at UINT64_MAX. */
uint64_t pattern_decimal(Parser *parser);
/* After a backslash. */
CHECKED bool pattern_character_escape(Parser *parser, bool in_class, uint32_t *character);
/* After the `<`, and through the `>`. */
CHECKED bool pattern_group_name(Parser *parser, Units *name);

/* classes.c */

static inline bool is_class_escape(const Parser *parser, int32_t letter)
{
    return is_one_of(letter, parser->unicode ? "dDsSwWpP" : "dDsSwW");
}

/* After a backslash. The set may be shared, so it must not be changed. */
CharSet *pattern_class_escape(Parser *parser);
/* After the `[`, and through the `]`. */
CharSet *pattern_class(Parser *parser);
