/* The scopes that are open while resolve.c walks a tree.
 *
 * The walk goes in the order of evaluation, so a variable whose declaration it has passed is known to be
 * initialized. A use before that needs a check, and a capture before that needs a box. Loops don't upset
 * this, since each turn enters their scopes afresh.
 *
 * Each name points to its innermost variable, and that to the one that it shadows, so a lookup is one load.
 */
#pragma once

#include "syntax/tree.h"

typedef struct Resolver {
    Tree *tree;
    Meter *meter;
    Function *function;
    Scope *scope;
    uint32_t dynamic_depth; /* of the innermost scope that has an object, or 0 */
    uint32_t writes;        /* counts assignments to variables */
    uint32_t loops;         /* how many are around this point */
} Resolver;

typedef enum Access {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_PROPERTY, /* only a property of the value is read */
} Access;

COLD void resolver_fail(Resolver *r, uint32_t position, const char *message, const Name *name);

/* Binds the scope's variables, and drops those that repeat another. */
void enter_scope(Resolver *r, Scope *scope);
void leave_scope(Resolver *r);
/* Opens the scopes of a function, up to that of its parameters, and makes it the current one. */
void enter_parameters(Resolver *r, Function *function);
void enter_body(Resolver *r);
void leave_function_scopes(Resolver *r);
void enter_caller_scopes(Resolver *r, const Scope *caller);

void use_variable(Resolver *r, Variable *variable);
/* Takes a NODE_IDENTIFIER or NODE_HIDDEN. */
void resolve_reference(Resolver *r, Node *node, Access access);
/* The name in a declaration, at the moment when it gets its first value. */
void resolve_initialization(Resolver *r, Node *node);
/* `is_certain` says that this runs exactly once, before all that follows it in the function. */
void resolve_var(Resolver *r, Node *node, bool has_value, bool is_certain);
/* The `var` of the current function, whatever blocks hide it. */
Variable *find_var(const Resolver *r, const Name *name);
void resolve_eval_site(Resolver *r, EvalSite *site);
