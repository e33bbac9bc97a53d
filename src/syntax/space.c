/* What lies between tokens: spaces, line breaks and comments. Long stretches go sixteen bytes at a time. */
#include "syntax/parsing.h"
#include "unicode/identifier.h"

enum {
    SEPARATOR_LEAD = 0xE2, /* the first byte of U+2028 and U+2029 */
    FUEL_PER_LANES = 4
};

static bool is_line_end(const Parser *p, uint32_t at)
{
    uint8_t byte = p->source[at];
    return byte == '\n' || byte == '\r' ||
           (byte == SEPARATOR_LEAD && byte_at(p, at + 1) == 0x80 && (byte_at(p, at + 2) | 1) == 0xA9);
}

/* The offset of the next byte that may end a line, or that is `stop`; or of the end. */
static ALWAYS_INLINE uint32_t find_line_end_or(Parser *p, uint32_t at, uint8_t stop)
{
    for (; at < p->end; at += LANES_SIZE) {
        meter_spend(p->meter, FUEL_PER_LANES);
        ByteLanes bytes = lanes_at(p, at);
        uint32_t found = lanes_mask(
            (ByteLanes)((bytes == '\n') | (bytes == '\r') | (bytes == SEPARATOR_LEAD) | (bytes == stop)));
        if (found)
            return at + lanes_before(found);
    }
    return p->end;
}

uint32_t skip_line(Parser *p, uint32_t at)
{
    while ((at = find_line_end_or(p, at, '\n')) < p->end && !is_line_end(p, at))
        at++;
    return at;
}

static uint32_t skip_block_comment(Parser *p, uint32_t start)
{
    for (uint32_t at = start + 2; (at = find_line_end_or(p, at, '/')) < p->end; at++) {
        if (p->source[at] == '/' && p->source[at - 1] == '*' && at > start + 2)
            return at + 1;
        p->token.follows_newline |= is_line_end(p, at);
    }
    fail_at(p, start, "Invalid or unexpected token: this comment is never closed");
    return p->end;
}

static inline bool spells(const Parser *p, uint32_t at, Text text)
{
    return p->end - at >= text.length && memcmp(p->source + at, text.data, text.length) == 0;
}

/* Skips a comment or an unusual space, or returns `at` if there is neither. */
static NOINLINE uint32_t skip_rare_space(Parser *p, uint32_t at)
{
    uint8_t byte = p->source[at];
    if (byte == '/') {
        uint8_t second = byte_at(p, at + 1);
        return second == '/' ? skip_line(p, at) : second == '*' ? skip_block_comment(p, at) : at;
    }
    if (byte == '<' || byte == '-') {
        bool starts_line = p->token.follows_newline || p->token.previous_end == 0;
        bool is_html = spells(p, at, TEXT("<!--")) || (starts_line && spells(p, at, TEXT("-->")));
        return is_html && !p->is_module ? skip_line(p, at) : at;
    }
    uint32_t after = at;
    uint32_t code_point = read_code_point(p, &after);
    if (unicode_is_line_terminator(code_point))
        p->token.follows_newline = true;
    return unicode_is_space(code_point) ? after : at;
}

uint32_t skip_space(Parser *p, uint32_t at)
{
    while (at < p->end) {
        meter_spend(p->meter, FUEL_PER_LANES);
        ByteLanes bytes = lanes_at(p, at);
        uint32_t breaks = lanes_mask((ByteLanes)((bytes == '\n') | (bytes == '\r')));
        uint32_t length = lanes_before(~(breaks | lanes_mask((ByteLanes)((bytes == ' ') | (bytes == '\t')))));
        p->token.follows_newline |= lanes_before(breaks) < length;
        at += length;
        if (likely(!may_start_space(byte_at(p, at))))
            break;
        if (length == LANES_SIZE)
            continue;
        uint32_t after = skip_rare_space(p, at);
        if (after == at)
            break;
        at = after;
    }
    return at;
}
