/* Operators, from the comma down to member access and calls. */
#include "syntax/parsing.h"

enum {
    RELATIONAL_PRECEDENCE = 8
};

static const uint8_t precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_COALESCE] = 1,
    [TOKEN_OR] = 2,
    [TOKEN_AND] = 3,
    [TOKEN_BIT_OR] = 4,
    [TOKEN_BIT_XOR] = 5,
    [TOKEN_BIT_AND] = 6,
    [TOKEN_EQUAL... TOKEN_STRICT_NOT_EQUAL] = 7,
    [TOKEN_LESS... TOKEN_GREATER_EQUAL] = RELATIONAL_PRECEDENCE,
    [WORD_IN] = RELATIONAL_PRECEDENCE,
    [WORD_INSTANCEOF] = RELATIONAL_PRECEDENCE,
    [TOKEN_SHIFT_LEFT... TOKEN_SHIFT_RIGHT_UNSIGNED] = 9,
    [TOKEN_PLUS... TOKEN_MINUS] = 10,
    [TOKEN_STAR... TOKEN_PERCENT] = 11,
    [TOKEN_POWER] = 12,
};

bool is_binary_operator(const Token *token)
{
    return precedences[token->kind] || token->word == WORD_AS || token->word == WORD_SATISFIES;
}

bool starts_expression(const Token *token)
{
    static const bool starts[TOKEN_KIND_COUNT] = {
        [TOKEN_IDENTIFIER... TOKEN_LEFT_PAREN] = true,
        [TOKEN_LEFT_BRACKET] = true,
        [TOKEN_LEFT_BRACE] = true,
        [TOKEN_AT... TOKEN_DECREMENT] = true,
        [TOKEN_LESS] = true,
        [TOKEN_PLUS] = true,
        [TOKEN_MINUS] = true,
        [TOKEN_SLASH] = true,
        [WORD_CLASS] = true,
        [WORD_DELETE] = true,
        [WORD_FALSE] = true,
        [WORD_FUNCTION] = true,
        [WORD_IMPORT] = true,
        [WORD_NEW] = true,
        [WORD_NULL] = true,
        [WORD_SUPER] = true,
        [WORD_THIS] = true,
        [WORD_TRUE] = true,
        [WORD_TYPEOF] = true,
        [WORD_VOID] = true,
    };
    return starts[token->kind] || (token->kind == TOKEN_COMPOUND_ASSIGN && token->operation == TOKEN_SLASH);
}

static Node *implicit_reference(Parser *p, Implicit implicit, uint32_t position)
{
    p->context->receiver->uses |= 1 << implicit;
    return new_named(p, NODE_HIDDEN, implicit_name(p->tree, implicit), position);
}

static void parse_arguments(Parser *p, Node *call)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
    for (Node **tail = &call->arguments; before(p, TOKEN_RIGHT_PAREN);) {
        uint32_t position = p->token.start;
        bool is_spread = accept(p, TOKEN_ELLIPSIS);
        Node *argument = parse_assignment(p, 0);
        if (is_spread) {
            call->flags |= HAS_SPREAD;
            argument = new_wrapper(p, NODE_SPREAD, argument, position);
        }
        tail = append(tail, argument);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    if (!at(p, TOKEN_RIGHT_PAREN) && !failed(p) && p->await_end != p->token.previous_end) {
        fail_at(p, p->token.start, "missing ) after argument list");
        p->tree->fault.bracket = p->bracket;
    }
    close_bracket(p, TOKEN_RIGHT_PAREN, outer);
}

/* Direct eval can use anything that the code around it could. */
static EvalSite *note_direct_eval(Parser *p)
{
    Context *context = p->context;
    unsigned uses = 1 << IMPLICIT_THIS | 1 << IMPLICIT_NEW_TARGET | 1 << IMPLICIT_ARGUMENTS;
    if (context->permissions & MAY_USE_SUPER_PROPERTY)
        uses |= 1 << IMPLICIT_HOME;
    if (context->permissions & MAY_CALL_SUPER)
        uses |= 1 << IMPLICIT_CONSTRUCTOR | 1 << IMPLICIT_FIELDS;
    context->receiver->uses |= uses;
    if (!is_strict(p) && context->in_parameters)
        context->function->has_eval_in_parameters = true;
    else if (!is_strict(p))
        context->function->has_eval_in_body = true;
    EvalSite *site = ARENA_NEW(&p->tree->arena, EvalSite);
    site->permissions = context->permissions;
    return site;
}

/* A call is reported at its callee's name, where it has one. */
static uint32_t position_of_call(const Parser *p, const Node *callee)
{
    bool has_name = callee->kind == NODE_IDENTIFIER || callee->kind == NODE_MEMBER;
    return has_name ? callee->position : p->token.start;
}

static Node *parse_call(Parser *p, Node *callee, bool is_optional)
{
    bool is_eval = callee->kind == NODE_IDENTIFIER && callee->name->word == WORD_EVAL && !is_optional;
    Node *call = new_wrapper(p, is_eval ? NODE_EVAL : NODE_CALL, callee, position_of_call(p, callee));
    if (is_eval)
        call->site = note_direct_eval(p);
    parse_arguments(p, call);
    return call;
}

static Node *parse_dotted(Parser *p, Node *object)
{
    uint32_t position = p->token.start;
    if (at(p, TOKEN_PRIVATE_NAME))
        return new_pair(p, NODE_PRIVATE_MEMBER, object, parse_private_name(p), position);
    return new_member(p, object, parse_property_name(p), position);
}

static Node *parse_bracketed(Parser *p)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACKET);
    Node *index = parse_expression(p, 0);
    close_bracket(p, TOKEN_RIGHT_BRACKET, outer);
    return index;
}

static Node *parse_index(Parser *p, Node *object)
{
    uint32_t position = p->token.start;
    return new_pair(p, NODE_INDEX, object, parse_bracketed(p), position);
}

static Node *parse_optional_link(Parser *p, Node *node)
{
    if (p->is_typescript && at(p, TOKEN_LESS))
        skip_type_arguments(p);
    node = at(p, TOKEN_LEFT_PAREN)     ? parse_call(p, node, true)
           : at(p, TOKEN_LEFT_BRACKET) ? parse_index(p, node)
                                       : parse_dotted(p, node);
    node->flags |= IS_OPTIONAL;
    return node;
}

static bool skip_typescript_suffix(Parser *p)
{
    if (at(p, TOKEN_NOT) && !p->token.follows_newline)
        return accept(p, TOKEN_NOT);
    return (at(p, TOKEN_LESS) || at(p, TOKEN_SHIFT_LEFT)) && try_type_arguments(p);
}

static Node *parse_links(Parser *p, Node *node, uint32_t start, bool may_call)
{
    bool is_chain = false;
    for (const Node *first = node;;) {
        if (node != first && has_span(node))
            node->span = (Span){ start, p->token.previous_end };
        if (accept(p, TOKEN_DOT)) {
            node = parse_dotted(p, node);
        } else if (at(p, TOKEN_LEFT_PAREN) && may_call) {
            node = parse_call(p, node, false);
        } else if (at(p, TOKEN_LEFT_BRACKET)) {
            node = parse_index(p, node);
        } else if (at(p, TOKEN_QUESTION_DOT)) {
            if (!may_call)
                fail_at(p, p->token.start, "Invalid optional chain from new expression");
            advance(p);
            is_chain = true;
            node = parse_optional_link(p, node);
        } else if (at(p, TOKEN_BACKTICK)) {
            if (is_chain)
                fail_at(p, p->token.start, "Invalid tagged template on optional chain");
            uint32_t position = position_of_call(p, node);
            node = new_pair(p, NODE_CALL, node, parse_template(p, true), position);
        } else if (!p->is_typescript || !skip_typescript_suffix(p)) {
            return is_chain ? new_wrapper(p, NODE_OPTIONAL_CHAIN, node, node->position) : node;
        }
    }
}

Node *new_super_call(Parser *p, uint32_t position)
{
    Node *call = new_node(p, NODE_SUPER_CALL, position);
    Node **tail = append(&call->items, implicit_reference(p, IMPLICIT_CONSTRUCTOR, position));
    tail = append(tail, implicit_reference(p, IMPLICIT_NEW_TARGET, position));
    tail = append(tail, implicit_reference(p, IMPLICIT_THIS, position));
    append(tail, implicit_reference(p, IMPLICIT_FIELDS, position));
    return call;
}

static Node *parse_super(Parser *p, bool may_call)
{
    uint32_t position = p->token.start;
    unsigned permissions = p->context->permissions;
    advance(p);
    if (at(p, TOKEN_LEFT_PAREN) && may_call && (permissions & MAY_CALL_SUPER)) {
        Node *call = new_super_call(p, position);
        parse_arguments(p, call);
        return call;
    }
    if (!(permissions & MAY_USE_SUPER_PROPERTY) || !(at(p, TOKEN_DOT) || at(p, TOKEN_LEFT_BRACKET)))
        fail_at(p, position, "'super' keyword unexpected here");
    Node *member =
        new_wrapper(p, NODE_SUPER_MEMBER, implicit_reference(p, IMPLICIT_THIS, position), position);
    member->home = implicit_reference(p, IMPLICIT_HOME, position);
    if (accept(p, TOKEN_DOT)) {
        member->position = p->token.start;
        member->index = new_named(p, NODE_STRING, parse_property_name(p), member->position);
    } else {
        member->index = parse_bracketed(p);
    }
    return member;
}

static Node *parse_import_expression(Parser *p, bool may_call)
{
    uint32_t position = p->token.start;
    advance(p);
    if (accept(p, TOKEN_DOT)) {
        expect_word(p, WORD_META);
        if (!p->is_module)
            fail_at(p, position, "Cannot use 'import.meta' outside a module");
        return new_node(p, NODE_IMPORT_META, position);
    }
    if (!may_call)
        fail_at(p, position, "Cannot use new with import");
    uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
    Node *call = new_wrapper(p, NODE_IMPORT_CALL, parse_assignment(p, 0), position);
    if (accept(p, TOKEN_COMMA) && !at(p, TOKEN_RIGHT_PAREN)) {
        call->right = parse_assignment(p, 0);
        accept(p, TOKEN_COMMA);
    }
    close_bracket(p, TOKEN_RIGHT_PAREN, outer);
    return call;
}

static Node *parse_chain(Parser *p, bool may_call);

static Node *parse_new(Parser *p)
{
    uint32_t position = p->token.start;
    advance(p);
    if (accept(p, TOKEN_DOT)) {
        expect_word(p, WORD_TARGET);
        if (!(p->context->permissions & MAY_USE_NEW_TARGET))
            fail_at(p, position, "new.target expression is not allowed here");
        return implicit_reference(p, IMPLICIT_NEW_TARGET, position);
    }
    Node *node = new_node(p, NODE_NEW, position);
    if (!descend(p))
        return node;
    node->callee = parse_chain(p, false);
    meter_leave(p->meter);
    if (at(p, TOKEN_LEFT_PAREN))
        parse_arguments(p, node);
    else if (at(p, TOKEN_QUESTION_DOT))
        fail_unexpected(p);
    return node;
}

static Node *parse_chain(Parser *p, bool may_call)
{
    uint32_t start = p->token.start;
    Node *node = at(p, WORD_NEW)      ? parse_new(p)
                 : at(p, WORD_SUPER)  ? parse_super(p, may_call)
                 : at(p, WORD_IMPORT) ? parse_import_expression(p, may_call)
                                      : parse_primary(p);
    return parse_links(p, node, start, may_call);
}

Node *parse_left_hand_side(Parser *p)
{
    return parse_chain(p, true);
}

static Node *make_update(Parser *p, TokenKind operation, Node *operand, uint32_t position, bool is_prefix)
{
    check_simple_target(p, operand,
                        is_prefix ? "Invalid left-hand side expression in prefix operation"
                                  : "Invalid left-hand side expression in postfix operation");
    Node *node = new_wrapper(p, NODE_UPDATE, operand, position);
    node->operation = (uint8_t)operation;
    node->flags = is_prefix ? IS_PREFIX : 0;
    return node;
}

static void check_delete(Parser *p, const Node *operand)
{
    if (operand->kind == NODE_OPTIONAL_CHAIN)
        operand = operand->operand;
    if (operand->kind == NODE_IDENTIFIER && is_strict(p))
        fail_at(p, operand->position, "Delete of an unqualified identifier in strict mode.");
    else if (operand->kind == NODE_PRIVATE_MEMBER)
        fail_at(p, operand->position, "Private fields can not be deleted");
}

static Node *parse_unary(Parser *p);

/* `<T>value`. What fails to be one is most likely markup. */
static Node *parse_type_assertion(Parser *p)
{
    uint32_t start = p->token.start;
    Token next = peek(p);
    if (p->is_typescript)
        skip_type_arguments(p);
    else
        fail_unexpected(p);
    Node *operand = parse_unary(p);
    bool at_closing_tag = at(p, TOKEN_LESS) && byte_at(p, p->token.end) == '/';
    bool opens_tag = next.start == start + 1 && (is_word(&next) || next.kind == TOKEN_GREATER);
    if (opens_tag && (at_closing_tag || (failed(p) && !is_too_deep(p)))) {
        p->tree->fault.message = NULL;
        fail_at(p, start, "Unexpected token '<': JSX is not supported");
    }
    return operand;
}

static Node *parse_prefixed(Parser *p)
{
    if (at(p, TOKEN_LESS))
        return parse_type_assertion(p);
    TokenKind operation = at(p, TOKEN_IDENTIFIER) ? WORD_AWAIT : p->token.kind;
    uint32_t position = p->token.start;
    if (operation == WORD_AWAIT && p->context->in_parameters)
        fail_at(p, position, "Illegal await-expression in formal parameters of an async function");
    advance(p);
    Node *operand = parse_unary(p);
    if (operation == TOKEN_INCREMENT || operation == TOKEN_DECREMENT)
        return make_update(p, operation, operand, position, true);
    if (at(p, TOKEN_POWER))
        fail_at(
            p, position,
            "Unary operator used immediately before exponentiation expression. Parenthesis must be used to "
            "disambiguate operator precedence");
    if (operation == WORD_AWAIT) {
        p->context->function->has_await = true;
        return new_wrapper(p, NODE_AWAIT, operand, position);
    }
    if (operation == WORD_DELETE)
        check_delete(p, operand);
    return make_unary(p, operation, operand, position);
}

static Node *parse_unary(Parser *p)
{
    static const bool is_prefix[TOKEN_KIND_COUNT] = {
        [TOKEN_NOT... TOKEN_DECREMENT] = true,
        [TOKEN_PLUS] = true,
        [TOKEN_MINUS] = true,
        [TOKEN_LESS] = true,
        [WORD_DELETE] = true,
        [WORD_TYPEOF] = true,
        [WORD_VOID] = true,
    };
    if (is_prefix[p->token.kind] || (at_word(p, WORD_AWAIT) && p->context->may_await)) {
        if (!descend(p))
            return new_node_here(p, NODE_UNDEFINED);
        Node *node = parse_prefixed(p);
        meter_leave(p->meter);
        return node;
    }
    Node *node = parse_chain(p, true);
    if ((at(p, TOKEN_INCREMENT) || at(p, TOKEN_DECREMENT)) && !p->token.follows_newline) {
        node = make_update(p, p->token.kind, node, node->position, false);
        advance(p);
    }
    return node;
}

static Node *parse_binary(Parser *p, unsigned lowest, unsigned restrictions);

static Node *parse_private_in(Parser *p, unsigned lowest, unsigned restrictions)
{
    if (lowest > RELATIONAL_PRECEDENCE || (restrictions & WITHOUT_IN) || peek(p).kind != WORD_IN)
        fail_unexpected(p);
    Node *name = parse_private_name(p);
    uint32_t position = p->token.start;
    advance(p);
    if (failed(p))
        return name;
    return new_pair(p, NODE_PRIVATE_IN, name, parse_binary(p, RELATIONAL_PRECEDENCE + 1, restrictions),
                    position);
}

/* `??` can't be mixed with `||` or `&&` without parentheses. */
static bool is_bare_and_or(const Node *node)
{
    return node->kind == NODE_LOGICAL && node->operation != TOKEN_COALESCE &&
           !(node->flags & IS_PARENTHESIZED);
}

static bool skip_type_operator(Parser *p)
{
    if (!(at_word(p, WORD_AS) || at_word(p, WORD_SATISFIES)) || p->token.follows_newline)
        return false;
    advance(p);
    skip_type(p);
    return true;
}

static Node *parse_binary(Parser *p, unsigned lowest, unsigned restrictions)
{
    Node *left = at(p, TOKEN_PRIVATE_NAME) ? parse_private_in(p, lowest, restrictions) : parse_unary(p);
    for (;;) {
        TokenKind operation = p->token.kind;
        unsigned precedence = precedences[operation];
        if (operation == TOKEN_IDENTIFIER && p->is_typescript && lowest <= RELATIONAL_PRECEDENCE &&
            skip_type_operator(p))
            continue;
        if (precedence < lowest || (operation == WORD_IN && (restrictions & WITHOUT_IN)) || !descend(p))
            return left;
        uint32_t position = p->token.start;
        advance(p);
        Node *right = parse_binary(p, precedence + (operation != TOKEN_POWER), restrictions);
        meter_leave(p->meter);
        if (operation == TOKEN_COALESCE && (is_bare_and_or(left) || is_bare_and_or(right)))
            fail_at(p, position, "Unexpected token '?\?': it needs parentheses to be mixed with || or &&");
        left = make_binary(p, operation, left, right, position);
    }
}

static Node *parse_yield(Parser *p, unsigned restrictions)
{
    Node *node = new_node_here(p, NODE_YIELD);
    if (p->context->in_parameters)
        fail_at(p, node->position, "Yield expression not allowed in formal parameter");
    advance(p);
    if (p->token.follows_newline)
        return node;
    if (accept(p, TOKEN_STAR))
        node->kind = NODE_YIELD_STAR;
    if (node->kind == NODE_YIELD_STAR || starts_expression(&p->token))
        node->operand = parse_assignment(p, restrictions);
    return node;
}

static Node *parse_conditional(Parser *p, Node *test, unsigned restrictions)
{
    Node *node = new_wrapper(p, NODE_CONDITIONAL, test, test->position);
    advance(p);
    node->then = parse_assignment(p, BEFORE_COLON);
    expect(p, TOKEN_COLON);
    node->otherwise = parse_assignment(p, restrictions);
    return node;
}

static Node *parse_assigned_value(Parser *p, Node *target, unsigned restrictions)
{
    static const char invalid_target[] = "Invalid left-hand side in assignment";
    TokenKind operation = at(p, TOKEN_ASSIGN) ? TOKEN_ASSIGN : p->token.operation;
    bool is_logical = operation >= TOKEN_COALESCE && operation <= TOKEN_AND;
    if (operation == TOKEN_ASSIGN)
        check_assignment_target(p, target, invalid_target);
    else if (is_logical && (target->kind == NODE_CALL || target->kind == NODE_EVAL))
        fail_at(p, target->position, invalid_target);
    else
        check_simple_target(p, target, invalid_target);
    Node *node = new_wrapper(p, NODE_ASSIGN, target, p->token.start);
    node->operation = (uint8_t)operation;
    advance(p);
    node->value = parse_assignment(p, restrictions);
    if (operation == TOKEN_ASSIGN || is_logical)
        infer_name_from_target(node->value, target);
    return node;
}

static inline Node *parse_assignment_within_depth(Parser *p, unsigned restrictions)
{
    if (at_word(p, WORD_YIELD) && p->context->may_yield)
        return parse_yield(p, restrictions);
    if (at(p, TOKEN_LEFT_PAREN) || at(p, TOKEN_LESS) || at_word(p, WORD_ASYNC)) {
        Node *arrow = try_arrow_function(p, restrictions);
        if (arrow)
            return arrow;
    }
    uint32_t first_end = p->token.end;
    Node *node = parse_binary(p, 1, restrictions);
    switch (p->token.kind) {
    case TOKEN_QUESTION:
        return parse_conditional(p, node, restrictions);
    case TOKEN_ASSIGN:
    case TOKEN_COMPOUND_ASSIGN:
        return parse_assigned_value(p, node, restrictions);
    case TOKEN_ARROW:
        if (node->kind == NODE_IDENTIFIER && p->token.previous_end == first_end)
            return parse_arrow_after_name(p, node, restrictions);
        fail_at(p, node->position, "Malformed arrow function parameter list");
        return node;
    default:
        return node;
    }
}

Node *parse_assignment(Parser *p, unsigned restrictions)
{
    if (!descend(p))
        return new_node_here(p, NODE_UNDEFINED);
    Node *node = parse_assignment_within_depth(p, restrictions);
    meter_leave(p->meter);
    return node;
}

Node *parse_expression(Parser *p, unsigned restrictions)
{
    Node *first = parse_assignment(p, restrictions);
    if (!at(p, TOKEN_COMMA))
        return first;
    Node *sequence = new_wrapper(p, NODE_SEQUENCE, first, first->position);
    for (Node **tail = &first->next; accept(p, TOKEN_COMMA);)
        tail = append(tail, parse_assignment(p, restrictions));
    return sequence;
}
