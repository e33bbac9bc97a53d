/* AbortController and AbortSignal. */
#include "web/abort.h"

#include "builtins/collections/table.h"
#include "web/dom_exception.h"
#include "web/events/events.h"
#include "web/timers.h"

typedef struct Watch {
    Cell cell;
    AbortWatcher fired;
    Value data;
} Watch;

/* A signal from any() follows the first sources of those that it was given, so firing never recurses. */
typedef struct Signal {
    EventTarget target;
    Value reason;
    Value on_abort; /* EMPTY until it is first set */
    ValueList watches;
    ValueList dependents;
    ValueList sources;
} Signal;

typedef struct Controller {
    Branded branded;
    Signal *signal;
} Controller;

static Value plain_member(Vm *vm, const char *name, Value value)
{
    Object *plain = object_new(vm, 1);
    object_add(vm, plain, key_from_ascii(vm, name), value, PROPERTY_PLAIN);
    return object_value(plain);
}

static Value signal_to_plain(Vm *vm, Object *object)
{
    return plain_member(vm, "aborted", boolean_value(((Signal *)object)->reason != EMPTY));
}

static Value controller_to_plain(Vm *vm, Object *object)
{
    return plain_member(vm, "signal", object_value(((Controller *)object)->signal));
}

static const Brand signal_brand = { .name = "AbortSignal", .to_plain = signal_to_plain };
static const Brand controller_brand = { .name = "AbortController", .to_plain = controller_to_plain };

static Signal *as_signal(Value value)
{
    return (Signal *)as_object(value);
}

static Signal *signal_new(Vm *vm)
{
    return branded_new(vm, UNDEFINED, WEB(ABORT_SIGNAL_PROTOTYPE), &signal_brand, sizeof(Signal));
}

bool is_abort_signal(Value value)
{
    return has_brand(value, &signal_brand);
}

Value abort_signal_reason(Value signal)
{
    return as_signal(signal)->reason;
}

void abort_signal_watch(Vm *vm, Value signal, AbortWatcher fired, Value data)
{
    Watch *watch = NEW_RECORD(vm, Watch);
    watch->fired = fired;
    watch->data = data;
    list_push(vm, &as_signal(signal)->watches, internal_value(watch));
}

static void announce(Vm *vm, Signal *signal)
{
    for (uint32_t at = 0; at < signal->watches.count; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        const Watch *watch = as_internal(signal->watches.values[at]);
        watch->fired(vm, signal->reason, watch->data);
    }
    signal->watches = signal->dependents = signal->sources = (ValueList){};
    if (signal->target.listeners)
        event_target_dispatch(vm, &signal->target, trusted_event_new(vm, "abort"));
}

static void fire(Vm *vm, Signal *signal, Value reason)
{
    if (signal->reason != EMPTY)
        return;
    signal->reason =
        reason != UNDEFINED ? reason : dom_exception_new(vm, "AbortError", "This operation was aborted");
    /* Every dependent is aborted before any listener runs. */
    ValueList fired = {};
    list_push(vm, &fired, object_value(signal));
    for (uint32_t at = 0; at < signal->dependents.count; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Signal *dependent = as_signal(signal->dependents.values[at]);
        if (dependent->reason == EMPTY) {
            dependent->reason = signal->reason;
            list_push(vm, &fired, object_value(dependent));
        }
    }
    for (uint32_t at = 0; at < fired.count; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        announce(vm, as_signal(fired.values[at]));
    }
}

/* AbortSignal.abort ( reason ) */
static Value signal_abort(Vm *vm, Args args)
{
    Signal *signal = signal_new(vm);
    fire(vm, signal, arg(args, 0));
    return object_value(signal);
}

static bool time_out(Vm *vm, Value signal)
{
    fire(vm, as_signal(signal),
         dom_exception_new(vm, "TimeoutError", "The operation was aborted due to timeout"));
    return true;
}

/* AbortSignal.timeout ( delay ) */
static Value signal_timeout(Vm *vm, Args args)
{
    Value delay = arg(args, 0);
    if (!is_number(delay))
        return throw_argument_type(vm, "delay", "of type number", delay);
    if (!(as_number(delay) >= 0 && as_number(delay) <= UINT32_MAX))
        return throw_out_of_range(vm, "delay", 0, UINT32_MAX, delay);
    Value signal = object_value(signal_new(vm));
    timer_set_native(vm, as_number(delay), time_out, signal);
    return signal;
}

static void follow(Vm *vm, Signal *signal, Value source, Table *followed)
{
    spend_fuel(vm, FUEL_PER_STEP);
    if (table_find(vm, followed, source))
        return;
    table_insert(vm, followed, source);
    list_push(vm, &signal->sources, source);
    list_push(vm, &as_signal(source)->dependents, object_value(signal));
}

/* AbortSignal.any ( signals ) */
static Value signal_any(Vm *vm, Args args)
{
    Array *given = array_new(vm, 2);
    if (!array_append_iterable(vm, given, arg(args, 0)))
        return THROWN;
    Signal *signal = signal_new(vm);
    for (uint32_t at = 0; at < given->length; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!is_abort_signal(given->elements[at]))
            return throw_argument_type(vm, "signals", "a list of AbortSignals", given->elements[at]);
        if (signal->reason == EMPTY)
            signal->reason = abort_signal_reason(given->elements[at]);
    }
    Table followed = SET_TABLE;
    for (uint32_t at = 0; at < given->length && signal->reason == EMPTY; at++) {
        const ValueList *sources = &as_signal(given->elements[at])->sources;
        if (sources->count == 0)
            follow(vm, signal, given->elements[at], &followed);
        for (uint32_t source = 0; source < sources->count; source++)
            follow(vm, signal, sources->values[source], &followed);
    }
    return object_value(signal);
}

BRANDED_GETTER(get_aborted, Signal, &signal_brand, boolean_value(self->reason != EMPTY))
BRANDED_GETTER(get_reason, Signal, &signal_brand, self->reason == EMPTY ? UNDEFINED : self->reason)
BRANDED_GETTER(get_on_abort, Signal, &signal_brand, self->on_abort == EMPTY ? NULL_VALUE : self->on_abort)

static Value throw_if_aborted(Vm *vm, Args args)
{
    const Signal *signal = branded_receiver(vm, this_arg(args), &signal_brand);
    if (!signal)
        return THROWN;
    return signal->reason == EMPTY ? UNDEFINED : throw_value(vm, signal->reason);
}

/* A listener that no script holds, so its receiver is the signal. */
static Value call_on_abort(Vm *vm, Args args)
{
    Value handler = as_signal(this_arg(args))->on_abort;
    return is_callable(handler) ? call1(vm, handler, this_arg(args), arg(args, 0)) : UNDEFINED;
}

static Value set_on_abort(Vm *vm, Args args)
{
    Signal *signal = branded_receiver(vm, this_arg(args), &signal_brand);
    if (!signal)
        return THROWN;
    if (signal->on_abort == EMPTY)
        event_target_listen(vm, &signal->target, "abort",
                            object_value(native_function_new(vm, call_on_abort, EMPTY_STRING, 1, 0)));
    signal->on_abort = is_object(arg(args, 0)) ? arg(args, 0) : NULL_VALUE;
    return UNDEFINED;
}

static const BuiltinProperty signal_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ABORT_SIGNAL, PROPERTY_HIDDEN),
    GETTER("aborted", get_aborted),
    GETTER("reason", get_reason),
    METHOD("throwIfAborted", throw_if_aborted, 0),
    ACCESSOR("onabort", get_on_abort, set_on_abort),
    TO_STRING_TAG("AbortSignal"),
};

const BuiltinObject abort_signal_prototype_builtin = {
    .prototype = WEB(EVENT_TARGET_PROTOTYPE),
    PROPERTIES(signal_members),
};

static const BuiltinProperty signal_statics[] = {
    METHOD("abort", signal_abort, 0),
    METHOD("timeout", signal_timeout, 1),
    METHOD("any", signal_any, 1),
};

const BuiltinObject abort_signal_builtin = {
    .prototype = WEB(EVENT_TARGET),
    WEB_CONSTRUCTOR(ABORT_SIGNAL, "AbortSignal", illegal_constructor, 0),
    PROPERTIES(signal_statics),
};

static Value controller_construct(Vm *vm, Args args)
{
    Controller *controller = branded_new(vm, new_target(args), WEB(ABORT_CONTROLLER_PROTOTYPE),
                                         &controller_brand, sizeof(Controller));
    if (controller)
        controller->signal = signal_new(vm);
    return object_or_thrown(controller);
}

BRANDED_GETTER(get_signal, Controller, &controller_brand, object_value(self->signal))

static Value controller_abort(Vm *vm, Args args)
{
    const Controller *controller = branded_receiver(vm, this_arg(args), &controller_brand);
    if (controller)
        fire(vm, controller->signal, arg(args, 0));
    return controller ? UNDEFINED : THROWN;
}

static const BuiltinProperty controller_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ABORT_CONTROLLER, PROPERTY_HIDDEN),
    GETTER("signal", get_signal),
    METHOD("abort", controller_abort, 0),
    TO_STRING_TAG("AbortController"),
};

const BuiltinObject abort_controller_prototype_builtin = WEB_PROTOTYPE(controller_members);

const BuiltinObject abort_controller_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(ABORT_CONTROLLER, "AbortController", controller_construct, 0),
};
