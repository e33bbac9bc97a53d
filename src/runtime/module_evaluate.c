/* Evaluation of a linked graph, with its cycles and top-level await, by the standard's algorithm. */
#include "runtime/error.h"
#include "runtime/module_record.h"

static void execute_async(Vm *vm, Module *module);

static bool execute(Vm *vm, Module *module)
{
    Coroutine *coroutine = module->coroutine;
    module->coroutine = NULL;
    return (!module->trusts_names || module_check_names(vm, module)) &&
           !is_thrown(coroutine_resume(vm, coroutine, RESUME_NEXT, UNDEFINED));
}

/* ---- The end of an asynchronous evaluation ---- */

static void mark_evaluated(Vm *vm, Module *module, Value error)
{
    module->status = MODULE_EVALUATED;
    module->async_order = 0;
    module->error = error;
    if (module->promise)
        promise_settle(vm, module->promise, error == EMPTY ? PROMISE_FULFILLED : PROMISE_REJECTED,
                       error == EMPTY ? UNDEFINED : error);
}

/* AsyncModuleExecutionRejected: depth first, on a list in place of the stack. */
static void spread_failure(Vm *vm, Module *failed, Value error)
{
    ValueList waiting = {};
    list_push(vm, &waiting, internal_value(failed));
    while (waiting.count) {
        spend_fuel(vm, FUEL_PER_STEP);
        Module *module = as_module(waiting.values[--waiting.count]);
        if (module->status == MODULE_EVALUATED)
            continue;
        mark_evaluated(vm, module, error);
        for (uint32_t index = module->async_parents.count; index-- > 0;)
            list_push(vm, &waiting, module->async_parents.values[index]);
    }
}

static void release_parents(Vm *vm, const Module *module, ValueList *ready)
{
    for (uint32_t index = 0; index < module->async_parents.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Module *parent = as_module(module->async_parents.values[index]);
        bool failed = parent->error != EMPTY || parent->cycle_root->error != EMPTY;
        if (!failed && --parent->pending_dependencies == 0)
            list_push(vm, ready, internal_value(parent));
    }
}

static bool started_earlier(UNUSED Vm *vm, Value left, Value right)
{
    return as_module(left)->async_order < as_module(right)->async_order;
}

/* GatherAvailableAncestors, in the order in which they are to run. */
static ValueList available_ancestors(Vm *vm, const Module *module)
{
    ValueList ready = {};
    release_parents(vm, module, &ready);
    for (uint32_t index = 0; index < ready.count; index++) {
        if (!as_module(ready.values[index])->has_await)
            release_parents(vm, as_module(ready.values[index]), &ready);
    }
    list_sort(vm, &ready, started_earlier);
    return ready;
}

static bool async_module_settled(Vm *vm, PromiseState state, Value result, Value record, UNUSED Value second)
{
    Module *module = as_module(record);
    if (state == PROMISE_REJECTED)
        spread_failure(vm, module, result);
    if (module->status == MODULE_EVALUATED)
        return true;
    mark_evaluated(vm, module, EMPTY);
    ValueList ready = available_ancestors(vm, module);
    for (uint32_t index = 0; index < ready.count; index++) {
        Module *ancestor = as_module(ready.values[index]);
        if (ancestor->status == MODULE_EVALUATED)
            continue;
        if (ancestor->has_await)
            execute_async(vm, ancestor);
        else if (execute(vm, ancestor))
            mark_evaluated(vm, ancestor, EMPTY);
        else
            spread_failure(vm, ancestor, take_exception(vm));
    }
    return true;
}

static void execute_async(Vm *vm, Module *module)
{
    Promise *promise = (Promise *)module->coroutine->owner;
    promise_subscribe(vm, promise, async_module_settled, internal_value(module), UNDEFINED);
    if (execute(vm, module))
        return;
    Value error = take_exception(vm);
    if (promise->state == PROMISE_PENDING)
        promise_reject(vm, promise, error);
}

/* ---- The walk ---- */

typedef struct Evaluation {
    ValueList stack;
    uint32_t next_index;
} Evaluation;

static bool evaluate(Vm *vm, Evaluation *evaluation, Module *module);

static bool rethrow_error_of(Vm *vm, const Module *module)
{
    if (module->error != EMPTY)
        throw_value(vm, module->error);
    return module->error == EMPTY;
}

static bool evaluate_dependency(Vm *vm, Evaluation *evaluation, Module *module, Module *required)
{
    if (!evaluate(vm, evaluation, required))
        return false;
    if (required->status == MODULE_EVALUATING) {
        module->ancestor_index = MIN(module->ancestor_index, required->ancestor_index);
    } else {
        required = required->cycle_root;
        if (!rethrow_error_of(vm, required))
            return false;
    }
    if (required->async_order) {
        module->pending_dependencies++;
        list_push(vm, &required->async_parents, internal_value(module));
    }
    return true;
}

static void close_cycle(Evaluation *evaluation, Module *root)
{
    for (Module *member = NULL; member != root;) {
        member = as_module(evaluation->stack.values[--evaluation->stack.count]);
        member->status = member->async_order ? MODULE_EVALUATING_ASYNC : MODULE_EVALUATED;
        member->cycle_root = root;
    }
}

static bool evaluate_linked(Vm *vm, Evaluation *evaluation, Module *module)
{
    module->status = MODULE_EVALUATING;
    module->cycle_root = module;
    module->index = module->ancestor_index = evaluation->next_index++;
    list_push(vm, &evaluation->stack, internal_value(module));
    for (uint32_t index = 0; index < module->interface->request_count; index++) {
        if (!evaluate_dependency(vm, evaluation, module, module->requests[index]))
            return false;
    }
    if (module->pending_dependencies || module->has_await) {
        module->async_order = ++vm->module_state->async_evaluations;
        if (!module->pending_dependencies)
            execute_async(vm, module);
    } else if (!execute(vm, module)) {
        return false;
    }
    if (module->ancestor_index == module->index)
        close_cycle(evaluation, module);
    return true;
}

/* InnerModuleEvaluation. */
static bool evaluate(Vm *vm, Evaluation *evaluation, Module *module)
{
    spend_fuel(vm, FUEL_PER_STEP);
    module_produce(vm, module);
    if (module->status != MODULE_LINKED)
        return rethrow_error_of(vm, module);
    if (!enter_recursion(vm))
        return false;
    bool evaluated = evaluate_linked(vm, evaluation, module);
    leave_recursion(vm);
    return evaluated;
}

static bool evaluate_graph(Vm *vm, Module *module)
{
    Evaluation evaluation = {};
    if (evaluate(vm, &evaluation, module))
        return true;
    for (uint32_t index = 0; index < evaluation.stack.count; index++) {
        Module *failed = as_module(evaluation.stack.values[index]);
        failed->status = MODULE_EVALUATED;
        failed->async_order = 0;
        failed->error = vm->exception;
    }
    return false;
}

Promise *module_evaluate(Vm *vm, Value record)
{
    Module *module = as_module(record);
    if (module->status != MODULE_LINKED)
        module = module->cycle_root;
    if (module->promise)
        return module->promise;
    module->promise = promise_new(vm);
    if (!evaluate_graph(vm, module))
        promise_reject(vm, module->promise, take_exception(vm));
    else if (module->status == MODULE_EVALUATED)
        promise_settle(vm, module->promise, PROMISE_FULFILLED, UNDEFINED);
    return module->promise;
}

/* ---- Without waiting ---- */

static Value throw_unready(Vm *vm, const Module *module, const char *code, const char *reason)
{
    Text name = module->unit->name;
    throw_error(vm, ERROR_PLAIN,
                "require() cannot load an ES module graph in which '%.*s' %s. Use import instead.",
                (int)name.length, name.data, reason);
    object_put(vm, as_object(vm->exception), ATOM(code), key_from_ascii(vm, code), PROPERTY_PLAIN);
    return THROWN;
}

Value module_evaluate_now(Vm *vm, Value record)
{
    if (!module_link(vm, record))
        return THROWN;
    uint64_t walk = begin_walk(vm);
    ValueList graph = {};
    list_push(vm, &graph, record);
    while (graph.count) {
        spend_fuel(vm, FUEL_PER_STEP);
        Module *module = as_module(graph.values[--graph.count]);
        if (module->walk == walk)
            continue;
        module->walk = walk;
        if (module->has_await)
            return throw_unready(vm, module, "ERR_REQUIRE_ASYNC_MODULE", "has top-level await");
        if (module->status == MODULE_EVALUATING)
            return throw_unready(vm, module, "ERR_REQUIRE_CYCLE_MODULE",
                                 "is in a cycle, and still being evaluated");
        for (uint32_t index = 0; index < module->interface->request_count; index++)
            list_push(vm, &graph, internal_value(module->requests[index]));
    }
    return evaluate_graph(vm, as_module(record)) ? module_namespace(vm, as_module(record)) : THROWN;
}
