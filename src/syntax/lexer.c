/* Source bytes to tokens, one at a time and with no context. The parser asks for regular expressions and
 * templates itself (literal.c), since only it knows where they can stand. */
#include "base/utf.h"
#include "syntax/parsing.h"
#include "unicode/identifier.h"

enum {
    FUEL_PER_TOKEN = 48,
    SHORT_WORD = 256
};

static const char invalid_token[] = "Invalid or unexpected token";

static const bool is_ascii_word_part[256] = {
    ['$'] = true, ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['_'] = true, ['a' ... 'z'] = true,
};

uint32_t read_code_point(const Parser *p, uint32_t *at)
{
    if (likely(p->source[*at] < 0x80))
        return p->source[(*at)++];
    const char *source = (const char *)p->source;
    const char *cursor = source + *at;
    int32_t code_point = utf8_decode(&cursor, source + p->end, SURROGATES_KEPT);
    *at = (uint32_t)(cursor - source);
    return code_point < 0 ? REPLACEMENT_CHARACTER : (uint32_t)code_point;
}

bool is_identifier_start(uint32_t code_point)
{
    if (code_point < 0x80)
        return is_ascii_word_part[code_point] && code_point - '0' > 9;
    return unicode_is_id_start(code_point);
}

bool is_identifier_part(uint32_t code_point)
{
    if (code_point < 0x80)
        return is_ascii_word_part[code_point];
    return code_point == 0x200C || code_point == 0x200D || unicode_is_id_continue(code_point);
}

static inline bool is_line_end(const Parser *p, uint32_t at)
{
    uint8_t byte = p->source[at];
    if (likely(byte > '\r' && byte != 0xE2))
        return false;
    return byte == '\n' || byte == '\r' ||
           (byte == 0xE2 && byte_at(p, at + 1) == 0x80 && (byte_at(p, at + 2) | 1) == 0xA9);
}

/* Pays for the next piece of a long scan, and returns where that piece ends. */
static uint32_t next_piece(Parser *p, uint32_t at)
{
    enum {
        PIECE = 256
    };
    meter_spend(p->meter, PIECE);
    return at + MIN(p->end - at, (uint32_t)PIECE);
}

uint32_t skip_line(Parser *p, uint32_t at)
{
    while (at < p->end) {
        for (uint32_t end = next_piece(p, at); at < end; at++) {
            if (is_line_end(p, at))
                return at;
        }
    }
    return at;
}

static uint32_t skip_block_comment(Parser *p, uint32_t start)
{
    uint32_t at = start + 2;
    while (at < p->end) {
        for (uint32_t end = next_piece(p, at); at < end; at++) {
            if (p->source[at] == '*' && byte_at(p, at + 1) == '/')
                return at + 2;
            if (is_line_end(p, at))
                p->token.follows_newline = true;
        }
    }
    fail_at(p, start, "Invalid or unexpected token: this comment is never closed");
    return p->end;
}

static bool spells(const Parser *p, uint32_t at, Text text)
{
    return p->end - at >= text.length && memcmp(p->source + at, text.data, text.length) == 0;
}

/* Skips a comment or a space outside ASCII, or returns `at` if there is neither. */
static uint32_t skip_rare_space(Parser *p, uint32_t at)
{
    uint8_t byte = p->source[at];
    if (byte == '/') {
        uint8_t second = byte_at(p, at + 1);
        return second == '/' ? skip_line(p, at) : second == '*' ? skip_block_comment(p, at) : at;
    }
    if (byte < 0x80) {
        bool starts_line = p->token.follows_newline || p->token.previous_end == 0;
        bool is_html = spells(p, at, TEXT("<!--")) || (starts_line && spells(p, at, TEXT("-->")));
        return is_html && !p->is_module ? skip_line(p, at) : at;
    }
    uint32_t after = at;
    uint32_t code_point = read_code_point(p, &after);
    if (unicode_is_line_terminator(code_point))
        p->token.follows_newline = true;
    return unicode_is_space(code_point) ? after : at;
}

static inline uint32_t skip_space(Parser *p, uint32_t at)
{
    while (at < p->end) {
        uint8_t byte = p->source[at];
        if (byte == ' ' || byte - (unsigned)'\t' <= '\r' - '\t') {
            if (byte == '\n' || byte == '\r')
                p->token.follows_newline = true;
            if (unlikely(++at % 4096 == 0))
                meter_spend(p->meter, 4096);
            continue;
        }
        if (likely(byte != '/' && byte != '<' && byte != '-' && byte < 0x80))
            break;
        uint32_t after = skip_rare_space(p, at);
        if (after == at)
            break;
        meter_spend(p->meter, FUEL_PER_STEP);
        at = after;
    }
    return at;
}

/* A word that is long, has escapes or leaves ASCII. `first` is past the `#` of a private name. */
static NOINLINE void scan_rare_word(Parser *p, uint32_t first)
{
    bool has_escape = false;
    uint32_t at = first;
    p->units.length = 0;
    if (first > p->token.start)
        append_code_point(p, '#');
    while (at < p->end) {
        meter_spend(p->meter, FUEL_PER_STEP);
        uint32_t after = at;
        int32_t code_point = (int32_t)read_code_point(p, &after);
        bool is_escape = code_point == '\\';
        if (is_escape)
            code_point = byte_at(p, after++) == 'u' ? scan_unicode_escape(p, &after) : -1;
        bool fits = code_point >= 0 && (at == first ? is_identifier_start((uint32_t)code_point)
                                                    : is_identifier_part((uint32_t)code_point));
        if (!fits && is_escape) {
            fail_at(p, at, "Invalid Unicode escape sequence");
            return;
        }
        if (!fits)
            break;
        has_escape |= is_escape;
        append_code_point(p, (uint32_t)code_point);
        at = after;
    }
    if (at == first) {
        fail_at(p, p->token.start, invalid_token);
        return;
    }
    p->token.name = take_units(p);
    p->token.word = has_escape ? 0 : p->token.name->word;
    p->token.end = at;
}

static inline void scan_word(Parser *p, TokenKind kind, uint32_t first)
{
    Token *token = &p->token;
    uint32_t limit = first + MIN(p->end - first, (uint32_t)SHORT_WORD);
    uint32_t at = first;
    while (at < limit && is_ascii_word_part[p->source[at]])
        at++;
    uint8_t next = byte_at(p, at);
    token->kind = (uint8_t)kind;
    if (unlikely(next >= 0x80 || next == '\\' || at == first || at - first == SHORT_WORD)) {
        scan_rare_word(p, first);
    } else {
        token->name = intern_source(p, token->start, at);
        token->word = token->name->word;
        token->end = at;
    }
    if (token->word && token->name->word_class == WORD_IS_RESERVED)
        token->kind = token->word;
}

static inline void take(Parser *p, TokenKind kind, uint32_t length)
{
    p->token.kind = (uint8_t)kind;
    p->token.end = p->token.start + length;
}

/* A binary operator, or its compound assignment if `=` follows. */
static void take_operator(Parser *p, TokenKind kind, uint32_t length)
{
    p->token.operation = (uint8_t)kind;
    if (byte_at(p, p->token.start + length) == '=')
        take(p, TOKEN_COMPOUND_ASSIGN, length + 1);
    else
        take(p, kind, length);
}

static void scan_equality(Parser *p, TokenKind alone, TokenKind loose, TokenKind strict)
{
    if (byte_at(p, p->token.start + 1) != '=')
        take(p, alone, 1);
    else if (byte_at(p, p->token.start + 2) != '=')
        take(p, loose, 2);
    else
        take(p, strict, 3);
}

static void scan_operator(Parser *p, uint8_t first)
{
    uint8_t second = byte_at(p, p->token.start + 1);
    uint8_t third = byte_at(p, p->token.start + 2);
    bool is_doubled = first == second;
    switch (first) {
    case '=':
        if (second == '>')
            take(p, TOKEN_ARROW, 2);
        else
            scan_equality(p, TOKEN_ASSIGN, TOKEN_EQUAL, TOKEN_STRICT_EQUAL);
        break;
    case '!':
        scan_equality(p, TOKEN_NOT, TOKEN_NOT_EQUAL, TOKEN_STRICT_NOT_EQUAL);
        break;
    case '+':
        is_doubled ? take(p, TOKEN_INCREMENT, 2) : take_operator(p, TOKEN_PLUS, 1);
        break;
    case '-':
        is_doubled ? take(p, TOKEN_DECREMENT, 2) : take_operator(p, TOKEN_MINUS, 1);
        break;
    case '*':
        take_operator(p, is_doubled ? TOKEN_POWER : TOKEN_STAR, 1 + is_doubled);
        break;
    case '&':
        take_operator(p, is_doubled ? TOKEN_AND : TOKEN_BIT_AND, 1 + is_doubled);
        break;
    case '|':
        take_operator(p, is_doubled ? TOKEN_OR : TOKEN_BIT_OR, 1 + is_doubled);
        break;
    case '/':
        take_operator(p, TOKEN_SLASH, 1);
        break;
    case '%':
        take_operator(p, TOKEN_PERCENT, 1);
        break;
    case '^':
        take_operator(p, TOKEN_BIT_XOR, 1);
        break;
    case '<':
        if (is_doubled)
            take_operator(p, TOKEN_SHIFT_LEFT, 2);
        else
            second == '=' ? take(p, TOKEN_LESS_EQUAL, 2) : take(p, TOKEN_LESS, 1);
        break;
    case '>':
        if (is_doubled)
            third == '>' ? take_operator(p, TOKEN_SHIFT_RIGHT_UNSIGNED, 3)
                         : take_operator(p, TOKEN_SHIFT_RIGHT, 2);
        else
            second == '=' ? take(p, TOKEN_GREATER_EQUAL, 2) : take(p, TOKEN_GREATER, 1);
        break;
    case '?':
        if (is_doubled)
            take_operator(p, TOKEN_COALESCE, 2);
        else
            second == '.' && digit_value(third) > 9 ? take(p, TOKEN_QUESTION_DOT, 2)
                                                    : take(p, TOKEN_QUESTION, 1);
        break;
    case '.':
        if (digit_value(second) < 10)
            scan_number(p);
        else
            is_doubled &&third == '.' ? take(p, TOKEN_ELLIPSIS, 3) : take(p, TOKEN_DOT, 1);
        break;
    case '#':
        if (digit_value(second) < 10)
            fail_at(p, p->token.start, invalid_token);
        else
            scan_word(p, TOKEN_PRIVATE_NAME, p->token.start + 1);
        break;
    default:
        scan_word(p, TOKEN_IDENTIFIER, p->token.start);
    }
}

void advance(Parser *p)
{
    static const uint8_t lone_characters[256] = {
        ['('] = TOKEN_LEFT_PAREN,    [')'] = TOKEN_RIGHT_PAREN, ['['] = TOKEN_LEFT_BRACKET,
        [']'] = TOKEN_RIGHT_BRACKET, ['{'] = TOKEN_LEFT_BRACE,  ['}'] = TOKEN_RIGHT_BRACE,
        [';'] = TOKEN_SEMICOLON,     [','] = TOKEN_COMMA,       [':'] = TOKEN_COLON,
        ['~'] = TOKEN_TILDE,         ['@'] = TOKEN_AT,          ['`'] = TOKEN_BACKTICK,
    };
    Token *token = &p->token;
    meter_spend(p->meter, FUEL_PER_TOKEN);
    token->previous_end = token->end;
    token->word = 0;
    token->follows_newline = false;
    token->is_legacy_octal = false;
    token->start = skip_space(p, token->end);
    if (token->start >= p->end) {
        take(p, TOKEN_END, 0);
        return;
    }
    uint8_t first = p->source[token->start];
    if (lone_characters[first])
        take(p, lone_characters[first], 1);
    else if (first - (unsigned)'0' < 10)
        scan_number(p);
    else if (is_ascii_word_part[first])
        scan_word(p, TOKEN_IDENTIFIER, token->start);
    else if (first == '"' || first == '\'')
        scan_string(p);
    else
        scan_operator(p, first);
}

void resume_at(Parser *p, uint32_t offset)
{
    if (failed(p))
        return;
    p->token.end = offset;
    advance(p);
}

/* A malformed token is seen as the end. Its fault is reported when the parser really gets there. */
static Token look_ahead(Parser *p, int distance)
{
    if (failed(p))
        return p->token;
    Token current = p->token;
    while (distance-- > 0)
        advance(p);
    Token ahead = p->token;
    p->token = current;
    p->tree->fault.message = NULL;
    return ahead;
}

Token peek(Parser *p)
{
    return look_ahead(p, 1);
}

Token peek_second(Parser *p)
{
    return look_ahead(p, 2);
}
