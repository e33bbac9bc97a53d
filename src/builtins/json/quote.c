/* QuoteJSONString, into UTF-8. Text is stored sixteen bytes at a time before it is checked, and the output's
 * end then moves only as far as the first character that needs more than that. */
#include "base/number_text.h"
#include "base/utf_inline.h"
#include "builtins/json/escapes.h"
#include "builtins/json/writer.h"

enum {
    PIECE_UNITS = 512,
    LONGEST_ESCAPE = 6,
    /* For the quotes, and a byte after them. */
    SLACK = 3,
};

static char *write_escape(char *out, uint32_t unit)
{
    static const char letters['\\' + 1] = { ['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                            ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't' };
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
    if (code_point < 0x80 && !is_plain_ascii(code_point))
        return write_escape(out, code_point);
    if (unlikely(is_surrogate(code_point)))
        return writer->boundary ? utf8_put(out, REPLACEMENT_CHARACTER) : write_escape(out, code_point);
    return utf8_put(out, code_point);
}

/* The units from `at` on, which are fewer than fill the lanes. */
static ALWAYS_INLINE char *write_tail(Writer *writer, char *out, Units units, uint32_t at)
{
    out = make_room(writer, out, (size_t)LANES_SIZE * LONGEST_ESCAPE + SLACK);
    if (units.length >= LANES_SIZE) {
        /* A plain end is stored over the plain units that were written before it. */
        Units last = units_slice(units, units.length - LANES_SIZE, units.length);
        ByteLanes bytes = lanes_load_units(last.data, units.wide);
        if (!escape_or_high_mask(bytes)) {
            out += units.length - at;
            lanes_store(out - LANES_SIZE, bytes);
            return out;
        }
    }
    while (at < units.length)
        out = write_character(writer, out, units_next_code_point(units, &at));
    return out;
}

static ALWAYS_INLINE char *write_pieces(Writer *writer, char *out, Units units, bool wide)
{
    units.wide = wide;
    uint32_t at = 0;
    while (units.length - at >= LANES_SIZE) {
        uint32_t last = at + MIN(units.length - at - LANES_SIZE, (uint32_t)PIECE_UNITS);
        meter_spend(writer->buffer->meter, last - at + LANES_SIZE);
        out = make_room(writer, out, (size_t)(last - at + LANES_SIZE) * LONGEST_ESCAPE + SLACK);
        while (at <= last) {
            ByteLanes bytes = lanes_load_units(units_slice(units, at, at).data, wide);
            uint32_t special = escape_or_high_mask(bytes);
            lanes_store(out, bytes);
            if (!special) {
                out += LANES_SIZE;
                at += LANES_SIZE;
                continue;
            }
            out += __builtin_ctz(special);
            at += (uint32_t)__builtin_ctz(special);
            do
                out = write_character(writer, out, units_next_code_point(units, &at));
            while (at <= last && units_at(units, at) >= 0x80);
        }
    }
    return write_tail(writer, out, units, at);
}

static NOINLINE char *write_any_units(Writer *writer, char *out, Units units)
{
    out = units.wide ? write_pieces(writer, out, units, true) : write_pieces(writer, out, units, false);
    *out = '"';
    return out + 1;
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
