/* Direct eval. The caller passes a closure that has captured the box of every visible variable, and whose
 * Code describes them. The eval code is then compiled as a function nested in that one. */
#include "compiler/emitter.h"

typedef struct ScopeHeader {
    uint32_t permissions;
    uint32_t count; /* of the entries that follow */
} ScopeHeader;

typedef struct ScopeEntry {
    uint32_t name; /* a string constant, or NO_CONSTANT */
    uint32_t kind; /* all kinds but VARIABLE_ALIAS take the next capture */
} ScopeEntry;

void compile_eval_site(Compiler *c, const EvalSite *site, Register dest)
{
    Buffer description = { .meter = c->meter };
    Buffer captures = { .meter = c->meter };
    buffer_append(&description, &(ScopeHeader){ site->permissions, site->count }, sizeof(ScopeHeader));
    for (const VisibleVariable *visible = site->variables; visible; visible = visible->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        ScopeEntry entry = { visible->name ? string_constant(c, visible->name) : NO_CONSTANT, visible->kind };
        buffer_append(&description, &entry, sizeof entry);
        if (visible->variable)
            buffer_append(&captures, &visible->variable->location, sizeof(uint32_t));
    }
    Code code = {
        .flags = site->permissions & MUST_BE_STRICT ? CODE_STRICT : 0,
        .register_count = REGISTER_FIRST_PARAMETER,
        .name = NO_CONSTANT,
        .scope = add_data(c, description.data, description.length, sizeof(uint32_t)),
    };
    uint32_t count = (uint32_t)(captures.length / sizeof(uint32_t));
    EMIT(c, OP_NEW_CLOSURE, dest, add_code(c, &code, (const uint32_t *)captures.data, count));
    buffer_release(&description);
    buffer_release(&captures);
}

void import_caller_scope(Compiler *c)
{
    Tree *tree = c->tree;
    const Program *program = c->options->scope_program;
    const ScopeHeader *header = program_at(program, c->options->scope->scope);
    const ScopeEntry *entries = (const ScopeEntry *)(header + 1);
    tree->permissions |= header->permissions;
    tree->caller = ARENA_NEW(&tree->arena, Scope);
    uint32_t capture = 0;
    for (uint32_t i = 0; i < header->count; i++) {
        meter_spend(c->meter, FUEL_PER_STEP);
        uint32_t string = entries[i].name;
        Name *name =
            string == NO_CONSTANT ? NULL : names_borrow(&tree->names, program_string(program, string));
        Variable *variable = scope_add(tree, tree->caller, name, (VariableKind)entries[i].kind, 0);
        variable->is_shared = true;
        if (variable->kind != VARIABLE_ALIAS)
            variable->location = CAPTURE_INHERITED | capture++;
    }
}
