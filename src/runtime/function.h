/* Function objects: closures over compiled code, and native functions. */
#pragma once

#include "runtime/object.h"

/* A native function's arguments. It may overwrite them, and they stay put while it runs. */
struct Args {
    Value *values;
    uint32_t count;
};

static inline Value arg(Args args, uint32_t index)
{
    return index < args.count ? args.values[index] : UNDEFINED;
}

/* The arguments from `index` on, to be passed along: the result has no receiver or callee. */
static inline Args args_from(Args args, uint32_t index)
{
    uint32_t skipped = MIN(index, args.count);
    return (Args){ args.values + skipped, args.count - skipped };
}

static inline Value this_arg(Args args)
{
    return args.values[-1];
}

/* In a `construct` function, where it takes the place of `this`. */
static inline Value new_target(Args args)
{
    return args.values[-1];
}

typedef Value (*NativeCall)(Vm *vm, Args args);

/* A builtin iterator's `next`, less the result object: gives the value, EMPTY at the end, or THROWN.
 * It must check its receiver. Loops call it directly. */
typedef Value (*NativeStep)(Vm *vm, Value iterator);

/* Every callable object that is not a Closure starts like this. */
typedef struct NativeFunction {
    Object object;
    NativeCall call;
    NativeCall construct; /* if it is a constructor */
    NativeStep step;
    Key name;
    uint16_t arity;
    uint8_t accessor; /* METHOD_GETTER or METHOD_SETTER, which go before the name */
    Value data[];
} NativeFunction;

/* The `data` of a bound function, whose own arguments follow, and of a proxy, which are null once it is
 * revoked. A proxy is laid out as a NativeFunction even if it is not callable. */
enum {
    BOUND_TARGET,
    BOUND_THIS,
    BOUND_COUNT,
    BOUND_ARGUMENTS
};
enum {
    PROXY_TARGET,
    PROXY_HANDLER,
    PROXY_DATA_COUNT
};

static inline NativeFunction *callee(Args args)
{
    return (NativeFunction *)as_object(args.values[-2]);
}

/* CreateBuiltinFunction, with `data_count` EMPTY values for the caller's use. `name` is EMPTY_STRING if it
 * has none. */
NativeFunction *native_function_new(Vm *vm, NativeCall call, Key name, uint16_t arity, uint32_t data_count);

typedef struct Closure {
    Object object;
    Routine *routine;
    Value captures[];
} Closure;

/* The shape of a new closure over code with these CODE_ flags. */
Shape *closure_shape(Vm *vm, unsigned code_flags);

/* SetFunctionName's text for a key. `accessor` is METHOD_GETTER, METHOD_SETTER or 0. */
CHECKED Value function_name_from_key(Vm *vm, Key key, unsigned accessor);

/* A closure's source text. */
Text closure_source(const Closure *closure);

/* Whether this closure's code has begun to run, in any closure over it. */
bool closure_has_run(const Closure *closure);
