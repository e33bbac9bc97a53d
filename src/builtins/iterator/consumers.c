/* The methods of Iterator.prototype that use the iterator up. */
#include "builtins/iterator/internal.h"

Value iterator_reduce(Vm *vm, Args args)
{
    Iterator iterator;
    if (!open_with_callback(vm, args, "reduce", &iterator))
        return THROWN;
    Value total = args.count > 1 ? args.values[1] : EMPTY;
    for (int64_t count = 0;; count++) {
        Value value = iterator_step(vm, &iterator);
        if (is_thrown(value))
            return THROWN;
        if (value == EMPTY)
            return total != EMPTY ? total
                                  : throw_type_error(vm, "Reduce of a done iterator with no initial value");
        total =
            total == EMPTY ? value : call3(vm, args.values[0], UNDEFINED, total, value, integer_value(count));
        if (is_thrown(total))
            return iterator_abandon(vm, &iterator);
    }
}

Value iterator_to_array(Vm *vm, Args args)
{
    Iterator iterator;
    if (!this_iterator(vm, args, "toArray", &iterator) || !open_if_valid(vm, &iterator, true))
        return THROWN;
    Array *array = array_new(vm, 0);
    return array_append_rest(vm, array, &iterator) ? object_value(array) : THROWN;
}

Value iterator_for_each(Vm *vm, Args args)
{
    Iterator iterator;
    if (!open_with_callback(vm, args, "forEach", &iterator))
        return THROWN;
    for (int64_t count = 0;; count++) {
        Value value = iterator_step(vm, &iterator);
        if (value == EMPTY)
            return UNDEFINED;
        if (is_thrown(value) || is_thrown(call_or_close(vm, &iterator, args.values[0], value, count)))
            return THROWN;
    }
}

/* The first value for which the callback gives that verdict, EMPTY or THROWN. */
static Value first_with_verdict(Vm *vm, Args args, const char *method, bool wanted)
{
    Iterator iterator;
    if (!open_with_callback(vm, args, method, &iterator))
        return THROWN;
    for (int64_t count = 0;; count++) {
        Value value = iterator_step(vm, &iterator);
        if (value == EMPTY || is_thrown(value))
            return value;
        Value verdict = call_or_close(vm, &iterator, args.values[0], value, count);
        if (is_thrown(verdict))
            return THROWN;
        if (to_boolean(verdict) == wanted)
            return iterator_close(vm, &iterator) ? value : THROWN;
    }
}

Value iterator_some(Vm *vm, Args args)
{
    Value found = first_with_verdict(vm, args, "some", true);
    return is_thrown(found) ? THROWN : boolean_value(found != EMPTY);
}

Value iterator_every(Vm *vm, Args args)
{
    Value found = first_with_verdict(vm, args, "every", false);
    return is_thrown(found) ? THROWN : boolean_value(found == EMPTY);
}

Value iterator_find(Vm *vm, Args args)
{
    Value found = first_with_verdict(vm, args, "find", true);
    return found == EMPTY ? UNDEFINED : found;
}

Value iterator_includes(Vm *vm, Args args)
{
    Value skipped = arg(args, 1) == UNDEFINED ? int_value(0) : args.values[1];
    Iterator iterator;
    if (!this_iterator(vm, args, "includes", &iterator) ||
        !open_if_valid(vm, &iterator,
                       require_whole_number(vm, skipped) && require_count(vm, as_number(skipped))))
        return THROWN;
    for (int64_t count = 0;; count++) {
        Value value = iterator_step(vm, &iterator);
        if (value == EMPTY || is_thrown(value))
            return value == EMPTY ? FALSE_VALUE : THROWN;
        if ((double)count >= as_number(skipped) && same_value_zero(vm, value, arg(args, 0)))
            return iterator_close(vm, &iterator) ? TRUE_VALUE : THROWN;
    }
}
