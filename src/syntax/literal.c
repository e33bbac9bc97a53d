/* The tokens that carry a value: numbers, strings, templates and regular expressions. */
#include "base/number_text.h"
#include "base/utf.h"
#include "regex/regex.h"
#include "syntax/parsing.h"
#include "unicode/identifier.h"

static void append_unit(Parser *p, uint16_t unit)
{
    memcpy(buffer_extend(&p->units, sizeof unit), &unit, sizeof unit);
}

void append_code_point(Parser *p, uint32_t code_point)
{
    if (code_point > 0xFFFF) {
        append_unit(p, lead_surrogate_of(code_point));
        append_unit(p, trail_surrogate_of(code_point));
    } else {
        append_unit(p, (uint16_t)code_point);
    }
}

Name *take_units(Parser *p)
{
    Text text = buffer_text(&p->units);
    return names_copy(&p->tree->names, (Units){ text.data, (uint32_t)(text.length / 2), true });
}

/* The source between two offsets, with every line ending as a line feed. */
static Name *intern_raw(Parser *p, uint32_t start, uint32_t end)
{
    p->units.length = 0;
    for (uint32_t at = start; at < end;) {
        meter_spend(p->meter, FUEL_PER_STEP);
        uint32_t code_point = read_code_point(p, &at);
        if (code_point == '\r' && byte_at(p, at) == '\n')
            at++;
        append_code_point(p, code_point == '\r' ? '\n' : code_point);
    }
    return take_units(p);
}

/* Numbers. Their digits are gathered in `p->units`, as bytes and without separators. */

static uint32_t gather_digits(Parser *p, uint32_t at, unsigned radix, bool may_separate)
{
    for (uint32_t start = at;; at++) {
        meter_spend(p->meter, FUEL_PER_STEP);
        uint8_t byte = byte_at(p, at);
        if (digit_value(byte) < radix) {
            buffer_append_byte(&p->units, (char)byte);
        } else if (byte != '_' || !may_separate || at == start) {
            return at;
        } else if (digit_value(byte_at(p, at + 1)) >= radix) {
            fail_at(p, at, "Numeric separators are only allowed between digits");
            return at;
        }
    }
}

static uint32_t gather_fraction_and_exponent(Parser *p, uint32_t at)
{
    if (byte_at(p, at) == '.') {
        buffer_append_byte(&p->units, '.');
        at = gather_digits(p, at + 1, 10, true);
    }
    if ((byte_at(p, at) | 0x20) != 'e')
        return at;
    uint32_t digits = at + 1 + (byte_at(p, at + 1) == '+' || byte_at(p, at + 1) == '-');
    if (digit_value(byte_at(p, digits)) > 9)
        return at;
    buffer_append(&p->units, p->source + at, digits - at);
    return gather_digits(p, digits, 10, true);
}

static unsigned radix_of_prefix(uint8_t letter)
{
    letter |= 0x20;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

static NOINLINE uint32_t scan_any_number(Parser *p)
{
    Token *token = &p->token;
    uint32_t start = token->start;
    bool has_zero = p->source[start] == '0';
    unsigned radix = has_zero ? radix_of_prefix(byte_at(p, start + 1)) : 10;
    uint32_t prefix = radix == 10 ? 0 : 2;
    p->units.length = 0;
    buffer_append(&p->units, p->source + start, prefix);
    uint32_t at = gather_digits(p, start + prefix, radix, prefix || !has_zero);
    if (prefix && at == start + prefix)
        return start + 1;
    token->is_legacy_octal = has_zero && !prefix && at > start + 1;
    if (byte_at(p, at) == 'n' && !token->is_legacy_octal) {
        token->kind = TOKEN_BIGINT;
        token->name = names_copy(&p->tree->names, (Units){ p->units.data, (uint32_t)p->units.length, false });
        return at + 1;
    }
    if (token->is_legacy_octal &&
        number_from_radix(p->meter, p->units.data, p->units.length, 8, &token->number) == p->units.length)
        return at;
    if (prefix) {
        number_from_radix(p->meter, p->units.data + prefix, p->units.length - prefix, radix, &token->number);
        return at;
    }
    at = gather_fraction_and_exponent(p, at);
    number_from_decimal(p->meter, p->units.data, p->units.length, &token->number);
    return at;
}

void scan_number(Parser *p)
{
    enum {
        EXACT_DIGITS = 15
    };
    Token *token = &p->token;
    uint32_t at = token->start;
    int64_t integer = 0;
    while (at - token->start < EXACT_DIGITS && byte_at(p, at) - (unsigned)'0' < 10)
        integer = integer * 10 + (p->source[at++] - '0');
    uint8_t next = byte_at(p, at);
    token->kind = TOKEN_NUMBER;
    if (likely(digit_value(next) == 36 && next != '.' && next != '_' &&
               (p->source[token->start] != '0' || at == token->start + 1)))
        token->number = (double)integer;
    else
        at = scan_any_number(p);
    if (unlikely(failed(p))) {
        token->kind = TOKEN_END;
        return;
    }
    token->end = at;
    if (at < p->end) {
        uint32_t following = read_code_point(p, &at);
        if (following == '\\' || is_identifier_part(following))
            fail_at(p, token->start, "Invalid or unexpected token");
    }
}

/* Strings and templates. */

static int32_t scan_hex(Parser *p, uint32_t *at, uint32_t count)
{
    int32_t value = 0;
    for (uint32_t i = 0; i < count; i++) {
        unsigned digit = digit_value(byte_at(p, *at));
        if (digit >= 16)
            return -1;
        value = value * 16 + (int32_t)digit;
        ++*at;
    }
    return value;
}

int32_t scan_unicode_escape(Parser *p, uint32_t *at)
{
    if (byte_at(p, *at) != '{')
        return scan_hex(p, at, 4);
    ++*at;
    int32_t value = 0;
    do {
        meter_spend(p->meter, FUEL_PER_STEP);
        int32_t digit = scan_hex(p, at, 1);
        value = value * 16 + digit;
        if (digit < 0 || value > MAX_CODE_POINT)
            return -1;
    } while (byte_at(p, *at) != '}');
    ++*at;
    return value;
}

static uint32_t scan_octal_escape(Parser *p, uint32_t *at, uint32_t first)
{
    uint32_t value = first - '0';
    if (value > 0 || digit_value(byte_at(p, *at)) < 10)
        p->token.is_legacy_octal = true;
    if (value > 7)
        return first;
    for (int more = value < 4 ? 2 : 1; more > 0 && digit_value(byte_at(p, *at)) < 8; more--)
        value = value * 8 + (p->source[(*at)++] - '0');
    return value;
}

/* `*at` is just past a backslash, and before the end. Returns what is wrong, or NULL. */
static const char *scan_escape(Parser *p, uint32_t *at)
{
    static const uint8_t controls[128] = { ['b'] = '\b', ['f'] = '\f', ['n'] = '\n',
                                           ['r'] = '\r', ['t'] = '\t', ['v'] = '\v' };
    uint32_t first = read_code_point(p, at);
    int32_t value = (int32_t)first;
    if (unicode_is_line_terminator(first)) {
        *at += first == '\r' && byte_at(p, *at) == '\n';
        return NULL;
    }
    if (first == 'x')
        value = scan_hex(p, at, 2);
    else if (first == 'u')
        value = scan_unicode_escape(p, at);
    else if (first - '0' < 10)
        value = (int32_t)scan_octal_escape(p, at, first);
    else if (first < COUNT_OF(controls) && controls[first])
        value = controls[first];
    if (value < 0)
        return first == 'x' ? "Invalid hexadecimal escape sequence" : "Invalid Unicode escape sequence";
    append_code_point(p, (uint32_t)value);
    return NULL;
}

/* Passes ASCII that stands for itself, up to a backslash, a carriage return or either of two bytes. */
static ALWAYS_INLINE uint32_t skip_plain_text(Parser *p, uint32_t at, uint8_t stop, uint8_t other_stop)
{
    for (; at < p->end; at += LANES_SIZE) {
        ByteLanes bytes = lanes_at(p, at);
        ByteLanes stops =
            (ByteLanes)((bytes == stop) | (bytes == other_stop) | (bytes == '\\') | (bytes == '\r'));
        uint32_t found = lanes_mask(stops | bytes);
        if (found)
            return at + lanes_before(found);
        meter_spend(p->meter, FUEL_PER_STEP);
    }
    return p->end;
}

void scan_string(Parser *p)
{
    uint32_t start = p->token.start;
    uint8_t quote = p->source[start];
    uint32_t at = skip_plain_text(p, start + 1, quote, '\n');
    if (likely(byte_at(p, at) == quote)) {
        p->token.name = intern_source(p, start + 1, at);
    } else {
        p->units.length = 0;
        for (at = start + 1; byte_at(p, at) != quote;) {
            meter_spend(p->meter, FUEL_PER_STEP);
            uint32_t here = at;
            uint32_t code_point = at < p->end ? read_code_point(p, &at) : '\n';
            if (code_point == '\n' || code_point == '\r') {
                fail_at(p, start, "Invalid or unexpected token: this string doesn't end on its line");
                return;
            }
            const char *problem = NULL;
            if (code_point == '\\' && at < p->end)
                problem = scan_escape(p, &at);
            else
                append_code_point(p, code_point);
            if (problem) {
                fail_at(p, here, problem);
                return;
            }
        }
        p->token.name = take_units(p);
    }
    p->token.kind = TOKEN_STRING;
    p->token.end = at + 1;
}

static bool ends_template_part(const Parser *p, uint32_t at)
{
    return byte_at(p, at) == '`' || (byte_at(p, at) == '$' && byte_at(p, at + 1) == '{');
}

static Name *cook_template_part(Parser *p, uint32_t *at, bool is_tagged)
{
    bool is_valid = true;
    p->units.length = 0;
    while (*at < p->end && !ends_template_part(p, *at)) {
        meter_spend(p->meter, FUEL_PER_STEP);
        uint32_t here = *at;
        uint32_t code_point = read_code_point(p, at);
        if (code_point != '\\' || *at == p->end) {
            *at += code_point == '\r' && byte_at(p, *at) == '\n';
            append_code_point(p, code_point == '\r' ? '\n' : code_point);
            continue;
        }
        const char *problem = scan_escape(p, at);
        if (p->token.is_legacy_octal)
            problem = "Octal escape sequences are not allowed in template strings";
        if (problem && !is_tagged)
            fail_at(p, here, problem);
        is_valid &= !problem;
    }
    return is_valid ? take_units(p) : NULL;
}

TemplatePart scan_template_part(Parser *p, bool is_tagged)
{
    TemplatePart part = { .is_last = true };
    if (failed(p))
        return part;
    uint32_t start = p->token.start + 1;
    uint32_t at = skip_plain_text(p, start, '`', '$');
    if (ends_template_part(p, at)) {
        part.cooked = part.raw = intern_source(p, start, at);
    } else {
        at = start;
        part.cooked = cook_template_part(p, &at, is_tagged);
        part.raw = is_tagged ? intern_raw(p, start, at) : NULL;
    }
    if (at == p->end)
        fail_at(p, start - 1, "Unterminated template literal");
    part.is_last = failed(p) || p->source[at] == '`';
    resume_at(p, at + (part.is_last ? 1 : 2));
    return part;
}

/* Regular expressions. */

/* The offset of the closing slash, or 0. */
static uint32_t find_regex_end(Parser *p, uint32_t at)
{
    bool in_class = false;
    bool is_escaped = false;
    while (at < p->end) {
        meter_spend(p->meter, FUEL_PER_STEP);
        uint32_t code_point = read_code_point(p, &at);
        if (unicode_is_line_terminator(code_point))
            break;
        if (!is_escaped && code_point == '/' && !in_class)
            return at - 1;
        if (!is_escaped && (code_point == '[' || code_point == ']'))
            in_class = code_point == '[';
        is_escaped = !is_escaped && code_point == '\\';
    }
    return 0;
}

Node *parse_regex(Parser *p)
{
    uint32_t start = p->token.start;
    Node *node = new_node(p, NODE_REGEX, start);
    uint32_t slash = find_regex_end(p, start + 1);
    if (!slash) {
        fail_at(p, start, "Invalid regular expression: missing /");
        return node;
    }
    uint32_t end = slash + 1;
    for (uint32_t next = end; next < p->end && is_identifier_part(read_code_point(p, &next)); end = next)
        meter_spend(p->meter, FUEL_PER_STEP);
    unsigned flags;
    if (byte_at(p, end) == '\\' ||
        !regex_parse_flags((Units){ p->source + slash + 1, end - slash - 1, false }, &flags)) {
        fail_at(p, slash + 1, "Invalid regular expression flags");
        return node;
    }
    node->name = intern_raw(p, start + 1, slash);
    node->operation = (uint8_t)flags;
    const char *problem = regex_check(p->meter, name_units(node->name), flags);
    if (problem) {
        fail_at(p, start, "Invalid regular expression: %");
        p->tree->fault.excerpt = (Text){ (const char *)p->source + start, end - start };
        p->tree->fault.detail = problem;
    }
    resume_at(p, end);
    return node;
}
