#include "sandbox/frame.h"

enum {
    SHOWN_CHARACTERS = 160,
    SHOWN_BEFORE_PLACE = 100,
};

static const char *skip_characters(const char *cursor, const char *end, uint32_t count)
{
    while (count > 0 && cursor < end) {
        cursor++;
        count -= cursor == end || (*cursor & 0xC0) != 0x80;
    }
    return cursor;
}

/* The frame is printed on terminals, so no control character of the source's may reach it. */
static uint32_t printable(int32_t character)
{
    bool is_control = (character < ' ' && character != '\t') || (character >= 0x7F && character < 0xA0);
    return is_control ? REPLACEMENT_CHARACTER : (uint32_t)character;
}

void frame_append(Buffer *out, SourcePlace place)
{
    uint32_t before = place.column - 1;
    uint32_t skipped = before >= SHOWN_CHARACTERS ? before - SHOWN_BEFORE_PLACE : 0;
    const char *end = place.line_text.data + place.line_text.length;
    const char *cursor = skip_characters(place.line_text.data, end, skipped);
    char margin[SHOWN_CHARACTERS];
    size_t margin_length = 0;
    if (skipped)
        buffer_append_text(out, TEXT("…"));
    for (uint32_t shown = 0; shown < SHOWN_CHARACTERS && cursor < end; shown++) {
        uint32_t character = printable(utf8_decode(&cursor, end, SURROGATES_REPLACED));
        buffer_append_code_point(out, character);
        if (shown < before - skipped)
            margin[margin_length++] = character == '\t' ? '\t' : ' ';
    }
    buffer_append_text(out, cursor < end ? TEXT("…\n") : TEXT("\n"));
    if (skipped)
        buffer_append_byte(out, ' ');
    buffer_append(out, margin, margin_length);
    buffer_append_byte(out, '^');
}
