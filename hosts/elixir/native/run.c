/* A run as a resource.
 *
 * Only the process that started a run ever holds it, so nothing here locks, and the run is freed with that
 * process's heap. Other processes abort or kill it by message, which its owner reads between slices.
 */
#include "nif.h"

#include <time.h>

enum {
    SLICE_US = 750,
    /* What a step may copy out on a normal scheduler, and what an event costs beside its text. */
    COPY_BUDGET = 1 << 20,
    EVENT_COST = 256,
};

typedef struct Handle {
    cordon_run *run; /* NULL once it has ended */
    ErlNifEnv *borrowed;
    cordon_status status;
    bool has_event; /* `event` has been taken from the run, and was too much to copy */
    cordon_event event;
} Handle;

static Handle *read_handle(ErlNifEnv *env, Term term)
{
    void *resource;
    return enif_get_resource(env, term, run_type, &resource) ? resource : NULL;
}

static cordon_run *read_run(ErlNifEnv *env, Term term)
{
    const Handle *handle = read_handle(env, term);
    return handle ? handle->run : NULL;
}

void run_destroy(UNUSED ErlNifEnv *env, void *resource)
{
    Handle *handle = resource;
    if (handle->run)
        sweep(handle->run, handle->borrowed);
    else if (handle->borrowed)
        enif_free_env(handle->borrowed);
    *handle = (Handle){};
}

/* (request, borrow?). Borrowing keeps a copy of the term, which shares its large binaries. */
NIF(nif_start)
{
    Handle *handle = enif_alloc_resource(run_type, sizeof *handle);
    *handle = (Handle){ .borrowed = arguments[1] == ATOM(true) ? enif_alloc_env() : NULL };
    Term term = enif_make_resource(env, handle);
    enif_release_resource(handle);

    ErlNifEnv *home = handle->borrowed ? handle->borrowed : env;
    cordon_options options;
    bool valid =
        options_read(home, home == env ? arguments[0] : enif_make_copy(home, arguments[0]), &options);
    options.borrow = home != env;
    if (valid)
        handle->run = cordon_start(&options);
    options_release(&options);
    if (!valid)
        return enif_make_badarg(env);
    return handle->run ? term : ATOM(nil);
}

static Term event_term(ErlNifEnv *env, const cordon_event *event)
{
    Term number = enif_make_uint64(env, event->call);
    switch (event->type) {
    case CORDON_EVENT_LOG:
        return enif_make_tuple3(env, ATOM(log), enif_make_atom_len(env, event->name.data, event->name.length),
                                text_term(env, event->text.length ? event->text : cordon_string("")));
    case CORDON_EVENT_CANCEL:
        return enif_make_tuple2(env, ATOM(cancel), number);
    case CORDON_EVENT_RECORD:
        return enif_make_tuple3(env, ATOM(record), enif_make_uint64(env, event->offset),
                                text_term(env, event->text));
    default:
        return enif_make_tuple5(env, event->type == CORDON_EVENT_CALL ? ATOM(call) : ATOM(unknown), number,
                                text_term(env, event->id), text_term(env, event->name),
                                text_term(env, event->text));
    }
}

/* {:done, {:ok, json} | {:error, fields}, pending, stats} */
static Term outcome_term(ErlNifEnv *env, const cordon_outcome *outcome)
{
    Term pending = enif_make_list(env, 0);
    for (size_t index = outcome->pending_count; index-- > 0;)
        pending = enif_make_list_cell(env, enif_make_uint64(env, outcome->pending[index]), pending);
    const cordon_stats *stats = &outcome->stats;
    Term ending = outcome->ok ? enif_make_tuple2(env, ATOM(ok), text_term(env, outcome->value))
                              : enif_make_tuple2(env, ATOM(error), error_term(env, &outcome->error));
    return enif_make_tuple4(
        env, ATOM(done), ending, pending,
        enif_make_tuple4(env, enif_make_uint64(env, stats->wall_us), enif_make_uint64(env, stats->compute_us),
                         enif_make_uint64(env, stats->peak_bytes), enif_make_uint64(env, stats->calls)));
}

static size_t outcome_cost(const cordon_outcome *outcome)
{
    const cordon_error *error = &outcome->error;
    return outcome->value.length + error->name.length + error->message.length + error->stack.length +
           outcome->pending_count * sizeof(Term[2]);
}

/* Adds the last step's events to `*events`, newest first, as far as the budget goes. Gives :more if that
 * wasn't all, else :done, :paused or the microseconds to wait. */
static Term take_events(ErlNifEnv *env, Handle *handle, size_t budget, Term *events)
{
    for (; handle->has_event || cordon_next_event(handle->run, &handle->event); handle->has_event = false) {
        size_t cost = handle->event.text.length + EVENT_COST;
        handle->has_event = true;
        if (cost > budget)
            return ATOM(more);
        budget -= cost;
        *events = enif_make_list_cell(env, event_term(env, &handle->event), *events);
    }
    if (handle->status == CORDON_PAUSED)
        return ATOM(paused);
    if (handle->status == CORDON_WAITING)
        return enif_make_uint64(env, cordon_wait_us(handle->run));
    const cordon_outcome *outcome = cordon_get_outcome(handle->run);
    if (outcome && outcome_cost(outcome) > budget)
        return ATOM(more);
    *events = enif_make_list_cell(env, outcome ? outcome_term(env, outcome) : ATOM(suspended), *events);
    run_destroy(env, handle);
    return ATOM(done);
}

static Term report(ErlNifEnv *env, Handle *handle, size_t budget)
{
    Term events = enif_make_list(env, 0);
    Term status = take_events(env, handle, budget, &events);
    enif_make_reverse_list(env, events, &events);
    return enif_make_tuple2(env, status, events);
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

NIF(nif_step)
{
    Handle *handle = read_handle(env, arguments[0]);
    if (!handle || !handle->run || handle->has_event)
        return enif_make_badarg(env);
    uint64_t began = now_ns();
    cordon_status status = handle->status = cordon_step(handle->run, SLICE_US);
    Term term = report(env, handle, COPY_BUDGET);
    report_work(env, status == CORDON_PAUSED ? UINT64_MAX : now_ns() - began);
    return term;
}

NIF(nif_drain)
{
    Handle *handle = read_handle(env, arguments[0]);
    return handle && handle->run ? report(env, handle, SIZE_MAX) : enif_make_badarg(env);
}

static Term answer(ErlNifEnv *env, const Term arguments[], bool (*give)(cordon_run *, uint64_t, cordon_text))
{
    cordon_run *run = read_run(env, arguments[0]);
    ErlNifUInt64 call;
    cordon_text json;
    if (!run || !enif_get_uint64(env, arguments[1], &call) || !read_text(env, arguments[2], &json))
        return enif_make_badarg(env);
    give(run, call, json);
    report_work(env, json.length);
    return ATOM(ok);
}

NIF(nif_resolve)
{
    return answer(env, arguments, cordon_resolve);
}

NIF(nif_reject)
{
    return answer(env, arguments, cordon_reject);
}

NIF(nif_defer)
{
    cordon_run *run = read_run(env, arguments[0]);
    ErlNifUInt64 call;
    if (!run || !enif_get_uint64(env, arguments[1], &call))
        return enif_make_badarg(env);
    cordon_defer(run, call);
    return ATOM(ok);
}

NIF(nif_abort)
{
    cordon_run *run = read_run(env, arguments[0]);
    cordon_text reason;
    if (!run || !read_text(env, arguments[1], &reason))
        return enif_make_badarg(env);
    cordon_abort(run, reason);
    return ATOM(ok);
}

NIF(nif_kill)
{
    cordon_run *run = read_run(env, arguments[0]);
    if (!run)
        return enif_make_badarg(env);
    cordon_kill(run);
    return ATOM(ok);
}

NIF(nif_close)
{
    Handle *handle = read_handle(env, arguments[0]);
    if (!handle)
        return enif_make_badarg(env);
    run_destroy(env, handle);
    return ATOM(ok);
}
