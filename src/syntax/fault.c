#include "syntax/fault.h"

#include "base/utf.h"

enum {
    LONGEST_QUOTE = 200
};

const char fault_too_deep[] = "The source is nested too deeply";

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static void append_subject(Buffer *out, const Fault *fault)
{
    size_t length = fault->name ? fault->name->length : fault->excerpt.length;
    size_t shown = MIN(length, (size_t)LONGEST_QUOTE);
    if (fault->name) {
        buffer_append_units(out, units_slice(name_units(fault->name), 0, (uint32_t)shown),
                            SURROGATES_REPLACED);
    } else {
        while (shown < length && shown > 0 && is_continuation(fault->excerpt.data[shown]))
            shown--;
        buffer_append(out, fault->excerpt.data, shown);
    }
    if (shown < length)
        buffer_append_text(out, TEXT("..."));
}

static void append_open_bracket(Buffer *out, Text source, uint32_t offset)
{
    unsigned line = 1;
    unsigned column = 1;
    bool has_mark = source.length >= 3 && memcmp(source.data, "\xEF\xBB\xBF", 3) == 0;
    for (uint32_t at = has_mark ? 3 : 0; at < offset; at++) {
        meter_spend(out->meter, 1);
        char byte = source.data[at];
        if (byte == '\n' || (byte == '\r' && source.data[at + 1] != '\n')) {
            line++;
            column = 1;
        } else if (!is_continuation(byte)) {
            column++;
        }
    }
    buffer_format(out, " (the '%c' at line %u, column %u is still open)", source.data[offset], line, column);
}

Text fault_message(const Tree *tree)
{
    const Fault *fault = &tree->fault;
    Buffer out = { .meter = tree->arena.meter };
    for (const char *at = fault->message; *at; at++) {
        if (*at == '%')
            append_subject(&out, fault);
        else
            buffer_append_byte(&out, *at);
    }
    if (fault->detail)
        buffer_format(&out, ": %s", fault->detail);
    if (fault->bracket)
        append_open_bracket(&out, tree->source, fault->bracket - 1);
    return buffer_text(&out);
}
