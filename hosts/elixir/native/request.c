/* Reads the tuple that Cordon.Engine.Local makes of a request, which Cordon.Request has checked. */
#include "nif.h"

enum {
    CODE,
    LANGUAGE,
    RESULT,
    LIMITS,
    GLOBALS,
    FUNCTIONS,
    MODULES,
    TIME_ZONE,
    LOCALE,
    BIG_INTEGERS,
    JOURNAL,
    SEED,
    REQUEST_SIZE
};

static const struct {
    const char *name;
    size_t offset;
} limit_fields[] = {
#define LIMIT(name) { #name, offsetof(cordon_limits, name) }
    LIMIT(timeout_ms), LIMIT(compute_ms),   LIMIT(memory_bytes),
    LIMIT(max_calls),  LIMIT(result_bytes), LIMIT(log_bytes),
};

static uint64_t *limit_at(cordon_limits *limits, size_t index)
{
    return (uint64_t *)(void *)((char *)limits + limit_fields[index].offset);
}

static const Term *read_tuple(ErlNifEnv *env, Term term, int size)
{
    int actual;
    const Term *elements;
    return enif_get_tuple(env, term, &actual, &elements) && actual == size ? elements : NULL;
}

static bool read_limit(ErlNifEnv *env, Term term, cordon_limits *limits)
{
    const Term *pair = read_tuple(env, term, 2);
    char name[16];
    ErlNifUInt64 amount = CORDON_UNLIMITED;
    if (!pair || !enif_get_atom(env, pair[0], name, sizeof name, ERL_NIF_LATIN1) ||
        (pair[1] != ATOM(infinity) && !enif_get_uint64(env, pair[1], &amount)))
        return false;
    for (size_t index = 0; index < COUNT_OF(limit_fields); index++) {
        if (strcmp(name, limit_fields[index].name) == 0)
            *limit_at(limits, index) = amount;
    }
    return true;
}

typedef bool ReadItem(ErlNifEnv *env, Term term, void *item);

/* `*items` is set, and `*count` covers every item that may hold something, even after a failure. */
static bool read_list(ErlNifEnv *env, Term list, ReadItem *read, size_t size, void *items, size_t *count)
{
    unsigned length;
    if (!enif_get_list_length(env, list, &length))
        return false;
    char *room = length ? enif_alloc(length * size) : NULL;
    if (!room)
        return length == 0;
    memset(room, 0, length * size);
    memcpy(items, &room, sizeof room);
    *count = length;
    for (Term head; enif_get_list_cell(env, list, &head, &list); room += size) {
        if (!read(env, head, room))
            return false;
    }
    return true;
}

static bool read_resource(ErlNifEnv *env, Term term, ErlNifResourceType *type, void *pointer)
{
    void *resource;
    return enif_get_resource(env, term, type, &resource) && memcpy(pointer, resource, sizeof(void *));
}

static bool read_module(ErlNifEnv *env, Term term, void *module)
{
    return read_resource(env, term, module_type, module);
}

static bool read_global(ErlNifEnv *env, Term term, void *item)
{
    cordon_global *global = item;
    const Term *pair = read_tuple(env, term, 2);
    return pair && read_text(env, pair[0], &global->name) &&
           (read_text(env, pair[1], &global->json) ||
            read_resource(env, pair[1], dataset_type, &global->dataset));
}

static bool read_part(ErlNifEnv *env, Term term, void *part)
{
    return read_text(env, term, part);
}

static bool read_function(ErlNifEnv *env, Term term, void *item)
{
    cordon_function *function = item;
    const Term *pair = read_tuple(env, term, 2);
    return pair && read_text(env, pair[0], &function->name) &&
           read_list(env, pair[1], read_part, sizeof(cordon_text), &function->parts, &function->part_count);
}

bool options_read(ErlNifEnv *env, Term request, cordon_options *options)
{
    *options = cordon_default_options();
    const Term *field = read_tuple(env, request, REQUEST_SIZE);
    cordon_text seed;
    if (!field || !read_text(env, field[SEED], &seed) || (seed.data && seed.length != CORDON_SEED_SIZE))
        return false;
    options->seed = (const uint8_t *)seed.data;
    options->language = field[LANGUAGE] == ATOM(javascript) ? CORDON_JAVASCRIPT : CORDON_TYPESCRIPT;
    options->result = field[RESULT] == ATOM(output) ? CORDON_RESULT_OUTPUT : CORDON_RESULT_VALUE;
    options->big_integers = field[BIG_INTEGERS] == ATOM(true);
    options->mark_doubles = true; /* so that a Number comes back a float, and only a BigInt a big integer */
    options->record = field[JOURNAL] != ATOM(nil);
    for (Term head, list = field[LIMITS]; enif_get_list_cell(env, list, &head, &list);) {
        if (!read_limit(env, head, &options->limits))
            return false;
    }
    return read_text(env, field[CODE], &options->code) && read_text(env, field[JOURNAL], &options->journal) &&
           read_text(env, field[TIME_ZONE], &options->time_zone) &&
           read_text(env, field[LOCALE], &options->locale) &&
           read_list(env, field[GLOBALS], read_global, sizeof(cordon_global), &options->globals,
                     &options->global_count) &&
           read_list(env, field[FUNCTIONS], read_function, sizeof(cordon_function), &options->functions,
                     &options->function_count) &&
           read_list(env, field[MODULES], read_module, sizeof(cordon_module *), &options->modules,
                     &options->module_count);
}

static void release_list(const void *items)
{
    if (items)
        enif_free((void *)items);
}

void options_release(const cordon_options *options)
{
    for (size_t index = 0; index < options->function_count; index++)
        release_list(options->functions[index].parts);
    release_list(options->functions);
    release_list(options->globals);
    release_list(options->modules);
}

NIF(nif_default_limits)
{
    cordon_limits limits = cordon_default_options().limits;
    Term pairs[COUNT_OF(limit_fields)];
    for (size_t index = 0; index < COUNT_OF(pairs); index++) {
        uint64_t amount = *limit_at(&limits, index);
        pairs[index] =
            enif_make_tuple2(env, enif_make_atom(env, limit_fields[index].name),
                             amount == CORDON_UNLIMITED ? ATOM(infinity) : enif_make_uint64(env, amount));
    }
    return enif_make_list_from_array(env, pairs, COUNT_OF(pairs));
}

static Term description_term(ErlNifEnv *env, const cordon_options *options)
{
    size_t length = cordon_describe(options, NULL, 0);
    Term terminated;
    cordon_describe(options, (char *)enif_make_new_binary(env, length + 1, &terminated), length + 1);
    return enif_make_sub_binary(env, terminated, 0, length);
}

NIF(nif_describe)
{
    cordon_options options;
    Term term =
        options_read(env, arguments[0], &options) ? description_term(env, &options) : enif_make_badarg(env);
    options_release(&options);
    return term;
}
