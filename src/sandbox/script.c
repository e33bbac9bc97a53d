/* The script's body, and the rules that make its result. */
#include "builtins/json/json.h"
#include "sandbox/run.h"
#include "web/timers.h"

static void accept_result(Run *run, Value result)
{
    Vm *vm = run->vm;
    Buffer json = { .meter = &vm->meter };
    JsonWriteOptions options = { .root = "result", .mark_doubles = run->options.mark_doubles };
    Answer written = json_write(vm, &json, result, &options);
    if (written == ANSWER_THROWN)
        end_with_pending_exception(run);
    if (json.length > run->options.limits.result_bytes) {
        Buffer message = { .meter = &vm->meter };
        explain_result_size(&message, buffer_text(&json), run->options.limits.result_bytes);
        end_with_message(run, CORDON_ERROR_BOUNDARY, &message, (CodeSite){});
    }
    if (written == ANSWER_YES)
        run->outcome.value = for_host(buffer_text(&json));
    run->phase = PHASE_DRAINING;
    timers_cancel_intervals(vm);
}

static bool result_settled(Vm *vm, PromiseState state, Value result, UNUSED Value first, UNUSED Value second)
{
    if (state == PROMISE_REJECTED)
        end_with_exception(run_of(vm), result, vm->throw_site);
    accept_result(run_of(vm), result);
    return true;
}

static bool has_run(Value function)
{
    return is_kind(function, KIND_CLOSURE) && closure_has_run((Closure *)as_object(function));
}

static bool body_settled(Vm *vm, PromiseState state, Value result, Value first, Value second)
{
    bool to_call = state == PROMISE_FULFILLED && is_callable(result) &&
                   run_of(vm)->options.result == CORDON_RESULT_VALUE;
    if (!to_call)
        return result_settled(vm, state, result, first, second);
    result = has_run(result) ? UNDEFINED : call0(vm, result, UNDEFINED);
    return !is_thrown(result) && promise_await(vm, result, result_settled, UNDEFINED, UNDEFINED);
}

static Unit *compile_script(Run *run)
{
    const cordon_options *options = &run->options;
    CompileOptions compiling = {
        .source = from_host(options->code),
        .goal = options->result == CORDON_RESULT_OUTPUT ? COMPILE_OUTPUT_BODY : COMPILE_BODY,
        .typescript = options->language == CORDON_TYPESCRIPT,
    };
    CompileError error;
    const Program *program = compile(&run->vm->meter, &compiling, &error);
    if (!program)
        end_with_syntax_error(run, &error);
    return unit_new(run->vm, program, compiling.source, TEXT(""));
}

void script_begin(Run *run)
{
    Vm *vm = run->vm;
    globals_install(run);
    run->script = compile_script(run);
    Value outcome = call0(vm, object_value(unit_main(vm, run->script)), UNDEFINED);
    if (is_thrown(outcome))
        end_with_pending_exception(run);
    Promise *body = as_promise(outcome);
    if (body->state == PROMISE_REJECTED)
        end_with_exception(run, body->result, vm->throw_site);
    /* Jobs that are already queued can't change a primitive, so it need not wait behind them. */
    if (body->state == PROMISE_FULFILLED && !is_object(body->result))
        accept_result(run, body->result);
    else
        promise_subscribe(vm, body, body_settled, UNDEFINED, UNDEFINED);
}

static void warn_of_unanswered_calls(Run *run)
{
    Buffer line = { .meter = &run->vm->meter };
    buffer_append_text(&line,
                       TEXT("The deadline came before the host had answered these calls, which the script "
                            "did not await, so their outcome is unknown: "));
    append_awaited_calls(&line, run);
    logs_warn(run, buffer_text(&line));
}

void script_finish(Run *run)
{
    CodeSite site;
    const Promise *unhandled = first_unhandled_rejection(run->vm, &site);
    if (unhandled)
        end_with_exception(run, unhandled->result, site);
    if (run->calls.awaited)
        warn_of_unanswered_calls(run);
    Value main = run->script->main;
    if (!run->outcome.value.data && main != EMPTY && is_kind(main, KIND_CLOSURE) && !has_run(main))
        logs_warn(run, TEXT("The script declares main() but never calls it, so there is no result. "
                            "End it with `return await main();`"));
}
