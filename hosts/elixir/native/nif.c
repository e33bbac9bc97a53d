/* Loading, the table of functions, and the conversions that every file needs. */
#include "nif.h"

enum {
    TIMESLICE_NS = 1000000
};

Atoms atoms;
ErlNifResourceType *run_type, *module_type, *dataset_type;

/* A module that is reloaded shares this library with its old version. */
static int instances;

Term text_term(ErlNifEnv *env, cordon_text text)
{
    if (!text.data)
        return ATOM(nil);
    Term term;
    memcpy(enif_make_new_binary(env, text.length, &term), text.data, text.length);
    return term;
}

bool read_text(ErlNifEnv *env, Term term, cordon_text *text)
{
    ErlNifBinary binary;
    if (!enif_inspect_binary(env, term, &binary)) {
        *text = (cordon_text){};
        return term == ATOM(nil);
    }
    *text = (cordon_text){ binary.size ? (const char *)binary.data : "", binary.size };
    return true;
}

static Term position_term(ErlNifEnv *env, uint32_t position)
{
    return position ? enif_make_uint(env, position) : ATOM(nil);
}

Term error_term(ErlNifEnv *env, const cordon_error *error)
{
    return enif_make_tuple7(env, enif_make_atom(env, cordon_error_kind_name(error->kind)),
                            text_term(env, error->name), text_term(env, error->message),
                            position_term(env, error->line), position_term(env, error->column),
                            text_term(env, error->frame), text_term(env, error->stack));
}

void report_work(ErlNifEnv *env, uint64_t nanoseconds)
{
    uint64_t percent = nanoseconds / (TIMESLICE_NS / 100);
    if (percent > 0)
        enif_consume_timeslice(env, (int)MIN(percent, 100));
}

static ErlNifResourceType *open_type(ErlNifEnv *env, const char *name, ErlNifResourceDtor *destroy)
{
    return enif_open_resource_type(env, NULL, name, destroy, ERL_NIF_RT_CREATE | ERL_NIF_RT_TAKEOVER, NULL);
}

static int load(ErlNifEnv *env, UNUSED void **state, UNUSED Term information)
{
#define MAKE_ATOM(name) atoms.name##_atom = enif_make_atom(env, #name);
    NIF_ATOMS(MAKE_ATOM)
    run_type = open_type(env, "run", run_destroy);
    module_type = open_type(env, "module", module_destroy);
    dataset_type = open_type(env, "dataset", dataset_destroy);
    if (!run_type || !module_type || !dataset_type || (instances == 0 && !sweeper_start()))
        return 1;
    instances++;
    return 0;
}

static int upgrade(ErlNifEnv *env, void **state, UNUSED void **old_state, Term information)
{
    return load(env, state, information);
}

static void unload(UNUSED ErlNifEnv *env, UNUSED void *state)
{
    if (--instances == 0)
        sweeper_stop();
}

#define DIRTY ERL_NIF_DIRTY_JOB_CPU_BOUND

static ErlNifFunc functions[] = {
    { "encode", 1, nif_encode, 0 },
    { "decode", 2, nif_decode, 0 },
    { "decode_dirty", 2, nif_decode, DIRTY },
    { "members", 1, nif_members, 0 },
    { "members_dirty", 1, nif_members, DIRTY },
    { "default_limits", 0, nif_default_limits, 0 },
    { "describe", 1, nif_describe, 0 },
    { "module", 3, nif_module, 0 },
    { "module_dirty", 3, nif_module, DIRTY },
    { "dataset", 1, nif_dataset, DIRTY },
    { "start", 2, nif_start, 0 },
    { "step", 1, nif_step, 0 },
    { "drain", 1, nif_drain, DIRTY },
    { "resolve", 3, nif_resolve, 0 },
    { "resolve_dirty", 3, nif_resolve, DIRTY },
    { "reject", 3, nif_reject, 0 },
    { "reject_dirty", 3, nif_reject, DIRTY },
    { "defer", 2, nif_defer, 0 },
    { "abort", 2, nif_abort, 0 },
    { "kill", 1, nif_kill, 0 },
    { "close", 1, nif_close, 0 },
};

ERL_NIF_INIT(Elixir.Cordon.Native, functions, load, NULL, upgrade, unload)
