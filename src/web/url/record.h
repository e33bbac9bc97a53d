/* The URL standard's record, its parser and its serializer. They know nothing of JavaScript values. */
#pragma once

#include "web/url/text.h"

enum {
    NO_PORT = -1
};

/* Each part is ASCII, as it is serialized, and is never changed in place. */
typedef struct UrlRecord {
    Text scheme, username, password, host, path, query, fragment;
    int32_t port;
    bool special;
    bool has_host, has_query, has_fragment;
    bool opaque_path;
} UrlRecord;

/* `base` may be NULL. */
CHECKED bool url_parse(Meter *meter, Text input, const UrlRecord *base, UrlRecord *url);
/* The host parser. It gives the serialized host. */
CHECKED bool url_parse_host(Meter *meter, Text input, bool special, Text *host);

/* Each appends what the getter of that name gives. */
void url_append_href(Buffer *out, const UrlRecord *url);
void url_append_origin(Buffer *out, const UrlRecord *url);
void url_append_host(Buffer *out, const UrlRecord *url);

/* The setters, which ignore a value that they can't use. */
void url_set_protocol(Meter *meter, UrlRecord *url, Text value);
void url_set_username(Meter *meter, UrlRecord *url, Text value);
void url_set_password(Meter *meter, UrlRecord *url, Text value);
void url_set_host(Meter *meter, UrlRecord *url, Text value);
void url_set_hostname(Meter *meter, UrlRecord *url, Text value);
void url_set_port(Meter *meter, UrlRecord *url, Text value);
void url_set_pathname(Meter *meter, UrlRecord *url, Text value);
void url_set_search(Meter *meter, UrlRecord *url, Text value);
void url_set_hash(Meter *meter, UrlRecord *url, Text value);
