/* The escapes that stand for one character, and group names. */
#include "base/utf.h"
#include "regex/parser.h"
#include "unicode/identifier.h"

uint32_t pattern_source_character(Parser *parser)
{
    meter_spend(parser->arena->meter, FUEL_PER_STEP);
    if (parser->unicode)
        return units_next_code_point(parser->pattern, &parser->at);
    return units_at(parser->pattern, parser->at++);
}

static unsigned peek_digit(const Parser *parser)
{
    return digit_value((uint32_t)peek(parser));
}

uint64_t pattern_decimal(Parser *parser)
{
    uint64_t value = 0;
    for (; peek_digit(parser) < 10; parser->at++) {
        meter_spend(parser->arena->meter, FUEL_PER_STEP);
        value = value < UINT64_MAX / 10 ? value * 10 + peek_digit(parser) : UINT64_MAX;
    }
    return value;
}

/* Reads all of the digits or none. */
static bool accept_hex(Parser *parser, unsigned count, uint32_t *value)
{
    *value = 0;
    for (unsigned at = 0; at < count; at++) {
        unsigned digit = digit_value((uint32_t)peek_ahead(parser, at));
        if (digit >= 16)
            return false;
        *value = *value * 16 + digit;
    }
    parser->at += count;
    return true;
}

static bool accept_braced_code_point(Parser *parser, uint32_t *code_point)
{
    if (peek_digit(parser) >= 16)
        return false;
    for (*code_point = 0; peek_digit(parser) < 16; parser->at++) {
        meter_spend(parser->arena->meter, FUEL_PER_STEP);
        *code_point = *code_point * 16 + peek_digit(parser);
        if (*code_point > MAX_CODE_POINT)
            return false;
    }
    return accept(parser, '}');
}

/* After `\u`, as the flag `u` reads it. */
static bool parse_code_point_escape(Parser *parser, uint32_t *code_point)
{
    if (!(accept(parser, '{') ? accept_braced_code_point(parser, code_point)
                              : accept_hex(parser, 4, code_point)))
        return parser_fail(parser, "Invalid Unicode escape");
    uint32_t end = parser->at;
    uint32_t trail;
    bool braced = units_at(parser->pattern, end - 1) == '}';
    if (!braced && is_lead_surrogate(*code_point) && accept_pair(parser, '\\', 'u') &&
        accept_hex(parser, 4, &trail) && is_trail_surrogate(trail))
        *code_point = join_surrogates(*code_point, trail);
    else
        parser->at = end;
    return true;
}

/* After `\c`. */
static bool parse_control_escape(Parser *parser, bool in_class, uint32_t *character)
{
    unsigned digit = peek_digit(parser);
    bool legacy = in_class && !parser->unicode && (digit < 10 || peek(parser) == '_');
    if ((digit >= 10 && digit < 36) || legacy) {
        *character = pattern_source_character(parser) % 32;
        return true;
    }
    if (parser->unicode)
        return parser_fail(parser, "Invalid Unicode escape");
    /* The backslash stands for itself, and the `c` is read again. */
    parser->at--;
    *character = '\\';
    return true;
}

static bool parse_digit_escape(Parser *parser, bool in_class, uint32_t *character)
{
    *character -= '0';
    if (parser->unicode) {
        if (*character == 0 && peek_digit(parser) >= 10)
            return true;
        return parser_fail(parser, in_class || *character == 0 ? "Invalid decimal escape" : "Invalid escape");
    }
    if (*character >= 8) {
        *character += '0';
        return true;
    }
    for (unsigned digits = 1; digits < 3 && *character < 040 && peek_digit(parser) < 8; digits++)
        *character = *character * 8 + pattern_source_character(parser) - '0';
    return true;
}

static bool is_identity_escape(const Parser *parser, bool in_class, int32_t character)
{
    if (!parser->unicode)
        return character != 'k' || !parser->has_names;
    if (is_one_of(character, "^$\\.*+?()[]{}|/"))
        return true;
    return in_class && is_one_of(character, parser->flags & REGEX_UNICODE_SETS ? "&-!#%,:;<=>@`~" : "-");
}

bool pattern_character_escape(Parser *parser, bool in_class, uint32_t *character)
{
    static const char control_letters[] = "btnvfr"; /* from U+0008 on */
    if (peek(parser) == END_OF_PATTERN)
        return parser_fail(parser, "\\ at end of pattern");
    uint32_t letter = *character = pattern_source_character(parser);
    if (is_one_of((int32_t)letter, control_letters)) {
        *character = '\b' + (uint32_t)(strchr(control_letters, (int)letter) - control_letters);
        return true;
    }
    if (letter == 'c')
        return parse_control_escape(parser, in_class, character);
    if (digit_value(letter) < 10)
        return parse_digit_escape(parser, in_class, character);
    if (letter == 'u' && parser->unicode)
        return parse_code_point_escape(parser, character);
    if ((letter == 'u' || letter == 'x') && accept_hex(parser, letter == 'u' ? 4 : 2, character))
        return true;
    *character = letter;
    return is_identity_escape(parser, in_class, (int32_t)letter) || parser_fail(parser, "Invalid escape");
}

static bool is_name_character(uint32_t code_point, bool first)
{
    if (code_point == '$' || code_point == '_')
        return true;
    return first ? unicode_is_id_start(code_point) : unicode_is_id_continue(code_point);
}

bool pattern_group_name(Parser *parser, Units *name)
{
    uint16_t *units = parser->text_end;
    uint32_t length = 0;
    do {
        meter_spend(parser->arena->meter, FUEL_PER_STEP);
        uint32_t code_point = 0;
        if (accept_pair(parser, '\\', 'u')) {
            if (!parse_code_point_escape(parser, &code_point))
                return false;
        } else if (peek(parser) != END_OF_PATTERN) {
            code_point = units_next_code_point(parser->pattern, &parser->at);
        }
        if (!is_name_character(code_point, length == 0))
            return parser_fail(parser, "Invalid capture group name");
        if (code_point > 0xFFFF) {
            units[length++] = lead_surrogate_of(code_point);
            code_point = trail_surrogate_of(code_point);
        }
        units[length++] = (uint16_t)code_point;
    } while (!accept(parser, '>'));
    parser->text_end += length;
    *name = (Units){ units, length, true };
    return true;
}
