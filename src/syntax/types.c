/* TypeScript's types, which are read only to find where they end. */
#include "syntax/parsing.h"

static void skip_type_where(Parser *p, bool may_be_conditional);

static bool at_opening_angle(const Parser *p)
{
    return at(p, TOKEN_LESS) || at(p, TOKEN_SHIFT_LEFT);
}

/* Takes one `<` or `>` off the front of a token such as `>>=`. */
static void expect_angle(Parser *p, uint8_t angle)
{
    if (byte_at(p, p->token.start) == angle)
        resume_at(p, p->token.start + 1);
    else
        fail_unexpected(p);
}

static void skip_argument_list(Parser *p)
{
    expect_angle(p, '<');
    do
        skip_type(p);
    while (accept(p, TOKEN_COMMA) && !at(p, TOKEN_GREATER));
}

void skip_type_arguments(Parser *p)
{
    uint32_t start = p->token.start;
    skip_argument_list(p);
    expect_angle(p, '>');
    if (failed(p))
        note_dead_end(p, start);
}

static bool may_follow_type_arguments(const Token *token)
{
    switch (token->kind) {
    case TOKEN_LEFT_PAREN:
    case TOKEN_BACKTICK:
        return true;
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_LESS:
    case TOKEN_GREATER:
        return false;
    default:
        return token->follows_newline || is_binary_operator(token) || !starts_expression(token);
    }
}

bool try_type_arguments(Parser *p)
{
    Checkpoint checkpoint;
    if (!speculate(p, &checkpoint))
        return false;
    skip_argument_list(p);
    if (accept(p, TOKEN_GREATER) && !failed(p) && may_follow_type_arguments(&p->token)) {
        commit(p);
        return true;
    }
    backtrack(p, &checkpoint);
    return false;
}

void skip_type_parameters(Parser *p)
{
    if (!accept(p, TOKEN_LESS))
        return;
    do {
        while ((at(p, WORD_CONST) || at(p, WORD_IN) || at_word(p, WORD_OUT)) &&
               (peek(p).kind == TOKEN_IDENTIFIER || peek(p).kind == WORD_IN))
            advance(p);
        expect(p, TOKEN_IDENTIFIER);
        if (accept(p, WORD_EXTENDS))
            skip_type(p);
        if (accept(p, TOKEN_ASSIGN))
            skip_type(p);
    } while (accept(p, TOKEN_COMMA) && !at(p, TOKEN_GREATER));
    expect_angle(p, '>');
}

void skip_annotation(Parser *p)
{
    if (accept(p, TOKEN_COLON))
        skip_type(p);
}

static bool at_predicate_subject(const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER || token->kind == WORD_THIS;
}

/* A type, `x is T`, `asserts x` or `asserts x is T`. */
static void skip_return_type(Parser *p)
{
    if (at_predicate_subject(&p->token)) {
        Token next = peek(p);
        bool asserts = at_word(p, WORD_ASSERTS) && at_predicate_subject(&next) && !next.follows_newline &&
                       next.word != WORD_IS;
        if (asserts)
            advance(p);
        if (asserts || (next.word == WORD_IS && !next.follows_newline)) {
            advance(p);
            if (p->token.follows_newline || !accept_word(p, WORD_IS))
                return;
        }
    }
    skip_type(p);
}

void skip_return_annotation(Parser *p)
{
    if (accept(p, TOKEN_COLON))
        skip_return_type(p);
}

/* A name, or a pattern by the balance of its brackets. False if neither is here. */
static bool skip_parameter_name(Parser *p)
{
    if (!at(p, TOKEN_LEFT_BRACE) && !at(p, TOKEN_LEFT_BRACKET))
        return accept(p, TOKEN_IDENTIFIER) || accept(p, WORD_THIS);
    uint32_t depth = 0;
    do {
        if (at(p, TOKEN_END) || at(p, TOKEN_BACKTICK) || at(p, TOKEN_LEFT_PAREN))
            return false;
        depth += at(p, TOKEN_LEFT_BRACE) || at(p, TOKEN_LEFT_BRACKET);
        depth -= at(p, TOKEN_RIGHT_BRACE) || at(p, TOKEN_RIGHT_BRACKET);
        advance(p);
    } while (depth > 0);
    return true;
}

static void skip_parameters(Parser *p, TokenKind opener, TokenKind closer)
{
    uint32_t outer = open_bracket(p, opener);
    while (before(p, closer)) {
        accept(p, TOKEN_ELLIPSIS);
        if (!skip_parameter_name(p))
            fail_unexpected(p);
        accept(p, TOKEN_QUESTION);
        skip_annotation(p);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    close_bracket(p, closer, outer);
}

static void skip_signature(Parser *p)
{
    skip_type_parameters(p);
    skip_parameters(p, TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN);
}

/* Tells `(a: A) => B` from a type in parentheses. */
static bool at_parameter_list(Parser *p)
{
    Token start = p->token;
    advance(p);
    bool result = at(p, TOKEN_RIGHT_PAREN) || at(p, TOKEN_ELLIPSIS);
    if (!result && skip_parameter_name(p))
        result = at(p, TOKEN_COLON) || at(p, TOKEN_COMMA) || at(p, TOKEN_QUESTION) ||
                 (accept(p, TOKEN_RIGHT_PAREN) && at(p, TOKEN_ARROW));
    if (!failed(p))
        p->token = start;
    return result;
}

static bool try_function_type(Parser *p)
{
    if (at_word(p, WORD_ABSTRACT) && peek(p).kind == WORD_NEW)
        advance(p);
    if (!accept(p, WORD_NEW) && !at(p, TOKEN_LESS) && !(at(p, TOKEN_LEFT_PAREN) && at_parameter_list(p)))
        return false;
    skip_signature(p);
    expect(p, TOKEN_ARROW);
    skip_return_type(p);
    return true;
}

bool at_index_signature(Parser *p)
{
    return at(p, TOKEN_LEFT_BRACKET) && peek(p).kind == TOKEN_IDENTIFIER &&
           peek_second(p).kind == TOKEN_COLON;
}

void skip_index_signature(Parser *p)
{
    skip_parameters(p, TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACKET);
    skip_annotation(p);
}

static void skip_mapped_key(Parser *p)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACKET);
    expect(p, TOKEN_IDENTIFIER);
    expect(p, WORD_IN);
    skip_type(p);
    if (accept_word(p, WORD_AS))
        skip_type(p);
    close_bracket(p, TOKEN_RIGHT_BRACKET, outer);
}

static void accept_sign(Parser *p)
{
    if (at(p, TOKEN_PLUS) || at(p, TOKEN_MINUS))
        advance(p);
}

static void skip_type_member(Parser *p)
{
    accept_sign(p);
    if (at_word(p, WORD_READONLY) || at_word(p, WORD_GET) || at_word(p, WORD_SET)) {
        Token next = peek(p);
        if (starts_property_key(&next) && !next.follows_newline)
            advance(p);
    }
    if (at_index_signature(p)) {
        skip_index_signature(p);
        return;
    }
    if (at(p, TOKEN_LEFT_BRACKET) && peek_second(p).kind == WORD_IN) {
        skip_mapped_key(p);
        accept_sign(p);
    } else if (!at(p, TOKEN_LEFT_PAREN) && !at(p, TOKEN_LESS)) {
        parse_property_key(p, &(Node){ .kind = NODE_PROPERTY });
    }
    accept(p, TOKEN_QUESTION);
    if (at(p, TOKEN_LEFT_PAREN) || at(p, TOKEN_LESS))
        skip_signature(p);
    skip_return_annotation(p);
}

void skip_type_members(Parser *p)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    while (before(p, TOKEN_RIGHT_BRACE)) {
        skip_type_member(p);
        if (!accept(p, TOKEN_COMMA))
            expect_semicolon(p);
    }
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
}

static bool at_tuple_label(Parser *p)
{
    if (!is_word(&p->token))
        return false;
    TokenKind next = peek(p).kind;
    return next == TOKEN_COLON || (next == TOKEN_QUESTION && peek_second(p).kind == TOKEN_COLON);
}

static void skip_tuple(Parser *p)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACKET);
    while (before(p, TOKEN_RIGHT_BRACKET)) {
        accept(p, TOKEN_ELLIPSIS);
        if (at_tuple_label(p)) {
            advance(p);
            accept(p, TOKEN_QUESTION);
            advance(p);
            accept(p, TOKEN_ELLIPSIS);
        }
        skip_type(p);
        accept(p, TOKEN_QUESTION);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    close_bracket(p, TOKEN_RIGHT_BRACKET, outer);
}

static void skip_template_type(Parser *p)
{
    while (!scan_template_part(p, false).is_last) {
        skip_type(p);
        if (!at(p, TOKEN_RIGHT_BRACE))
            fail_unexpected(p);
    }
}

/* A type that takes no arguments, so that a `<` after it is an operator. */
static bool is_primitive(Parser *p, const Name *name)
{
    static const char *const primitives[] = { "any",    "bigint", "boolean", "never",  "number",
                                              "object", "string", "symbol",  "unknown" };
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (name == intern(p, (Units){ primitives[i], (uint32_t)strlen(primitives[i]), false }))
            return true;
    }
    return false;
}

static void skip_reference(Parser *p)
{
    const Name *name = NULL;
    if (accept(p, WORD_IMPORT)) {
        uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
        do
            skip_type(p);
        while (accept(p, TOKEN_COMMA) && !at(p, TOKEN_RIGHT_PAREN));
        close_bracket(p, TOKEN_RIGHT_PAREN, outer);
    } else if (!accept(p, WORD_THIS)) {
        name = p->token.name;
        expect(p, TOKEN_IDENTIFIER);
    }
    for (; accept(p, TOKEN_DOT); name = NULL) {
        if (!accept(p, TOKEN_PRIVATE_NAME))
            parse_property_name(p);
    }
    if (at_opening_angle(p) && !p->token.follows_newline && !is_primitive(p, name))
        skip_type_arguments(p);
}

static void skip_enclosed_type(Parser *p, TokenKind opener, TokenKind closer)
{
    uint32_t outer = open_bracket(p, opener);
    if (opener == TOKEN_LEFT_PAREN || !at(p, closer))
        skip_type(p);
    close_bracket(p, closer, outer);
}

static void skip_primary_type(Parser *p)
{
    switch (p->token.kind) {
    case TOKEN_MINUS:
        advance(p);
        if (!accept(p, TOKEN_BIGINT))
            expect(p, TOKEN_NUMBER);
        break;
    case TOKEN_NUMBER:
    case TOKEN_BIGINT:
    case TOKEN_STRING:
    case WORD_TRUE:
    case WORD_FALSE:
    case WORD_NULL:
    case WORD_VOID:
    case WORD_CONST:
        advance(p);
        break;
    case TOKEN_BACKTICK:
        skip_template_type(p);
        break;
    case TOKEN_LEFT_BRACE:
        skip_type_members(p);
        break;
    case TOKEN_LEFT_BRACKET:
        skip_tuple(p);
        break;
    case TOKEN_LEFT_PAREN:
        skip_enclosed_type(p, TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN);
        break;
    default:
        accept(p, WORD_TYPEOF);
        skip_reference(p);
    }
}

static bool at_type_operator(Parser *p)
{
    if (!at_word(p, WORD_KEYOF) && !at_word(p, WORD_READONLY) && !at_word(p, WORD_UNIQUE) &&
        !at_word(p, WORD_INFER))
        return false;
    Token next = peek(p);
    return starts_expression(&next) && next.kind != TOKEN_LESS;
}

static void skip_branches(Parser *p)
{
    expect(p, TOKEN_QUESTION);
    skip_type(p);
    expect(p, TOKEN_COLON);
    skip_type(p);
}

static void skip_operand_type(Parser *p, bool may_be_conditional)
{
    bool infers = false;
    for (; at_type_operator(p); advance(p))
        infers = at_word(p, WORD_INFER);
    skip_primary_type(p);
    if (infers && accept(p, WORD_EXTENDS)) {
        /* The constraint may turn out to be the test of a conditional type. */
        skip_type_where(p, false);
        if (may_be_conditional && at(p, TOKEN_QUESTION))
            skip_branches(p);
    }
    while (at(p, TOKEN_LEFT_BRACKET) && !p->token.follows_newline)
        skip_enclosed_type(p, TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACKET);
}

static void skip_type_where(Parser *p, bool may_be_conditional)
{
    if (!descend(p))
        return;
    accept(p, TOKEN_BIT_OR);
    do {
        accept(p, TOKEN_BIT_AND);
        if (!try_function_type(p))
            skip_operand_type(p, may_be_conditional);
    } while (accept(p, TOKEN_BIT_OR) || at(p, TOKEN_BIT_AND));
    if (may_be_conditional && !p->token.follows_newline && accept(p, WORD_EXTENDS)) {
        skip_type_where(p, false);
        skip_branches(p);
    }
    meter_leave(p->meter);
}

void skip_type(Parser *p)
{
    skip_type_where(p, true);
}

void skip_heritage_types(Parser *p)
{
    do {
        skip_reference(p);
        if (at(p, TOKEN_LESS))
            skip_type_arguments(p);
    } while (accept(p, TOKEN_COMMA));
}
