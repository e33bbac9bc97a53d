/* Hosts: domains, IPv4 and IPv6 addresses, and the opaque hosts of other schemes. */
#include "unicode/idna.h"
#include "web/url/record.h"

enum {
    IPV6_PIECES = 8
};

static bool is_forbidden(uint8_t byte, bool in_domain)
{
    if (in_domain && (byte < ' ' || byte == '%' || byte == 0x7F))
        return true;
    return byte == 0 || (digit_value(byte) == 36 && strchr("\t\n\r #/:<>?@[\\]^|", byte));
}

static bool has_forbidden(Meter *meter, Text text, bool in_domain)
{
    for (size_t at = 0; at < text.length; at++) {
        meter_spend(meter, 2);
        if (is_forbidden((uint8_t)text.data[at], in_domain))
            return true;
    }
    return false;
}

/* A number too large for an address comes out as 2^32. */
static bool parse_ipv4_number(Meter *meter, Text text, uint64_t *number)
{
    bool hex = text_at(text, 0) == '0' && text_at(text, 1) == 'x';
    unsigned radix = hex ? 16 : text_at(text, 0) == '0' ? 8 : 10;
    *number = 0;
    for (size_t at = hex ? 2 : 0; at < text.length; at++) {
        meter_spend(meter, 2);
        unsigned digit = digit_value((uint8_t)text.data[at]);
        if (digit >= radix)
            return false;
        *number = MIN(*number * radix + digit, UINT64_C(1) << 32);
    }
    return text.length > 0;
}

static bool ends_in_number(Meter *meter, Text domain)
{
    Text last = text_from(domain, text_after_last(meter, domain, '.'));
    uint64_t number;
    return last.length &&
           (text_skip(meter, last, "0123456789") == last.length || parse_ipv4_number(meter, last, &number));
}

static bool append_ipv4(Buffer *out, Text text)
{
    uint64_t address = 0;
    for (unsigned bits_left = 32;; bits_left -= 8) {
        size_t end = text_find(out->meter, text, ".");
        uint64_t number;
        if (!parse_ipv4_number(out->meter, text_before(text, end), &number) || number >> bits_left)
            return false;
        if (end == text.length) {
            address |= number;
            break;
        }
        if (number > 0xFF || bits_left == 8)
            return false;
        address |= number << (bits_left - 8);
        text = text_from(text, end + 1);
    }
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_format(out, shift ? "%u." : "%u", (unsigned)(address >> shift & 0xFF));
    return true;
}

/* The strict dotted form that may end an IPv6 address. It fills two pieces. */
static bool parse_embedded_ipv4(Text text, uint16_t *pieces)
{
    size_t at = 0;
    for (unsigned part = 0; part < 4; part++) {
        if (part > 0 && text_at(text, at++) != '.')
            return false;
        size_t start = at;
        unsigned number = 0;
        for (; at - start < 3 && digit_value((uint32_t)text_at(text, at)) < 10; at++)
            number = number * 10 + digit_value((uint8_t)text.data[at]);
        if (at == start || number > 0xFF || (text.data[start] == '0' && at - start > 1))
            return false;
        pieces[part / 2] = (uint16_t)(pieces[part / 2] << 8 | number);
    }
    return at == text.length;
}

/* Reads pieces up to the end or a `::`, and returns how many, or -1. */
static int parse_ipv6_pieces(Text *text, uint16_t *pieces)
{
    for (int count = 0; count < IPV6_PIECES;) {
        size_t length = 0;
        unsigned piece = 0;
        for (; length < 4 && digit_value((uint32_t)text_at(*text, length)) < 16; length++)
            piece = piece * 16 + digit_value((uint8_t)text->data[length]);
        if (length == 0)
            return count == 0 ? 0 : -1;
        if (text_at(*text, length) == '.') {
            bool valid = count <= IPV6_PIECES - 2 && parse_embedded_ipv4(*text, pieces + count);
            text->length = 0;
            return valid ? count + 2 : -1;
        }
        pieces[count++] = (uint16_t)piece;
        *text = text_from(*text, length);
        if (text_at(*text, 0) != ':' || text_at(*text, 1) == ':')
            return count;
        *text = text_from(*text, 1);
    }
    return -1;
}

static bool parse_ipv6(Text text, uint16_t *pieces)
{
    int count = parse_ipv6_pieces(&text, pieces);
    if (count < 0 || text_at(text, 0) != ':' || text_at(text, 1) != ':')
        return count == IPV6_PIECES && text.length == 0;
    text = text_from(text, 2);
    uint16_t tail[IPV6_PIECES] = {};
    int tail_count = parse_ipv6_pieces(&text, tail);
    if (tail_count < 0 || text.length > 0 || count + tail_count >= IPV6_PIECES)
        return false;
    memcpy(pieces + IPV6_PIECES - tail_count, tail, (size_t)tail_count * sizeof *tail);
    return true;
}

static bool append_ipv6(Buffer *out, Text text)
{
    uint16_t pieces[IPV6_PIECES] = {};
    if (!parse_ipv6(text, pieces))
        return false;
    /* The first of the longest runs of two or more zeros is left out. */
    unsigned gap = IPV6_PIECES;
    unsigned gap_length = 1;
    for (unsigned at = 0, run = 0; at < IPV6_PIECES; at++) {
        run = pieces[at] ? 0 : run + 1;
        if (run > gap_length) {
            gap = at + 1 - run;
            gap_length = run;
        }
    }
    buffer_append_byte(out, '[');
    for (unsigned at = 0; at < IPV6_PIECES; at += at == gap ? gap_length : 1) {
        if (at == gap)
            buffer_append_text(out, at == 0 ? TEXT("::") : TEXT(":"));
        else
            buffer_format(out, at + 1 < IPV6_PIECES ? "%x:" : "%x", pieces[at]);
    }
    buffer_append_byte(out, ']');
    return true;
}

static bool domain_to_ascii(Meter *meter, Text input, Text *domain)
{
    Text decoded = percent_decode(meter, input);
    /* Only ASCII has as many units as bytes. The standard leaves such a domain unchecked by IDNA. */
    Utf8Measure measure = utf8_measure(meter, decoded, SURROGATES_REPLACED);
    if (measure.well_formed && measure.length == decoded.length) {
        *domain = text_to_lower_case(meter, decoded);
        return true;
    }
    Buffer out = { .meter = meter };
    bool converted = idna_to_ascii(&out, decoded);
    *domain = buffer_text(&out);
    return converted;
}

bool url_parse_host(Meter *meter, Text input, bool special, Text *host)
{
    Buffer out = { .meter = meter };
    if (text_at(input, 0) == '[') {
        if (input.data[input.length - 1] != ']' ||
            !append_ipv6(&out, (Text){ input.data + 1, input.length - 2 }))
            return false;
        *host = buffer_text(&out);
        return true;
    }
    if (!special) {
        *host = percent_encode(meter, input, ENCODE_CONTROLS);
        return !has_forbidden(meter, input, false);
    }
    if (!domain_to_ascii(meter, input, host) || host->length == 0 || has_forbidden(meter, *host, true))
        return false;
    Text undotted = text_before(*host, host->length - (host->data[host->length - 1] == '.'));
    if (!ends_in_number(meter, undotted))
        return true;
    bool valid = append_ipv4(&out, undotted);
    *host = buffer_text(&out);
    return valid;
}
