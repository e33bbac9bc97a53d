/* Arrays.
 *
 * A dense array keeps its elements in a vector, where EMPTY is a hole and everything from `length` on is
 * EMPTY. `length` may exceed `capacity`: the rest are holes. So `index < capacity && elements[index] !=
 * EMPTY` is all that a read or an overwrite need check, of any array.
 *
 * An array that has too many holes, an element with unusual attributes, a read-only length, or that can't be
 * extended is sparse: its capacity is 0, and its elements are properties in its shape. A lazy array has no
 * capacity either.
 */
#pragma once

#include "runtime/object.h"

enum {
    ARRAY_SPARSE = OBJECT_FLAG_A,
    ARRAY_FIXED_LENGTH = OBJECT_FLAG_B
};

typedef struct Array {
    Object object;
    Value *elements; /* at the end of this cell, or within a Vector */
    uint32_t length, capacity;
} Array;

extern const Exotic array_exotic;

static inline Array *as_array(Value value)
{
    return (Array *)as_object(value);
}

/* The vector of an array whose elements are not in its own cell. After array_drop_front(), the place before
 * the first element holds, as an integer, how many places are vacant; no vector's header looks like one. */
static inline Vector *array_vector(const Array *array)
{
    Value before = array->elements[-1];
    return (Vector *)(array->elements - (is_int(before) ? as_int(before) : 0)) - 1;
}

static inline Shape *array_shape(Vm *vm)
{
    return instance_shape(vm, INTRINSIC_ARRAY_PROTOTYPE, KIND_ARRAY);
}

/* An empty array with room for `capacity` elements. `shape` is an array's, with `slot_count` properties to
 * fill. */
Array *array_new_shaped(Vm *vm, Shape *shape, uint32_t slot_count, uint32_t capacity);
Array *array_new(Vm *vm, uint32_t capacity);
/* CreateArrayFromList. */
Array *array_from_values(Vm *vm, const Value *values, uint32_t count);
/* ArrayCreate: all holes, and a RangeError past 2^32 − 1. Room is made only for a moderate length. */
CHECKED Array *array_create(Vm *vm, Shape *shape, int64_t length);

/* Whether an array's elements can be written, added and removed at will, and a hole is absent from its
 * prototypes too. It says nothing of named properties, such as `constructor`. */
static inline bool array_takes_stores(const Vm *vm, const Array *array)
{
    const Shape *shape = array->object.shape;
    return !(array->object.cell.flags & ARRAY_SPARSE) && !shape->lazy &&
           shape->prototype == vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE] &&
           is_unmodified(vm, GUARD_INDEXED_PROTOTYPE);
}

/* Whether, on top of that, its elements are exactly `elements[0 .. length)`. */
static inline bool array_is_dense(const Vm *vm, const Array *array)
{
    return array->length <= array->capacity && array_takes_stores(vm, array);
}

/* The value as a dense array, or NULL. */
static inline Array *as_dense_array(const Vm *vm, Value value)
{
    return is_kind(value, KIND_ARRAY) && array_is_dense(vm, as_array(value)) ? as_array(value) : NULL;
}

/* The rest of these take an array that is not sparse or lazy, and run no script. */

/* Makes the capacity at least that, with room to grow. */
void array_reserve(Vm *vm, Array *array, size_t capacity);

static inline void array_push(Vm *vm, Array *array, Value value)
{
    if (unlikely(array->length >= array->capacity))
        array_reserve(vm, array, (size_t)array->length + 1);
    array->elements[array->length++] = value;
}

/* Lowers the length. */
void array_truncate(Vm *vm, Array *array, uint32_t length);
/* Removes the first `count` elements, at least one and at most `capacity`, without moving the others. */
void array_drop_front(Vm *vm, Array *array, uint32_t count);
/* Puts `count` holes before the elements of a dense array that has some, and keeps room there for more. */
void array_grow_front(Vm *vm, Array *array, uint32_t count);

/* Stores an element if `object` is an array that can take it in its vector, and says whether it did. */
bool array_try_store(Vm *vm, Object *object, int64_t index, Value value);

/* IsArray, which sees through proxies. */
CHECKED Answer is_array(Vm *vm, Value value);

/* Get, Set and CreateDataPropertyOrThrow on any object, at any index up to 2^53. */
CHECKED Value get_index_slowly(Vm *vm, Object *object, int64_t index);
CHECKED bool set_index(Vm *vm, Object *object, int64_t index, Value value);
CHECKED bool create_index(Vm *vm, Object *object, int64_t index, Value value);

/* An array's own dense element, or EMPTY, which settles nothing. */
static inline Value dense_element(const Object *object, int64_t index)
{
    const Array *array = (const Array *)object;
    return object->cell.kind == KIND_ARRAY && (uint64_t)index < array->capacity ? array->elements[index]
                                                                                : EMPTY;
}

CHECKED static inline Value get_index(Vm *vm, Object *object, int64_t index)
{
    Value element = dense_element(object, index);
    return likely(element != EMPTY) ? element : get_index_slowly(vm, object, index);
}
