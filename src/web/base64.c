/* atob and btoa. */
#include "base/units.h"
#include "builtins/typed_array/codec.h"
#include "web/dom_exception.h"

static String *input_of(Vm *vm, Args args)
{
    return require_arguments(vm, args, 1, "\"input\" argument") ? to_string(vm, arg(args, 0)) : NULL;
}

Value web_atob(Vm *vm, Args args)
{
    const String *input = input_of(vm, args);
    if (!input)
        return THROWN;
    Units text = string_units(input);
    uint8_t *bytes = meter_allocate(&vm->meter, base64_room(text));
    Decoded decoded = base64_decode(vm, text, BASE64_STANDARD, LAST_CHUNK_LOOSE, bytes, base64_room(text));
    if (decoded.fault)
        return throw_dom_exception(vm, "InvalidCharacterError",
                                   "The string to be decoded is not correctly encoded.");
    return latin1_value(vm, (Text){ (const char *)bytes, decoded.written });
}

Value web_btoa(Vm *vm, Args args)
{
    const String *input = input_of(vm, args);
    if (!input)
        return THROWN;
    Units text = string_units(input);
    if (text.wide) {
        if (units_need_width(&vm->meter, text))
            return throw_dom_exception(vm, "InvalidCharacterError", "Invalid character");
        void *narrow = meter_allocate(&vm->meter, text.length + 1);
        units_copy(&vm->meter, narrow, false, text);
        text.data = narrow;
    }
    return base64_encode(vm, text.data, text.length, BASE64_STANDARD, true);
}
