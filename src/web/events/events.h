/* Event targets, with no tree: an event visits only the target that it is dispatched on. */
#pragma once

#include "web/platform.h"

typedef struct Listener Listener;

typedef struct EventTarget {
    Branded branded;
    Listener *listeners; /* the latest first */
} EventTarget;

typedef struct Event {
    Branded branded;
    String *type;
    Value detail;
    EventTarget *target;
    double time_stamp;
    bool bubbles, cancelable, composed, trusted;
    bool dispatching, stopped, default_prevented;
} Event;

extern const Brand event_brand;

Event *trusted_event_new(Vm *vm, const char *type);

/* Adds a listener that a script can't remove, such as the one behind `onabort`. */
void event_target_listen(Vm *vm, EventTarget *target, const char *type, Value callback);

/* A listener's exception doesn't reach the caller: as in Node, it fails the run afterwards. */
void event_target_dispatch(Vm *vm, EventTarget *target, Event *event);
