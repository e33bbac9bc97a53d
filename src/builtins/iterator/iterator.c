/* Iterator, its prototype, and the wrapper that Iterator.from() puts round a foreign iterator. */
#include "builtins/iterator/internal.h"

static Value iterator_construct(Vm *vm, Args args)
{
    if (new_target(args) == object_value(callee(args)))
        return throw_type_error(vm, "Abstract class Iterator not directly constructable");
    return object_or_thrown(object_from_constructor(vm, new_target(args), INTRINSIC_ITERATOR_PROTOTYPE,
                                                    KIND_OBJECT, sizeof(Object)));
}

/* What an iterable's method gives, or else the value itself; an object either way. */
static Value flattenable_iterator(Vm *vm, Value value)
{
    Value method = get_method(vm, value, SYMBOL(iterator));
    Value iterator = method == UNDEFINED ? value : is_thrown(method) ? THROWN : call0(vm, method, value);
    if (is_thrown(iterator) || is_object(iterator))
        return iterator;
    return throw_type_error(vm, "Result of the Symbol.iterator method is not an object");
}

bool open_flattenable(Vm *vm, Iterator *iterator, Value value, const char *method)
{
    if (!is_object(value)) {
        throw_type_error(vm, "%s called on non-object", method);
        return false;
    }
    if (iterates_by_index(vm, value))
        return iterator_open(vm, iterator, value);
    Value object = flattenable_iterator(vm, value);
    return !is_thrown(object) && iterator_open_direct(vm, iterator, as_object(object));
}

/* ---- Iterator.from() ---- */

typedef struct WrappedIterator {
    Branded branded;
    Value iterator, next;
} WrappedIterator;

static const Brand wrapped_iterator_brand = { .name = "Iterator" };

static Value iterator_from(Vm *vm, Args args)
{
    if (!is_object(arg(args, 0)) && !is_string(arg(args, 0)))
        return throw_type_error(vm, "Iterator.from called on non-object");
    Value iterator = flattenable_iterator(vm, args.values[0]);
    Value next = is_thrown(iterator) ? THROWN : object_get(vm, as_object(iterator), ATOM(next));
    if (is_thrown(next))
        return THROWN;
    Answer inherits = ordinary_has_instance(vm, object_value(intrinsic(vm, INTRINSIC_ITERATOR)), iterator);
    if (inherits != ANSWER_NO)
        return inherits == ANSWER_YES ? iterator : THROWN;
    WrappedIterator *wrapper =
        NEW_INSTANCE(vm, WrappedIterator, INTRINSIC_WRAPPED_ITERATOR_PROTOTYPE, KIND_BRANDED);
    wrapper->branded.brand = &wrapped_iterator_brand;
    wrapper->iterator = iterator;
    wrapper->next = next;
    return object_value(wrapper);
}

static WrappedIterator *this_wrapper(Vm *vm, Args args, const char *method)
{
    if (has_brand(this_arg(args), &wrapped_iterator_brand))
        return (WrappedIterator *)as_object(this_arg(args));
    throw_incompatible_receiver(vm, method, this_arg(args));
    return NULL;
}

static Value wrapper_next(Vm *vm, Args args)
{
    WrappedIterator *wrapper = this_wrapper(vm, args, "%WrapForValidIteratorPrototype%.next");
    return wrapper ? call0(vm, wrapper->next, wrapper->iterator) : THROWN;
}

static Value wrapper_return(Vm *vm, Args args)
{
    WrappedIterator *wrapper = this_wrapper(vm, args, "%WrapForValidIteratorPrototype%.return");
    Value method = wrapper ? get_method(vm, wrapper->iterator, ATOM(return)) : THROWN;
    if (is_thrown(method))
        return THROWN;
    return method == UNDEFINED ? iterator_result_new(vm, UNDEFINED, true)
                               : call0(vm, method, wrapper->iterator);
}

static const BuiltinProperty wrapper_methods[] = {
    METHOD("next", wrapper_next, 0),
    METHOD("return", wrapper_return, 0),
};

const BuiltinObject wrapped_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    PROPERTIES(wrapper_methods),
};

static const BuiltinProperty iterator_statics[] = {
    METHOD("from", iterator_from, 1),
    METHOD("concat", iterator_concat, 0),
    METHOD("zip", iterator_zip, 1),
    METHOD("zipKeyed", iterator_zip_keyed, 1),
};

const BuiltinObject iterator_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    .name = "Iterator",
    .construct = iterator_construct,
    .instance_prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    PROPERTIES(iterator_statics),
};

/* ---- Iterator.prototype ---- */

/* SetterThatIgnoresPrototypeProperties. */
static Value set_on_heir(Vm *vm, Args args, Key key)
{
    if (!is_object(this_arg(args)))
        return throw_type_error(vm, "Cannot set property %s of a non-object", describe_key(vm, key));
    Object *object = as_object(this_arg(args));
    if (object == vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE])
        return throw_type_error(vm, "Cannot assign to read only property '%s' of Iterator.prototype",
                                describe_key(vm, key));
    Answer own = object_has_own(vm, object, key);
    if (own == ANSWER_THROWN)
        return THROWN;
    bool stored = own == ANSWER_YES ? object_set(vm, object, key, arg(args, 0))
                                    : create_data_property(vm, object, key, arg(args, 0));
    return stored ? UNDEFINED : THROWN;
}

static Value get_constructor(Vm *vm, Args args UNUSED)
{
    return object_value(intrinsic(vm, INTRINSIC_ITERATOR));
}

static Value set_constructor(Vm *vm, Args args)
{
    return set_on_heir(vm, args, ATOM(constructor));
}

static Value get_tag(Vm *vm, Args args UNUSED)
{
    return key_from_ascii(vm, "Iterator");
}

static Value set_tag(Vm *vm, Args args)
{
    return set_on_heir(vm, args, SYMBOL(toStringTag));
}

static Value iterator_dispose(Vm *vm, Args args)
{
    Value method = get_method(vm, this_arg(args), ATOM(return));
    if (!is_callable(method))
        return method;
    return is_thrown(call0(vm, method, this_arg(args))) ? THROWN : UNDEFINED;
}

static const BuiltinProperty iterator_methods[] = {
    ACCESSOR("constructor", get_constructor, set_constructor),
    METHOD("reduce", iterator_reduce, 1),
    METHOD("toArray", iterator_to_array, 0),
    METHOD("forEach", iterator_for_each, 1),
    METHOD("some", iterator_some, 1),
    METHOD("every", iterator_every, 1),
    METHOD("find", iterator_find, 1),
    METHOD("includes", iterator_includes, 1),
    METHOD("map", iterator_map, 1),
    METHOD("filter", iterator_filter, 1),
    METHOD("take", iterator_take, 1),
    METHOD("drop", iterator_drop, 1),
    METHOD("flatMap", iterator_flat_map, 1),
    METHOD("chunks", iterator_chunks, 1),
    METHOD("windows", iterator_windows, 1),
    SYMBOL_METHOD(iterator, return_this, 0, PROPERTY_HIDDEN),
    SYMBOL_METHOD(dispose, iterator_dispose, 0, PROPERTY_HIDDEN),
    SYMBOL_ACCESSOR(toStringTag, get_tag, set_tag),
};

const BuiltinObject iterator_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(iterator_methods),
};
