/* TextEncoder, and TextDecoder for UTF-8, UTF-16 and windows-1252. */
#include "web/platform.h"

#include "unicode/identifier.h"

/* Writes as many whole code points as fit, and returns their size. `*read` counts their code units. */
static size_t encode_utf8_into(Vm *vm, Units text, char *out, size_t room, uint32_t *read)
{
    size_t written = 0;
    for (uint32_t next = *read = 0; next < text.length; *read = next) {
        spend_fuel(vm, 4);
        uint32_t code_point = units_next_code_point(text, &next);
        char bytes[UTF8_MAX_BYTES];
        size_t size = utf8_encode(bytes, is_surrogate(code_point) ? REPLACEMENT_CHARACTER : code_point);
        if (size > room - written)
            break;
        memcpy(out + written, bytes, size);
        written += size;
    }
    return written;
}

static const Brand encoder_brand = { .name = "TextEncoder" };

static Value encoder_construct(Vm *vm, Args args)
{
    return object_or_thrown(
        branded_new(vm, new_target(args), WEB(TEXT_ENCODER_PROTOTYPE), &encoder_brand, sizeof(Branded)));
}

BRANDED_GETTER(get_encoder_encoding, Branded, &encoder_brand, ascii_value(vm, "utf-8"))

/* TextEncoder.prototype.encode ( input ) */
static Value encoder_encode(Vm *vm, Args args)
{
    Text text;
    if (!branded_receiver(vm, this_arg(args), &encoder_brand) ||
        !to_text(vm, arg(args, 0) == UNDEFINED ? EMPTY_STRING : arg(args, 0), &text))
        return THROWN;
    return byte_array_new(vm, text);
}

/* TextEncoder.prototype.encodeInto ( source, destination ) */
static Value encoder_encode_into(Vm *vm, Args args)
{
    const String *source =
        branded_receiver(vm, this_arg(args), &encoder_brand) ? to_string(vm, arg(args, 0)) : NULL;
    if (!source)
        return THROWN;
    Value destination = arg(args, 1);
    if (!is_byte_array(destination))
        return throw_argument_type(vm, "dest", "an instance of Uint8Array", destination);
    const View *view = as_view(destination);
    uint32_t read;
    size_t written =
        encode_utf8_into(vm, string_units(source), (char *)view_bytes(view), view_length(view), &read);
    Object *result = object_new(vm, 2);
    object_add(vm, result, key_from_ascii(vm, "read"), integer_value(read), PROPERTY_PLAIN);
    object_add(vm, result, key_from_ascii(vm, "written"), integer_value((int64_t)written), PROPERTY_PLAIN);
    return object_value(result);
}

static const BuiltinProperty encoder_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_TEXT_ENCODER, PROPERTY_HIDDEN),
    GETTER("encoding", get_encoder_encoding),
    METHOD("encode", encoder_encode, 0),
    METHOD("encodeInto", encoder_encode_into, 2),
    TO_STRING_TAG("TextEncoder"),
};

const BuiltinObject text_encoder_prototype_builtin = WEB_PROTOTYPE(encoder_members);

const BuiltinObject text_encoder_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(TEXT_ENCODER, "TextEncoder", encoder_construct, 0),
};

typedef struct Decoder Decoder;

typedef struct Encoding {
    const char *labels; /* with spaces between; the first is its name */
    /* Holds back an unfinished character at the end, if `streaming`. */
    Value (*decode)(Vm *vm, Decoder *decoder, Text bytes, bool streaming);
    bool big_endian;
} Encoding;

struct Decoder {
    Branded branded;
    const Encoding *encoding;
    bool fatal, ignore_bom;
    bool has_begun; /* the stream is past where a byte-order mark could be */
    uint8_t held_length;
    char held[3];
};

static Text encoding_name(const Encoding *encoding)
{
    return (Text){ encoding->labels, strcspn(encoding->labels, " ") };
}

static Value throw_invalid_data(Vm *vm, const Decoder *decoder)
{
    Text name = encoding_name(decoder->encoding);
    return throw_coded_error(vm, ERROR_TYPE, "ERR_ENCODING_INVALID_ENCODED_DATA",
                             "The encoded data was not valid for encoding %.*s", (int)name.length, name.data);
}

static void hold_back(Decoder *decoder, Text *bytes, size_t count)
{
    bytes->length -= count;
    decoder->held_length = (uint8_t)count;
    memcpy(decoder->held, bytes->data + bytes->length, count);
}

static size_t unfinished_utf8(Text bytes)
{
    const char *end = bytes.data + bytes.length;
    for (size_t count = 1; count < UTF8_MAX_BYTES && count <= bytes.length; count++) {
        const char *cursor = end - count;
        if ((uint8_t)*cursor >= 0xC2 && (uint8_t)*cursor <= 0xF4)
            return utf8_decode(&cursor, end, SURROGATES_REPLACED) < 0 && cursor == end ? count : 0;
    }
    return 0;
}

static Value decode_utf8(Vm *vm, Decoder *decoder, Text bytes, bool streaming)
{
    if (decoder->fatal) {
        Text finished = { bytes.data, bytes.length - (streaming ? unfinished_utf8(bytes) : 0) };
        if (!utf8_measure(&vm->meter, finished, SURROGATES_REPLACED).well_formed)
            return throw_invalid_data(vm, decoder);
    }
    if (streaming)
        hold_back(decoder, &bytes, unfinished_utf8(bytes));
    return text_value(vm, bytes);
}

static uint32_t utf16_unit(const Decoder *decoder, Text bytes, size_t at)
{
    bool big = decoder->encoding->big_endian;
    return (uint8_t)bytes.data[at + big] | (uint32_t)(uint8_t)bytes.data[at + !big] << 8;
}

static Value decode_utf16(Vm *vm, Decoder *decoder, Text bytes, bool streaming)
{
    StringBuilder builder = { .vm = vm };
    size_t at = 0;
    while (bytes.length - at >= 2) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint32_t code_point = utf16_unit(decoder, bytes, at);
        if (is_lead_surrogate(code_point) && bytes.length - at < 4)
            break;
        at += 2;
        if (is_lead_surrogate(code_point) && is_trail_surrogate(utf16_unit(decoder, bytes, at))) {
            code_point = join_surrogates(code_point, utf16_unit(decoder, bytes, at));
            at += 2;
        }
        if (is_surrogate(code_point) && decoder->fatal)
            return throw_invalid_data(vm, decoder);
        builder_append_code_point(&builder, is_surrogate(code_point) ? REPLACEMENT_CHARACTER : code_point);
    }
    if (streaming)
        hold_back(decoder, &bytes, bytes.length - at);
    else if (at < bytes.length && decoder->fatal)
        return throw_invalid_data(vm, decoder);
    else if (at < bytes.length)
        builder_append_code_point(&builder, REPLACEMENT_CHARACTER);
    return builder_finish(&builder);
}

static Value decode_windows_1252(Vm *vm, UNUSED Decoder *decoder, Text bytes, UNUSED bool streaming)
{
    /* Where it differs from Latin-1, from 0x80 on. */
    static const uint16_t extras[32] = {
        0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
        0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178,
    };
    StringBuilder builder = { .vm = vm };
    for (size_t at = 0; at < bytes.length; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint32_t byte = (uint8_t)bytes.data[at];
        builder_append_code_point(&builder, byte - 0x80 < COUNT_OF(extras) ? extras[byte - 0x80] : byte);
    }
    return builder_finish(&builder);
}

static const Encoding encodings[] = {
    { "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8", decode_utf8, false },
    { "utf-16le utf-16 ucs-2 unicode csunicode iso-10646-ucs-2 unicodefeff", decode_utf16, false },
    { "utf-16be unicodefffe", decode_utf16, true },
    { "windows-1252 latin1 ascii us-ascii iso-8859-1 iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 "
      "iso-ir-100 l1 "
      "cp1252 x-cp1252 cp819 ibm819 csisolatin1 ansi_x3.4-1968",
      decode_windows_1252, false },
};

static bool is_ascii_space(uint16_t unit)
{
    return unit <= ' ' && unit != '\v' && unicode_is_space(unit);
}

static const Encoding *encoding_of_label(Vm *vm, String *label)
{
    uint32_t start = 0;
    uint32_t end = label->length;
    for (; start < end && is_ascii_space(string_at(label, start)); start++)
        spend_fuel(vm, 2);
    for (; start < end && is_ascii_space(string_at(label, end - 1)); end--)
        spend_fuel(vm, 2);
    const String *trimmed = string_slice(vm, label, start, end);
    for (size_t index = 0; index < COUNT_OF(encodings); index++) {
        if (string_is_among(trimmed, encodings[index].labels))
            return &encodings[index];
    }
    throw_coded_error(vm, ERROR_RANGE, "ERR_ENCODING_NOT_SUPPORTED",
                      "The %s encoding is not supported. Use utf-8, utf-16le, utf-16be or latin1",
                      describe_value(vm, string_value(label)));
    return NULL;
}

static const Brand decoder_brand = { .name = "TextDecoder" };

/* new TextDecoder ( label, options ) */
static Value decoder_construct(Vm *vm, Args args)
{
    String *label = arg(args, 0) == UNDEFINED ? string_from_ascii(vm, "utf-8") : to_string(vm, arg(args, 0));
    Decoder *decoder = label ? branded_new(vm, new_target(args), WEB(TEXT_DECODER_PROTOTYPE), &decoder_brand,
                                           sizeof(Decoder))
                             : NULL;
    if (!decoder || !dictionary_flag(vm, arg(args, 1), "fatal", &decoder->fatal) ||
        !dictionary_flag(vm, arg(args, 1), "ignoreBOM", &decoder->ignore_bom))
        return THROWN;
    decoder->encoding = encoding_of_label(vm, label);
    return decoder->encoding ? object_value(decoder) : THROWN;
}

/* TextDecoder.prototype.decode ( input, options ) */
static Value decoder_decode(Vm *vm, Args args)
{
    Decoder *decoder = branded_receiver(vm, this_arg(args), &decoder_brand);
    bool streaming;
    if (!decoder || !dictionary_flag(vm, arg(args, 1), "stream", &streaming))
        return THROWN;
    Text bytes;
    if (!bytes_of(arg(args, 0), &bytes) && arg(args, 0) != UNDEFINED)
        return throw_argument_type(vm, "input", "an instance of ArrayBuffer or ArrayBufferView",
                                   arg(args, 0));
    if (decoder->held_length) {
        Buffer joined = { .meter = &vm->meter };
        buffer_append(&joined, decoder->held, decoder->held_length);
        buffer_append_text(&joined, bytes);
        bytes = buffer_text(&joined);
        decoder->held_length = 0;
    }
    Value result = decoder->encoding->decode(vm, decoder, bytes, streaming);
    String *text = is_thrown(result) ? &empty_string.string : as_string(result);
    bool has_mark =
        !decoder->has_begun && !decoder->ignore_bom && text->length && string_at(text, 0) == 0xFEFF;
    decoder->has_begun = streaming && (decoder->has_begun || text->length);
    return has_mark ? string_value(string_slice(vm, text, 1, text->length)) : result;
}

BRANDED_GETTER(get_encoding, Decoder, &decoder_brand, text_value(vm, encoding_name(self->encoding)))
BRANDED_GETTER(get_fatal, Decoder, &decoder_brand, boolean_value(self->fatal))
BRANDED_GETTER(get_ignore_bom, Decoder, &decoder_brand, boolean_value(self->ignore_bom))

static const BuiltinProperty decoder_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_TEXT_DECODER, PROPERTY_HIDDEN),
    METHOD("decode", decoder_decode, 0),
    GETTER("encoding", get_encoding),
    GETTER("fatal", get_fatal),
    GETTER("ignoreBOM", get_ignore_bom),
    TO_STRING_TAG("TextDecoder"),
};

const BuiltinObject text_decoder_prototype_builtin = WEB_PROTOTYPE(decoder_members);

const BuiltinObject text_decoder_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(TEXT_DECODER, "TextDecoder", decoder_construct, 0),
};
