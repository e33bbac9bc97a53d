/* Module records, the resolution of their exports, and linking.
 *
 * Every exported variable's box exists from the time that its record does, and linking runs no script. So a
 * graph is linked in three flat passes, with no search for its cycles: load all, check all, then start all.
 *
 * A foreign module's names are known only once it has run. Until then it promises any name that is asked of
 * it.
 */
#include "runtime/module_record.h"

#include "runtime/error.h"

static const ModuleInterface no_interface;

Value dictionary_get(Vm *vm, Object *dictionary, Key key)
{
    Descriptor found;
    return ordinary_get_own(vm, dictionary, key, &found) ? found.value : EMPTY;
}

static Module *record_new(Vm *vm)
{
    if (!vm->module_state)
        vm->module_state = NEW_RECORD(vm, ModuleState);
    Module *module = NEW_RECORD(vm, Module);
    module->interface = &no_interface;
    module->exports = object_new_with_prototype(vm, NULL);
    module->namespace = box_new(vm, EMPTY);
    return module;
}

static uint32_t request_at(const Module *module, uint32_t index)
{
    return ((const uint32_t *)program_at(module->unit->program, module->interface->requests))[index];
}

static void index_interface(Vm *vm, Module *module)
{
    const ModuleInterface *interface = module->interface;
    for (uint32_t index = 0; index < interface->box_count; index++)
        module->boxes[index] = box_new(vm, EMPTY);
    for (uint32_t index = 0; index < interface->request_count; index++)
        object_put(vm, module->requests_by_specifier, module_key(vm, module, request_at(module, index)),
                   integer_value(index), PROPERTY_PLAIN);
    for (uint32_t index = 0; index < interface->export_count; index++) {
        const ModuleExport *export = module_export(module, index);
        if (export->name == NO_CONSTANT)
            continue;
        bool is_own = export->specifier == NO_CONSTANT;
        object_put(vm, module->exports, module_key(vm, module, export->name),
                   is_own ? internal_value(module->boxes[export->target]) : integer_value(index),
                   PROPERTY_PLAIN);
    }
}

Value module_new(Vm *vm, Unit *unit)
{
    const Program *program = unit->program;
    const Code *code = program_at(program, program_constant(program, program->main)->data);
    Module *module = record_new(vm);
    module->unit = unit;
    module->has_await = code->flags & CODE_ASYNC;
    if (program->module)
        module->interface = program_at(program, program->module);
    module->requests =
        meter_allocate_scanned(&vm->meter, module->interface->request_count * sizeof(Module *));
    module->boxes = meter_allocate_scanned(&vm->meter, module->interface->box_count * sizeof(Box *));
    module->requests_by_specifier = object_new_with_prototype(vm, NULL);
    index_interface(vm, module);
    return unit->module = internal_value(module);
}

Value module_new_foreign(Vm *vm, Value producer)
{
    Module *module = record_new(vm);
    module->status = MODULE_LINKED;
    module->cycle_root = module;
    module->producer = producer;
    module->promised = object_new_with_prototype(vm, NULL);
    return internal_value(module);
}

static Box *promised_box(Vm *vm, const Module *module, Key name)
{
    Value box = dictionary_get(vm, module->promised, name);
    if (box == EMPTY) {
        box = internal_value(box_new(vm, EMPTY));
        object_add(vm, module->promised, name, box, PROPERTY_PLAIN);
    }
    return as_internal(box);
}

void module_produce(Vm *vm, Module *module)
{
    Value producer = module->producer;
    if (producer == EMPTY)
        return;
    module->producer = EMPTY;
    module->status = MODULE_EVALUATED;
    Value exports = call0(vm, producer, UNDEFINED);
    if (is_thrown(exports)) {
        module->error = take_exception(vm);
        return;
    }
    ValueList names = {};
    ordinary_own_keys(vm, as_object(exports), &names);
    for (uint32_t index = 0; index < names.count; index++) {
        Box *box = promised_box(vm, module, names.values[index]);
        box->value = dictionary_get(vm, as_object(exports), names.values[index]);
        object_add(vm, module->exports, names.values[index], internal_value(box), PROPERTY_PLAIN);
    }
    module->promised = NULL;
}

Module *module_requested(Vm *vm, const Module *module, Key specifier)
{
    return module->requests[as_int(dictionary_get(vm, module->requests_by_specifier, specifier))];
}

/* ---- Exports ---- */

typedef struct Binding {
    Box *box;
    Module *namespace_of; /* if the box is a module's `namespace` */
} Binding;

static Resolution resolve(Vm *vm, uint64_t walk, Module *module, Key name, Binding *binding);

static Module *source_of(Vm *vm, const Module *module, const ModuleExport *export)
{
    return module_requested(vm, module, module_key(vm, module, export->specifier));
}

static bool was_asked(Vm *vm, uint64_t walk, Module *module, Key name)
{
    if (module->walk != walk)
        module->asked.count = 0;
    module->walk = walk;
    for (uint32_t index = 0; index < module->asked.count; index++) {
        spend_fuel(vm, 1);
        if (module->asked.values[index] == name)
            return true;
    }
    list_push(vm, &module->asked, name);
    return false;
}

static Resolution resolve_through_stars(Vm *vm, uint64_t walk, Module *module, Key name, Binding *binding)
{
    Resolution outcome = RESOLUTION_MISSING;
    for (uint32_t index = 0; index < module->interface->export_count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        const ModuleExport *export = module_export(module, index);
        if (export->name != NO_CONSTANT)
            continue;
        Binding candidate;
        Resolution found = resolve(vm, walk, source_of(vm, module, export), name, &candidate);
        if (found == RESOLUTION_MISSING)
            continue;
        if (found != RESOLUTION_FOUND)
            return found;
        if (outcome == RESOLUTION_FOUND && candidate.box != binding->box)
            return RESOLUTION_AMBIGUOUS;
        outcome = RESOLUTION_FOUND;
        *binding = candidate;
    }
    return outcome;
}

static Resolution resolve_elsewhere(Vm *vm, uint64_t walk, Module *module, Value entry, Key name,
                                    Binding *binding)
{
    if (entry == EMPTY)
        return name == ATOM(default) ? RESOLUTION_MISSING
                                     : resolve_through_stars(vm, walk, module, name, binding);
    const ModuleExport *export = module_export(module, (uint32_t)as_int(entry));
    Module *source = source_of(vm, module, export);
    if (export->target != NO_CONSTANT)
        return resolve(vm, walk, source, module_key(vm, module, export->target), binding);
    *binding = (Binding){ source->namespace, source };
    return RESOLUTION_FOUND;
}

static Resolution resolve(Vm *vm, uint64_t walk, Module *module, Key name, Binding *binding)
{
    Value entry = dictionary_get(vm, module->exports, name);
    if (entry != EMPTY && !is_int(entry)) {
        *binding = (Binding){ as_internal(entry), NULL };
        return RESOLUTION_FOUND;
    }
    if (module->promised) {
        *binding = (Binding){ promised_box(vm, module, name), NULL };
        return RESOLUTION_FOUND;
    }
    if (was_asked(vm, walk, module, name))
        return RESOLUTION_MISSING;
    if (!enter_recursion(vm))
        return RESOLUTION_THROWN;
    Resolution outcome = resolve_elsewhere(vm, walk, module, entry, name, binding);
    leave_recursion(vm);
    return outcome;
}

Resolution module_resolve(Vm *vm, Module *module, Key name, Box **box)
{
    Binding binding = {};
    Resolution outcome = resolve(vm, begin_walk(vm), module, name, &binding);
    if (outcome == RESOLUTION_FOUND && binding.namespace_of &&
        is_thrown(module_namespace(vm, binding.namespace_of)))
        return RESOLUTION_THROWN;
    *box = binding.box;
    return outcome;
}

static bool gather_names(Vm *vm, uint64_t walk, Module *module, Object *names, bool through_star)
{
    if (module->walk == walk)
        return true;
    module->walk = walk;
    ValueList own = {};
    ordinary_own_keys(vm, module->exports, &own);
    for (uint32_t index = 0; index < own.count; index++) {
        if (!through_star || own.values[index] != ATOM(default))
            object_put(vm, names, own.values[index], TRUE_VALUE, PROPERTY_PLAIN);
    }
    if (!enter_recursion(vm))
        return false;
    bool gathered = true;
    for (uint32_t index = 0; gathered && index < module->interface->export_count; index++) {
        const ModuleExport *export = module_export(module, index);
        if (export->name == NO_CONSTANT)
            gathered = gather_names(vm, walk, source_of(vm, module, export), names, true);
    }
    leave_recursion(vm);
    return gathered;
}

bool module_exported_names(Vm *vm, Module *module, Object *names)
{
    return gather_names(vm, begin_walk(vm), module, names, false);
}

static Box *require_export(Vm *vm, Module *source, Key specifier, Key name)
{
    Box *box;
    Resolution outcome = module_resolve(vm, source, name, &box);
    if (outcome == RESOLUTION_MISSING)
        throw_syntax_error(vm, "The requested module '%s' does not provide an export named '%s'",
                           describe_key(vm, specifier), describe_key(vm, name));
    else if (outcome == RESOLUTION_AMBIGUOUS)
        throw_syntax_error(vm, "The requested module '%s' contains conflicting star exports for name '%s'",
                           describe_key(vm, specifier), describe_key(vm, name));
    return outcome == RESOLUTION_FOUND ? box : NULL;
}

/* ---- Linking ---- */

static bool load_graph(Vm *vm, uint64_t walk, Module *module, ValueList *unlinked);

static bool load_requests(Vm *vm, uint64_t walk, Module *module, ValueList *unlinked)
{
    for (uint32_t index = 0; index < module->interface->request_count; index++) {
        if (!module->requests[index]) {
            String *specifier = unit_string(vm, module->unit, request_at(module, index));
            Value loaded = vm->host->load_module(vm, module->unit, specifier);
            if (is_thrown(loaded))
                return false;
            module->requests[index] = as_module(loaded);
        }
        if (!load_graph(vm, walk, module->requests[index], unlinked))
            return false;
    }
    /* `export *` can't wait for the names. */
    for (uint32_t index = 0; index < module->interface->export_count; index++) {
        spend_fuel(vm, 1);
        const ModuleExport *export = module_export(module, index);
        if (export->name == NO_CONSTANT)
            module_produce(vm, source_of(vm, module, export));
    }
    return true;
}

/* A foreign module may run during this, and that may link some of the same modules. */
static bool load_graph(Vm *vm, uint64_t walk, Module *module, ValueList *unlinked)
{
    spend_fuel(vm, FUEL_PER_STEP);
    if (module->status != MODULE_UNLINKED || module->walk == walk)
        return true;
    module->walk = walk;
    if (!enter_recursion(vm))
        return false;
    bool loaded = load_requests(vm, walk, module, unlinked);
    leave_recursion(vm);
    list_push(vm, unlinked, internal_value(module));
    return loaded;
}

static bool check_name(Vm *vm, Module *module, uint32_t specifier_constant, uint32_t name)
{
    if (specifier_constant == NO_CONSTANT || name == NO_CONSTANT)
        return true;
    Key specifier = module_key(vm, module, specifier_constant);
    Module *source = module_requested(vm, module, specifier);
    module->trusts_names |= source->promised != NULL;
    return require_export(vm, source, specifier, module_key(vm, module, name));
}

bool module_check_names(Vm *vm, Module *module)
{
    const ModuleInterface *interface = module->interface;
    for (uint32_t index = 0; index < interface->export_count && !interface->may_forward_types; index++) {
        const ModuleExport *export = module_export(module, index);
        if (export->name != NO_CONSTANT && !check_name(vm, module, export->specifier, export->target))
            return false;
    }
    const ModuleImport *imports = program_at(module->unit->program, interface->imports);
    for (uint32_t index = 0; index < interface->import_count; index++) {
        if (!check_name(vm, module, imports[index].specifier, imports[index].name))
            return false;
    }
    return true;
}

static bool run_prologue(Vm *vm, Module *module)
{
    Value started = call0(vm, object_value(unit_main(vm, module->unit)), UNDEFINED);
    if (is_thrown(started))
        return false;
    module->coroutine = as_internal(started);
    return true;
}

static bool mark_linked(UNUSED Vm *vm, Module *module)
{
    module->status = MODULE_LINKED;
    return true;
}

static bool for_each_unlinked(Vm *vm, const ValueList *modules, bool (*visit)(Vm *vm, Module *module))
{
    for (uint32_t index = 0; index < modules->count; index++) {
        Module *module = as_module(modules->values[index]);
        if (module->status == MODULE_UNLINKED && !visit(vm, module))
            return false;
    }
    return true;
}

bool module_link(Vm *vm, Value module)
{
    ValueList unlinked = {};
    return load_graph(vm, begin_walk(vm), as_module(module), &unlinked) &&
           for_each_unlinked(vm, &unlinked, module_check_names) &&
           for_each_unlinked(vm, &unlinked, run_prologue) && for_each_unlinked(vm, &unlinked, mark_linked);
}

/* ---- The instructions of a prologue ---- */

/* A script that is no module has already imported what it names, so its host gives the same record again. */
static Module *imported_module(Vm *vm, Unit *referrer, String *specifier)
{
    if (referrer->module != EMPTY)
        return module_requested(vm, as_module(referrer->module), key_from_string(vm, specifier));
    Value loaded = vm->host->load_module(vm, referrer, specifier);
    return is_thrown(loaded) || !module_link(vm, loaded) ? NULL : as_module(loaded);
}

Value module_import_namespace(Vm *vm, Unit *referrer, String *specifier)
{
    Module *source = imported_module(vm, referrer, specifier);
    return source ? module_namespace(vm, source) : THROWN;
}

Value module_import_binding(Vm *vm, Unit *referrer, String *specifier, String *name)
{
    Module *source = imported_module(vm, referrer, specifier);
    if (!source)
        return THROWN;
    const Box *box = require_export(vm, source, key_from_string(vm, specifier), key_from_string(vm, name));
    return box ? internal_value(box) : THROWN;
}

Value module_exported_binding(UNUSED Vm *vm, Unit *unit, uint32_t number)
{
    return internal_value(as_module(unit->module)->boxes[number]);
}
