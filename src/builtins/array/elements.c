/* The steps that Array's methods are made of, on any object. */
#include "builtins/array/internal.h"
#include "runtime/typed_array.h"

Object *receiver_object(Vm *vm, Value receiver, const char *method)
{
    if (!is_nullish(receiver))
        return is_object(receiver) ? as_object(receiver) : to_object(vm, receiver);
    throw_type_error(vm, "Array.prototype.%s called on null or undefined", method);
    return NULL;
}

bool open_array_slowly(Vm *vm, Value receiver, const char *method, Sequence *sequence)
{
    *sequence = (Sequence){ .object = receiver_object(vm, receiver, method) };
    return sequence->object && length_of_array_like(vm, sequence->object, &sequence->length);
}

/* Whether an index that is no dense element of the object is known to be absent. */
static bool lacks_other_indices(const Vm *vm, const Object *object, int64_t index)
{
    if (index > MAX_ARRAY_INDEX)
        return false;
    const Shape *shape = object->shape;
    if (object->cell.kind != KIND_OBJECT)
        return has_plain_elements(vm, object);
    return !(shape->cell.flags & SHAPE_HAS_INDICES) && !shape->lazy && !shape->exotic &&
           shape->prototype == vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE] && is_unmodified(vm, GUARD_OBJECT);
}

Value read_element_slowly(Vm *vm, Object *object, int64_t index)
{
    if (object->cell.kind == KIND_TYPED_ARRAY)
        return typed_array_get(vm, (View *)object, (size_t)index);
    if (lacks_other_indices(vm, object, index))
        return UNDEFINED;
    spend_fuel(vm, 4 * FUEL_PER_STEP);
    return get_index_slowly(vm, object, index);
}

Value read_present_slowly(Vm *vm, Object *object, int64_t index)
{
    if (object->cell.kind == KIND_TYPED_ARRAY) {
        Value element = typed_array_get(vm, (View *)object, (size_t)index);
        return element == UNDEFINED ? EMPTY : element;
    }
    if (lacks_other_indices(vm, object, index))
        return EMPTY;
    spend_fuel(vm, 4 * FUEL_PER_STEP);
    Key key = key_from_integer(vm, index);
    Answer present = object_has(vm, object, key);
    if (present != ANSWER_YES)
        return present == ANSWER_NO ? EMPTY : THROWN;
    return object_get(vm, object, key);
}

bool set_length(Vm *vm, Object *object, int64_t length)
{
    if (has_plain_elements(vm, object) && ((Array *)object)->length == length)
        return true;
    return object_set(vm, object, ATOM(length), integer_value(length));
}

bool delete_index(Vm *vm, Object *object, int64_t index)
{
    spend_fuel(vm, 4 * FUEL_PER_STEP);
    return delete_or_throw(vm, object, key_from_integer(vm, index));
}

bool require_safe_length(Vm *vm, int64_t length)
{
    if (length <= MAX_SAFE_INTEGER)
        return true;
    throw_type_error(vm, "Invalid array length");
    return false;
}

bool to_absolute_index(Vm *vm, Value value, int64_t length, int64_t *index)
{
    double relative;
    if (is_int(value))
        relative = as_int(value);
    else if (!to_integer_or_infinity(vm, value, &relative))
        return false;
    double absolute = relative < 0 ? relative + (double)length : relative;
    *index = absolute < 0 ? -1 : (int64_t)MIN(absolute, (double)MAX_SAFE_INTEGER);
    return true;
}

/* The constructor of an array's species, or undefined for the default. */
static Value species_of(Vm *vm, Object *original)
{
    Answer array = is_array(vm, object_value(original));
    if (array != ANSWER_YES)
        return array == ANSWER_NO ? UNDEFINED : THROWN;
    Value constructor = object_get(vm, original, ATOM(constructor));
    if (is_object(constructor)) {
        constructor = object_get(vm, as_object(constructor), SYMBOL(species));
        if (constructor == NULL_VALUE)
            return UNDEFINED;
    }
    if (constructor == UNDEFINED || is_thrown(constructor) || is_constructor(constructor))
        return constructor;
    return throw_type_error(vm, "object.constructor[Symbol.species] is not a constructor");
}

Object *species_create(Vm *vm, Object *original, int64_t length)
{
    Value constructor = has_plain_species(vm, original) ? UNDEFINED : species_of(vm, original);
    return is_thrown(constructor) ? NULL : array_from_constructor(vm, constructor, length);
}

Object *array_from_constructor(Vm *vm, Value constructor, int64_t length)
{
    if (!is_constructor(constructor) || as_object(constructor) == vm->intrinsics[INTRINSIC_ARRAY])
        return (Object *)array_create(vm, array_shape(vm), MAX(length, 0));
    Value argument = integer_value(length);
    Value result = construct(vm, constructor, constructor, &argument, length >= 0);
    return is_thrown(result) ? NULL : as_object(result);
}

/* Copies dense elements in one move, where the holes among them would overwrite nothing. */
static bool append_densely(Vm *vm, Object *target, int64_t to, Object *source, int64_t from, int64_t count)
{
    Array *array = (Array *)target, *original = as_dense_array(vm, object_value(source));
    if (!original || from + count > original->length || !has_plain_elements(vm, target) ||
        array->length != to || to + count > UINT32_MAX || original->elements[from + count - 1] == EMPTY)
        return false;
    array_reserve(vm, array, (size_t)(to + count));
    meter_move(&vm->meter, array->elements + to, original->elements + from, (size_t)count * sizeof(Value));
    array->length = (uint32_t)(to + count);
    return true;
}

bool copy_elements(Vm *vm, Object *target, int64_t to, Object *source, int64_t from, int64_t count)
{
    if (count == 0 || append_densely(vm, target, to, source, from, count))
        return true;
    for (int64_t offset = 0; offset < count; offset++) {
        Value element = read_present(vm, source, from + offset);
        if (is_thrown(element) || (element != EMPTY && !put_element(vm, target, to + offset, element)))
            return false;
    }
    return true;
}

bool read_slice(Vm *vm, Args args, int64_t length, int64_t *start, int64_t *count)
{
    int64_t end;
    if (!to_relative_index(vm, arg(args, 0), length, 0, start) ||
        !to_relative_index(vm, arg(args, 1), length, length, &end))
        return false;
    *count = MAX(end - *start, 0);
    return true;
}

bool read_splice(Vm *vm, int64_t length, Args args, Splice *splice)
{
    splice->items = args_from(args, 2);
    if (!to_relative_index(vm, arg(args, 0), length, 0, &splice->start))
        return false;
    int64_t available = length - splice->start;
    splice->removed = args.count == 1 ? available : 0;
    if (args.count >= 2 && !to_length(vm, args.values[1], &splice->removed))
        return false;
    splice->removed = MIN(splice->removed, available);
    return require_safe_length(vm, length - splice->removed + splice->items.count);
}
