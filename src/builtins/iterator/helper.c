/* Iterator helper objects, and the steps that the methods of Iterator.prototype start with. */
#include <math.h>

#include "builtins/iterator/internal.h"

bool this_iterator(Vm *vm, Args args, const char *method, Iterator *iterator)
{
    *iterator = (Iterator){ .object = this_arg(args), .next = UNDEFINED };
    if (is_object(iterator->object))
        return true;
    throw_type_error(vm, "Iterator.prototype.%s called on non-object", method);
    return false;
}

bool open_if_valid(Vm *vm, Iterator *iterator, bool valid)
{
    if (valid)
        return iterator_open_direct(vm, iterator, as_object(iterator->object));
    iterator_abandon(vm, iterator);
    return false;
}

bool open_with_callback(Vm *vm, Args args, const char *method, Iterator *iterator)
{
    return this_iterator(vm, args, method, iterator) &&
           open_if_valid(vm, iterator, require_callable(vm, arg(args, 0)));
}

bool require_count(Vm *vm, double count)
{
    if (count == INFINITY || (count > -1 && count <= (double)MAX_SAFE_INTEGER))
        return true;
    throw_range_error(vm, "%s must be positive, and a safe integer or Infinity",
                      describe_value(vm, number_value(count)));
    return false;
}

bool require_whole_number(Vm *vm, Value value)
{
    if (is_number(value) && trunc(as_number(value)) == as_number(value))
        return true;
    throw_type_error(vm, "%s is not an integer", describe_value(vm, value));
    return false;
}

Value abandon_all(Vm *vm, Iterator *iterators, uint32_t count)
{
    while (count > 0) {
        spend_fuel(vm, FUEL_PER_STEP);
        iterator_abandon(vm, &iterators[--count]);
    }
    return THROWN;
}

bool close_all(Vm *vm, Iterator *iterators, uint32_t count)
{
    while (count > 0) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (!iterator_close(vm, &iterators[--count])) {
            abandon_all(vm, iterators, count);
            return false;
        }
    }
    return true;
}

void *helper_new(Vm *vm, size_t size, Advance advance)
{
    Shape *shape = instance_shape(vm, INTRINSIC_ITERATOR_HELPER_PROTOTYPE, KIND_ITERATOR_HELPER);
    Helper *helper = object_allocate(vm, shape, size, 0);
    helper->advance = advance;
    return helper;
}

static inline Helper *resumable_helper(Vm *vm, Value receiver, const char *method)
{
    if (unlikely(!is_kind(receiver, KIND_ITERATOR_HELPER)))
        throw_incompatible_receiver(vm, method, receiver);
    else if (unlikely(((Helper *)as_object(receiver))->state == HELPER_RUNNING))
        throw_type_error(vm, "Generator is already running");
    else
        return (Helper *)as_object(receiver);
    return NULL;
}

static Value helper_step(Vm *vm, Value receiver)
{
    Helper *helper = resumable_helper(vm, receiver, "Iterator Helper.prototype.next");
    if (!helper || helper->state == HELPER_DONE)
        return helper ? EMPTY : THROWN;
    helper->state = HELPER_RUNNING;
    Value value = helper->advance(vm, helper);
    helper->state = value == EMPTY || is_thrown(value) ? HELPER_DONE : HELPER_SUSPENDED;
    return value;
}

static Value helper_return(Vm *vm, Args args)
{
    Helper *helper = resumable_helper(vm, this_arg(args), "Iterator Helper.prototype.return");
    if (!helper)
        return THROWN;
    if (helper->state != HELPER_DONE) {
        helper->state = helper->state == HELPER_NEW ? HELPER_DONE : HELPER_RUNNING;
        bool closed = close_all(vm, helper->sources, helper->source_count);
        helper->state = HELPER_DONE;
        if (!closed)
            return THROWN;
    }
    return iterator_result_new(vm, UNDEFINED, true);
}

static const BuiltinProperty helper_methods[] = {
    STEPPER(helper_step),
    METHOD("return", helper_return, 0),
    TO_STRING_TAG("Iterator Helper"),
};

const BuiltinObject iterator_helper_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(helper_methods),
};
