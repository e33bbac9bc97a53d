/* Character classes and class escapes, in their three grammars: Annex B's, that of `u` and that of `v`.
 *
 * Where case is ignored, each part of a class is closed over case before the parts are combined or
 * negated. That gives what the standard gets by canonicalizing both sides of each comparison.
 */
#include "base/utf.h"
#include "regex/parser.h"
#include "unicode/case.h"
#include "unicode/property.h"

#define ERROR_BAD_CLASS "Invalid character class"
#define ERROR_BAD_OPERATION "Invalid set operation in character class"
#define ERROR_NEGATED_STRINGS "Negated character class may contain strings"
#define ERROR_OUT_OF_ORDER "Range out of order in character class"
#define ERROR_UNTERMINATED "Unterminated character class"

/* A part of a class: a set, or else one character. */
typedef struct Operand {
    CharSet *set;
    uint32_t character;
    /* Decided by the syntax, and not by what the set turns out to hold. */
    bool may_contain_strings;
} Operand;

static void close_over_case(Parser *parser, CharSet *set)
{
    if (ignores_case(parser) && !parser->only_checking)
        charset_close_over_case(parser->arena, set, parser->unicode);
}

static void add_string(Parser *parser, CharSet *set, const uint32_t *characters, uint32_t length)
{
    if (ignores_case(parser)) {
        uint32_t *folded = arena_allocate(parser->arena, length * sizeof *folded);
        for (uint32_t at = 0; at < length; at++) {
            meter_spend(parser->arena->meter, FUEL_PER_STEP);
            folded[at] = unicode_fold(characters[at]);
        }
        characters = folded;
    }
    charset_add_string(parser->arena, set, (ClassString){ characters, length });
}

/* \d, \s, \w, or the capital that is its opposite. */
static CharSet *standard_class(Parser *parser, int32_t letter)
{
    static const char letters[CLASS_ESCAPE_COUNT + 1] = "dDsSwW";
    static const uint16_t ranges[][11][2] = {
        { { '0', '9' } },
        { { '\t', '\r' },
          { ' ', ' ' },
          { 0xA0, 0xA0 },
          { 0x1680, 0x1680 },
          { 0x2000, 0x200A },
          { 0x2028, 0x2029 },
          { 0x202F, 0x202F },
          { 0x205F, 0x205F },
          { 0x3000, 0x3000 },
          { 0xFEFF, 0xFEFF } },
        { { '0', '9' }, { 'A', 'Z' }, { '_', '_' }, { 'a', 'z' } },
    };
    size_t index = (size_t)(strchr(letters, letter) - letters);
    /* Folding makes two more characters into word characters. */
    bool folded = (letter | 0x20) == 'w' && parser->unicode && ignores_case(parser);
    if (!folded && parser->class_escapes[index])
        return parser->class_escapes[index];

    CharSet *set = ARENA_NEW(parser->arena, CharSet);
    for (const uint16_t (*range)[2] = ranges[index / 2]; (*range)[0]; range++)
        charset_add_range(parser->arena, set, (*range)[0], (*range)[1]);
    if (folded)
        close_over_case(parser, set);
    else
        parser->class_escapes[index] = set;
    if (index % 2)
        charset_invert(parser->arena, set);
    return set;
}

enum {
    PROPERTY_WORD_CAPACITY = 48
};

static Text parse_property_word(Parser *parser, char *room)
{
    size_t length = 0;
    while (length < PROPERTY_WORD_CAPACITY &&
           (digit_value((uint32_t)peek(parser)) < 36 || peek(parser) == '_'))
        room[length++] = (char)pattern_source_character(parser);
    return (Text){ room, length };
}

static bool parse_property_name(Parser *parser, UnicodeProperty *property)
{
    char rooms[2][PROPERTY_WORD_CAPACITY];
    if (!accept(parser, '{'))
        return false;
    Text name = TEXT("");
    Text value = parse_property_word(parser, rooms[0]);
    if (value.length && accept(parser, '=')) {
        name = value;
        value = parse_property_word(parser, rooms[1]);
    }
    meter_spend(parser->arena->meter, 2000);
    return value.length && accept(parser, '}') && unicode_find_property(name, value, property);
}

static bool parse_property(Parser *parser, bool negated, Operand *operand)
{
    bool sets = parser->flags & REGEX_UNICODE_SETS;
    UnicodeProperty property;
    if (!parse_property_name(parser, &property) || (property.string_count && (negated || !sets)))
        return parser_fail(parser, "Invalid property name");
    CharSet *set = operand->set = ARENA_NEW(parser->arena, CharSet);
    operand->may_contain_strings = property.string_count > 0;
    if (parser->only_checking)
        return true;

    set->bounds = arena_allocate(parser->arena, property.bound_count * sizeof *set->bounds);
    set->bound_count = set->bound_capacity = property.bound_count;
    for (uint32_t at = 0; at < property.bound_count; at++)
        set->bounds[at] = unicode_property_next_bound(&property);
    for (uint32_t at = 0; at < property.string_count; at++)
        add_string(parser, set, property.string, unicode_property_next_string(&property));

    /* `u` negates and then ignores case, and `v` does the reverse. */
    if (negated && !sets)
        charset_invert(parser->arena, set);
    close_over_case(parser, set);
    if (negated && sets)
        charset_invert(parser->arena, set);
    return true;
}

static bool parse_escaped_set(Parser *parser, Operand *operand)
{
    int32_t letter = (int32_t)pattern_source_character(parser);
    if ((letter | 0x20) == 'p')
        return parse_property(parser, letter == 'P', operand);
    operand->set = standard_class(parser, letter);
    return true;
}

CharSet *pattern_class_escape(Parser *parser)
{
    Operand operand = {};
    return parse_escaped_set(parser, &operand) ? operand.set : NULL;
}

static bool parse_class_character(Parser *parser, uint32_t *character)
{
    if (accept(parser, '\\'))
        return pattern_character_escape(parser, true, character);
    int32_t next = peek(parser);
    if (next == END_OF_PATTERN)
        return parser_fail(parser, ERROR_UNTERMINATED);
    if (parser->flags & REGEX_UNICODE_SETS) {
        if (is_one_of(next, "()[]{}/-|"))
            return parser_fail(parser, "Invalid character in character class");
        if (is_one_of(next, "&!#$%*+,.:;<=>?@^`~") && peek_ahead(parser, 1) == next)
            return parser_fail(parser, ERROR_BAD_OPERATION);
    }
    *character = pattern_source_character(parser);
    return true;
}

/* After `\q{`. */
static bool parse_strings(Parser *parser, Operand *operand)
{
    operand->set = ARENA_NEW(parser->arena, CharSet);
    uint32_t room[16];
    Buffer string = BUFFER_ON(parser->arena->meter, room);
    do {
        string.length = 0;
        while (!is_one_of(peek(parser), "|}")) {
            if (!parse_class_character(parser, buffer_extend(&string, sizeof(uint32_t))))
                return false;
        }
        uint32_t length = (uint32_t)(string.length / sizeof(uint32_t));
        operand->may_contain_strings |= length != 1;
        add_string(parser, operand->set, (const uint32_t *)string.data, length);
    } while (pattern_source_character(parser) == '|');
    close_over_case(parser, operand->set);
    return true;
}

static bool parse_bracketed(Parser *parser, Operand *class);

static bool parse_operand(Parser *parser, Operand *operand)
{
    *operand = (Operand){};
    if (peek(parser) == '\\' && is_class_escape(parser, peek_ahead(parser, 1))) {
        parser->at++;
        return parse_escaped_set(parser, operand);
    }
    if (parser->flags & REGEX_UNICODE_SETS) {
        if (accept(parser, '['))
            return parse_bracketed(parser, operand);
        if (accept_pair(parser, '\\', 'q'))
            return accept(parser, '{') ? parse_strings(parser, operand)
                                       : parser_fail(parser, "Invalid escape");
    }
    return parse_class_character(parser, &operand->character);
}

/* The members of a union. Escapes are closed over case already, so the rest are kept apart until the end. */
typedef struct Union {
    Operand *class;
    CharSet literals;
} Union;

static void add_operand(Parser *parser, Union *members, Operand operand)
{
    members->class->may_contain_strings |= operand.may_contain_strings;
    if (operand.set)
        charset_combine(parser->arena, members->class->set, SET_UNION, operand.set);
    else
        charset_add_range(parser->arena, &members->literals, operand.character, operand.character);
}

/* After the `-`. */
static bool parse_range(Parser *parser, Union *members, Operand first)
{
    if ((parser->flags & REGEX_UNICODE_SETS) && peek(parser) == '-')
        return parser_fail(parser, ERROR_BAD_OPERATION);
    Operand last;
    if (!parse_operand(parser, &last))
        return false;
    if (first.set || last.set) {
        if (parser->unicode)
            return parser_fail(parser, ERROR_BAD_CLASS);
        add_operand(parser, members, first);
        add_operand(parser, members, (Operand){ .character = '-' });
        add_operand(parser, members, last);
        return true;
    }
    if (first.character > last.character)
        return parser_fail(parser, ERROR_OUT_OF_ORDER);
    charset_add_range(parser->arena, &members->literals, first.character, last.character);
    return true;
}

static bool parse_union(Parser *parser, Operand *class, Operand operand)
{
    Union members = { .class = class };
    for (;;) {
        bool trailing_dash = peek_ahead(parser, 1) == ']' && !(parser->flags & REGEX_UNICODE_SETS);
        if (trailing_dash || !accept(parser, '-'))
            add_operand(parser, &members, operand);
        else if (!parse_range(parser, &members, operand))
            return false;
        if (accept(parser, ']'))
            break;
        if (!parse_operand(parser, &operand))
            return false;
    }
    close_over_case(parser, &members.literals);
    charset_combine(parser->arena, class->set, SET_UNION, &members.literals);
    return true;
}

static const CharSet *set_of_operand(Parser *parser, Operand operand)
{
    if (operand.set)
        return operand.set;
    CharSet *set = ARENA_NEW(parser->arena, CharSet);
    charset_add_range(parser->arena, set, operand.character, operand.character);
    close_over_case(parser, set);
    return set;
}

/* A chain of `&&` or of `--`, at its first operator. */
static bool parse_operations(Parser *parser, Operand *class, Operand operand)
{
    char sign = (char)peek(parser);
    SetOperation operation = sign == '&' ? SET_INTERSECTION : SET_DIFFERENCE;
    charset_combine(parser->arena, class->set, SET_UNION, set_of_operand(parser, operand));
    class->may_contain_strings = operand.may_contain_strings;
    while (accept_pair(parser, sign, sign)) {
        if (peek(parser) == sign)
            return parser_fail(parser, "Invalid character in character class");
        if (!parse_operand(parser, &operand))
            return false;
        charset_combine(parser->arena, class->set, operation, set_of_operand(parser, operand));
        if (operation == SET_INTERSECTION)
            class->may_contain_strings &= operand.may_contain_strings;
    }
    return accept(parser, ']') ||
           parser_fail(parser, peek(parser) == END_OF_PATTERN ? ERROR_UNTERMINATED : ERROR_BAD_OPERATION);
}

static bool parse_contents(Parser *parser, Operand *class)
{
    if (accept(parser, ']'))
        return true;
    Operand first;
    if (!parse_operand(parser, &first))
        return false;
    bool operator_follows = is_one_of(peek(parser), "&-") && peek_ahead(parser, 1) == peek(parser);
    if ((parser->flags & REGEX_UNICODE_SETS) && operator_follows)
        return parse_operations(parser, class, first);
    return parse_union(parser, class, first);
}

static bool parse_bracketed(Parser *parser, Operand *class)
{
    if (!parser_enter(parser))
        return false;
    class->set = ARENA_NEW(parser->arena, CharSet);
    bool negated = accept(parser, '^');
    bool parsed = parse_contents(parser, class);
    parser_leave(parser);
    if (!parsed || !negated)
        return parsed;
    if (class->may_contain_strings)
        return parser_fail(parser, ERROR_NEGATED_STRINGS);
    charset_invert(parser->arena, class->set);
    return true;
}

CharSet *pattern_class(Parser *parser)
{
    Operand class = {};
    return parse_bracketed(parser, &class) ? class.set : NULL;
}
