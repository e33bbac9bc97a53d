/* Making buffers and views, and the typed array exotic object. */
#include "runtime/typed_array.h"

#include "base/number_text.h"
#include "runtime/convert.h"
#include "runtime/error.h"

/* Where the bytes of an empty buffer are, so that no pointer is NULL. It is never written. */
static const uint64_t no_bytes;

ArrayBuffer *array_buffer_new_shaped(Vm *vm, Shape *shape, size_t length)
{
    if (length > MAX_BYTE_LENGTH) {
        throw_range_error(vm, "Array buffer allocation failed");
        return NULL;
    }
    ArrayBuffer *buffer = object_allocate(vm, shape, sizeof(ArrayBuffer), 0);
    buffer->bytes = length ? meter_allocate(&vm->meter, length) : (uint8_t *)&no_bytes;
    buffer->length = buffer->capacity = buffer->max_length = length;
    return buffer;
}

ArrayBuffer *array_buffer_new(Vm *vm, size_t length)
{
    Shape *shape = instance_shape(vm, INTRINSIC_ARRAY_BUFFER_PROTOTYPE, KIND_ARRAY_BUFFER);
    return array_buffer_new_shaped(vm, shape, length);
}

void array_buffer_detach(ArrayBuffer *buffer)
{
    buffer->bytes = (uint8_t *)&no_bytes;
    buffer->length = buffer->capacity = buffer->max_length = 0;
    buffer->detached = true;
}

View *view_new(Vm *vm, Shape *shape, ElementType type, ArrayBuffer *buffer, size_t offset, size_t length)
{
    View *view = object_allocate(vm, shape, sizeof(View), 0);
    view->buffer = buffer;
    view->offset = offset;
    view->length = length;
    view->type = (uint8_t)type;
    view->shift = (uint8_t)element_shift(type);
    return view;
}

View *typed_array_new_shaped(Vm *vm, Shape *shape, ElementType type, size_t length)
{
    if (length > MAX_BYTE_LENGTH >> element_shift(type)) {
        throw_range_error(vm, "Invalid typed array length: %zu", length);
        return NULL;
    }
    return view_new(vm, shape, type, array_buffer_new(vm, length << element_shift(type)), 0, length);
}

View *typed_array_new(Vm *vm, ElementType type, size_t length)
{
    Shape *shape = instance_shape(vm, typed_array_prototype(type), KIND_TYPED_ARRAY);
    return typed_array_new_shaped(vm, shape, type, length);
}

bool require_in_bounds(Vm *vm, const View *view, const char *method)
{
    if (likely(!view_is_out_of_bounds(view)))
        return true;
    throw_type_error(vm, "Cannot perform %s on a detached or out-of-bounds ArrayBuffer", method);
    return false;
}

/* ---- The exotic object ---- */

/* Whether CanonicalNumericIndexString gives a number. */
static bool spells_number(Vm *vm, const String *name)
{
    if (name->length == 0 || name->length >= NUMBER_TEXT_CAPACITY)
        return false;
    uint16_t first = string_at(name, 0);
    if (digit_value(first) >= 10 && first != '-' && first != 'I' && first != 'N')
        return false;
    char text[NUMBER_TEXT_CAPACITY];
    text[number_to_text(string_to_number(vm, name), text)] = '\0';
    return string_equals_ascii(name, text) || string_equals_ascii(name, "-0");
}

static bool claims(Vm *vm, Object *object UNUSED, Key key)
{
    return is_index_key(key) || (is_string(key) && spells_number(vm, as_string(key)));
}

/* A number that is no array index is out of every view's range. */
static size_t index_of(Key key)
{
    return is_index_key(key) ? key_index(key) : SIZE_MAX;
}

static Answer has(Vm *vm UNUSED, Object *object, Key key)
{
    return index_of(key) < view_length((View *)object) ? ANSWER_YES : ANSWER_NO;
}

static Value get(Vm *vm, Object *object, Key key, Value receiver UNUSED)
{
    return typed_array_get(vm, (View *)object, index_of(key));
}

static Answer get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    Value element = typed_array_get(vm, (View *)object, index_of(key));
    if (element == UNDEFINED)
        return ANSWER_NO;
    *descriptor = data_descriptor(element, PROPERTY_PLAIN);
    return ANSWER_YES;
}

static Answer store(Vm *vm, Object *object, Key key, Value value)
{
    return typed_array_set(vm, (View *)object, index_of(key), value) ? ANSWER_YES : ANSWER_THROWN;
}

static Answer define(Vm *vm, Object *object, Key key, const Descriptor *descriptor)
{
    if (has(vm, object, key) == ANSWER_NO || is_accessor_descriptor(descriptor) ||
        (descriptor->stated & ~descriptor->attributes & PROPERTY_PLAIN))
        return ANSWER_NO;
    return descriptor->value == EMPTY ? ANSWER_YES : store(vm, object, key, descriptor->value);
}

static Answer set(Vm *vm, Object *object, Key key, Value value, Value receiver)
{
    if (receiver == object_value(object))
        return store(vm, object, key, value);
    return has(vm, object, key) == ANSWER_NO ? ANSWER_YES : ordinary_set(vm, object, key, value, receiver);
}

static Answer remove_element(Vm *vm, Object *object, Key key)
{
    return has(vm, object, key) == ANSWER_NO ? ANSWER_YES : ANSWER_NO;
}

static bool own_keys(Vm *vm, Object *object, ValueList *keys)
{
    size_t length = view_length((View *)object);
    list_reserve(vm, keys, length);
    for (uint32_t index = 0; index < length; index++) {
        spend_fuel(vm, 1);
        list_push(vm, keys, index_key(index));
    }
    ordinary_own_names(vm, object, keys);
    return true;
}

/* Elements can appear in any view of a resizable buffer, if only by coming back into bounds. */
static Answer prevent_extensions(Vm *vm, Object *object)
{
    if (((View *)object)->buffer->resizable)
        return ANSWER_NO;
    ordinary_prevent_extensions(vm, object);
    return ANSWER_YES;
}

const Exotic typed_array_exotic = {
    .claims = claims,
    .get_own = get_own,
    .define = define,
    .has = has,
    .get = get,
    .set = set,
    .remove = remove_element,
    .own_keys = own_keys,
    .prevent_extensions = prevent_extensions,
};
