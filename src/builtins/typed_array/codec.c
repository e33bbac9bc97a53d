#include "builtins/typed_array/codec.h"

#include "base/number_text.h"
#include "runtime/error.h"

static const char base64_digits[][65] = {
    [BASE64_STANDARD] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    [BASE64_URL] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
};

// clang-format off
#define DIGIT(c, of_62, of_63)                                                              \
    ((uint8_t)((c) >= 'A' && (c) <= 'Z' ? (c) - 'A' : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26 : \
     (c) >= '0' && (c) <= '9' ? (c) - '0' + 52 : (c) == (of_62) ? 62 : (c) == (of_63) ? 63 : 64))
#define DIGITS_4(c, ...) DIGIT(c, __VA_ARGS__), DIGIT((c) + 1, __VA_ARGS__), \
    DIGIT((c) + 2, __VA_ARGS__), DIGIT((c) + 3, __VA_ARGS__)
#define DIGITS_16(c, ...) DIGITS_4(c, __VA_ARGS__), DIGITS_4((c) + 4, __VA_ARGS__), \
    DIGITS_4((c) + 8, __VA_ARGS__), DIGITS_4((c) + 12, __VA_ARGS__)
#define DIGITS_64(c, ...) DIGITS_16(c, __VA_ARGS__), DIGITS_16((c) + 16, __VA_ARGS__), \
    DIGITS_16((c) + 32, __VA_ARGS__), DIGITS_16((c) + 48, __VA_ARGS__)
// clang-format on

static const uint8_t base64_values[][128] = {
    [BASE64_STANDARD] = { DIGITS_64(0, '+', '/'), DIGITS_64(64, '+', '/') },
    [BASE64_URL] = { DIGITS_64(0, '-', '_'), DIGITS_64(64, '-', '_') },
};

unsigned base64_digit_value(uint32_t character, Base64Alphabet alphabet)
{
    return base64_values[alphabet][character & 127] | (character & ~127U);
}

static String *text_to_fill(Vm *vm, size_t length)
{
    if (length <= STRING_MAX_LENGTH)
        return string_allocate(vm, (uint32_t)length, false);
    throw_string_too_long(vm);
    return NULL;
}

static inline void encode_group(const uint8_t bytes[3], const char *digits, char out[4])
{
    uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    out[0] = digits[group >> 18];
    out[1] = digits[group >> 12 & 63];
    out[2] = digits[group >> 6 & 63];
    out[3] = digits[group & 63];
}

Value base64_encode(Vm *vm, const uint8_t *bytes, size_t length, Base64Alphabet alphabet, bool padded)
{
    if (length == 0)
        return EMPTY_STRING;
    size_t rest = length % 3, last_size = rest == 0 ? 0 : padded ? 4 : rest + 1;
    String *text = text_to_fill(vm, length / 3 * 4 + last_size);
    if (!text)
        return THROWN;
    char *out = (char *)(text + 1);
    for (size_t at = 0; at < length - rest; at += 3, out += 4) {
        spend_fuel(vm, 3);
        encode_group(bytes + at, base64_digits[alphabet], out);
    }
    uint8_t last[3] = {};
    char last_text[4];
    memcpy(last, bytes + length - rest, rest);
    encode_group(last, base64_digits[alphabet], last_text);
    memset(last_text + rest + 1, '=', 3 - rest);
    memcpy(out, last_text, last_size);
    return string_value(text);
}

Value hex_encode(Vm *vm, const uint8_t *bytes, size_t length)
{
    if (length == 0)
        return EMPTY_STRING;
    String *text = text_to_fill(vm, length * 2);
    if (!text)
        return THROWN;
    char *out = (char *)(text + 1);
    for (size_t at = 0; at < length;) {
        size_t end = MIN(length, at + BULK_PIECE);
        spend_fuel(vm, end - at);
        for (; at < end; at++) {
            unsigned byte = bytes[at];
            out[2 * at] = digit_character(byte >> 4);
            out[2 * at + 1] = digit_character(byte & 15);
        }
    }
    return string_value(text);
}

Decoded hex_decode(Vm *vm, Units text, uint8_t *out, size_t room)
{
    uint32_t count = (uint32_t)MIN(room, text.length / 2);
    for (uint32_t at = 0; at < count; at++) {
        spend_fuel(vm, 3);
        unsigned high = digit_value(units_at(text, 2 * at)), low = digit_value(units_at(text, 2 * at + 1));
        if ((high | low) >= 16)
            return (Decoded){ 2 * (size_t)at, at, "Input string must contain only hex characters" };
        out[at] = (uint8_t)(high << 4 | low);
    }
    return (Decoded){ 2 * (size_t)count, count, NULL };
}

/* ---- Decoding base64 ---- */

static const char bad_character[] = "Found a character that cannot be part of a valid base64 string.";
static const char lone_character[] =
    "The base64 input terminates with a single character, excluding padding (=).";
static const char bad_padding[] = "The base64 input has missing or misplaced padding (=).";

typedef struct Decoder {
    Vm *vm;
    Units text;
    uint8_t *out;
    uint32_t at;
    uint32_t group; /* the digits since the last whole group */
    unsigned digit_count;
    Decoded done;
} Decoder;

/* Whether there is anything after the white space. */
static bool skip_white_space(Decoder *decoder)
{
    for (; decoder->at < decoder->text.length; decoder->at++) {
        spend_fuel(decoder->vm, 4);
        uint16_t unit = units_at(decoder->text, decoder->at);
        if (unit != ' ' && unit != '\t' && unit != '\n' && unit != '\f' && unit != '\r')
            return true;
    }
    return false;
}

static void write_group(Decoder *decoder)
{
    uint32_t bits = decoder->group << 6 * (4 - decoder->digit_count);
    for (unsigned byte = 0; byte + 1 < decoder->digit_count; byte++)
        decoder->out[decoder->done.written++] = (uint8_t)(bits >> (16 - 8 * byte));
    decoder->done.read = decoder->at;
    decoder->group = decoder->digit_count = 0;
}

/* Takes groups of four digits for as long as they come and fit, where no digit is waiting. */
static void take_whole_groups(Decoder *decoder, Base64Alphabet alphabet, size_t room)
{
    const uint8_t *text = decoder->text.data;
    uint8_t *out = decoder->out + decoder->done.written;
    uint32_t at = decoder->at;
    size_t most = MIN((decoder->text.length - at) / 4, (room - decoder->done.written) / 3), count = 0;
    for (most = MIN(most, BULK_PIECE); count < most; count++, at += 4, out += 3) {
        unsigned first = base64_digit_value(text[at], alphabet),
                 second = base64_digit_value(text[at + 1], alphabet);
        unsigned third = base64_digit_value(text[at + 2], alphabet),
                 fourth = base64_digit_value(text[at + 3], alphabet);
        if ((first | second | third | fourth) >= 64)
            break;
        out[0] = (uint8_t)(first << 2 | second >> 4);
        out[1] = (uint8_t)(second << 4 | third >> 2);
        out[2] = (uint8_t)(third << 6 | fourth);
    }
    spend_fuel(decoder->vm, 4 * count);
    decoder->done.read = decoder->at = at;
    decoder->done.written += 3 * count;
}

/* Each of the next three gives a fault, or NULL. */
static const char *end_without_padding(Decoder *decoder, LastChunk last)
{
    if (decoder->digit_count > 0 && last == LAST_CHUNK_STOP_BEFORE_PARTIAL)
        return NULL;
    if (decoder->digit_count == 1)
        return lone_character;
    if (decoder->digit_count > 0 && last == LAST_CHUNK_STRICT)
        return bad_padding;
    write_group(decoder);
    return NULL;
}

static const char *end_with_padding(Decoder *decoder, LastChunk last)
{
    if (decoder->digit_count < 2)
        return bad_padding;
    if (decoder->digit_count == 2) {
        if (!skip_white_space(decoder))
            return last == LAST_CHUNK_STOP_BEFORE_PARTIAL ? NULL : bad_padding;
        decoder->at += units_at(decoder->text, decoder->at) == '=';
    }
    if (skip_white_space(decoder))
        return bad_character;
    if (last == LAST_CHUNK_STRICT && (decoder->group & (decoder->digit_count == 2 ? 15 : 3)))
        return "The base64 input terminates with non-zero padding bits.";
    write_group(decoder);
    return NULL;
}

static const char *decode(Decoder *decoder, Base64Alphabet alphabet, LastChunk last, size_t room)
{
    for (;;) {
        if (decoder->digit_count == 0 && !decoder->text.wide)
            take_whole_groups(decoder, alphabet, room);
        size_t left = room - decoder->done.written;
        if (left == 0)
            return NULL;
        if (!skip_white_space(decoder))
            return end_without_padding(decoder, last);
        uint16_t unit = units_at(decoder->text, decoder->at++);
        if (unit == '=')
            return end_with_padding(decoder, last);
        unsigned digit = base64_digit_value(unit, alphabet);
        if (digit >= 64)
            return bad_character;
        if (decoder->digit_count > left)
            return NULL;
        decoder->group = decoder->group << 6 | digit;
        if (++decoder->digit_count == 4)
            write_group(decoder);
    }
}

Decoded base64_decode(Vm *vm, Units text, Base64Alphabet alphabet, LastChunk last, uint8_t *out, size_t room)
{
    Decoder decoder = { .vm = vm, .text = text, .out = out };
    const char *fault = decode(&decoder, alphabet, last, room);
    return (Decoded){ decoder.done.read, decoder.done.written, fault };
}
