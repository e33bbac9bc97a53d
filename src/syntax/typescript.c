/* The declarations that TypeScript adds. Those that hold values are lowered as `tsc` lowers them:
 *
 *     (function (object) { … })(Name || (Name = {}))
 *
 * Within that function, the members of all the declarations that merge into the object are in scope as
 * variables of the kind VARIABLE_MEMBER, which resolve_scopes() turns into properties of the parameter.
 */
#include "syntax/parsing.h"

static Name *object_name(Parser *p)
{
    return intern(p, UNITS("<object>"));
}

/* `object.name`, in the innermost namespace or enum. */
static Node *new_own_member(Parser *p, Name *name, uint32_t position)
{
    return new_member(p, new_named(p, NODE_IDENTIFIER, object_name(p), position), name, position);
}

static Namespace *find_namespace(Parser *p, Name *name, bool is_exported, bool is_enum)
{
    const void *container = is_exported ? (const void *)p->context->exports_to : block_scope(p);
    Namespace *space = name->namespaces;
    for (; space && (space->container != container || space->is_enum != is_enum); space = space->next)
        meter_spend(p->meter, FUEL_PER_STEP);
    if (!space) {
        /* A name outlives a failed speculation, and so must all that it points to. */
        space = ARENA_NEW(&p->tree->names.arena, Namespace);
        *space = (Namespace){ .next = name->namespaces, .container = container, .is_enum = is_enum };
        name->namespaces = space;
    }
    return space;
}

static void add_member(Parser *p, Namespace *space, Name *name)
{
    NamespaceMember *member = ARENA_NEW(&p->tree->names.arena, NamespaceMember);
    *member = (NamespaceMember){ space->members, name };
    space->members = member;
}

static Function *new_filler(Parser *p, const Node *name, bool is_exported, bool is_enum)
{
    Function *function = new_function(p, FORM_PLAIN, name->position);
    function->parameters = add_parameter(p, function, object_name(p));
    function->members = find_namespace(p, name->name, is_exported, is_enum);
    return function;
}

static Node *new_holder(Parser *p, const Node *name, bool is_exported)
{
    return is_exported ? new_own_member(p, name->name, name->position)
                       : new_named(p, NODE_IDENTIFIER, name->name, name->position);
}

/* `is_exported` means: from a namespace. */
static Node *call_filler(Parser *p, const Node *name, Function *function, bool is_exported)
{
    uint32_t position = name->position;
    if (is_exported)
        add_member(p, p->context->exports_to, name->name);
    else
        declare(p, name->name, VARIABLE_MERGED, position);
    Node *creation = new_assignment(p, new_holder(p, name, is_exported), new_node(p, NODE_OBJECT, position));
    Node *object = make_binary(p, TOKEN_OR, new_holder(p, name, is_exported), creation, position);
    return new_synthetic_statement(p,
                                   new_pair(p, NODE_CALL, new_function_node(p, function), object, position));
}

/* Whether an initializer needs nothing but literals, earlier members and other such enums. */
static bool is_self_contained(Parser *p, const Node *node, uint32_t member_mark)
{
    if (!meter_enter(p->meter))
        return false;
    bool result = node->kind == NODE_NUMBER || node->kind == NODE_STRING;
    if (node->kind == NODE_IDENTIFIER)
        result = node->name->mark == member_mark || node->name->is_const_enum;
    else if (node->kind == NODE_UNARY || node->kind == NODE_MEMBER)
        result = is_self_contained(p, node->operand, member_mark);
    else if (node->kind == NODE_BINARY || node->kind == NODE_INDEX)
        result =
            is_self_contained(p, node->left, member_mark) && is_self_contained(p, node->right, member_mark);
    meter_leave(p->meter);
    return result;
}

static Node *new_number(Parser *p, double number, uint32_t position)
{
    Node *node = new_node(p, NODE_NUMBER, position);
    node->number = number;
    return node;
}

/* `object.name = value`, and unless that is a string, `object[value] = "name"`. */
static Node *define_enum_member(Parser *p, Name *name, Node *value, uint32_t position)
{
    Node *forward = new_assignment(p, new_own_member(p, name, position), value);
    if (value->kind == NODE_STRING)
        return forward;
    bool is_number = value->kind == NODE_NUMBER;
    Node *object = new_named(p, NODE_IDENTIFIER, object_name(p), position);
    Node *slot =
        new_pair(p, NODE_INDEX, object, is_number ? forward : new_own_member(p, name, position), position);
    Node *reverse = new_assignment(p, slot, new_named(p, NODE_STRING, name, position));
    if (is_number)
        return reverse;
    Node *string = new_named(p, NODE_STRING, intern(p, UNITS("string")), position);
    Node *test =
        make_binary(p, TOKEN_STRICT_EQUAL, make_unary(p, WORD_TYPEOF, forward, position), string, position);
    return make_binary(p, TOKEN_OR, test, reverse, position);
}

static Node *next_enum_value(Parser *p, Name *previous, const Node *previous_value, uint32_t position)
{
    if (!previous || previous_value->kind == NODE_NUMBER)
        return new_number(p, previous ? previous_value->number + 1 : 0, position);
    if (previous_value->kind == NODE_STRING && !p->is_ambient)
        fail_at(p, position, "Enum member must have initializer");
    return make_binary(p, TOKEN_PLUS, new_own_member(p, previous, position), new_number(p, 1, position),
                       position);
}

/* Says whether all the members are self-contained. */
static bool parse_enum_members(Parser *p, Function *function)
{
    uint32_t mark = names_new_mark(&p->tree->names);
    bool all_self_contained = true;
    Name *previous = NULL;
    Node *value = NULL;
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    for (Node **tail = &function->body; before(p, TOKEN_RIGHT_BRACE);) {
        Node property = { .position = p->token.start };
        parse_property_key(p, &property);
        if (property.key->kind != NODE_STRING) {
            fail_at(p, property.position, "The name of an enum member must be an identifier or a string");
            break;
        }
        if (accept(p, TOKEN_ASSIGN)) {
            value = parse_assignment(p, 0);
            all_self_contained &= is_self_contained(p, value, mark);
        } else {
            value = next_enum_value(p, previous, value, property.position);
        }
        previous = property.key->name;
        previous->mark = mark;
        add_member(p, function->members, previous);
        tail = append(tail,
                      new_synthetic_statement(p, define_enum_member(p, previous, value, property.position)));
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    return all_self_contained;
}

/* `tsc` copies a const enum's values to their uses, which may thus come first. Hoisting has that effect. */
static Node *parse_enum(Parser *p, bool is_exported)
{
    Context context;
    Block block;
    bool is_const = accept(p, WORD_CONST);
    advance(p);
    Node *name = parse_binding_identifier(p);
    Function *function = new_filler(p, name, is_exported, true);
    name->name->is_const_enum = is_const;
    enter_function(p, &context, &block, function);
    name->name->is_const_enum &= parse_enum_members(p, function);
    leave_function(p);
    Node *statement = call_filler(p, name, function, is_exported);
    if (name->name->is_const_enum)
        statement->flags |= IS_HOISTED;
    return statement;
}

static bool holds_values(const Node *statements)
{
    while (statements && (statements->flags & IS_DISPENSABLE))
        statements = statements->next;
    return statements != NULL;
}

/* From the name, which may be dotted. */
static Node *parse_namespace(Parser *p, bool is_exported)
{
    if (!descend(p))
        return NULL;
    Context context;
    Block block;
    Node *name = new_named(p, NODE_IDENTIFIER, NULL, p->token.start);
    name->name = at(p, TOKEN_STRING) ? parse_string(p)->name : parse_property_name(p);
    Function *function = new_filler(p, name, is_exported, false);
    enter_function(p, &context, &block, function);
    context.exports_to = function->members;
    context.may_return = false;
    if (accept(p, TOKEN_DOT)) {
        function->body = parse_namespace(p, true);
    } else if (at(p, TOKEN_LEFT_BRACE) || !p->is_ambient) {
        uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
        function->body = parse_items(p, TOKEN_RIGHT_BRACE);
        close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    } else {
        expect_semicolon(p);
    }
    leave_function(p);
    meter_leave(p->meter);
    if (holds_values(function->body))
        return call_filler(p, name, function, is_exported);
    name->name->is_type = true;
    return NULL;
}

Node *parse_namespace_export(Parser *p)
{
    Scope *scope = block_scope(p);
    Variable *last = scope->last_variable;
    Variable *declared;
    bool is_class = at(p, WORD_CLASS) || at_word(p, WORD_ABSTRACT);
    Node *node = parse_exported_declaration(p, &declared);
    if (!node || !declared)
        return node;
    for (Variable *variable = declared; variable; variable = variable->next)
        add_member(p, p->context->exports_to, variable->name);
    if (is_class || node->kind == NODE_FUNCTION_DECLARATION) {
        Node *local = new_named(p, NODE_IDENTIFIER, declared->name, node->position);
        Node *member = new_own_member(p, declared->name, node->position);
        node->next = new_synthetic_statement(p, new_assignment(p, member, local));
        return new_wrapper(p, NODE_BLOCK, node, node->position);
    }
    /* An exported variable is only a property, so its declaration is only an assignment. */
    *(last ? &last->next : &scope->variables) = NULL;
    scope->last_variable = last;
    node->operation = VARIABLE_VAR;
    return node;
}

Node *parse_import_alias(Parser *p, bool is_type)
{
    Node *target = parse_binding_identifier(p);
    expect(p, TOKEN_ASSIGN);
    Node *value = parse_left_hand_side(p);
    expect_semicolon(p);
    if (is_type) {
        target->name->is_type = true;
        return NULL;
    }
    Node *declaration = new_declaration(p, VARIABLE_CONST, target, value);
    declaration->flags |= IS_DISPENSABLE;
    return declaration;
}

static void skip_type_name(Parser *p)
{
    advance(p);
    parse_property_name(p)->is_type = true;
    skip_type_parameters(p);
}

static void skip_type_alias(Parser *p)
{
    skip_type_name(p);
    expect(p, TOKEN_ASSIGN);
    skip_type(p);
    expect_semicolon(p);
}

static void skip_interface(Parser *p)
{
    skip_type_name(p);
    if (accept(p, WORD_EXTENDS))
        skip_heritage_types(p);
    skip_type_members(p);
}

/* What follows `declare` is parsed into a function that nothing refers to. In a namespace, a value
 * that is declared leaves an empty statement, so that the namespace's object exists. */
static Node *skip_ambient(Parser *p, bool is_exported)
{
    Context context;
    Block block;
    Function *function = new_function(p, FORM_PLAIN, p->token.start);
    bool was_ambient = p->is_ambient;
    p->is_ambient = true;
    enter_function(p, &context, &block, function);
    parse_item(p);
    leave_function(p);
    p->is_ambient = was_ambient;
    for (Variable *variable = function->body_scope.variables; variable; variable = variable->next) {
        variable->name->is_type = true;
        if (is_exported)
            add_member(p, p->context->exports_to, variable->name);
    }
    return p->context->exports_to && function->body_scope.variables ? new_node_here(p, NODE_BLOCK) : NULL;
}

static bool starts_ambient(const Token *token)
{
    static const bool starts[TOKEN_KIND_COUNT] = {
        [WORD_ABSTRACT] = true, [WORD_ASYNC] = true,     [WORD_CLASS] = true,  [WORD_CONST] = true,
        [WORD_ENUM] = true,     [WORD_FUNCTION] = true,  [WORD_GLOBAL] = true, [WORD_INTERFACE] = true,
        [WORD_LET] = true,      [WORD_NAMESPACE] = true, [WORD_MODULE] = true, [WORD_TYPE] = true,
        [WORD_VAR] = true,
    };
    return starts[token->word];
}

static bool starts_declaration(Parser *p)
{
    TokenKind word = p->token.word;
    if (word != WORD_CONST && word != WORD_TYPE && word != WORD_INTERFACE && word != WORD_NAMESPACE &&
        word != WORD_MODULE && word != WORD_GLOBAL && word != WORD_ABSTRACT && word != WORD_DECLARE)
        return word == WORD_ENUM;
    /* Nearly every `const` is told by its next letter, without a second look at its token. */
    uint8_t letter = byte_at(p, p->token.end + 1);
    if (word == WORD_CONST && byte_at(p, p->token.end) == ' ' && letter > '/' && letter < 0x80 &&
        letter != 'e')
        return false;
    Token next = peek(p);
    if (word == WORD_CONST)
        return next.kind == WORD_ENUM;
    if (word == WORD_GLOBAL)
        return p->is_ambient && next.kind == TOKEN_LEFT_BRACE;
    if (next.follows_newline)
        return false;
    if (word == WORD_ABSTRACT)
        return next.kind == WORD_CLASS;
    if (word == WORD_DECLARE)
        return starts_ambient(&next);
    return next.kind == TOKEN_IDENTIFIER || (word == WORD_MODULE && next.kind == TOKEN_STRING);
}

bool try_typescript_declaration(Parser *p, bool is_exported, Node **result)
{
    if (!starts_declaration(p))
        return false;
    is_exported = is_exported && p->context->exports_to;
    *result = NULL;
    switch (p->token.word) {
    case WORD_TYPE:
        skip_type_alias(p);
        break;
    case WORD_INTERFACE:
        skip_interface(p);
        break;
    case WORD_ABSTRACT:
        advance(p);
        *result = parse_class_declaration(p, NULL);
        break;
    case WORD_DECLARE:
        advance(p);
        if (at(p, WORD_CONST) && starts_declaration(p))
            *result = parse_enum(p, is_exported);
        else
            *result = skip_ambient(p, is_exported);
        break;
    case WORD_NAMESPACE:
    case WORD_MODULE:
        advance(p);
        [[fallthrough]];
    case WORD_GLOBAL:
        *result = parse_namespace(p, is_exported);
        break;
    default:
        *result = parse_enum(p, is_exported);
    }
    return true;
}
