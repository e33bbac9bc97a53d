/* Functions of every form: parameters, bodies and arrows. */
#include "syntax/parsing.h"

Function *new_function(Parser *p, FunctionForm form, uint32_t start)
{
    Function *function = ARENA_NEW(&p->tree->arena, Function);
    function->form = (uint8_t)form;
    function->start = start;
    function->has_simple_parameters = true;
    return function;
}

static unsigned permissions_of(const Function *function, unsigned outer)
{
    unsigned own = (outer & MUST_BE_STRICT) | MAY_USE_NEW_TARGET;
    switch (function->form) {
    case FORM_ARROW:
        return outer;
    case FORM_PLAIN:
        return own;
    case FORM_DERIVED_CONSTRUCTOR:
        return own | MAY_USE_SUPER_PROPERTY | MAY_CALL_SUPER;
    case FORM_INITIALIZER:
        return own | MAY_USE_SUPER_PROPERTY | MAY_NOT_USE_ARGUMENTS;
    default:
        return own | MAY_USE_SUPER_PROPERTY;
    }
}

void enter_function(Parser *p, Context *context, Block *block, Function *function)
{
    Context *outer = p->context;
    *block = (Block){ .scope = &function->body_scope };
    *context = (Context){
        .outer = outer,
        .function = function,
        .receiver = function->form == FORM_ARROW ? outer->receiver : function,
        .block = block,
        .permissions = permissions_of(function, outer->permissions),
        .may_await = function->is_async,
        .may_yield = function->is_generator,
        .may_return = true,
        .reserves_await = function->is_async || p->is_module,
    };
    p->context = context;
    function->is_strict = is_strict(p);
}

void leave_function(Parser *p)
{
    p->context->function->end = p->token.previous_end;
    close_block(p);
    p->context = p->context->outer;
}

Node *add_parameter(Parser *p, Function *function, Name *name)
{
    scope_add(p->tree, &function->parameter_scope, name, VARIABLE_PARAMETER, function->start);
    function->length++;
    return new_named(p, NODE_IDENTIFIER, name, function->start);
}

void bind_alias(Parser *p, Function *function, Implicit implicit, Variable *variable)
{
    Name *name = implicit_name(p->tree, implicit);
    scope_add(p->tree, &function->parameter_scope, name, VARIABLE_ALIAS, function->start)->alias = variable;
}

void bind_home(Parser *p, Function *method, Scope *scope, Variable **home)
{
    if (!(method->uses & 1 << IMPLICIT_HOME))
        return;
    if (!*home)
        *home = scope_add(p->tree, scope, NULL, VARIABLE_HIDDEN, method->start);
    bind_alias(p, method, IMPLICIT_HOME, *home);
}

/* Takes TypeScript's `private readonly` and the like before a parameter. */
static bool accept_parameter_modifiers(Parser *p)
{
    bool found = false;
    while (at_word(p, WORD_PUBLIC) || at_word(p, WORD_PRIVATE) || at_word(p, WORD_PROTECTED) ||
           at_word(p, WORD_READONLY) || at_word(p, WORD_OVERRIDE)) {
        if (peek(p).kind != TOKEN_IDENTIFIER)
            break;
        advance(p);
        found = true;
    }
    return found;
}

typedef struct ParameterList {
    Node **properties;   /* the end of a constructor's list of parameter properties, or NULL */
    bool has_annotation; /* so this is no parenthesized expression */
} ParameterList;

static Node *parse_parameter(Parser *p, ParameterList *list)
{
    uint32_t position = p->token.start;
    bool is_property = p->is_typescript && list->properties && accept_parameter_modifiers(p);
    bool is_rest = accept(p, TOKEN_ELLIPSIS);
    Node *target = parse_binding_target(p, VARIABLE_PARAMETER);
    if (is_property)
        list->properties = append(list->properties, new_named(p, NODE_IDENTIFIER, target->name, position));
    if (p->is_typescript) {
        accept(p, TOKEN_QUESTION);
        list->has_annotation |= at(p, TOKEN_COLON);
        skip_annotation(p);
    }
    if (!is_rest)
        return parse_default(p, target);
    if (p->is_ambient)
        accept(p, TOKEN_COMMA);
    if (at(p, TOKEN_ASSIGN))
        fail_at(p, p->token.start, "Rest parameter may not have a default initializer");
    else if (at(p, TOKEN_COMMA))
        fail_at(p, position, "Rest parameter must be last formal parameter");
    return new_wrapper(p, NODE_SPREAD, target, position);
}

static void parse_parameters(Parser *p, Function *function, ParameterList *list)
{
    if (p->is_typescript)
        skip_type_parameters(p);
    uint32_t outer = open_bracket(p, TOKEN_LEFT_PAREN);
    if (p->is_typescript && function->form != FORM_ARROW && accept(p, WORD_THIS)) {
        skip_annotation(p);
        accept(p, TOKEN_COMMA);
    }
    bool counts = true;
    p->context->in_parameters = true;
    for (Node **tail = &function->parameters; before(p, TOKEN_RIGHT_PAREN);) {
        Node *parameter = parse_parameter(p, list);
        tail = append(tail, parameter);
        counts &= parameter->kind != NODE_ASSIGN && parameter->kind != NODE_SPREAD;
        function->length += counts;
        function->has_simple_parameters &= parameter->kind == NODE_IDENTIFIER;
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    p->context->in_parameters = false;
    close_bracket(p, TOKEN_RIGHT_PAREN, outer);
}

static void check_accessor_parameters(Parser *p, const Function *function)
{
    const Node *first = function->parameters;
    if (function->form == FORM_GETTER && first)
        fail_at(p, first->position, "Getter must not have any formal parameters.");
    else if (function->form == FORM_SETTER && (!first || first->next))
        fail_at(p, function->start, "Setter must have exactly one formal parameter.");
    else if (function->form == FORM_SETTER && first->kind == NODE_SPREAD)
        fail_at(p, first->position, "Setter function argument must not be a rest parameter");
}

/* A "use strict" in the body also rules what came before it. */
static void parse_function_body(Parser *p, Function *function)
{
    bool was_strict = function->is_strict;
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    function->body = parse_body(p, TOKEN_RIGHT_BRACE);
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    if (was_strict || !function->is_strict)
        return;
    for (Variable *variable = function->parameter_scope.variables; variable; variable = variable->next) {
        meter_spend(p->meter, FUEL_PER_STEP);
        check_binding_name(p, variable->name, variable->position);
    }
    const Name *name = function->form == FORM_PLAIN ? function->name : NULL;
    if (name && name->word != WORD_AWAIT)
        check_binding_name(p, name, function->start);
}

bool parse_function_rest(Parser *p, Function *function, Node **properties)
{
    Context context;
    Block block;
    enter_function(p, &context, &block, function);
    parse_parameters(p, function, &(ParameterList){ .properties = properties });
    if (!context.outer->outer && p->tree->grammar == GRAMMAR_FUNCTION &&
        p->token.previous_end != p->tree->parameters_end + 1)
        fail_at(p, p->token.previous_end, "Arg string terminates parameters early");
    check_accessor_parameters(p, function);
    if (p->is_typescript)
        skip_return_annotation(p);
    bool has_body = !p->is_typescript || at(p, TOKEN_LEFT_BRACE);
    if (has_body)
        parse_function_body(p, function);
    leave_function(p);
    return has_body;
}

bool at_async_function(Parser *p)
{
    if (likely(!at_word(p, WORD_ASYNC)))
        return false;
    Token next = peek(p);
    return next.kind == WORD_FUNCTION && !next.follows_newline;
}

static Function *parse_function_keywords(Parser *p)
{
    Function *function = new_function(p, FORM_PLAIN, p->token.start);
    function->is_async = accept_word(p, WORD_ASYNC);
    expect(p, WORD_FUNCTION);
    function->is_generator = accept(p, TOKEN_STAR);
    return function;
}

static Node *finish_function_expression(Parser *p, Function *function)
{
    if (!parse_function_rest(p, function, NULL))
        fail_unexpected(p);
    return new_function_node(p, function);
}

Node *parse_function_expression(Parser *p)
{
    Function *function = parse_function_keywords(p);
    function->is_anonymous = at(p, TOKEN_LEFT_PAREN) || at(p, TOKEN_LESS);
    if (!function->is_anonymous) {
        /* Whether the name may be `yield` or `await` depends on the function itself. */
        Context context;
        Block block;
        enter_function(p, &context, &block, function);
        Node *name = parse_binding_identifier(p);
        leave_function(p);
        function->name = name->name;
        Scope *scope = ARENA_NEW(&p->tree->arena, Scope);
        function->callee = scope_add(p->tree, scope, name->name, VARIABLE_CALLEE, name->position);
    }
    return finish_function_expression(p, function);
}

Node *parse_dynamic_function(Parser *p)
{
    Function *function = parse_function_keywords(p);
    function->name = parse_property_name(p);
    return new_wrapper(p, NODE_RETURN, finish_function_expression(p, function), 0);
}

Node *parse_function_declaration(Parser *p, Name *default_name)
{
    Function *function = parse_function_keywords(p);
    bool has_name = !at(p, TOKEN_LEFT_PAREN) && !at(p, TOKEN_LESS);
    if (!has_name && !default_name)
        fail_at(p, function->start, "Function statements require a function name");
    Node *target = has_name || !default_name ? parse_binding_identifier(p)
                                             : new_named(p, NODE_IDENTIFIER, default_name, function->start);
    function->name = has_name ? target->name : NULL;
    if (!parse_function_rest(p, function, NULL)) {
        target->name->is_type |= p->is_ambient;
        expect_semicolon(p);
        return NULL;
    }
    if (!has_name)
        function->name = intern(p, UNITS("default"));
    return declare_function(p, target, function);
}

static Function *new_arrow(Parser *p, uint32_t start, bool is_async)
{
    Function *function = new_function(p, FORM_ARROW, start);
    function->is_async = is_async;
    function->is_anonymous = true;
    return function;
}

static void parse_arrow_body(Parser *p, Function *function, unsigned restrictions)
{
    if (p->token.follows_newline)
        fail_unexpected(p);
    expect(p, TOKEN_ARROW);
    if (at(p, TOKEN_LEFT_BRACE)) {
        parse_function_body(p, function);
    } else {
        uint32_t position = p->token.start;
        function->body = new_wrapper(p, NODE_RETURN, parse_assignment(p, restrictions), position);
    }
}

static Node *parse_short_arrow(Parser *p, Function *function, Node *parameter, unsigned restrictions)
{
    Context context;
    Block block;
    check_binding_name(p, parameter->name, parameter->position);
    enter_function(p, &context, &block, function);
    check_identifier(p, parameter->name, parameter->position);
    declare(p, parameter->name, VARIABLE_PARAMETER, parameter->position);
    function->parameters = parameter;
    function->length = 1;
    parse_arrow_body(p, function, restrictions);
    leave_function(p);
    return new_function_node(p, function);
}

Node *parse_arrow_after_name(Parser *p, Node *parameter, unsigned restrictions)
{
    return parse_short_arrow(p, new_arrow(p, parameter->position, false), parameter, restrictions);
}

/* The parameters of an arrow function see `yield` and `await` as the code around it does. */
static void parse_arrow_parameters(Parser *p, Function *function, ParameterList *list)
{
    Context *context = p->context;
    Context for_body = *context;
    context->may_await |= context->outer->may_await;
    context->reserves_await |= context->outer->reserves_await;
    context->may_yield = context->outer->may_yield;
    parse_parameters(p, function, list);
    *context = for_body;
}

static Node *try_long_arrow(Parser *p, unsigned restrictions)
{
    Checkpoint checkpoint;
    if (!speculate(p, &checkpoint))
        return NULL;
    Context context;
    Block block;
    ParameterList list = {};
    Function *function = new_arrow(p, p->token.start, at_word(p, WORD_ASYNC));
    accept_word(p, WORD_ASYNC);
    enter_function(p, &context, &block, function);
    parse_arrow_parameters(p, function, &list);
    bool has_return_type = p->is_typescript && at(p, TOKEN_COLON);
    if (has_return_type)
        skip_return_annotation(p);

    /* In `a ? (b) : c => d`, only another colon after the body makes `c` a type. */
    bool needs_colon = has_return_type && (restrictions & BEFORE_COLON) && !list.has_annotation;
    bool is_arrow = at(p, TOKEN_ARROW) || list.has_annotation;
    if (is_arrow && needs_colon) {
        parse_arrow_body(p, function, restrictions);
        is_arrow = at(p, TOKEN_COLON);
    }
    if (!is_arrow && !is_too_deep(p)) {
        p->context = context.outer;
        backtrack(p, &checkpoint);
        return NULL;
    }
    commit(p);
    if (!needs_colon)
        parse_arrow_body(p, function, restrictions);
    leave_function(p);
    return new_function_node(p, function);
}

static bool may_follow_parameter(Parser *p, const Token *name)
{
    uint8_t byte = byte_after(p, name);
    bool is_comparison = byte == '=' && byte_at(p, name->end + 2) == '=' && byte_at(p, name->end + 1) == '=';
    return byte == ')' || byte == ',' || (byte == '=' && !is_comparison) ||
           (p->is_typescript && (byte == ':' || byte == '?'));
}

Node *try_arrow_function(Parser *p, unsigned restrictions)
{
    Token next = peek(p);
    bool is_possible;
    if (at(p, TOKEN_LEFT_PAREN)) {
        is_possible = (next.kind == TOKEN_IDENTIFIER && may_follow_parameter(p, &next)) ||
                      next.kind == TOKEN_RIGHT_PAREN || next.kind == TOKEN_ELLIPSIS ||
                      next.kind == TOKEN_LEFT_BRACKET || next.kind == TOKEN_LEFT_BRACE;
    } else if (at(p, TOKEN_LESS)) {
        is_possible = p->is_typescript;
    } else if (next.follows_newline) {
        return NULL;
    } else if (next.kind == TOKEN_IDENTIFIER && peek_second(p).kind == TOKEN_ARROW) {
        Function *function = new_arrow(p, p->token.start, true);
        advance(p);
        return parse_short_arrow(p, function, parse_binding_identifier(p), restrictions);
    } else {
        is_possible = next.kind == TOKEN_LEFT_PAREN || (next.kind == TOKEN_LESS && p->is_typescript);
    }
    return is_possible ? try_long_arrow(p, restrictions) : NULL;
}
