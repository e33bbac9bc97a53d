/* Function.prototype, and bound functions. */
#include "builtins/function.h"

#include <math.h>

#include "runtime/object_storage.h"
#include "runtime/routine.h"

Value apply_function(Vm *vm, Value function, Value receiver, Value array_like)
{
    ValueList arguments = {};
    if (!list_from_array_like(vm, array_like, &arguments))
        return THROWN;
    return call_function(vm, function, receiver, arguments.values, arguments.count);
}

static Value function_apply(Vm *vm, Args args)
{
    if (!require_callable(vm, this_arg(args)))
        return THROWN;
    if (is_nullish(arg(args, 1)))
        return call0(vm, this_arg(args), arg(args, 0));
    return apply_function(vm, this_arg(args), arg(args, 0), arg(args, 1));
}

static Value function_call(Vm *vm, Args args)
{
    Args rest = args_from(args, 1);
    return call_function(vm, this_arg(args), arg(args, 0), rest.values, rest.count);
}

enum {
    FEW_ARGUMENTS = 8
};

/* The bound arguments and then the call's own, in `room` if they fit there. */
static Args join_arguments(Vm *vm, Args args, Value room[FEW_ARGUMENTS])
{
    const Value *data = callee(args)->data;
    uint32_t bound_count = (uint32_t)as_int(data[BOUND_COUNT]);
    if (bound_count == 0)
        return args;
    uint32_t count = bound_count + args.count;
    Value *values = count <= FEW_ARGUMENTS ? room : vector_new(vm, count)->values;
    meter_move(&vm->meter, values, data + BOUND_ARGUMENTS, bound_count * sizeof(Value));
    meter_move(&vm->meter, values + bound_count, args.values, args.count * sizeof(Value));
    return (Args){ values, count };
}

static Value call_bound(Vm *vm, Args args)
{
    const Value *data = callee(args)->data;
    Value room[FEW_ARGUMENTS];
    Args all = join_arguments(vm, args, room);
    return call_function(vm, data[BOUND_TARGET], data[BOUND_THIS], all.values, all.count);
}

static Value construct_bound(Vm *vm, Args args)
{
    Value target = callee(args)->data[BOUND_TARGET];
    Value room[FEW_ARGUMENTS];
    Args all = join_arguments(vm, args, room);
    return construct(vm, target, new_target(args) == object_value(callee(args)) ? target : new_target(args),
                     all.values, all.count);
}

/* BoundFunctionCreate, with room for `length` and `name`. */
static Object *bound_function_new(Vm *vm, Object *target, Value receiver, Args arguments)
{
    Value prototype = object_get_prototype(vm, target);
    if (is_thrown(prototype))
        return NULL;
    Shape *shape =
        shape_root(vm, KIND_BOUND_FUNCTION, is_object(prototype) ? as_object(prototype) : NULL, NULL, NULL);
    size_t size = sizeof(NativeFunction) + (BOUND_ARGUMENTS + (size_t)arguments.count) * sizeof(Value);
    NativeFunction *bound = object_allocate(vm, shape, size, 2);
    bound->object.cell.flags |= target->cell.flags & (OBJECT_CALLABLE | OBJECT_CONSTRUCTOR);
    bound->call = call_bound;
    bound->construct = is_constructor(object_value(target)) ? construct_bound : NULL;
    bound->name = EMPTY_STRING;
    bound->data[BOUND_TARGET] = object_value(target);
    bound->data[BOUND_THIS] = receiver;
    bound->data[BOUND_COUNT] = int_value((int32_t)arguments.count);
    meter_move(&vm->meter, bound->data + BOUND_ARGUMENTS, arguments.values, arguments.count * sizeof(Value));
    return &bound->object;
}

static Value bound_length(Vm *vm, Object *target, uint32_t bound_count)
{
    Answer has_length = object_has_own(vm, target, ATOM(length));
    if (has_length == ANSWER_THROWN)
        return THROWN;
    Value length = has_length == ANSWER_YES ? object_get(vm, target, ATOM(length)) : UNDEFINED;
    if (is_thrown(length))
        return THROWN;
    double left = is_number(length) ? trunc(as_number(length)) - bound_count : 0;
    return number_value(left > 0 ? left : 0);
}

static Value bound_name(Vm *vm, Object *target)
{
    Value name = object_get(vm, target, ATOM(name));
    if (is_thrown(name))
        return THROWN;
    return string_concat(vm, string_value(string_from_ascii(vm, "bound ")),
                         is_string(name) ? name : EMPTY_STRING);
}

static Value function_bind(Vm *vm, Args args)
{
    if (!is_callable(this_arg(args)))
        return throw_type_error(vm, "Bind must be called on a function");
    Object *target = as_object(this_arg(args));
    Args arguments = args_from(args, 1);
    Object *bound = bound_function_new(vm, target, arg(args, 0), arguments);
    Value length = bound ? bound_length(vm, target, arguments.count) : THROWN;
    Value name = is_thrown(length) ? THROWN : bound_name(vm, target);
    if (is_thrown(name))
        return THROWN;
    object_add(vm, bound, ATOM(length), length, PROPERTY_CONFIGURABLE);
    object_add(vm, bound, ATOM(name), name, PROPERTY_CONFIGURABLE);
    return object_value(bound);
}

/* A host may give its function any name, and only one that could be written here is shown. */
static bool is_plain_name(const String *name)
{
    enum {
        LONGEST_NAME = 100
    };
    if (name->length > LONGEST_NAME)
        return false;
    for (uint32_t index = 0; index < name->length; index++) {
        uint16_t unit = string_at(name, index);
        bool is_digit = digit_value(unit) < 10;
        if (is_digit ? index == 0 : digit_value(unit) == 36 && unit != '_' && unit != '$')
            return false;
    }
    return true;
}

static Value native_source(Vm *vm, const NativeFunction *function)
{
    StringBuilder builder = { .vm = vm };
    builder_append_ascii(&builder, "function ");
    if (is_symbol(function->name) ||
        (is_string(function->name) && is_plain_name(as_string(function->name)))) {
        Value name = function_name_from_key(vm, function->name, function->accessor);
        if (is_thrown(name))
            return THROWN;
        builder_append_string(&builder, flat_string(vm, name));
    }
    builder_append_ascii(&builder, "() { [native code] }");
    return builder_finish(&builder);
}

static Value function_to_string(Vm *vm, Args args)
{
    Value function = this_arg(args);
    if (!is_callable(function))
        return throw_type_error(vm, "Function.prototype.toString requires that 'this' be a Function");
    if (!is_kind(function, KIND_CLOSURE))
        return native_source(vm, (NativeFunction *)as_object(function));
    return string_or_thrown(
        string_from_utf8(vm, closure_source((Closure *)as_object(function)), SURROGATES_KEPT));
}

static Value function_has_instance(Vm *vm, Args args)
{
    return answer_value(ordinary_has_instance(vm, this_arg(args), arg(args, 0)));
}

/* A sloppy `function` has a `caller` and `arguments`, as in browsers, but they never show anything. */
static Value refuse_access(Vm *vm, Args args)
{
    if (is_kind(this_arg(args), KIND_CLOSURE) && (((Closure *)as_object(this_arg(args)))->routine->flags &
                                                  (CODE_STRICT | CODE_CONSTRUCTOR)) == CODE_CONSTRUCTOR)
        return NULL_VALUE;
    return throw_type_error(vm,
                            "'caller', 'callee', and 'arguments' properties may not be accessed on strict "
                            "mode functions or the arguments objects for calls to them");
}

static void freeze_thrower(Vm *vm, Object *thrower)
{
    const Descriptor fixed = { .stated = PROPERTY_CONFIGURABLE };
    ordinary_define(vm, thrower, ATOM(length), &fixed);
    ordinary_define(vm, thrower, ATOM(name), &fixed);
    ordinary_prevent_extensions(vm, thrower);
}

const BuiltinObject throw_type_error_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE, .name = "", .call = refuse_access, .finish = freeze_thrower
};

static Value make_refusing_accessor(Vm *vm)
{
    Value thrower = object_value(intrinsic(vm, INTRINSIC_THROW_TYPE_ERROR));
    return accessor_new(vm, thrower, thrower);
}

static Value do_nothing(UNUSED Vm *vm, UNUSED Args args)
{
    return UNDEFINED;
}

// clang-format off
#define REFUSED(name) \
    { NAMED(name), .type = BUILTIN_MADE, .attributes = PROPERTY_ACCESSOR | PROPERTY_CONFIGURABLE, .make = make_refusing_accessor }
// clang-format on

static const BuiltinProperty methods[] = {
    REFUSED("arguments"),
    REFUSED("caller"),
    OBJECT_PROPERTY("constructor", INTRINSIC_FUNCTION, PROPERTY_HIDDEN),
    METHOD("apply", function_apply, 2),
    METHOD("bind", function_bind, 1),
    METHOD("call", function_call, 1),
    METHOD("toString", function_to_string, 0),
    SYMBOL_METHOD(hasInstance, function_has_instance, 1, 0),
};

const BuiltinObject function_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_FUNCTION,
    PROPERTIES(methods),
    .name = "",
    .call = do_nothing,
};
