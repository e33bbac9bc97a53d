/* A string whose bytes are its units is found sixteen bytes at a time, and copied. Any other is decoded to
 * UTF-16 on the stack, a piece at a time, and narrowed again if it can be. */
#include "base/utf_inline.h"
#include "builtins/json/parser.h"

enum {
    PIECE_UNITS = 1024,
    /* What fills a cell of three words. */
    LONGEST_SHARED_STRING = 12,
};

static ALWAYS_INLINE uint32_t special_mask(const Parser *parser, ByteLanes bytes)
{
    return parser->encoding == JSON_LATIN1 ? escape_mask(bytes) : escape_or_high_mask(bytes);
}

/* The first byte that is not simply a unit of the string. */
static ALWAYS_INLINE const char *skip_plain(Parser *parser, const char *cursor)
{
    for (;; cursor += LANES_SIZE) {
        uint32_t special = special_mask(parser, peek_lanes(parser, cursor));
        if (special)
            return cursor + __builtin_ctz(special);
        spend_fuel(parser->vm, 2);
    }
}

/* No more units than this remain in the string. A quote ends it unless an odd run of backslashes comes first.
 */
static size_t remaining_bytes(Parser *parser, const char *start)
{
    for (const char *cursor = start;; cursor += LANES_SIZE) {
        spend_fuel(parser->vm, 4);
        uint32_t quotes = lanes_mask((ByteLanes)(peek_lanes(parser, cursor) == '"'));
        for (; quotes; quotes &= quotes - 1) {
            const char *quote = cursor + __builtin_ctz(quotes);
            const char *run = quote;
            for (; run > start && run[-1] == '\\'; run--)
                spend_fuel(parser->vm, 1);
            if ((quote - run) % 2 == 0)
                return (size_t)(quote - start);
        }
        if (parser->end - cursor <= LANES_SIZE)
            return (size_t)(parser->end - start);
    }
}

/* `cursor` is just after a backslash. Returns the escape's end, or NULL. */
static const char *decode_escape(Parser *parser, const char *cursor, uint16_t *unit)
{
    static const char meanings[128] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
    uint8_t letter = peek(parser, cursor);
    if (likely(letter < sizeof meanings && meanings[letter])) {
        *unit = (uint16_t)meanings[letter];
        return cursor + 1;
    }
    if (letter != 'u') {
        if (cursor == parser->end)
            json_fail_unexpected(parser, cursor);
        else
            json_fail_at(parser, cursor, "Bad escaped character in JSON");
        return NULL;
    }
    unsigned value = 0;
    for (int count = 0; count < 4; count++) {
        unsigned digit = digit_value(peek(parser, ++cursor));
        if (digit >= 16) {
            json_fail_at(parser, cursor, "Bad Unicode escape in JSON");
            return NULL;
        }
        value = value * 16 + digit;
    }
    *unit = (uint16_t)value;
    return cursor + 1;
}

typedef struct Piece {
    uint32_t length;
    bool wide, last;
    /* The decoder writes whole lanes, and notices that it is full only afterwards. */
    uint16_t units[PIECE_UNITS + 2 * LANES_SIZE];
} Piece;

/* Decodes until the piece is full or the closing quote has been passed. Returns where it got to, or NULL. */
static const char *decode_piece(Parser *parser, const char *cursor, Piece *piece)
{
    uint16_t *out = piece->units;
    const uint16_t *full = out + PIECE_UNITS;
    LoneSurrogates surrogates = parser->encoding == JSON_WTF8 ? SURROGATES_KEPT : SURROGATES_REPLACED;
    uint32_t bits = 0;
    piece->last = false;
    while (out < full) {
        ByteLanes bytes = peek_lanes(parser, cursor);
        lanes_store_units(out, true, bytes);
        uint32_t special = special_mask(parser, bytes);
        if (!special) {
            cursor += LANES_SIZE;
            out += LANES_SIZE;
            continue;
        }
        int plain = __builtin_ctz(special);
        cursor += plain;
        out += plain;

        uint8_t byte = peek(parser, cursor);
        if (byte >= 0x80) {
            do {
                uint32_t code_point = utf8_next(&cursor, parser->end, surrogates);
                bits |= code_point;
                out = utf16_put(out, code_point);
            } while (out < full && peek(parser, cursor) >= 0x80);
        } else if (byte == '\\') {
            cursor = decode_escape(parser, cursor + 1, out);
            if (!cursor)
                return NULL;
            bits |= *out++;
        } else if (byte == '"') {
            piece->last = true;
            cursor++;
            break;
        } else {
            json_fail_at(parser, cursor,
                         cursor == parser->end ? "Unterminated string in JSON"
                                               : "Bad control character in string literal in JSON");
            return NULL;
        }
    }
    piece->length = (uint32_t)(out - piece->units);
    piece->wide = bits > 0xFF;
    spend_fuel(parser->vm, piece->length);
    return cursor;
}

static Parsed decode_long_string(Parser *parser, const char *cursor, Piece *piece)
{
    StringBuilder builder = { .vm = parser->vm };
    size_t most = piece->length + remaining_bytes(parser, cursor);
    builder_reserve(&builder, MIN(most, (size_t)STRING_MAX_LENGTH), piece->wide);
    for (;;) {
        builder_append_units(&builder, (Units){ piece->units, piece->length, true });
        if (piece->last)
            return (Parsed){ builder_finish(&builder), cursor };
        cursor = decode_piece(parser, cursor, piece);
        if (!cursor)
            return (Parsed){ THROWN, NULL };
    }
}

static NOINLINE Parsed decode_string(Parser *parser, const char *cursor)
{
    Vm *vm = parser->vm;
    Piece piece;
    cursor = decode_piece(parser, cursor, &piece);
    if (!cursor)
        return (Parsed){ THROWN, NULL };
    if (!piece.last)
        return decode_long_string(parser, cursor, &piece);
    String *string = string_allocate(vm, piece.length, piece.wide);
    units_copy(&vm->meter, string + 1, piece.wide, (Units){ piece.units, piece.length, true });
    return (Parsed){ string_value(string), cursor };
}

/* Values such as "open" and "closed" come again and again. Sharing them saves memory, and their hashing and
 * comparison later. Whole lanes can be read at `bytes`. */
static ALWAYS_INLINE String *share_string(Parser *parser, const char *bytes, uint32_t length)
{
    static const uint8_t ones_then_zeros[2 * LONGEST_SHARED_STRING] = { 255, 255, 255, 255, 255, 255,
                                                                        255, 255, 255, 255, 255, 255 };
    const uint8_t *mask = ones_then_zeros + LONGEST_SHARED_STRING - length;
    uint64_t head = load_word(bytes) & load_word(mask);
    uint32_t tail = load_half_word(bytes + 8) & load_half_word(mask + 8);
    String **place =
        &parser->shared_strings[((head + tail) * 0x9E3779B97F4A7C15U >> 56) % SHARED_STRING_COUNT];
    /* No unit is 0, so the padding settles the length too. */
    if (*place && load_word(*place + 1) == head && load_half_word((char *)(*place + 1) + 8) == tail)
        return *place;
    String *string = string_allocate(parser->vm, LONGEST_SHARED_STRING, false);
    string->length = length;
    memcpy(string + 1, &head, sizeof head);
    memcpy((char *)(string + 1) + 8, &tail, sizeof tail);
    *place = string;
    return string;
}

/* Whether skip_plain() has found all of a string. */
static ALWAYS_INLINE bool is_whole(const Parser *parser, const char *start, const char *end)
{
    return peek(parser, end) == '"' && end - start <= STRING_MAX_LENGTH;
}

Parsed json_parse_string(Parser *parser, const char *cursor)
{
    const char *end = skip_plain(parser, cursor);
    if (!is_whole(parser, cursor, end))
        return decode_string(parser, cursor);
    uint32_t length = (uint32_t)(end - cursor);
    String *string;
    if (length <= 1) {
        string = length ? string_from_unit(parser->vm, (uint8_t)*cursor) : &empty_string.string;
    } else if (length <= LONGEST_SHARED_STRING && parser->shared_strings &&
               parser->end - cursor >= LANES_SIZE) {
        string = share_string(parser, cursor, length);
    } else {
        string = string_allocate(parser->vm, length, false);
        units_copy(&parser->vm->meter, string + 1, false, (Units){ cursor, length, false });
    }
    return (Parsed){ string_value(string), end + 1 };
}

Parsed parse_key(Parser *parser, const char *cursor)
{
    const char *end = skip_plain(parser, cursor);
    if (is_whole(parser, cursor, end))
        return (Parsed){ key_from_units(parser->vm, (Units){ cursor, (uint32_t)(end - cursor), false }),
                         end + 1 };
    Parsed parsed = decode_string(parser, cursor);
    if (!is_thrown(parsed.value))
        parsed.value = key_from_string(parser->vm, as_string(parsed.value));
    return parsed;
}
