/* Error and its kin.
 *
 * `stack` is an accessor on Error.prototype, so an error pays for the text only if someone reads it.
 */
#include "builtins/object/object.h"
#include "runtime/error_stack.h"

/* `maker` is new.target, or undefined in a call. */
static Object *error_with_message(Vm *vm, ErrorType type, Value maker, Value message)
{
    Shape *shape = shape_from_constructor(vm, maker, error_prototype_of(type), KIND_ERROR);
    if (!shape)
        return NULL;
    Object *error = &error_allocate(vm, shape, maker)->object;
    if (message != UNDEFINED && !is_string(message))
        message = string_or_thrown(to_string(vm, message));
    if (is_thrown(message))
        return NULL;
    if (message != UNDEFINED)
        object_add(vm, error, ATOM(message), message, PROPERTY_HIDDEN);
    return error;
}

/* InstallErrorCause. */
static bool install_cause(Vm *vm, Object *error, Value options)
{
    Answer present = is_object(options) ? object_has(vm, as_object(options), ATOM(cause)) : ANSWER_NO;
    if (present != ANSWER_YES)
        return present == ANSWER_NO;
    Value cause = object_get(vm, as_object(options), ATOM(cause));
    if (is_thrown(cause))
        return false;
    object_add(vm, error, ATOM(cause), cause, PROPERTY_HIDDEN);
    return true;
}

static Value make_error(Vm *vm, ErrorType type, Value maker, Args args)
{
    Object *error = error_with_message(vm, type, maker, arg(args, 0));
    return error && install_cause(vm, error, arg(args, 1)) ? object_value(error) : THROWN;
}

static Value make_aggregate_error(Vm *vm, ErrorType type, Value maker, Args args)
{
    Value error = make_error(vm, type, maker, args_from(args, 1));
    Array *errors = array_new(vm, 0);
    if (is_thrown(error) || !array_append_iterable(vm, errors, arg(args, 0)))
        return THROWN;
    object_add(vm, as_object(error), ATOM(errors), object_value(errors), PROPERTY_HIDDEN);
    return error;
}

static Value make_suppressed_error(Vm *vm, ErrorType type, Value maker, Args args)
{
    Object *error = error_with_message(vm, type, maker, arg(args, 2));
    if (!error)
        return THROWN;
    object_add(vm, error, ATOM(error), arg(args, 0), PROPERTY_HIDDEN);
    object_add(vm, error, ATOM(suppressed), arg(args, 1), PROPERTY_HIDDEN);
    return object_value(error);
}

static Value error_is_error(UNUSED Vm *vm, Args args)
{
    return boolean_value(is_kind(arg(args, 0), KIND_ERROR));
}

static Value define_stack(Vm *vm, Object *object, Value stack)
{
    Descriptor descriptor = data_descriptor(stack, PROPERTY_HIDDEN);
    return define_or_throw(vm, object, ATOM(stack), &descriptor) ? UNDEFINED : THROWN;
}

static Value error_capture_stack_trace(Vm *vm, Args args)
{
    if (!is_object(arg(args, 0)))
        return throw_type_error(vm, "Invalid argument %s", describe_value(vm, arg(args, 0)));
    Object *object = as_object(arg(args, 0));
    Value above = arg(args, 1);
    if (object->cell.kind == KIND_ERROR && shape_find(object->shape, ATOM(stack)) == NOT_FOUND) {
        error_capture(vm, (ErrorObject *)object, above);
        return UNDEFINED;
    }
    Shape *shape = instance_shape(vm, INTRINSIC_ERROR_PROTOTYPE, KIND_ERROR);
    Value stack = stack_text(vm, object, error_allocate(vm, shape, above));
    return is_thrown(stack) ? THROWN : define_stack(vm, object, stack);
}

/* An object that inherits from an error shows that error's stack. */
static Value get_stack(Vm *vm, Args args)
{
    Object *object = is_object(this_arg(args)) ? as_object(this_arg(args)) : NULL;
    while (object && object->cell.kind != KIND_ERROR) {
        spend_fuel(vm, FUEL_PER_STEP);
        object = object->shape->prototype;
    }
    return object ? error_stack(vm, (ErrorObject *)object) : UNDEFINED;
}

static Value set_stack(Vm *vm, Args args)
{
    Object *object = require_object(vm, this_arg(args), "set Error.prototype.stack");
    return object ? define_stack(vm, object, arg(args, 0)) : THROWN;
}

static String *read_text(Vm *vm, Object *error, Key key, const char *fallback)
{
    Value value = object_get(vm, error, key);
    if (is_thrown(value))
        return NULL;
    return value == UNDEFINED ? string_from_ascii(vm, fallback) : to_string(vm, value);
}

static Value error_to_string(Vm *vm, Args args)
{
    if (!is_object(this_arg(args)))
        return throw_incompatible_receiver(vm, "Error.prototype.toString", this_arg(args));
    const String *name = read_text(vm, as_object(this_arg(args)), ATOM(name), "Error");
    const String *message = name ? read_text(vm, as_object(this_arg(args)), ATOM(message), "") : NULL;
    if (!message)
        return THROWN;
    StringBuilder builder = { .vm = vm };
    append_error_title(&builder, name, message);
    return builder_finish(&builder);
}

#define ERROR_FUNCTIONS(table, type, make)             \
    static Value table##_call(Vm *vm, Args args)       \
    {                                                  \
        return make(vm, type, UNDEFINED, args);        \
    }                                                  \
    static Value table##_construct(Vm *vm, Args args)  \
    {                                                  \
        return make(vm, type, new_target(args), args); \
    }

ERROR_FUNCTIONS(error, ERROR_PLAIN, make_error)

static const BuiltinProperty statics[] = {
    METHOD("captureStackTrace", error_capture_stack_trace, 2),
    METHOD("isError", error_is_error, 1),
    VALUE_PROPERTY("stackTraceLimit", INT_TAG | DEFAULT_STACK_SITES, PROPERTY_PLAIN),
};

const BuiltinObject error_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    PROPERTIES(statics),
    .name = "Error",
    .arity = 1,
    .call = error_call,
    .construct = error_construct,
    .instance_prototype = INTRINSIC_ERROR_PROTOTYPE,
};

static const BuiltinProperty methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_ERROR, PROPERTY_HIDDEN),
    STRING_PROPERTY("name", "Error", PROPERTY_HIDDEN),
    STRING_PROPERTY("message", "", PROPERTY_HIDDEN),
    METHOD("toString", error_to_string, 0),
    ACCESSOR("stack", get_stack, set_stack),
};

const BuiltinObject error_prototype_builtin = { .prototype = INTRINSIC_OBJECT_PROTOTYPE,
                                                PROPERTIES(methods) };

#define ERROR_SUBCLASS(table, TYPE, text, length, make)                            \
    ERROR_FUNCTIONS(table, ERROR_##TYPE, make)                                     \
    const BuiltinObject table##_builtin = {                                        \
        .prototype = INTRINSIC_ERROR,                                              \
        .name = (text),                                                            \
        .arity = (length),                                                         \
        .call = table##_call,                                                      \
        .construct = table##_construct,                                            \
        .instance_prototype = INTRINSIC_##TYPE##_ERROR_PROTOTYPE,                  \
    };                                                                             \
    static const BuiltinProperty table##_properties[] = {                          \
        OBJECT_PROPERTY("constructor", INTRINSIC_##TYPE##_ERROR, PROPERTY_HIDDEN), \
        STRING_PROPERTY("name", text, PROPERTY_HIDDEN),                            \
        STRING_PROPERTY("message", "", PROPERTY_HIDDEN),                           \
    };                                                                             \
    const BuiltinObject table##_prototype_builtin = {                              \
        .prototype = INTRINSIC_ERROR_PROTOTYPE,                                    \
        PROPERTIES(table##_properties),                                            \
    }

ERROR_SUBCLASS(eval_error, EVAL, "EvalError", 1, make_error);
ERROR_SUBCLASS(range_error, RANGE, "RangeError", 1, make_error);
ERROR_SUBCLASS(reference_error, REFERENCE, "ReferenceError", 1, make_error);
ERROR_SUBCLASS(syntax_error, SYNTAX, "SyntaxError", 1, make_error);
ERROR_SUBCLASS(type_error, TYPE, "TypeError", 1, make_error);
ERROR_SUBCLASS(uri_error, URI, "URIError", 1, make_error);
ERROR_SUBCLASS(aggregate_error, AGGREGATE, "AggregateError", 2, make_aggregate_error);
ERROR_SUBCLASS(suppressed_error, SUPPRESSED, "SuppressedError", 3, make_suppressed_error);
