/* The run's clock, as `performance` shows it. */
#include "web/platform.h"

static Value performance_now(Vm *vm, UNUSED Args args)
{
    return number_value(web_elapsed_ms(vm));
}

static Value make_time_origin(Vm *vm)
{
    return number_value(vm->host->now(vm) - web_elapsed_ms(vm));
}

static const BuiltinProperty performance_members[] = {
    METHOD("now", performance_now, 0),
    { NAMED("timeOrigin"), .type = BUILTIN_MADE, .attributes = PROPERTY_ENUMERABLE,
      .make = make_time_origin },
    TO_STRING_TAG("Performance"),
};

const BuiltinObject performance_builtin = WEB_PROTOTYPE(performance_members);
