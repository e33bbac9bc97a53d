/* Scopes and the names in them.
 *
 * A variable's `location` is a register, or CAPTURE_INHERITED plus the number of a capture. Either holds
 * the value itself or, if is_boxed(), its box.
 */
#include "compiler/emitter.h"

static bool is_in_capture(const Variable *variable)
{
    return variable->location & CAPTURE_INHERITED;
}

static uint32_t capture_of(const Variable *variable)
{
    return variable->location & ~CAPTURE_INHERITED;
}

static bool needs_storage(const Variable *variable)
{
    return !variable->is_global && !variable->is_placed && variable->kind != VARIABLE_ALIAS;
}

/* Nothing uses such a variable before its declaration, which can thus make the box. */
static bool is_boxed_late(const Variable *variable)
{
    bool is_declared_once = variable->kind == VARIABLE_LET || variable->kind == VARIABLE_CATCH ||
                            variable->kind == VARIABLE_PARAMETER;
    return is_declared_once && !variable->is_checked && !variable->is_exported &&
           (variable->kind != VARIABLE_PARAMETER || variable->is_placed);
}

static bool starts_undefined(const Variable *variable)
{
    return variable->kind == VARIABLE_VAR || variable->kind == VARIABLE_BLOCK_VAR ||
           variable->kind == VARIABLE_MERGED;
}

static bool needs_undefined(const Variable *variable)
{
    return starts_undefined(variable) && !variable->copies_parameter &&
           (variable->is_checked || is_boxed(variable));
}

static void fill_undefined(Compiler *c, Register first, Register end)
{
    if (end == first + 1)
        EMIT(c, OP_LOAD_UNDEFINED, first);
    else if (end > first)
        EMIT(c, OP_FILL_UNDEFINED, first, end - first);
}

/* One instruction clears all the `var`s that need it, and what lies between them. */
void allocate_scope(Compiler *c, const Scope *scope)
{
    Register first = 0;
    Register end = 0;
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (!needs_storage(variable))
            continue;
        uint32_t box_number = variable->location;
        variable->location = new_register(c);
        if (variable->is_exported) {
            fill_undefined(c, first, end);
            first = end = 0;
            EMIT(c, OP_EXPORTED_BINDING, variable->location, box_number);
        } else if (needs_undefined(variable)) {
            first = first ? first : variable->location;
            end = variable->location + 1;
        }
    }
    fill_undefined(c, first, end);
    c->frame.first_temporary = c->frame.top;
}

static void create_variable(Compiler *c, Variable *variable)
{
    Register location = variable->location;
    Register spare = new_register(c);
    if (variable->kind == VARIABLE_VAR_OBJECT) {
        EMIT(c, OP_NEW_OBJECT, location, 0);
        EMIT(c, OP_LOAD_NULL, spare);
        EMIT(c, OP_SET_PROTOTYPE, location, spare);
    } else if (variable->copies_parameter) {
        emit_move(c, location, read_variable(c, variable->shadowed, location));
    } else if (variable->is_exported && starts_undefined(variable)) {
        EMIT(c, OP_LOAD_UNDEFINED, spare);
        EMIT(c, OP_SET_BOX, location, spare);
    } else if (starts_undefined(variable) || variable->is_exported || variable->kind == VARIABLE_IMPORT) {
        /* allocate_scope() has cleared the first kind, and the module's linking gives the others their boxes.
         */
    } else if (is_boxed(variable) ? !is_boxed_late(variable) : variable->is_checked) {
        EMIT(c, is_boxed(variable) ? OP_NEW_EMPTY_BOX : OP_LOAD_EMPTY, location);
    }
    bool has_value = variable->kind == VARIABLE_VAR_OBJECT || variable->copies_parameter ||
                     (starts_undefined(variable) && !variable->is_exported);
    if (has_value && is_boxed(variable))
        EMIT(c, OP_NEW_BOX, location, location);
    c->frame.top = spare;
}

void initialize_scope(Compiler *c, const Scope *scope)
{
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (needs_storage(variable))
            create_variable(c, variable);
    }
}

void hoist_functions(Compiler *c, const Scope *scope)
{
    for (const Node *node = scope->functions; node; node = node->next_hoisted) {
        Variable *variable = node->target->variable;
        Register top = c->frame.top;
        Register closure = variable->is_global || is_boxed(variable) ? new_register(c) : variable->location;
        compile_into(c, node->value, closure);
        if (variable->is_global)
            store_outer_var(c, variable, closure, GLOBAL_FUNCTION);
        else
            write_variable(c, variable, closure);
        note_main(c, variable);
        c->frame.top = top;
    }
}

void open_scope(Compiler *c, const Scope *scope)
{
    if (!scope)
        return;
    allocate_scope(c, scope);
    initialize_scope(c, scope);
    hoist_functions(c, scope);
}

void renew_scope(Compiler *c, const Scope *scope)
{
    for (const Variable *variable = scope ? scope->variables : NULL; variable; variable = variable->next) {
        if (is_boxed(variable) && !is_constant(variable)) {
            EMIT(c, OP_GET_BOX, variable->location, variable->location);
            EMIT(c, OP_NEW_BOX, variable->location, variable->location);
        }
    }
}

void write_variable(Compiler *c, const Variable *variable, Register value)
{
    if (is_in_capture(variable))
        EMIT(c, OP_SET_CAPTURED_BOX, capture_of(variable), value);
    else if (is_boxed(variable))
        EMIT(c, OP_SET_BOX, variable->location, value);
    else
        emit_move(c, variable->location, value);
}

void initialize_variable(Compiler *c, Variable *variable, Register value)
{
    if (variable->is_global)
        EMIT(c, OP_DECLARE_GLOBAL, value, string_constant(c, variable->name), GLOBAL_INITIALIZE_LEXICAL);
    else if (is_boxed(variable) && is_boxed_late(variable))
        EMIT(c, OP_NEW_BOX, variable->location, value);
    else
        write_variable(c, variable, value);
}

Register read_variable(Compiler *c, const Variable *variable, Register spare)
{
    if (is_in_capture(variable))
        EMIT(c, is_boxed(variable) ? OP_GET_CAPTURED_BOX : OP_GET_CAPTURE, spare, capture_of(variable));
    else if (is_boxed(variable))
        EMIT(c, OP_GET_BOX, spare, variable->location);
    else if (is_accumulator(variable))
        EMIT(c, OP_SHARE, spare, variable->location);
    else
        return variable->location;
    return spare;
}

Register storage_of(const Compiler *c, const Node *node)
{
    if ((node->kind != NODE_IDENTIFIER && node->kind != NODE_HIDDEN) || (node->flags & IS_DYNAMIC))
        return NO_REGISTER;
    const Variable *variable = node->variable;
    if (!variable || variable->is_global)
        return NO_REGISTER;
    if (variable == c->frame.function->holder && !variable->is_assigned)
        return REGISTER_CALLEE;
    if ((node->flags & NEEDS_CHECK) || is_in_capture(variable) || is_boxed(variable))
        return NO_REGISTER;
    return variable->location;
}

Register register_of(const Compiler *c, const Node *node)
{
    Register location = storage_of(c, node);
    return location != NO_REGISTER && is_accumulator(node->variable) ? NO_REGISTER : location;
}

Register assignable_register_of(const Compiler *c, const Node *node)
{
    Register location = register_of(c, node);
    bool is_fixed = location == NO_REGISTER || location == REGISTER_CALLEE || is_constant(node->variable) ||
                    node->variable->kind == VARIABLE_CALLEE;
    return is_fixed ? NO_REGISTER : location;
}

static const Variable *variable_of(const Node *node)
{
    if (!(node->flags & IS_DYNAMIC))
        return node->variable;
    const Probe *probe = node->probes;
    while (probe->next)
        probe = probe->next;
    return probe->variable;
}

static void load_checked(Compiler *c, const Node *node, const Variable *variable, Register dest)
{
    uint32_t name = string_constant(c, variable->name);
    locate(c, node->position, NULL);
    if (!is_boxed(variable)) {
        Register top = c->frame.top;
        Register value = read_variable(c, variable, scratch(c, dest));
        EMIT(c, OP_CHECK_INITIALIZED, value, name);
        emit_move(c, dest, value);
        c->frame.top = top;
    } else if (is_in_capture(variable)) {
        EMIT(c, OP_GET_CAPTURED_BOX_CHECKED, dest, capture_of(variable), name);
    } else {
        EMIT(c, OP_GET_BOX_CHECKED, dest, variable->location, name);
    }
}

static void load_static(Compiler *c, const Node *node, Register dest, bool may_be_missing)
{
    const Variable *variable = variable_of(node);
    if (variable && (node->flags & NEEDS_CHECK)) {
        load_checked(c, node, variable, dest);
    } else if (variable) {
        emit_move(c, dest, read_variable(c, variable, dest));
    } else if (node->kind == NODE_HIDDEN) {
        EMIT(c, OP_LOAD_UNDEFINED, dest);
    } else {
        locate(c, node->position, NULL);
        if (may_be_missing)
            EMIT(c, OP_GET_GLOBAL_OR_UNDEFINED, dest, new_cache(c, node->name));
        else
            EMIT(c, OP_GET_GLOBAL, dest, global_cache(c, node->name));
    }
}

static void store_static(Compiler *c, const Node *node, Register value)
{
    const Variable *variable = variable_of(node);
    if (!variable) {
        locate(c, node->position, NULL);
        EMIT(c, OP_SET_GLOBAL, value, new_cache(c, node->name));
        return;
    }
    if ((node->flags & NEEDS_CHECK) && variable->kind != VARIABLE_IMPORT) {
        load_checked(c, node, variable, new_register(c));
        c->frame.top--;
    }
    if (is_constant(variable) || (variable->kind == VARIABLE_CALLEE && is_strict_code(c))) {
        locate(c, node->position, NULL);
        emit_throw(c, ERROR_TYPE, ascii_constant(c, "Assignment to constant variable."));
    } else if (variable->kind != VARIABLE_CALLEE) {
        write_variable(c, variable, value);
    }
}

void find_holder(Compiler *c, const Node *node, Register holder, Register receiver)
{
    Label found = {};
    locate(c, node->position, NULL);
    for (const Probe *probe = node->probes; probe->next; probe = probe->next) {
        emit_move(c, holder, read_variable(c, probe->variable, holder));
        if (receiver != NO_REGISTER && probe->variable->kind == VARIABLE_WITH_OBJECT)
            emit_move(c, receiver, holder);
        else if (receiver != NO_REGISTER)
            EMIT(c, OP_LOAD_UNDEFINED, receiver);
        BRANCH(c, &found, OP_JUMP_IF_SCOPE_HAS, holder, string_constant(c, node->name));
    }
    EMIT(c, OP_LOAD_UNDEFINED, holder);
    emit_move(c, receiver, holder);
    bind_label(c, &found);
}

void emit_not_defined(Compiler *c, const Node *node)
{
    locate(c, node->position, NULL);
    emit_throw(c, ERROR_REFERENCE, phrase_constant(c, "", node->name, " is not defined"));
}

/* The property may have gone since it was found. Jumps if so, or throws in strict code. Gives the key. */
static Register recheck_holder(Compiler *c, const Node *node, Register holder, Label *gone)
{
    Label present = {};
    Register key = new_registers(c, 2);
    locate(c, node->position, NULL);
    EMIT(c, OP_LOAD_CONSTANT, key, string_constant(c, node->name));
    EMIT(c, OP_IN, key + 1, key, holder);
    BRANCH(c, &present, OP_JUMP_IF_TRUE, key + 1);
    if (is_strict_code(c))
        emit_not_defined(c, node);
    else if (gone)
        emit_jump(c, gone);
    bind_label(c, &present);
    return key;
}

void load_name(Compiler *c, const Node *node, Register holder, Register dest, bool may_be_missing)
{
    if (!(node->flags & IS_DYNAMIC)) {
        load_static(c, node, dest, may_be_missing);
        return;
    }
    Label elsewhere = {};
    Label gone = {};
    Label end = {};
    Register top = c->frame.top;
    BRANCH(c, &elsewhere, OP_JUMP_IF_UNDEFINED, holder);
    Register key = recheck_holder(c, node, holder, &gone);
    EMIT(c, OP_GET_ELEMENT, dest, holder, key);
    emit_jump(c, &end);
    bind_label(c, &gone);
    EMIT(c, OP_LOAD_UNDEFINED, dest);
    emit_jump(c, &end);
    bind_label(c, &elsewhere);
    load_static(c, node, dest, may_be_missing);
    bind_label(c, &end);
    c->frame.top = top;
}

void store_name(Compiler *c, const Node *node, Register holder, Register value)
{
    if (!(node->flags & IS_DYNAMIC)) {
        store_static(c, node, value);
        return;
    }
    Label elsewhere = {};
    Label end = {};
    Register top = c->frame.top;
    BRANCH(c, &elsewhere, OP_JUMP_IF_UNDEFINED, holder);
    Register key = recheck_holder(c, node, holder, NULL);
    EMIT(c, OP_SET_ELEMENT, holder, key, value);
    emit_jump(c, &end);
    bind_label(c, &elsewhere);
    store_static(c, node, value);
    bind_label(c, &end);
    c->frame.top = top;
}

void compile_name(Compiler *c, const Node *node, Register dest, bool may_be_missing)
{
    Register holder = register_of(c, node);
    if (holder != NO_REGISTER) {
        emit_move(c, dest, holder);
        return;
    }
    if (node->flags & IS_DYNAMIC) {
        holder = new_register(c);
        find_holder(c, node, holder, NO_REGISTER);
    }
    load_name(c, node, holder, dest, may_be_missing);
}

void compile_delete_name(Compiler *c, const Node *node, Register dest)
{
    Label end = {};
    if (node->flags & IS_DYNAMIC) {
        Label elsewhere = {};
        Register holder = new_registers(c, 2);
        find_holder(c, node, holder, NO_REGISTER);
        BRANCH(c, &elsewhere, OP_JUMP_IF_UNDEFINED, holder);
        EMIT(c, OP_LOAD_CONSTANT, holder + 1, string_constant(c, node->name));
        EMIT(c, OP_DELETE, dest, holder, holder + 1);
        emit_jump(c, &end);
        bind_label(c, &elsewhere);
    }
    if (variable_of(node))
        EMIT(c, OP_LOAD_FALSE, dest);
    else
        EMIT(c, OP_DELETE_GLOBAL, dest, string_constant(c, node->name));
    bind_label(c, &end);
}
