/* The walk over a tree, in the order of evaluation. scopes.h says why the order matters. */
#include "syntax/resolve.h"

#include "base/buffer.h"
#include "syntax/fault.h"
#include "syntax/scopes.h"

/* What a pattern does to the names in it. */
typedef enum Binding {
    BINDING_ASSIGNS,
    BINDING_INITIALIZES,
    BINDING_VAR,
    BINDING_CERTAIN_VAR, /* see resolve_var() */
} Binding;

static void visit(Resolver *r, Node *node);
static void visit_function(Resolver *r, Function *function);

static bool descend(Resolver *r, const Node *node)
{
    meter_spend(r->meter, FUEL_PER_STEP);
    if (r->tree->fault.message)
        return false;
    if (likely(meter_enter(r->meter)))
        return true;
    resolver_fail(r, node->position, fault_too_deep, NULL);
    return false;
}

static void visit_list(Resolver *r, Node *node)
{
    for (; node; node = node->next)
        visit(r, node);
}

static void hoist_functions(Resolver *r, const Scope *scope)
{
    for (Node *node = scope->functions; node; node = node->next_hoisted) {
        node->value->function->holder = node->target->name->binding;
        visit(r, node->value);
        Variable *variable = node->target->name->binding;
        variable->is_assigned |= variable->is_initialized;
        resolve_initialization(r, node->target);
    }
}

static void open_scope(Resolver *r, Scope *scope)
{
    if (!scope)
        return;
    enter_scope(r, scope);
    hoist_functions(r, scope);
}

static void close_scope(Resolver *r, const Scope *scope)
{
    if (scope)
        leave_scope(r);
}

static void visit_private_name(Resolver *r, Node *node)
{
    resolve_reference(r, node, ACCESS_READ);
    if (!node->variable)
        resolver_fail(r, node->position, "Private field '%' must be declared in an enclosing class",
                      node->name);
}

static Node *companion_reference(Resolver *r, const Node *name, bool is_setter)
{
    Node *node = node_new(r->tree, NODE_HIDDEN, name->position);
    node->name = private_companion(r->tree, name->name, is_setter);
    resolve_reference(r, node, ACCESS_READ);
    return node;
}

static void visit_private_member(Resolver *r, Node *node)
{
    visit(r, node->object);
    visit_private_name(r, node->index);
    VariableKind kind = node->index->variable ? node->index->variable->kind : VARIABLE_PRIVATE_FIELD;
    if (kind != VARIABLE_PRIVATE_FIELD && kind != VARIABLE_PRIVATE_SETTER)
        node->reader = companion_reference(r, node->index, false);
    if (kind >= VARIABLE_PRIVATE_SETTER)
        node->writer = companion_reference(r, node->index, true);
}

/* Reads a property, as opposed to calling, assigning or deleting it. */
static void visit_member(Resolver *r, Node *node, Access access)
{
    if (node->object->kind == NODE_IDENTIFIER)
        resolve_reference(r, node->object, access);
    else
        visit(r, node->object);
    if (node->kind == NODE_INDEX)
        visit(r, node->index);
}

/* The operand of an operation that needs more of it than its value. */
static void visit_reference(Resolver *r, Node *node, Access access)
{
    uint32_t writes = r->writes;
    if (node->kind == NODE_IDENTIFIER) {
        resolve_reference(r, node, access);
    } else if (node->kind == NODE_OPTIONAL_CHAIN) {
        visit_reference(r, node->operand, access);
    } else if (node->kind == NODE_MEMBER || node->kind == NODE_INDEX) {
        visit_member(r, node, ACCESS_READ);
    } else {
        visit(r, node);
    }
    if (r->writes != writes)
        node->flags |= WRITES_VARIABLES;
}

static void visit_target(Resolver *r, Node *node, Binding binding);

static void visit_pattern(Resolver *r, Node *node, Binding binding)
{
    if (node->kind == NODE_ASSIGN) {
        visit(r, node->value);
        visit_target(r, node->target, binding);
    } else if (node->kind == NODE_PROPERTY) {
        visit(r, node->key);
        visit_target(r, node->value, binding);
    } else if (node->kind == NODE_SPREAD) {
        visit_target(r, node->operand, binding);
    } else {
        for (Node *item = node->items; item; item = item->next)
            visit_target(r, item, binding);
    }
}

static void visit_target(Resolver *r, Node *node, Binding binding)
{
    if (!descend(r, node))
        return;
    uint32_t writes = r->writes;
    if (is_pattern(node) || node->kind == NODE_ASSIGN || node->kind == NODE_PROPERTY ||
        node->kind == NODE_SPREAD)
        visit_pattern(r, node, binding);
    else if (node->kind != NODE_IDENTIFIER || binding == BINDING_ASSIGNS)
        visit_reference(r, node, ACCESS_WRITE);
    else if (binding == BINDING_INITIALIZES)
        resolve_initialization(r, node);
    else
        resolve_var(r, node, true, binding == BINDING_CERTAIN_VAR);
    if (r->writes != writes)
        node->flags |= WRITES_VARIABLES;
    meter_leave(r->meter);
}

static Binding binding_of(const Node *declaration)
{
    return declaration->operation == VARIABLE_VAR ? BINDING_VAR : BINDING_INITIALIZES;
}

static void note_text(Variable *variable)
{
    if (variable && !variable->is_global)
        variable->starts_as_text = true;
}

static void visit_declaration(Resolver *r, Node *node, bool is_certain)
{
    Binding binding = binding_of(node);
    for (Node *item = node->items; item; item = item->next) {
        if (binding == BINDING_VAR && !item->value) {
            resolve_var(r, item->target, false, false);
            continue;
        }
        if (node->operation == VARIABLE_CONST && item->target->kind == NODE_IDENTIFIER && item->value &&
            item->value->kind == NODE_FUNCTION)
            item->value->function->holder = item->target->name->binding;
        if (item->target->kind == NODE_IDENTIFIER && item->value &&
            (item->value->kind == NODE_STRING || item->value->kind == NODE_TEMPLATE))
            note_text(item->target->name->binding);
        visit(r, item->value);
        visit_target(r, item->target, binding == BINDING_VAR && is_certain ? BINDING_CERTAIN_VAR : binding);
    }
}

/* A long chain of operators leans left, and is walked without recursion. */
static void visit_operators(Resolver *r, Node *top)
{
    Node *node = top;
    while (node->kind == NODE_BINARY || node->kind == NODE_LOGICAL)
        node = node->left;
    visit(r, node);
    while (node != top) {
        node = node->next;
        visit(r, node->right);
    }
}

static void visit_object(Resolver *r, Node *node)
{
    bool has_prototype = false;
    open_scope(r, node->scope);
    for (Node *item = node->items; item; item = item->next) {
        bool is_prototype = item->kind == NODE_PROPERTY && item->operation == PROPERTY_PROTOTYPE;
        if (item->flags & IS_PATTERN_ONLY)
            resolver_fail(r, item->position, "Invalid shorthand property initializer", NULL);
        if (is_prototype && has_prototype)
            resolver_fail(r, item->position, "Duplicate __proto__ fields are not allowed in object literals",
                          NULL);
        has_prototype |= is_prototype;
        visit(r, item);
    }
    close_scope(r, node->scope);
}

static void mark_initialized(Variable *variable)
{
    if (variable)
        variable->is_initialized = true;
}

static void visit_class(Resolver *r, Class *class_)
{
    enter_scope(r, &class_->scope);
    visit(r, class_->heritage);
    enter_scope(r, &class_->private_scope);
    for (Variable *variable = class_->private_scope.variables; variable; variable = variable->next)
        variable->is_initialized = variable->kind != VARIABLE_HIDDEN;
    if (class_->initializers[0])
        visit_function(r, class_->initializers[0]);
    mark_initialized(class_->fields);
    visit_function(r, class_->constructor);
    mark_initialized(class_->homes[0]);
    mark_initialized(class_->homes[1]);
    for (Node *member = class_->members; member; member = member->next) {
        visit(r, member);
        mark_initialized(member->storage);
    }
    mark_initialized(class_->binding);
    if (class_->initializers[1])
        visit_function(r, class_->initializers[1]);
    leave_scope(r);
    leave_scope(r);
}

static void visit_super_call(Resolver *r, Node *node)
{
    visit_list(r, node->items);
    visit_list(r, node->arguments);
    Variable *this_variable = node->items->next->next->variable;
    if (this_variable && this_variable->scope->function != r->function)
        this_variable->is_assigned = true;
}

static void visit_loop_body(Resolver *r, const Node *loop)
{
    r->loops++;
    visit(r, loop->body);
    r->loops--;
}

static void visit_for(Resolver *r, Node *node, bool is_certain)
{
    open_scope(r, node->scope);
    if (node->head && node->head->kind == NODE_DECLARATION)
        visit_declaration(r, node->head, is_certain);
    else
        visit(r, node->head);
    visit(r, node->test);
    visit_loop_body(r, node);
    visit(r, node->update);
    close_scope(r, node->scope);
}

static void visit_for_each(Resolver *r, Node *node)
{
    Node *declarator = node->head->kind == NODE_DECLARATION ? node->head->items : NULL;
    open_scope(r, node->scope);
    if (declarator)
        visit(r, declarator->value);
    visit(r, node->subject);
    if (declarator)
        visit_target(r, declarator->target, binding_of(node->head));
    else
        visit_target(r, node->head, BINDING_ASSIGNS);
    visit_loop_body(r, node);
    close_scope(r, node->scope);
}

/* A clause can be entered without passing the declarations of the clauses before it. */
static void visit_switch(Resolver *r, Node *node)
{
    visit(r, node->subject);
    open_scope(r, node->scope);
    Variable *variable = node->scope ? node->scope->variables : NULL;
    for (Node *clause = node->body; clause; clause = clause->next) {
        for (; variable && variable->position < clause->position; variable = variable->next)
            variable->is_initialized &= !has_dead_zone(variable);
        visit(r, clause->test);
        visit_list(r, clause->body);
    }
    close_scope(r, node->scope);
}

static void visit_catch(Resolver *r, Node *node)
{
    open_scope(r, node->scope);
    if (node->target)
        visit_target(r, node->target, BINDING_INITIALIZES);
    const Scope *inner = node->body->scope;
    for (const Variable *variable = inner ? inner->variables : NULL; variable; variable = variable->next) {
        if (variable->name->binding && variable->name->binding->scope == node->scope)
            resolver_fail(r, variable->position, "Identifier '%' has already been declared", variable->name);
    }
    visit(r, node->body);
    close_scope(r, node->scope);
}

static void visit_if(Resolver *r, Node *node)
{
    for (; node && node->kind == NODE_IF; node = node->otherwise) {
        visit(r, node->test);
        visit(r, node->then);
    }
    visit(r, node);
}

static void visit_block_function(Resolver *r, Node *node)
{
    Variable *variable = node->var_target->variable = find_var(r, node->target->name);
    use_variable(r, node->target->variable);
    if (!variable->is_global) {
        use_variable(r, variable);
        variable->is_assigned = true;
    }
}

static void visit_statement(Resolver *r, Node *node)
{
    switch (node->kind) {
    case NODE_DECLARATION:
        visit_declaration(r, node, false);
        break;
    case NODE_FUNCTION_DECLARATION:
        if (node->var_target)
            visit_block_function(r, node);
        break;
    case NODE_FIELD:
        visit(r, node->object_this);
        visit(r, node->key);
        visit(r, node->value);
        break;
    case NODE_BLOCK:
        open_scope(r, node->scope);
        visit_list(r, node->items);
        close_scope(r, node->scope);
        break;
    case NODE_IF:
        visit_if(r, node);
        break;
    case NODE_FOR:
        visit_for(r, node, false);
        break;
    case NODE_DO_WHILE:
        visit_loop_body(r, node);
        visit(r, node->test);
        break;
    case NODE_FOR_IN:
    case NODE_FOR_OF:
        visit_for_each(r, node);
        break;
    case NODE_SWITCH:
        visit_switch(r, node);
        break;
    case NODE_TRY:
        visit(r, node->block);
        visit(r, node->handler);
        visit(r, node->finalizer);
        break;
    case NODE_CATCH:
        visit_catch(r, node);
        break;
    case NODE_WITH:
        visit(r, node->subject);
        enter_scope(r, node->scope);
        visit(r, node->body);
        leave_scope(r);
        break;
    case NODE_EXPRESSION:
    case NODE_LABELED:
    case NODE_RETURN:
    case NODE_THROW:
        visit(r, node->operand);
        break;
    default:
        break;
    }
}

static void visit_assignment(Resolver *r, Node *node)
{
    uint32_t writes = r->writes;
    visit(r, node->value);
    bool appends = node->operation == TOKEN_PLUS && node->target->kind == NODE_IDENTIFIER;
    Variable *variable = appends ? node->target->name->binding : NULL;
    if (variable && variable->last_write <= writes) {
        node->flags |= SPARES_TARGET;
        variable->grows_in_loop |= r->loops > 0;
    }
    visit_target(r, node->target, BINDING_ASSIGNS);
}

static void visit_any(Resolver *r, Node *node)
{
    switch (node->kind) {
    case NODE_IDENTIFIER:
        resolve_reference(r, node, ACCESS_READ);
        if (node->kind == NODE_IDENTIFIER && !node->variable && node->name->word == WORD_UNDEFINED)
            node->kind = NODE_UNDEFINED;
        break;
    case NODE_HIDDEN:
        resolve_reference(r, node, ACCESS_READ);
        break;
    case NODE_TEMPLATE:
    case NODE_ARRAY:
    case NODE_SEQUENCE:
        visit_list(r, node->items);
        break;
    case NODE_OBJECT:
        visit_object(r, node);
        break;
    case NODE_FUNCTION:
        visit_function(r, node->function);
        break;
    case NODE_CLASS:
        visit_class(r, node->class_);
        break;
    case NODE_UNARY:
        if (node->operation == WORD_DELETE)
            visit_reference(r, node->operand, ACCESS_READ);
        else
            visit(r, node->operand);
        break;
    case NODE_UPDATE:
        visit_reference(r, node->operand, ACCESS_WRITE);
        break;
    case NODE_BINARY:
    case NODE_LOGICAL:
        visit_operators(r, node);
        break;
    case NODE_PRIVATE_IN:
        visit_private_name(r, node->left);
        visit(r, node->right);
        break;
    case NODE_ASSIGN:
        visit_assignment(r, node);
        break;
    case NODE_CONDITIONAL:
    case NODE_SUPER_MEMBER:
        visit(r, node->test);
        visit(r, node->then);
        visit(r, node->otherwise);
        break;
    case NODE_MEMBER:
    case NODE_INDEX:
        visit_member(r, node, ACCESS_PROPERTY);
        break;
    case NODE_PRIVATE_MEMBER:
        visit_private_member(r, node);
        break;
    case NODE_EVAL:
        resolve_eval_site(r, node->site);
        [[fallthrough]];
    case NODE_CALL:
    case NODE_NEW:
        visit_reference(r, node->callee, ACCESS_READ);
        visit_list(r, node->arguments);
        break;
    case NODE_SUPER_CALL:
        visit_super_call(r, node);
        break;
    case NODE_PROPERTY:
    case NODE_IMPORT_CALL:
        visit(r, node->left);
        visit(r, node->right);
        break;
    case NODE_SPREAD:
    case NODE_OPTIONAL_CHAIN:
    case NODE_AWAIT:
    case NODE_YIELD:
    case NODE_YIELD_STAR:
        visit(r, node->operand);
        break;
    default:
        visit_statement(r, node);
    }
}

static void visit(Resolver *r, Node *node)
{
    if (!node || node->kind <= NODE_REGEX || !descend(r, node))
        return;
    uint32_t writes = r->writes;
    visit_any(r, node);
    if (r->writes != writes)
        node->flags |= WRITES_VARIABLES;
    meter_leave(r->meter);
}

/* The statements of a body run once each, and in order. */
static void visit_body(Resolver *r, const Function *function)
{
    hoist_functions(r, &function->body_scope);
    for (Node *node = function->body; node; node = node->next) {
        if (node->kind == NODE_DECLARATION)
            visit_declaration(r, node, true);
        else if (node->kind == NODE_FOR)
            visit_for(r, node, true);
        else
            visit(r, node);
        if (node->kind == NODE_EXPRESSION && node->operand->kind == NODE_SUPER_CALL)
            mark_initialized(function_implicit(function, IMPLICIT_THIS));
    }
}

static void visit_parameters(Resolver *r, Function *function)
{
    enter_parameters(r, function);
    if (function->form == FORM_BASE_CONSTRUCTOR) {
        const Variable *alias = implicit_name(r->tree, IMPLICIT_FIELDS)->binding;
        if (alias && alias->scope == r->scope) {
            function->implicit[IMPLICIT_FIELDS] = alias->alias;
            use_variable(r, alias->alias);
        }
    }
    for (Node *parameter = function->parameters; parameter; parameter = parameter->next)
        visit_target(r, parameter, BINDING_INITIALIZES);
    enter_body(r);
}

static void visit_function(Resolver *r, Function *function)
{
    uint32_t writes = r->writes;
    visit_parameters(r, function);
    visit_body(r, function);
    leave_function_scopes(r);
    r->writes = writes;
}

/* A module that exports what it imports needs no binding for that, and in TypeScript there may be none. */
static void forward_imports(Resolver *r)
{
    Link *storage[16];
    Buffer imports = BUFFER_ON(r->meter, storage);
    for (Link *link = r->tree->imports; link; link = link->next) {
        meter_spend(r->meter, FUEL_PER_STEP);
        link->variable->location = (uint32_t)(imports.length / sizeof(Link *));
        buffer_append(&imports, (const void *)&link, sizeof(Link *));
    }
    for (Link *link = r->tree->exports; link; link = link->next) {
        meter_spend(r->meter, FUEL_PER_STEP);
        const Variable *variable = link->request ? NULL : link->local->binding;
        if (variable && variable->kind == VARIABLE_IMPORT) {
            const Link *import = ((Link **)imports.data)[variable->location];
            link->request = import->request;
            link->request->is_needed = true;
            link->imported = import->imported;
        }
    }
}

static void resolve_exports(Resolver *r)
{
    if (r->tree->grammar == GRAMMAR_MODULE)
        forward_imports(r);
    uint32_t mark = names_new_mark(&r->tree->names);
    for (Link **place = &r->tree->exports, *link; (link = *place);) {
        meter_spend(r->meter, FUEL_PER_STEP);
        link->variable = link->request ? NULL : link->local->binding;
        bool is_missing = !link->request && !link->variable;
        bool is_repeated = link->exported && link->exported->mark == mark;
        /* TypeScript exports each of the declarations that merge into one variable. */
        if ((is_missing && link->local->is_type) ||
            (is_repeated && link->local == link->exported && link->local->namespaces)) {
            *place = link->next;
            continue;
        }
        if (is_missing)
            resolver_fail(r, link->position, "Export '%' is not defined in module", link->local);
        if (is_repeated)
            resolver_fail(r, link->position, "Duplicate export of '%'", link->exported);
        if (link->exported)
            link->exported->mark = mark;
        if (link->variable)
            link->variable->is_used = link->variable->is_checked = true;
        place = &link->next;
    }
}

/* TypeScript drops an import that is never used as a value, and a module that nothing is imported from. */
static void drop_unused_imports(Tree *tree)
{
    for (Link **place = &tree->imports, *link; (link = *place);) {
        if (link->variable->is_used) {
            link->request->is_needed = true;
            place = &link->next;
        } else {
            *place = link->next;
        }
    }
}

bool resolve_scopes(Tree *tree)
{
    Resolver resolver = { .tree = tree, .meter = tree->arena.meter };
    Resolver *r = &resolver;
    if (tree->caller)
        enter_caller_scopes(r, tree->caller);
    for (const Link *link = tree->imports; link; link = link->next)
        link->variable->is_initialized = !link->imported;
    visit_parameters(r, tree->top);
    visit_body(r, tree->top);
    resolve_exports(r);
    leave_function_scopes(r);
    if (tree->is_typescript)
        drop_unused_imports(tree);
    return !tree->fault.message;
}
