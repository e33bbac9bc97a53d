/* The code outside all functions: what it declares beyond itself, and what it gives back. */
#include "compiler/emitter.h"

static bool is_body(const Compiler *c)
{
    return c->tree->grammar == GRAMMAR_ASYNC_BODY;
}

static void declare_global(Compiler *c, const Variable *variable, Register value, unsigned declaration)
{
    bool is_deletable = c->tree->grammar == GRAMMAR_EVAL && declaration >= GLOBAL_VAR &&
                        declaration != GLOBAL_SET_BLOCK_FUNCTION;
    locate(c, variable->position, NULL);
    EMIT(c, OP_DECLARE_GLOBAL, value, string_constant(c, variable->name),
         declaration | (is_deletable ? GLOBAL_DELETABLE : 0));
}

void store_outer_var(Compiler *c, const Variable *variable, Register value, GlobalDeclaration declaration)
{
    const Variable *home = variable->alias;
    if (variable->is_dropped)
        return;
    if (!home)
        declare_global(c, variable, value, declaration);
    else if (home->kind == VARIABLE_VAR_OBJECT)
        emit_define_field(c, read_variable(c, home, new_register(c)), variable->name, value);
    else
        write_variable(c, home, value);
}

static bool is_on_global_object(const Variable *variable)
{
    return variable->is_global && !variable->is_dropped && !variable->alias;
}

static void check_globals(Compiler *c, const Scope *scope)
{
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (is_on_global_object(variable) && variable->kind != VARIABLE_BLOCK_VAR)
            declare_global(c, variable, REGISTER_THIS,
                           variable->kind == VARIABLE_FUNCTION ? GLOBAL_CHECK_FUNCTION
                           : has_dead_zone(variable)           ? GLOBAL_CHECK_LEXICAL
                                                               : GLOBAL_CHECK_VAR);
    }
}

/* Adds a `var` of eval code to its caller's object, unless it is there already. */
static void declare_in_caller(Compiler *c, const Variable *variable)
{
    Label present = {};
    Register spare = new_registers(c, 2);
    Register object = read_variable(c, variable->alias, spare);
    BRANCH(c, &present, OP_JUMP_IF_SCOPE_HAS, object, string_constant(c, variable->name));
    EMIT(c, OP_LOAD_UNDEFINED, spare + 1);
    emit_define_field(c, object, variable->name, spare + 1);
    bind_label(c, &present);
    c->frame.top = spare;
}

static void declare_globals(Compiler *c, const Scope *scope)
{
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (!variable->is_global || variable->is_dropped || variable->kind == VARIABLE_FUNCTION)
            continue;
        if (!variable->alias)
            declare_global(c, variable, REGISTER_THIS,
                           is_constant(variable)                  ? GLOBAL_CONST
                           : has_dead_zone(variable)              ? GLOBAL_LET
                           : variable->kind == VARIABLE_BLOCK_VAR ? GLOBAL_BLOCK_FUNCTION
                                                                  : GLOBAL_VAR);
        else if (variable->alias->kind == VARIABLE_VAR_OBJECT)
            declare_in_caller(c, variable);
    }
}

static bool is_named(const Variable *variable, Text text)
{
    const Name *name = variable->name;
    return name && !name->wide && name->length == text.length &&
           memcmp(name->data, text.data, text.length) == 0;
}

void note_main(Compiler *c, const Variable *variable)
{
    if (!is_body(c) || variable->scope != &c->tree->top->body_scope || !is_named(variable, TEXT("main")))
        return;
    EMIT(c, OP_DECLARE_MAIN, read_variable(c, variable, new_register(c)));
    c->frame.top--;
}

/* Whether a statement replaces the completion value of all those before it. */
static bool always_completes(const Node *node)
{
    return node->kind == NODE_EXPRESSION ? !(node->flags & IS_SYNTHETIC)
                                         : node->kind >= NODE_IF && node->kind != NODE_LABELED;
}

/* Keeping a completion value slows a loop down, so it starts only where it can matter. */
static void compile_with_completion(Compiler *c, Node *statements, Register completion)
{
    const Node *last = NULL;
    for (const Node *node = statements; node; node = node->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (always_completes(node))
            last = node;
    }
    c->frame.completion = last ? NO_REGISTER : completion;
    clear_completion(c);
    for (Node *node = statements; node; node = node->next) {
        if (node == last)
            c->frame.completion = completion;
        compile_statement(c, node);
    }
}

/* The variable whose value stands in for the completion value of an async body, or NULL. */
static const Variable *find_result_variable(const Tree *tree)
{
    for (const Link *link = tree->exports; link; link = link->next) {
        if (link->variable && link->exported->word == WORD_DEFAULT)
            return link->variable;
    }
    const Node *only = tree->top->body;
    return only && !only->next && only->kind == NODE_FUNCTION_DECLARATION ? only->target->variable : NULL;
}

static Variable *find_output(Compiler *c, const Scope *scope)
{
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (is_named(variable, TEXT("output")))
            return variable;
    }
    return NULL;
}

static void return_output(Compiler *c, const Variable *output)
{
    Label absent = {};
    Register value = new_register(c);
    EMIT(c, OP_LOAD_UNDEFINED, c->frame.result);
    bind_label(c, &c->frame.epilogue);
    if (output) {
        value = read_variable(c, output, value);
        BRANCH(c, &absent, OP_JUMP_IF_EMPTY, value, true);
    } else {
        EMIT(c, OP_GET_GLOBAL_OR_UNDEFINED, value, new_cache(c, ascii_name(c, "output")));
    }
    BRANCH(c, &absent, OP_JUMP_IF_UNDEFINED, value);
    emit_final_return(c, value);
    bind_label(c, &absent);
    emit_final_return(c, c->frame.result);
}

static void open_top_scope(Compiler *c, const Scope *scope)
{
    if (c->tree->grammar == GRAMMAR_MODULE)
        c->module = describe_module(c);
    check_globals(c, scope);
    allocate_scope(c, scope);
    initialize_scope(c, scope);
    if (c->tree->requests)
        compile_imports(c);
    hoist_functions(c, scope);
    declare_globals(c, scope);
    if (c->tree->grammar == GRAMMAR_MODULE)
        EMIT(c, OP_START_MODULE, c->frame.top);
}

void compile_top_level(Compiler *c, Function *top)
{
    CompileGoal goal = c->options->goal;
    const Scope *scope = &top->body_scope;
    Variable *output = goal == COMPILE_OUTPUT_BODY ? find_output(c, scope) : NULL;
    const Variable *result = goal == COMPILE_BODY ? find_result_variable(c->tree) : NULL;
    bool has_completion = goal == COMPILE_SCRIPT || goal == COMPILE_EVAL || (goal == COMPILE_BODY && !result);
    Register value = new_register(c);
    if (goal == COMPILE_OUTPUT_BODY)
        c->frame.result = value;
    /* An early `return` may read it. */
    if (output)
        output->is_checked = true;
    open_top_scope(c, scope);

    Disposal disposal;
    begin_disposal(c, &disposal, scope);
    if (has_completion)
        compile_with_completion(c, top->body, value);
    else
        compile_statements(c, top->body);
    end_disposal(c, &disposal, scope);
    if (goal == COMPILE_OUTPUT_BODY)
        return_output(c, output);
    else if (!c->frame.is_unreachable)
        emit_final_return(c, result ? read_variable(c, result, value) : has_completion ? value : NO_REGISTER);
}
