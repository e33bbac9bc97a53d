/* Promises as scripts see them: resolving functions, subclasses and `then`. */
#pragma once

#include "runtime/promise.h"

/* A PromiseCapability Record. That of a builtin promise has no functions until a script needs to see them. */
typedef struct Capability {
    Value promise;
    Value resolve, reject; /* EMPTY until then */
    bool resolved;         /* while there are no functions */
} Capability;

/* NewPromiseCapability. */
CHECKED bool capability_new(Vm *vm, Value constructor, Capability *capability);
/* Makes sure that it has its functions. */
void capability_expose(Vm *vm, Capability *capability);
/* Calls `resolve`, or `reject` if the state is PROMISE_REJECTED. */
CHECKED bool capability_settle(Vm *vm, Capability *capability, PromiseState state, Value value);
/* Resolves with `outcome`, or if that is THROWN catches the exception and rejects. Gives the promise. */
CHECKED Value capability_conclude(Vm *vm, Capability *capability, Value outcome);

/* CreateResolvingFunctions: the capability of a promise, with its functions. */
Capability resolving_functions(Vm *vm, Promise *promise);

/* PromiseResolve. */
CHECKED Value promise_cast_to(Vm *vm, Value constructor, Value value);
/* SpeciesConstructor(promise, %Promise%). */
CHECKED Value promise_species(Vm *vm, Object *promise);
/* Promise.prototype.then. */
CHECKED Value promise_then(Vm *vm, Promise *promise, Value on_fulfilled, Value on_rejected);
