#include "runtime/iteration.h"

#include "runtime/routine.h"
#include "runtime/runtime.h"

Value iterator_result_new(Vm *vm, Value value, bool done)
{
    if (unlikely(!vm->iterator_result_shape)) {
        Shape *shape = shape_extend(vm, plain_shape(vm), ATOM(value), PROPERTY_PLAIN);
        vm->iterator_result_shape = shape_extend(vm, shape, ATOM(done), PROPERTY_PLAIN);
    }
    Object *result = object_allocate(vm, vm->iterator_result_shape, sizeof(Object), 2);
    result->slots[0] = value;
    result->slots[1] = boolean_value(done);
    return object_value(result);
}

bool iterator_open_direct(Vm *vm, Iterator *iterator, Object *object)
{
    Value next = object_get(vm, object, ATOM(next));
    if (is_thrown(next))
        return false;
    /* An integer means a walk by index. As a double it is still no function, and fails as it should. */
    *iterator = (Iterator){ object_value(object), is_int(next) ? double_value(as_int(next)) : next };
    return true;
}

bool iterator_open_with(Vm *vm, Iterator *iterator, Value iterable, Value method)
{
    Value object = call0(vm, method, iterable);
    if (is_object(object))
        return iterator_open_direct(vm, iterator, as_object(object));
    if (!is_thrown(object))
        throw_type_error(vm, "Result of the Symbol.iterator method is not an object");
    return false;
}

bool iterator_open_object(Vm *vm, Iterator *iterator, Value iterable, bool is_subject)
{
    Value method = is_nullish(iterable) ? UNDEFINED : value_get(vm, iterable, SYMBOL(iterator));
    if (is_callable(method))
        return iterator_open_with(vm, iterator, iterable, method);
    if (!is_thrown(method))
        throw_not_iterable(vm, iterable, is_subject ? current_subject(vm) : NO_SUBJECT);
    return false;
}

bool iterator_open_subject(Vm *vm, Iterator *iterator, Value iterable, bool is_subject)
{
    if (is_string(iterable) && is_unmodified(vm, GUARD_STRING | GUARD_ITERATORS | GUARD_OBJECT))
        flat_string(vm, iterable);
    else if (!iterates_by_index(vm, iterable))
        return iterator_open_object(vm, iterator, iterable, is_subject);
    *iterator = (Iterator){ iterable, int_value(0) };
    return true;
}

static Value step_by_index(Vm *vm, Iterator *iterator)
{
    uint32_t index = key_index(iterator->next);
    if (is_string(iterator->object)) {
        const String *string = as_string(iterator->object);
        if (index >= string->length)
            return EMPTY;
        uint32_t code_point = units_next_code_point(string_units(string), &index);
        iterator->next = index_key(index);
        return string_value(string_from_code_point(vm, code_point));
    }
    if (!is_object(iterator->object))
        return iterator_step_keys(vm, iterator);
    if (index >= as_array(iterator->object)->length)
        return EMPTY;
    iterator->next = index_key(index + 1);
    return get_index(vm, as_object(iterator->object), index);
}

Value throw_bad_iterator_result(Vm *vm, Value result)
{
    return throw_type_error(vm, "Iterator result %s is not an object", describe_value(vm, result));
}

static Value step_by_protocol(Vm *vm, const Iterator *iterator, bool wants_value)
{
    Value result = call0(vm, iterator->next, iterator->object);
    if (!is_object(result))
        return is_thrown(result) ? THROWN : throw_bad_iterator_result(vm, result);
    Value done = object_get(vm, as_object(result), ATOM(done));
    if (is_thrown(done))
        return THROWN;
    if (to_boolean(done))
        return EMPTY;
    return wants_value ? object_get(vm, as_object(result), ATOM(value)) : UNDEFINED;
}

static ALWAYS_INLINE Value step(Vm *vm, Iterator *iterator, bool wants_value)
{
    Value next = iterator->next;
    if (unlikely(next == EMPTY))
        return EMPTY;
    spend_fuel(vm, 2 * (size_t)FUEL_PER_STEP);
    Value value = THROWN;
    if (is_int(next)) {
        value = step_by_index(vm, iterator);
    } else if (!is_kind(next, KIND_NATIVE_FUNCTION) || !((NativeFunction *)as_object(next))->step) {
        value = step_by_protocol(vm, iterator, wants_value);
    } else if (enter_recursion(vm)) {
        value = ((NativeFunction *)as_object(next))->step(vm, iterator->object);
        leave_recursion(vm);
    }
    if (value == EMPTY || is_thrown(value))
        iterator->next = EMPTY;
    return value;
}

Value iterator_step(Vm *vm, Iterator *iterator)
{
    return step(vm, iterator, true);
}

Answer iterator_skip(Vm *vm, Iterator *iterator)
{
    Value value = step(vm, iterator, false);
    if (is_thrown(value))
        return ANSWER_THROWN;
    return value == EMPTY ? ANSWER_NO : ANSWER_YES;
}

bool iterator_close(Vm *vm, Iterator *iterator)
{
    Value next = iterator->next;
    iterator->next = EMPTY;
    if (next == EMPTY || is_int(next))
        return true;
    Value method = get_method(vm, iterator->object, ATOM(return));
    if (!is_object(method))
        return method == UNDEFINED;
    Value result = call0(vm, method, iterator->object);
    if (!is_object(result) && !is_thrown(result))
        throw_bad_iterator_result(vm, result);
    return is_object(result);
}

Value iterator_abandon(Vm *vm, Iterator *iterator)
{
    CodeSite site = vm->throw_site;
    Value exception = take_exception(vm);
    UNUSED bool closed = iterator_close(vm, iterator);
    vm->exception = exception;
    vm->throw_site = site;
    return THROWN;
}

bool array_append_rest(Vm *vm, Array *array, Iterator *iterator)
{
    const Array *source = is_int(iterator->next) ? as_dense_array(vm, iterator->object) : NULL;
    if (source) {
        uint32_t start = MIN(key_index(iterator->next), source->length);
        array_reserve(vm, array, (size_t)array->length + source->length - start);
        for (uint32_t index = start; index < source->length; index++) {
            spend_fuel(vm, 1);
            array->elements[array->length++] =
                source->elements[index] != EMPTY ? source->elements[index] : UNDEFINED;
        }
        iterator->next = EMPTY;
        return true;
    }
    for (;;) {
        Value value = iterator_step(vm, iterator);
        if (value == EMPTY || is_thrown(value))
            return value == EMPTY;
        array_push(vm, array, value);
    }
}

bool array_append_iterable(Vm *vm, Array *array, Value iterable)
{
    Iterator iterator;
    return iterator_open(vm, &iterator, iterable) && array_append_rest(vm, array, &iterator);
}
