/* CommonJS, and the two ways across between it and ES modules, as Node has them.
 *
 * Node guesses a CommonJS module's names from its text. Here they are those that it really has once it has
 * run.
 */
#include "sandbox/loader.h"

#include "builtins/json/json.h"
#include "runtime/module.h"
#include "runtime/runtime.h"
#include "sandbox/resolver.h"

static Value require_new(Vm *vm, Value referrer);

static Value string_from_name(Vm *vm, Text name)
{
    return string_or_thrown(string_from_utf8(vm, name, SURROGATES_REPLACED));
}

static Value throw_broken(Vm *vm, const Registered *entry)
{
    const cordon_error *error = &entry->compiled->error;
    Buffer place = { .meter = &vm->meter };
    buffer_append_text(&place, entry->module->name);
    if (error->line)
        buffer_format(&place, ":%u:%u", error->line, error->column);
    return throw_syntax_error(vm, "%.*s (%.*s)", (int)error->message.length, error->message.data,
                              (int)place.length, buffer_text(&place).data);
}

/* False, having thrown, if the module doesn't compile. */
static bool compile_entry(Vm *vm, Registered *entry)
{
    entry->compiled = module_compiled(&vm->meter, entry->module);
    return entry->compiled->format != FORMAT_BROKEN || !is_thrown(throw_broken(vm, entry));
}

static Unit *unit_of(Vm *vm, const Registered *entry)
{
    return unit_new(vm, entry->compiled->program, entry->module->source, entry->module->name);
}

static Value run_commonjs(Vm *vm, Registered *entry)
{
    Text name = entry->module->name;
    const char *slash = memrchr(name.data, '/', name.length);
    Value filename = string_from_name(vm, name);
    Value dirname =
        string_from_name(vm, slash ? (Text){ name.data, (size_t)(slash - name.data) } : TEXT("."));
    if (is_thrown(filename))
        return THROWN;
    Value exports = object_value(object_new(vm, 4)), require = require_new(vm, filename);
    Key loaded = key_from_ascii(vm, "loaded");
    Object *holder = object_new(vm, 5);
    object_add(vm, holder, key_from_ascii(vm, "id"), filename, PROPERTY_PLAIN);
    object_add(vm, holder, ATOM(exports), exports, PROPERTY_PLAIN);
    object_add(vm, holder, key_from_ascii(vm, "filename"), filename, PROPERTY_PLAIN);
    object_add(vm, holder, loaded, FALSE_VALUE, PROPERTY_PLAIN);
    object_add(vm, holder, ATOM(require), require, PROPERTY_HIDDEN);

    entry->holder = object_value(holder);
    Value parameters[] = { exports, require, entry->holder, filename, dirname };
    Value body = object_value(unit_main(vm, unit_of(vm, entry)));
    if (is_thrown(call_function(vm, body, exports, parameters, COUNT_OF(parameters)))) {
        entry->holder = EMPTY;
        return THROWN;
    }
    return object_set_for(vm, holder, loaded, TRUE_VALUE, entry->holder) == ANSWER_THROWN ? THROWN
                                                                                          : entry->holder;
}

static Value es_record(Vm *vm, Registered *entry)
{
    if (entry->record == EMPTY)
        entry->record = module_new(vm, unit_of(vm, entry));
    return entry->record;
}

/* Compiled CommonJS looks for `__esModule` to know that `default` is the default export. */
static Value require_es(Vm *vm, Registered *entry)
{
    Value record = es_record(vm, entry);
    Value namespace = module_evaluate_now(vm, record);
    if (is_thrown(namespace))
        return THROWN;
    Key replacement = key_from_ascii(vm, "module.exports"), marker = key_from_ascii(vm, "__esModule");
    if (namespace_has(vm, namespace, replacement))
        return object_get(vm, as_object(namespace), replacement);
    if (namespace_has(vm, namespace, ATOM(default)) && !namespace_has(vm, namespace, marker))
        return namespace_with(vm, namespace, marker, TRUE_VALUE);
    return namespace;
}

static Value require_module(Vm *vm, Registered *entry)
{
    ModuleFormat format = entry->compiled->format;
    if (format == FORMAT_COMMONJS) {
        Value holder = entry->holder != EMPTY ? entry->holder : run_commonjs(vm, entry);
        return is_thrown(holder) ? THROWN : object_get(vm, as_object(holder), ATOM(exports));
    }
    if (entry->exports != EMPTY)
        return entry->exports;
    Value exports =
        format == FORMAT_JSON ? json_read(vm, entry->module->source, false) : require_es(vm, entry);
    if (!is_thrown(exports))
        entry->exports = exports;
    return exports;
}

/* Adds a CommonJS module's named exports. As in Node, one whose getter throws is undefined. Compilers define
 * exports that aren't enumerable, but the hidden members of a function or an array are no exports. */
static bool copy_named_exports(Vm *vm, Object *names, Object *exports)
{
    ValueList keys = {};
    bool is_plain = is_kind(object_value(exports), KIND_OBJECT);
    if (!(is_plain ? object_own_keys(vm, exports, &keys) : enumerable_own_keys(vm, exports, &keys)))
        return false;
    for (uint32_t index = 0; index < keys.count; index++) {
        if (keys.values[index] == ATOM(default) || is_symbol(keys.values[index]))
            continue;
        Value value = object_get(vm, exports, keys.values[index]);
        if (is_thrown(value))
            take_exception(vm);
        object_put(vm, names, keys.values[index], is_thrown(value) ? UNDEFINED : value, PROPERTY_PLAIN);
    }
    return true;
}

typedef struct Production {
    Cell cell;
    Registered *entry;
} Production;

static Value produce_exports(Vm *vm, Args args)
{
    Registered *entry = ((const Production *)as_internal(callee(args)->data[0]))->entry;
    Value exports = require_module(vm, entry);
    if (is_thrown(exports))
        return THROWN;
    Object *names = object_new_with_prototype(vm, NULL);
    object_add(vm, names, ATOM(default), exports, PROPERTY_PLAIN);
    bool has_names = entry->compiled->format == FORMAT_COMMONJS && is_object(exports);
    return !has_names || copy_named_exports(vm, names, as_object(exports)) ? object_value(names) : THROWN;
}

Value loader_import(Vm *vm, Unit *referrer, String *specifier)
{
    Registered *entry = resolve_module(vm, referrer->name, specifier, LOAD_BY_IMPORT);
    if (!entry || !compile_entry(vm, entry))
        return THROWN;
    if (entry->record != EMPTY || entry->compiled->format == FORMAT_ES)
        return es_record(vm, entry);
    Production *production = NEW_RECORD(vm, Production);
    production->entry = entry;
    NativeFunction *producer = native_function_new(vm, produce_exports, EMPTY_STRING, 0, 1);
    producer->data[0] = internal_value(production);
    return entry->record = module_new_foreign(vm, object_value(producer));
}

static Registered *resolve_argument(Vm *vm, Args args)
{
    if (!is_string(arg(args, 0))) {
        throw_type_error(vm, "The \"id\" argument must be of type string. Received %s",
                         describe_value(vm, arg(args, 0)));
        return NULL;
    }
    Text referrer = string_to_utf8(vm, flat_string(vm, callee(args)->data[0]), SURROGATES_REPLACED);
    return resolve_module(vm, referrer, flat_string(vm, arg(args, 0)), LOAD_BY_REQUIRE);
}

static Value require_call(Vm *vm, Args args)
{
    Registered *entry = resolve_argument(vm, args);
    return entry && compile_entry(vm, entry) ? require_module(vm, entry) : THROWN;
}

static Value require_resolve(Vm *vm, Args args)
{
    const Registered *entry = resolve_argument(vm, args);
    return entry ? string_from_name(vm, entry->module->name) : THROWN;
}

static Value require_new(Vm *vm, Value referrer)
{
    NativeFunction *require = native_function_new(vm, require_call, ATOM(require), 1, 1);
    NativeFunction *resolve = native_function_new(vm, require_resolve, ATOM(resolve), 1, 1);
    require->data[0] = resolve->data[0] = referrer;
    object_put(vm, &require->object, ATOM(resolve), object_value(resolve), PROPERTY_PLAIN);
    return object_value(require);
}

Value script_require_new(Vm *vm)
{
    return require_new(vm, EMPTY_STRING);
}
