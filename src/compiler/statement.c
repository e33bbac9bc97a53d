/* Statements, but for loops. */
#include "compiler/emitter.h"

void clear_completion(Compiler *c)
{
    if (c->frame.completion != NO_REGISTER)
        EMIT(c, OP_LOAD_UNDEFINED, c->frame.completion);
}

void compile_statements(Compiler *c, Node *first)
{
    for (Node *node = first; node; node = node->next)
        compile_statement(c, node);
}

static void compile_block(Compiler *c, const Node *node)
{
    Disposal disposal;
    open_scope(c, node->scope);
    begin_disposal(c, &disposal, node->scope);
    compile_statements(c, node->items);
    end_disposal(c, &disposal, node->scope);
}

/* The `break` or `continue` that is all of a statement, or NULL. */
static const Node *as_lone_jump(const Node *node)
{
    if (node->kind == NODE_BLOCK && node->items && !node->items->next)
        node = node->items;
    return node->kind == NODE_BREAK || node->kind == NODE_CONTINUE ? node : NULL;
}

static void compile_if(Compiler *c, Node *node)
{
    Label end = {};
    clear_completion(c);
    for (; node && node->kind == NODE_IF; node = node->otherwise) {
        const Node *jump = as_lone_jump(node->then);
        if (jump) {
            compile_branch(c, node->test, true, label_of_jump(c, jump));
            continue;
        }
        Label otherwise = {};
        compile_branch(c, node->test, false, &otherwise);
        compile_statement(c, node->then);
        if (node->otherwise)
            emit_jump(c, &end);
        bind_label(c, &otherwise);
    }
    if (node)
        compile_statement(c, node);
    bind_label(c, &end);
}

/* The integers that a jump table covers. */
typedef struct Table {
    int32_t lowest;
    uint32_t size; /* 0 if the cases don't suit a table */
    uint32_t start;
} Table;

static Table plan_table(Compiler *c, const Node *clauses)
{
    enum {
        FEWEST_CASES = 4,
        SLOTS_PER_CASE = 16,
        SPARE_SLOTS = 256
    };
    int64_t lowest = INT32_MAX;
    int64_t highest = INT32_MIN;
    int64_t count = 0;
    for (const Node *clause = clauses; clause; clause = clause->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        int32_t value;
        if (!clause->test)
            continue;
        if (!is_int_literal(clause->test, &value))
            return (Table){};
        lowest = MIN(lowest, value);
        highest = MAX(highest, value);
        count++;
    }
    int64_t size = highest - lowest + 1;
    if (count < FEWEST_CASES || size > MIN(count * SLOTS_PER_CASE + SPARE_SLOTS, UINT16_MAX))
        return (Table){};
    return (Table){ (int32_t)lowest, (uint32_t)size, here(c) };
}

/* Points each slot at its first clause, or else at the instruction after the table. */
static void fill_table(Compiler *c, Table table, const Node *clauses, const Label *labels)
{
    uint32_t first_slot = table.start + LENGTH_SWITCH;
    bool *is_taken = arena_allocate(&c->tree->arena, table.size);
    for (uint32_t slot = 0; slot < table.size; slot++)
        patch_offset(c, first_slot + slot * WORDS_TARGET,
                     (int32_t)(LENGTH_SWITCH + table.size * WORDS_TARGET));
    for (const Node *clause = clauses; clause; clause = clause->next, labels++) {
        uint32_t slot = clause->test ? (uint32_t)(clause->test->number - table.lowest) : 0;
        if (clause->test && !is_taken[slot]) {
            patch_offset(c, first_slot + slot * WORDS_TARGET, (int32_t)(labels->target - 1 - table.start));
            is_taken[slot] = true;
        }
    }
}

static void compile_switch(Compiler *c, const Node *node)
{
    Control exit;
    size_t count = 0;
    unsigned later = 0;
    for (const Node *clause = node->body; clause; clause = clause->next, count++)
        later |= clause->test ? clause->test->flags : 0;
    Label *labels = arena_allocate(&c->tree->arena, count * sizeof(Label));
    Register subject = compile_lasting(c, node->subject, NO_REGISTER, later);
    open_scope(c, node->scope);
    clear_completion(c);
    begin_target(c, &exit, CONTROL_BREAK, node);

    Table table = plan_table(c, node->body);
    if (table.size) {
        EMIT(c, OP_SWITCH, subject, (uint32_t)table.lowest, table.size);
        buffer_extend(&c->code, (size_t)table.size * WORDS_TARGET * sizeof(Word));
    }
    Label *fallback = &exit.label;
    Label *label = labels;
    for (const Node *clause = node->body; clause; clause = clause->next, label++) {
        if (!clause->test)
            fallback = label;
        else if (!table.size)
            branch_if_same(c, subject, clause->test, true, label);
    }
    emit_jump(c, fallback);
    label = labels;
    for (const Node *clause = node->body; clause; clause = clause->next, label++) {
        bind_entry(c, label);
        compile_statements(c, clause->body);
    }
    if (table.size)
        fill_table(c, table, node->body, labels);
    end_target(c, &exit);
}

static void compile_try_catch(Compiler *c, const Node *node)
{
    Label end = {};
    const Node *handler = node->handler;
    uint32_t start = here(c);
    compile_statement(c, node->block);
    if (!handler)
        return;
    uint32_t protected_end = here(c);
    emit_jump(c, &end);
    Register top = c->frame.top;
    Register exception = new_register(c);
    bind_handler(c, start, protected_end, exception);
    open_scope(c, handler->scope);
    if (handler->target)
        compile_target(c, handler->target, exception, true, NULL);
    clear_completion(c);
    compile_statement(c, handler->body);
    bind_label(c, &end);
    c->frame.top = top;
}

static void compile_try(Compiler *c, const Node *node)
{
    Control control;
    clear_completion(c);
    if (!node->finalizer) {
        compile_try_catch(c, node);
        return;
    }
    begin_protection(c, &control);
    compile_try_catch(c, node);
    begin_finalizer(c, &control);
    /* The finalizer's own completion value counts only if it jumps away. */
    Register completion = c->frame.completion;
    Register saved = completion == NO_REGISTER ? NO_REGISTER : new_register(c);
    emit_move(c, saved, completion);
    clear_completion(c);
    compile_statement(c, node->finalizer);
    emit_move(c, completion, saved);
    end_finalizer(c, &control);
}

static void compile_with(Compiler *c, const Node *node)
{
    Register object = new_register(c);
    Register subject = compile_using(c, node->subject, object);
    locate(c, node->position, NULL);
    EMIT(c, OP_TO_OBJECT, object, subject);
    open_scope(c, node->scope);
    initialize_variable(c, node->scope->object, object);
    clear_completion(c);
    compile_statement(c, node->body);
}

static void compile_labeled(Compiler *c, const Node *node)
{
    Control exit;
    begin_target(c, &exit, CONTROL_BREAK, node);
    compile_statement(c, node->block);
    end_target(c, &exit);
}

/* Each branch of a conditional, or of `a < b && c`, returns by itself, which saves a move and a jump. */
static void compile_return(Compiler *c, Node *operand)
{
    const Function *function = c->frame.function;
    if (!operand) {
        emit_return(c, NO_REGISTER);
        return;
    }
    if (!descend_into(c, operand))
        return;
    Register top = c->frame.top;
    if (operand->kind == NODE_CONDITIONAL) {
        Label otherwise = {};
        compile_branch(c, operand->test, false, &otherwise);
        compile_return(c, operand->then);
        bind_label(c, &otherwise);
        compile_return(c, operand->otherwise);
    } else if (starts_with_tests(c, operand) && !(function->is_async && function->is_generator)) {
        Label settled = {};
        bool outcome = operand->operation == TOKEN_OR;
        compile_branch(c, operand->left, outcome, &settled);
        compile_return(c, operand->right);
        bind_label(c, &settled);
        EMIT(c, outcome ? OP_LOAD_TRUE : OP_LOAD_FALSE, new_register(c));
        emit_return(c, top);
    } else if (function->is_async && function->is_generator) {
        Register value = new_register(c);
        emit_await(c, value, compile_using(c, operand, value));
        emit_return(c, value);
    } else {
        emit_return(c, compile_value(c, operand));
    }
    c->frame.top = top;
    meter_leave(c->meter);
}

static void compile_throw(Compiler *c, const Node *node)
{
    Register value = compile_value(c, node->operand);
    locate(c, node->position, NULL);
    EMIT(c, OP_THROW, value);
}

/* Annex B: passing a function's declaration in a block copies it to its `var`. */
static void compile_block_function(Compiler *c, const Node *node)
{
    const Variable *variable = node->var_target->variable;
    Register function = read_variable(c, node->target->variable, new_register(c));
    if (variable->is_global)
        store_outer_var(c, variable, function, GLOBAL_SET_BLOCK_FUNCTION);
    else
        write_variable(c, variable, function);
}

static void dispatch_statement(Compiler *c, Node *node)
{
    switch (node->kind) {
    case NODE_EXPRESSION:
        if (c->frame.completion == NO_REGISTER || (node->flags & IS_SYNTHETIC))
            compile_effect(c, node->operand);
        else
            compile_into(c, node->operand, c->frame.completion);
        break;
    case NODE_DECLARATION:
        compile_declaration(c, node);
        break;
    case NODE_FUNCTION_DECLARATION:
        if (node->var_target)
            compile_block_function(c, node);
        break;
    case NODE_FIELD:
        compile_field(c, node);
        break;
    case NODE_BLOCK:
        compile_block(c, node);
        break;
    case NODE_IF:
        compile_if(c, node);
        break;
    case NODE_FOR:
        compile_for(c, node);
        break;
    case NODE_DO_WHILE:
        compile_do_while(c, node);
        break;
    case NODE_FOR_IN:
    case NODE_FOR_OF:
        compile_for_each(c, node);
        break;
    case NODE_SWITCH:
        compile_switch(c, node);
        break;
    case NODE_TRY:
        compile_try(c, node);
        break;
    case NODE_WITH:
        compile_with(c, node);
        break;
    case NODE_LABELED:
        compile_labeled(c, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        emit_jump(c, label_of_jump(c, node));
        break;
    case NODE_RETURN:
        compile_return(c, node->operand);
        break;
    case NODE_THROW:
        compile_throw(c, node);
        break;
    default:
        assert(node->kind == NODE_EMPTY);
    }
}

void compile_statement(Compiler *c, Node *node)
{
    if (!descend_into(c, node))
        return;
    Register top = c->frame.top;
    Register first_temporary = c->frame.first_temporary;
    c->frame.first_temporary = top;
    dispatch_statement(c, node);
    c->frame.top = top;
    c->frame.first_temporary = first_temporary;
    meter_leave(c->meter);
}
