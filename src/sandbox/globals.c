/* Puts what the host offers on the global object. The host's own properties are enumerable and the builtins
 * are not, which is how a clash between two of the host's names is told from the replacement of a builtin. */
#include "builtins/json/json.h"
#include "sandbox/dataset.h"
#include "sandbox/names.h"
#include "sandbox/run.h"
#include "web/intl/intl.h"

/* Ends the run for the pending exception, or else for `problem`. */
[[noreturn]] static void refuse(Run *run, const char *what, cordon_text name, const char *problem)
{
    Vm *vm = run->vm;
    Buffer message = { .meter = &vm->meter };
    if (what)
        buffer_format(&message, "The %s \"%.*s\" %s", what, (int)name.length, name.data, problem);
    if (vm->exception != EMPTY)
        buffer_append_text(&message, take_exception_message(vm));
    end_with_message(run, CORDON_ERROR_INVALID, &message, (CodeSite){});
}

static Key key_from_name(Vm *vm, cordon_text name)
{
    return key_from_string(vm, string_from_utf8(vm, from_host(name), SURROGATES_REPLACED));
}

static bool define(Vm *vm, Object *holder, Key key, Value value)
{
    Descriptor descriptor;
    if (ordinary_get_own(vm, holder, key, &descriptor) && (descriptor.attributes & PROPERTY_ENUMERABLE))
        return false;
    descriptor = data_descriptor(value, PROPERTY_PLAIN);
    return ordinary_define(vm, holder, key, &descriptor);
}

static void define_global(Run *run, cordon_text name, Value value)
{
    Vm *vm = run->vm;
    if (!define(vm, intrinsic(vm, INTRINSIC_GLOBAL), key_from_name(vm, name), value))
        refuse(run, "global", name, "is given twice, or can't be replaced");
}

/* The object that a part of a function's name leads to, or NULL if something else has that name. */
static Object *enter_namespace(Vm *vm, Object *holder, Key key, ValueList *namespaces)
{
    Descriptor found;
    if (!ordinary_get_own(vm, holder, key, &found)) {
        Object *made = object_new(vm, 4);
        list_push(vm, namespaces, object_value(made));
        return define(vm, holder, key, object_value(made)) ? made : NULL;
    }
    if (found.value == EMPTY || !is_object(found.value) || as_object(found.value)->shape->exotic)
        return NULL;
    return as_object(found.value);
}

/* For `a` that comes after `a.b`: the function takes the namespace's place, and its members. */
static bool replace_namespace(Vm *vm, Object *holder, Key key, Value function, const ValueList *namespaces)
{
    Value old = object_peek(vm, holder, key);
    uint32_t index = namespaces->count;
    for (; index > 0 && namespaces->values[index - 1] != old; index--)
        spend_fuel(vm, 1);
    if (index == 0)
        return false;
    ValueList keys = {};
    ordinary_own_keys(vm, as_object(old), &keys);
    for (uint32_t at = 0; at < keys.count; at++)
        define(vm, as_object(function), keys.values[at], object_peek(vm, as_object(old), keys.values[at]));
    Descriptor descriptor = data_descriptor(function, PROPERTY_PLAIN);
    return ordinary_define(vm, holder, key, &descriptor);
}

static bool define_function(Run *run, size_t index, ValueList *namespaces)
{
    Vm *vm = run->vm;
    cordon_function rest = run->options.functions[index];
    for (Object *holder = intrinsic(vm, INTRINSIC_GLOBAL); holder;) {
        bool last;
        Key key = key_from_name(vm, take_name_part(&rest, &last));
        if (last) {
            Value function = host_function_new(vm, index, key);
            return define(vm, holder, key, function) ||
                   replace_namespace(vm, holder, key, function, namespaces);
        }
        holder = enter_namespace(vm, holder, key, namespaces);
    }
    return false;
}

/* So that strict code can assign it, and any code can read it first. */
static void declare_output(Vm *vm)
{
    Object *global = intrinsic(vm, INTRINSIC_GLOBAL);
    Key key = key_from_ascii(vm, "output");
    Descriptor given;
    if (!ordinary_get_own(vm, global, key, &given))
        object_put(vm, global, key, UNDEFINED, PROPERTY_HIDDEN);
}

static Value input_value(Run *run, const cordon_global *global)
{
    bool big_integers = run->options.big_integers;
    if (global->dataset)
        return dataset_attach(run->vm, global->dataset, big_integers, &run->attachments);
    heap_expect(run->vm, 2 * global->json.length);
    return json_read(run->vm, from_host(global->json), big_integers);
}

static void install_inputs(Run *run)
{
    const cordon_options *options = &run->options;
    for (size_t index = 0; index < options->global_count; index++) {
        const cordon_global *global = &options->globals[index];
        Value value = input_value(run, global);
        if (is_thrown(value))
            refuse(run, "global", global->name, "is not valid JSON: ");
        define_global(run, global->name, value);
    }
    if (!is_replaying(run))
        request_release_inputs(run);
}

void globals_install(Run *run)
{
    const cordon_options *options = &run->options;
    run->web.time_zone = from_host(options->time_zone);
    run->web.locale = from_host(options->locale);
    if ((options->time_zone.length || options->locale.length) && !intl_check_settings(run->vm))
        refuse(run, NULL, (cordon_text){}, NULL);
    install_inputs(run);
    ValueList namespaces = {};
    for (size_t index = 0; index < options->function_count; index++) {
        if (!define_function(run, index, &namespaces))
            refuse(run, "host function", options->functions[index].name, "clashes with another name");
    }
    if (options->result == CORDON_RESULT_OUTPUT)
        declare_output(run->vm);
}
