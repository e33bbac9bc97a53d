/* Modules and datasets. Each resource holds one reference, and runs take their own. */
#include "nif.h"

/* The resource owns `pointer` from now on. */
static Term wrap(ErlNifEnv *env, ErlNifResourceType *type, void *pointer)
{
    void **resource = enif_alloc_resource(type, sizeof(void *));
    *resource = pointer;
    Term term = enif_make_resource(env, resource);
    enif_release_resource(resource);
    return term;
}

static Term refuse(ErlNifEnv *env, const cordon_error *error)
{
    const cordon_error no_memory = { .kind = CORDON_ERROR_MEMORY,
                                     .name = cordon_string("Error"),
                                     .message = cordon_string("The system has no memory left") };
    return enif_make_tuple2(env, ATOM(error), error_term(env, error ? error : &no_memory));
}

/* One that didn't compile is kept all the same, since a script that loads it can catch the error. */
static Term module_term(ErlNifEnv *env, cordon_module *module)
{
    if (!module)
        return refuse(env, NULL);
    const cordon_error *error = cordon_module_error(module);
    return enif_make_tuple3(env, ATOM(ok), wrap(env, module_type, module),
                            error ? error_term(env, error) : ATOM(nil));
}

NIF(nif_module)
{
    cordon_text name, source;
    if (!read_text(env, arguments[0], &name) || !read_text(env, arguments[1], &source))
        return enif_make_badarg(env);
    cordon_language language = arguments[2] == ATOM(javascript) ? CORDON_JAVASCRIPT : CORDON_TYPESCRIPT;
    report_work(env, 30 * source.length);
    return module_term(env, cordon_module_new(name, source, language));
}

NIF(nif_dataset)
{
    cordon_text json;
    if (!read_text(env, arguments[0], &json))
        return enif_make_badarg(env);
    cordon_dataset *dataset = cordon_dataset_new(json);
    if (!dataset)
        return refuse(env, NULL);
    if (!cordon_dataset_error(dataset))
        return enif_make_tuple2(env, ATOM(ok), wrap(env, dataset_type, dataset));
    Term refusal = refuse(env, cordon_dataset_error(dataset));
    cordon_dataset_free(dataset);
    return refusal;
}

void module_destroy(UNUSED ErlNifEnv *env, void *resource)
{
    cordon_module_free(*(void **)resource);
}

void dataset_destroy(UNUSED ErlNifEnv *env, void *resource)
{
    cordon_dataset_free(*(void **)resource);
}
