/* Statements and declarations. */
#include "syntax/parsing.h"

static Node *parse_statement(Parser *p);

static Node *parse_condition(Parser *p)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
    Node *test = parse_expression(p, 0);
    close_bracket(p, TOKEN_RIGHT_PAREN, outer);
    return test;
}

static Node *parse_block(Parser *p)
{
    Block block;
    Node *node = new_node_here(p, NODE_BLOCK);
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    open_block(p, &block);
    node->items = parse_items(p, TOKEN_RIGHT_BRACE);
    node->scope = close_block(p);
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    return node;
}

/* Declarations of variables. */

static bool at_let_declaration(Parser *p)
{
    Token next = peek(p);
    return next.kind == TOKEN_IDENTIFIER || next.kind == TOKEN_LEFT_BRACKET || next.kind == TOKEN_LEFT_BRACE;
}

static bool continues_with_name(Token token)
{
    return token.kind == TOKEN_IDENTIFIER && !token.follows_newline;
}

static bool at_using_declaration(Parser *p, bool in_for)
{
    Token next = peek(p);
    if (!continues_with_name(next))
        return false;
    if (!in_for || next.word != WORD_OF)
        return true;
    TokenKind after = peek_second(p).kind;
    return after == TOKEN_ASSIGN || after == TOKEN_COLON || after == TOKEN_SEMICOLON;
}

static bool at_await_using_declaration(Parser *p)
{
    Token next = peek(p);
    return continues_with_name(next) && next.word == WORD_USING && continues_with_name(peek_second(p));
}

/* Whether a declaration of variables starts here, and of which kind. */
static bool at_variables(Parser *p, bool in_for, VariableKind *kind)
{
    switch (p->token.word) {
    case WORD_VAR:
        *kind = VARIABLE_VAR;
        return true;
    case WORD_CONST:
        *kind = VARIABLE_CONST;
        return true;
    case WORD_LET:
        *kind = VARIABLE_LET;
        return at_let_declaration(p);
    case WORD_USING:
        *kind = VARIABLE_USING;
        return at_using_declaration(p, in_for);
    case WORD_AWAIT:
        *kind = VARIABLE_AWAIT_USING;
        return p->context->may_await && at_await_using_declaration(p);
    default:
        return false;
    }
}

static Node *parse_declarator(Parser *p, VariableKind kind, unsigned restrictions)
{
    Node *declarator = new_node_here(p, NODE_DECLARATOR);
    declarator->target = parse_binding_target(p, kind);
    if (kind >= VARIABLE_USING && is_pattern(declarator->target))
        fail_at(p, declarator->position, "A using declaration can't have a binding pattern");
    if (p->is_typescript) {
        if (!p->token.follows_newline)
            accept(p, TOKEN_NOT);
        skip_annotation(p);
    }
    if (accept(p, TOKEN_ASSIGN)) {
        declarator->value = parse_assignment(p, restrictions);
        infer_name_from_target(declarator->value, declarator->target);
    }
    return declarator;
}

static Node *parse_variables(Parser *p, VariableKind kind, unsigned restrictions)
{
    Node *node = new_node_here(p, NODE_DECLARATION);
    node->operation = (uint8_t)kind;
    advance(p);
    if (kind == VARIABLE_AWAIT_USING) {
        p->context->function->has_await = true;
        advance(p);
    }
    Node **tail = &node->items;
    do
        tail = append(tail, parse_declarator(p, kind, restrictions));
    while (accept(p, TOKEN_COMMA));
    return node;
}

static void check_initializers(Parser *p, const Node *declaration)
{
    for (const Node *item = declaration->items; item && !p->is_ambient; item = item->next) {
        if (item->value)
            continue;
        if (is_pattern(item->target))
            fail_at(p, item->position, "Missing initializer in destructuring declaration");
        else if (declaration->operation == VARIABLE_CONST)
            fail_at(p, item->position, "Missing initializer in const declaration");
        else if (declaration->operation > VARIABLE_CONST)
            fail_at(p, item->position, "Missing initializer in using declaration");
    }
}

static Node *parse_variable_statement(Parser *p, VariableKind kind)
{
    Grammar grammar = p->tree->grammar;
    bool is_global =
        !p->context->outer && at_top_of_function(p) && (grammar == GRAMMAR_SCRIPT || grammar == GRAMMAR_EVAL);
    if (kind >= VARIABLE_USING && (is_global || p->context->block->is_switch))
        fail_at(p, p->token.start, "A using declaration needs a block around it here");
    Node *node = parse_variables(p, kind, 0);
    expect_semicolon(p);
    check_initializers(p, node);
    return node;
}

/* Loops and jumps. */

static Node *parse_loop_body(Parser *p, Node *loop)
{
    Context *context = p->context;
    uint32_t start = loop->position;
    for (Jump *jump = context->jumps; jump && jump->label && jump->body_start == start; jump = jump->outer) {
        jump->loop = loop;
        start = jump->statement->position;
    }
    Jump jump = { .outer = context->jumps, .statement = loop, .loop = loop };
    context->jumps = &jump;
    Node *body = parse_statement(p);
    context->jumps = jump.outer;
    return body;
}

static Node *parse_while(Parser *p)
{
    Node *node = new_node_here(p, NODE_FOR);
    advance(p);
    node->test = parse_condition(p);
    node->body = parse_loop_body(p, node);
    return node;
}

static Node *parse_do_while(Parser *p)
{
    Node *node = new_node_here(p, NODE_DO_WHILE);
    advance(p);
    node->body = parse_loop_body(p, node);
    expect(p, WORD_WHILE);
    node->test = parse_condition(p);
    accept(p, TOKEN_SEMICOLON);
    return node;
}

static void check_for_each_declaration(Parser *p, const Node *loop)
{
    const Node *declarator = loop->head->items;
    VariableKind kind = loop->head->operation;
    bool is_in = loop->kind == NODE_FOR_IN;
    /* Annex B */
    bool may_initialize = is_in && kind == VARIABLE_VAR && !is_strict(p) && !is_pattern(declarator->target);
    if (declarator->next)
        fail_at(p, declarator->position, "Invalid left-hand side in for-loop: Must have a single binding.");
    else if (declarator->value && !may_initialize)
        fail_at(p, declarator->position,
                is_in ? "for-in loop variable declaration may not have an initializer."
                      : "for-of loop variable declaration may not have an initializer.");
    else if (is_in && kind >= VARIABLE_USING)
        fail_at(p, declarator->position, "A for-in loop can't have a using declaration");
}

static void parse_for_each_rest(Parser *p, Node *loop, Token first)
{
    loop->kind = at(p, WORD_IN) ? NODE_FOR_IN : NODE_FOR_OF;
    bool is_bare_async = first.word == WORD_ASYNC && first.end == p->token.previous_end;
    if (loop->head->kind == NODE_DECLARATION)
        check_for_each_declaration(p, loop);
    else if (loop->kind == NODE_FOR_OF &&
             (first.word == WORD_LET || (is_bare_async && !(loop->flags & IS_AWAITED))))
        fail_with_name(p, first.start, "The left-hand side of a for-of loop may not be '%'.", first.name);
    else
        check_assignment_target(p, loop->head, "Invalid left-hand side in for-loop");
    advance(p);
    loop->subject = loop->kind == NODE_FOR_IN ? parse_expression(p, 0) : parse_assignment(p, 0);
}

static void parse_for_rest(Parser *p, Node *loop)
{
    expect(p, TOKEN_SEMICOLON);
    if (loop->head && loop->head->kind == NODE_DECLARATION)
        check_initializers(p, loop->head);
    else if (loop->head)
        loop->head = new_synthetic_statement(p, loop->head);
    if (!at(p, TOKEN_SEMICOLON))
        loop->test = parse_expression(p, 0);
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_RIGHT_PAREN))
        loop->update = parse_expression(p, 0);
}

static Node *parse_for(Parser *p)
{
    Block block;
    Node *loop = new_node_here(p, NODE_FOR);
    advance(p);
    if (at_word(p, WORD_AWAIT)) {
        if (!p->context->may_await)
            fail_at(p, p->token.start,
                    "`for await` is only valid in async functions: make the function around it `async`");
        advance(p);
        loop->flags = IS_AWAITED;
        p->context->function->has_await = true;
    }
    uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
    open_block(p, &block);
    Token first = p->token;
    VariableKind kind;
    if (at_variables(p, true, &kind))
        loop->head = parse_variables(p, kind, WITHOUT_IN);
    else if (!at(p, TOKEN_SEMICOLON))
        loop->head = parse_expression(p, WITHOUT_IN);
    if ((loop->flags & IS_AWAITED) && !at_word(p, WORD_OF))
        fail_unexpected(p);
    if (loop->head && (at(p, WORD_IN) || at_word(p, WORD_OF)))
        parse_for_each_rest(p, loop, first);
    else
        parse_for_rest(p, loop);
    close_bracket(p, TOKEN_RIGHT_PAREN, outer);
    loop->body = parse_loop_body(p, loop);
    loop->scope = close_block(p);
    return loop;
}

static const Jump *find_jump(Parser *p, const Name *label, bool needs_loop)
{
    const Jump *jump = p->context->jumps;
    for (; jump && (jump->label != label || (needs_loop && !jump->loop)); jump = jump->outer)
        meter_spend(p->meter, FUEL_PER_STEP);
    return jump;
}

static Node *parse_jump(Parser *p)
{
    bool is_continue = at(p, WORD_CONTINUE);
    Node *node = new_node_here(p, is_continue ? NODE_CONTINUE : NODE_BREAK);
    advance(p);
    Name *label = continues_with_name(p->token) ? parse_label(p)->name : NULL;
    const Jump *jump = find_jump(p, label, is_continue && !label);
    if (!jump && label)
        fail_with_name(p, node->position, "Undefined label '%'", label);
    else if (!jump)
        fail_at(p, node->position,
                is_continue ? "Illegal continue statement: no surrounding iteration statement"
                            : "Illegal break statement");
    else if (is_continue && !jump->loop)
        fail_with_name(p, node->position,
                       "Illegal continue statement: '%' does not denote an iteration statement", label);
    else
        node->target = is_continue ? jump->loop : jump->statement;
    expect_semicolon(p);
    return node;
}

static bool at_plain_sloppy_function(Parser *p)
{
    return at(p, WORD_FUNCTION) && !is_strict(p) && peek(p).kind != TOKEN_STAR;
}

static Node *or_empty(Parser *p, Node *statement)
{
    return statement ? statement : new_node_here(p, NODE_EMPTY);
}

static Node *parse_any_statement(Parser *p, bool is_item);

static Node *parse_labeled(Parser *p, const Node *label, bool is_item)
{
    Node *node = new_node(p, NODE_LABELED, label->position);
    if (find_jump(p, label->name, false))
        fail_with_name(p, label->position, "Label '%' has already been declared", label->name);
    advance(p);
    Jump jump = { p->context->jumps, node, label->name, p->token.start, NULL };
    p->context->jumps = &jump;
    node->block = is_item && at_plain_sloppy_function(p) ? or_empty(p, parse_function_declaration(p, NULL))
                                                         : parse_any_statement(p, is_item);
    p->context->jumps = jump.outer;
    return node;
}

/* The other statements. */

static Node *parse_branch(Parser *p)
{
    if (!at_plain_sloppy_function(p))
        return parse_statement(p);
    /* Annex B: as if it had braces around it. */
    Block block;
    Node *node = new_node_here(p, NODE_BLOCK);
    open_block(p, &block);
    node->items = parse_function_declaration(p, NULL);
    node->scope = close_block(p);
    return node;
}

static Node *parse_if(Parser *p)
{
    Node *first = NULL;
    for (Node **link = &first;;) {
        Node *node = *link = new_node_here(p, NODE_IF);
        advance(p);
        node->test = parse_condition(p);
        node->then = parse_branch(p);
        if (!accept(p, WORD_ELSE))
            return first;
        link = &node->otherwise;
        if (!at(p, WORD_IF)) {
            *link = parse_branch(p);
            return first;
        }
    }
}

static Node *parse_case(Parser *p, bool *has_default)
{
    Node *node = new_node_here(p, NODE_CASE);
    if (accept(p, WORD_DEFAULT)) {
        if (*has_default)
            fail_at(p, node->position, "More than one default clause in switch statement");
        *has_default = true;
    } else {
        expect(p, WORD_CASE);
        node->test = parse_expression(p, BEFORE_COLON);
    }
    expect(p, TOKEN_COLON);
    for (Node **tail = &node->body;
         before(p, TOKEN_RIGHT_BRACE) && !at(p, WORD_CASE) && !at(p, WORD_DEFAULT);) {
        Node *item = parse_item(p);
        if (item)
            tail = append(tail, item);
    }
    return node;
}

static Node *parse_switch(Parser *p)
{
    Block block;
    Node *node = new_node_here(p, NODE_SWITCH);
    advance(p);
    node->subject = parse_condition(p);
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    Jump jump = { .outer = p->context->jumps, .statement = node };
    p->context->jumps = &jump;
    open_block(p, &block);
    block.is_switch = true;
    bool has_default = false;
    for (Node **tail = &node->body; before(p, TOKEN_RIGHT_BRACE);)
        tail = append(tail, parse_case(p, &has_default));
    node->scope = close_block(p);
    p->context->jumps = jump.outer;
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    return node;
}

static Node *parse_catch(Parser *p)
{
    Block block;
    Node *node = new_node_here(p, NODE_CATCH);
    advance(p);
    open_block(p, &block);
    if (at(p, TOKEN_LEFT_PAREN)) {
        uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
        node->target = parse_binding_target(p, at(p, TOKEN_IDENTIFIER) ? VARIABLE_CATCH : VARIABLE_LET);
        if (p->is_typescript)
            skip_annotation(p);
        close_bracket(p, TOKEN_RIGHT_PAREN, outer);
    }
    node->body = parse_block(p);
    node->scope = close_block(p);
    return node;
}

static Node *parse_try(Parser *p)
{
    Node *node = new_node_here(p, NODE_TRY);
    advance(p);
    node->block = parse_block(p);
    if (at(p, WORD_CATCH))
        node->handler = parse_catch(p);
    if (accept(p, WORD_FINALLY))
        node->finalizer = parse_block(p);
    if (!node->handler && !node->finalizer)
        fail_at(p, p->token.start, "Missing catch or finally after try");
    return node;
}

static Node *parse_with(Parser *p)
{
    Node *node = new_node_here(p, NODE_WITH);
    if (is_strict(p))
        fail_at(p, node->position, "Strict mode code may not include a with statement");
    advance(p);
    node->subject = parse_condition(p);
    node->scope = ARENA_NEW(&p->tree->arena, Scope);
    node->scope->object = scope_add(p->tree, node->scope, NULL, VARIABLE_WITH_OBJECT, node->position);
    node->body = parse_statement(p);
    return node;
}

static Node *parse_return(Parser *p)
{
    Node *node = new_node_here(p, NODE_RETURN);
    if (!p->context->may_return)
        fail_at(p, node->position, "Illegal return statement");
    advance(p);
    if (!p->token.follows_newline && !at(p, TOKEN_SEMICOLON) && before(p, TOKEN_RIGHT_BRACE))
        node->operand = parse_expression(p, 0);
    expect_semicolon(p);
    return node;
}

static Node *parse_throw(Parser *p)
{
    Node *node = new_node_here(p, NODE_THROW);
    advance(p);
    if (p->token.follows_newline)
        fail_at(p, node->position, "Illegal newline after throw");
    node->operand = parse_expression(p, 0);
    expect_semicolon(p);
    return node;
}

static bool at_misplaced_declaration(Parser *p)
{
    if (at_word(p, WORD_LET)) {
        Token next = peek(p);
        return next.kind == TOKEN_LEFT_BRACKET || (!next.follows_newline && at_let_declaration(p));
    }
    return at(p, WORD_FUNCTION) || at(p, WORD_CLASS) || at(p, WORD_CONST) || at_async_function(p);
}

static Node *parse_expression_statement(Parser *p, bool is_item)
{
    uint32_t start = p->token.start;
    uint32_t first_end = p->token.end;
    if (p->token.word && at_misplaced_declaration(p))
        fail_at(p, start, "Lexical declaration cannot appear in a single-statement context");
    if (unlikely(at_word(p, WORD_ARGUMENTS)) && peek(p).kind == TOKEN_COLON)
        return parse_labeled(p, parse_label(p), is_item);
    Node *expression = parse_expression(p, 0);
    if (at(p, TOKEN_COLON) && expression->kind == NODE_IDENTIFIER && p->token.previous_end == first_end)
        return parse_labeled(p, expression, is_item);
    expect_semicolon(p);
    return new_wrapper(p, NODE_EXPRESSION, expression, start);
}

static Node *dispatch_statement(Parser *p, bool is_item)
{
    switch (p->token.kind) {
    case TOKEN_LEFT_BRACE:
        return parse_block(p);
    case WORD_DEBUGGER:
        advance(p);
        [[fallthrough]];
    case TOKEN_SEMICOLON:
        expect_semicolon(p);
        return new_node_here(p, NODE_EMPTY);
    case WORD_VAR:
        return parse_variable_statement(p, VARIABLE_VAR);
    case WORD_IF:
        return parse_if(p);
    case WORD_FOR:
        return parse_for(p);
    case WORD_WHILE:
        return parse_while(p);
    case WORD_DO:
        return parse_do_while(p);
    case WORD_BREAK:
    case WORD_CONTINUE:
        return parse_jump(p);
    case WORD_SWITCH:
        return parse_switch(p);
    case WORD_TRY:
        return parse_try(p);
    case WORD_WITH:
        return parse_with(p);
    case WORD_RETURN:
        return parse_return(p);
    case WORD_THROW:
        return parse_throw(p);
    default:
        return parse_expression_statement(p, is_item);
    }
}

/* `is_item` says that a declaration could have stood here. */
static Node *parse_any_statement(Parser *p, bool is_item)
{
    if (!descend(p))
        return new_node_here(p, NODE_EMPTY);
    Node *node = dispatch_statement(p, is_item);
    meter_leave(p->meter);
    return node;
}

static Node *parse_statement(Parser *p)
{
    return parse_any_statement(p, false);
}

static bool at_import_declaration(Parser *p)
{
    if (!at(p, WORD_IMPORT))
        return false;
    TokenKind next = peek(p).kind;
    return next != TOKEN_LEFT_PAREN && next != TOKEN_DOT;
}

static Node *dispatch_item(Parser *p)
{
    Node *node;
    VariableKind kind;
    if (p->is_typescript && try_typescript_declaration(p, false, &node))
        return node;
    if (at_variables(p, false, &kind))
        return parse_variable_statement(p, kind);
    if (at(p, WORD_FUNCTION) || at_async_function(p))
        return parse_function_declaration(p, NULL);
    if (at(p, WORD_CLASS))
        return parse_class_declaration(p, NULL);
    if (at(p, WORD_EXPORT))
        return parse_export(p);
    return at_import_declaration(p) ? parse_import(p) : dispatch_statement(p, true);
}

Node *parse_item(Parser *p)
{
    if (!descend(p))
        return NULL;
    Node *node = p->token.word ? dispatch_item(p) : dispatch_statement(p, true);
    meter_leave(p->meter);
    return node && node->kind == NODE_EMPTY ? NULL : node;
}

Node *parse_items(Parser *p, TokenKind closer)
{
    Node *first = NULL;
    Node **tail = &first;
    Node *hoisted = NULL;
    Node **hoisted_tail = &hoisted;
    while (before(p, closer)) {
        Node *item = parse_item(p);
        if (item && (item->flags & IS_HOISTED))
            hoisted_tail = append(hoisted_tail, item);
        else if (item)
            tail = append(tail, item);
    }
    *hoisted_tail = first;
    return hoisted;
}

static bool is_use_strict(const Parser *p, Token token)
{
    static const char directive[] = "use strict";
    return token.end - token.start == sizeof directive + 1 &&
           memcmp(p->source + token.start + 1, directive, sizeof directive - 1) == 0;
}

Node *parse_body(Parser *p, TokenKind closer)
{
    Function *function = p->context->function;
    Node *first = NULL;
    Node **tail = &first;
    bool has_octal = false;
    while (at(p, TOKEN_STRING)) {
        Token token = p->token;
        Node *statement = parse_statement(p);
        tail = append(tail, statement);
        if (failed(p) || statement->operand->kind != NODE_STRING)
            break;
        has_octal |= token.is_legacy_octal;
        if (!is_use_strict(p, token))
            continue;
        if (!function->has_simple_parameters)
            fail_at(p, token.start,
                    "Illegal 'use strict' directive in function with non-simple parameter list");
        if (has_octal)
            fail_at(p, token.start, "Octal escape sequences are not allowed in strict mode.");
        function->is_strict = true;
        p->context->permissions |= MUST_BE_STRICT;
    }
    *tail = parse_items(p, closer);
    return first;
}
