/* The parser's entry, its errors and its speculation. */
#include "syntax/parser.h"

#include "syntax/fault.h"
#include "syntax/parsing.h"

void fail_with_name(Parser *p, uint32_t position, const char *message, const Name *name)
{
    if (!failed(p))
        p->tree->fault = (Fault){ .message = message, .name = name, .position = position };
    p->token.kind = TOKEN_END;
    p->token.word = 0;
    p->token.start = p->token.end = p->end;
}

void fail_at(Parser *p, uint32_t position, const char *message)
{
    fail_with_name(p, position, message, NULL);
}

void fail_too_deep(Parser *p)
{
    fail_at(p, p->token.start, fault_too_deep);
}

bool is_too_deep(const Parser *p)
{
    return p->tree->fault.message == fault_too_deep;
}

static const char *describe_unexpected(const Parser *p)
{
    switch (p->token.kind) {
    case TOKEN_END:
        return "Unexpected end of input";
    case TOKEN_IDENTIFIER:
    case TOKEN_PRIVATE_NAME:
        return "Unexpected identifier '%'";
    case TOKEN_NUMBER:
    case TOKEN_BIGINT:
        return "Unexpected number";
    case TOKEN_STRING:
        return "Unexpected string";
    case TOKEN_BACKTICK:
        return "Unexpected template string";
    case TOKEN_AT:
        return "Unexpected token '@': decorators are not supported";
    case WORD_ENUM:
        return "Unexpected reserved word '%'";
    default:
        return "Unexpected token '%'";
    }
}

void fail_unexpected(Parser *p)
{
    Token token = p->token;
    if (failed(p)) {
        fail_at(p, 0, NULL);
    } else if (p->await_end && p->await_end == token.previous_end && starts_expression(&token)) {
        fail_at(p, p->await_end - (uint32_t)strlen("await"),
                "await is only valid in async functions and the top level bodies of modules: "
                "make the function around it `async`");
    } else {
        fail_at(p, token.kind == TOKEN_END ? token.previous_end : token.start, describe_unexpected(p));
        p->tree->fault.excerpt = (Text){ (const char *)p->source + token.start, token.end - token.start };
        if (token.kind == TOKEN_END)
            p->tree->fault.bracket = p->bracket;
    }
}

void expect_semicolon(Parser *p)
{
    if (!accept(p, TOKEN_SEMICOLON) && !p->token.follows_newline && before(p, TOKEN_RIGHT_BRACE))
        fail_unexpected(p);
}

uint32_t open_bracket(Parser *p, TokenKind kind)
{
    uint32_t outer = p->bracket;
    uint32_t start = p->token.start;
    expect(p, kind);
    p->bracket = start + 1;
    return outer;
}

void close_bracket(Parser *p, TokenKind kind, uint32_t outer)
{
    if (!accept(p, kind) && !failed(p)) {
        bool is_about_await = p->await_end == p->token.previous_end;
        fail_unexpected(p);
        p->tree->fault.bracket = is_about_await ? 0 : p->bracket;
    }
    p->bracket = outer;
}

bool speculate(Parser *p, Checkpoint *checkpoint)
{
    uint32_t start = p->token.start;
    if (failed(p) || (p->dead_ends && p->dead_ends[start / 8] & 1 << start % 8))
        return false;
    *checkpoint = (Checkpoint){ p->token, p->tree->arena, p->bracket };
    p->speculation++;
    return true;
}

void commit(Parser *p)
{
    p->speculation--;
}

void note_dead_end(Parser *p, uint32_t offset)
{
    /* Only text inside another speculation is ever read again. */
    if (!p->speculation)
        return;
    if (!p->dead_ends)
        p->dead_ends = meter_allocate(p->meter, p->end / 8 + 1);
    p->dead_ends[offset / 8] |= (uint8_t)(1 << offset % 8);
}

void backtrack(Parser *p, const Checkpoint *checkpoint)
{
    p->speculation--;
    note_dead_end(p, checkpoint->token.start);
    p->tree->fault.message = NULL;
    p->token = checkpoint->token;
    p->bracket = checkpoint->bracket;
    arena_rewind(&p->tree->arena, &checkpoint->arena);
}

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static uint32_t skip_while(Parser *p, uint32_t at, bool (*test)(uint8_t byte))
{
    for (; at < p->end && test(p->source[at]); at++)
        meter_spend(p->meter, 1);
    return at;
}

static uint32_t skip_back_while(Parser *p, uint32_t at, uint32_t limit, bool (*test)(uint8_t byte))
{
    for (; at > limit && test(p->source[at - 1]); at--)
        meter_spend(p->meter, 1);
    return at;
}

static bool is_backtick(uint8_t byte)
{
    return byte == '`';
}

/* Narrows the source to the inside of a Markdown fence around all of it, and returns its new start. */
static uint32_t strip_fence(Parser *p, uint32_t start)
{
    enum {
        SHORTEST_FENCE = 3
    };
    uint32_t opening = skip_while(p, start, is_blank);
    if (skip_while(p, opening, is_backtick) - opening < SHORTEST_FENCE)
        return start;
    uint32_t body = skip_line(p, opening);
    uint32_t end = skip_back_while(p, p->end, body, is_blank);
    uint32_t closing = skip_back_while(p, end, body, is_backtick);
    if (end - closing < SHORTEST_FENCE)
        return start;
    p->end = closing;
    return skip_while(p, body, is_blank);
}

static uint32_t find_first_token(Parser *p)
{
    Grammar grammar = p->tree->grammar;
    uint32_t start = 0;
    if (grammar == GRAMMAR_ASYNC_BODY || grammar == GRAMMAR_COMMONJS || grammar == GRAMMAR_MODULE) {
        if (byte_at(p, 0) == 0xEF && byte_at(p, 1) == 0xBB && byte_at(p, 2) == 0xBF)
            start = 3;
    }
    if (grammar == GRAMMAR_ASYNC_BODY)
        start = strip_fence(p, start);
    return byte_at(p, start) == '#' && byte_at(p, start + 1) == '!' ? skip_line(p, start) : start;
}

static void add_commonjs_parameters(Parser *p, Function *top)
{
    static const char *const names[] = { "exports", "require", "module", "__filename", "__dirname" };
    Node **tail = &top->parameters;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        tail = append(
            tail, add_parameter(p, top, intern(p, (Units){ names[i], (uint32_t)strlen(names[i]), false })));
}

bool parse(Tree *tree)
{
    uint16_t units[64];
    Grammar grammar = tree->grammar;
    Parser parser = {
        .source = (const uint8_t *)tree->source.data,
        .end = (uint32_t)tree->source.length,
        .is_typescript = tree->is_typescript,
        .is_module = grammar == GRAMMAR_MODULE,
        .meter = tree->arena.meter,
        .tree = tree,
        .units = BUFFER_ON(tree->arena.meter, units),
        .request_tail = &tree->requests,
        .import_tail = &tree->imports,
        .export_tail = &tree->exports,
    };
    Parser *p = &parser;
    Function *top = new_function(p, FORM_TOP, 0);
    Block block = { .scope = &top->body_scope };
    Context context = {
        .function = top,
        .receiver = top,
        .block = &block,
        .permissions = tree->permissions | (p->is_module ? MUST_BE_STRICT : 0),
        .may_await = p->is_module || grammar == GRAMMAR_ASYNC_BODY,
        .may_return = grammar == GRAMMAR_COMMONJS || grammar == GRAMMAR_ASYNC_BODY,
    };
    context.reserves_await = context.may_await;
    p->context = &context;
    tree->top = top;
    top->end = p->end;
    top->is_strict = is_strict(p);
    if (grammar == GRAMMAR_COMMONJS) {
        context.permissions |= MAY_USE_NEW_TARGET;
        add_commonjs_parameters(p, top);
    }

    resume_at(p, find_first_token(p));
    top->body = grammar == GRAMMAR_FUNCTION ? parse_dynamic_function(p) : parse_body(p, TOKEN_END);
    if (!at(p, TOKEN_END))
        fail_unexpected(p);
    close_block(p);
    top->is_async = grammar == GRAMMAR_ASYNC_BODY || top->has_await;
    return !failed(p);
}
