/* Loops. The test comes last, so that a turn takes one jump. */
#include "compiler/emitter.h"

static void compile_loop_body(Compiler *c, const Node *loop)
{
    Control next;
    begin_target(c, &next, CONTROL_CONTINUE, loop);
    compile_statement(c, loop->body);
    end_target(c, &next);
}

/* Whether an expression may be compiled twice: it is short, and holds no function. */
static bool is_short(const Node *node, int depth)
{
    if (node->kind == NODE_BINARY && depth > 0)
        return is_short(node->left, depth - 1) && is_short(node->right, depth - 1);
    if (node->kind == NODE_MEMBER && depth > 0)
        return is_short(node->object, depth - 1);
    return node->kind <= NODE_STRING || node->kind == NODE_IDENTIFIER || node->kind == NODE_HIDDEN;
}

void compile_for(Compiler *c, const Node *node)
{
    Control exit;
    Disposal disposal;
    Label body = {};
    Label test = {};
    open_scope(c, node->scope);
    begin_disposal(c, &disposal, node->scope);
    if (node->head)
        compile_statement(c, node->head);
    renew_scope(c, node->scope);
    clear_completion(c);
    begin_target(c, &exit, CONTROL_BREAK, node);
    if (node->test && is_short(node->test, 3))
        compile_branch(c, node->test, false, &exit.label);
    else if (node->test)
        emit_jump(c, &test);
    bind_entry(c, &body);
    compile_loop_body(c, node);
    renew_scope(c, node->scope);
    if (node->update)
        compile_effect(c, node->update);
    bind_label(c, &test);
    locate(c, node->position, NULL);
    if (node->test)
        compile_branch(c, node->test, true, &body);
    else
        emit_jump(c, &body);
    end_target(c, &exit);
    end_disposal(c, &disposal, node->scope);
}

void compile_do_while(Compiler *c, const Node *node)
{
    Control exit;
    Label body = {};
    clear_completion(c);
    begin_target(c, &exit, CONTROL_BREAK, node);
    bind_entry(c, &body);
    compile_loop_body(c, node);
    locate(c, node->position, NULL);
    compile_branch(c, node->test, true, &body);
    end_target(c, &exit);
}

static bool declares(const Node *loop)
{
    return loop->head->kind == NODE_DECLARATION;
}

static Node *target_of(const Node *loop)
{
    return declares(loop) ? loop->head->items->target : loop->head;
}

/* Where each value goes first: the loop's variable if it is in a register, else a new one. */
static Register value_register(Compiler *c, const Node *loop)
{
    const Node *target = target_of(loop);
    Register own = loop->scope ? register_of(c, target) : assignable_register_of(c, target);
    return own == NO_REGISTER || (loop->scope && target->variable->is_checked) ? new_register(c) : own;
}

static void compile_turn(Compiler *c, const Node *loop, Register value)
{
    Disposal disposal;
    Register top = c->frame.top;
    bool initializes = declares(loop) && loop->head->operation != VARIABLE_VAR;
    if (loop->scope)
        initialize_scope(c, loop->scope);
    begin_disposal(c, &disposal, loop->scope);
    if (initializes)
        add_resource(c, loop->head, value);
    compile_target(c, target_of(loop), value, initializes, NULL);
    compile_loop_body(c, loop);
    end_disposal(c, &disposal, loop->scope);
    c->frame.top = top;
}

static void compile_iteration(Compiler *c, const Node *loop, Register iterator)
{
    Control control;
    Label body = {};
    Label next = {};
    Register value = value_register(c, loop);
    if (loop->kind == NODE_FOR_OF)
        begin_protection(c, &control);
    emit_jump(c, &next);
    bind_entry(c, &body);
    compile_turn(c, loop, value);
    bind_label(c, &next);
    locate(c, loop->position, NULL);
    BRANCH(c, &body, OP_FOR_NEXT, value, iterator);
    if (loop->kind == NODE_FOR_OF)
        end_iteration(c, &control, iterator);
}

static void compile_async_iteration(Compiler *c, const Node *loop, Register iterator, Label *done)
{
    Control control;
    Label next = {};
    Label closed = {};
    Register value = new_register(c);
    bind_entry(c, &next);
    locate(c, loop->position, NULL);
    emit_call(c, value, iterator + 1, iterator, NO_REGISTER);
    branch_if_done(c, value, true, true, done);
    emit_get_field(c, value, value, ascii_name(c, "value"));
    begin_protection(c, &control);
    compile_turn(c, loop, value);
    emit_jump(c, &next);

    /* An exception from closing the iterator gives way to one from the body. */
    begin_finalizer(c, &control);
    uint32_t start = here(c);
    locate(c, loop->position, NULL);
    emit_close_iterator(c, iterator, true);
    emit_jump(c, &closed);
    bind_handler(c, start, here(c), value);
    BRANCH(c, &closed, OP_JUMP_IF_STRICT_EQUAL_INT, control.selector, SELECTOR_THROW, true);
    EMIT(c, OP_RETHROW, value);
    bind_label(c, &closed);
    end_finalizer(c, &control);
}

static bool is_used_early(const Scope *scope)
{
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        if (variable->is_checked)
            return true;
    }
    return false;
}

void compile_for_each(Compiler *c, const Node *node)
{
    Control exit;
    if (declares(node) && node->head->items->value)
        compile_declaration(c, node->head);
    if (node->scope)
        allocate_scope(c, node->scope);
    /* The subject sees the loop's variables in their dead zone. */
    if (node->scope && is_used_early(node->scope))
        initialize_scope(c, node->scope);
    Register iterator = new_register(c);
    Register subject = compile_using(c, node->subject, iterator);
    new_register(c);
    clear_completion(c);
    locate(c, node->subject->position, node->subject);
    begin_target(c, &exit, CONTROL_BREAK, node);
    if (node->flags & IS_AWAITED) {
        EMIT(c, OP_GET_ITERATOR, iterator, subject, true);
        compile_async_iteration(c, node, iterator, &exit.label);
    } else {
        EMIT(c, node->kind == NODE_FOR_IN ? OP_ITERATE_KEYS : OP_ITERATE, iterator, subject);
        compile_iteration(c, node, iterator);
    }
    end_target(c, &exit);
}
