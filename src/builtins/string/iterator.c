#include "builtins/string/methods.h"

typedef struct StringIterator {
    Object object;
    String *string;
    uint32_t index;
} StringIterator;

Value string_iterate(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "[Symbol.iterator]");
    if (!string)
        return THROWN;
    StringIterator *iterator =
        NEW_INSTANCE(vm, StringIterator, INTRINSIC_STRING_ITERATOR_PROTOTYPE, KIND_STRING_ITERATOR);
    iterator->string = string;
    return object_value(iterator);
}

/* %StringIteratorPrototype%.next ( ) */
static Value string_iterator_step(Vm *vm, Value receiver)
{
    if (!is_kind(receiver, KIND_STRING_ITERATOR))
        return throw_incompatible_receiver(vm, "String Iterator.prototype.next", receiver);
    StringIterator *iterator = (StringIterator *)as_object(receiver);
    if (iterator->index == iterator->string->length)
        return EMPTY;
    return string_value(
        string_from_code_point(vm, units_next_code_point(string_units(iterator->string), &iterator->index)));
}

static const BuiltinProperty properties[] = {
    STEPPER(string_iterator_step),
    TO_STRING_TAG("String Iterator"),
};

const BuiltinObject string_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(properties),
};
