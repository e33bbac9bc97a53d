/* import() and import.meta. */
#include "runtime/convert.h"
#include "runtime/error.h"
#include "runtime/module_record.h"

typedef struct Import {
    Cell cell;
    Promise *promise;
    Unit *referrer;
    String *specifier;
    CodeSite site;
    Module *module;
} Import;

static bool conclude(Vm *vm, const Import *import, Value outcome)
{
    vm->throw_site = import->site;
    promise_conclude(vm, import->promise, outcome);
    return true;
}

static bool import_evaluated(Vm *vm, PromiseState state, Value result, Value record, UNUSED Value second)
{
    const Import *import = as_internal(record);
    return conclude(vm, import,
                    state == PROMISE_REJECTED ? throw_value(vm, result)
                                              : module_namespace(vm, import->module));
}

static bool import_begun(Vm *vm, UNUSED PromiseState state, UNUSED Value value, Value record,
                         UNUSED Value second)
{
    Import *import = as_internal(record);
    Value module = vm->host->load_module(vm, import->referrer, import->specifier);
    if (is_thrown(module) || !module_link(vm, module))
        return conclude(vm, import, THROWN);
    import->module = as_module(module);
    promise_subscribe(vm, module_evaluate(vm, module), import_evaluated, record, UNDEFINED);
    return true;
}

/* A module's format follows from its name, so attributes are checked and then have no use. */
static bool check_attributes(Vm *vm, Value attributes)
{
    if (!is_object(attributes)) {
        throw_type_error(vm, "The 'with' option of import() must be an object");
        return false;
    }
    ValueList keys = {};
    if (!enumerable_own_keys(vm, as_object(attributes), &keys))
        return false;
    bool all_strings = true;
    for (uint32_t index = 0; index < keys.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value value = object_get(vm, as_object(attributes), keys.values[index]);
        if (is_thrown(value))
            return false;
        all_strings &= is_string(value);
    }
    if (!all_strings)
        throw_type_error(vm, "Import attribute value must be a string");
    return all_strings;
}

static bool check_options(Vm *vm, Value options)
{
    if (options == UNDEFINED)
        return true;
    if (!is_object(options)) {
        throw_type_error(vm, "The second argument of import() must be an object");
        return false;
    }
    Value attributes = object_get(vm, as_object(options), ATOM(with));
    return attributes == UNDEFINED || (!is_thrown(attributes) && check_attributes(vm, attributes));
}

Value module_import(Vm *vm, Unit *referrer, Value specifier, Value options)
{
    Import *import = NEW_RECORD(vm, Import);
    import->promise = promise_new(vm);
    import->referrer = referrer;
    import->site = current_site(vm);
    import->specifier = to_string(vm, specifier);
    if (!import->specifier || !check_options(vm, options))
        return promise_conclude(vm, import->promise, THROWN);
    job_enqueue(vm, import_begun, PROMISE_FULFILLED, UNDEFINED, internal_value(import), UNDEFINED);
    return object_value(import->promise);
}

Value module_import_meta(Vm *vm, Unit *referrer)
{
    if (referrer->module == EMPTY)
        return throw_syntax_error(vm, "Cannot use 'import.meta' outside a module");
    Module *module = as_module(referrer->module);
    if (module->meta)
        return object_value(module->meta);
    Buffer url = { .meter = &vm->meter };
    buffer_append_text(&url, TEXT("file:///"));
    buffer_append_text(&url, referrer->name);
    const String *text = string_from_utf8(vm, buffer_text(&url), SURROGATES_REPLACED);
    if (!text)
        return THROWN;
    module->meta = object_new_with_prototype(vm, NULL);
    object_add(vm, module->meta, ATOM(url), string_value(text), PROPERTY_PLAIN);
    return object_value(module->meta);
}
