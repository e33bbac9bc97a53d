#include "runtime/instructions.h"

#include "runtime/arguments.h"
#include "runtime/globals.h"
#include "runtime/object_storage.h"
#include "runtime/runtime.h"
#include "runtime/typed_array.h"

static bool is_strict(const Vm *vm)
{
    return frame_closure(vm->frame)->routine->flags & CODE_STRICT;
}

Value load_constant(Vm *vm, uint32_t index)
{
    return unit_constant(vm, current_unit(vm), index);
}

Key constant_name(Vm *vm, uint32_t index)
{
    return string_value(unit_string(vm, current_unit(vm), index));
}

Value accumulate_values(Vm *vm, Value left, Value right)
{
    if (!is_string(left))
        return add_values(vm, left, right);
    Value primitive = is_object(right) ? to_primitive(vm, right, HINT_DEFAULT) : right;
    String *text = is_thrown(primitive) ? NULL : to_string(vm, primitive);
    return text ? string_accumulate(vm, left, string_value(text)) : THROWN;
}

/* ---- Elements ---- */

/* The index that a number spells, or -1. */
static int64_t index_of(Value name)
{
    if (is_int(name))
        return as_int(name) >= 0 ? as_int(name) : -1;
    double number = is_number(name) ? as_double(name) : -1;
    return number >= 0 && number <= MAX_ARRAY_INDEX && number == (uint32_t)number ? (int64_t)number : -1;
}

/* The key for an error's message, which must not convert an object. */
static Key key_to_report(Vm *vm, Value name)
{
    return is_object(name) ? key_from_ascii(vm, "#<Object>") : to_key(vm, name);
}

Value get_element(Vm *vm, Value base, Value name)
{
    if (likely(is_string(name) && is_object(base))) {
        Key key = ready_key(name);
        return object_get(vm, as_object(base), key != EMPTY ? key : key_from_string(vm, as_string(name)));
    }
    if (is_int(name) && as_int(name) >= 0 && is_object(base))
        return get_index(vm, as_object(base), as_int(name));
    if (unlikely(is_nullish(base)))
        return throw_nullish_access(vm, base, key_to_report(vm, name), false, current_subject(vm));
    int64_t index = index_of(name);
    if (index >= 0 && is_object(base))
        return get_index(vm, as_object(base), index);
    Key key = to_key(vm, name);
    if (is_thrown(key))
        return THROWN;
    return is_object(base) ? object_get(vm, as_object(base), key) : value_get(vm, base, key);
}

Value get_element_to_update(Vm *vm, Value base, Value name, Value *converted)
{
    if (is_object(name) && !is_nullish(base) && is_thrown(name = to_primitive(vm, name, HINT_STRING)))
        return THROWN;
    if (is_string(name)) {
        /* The store then needn't look up the atom again. */
        Key key = key_from_string(vm, as_string(name));
        name = is_index_key(key) ? integer_value(key_index(key)) : key;
    }
    *converted = name;
    return get_element(vm, base, name);
}

bool set_element(Vm *vm, Value base, Value name, Value value)
{
    int64_t index = index_of(name);
    if (index >= 0 && is_object(base)) {
        if (as_object(base)->cell.kind == KIND_TYPED_ARRAY)
            return typed_array_set(vm, (View *)as_object(base), (size_t)index, value);
        if (array_try_store(vm, as_object(base), index, value))
            return true;
    }
    Key key = is_nullish(base) ? key_to_report(vm, name) : to_key(vm, name);
    return !is_thrown(key) && value_set(vm, base, key, value, is_strict(vm));
}

Value delete_element(Vm *vm, Value base, Value name)
{
    Object *object = to_object(vm, base);
    Key key = object ? to_key(vm, name) : THROWN;
    if (is_thrown(key))
        return THROWN;
    if (is_strict(vm))
        return delete_or_throw(vm, object, key) ? TRUE_VALUE : THROWN;
    return answer_value(object_delete(vm, object, key));
}

Value has_element(Vm *vm, Value name, Value base)
{
    if (!is_object(base)) {
        return throw_type_error(vm, "Cannot use 'in' operator to search for '%s' in %s",
                                describe_key(vm, key_to_report(vm, name)), describe_value(vm, base));
    }
    Key key = to_key(vm, name);
    return is_thrown(key) ? THROWN : answer_value(object_has(vm, as_object(base), key));
}

Value get_super(Vm *vm, Value base, Value name, Value receiver)
{
    if (!is_object(base))
        return get_element(vm, base, name);
    Key key = to_key(vm, name);
    return is_thrown(key) ? THROWN : object_get_for(vm, as_object(base), key, receiver);
}

bool set_super(Vm *vm, Value base, Value name, Value value, Value receiver)
{
    if (!is_object(base))
        return set_element(vm, base, name, value);
    Key key = to_key(vm, name);
    Answer stored =
        is_thrown(key) ? ANSWER_THROWN : object_set_for(vm, as_object(base), key, value, receiver);
    if (stored != ANSWER_NO || !is_strict(vm))
        return stored != ANSWER_THROWN;
    throw_refused_store(vm, receiver, key);
    return false;
}

/* ---- Literals and classes ---- */

bool define_element(Vm *vm, Object *object, Value name, Value value)
{
    Key key = to_key(vm, name);
    return !is_thrown(key) && create_data_property(vm, object, key, value);
}

bool define_method(Vm *vm, Object *object, Value name, Value function, unsigned flags)
{
    Descriptor descriptor =
        data_descriptor(function, flags & METHOD_ENUMERABLE ? PROPERTY_PLAIN : PROPERTY_HIDDEN);
    if (flags & (METHOD_GETTER | METHOD_SETTER)) {
        descriptor.value = EMPTY;
        descriptor.stated = PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE;
        descriptor.attributes &= descriptor.stated;
        *(flags & METHOD_GETTER ? &descriptor.getter : &descriptor.setter) = function;
    }
    Key key = to_key(vm, name);
    return !is_thrown(key) && define_or_throw(vm, object, key, &descriptor);
}

bool name_function(Vm *vm, Object *function, Value name, unsigned flags)
{
    Key key = to_key(vm, name);
    Value text =
        is_thrown(key) ? THROWN : function_name_from_key(vm, key, flags & (METHOD_GETTER | METHOD_SETTER));
    if (is_thrown(text))
        return false;
    object_put(vm, function, ATOM(name), text, PROPERTY_CONFIGURABLE);
    return true;
}

bool copy_properties(Vm *vm, Object *target, Value source, const Value *excluded, uint32_t count)
{
    ValueList keys = {};
    for (uint32_t index = 0; index < count; index++) {
        Key key = to_key(vm, excluded[index]);
        if (is_thrown(key))
            return false;
        list_push(vm, &keys, key);
    }
    return copy_data_properties(vm, target, source, keys.values, count);
}

Value clone_object(Vm *vm, Value source, uint32_t extra)
{
    const Object *original = as_object(source);
    Shape *shape = is_kind(source, KIND_OBJECT) ? original->shape : NULL;
    if (!shape || !shape_is_record(shape) ||
        (shape->cell.flags & (SHAPE_RESTRICTED | SHAPE_NOT_EXTENSIBLE)) ||
        shape->prototype != plain_shape(vm)->prototype) {
        Object *copy = object_new(vm, extra + 4);
        return copy_data_properties(vm, copy, source, NULL, 0) ? object_value(copy) : THROWN;
    }
    Value *from = original->slots;
    Object *copy = NULL;
    if (likely(shape_is_shared(shape))) {
        copy = object_allocate(vm, shape, sizeof(Object), shape->count + MIN(extra, 64U));
    } else {
        copy = object_new(vm, 0);
        object_reshape(vm, copy, shape_copy_unique(vm, shape));
    }
    meter_move(&vm->meter, copy->slots, from, shape->count * sizeof(Value));
    keep_alive(original);
    return object_value(copy);
}

void append_values(Vm *vm, Array *array, const Value *values, uint32_t count)
{
    array_reserve(vm, array, (size_t)array->length + count);
    meter_move(&vm->meter, array->elements + array->length, values, count * sizeof(Value));
    array->length += count;
}

bool append_spread(Vm *vm, Array *array, Value iterable)
{
    Iterator iterator;
    return iterator_open_subject(vm, &iterator, iterable, true) && array_append_rest(vm, array, &iterator);
}

Value clone_array(Vm *vm, Value iterable, uint32_t extra)
{
    const Array *dense = as_dense_array(vm, iterable);
    Array *array = array_new(vm, (dense ? dense->length : 0) + extra);
    return append_spread(vm, array, iterable) ? object_value(array) : THROWN;
}

Value new_regexp(Vm *vm, uint32_t index)
{
    Unit *unit = current_unit(vm);
    const uint32_t *texts = program_at(unit->program, program_constant(unit->program, index)->data);
    String *pattern = unit_string(vm, unit, texts[0]);
    return vm->host->new_regexp(vm, pattern, unit_string(vm, unit, texts[1]), &unit->constants[index]);
}

/* The prototype of the class's instances' prototype: an object, null or THROWN. */
static Value inherited_prototype(Vm *vm, Value heritage)
{
    if (heritage == EMPTY)
        return object_value(intrinsic(vm, INTRINSIC_OBJECT_PROTOTYPE));
    if (heritage == NULL_VALUE)
        return NULL_VALUE;
    if (!is_constructor(heritage))
        return throw_type_error(vm, "Class extends value %s is not a constructor or null",
                                describe_value(vm, heritage));
    Value prototype = object_get(vm, as_object(heritage), ATOM(prototype));
    if (is_object(prototype) || prototype == NULL_VALUE || is_thrown(prototype))
        return prototype;
    return throw_type_error(vm, "Class extends value does not have valid prototype property %s",
                            describe_value(vm, prototype));
}

Value make_class(Vm *vm, Object *constructor, Value heritage)
{
    Value parent = inherited_prototype(vm, heritage);
    if (is_thrown(parent))
        return THROWN;
    Object *prototype = object_new_with_prototype(vm, parent == NULL_VALUE ? NULL : as_object(parent));
    object_add(vm, prototype, ATOM(constructor), object_value(constructor), PROPERTY_HIDDEN);
    if (heritage != EMPTY && heritage != NULL_VALUE)
        storage_set_prototype(vm, constructor, as_object(heritage));
    object_add(vm, constructor, ATOM(prototype), object_value(prototype), 0);
    return object_value(prototype);
}

/* ---- Calls ---- */

Value call_spread(Vm *vm, const Value *base)
{
    if (!is_callable(base[0]))
        return throw_not_callable(vm, base[0], base[1], current_subject(vm));
    return call_function(vm, base[0], base[1], as_array(base[2])->elements, as_array(base[2])->length);
}

Value construct_spread(Vm *vm, const Value *base)
{
    if (!is_constructor(base[0]))
        return throw_not_constructor(vm, base[0], current_subject(vm));
    return construct(vm, base[0], base[1], as_array(base[2])->elements, as_array(base[2])->length);
}

Value throw_needs_new(Vm *vm)
{
    uint32_t name = frame_closure(vm->frame)->routine->code->name;
    const char *text = name == NO_CONSTANT ? "(anonymous)" : describe_key(vm, constant_name(vm, name));
    return throw_type_error(vm, "Class constructor %s cannot be invoked without 'new'", text);
}

/* The arguments, of which some may lie above the frame. The caller restores `top`, once it has allocated. */
static Args cover_arguments(Frame *frame)
{
    Args args = { frame->registers + REGISTER_FIRST_PARAMETER, frame->argument_count };
    frame->top = MAX(frame->top, args.values + args.count);
    return args;
}

Value coerce_this(Vm *vm, Value receiver)
{
    Value *top = vm->frame->top;
    cover_arguments(vm->frame);
    Object *object = is_nullish(receiver) ? intrinsic(vm, INTRINSIC_GLOBAL) : to_object(vm, receiver);
    vm->frame->top = top;
    return object_value(object);
}

Value new_arguments(Vm *vm, bool has_callee)
{
    Frame *frame = vm->frame;
    Value *top = frame->top;
    Value function = has_callee ? frame->registers[REGISTER_CALLEE] : EMPTY;
    Arguments *arguments = arguments_new(vm, cover_arguments(frame), function);
    frame->top = top;
    return object_value(arguments);
}

Value new_rest(Vm *vm, uint32_t first)
{
    Value *top = vm->frame->top;
    Args rest = args_from(cover_arguments(vm->frame), first);
    Array *array = array_from_values(vm, rest.values, rest.count);
    vm->frame->top = top;
    return object_value(array);
}

Value rest_of_arguments(Vm *vm, Value arguments, uint32_t first)
{
    Arguments *all = (Arguments *)as_object(arguments);
    Args rest = args_from((Args){ all->elements, all->count }, first);
    return object_value(array_from_values(vm, rest.values, rest.count));
}

Value derived_result(Vm *vm, Value returned, Value receiver)
{
    if (is_object(returned))
        return returned;
    if (returned != UNDEFINED)
        return throw_type_error(vm, "Derived constructors may only return object or undefined");
    return receiver != EMPTY ? receiver : throw_uninitialized(vm, ATOM(this));
}

/* ---- Exceptions ---- */

Value throw_constant_error(Vm *vm, ErrorType type, uint32_t message)
{
    return throw_value(vm, object_value(error_new(vm, type, constant_name(vm, message))));
}

const Handler *find_handler(Vm *vm, const Frame *frame)
{
    const Routine *routine = frame_closure(frame)->routine;
    const Code *code = routine->code;
    const Handler *handlers = program_at(routine->unit->program, code->handlers);
    uint32_t word = (uint32_t)(frame->pc - 1 - routine->entry);
    spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP + code->handler_count);
    for (uint32_t index = 0; index < code->handler_count; index++) {
        if (word >= handlers[index].start && word < handlers[index].end)
            return &handlers[index];
    }
    return NULL;
}

/* ---- Iteration ---- */

Value iterator_rest(Vm *vm, Iterator *iterator)
{
    Array *array = array_new(vm, 0);
    return array_append_rest(vm, array, iterator) ? object_value(array) : THROWN;
}

bool unpack(Vm *vm, Value *registers, Value iterable, uint32_t count)
{
    Iterator iterator;
    if (!iterator_open_subject(vm, &iterator, iterable, true))
        return false;
    for (uint32_t index = 0; index < count; index++) {
        Value value = iterator_step(vm, &iterator);
        if (is_thrown(value))
            return false;
        registers[index] = value != EMPTY ? value : UNDEFINED;
    }
    return iterator_close(vm, &iterator);
}

bool get_iterator(Vm *vm, Iterator *iterator, Value iterable, bool async)
{
    return async ? get_async_iterator(vm, iterable, &iterator->object, &iterator->next)
                 : iterator_open_object(vm, iterator, iterable, true);
}
