/* Expressions: the ways in, and the kinds that need no file of their own. */
#include "compiler/emitter.h"

static void compile_conditional(Compiler *c, const Node *node, Register dest)
{
    Label otherwise = {};
    Label end = {};
    compile_branch(c, node->test, false, &otherwise);
    compile_into(c, node->then, dest);
    emit_jump(c, &end);
    bind_label(c, &otherwise);
    compile_into(c, node->otherwise, dest);
    bind_label(c, &end);
}

static void compile_sequence(Compiler *c, const Node *node, Register dest)
{
    Node *item = node->items;
    for (; item->next; item = item->next)
        compile_effect(c, item);
    compile_into(c, item, dest);
}

void begin_chain(Compiler *c, Chain *chain)
{
    *chain = (Chain){ .outer = c->frame.chain_end };
    c->frame.chain_end = &chain->short_circuit;
}

void end_chain(Compiler *c, Chain *chain, Opcode load, Register dest)
{
    Label end = {};
    c->frame.chain_end = chain->outer;
    emit_jump(c, &end);
    bind_label(c, &chain->short_circuit);
    EMIT(c, load, dest);
    bind_label(c, &end);
}

static void compile_optional_chain(Compiler *c, const Node *node, Register dest)
{
    Chain chain;
    begin_chain(c, &chain);
    compile_into(c, node->operand, dest);
    end_chain(c, &chain, OP_LOAD_UNDEFINED, dest);
}

static void compile_private_in(Compiler *c, const Node *node, Register dest)
{
    Register object = compile_using(c, node->right, spare_of(c, dest));
    Register name = compile_value(c, node->left);
    locate(c, node->position, NULL);
    EMIT(c, OP_HAS_PRIVATE, dest, object, name);
}

static void compile_import_call(Compiler *c, const Node *node, Register dest)
{
    Register specifier = new_registers(c, 2);
    compile_into(c, node->left, specifier);
    if (node->right)
        compile_into(c, node->right, specifier + 1);
    else
        EMIT(c, OP_LOAD_UNDEFINED, specifier + 1);
    locate(c, node->position, NULL);
    EMIT(c, OP_IMPORT, dest, specifier, specifier + 1);
}

static void compile_await(Compiler *c, const Node *node, Register dest)
{
    Register value = compile_using(c, node->operand, spare_of(c, dest));
    locate(c, node->position, NULL);
    emit_await(c, dest, value);
}

static void compile_member(Compiler *c, Node *node, Register dest)
{
    if (node->kind == NODE_MEMBER && node->property->word == WORD_LENGTH && !(node->flags & IS_OPTIONAL)) {
        Register object = compile_glimpse(c, node->object, spare_of(c, dest));
        locate(c, node->position, node->object);
        emit_get_field(c, dest, object, node->property);
        return;
    }
    Reference reference = prepare_reference(c, node, spare_of(c, dest), 0);
    load_reference(c, &reference, dest);
}

static void compile_expression(Compiler *c, Node *node, Register dest)
{
    static const Opcode loads[] = {
        [NODE_UNDEFINED] = OP_LOAD_UNDEFINED, [NODE_NULL] = OP_LOAD_NULL,  [NODE_TRUE] = OP_LOAD_TRUE,
        [NODE_FALSE] = OP_LOAD_FALSE,         [NODE_HOLE] = OP_LOAD_EMPTY,
    };
    switch (node->kind) {
    case NODE_NUMBER:
        compile_number(c, node->number, dest);
        break;
    case NODE_STRING:
        EMIT(c, OP_LOAD_CONSTANT, dest, string_constant(c, node->name));
        break;
    case NODE_BIGINT:
        compile_bigint(c, node->name, dest);
        break;
    case NODE_REGEX:
        compile_regex(c, node, dest);
        break;
    case NODE_TEMPLATE:
        compile_template(c, node, dest);
        break;
    case NODE_TEMPLATE_OBJECT:
        compile_template_object(c, node, dest);
        break;
    case NODE_IDENTIFIER:
    case NODE_HIDDEN:
        compile_name(c, node, dest, false);
        break;
    case NODE_ARRAY:
        compile_array(c, node->items, dest);
        break;
    case NODE_OBJECT:
        compile_object(c, node, dest);
        break;
    case NODE_FUNCTION:
        compile_closure(c, node->function, dest);
        break;
    case NODE_CLASS:
        compile_class(c, node, dest, NO_REGISTER);
        break;
    case NODE_UNARY:
        compile_unary(c, node, dest);
        break;
    case NODE_UPDATE:
        compile_update(c, node, dest);
        break;
    case NODE_BINARY:
        compile_binary(c, node, dest);
        break;
    case NODE_LOGICAL:
        compile_logical(c, node, dest);
        break;
    case NODE_PRIVATE_IN:
        compile_private_in(c, node, dest);
        break;
    case NODE_ASSIGN:
        compile_assignment(c, node, dest);
        break;
    case NODE_CONDITIONAL:
        compile_conditional(c, node, dest);
        break;
    case NODE_SEQUENCE:
        compile_sequence(c, node, dest);
        break;
    case NODE_MEMBER:
    case NODE_INDEX:
    case NODE_PRIVATE_MEMBER:
    case NODE_SUPER_MEMBER:
        compile_member(c, node, dest);
        break;
    case NODE_CALL:
    case NODE_EVAL:
        compile_call(c, node, dest);
        break;
    case NODE_NEW:
        compile_new(c, node, dest);
        break;
    case NODE_SUPER_CALL:
        compile_super_call(c, node, dest);
        break;
    case NODE_OPTIONAL_CHAIN:
        compile_optional_chain(c, node, dest);
        break;
    case NODE_AWAIT:
        compile_await(c, node, dest);
        break;
    case NODE_YIELD:
        compile_yield(c, node, dest);
        break;
    case NODE_YIELD_STAR:
        compile_yield_star(c, node, dest);
        break;
    case NODE_IMPORT_CALL:
        compile_import_call(c, node, dest);
        break;
    case NODE_IMPORT_META:
        EMIT(c, OP_IMPORT_META, dest);
        break;
    default:
        assert(node->kind < COUNT_OF(loads));
        EMIT(c, loads[node->kind], dest);
    }
}

void compile_into(Compiler *c, Node *node, Register dest)
{
    if (!descend_into(c, node))
        return;
    Register top = c->frame.top;
    compile_expression(c, node, dest);
    c->frame.top = top;
    meter_leave(c->meter);
}

static void compile_for_effect(Compiler *c, Node *node)
{
    Label end = {};
    Label otherwise = {};
    if (node->kind == NODE_ASSIGN) {
        compile_assignment(c, node, NO_REGISTER);
    } else if (node->kind == NODE_UPDATE) {
        compile_update(c, node, NO_REGISTER);
    } else if (node->kind == NODE_SEQUENCE) {
        for (Node *item = node->items; item; item = item->next)
            compile_effect(c, item);
    } else if (node->kind == NODE_LOGICAL && node->operation != TOKEN_COALESCE) {
        compile_branch(c, node->left, node->operation == TOKEN_OR, &end);
        compile_effect(c, node->right);
    } else if (node->kind == NODE_CONDITIONAL) {
        compile_branch(c, node->test, false, &otherwise);
        compile_effect(c, node->then);
        emit_jump(c, &end);
        bind_label(c, &otherwise);
        compile_effect(c, node->otherwise);
    } else if (node->kind > NODE_BIGINT) {
        compile_value(c, node);
    }
    bind_label(c, &end);
}

void compile_effect(Compiler *c, Node *node)
{
    if (!descend_into(c, node))
        return;
    Register top = c->frame.top;
    compile_for_effect(c, node);
    c->frame.top = top;
    meter_leave(c->meter);
}

/* The variable that holds the value of `x = y` or `++x` afterwards, or NO_REGISTER. */
static Register register_of_result(const Compiler *c, const Node *node)
{
    bool leaves_value = node->kind == NODE_ASSIGN || (node->kind == NODE_UPDATE && (node->flags & IS_PREFIX));
    return leaves_value ? assignable_register_of(c, node->target) : NO_REGISTER;
}

Register compile_using(Compiler *c, Node *node, Register spare)
{
    Register own = register_of(c, node);
    if (own != NO_REGISTER)
        return own;
    own = register_of_result(c, node);
    if (own != NO_REGISTER) {
        compile_effect(c, node);
        return own;
    }
    if (spare == NO_REGISTER)
        spare = new_register(c);
    compile_into(c, node, spare);
    return spare;
}

Register compile_glimpse(Compiler *c, Node *node, Register spare)
{
    Register own = storage_of(c, node);
    return own != NO_REGISTER ? own : compile_using(c, node, spare);
}

Register compile_lasting(Compiler *c, Node *node, Register spare, unsigned later)
{
    if (!(later & WRITES_VARIABLES) ||
        (register_of(c, node) != NO_REGISTER && !node->variable->is_assigned && !node->variable->is_checked))
        return compile_using(c, node, spare);
    if (spare == NO_REGISTER)
        spare = new_register(c);
    compile_into(c, node, spare);
    return spare;
}
