/* Buffer's encodings, which like Node's make what they can of any text. */
#include "builtins/typed_array/codec.h"
#include "web/buffer/buffer.h"

static const uint8_t *unsigned_bytes(Text bytes)
{
    return (const uint8_t *)bytes.data;
}

static Text encode_utf8(Vm *vm, const String *text)
{
    return string_to_utf8(vm, text, SURROGATES_REPLACED);
}

static size_t fit_utf8(Text bytes, size_t room)
{
    while (room > 0 && (bytes.data[room] & 0xC0) == 0x80)
        room--;
    return room;
}

static size_t fit_bytes(UNUSED Text bytes, size_t room)
{
    return room;
}

static size_t fit_pairs(UNUSED Text bytes, size_t room)
{
    return room & ~(size_t)1;
}

/* Each unit as `size` bytes, from the lowest. */
static Text encode_units(Vm *vm, const String *text, size_t size)
{
    size_t length = text->length * size;
    if (size == 1U << string_is_wide(text))
        return (Text){ string_data(text), length };
    char *bytes = meter_allocate(&vm->meter, length + 1);
    for (uint32_t at = 0; at < text->length; at++) {
        spend_fuel(vm, 1);
        bytes[at * size] = (char)string_at(text, at);
    }
    return (Text){ bytes, length };
}

static Text encode_latin1(Vm *vm, const String *text)
{
    return encode_units(vm, text, 1);
}

static Text encode_utf16(Vm *vm, const String *text)
{
    return encode_units(vm, text, 2);
}

static Value decode_utf16(Vm *vm, Text bytes)
{
    size_t length = bytes.length / 2;
    if (length > STRING_MAX_LENGTH)
        return throw_string_too_long(vm);
    String *text = string_allocate(vm, (uint32_t)length, true);
    meter_move(&vm->meter, text + 1, bytes.data, length * 2);
    return length ? string_value(text) : EMPTY_STRING;
}

static Value decode_ascii(Vm *vm, Text bytes)
{
    char *stripped = meter_allocate(&vm->meter, bytes.length + 1);
    for (size_t at = 0; at < bytes.length; at++) {
        spend_fuel(vm, 1);
        stripped[at] = (char)(bytes.data[at] & 0x7F);
    }
    return latin1_value(vm, (Text){ stripped, bytes.length });
}

static Text encode_hex(Vm *vm, const String *text)
{
    size_t room = text->length / 2 + 1;
    uint8_t *bytes = meter_allocate(&vm->meter, room);
    return (Text){ (const char *)bytes, hex_decode(vm, string_units(text), bytes, room).written };
}

static Value decode_hex(Vm *vm, Text bytes)
{
    return hex_encode(vm, unsigned_bytes(bytes), bytes.length);
}

/* The digits of either alphabet up to the padding, as standard ones, less one that can't make a byte. */
static Units base64_digits(Vm *vm, Units text)
{
    char *digits = meter_allocate(&vm->meter, text.length + 1);
    uint32_t count = 0;
    for (uint32_t at = 0; at < text.length && units_at(text, at) != '='; at++) {
        spend_fuel(vm, 4);
        uint16_t unit = units_at(text, at);
        unit = unit == '-' ? '+' : unit == '_' ? '/' : unit;
        if (base64_digit_value(unit, BASE64_STANDARD) < 64)
            digits[count++] = (char)unit;
    }
    return (Units){ digits, count - (count % 4 == 1), false };
}

static Text encode_base64(Vm *vm, const String *string)
{
    Units text = string_units(string);
    size_t room = base64_room(text);
    uint8_t *bytes = meter_allocate(&vm->meter, room);
    Decoded decoded = base64_decode(vm, text, BASE64_STANDARD, LAST_CHUNK_LOOSE, bytes, room);
    if (decoded.fault)
        decoded = base64_decode(vm, base64_digits(vm, text), BASE64_STANDARD, LAST_CHUNK_LOOSE, bytes, room);
    return (Text){ (const char *)bytes, decoded.written };
}

static Value decode_base64(Vm *vm, Text bytes)
{
    return base64_encode(vm, unsigned_bytes(bytes), bytes.length, BASE64_STANDARD, true);
}

static Value decode_base64_url(Vm *vm, Text bytes)
{
    return base64_encode(vm, unsigned_bytes(bytes), bytes.length, BASE64_URL, false);
}

static const BufferEncoding encodings[] = {
    { "utf8 utf-8", encode_utf8, text_value, fit_utf8 },
    { "base64", encode_base64, decode_base64, fit_bytes },
    { "base64url", encode_base64, decode_base64_url, fit_bytes },
    { "hex", encode_hex, decode_hex, fit_bytes },
    { "latin1 binary", encode_latin1, latin1_value, fit_bytes },
    { "ascii", encode_latin1, decode_ascii, fit_bytes },
    { "utf16le utf-16le ucs2 ucs-2", encode_utf16, decode_utf16, fit_pairs },
};

const BufferEncoding *find_encoding(Vm *vm, Value name)
{
    for (size_t at = 0; is_string(name) && at < COUNT_OF(encodings); at++) {
        if (string_is_among(flat_string(vm, name), encodings[at].names))
            return &encodings[at];
    }
    return NULL;
}

const BufferEncoding *require_encoding(Vm *vm, Value name)
{
    /* Not only undefined: map() passes Buffer.from an index here. */
    if (!is_string(name) || as_string(name)->length == 0)
        return &encodings[0];
    const BufferEncoding *encoding = find_encoding(vm, name);
    if (!encoding)
        throw_coded_error(vm, ERROR_TYPE, "ERR_UNKNOWN_ENCODING", "Unknown encoding: %s",
                          describe_key(vm, key_from_string(vm, as_string(name))));
    return encoding;
}
