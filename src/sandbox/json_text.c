/* The hosts' JSON reader and quoting. Unlike the engine's own JSON these run outside any run, so nothing
 * here is metered, and nothing makes a value. */
#include "cordon_json.h"

#include "base/lanes.h"
#include "base/utf.h"

/* One bit for each lane of a comparison's result. */
#define LANE_BITS(comparison) ((uint64_t)lanes_mask((ByteLanes)(comparison)))

/* The first quote, backslash, control character or byte above `highest`, else `end`. */
static inline const char *skip_plain(const char *at, const char *end, uint8_t highest)
{
    for (; end - at >= LANES_SIZE; at += LANES_SIZE) {
        ByteLanes lanes = lanes_load(at);
        uint64_t stops = LANE_BITS((lanes == '"') | (lanes == '\\') | (lanes < ' ') | (lanes > highest));
        if (stops)
            return at + __builtin_ctzll(stops);
    }
    while (at < end && *at != '"' && *at != '\\' && (uint8_t)*at >= ' ' && (uint8_t)*at <= highest)
        at++;
    return at;
}

/* ---- Escapes ---- */

/* The letter after a backslash, then the character that it stands for. */
static const char short_escapes[][2] = {
    { '"', '"' },  { 'n', '\n' }, { '\\', '\\' }, { 't', '\t' },
    { 'r', '\r' }, { 'b', '\b' }, { 'f', '\f' },  { '/', '/' },
};

/* The code unit of the escape at `*cursor`, which moves past it, or -1 if there is no valid one. */
static int32_t read_escape(const char **cursor, const char *end)
{
    const char *at = *cursor;
    if (end - at < 2 || at[0] != '\\')
        return -1;
    for (size_t i = 0; i < COUNT_OF(short_escapes); i++) {
        if (at[1] == short_escapes[i][0]) {
            *cursor = at + 2;
            return short_escapes[i][1];
        }
    }
    if (at[1] != 'u' || end - at < 6)
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        unsigned digit = digit_value((uint8_t)at[i]);
        if (digit >= 16)
            return -1;
        unit = unit * 16 + (int32_t)digit;
    }
    *cursor = at + 6;
    return unit;
}

static uint32_t read_escaped_code_point(const char **cursor, const char *end)
{
    uint32_t unit = (uint32_t)read_escape(cursor, end);
    if (!is_surrogate(unit))
        return unit;
    const char *after = *cursor;
    uint32_t next = (uint32_t)read_escape(&after, end);
    if (!is_lead_surrogate(unit) || !is_trail_surrogate(next))
        return REPLACEMENT_CHARACTER;
    *cursor = after;
    return join_surrogates(unit, next);
}

static size_t write_escape(char out[static 6], char character)
{
    out[0] = '\\';
    for (size_t i = 0; i < COUNT_OF(short_escapes); i++) {
        if (character == short_escapes[i][1]) {
            out[1] = short_escapes[i][0];
            return 2;
        }
    }
    out[1] = 'u';
    out[2] = out[3] = '0';
    out[4] = (char)('0' + (character >> 4));
    out[5] = "0123456789abcdef"[character & 15];
    return 6;
}

cordon_text cordon_json_unquote(cordon_json_token token, char *out)
{
    const char *at = token.text.data + 1;
    const char *end = token.text.data + token.text.length - 1;
    if (!token.escaped)
        return (cordon_text){ at, (size_t)(end - at) };
    size_t length = 0;
    for (;;) {
        const char *stop = skip_plain(at, end, UINT8_MAX);
        memmove(out + length, at, (size_t)(stop - at));
        length += (size_t)(stop - at);
        at = stop;
        if (at == end)
            return (cordon_text){ out, length };
        length += utf8_encode(out + length, read_escaped_code_point(&at, end));
    }
}

static size_t put(char *out, size_t length, const char *bytes, size_t count)
{
    if (out)
        memcpy(out + length, bytes, count);
    return length + count;
}

/* Passes over what may stand in a JSON string as it is. */
static const char *skip_verbatim(const char *at, const char *end)
{
    for (;;) {
        at = skip_plain(at, end, 0x7F);
        const char *next = at;
        if (at == end || (uint8_t)*at < 0x80 || utf8_decode(&next, end, SURROGATES_REPLACED) < 0)
            return at;
        at = next;
    }
}

size_t cordon_json_quote(cordon_text text, char *out)
{
    const char *at = text.length ? text.data : "";
    const char *end = at + text.length;
    size_t length = put(out, 0, "\"", 1);
    for (;;) {
        const char *stop = skip_verbatim(at, end);
        length = put(out, length, at, (size_t)(stop - at));
        at = stop;
        if (at == end)
            return put(out, length, "\"", 1);
        char stand_in[6];
        if ((uint8_t)*at < 0x80) {
            length = put(out, length, stand_in, write_escape(stand_in, *at++));
        } else {
            (void)utf8_decode(&at, end, SURROGATES_REPLACED);
            length = put(out, length, stand_in, utf8_encode(stand_in, REPLACEMENT_CHARACTER));
        }
    }
}

size_t cordon_utf8_length(cordon_text text)
{
    const char *start = text.length ? text.data : "", *end = start + text.length;
    for (const char *at = start; at < end;) {
        const char *character = at;
        if (end - at >= LANES_SIZE && !LANE_BITS(lanes_load(at) > 0x7F))
            at += LANES_SIZE;
        else if ((uint8_t)*at < 0x80)
            at++;
        else if (utf8_decode(&at, end, SURROGATES_REPLACED) < 0)
            return (size_t)(character - start);
    }
    return text.length;
}

/* ---- Reading ---- */

typedef enum ReaderState {
    AT_START,
    AFTER_OPENING,
    AFTER_KEY,
    AFTER_VALUE,
} ReaderState;

void cordon_json_open(cordon_json_reader *reader, cordon_text text)
{
    reader->text = text.length ? text : cordon_string("");
    reader->offset = 0;
    reader->error = NULL;
    reader->depth = 0;
    reader->private_state = AT_START;
}

static const char *end_of(const cordon_json_reader *reader)
{
    return reader->text.data + reader->text.length;
}

static COLD cordon_json_token fail(cordon_json_reader *reader, const char *at, const char *error)
{
    reader->offset = (size_t)(at - reader->text.data);
    reader->error = at == end_of(reader) ? "the text ends too soon" : error;
    return (cordon_json_token){ .type = CORDON_JSON_ERROR };
}

static cordon_json_token take(cordon_json_reader *reader, cordon_json_type type, const char *start,
                              const char *stop)
{
    reader->offset = (size_t)(stop - reader->text.data);
    reader->private_state = type == CORDON_JSON_KEY                                   ? AFTER_KEY
                            : type == CORDON_JSON_ARRAY || type == CORDON_JSON_OBJECT ? AFTER_OPENING
                                                                                      : AFTER_VALUE;
    return (cordon_json_token){ .type = type, .text = { start, (size_t)(stop - start) } };
}

/* The byte at `at`, or NUL, which no rule accepts, at the end. */
static char peek(const char *at, const char *end)
{
    return at < end ? *at : (char)0;
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && (uint8_t)*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

static cordon_json_token read_string(cordon_json_reader *reader, cordon_json_type type, const char *start)
{
    const char *end = end_of(reader);
    const char *at = skip_plain(start + 1, end, UINT8_MAX);
    bool escaped = false;
    for (; peek(at, end) == '\\'; at = skip_plain(at, end, UINT8_MAX)) {
        if (read_escape(&at, end) < 0)
            return fail(reader, at, "bad escape in a string");
        escaped = true;
    }
    if (peek(at, end) != '"')
        return fail(reader, at, "line break or control character in a string");
    cordon_json_token token = take(reader, type, start, at + 1);
    token.escaped = escaped;
    return token;
}

static cordon_json_token read_number(cordon_json_reader *reader, const char *start)
{
    const char *end = end_of(reader);
    const char *digits = start + (peek(start, end) == '-');
    const char *at = peek(digits, end) == '0' ? digits + 1 : skip_digits(digits, end);
    if (at == digits)
        return fail(reader, at, "expected a value");
    const char *integer_end = at;
    if (peek(at, end) == '.') {
        digits = at + 1;
        at = skip_digits(digits, end);
    }
    if (at != digits && (peek(at, end) | 0x20) == 'e') {
        digits = at + 1 + (peek(at + 1, end) == '+' || peek(at + 1, end) == '-');
        at = skip_digits(digits, end);
    }
    if (at == digits)
        return fail(reader, at, "expected a digit");
    cordon_json_token token = take(reader, CORDON_JSON_NUMBER, start, at);
    token.integer = at == integer_end;
    return token;
}

static inline cordon_json_token read_word(cordon_json_reader *reader, cordon_json_type type, const char *at,
                                          Text word)
{
    if ((size_t)(end_of(reader) - at) < word.length || memcmp(at, word.data, word.length) != 0)
        return fail(reader, at, "expected a value");
    return take(reader, type, at, at + word.length);
}

/* The nesting is a stack of bits, set for an object. Bits above the top are never read. */
static cordon_json_token read_opening(cordon_json_reader *reader, cordon_json_type type, const char *at)
{
    if (reader->depth == CORDON_JSON_MAX_DEPTH)
        return fail(reader, at, "nested too deeply");
    uint8_t *bits = &reader->private_nesting[reader->depth / 8];
    unsigned bit = 1U << reader->depth++ % 8;
    *bits = (uint8_t)((bit > 1 ? *bits & (bit - 1) : 0) | (type == CORDON_JSON_OBJECT ? bit : 0));
    return take(reader, type, at, at + 1);
}

static bool in_object(const cordon_json_reader *reader)
{
    uint32_t top = reader->depth - 1;
    return reader->private_nesting[top / 8] >> top % 8 & 1;
}

static cordon_json_token read_value(cordon_json_reader *reader, const char *at)
{
    switch (peek(at, end_of(reader))) {
    case '"':
        return read_string(reader, CORDON_JSON_STRING, at);
    case '{':
        return read_opening(reader, CORDON_JSON_OBJECT, at);
    case '[':
        return read_opening(reader, CORDON_JSON_ARRAY, at);
    case 't':
        return read_word(reader, CORDON_JSON_TRUE, at, TEXT("true"));
    case 'f':
        return read_word(reader, CORDON_JSON_FALSE, at, TEXT("false"));
    case 'n':
        return read_word(reader, CORDON_JSON_NULL, at, TEXT("null"));
    default:
        return read_number(reader, at);
    }
}

/* An element, a key, or the end of the innermost array or object. */
static cordon_json_token read_inside(cordon_json_reader *reader, const char *at)
{
    const char *end = end_of(reader);
    bool object = in_object(reader);
    if (peek(at, end) == (object ? '}' : ']')) {
        reader->depth--;
        return take(reader, object ? CORDON_JSON_OBJECT_END : CORDON_JSON_ARRAY_END, at, at + 1);
    }
    if (reader->private_state == AFTER_VALUE) {
        if (peek(at, end) != ',')
            return fail(reader, at, object ? "expected ',' or '}'" : "expected ',' or ']'");
        at = skip_space(at + 1, end);
    }
    if (!object)
        return read_value(reader, at);
    if (peek(at, end) != '"')
        return fail(reader, at, "expected a name in double quotes");
    return read_string(reader, CORDON_JSON_KEY, at);
}

cordon_json_token cordon_json_next(cordon_json_reader *reader)
{
    if (reader->error)
        return (cordon_json_token){ .type = CORDON_JSON_ERROR };
    const char *end = end_of(reader);
    const char *at = skip_space(reader->text.data + reader->offset, end);
    if (reader->private_state == AFTER_KEY)
        return peek(at, end) == ':' ? read_value(reader, skip_space(at + 1, end))
                                    : fail(reader, at, "expected ':'");
    if (reader->depth)
        return read_inside(reader, at);
    if (reader->private_state == AT_START)
        return read_value(reader, at);
    return at == end ? take(reader, CORDON_JSON_END, at, at) : fail(reader, at, "more text after the value");
}

/* ---- Passing over an array or object ---- */

enum {
    BLOCK = 64
};

/* What one block leaves for the next. */
typedef struct Carry {
    uint64_t escaped;   /* 1 if its last byte began an escape */
    uint64_t in_string; /* all ones if it ended inside a string */
} Carry;

/* A bit for each byte of a block. */
typedef struct Brackets {
    uint64_t opening, closing;
} Brackets;

static Brackets find_brackets(const char *block, Carry *carry)
{
    uint64_t quotes = 0, backslashes = 0, opening = 0, closing = 0;
    for (int at = 0; at < BLOCK; at += LANES_SIZE) {
        ByteLanes lanes = lanes_load(block + at);
        quotes |= LANE_BITS(lanes == '"') << at;
        backslashes |= LANE_BITS(lanes == '\\') << at;
        /* A square bracket differs from its brace in this one bit. */
        opening |= LANE_BITS((lanes | 0x20) == '{') << at;
        closing |= LANE_BITS((lanes | 0x20) == '}') << at;
    }
    uint64_t escaped = carry->escaped;
    carry->escaped = 0;
    for (backslashes &= ~escaped; backslashes;) {
        uint64_t first = backslashes & -backslashes;
        escaped |= first << 1;
        carry->escaped = first >> (BLOCK - 1);
        backslashes &= ~(first | first << 1);
    }
    /* A byte is in a string if an odd number of quotes come before it. */
    uint64_t in_string = quotes & ~escaped;
    for (int shift = 1; shift < BLOCK; shift *= 2)
        in_string ^= in_string << shift;
    in_string ^= carry->in_string;
    carry->in_string = -(in_string >> (BLOCK - 1));
    return (Brackets){ opening & ~in_string, closing & ~in_string };
}

/* The bracket that closes the one before `at`, else `end`. */
static const char *find_closing(const char *at, const char *end)
{
    Carry carry = {};
    size_t depth = 1;
    for (size_t offset = 0, length = (size_t)(end - at); offset < length; offset += BLOCK) {
        const char *block = at + offset;
        char last[BLOCK];
        if (length - offset < BLOCK)
            block = memcpy(memset(last, ' ', BLOCK), block, length - offset);
        Brackets brackets = find_brackets(block, &carry);
        for (uint64_t all = brackets.opening | brackets.closing; all; all &= all - 1) {
            int index = __builtin_ctzll(all);
            depth += (brackets.opening >> index & 1) * 2 - 1;
            if (depth == 0)
                return at + offset + index;
        }
    }
    return end;
}

cordon_json_token cordon_json_next_whole(cordon_json_reader *reader)
{
    cordon_json_token token = cordon_json_next(reader);
    if (token.type != CORDON_JSON_ARRAY && token.type != CORDON_JSON_OBJECT)
        return token;
    cordon_json_token last = read_inside(reader, find_closing(token.text.data + 1, end_of(reader)));
    if (last.type == CORDON_JSON_ERROR)
        return last;
    token.text.length = (size_t)(last.text.data + 1 - token.text.data);
    return token;
}
