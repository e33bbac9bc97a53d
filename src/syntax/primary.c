/* The expressions that operators work on: names, literals and parentheses. */
#include "syntax/parsing.h"

static Node *parse_literal(Parser *p)
{
    if (unlikely(p->token.is_legacy_octal) && is_strict(p))
        fail_at(p, p->token.start,
                at(p, TOKEN_STRING) ? "Octal escape sequences are not allowed in strict mode."
                                    : "Octal literals are not allowed in strict mode.");
    Node *node = new_node_here(p, NODE_NUMBER);
    if (at(p, TOKEN_NUMBER)) {
        node->number = p->token.number;
    } else if (!failed(p)) {
        node->kind = at(p, TOKEN_STRING) ? NODE_STRING : NODE_BIGINT;
        node->name = p->token.name;
    }
    advance(p);
    return node;
}

Node *parse_string(Parser *p)
{
    if (!at(p, TOKEN_STRING))
        fail_unexpected(p);
    Node *node = parse_literal(p);
    return failed(p) ? new_named(p, NODE_STRING, intern(p, UNITS("")), node->position) : node;
}

Name *parse_property_name(Parser *p)
{
    if (!is_word(&p->token)) {
        fail_unexpected(p);
        return intern(p, UNITS(""));
    }
    Name *name = p->token.name;
    advance(p);
    return name;
}

Node *parse_private_name(Parser *p)
{
    return failed(p) ? new_named(p, NODE_HIDDEN, intern(p, UNITS("#")), p->token.start)
                     : take_name(p, NODE_HIDDEN);
}

Node *parse_template(Parser *p, bool is_tagged)
{
    Node *node = new_node_here(p, is_tagged ? NODE_TEMPLATE_OBJECT : NODE_TEMPLATE);
    Node **strings = &node->items;
    /* A tag's substitutions are the arguments that follow the template object. */
    Node **substitutions = &node->next;
    uint32_t outer = p->bracket;
    for (;;) {
        Node *string = new_node_here(p, is_tagged ? NODE_TEMPLATE_PART : NODE_STRING);
        TemplatePart part = scan_template_part(p, is_tagged);
        string->name = part.cooked;
        if (is_tagged)
            string->raw = part.raw;
        strings = append(strings, string);
        if (part.is_last)
            break;
        p->bracket = p->token.previous_end;
        Node *substitution = parse_expression(p, 0);
        if (is_tagged)
            substitutions = append(substitutions, substitution);
        else
            strings = append(strings, substitution);
        if (!at(p, TOKEN_RIGHT_BRACE))
            fail_unexpected(p);
    }
    p->bracket = outer;
    return is_tagged || node->items->next ? node : node->items;
}

static Node *parse_spread(Parser *p, Node *literal)
{
    uint32_t position = p->token.start;
    literal->flags |= HAS_SPREAD;
    advance(p);
    return new_wrapper(p, NODE_SPREAD, parse_assignment(p, 0), position);
}

/* Takes the comma after an item, and says whether there was one. */
static bool accept_separator(Parser *p, Node *literal, TokenKind closer)
{
    if (!accept(p, TOKEN_COMMA))
        return false;
    if (at(p, closer))
        literal->flags |= HAS_FINAL_COMMA;
    return true;
}

static Node *parse_array(Parser *p)
{
    Node *array = new_node_here(p, NODE_ARRAY);
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACKET);
    for (Node **tail = &array->items; before(p, TOKEN_RIGHT_BRACKET);) {
        tail = append(tail, at(p, TOKEN_COMMA)      ? new_node_here(p, NODE_HOLE)
                            : at(p, TOKEN_ELLIPSIS) ? parse_spread(p, array)
                                                    : parse_assignment(p, 0));
        if (!accept_separator(p, array, TOKEN_RIGHT_BRACKET))
            break;
    }
    close_bracket(p, TOKEN_RIGHT_BRACKET, outer);
    return array;
}

bool starts_property_key(const Token *token)
{
    return is_word(token) || token->kind == TOKEN_LEFT_BRACKET ||
           (token->kind >= TOKEN_PRIVATE_NAME && token->kind <= TOKEN_STRING);
}

void parse_property_key(Parser *p, Node *property)
{
    uint32_t position = p->token.start;
    if (at(p, TOKEN_LEFT_BRACKET)) {
        uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACKET);
        property->key = parse_assignment(p, 0);
        property->flags |= IS_COMPUTED;
        close_bracket(p, TOKEN_RIGHT_BRACKET, outer);
    } else if (at(p, TOKEN_NUMBER) || at(p, TOKEN_BIGINT)) {
        property->key = parse_literal(p);
        property->flags |= IS_COMPUTED;
    } else if (at(p, TOKEN_STRING)) {
        property->key = parse_string(p);
    } else if (at(p, TOKEN_PRIVATE_NAME)) {
        property->key = parse_private_name(p);
    } else {
        property->key = new_named(p, NODE_STRING, parse_property_name(p), position);
    }
}

Function *parse_method_prefix(Parser *p)
{
    uint32_t start = p->token.start;
    TokenKind word = p->token.word;
    if (word == WORD_GET || word == WORD_SET || word == WORD_ASYNC) {
        Token next = peek(p);
        bool is_prefix = word == WORD_ASYNC ? !next.follows_newline &&
                                                  (starts_property_key(&next) || next.kind == TOKEN_STAR)
                                            : starts_property_key(&next);
        if (!is_prefix)
            return NULL;
        advance(p);
        if (word != WORD_ASYNC)
            return new_function(p, word == WORD_GET ? FORM_GETTER : FORM_SETTER, start);
    } else if (!at(p, TOKEN_STAR)) {
        return NULL;
    }
    Function *function = new_function(p, FORM_METHOD, start);
    function->is_async = word == WORD_ASYNC;
    function->is_generator = accept(p, TOKEN_STAR);
    return function;
}

void name_property_value(Node *property)
{
    if (!(property->flags & IS_COMPUTED))
        infer_name(property->value, property->key->name);
    else if (is_anonymous_function(property->value))
        property->flags |= NAMES_ITS_VALUE;
}

static void parse_object_method(Parser *p, Node *object, Node *property, Function *method)
{
    if (!parse_function_rest(p, method, NULL))
        fail_unexpected(p);
    property->operation = method->form == FORM_GETTER   ? PROPERTY_GETTER
                          : method->form == FORM_SETTER ? PROPERTY_SETTER
                                                        : PROPERTY_METHOD;
    property->value = new_function_node(p, method);
    method->is_anonymous = true;
    name_property_value(property);
    if (method->uses & 1 << IMPLICIT_HOME) {
        if (!object->scope)
            object->scope = ARENA_NEW(&p->tree->arena, Scope);
        Variable *home = object->scope->variables;
        bind_home(p, method, object->scope, &home);
    }
}

static void parse_shorthand(Parser *p, Node *property)
{
    property->value = parse_identifier(p);
    property->key = new_named(p, NODE_STRING, property->value->name, property->position);
    if (!at(p, TOKEN_ASSIGN))
        return;
    property->flags |= IS_PATTERN_ONLY;
    property->position = p->token.start;
    advance(p);
    Node *value = parse_assignment(p, 0);
    infer_name_from_target(value, property->value);
    property->value = new_assignment(p, property->value, value);
}

static Node *parse_property(Parser *p, Node *object)
{
    Node *property = new_node_here(p, NODE_PROPERTY);
    Token first = p->token;
    Function *method = parse_method_prefix(p);
    if (at(p, TOKEN_PRIVATE_NAME))
        fail_unexpected(p);
    parse_property_key(p, property);
    if (!method && accept(p, TOKEN_COLON)) {
        property->value = parse_assignment(p, 0);
        if (!(property->flags & IS_COMPUTED) && property->key->name->word == WORD_PROTO)
            property->operation = PROPERTY_PROTOTYPE;
        else
            name_property_value(property);
    } else if (method || at(p, TOKEN_LEFT_PAREN) || at(p, TOKEN_LESS) || !is_word(&first)) {
        parse_object_method(p, object, property, method ? method : new_function(p, FORM_METHOD, first.start));
    } else {
        if (!failed(p))
            p->token = first;
        parse_shorthand(p, property);
    }
    return property;
}

static Node *parse_object(Parser *p)
{
    Node *object = new_node_here(p, NODE_OBJECT);
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    for (Node **tail = &object->items; before(p, TOKEN_RIGHT_BRACE);) {
        tail = append(tail, at(p, TOKEN_ELLIPSIS) ? parse_spread(p, object) : parse_property(p, object));
        if (!accept_separator(p, object, TOKEN_RIGHT_BRACE))
            break;
    }
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    return object;
}

static Node *parse_parenthesized(Parser *p)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
    Node *node = parse_expression(p, 0);
    node->flags |= IS_PARENTHESIZED;
    close_bracket(p, TOKEN_RIGHT_PAREN, outer);
    return node;
}

static Node *take_keyword(Parser *p, Node *node)
{
    advance(p);
    return node;
}

Node *parse_primary(Parser *p)
{
    switch (p->token.kind) {
    case TOKEN_IDENTIFIER:
        return at_async_function(p) ? parse_function_expression(p) : parse_identifier(p);
    case TOKEN_NUMBER:
    case TOKEN_BIGINT:
    case TOKEN_STRING:
        return parse_literal(p);
    case TOKEN_BACKTICK:
        return parse_template(p, false);
    case TOKEN_LEFT_PAREN:
        return parse_parenthesized(p);
    case TOKEN_LEFT_BRACKET:
        return parse_array(p);
    case TOKEN_LEFT_BRACE:
        return parse_object(p);
    case WORD_FUNCTION:
        return parse_function_expression(p);
    case WORD_CLASS:
        return parse_class_expression(p);
    case WORD_THIS:
        p->context->receiver->uses |= 1 << IMPLICIT_THIS;
        return take_name(p, NODE_HIDDEN);
    case WORD_NULL:
        return take_keyword(p, new_node_here(p, NODE_NULL));
    case WORD_TRUE:
        return take_keyword(p, new_node_here(p, NODE_TRUE));
    case WORD_FALSE:
        return take_keyword(p, new_node_here(p, NODE_FALSE));
    default:
        if (at(p, TOKEN_SLASH) || (at(p, TOKEN_COMPOUND_ASSIGN) && p->token.operation == TOKEN_SLASH))
            return parse_regex(p);
        fail_unexpected(p);
        return new_node_here(p, NODE_UNDEFINED);
    }
}
