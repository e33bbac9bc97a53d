/* The URL class. */
#include "web/url/record.h"
#include "web/url/search_params.h"

typedef struct Url {
    Branded branded;
    UrlRecord record;
    SearchParams *params; /* made when it is first asked for */
} Url;

static UrlRecord *current_record(Vm *vm, Url *url)
{
    if (url->params && url->params->changed) {
        url->params->changed = false;
        url->record.query = search_params_serialize(vm, url->params);
        url->record.has_query = url->record.query.length > 0;
    }
    return &url->record;
}

static Value serialize(Vm *vm, Url *url, void (*append)(Buffer *out, const UrlRecord *record))
{
    char room[256];
    Buffer out = BUFFER_ON(&vm->meter, room);
    append(&out, current_record(vm, url));
    return text_value(vm, buffer_text(&out));
}

static Value url_to_plain(Vm *vm, Object *object)
{
    return serialize(vm, (Url *)object, url_append_href);
}

static const Brand url_brand = { .name = "URL", .to_plain = url_to_plain };

static Value throw_invalid_url(Vm *vm, Text input)
{
    Value text = text_value(vm, input);
    if (is_thrown(text))
        return THROWN;
    throw_coded_error(vm, ERROR_TYPE, "ERR_INVALID_URL", "Invalid URL");
    object_put(vm, as_object(vm->exception), ATOM(input), text, PROPERTY_PLAIN);
    return THROWN;
}

/* Parses the arguments `url` and `base`. */
static Answer parse_arguments(Vm *vm, Args args, Text *input, UrlRecord *record)
{
    bool has_base = arg(args, 1) != UNDEFINED;
    Text base_text;
    if (!require_arguments(vm, args, 1, "\"url\" argument") || !to_text(vm, arg(args, 0), input) ||
        (has_base && !to_text(vm, arg(args, 1), &base_text)))
        return ANSWER_THROWN;
    UrlRecord base;
    return (!has_base || url_parse(&vm->meter, base_text, NULL, &base)) &&
           url_parse(&vm->meter, *input, has_base ? &base : NULL, record);
}

static Value url_new(Vm *vm, Value target, const UrlRecord *record)
{
    Url *url = branded_new(vm, target, WEB(URL_PROTOTYPE), &url_brand, sizeof(Url));
    if (url)
        url->record = *record;
    return object_or_thrown(url);
}

static Value url_construct(Vm *vm, Args args)
{
    Text input;
    UrlRecord record;
    Answer valid = parse_arguments(vm, args, &input, &record);
    if (valid == ANSWER_THROWN)
        return THROWN;
    return valid ? url_new(vm, new_target(args), &record) : throw_invalid_url(vm, input);
}

static Value url_static_parse(Vm *vm, Args args)
{
    Text input;
    UrlRecord record;
    Answer valid = parse_arguments(vm, args, &input, &record);
    if (valid == ANSWER_THROWN)
        return THROWN;
    return valid ? url_new(vm, UNDEFINED, &record) : NULL_VALUE;
}

static Value url_can_parse(Vm *vm, Args args)
{
    Text input;
    UrlRecord record;
    return answer_value(parse_arguments(vm, args, &input, &record));
}

static void append_protocol(Buffer *out, const UrlRecord *url)
{
    buffer_append_text(out, url->scheme);
    buffer_append_byte(out, ':');
}

static void append_username(Buffer *out, const UrlRecord *url)
{
    buffer_append_text(out, url->username);
}

static void append_password(Buffer *out, const UrlRecord *url)
{
    buffer_append_text(out, url->password);
}

static void append_hostname(Buffer *out, const UrlRecord *url)
{
    buffer_append_text(out, url->host);
}

static void append_port(Buffer *out, const UrlRecord *url)
{
    if (url->port != NO_PORT)
        buffer_format(out, "%d", (int)url->port);
}

static void append_pathname(Buffer *out, const UrlRecord *url)
{
    buffer_append_text(out, url->path);
}

static void append_search(Buffer *out, const UrlRecord *url)
{
    buffer_append(out, "?", url->query.length > 0);
    buffer_append_text(out, url->query);
}

static void append_hash(Buffer *out, const UrlRecord *url)
{
    buffer_append(out, "#", url->fragment.length > 0);
    buffer_append_text(out, url->fragment);
}

#define URL_GETTER(name, append)                                     \
    static Value get_##name(Vm *vm, Args args)                       \
    {                                                                \
        Url *url = branded_receiver(vm, this_arg(args), &url_brand); \
        return url ? serialize(vm, url, append) : THROWN;            \
    }

URL_GETTER(href, url_append_href)
URL_GETTER(origin, url_append_origin)
URL_GETTER(protocol, append_protocol)
URL_GETTER(username, append_username)
URL_GETTER(password, append_password)
URL_GETTER(host, url_append_host)
URL_GETTER(hostname, append_hostname)
URL_GETTER(port, append_port)
URL_GETTER(pathname, append_pathname)
URL_GETTER(search, append_search)
URL_GETTER(hash, append_hash)

/* A setter's receiver, and its argument as text, or NULL. */
static Url *setter_arguments(Vm *vm, Args args, Text *value)
{
    Url *url = branded_receiver(vm, this_arg(args), &url_brand);
    return url && to_text(vm, arg(args, 0), value) ? url : NULL;
}

static Value set_part(Vm *vm, Args args, void (*set)(Meter *meter, UrlRecord *record, Text value))
{
    Text value;
    Url *url = setter_arguments(vm, args, &value);
    if (url)
        set(&vm->meter, &url->record, value);
    return url ? UNDEFINED : THROWN;
}

#define URL_SETTER(name)                           \
    static Value set_##name(Vm *vm, Args args)     \
    {                                              \
        return set_part(vm, args, url_set_##name); \
    }

URL_SETTER(protocol)
URL_SETTER(username)
URL_SETTER(password)
URL_SETTER(host)
URL_SETTER(hostname)
URL_SETTER(port)
URL_SETTER(pathname)
URL_SETTER(hash)

static Value reload_params(Vm *vm, Url *url)
{
    return !url->params || search_params_parse(vm, url->params, url->record.query) ? UNDEFINED : THROWN;
}

static Value set_search(Vm *vm, Args args)
{
    return is_thrown(set_part(vm, args, url_set_search))
               ? THROWN
               : reload_params(vm, (Url *)as_object(this_arg(args)));
}

static Value set_href(Vm *vm, Args args)
{
    Text value;
    Url *url = setter_arguments(vm, args, &value);
    if (!url)
        return THROWN;
    UrlRecord record;
    if (!url_parse(&vm->meter, value, NULL, &record))
        return throw_invalid_url(vm, value);
    url->record = record;
    return reload_params(vm, url);
}

static Value get_search_params(Vm *vm, Args args)
{
    Url *url = branded_receiver(vm, this_arg(args), &url_brand);
    if (!url)
        return THROWN;
    if (!url->params) {
        url->params = search_params_new(vm);
        if (is_thrown(reload_params(vm, url)))
            return THROWN;
    }
    return object_value(url->params);
}

static const BuiltinProperty url_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_URL, PROPERTY_HIDDEN),
    METHOD("toString", get_href, 0),
    ACCESSOR("href", get_href, set_href),
    GETTER("origin", get_origin),
    ACCESSOR("protocol", get_protocol, set_protocol),
    ACCESSOR("username", get_username, set_username),
    ACCESSOR("password", get_password, set_password),
    ACCESSOR("host", get_host, set_host),
    ACCESSOR("hostname", get_hostname, set_hostname),
    ACCESSOR("port", get_port, set_port),
    ACCESSOR("pathname", get_pathname, set_pathname),
    ACCESSOR("search", get_search, set_search),
    GETTER("searchParams", get_search_params),
    ACCESSOR("hash", get_hash, set_hash),
    METHOD("toJSON", get_href, 0),
    TO_STRING_TAG("URL"),
};

const BuiltinObject url_prototype_builtin = WEB_PROTOTYPE(url_members);

static const BuiltinProperty url_statics[] = {
    METHOD("canParse", url_can_parse, 1),
    METHOD("parse", url_static_parse, 1),
};

const BuiltinObject url_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(URL, "URL", url_construct, 1),
    PROPERTIES(url_statics),
};
