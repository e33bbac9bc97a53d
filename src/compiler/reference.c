/* Names and properties as things to read, assign, update and delete. */
#include "compiler/emitter.h"

void emit_get_field(Compiler *c, Register dest, Register object, Name *key)
{
    if (is_cacheable(c, key)) {
        EMIT(c, key->word == WORD_LENGTH ? OP_GET_LENGTH : OP_GET_FIELD, dest, object, new_cache(c, key));
        return;
    }
    Register string = new_register(c);
    EMIT(c, OP_LOAD_CONSTANT, string, string_constant(c, key));
    EMIT(c, OP_GET_ELEMENT, dest, object, string);
    c->frame.top = string;
}

static void emit_store_field(Compiler *c, Opcode cached, Opcode keyed, Register object, Name *key,
                             Register value)
{
    if (is_cacheable(c, key)) {
        EMIT(c, cached, object, value, new_cache(c, key));
        return;
    }
    Register string = new_register(c);
    EMIT(c, OP_LOAD_CONSTANT, string, string_constant(c, key));
    EMIT(c, keyed, object, string, value);
    c->frame.top = string;
}

void emit_define_field(Compiler *c, Register object, Name *key, Register value)
{
    emit_store_field(c, OP_DEFINE_FIELD, OP_DEFINE_ELEMENT, object, key, value);
}

static void prepare_super(Compiler *c, Reference *reference, unsigned later)
{
    Node *node = reference->node;
    reference->receiver = compile_value(c, node->object);
    reference->object = new_register(c);
    if (node->index->kind == NODE_STRING && is_cacheable(c, node->index->name))
        reference->field = node->index->name;
    else
        reference->key = compile_lasting(c, node->index, NO_REGISTER, later);
    Register home = compile_using(c, node->home, reference->object);
    EMIT(c, OP_GET_PROTOTYPE, reference->object, home);
}

static bool is_small_index(const Node *node, int32_t *index)
{
    return is_int_literal(node, index) && *index >= 0 && *index <= UINT16_MAX;
}

static void prepare_property(Compiler *c, Reference *reference, Register spare, unsigned later)
{
    Node *node = reference->node;
    Node *index = node->kind == NODE_MEMBER ? NULL : node->index;
    int32_t small;
    reference->object = compile_lasting(c, node->object, spare, later | (index ? index->flags : 0));
    reference->receiver = reference->object;
    if (node->flags & IS_OPTIONAL)
        BRANCH(c, c->frame.chain_end, OP_JUMP_IF_NULLISH, reference->object);
    if (!index || index->kind == NODE_STRING)
        reference->field = index ? index->name : node->property;
    else if (!is_small_index(index, &small))
        reference->key = compile_lasting(c, index, NO_REGISTER, later);
}

Reference prepare_reference(Compiler *c, Node *node, Register spare, unsigned later)
{
    Reference reference = { .node = node, .object = NO_REGISTER, .key = NO_REGISTER };
    if (node->kind == NODE_IDENTIFIER) {
        if (node->flags & IS_DYNAMIC) {
            reference.object = new_register(c);
            find_holder(c, node, reference.object, NO_REGISTER);
        }
    } else if (node->kind == NODE_SUPER_MEMBER) {
        prepare_super(c, &reference, later);
    } else if (node->kind == NODE_CALL || node->kind == NODE_EVAL) {
        compile_effect(c, node);
        emit_throw(c, ERROR_REFERENCE, ascii_constant(c, "Invalid left-hand side in assignment"));
    } else {
        prepare_property(c, &reference, spare, later);
    }
    return reference;
}

/* The key in a register, also where it is a constant. */
static Register key_of(Compiler *c, const Reference *reference)
{
    if (reference->key != NO_REGISTER)
        return reference->key;
    if (!reference->field)
        return compile_value(c, reference->node->index);
    Register key = new_register(c);
    EMIT(c, OP_LOAD_CONSTANT, key, string_constant(c, reference->field));
    return key;
}

static uint32_t private_cache(Compiler *c, const Reference *reference)
{
    return new_cache(c, reference->node->index->name);
}

/* A method or accessor is found by its name alone, once the object has shown its class's brand. */
static void check_brand(Compiler *c, const Reference *reference)
{
    EMIT(c, OP_GET_PRIVATE, new_register(c), reference->object, reference->key, private_cache(c, reference));
    c->frame.top--;
}

static void load_private(Compiler *c, const Reference *reference, Register dest)
{
    const Node *node = reference->node;
    VariableKind kind = node->index->variable->kind;
    if (kind == VARIABLE_PRIVATE_FIELD) {
        EMIT(c, OP_GET_PRIVATE, dest, reference->object, reference->key, private_cache(c, reference));
        return;
    }
    check_brand(c, reference);
    if (kind == VARIABLE_PRIVATE_METHOD)
        compile_into(c, node->reader, dest);
    else if (node->reader)
        emit_call(c, dest, compile_value(c, node->reader), reference->object, NO_REGISTER);
    else
        emit_throw(c, ERROR_TYPE,
                   phrase_constant(c, "'", node->index->name, "' was defined without a getter"));
}

static void store_private(Compiler *c, const Reference *reference, Register value)
{
    const Node *node = reference->node;
    const Name *name = node->index->name;
    VariableKind kind = node->index->variable->kind;
    if (kind == VARIABLE_PRIVATE_FIELD) {
        EMIT(c, OP_SET_PRIVATE, reference->object, reference->key, value, private_cache(c, reference));
        return;
    }
    check_brand(c, reference);
    if (node->writer) {
        Register setter = compile_value(c, node->writer);
        emit_call(c, new_register(c), setter, reference->object, value);
    } else if (kind == VARIABLE_PRIVATE_METHOD) {
        emit_throw(c, ERROR_TYPE, phrase_constant(c, "Private method '", name, "' is not writable"));
    } else {
        emit_throw(c, ERROR_TYPE, phrase_constant(c, "'", name, "' was defined without a setter"));
    }
}

static bool is_property(const Node *node)
{
    return node->kind >= NODE_MEMBER && node->kind <= NODE_SUPER_MEMBER;
}

void load_reference(Compiler *c, const Reference *reference, Register dest)
{
    const Node *node = reference->node;
    Register top = c->frame.top;
    if (node->kind == NODE_IDENTIFIER)
        load_name(c, node, reference->object, dest, false);
    if (!is_property(node))
        return;
    locate(c, node->position, node->object);
    if (node->kind == NODE_PRIVATE_MEMBER)
        load_private(c, reference, dest);
    else if (node->kind == NODE_SUPER_MEMBER && reference->field)
        EMIT(c, OP_GET_SUPER_FIELD, dest, reference->object, new_cache(c, reference->field),
             reference->receiver);
    else if (node->kind == NODE_SUPER_MEMBER)
        EMIT(c, OP_GET_SUPER, dest, reference->object, reference->key, reference->receiver);
    else if (reference->field)
        emit_get_field(c, dest, reference->object, reference->field);
    else if (reference->key == NO_REGISTER)
        EMIT(c, OP_GET_ELEMENT_INT, dest, reference->object, (uint32_t)node->index->number);
    else
        EMIT(c, OP_GET_ELEMENT, dest, reference->object, reference->key);
    c->frame.top = top;
}

void store_reference(Compiler *c, const Reference *reference, Register value)
{
    const Node *node = reference->node;
    Register top = c->frame.top;
    if (node->kind == NODE_IDENTIFIER)
        store_name(c, node, reference->object, value);
    if (!is_property(node))
        return;
    locate(c, node->position, node->object);
    if (node->kind == NODE_PRIVATE_MEMBER)
        store_private(c, reference, value);
    else if (node->kind == NODE_SUPER_MEMBER)
        EMIT(c, OP_SET_SUPER, reference->object, key_of(c, reference), value, reference->receiver);
    else if (reference->field)
        emit_store_field(c, OP_SET_FIELD, OP_SET_ELEMENT, reference->object, reference->field, value);
    else
        EMIT(c, OP_SET_ELEMENT, reference->object, key_of(c, reference), value);
    c->frame.top = top;
}

bool is_primitive_expression(const Node *node)
{
    return node->kind <= NODE_BIGINT || node->kind == NODE_TEMPLATE || node->kind == NODE_BINARY ||
           node->kind == NODE_UNARY || node->kind == NODE_UPDATE;
}

/* Reads a target that is then written, and whose key must be converted only once. */
static Reference load_for_update(Compiler *c, Node *target, unsigned later, Register dest)
{
    Reference reference = prepare_reference(c, target, NO_REGISTER, later);
    if (reference.key == NO_REGISTER || target->kind == NODE_PRIVATE_MEMBER) {
        load_reference(c, &reference, dest);
        return reference;
    }
    Register given = reference.key;
    reference.key = scratch(c, given);
    locate(c, target->position, target->object);
    if (target->kind == NODE_INDEX) {
        EMIT(c, OP_GET_ELEMENT_TO_UPDATE, dest, reference.object, given, reference.key);
    } else {
        EMIT(c, OP_TO_PROPERTY_KEY, reference.key, given);
        load_reference(c, &reference, dest);
    }
    return reference;
}

static bool is_logical(TokenKind operation)
{
    return operation >= TOKEN_COALESCE && operation <= TOKEN_AND;
}

static void assign_register(Compiler *c, const Node *node, Register variable)
{
    Label end = {};
    if (is_logical(node->operation))
        emit_short_circuit(c, node->operation, variable, &end);
    if (node->operation == TOKEN_ASSIGN || is_logical(node->operation))
        compile_into(c, node->value, variable);
    else
        emit_operation(c, node, variable, compile_lasting(c, node->target, NO_REGISTER, node->value->flags),
                       node->value);
    bind_label(c, &end);
}

static Register assign_compound(Compiler *c, const Node *node, Register dest)
{
    Label end = {};
    Register result = scratch(c, dest);
    Reference reference = load_for_update(c, node->target, node->value->flags, result);
    if (is_logical(node->operation)) {
        emit_short_circuit(c, node->operation, result, &end);
        compile_into(c, node->value, result);
    } else {
        emit_operation(c, node, result, result, node->value);
    }
    store_reference(c, &reference, result);
    bind_label(c, &end);
    return result;
}

/* In strict code a global must exist before the value is evaluated, which could create it. */
static Register assign_strict_global(Compiler *c, const Node *node, Register dest)
{
    Label exists = {};
    Register found = new_register(c);
    EMIT(c, OP_HAS_GLOBAL, found, string_constant(c, node->target->name));
    Register value = compile_using(c, node->value, spare_of(c, dest));
    BRANCH(c, &exists, OP_JUMP_IF_TRUE, found);
    emit_not_defined(c, node->target);
    bind_label(c, &exists);
    store_name(c, node->target, NO_REGISTER, value);
    return value;
}

static Register assign_plain(Compiler *c, const Node *node, Register dest)
{
    Node *target = node->target;
    if (is_pattern(target)) {
        Register value = compile_lasting(c, node->value, spare_of(c, dest), target->flags);
        compile_target(c, target, value, false, node->value);
        return value;
    }
    if (target->kind == NODE_IDENTIFIER && !target->variable && is_strict_code(c) &&
        node->value->kind > NODE_REGEX)
        return assign_strict_global(c, node, dest);
    Reference reference = prepare_reference(c, target, NO_REGISTER, node->value->flags);
    Register value = compile_using(c, node->value, spare_of(c, dest));
    store_reference(c, &reference, value);
    return value;
}

/* `=` and `+=` on an accumulator, where they can be done in place. */
static bool try_accumulation(Compiler *c, const Node *node, Register dest)
{
    bool is_plain = node->operation == TOKEN_ASSIGN;
    Register text = is_plain || (node->flags & SPARES_TARGET) ? storage_of(c, node->target) : NO_REGISTER;
    if (text == NO_REGISTER || !is_accumulator(node->target->variable) || is_constant(node->target->variable))
        return false;
    if (is_plain) {
        compile_into(c, node->value, text);
    } else {
        Register value = compile_using(c, node->value, spare_of(c, dest));
        locate(c, node->position, NULL);
        EMIT(c, OP_ACCUMULATE, text, value);
    }
    if (dest != NO_REGISTER)
        EMIT(c, OP_SHARE, dest, text);
    return true;
}

void compile_assignment(Compiler *c, Node *node, Register dest)
{
    if (try_accumulation(c, node, dest))
        return;
    Register result = assignable_register_of(c, node->target);
    if (result != NO_REGISTER)
        assign_register(c, node, result);
    else
        result =
            node->operation == TOKEN_ASSIGN ? assign_plain(c, node, dest) : assign_compound(c, node, dest);
    emit_move(c, dest, result);
}

void compile_update(Compiler *c, Node *node, Register dest)
{
    Opcode opcode = node->operation == TOKEN_INCREMENT ? OP_INCREMENT : OP_DECREMENT;
    bool needs_old = dest != NO_REGISTER && !(node->flags & IS_PREFIX);
    Register old = needs_old ? scratch(c, dest) : NO_REGISTER;
    Register value = assignable_register_of(c, node->operand);
    Reference reference = {};
    if (value == NO_REGISTER) {
        value = needs_old ? new_register(c) : scratch(c, dest);
        reference = load_for_update(c, node->operand, 0, value);
    }
    locate(c, node->position, NULL);
    if (needs_old)
        EMIT(c, OP_TO_NUMERIC, old, value);
    EMIT(c, opcode, value, needs_old ? old : value);
    if (reference.node)
        store_reference(c, &reference, value);
    emit_move(c, dest, needs_old ? old : value);
}

void compile_delete(Compiler *c, Node *operand, Register dest)
{
    if (operand->kind == NODE_IDENTIFIER) {
        compile_delete_name(c, operand, dest);
    } else if (operand->kind == NODE_OPTIONAL_CHAIN) {
        Chain chain;
        begin_chain(c, &chain);
        compile_delete(c, operand->operand, dest);
        end_chain(c, &chain, OP_LOAD_TRUE, dest);
    } else if (operand->kind == NODE_SUPER_MEMBER) {
        prepare_reference(c, operand, NO_REGISTER, 0);
        locate(c, operand->position, NULL);
        emit_throw(c, ERROR_REFERENCE, ascii_constant(c, "Unsupported reference to 'super'"));
    } else if (is_property(operand)) {
        Reference reference = prepare_reference(c, operand, spare_of(c, dest), 0);
        Register key = key_of(c, &reference);
        locate(c, operand->position, operand->object);
        EMIT(c, OP_DELETE, dest, reference.object, key);
    } else {
        compile_effect(c, operand);
        EMIT(c, OP_LOAD_TRUE, dest);
    }
}
