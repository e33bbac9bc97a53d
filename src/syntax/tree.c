#include "syntax/tree.h"

Variable *scope_add(Tree *tree, Scope *scope, Name *name, VariableKind kind, uint32_t position)
{
    Variable *variable = ARENA_NEW(&tree->arena, Variable);
    variable->name = name;
    variable->kind = (uint8_t)kind;
    variable->position = position;
    variable->scope = scope;
    if (scope->last_variable)
        scope->last_variable->next = variable;
    else
        scope->variables = variable;
    scope->last_variable = variable;
    return variable;
}

Name *implicit_name(Tree *tree, Implicit implicit)
{
    static const char *const texts[IMPLICIT_COUNT] = {
        [IMPLICIT_THIS] = "this",
        [IMPLICIT_NEW_TARGET] = "new.target",
        [IMPLICIT_ARGUMENTS] = "arguments",
        [IMPLICIT_HOME] = "<home>",
        [IMPLICIT_CONSTRUCTOR] = "<constructor>",
        [IMPLICIT_FIELDS] = "<fields>",
    };
    const char *text = texts[implicit];
    Name **name = &tree->implicit_names[implicit];
    if (!*name)
        *name = names_borrow(&tree->names, (Units){ text, (uint32_t)strlen(text), false });
    return *name;
}

Name *private_companion(Tree *tree, const Name *name, bool is_setter)
{
    size_t size = (size_t)name->length << name->wide;
    uint8_t *units = arena_allocate(&tree->names.arena, size);
    meter_move(tree->arena.meter, units, name->data, size);
    units[0] = is_setter ? '=' : '(';
    return names_borrow(&tree->names, (Units){ units, name->length, name->wide });
}
