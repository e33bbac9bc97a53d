/* Parses a URL part by part. The standard's machine gives `#` and then `?` the same meaning in every state,
 * so the fragment and the query are cut off first, and what is left is a scheme, an authority and a path. */
#include "web/url/record.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct SpecialScheme {
    char name[6];
    int16_t port;
} SpecialScheme;

static const SpecialScheme *special_scheme(Text scheme)
{
    static const SpecialScheme schemes[] = { { "https", 443 }, { "http", 80 }, { "wss", 443 },
                                             { "ws", 80 },     { "ftp", 21 },  { "file", NO_PORT } };
    for (size_t at = 0; at < COUNT_OF(schemes); at++) {
        if (text_is(scheme, schemes[at].name))
            return &schemes[at];
    }
    return NULL;
}

static bool is_file(const UrlRecord *url)
{
    return text_is(url->scheme, "file");
}

static const char *slashes(const UrlRecord *url)
{
    return url->special ? "/\\" : "/";
}

static bool has_slash_at(const UrlRecord *url, Text text, size_t at)
{
    return text_at(text, at) == '/' || (url->special && text_at(text, at) == '\\');
}

static bool is_letter(int byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static bool starts_with_drive(Text text)
{
    int after = text_at(text, 2);
    return is_letter(text_at(text, 0)) && (text_at(text, 1) == ':' || text_at(text, 1) == '|') &&
           (after < 0 || after == '/' || after == '\\');
}

/* The first segment of a path if it is a drive, such as `/C:`, and otherwise nothing. */
static Text drive_of(Text path)
{
    return text_before(path, starts_with_drive(text_from(path, 1)) ? 3 : 0);
}

static Text without_line_breaks(Meter *meter, Text text)
{
    size_t end = text_find(meter, text, "\t\n\r");
    if (end == text.length)
        return text;
    Buffer out = { .meter = meter };
    for (; text.length; end = text_find(meter, text, "\t\n\r")) {
        buffer_append(&out, text.data, end);
        text = text_from(text, end + 1);
    }
    return buffer_text(&out);
}

static Text trimmed(Meter *meter, Text text)
{
    for (; text.length && text_at(text, 0) <= ' '; text = text_from(text, 1))
        meter_spend(meter, 1);
    for (; text.length && text_at(text, text.length - 1) <= ' '; text.length--)
        meter_spend(meter, 1);
    return text;
}

/* 1 for `.`, 2 for `..`, however they are spelt, and otherwise 0. */
static unsigned dots_in(Text segment)
{
    unsigned count = 0;
    for (; segment.length && count < 2; count++) {
        bool encoded =
            text_at(segment, 0) == '%' && text_at(segment, 1) == '2' && (text_at(segment, 2) | 0x20) == 'e';
        if (!encoded && text_at(segment, 0) != '.')
            return 0;
        segment = text_from(segment, encoded ? 3 : 1);
    }
    return segment.length ? 0 : count;
}

static Text shortened(Meter *meter, const UrlRecord *url, Text path)
{
    if (path.length == 0 || (is_file(url) && drive_of(path).length == path.length))
        return path;
    return text_before(path, text_after_last(meter, path, '/') - 1);
}

/* Makes the path `start` and then the segments of `input`, of which there is at least one. */
static void parse_segments(Meter *meter, UrlRecord *url, Text start, Text input)
{
    Buffer path = { .meter = meter };
    buffer_append_text(&path, start);
    for (bool last = false; !last;) {
        meter_spend(meter, (size_t)4 * FUEL_PER_STEP);
        Text segment = text_before(input, text_find(meter, input, slashes(url)));
        last = segment.length == input.length;
        input = text_from(input, segment.length + 1);
        unsigned dots = dots_in(segment);
        if (dots == 2)
            path.length = shortened(meter, url, buffer_text(&path)).length;
        if (!dots || last)
            buffer_append_byte(&path, '/');
        if (is_file(url) && path.length == 1 && starts_with_drive(segment))
            buffer_append(&path, (char[]){ segment.data[0], ':' }, 2);
        else if (!dots)
            append_percent_encoded(&path, segment, ENCODE_PATH);
    }
    url->path = buffer_text(&path);
}

/* The standard's path start state. */
static void parse_path(Meter *meter, UrlRecord *url, Text input)
{
    if (input.length == 0 && !url->special && url->has_host)
        url->path = TEXT("");
    else
        parse_segments(meter, url, TEXT(""), text_from(input, has_slash_at(url, input, 0)));
}

static void drop_default_port(UrlRecord *url)
{
    if (url->special && url->port == special_scheme(url->scheme)->port)
        url->port = NO_PORT;
}

/* Takes the digits that `input` starts with, if there are any and they are in range. */
static bool parse_port(Meter *meter, UrlRecord *url, Text input)
{
    int32_t port = NO_PORT;
    for (size_t at = 0; digit_value((uint32_t)text_at(input, at)) < 10 && port <= UINT16_MAX; at++) {
        meter_spend(meter, 2);
        port = MAX(port, 0) * 10 + input.data[at] - '0';
    }
    if (port == NO_PORT || port > UINT16_MAX)
        return false;
    url->port = port;
    drop_default_port(url);
    return true;
}

/* Where the host ends, at a colon outside brackets. */
static size_t host_length(Meter *meter, Text text)
{
    size_t at = 0;
    for (bool bracketed = false; at < text.length && (bracketed || text.data[at] != ':'); at++) {
        meter_spend(meter, 2);
        bracketed = text.data[at] == '[' || (bracketed && text.data[at] != ']');
    }
    return at;
}

static bool take_host(Meter *meter, UrlRecord *url, Text input)
{
    Text host = TEXT("");
    if (!(input.length == 0 && is_file(url)) && !url_parse_host(meter, input, url->special, &host))
        return false;
    url->host = is_file(url) && text_is(host, "localhost") ? TEXT("") : host;
    url->has_host = true;
    return true;
}

/* From just after the slashes, through the path. */
static bool parse_authority(Meter *meter, UrlRecord *url, Text input)
{
    if (url->special)
        input = text_from(input, text_skip(meter, input, slashes(url)));
    Text authority = text_before(input, text_find(meter, input, slashes(url)));
    size_t host_start = text_after_last(meter, authority, '@');
    if (host_start) {
        Text credentials = text_before(authority, host_start - 1);
        size_t colon = text_find(meter, credentials, ":");
        url->username = percent_encode(meter, text_before(credentials, colon), ENCODE_USERINFO);
        url->password = percent_encode(meter, text_from(credentials, colon + 1), ENCODE_USERINFO);
    }
    Text address = text_from(authority, host_start);
    Text host = text_before(address, host_length(meter, address));
    if ((host.length == 0 && authority.length > 0) || !take_host(meter, url, host))
        return false;
    Text port = text_from(address, host.length + 1);
    if (port.length && (text_skip(meter, port, DIGITS) < port.length || !parse_port(meter, url, port)))
        return false;
    parse_path(meter, url, text_from(input, authority.length));
    return true;
}

/* Takes the base's authority, and resolves a path against the base's. */
static void parse_relative_path(Meter *meter, UrlRecord *url, Text input, const UrlRecord *base)
{
    url->username = base->username;
    url->password = base->password;
    url->host = base->host;
    url->has_host = base->has_host;
    url->port = base->port;
    if (input.length == 0) {
        url->path = base->path;
        if (!url->has_query) {
            url->query = base->query;
            url->has_query = base->has_query;
        }
        return;
    }
    bool rooted = has_slash_at(url, input, 0);
    input = text_from(input, rooted);
    Text start = rooted ? TEXT("") : shortened(meter, url, base->path);
    if (is_file(url) && starts_with_drive(input))
        start = TEXT("");
    else if (is_file(url) && rooted)
        start = drive_of(base->path);
    parse_segments(meter, url, start, input);
}

/* From just after the two slashes. */
static bool parse_file_host(Meter *meter, UrlRecord *url, Text input)
{
    size_t length = starts_with_drive(input) ? 0 : text_find(meter, input, slashes(url));
    parse_path(meter, url, text_from(input, length));
    return take_host(meter, url, text_before(input, length));
}

static void parse_opaque_path(Meter *meter, UrlRecord *url, Text input)
{
    /* Only a query or a fragment can have kept a space here, and removing that mustn't expose it. */
    bool ends_in_space = text_at(input, input.length - 1) == ' ';
    Buffer path = { .meter = meter };
    append_percent_encoded(&path, text_before(input, input.length - ends_in_space), ENCODE_CONTROLS);
    if (ends_in_space)
        buffer_append_text(&path, TEXT("%20"));
    url->path = buffer_text(&path);
    url->opaque_path = true;
}

/* `base` is NULL unless the input may be relative to it. */
static bool parse_after_scheme(Meter *meter, UrlRecord *url, Text input, const UrlRecord *base)
{
    if (has_slash_at(url, input, 0) && has_slash_at(url, input, 1))
        return (is_file(url) ? parse_file_host : parse_authority)(meter, url, text_from(input, 2));
    if (base) {
        parse_relative_path(meter, url, input, base);
    } else if (url->special && !is_file(url)) {
        return parse_authority(meter, url, input);
    } else if (is_file(url) || has_slash_at(url, input, 0)) {
        url->has_host = is_file(url);
        parse_path(meter, url, input);
    } else {
        parse_opaque_path(meter, url, input);
    }
    return true;
}

static size_t scheme_length(Meter *meter, Text input)
{
    return is_letter(text_at(input, 0)) ? text_skip(meter, input, LETTERS DIGITS "+-.") : 0;
}

static Text encode_query(Meter *meter, const UrlRecord *url, Text query)
{
    return percent_encode(meter, query, url->special ? ENCODE_SPECIAL_QUERY : ENCODE_QUERY);
}

bool url_parse(Meter *meter, Text input, const UrlRecord *base, UrlRecord *url)
{
    input = without_line_breaks(meter, trimmed(meter, input));
    size_t length = scheme_length(meter, input);
    bool has_scheme = length > 0 && text_at(input, length) == ':';
    if (!has_scheme && (!base || (base->opaque_path && text_at(input, 0) != '#')))
        return false;
    *url = (UrlRecord){
        .scheme = has_scheme ? text_to_lower_case(meter, text_before(input, length)) : base->scheme,
        .port = NO_PORT,
        .opaque_path = !has_scheme && base->opaque_path,
    };
    const SpecialScheme *special = special_scheme(url->scheme);
    url->special = special;
    if (has_scheme) {
        input = text_from(input, length + 1);
        base = base && special && text_is(base->scheme, special->name) ? base : NULL;
    }

    size_t hash = text_find(meter, input, "#");
    url->has_fragment = hash < input.length;
    url->fragment = percent_encode(meter, text_from(input, hash + 1), ENCODE_FRAGMENT);
    input.length = hash;
    size_t question = text_find(meter, input, "?");
    url->has_query = question < input.length;
    url->query = encode_query(meter, url, text_from(input, question + 1));
    return parse_after_scheme(meter, url, text_before(input, question), base);
}

static bool has_credentials(const UrlRecord *url)
{
    return url->username.length || url->password.length;
}

static void append_part(Buffer *out, bool present, char mark, Text part)
{
    if (present) {
        buffer_append_byte(out, mark);
        buffer_append_text(out, part);
    }
}

void url_append_host(Buffer *out, const UrlRecord *url)
{
    buffer_append_text(out, url->host);
    if (url->port != NO_PORT)
        buffer_format(out, ":%d", (int)url->port);
}

void url_append_href(Buffer *out, const UrlRecord *url)
{
    buffer_append_text(out, url->scheme);
    buffer_append_text(out, url->has_host ? TEXT("://") : TEXT(":"));
    buffer_append_text(out, url->username);
    append_part(out, url->password.length, ':', url->password);
    append_part(out, has_credentials(url), '@', TEXT(""));
    url_append_host(out, url);
    /* Or the path would be read back as a host. */
    if (!url->has_host && !url->opaque_path && text_at(url->path, 1) == '/')
        buffer_append_text(out, TEXT("/."));
    buffer_append_text(out, url->path);
    append_part(out, url->has_query, '?', url->query);
    append_part(out, url->has_fragment, '#', url->fragment);
}

void url_append_origin(Buffer *out, const UrlRecord *url)
{
    UrlRecord inner;
    if (text_is(url->scheme, "blob") && url_parse(out->meter, url->path, NULL, &inner) &&
        (text_is(inner.scheme, "http") || text_is(inner.scheme, "https")))
        url = &inner;
    if (!url->special || is_file(url)) {
        buffer_append_text(out, TEXT("null"));
        return;
    }
    buffer_append_text(out, url->scheme);
    buffer_append_text(out, TEXT("://"));
    url_append_host(out, url);
}

void url_set_protocol(Meter *meter, UrlRecord *url, Text value)
{
    value = without_line_breaks(meter, value);
    size_t length = scheme_length(meter, value);
    if (length == 0 || (length < value.length && value.data[length] != ':'))
        return;
    Text scheme = text_to_lower_case(meter, text_before(value, length));
    if ((special_scheme(scheme) != NULL) != url->special || (is_file(url) && url->host.length == 0) ||
        (text_is(scheme, "file") && (has_credentials(url) || url->port != NO_PORT)))
        return;
    url->scheme = scheme;
    drop_default_port(url);
}

static bool can_have_credentials_or_port(const UrlRecord *url)
{
    return url->host.length && !is_file(url);
}

void url_set_username(Meter *meter, UrlRecord *url, Text value)
{
    if (can_have_credentials_or_port(url))
        url->username = percent_encode(meter, value, ENCODE_USERINFO);
}

void url_set_password(Meter *meter, UrlRecord *url, Text value)
{
    if (can_have_credentials_or_port(url))
        url->password = percent_encode(meter, value, ENCODE_USERINFO);
}

static void set_address(Meter *meter, UrlRecord *url, Text value, bool with_port)
{
    value = without_line_breaks(meter, value);
    value.length = text_find(meter, value, url->special ? "/?#\\" : "/?#");
    Text host = is_file(url) ? value : text_before(value, host_length(meter, value));
    bool has_port = host.length < value.length;
    if (url->opaque_path || (has_port && !with_port) ||
        (host.length == 0 && (has_port || has_credentials(url) || url->port != NO_PORT)))
        return;
    if (take_host(meter, url, host) && has_port)
        parse_port(meter, url, text_from(value, host.length + 1));
}

void url_set_host(Meter *meter, UrlRecord *url, Text value)
{
    set_address(meter, url, value, true);
}

void url_set_hostname(Meter *meter, UrlRecord *url, Text value)
{
    set_address(meter, url, value, false);
}

void url_set_port(Meter *meter, UrlRecord *url, Text value)
{
    if (value.length == 0)
        url->port = NO_PORT;
    else if (can_have_credentials_or_port(url))
        parse_port(meter, url, without_line_breaks(meter, value));
}

void url_set_pathname(Meter *meter, UrlRecord *url, Text value)
{
    if (!url->opaque_path)
        parse_path(meter, url, without_line_breaks(meter, value));
}

void url_set_search(Meter *meter, UrlRecord *url, Text value)
{
    url->has_query = value.length > 0;
    url->query =
        encode_query(meter, url, without_line_breaks(meter, text_from(value, text_at(value, 0) == '?')));
}

void url_set_hash(Meter *meter, UrlRecord *url, Text value)
{
    url->has_fragment = value.length > 0;
    value = without_line_breaks(meter, text_from(value, text_at(value, 0) == '#'));
    url->fragment = percent_encode(meter, value, ENCODE_FRAGMENT);
}
