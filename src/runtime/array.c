/* An array's elements, and the Array exotic object. */
#include "runtime/arguments.h"
#include "runtime/object_storage.h"
#include "runtime/runtime.h"
#include "runtime/typed_array.h"

enum {
    MOST_INLINE_ELEMENTS = 32,
    /* A store this far past the capacity, or a quarter of it if that is more, still keeps an array dense. */
    TOLERATED_GAP = 1024,
    /* Room for a length is made at once up to here. Past it, the array grows as it is filled. */
    MOST_PREALLOCATED = 1 << 22,
    MOST_DENSE_ELEMENTS = 1 << 30,
};

static bool is_sparse(const Array *array)
{
    return array->object.cell.flags & ARRAY_SPARSE;
}

static void set_capacity(Vm *vm, Array *array, size_t capacity)
{
    if (capacity > MOST_DENSE_ELEMENTS)
        vm_stop(vm, STOP_MEMORY);
    Vector *vector = vector_new(vm, capacity);
    meter_move(&vm->meter, vector->values, array->elements,
               MIN(array->length, array->capacity) * sizeof(Value));
    array->elements = vector->values;
    array->capacity = (uint32_t)capacity;
}

Array *array_new_shaped(Vm *vm, Shape *shape, uint32_t slot_count, uint32_t capacity)
{
    uint32_t inline_count = capacity <= MOST_INLINE_ELEMENTS ? capacity : 0;
    Array *array = object_allocate(vm, shape, sizeof(Array) + inline_count * sizeof(Value), slot_count);
    array->elements = (Value *)(array + 1);
    array->capacity = inline_count;
    if (inline_count != capacity)
        set_capacity(vm, array, capacity);
    return array;
}

Array *array_new(Vm *vm, uint32_t capacity)
{
    return array_new_shaped(vm, array_shape(vm), 0, capacity);
}

Array *array_from_values(Vm *vm, const Value *values, uint32_t count)
{
    Array *array = array_new(vm, count);
    if (count <= 4) {
        for (uint32_t index = 0; index < count; index++)
            array->elements[index] = values[index];
    } else {
        meter_move(&vm->meter, array->elements, values, count * sizeof(Value));
    }
    array->length = count;
    return array;
}

Array *array_create(Vm *vm, Shape *shape, int64_t length)
{
    if (length > UINT32_MAX) {
        throw_range_error(vm, "Invalid array length");
        return NULL;
    }
    bool moderate = length <= MOST_PREALLOCATED && (size_t)length * sizeof(Value) <= vm->heap.cap / 4;
    Array *array = array_new_shaped(vm, shape, 0, moderate ? (uint32_t)length : 0);
    array->length = (uint32_t)length;
    return array;
}

void array_reserve(Vm *vm, Array *array, size_t capacity)
{
    if (capacity <= array->capacity)
        return;
    size_t old = array->capacity;
    size_t grown = old < 4096 ? old * 2 + 4 : old + old / 2;
    set_capacity(vm, array, MAX(capacity, MIN(grown, (size_t)MOST_DENSE_ELEMENTS)));
}

void array_truncate(Vm *vm, Array *array, uint32_t length)
{
    uint32_t used = MIN(array->length, array->capacity);
    if (length < used)
        meter_fill(&vm->meter, array->elements + length, 0, (used - length) * sizeof(Value));
    array->length = length;
    if (array->capacity > TOLERATED_GAP && length < array->capacity / 8)
        set_capacity(vm, array, (size_t)length * 2);
}

/* In the array's own cell, the word before the elements is `length` and `capacity`, which is no integer. */
static uint32_t vacant_places(const Array *array)
{
    return is_int(array->elements[-1]) ? (uint32_t)as_int(array->elements[-1]) : 0;
}

void array_grow_front(Vm *vm, Array *array, uint32_t count)
{
    uint32_t vacant = vacant_places(array);
    if (vacant < count) {
        size_t room = (size_t)count + array->length / 2;
        /* A queue that is emptied from the back leaves ever more room there, which is not carried along. */
        size_t kept = MIN((size_t)array->capacity, (size_t)array->length + array->length / 2);
        if (room + kept > MOST_DENSE_ELEMENTS)
            vm_stop(vm, STOP_MEMORY);
        vacant = (uint32_t)room;
        Vector *vector = vector_new(vm, room + kept);
        meter_move(&vm->meter, vector->values + vacant, array->elements, array->length * sizeof(Value));
        array->elements = vector->values + vacant;
        array->capacity = (uint32_t)kept;
    }
    array->elements -= count;
    array->capacity += count;
    array->length += count;
    if (vacant > count)
        array->elements[-1] = int_value((int32_t)(vacant - count));
    /* Earlier counts of vacant places may lie among the new elements. */
    meter_fill(&vm->meter, array->elements, 0, count * sizeof(Value));
}

void array_drop_front(Vm *vm, Array *array, uint32_t count)
{
    Value *elements = array->elements;
    uint32_t vacant = vacant_places(array);
    meter_fill(&vm->meter, elements, 0, count * sizeof(Value));
    elements[count - 1] = int_value((int32_t)(vacant + count));
    array->elements += count;
    array->capacity -= count;
    array->length -= count;
}

static void make_sparse(Vm *vm, Array *array)
{
    object_materialize(vm, &array->object);
    if (is_sparse(array))
        return;
    /* So that no fast path takes it for a plain array by its shape. */
    storage_own_shape(vm, &array->object);
    for (uint32_t index = 0; index < MIN(array->length, array->capacity); index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (array->elements[index] != EMPTY)
            object_add(vm, &array->object, index_key(index), array->elements[index], PROPERTY_PLAIN);
    }
    array->object.cell.flags |= ARRAY_SPARSE;
    array->capacity = 0;
    array->elements = NULL;
}

/* Whether an array would be nearly all holes if it grew to hold `index`. Growth is rare enough to pay for the
 * count. */
static bool would_be_hollow(Vm *vm, const Array *array, uint32_t index)
{
    if (index - array->capacity > MAX((uint32_t)TOLERATED_GAP, array->capacity / 4))
        return true;
    if (index < 16 * TOLERATED_GAP || index <= array->length)
        return false;
    uint32_t present = 0;
    for (uint32_t place = 0; place < array->capacity; place++) {
        spend_fuel(vm, 1);
        present += array->elements[place] != EMPTY;
    }
    return present < index / 16;
}

/* Stores a plain element in an array that is not sparse, unless that would leave too many holes. */
static bool store_dense(Vm *vm, Array *array, uint32_t index, Value value)
{
    if (index >= array->capacity) {
        if (would_be_hollow(vm, array, index))
            return false;
        array_reserve(vm, array, (size_t)index + 1);
    }
    array->elements[index] = value;
    array->length = MAX(array->length, index + 1);
    return true;
}

/* An array that was filled out of order returns to a vector once a quarter of it is there. This is tried only
 * when the count reaches a power of two, which pays for the walk. */
static void try_to_make_dense(Vm *vm, Array *array)
{
    Object *object = &array->object;
    const Shape *shape = object->shape;
    uint32_t count = shape->count;
    if (count < 64 || (count & (count - 1)) || count < array->length / 4 || shape->builtin ||
        (object->cell.flags & ARRAY_FIXED_LENGTH) ||
        (shape->cell.flags & (SHAPE_IRREGULAR | SHAPE_RESTRICTED | SHAPE_NOT_EXTENSIBLE)))
        return;
    Vector *vector = vector_new(vm, array->length);
    for (uint32_t slot = 0; slot < count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = shape_key(shape, slot);
        if (is_index_key(key))
            vector->values[key_index(key)] = object->slots[slot];
        else if (key != EMPTY)
            return;
    }
    Shape *root = shape_root(vm, KIND_ARRAY, shape->prototype, &array_exotic, NULL);
    object->slot_capacity = 0;
    object_reshape(vm, object, root);
    object->cell.flags &= (uint8_t)~ARRAY_SPARSE;
    array->elements = vector->values;
    array->capacity = array->length;
}

/* ---- The exotic object ---- */

static bool array_claims(UNUSED Vm *vm, UNUSED Object *object, Key key)
{
    return is_index_key(key) || key == ATOM(length);
}

static Descriptor length_descriptor(const Array *array)
{
    bool fixed = array->object.cell.flags & ARRAY_FIXED_LENGTH;
    return data_descriptor(integer_value(array->length), fixed ? 0 : PROPERTY_WRITABLE);
}

static Answer array_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    Array *array = (Array *)object;
    if (!is_index_key(key)) {
        *descriptor = length_descriptor(array);
        return ANSWER_YES;
    }
    object_materialize(vm, object);
    if (is_sparse(array))
        return ordinary_get_own(vm, object, key, descriptor) ? ANSWER_YES : ANSWER_NO;
    *descriptor = data_descriptor(dense_element(object, key_index(key)), PROPERTY_PLAIN);
    return descriptor->value != EMPTY ? ANSWER_YES : ANSWER_NO;
}

/* Returns the length that is left, which is more if some element can't be deleted. */
static uint32_t truncate_sparse(Vm *vm, Array *array, uint32_t length)
{
    Object *object = &array->object;
    if (array->length - length <= object->shape->count) {
        uint32_t end = array->length;
        for (; end > length && ordinary_delete(vm, object, index_key(end - 1)); end--)
            spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        return end;
    }
    ValueList keys = {};
    ordinary_own_indices(vm, object, &keys);
    while (keys.count > 0 && key_index(keys.values[--keys.count]) >= length) {
        spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        if (!ordinary_delete(vm, object, keys.values[keys.count]))
            return key_index(keys.values[keys.count]) + 1;
    }
    return length;
}

/* ArraySetLength. */
static Answer define_length(Vm *vm, Array *array, Descriptor wanted)
{
    uint32_t length = 0;
    if (wanted.value != EMPTY) {
        double number = 0;
        if (!to_uint32(vm, wanted.value, &length) || !to_number(vm, wanted.value, &number))
            return ANSWER_THROWN;
        if (number != length) {
            throw_range_error(vm, "Invalid array length");
            return ANSWER_THROWN;
        }
        wanted.value = integer_value(length);
    } else {
        length = array->length;
    }
    Descriptor current = length_descriptor(array);
    if (!descriptor_is_compatible(vm, true, &wanted, &current))
        return ANSWER_NO;

    if (length >= array->length)
        array->length = length;
    else if (is_sparse(array))
        array->length = truncate_sparse(vm, array, length);
    else
        array_truncate(vm, array, length);
    if (wanted.stated & ~wanted.attributes & PROPERTY_WRITABLE) {
        make_sparse(vm, array);
        array->object.cell.flags |= ARRAY_FIXED_LENGTH;
    }
    return array->length == length ? ANSWER_YES : ANSWER_NO;
}

static Answer array_define(Vm *vm, Object *object, Key key, const Descriptor *descriptor)
{
    Array *array = (Array *)object;
    object_materialize(vm, object);
    if (!is_index_key(key))
        return define_length(vm, array, *descriptor);
    uint32_t index = key_index(key);
    if (!is_sparse(array) && descriptor->value != EMPTY) {
        uint8_t inherited = dense_element(object, index) != EMPTY ? PROPERTY_PLAIN & ~descriptor->stated : 0;
        if (((descriptor->attributes & descriptor->stated) | inherited) == PROPERTY_PLAIN &&
            store_dense(vm, array, index, descriptor->value))
            return ANSWER_YES;
    }
    make_sparse(vm, array);
    if (index >= array->length && (object->cell.flags & ARRAY_FIXED_LENGTH))
        return ANSWER_NO;
    uint32_t count = object->shape->count;
    if (!ordinary_define(vm, object, key, descriptor))
        return ANSWER_NO;
    array->length = MAX(array->length, index + 1);
    if (object->shape->count > count)
        try_to_make_dense(vm, array);
    return ANSWER_YES;
}

static Answer array_remove(Vm *vm, Object *object, Key key)
{
    Array *array = (Array *)object;
    if (!is_index_key(key))
        return ANSWER_NO;
    object_materialize(vm, object);
    if (is_sparse(array))
        return ordinary_delete(vm, object, key) ? ANSWER_YES : ANSWER_NO;
    if (key_index(key) < array->capacity)
        array->elements[key_index(key)] = EMPTY;
    return ANSWER_YES;
}

static bool array_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    Array *array = (Array *)object;
    ordinary_own_indices(vm, object, keys);
    for (uint32_t index = 0; index < MIN(array->length, array->capacity); index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (array->elements[index] != EMPTY)
            list_push(vm, keys, index_key(index));
    }
    list_push(vm, keys, ATOM(length));
    ordinary_own_names(vm, object, keys);
    return true;
}

static Answer array_prevent_extensions(Vm *vm, Object *object)
{
    make_sparse(vm, (Array *)object);
    ordinary_prevent_extensions(vm, object);
    return ANSWER_YES;
}

const Exotic array_exotic = {
    .claims = array_claims,
    .get_own = array_get_own,
    .define = array_define,
    .remove = array_remove,
    .own_keys = array_own_keys,
    .prevent_extensions = array_prevent_extensions,
};

/* ---- Any object, by index ---- */

Answer is_array(Vm *vm, Value value)
{
    while (is_kind(value, KIND_PROXY)) {
        spend_fuel(vm, FUEL_PER_STEP);
        value = ((NativeFunction *)as_object(value))->data[PROXY_TARGET];
        if (!is_object(value)) {
            throw_type_error(vm, "Cannot perform 'IsArray' on a proxy that has been revoked");
            return ANSWER_THROWN;
        }
    }
    return is_kind(value, KIND_ARRAY) ? ANSWER_YES : ANSWER_NO;
}

Value get_index_slowly(Vm *vm, Object *object, int64_t index)
{
    if (object->cell.kind == KIND_TYPED_ARRAY)
        return typed_array_get(vm, (View *)object, (size_t)index);
    if (object->cell.kind == KIND_ARGUMENTS && plain_argument((Arguments *)object, index) != EMPTY)
        return plain_argument((Arguments *)object, index);
    if (object->cell.kind == KIND_ARRAY && array_is_dense(vm, (Array *)object) && index <= MAX_ARRAY_INDEX) {
        Value element = dense_element(object, index);
        return element != EMPTY ? element : UNDEFINED;
    }
    Key key = key_from_integer(vm, index);
    if (object->cell.kind == KIND_ARRAY && is_sparse((Array *)object)) {
        int32_t slot = shape_find(object->shape, key);
        if (slot != NOT_FOUND && !has_tag(object->slots[slot], TAG_INTERNAL))
            return object->slots[slot];
    }
    return object_get(vm, object, key);
}

bool array_try_store(Vm *vm, Object *object, int64_t index, Value value)
{
    Array *array = (Array *)object;
    return object->cell.kind == KIND_ARRAY && index <= MAX_ARRAY_INDEX && array_takes_stores(vm, array) &&
           store_dense(vm, array, (uint32_t)index, value);
}

bool set_index(Vm *vm, Object *object, int64_t index, Value value)
{
    return array_try_store(vm, object, index, value) ||
           object_set(vm, object, key_from_integer(vm, index), value);
}

bool create_index(Vm *vm, Object *object, int64_t index, Value value)
{
    return array_try_store(vm, object, index, value) ||
           create_data_property(vm, object, key_from_integer(vm, index), value);
}
