#include "web/intl/service.h"

#include <math.h>

#include "web/intl/recent.h"
#include "web/intl/tag.h"

/* About what it takes to read a service's records. */
enum {
    FUEL_PER_SERVICE = 2000
};

Options options_coerced(Vm *vm, Value value, const char *service)
{
    Options options = { .vm = vm, .service = service };
    if (value != UNDEFINED)
        options.failed = !(options.object = to_object(vm, value));
    return options;
}

Options options_strict(Vm *vm, Value value, const char *service)
{
    Options options = { .vm = vm, .service = service, .object = is_object(value) ? as_object(value) : NULL };
    if (value != UNDEFINED && !options.object)
        options_fail(&options, throw_type_error(vm, "Incorrect options information provided"));
    return options;
}

Value option_value(Options *options, const char *name)
{
    if (options->failed || !options->object)
        return UNDEFINED;
    Value value = object_get(options->vm, options->object, key_from_ascii(options->vm, name));
    options->failed = is_thrown(value);
    return options->failed ? UNDEFINED : value;
}

static Text option_text_of(Options *options, Value value)
{
    if (value == UNDEFINED || options->failed)
        return (Text){};
    String *string = to_string(options->vm, value);
    options->failed = !string;
    return string ? string_to_utf8(options->vm, string, SURROGATES_REPLACED) : (Text){};
}

Text option_text(Options *options, const char *name)
{
    return option_text_of(options, option_value(options, name));
}

int option_choice_of(Options *options, const char *name, Value value, const char *choices, int fallback)
{
    Text text = option_text_of(options, value);
    int index = text.data ? field_index(text_of(choices), text) : fallback;
    if (index >= 0 || !text.data)
        return index;
    options_fail(options, throw_range_error(
                              options->vm, "Value %.*s out of range for %s options property %s (it takes %s)",
                              TEXT_ARGUMENTS(text), options->service, name, choices));
    return fallback;
}

int option_choice(Options *options, const char *name, const char *choices, int fallback)
{
    return option_choice_of(options, name, option_value(options, name), choices, fallback);
}

int option_boolean(Options *options, const char *name, int fallback)
{
    Value value = option_value(options, name);
    return value == UNDEFINED ? fallback : to_boolean(value);
}

int option_integer_of(Options *options, const char *name, Value value, int lowest, int highest, int fallback)
{
    if (value == UNDEFINED || options->failed)
        return fallback;
    double number;
    if (!to_number(options->vm, value, &number))
        options_fail(options, THROWN);
    else if (!(number >= lowest && number <= highest))
        options_fail(options, throw_range_error(options->vm, "%s value is out of range.", name));
    return options->failed ? fallback : (int)number;
}

int option_integer(Options *options, const char *name, int lowest, int highest, int fallback)
{
    return option_integer_of(options, name, option_value(options, name), lowest, highest, fallback);
}

Text option_keyword(Options *options, const char *name)
{
    Text text = option_text(options, name);
    if (text.data && !is_keyword_value(text)) {
        options_fail(options,
                     throw_range_error(options->vm, "Invalid %s : %.*s", name, TEXT_ARGUMENTS(text)));
        return (Text){};
    }
    for (size_t i = 0; i < text.length; i++)
        ((char *)text.data)[i] |= 0x20;
    return text;
}

void option_matcher(Options *options)
{
    option_choice(options, "localeMatcher", "lookup|best fit", 0);
}

void *service_new(Vm *vm, const ServiceClass *class, Value target, Value locales, Value options)
{
    Service *service = object_from_constructor(vm, target, class->prototype, KIND_BRANDED, class->size);
    if (!service)
        return NULL;
    service->branded.brand = &class->brand;
    const Service *twin = recent_find(vm, class, locales, options);
    if (twin) {
        service->locale = twin->locale;
        memcpy(service + 1, twin + 1, class->size - sizeof *service);
        return service;
    }
    spend_fuel(vm, FUEL_PER_SERVICE);
    bool is_kept = recent_can_keep(vm, locales, options);
    if (!locale_choose(vm, locales, &service->locale) || !class->initialize(vm, service, options))
        return NULL;
    if (is_kept)
        recent_keep(vm, class, locales, options, service);
    return service;
}

void *this_service(Vm *vm, Args args, const ServiceClass *class, const char *method)
{
    if (has_brand(this_arg(args), &class->brand))
        return as_object(this_arg(args));
    Text name = JOIN(vm, text_of(class->brand.name), TEXT(".prototype."), text_of(method));
    throw_incompatible_receiver(vm, name.data, this_arg(args));
    return NULL;
}

Value bound_method(Vm *vm, Service *service, NativeCall call, uint16_t arity)
{
    if (!service)
        return THROWN;
    if (service->bound == EMPTY) {
        NativeFunction *function = native_function_new(vm, call, EMPTY_STRING, arity, 1);
        function->data[0] = object_value(service);
        service->bound = object_value(function);
    }
    return service->bound;
}

bool require_range(Vm *vm, Args args)
{
    if (arg(args, 0) != UNDEFINED && arg(args, 1) != UNDEFINED)
        return true;
    throw_type_error(vm, "Invalid %s : undefined", arg(args, 0) == UNDEFINED ? "start" : "end");
    return false;
}

Value record_text_value(Vm *vm, Text text)
{
    return string_or_thrown(string_from_utf8(vm, text, SURROGATES_KEPT));
}

Text join_texts(Vm *vm, const Text *pieces, size_t count)
{
    Buffer joined = { .meter = &vm->meter };
    for (size_t i = 0; i < count; i++)
        buffer_append_text(&joined, pieces[i]);
    *buffer_reserve(&joined, 1) = '\0';
    return buffer_text(&joined);
}

Object *report_new(Vm *vm, const Service *service)
{
    Object *report = object_new(vm, 8);
    report_text(vm, report, "locale", service->locale.tag);
    return report;
}

void report_value(Vm *vm, Object *report, const char *name, Value value)
{
    object_add(vm, report, key_from_ascii(vm, name), value, PROPERTY_PLAIN);
}

void report_text(Vm *vm, Object *report, const char *name, Text text)
{
    report_value(vm, report, name, record_text_value(vm, text));
}

void report_choice(Vm *vm, Object *report, const char *name, const char *choices, int index)
{
    report_text(vm, report, name, field_at(text_of(choices), index));
}
