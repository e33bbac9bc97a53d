/* What the files of Array share. */
#pragma once

#include "builtins/array/sequence.h"

CHECKED bool open_array_slowly(Vm *vm, Value receiver, const char *method, Sequence *sequence);

/* ToObject and LengthOfArrayLike of the receiver. */
CHECKED static inline bool open_array(Vm *vm, Args args, const char *method, Sequence *sequence)
{
    Value receiver = this_arg(args);
    if (unlikely(!is_kind(receiver, KIND_ARRAY) || as_object(receiver)->shape->lazy))
        return open_array_slowly(vm, receiver, method, sequence);
    *sequence = (Sequence){ .object = as_object(receiver), .length = as_array(receiver)->length };
    return true;
}

/* ToObject of the receiver. */
CHECKED Object *receiver_object(Vm *vm, Value receiver, const char *method);

/* The sequence as a dense array, if it is one and still has its length; else NULL. */
static inline Array *still_dense(const Vm *vm, const Sequence *sequence)
{
    Array *array = as_dense_array(vm, object_value(sequence->object));
    return array && array->length == sequence->length ? array : NULL;
}

/* Whether the object is an array that is dense but for having no room yet for its last holes. */
static inline bool has_plain_elements(const Vm *vm, const Object *object)
{
    return object->cell.kind == KIND_ARRAY && array_takes_stores(vm, (const Array *)object);
}

/* Whether the object is an array whose species is Array, and no script could see that being asked. */
static inline bool has_plain_species(const Vm *vm, const Object *object)
{
    const Shape *shape = object->shape;
    if (likely(shape == vm->instance_shapes[INTRINSIC_ARRAY_PROTOTYPE]))
        return is_unmodified(vm, GUARD_ARRAY);
    /* Such as the result of a match. */
    return has_plain_elements(vm, object) && !(shape->cell.flags & SHAPE_IRREGULAR) &&
           shape_find(shape, ATOM(constructor)) == NOT_FOUND && is_unmodified(vm, GUARD_ARRAY);
}

/* CreateDataPropertyOrThrow. */
CHECKED static inline bool put_element(Vm *vm, Object *target, int64_t index, Value value)
{
    Array *array = (Array *)target;
    if (unlikely(target->cell.kind != KIND_ARRAY || index >= array->capacity))
        return create_index(vm, target, index, value);
    array->elements[index] = value;
    if (index >= array->length)
        array->length = (uint32_t)index + 1;
    return true;
}

CHECKED bool set_length(Vm *vm, Object *object, int64_t length);
CHECKED bool delete_index(Vm *vm, Object *object, int64_t index);
/* Throws a TypeError past 2^53 − 1. */
CHECKED bool require_safe_length(Vm *vm, int64_t length);
/* ArraySpeciesCreate. */
CHECKED Object *species_create(Vm *vm, Object *original, int64_t length);
/* Puts `count` elements of `source`, holes kept, in `target`. */
CHECKED bool copy_elements(Vm *vm, Object *target, int64_t to, Object *source, int64_t from, int64_t count);
/* The array that slice() and splice() return. */
CHECKED Object *slice_into_species(Vm *vm, const Sequence *sequence, int64_t start, int64_t count);

/* The result of from(), of() and fromAsync(): made by `constructor` if it is one, which is given `length`
 * unless that is negative. */
CHECKED Object *array_from_constructor(Vm *vm, Value constructor, int64_t length);

/* An empty array that is about to be given `length` elements, or a RangeError. */
CHECKED Array *array_to_fill(Vm *vm, int64_t length);
/* Appends elements, with undefined for a hole, to an array that no script has seen. */
CHECKED bool append_range(Vm *vm, Array *result, Object *source, int64_t start, int64_t end);

/* The first two arguments of splice() and toSpliced(), and the rest. */
typedef struct Splice {
    int64_t start, removed;
    Args items;
} Splice;
CHECKED bool read_splice(Vm *vm, int64_t length, Args args, Splice *splice);

Value array_push_items(Vm *vm, Args args);
Value array_pop(Vm *vm, Args args);
Value array_shift(Vm *vm, Args args);
Value array_unshift(Vm *vm, Args args);
Value array_splice(Vm *vm, Args args);
Value array_reverse(Vm *vm, Args args);
Value array_fill(Vm *vm, Args args);
Value array_copy_within(Vm *vm, Args args);
Value array_sort(Vm *vm, Args args);

Value array_concat(Vm *vm, Args args);
Value array_slice(Vm *vm, Args args);
Value array_map(Vm *vm, Args args);
Value array_filter(Vm *vm, Args args);
Value array_flat(Vm *vm, Args args);
Value array_flat_map(Vm *vm, Args args);
Value array_to_reversed(Vm *vm, Args args);
Value array_to_sorted(Vm *vm, Args args);
Value array_to_spliced(Vm *vm, Args args);
Value array_with(Vm *vm, Args args);

Value array_from_async(Vm *vm, Args args);
