/* The JSON parser's parts. It reads bytes: a script's UTF-16 text is made WTF-8 first. */
#pragma once

#include "builtins/json/escapes.h"
#include "builtins/json/json.h"

typedef enum JsonEncoding {
    JSON_LATIN1,
    JSON_WTF8,
    JSON_UTF8, /* from the host, and perhaps ill-formed */
} JsonEncoding;

/* What a reviver is told of the text: one for each value, a container before what it holds. */
typedef struct ParseRecord {
    Value value;
    Key key;             /* of an object's member */
    uint32_t start, end; /* in bytes */
    uint32_t after;      /* the index of the first record that is not inside this one */
} ParseRecord;

enum {
    SHARED_STRING_COUNT = 256
};

typedef struct Parser {
    Vm *vm;
    const char *start, *end;
    JsonEncoding encoding;
    bool big_integers;
    uint32_t depth;
    /* The members and elements of the containers that are open. */
    Value *stack, *top, *stack_end;
    Buffer *records;         /* NULL unless there is a reviver */
    String **shared_strings; /* the short strings seen last, by hash; NULL if the text is short */
} Parser;

/* A value, or THROWN, and where its text ends. */
typedef struct Parsed {
    Value value;
    const char *cursor;
} Parsed;

/* A parser for a script's string. */
Parser parser_for_string(Vm *vm, const String *string);
/* The one value that the whole text is. */
CHECKED Value parse_text(Parser *parser);

/* JSON.parse with a reviver. */
CHECKED Value parse_and_revive(Parser *parser, Value reviver);

/* `cursor` is just after the opening quote. */
Parsed json_parse_string(Parser *parser, const char *cursor);
/* The same, but the value is a Key. */
Parsed parse_key(Parser *parser, const char *cursor);

/* A part of the text. */
String *parser_excerpt(const Parser *parser, const char *start, const char *end);

/* These throw the SyntaxError. `problem` is a phrase that "at position …" can follow. */
Parsed json_fail_at(const Parser *parser, const char *cursor, const char *problem) COLD;
Parsed json_fail_unexpected(const Parser *parser, const char *cursor) COLD;

/* NUL, which is valid nowhere, stands for what lies beyond the end. */
static ALWAYS_INLINE uint8_t peek(const Parser *parser, const char *cursor)
{
    return likely(cursor < parser->end) ? (uint8_t)*cursor : 0;
}

ByteLanes peek_last_lanes(const Parser *parser, const char *cursor);

static ALWAYS_INLINE ByteLanes peek_lanes(const Parser *parser, const char *cursor)
{
    return likely(parser->end - cursor >= LANES_SIZE) ? lanes_load(cursor) : peek_last_lanes(parser, cursor);
}
