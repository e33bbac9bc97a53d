#include "cli/worker/protocol.h"

#include "cli/outcome.h"
#include "cli/settings.h"
#include "cli/worker/group.h"
#include "cli/worker/reply.h"

/* From this size on a run borrows its `start` line. Below it, a copy costs less than a buffer of its own. */
enum {
    BORROWED_LINE_BYTES = 256 * 1024
};

typedef struct Request {
    Message message;
    size_t line_length;
    cordon_text type;
} Request;

/* Strings are written again, so that two spellings of one id agree. */
static void read_id(Worker *worker, cordon_json_token id)
{
    worker->id.length = 0;
    if (id.text.length > MAX_ID_BYTES + 2)
        return;
    if (id.type == CORDON_JSON_STRING)
        bytes_add_quoted(&worker->id, unquote_in_place(id));
    else if (id.type == CORDON_JSON_NUMBER)
        bytes_add_text(&worker->id, id.text);
}

static bool require_id(Worker *worker)
{
    return worker->id.length || member_must_be(&worker->problem, cordon_string("id"),
                                               "a number, or a string of at most 256 bytes");
}

/* NULL if that run has ended. */
static Job *addressed_job(const Worker *worker)
{
    return scheduler_find(&worker->scheduler, bytes_text(&worker->id));
}

static bool require_free_id(Worker *worker)
{
    if (!addressed_job(worker))
        return require_id(worker);
    bytes_add_format(&worker->problem, "A run with the id %s has not ended yet", bytes_string(&worker->id));
    return false;
}

/* ---- The handlers. Each returns false, with the reason in the worker, if it can't use the line. ---- */

static bool handle_start(Worker *worker, const Request *request)
{
    if (!require_free_id(worker))
        return false;
    cordon_options options;
    bool confirmed = true;
    JobSettings settings = {};
    if (!starter_read(&worker->starter, &request->message, &options, &worker->problem) ||
        !read_flag(request->message.awaitStored, "awaitStored", &confirmed, &worker->problem) ||
        !read_flag(request->message.notify, "notify", &settings.notifies, &worker->problem) ||
        !read_string(request->message.code, "code", &options.code, &worker->problem))
        return false;
    options.borrow = request->line_length >= BORROWED_LINE_BYTES;
    cordon_run *run = cordon_start(&options);
    if (!run) {
        cordon_outcome outcome =
            failed_outcome(CORDON_ERROR_MEMORY, cordon_string("The system has no memory for the run"));
        send_done(&worker->output, bytes_text(&worker->id), &outcome);
        return true;
    }
    Bytes borrowed = options.borrow ? input_lend_buffer(&worker->input) : (Bytes){};
    settings.timeout_ms = options.limits.timeout_ms;
    if (options.record)
        settings.recording = confirmed ? RECORDING_CONFIRMED : RECORDING_STREAMED;
    scheduler_add(&worker->scheduler, bytes_text(&worker->id), run, settings, borrowed);
    return true;
}

/* It ends as a run does, so a host needs no other path for it. */
static bool handle_describe(Worker *worker, const Request *request)
{
    cordon_options options;
    if (!require_free_id(worker) ||
        !starter_read(&worker->starter, &request->message, &options, &worker->problem))
        return false;
    Bytes text = {}, json = {};
    write_description(&text, &options);
    bytes_add_quoted(&json, bytes_text(&text));
    send_done(&worker->output, bytes_text(&worker->id),
              &(cordon_outcome){ .ok = true, .value = bytes_text(&json) });
    bytes_free(&text);
    bytes_free(&json);
    return true;
}

static bool read_call(Worker *worker, const Request *request, uint64_t *call)
{
    return require_id(worker) &&
           read_count(request->message.call, cordon_string("call"), call, &worker->problem);
}

static bool pass_answer(Worker *worker, const Request *request,
                        bool (*answer)(cordon_run *, uint64_t, cordon_text), cordon_text json)
{
    uint64_t call;
    if (!read_call(worker, request, &call))
        return false;
    Job *job = addressed_job(worker);
    if (job)
        scheduler_answer(&worker->scheduler, job, answer, call, json);
    return true;
}

static bool handle_resolve(Worker *worker, const Request *request)
{
    return pass_answer(worker, request, cordon_resolve, request->message.value.text);
}

static bool handle_reject(Worker *worker, const Request *request)
{
    cordon_json_token error = request->message.error;
    if (is_present(error) && error.type != CORDON_JSON_OBJECT && error.type != CORDON_JSON_STRING)
        return member_must_be(&worker->problem, cordon_string("error"), "an object or a string");
    return pass_answer(worker, request, cordon_reject,
                       is_present(error) ? error.text : cordon_string("\"The call failed\""));
}

static bool act_on_job(Worker *worker, void (*act)(Scheduler *scheduler, Job *job))
{
    Job *job = addressed_job(worker);
    if (job)
        act(&worker->scheduler, job);
    return require_id(worker);
}

static bool handle_stored(Worker *worker, const Request *request)
{
    (void)request;
    return act_on_job(worker, scheduler_confirm);
}

static bool handle_sync(Worker *worker, const Request *request)
{
    (void)request;
    return act_on_job(worker, scheduler_sync);
}

static bool refuse_to_suspend(Worker *worker)
{
    bytes_add_format(&worker->problem, "The run %s can't be suspended: it was started without \"record\"",
                     bytes_string(&worker->id));
    return false;
}

static bool handle_defer(Worker *worker, const Request *request)
{
    uint64_t call;
    if (!read_call(worker, request, &call))
        return false;
    Job *job = addressed_job(worker);
    return !job || scheduler_defer(&worker->scheduler, job, call) || refuse_to_suspend(worker);
}

static bool handle_suspend(Worker *worker, const Request *request)
{
    (void)request;
    Job *job = addressed_job(worker);
    return require_id(worker) &&
           (!job || scheduler_suspend(&worker->scheduler, job) || refuse_to_suspend(worker));
}

static bool handle_abort(Worker *worker, const Request *request)
{
    cordon_text reason = cordon_string("The host aborted the run");
    cordon_json_token given = request->message.reason;
    if (!require_id(worker) ||
        (is_present(given) && !read_string(given, "reason", &reason, &worker->problem)))
        return false;
    Job *job = addressed_job(worker);
    if (job)
        scheduler_abort(&worker->scheduler, job, reason);
    return true;
}

static bool handle_kill(Worker *worker, const Request *request)
{
    (void)request;
    return act_on_job(worker, scheduler_kill);
}

/* Preparing needs a stack, and thousands of busy runs can hold them all. */
static bool refuse_for_want_of_memory(Worker *worker, cordon_text name)
{
    bytes_add_string(&worker->problem, "There is no memory, or there are too many busy runs, to prepare ");
    add_name(&worker->problem, name);
    return false;
}

/* Takes the module, which may be NULL. */
static bool register_module(Worker *worker, const Message *message, cordon_text name, cordon_module *module)
{
    cordon_text group;
    if (!module)
        return refuse_for_want_of_memory(worker, name);
    if (!is_present(message->group)) {
        registry_set(&worker->starter.modules, name, module);
    } else if (read_string(message->group, "group", &group, &worker->problem)) {
        group_add(&worker->starter.groups, group, name, module);
    } else {
        cordon_module_free(module);
        return false;
    }
    return true;
}

static bool handle_module(Worker *worker, const Request *request)
{
    const Message *message = &request->message;
    cordon_text name, source;
    if (!read_string(message->name, "name", &name, &worker->problem) ||
        !read_string(message->source, "source", &source, &worker->problem))
        return false;
    cordon_language language = module_language(name);
    if (!read_language(message, &language, &worker->problem))
        return false;
    return register_module(worker, message, name, cordon_module_new(name, source, language));
}

/* One that is malformed is registered all the same, so that a run can't get the value that it replaces. */
static bool handle_dataset(Worker *worker, const Request *request)
{
    cordon_text name, json = request->message.value.text;
    if (!read_string(request->message.name, "name", &name, &worker->problem))
        return false;
    cordon_dataset *dataset = cordon_dataset_new(json.data ? json : cordon_string("null"));
    if (!dataset) {
        registry_drop(&worker->starter.datasets, name);
        return refuse_for_want_of_memory(worker, name);
    }
    registry_set(&worker->starter.datasets, name, dataset);
    const cordon_error *error = cordon_dataset_error(dataset);
    if (error) {
        bytes_add_string(&worker->problem, "The dataset ");
        add_name(&worker->problem, name);
        bytes_add_string(&worker->problem, " is not valid JSON: ");
        bytes_add_text(&worker->problem, error->message);
    }
    return !error;
}

static bool drop_named(Worker *worker, Registry *registry, cordon_json_token member, const char *what)
{
    cordon_text name;
    if (!is_present(member))
        return true;
    if (!read_string(member, what, &name, &worker->problem))
        return false;
    registry_drop(registry, name);
    return true;
}

static bool handle_drop(Worker *worker, const Request *request)
{
    const Message *message = &request->message;
    if (!is_present(message->module) && !is_present(message->group) && !is_present(message->dataset)) {
        bytes_add_string(&worker->problem, "\"drop\" needs a \"module\", a \"group\" or a \"dataset\"");
        return false;
    }
    return drop_named(worker, &worker->starter.modules, message->module, "module") &&
           drop_named(worker, &worker->starter.groups, message->group, "group") &&
           drop_named(worker, &worker->starter.datasets, message->dataset, "dataset");
}

static bool dispatch(Worker *worker, const Request *request)
{
    static const struct {
        const char *type;
        bool (*handle)(Worker *worker, const Request *request);
    } handlers[] = {
        { "start", handle_start },       { "resolve", handle_resolve }, { "reject", handle_reject },
        { "stored", handle_stored },     { "sync", handle_sync },       { "defer", handle_defer },
        { "suspend", handle_suspend },   { "dataset", handle_dataset }, { "abort", handle_abort },
        { "kill", handle_kill },         { "module", handle_module },   { "drop", handle_drop },
        { "describe", handle_describe },
    };
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (text_is(request->type, handlers[i].type))
            return handlers[i].handle(worker, request);
    member_must_be(&worker->problem, cordon_string("type"), "one of");
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        bytes_add_format(&worker->problem, "%s %s", i ? "," : "", handlers[i].type);
    if (request->type.data) {
        bytes_add_string(&worker->problem, "; not ");
        add_name(&worker->problem, request->type);
    }
    return false;
}

/* ---- Lines that can't be used ---- */

/* A `done` for an id that is in use would be taken for the ending of that other run. */
static void report_problem(Worker *worker, const Request *request)
{
    bool awaits_done = text_is(request->type, "start") || text_is(request->type, "describe");
    if (awaits_done && worker->id.length && !addressed_job(worker)) {
        cordon_outcome outcome = failed_outcome(CORDON_ERROR_INVALID, bytes_text(&worker->problem));
        send_done(&worker->output, bytes_text(&worker->id), &outcome);
        return;
    }
    send_error(&worker->output, bytes_text(&worker->problem));
}

/* An answer that is too long will never come again, so its call fails now and not at the deadline. */
static void refuse_long_line(Worker *worker, const Request *request)
{
    worker->problem.length = 0;
    bytes_add_format(&worker->problem, "The line is longer than the worker's limit of %zu bytes",
                     worker->input.line_limit);
    report_problem(worker, request);
    if (text_is(request->type, "resolve") || text_is(request->type, "reject"))
        pass_answer(worker, request, cordon_reject,
                    cordon_string("\"The answer is longer than the worker's line limit\""));
}

bool worker_take_line(Worker *worker)
{
    cordon_text line;
    LineStatus status = input_next_line(&worker->input, &line);
    if (status == LINE_NONE)
        return false;
    line = text_without_byte_order_mark(line);
    if (line.length == 0 || text_is(line, "\r"))
        return true;

    worker->problem.length = 0;
    Request request;
    bool parsed = message_parse(&request.message, line, &worker->problem);
    request.line_length = line.length;
    request.type = request.message.type.type == CORDON_JSON_STRING ? unquote_in_place(request.message.type)
                                                                   : (cordon_text){};
    read_id(worker, request.message.id);
    if (status == LINE_TOO_LONG)
        refuse_long_line(worker, &request);
    else if (!parsed || !dispatch(worker, &request))
        report_problem(worker, &request);
    return true;
}

static void release_module(void *module)
{
    cordon_module_free(module);
}

static void release_dataset(void *dataset)
{
    cordon_dataset_free(dataset);
}

void worker_init(Worker *worker, cordon_options defaults, uint64_t memory_budget, size_t line_limit)
{
    *worker = (Worker){
        .input = { .line_limit = line_limit },
        .scheduler = { .input = &worker->input, .output = &worker->output, .budget = memory_budget },
        .starter = { .defaults = defaults,
                     .modules = { .release = release_module },
                     .groups = { .release = group_free },
                     .datasets = { .release = release_dataset } },
    };
}

void worker_free(Worker *worker)
{
    scheduler_free(&worker->scheduler);
    starter_free(&worker->starter);
    input_free(&worker->input);
    bytes_free(&worker->output.buffer);
    bytes_free(&worker->id);
    bytes_free(&worker->problem);
}
