/* Import and export declarations. They leave links in the tree, and no statement of their own. */
#include "base/utf.h"
#include "syntax/parsing.h"

static void check_placement(Parser *p, uint32_t position, const char *message)
{
    Grammar grammar = p->tree->grammar;
    if (p->is_ambient)
        return;
    if (grammar != GRAMMAR_MODULE && grammar != GRAMMAR_ASYNC_BODY)
        fail_at(p, position, message);
    else if (p->context->outer || !at_top_of_function(p))
        fail_at(p, position, "'import' and 'export' may only appear at the top level");
}

static Name *parse_module_export_name(Parser *p)
{
    if (!at(p, TOKEN_STRING))
        return parse_property_name(p);
    Node *string = parse_string(p);
    Units units = name_units(string->name);
    for (uint32_t index = 0; index < units.length;) {
        meter_spend(p->meter, FUEL_PER_STEP);
        if (is_surrogate(units_next_code_point(units, &index)))
            fail_at(p, string->position, "Invalid module export name: contains unpaired surrogate");
    }
    return string->name;
}

/* Attributes are checked and dropped: a host registers each module with its kind. */
static void skip_attributes(Parser *p)
{
    bool is_assert = p->is_typescript && at_word(p, WORD_ASSERT) && !p->token.follows_newline;
    if (!at(p, WORD_WITH) && !is_assert)
        return;
    advance(p);
    uint32_t mark = names_new_mark(&p->tree->names);
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    while (before(p, TOKEN_RIGHT_BRACE)) {
        uint32_t position = p->token.start;
        Name *key = at(p, TOKEN_STRING) ? parse_string(p)->name : parse_property_name(p);
        if (key->mark == mark)
            fail_with_name(p, position, "Import attributes have duplicate key '%'", key);
        key->mark = mark;
        expect(p, TOKEN_COLON);
        parse_string(p);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
}

/* The end of a declaration, from its specifier. */
static Request *parse_request(Parser *p, bool is_needed)
{
    Request *request = ARENA_NEW(&p->tree->arena, Request);
    request->position = p->token.start;
    request->specifier = parse_string(p)->name;
    request->is_needed = is_needed;
    skip_attributes(p);
    expect_semicolon(p);
    if (!p->is_ambient) {
        *p->request_tail = request;
        p->request_tail = &request->next;
    }
    return request;
}

static Link *new_link(Parser *p, uint32_t position)
{
    Link *link = ARENA_NEW(&p->tree->arena, Link);
    link->position = position;
    return link;
}

static void add_link(Parser *p, Link ***tail, Link *link)
{
    if (p->is_ambient)
        return;
    **tail = link;
    *tail = &link->next;
}

static void join_links(Link *first, Request *request)
{
    for (Link *link = first; link; link = link->next)
        link->request = request;
}

/* Takes the `type` of `{ type a }` or `{ type a as b }`, but not of `{ type as b }`. */
static bool accept_type_modifier(Parser *p)
{
    if (!p->is_typescript || !at_word(p, WORD_TYPE))
        return false;
    Token start = p->token;
    unsigned words = 0;
    for (advance(p); (is_word(&p->token) || at(p, TOKEN_STRING)) && words < 3; advance(p))
        words++;
    if (!failed(p))
        p->token = start;
    return words % 2 == 1 && accept_word(p, WORD_TYPE);
}

static void parse_import_binding(Parser *p, Name *imported, bool is_type)
{
    Node *local = parse_binding_identifier(p);
    if (is_type) {
        local->name->is_type = true;
        return;
    }
    Link *link = new_link(p, local->position);
    link->imported = imported;
    link->variable = declare(p, local->name, VARIABLE_IMPORT, local->position);
    add_link(p, &p->import_tail, link);
}

static void parse_named_imports(Parser *p, bool are_types)
{
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    while (before(p, TOKEN_RIGHT_BRACE)) {
        bool is_type = accept_type_modifier(p) || are_types;
        Name *imported = p->token.name;
        if (peek(p).word == WORD_AS) {
            imported = parse_module_export_name(p);
            advance(p);
        }
        parse_import_binding(p, imported, is_type);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
}

static bool accept_import_type(Parser *p)
{
    if (!p->is_typescript || !at_word(p, WORD_TYPE))
        return false;
    Token next = peek(p);
    bool is_binding = next.kind == TOKEN_COMMA || next.kind == TOKEN_ASSIGN ||
                      (next.word == WORD_FROM && peek_second(p).kind == TOKEN_STRING);
    return !is_binding && accept_word(p, WORD_TYPE);
}

static void parse_import_clause(Parser *p, bool are_types)
{
    if (at(p, TOKEN_IDENTIFIER)) {
        parse_import_binding(p, intern(p, UNITS("default")), are_types);
        if (!accept(p, TOKEN_COMMA))
            return;
    }
    if (accept(p, TOKEN_STAR)) {
        expect_word(p, WORD_AS);
        parse_import_binding(p, NULL, are_types);
    } else {
        parse_named_imports(p, are_types);
    }
}

Node *parse_import(Parser *p)
{
    uint32_t position = p->token.start;
    advance(p);
    bool are_types = accept_import_type(p);
    if (p->is_typescript && at(p, TOKEN_IDENTIFIER) && peek(p).kind == TOKEN_ASSIGN)
        return parse_import_alias(p, are_types);
    check_placement(p, position, "Cannot use import statement outside a module");
    if (at(p, TOKEN_STRING)) {
        parse_request(p, true);
        return NULL;
    }
    Link **first = p->import_tail;
    parse_import_clause(p, are_types);
    expect_word(p, WORD_FROM);
    join_links(*first, parse_request(p, !p->is_typescript));
    return NULL;
}

static void export_local(Parser *p, Name *local, Name *exported, uint32_t position)
{
    Link *link = new_link(p, position);
    link->local = local;
    link->exported = exported;
    add_link(p, &p->export_tail, link);
}

static void parse_export_all(Parser *p, bool is_type)
{
    Link *link = new_link(p, p->token.start);
    advance(p);
    if (accept_word(p, WORD_AS))
        link->exported = parse_module_export_name(p);
    expect_word(p, WORD_FROM);
    link->request = parse_request(p, !is_type);
    if (!is_type)
        add_link(p, &p->export_tail, link);
}

static void parse_named_exports(Parser *p, bool are_types)
{
    Link **first = p->export_tail;
    Token not_a_variable = { .kind = TOKEN_END };
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    while (before(p, TOKEN_RIGHT_BRACE)) {
        bool is_type = accept_type_modifier(p) || are_types;
        uint32_t position = p->token.start;
        if (!at(p, TOKEN_IDENTIFIER))
            not_a_variable = p->token;
        Name *local = parse_module_export_name(p);
        Name *exported = accept_word(p, WORD_AS) ? parse_module_export_name(p) : local;
        if (!is_type)
            export_local(p, local, exported, position);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    if (accept_word(p, WORD_FROM)) {
        join_links(*first, parse_request(p, *first || !p->is_typescript));
        for (Link *link = *first; link; link = link->next)
            link->imported = link->local;
        return;
    }
    if (not_a_variable.kind != TOKEN_END)
        fail_with_name(p, not_a_variable.start, "Export '%' is not defined in module", not_a_variable.name);
    expect_semicolon(p);
}

static bool names_only_a_type(Parser *p, const Node *node)
{
    if (node->kind != NODE_IDENTIFIER || !node->name->is_type)
        return false;
    for (const Variable *variable = block_scope(p)->variables; variable; variable = variable->next) {
        meter_spend(p->meter, FUEL_PER_STEP);
        if (variable->name == node->name)
            return false;
    }
    return true;
}

static Node *parse_default_value(Parser *p, Name *local)
{
    Node *node;
    if (p->is_typescript && at_word(p, WORD_ABSTRACT) && peek(p).kind == WORD_CLASS)
        advance(p);
    if (at(p, WORD_FUNCTION) || at_async_function(p))
        return parse_function_declaration(p, local);
    if (at(p, WORD_CLASS))
        return parse_class_declaration(p, local);
    if (p->is_typescript && at_word(p, WORD_INTERFACE) && try_typescript_declaration(p, false, &node))
        return node;
    Node *target = new_named(p, NODE_IDENTIFIER, local, p->token.start);
    Node *value = parse_assignment(p, 0);
    expect_semicolon(p);
    infer_name(value, intern(p, UNITS("default")));
    return names_only_a_type(p, value) ? NULL : new_declaration(p, VARIABLE_CONST, target, value);
}

static Node *parse_export_default(Parser *p)
{
    uint32_t position = p->token.start;
    Name *exported = p->token.name;
    advance(p);
    Node *node = parse_default_value(p, intern(p, UNITS("*default*")));
    if (node)
        export_local(p, (node->kind == NODE_DECLARATION ? node->items : node)->target->name, exported,
                     position);
    return node;
}

Node *parse_exported_declaration(Parser *p, Variable **declared)
{
    Scope *scope = block_scope(p);
    Variable *last = scope->last_variable;
    uint32_t position = p->token.start;
    Node *node = NULL;
    if (p->is_typescript && at(p, WORD_IMPORT)) {
        advance(p);
        node = parse_import_alias(p, accept_import_type(p));
        if (node)
            node->flags &= (uint16_t)~IS_DISPENSABLE;
    } else if (!p->is_typescript || !try_typescript_declaration(p, true, &node)) {
        if (!at(p, WORD_VAR) && !at_word(p, WORD_LET) && !at(p, WORD_CONST) && !at(p, WORD_CLASS) &&
            !at(p, WORD_FUNCTION) && !at_async_function(p))
            fail_unexpected(p);
        node = parse_item(p);
        if (node && node->kind != NODE_DECLARATION && node->kind != NODE_FUNCTION_DECLARATION)
            fail_at(p, position, "Unexpected strict mode reserved word 'let'");
    }
    *declared = last ? last->next : scope->variables;
    return node;
}

/* `export = value` and `export as namespace name`. */
static Node *parse_typescript_export(Parser *p)
{
    uint32_t position = p->token.start;
    Node *node = NULL;
    if (accept(p, TOKEN_ASSIGN)) {
        Node *module = new_named(p, NODE_IDENTIFIER, intern(p, UNITS("module")), position);
        Node *target = new_member(p, module, intern(p, UNITS("exports")), position);
        node = new_synthetic_statement(p, new_assignment(p, target, parse_assignment(p, 0)));
    } else {
        advance(p);
        expect_word(p, WORD_NAMESPACE);
        parse_property_name(p);
    }
    expect_semicolon(p);
    return node;
}

static bool accept_export_type(Parser *p)
{
    if (!p->is_typescript || !at_word(p, WORD_TYPE))
        return false;
    TokenKind next = peek(p).kind;
    return (next == TOKEN_STAR || next == TOKEN_LEFT_BRACE) && accept_word(p, WORD_TYPE);
}

Node *parse_export(Parser *p)
{
    uint32_t position = p->token.start;
    advance(p);
    if (p->context->exports_to && at_top_of_function(p) && !p->is_ambient)
        return parse_namespace_export(p);
    if (p->is_typescript && (at(p, TOKEN_ASSIGN) || at_word(p, WORD_AS)))
        return parse_typescript_export(p);
    check_placement(p, position, "Unexpected token 'export'");
    if (at(p, WORD_DEFAULT))
        return parse_export_default(p);
    bool is_type = accept_export_type(p);
    Node *node = NULL;
    Variable *declared = NULL;
    if (at(p, TOKEN_STAR))
        parse_export_all(p, is_type);
    else if (at(p, TOKEN_LEFT_BRACE))
        parse_named_exports(p, is_type);
    else
        node = parse_exported_declaration(p, &declared);
    for (; declared; declared = declared->next)
        export_local(p, declared->name, declared->name, declared->position);
    return node;
}
