/* Positions count UTF-16 code units, as a script's indices do. */
#include "builtins/json/parser.h"
#include "runtime/error.h"

enum {
    LONGEST_WHOLE_QUOTATION = 40,
    CONTEXT_CHARACTERS = 10
};

typedef struct Place {
    size_t position, line, column;
} Place;

static bool continues_character(const Parser *parser, const char *cursor)
{
    return parser->encoding != JSON_LATIN1 && (peek(parser, cursor) & 0xC0) == 0x80;
}

static Place locate(const Parser *parser, const char *target)
{
    Place place = { .line = 1, .column = 1 };
    for (const char *cursor = parser->start; cursor < target; cursor++) {
        spend_fuel(parser->vm, 2);
        if (continues_character(parser, cursor))
            continue;
        size_t units = parser->encoding != JSON_LATIN1 && (uint8_t)*cursor >= 0xF0 ? 2 : 1;
        place.position += units;
        place.column += units;
        if (*cursor == '\n' || (*cursor == '\r' && peek(parser, cursor + 1) != '\n')) {
            place.line++;
            place.column = 1;
        }
    }
    return place;
}

Parsed json_fail_at(const Parser *parser, const char *cursor, const char *problem)
{
    Place place = locate(parser, cursor);
    throw_syntax_error(parser->vm, "%s at position %zu (line %zu column %zu)", problem, place.position,
                       place.line, place.column);
    return (Parsed){ THROWN, cursor };
}

String *parser_excerpt(const Parser *parser, const char *start, const char *end)
{
    size_t size = (size_t)(end - start);
    if (parser->encoding == JSON_LATIN1)
        return string_from_units(parser->vm, (Units){ start, (uint32_t)size, false });
    return string_from_utf8(parser->vm, (Text){ start, size }, SURROGATES_KEPT);
}

static const char *excerpt_text(const Parser *parser, const char *start, const char *end)
{
    return string_to_utf8(parser->vm, parser_excerpt(parser, start, end), SURROGATES_REPLACED).data;
}

/* Moves by characters, in the direction of `step`, as far as the text allows. */
static const char *move(const Parser *parser, const char *cursor, int step, int characters)
{
    const char *limit = step < 0 ? parser->start : parser->end;
    for (int bytes = 0; cursor != limit && characters > 0;) {
        cursor += step;
        if (++bytes == UTF8_MAX_BYTES || !continues_character(parser, cursor)) {
            characters--;
            bytes = 0;
        }
    }
    return cursor;
}

/* Whether the text is what ToString makes of a value that was given to JSON.parse by mistake. */
static bool is_stringified_value(const char *text)
{
    return !strcmp(text, "undefined") || !strcmp(text, "NaN") || !strcmp(text, "Infinity") ||
           !strcmp(text, "[object Object]");
}

static const char *describe_unexpected(const Parser *parser, const char *cursor)
{
    if (cursor == parser->end)
        return "Unexpected end of JSON input";
    bool whole = move(parser, parser->start, 1, LONGEST_WHOLE_QUOTATION) == parser->end;
    const char *start = whole ? parser->start : move(parser, cursor, -1, CONTEXT_CHARACTERS);
    const char *end = whole ? parser->end : move(parser, cursor, 1, CONTEXT_CHARACTERS);
    const char *context = excerpt_text(parser, start, end);
    Buffer message = { .meter = &parser->vm->meter };
    if (!is_stringified_value(context))
        buffer_format(&message, "Unexpected token '%s', ",
                      excerpt_text(parser, cursor, move(parser, cursor, 1, 1)));
    buffer_format(&message, "%s\"%s\"%s is not valid JSON", start == parser->start ? "" : "...", context,
                  end == parser->end ? "" : "...");
    return message.data;
}

Parsed json_fail_unexpected(const Parser *parser, const char *cursor)
{
    const char *problem = describe_unexpected(parser, cursor);
    if (parser->encoding == JSON_UTF8)
        return json_fail_at(parser, cursor, problem);
    throw_syntax_error(parser->vm, "%s", problem);
    return (Parsed){ THROWN, cursor };
}
