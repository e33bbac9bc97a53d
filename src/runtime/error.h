/* Errors. Every throw_ function returns THROWN, and runs no script. */
#pragma once

#include "compiler/code.h"
#include "runtime/object.h"

/* Who made an error. A script can't read or change it. */
typedef enum ErrorOrigin {
    ORIGIN_SCRIPT,
    ORIGIN_HOST,
    ORIGIN_SECURITY,
    ORIGIN_BOUNDARY,
    ORIGIN_CALL_LIMIT,
    ORIGIN_ABORT,
} ErrorOrigin;

/* The everyday mistakes. Should one end the run, advice is worked out from what the error remembers. */
typedef enum Mistake {
    MISTAKE_NONE,
    MISTAKE_NOT_DEFINED,
    MISTAKE_NOT_CALLABLE,
    MISTAKE_NULLISH_ACCESS,
    MISTAKE_NOT_ITERABLE,
} Mistake;

enum {
    DEFAULT_STACK_SITES = 10,
    MAX_STACK_SITES = 200 /* whatever Error.stackTraceLimit says */
};

typedef struct ErrorObject {
    Object object;
    uint8_t origin, mistake;
    uint8_t site_count;
    bool hides_sites; /* Error.stackTraceLimit was 0, so the one site is only for the host's report */
    Value culprit; /* the name that is not defined, the receiver that lacks a method, or the value at fault */
    Value stack;   /* EMPTY until it is read */
    CodeSite *sites; /* where it was made, innermost first */
    /* If an instruction's own operand was at fault: a copy of its frame's registers, some of them garbage. */
    const Value *registers;
} ErrorObject;

/* `message` is a string, or EMPTY for none. */
ErrorObject *error_new(Vm *vm, ErrorType type, Value message);
/* The same for an error that is made outside any script, on behalf of `site`. */
ErrorObject *error_new_at(Vm *vm, ErrorType type, Value message, CodeSite site);
/* An error with no properties. Its stack leaves out the frames up to the call of `above`, if there is one. */
ErrorObject *error_allocate(Vm *vm, Shape *shape, Value above);
Intrinsic error_prototype_of(ErrorType type);

/* Records the present stack in place of the error's own. */
void error_capture(Vm *vm, ErrorObject *error, Value above);

/* Where the script is now. */
CodeSite current_site(Vm *vm);

/* Also records `vm->throw_site`. */
Value throw_value(Vm *vm, Value exception);

/* The message is UTF-8. */
Value throw_error(Vm *vm, ErrorType type, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
#define throw_type_error(vm, ...) throw_error(vm, ERROR_TYPE, __VA_ARGS__)
#define throw_range_error(vm, ...) throw_error(vm, ERROR_RANGE, __VA_ARGS__)
#define throw_syntax_error(vm, ...) throw_error(vm, ERROR_SYNTAX, __VA_ARGS__)
#define throw_reference_error(vm, ...) throw_error(vm, ERROR_REFERENCE, __VA_ARGS__)

/* Short text for a message's %s, as V8 shows a value there, made without running script. */
const char *describe_value(Vm *vm, Value value);
const char *describe_key(Vm *vm, Key key);
/* The name of the object's constructor, or "Object". */
const char *describe_class(Vm *vm, Object *object);
/* A piece of source on one line, less its middle if it is long. */
const char *describe_source(Vm *vm, Text source);

/* "Method Map.prototype.get called on incompatible receiver …". */
Value throw_incompatible_receiver(Vm *vm, const char *method, Value receiver) COLD;

/* These name the value by `subject`, its source text, or describe it if that is empty. */
#define NO_SUBJECT ((Text){})
Value throw_not_callable(Vm *vm, Value value, Value receiver, Text subject) COLD;
Value throw_not_constructor(Vm *vm, Value value, Text subject) COLD;
Value throw_not_iterable(Vm *vm, Value value, Text subject) COLD;
Value throw_not_async_iterable(Vm *vm, Value value, Text subject) COLD;
/* `key` is EMPTY where a pattern is destructured. */
Value throw_nullish_access(Vm *vm, Value value, Key key, bool writing, Text subject) COLD;
Value throw_not_defined(Vm *vm, Key name) COLD;

CHECKED static inline bool require_callable(Vm *vm, Value value)
{
    if (likely(is_callable(value)))
        return true;
    throw_not_callable(vm, value, UNDEFINED, NO_SUBJECT);
    return false;
}
