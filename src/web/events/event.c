/* Event and CustomEvent. */
#include "web/events/events.h"

static Value event_to_plain(Vm *vm, Object *object)
{
    const Event *event = (Event *)object;
    Object *plain = object_new(vm, 2);
    object_add(vm, plain, ATOM(type), string_value(event->type), PROPERTY_PLAIN);
    if (event->detail != EMPTY)
        object_add(vm, plain, key_from_ascii(vm, "detail"), event->detail, PROPERTY_PLAIN);
    return object_value(plain);
}

const Brand event_brand = { .name = "Event", .to_plain = event_to_plain };

static Event *event_new(Vm *vm, Value target, Intrinsic prototype, String *type)
{
    Event *event = branded_new(vm, target, prototype, &event_brand, sizeof(Event));
    if (event) {
        event->type = type;
        event->time_stamp = web_elapsed_ms(vm);
    }
    return event;
}

Event *trusted_event_new(Vm *vm, const char *type)
{
    Event *event = event_new(vm, UNDEFINED, WEB(EVENT_PROTOTYPE), string_from_ascii(vm, type));
    event->trusted = true;
    return event;
}

static Event *event_from_arguments(Vm *vm, Args args, Intrinsic prototype)
{
    String *type = require_arguments(vm, args, 1, "\"type\" argument") ? to_string(vm, arg(args, 0)) : NULL;
    Event *event = type ? event_new(vm, new_target(args), prototype, type) : NULL;
    Value options = arg(args, 1);
    bool read = event && dictionary_flag(vm, options, "bubbles", &event->bubbles) &&
                dictionary_flag(vm, options, "cancelable", &event->cancelable) &&
                dictionary_flag(vm, options, "composed", &event->composed);
    return read ? event : NULL;
}

static Value event_construct(Vm *vm, Args args)
{
    return object_or_thrown(event_from_arguments(vm, args, WEB(EVENT_PROTOTYPE)));
}

static Value custom_event_construct(Vm *vm, Args args)
{
    Event *event = event_from_arguments(vm, args, WEB(CUSTOM_EVENT_PROTOTYPE));
    Value detail = event ? dictionary_member(vm, arg(args, 1), "detail") : THROWN;
    if (is_thrown(detail))
        return THROWN;
    event->detail = detail == UNDEFINED ? NULL_VALUE : detail;
    return object_value(event);
}

#define EVENT_GETTER(name, expression) BRANDED_GETTER(get_##name, Event, &event_brand, expression)
EVENT_GETTER(type, string_value(self->type))
EVENT_GETTER(target, object_or_null(self->target))
EVENT_GETTER(current_target, self->dispatching ? object_value(self->target) : NULL_VALUE)
EVENT_GETTER(phase, int_value(self->dispatching ? 2 : 0))
EVENT_GETTER(bubbles, boolean_value(self->bubbles))
EVENT_GETTER(cancelable, boolean_value(self->cancelable))
EVENT_GETTER(composed, boolean_value(self->composed))
EVENT_GETTER(default_prevented, boolean_value(self->default_prevented))
EVENT_GETTER(is_trusted, boolean_value(self->trusted))
EVENT_GETTER(time_stamp, number_value(self->time_stamp))
EVENT_GETTER(detail, self->detail == EMPTY ? NULL_VALUE : self->detail)

static Value prevent_default(Vm *vm, Args args)
{
    Event *event = branded_receiver(vm, this_arg(args), &event_brand);
    if (event)
        event->default_prevented = event->cancelable;
    return event ? UNDEFINED : THROWN;
}

/* There is no other target that the event could go on to. */
static Value stop_propagation(Vm *vm, Args args)
{
    return branded_receiver(vm, this_arg(args), &event_brand) ? UNDEFINED : THROWN;
}

static Value stop_immediate_propagation(Vm *vm, Args args)
{
    Event *event = branded_receiver(vm, this_arg(args), &event_brand);
    if (event)
        event->stopped = true;
    return event ? UNDEFINED : THROWN;
}

static const BuiltinProperty event_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_EVENT, PROPERTY_HIDDEN),
    GETTER("type", get_type),
    GETTER("target", get_target),
    GETTER("currentTarget", get_current_target),
    GETTER("eventPhase", get_phase),
    GETTER("bubbles", get_bubbles),
    GETTER("cancelable", get_cancelable),
    GETTER("composed", get_composed),
    GETTER("defaultPrevented", get_default_prevented),
    GETTER("isTrusted", get_is_trusted),
    GETTER("timeStamp", get_time_stamp),
    METHOD("preventDefault", prevent_default, 0),
    METHOD("stopPropagation", stop_propagation, 0),
    METHOD("stopImmediatePropagation", stop_immediate_propagation, 0),
    TO_STRING_TAG("Event"),
};

const BuiltinObject event_prototype_builtin = WEB_PROTOTYPE(event_members);

const BuiltinObject event_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(EVENT, "Event", event_construct, 1),
};

static const BuiltinProperty custom_event_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_CUSTOM_EVENT, PROPERTY_HIDDEN),
    GETTER("detail", get_detail),
    TO_STRING_TAG("CustomEvent"),
};

const BuiltinObject custom_event_prototype_builtin = {
    .prototype = WEB(EVENT_PROTOTYPE),
    PROPERTIES(custom_event_members),
};

const BuiltinObject custom_event_builtin = {
    .prototype = WEB(EVENT),
    WEB_CONSTRUCTOR(CUSTOM_EVENT, "CustomEvent", custom_event_construct, 1),
};
