#include "cli/worker/base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_append(Bytes *out, cordon_text bytes)
{
    size_t length = (bytes.length + 2) / 3 * 4;
    char *to = bytes_reserve(out, length);
    out->length += length;
    const uint8_t *from = (const uint8_t *)bytes.data;
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t left = bytes.length - at;
        uint32_t group = from[at] << 16 | (left > 1 ? from[at + 1] << 8 : 0) | (left > 2 ? from[at + 2] : 0);
        *to++ = alphabet[group >> 18];
        *to++ = alphabet[group >> 12 & 63];
        *to++ = (char)(left > 1 ? alphabet[group >> 6 & 63] : '=');
        *to++ = (char)(left > 2 ? alphabet[group & 63] : '=');
    }
}

bool base64_decode_in_place(cordon_text *text)
{
    uint8_t values[256];
    memset(values, UINT8_MAX, sizeof values);
    for (uint8_t value = 0; value < 64; value++)
        values[(uint8_t)alphabet[value]] = value;

    if (text->length % 4)
        return false;
    size_t digits = text->length;
    while (digits && text->length - digits < 2 && text->data[digits - 1] == '=')
        digits--;
    uint8_t *bytes = (uint8_t *)text->data;
    size_t length = 0;
    uint32_t bits = 0;
    for (size_t at = 0; at < digits; at++) {
        if (values[bytes[at]] == UINT8_MAX)
            return false;
        bits = bits << 6 | values[bytes[at]];
        if (at % 4)
            bytes[length++] = (uint8_t)(bits >> (6 - 2 * (at % 4)));
    }
    text->length = length;
    return true;
}
