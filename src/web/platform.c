#include "web/platform.h"

PlatformState *platform_state(Vm *vm)
{
    WebState *web = web_state(vm);
    if (!web->platform)
        web->platform = NEW_RECORD(vm, PlatformState);
    return web->platform;
}

Value add_error_code(Vm *vm, const char *code)
{
    object_put(vm, as_object(vm->exception), ATOM(code), string_value(string_from_ascii(vm, code)),
               PROPERTY_PLAIN);
    return THROWN;
}

Value throw_argument_type(Vm *vm, const char *name, const char *expected, Value received)
{
    return throw_coded_error(vm, ERROR_TYPE, "ERR_INVALID_ARG_TYPE",
                             "The \"%s\" argument must be %s. Received %s", name, expected,
                             describe_value(vm, received));
}

Value throw_out_of_range(Vm *vm, const char *name, int64_t min, int64_t max, Value received)
{
    return throw_coded_error(
        vm, ERROR_RANGE, "ERR_OUT_OF_RANGE",
        "The value of \"%s\" is out of range. It must be >= %lld and <= %lld. Received %s", name,
        (long long)min, (long long)max, describe_value(vm, received));
}

bool require_arguments(Vm *vm, Args args, uint32_t count, const char *names)
{
    if (args.count < count)
        throw_coded_error(vm, ERROR_TYPE, "ERR_MISSING_ARGS", "The %s must be specified", names);
    return args.count >= count;
}

void *branded_receiver(Vm *vm, Value receiver, const Brand *brand)
{
    if (has_brand(receiver, brand))
        return as_object(receiver);
    throw_coded_error(vm, ERROR_TYPE, "ERR_INVALID_THIS", "Value of \"this\" must be of type %s",
                      brand->name);
    return NULL;
}

void *branded_new(Vm *vm, Value target, Intrinsic prototype, const Brand *brand, size_t size)
{
    Branded *object = object_from_constructor(vm, target, prototype, KIND_BRANDED, size);
    if (object)
        object->brand = brand;
    return object;
}

Value illegal_constructor(Vm *vm, UNUSED Args args)
{
    return throw_coded_error(vm, ERROR_TYPE, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
}

Value dictionary_member(Vm *vm, Value dictionary, const char *name)
{
    if (is_nullish(dictionary))
        return UNDEFINED;
    if (!is_object(dictionary))
        return throw_argument_type(vm, "options", "of type object", dictionary);
    return object_get(vm, as_object(dictionary), key_from_ascii(vm, name));
}

bool dictionary_flag(Vm *vm, Value dictionary, const char *name, bool *flag)
{
    Value member = dictionary_member(vm, dictionary, name);
    *flag = !is_thrown(member) && to_boolean(member);
    return !is_thrown(member);
}

bool to_text(Vm *vm, Value value, Text *text)
{
    String *string = to_string(vm, value);
    if (string)
        *text = string_to_utf8(vm, string, SURROGATES_REPLACED);
    return string;
}

Value text_value(Vm *vm, Text text)
{
    return text.length ? string_or_thrown(string_from_utf8(vm, text, SURROGATES_REPLACED)) : EMPTY_STRING;
}

Value latin1_value(Vm *vm, Text bytes)
{
    if (bytes.length > STRING_MAX_LENGTH)
        return throw_string_too_long(vm);
    return string_value(string_from_units(vm, (Units){ bytes.data, (uint32_t)bytes.length, false }));
}

bool bytes_of(Value value, Text *bytes)
{
    *bytes = TEXT("");
    if (is_kind(value, KIND_ARRAY_BUFFER)) {
        const ArrayBuffer *buffer = (const ArrayBuffer *)as_object(value);
        if (buffer->length)
            *bytes = (Text){ (const char *)buffer->bytes, buffer->length };
        return true;
    }
    if (!is_kind(value, KIND_TYPED_ARRAY) && !is_kind(value, KIND_DATA_VIEW))
        return false;
    const View *view = (const View *)as_object(value);
    if (view_length(view))
        *bytes = (Text){ (const char *)view_bytes(view), view_length(view) << view->shift };
    return true;
}

static uint32_t ascii_lower(uint32_t unit)
{
    return unit - 'A' < 26 ? unit | 0x20 : unit;
}

bool string_is_among(const String *string, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        uint32_t at = 0;
        while (length == string->length && at < length &&
               ascii_lower(string_at(string, at)) == ascii_lower((uint8_t)words[at]))
            at++;
        if (at == length)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

Value byte_array_new(Vm *vm, Text bytes)
{
    View *view = typed_array_new(vm, ELEMENT_UINT8, bytes.length);
    if (view)
        meter_move(&vm->meter, view_bytes(view), bytes.data, bytes.length);
    return object_or_thrown(view);
}
