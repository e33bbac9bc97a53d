/* Making and throwing errors. Nothing here calls a function or recurses, so it works on a full stack. */
#include "runtime/error.h"

#include "runtime/call.h"
#include "runtime/coroutine.h"
#include "runtime/routine.h"

enum {
    ERROR_SLOTS = 2,
    FUEL_PER_ERROR = 32 * FUEL_PER_STEP
};

Intrinsic error_prototype_of(ErrorType type)
{
    static const Intrinsic prototypes[] = {
        [ERROR_PLAIN] = INTRINSIC_ERROR_PROTOTYPE,
        [ERROR_EVAL] = INTRINSIC_EVAL_ERROR_PROTOTYPE,
        [ERROR_RANGE] = INTRINSIC_RANGE_ERROR_PROTOTYPE,
        [ERROR_REFERENCE] = INTRINSIC_REFERENCE_ERROR_PROTOTYPE,
        [ERROR_SYNTAX] = INTRINSIC_SYNTAX_ERROR_PROTOTYPE,
        [ERROR_TYPE] = INTRINSIC_TYPE_ERROR_PROTOTYPE,
        [ERROR_URI] = INTRINSIC_URI_ERROR_PROTOTYPE,
        [ERROR_AGGREGATE] = INTRINSIC_AGGREGATE_ERROR_PROTOTYPE,
        [ERROR_SUPPRESSED] = INTRINSIC_SUPPRESSED_ERROR_PROTOTYPE,
    };
    return prototypes[type];
}

CodeSite current_site(Vm *vm)
{
    CodeSite site = {};
    capture_stack(vm, &site, 1, UNDEFINED);
    return site;
}

static uint32_t stack_trace_limit(Vm *vm)
{
    Object *constructor = vm->intrinsics[INTRINSIC_ERROR];
    if (!constructor)
        return DEFAULT_STACK_SITES;
    Value limit = object_peek(vm, constructor, ATOM(stackTraceLimit));
    return is_number(limit) && as_number(limit) >= 1 ? (uint32_t)MIN(as_number(limit), MAX_STACK_SITES) : 0;
}

static void *scanned_copy(Vm *vm, const void *bytes, size_t size)
{
    void *copy = meter_allocate_scanned(&vm->meter, size);
    meter_move(&vm->meter, copy, bytes, size);
    return copy;
}

static void keep_sites(Vm *vm, ErrorObject *error, const CodeSite *sites, uint32_t count)
{
    error->sites = scanned_copy(vm, sites, count * sizeof *sites);
    error->registers = NULL;
    error->site_count = (uint8_t)count;
    error->stack = EMPTY;
}

void error_capture(Vm *vm, ErrorObject *error, Value above)
{
    spend_fuel(vm, FUEL_PER_ERROR);
    CodeSite sites[MAX_STACK_SITES];
    uint32_t limit = stack_trace_limit(vm);
    uint32_t count = capture_stack(vm, sites, MAX(limit, 1), above);
    if (count == 0)
        count = capture_stack(vm, sites, MAX(limit, 1), UNDEFINED);
    error->hides_sites = limit == 0;
    if (count > 0)
        keep_sites(vm, error, sites, count);
}

ErrorObject *error_allocate(Vm *vm, Shape *shape, Value above)
{
    ErrorObject *error = object_allocate(vm, shape, sizeof(ErrorObject), ERROR_SLOTS);
    error_capture(vm, error, above);
    return error;
}

ErrorObject *error_new(Vm *vm, ErrorType type, Value message)
{
    ErrorObject *error =
        error_allocate(vm, instance_shape(vm, error_prototype_of(type), KIND_ERROR), UNDEFINED);
    if (message != EMPTY)
        object_add(vm, &error->object, ATOM(message), message, PROPERTY_HIDDEN);
    return error;
}

ErrorObject *error_new_at(Vm *vm, ErrorType type, Value message, CodeSite site)
{
    ErrorObject *error = error_new(vm, type, message);
    if (site.routine)
        keep_sites(vm, error, &site, 1);
    return error;
}

Value suppressed_error_new(Vm *vm, Value error, Value suppressed)
{
    Value message = string_value(string_from_ascii(vm, "An error was suppressed during disposal"));
    Object *both = &error_new(vm, ERROR_SUPPRESSED, message)->object;
    object_add(vm, both, ATOM(error), error, PROPERTY_HIDDEN);
    object_add(vm, both, ATOM(suppressed), suppressed, PROPERTY_HIDDEN);
    return object_value(both);
}

Value throw_value(Vm *vm, Value exception)
{
    vm->exception = exception;
    vm->throw_site = current_site(vm);
    return THROWN;
}

Value throw_error(Vm *vm, ErrorType type, const char *format, ...)
{
    char storage[256];
    Buffer text = BUFFER_ON(&vm->meter, storage);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    String *message = string_from_utf8(vm, buffer_text(&text), SURROGATES_KEPT);
    return message ? throw_value(vm, object_value(error_new(vm, type, string_value(message)))) : THROWN;
}

Value throw_stack_overflow(Vm *vm)
{
    return throw_range_error(vm, "Maximum call stack size exceeded");
}

Value throw_incompatible_receiver(Vm *vm, const char *method, Value receiver)
{
    return throw_type_error(vm, "Method %s called on incompatible receiver %s", method,
                            describe_value(vm, receiver));
}

/* Marks the error that has just been thrown. */
static Value note_mistake(Vm *vm, Mistake mistake, Value culprit, Text subject)
{
    ErrorObject *error = (ErrorObject *)as_object(vm->exception);
    error->mistake = (uint8_t)mistake;
    error->culprit = culprit;
    if (subject.length > 0 && error->site_count > 0) {
        size_t count = error->sites[0].routine->code->register_count;
        error->registers = scanned_copy(vm, vm->frame->registers, count * sizeof(Value));
    }
    return THROWN;
}

static const char *name_of(Vm *vm, Value value, Text subject)
{
    return subject.length > 0 ? describe_source(vm, subject) : describe_value(vm, value);
}

Value throw_not_callable(Vm *vm, Value value, Value receiver, Text subject)
{
    throw_type_error(vm, "%s is not a function", name_of(vm, value, subject));
    return note_mistake(vm, MISTAKE_NOT_CALLABLE, receiver, subject);
}

Value throw_not_constructor(Vm *vm, Value value, Text subject)
{
    return throw_type_error(vm, "%s is not a constructor", name_of(vm, value, subject));
}

Value throw_not_iterable(Vm *vm, Value value, Text subject)
{
    throw_type_error(vm, "%s is not iterable", name_of(vm, value, subject));
    return note_mistake(vm, MISTAKE_NOT_ITERABLE, value, subject);
}

Value throw_not_async_iterable(Vm *vm, Value value, Text subject)
{
    throw_type_error(vm, "%s is not async iterable", name_of(vm, value, subject));
    return note_mistake(vm, MISTAKE_NOT_ITERABLE, value, subject);
}

Value throw_nullish_access(Vm *vm, Value value, Key key, bool writing, Text subject)
{
    const char *nullish = describe_value(vm, value);
    if (key == EMPTY)
        throw_type_error(vm, "Cannot destructure '%s' as it is %s.", name_of(vm, value, subject), nullish);
    else if (writing)
        throw_type_error(vm, "Cannot set properties of %s (setting '%s')", nullish, describe_key(vm, key));
    else
        throw_type_error(vm, "Cannot read properties of %s (reading '%s')", nullish, describe_key(vm, key));
    return note_mistake(vm, MISTAKE_NULLISH_ACCESS, value, subject);
}

Value throw_not_defined(Vm *vm, Key name)
{
    throw_reference_error(vm, "%s is not defined", describe_key(vm, name));
    return note_mistake(vm, MISTAKE_NOT_DEFINED, name, NO_SUBJECT);
}
