#include "builtins/options.h"

#include "runtime/error.h"

Value read_option(Vm *vm, Value options, const char *name)
{
    if (options == UNDEFINED)
        return UNDEFINED;
    if (!is_object(options))
        return throw_type_error(vm, "Options must be an object or undefined: %s",
                                describe_value(vm, options));
    return object_get(vm, as_object(options), key_from_ascii(vm, name));
}

int read_choice(Vm *vm, Value value, const char *const *names)
{
    if (value == UNDEFINED || is_thrown(value))
        return value == UNDEFINED ? 0 : -1;
    Buffer listed = { .meter = &vm->meter };
    for (int choice = 0; names[choice]; choice++) {
        if (is_string(value) && string_equals_ascii(flat_string(vm, value), names[choice]))
            return choice;
    }
    for (int choice = 0; names[choice]; choice++)
        buffer_format(&listed, "%s\"%s\"", choice ? ", " : "", names[choice]);
    throw_type_error(vm, "Invalid option %s: expected one of %.*s", describe_value(vm, value),
                     (int)listed.length, listed.data);
    return -1;
}
