/* Jumps out of statements, and what must run on the way: finalizers, closing iterators, disposal.
 *
 * A jump that leaves a protected region goes to a stub after it, one for each destination. The stub lies
 * outside the region's handler and those within it. It does the region's work, then jumps on in the same way.
 */
#include "compiler/emitter.h"

void begin_target(Compiler *c, Control *control, ControlKind kind, const Node *statement)
{
    *control = (Control){ .outer = c->frame.control, .kind = kind, .statement = statement };
    c->frame.control = control;
}

void end_target(Compiler *c, Control *control)
{
    c->frame.control = control->outer;
    bind_label(c, &control->label);
}

void begin_protection(Compiler *c, Control *control)
{
    begin_target(c, control, CONTROL_PROTECTED, NULL);
    control->value = new_registers(c, 2);
    control->selector = control->value + 1;
    control->start = here(c);
}

static Label *exit_label(Compiler *c, Control *region, Control *destination)
{
    Exit *exit = region->exits;
    for (; exit && exit->destination != destination; exit = exit->next)
        meter_spend(c->meter, FUEL_PER_STEP);
    if (!exit) {
        exit = ARENA_NEW(&c->tree->arena, Exit);
        *exit = (Exit){ .next = region->exits, .destination = destination };
        region->exits = exit;
    }
    return &exit->label;
}

/* The innermost protected region that lies within `destination`, or NULL. */
static Control *region_before(Compiler *c, const Control *destination)
{
    for (Control *control = c->frame.control; control != destination; control = control->outer) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (control->kind == CONTROL_PROTECTED)
            return control;
    }
    return NULL;
}

static Label *label_toward(Compiler *c, Control *destination)
{
    Control *region = region_before(c, destination);
    return region ? exit_label(c, region, destination) : &destination->label;
}

Label *label_of_jump(Compiler *c, const Node *node)
{
    ControlKind kind = node->kind == NODE_BREAK ? CONTROL_BREAK : CONTROL_CONTINUE;
    Control *control = c->frame.control;
    for (; control->kind != kind || control->statement != node->target; control = control->outer)
        meter_spend(c->meter, FUEL_PER_STEP);
    return label_toward(c, control);
}

static void move_or_clear(Compiler *c, Register dest, Register value)
{
    if (value == NO_REGISTER)
        EMIT(c, OP_LOAD_UNDEFINED, dest);
    else
        emit_move(c, dest, value);
}

void emit_final_return(Compiler *c, Register value)
{
    const Function *function = c->frame.function;
    bool is_async = function->is_async && !function->is_generator;
    if (value == NO_REGISTER && !is_async && !function->is_generator) {
        EMIT(c, OP_RETURN_UNDEFINED, 0);
        return;
    }
    if (value == NO_REGISTER) {
        value = new_register(c);
        EMIT(c, OP_LOAD_UNDEFINED, value);
    }
    EMIT(c, is_async ? OP_ASYNC_RETURN : OP_RETURN, value);
}

void emit_return(Compiler *c, Register value)
{
    Control *region = region_before(c, NULL);
    if (region) {
        move_or_clear(c, region->value, value);
        emit_jump(c, exit_label(c, region, NULL));
    } else if (c->frame.result != NO_REGISTER) {
        move_or_clear(c, c->frame.result, value);
        emit_jump(c, &c->frame.epilogue);
    } else {
        emit_final_return(c, value);
    }
}

static void go_on(Compiler *c, const Control *region, const Exit *exit)
{
    if (exit->destination)
        emit_jump(c, label_toward(c, exit->destination));
    else
        emit_return(c, region->value);
}

void end_iteration(Compiler *c, Control *control, Register iterator)
{
    Label after = {};
    uint32_t end = here(c);
    c->frame.control = control->outer;
    emit_jump(c, &after);
    bind_handler(c, control->start, end, control->value);
    EMIT(c, OP_ITERATOR_ABANDON, iterator);
    EMIT(c, OP_RETHROW, control->value);
    for (Exit *exit = control->exits; exit; exit = exit->next) {
        bind_label(c, &exit->label);
        EMIT(c, OP_ITERATOR_CLOSE, iterator);
        go_on(c, control, exit);
    }
    bind_label(c, &after);
}

void begin_finalizer(Compiler *c, Control *control)
{
    uint32_t end = here(c);
    c->frame.control = control->outer;
    if (!c->frame.is_unreachable)
        EMIT(c, OP_LOAD_INT, control->selector, SELECTOR_NORMAL);
    uint32_t selector = SELECTOR_FIRST_EXIT;
    for (Exit *exit = control->exits; exit; exit = exit->next) {
        emit_jump(c, &control->label);
        bind_label(c, &exit->label);
        EMIT(c, OP_LOAD_INT, control->selector, selector++);
    }
    emit_jump(c, &control->label);
    bind_handler(c, control->start, end, control->value);
    EMIT(c, OP_LOAD_INT, control->selector, SELECTOR_THROW);
    bind_label(c, &control->label);
}

void end_finalizer(Compiler *c, Control *control)
{
    Label normal = {};
    BRANCH(c, &normal, OP_JUMP_IF_STRICT_EQUAL_INT, control->selector, SELECTOR_NORMAL, true);
    uint32_t selector = SELECTOR_FIRST_EXIT;
    for (const Exit *exit = control->exits; exit; exit = exit->next) {
        Label other = {};
        BRANCH(c, &other, OP_JUMP_IF_STRICT_EQUAL_INT, control->selector, selector++, false);
        go_on(c, control, exit);
        bind_label(c, &other);
    }
    EMIT(c, OP_RETHROW, control->value);
    bind_label(c, &normal);
}

void begin_disposal(Compiler *c, Disposal *disposal, const Scope *scope)
{
    if (!scope || !scope->disposal)
        return;
    disposal->outer_resources = c->frame.resources;
    c->frame.resources = new_register(c);
    EMIT(c, OP_LOAD_UNDEFINED, c->frame.resources);
    begin_protection(c, &disposal->control);
}

/* The standard's bookkeeping: a null `await using` owes one await, unless a real one has happened. */
typedef struct AwaitDebt {
    Register is_owed, is_paid;
} AwaitDebt;

static void settle_debt(Compiler *c, AwaitDebt debt)
{
    Label settled = {};
    BRANCH(c, &settled, OP_JUMP_IF_FALSE, debt.is_owed);
    BRANCH(c, &settled, OP_JUMP_IF_TRUE, debt.is_paid);
    EMIT(c, OP_LOAD_UNDEFINED, debt.is_owed);
    emit_await(c, debt.is_owed, debt.is_owed);
    bind_label(c, &settled);
}

/* `resource` is the first of the three registers that POP_RESOURCE has filled. */
static void dispose_awaiting(Compiler *c, Register resource, AwaitDebt debt, Label *next)
{
    Label is_async = {};
    Label has_method = {};
    BRANCH(c, &is_async, OP_JUMP_IF_TRUE, resource + 2);
    settle_debt(c, debt);
    EMIT(c, OP_CALL_METHOD, resource, resource, 0);
    emit_jump(c, next);
    bind_label(c, &is_async);
    BRANCH(c, &has_method, OP_JUMP_IF_NOT_UNDEFINED, resource);
    EMIT(c, OP_LOAD_TRUE, debt.is_owed);
    emit_jump(c, next);
    bind_label(c, &has_method);
    EMIT(c, OP_CALL_METHOD, resource, resource, 0);
    EMIT(c, OP_LOAD_TRUE, debt.is_paid);
    emit_await(c, resource, resource);
}

static void dispose_resources(Compiler *c, Register error, bool may_await)
{
    Label next = {};
    Label done = {};
    Register flags = new_registers(c, 2);
    AwaitDebt debt = { flags, flags + 1 };
    Register resource = new_registers(c, 3);
    EMIT(c, OP_LOAD_FALSE, debt.is_owed);
    EMIT(c, OP_LOAD_FALSE, debt.is_paid);
    bind_entry(c, &next);
    BRANCH(c, &done, OP_POP_RESOURCE, c->frame.resources, resource);
    uint32_t start = here(c);
    if (may_await)
        dispose_awaiting(c, resource, debt, &next);
    else
        EMIT(c, OP_CALL_METHOD, resource, resource, 0);
    emit_jump(c, &next);
    bind_handler(c, start, here(c), resource);
    EMIT(c, OP_SUPPRESS_ERROR, error, resource);
    emit_jump(c, &next);
    bind_label(c, &done);
    if (may_await)
        settle_debt(c, debt);
}

void end_disposal(Compiler *c, Disposal *disposal, const Scope *scope)
{
    if (!scope || !scope->disposal)
        return;
    Control *control = &disposal->control;
    Label not_thrown = {};
    Label no_error = {};
    begin_finalizer(c, control);
    Register error = new_register(c);
    EMIT(c, OP_LOAD_EMPTY, error);
    BRANCH(c, &not_thrown, OP_JUMP_IF_STRICT_EQUAL_INT, control->selector, SELECTOR_THROW, false);
    emit_move(c, error, control->value);
    bind_label(c, &not_thrown);
    dispose_resources(c, error, scope->disposal == VARIABLE_AWAIT_USING);
    BRANCH(c, &no_error, OP_JUMP_IF_EMPTY, error, true);
    EMIT(c, OP_RETHROW, error);
    bind_label(c, &no_error);
    end_finalizer(c, control);
    c->frame.resources = disposal->outer_resources;
}
