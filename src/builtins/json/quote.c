/* QuoteJSONString, into UTF-8. Text is stored sixteen bytes at a time before it is checked, and the output's
 * end then moves only as far as the first character that needs more than that. */
#include "base/number_text.h"
#include "builtins/json/escapes.h"
#include "builtins/json/writer.h"

enum {
    PIECE_UNITS = 512,
    LONGEST_ESCAPE = 6,
    /* For a store of whole lanes, a pair that straddles two pieces, the quotes and a byte after them. */
    SLACK = 2 * LANES_SIZE,
};

typedef uint64_t WordLanes __attribute__((vector_size(LANES_SIZE)));
typedef uint8_t NarrowedLanes __attribute__((vector_size(LANES_SIZE / 2)));
typedef int16_t SignedUnitLanes __attribute__((vector_size(LANES_SIZE)));

static char *write_escape(char *out, uint32_t unit)
{
    static const char letters['\\' + 1] = {
        ['"'] = '"', ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'
    };
    *out++ = '\\';
    if (unit < sizeof letters && letters[unit]) {
        *out++ = letters[unit];
        return out;
    }
    *out++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4)
        *out++ = digit_character(unit >> shift & 0xF);
    return out;
}

static ALWAYS_INLINE char *write_character(const Writer *writer, char *out, uint32_t code_point)
{
    if (code_point < 0x80) {
        if (!is_plain_ascii(code_point))
            return write_escape(out, code_point);
        *out = (char)code_point;
        return out + 1;
    }
    if (code_point < 0x800) {
        out[0] = (char)(0xC0 | code_point >> 6);
        out[1] = (char)(0x80 | (code_point & 0x3F));
        return out + 2;
    }
    if (unlikely(is_surrogate(code_point))) {
        if (!writer->boundary)
            return write_escape(out, code_point);
        code_point = REPLACEMENT_CHARACTER;
    }
    if (code_point > 0xFFFF)
        return out + utf8_encode(out, code_point);
    out[0] = (char)(0xE0 | code_point >> 12);
    out[1] = (char)(0x80 | (code_point >> 6 & 0x3F));
    out[2] = (char)(0x80 | (code_point & 0x3F));
    return out + 3;
}

/* Stores the units in one load as bytes, and returns how many at the start are plain ASCII. */
static ALWAYS_INLINE uint32_t copy_plain_lanes(char *out, const void *data, bool wide)
{
    ByteLanes bytes = lanes_load(data);
    if (!wide) {
        lanes_store(out, bytes);
        return (uint32_t)__builtin_ctz(escape_or_high_mask(bytes) | 1U << LANES_SIZE);
    }
    SignedUnitLanes units = (SignedUnitLanes)bytes;
    NarrowedLanes narrowed = __builtin_convertvector(units, NarrowedLanes);
    memcpy(out, &narrowed, sizeof narrowed);
    uint32_t special =
        lanes_mask((ByteLanes)((units == '"') | (units == '\\') | (units < ' ') | (units > 0x7F)));
    return (uint32_t)__builtin_ctz(special | 1U << LANES_SIZE) / 2;
}

static ALWAYS_INLINE char *write_pieces(Writer *writer, char *out, Units units, bool wide)
{
    units.wide = wide;
    const uint32_t step = LANES_SIZE >> wide;
    for (uint32_t at = 0; at < units.length;) {
        uint32_t stop = at + MIN(units.length - at, (uint32_t)PIECE_UNITS);
        meter_spend(writer->buffer->meter, stop - at);
        out = make_room(writer, out, (size_t)(stop - at) * LONGEST_ESCAPE + SLACK);
        while (at < stop) {
            if (stop - at >= step) {
                uint32_t plain = copy_plain_lanes(out, units_slice(units, at, stop).data, wide);
                out += plain;
                at += plain;
                if (plain == step)
                    continue;
            }
            do
                out = write_character(writer, out, units_next_code_point(units, &at));
            while (at < stop && !is_plain_ascii(units_at(units, at)));
        }
    }
    *out++ = '"';
    return out;
}

static NOINLINE char *write_any_units(Writer *writer, char *out, Units units)
{
    return units.wide ? write_pieces(writer, out, units, true) : write_pieces(writer, out, units, false);
}

/* For at most SHORT_BYTES. No load goes beyond them, so some bytes are looked at twice. */
static ALWAYS_INLINE bool is_short_and_plain(const uint8_t *bytes, size_t size)
{
    if (size > LANES_SIZE)
        return !(escape_or_high_mask(lanes_load(bytes)) |
                 escape_or_high_mask(lanes_load(bytes + size - LANES_SIZE)));
    if (size >= 8)
        return !escape_or_high_mask((ByteLanes)(WordLanes){ load_word(bytes), load_word(bytes + size - 8) });
    if (size >= 4) {
        uint64_t word = load_half_word(bytes) | (uint64_t)load_half_word(bytes + size - 4) << 32;
        return !escape_or_high_mask((ByteLanes)(WordLanes){ word, word });
    }
    return size == 0 ||
           (is_plain_ascii(bytes[0]) && is_plain_ascii(bytes[size / 2]) && is_plain_ascii(bytes[size - 1]));
}

char *write_quoted(Writer *writer, char *out, Units units)
{
    out = make_room(writer, out, SHORT_BYTES + SLACK);
    *out++ = '"';
    if (units.wide || units.length > SHORT_BYTES || !is_short_and_plain(units.data, units.length))
        return write_any_units(writer, out, units);
    short_bytes_copy(out, units.data, units.length);
    out[units.length] = '"';
    return out + units.length + 1;
}
