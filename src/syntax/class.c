/* Classes. Fields and static blocks become the statements of two hidden methods, the initializers. */
#include "syntax/parsing.h"

typedef struct ClassBuilder {
    Class *class_;
    Node **member_tail;
    Node **field_tails[2];
    Name *brands[2];  /* the first private method of instances, and of the class */
    Node *properties; /* the constructor's parameter properties */
    uint32_t accessor_count;
} ClassBuilder;

typedef struct Modifiers {
    bool is_static;
    bool is_erased; /* `abstract` or `declare` */
    bool is_accessor;
} Modifiers;

static Function *initializer_of(Parser *p, ClassBuilder *builder, bool is_static)
{
    Function **slot = &builder->class_->initializers[is_static];
    if (!*slot) {
        *slot = new_function(p, FORM_INITIALIZER, p->token.start);
        (*slot)->is_strict = true;
        (*slot)->uses = 1 << IMPLICIT_THIS;
        builder->field_tails[is_static] = &(*slot)->body;
    }
    return *slot;
}

static Node *new_this(Parser *p, uint32_t position)
{
    return new_named(p, NODE_HIDDEN, implicit_name(p->tree, IMPLICIT_THIS), position);
}

static Node *new_field(Parser *p, Node *key, Node *value)
{
    Node *field = new_pair(p, NODE_FIELD, key, value, key->position);
    field->object_this = new_this(p, key->position);
    return field;
}

static void add_to_initializer(Parser *p, ClassBuilder *builder, bool is_static, Node *statement)
{
    initializer_of(p, builder, is_static);
    builder->field_tails[is_static] = append(builder->field_tails[is_static], statement);
}

static void parse_static_block(Parser *p, ClassBuilder *builder)
{
    Context contexts[2];
    Block blocks[2];
    Function *function = new_function(p, FORM_ARROW, p->token.start);
    enter_function(p, &contexts[0], &blocks[0], initializer_of(p, builder, true));
    enter_function(p, &contexts[1], &blocks[1], function);
    p->context->may_return = false;
    p->context->reserves_await = true;
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    function->body = parse_items(p, TOKEN_RIGHT_BRACE);
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    leave_function(p);
    leave_function(p);
    Node *call = new_wrapper(p, NODE_CALL, new_function_node(p, function), function->start);
    add_to_initializer(p, builder, true, new_synthetic_statement(p, call));
}

static bool is_typescript_modifier(TokenKind word)
{
    return word == WORD_PUBLIC || word == WORD_PRIVATE || word == WORD_PROTECTED || word == WORD_READONLY ||
           word == WORD_OVERRIDE || word == WORD_ABSTRACT || word == WORD_DECLARE || word == WORD_ACCESSOR;
}

/* Such a word is the member's own name unless a name follows it. */
static Modifiers parse_modifiers(Parser *p)
{
    Modifiers modifiers = {};
    for (;;) {
        TokenKind word = p->token.word;
        bool is_static = word == WORD_STATIC && !modifiers.is_static;
        if (!is_static && !(p->is_typescript && is_typescript_modifier(word)))
            return modifiers;
        Token next = peek(p);
        bool continues = starts_property_key(&next) || next.kind == TOKEN_STAR;
        if (is_static ? !continues && next.kind != TOKEN_LEFT_BRACE : !continues || next.follows_newline)
            return modifiers;
        advance(p);
        modifiers.is_static |= is_static;
        modifiers.is_erased |= word == WORD_ABSTRACT || word == WORD_DECLARE;
        modifiers.is_accessor |= word == WORD_ACCESSOR;
    }
}

static bool is_private(const Node *member)
{
    return member->key->kind == NODE_HIDDEN && !(member->flags & IS_COMPUTED);
}

static bool is_named(const Node *member, TokenKind word)
{
    return !(member->flags & IS_COMPUTED) && member->key->name->word == word;
}

static void declare_private(Parser *p, ClassBuilder *builder, const Node *key, VariableKind kind,
                            bool is_static)
{
    if (key->name == intern(p, UNITS("#constructor")))
        fail_at(p, key->position, "Classes may not have a field named '#constructor'");
    scope_add(p->tree, &builder->class_->private_scope, key->name, kind, key->position)->is_static =
        is_static;
}

static void add_method(Parser *p, ClassBuilder *builder, Node *member, Function *method)
{
    Class *class_ = builder->class_;
    bool is_static = member->flags & IS_STATIC;
    member->operation = method->form == FORM_GETTER   ? PROPERTY_GETTER
                        : method->form == FORM_SETTER ? PROPERTY_SETTER
                                                      : PROPERTY_METHOD;
    member->value = new_function_node(p, method);
    method->is_anonymous = true;
    name_property_value(member);
    bind_home(p, method, &class_->scope, &class_->homes[is_static]);
    builder->member_tail = append(builder->member_tail, member);
    if (!is_private(member))
        return;
    Name *name = member->key->name;
    declare_private(p, builder, member->key, VARIABLE_PRIVATE_METHOD + member->operation - PROPERTY_METHOD,
                    is_static);
    Name *companion = private_companion(p->tree, name, method->form == FORM_SETTER);
    member->storage =
        scope_add(p->tree, &class_->private_scope, companion, VARIABLE_HIDDEN, member->position);
    if (!builder->brands[is_static])
        builder->brands[is_static] = name;
}

static void parse_constructor(Parser *p, ClassBuilder *builder, Function *function)
{
    Class *class_ = builder->class_;
    if (function->form != FORM_METHOD || function->is_async || function->is_generator)
        fail_at(p, function->start,
                "Class constructor may not be an accessor, a generator or an async method");
    function->form = class_->heritage ? FORM_DERIVED_CONSTRUCTOR : FORM_BASE_CONSTRUCTOR;
    Node *properties = NULL;
    if (!parse_function_rest(p, function, &properties)) {
        expect_semicolon(p);
        return;
    }
    if (class_->constructor)
        fail_at(p, function->start, "A class may only have one constructor");
    class_->constructor = function;
    builder->properties = properties;
}

static void parse_method(Parser *p, ClassBuilder *builder, Node *member, Function *method)
{
    if (!(member->flags & IS_STATIC) && is_named(member, WORD_CONSTRUCTOR))
        parse_constructor(p, builder, method);
    else if (parse_function_rest(p, method, NULL))
        add_method(p, builder, member, method);
    else if (!accept(p, TOKEN_COMMA))
        expect_semicolon(p);
}

/* A computed key is evaluated once, with the class. This gives a reference to where it is kept. */
static Node *keep_key(Parser *p, ClassBuilder *builder, Node *member)
{
    if (!(member->flags & IS_COMPUTED))
        return member->key;
    member->operation = PROPERTY_FIELD_KEY;
    member->storage = scope_add(p->tree, &builder->class_->scope, NULL, VARIABLE_HIDDEN, member->position);
    builder->member_tail = append(builder->member_tail, member);
    return new_reference(p, member->storage);
}

static Node *copy_key(Parser *p, const Node *key)
{
    Node *copy = new_named(p, key->kind, key->name, key->position);
    if (key->kind == NODE_HIDDEN)
        copy->variable = key->variable;
    return copy;
}

static void add_storage_accessor(Parser *p, ClassBuilder *builder, const Node *field, Name *storage,
                                 FunctionForm form)
{
    uint32_t position = field->position;
    Function *function = new_function(p, form, position);
    function->end = position;
    function->is_strict = true;
    function->uses = 1 << IMPLICIT_THIS;
    Node *access = new_pair(p, NODE_PRIVATE_MEMBER, new_this(p, position),
                            new_named(p, NODE_HIDDEN, storage, position), position);
    if (form == FORM_SETTER) {
        Name *name = intern(p, UNITS("value"));
        function->parameters = add_parameter(p, function, name);
        access = new_assignment(p, access, new_named(p, NODE_IDENTIFIER, name, position));
    }
    function->body = new_wrapper(p, form == FORM_SETTER ? NODE_EXPRESSION : NODE_RETURN, access, position);
    Node *member = new_wrapper(p, NODE_PROPERTY, copy_key(p, field->key), position);
    member->flags = field->flags & (IS_COMPUTED | IS_STATIC);
    add_method(p, builder, member, function);
}

/* `accessor x` is a private field with a getter and a setter. */
static void lower_auto_accessor(Parser *p, ClassBuilder *builder, Node *field)
{
    char text[16];
    Buffer buffer = BUFFER_ON(p->meter, text);
    buffer_format(&buffer, "#%u", builder->accessor_count++);
    Name *storage = names_copy(&p->tree->names, (Units){ buffer.data, (uint32_t)buffer.length, false });
    add_storage_accessor(p, builder, field, storage, FORM_GETTER);
    add_storage_accessor(p, builder, field, storage, FORM_SETTER);
    field->key = new_named(p, NODE_HIDDEN, storage, field->position);
    field->flags &= IS_STATIC;
}

static void parse_field(Parser *p, ClassBuilder *builder, Node *member, Modifiers modifiers)
{
    if (is_named(member, WORD_CONSTRUCTOR))
        fail_at(p, member->position, "Classes may not have a field named 'constructor'");
    if (p->is_typescript) {
        if (!p->token.follows_newline)
            accept(p, TOKEN_NOT);
        skip_annotation(p);
    }
    Node *value = NULL;
    if (accept(p, TOKEN_ASSIGN)) {
        Context context;
        Block block;
        enter_function(p, &context, &block, initializer_of(p, builder, modifiers.is_static));
        value = parse_assignment(p, 0);
        leave_function(p);
    }
    expect_semicolon(p);
    if (modifiers.is_erased || failed(p))
        return;
    Node *field = new_field(p, keep_key(p, builder, member), value);
    field->flags = member->flags;
    if (value)
        name_property_value(field);
    if (modifiers.is_accessor)
        lower_auto_accessor(p, builder, field);
    if (is_private(field))
        declare_private(p, builder, field->key, VARIABLE_PRIVATE_FIELD, modifiers.is_static);
    add_to_initializer(p, builder, modifiers.is_static, field);
}

static void parse_member(Parser *p, ClassBuilder *builder)
{
    Modifiers modifiers = parse_modifiers(p);
    if (modifiers.is_static && at(p, TOKEN_LEFT_BRACE)) {
        parse_static_block(p, builder);
        return;
    }
    if (p->is_typescript && at_index_signature(p)) {
        skip_index_signature(p);
        if (!accept(p, TOKEN_COMMA))
            expect_semicolon(p);
        return;
    }
    Node *member = new_node_here(p, NODE_PROPERTY);
    member->flags = modifiers.is_static ? IS_STATIC : 0;
    Function *method = parse_method_prefix(p);
    parse_property_key(p, member);
    if (modifiers.is_static && is_named(member, WORD_PROTOTYPE))
        fail_at(p, member->position, "Classes may not have a static property named 'prototype'");
    if (p->is_typescript)
        accept(p, TOKEN_QUESTION);
    if (method || at(p, TOKEN_LEFT_PAREN) || at(p, TOKEN_LESS))
        parse_method(p, builder, member, method ? method : new_function(p, FORM_METHOD, member->position));
    else
        parse_field(p, builder, member, modifiers);
}

static Function *make_default_constructor(Parser *p, bool is_derived, uint32_t position)
{
    Function *function =
        new_function(p, is_derived ? FORM_DERIVED_CONSTRUCTOR : FORM_BASE_CONSTRUCTOR, position);
    function->is_strict = true;
    if (!is_derived)
        return function;
    Context context;
    Block block;
    Name *name = intern(p, UNITS("args"));
    enter_function(p, &context, &block, function);
    function->parameters = new_wrapper(p, NODE_SPREAD, add_parameter(p, function, name), position);
    function->has_simple_parameters = false;
    function->length = 0;
    Node *call = new_super_call(p, position);
    call->flags = HAS_SPREAD;
    call->arguments = new_wrapper(p, NODE_SPREAD, new_named(p, NODE_IDENTIFIER, name, position), position);
    call->arguments->flags = IS_SYNTHETIC;
    function->body = new_synthetic_statement(p, call);
    leave_function(p);
    return function;
}

/* A parameter property is a field that comes before all others, assigned as soon as `this` exists. */
static void add_parameter_properties(Parser *p, ClassBuilder *builder)
{
    Function *constructor = builder->class_->constructor;
    Node **assignments = &constructor->body;
    for (Node *statement = constructor->body; statement; statement = statement->next) {
        meter_spend(p->meter, FUEL_PER_STEP);
        if (statement->kind == NODE_EXPRESSION && statement->operand->kind == NODE_SUPER_CALL) {
            assignments = &statement->next;
            break;
        }
    }
    Node **fields = &initializer_of(p, builder, false)->body;
    Node *later_fields = *fields;
    Node *later_statements = *assignments;
    for (Node *property = builder->properties, *next; property; property = next) {
        next = property->next;
        property->next = NULL;
        uint32_t position = property->position;
        fields = append(fields, new_field(p, new_named(p, NODE_STRING, property->name, position), NULL));
        Node *target = new_member(p, new_this(p, position), property->name, position);
        assignments = append(assignments, new_synthetic_statement(p, new_assignment(p, target, property)));
    }
    *fields = later_fields;
    *assignments = later_statements;
}

static void finish_class(Parser *p, ClassBuilder *builder, uint32_t start)
{
    Class *class_ = builder->class_;
    if (!class_->constructor)
        class_->constructor = make_default_constructor(p, class_->heritage, start);
    if (builder->properties)
        add_parameter_properties(p, builder);
    for (int is_static = 0; is_static < 2; is_static++) {
        if (builder->brands[is_static]) {
            Function *initializer = initializer_of(p, builder, is_static);
            Node *brand = new_field(p, new_named(p, NODE_HIDDEN, builder->brands[is_static], start), NULL);
            brand->next = initializer->body;
            initializer->body = brand;
        }
        if (class_->initializers[is_static])
            bind_home(p, class_->initializers[is_static], &class_->scope, &class_->homes[is_static]);
    }
    Function *constructor = class_->constructor;
    constructor->start = start;
    constructor->end = p->token.previous_end;
    constructor->uses |= 1 << IMPLICIT_THIS;
    if (class_->initializers[0])
        class_->fields = scope_add(p->tree, &class_->scope, NULL, VARIABLE_HIDDEN, start);
    if (class_->fields || class_->heritage)
        bind_alias(p, constructor, IMPLICIT_FIELDS, class_->fields);
    bind_home(p, constructor, &class_->scope, &class_->homes[0]);
}

static bool at_class_name(Parser *p)
{
    if (p->is_typescript && at_word(p, WORD_IMPLEMENTS))
        return false;
    return !at(p, TOKEN_LEFT_BRACE) && !at(p, WORD_EXTENDS) && !at(p, TOKEN_LESS);
}

static void parse_class_head(Parser *p, Class *class_)
{
    expect(p, WORD_CLASS);
    if (at_class_name(p)) {
        Node *name = parse_binding_identifier(p);
        class_->name = name->name;
        class_->binding = scope_add(p->tree, &class_->scope, name->name, VARIABLE_CONST, name->position);
    }
    if (p->is_typescript)
        skip_type_parameters(p);
    if (accept(p, WORD_EXTENDS))
        class_->heritage = parse_left_hand_side(p);
    if (p->is_typescript && at(p, TOKEN_LESS))
        skip_type_arguments(p);
    if (p->is_typescript && accept_word(p, WORD_IMPLEMENTS))
        skip_heritage_types(p);
}

Node *parse_class_expression(Parser *p)
{
    Node *node = new_node_here(p, NODE_CLASS);
    Class *class_ = node->class_ = ARENA_NEW(&p->tree->arena, Class);
    if (!descend(p))
        return node;
    unsigned permissions = p->context->permissions;
    p->context->permissions |= MUST_BE_STRICT;
    parse_class_head(p, class_);
    ClassBuilder builder = { .class_ = class_, .member_tail = &class_->members };
    uint32_t outer = open_bracket(p, TOKEN_LEFT_BRACE);
    while (before(p, TOKEN_RIGHT_BRACE)) {
        if (!accept(p, TOKEN_SEMICOLON))
            parse_member(p, &builder);
    }
    close_bracket(p, TOKEN_RIGHT_BRACE, outer);
    finish_class(p, &builder, node->position);
    p->context->permissions = permissions;
    meter_leave(p->meter);
    return node;
}

Node *parse_class_declaration(Parser *p, Name *default_name)
{
    Node *node = parse_class_expression(p);
    const Variable *binding = node->class_->binding;
    if (binding)
        return new_declaration(p, VARIABLE_LET,
                               new_named(p, NODE_IDENTIFIER, binding->name, binding->position), node);
    if (!default_name) {
        fail_at(p, node->position, "Class statements require a class name");
        return NULL;
    }
    infer_name(node, intern(p, UNITS("default")));
    return new_declaration(p, VARIABLE_LET, new_named(p, NODE_IDENTIFIER, default_name, node->position),
                           node);
}
