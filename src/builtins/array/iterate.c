/* The iterator of arrays, typed arrays and whatever is like them. */
#include "builtins/array/internal.h"
#include "runtime/typed_array.h"

typedef struct ArrayIterator {
    Object object;
    Object *source; /* NULL once finished */
    int64_t index;
    IterationKind kind;
} ArrayIterator;

Value array_iterator_new(Vm *vm, Object *object, IterationKind kind)
{
    ArrayIterator *iterator =
        NEW_INSTANCE(vm, ArrayIterator, INTRINSIC_ARRAY_ITERATOR_PROTOTYPE, KIND_ARRAY_ITERATOR);
    iterator->source = object;
    iterator->kind = kind;
    return object_value(iterator);
}

static bool current_length(Vm *vm, Object *source, int64_t *length)
{
    if (source->cell.kind == KIND_ARRAY && !source->shape->lazy) {
        *length = ((Array *)source)->length;
        return true;
    }
    if (source->cell.kind != KIND_TYPED_ARRAY)
        return length_of_array_like(vm, source, length);
    *length = (int64_t)view_length((View *)source);
    return *length > 0 || require_in_bounds(vm, (View *)source, "Array Iterator.prototype.next");
}

static Value array_iterator_step(Vm *vm, Value receiver)
{
    if (!is_kind(receiver, KIND_ARRAY_ITERATOR))
        return throw_incompatible_receiver(vm, "Array Iterator.prototype.next", receiver);
    ArrayIterator *iterator = (ArrayIterator *)as_object(receiver);
    Object *source = iterator->source;
    int64_t index = iterator->index, length = 0;
    if (source && !current_length(vm, source, &length))
        return THROWN;
    if (index >= length) {
        iterator->source = NULL;
        return EMPTY;
    }
    iterator->index = index + 1;
    if (iterator->kind == ITERATE_KEYS)
        return integer_value(index);
    Value element = read_element(vm, source, index);
    if (iterator->kind == ITERATE_VALUES || is_thrown(element))
        return element;
    return pair_new(vm, integer_value(index), element);
}

static const BuiltinProperty array_iterator_methods[] = {
    STEPPER(array_iterator_step),
    TO_STRING_TAG("Array Iterator"),
};

const BuiltinObject array_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(array_iterator_methods),
};
