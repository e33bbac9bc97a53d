/* Uint8Array's methods for base64 and hexadecimal text. */
#include "builtins/options.h"
#include "builtins/typed_array/codec.h"
#include "builtins/typed_array/internal.h"

static View *this_bytes(Vm *vm, Args args, const char *method)
{
    Value receiver = this_arg(args);
    if (is_kind(receiver, KIND_TYPED_ARRAY) && as_view(receiver)->type == ELEMENT_UINT8)
        return as_view(receiver);
    throw_incompatible_receiver(vm, method, receiver);
    return NULL;
}

static bool read_text(Vm *vm, Value value, Units *text)
{
    if (!is_string(value)) {
        throw_type_error(vm, "input argument must be a string");
        return false;
    }
    *text = string_units(flat_string(vm, value));
    return true;
}

static bool read_alphabet(Vm *vm, Value options, Base64Alphabet *alphabet)
{
    static const char *const names[] = { [BASE64_STANDARD] = "base64", [BASE64_URL] = "base64url", NULL };
    int choice = read_choice(vm, read_option(vm, options, "alphabet"), names);
    *alphabet = (Base64Alphabet)choice;
    return choice >= 0;
}

typedef struct Base64Input {
    Units text;
    Base64Alphabet alphabet;
    LastChunk last;
} Base64Input;

static bool read_base64_input(Vm *vm, Args args, Base64Input *input)
{
    static const char *const names[] = {
        [LAST_CHUNK_LOOSE] = "loose",
        [LAST_CHUNK_STRICT] = "strict",
        [LAST_CHUNK_STOP_BEFORE_PARTIAL] = "stop-before-partial",
        NULL,
    };
    if (!read_text(vm, arg(args, 0), &input->text) || !read_alphabet(vm, arg(args, 1), &input->alphabet))
        return false;
    int choice = read_choice(vm, read_option(vm, arg(args, 1), "lastChunkHandling"), names);
    input->last = (LastChunk)choice;
    return choice >= 0;
}

static Decoded decode_base64(Vm *vm, const Base64Input *input, View *bytes)
{
    return base64_decode(vm, input->text, input->alphabet, input->last, view_bytes(bytes),
                         view_length(bytes));
}

static Decoded decode_hex(Vm *vm, Units text, View *bytes)
{
    if (text.length % 2)
        return (Decoded){ .fault = "Input string must contain hex characters in even length" };
    return hex_decode(vm, text, view_bytes(bytes), view_length(bytes));
}

/* `bytes` is new, and is cut to what was written. */
static Value decoded_bytes(Vm *vm, View *bytes, Decoded decoded)
{
    if (decoded.fault)
        return throw_syntax_error(vm, "%s", decoded.fault);
    bytes->length = bytes->buffer->length = bytes->buffer->max_length = decoded.written;
    return object_value(bytes);
}

static Value decoded_counts(Vm *vm, Decoded decoded)
{
    if (decoded.fault)
        return throw_syntax_error(vm, "%s", decoded.fault);
    Object *counts = object_new(vm, 2);
    object_add(vm, counts, key_from_ascii(vm, "read"), integer_value((int64_t)decoded.read), PROPERTY_PLAIN);
    object_add(vm, counts, key_from_ascii(vm, "written"), integer_value((int64_t)decoded.written),
               PROPERTY_PLAIN);
    return object_value(counts);
}

Value bytes_from_base64(Vm *vm, Args args)
{
    Base64Input input;
    if (!read_base64_input(vm, args, &input))
        return THROWN;
    View *bytes = typed_array_new(vm, ELEMENT_UINT8, base64_room(input.text));
    return bytes ? decoded_bytes(vm, bytes, decode_base64(vm, &input, bytes)) : THROWN;
}

Value bytes_from_hex(Vm *vm, Args args)
{
    Units text;
    if (!read_text(vm, arg(args, 0), &text))
        return THROWN;
    View *bytes = typed_array_new(vm, ELEMENT_UINT8, text.length / 2);
    return bytes ? decoded_bytes(vm, bytes, decode_hex(vm, text, bytes)) : THROWN;
}

Value bytes_set_from_base64(Vm *vm, Args args)
{
    const char *method = "Uint8Array.prototype.setFromBase64";
    View *bytes = this_bytes(vm, args, method);
    Base64Input input;
    if (!bytes || !read_base64_input(vm, args, &input) || !require_in_bounds(vm, bytes, method))
        return THROWN;
    return decoded_counts(vm, decode_base64(vm, &input, bytes));
}

Value bytes_set_from_hex(Vm *vm, Args args)
{
    const char *method = "Uint8Array.prototype.setFromHex";
    View *bytes = this_bytes(vm, args, method);
    Units text;
    if (!bytes || !read_text(vm, arg(args, 0), &text) || !require_in_bounds(vm, bytes, method))
        return THROWN;
    return decoded_counts(vm, decode_hex(vm, text, bytes));
}

Value bytes_to_base64(Vm *vm, Args args)
{
    const char *method = "Uint8Array.prototype.toBase64";
    View *bytes = this_bytes(vm, args, method);
    Base64Alphabet alphabet;
    if (!bytes || !read_alphabet(vm, arg(args, 0), &alphabet))
        return THROWN;
    Value omit_padding = read_option(vm, arg(args, 0), "omitPadding");
    if (is_thrown(omit_padding) || !require_in_bounds(vm, bytes, method))
        return THROWN;
    return base64_encode(vm, view_bytes(bytes), view_length(bytes), alphabet, !to_boolean(omit_padding));
}

Value bytes_to_hex(Vm *vm, Args args)
{
    const char *method = "Uint8Array.prototype.toHex";
    View *bytes = this_bytes(vm, args, method);
    if (!bytes || !require_in_bounds(vm, bytes, method))
        return THROWN;
    return hex_encode(vm, view_bytes(bytes), view_length(bytes));
}
