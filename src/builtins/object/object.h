/* What Object shares with Reflect and Proxy. */
#pragma once

#include "runtime/runtime.h"

/* ToPropertyDescriptor. */
CHECKED bool descriptor_from_value(Vm *vm, Value value, Descriptor *descriptor);
/* FromPropertyDescriptor. */
Value descriptor_to_value(Vm *vm, const Descriptor *descriptor);
/* An own property's descriptor as an object, or undefined. */
CHECKED Value describe_own_property(Vm *vm, Object *object, Key key);

/* The array of the strings and symbols that these Keys stand for. */
Value array_from_keys(Vm *vm, const ValueList *keys);

/* The argument of that method as an object, or NULL. */
CHECKED Object *require_object(Vm *vm, Value value, const char *method);
/* Checks that a value is an object or null, and gives NULL for null. */
CHECKED bool to_prototype(Vm *vm, Value value, Object **prototype);
/* [[SetPrototypeOf]], which throws if the object refuses. */
CHECKED bool set_prototype_or_throw(Vm *vm, Object *object, Object *prototype);

/* The methods of members.c. */
Value object_keys(Vm *vm, Args args);
Value object_values(Vm *vm, Args args);
Value object_entries(Vm *vm, Args args);
Value object_assign(Vm *vm, Args args);
Value object_from_entries(Vm *vm, Args args);
Value object_group_by(Vm *vm, Args args);
