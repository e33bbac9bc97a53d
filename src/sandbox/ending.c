/* How a run that fails says why.
 *
 * A script's own failure is described on the fiber, under the run's limits. A limit may strike with the heap
 * full or half collected, so it is only noted, and described from the host's stack in one block of known
 * size.
 */
#include <inttypes.h>

#include "sandbox/advice.h"
#include "sandbox/frame.h"
#include "sandbox/run.h"
#include "web/inspect.h"

enum {
    THROWN_VALUE_BYTES = 64 * 1024,
    LIMIT_MESSAGE_BYTES = 2560,
    BYTES_PER_SITE = 64,
};

typedef struct KindNames {
    const char *kind, *error;
} KindNames;

static const KindNames kind_names[] = {
    [CORDON_ERROR_NONE] = { "none", "Error" },
    [CORDON_ERROR_SYNTAX] = { "syntax", "SyntaxError" },
    [CORDON_ERROR_RUNTIME] = { "runtime", "Error" },
    [CORDON_ERROR_HOST] = { "host", "Error" },
    [CORDON_ERROR_SECURITY] = { "security", "Error" },
    [CORDON_ERROR_BOUNDARY] = { "boundary", "RangeError" },
    [CORDON_ERROR_CALL_LIMIT] = { "call_limit", "Error" },
    [CORDON_ERROR_TIMEOUT] = { "timeout", "TimeoutError" },
    [CORDON_ERROR_MEMORY] = { "memory", "MemoryError" },
    [CORDON_ERROR_DEADLOCK] = { "deadlock", "DeadlockError" },
    [CORDON_ERROR_ABORTED] = { "aborted", "AbortError" },
    [CORDON_ERROR_KILLED] = { "killed", "KilledError" },
    [CORDON_ERROR_INVALID] = { "invalid", "InvalidRequestError" },
};

static const cordon_error_kind kinds_by_origin[] = {
    [ORIGIN_SCRIPT] = CORDON_ERROR_RUNTIME,        [ORIGIN_HOST] = CORDON_ERROR_HOST,
    [ORIGIN_SECURITY] = CORDON_ERROR_SECURITY,     [ORIGIN_BOUNDARY] = CORDON_ERROR_BOUNDARY,
    [ORIGIN_CALL_LIMIT] = CORDON_ERROR_CALL_LIMIT, [ORIGIN_ABORT] = CORDON_ERROR_ABORTED,
};

const char *cordon_error_kind_name(cordon_error_kind kind)
{
    return (size_t)kind < COUNT_OF(kind_names) ? kind_names[kind].kind : "unknown";
}

static cordon_error error_of_kind(cordon_error_kind kind, Text message)
{
    return (cordon_error){ .kind = kind,
                           .name = cordon_string(kind_names[kind].error),
                           .message = for_host(message) };
}

/* ---- Places ---- */

static cordon_text text_between(const Buffer *buffer, size_t start, size_t end)
{
    return (cordon_text){ end > start ? buffer->data + start : NULL, end - start };
}

static void append_place(cordon_error *error, Buffer *out, Text source, size_t offset)
{
    SourcePlace place = source_place(out->meter, source, offset);
    error->line = place.line;
    error->column = place.column;
    frame_append(out, place);
}

/* The error's place is the innermost site in the script itself, since that is the text that can be changed.
 */
static void locate(cordon_error *error, Buffer *out, const Run *run, const CodeSite *sites, uint32_t count)
{
    if (count == 0)
        return;
    size_t frame_start = out->length;
    for (uint32_t index = 0; index < count && !error->line; index++) {
        if (sites[index].routine->unit == run->script)
            append_place(error, out, run->script->source, site_locate(sites[index]).position);
    }
    size_t stack_start = out->length;
    buffer_append_text(out, from_host(error->name));
    buffer_append_text(out, error->message.length ? TEXT(": ") : TEXT(""));
    buffer_append_text(out, from_host(error->message));
    stack_append_sites(out, sites, count);
    error->frame = text_between(out, frame_start, stack_start);
    error->stack = text_between(out, stack_start, out->length);
}

/* ---- On the fiber ---- */

Text take_exception_message(Vm *vm)
{
    Value message = object_peek(vm, as_object(take_exception(vm)), ATOM(message));
    return string_to_utf8(vm, flat_string(vm, message), SURROGATES_REPLACED);
}

[[noreturn]] static void end_with(Run *run, cordon_error error, const CodeSite *sites, uint32_t count)
{
    Buffer texts = { .meter = &run->vm->meter };
    locate(&error, &texts, run, sites, count);
    journal_note_ending(run, error.kind);
    run->outcome.error = error;
    vm_stop(run->vm, STOP_HOST);
}

void end_with_message(Run *run, cordon_error_kind kind, const Buffer *message, CodeSite site)
{
    end_with(run, error_of_kind(kind, buffer_text(message)), &site, site.routine != NULL);
}

void end_with_syntax_error(Run *run, const CompileError *mistake)
{
    Buffer message = { .meter = &run->vm->meter };
    buffer_append_text(&message, mistake->message);
    advice_append_for_syntax(run->vm, &message, from_host(run->options.code), mistake->position);
    cordon_error error = error_of_kind(CORDON_ERROR_SYNTAX, buffer_text(&message));
    Buffer frame = { .meter = &run->vm->meter };
    append_place(&error, &frame, from_host(run->options.code), mistake->position);
    error.frame = for_host(buffer_text(&frame));
    end_with(run, error, NULL, 0);
}

/* Appends a member of an error as text. A getter that throws gives none. */
static void append_member(Vm *vm, Buffer *out, Object *error, Key key)
{
    Value value = object_get(vm, error, key);
    if (is_thrown(value))
        take_exception(vm);
    else if (value != UNDEFINED)
        inspect(vm, out, value, is_string(value) ? SIZE_MAX : THROWN_VALUE_BYTES);
}

/* An instance of a class that inherits from Error without calling it counts too. */
static bool inherits_from_error(Vm *vm, Value value)
{
    for (Object *object = is_object(value) ? as_object(value) : NULL; object;
         object = object->shape->prototype) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (object->cell.kind == KIND_ERROR || object == vm->intrinsics[INTRINSIC_ERROR_PROTOTYPE])
            return true;
    }
    return false;
}

static bool passes_through_script(const Run *run, const ErrorObject *error)
{
    for (uint32_t index = 0; index < error->site_count; index++) {
        if (error->sites[index].routine->unit == run->script)
            return true;
    }
    return false;
}

/* Where the error was made, and where it was last thrown if only that is in the script. */
static uint32_t gather_sites(const Run *run, const ErrorObject *error, CodeSite thrown_at, CodeSite *sites)
{
    uint32_t count = 0;
    for (; error && count < error->site_count; count++)
        sites[count] = error->sites[count];
    bool adds_a_place = thrown_at.routine && thrown_at.routine->unit == run->script;
    if (count ? adds_a_place && !passes_through_script(run, error) : thrown_at.routine != NULL)
        sites[count++] = thrown_at;
    return count;
}

void end_with_exception(Run *run, Value exception, CodeSite site)
{
    Vm *vm = run->vm;
    const ErrorObject *made = is_kind(exception, KIND_ERROR) ? (ErrorObject *)as_object(exception) : NULL;
    Buffer name = { .meter = &vm->meter }, message = name, functions = name;
    if (inherits_from_error(vm, exception)) {
        append_member(vm, &name, as_object(exception), ATOM(name));
        append_member(vm, &message, as_object(exception), ATOM(message));
    } else {
        inspect(vm, &message, exception, THROWN_VALUE_BYTES);
    }
    if (made) {
        append_function_names(&functions, run);
        advice_append(vm, &message, made, buffer_text(&functions));
    }
    cordon_error error =
        error_of_kind(kinds_by_origin[made ? made->origin : ORIGIN_SCRIPT], buffer_text(&message));
    if (name.length)
        error.name = for_host(buffer_text(&name));
    CodeSite sites[MAX_STACK_SITES + 1];
    end_with(run, error, sites, gather_sites(run, made, site, sites));
}

void end_at_limit(Run *run, cordon_error_kind kind)
{
    run->limit = kind;
    run->site_count = capture_stack(run->vm, run->sites, MAX_STACK_SITES, UNDEFINED);
    vm_stop(run->vm, STOP_HOST);
}

/* ---- From the host's stack ---- */

static void explain_timeout(Run *run, Buffer *out)
{
    const cordon_limits *limits = &run->options.limits;
    if (run->clock.computed >= nanoseconds_from_ms(limits->compute_ms)) {
        buffer_format(out, "The script timed out: it computed for its limit of %" PRIu64 " ms",
                      limits->compute_ms);
        return;
    }
    buffer_format(out, "The script timed out after %" PRIu64 " ms", limits->timeout_ms);
    if (run->site_count == 0 && run->calls.awaited) {
        buffer_append_text(out, TEXT(", while it waited for "));
        run->sites[0] = append_awaited_calls(out, run)->site;
        run->site_count = run->sites[0].routine != NULL;
    }
}

static void explain_memory(const Run *run, Buffer *out)
{
    buffer_append_text(out, TEXT("The script ran out of memory"));
    if (run->calls.answering) {
        buffer_append_text(out, TEXT(" as it took in the answer to "));
        buffer_append_text(out, from_host(run->options.functions[run->calls.answering->function].name));
    }
    buffer_format(out,
                  ": its limit is %" PRIu64 " bytes. Keep less data at once, or work through it in parts.",
                  run->options.limits.memory_bytes);
}

static size_t bytes_for_site(CodeSite site)
{
    const Unit *unit = site.routine->unit;
    uint32_t name = site.routine->code->name;
    size_t name_length = name == NO_CONSTANT ? 0 : program_string(unit->program, name).length;
    return BYTES_PER_SITE + unit->name.length + 3 * name_length;
}

static size_t bytes_for_limit(const Run *run)
{
    size_t size = 2 * LIMIT_MESSAGE_BYTES + MAX_FRAME_BYTES;
    for (uint32_t index = 0; index < run->site_count; index++)
        size += bytes_for_site(run->sites[index]);
    for (size_t index = 0; index < run->calls.count; index++) {
        const Call *call = run->calls.table[index];
        if (call->promise)
            return size + (call->site.routine ? bytes_for_site(call->site) : 0);
    }
    return size;
}

static cordon_error describe_limit(Run *run)
{
    Vm *vm = run->vm;
    CodeSite site = run->calls.answering ? run->calls.answering->site : vm->stop_site;
    if (run->site_count == 0 && run->limit == CORDON_ERROR_MEMORY && site.routine)
        run->sites[run->site_count++] = site;
    Meter unlimited = { .fuel = INT64_MAX };
    Buffer out = { .meter = &unlimited, .capacity = bytes_for_limit(run), .borrowed = true };
    vm->heap.cap = SIZE_MAX / 2;
    out.data = heap_take_outside(vm, out.capacity);
    if (!out.data)
        return error_of_kind(run->limit, TEXT("The run reached a limit, and the system is out of memory"));
    if (run->limit == CORDON_ERROR_TIMEOUT)
        explain_timeout(run, &out);
    else
        explain_memory(run, &out);
    cordon_error error = error_of_kind(run->limit, buffer_text(&out));
    locate(&error, &out, run, run->sites, run->site_count);
    return error;
}

static cordon_error final_error(Run *run)
{
    if (run->limit == CORDON_ERROR_KILLED)
        return error_of_kind(CORDON_ERROR_KILLED, TEXT("The host killed the run"));
    if (run->problem)
        return error_of_kind(CORDON_ERROR_INVALID, from_host(cordon_string(run->problem)));
    if (run->abort_requested)
        return error_of_kind(CORDON_ERROR_ABORTED, run->abort_text);
    return run->limit ? describe_limit(run) : run->outcome.error;
}

void ending_complete(Run *run, int64_t now)
{
    cordon_outcome *outcome = &run->outcome;
    outcome->stats = (cordon_stats){
        .wall_us = (uint64_t)now / 1000,
        .compute_us = (uint64_t)run->clock.computed / 1000,
        .peak_bytes = run->vm->heap.peak,
        .calls = run->calls.sent,
    };
    if (!outcome->ok) {
        outcome->value = (cordon_text){};
        outcome->error = final_error(run);
    }
    calls_close(run);
    if (is_replaying(run))
        run->logs.dropped = 0;
    logs_close(&run->logs, run->options.limits.log_bytes);
    run->phase = PHASE_DONE;
}
