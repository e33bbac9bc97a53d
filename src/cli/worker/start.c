#include "cli/worker/start.h"

#include "cli/settings.h"
#include "cli/worker/base64.h"
#include "cli/worker/group.h"

/* A walk over the array or object that is one member of the message. */
typedef struct Walk {
    cordon_json_reader reader;
    const char *name;
    cordon_text key; /* in an object */
    cordon_json_token value;
} Walk;

static bool walk_open(Walk *walk, cordon_json_token member, cordon_json_type type, const char *name,
                      Bytes *problem)
{
    if (member.type != type)
        return member_must_be(problem, cordon_string(name),
                              type == CORDON_JSON_ARRAY ? "an array" : "an object");
    walk->name = name;
    cordon_json_open(&walk->reader, member.text);
    cordon_json_next(&walk->reader);
    return true;
}

static bool walk_next(Walk *walk)
{
    walk->value = cordon_json_next_whole(&walk->reader);
    if (walk->value.type == CORDON_JSON_KEY) {
        walk->key = unquote_in_place(walk->value);
        walk->value = cordon_json_next_whole(&walk->reader);
    }
    return walk->reader.depth && !walk->reader.error;
}

static bool walk_close(const Walk *walk, Bytes *problem)
{
    if (walk->reader.error)
        bytes_add_format(problem, "\"%s\" is not valid JSON: %s", walk->name, walk->reader.error);
    return !walk->reader.error;
}

static uint64_t *find_limit(cordon_limits *limits, cordon_text name)
{
    static const struct {
        const char *name;
        size_t field;
    } rows[] = {
        { "timeoutMs", offsetof(cordon_limits, timeout_ms) },
        { "memoryBytes", offsetof(cordon_limits, memory_bytes) },
        { "maxCalls", offsetof(cordon_limits, max_calls) },
        { "logBytes", offsetof(cordon_limits, log_bytes) },
        { "computeMs", offsetof(cordon_limits, compute_ms) },
        { "resultBytes", offsetof(cordon_limits, result_bytes) },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (text_is(name, rows[i].name))
            return (uint64_t *)(void *)((char *)limits + rows[i].field);
    return NULL;
}

/* An unknown name is refused, since a misspelt limit would otherwise be no limit. */
static bool read_limits(cordon_json_token member, cordon_limits *limits, Bytes *problem)
{
    Walk walk;
    if (!walk_open(&walk, member, CORDON_JSON_OBJECT, "limits", problem))
        return false;
    while (walk_next(&walk)) {
        uint64_t *limit = find_limit(limits, walk.key);
        if (!limit) {
            add_name(problem, walk.key);
            bytes_add_string(problem,
                             " is not a limit; they are timeoutMs, computeMs, memoryBytes, maxCalls, "
                             "resultBytes and logBytes");
            return false;
        }
        if (walk.value.type != CORDON_JSON_NULL && !read_count(walk.value, walk.key, limit, problem))
            return false;
    }
    return walk_close(&walk, problem);
}

static bool read_globals(Starter *starter, cordon_json_token member, Bytes *problem)
{
    Walk walk;
    if (!walk_open(&walk, member, CORDON_JSON_OBJECT, "globals", problem))
        return false;
    while (walk_next(&walk)) {
        cordon_global global = { .name = walk.key, .json = walk.value.text };
        bytes_add(&starter->globals, &global, sizeof global);
    }
    return walk_close(&walk, problem);
}

/* NULL, with the reason in `problem`, if there is none of that name. */
static void *find_registered(const Registry *registry, const char *what, cordon_json_token name,
                             Bytes *problem)
{
    cordon_text text = unquote_in_place(name);
    void *item = registry_find(registry, text);
    if (!item) {
        bytes_add_format(problem, "No %s is registered as ", what);
        add_name(problem, text);
    }
    return item;
}

static bool read_datasets(Starter *starter, cordon_json_token member, Bytes *problem)
{
    Walk walk;
    if (!walk_open(&walk, member, CORDON_JSON_OBJECT, "datasets", problem))
        return false;
    while (walk_next(&walk)) {
        if (walk.value.type != CORDON_JSON_STRING)
            return member_must_be(problem, cordon_string("datasets"), "an object of registered names");
        cordon_global global = { .name = walk.key,
                                 .dataset =
                                     find_registered(&starter->datasets, "dataset", walk.value, problem) };
        if (!global.dataset)
            return false;
        bytes_add(&starter->globals, &global, sizeof global);
    }
    return walk_close(&walk, problem);
}

static bool read_inputs(Starter *starter, const Message *message, cordon_options *options, Bytes *problem)
{
    starter->globals.length = 0;
    if ((is_present(message->globals) && !read_globals(starter, message->globals, problem)) ||
        (is_present(message->datasets) && !read_datasets(starter, message->datasets, problem)))
        return false;
    options->globals = BYTES_ITEMS(starter->globals, cordon_global);
    options->global_count = BYTES_COUNT(starter->globals, cordon_global);
    return true;
}

/* Adds the parts, and the name that they make, to the starter's. `function` gets only their sizes. */
static bool read_parts(Starter *starter, cordon_json_token list, cordon_function *function, Bytes *problem)
{
    Walk walk;
    if (list.type == CORDON_JSON_ARRAY && walk_open(&walk, list, CORDON_JSON_ARRAY, "functions", problem)) {
        for (; walk_next(&walk) && walk.value.type == CORDON_JSON_STRING; function->part_count++) {
            cordon_text part = unquote_in_place(walk.value);
            bytes_add(&starter->parts, &part, sizeof part);
            bytes_add(&starter->joined_names, ".", function->part_count > 0);
            bytes_add_text(&starter->joined_names, part);
            function->name.length += (function->part_count > 0) + part.length;
        }
        if (walk.value.type == CORDON_JSON_ARRAY_END && function->part_count)
            return true;
    }
    return member_must_be(problem, cordon_string("functions"),
                          "an array of names, each a string or an array of strings");
}

/* Once the buffers have stopped moving. */
static void attach_parts(Starter *starter)
{
    const cordon_text *parts = BYTES_ITEMS(starter->parts, cordon_text);
    const char *names = bytes_text(&starter->joined_names).data;
    for (size_t i = 0; i < BYTES_COUNT(starter->functions, cordon_function); i++) {
        cordon_function *function = &BYTES_ITEMS(starter->functions, cordon_function)[i];
        if (function->part_count) {
            function->parts = parts;
            function->name.data = names;
            parts += function->part_count;
            names += function->name.length;
        }
    }
}

static bool read_functions(Starter *starter, cordon_json_token member, cordon_options *options,
                           Bytes *problem)
{
    Walk walk;
    if (!walk_open(&walk, member, CORDON_JSON_ARRAY, "functions", problem))
        return false;
    starter->functions.length = starter->parts.length = starter->joined_names.length = 0;
    while (walk_next(&walk)) {
        cordon_function function = {};
        if (walk.value.type == CORDON_JSON_STRING)
            function.name = unquote_in_place(walk.value);
        else if (!read_parts(starter, walk.value, &function, problem))
            return false;
        bytes_add(&starter->functions, &function, sizeof function);
    }
    options->functions = BYTES_ITEMS(starter->functions, cordon_function);
    options->function_count = BYTES_COUNT(starter->functions, cordon_function);
    attach_parts(starter);
    return walk_close(&walk, problem);
}

/* A list of the names of modules, or of groups of them. */
static bool choose_modules(Starter *starter, cordon_json_token member, bool grouped, Bytes *problem)
{
    const char *name = grouped ? "groups" : "modules";
    Walk walk;
    if (!walk_open(&walk, member, CORDON_JSON_ARRAY, name, problem))
        return false;
    while (walk_next(&walk)) {
        if (walk.value.type != CORDON_JSON_STRING)
            return member_must_be(problem, cordon_string(name), "an array of strings");
        void *found = grouped ? find_registered(&starter->groups, "group", walk.value, problem)
                              : find_registered(&starter->modules, "module", walk.value, problem);
        if (!found)
            return false;
        if (grouped)
            bytes_add_text(&starter->chosen_modules, bytes_text(&((Group *)found)->modules));
        else
            bytes_add(&starter->chosen_modules, &found, sizeof found);
    }
    return walk_close(&walk, problem);
}

static bool read_modules(Starter *starter, const Message *message, cordon_options *options, Bytes *problem)
{
    starter->chosen_modules.length = 0;
    if ((is_present(message->groups) && !choose_modules(starter, message->groups, true, problem)) ||
        (is_present(message->modules) && !choose_modules(starter, message->modules, false, problem)))
        return false;
    options->modules = BYTES_ITEMS(starter->chosen_modules, cordon_module *);
    options->module_count = BYTES_COUNT(starter->chosen_modules, cordon_module *);
    return true;
}

static bool read_choices(const Message *message, cordon_options *options, Bytes *problem)
{
    if (!read_language(message, &options->language, problem))
        return false;
    cordon_json_token result = message->result;
    if (is_present(result) &&
        (result.type != CORDON_JSON_STRING || !parse_result_mode(unquote_in_place(result), &options->result)))
        return member_must_be(problem, cordon_string("result"), "\"value\" or \"output\"");
    return read_flag(message->bigIntegers, "bigIntegers", &options->big_integers, problem) &&
           (!is_present(message->timeZone) ||
            read_string(message->timeZone, "timeZone", &options->time_zone, problem)) &&
           (!is_present(message->locale) ||
            read_string(message->locale, "locale", &options->locale, problem));
}

static bool read_seed(Starter *starter, cordon_json_token member, cordon_options *options, Bytes *problem)
{
    options->seed = starter->seed;
    return (member.type == CORDON_JSON_STRING && parse_seed(unquote_in_place(member), starter->seed)) ||
           member_must_be(problem, cordon_string("seed"), "a string of 1 to 64 hexadecimal digits");
}

static bool read_journal(cordon_json_token member, cordon_options *options, Bytes *problem)
{
    return read_string(member, "journal", &options->journal, problem) &&
           (base64_decode_in_place(&options->journal) ||
            member_must_be(problem, cordon_string("journal"),
                           "base64: decode the records, join them, and encode that"));
}

bool starter_read(Starter *starter, const Message *message, cordon_options *options, Bytes *problem)
{
    if (message->unknown.data) {
        add_name(problem, message->unknown);
        bytes_add_string(problem, " is not a member of \"start\"");
        return false;
    }
    *options = starter->defaults;
    return read_choices(message, options, problem) &&
           (!is_present(message->limits) || read_limits(message->limits, &options->limits, problem)) &&
           read_inputs(starter, message, options, problem) &&
           read_flag(message->markDoubles, "markDoubles", &options->mark_doubles, problem) &&
           read_flag(message->record, "record", &options->record, problem) &&
           (!is_present(message->journal) || read_journal(message->journal, options, problem)) &&
           (!is_present(message->seed) || read_seed(starter, message->seed, options, problem)) &&
           (!is_present(message->functions) ||
            read_functions(starter, message->functions, options, problem)) &&
           read_modules(starter, message, options, problem);
}

void starter_free(Starter *starter)
{
    registry_free(&starter->modules);
    registry_free(&starter->groups);
    registry_free(&starter->datasets);
    bytes_free(&starter->globals);
    bytes_free(&starter->functions);
    bytes_free(&starter->parts);
    bytes_free(&starter->joined_names);
    bytes_free(&starter->chosen_modules);
}
