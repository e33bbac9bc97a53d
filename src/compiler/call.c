/* Calls. Each builds its frame at the top of the registers: the function, `this`, then the arguments. */
#include "compiler/emitter.h"

void emit_call(Compiler *c, Register dest, Register function, Register receiver, Register argument)
{
    Register top = c->frame.top;
    Register base = new_registers(c, 3);
    emit_move(c, base, function);
    emit_move(c, base + 1, receiver);
    if (argument != NO_REGISTER)
        emit_move(c, base + 2, argument);
    EMIT(c, OP_CALL_METHOD, dest, base, argument != NO_REGISTER);
    c->frame.top = top;
}

/* Spread arguments become one array. Returns how many registers were filled. */
static uint32_t compile_arguments(Compiler *c, const Node *call)
{
    if (call->flags & HAS_SPREAD) {
        Register array = new_register(c);
        if (call->arguments->kind == NODE_SPREAD && (call->arguments->flags & IS_SYNTHETIC))
            compile_into(c, call->arguments->operand, array);
        else
            compile_array(c, call->arguments, array);
        c->frame.top = array + 1;
        return 1;
    }
    uint32_t count = 0;
    for (Node *argument = call->arguments; argument; argument = argument->next, count++)
        compile_into(c, argument, new_register(c));
    return count;
}

static void compile_method_callee(Compiler *c, Node *callee, Register base)
{
    if (callee->kind == NODE_MEMBER && is_cacheable(c, callee->property)) {
        Reference reference = prepare_reference(c, callee, base, 0);
        locate(c, callee->position, callee->object);
        EMIT(c, OP_GET_METHOD, base, reference.object, new_cache(c, reference.field));
        return;
    }
    Reference reference = prepare_reference(c, callee, new_register(c), 0);
    load_reference(c, &reference, base);
    emit_move(c, base + 1, reference.receiver);
}

/* Loads the function into `base`, the top register. Says whether it also put a `this` after it. */
static bool compile_callee(Compiler *c, Node *callee, Register base)
{
    bool has_this = true;
    if (callee->kind >= NODE_MEMBER && callee->kind <= NODE_SUPER_MEMBER) {
        compile_method_callee(c, callee, base);
    } else if (callee->kind == NODE_OPTIONAL_CHAIN) {
        Chain chain;
        begin_chain(c, &chain);
        has_this = compile_callee(c, callee->operand, base);
        end_chain(c, &chain, OP_LOAD_UNDEFINED, base);
    } else if (callee->kind == NODE_IDENTIFIER && (callee->flags & IS_DYNAMIC)) {
        Register holder = new_registers(c, 2) + 1;
        find_holder(c, callee, holder, base + 1);
        load_name(c, callee, holder, base, false);
    } else {
        compile_into(c, callee, base);
        has_this = false;
    }
    c->frame.top = base;
    new_registers(c, 2);
    return has_this;
}

/* Runs the first argument as eval code, if the function is the real `eval`. */
static void compile_direct_eval(Compiler *c, const Node *node, Register base, Register dest, Label *end)
{
    Label ordinary = {};
    Label not_text = {};
    Register top = c->frame.top;
    Register source = new_registers(c, 2);
    BRANCH(c, &ordinary, OP_JUMP_IF_NOT_EVAL, base);
    if (node->flags & HAS_SPREAD)
        EMIT(c, OP_GET_ELEMENT_INT, source, base + 2, 0);
    else
        emit_move(c, source, base + 2);
    BRANCH(c, &not_text, OP_JUMP_IF_TYPEOF, source, TYPE_STRING, false);
    compile_eval_site(c, node->site, source + 1);
    locate(c, node->position, NULL);
    EMIT(c, OP_COMPILE_EVAL, source, source, source + 1);
    EMIT(c, OP_CALL, source, source, 0);
    bind_label(c, &not_text);
    emit_move(c, dest, source);
    emit_jump(c, end);
    bind_label(c, &ordinary);
    c->frame.top = top;
}

/* The register of a function that can stay where it is while the arguments are evaluated, or NO_REGISTER. */
static Register lasting_callee(const Compiler *c, const Node *node)
{
    Register callee = register_of(c, node->callee);
    if (callee == NO_REGISTER || node->kind == NODE_EVAL || (node->flags & (HAS_SPREAD | IS_OPTIONAL)))
        return NO_REGISTER;
    const Variable *variable = node->callee->variable;
    bool may_change = callee != REGISTER_CALLEE && (variable->is_assigned || variable->is_checked);
    return may_change && (node->flags & WRITES_VARIABLES) ? NO_REGISTER : callee;
}

void compile_call(Compiler *c, Node *node, Register dest)
{
    Label end = {};
    Register base = top_scratch(c, dest);
    Register callee = lasting_callee(c, node);
    if (callee != NO_REGISTER) {
        new_register(c);
        uint32_t count = compile_arguments(c, node);
        locate(c, node->position, node->callee);
        EMIT(c, OP_CALL_REGISTER, dest, base, count, callee);
        return;
    }
    bool has_this = compile_callee(c, node->callee, base);
    if (node->flags & IS_OPTIONAL)
        BRANCH(c, c->frame.chain_end, OP_JUMP_IF_NULLISH, base);
    if (!has_this && (node->flags & HAS_SPREAD))
        EMIT(c, OP_LOAD_UNDEFINED, base + 1);
    uint32_t count = compile_arguments(c, node);
    if (node->kind == NODE_EVAL && node->arguments)
        compile_direct_eval(c, node, base, dest, &end);
    bool is_spread = node->flags & HAS_SPREAD;
    Register last = count && !is_spread ? take_back_move(c, base + 1 + count) : NO_REGISTER;
    locate(c, node->position, node->callee);
    if (is_spread)
        EMIT(c, OP_CALL_SPREAD, dest, base);
    else if (last != NO_REGISTER)
        EMIT(c, has_this ? OP_CALL_METHOD_WITH_LAST : OP_CALL_WITH_LAST, dest, base, count, last);
    else
        EMIT(c, has_this ? OP_CALL_METHOD : OP_CALL, dest, base, count);
    bind_label(c, &end);
}

static void finish_construction(Compiler *c, const Node *node, Opcode opcode, Register dest, Register base)
{
    uint32_t count = compile_arguments(c, node);
    locate(c, node->position, node->kind == NODE_NEW ? node->callee : NULL);
    if (node->flags & HAS_SPREAD)
        EMIT(c, OP_NEW_SPREAD, dest, base);
    else
        EMIT(c, opcode, dest, base, count, construct_cache(c));
}

void compile_new(Compiler *c, Node *node, Register dest)
{
    Register base = top_scratch(c, dest);
    compile_into(c, node->callee, base);
    new_register(c);
    if (node->flags & HAS_SPREAD)
        emit_move(c, base + 1, base);
    finish_construction(c, node, OP_NEW, dest, base);
}

void compile_super_call(Compiler *c, Node *node, Register dest)
{
    Node *constructor = node->items;
    Node *new_target = constructor->next;
    const Variable *this_variable = new_target->next->variable;
    Node *fields = new_target->next->next;

    Register base = top_scratch(c, dest);
    EMIT(c, OP_GET_PROTOTYPE, base, compile_using(c, constructor, base));
    compile_into(c, new_target, new_register(c));
    finish_construction(c, node, OP_NEW_SUPER, base, base);
    c->frame.top = base + 2;

    Label first_call = {};
    BRANCH(c, &first_call, OP_JUMP_IF_EMPTY, read_variable(c, this_variable, base + 1), true);
    emit_throw(c, ERROR_REFERENCE, ascii_constant(c, "Super constructor may only be called once"));
    bind_label(c, &first_call);
    write_variable(c, this_variable, base);
    if (fields->variable)
        emit_initializer_call(c, fields->variable, base);
    emit_move(c, dest, base);
}

void emit_initializer_call(Compiler *c, const Variable *initializer, Register object)
{
    Register base = new_registers(c, 2);
    emit_move(c, base, read_variable(c, initializer, base));
    emit_move(c, base + 1, object);
    EMIT(c, OP_CALL_METHOD, base, base, 0);
    c->frame.top = base;
}
