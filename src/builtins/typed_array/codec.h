/* Bytes to and from base64 and hexadecimal text. Nothing here runs script. */
#pragma once

#include "runtime/string.h"

typedef enum Base64Alphabet {
    BASE64_STANDARD,
    BASE64_URL,
} Base64Alphabet;

/* What becomes of a last group of under four digits. */
typedef enum LastChunk {
    LAST_CHUNK_LOOSE, /* it needs no padding, as in atob() */
    LAST_CHUNK_STRICT,
    LAST_CHUNK_STOP_BEFORE_PARTIAL,
} LastChunk;

/* A decoder stops at the first fault, or when the next group wouldn't fit. What it wrote until then is good.
 */
typedef struct Decoded {
    size_t read; /* code units */
    size_t written;
    const char *fault; /* a message, or NULL */
} Decoded;

/* These give a string, and throw if it would be too long. */
CHECKED Value base64_encode(Vm *vm, const uint8_t *bytes, size_t length, Base64Alphabet alphabet,
                            bool padded);
CHECKED Value hex_encode(Vm *vm, const uint8_t *bytes, size_t length);

/* Room that is enough for all of the text, and too much for base64_decode() to stop for want of it. */
static inline size_t base64_room(Units text)
{
    return (size_t)text.length / 4 * 3 + 3;
}

/* FromBase64, which skips ASCII white space. */
Decoded base64_decode(Vm *vm, Units text, Base64Alphabet alphabet, LastChunk last, uint8_t *out, size_t room);
/* FromHex, but that it ignores an odd digit at the end. */
Decoded hex_decode(Vm *vm, Units text, uint8_t *out, size_t room);

/* The value of a digit, or 64 or more for another character. */
unsigned base64_digit_value(uint32_t character, Base64Alphabet alphabet);
