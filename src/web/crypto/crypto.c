/* The `crypto` object. */
#include "web/crypto/random.h"
#include "web/dom_exception.h"

enum {
    MAX_RANDOM_BYTES = 65536
};

/* crypto.getRandomValues ( array ) */
static Value get_random_values(Vm *vm, Args args)
{
    Value array = arg(args, 0);
    const View *view = is_kind(array, KIND_TYPED_ARRAY) ? as_view(array) : NULL;
    if (!view || element_is_float(view->type))
        return throw_dom_exception(vm, "TypeMismatchError",
                                   "The data argument must be an integer-type TypedArray");
    size_t size = view_length(view) << view->shift;
    if (size > MAX_RANDOM_BYTES)
        return throw_dom_exception(vm, "QuotaExceededError", "The requested length exceeds 65,536 bytes");
    random_fill(vm, view_bytes(view), size);
    return array;
}

/* crypto.randomUUID ( ) */
static Value random_uuid(Vm *vm, UNUSED Args args)
{
    char text[] = "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx";
    uint8_t bytes[sizeof text - 1];
    random_fill(vm, bytes, sizeof bytes);
    for (size_t at = 0; at < sizeof bytes; at++) {
        if (text[at] == 'x')
            text[at] = "0123456789abcdef"[bytes[at] % 16];
        else if (text[at] == 'v')
            text[at] = "89ab"[bytes[at] % 4];
    }
    return string_value(string_from_ascii(vm, text));
}

static const BuiltinProperty crypto_members[] = {
    METHOD("getRandomValues", get_random_values, 1),
    METHOD("randomUUID", random_uuid, 0),
    OBJECT_PROPERTY("subtle", INTRINSIC_SUBTLE_CRYPTO, PROPERTY_CONFIGURABLE),
    TO_STRING_TAG("Crypto"),
};

const BuiltinObject crypto_builtin = WEB_PROTOTYPE(crypto_members);
