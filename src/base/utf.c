#include "base/utf.h"

#include "base/utf_inline.h"

/* Text is converted this many bytes or units at a time, between two payments. */
enum {
    PIECE = 16 * 1024
};

static ALWAYS_INLINE int32_t decode(const char **cursor, const char *end, LoneSurrogates surrogates)
{
    uint8_t lead = (uint8_t)*(*cursor)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xC2 || lead > 0xF4)
        return -1;

    /* The range of the second byte rules out overlong forms, surrogates and code points past the last. */
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xF4 ? 0x8F : lead == 0xED && surrogates == SURROGATES_REPLACED ? 0x9F : 0xBF;
    int following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    int32_t code_point = lead & (0x3F >> following);
    for (; following > 0; following--) {
        if (*cursor == end)
            return -1;
        uint8_t byte = (uint8_t)**cursor;
        if (byte < lowest || byte > highest)
            return -1;
        code_point = code_point << 6 | (byte & 0x3F);
        ++*cursor;
        lowest = 0x80;
        highest = 0xBF;
    }
    return code_point;
}

int32_t utf8_decode(const char **cursor, const char *end, LoneSurrogates surrogates)
{
    return decode(cursor, end, surrogates);
}

size_t utf8_encode(char *out, uint32_t code_point)
{
    if (code_point < 0x80) {
        out[0] = (char)code_point;
        return 1;
    }
    size_t length = code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    out[0] = (char)(0xFF00U >> length | code_point);
    return length;
}

size_t ascii_prefix_length(const char *bytes, size_t length)
{
    const uint64_t high_bits = 0x8080808080808080U;
    size_t at = 0;
    for (uint64_t words[4]; length - at >= sizeof words; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & high_bits)
            break;
    }
    for (uint64_t word; length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (word & high_bits)
            return at + (size_t)__builtin_ctzll(word & high_bits) / 8;
    }
    while (at < length && (uint8_t)bytes[at] < 0x80)
        at++;
    return at;
}

/* Pays for the next piece of text, and returns its end. A sequence that starts in it may run past that. */
static const char *pay_for_piece(Meter *meter, const char *cursor, const char *end)
{
    size_t size = MIN((size_t)(end - cursor), (size_t)PIECE);
    meter_spend(meter, size);
    return cursor + size;
}

Utf8Measure utf8_measure(Meter *meter, Text text, LoneSurrogates surrogates)
{
    Utf8Measure measure = { .well_formed = true };
    if (text.length == 0)
        return measure;
    const char *end = text.data + text.length;
    for (const char *cursor = text.data; cursor < end;) {
        for (const char *stop = pay_for_piece(meter, cursor, end); cursor < stop;) {
            if ((uint8_t)*cursor < 0x80) {
                size_t run = ascii_prefix_length(cursor, (size_t)(stop - cursor));
                cursor += run;
                measure.length += run;
                continue;
            }
            int32_t code_point = decode(&cursor, end, surrogates);
            measure.length += 1 + (code_point > 0xFFFF);
            measure.wide |= (uint32_t)code_point > 0xFF;
            measure.well_formed &= code_point >= 0;
        }
    }
    return measure;
}

static ALWAYS_INLINE void decode_text(Meter *meter, Text text, LoneSurrogates surrogates, char *out,
                                      bool wide)
{
    const char *end = text.data + text.length;
    for (const char *cursor = text.data; cursor < end;) {
        for (const char *stop = pay_for_piece(meter, cursor, end); cursor < stop;) {
            /* No unit takes over three bytes, so there is room for whole lanes. */
            if ((uint8_t)*cursor < 0x80 && end - cursor >= (ptrdiff_t)3 * LANES_SIZE) {
                ByteLanes bytes = lanes_load(cursor);
                lanes_store_units(out, wide, bytes);
                if (!lanes_mask(bytes)) {
                    cursor += LANES_SIZE;
                    out += LANES_SIZE << wide;
                    continue;
                }
                size_t run = lanes_before(lanes_mask(bytes));
                cursor += run;
                out += run << wide;
            }
            uint32_t code_point =
                (uint8_t)*cursor < 0x80 ? (uint8_t)*cursor++ : utf8_next(&cursor, end, surrogates);
            if (wide)
                out = (char *)utf16_put((uint16_t *)out, code_point);
            else
                *out++ = (char)code_point;
        }
    }
}

void utf8_to_units(Meter *meter, Text text, LoneSurrogates surrogates, void *out, bool wide)
{
    if (text.length == 0)
        return;
    if (wide)
        decode_text(meter, text, surrogates, out, true);
    else
        decode_text(meter, text, surrogates, out, false);
}

void buffer_append_code_point(Buffer *buffer, uint32_t code_point)
{
    char *room = buffer_reserve(buffer, UTF8_MAX_BYTES);
    buffer->length += utf8_encode(room, code_point);
}

static void append_latin1(Buffer *buffer, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t run = ascii_prefix_length(bytes + at, MIN(length - at, (size_t)PIECE));
        meter_spend(buffer->meter, FUEL_PER_STEP + run / 8);
        buffer_append(buffer, bytes + at, run);
        at += run;
        if (at < length)
            buffer_append_code_point(buffer, (uint8_t)bytes[at++]);
    }
}

static void append_utf16(Buffer *buffer, Units units, LoneSurrogates surrogates)
{
    units.wide = true;
    for (uint32_t at = 0; at < units.length;) {
        uint32_t stop = at + MIN(units.length - at, (uint32_t)PIECE);
        meter_spend(buffer->meter, stop - at);
        /* The last unit may be half of a pair, which then takes a fourth byte. */
        char *start = buffer_reserve(buffer, 3 * (size_t)(stop - at) + 1);
        char *out = start;
        while (at < stop) {
            if (units_at(units, at) < 0x80 && stop - at >= LANES_SIZE) {
                ByteLanes bytes = lanes_load_units(units_slice(units, at, stop).data, true);
                lanes_store(out, bytes);
                if (!lanes_mask(bytes)) {
                    at += LANES_SIZE;
                    out += LANES_SIZE;
                    continue;
                }
                uint32_t run = lanes_before(lanes_mask(bytes));
                at += run;
                out += run;
            }
            uint32_t code_point = units_next_code_point(units, &at);
            if (is_surrogate(code_point) && surrogates == SURROGATES_REPLACED)
                code_point = REPLACEMENT_CHARACTER;
            out = utf8_put(out, code_point);
        }
        buffer->length += (size_t)(out - start);
    }
}

void buffer_append_units(Buffer *buffer, Units units, LoneSurrogates surrogates)
{
    if (units.wide)
        append_utf16(buffer, units, surrogates);
    else
        append_latin1(buffer, units.data, units.length);
}
