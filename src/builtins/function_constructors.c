/* Function, GeneratorFunction, AsyncFunction and AsyncGeneratorFunction, and the last three's prototypes. */
#include "builtins/object/object.h"
#include "runtime/routine.h"

static bool append_source(Vm *vm, Buffer *source, Value value)
{
    const String *text = to_string(vm, value);
    if (!text)
        return false;
    buffer_append_units(source, string_units(text), SURROGATES_KEPT);
    if (source->length <= STRING_MAX_LENGTH)
        return true;
    throw_string_too_long(vm);
    return false;
}

static Value compile_function(Vm *vm, Args args, const char *keywords)
{
    Buffer source = { .meter = &vm->meter };
    buffer_format(&source, "%s anonymous(", keywords);
    for (uint32_t index = 0; index + 1 < args.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (index > 0)
            buffer_append_byte(&source, ',');
        if (!append_source(vm, &source, args.values[index]))
            return THROWN;
    }
    buffer_append_byte(&source, '\n');
    CompileOptions options = { .goal = COMPILE_FUNCTION, .parameters_end = (uint32_t)source.length };
    buffer_append_text(&source, TEXT(") {\n"));
    if (args.count > 0 && !append_source(vm, &source, args.values[args.count - 1]))
        return THROWN;
    buffer_append_text(&source, TEXT("\n}"));
    options.source = buffer_text(&source);
    Unit *unit = unit_compile(vm, &options, TEXT("eval"), NULL);
    return unit ? call0(vm, object_value(unit_main(vm, unit)), UNDEFINED) : THROWN;
}

/* CreateDynamicFunction for `new`, where a subclass may choose the prototype. */
static Value construct_function(Vm *vm, Args args)
{
    Value maker = new_target(args);
    Value function = callee(args)->call(vm, args);
    Value prototype = is_thrown(function) ? THROWN : object_get(vm, as_object(maker), ATOM(prototype));
    if (is_thrown(prototype) ||
        (is_object(prototype) && !set_prototype_or_throw(vm, as_object(function), as_object(prototype))))
        return THROWN;
    return function;
}

#define FUNCTION_CONSTRUCTOR(table, NAME, text, keywords, parent) \
    static Value table##_call(Vm *vm, Args args)                  \
    {                                                             \
        return compile_function(vm, args, keywords);              \
    }                                                             \
    const BuiltinObject table##_builtin = {                       \
        .prototype = (parent),                                    \
        .name = (text),                                           \
        .arity = 1,                                               \
        .call = table##_call,                                     \
        .construct = construct_function,                          \
        .instance_prototype = INTRINSIC_##NAME##_PROTOTYPE,       \
    }

FUNCTION_CONSTRUCTOR(function, FUNCTION, "Function", "function", INTRINSIC_FUNCTION_PROTOTYPE);
FUNCTION_CONSTRUCTOR(generator_function, GENERATOR_FUNCTION, "GeneratorFunction", "function*",
                     INTRINSIC_FUNCTION);
FUNCTION_CONSTRUCTOR(async_function, ASYNC_FUNCTION, "AsyncFunction", "async function", INTRINSIC_FUNCTION);
FUNCTION_CONSTRUCTOR(async_generator_function, ASYNC_GENERATOR_FUNCTION, "AsyncGeneratorFunction",
                     "async function*", INTRINSIC_FUNCTION);

static const BuiltinProperty generator_function_properties[] = {
    OBJECT_PROPERTY("prototype", INTRINSIC_GENERATOR_PROTOTYPE, PROPERTY_CONFIGURABLE),
    OBJECT_PROPERTY("constructor", INTRINSIC_GENERATOR_FUNCTION, PROPERTY_CONFIGURABLE),
    TO_STRING_TAG("GeneratorFunction"),
};

const BuiltinObject generator_function_prototype_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    PROPERTIES(generator_function_properties),
};

static const BuiltinProperty async_function_properties[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ASYNC_FUNCTION, PROPERTY_CONFIGURABLE),
    TO_STRING_TAG("AsyncFunction"),
};

const BuiltinObject async_function_prototype_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    PROPERTIES(async_function_properties),
};

static const BuiltinProperty async_generator_function_properties[] = {
    OBJECT_PROPERTY("prototype", INTRINSIC_ASYNC_GENERATOR_PROTOTYPE, PROPERTY_CONFIGURABLE),
    OBJECT_PROPERTY("constructor", INTRINSIC_ASYNC_GENERATOR_FUNCTION, PROPERTY_CONFIGURABLE),
    TO_STRING_TAG("AsyncGeneratorFunction"),
};

const BuiltinObject async_generator_function_prototype_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    PROPERTIES(async_generator_function_properties),
};
