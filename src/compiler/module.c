/* A module's interface, and the instructions that bind its imports. */
#include "compiler/emitter.h"

static uint32_t name_or_namespace(Compiler *c, Name *name)
{
    return name ? string_constant(c, name) : NO_CONSTANT;
}

/* Moves a table into the program. */
static Offset add_table(Compiler *c, Buffer *table, size_t entry_size, uint32_t *count)
{
    Offset offset = add_data(c, buffer_text(table).data, table->length, sizeof(uint32_t));
    *count = (uint32_t)(table->length / entry_size);
    table->length = 0;
    return offset;
}

static void list_requests(Compiler *c, Buffer *table)
{
    uint32_t mark = names_new_mark(&c->tree->names);
    for (const Request *request = c->tree->requests; request; request = request->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (!request->is_needed || request->specifier->mark == mark)
            continue;
        request->specifier->mark = mark;
        uint32_t specifier = string_constant(c, request->specifier);
        buffer_append(table, &specifier, sizeof specifier);
    }
}

static void list_imports(Compiler *c, Buffer *table)
{
    for (const Link *link = c->tree->imports; link; link = link->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        ModuleImport import = { .specifier = string_constant(c, link->request->specifier) };
        import.name = name_or_namespace(c, link->imported);
        buffer_append(table, &import, sizeof import);
    }
}

static ModuleExport describe_export(Compiler *c, const Link *link, ModuleInterface *interface)
{
    ModuleExport export = { .name = name_or_namespace(c, link->exported), .specifier = NO_CONSTANT };
    Variable *variable = link->variable;
    if (!variable) {
        export.specifier = string_constant(c, link->request->specifier);
        export.target = name_or_namespace(c, link->imported);
    } else {
        if (!variable->is_exported)
            variable->location = interface->box_count++;
        variable->is_exported = variable->is_shared = true;
        export.target = variable->location;
    }
    return export;
}

Offset describe_module(Compiler *c)
{
    ModuleInterface interface = { .may_forward_types = c->tree->is_typescript };
    Buffer table = { .meter = c->meter };
    list_requests(c, &table);
    interface.requests = add_table(c, &table, sizeof(uint32_t), &interface.request_count);
    list_imports(c, &table);
    interface.imports = add_table(c, &table, sizeof(ModuleImport), &interface.import_count);
    for (const Link *link = c->tree->exports; link && !c->tree->fault.message; link = link->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        ModuleExport export = describe_export(c, link, &interface);
        buffer_append(&table, &export, sizeof export);
    }
    interface.exports = add_table(c, &table, sizeof(ModuleExport), &interface.export_count);
    if (interface.box_count > UINT16_MAX)
        fail_limit(c, "This module has too many exports");
    buffer_release(&table);
    return add_data(c, &interface, sizeof interface, sizeof(uint32_t));
}

/* An async body is not linked, so it loads each of its modules as `import()` would. */
static void load_requests(Compiler *c)
{
    Register specifier = new_registers(c, 2);
    for (const Request *request = c->tree->requests; request; request = request->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (!request->is_needed)
            continue;
        locate(c, request->position, NULL);
        EMIT(c, OP_LOAD_CONSTANT, specifier, string_constant(c, request->specifier));
        EMIT(c, OP_LOAD_UNDEFINED, specifier + 1);
        EMIT(c, OP_IMPORT, specifier, specifier, specifier + 1);
        emit_await(c, specifier, specifier);
    }
    c->frame.top = specifier;
}

void compile_imports(Compiler *c)
{
    if (c->tree->grammar == GRAMMAR_ASYNC_BODY)
        load_requests(c);
    for (const Link *link = c->tree->imports; link; link = link->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        Variable *variable = link->variable;
        uint32_t specifier = string_constant(c, link->request->specifier);
        locate(c, link->position, NULL);
        if (link->imported) {
            variable->is_shared = true;
            EMIT(c, OP_IMPORT_BINDING, variable->location, specifier, string_constant(c, link->imported));
            continue;
        }
        EMIT(c, OP_IMPORT_NAMESPACE, variable->location, specifier);
        if (is_boxed(variable))
            EMIT(c, OP_NEW_BOX, variable->location, variable->location);
    }
}
