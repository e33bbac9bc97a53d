/* The Array constructor and its own methods. */
#include "builtins/array/internal.h"

static Value array_of_shape(Vm *vm, Shape *shape, Args args)
{
    if (args.count == 1 && is_number(args.values[0])) {
        double length = as_number(args.values[0]);
        if (!(length >= 0 && length <= UINT32_MAX) || length != (uint32_t)length)
            return throw_range_error(vm, "Invalid array length");
        return object_or_thrown(array_create(vm, shape, (int64_t)length));
    }
    Array *array = array_new_shaped(vm, shape, 0, args.count);
    meter_move(&vm->meter, array->elements, args.values, args.count * sizeof(Value));
    array->length = args.count;
    return object_value(array);
}

static Value array_call(Vm *vm, Args args)
{
    return array_of_shape(vm, array_shape(vm), args);
}

static Value array_construct(Vm *vm, Args args)
{
    Shape *shape = shape_from_constructor(vm, new_target(args), INTRINSIC_ARRAY_PROTOTYPE, KIND_ARRAY);
    return shape ? array_of_shape(vm, shape, args) : THROWN;
}

static Value array_is_array(Vm *vm, Args args)
{
    return answer_value(is_array(vm, arg(args, 0)));
}

static Value array_of(Vm *vm, Args args)
{
    Object *result = array_from_constructor(vm, this_arg(args), args.count);
    if (!result)
        return THROWN;
    for (uint32_t index = 0; index < args.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!put_element(vm, result, index, args.values[index]))
            return THROWN;
    }
    return set_length(vm, result, args.count) ? object_value(result) : THROWN;
}

/* `args` are from()'s. */
static inline bool put_mapped(Vm *vm, Object *result, int64_t index, Value item, Args args)
{
    if (arg(args, 1) != UNDEFINED)
        item = call2(vm, args.values[1], arg(args, 2), item, integer_value(index));
    return !is_thrown(item) && put_element(vm, result, index, item);
}

static Value from_iterator(Vm *vm, Object *result, Iterator *iterator, Args args)
{
    for (int64_t index = 0;; index++) {
        Value item = iterator_step_quickly(vm, iterator);
        if (is_thrown(item))
            return THROWN;
        if (item == EMPTY)
            return set_length(vm, result, index) ? object_value(result) : THROWN;
        if (!put_mapped(vm, result, index, item, args))
            return iterator_abandon(vm, iterator);
    }
}

static Value from_array_like(Vm *vm, Args args)
{
    Object *source = to_object(vm, arg(args, 0));
    int64_t length;
    if (!source || !length_of_array_like(vm, source, &length))
        return THROWN;
    Object *result = array_from_constructor(vm, this_arg(args), length);
    if (!result)
        return THROWN;
    for (int64_t index = 0; index < length; index++) {
        Value item = read_element(vm, source, index);
        if (is_thrown(item) || !put_mapped(vm, result, index, item, args))
            return THROWN;
    }
    return set_length(vm, result, length) ? object_value(result) : THROWN;
}

static Value array_from(Vm *vm, Args args)
{
    Value items = arg(args, 0);
    bool maps = arg(args, 1) != UNDEFINED;
    if (maps && !require_callable(vm, args.values[1]))
        return THROWN;
    if (is_nullish(items))
        return throw_not_iterable(vm, items, NO_SUBJECT);
    if (!maps && this_arg(args) == object_value(vm->intrinsics[INTRINSIC_ARRAY]) &&
        iterates_by_index(vm, items) && as_dense_array(vm, items)) {
        Array *copy = array_new(vm, as_array(items)->length);
        return append_range(vm, copy, as_object(items), 0, as_array(items)->length) ? object_value(copy)
                                                                                    : THROWN;
    }
    Iterator iterator;
    if (this_arg(args) == object_value(vm->intrinsics[INTRINSIC_ARRAY]) && iterates_by_index(vm, items)) {
        Array *result = array_new(vm, MIN(as_array(items)->length, as_array(items)->capacity));
        return iterator_open(vm, &iterator, items) ? from_iterator(vm, &result->object, &iterator, args)
                                                   : THROWN;
    }
    Value method = get_method(vm, items, SYMBOL(iterator));
    if (is_thrown(method))
        return THROWN;
    if (method == UNDEFINED)
        return from_array_like(vm, args);
    Object *result = array_from_constructor(vm, this_arg(args), -1);
    if (!result || !iterator_open_with(vm, &iterator, items, method))
        return THROWN;
    return from_iterator(vm, result, &iterator, args);
}

static const BuiltinProperty array_statics[] = {
    METHOD("isArray", array_is_array, 1),
    METHOD("from", array_from, 1),
    METHOD("fromAsync", array_from_async, 1),
    METHOD("of", array_of, 0),
    SPECIES,
};

const BuiltinObject array_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .guards = GUARD_ARRAY,
    .name = "Array",
    .arity = 1,
    .call = array_call,
    .construct = array_construct,
    .instance_prototype = INTRINSIC_ARRAY_PROTOTYPE,
    PROPERTIES(array_statics),
};
