/* Host calls, from the script's call to the settling of its promise. */
#include <inttypes.h>

#include "builtins/json/json.h"
#include "sandbox/run.h"
#include "web/abort.h"

enum {
    LIST_BYTES = 600
};

static cordon_text name_of(const Run *run, size_t function)
{
    return run->options.functions[function].name;
}

/* ---- Lists for messages. A list stops growing at LIST_BYTES, and counts what it leaves out. ---- */

typedef struct NameList {
    Buffer *out;
    size_t start, left_out;
} NameList;

static void list_name(NameList *list, cordon_text name)
{
    size_t length = list->out->length - list->start;
    if (length >= LIST_BYTES) {
        list->left_out++;
        return;
    }
    if (length > 0)
        buffer_append_text(list->out, TEXT(", "));
    buffer_append_text(list->out, from_host(name));
}

static void list_finish(const NameList *list)
{
    if (list->left_out)
        buffer_format(list->out, " and %zu more", list->left_out);
}

void append_function_names(Buffer *out, const Run *run)
{
    NameList list = { .out = out, .start = out->length };
    for (size_t index = 0; index < run->options.function_count; index++)
        list_name(&list, name_of(run, index));
    list_finish(&list);
}

const Call *append_awaited_calls(Buffer *out, const Run *run)
{
    NameList list = { .out = out, .start = out->length };
    const Call *first = NULL;
    for (size_t index = 0; index < run->calls.count; index++) {
        const Call *call = run->calls.table[index];
        if (call->promise) {
            first = first ? first : call;
            list_name(&list, name_of(run, call->function));
        }
    }
    list_finish(&list);
    return first;
}

/* ---- The table ---- */

Call *calls_find(const Calls *calls, uint64_t number)
{
    size_t low = 0, high = calls->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (calls->table[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < calls->count && calls->table[low]->number == number ? calls->table[low] : NULL;
}

void call_set_state(Calls *calls, Call *call, CallState state)
{
    if (call->state == CALL_SENT) {
        calls->in_flight--;
        calls->deferred -= call->deferred;
    }
    calls->in_flight += state == CALL_SENT;
    call->state = (uint8_t)state;
}

/* The host may search the table at any poll, so a new one is filled before it takes the old one's place. */
static void rebuild_table(Vm *vm, Calls *calls)
{
    size_t open = 0;
    for (size_t index = 0; index < calls->count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        open += calls->table[index]->state != CALL_CLOSED;
    }
    size_t capacity = 2 * open + 8, count = 0;
    Call **table = meter_allocate_scanned(&vm->meter, capacity * sizeof(Call *));
    for (size_t index = 0; index < calls->count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (calls->table[index]->state != CALL_CLOSED)
            table[count++] = calls->table[index];
    }
    calls->table = table;
    calls->count = count;
    calls->capacity = capacity;
}

static void queue_call(CallQueue *queue, Call *call)
{
    *(queue->first ? &queue->last->next : &queue->first) = call;
    queue->last = call;
}

static Call *take_call(CallQueue *queue)
{
    Call *call = queue->first;
    queue->first = call->next;
    call->next = NULL;
    return call;
}

static Promise *stop_awaiting(Run *run, Call *call)
{
    Promise *promise = call->promise;
    call->promise = NULL;
    if (call->replayed)
        call->arguments = (Text){};
    run->calls.awaited--;
    run->vm->throw_site = call->site;
    return promise;
}

/* Rejects a call that has no answer. */
static void abandon(Run *run, Call *call, Value reason)
{
    call_set_state(&run->calls, call, call->state == CALL_SENT ? CALL_ABANDONED : CALL_CLOSED);
    promise_reject(run->vm, stop_awaiting(run, call), reason);
}

/* ---- Calling ---- */

static ErrorObject *call_error_new(Vm *vm, ErrorOrigin origin, Value message, CodeSite site)
{
    ErrorObject *error = error_new_at(vm, ERROR_PLAIN, message, site);
    error->origin = (uint8_t)origin;
    return error;
}

static Value message_from(Vm *vm, Text text)
{
    text.length = MIN(text.length, (size_t)STRING_MAX_LENGTH);
    return string_value(string_from_utf8(vm, text, SURROGATES_REPLACED));
}

static Value abort_error_new(Run *run, CodeSite site)
{
    Vm *vm = run->vm;
    Object *error = &call_error_new(vm, ORIGIN_ABORT, run->abort_reason, site)->object;
    object_put(vm, error, ATOM(name), key_from_ascii(vm, "AbortError"), PROPERTY_HIDDEN);
    return object_value(error);
}

static Value throw_call_limit(Run *run, size_t function)
{
    Vm *vm = run->vm;
    cordon_text name = name_of(run, function);
    throw_error(vm, ERROR_PLAIN,
                "%.*s was not called: the run has reached its limit of %" PRIu64
                " host calls. Make fewer calls, or ask for more in each.",
                (int)name.length, name.data, run->options.limits.max_calls);
    ErrorObject *error = (ErrorObject *)as_object(vm->exception);
    error->origin = ORIGIN_CALL_LIMIT;
    object_put(vm, &error->object, ATOM(code), key_from_ascii(vm, "BRIDGE_LIMIT"), PROPERTY_PLAIN);
    return THROWN;
}

[[noreturn]] static void refuse_overdue_call(Run *run, size_t function)
{
    Buffer message = { .meter = &run->vm->meter };
    cordon_text name = name_of(run, function);
    buffer_format(&message,
                  "%.*s was not called: the timer that calls it is due after the run's deadline of %" PRIu64
                  " ms. Call it directly, or after a shorter delay.",
                  (int)name.length, name.data, run->options.limits.timeout_ms);
    end_with_message(run, CORDON_ERROR_TIMEOUT, &message, current_site(run->vm));
}

static Text call_id(Run *run, uint64_t number)
{
    Buffer id = { .meter = &run->vm->meter };
    buffer_format(&id, "%.*s-%" PRIu64, RUN_ID_LENGTH, run->journal->run_id, number);
    return buffer_text(&id);
}

static Call *call_new(Run *run, size_t function, Text arguments)
{
    Vm *vm = run->vm;
    Calls *calls = &run->calls;
    if (calls->count == calls->capacity)
        rebuild_table(vm, calls);
    Call *call = NEW_RECORD(vm, Call);
    call->promise = promise_new(vm);
    call->number = ++calls->made;
    call->function = function;
    call->arguments = arguments;
    if (run->journal)
        call->id = call_id(run, call->number);
    call->site = current_site(vm);
    calls->table[calls->count++] = call;
    calls->awaited++;
    queue_call(&calls->unsent, call);
    return call;
}

/* A call that has not been handed out yet never will be. */
static void cancel_call(Vm *vm, Value reason, Value data)
{
    Run *run = run_of(vm);
    Call *call = as_internal(data);
    if (!call->promise)
        return;
    bool in_flight = call->state == CALL_SENT;
    if (in_flight && !is_replaying(run)) {
        CallQueue *cancelled = &run->calls.cancelled;
        *(cancelled->first ? &cancelled->last->next_cancelled : &cancelled->first) = call;
        cancelled->last = call;
    }
    abandon(run, call, reason);
    if (in_flight)
        journal_note_cancel(run, call);
}

static bool set_signal_aside(Vm *vm, Object *object, void *signals)
{
    if (!is_abort_signal(object_value(object)))
        return false;
    list_push(vm, signals, object_value(object));
    return true;
}

/* Gives the call's promise, or THROWN for a call that is refused. */
static Value start_call(Run *run, size_t function, Args args)
{
    Vm *vm = run->vm;
    if (is_aborted(run))
        return throw_value(vm, abort_error_new(run, current_site(vm)));
    Buffer json = { .meter = &vm->meter };
    ValueList signals = {};
    JsonWriteOptions options = { .root = "args",
                                 .mark_doubles = run->options.mark_doubles,
                                 .leave_out = set_signal_aside,
                                 .context = &signals };
    if (json_write(vm, &json, object_value(array_from_values(vm, args.values, args.count)), &options) ==
        ANSWER_THROWN)
        return THROWN;
    if (json.length == 0 || json.data[0] != '[')
        return throw_type_error(vm, "A toJSON() that arrays inherit has made the arguments no list");
    for (uint32_t index = 0; index < signals.count; index++) {
        if (abort_signal_reason(signals.values[index]) != EMPTY)
            return throw_value(vm, abort_signal_reason(signals.values[index]));
    }
    if (run->calls.made >= run->options.limits.max_calls)
        return throw_call_limit(run, function);
    if (run->phase == PHASE_OVERDUE)
        refuse_overdue_call(run, function);
    Call *call = call_new(run, function, buffer_text(&json));
    for (uint32_t index = 0; index < signals.count; index++)
        abort_signal_watch(vm, signals.values[index], cancel_call, internal_value(call));
    return object_value(call->promise);
}

static Value call_host(Vm *vm, Args args)
{
    Value promise = start_call(run_of(vm), (size_t)as_number(callee(args)->data[0]), args);
    return is_thrown(promise) ? promise_conclude(vm, promise_new(vm), THROWN) : promise;
}

Value host_function_new(Vm *vm, size_t index, Key name)
{
    NativeFunction *function = native_function_new(vm, call_host, name, 0, 1);
    function->data[0] = integer_value((int64_t)index);
    return object_value(function);
}

Value refuse_fetch(Vm *vm, UNUSED Args args)
{
    const Run *run = run_if_any(vm);
    Buffer names = { .meter = &vm->meter };
    if (run)
        append_function_names(&names, run);
    throw_error(vm, ERROR_PLAIN, "fetch is not available: a script has no network access. %s%.*s.",
                names.length ? "Use the host's functions: " : "The host offers no functions",
                (int)names.length, buffer_text(&names).data);
    ((ErrorObject *)as_object(vm->exception))->origin = ORIGIN_SECURITY;
    return THROWN;
}

/* ---- Between the run and the host ---- */

Call *calls_next_unsent(Calls *calls)
{
    while (calls->unsent.first && calls->unsent.first->state != CALL_UNSENT)
        take_call(&calls->unsent);
    return calls->unsent.first;
}

void calls_send_next(Run *run)
{
    Call *call = take_call(&run->calls.unsent);
    call_set_state(&run->calls, call, CALL_SENT);
    call->replayed = is_replaying(run);
    run->calls.sent++;
    queue_call(&run->calls.outbox, call);
}

/* It spends no fuel, so that the host sees all of the calls at once. Each was paid for when it was made. */
void calls_hand_out(Run *run)
{
    while (calls_next_unsent(&run->calls))
        calls_send_next(run);
}

static bool give_event(const Run *run, cordon_event *event, cordon_event_type type, Call *call)
{
    *event = (cordon_event){ .type = type,
                             .call = call->number,
                             .function = call->function,
                             .name = name_of(run, call->function),
                             .text = for_host(call->arguments),
                             .id = for_host(call->id) };
    call->arguments = (Text){};
    return true;
}

/* The replayed calls lead the outbox. */
bool calls_next_unknown(Run *run, cordon_event *event)
{
    CallQueue *outbox = &run->calls.outbox;
    while (outbox->first && outbox->first->replayed) {
        Call *call = take_call(outbox);
        if (call->state == CALL_SENT && run->phase != PHASE_DONE)
            return give_event(run, event, CORDON_EVENT_UNKNOWN, call);
    }
    return false;
}

bool calls_next_event(Run *run, cordon_event *event)
{
    Calls *calls = &run->calls;
    if (calls->outbox.first)
        return give_event(run, event, CORDON_EVENT_CALL, take_call(&calls->outbox));
    Call *call = calls->cancelled.first;
    if (!call)
        return false;
    calls->cancelled.first = call->next_cancelled;
    return give_event(run, event, CORDON_EVENT_CANCEL, call);
}

static Value host_error_new(Run *run, const Call *call, Value given)
{
    Vm *vm = run->vm;
    bool has_members = is_kind(given, KIND_OBJECT);
    Value message = has_members ? object_peek(vm, as_object(given), ATOM(message)) : given;
    if (!is_string(message)) {
        Buffer text = { .meter = &vm->meter };
        buffer_append_text(&text, from_host(name_of(run, call->function)));
        buffer_append_text(&text, TEXT(" failed"));
        message = message_from(vm, buffer_text(&text));
    }
    Object *error = &call_error_new(vm, ORIGIN_HOST, message, call->site)->object;
    ValueList keys = {};
    if (has_members)
        ordinary_own_keys(vm, as_object(given), &keys);
    for (uint32_t index = 0; index < keys.count; index++) {
        Key key = keys.values[index];
        bool hidden = key == ATOM(name) || key == ATOM(stack);
        if (key != ATOM(message))
            object_put(vm, error, key, object_peek(vm, as_object(given), key),
                       hidden ? PROPERTY_HIDDEN : PROPERTY_PLAIN);
    }
    return object_value(error);
}

static Value malformed_answer_message(Run *run, const Call *call)
{
    Vm *vm = run->vm;
    Buffer text = { .meter = &vm->meter };
    cordon_text name = name_of(run, call->function);
    buffer_format(&text, "The host's answer to %.*s is not valid JSON: ", (int)name.length, name.data);
    buffer_append_text(&text, take_exception_message(vm));
    return message_from(vm, buffer_text(&text));
}

void calls_answer(Run *run, Call *call, MessageType type, Text json)
{
    Vm *vm = run->vm;
    if (!call || !call->promise)
        return;
    heap_expect(vm, 2 * json.length);
    Value value = json_read(vm, json, run->options.big_integers);
    if (is_thrown(value)) {
        type = MESSAGE_REJECT;
        value = malformed_answer_message(run, call);
    }
    if (type == MESSAGE_REJECT)
        value = host_error_new(run, call, value);
    call_set_state(&run->calls, call, CALL_CLOSED);
    if (type == MESSAGE_REJECT)
        promise_reject(vm, stop_awaiting(run, call), value);
    else
        promise_resolve(vm, stop_awaiting(run, call), value);
}

void calls_abort(Run *run, Text reason)
{
    run->abort_reason = message_from(run->vm, reason);
    for (size_t index = 0; index < run->calls.count; index++) {
        spend_fuel(run->vm, FUEL_PER_STEP);
        Call *call = run->calls.table[index];
        if (call->promise)
            abandon(run, call, abort_error_new(run, call->site));
    }
}

void calls_close(Run *run)
{
    Calls *calls = &run->calls;
    uint64_t *pending = (uint64_t *)calls->table;
    size_t count = 0;
    for (size_t index = 0; index < calls->count && !is_replaying(run); index++) {
        const Call *call = calls->table[index];
        if (call->state == CALL_SENT || call->state == CALL_ABANDONED)
            pending[count++] = call->number;
    }
    calls->count = calls->in_flight = 0;
    run->outcome.pending = pending;
    run->outcome.pending_count = count;
}
