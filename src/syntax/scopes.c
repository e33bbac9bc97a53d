#include "syntax/scopes.h"

static const char already_declared[] = "Identifier '%' has already been declared";

void resolver_fail(Resolver *r, uint32_t position, const char *message, const Name *name)
{
    if (!r->tree->fault.message)
        r->tree->fault = (Fault){ .message = message, .name = name, .position = position };
}

static void fail_redeclared(Resolver *r, const Variable *one, const Variable *other)
{
    bool is_default = one->name->length > 0 && units_at(name_units(one->name), 0) == '*';
    resolver_fail(r, MAX(one->position, other->position),
                  is_default ? "Duplicate export of 'default'" : already_declared, one->name);
}

static bool is_var_like(const Variable *variable)
{
    return variable->kind <= VARIABLE_PARAMETER;
}

static bool allows_repeated_parameters(const Function *function)
{
    return function->form == FORM_PLAIN && function->has_simple_parameters && !function->is_strict;
}

static bool are_accessor_pair(const Variable *one, const Variable *other)
{
    return one->is_static == other->is_static && MIN(one->kind, other->kind) == VARIABLE_PRIVATE_GETTER &&
           MAX(one->kind, other->kind) == VARIABLE_PRIVATE_SETTER;
}

/* Makes `first` stand for a second declaration of its name as well, if the language allows that. */
static void merge(Resolver *r, Variable *first, const Variable *second)
{
    if (second->kind == VARIABLE_PARAMETER) {
        if (!allows_repeated_parameters(r->function))
            resolver_fail(r, second->position, "Duplicate parameter name not allowed in this context", NULL);
    } else if (is_var_like(first) && is_var_like(second)) {
        if (first->kind == VARIABLE_BLOCK_VAR ||
            (first->kind == VARIABLE_VAR && second->kind == VARIABLE_FUNCTION &&
             first->scope == second->scope))
            first->kind = second->kind;
    } else if (second->kind == VARIABLE_MERGED && !is_constant(first)) {
        first->is_assigned = true;
    } else if (first->kind == VARIABLE_MERGED && !has_dead_zone(second)) {
        first->is_assigned = true;
    } else if (are_accessor_pair(first, second)) {
        first->kind = VARIABLE_PRIVATE_ACCESSORS;
    } else if (first->kind != VARIABLE_BLOCK_FUNCTION || second->kind != VARIABLE_BLOCK_FUNCTION) {
        fail_redeclared(r, first, second);
    }
}

/* The declaration that this one repeats, or NULL. */
static Variable *find_twin(Resolver *r, Variable *variable)
{
    Variable *other = variable->name->binding;
    Function *function = r->function;
    if (!other || other->scope == variable->scope)
        return other;
    if (other->scope != &function->parameter_scope || variable->scope != &function->body_scope)
        return NULL;
    if (!is_var_like(variable))
        return other->kind == VARIABLE_PARAMETER ? other : NULL;
    if (!function->has_parameter_expressions)
        return other;
    variable->copies_parameter = variable->is_initialized = true;
    use_variable(r, other);
    return NULL;
}

static void bind(Variable *variable)
{
    variable->shadowed = variable->name->binding;
    variable->name->binding = variable;
}

static void push_scope(Resolver *r, Scope *scope)
{
    scope->outer = r->scope;
    scope->function = r->function;
    scope->depth = r->scope ? r->scope->depth + 1 : 1;
    scope->outer_dynamic_depth = r->dynamic_depth;
    if (scope->object) {
        r->dynamic_depth = scope->depth;
        scope->object->is_initialized = true;
    }
    r->scope = scope;
}

void enter_scope(Resolver *r, Scope *scope)
{
    push_scope(r, scope);
    scope->last_variable = NULL;
    for (Variable **link = &scope->variables, *variable; (variable = *link);) {
        meter_spend(r->meter, FUEL_PER_STEP);
        Variable *twin = variable->name ? find_twin(r, variable) : NULL;
        if (twin) {
            merge(r, twin, variable);
            *link = variable->next;
            continue;
        }
        if (variable->name)
            bind(variable);
        scope->last_variable = variable;
        link = &variable->next;
    }
}

void leave_scope(Resolver *r)
{
    Scope *scope = r->scope;
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        meter_spend(r->meter, FUEL_PER_STEP);
        if (variable->name)
            variable->name->binding = variable->shadowed;
    }
    r->dynamic_depth = scope->outer_dynamic_depth;
    r->scope = scope->outer;
}

static void declare_implicit(Resolver *r, Implicit implicit, VariableKind kind)
{
    Function *function = r->function;
    if (!(function->uses & 1 << implicit))
        return;
    Name *name = implicit_name(r->tree, implicit);
    if (name->binding && name->binding->scope == r->scope)
        return;
    Variable *variable = scope_add(r->tree, r->scope, name, kind, function->start);
    variable->is_initialized = kind != VARIABLE_DERIVED_THIS;
    bind(variable);
    function->implicit[implicit] = variable;
}

static void declare_implicits(Resolver *r)
{
    Function *function = r->function;
    bool is_top = function->form == FORM_TOP;
    if (!function->uses || (is_top && r->tree->caller))
        return;
    function->implicit = (Variable **)arena_allocate(&r->tree->arena, IMPLICIT_COUNT * sizeof(Variable *));
    declare_implicit(r, IMPLICIT_THIS,
                     function->form == FORM_DERIVED_CONSTRUCTOR ? VARIABLE_DERIVED_THIS : VARIABLE_HIDDEN);
    if (is_top && r->tree->grammar != GRAMMAR_COMMONJS)
        return;
    declare_implicit(r, IMPLICIT_NEW_TARGET, VARIABLE_HIDDEN);
    declare_implicit(r, IMPLICIT_CONSTRUCTOR, VARIABLE_HIDDEN);
    if (function->form != FORM_INITIALIZER)
        declare_implicit(r, IMPLICIT_ARGUMENTS, VARIABLE_VAR);
}

/* Whether the function's `var`s are its own, and don't go to the global object or to a caller. */
static bool keeps_its_vars(const Resolver *r)
{
    Grammar grammar = r->tree->grammar;
    return r->function->form != FORM_TOP ||
           (grammar != GRAMMAR_SCRIPT && (grammar != GRAMMAR_EVAL || r->function->is_strict));
}

static void add_var_object(Resolver *r, Scope *scope)
{
    if (keeps_its_vars(r))
        scope->object = scope_add(r->tree, scope, NULL, VARIABLE_VAR_OBJECT, r->function->start);
}

void enter_parameters(Resolver *r, Function *function)
{
    function->outer = r->function;
    r->function = function;
    if (function->callee) {
        enter_scope(r, function->callee->scope);
        function->callee->is_initialized = true;
    }
    if (function->has_eval_in_parameters ||
        (function->has_eval_in_body && !function->has_parameter_expressions))
        add_var_object(r, &function->parameter_scope);
    enter_scope(r, &function->parameter_scope);
    declare_implicits(r);
}

static void enter_members(Resolver *r)
{
    Function *function = r->function;
    Scope *scope = ARENA_NEW(&r->tree->arena, Scope);
    push_scope(r, scope);
    for (NamespaceMember *member = function->members->members; member; member = member->next) {
        meter_spend(r->meter, FUEL_PER_STEP);
        if (member->name->binding && member->name->binding->scope == scope)
            continue;
        Variable *variable = scope_add(r->tree, scope, member->name, VARIABLE_MEMBER, function->start);
        variable->alias = function->parameter_scope.variables;
        bind(variable);
    }
}

/* A `var` of sloppy eval code is one that its caller has, or else a property of the caller's object. */
static void place_eval_var(Resolver *r, Variable *variable, Variable *object)
{
    uint32_t depth = object ? object->scope->depth : 0;
    Variable *other = variable->shadowed;
    while (other && other->kind == VARIABLE_CATCH)
        other = other->shadowed;
    if (other && other->scope->depth < depth)
        other = NULL;
    if (other && !is_var_like(other)) {
        variable->is_dropped = true;
        if (variable->kind != VARIABLE_BLOCK_VAR)
            resolver_fail(r, variable->position, already_declared, variable->name);
        return;
    }
    variable->alias = other ? other : object;
    if (variable->alias)
        use_variable(r, variable->alias);
}

static void release_top_level_variables(Resolver *r)
{
    Variable *object = NULL;
    for (const Scope *scope = r->scope; scope && !object; scope = scope->outer) {
        if (scope->object && scope->object->kind == VARIABLE_VAR_OBJECT)
            object = scope->object;
    }
    for (Variable *variable = r->scope->variables; variable; variable = variable->next) {
        meter_spend(r->meter, FUEL_PER_STEP);
        variable->is_global = r->tree->grammar == GRAMMAR_SCRIPT || is_var_like(variable);
        if (variable->is_global && r->tree->caller)
            place_eval_var(r, variable, object);
    }
}

void enter_body(Resolver *r)
{
    Function *function = r->function;
    if (function->members)
        enter_members(r);
    if (function->has_eval_in_body && function->has_parameter_expressions)
        add_var_object(r, &function->body_scope);
    enter_scope(r, &function->body_scope);
    if (!keeps_its_vars(r))
        release_top_level_variables(r);
}

/* The tie between parameters and `arguments` costs a box each, so it is made only if it could be seen. */
static void settle_arguments(Function *function)
{
    const Variable *arguments = function_implicit(function, IMPLICIT_ARGUMENTS);
    bool is_visible = function->shares_arguments;
    function->shares_arguments = false;
    if (!arguments || !arguments->is_used || function->is_strict || !function->has_simple_parameters)
        return;
    for (const Node *parameter = function->parameters; parameter; parameter = parameter->next)
        is_visible |= parameter->variable->is_assigned;
    function->shares_arguments = is_visible;
    for (const Node *parameter = function->parameters; parameter && is_visible; parameter = parameter->next)
        parameter->variable->is_shared = true;
}

void leave_function_scopes(Resolver *r)
{
    Function *function = r->function;
    while (r->scope && r->scope->function == function)
        leave_scope(r);
    if (!r->tree->fault.message)
        settle_arguments(function);
    for (Capture *capture = function->captures; capture; capture = capture->next)
        capture->variable->captor = function->outer;
    r->function = function->outer;
}

void enter_caller_scopes(Resolver *r, const Scope *caller)
{
    r->function = ARENA_NEW(&r->tree->arena, Function);
    for (Variable *variable = caller->variables, *next; variable; variable = next) {
        meter_spend(r->meter, FUEL_PER_STEP);
        next = variable->next;
        bool is_object = variable->kind == VARIABLE_WITH_OBJECT || variable->kind == VARIABLE_VAR_OBJECT;
        if (is_object || !r->scope) {
            Scope *scope = ARENA_NEW(&r->tree->arena, Scope);
            scope->object = is_object ? variable : NULL;
            push_scope(r, scope);
        }
        variable->scope = r->scope;
        variable->next = r->scope->variables;
        r->scope->variables = variable;
        variable->is_initialized = !has_dead_zone(variable);
        if (variable->name)
            bind(variable);
    }
}

/* The functions that have captured a variable so far form a chain from its own down to `captor`. */
static void capture(Resolver *r, Variable *variable)
{
    const Function *known = variable->is_captured ? variable->captor : variable->scope->function;
    for (Function *function = r->function; function != known; function = function->outer) {
        meter_spend(r->meter, FUEL_PER_STEP);
        Capture *entry = ARENA_NEW(&r->tree->arena, Capture);
        *entry = (Capture){ .next = function->captures, .variable = variable };
        function->captures = entry;
        function->capture_count++;
    }
    variable->captor = r->function;
    variable->is_captured = true;
    variable->is_shared |= !variable->is_initialized;
}

void use_variable(Resolver *r, Variable *variable)
{
    variable->is_used = true;
    variable->is_checked |= !variable->is_initialized;
    if (variable->scope->function != r->function)
        capture(r, variable);
}

static void make_dynamic(Resolver *r, Node *node, uint32_t depth)
{
    Probe *last = ARENA_NEW(&r->tree->arena, Probe);
    last->variable = node->variable;
    node->flags |= IS_DYNAMIC;
    Probe **tail = &node->probes;
    for (const Scope *scope = r->scope; scope && scope->depth > depth; scope = scope->outer) {
        meter_spend(r->meter, FUEL_PER_STEP);
        if (!scope->object)
            continue;
        use_variable(r, scope->object);
        *tail = ARENA_NEW(&r->tree->arena, Probe);
        (*tail)->variable = scope->object;
        tail = &(*tail)->next;
    }
    *tail = last;
}

static void make_member(Resolver *r, Node *node, Variable *object)
{
    Node *reference = node_new(r->tree, NODE_HIDDEN, node->position);
    reference->variable = object;
    use_variable(r, object);
    node->kind = NODE_MEMBER;
    node->flags |= IS_SYNTHETIC;
    node->property = node->name;
    node->object = reference;
}

static void note_access(Resolver *r, Node *node, Variable *variable, Access access)
{
    use_variable(r, variable);
    if (!variable->is_initialized && has_dead_zone(variable))
        node->flags |= NEEDS_CHECK;
    if (access == ACCESS_WRITE && !is_constant(variable) && variable->kind != VARIABLE_CALLEE) {
        variable->is_assigned = true;
        variable->last_write = ++r->writes;
    }
    if (node->name && node->name->word == WORD_ARGUMENTS && access != ACCESS_PROPERTY)
        variable->scope->function->shares_arguments = true;
}

/* Within `const f = () => …`, `f` is the running function, and needs neither a box nor a check. */
static NOINLINE Variable *as_callee(Resolver *r, Variable *constant)
{
    Function *function = r->function;
    for (; function->outer != constant->scope->function; function = function->outer)
        meter_spend(r->meter, FUEL_PER_STEP);
    if (function->holder != constant || (function->callee && function->callee->name))
        return constant;
    if (!function->callee) {
        Scope *scope = ARENA_NEW(&r->tree->arena, Scope);
        scope->function = function;
        scope->depth = constant->scope->depth;
        function->callee = scope_add(r->tree, scope, NULL, VARIABLE_CALLEE, constant->position);
        function->callee->is_initialized = true;
    }
    return function->callee;
}

void resolve_reference(Resolver *r, Node *node, Access access)
{
    Variable *variable = node->name ? node->name->binding : node->variable;
    if (variable && variable->is_global)
        variable = variable->shadowed;
    if (variable && variable->kind == VARIABLE_MEMBER) {
        make_member(r, node, variable->alias);
        return;
    }
    if (variable && variable->kind == VARIABLE_ALIAS)
        variable = variable->alias;
    if (variable && !variable->is_initialized && variable->kind == VARIABLE_CONST && access != ACCESS_WRITE &&
        variable->scope->function != r->function)
        variable = as_callee(r, variable);
    node->variable = variable;
    if (variable)
        note_access(r, node, variable, access);
    if (node->kind == NODE_HIDDEN)
        return;
    uint32_t depth = variable ? variable->scope->depth : 0;
    if (unlikely(r->dynamic_depth > depth))
        make_dynamic(r, node, depth);
}

void resolve_initialization(Resolver *r, Node *node)
{
    Variable *variable = node->variable = node->name->binding;
    if (variable->is_initialized && variable->kind != VARIABLE_PARAMETER)
        variable->is_assigned = true;
    variable->is_initialized = true;
    r->writes++;
}

Variable *find_var(const Resolver *r, const Name *name)
{
    Variable *variable = name->binding;
    while (variable && variable->scope->depth > r->function->body_scope.depth) {
        meter_spend(r->meter, FUEL_PER_STEP);
        variable = variable->shadowed;
    }
    return variable;
}

void resolve_var(Resolver *r, Node *node, bool has_value, bool is_certain)
{
    Variable *variable = node->name->binding;
    for (const Variable *own = find_var(r, node->name), *rival = variable; rival != own;
         rival = rival->shadowed) {
        if (rival->kind != VARIABLE_CATCH)
            resolver_fail(r, MAX(node->position, rival->position), already_declared, node->name);
    }
    if (!has_value)
        return;
    if (is_certain && variable->kind == VARIABLE_VAR && !variable->is_initialized && !variable->is_global)
        resolve_initialization(r, node);
    else
        resolve_reference(r, node, ACCESS_WRITE);
}

static void show_to_eval(Resolver *r, EvalSite *site, Variable *variable)
{
    VisibleVariable *entry = ARENA_NEW(&r->tree->arena, VisibleVariable);
    *entry = (VisibleVariable){ site->variables, variable->name, variable, variable->kind };
    site->variables = entry;
    site->count++;
    Function *owner = variable->scope->function;
    if (variable->kind == VARIABLE_ALIAS) {
        entry->variable = variable = variable->alias;
        if (!variable)
            return;
        entry->kind = VARIABLE_HIDDEN;
    } else if (variable->scope == &owner->parameter_scope && owner->has_parameter_expressions &&
               is_var_like(variable)) {
        /* Seen from a default value, parameters have a dead zone and can't be declared again. */
        entry->kind = VARIABLE_LET;
    }
    use_variable(r, variable);
    variable->is_shared = variable->is_assigned = true;
    owner->shares_arguments = true;
}

void resolve_eval_site(Resolver *r, EvalSite *site)
{
    for (const Scope *scope = r->scope; scope; scope = scope->outer) {
        for (Variable *variable = scope->variables; variable; variable = variable->next) {
            meter_spend(r->meter, FUEL_PER_STEP);
            if (variable->name && !variable->is_global && variable->kind != VARIABLE_MEMBER)
                show_to_eval(r, site, variable);
        }
        if (scope->object)
            show_to_eval(r, site, scope->object);
    }
}
