#include "web/url/text.h"

typedef struct ByteSet {
    uint64_t words[4];
} ByteSet;

static ByteSet with_bytes(ByteSet set, const char *ascii)
{
    for (; *ascii; ascii++)
        set.words[*ascii / 64] |= UINT64_C(1) << (*ascii % 64);
    return set;
}

static ByteSet encode_set(const char *ascii)
{
    return with_bytes((ByteSet){ { UINT32_MAX, UINT64_C(1) << 63, UINT64_MAX, UINT64_MAX } }, ascii);
}

static size_t find_where(Meter *meter, Text text, const ByteSet *set, bool member)
{
    size_t at = 0;
    for (; at < text.length; at++) {
        meter_spend(meter, 2);
        uint8_t byte = (uint8_t)text.data[at];
        if ((set->words[byte / 64] >> (byte % 64) & 1) == member)
            break;
    }
    return at;
}

size_t text_find(Meter *meter, Text text, const char *wanted)
{
    ByteSet set = with_bytes((ByteSet){}, wanted);
    return find_where(meter, text, &set, true);
}

size_t text_skip(Meter *meter, Text text, const char *skipped)
{
    ByteSet set = with_bytes((ByteSet){}, skipped);
    return find_where(meter, text, &set, false);
}

size_t text_after_last(Meter *meter, Text text, char wanted)
{
    size_t end = text.length;
    for (; end > 0 && text.data[end - 1] != wanted; end--)
        meter_spend(meter, 1);
    return end;
}

Text text_to_lower_case(Meter *meter, Text text)
{
    char *lower = meter_allocate(meter, text.length + 1);
    for (size_t at = 0; at < text.length; at++) {
        meter_spend(meter, 1);
        lower[at] =
            (char)(text.data[at] >= 'A' && text.data[at] <= 'Z' ? text.data[at] | 0x20 : text.data[at]);
    }
    return (Text){ lower, text.length };
}

static void append_encoded(Buffer *out, Text text, ByteSet set, bool space_as_plus)
{
    static const char digits[] = "0123456789ABCDEF";
    while (text.length) {
        size_t plain = find_where(out->meter, text, &set, true);
        buffer_append(out, text.data, plain);
        int byte = text_at(text, plain);
        if (byte == ' ' && space_as_plus)
            buffer_append_byte(out, '+');
        else if (byte >= 0)
            buffer_append(out, (char[]){ '%', digits[byte >> 4], digits[byte & 15] }, 3);
        text = text_from(text, plain + 1);
    }
}

void append_percent_encoded(Buffer *out, Text text, const char *set)
{
    append_encoded(out, text, encode_set(set), false);
}

void append_form_encoded(Buffer *out, Text text)
{
    append_encoded(out, text, encode_set(ENCODE_USERINFO "$%&+,!'()~"), true);
}

Text percent_encode(Meter *meter, Text text, const char *set)
{
    ByteSet bytes = encode_set(set);
    if (find_where(meter, text, &bytes, true) == text.length)
        return text;
    Buffer out = { .meter = meter };
    append_encoded(&out, text, bytes, false);
    return buffer_text(&out);
}

static Text decode(Meter *meter, Text text, bool plus_as_space)
{
    if (text_find(meter, text, plus_as_space ? "%+" : "%") == text.length)
        return text;
    char *out = meter_allocate(meter, text.length);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        meter_spend(meter, 4);
        char byte = text.data[at];
        unsigned high = byte == '%' ? digit_value((uint32_t)text_at(text, at + 1)) : 16;
        unsigned low = high < 16 ? digit_value((uint32_t)text_at(text, at + 2)) : 16;
        if (low < 16) {
            out[length++] = (char)(high * 16 + low);
            at += 2;
        } else {
            out[length++] = (char)(byte == '+' && plus_as_space ? ' ' : byte);
        }
    }
    return (Text){ out, length };
}

Text percent_decode(Meter *meter, Text text)
{
    return decode(meter, text, false);
}

Text form_decode(Meter *meter, Text text)
{
    return decode(meter, text, true);
}
