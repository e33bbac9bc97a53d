/* Names in the source: which words may be identifiers, what blocks declare, and patterns. */
#include "syntax/parsing.h"

static const char invalid_destructuring[] = "Invalid destructuring assignment target";
static const char rest_must_be_last[] = "Rest element must be last element";

void open_block(Parser *p, Block *block)
{
    *block = (Block){ .outer = p->context->block };
    p->context->block = block;
}

Scope *block_scope(Parser *p)
{
    Block *block = p->context->block;
    if (!block->scope)
        block->scope = ARENA_NEW(&p->tree->arena, Scope);
    return block->scope;
}

/* Marks the names of a scope that a `var` further in could not repeat. */
static void mark_rivals(Parser *p, const Scope *scope, uint32_t mark)
{
    for (Variable *variable = scope ? scope->variables : NULL; variable; variable = variable->next) {
        meter_spend(p->meter, FUEL_PER_STEP);
        if (variable->name && variable->kind > VARIABLE_BLOCK_VAR && variable->kind != VARIABLE_CATCH)
            variable->name->mark = mark;
    }
}

/* Annex B: a function in a block is also a `var` of its function, unless that would be an error. */
static void pass_on_block_functions(Parser *p, Block *block)
{
    Function *function = p->context->function;
    uint32_t mark = names_new_mark(&p->tree->names);
    mark_rivals(p, block->scope, mark);
    if (!block->outer)
        mark_rivals(p, &function->parameter_scope, mark);
    bool has_arguments = function->form != FORM_ARROW && function->form != FORM_TOP;
    for (BlockFunction *entry = block->block_functions, *next; entry; entry = next) {
        meter_spend(p->meter, FUEL_PER_STEP);
        next = entry->next;
        Node *target = entry->declaration->target;
        if (entry->block != block && target->name->mark == mark)
            continue;
        if (block->outer) {
            entry->block = NULL;
            entry->next = block->outer->block_functions;
            block->outer->block_functions = entry;
        } else if (target->name->word != WORD_ARGUMENTS || !has_arguments) {
            declare(p, target->name, VARIABLE_BLOCK_VAR, target->position);
            entry->declaration->var_target = new_named(p, NODE_IDENTIFIER, target->name, target->position);
        }
    }
}

Scope *close_block(Parser *p)
{
    Block *block = p->context->block;
    if (block->block_functions)
        pass_on_block_functions(p, block);
    p->context->block = block->outer;
    return block->scope;
}

Variable *declare(Parser *p, Name *name, VariableKind kind, uint32_t position)
{
    Function *function = p->context->function;
    Scope *scope = kind <= VARIABLE_BLOCK_VAR   ? &function->body_scope
                   : kind == VARIABLE_PARAMETER ? &function->parameter_scope
                                                : block_scope(p);
    if (name->word == WORD_LET && kind >= VARIABLE_LET)
        fail_at(p, position, "let is disallowed as a lexically bound name");
    if (kind == VARIABLE_USING || kind == VARIABLE_AWAIT_USING)
        scope->disposal = (uint8_t)MAX(scope->disposal, kind);
    return scope_add(p->tree, scope, name, kind, position);
}

Node *new_declaration(Parser *p, VariableKind kind, Node *target, Node *value)
{
    declare(p, target->name, kind, target->position);
    Node *declarator = new_pair(p, NODE_DECLARATOR, target, value, target->position);
    Node *node = new_wrapper(p, NODE_DECLARATION, declarator, target->position);
    node->operation = (uint8_t)kind;
    return node;
}

static VariableKind kind_of_function(const Parser *p, const Function *function)
{
    if (at_top_of_function(p))
        return p->is_module && !p->context->outer ? VARIABLE_LEXICAL_FUNCTION : VARIABLE_FUNCTION;
    bool is_plain = !function->is_async && !function->is_generator;
    return is_plain && !is_strict(p) ? VARIABLE_BLOCK_FUNCTION : VARIABLE_LEXICAL_FUNCTION;
}

Node *declare_function(Parser *p, Node *target, Function *function)
{
    Block *block = p->context->block;
    Node *node =
        new_pair(p, NODE_FUNCTION_DECLARATION, target, new_function_node(p, function), function->start);
    Variable *variable = declare(p, target->name, kind_of_function(p, function), target->position);
    if (block->last_function)
        block->last_function->next_hoisted = node;
    else
        variable->scope->functions = node;
    block->last_function = node;
    if (variable->kind == VARIABLE_BLOCK_FUNCTION) {
        BlockFunction *entry = ARENA_NEW(&p->tree->arena, BlockFunction);
        *entry = (BlockFunction){ block->block_functions, node, block };
        block->block_functions = entry;
    }
    return node;
}

void check_identifier(Parser *p, const Name *name, uint32_t position)
{
    if (likely(!name->word))
        return;
    if (name->word_class == WORD_IS_RESERVED)
        fail_at(p, position, "Keyword must not contain escaped characters");
    else if (name->word_class == WORD_IS_STRICT && is_strict(p))
        fail_with_name(p, position, "Unexpected strict mode reserved word '%'", name);
    else if ((name->word == WORD_YIELD && p->context->may_yield) ||
             (name->word == WORD_AWAIT && p->context->reserves_await))
        fail_with_name(p, position, "Unexpected reserved word '%'", name);
}

static void check_assignable_name(Parser *p, const Name *name, uint32_t position)
{
    if ((name->word == WORD_EVAL || name->word == WORD_ARGUMENTS) && is_strict(p))
        fail_at(p, position, "Unexpected eval or arguments in strict mode");
}

void check_binding_name(Parser *p, const Name *name, uint32_t position)
{
    if (likely(!name->word) || p->is_ambient)
        return;
    check_identifier(p, name, position);
    check_assignable_name(p, name, position);
}

static ALWAYS_INLINE Node *take_identifier(Parser *p)
{
    if (!at(p, TOKEN_IDENTIFIER)) {
        fail_unexpected(p);
        return new_named(p, NODE_IDENTIFIER, intern(p, UNITS("")), p->token.start);
    }
    return take_name(p, NODE_IDENTIFIER);
}

Node *parse_label(Parser *p)
{
    return at_word(p, WORD_ARGUMENTS) ? take_identifier(p) : parse_identifier(p);
}

Node *parse_identifier(Parser *p)
{
    Node *node = take_identifier(p);
    if (likely(!node->name->word))
        return node;
    if (node->name->word == WORD_AWAIT) {
        p->await_end = p->token.previous_end;
        if (p->context->reserves_await && starts_expression(&p->token))
            fail_unexpected(p);
    }
    check_identifier(p, node->name, node->position);
    if (node->name->word == WORD_ARGUMENTS) {
        if (p->context->permissions & MAY_NOT_USE_ARGUMENTS)
            fail_at(p, node->position,
                    "'arguments' is not allowed in class field initializer or static initialization block");
        p->context->receiver->uses |= 1 << IMPLICIT_ARGUMENTS;
    }
    return node;
}

Node *parse_binding_identifier(Parser *p)
{
    Node *node = take_identifier(p);
    check_binding_name(p, node->name, node->position);
    return node;
}

void infer_name(Node *value, Name *name)
{
    if (!is_anonymous_function(value))
        return;
    if (value->kind == NODE_CLASS)
        value->class_->name = name;
    else
        value->function->name = name;
}

void infer_name_from_target(Node *value, const Node *target)
{
    if (target->kind == NODE_IDENTIFIER && !(target->flags & IS_PARENTHESIZED))
        infer_name(value, target->name);
}

static void note_expression_in_pattern(Parser *p)
{
    if (p->context->in_parameters)
        p->context->function->has_parameter_expressions = true;
}

Node *parse_default(Parser *p, Node *target)
{
    if (!accept(p, TOKEN_ASSIGN))
        return target;
    note_expression_in_pattern(p);
    Node *value = parse_assignment(p, 0);
    infer_name_from_target(value, target);
    return new_assignment(p, target, value);
}

static Node *parse_rest_binding(Parser *p, VariableKind kind, TokenKind closer)
{
    Node *rest = new_node_here(p, NODE_SPREAD);
    advance(p);
    if (closer == TOKEN_RIGHT_BRACE && !at(p, TOKEN_IDENTIFIER))
        fail_at(p, p->token.start, "`...` must be followed by an identifier in declaration contexts");
    rest->operand = parse_binding_target(p, kind);
    if (!at(p, closer))
        fail_at(p, rest->position, rest_must_be_last);
    return rest;
}

static Node *parse_binding_property(Parser *p, VariableKind kind)
{
    Node *property = new_node_here(p, NODE_PROPERTY);
    if (at(p, TOKEN_IDENTIFIER) && byte_after(p, &p->token) != ':') {
        property->key = new_named(p, NODE_STRING, p->token.name, p->token.start);
    } else {
        if (at(p, TOKEN_PRIVATE_NAME))
            fail_unexpected(p);
        if (at(p, TOKEN_LEFT_BRACKET))
            note_expression_in_pattern(p);
        parse_property_key(p, property);
        expect(p, TOKEN_COLON);
    }
    property->value = parse_default(p, parse_binding_target(p, kind));
    return property;
}

static Node *parse_binding_pattern(Parser *p, VariableKind kind)
{
    bool is_array = at(p, TOKEN_LEFT_BRACKET);
    TokenKind closer = is_array ? TOKEN_RIGHT_BRACKET : TOKEN_RIGHT_BRACE;
    Node *pattern = new_node_here(p, is_array ? NODE_ARRAY : NODE_OBJECT);
    if (!descend(p))
        return pattern;
    uint32_t outer = open_bracket(p, p->token.kind);
    for (Node **tail = &pattern->items; before(p, closer);) {
        if (at(p, TOKEN_ELLIPSIS)) {
            pattern->flags |= HAS_SPREAD;
            tail = append(tail, parse_rest_binding(p, kind, closer));
        } else if (!is_array) {
            tail = append(tail, parse_binding_property(p, kind));
        } else if (at(p, TOKEN_COMMA)) {
            tail = append(tail, new_node_here(p, NODE_HOLE));
        } else {
            tail = append(tail, parse_default(p, parse_binding_target(p, kind)));
        }
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    close_bracket(p, closer, outer);
    meter_leave(p->meter);
    return pattern;
}

Node *parse_binding_target(Parser *p, VariableKind kind)
{
    if (at(p, TOKEN_LEFT_BRACKET) || at(p, TOKEN_LEFT_BRACE))
        return parse_binding_pattern(p, kind);
    Node *node = parse_binding_identifier(p);
    declare(p, node->name, kind, node->position);
    return node;
}

static void check_reference(Parser *p, const Node *node, const char *message)
{
    if (node->kind == NODE_IDENTIFIER)
        check_assignable_name(p, node->name, node->position);
    else if (node->kind < NODE_MEMBER || node->kind > NODE_SUPER_MEMBER)
        fail_at(p, node->position, message);
}

void check_simple_target(Parser *p, const Node *node, const char *message)
{
    /* Annex B: in sloppy code, assigning to a call fails only when it runs. */
    bool is_call = (node->kind == NODE_CALL || node->kind == NODE_EVAL) &&
                   !(node->arguments && node->arguments->kind == NODE_TEMPLATE_OBJECT);
    if (!is_call || is_strict(p))
        check_reference(p, node, message);
}

static void check_pattern(Parser *p, Node *pattern);

static void check_pattern_target(Parser *p, Node *node)
{
    if (is_pattern(node) && !(node->flags & IS_PARENTHESIZED))
        check_pattern(p, node);
    else
        check_reference(p, node, invalid_destructuring);
}

static void check_pattern_element(Parser *p, Node *node)
{
    bool has_default =
        node->kind == NODE_ASSIGN && node->operation == TOKEN_ASSIGN && !(node->flags & IS_PARENTHESIZED);
    /* A pattern with a default was checked when its `=` was read. */
    if (!has_default)
        check_pattern_target(p, node);
    else if (!is_pattern(node->target))
        check_reference(p, node->target, invalid_destructuring);
}

/* Checks that a literal can be read as a pattern. */
static void check_pattern(Parser *p, Node *pattern)
{
    if (!descend(p))
        return;
    for (Node *item = pattern->items; item; item = item->next) {
        meter_spend(p->meter, FUEL_PER_STEP);
        if (item->kind == NODE_SPREAD) {
            if (item->next || (pattern->flags & HAS_FINAL_COMMA))
                fail_at(p, item->position, rest_must_be_last);
            if (pattern->kind == NODE_OBJECT)
                check_reference(p, item->operand, invalid_destructuring);
            else
                check_pattern_target(p, item->operand);
        } else if (item->kind != NODE_HOLE) {
            check_pattern_element(p, item->kind == NODE_PROPERTY ? item->value : item);
        }
    }
    meter_leave(p->meter);
}

void check_assignment_target(Parser *p, Node *node, const char *message)
{
    if (is_pattern(node) && !(node->flags & IS_PARENTHESIZED))
        check_pattern(p, node);
    else
        check_simple_target(p, node, message);
}
