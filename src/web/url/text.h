/* Scanning and percent-encoding, over the UTF-8 in which URLs are parsed. */
#pragma once

#include "base/utf.h"

/* Each set is the controls, all that is not ASCII, and these. */
#define ENCODE_CONTROLS ""
#define ENCODE_FRAGMENT " \"<>`"
#define ENCODE_QUERY " \"#<>"
#define ENCODE_SPECIAL_QUERY ENCODE_QUERY "'"
#define ENCODE_PATH ENCODE_QUERY "?^`{}"
#define ENCODE_USERINFO ENCODE_PATH "/:;=@[\\]|"

static inline Text text_before(Text text, size_t end)
{
    return (Text){ text.data, end };
}

/* Empty, if `start` is past the end. */
static inline Text text_from(Text text, size_t start)
{
    start = MIN(start, text.length);
    return (Text){ text.data + start, text.length - start };
}

/* The byte there, or -1 past the end. */
static inline int text_at(Text text, size_t index)
{
    return index < text.length ? (uint8_t)text.data[index] : -1;
}

static inline bool text_is(Text text, const char *ascii)
{
    return text.length == strlen(ascii) && (text.length == 0 || memcmp(text.data, ascii, text.length) == 0);
}

/* The index of the first byte that is among `wanted`, or is not among `skipped`. Else the length. */
size_t text_find(Meter *meter, Text text, const char *wanted);
size_t text_skip(Meter *meter, Text text, const char *skipped);
/* The index just after the last `wanted`, or 0. */
size_t text_after_last(Meter *meter, Text text, char wanted);

Text text_to_lower_case(Meter *meter, Text text);

void append_percent_encoded(Buffer *out, Text text, const char *set);
/* These two give `text` itself if there is nothing to change. */
Text percent_encode(Meter *meter, Text text, const char *set);
Text percent_decode(Meter *meter, Text text);

/* As application/x-www-form-urlencoded, where a space is a plus. */
void append_form_encoded(Buffer *out, Text text);
Text form_decode(Meter *meter, Text text);
