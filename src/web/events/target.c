/* EventTarget. */
#include "runtime/promise.h"
#include "web/abort.h"
#include "web/dom_exception.h"
#include "web/events/events.h"

struct Listener {
    Cell cell;
    bool capture, once;
    bool removed; /* it may stay in the list until that is next walked */
    Listener *earlier;
    String *type;
    Value callback;
    Value signal; /* removes it by firing; or undefined */
};

static const Brand target_brand = { .name = "EventTarget" };

static EventTarget *this_target(Vm *vm, Args args)
{
    Value receiver = this_arg(args);
    return is_abort_signal(receiver) ? (EventTarget *)as_object(receiver)
                                     : branded_receiver(vm, receiver, &target_brand);
}

static bool is_removed(const Listener *listener)
{
    return listener->removed ||
           (listener->signal != UNDEFINED && abort_signal_reason(listener->signal) != EMPTY);
}

/* The first listener from this link on that is not removed, or NULL. */
static Listener *next_listener(Vm *vm, Listener **link)
{
    spend_fuel(vm, FUEL_PER_STEP);
    for (; *link && is_removed(*link); *link = (*link)->earlier)
        spend_fuel(vm, FUEL_PER_STEP);
    return *link;
}

static Listener *find_listener(Vm *vm, EventTarget *target, const Listener *wanted)
{
    Listener *listener = next_listener(vm, &target->listeners);
    while (listener && (listener->callback != wanted->callback || listener->capture != wanted->capture ||
                        !string_equals(vm, listener->type, wanted->type)))
        listener = next_listener(vm, &listener->earlier);
    return listener;
}

static Listener *listener_new(Vm *vm, String *type, Value callback)
{
    Listener *listener = NEW_RECORD(vm, Listener);
    listener->type = type;
    listener->callback = callback;
    listener->signal = UNDEFINED;
    return listener;
}

static void link_listener(EventTarget *target, Listener *listener)
{
    listener->earlier = target->listeners;
    target->listeners = listener;
}

void event_target_listen(Vm *vm, EventTarget *target, const char *type, Value callback)
{
    link_listener(target, listener_new(vm, string_from_ascii(vm, type), callback));
}

static bool rethrow(Vm *vm, UNUSED PromiseState state, Value exception, UNUSED Value first,
                    UNUSED Value second)
{
    throw_value(vm, exception);
    return false;
}

static void call_listener(Vm *vm, Listener *listener, Event *event)
{
    listener->removed = listener->once;
    Value argument = object_value(event);
    Value result = is_callable(listener->callback)
                       ? call1(vm, listener->callback, object_value(event->target), argument)
                       : invoke(vm, listener->callback, key_from_ascii(vm, "handleEvent"), &argument, 1);
    if (is_thrown(result))
        job_enqueue(vm, rethrow, PROMISE_REJECTED, take_exception(vm), UNDEFINED, UNDEFINED);
}

void event_target_dispatch(Vm *vm, EventTarget *target, Event *event)
{
    ValueList listening = {};
    for (Listener *listener = next_listener(vm, &target->listeners); listener;
         listener = next_listener(vm, &listener->earlier)) {
        if (string_equals(vm, listener->type, event->type))
            list_push(vm, &listening, internal_value(listener));
    }
    event->target = target;
    event->dispatching = true;
    for (uint32_t left = listening.count; left > 0 && !event->stopped; left--) {
        spend_fuel(vm, FUEL_PER_STEP);
        Listener *listener = as_internal(listening.values[left - 1]);
        if (!is_removed(listener))
            call_listener(vm, listener, event);
    }
    event->dispatching = event->stopped = false;
}

/* What adding and removing share: the type, the callback, and the option `capture`. */
static Listener *listener_from_arguments(Vm *vm, Args args)
{
    if (!require_arguments(vm, args, 2, "\"type\" and \"listener\" arguments"))
        return NULL;
    if (!is_object(arg(args, 1)) && !is_nullish(arg(args, 1))) {
        throw_argument_type(vm, "listener", "an instance of EventListener", arg(args, 1));
        return NULL;
    }
    String *type = to_string(vm, arg(args, 0));
    if (!type)
        return NULL;
    Listener *listener = listener_new(vm, type, arg(args, 1));
    Value options = arg(args, 2);
    listener->capture = to_boolean(options);
    return !is_object(options) || dictionary_flag(vm, options, "capture", &listener->capture) ? listener
                                                                                              : NULL;
}

static Value add_event_listener(Vm *vm, Args args)
{
    EventTarget *target = this_target(vm, args);
    Listener *listener = target ? listener_from_arguments(vm, args) : NULL;
    Value options = is_object(arg(args, 2)) ? arg(args, 2) : UNDEFINED;
    if (!listener || !dictionary_flag(vm, options, "once", &listener->once))
        return THROWN;
    listener->signal = dictionary_member(vm, options, "signal");
    if (is_thrown(listener->signal))
        return THROWN;
    if (listener->signal != UNDEFINED && !is_abort_signal(listener->signal))
        return throw_argument_type(vm, "options.signal", "an instance of AbortSignal", listener->signal);
    if (!is_nullish(listener->callback) && !find_listener(vm, target, listener))
        link_listener(target, listener);
    return UNDEFINED;
}

static Value remove_event_listener(Vm *vm, Args args)
{
    EventTarget *target = this_target(vm, args);
    const Listener *wanted = target ? listener_from_arguments(vm, args) : NULL;
    if (!wanted)
        return THROWN;
    Listener *listener = find_listener(vm, target, wanted);
    if (listener)
        listener->removed = true;
    return UNDEFINED;
}

static Value dispatch_event(Vm *vm, Args args)
{
    EventTarget *target = this_target(vm, args);
    if (!target)
        return THROWN;
    if (!has_brand(arg(args, 0), &event_brand))
        return throw_argument_type(vm, "event", "an instance of Event", arg(args, 0));
    Event *event = (Event *)as_object(arg(args, 0));
    if (event->dispatching)
        return throw_dom_exception(vm, "InvalidStateError", "The event is already being dispatched");
    event->trusted = false;
    event_target_dispatch(vm, target, event);
    return boolean_value(!event->default_prevented);
}

static Value target_construct(Vm *vm, Args args)
{
    return object_or_thrown(
        branded_new(vm, new_target(args), WEB(EVENT_TARGET_PROTOTYPE), &target_brand, sizeof(EventTarget)));
}

static const BuiltinProperty target_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_EVENT_TARGET, PROPERTY_HIDDEN),
    METHOD("addEventListener", add_event_listener, 2),
    METHOD("removeEventListener", remove_event_listener, 2),
    METHOD("dispatchEvent", dispatch_event, 1),
    TO_STRING_TAG("EventTarget"),
};

const BuiltinObject event_target_prototype_builtin = WEB_PROTOTYPE(target_members);

const BuiltinObject event_target_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(EVENT_TARGET, "EventTarget", target_construct, 0),
};
