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

NOINLINE ByteLanes last_lanes(const Parser *p, uint32_t offset)
{
    uint8_t bytes[LANES_SIZE] = {};
    if (offset < p->end)
        short_bytes_copy(bytes, p->source + offset, p->end - offset);
    return lanes_load(bytes);
}

static ALWAYS_INLINE void take_word(Token *token, Name *name, uint32_t end)
{
    token->name = name;
    token->end = end;
    token->word = name->word;
    if (name->word_class == WORD_IS_RESERVED)
        token->kind = name->word;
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
    p->token.end = at;
    if (!has_escape)
        take_word(&p->token, p->token.name, at);
}

static ALWAYS_INLINE uint32_t count_word_parts(ByteLanes bytes)
{
    ByteLanes letters = (ByteLanes)((ByteLanes)((bytes | 0x20) - 'a') < 26);
    ByteLanes others = (ByteLanes)(((ByteLanes)(bytes - '0') < 10) | (bytes == '_') | (bytes == '$'));
    return lanes_before(~lanes_mask(letters | others));
}

static inline bool leaves_ascii(uint8_t byte)
{
    return byte >= 0x80 || byte == '\\';
}

static NOINLINE void scan_word(Parser *p, TokenKind kind, uint32_t first)
{
    uint32_t at = first;
    for (uint32_t count = LANES_SIZE; count == LANES_SIZE && at - first < SHORT_WORD; at += count)
        count = count_word_parts(lanes_at(p, at));
    p->token.kind = (uint8_t)kind;
    if (unlikely(leaves_ascii(byte_at(p, at)) || at == first || at - first == SHORT_WORD))
        scan_rare_word(p, first);
    else
        take_word(&p->token, intern_source(p, p->token.start, at), at);
}

/* scan_word() for an identifier or keyword, nearly all of which fit one vector. */
static NOINLINE void scan_identifier(Parser *p, uint32_t start)
{
    if (likely(start + LANES_SIZE <= p->end)) {
        const uint8_t *text = p->source + start;
        ByteLanes bytes = lanes_load(text);
        uint32_t length = count_word_parts(bytes);
        if (likely(length < LANES_SIZE && !leaves_ascii(text[length]))) {
            p->token.kind = TOKEN_IDENTIFIER;
            Name *name = names_borrow_short(&p->tree->names, (Units){ text, length, false },
                                            name_head_of(bytes, length));
            take_word(&p->token, name, start + length);
            return;
        }
    }
    scan_word(p, TOKEN_IDENTIFIER, start);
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

static NOINLINE void scan_operator(Parser *p, uint8_t first)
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

static ALWAYS_INLINE void scan_token(Parser *p, uint32_t start, uint8_t first)
{
    /* The kind of token that a byte starts, where that is certain. */
    static const uint8_t kinds[256] = {
        ['('] = TOKEN_LEFT_PAREN,
        [')'] = TOKEN_RIGHT_PAREN,
        ['['] = TOKEN_LEFT_BRACKET,
        [']'] = TOKEN_RIGHT_BRACKET,
        ['{'] = TOKEN_LEFT_BRACE,
        ['}'] = TOKEN_RIGHT_BRACE,
        [';'] = TOKEN_SEMICOLON,
        [','] = TOKEN_COMMA,
        [':'] = TOKEN_COLON,
        ['~'] = TOKEN_TILDE,
        ['@'] = TOKEN_AT,
        ['`'] = TOKEN_BACKTICK,
        ['$'] = TOKEN_IDENTIFIER,
        ['A' ... 'Z'] = TOKEN_IDENTIFIER,
        ['_'] = TOKEN_IDENTIFIER,
        ['a' ... 'z'] = TOKEN_IDENTIFIER,
        ['0' ... '9'] = TOKEN_NUMBER,
        ['"'] = TOKEN_STRING,
        ['\''] = TOKEN_STRING,
    };
    TokenKind kind = kinds[first];
    p->token.start = start;
    if (kind > TOKEN_STRING)
        take(p, kind, 1);
    else if (kind == TOKEN_IDENTIFIER)
        scan_identifier(p, start);
    else if (first == '.' && kinds[byte_at(p, start + 1)] == TOKEN_IDENTIFIER)
        take(p, TOKEN_DOT, 1);
    else if (kind == TOKEN_NUMBER)
        scan_number(p);
    else if (kind == TOKEN_STRING)
        scan_string(p);
    else
        scan_operator(p, first);
}

/* advance() keeps all its calls in tail position, so this is where it pays when fuel has run out. */
static NOINLINE void scan_after_space(Parser *p, uint32_t at)
{
    meter_spend(p->meter, 0);
    p->token.start = at = skip_space(p, at);
    if (at < p->end)
        scan_token(p, at, p->source[at]);
    else
        take(p, TOKEN_END, 0);
}

void advance(Parser *p)
{
    Token *token = &p->token;
    uint32_t at = token->previous_end = token->end;
    token->word = 0;
    token->operation = 0;
    token->follows_newline = false;
    token->is_legacy_octal = false;
    if (likely((p->meter->fuel -= FUEL_PER_TOKEN) >= 0 && at + 1 < p->end)) {
        at += p->source[at] == ' ';
        if (likely(!may_start_space(p->source[at]))) {
            scan_token(p, at, p->source[at]);
            return;
        }
    }
    scan_after_space(p, at);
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

uint8_t byte_after(Parser *p, const Token *token)
{
    uint32_t at = token->end + (byte_at(p, token->end) == ' ');
    if (likely(!may_start_space(byte_at(p, at))) || failed(p))
        return byte_at(p, at);
    Token current = p->token;
    p->token = *token;
    at = peek(p).start;
    p->token = current;
    return byte_at(p, at);
}

Token peek(Parser *p)
{
    return look_ahead(p, 1);
}

Token peek_second(Parser *p)
{
    return look_ahead(p, 2);
}
