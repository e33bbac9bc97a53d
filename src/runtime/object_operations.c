/* The standard's operations on objects, which are built on the internal methods. */
#include "runtime/object_storage.h"
#include "runtime/routine.h"
#include "runtime/runtime.h"

Object *object_new_with_prototype(Vm *vm, Object *prototype)
{
    Shape *shape = shape_root(vm, KIND_OBJECT, prototype, NULL, NULL);
    return object_allocate(vm, shape, sizeof(Object), MIN(shape->expected_slots, 8));
}

Shape *shape_from_constructor(Vm *vm, Value new_target, Intrinsic fallback, CellKind kind)
{
    Shape *usual = instance_shape(vm, fallback, kind);
    if (new_target == UNDEFINED)
        return usual;
    /* A builtin constructor's `prototype` can't be changed. */
    const BuiltinObject *builtin = as_object(new_target)->shape->builtin;
    if (builtin && builtin->instance_prototype == fallback)
        return usual;
    Value prototype = object_get(vm, as_object(new_target), ATOM(prototype));
    if (is_thrown(prototype))
        return NULL;
    if (is_object(prototype))
        return shape_root(vm, kind, as_object(prototype), usual->exotic, NULL);

    /* GetFunctionRealm, whose only visible effect in a single realm is this failure. */
    while (is_kind(new_target, KIND_PROXY) || is_kind(new_target, KIND_BOUND_FUNCTION)) {
        spend_fuel(vm, FUEL_PER_STEP);
        const Value *data = ((NativeFunction *)as_object(new_target))->data;
        new_target = data[is_kind(new_target, KIND_PROXY) ? PROXY_TARGET : BOUND_TARGET];
    }
    if (is_object(new_target))
        return usual;
    throw_type_error(vm, "Cannot perform 'construct' on a proxy that has been revoked");
    return NULL;
}

void *object_from_constructor(Vm *vm, Value new_target, Intrinsic fallback, CellKind kind, size_t size)
{
    Shape *shape = shape_from_constructor(vm, new_target, fallback, kind);
    return shape ? object_allocate(vm, shape, size, 0) : NULL;
}

Shape *primitive_shape(Vm *vm, Value primitive)
{
    if (is_string(primitive))
        return instance_shape(vm, INTRINSIC_STRING_PROTOTYPE, KIND_STRING_OBJECT);
    if (is_number(primitive))
        return instance_shape(vm, INTRINSIC_NUMBER_PROTOTYPE, KIND_NUMBER_OBJECT);
    if (is_symbol(primitive))
        return instance_shape(vm, INTRINSIC_SYMBOL_PROTOTYPE, KIND_SYMBOL_OBJECT);
    if (is_bigint(primitive))
        return instance_shape(vm, INTRINSIC_BIGINT_PROTOTYPE, KIND_BIGINT_OBJECT);
    return instance_shape(vm, INTRINSIC_BOOLEAN_PROTOTYPE, KIND_BOOLEAN_OBJECT);
}

static bool is_string_property(Value value, Key key)
{
    return is_string(value) &&
           (key == ATOM(length) || (is_index_key(key) && key_index(key) < as_string(value)->length));
}

Value value_get(Vm *vm, Value value, Key key)
{
    if (is_object(value))
        return object_get(vm, as_object(value), key);
    if (is_nullish(value))
        return throw_nullish_access(vm, value, key, false, NO_SUBJECT);
    if (!is_string_property(value, key))
        return object_get_for(vm, primitive_shape(vm, value)->prototype, key, value);
    if (key == ATOM(length))
        return int_value((int32_t)as_string(value)->length);
    return string_value(string_from_unit(vm, string_at(flat_string(vm, value), key_index(key))));
}

Value get_method(Vm *vm, Value value, Key key)
{
    Value method = value_get(vm, value, key);
    if (is_thrown(method) || is_callable(method))
        return method;
    return is_nullish(method) ? UNDEFINED : throw_not_callable(vm, method, value, NO_SUBJECT);
}

Value throw_refused_store(Vm *vm, Value base, Key key)
{
    const char *name = describe_key(vm, key);
    if (is_kind(base, KIND_PROXY))
        return throw_type_error(vm, "'set' on proxy: trap returned falsish for property '%s'", name);
    const char *owner = describe_value(vm, base);
    if (!is_object(base) && !is_string_property(base, key)) {
        const char *type = describe_key(vm, type_name_value(type_of(base)));
        return throw_type_error(vm, "Cannot create property '%s' on %s '%s'", name, type, owner);
    }
    Descriptor found = {};
    bool exists = !is_object(base) || (key == ATOM(length) && is_kind(base, KIND_ARRAY));
    for (Object *holder = is_object(base) ? as_object(base) : NULL; holder && !exists;
         holder = holder->shape->prototype) {
        spend_fuel(vm, FUEL_PER_STEP);
        exists = ordinary_get_own(vm, holder, key, &found);
    }
    if (is_accessor_descriptor(&found))
        return throw_type_error(vm, "Cannot set property %s of %s which has only a getter", name, owner);
    if (exists && !(found.attributes & PROPERTY_WRITABLE))
        return throw_type_error(vm, "Cannot assign to read only property '%s' of object '%s'", name, owner);
    return throw_type_error(vm, "Cannot add property %s, object is not extensible", name);
}

bool value_set(Vm *vm, Value base, Key key, Value value, bool strict)
{
    Answer stored = ANSWER_NO;
    if (is_object(base)) {
        stored = object_set_for(vm, as_object(base), key, value, base);
    } else if (is_nullish(base)) {
        throw_nullish_access(vm, base, key, true, current_subject(vm));
        return false;
    } else if (!is_string_property(base, key)) {
        stored = object_set_for(vm, primitive_shape(vm, base)->prototype, key, value, base);
    }
    if (stored != ANSWER_NO || !strict)
        return stored != ANSWER_THROWN;
    throw_refused_store(vm, base, key);
    return false;
}

bool object_set(Vm *vm, Object *object, Key key, Value value)
{
    return value_set(vm, object_value(object), key, value, true);
}

bool define_or_throw(Vm *vm, Object *object, Key key, const Descriptor *descriptor)
{
    Answer defined = object_define(vm, object, key, descriptor);
    if (defined != ANSWER_NO)
        return defined == ANSWER_YES;
    const char *name = describe_key(vm, key);
    if (object->cell.kind == KIND_PROXY)
        throw_type_error(vm, "'defineProperty' on proxy: trap returned falsish for property '%s'", name);
    else if ((object->shape->cell.flags & SHAPE_NOT_EXTENSIBLE) && storage_find(vm, object, key) == NOT_FOUND)
        throw_type_error(vm, "Cannot define property %s, object is not extensible", name);
    else
        throw_type_error(vm, "Cannot redefine property: %s", name);
    return false;
}

bool create_data_property(Vm *vm, Object *object, Key key, Value value)
{
    const Shape *shape = object->shape;
    if (!shape->exotic && !(shape->cell.flags & SHAPE_NOT_EXTENSIBLE) &&
        storage_find(vm, object, key) == NOT_FOUND) {
        object_add(vm, object, key, value, PROPERTY_PLAIN);
        return true;
    }
    Descriptor descriptor = data_descriptor(value, PROPERTY_PLAIN);
    return define_or_throw(vm, object, key, &descriptor);
}

bool delete_or_throw(Vm *vm, Object *object, Key key)
{
    Answer deleted = object_delete(vm, object, key);
    if (deleted == ANSWER_NO) {
        throw_type_error(vm, "Cannot delete property '%s' of %s", describe_key(vm, key),
                         describe_value(vm, object_value(object)));
    }
    return deleted == ANSWER_YES;
}

bool length_of_array_like(Vm *vm, Object *object, int64_t *length)
{
    if (object->cell.kind == KIND_ARRAY) {
        *length = ((Array *)object)->length;
        return true;
    }
    Value value = object_get(vm, object, ATOM(length));
    return !is_thrown(value) && to_length(vm, value, length);
}

bool list_from_array_like(Vm *vm, Value value, ValueList *list)
{
    if (!is_object(value)) {
        throw_type_error(vm, "CreateListFromArrayLike called on non-object");
        return false;
    }
    int64_t length = 0;
    if (!length_of_array_like(vm, as_object(value), &length))
        return false;
    if (length > INT32_MAX) {
        throw_range_error(vm, "Invalid array length");
        return false;
    }
    list_reserve(vm, list, (size_t)MIN(length, MAX_ARGUMENTS));
    for (int64_t index = 0; index < length; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value element = get_index(vm, as_object(value), index);
        if (is_thrown(element))
            return false;
        list_push(vm, list, element);
    }
    return true;
}

static Answer is_own_enumerable(Vm *vm, Object *object, Key key)
{
    spend_fuel(vm, 2 * (size_t)FUEL_PER_STEP);
    Descriptor descriptor;
    Answer found = object_get_own(vm, object, key, &descriptor);
    return found == ANSWER_YES && !(descriptor.attributes & PROPERTY_ENUMERABLE) ? ANSWER_NO : found;
}

bool enumerable_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    uint32_t kept = keys->count;
    if (!object_own_keys(vm, object, keys))
        return false;
    if (!object->shape->exotic && !(object->shape->cell.flags & SHAPE_IRREGULAR))
        return true;
    for (uint32_t index = kept; index < keys->count; index++) {
        Key key = keys->values[index];
        Answer enumerable = is_symbol(key) ? ANSWER_NO : is_own_enumerable(vm, object, key);
        if (enumerable == ANSWER_THROWN)
            return false;
        if (enumerable == ANSWER_YES)
            keys->values[kept++] = key;
    }
    keys->count = kept;
    return true;
}

static bool is_among(Vm *vm, Key key, const Key *keys, uint32_t count)
{
    spend_fuel(vm, FUEL_PER_STEP + (size_t)count);
    for (uint32_t index = 0; index < count; index++) {
        if (keys[index] == key)
            return true;
    }
    return false;
}

bool copy_data_properties(Vm *vm, Object *target, Value source, const Key *excluded, uint32_t count)
{
    if (is_nullish(source))
        return true;
    Object *from = to_object(vm, source);
    object_materialize(vm, from);
    const Shape *shape = from->shape;
    if (shape_is_record(shape) && !target->shape->exotic && from != target) {
        for (uint32_t slot = 0; slot < shape->count; slot++) {
            Key key = shape_key(shape, slot);
            if (!is_among(vm, key, excluded, count) && key != EMPTY &&
                !create_data_property(vm, target, key, from->slots[slot]))
                return false;
        }
        return true;
    }
    ValueList keys = {};
    if (!object_own_keys(vm, from, &keys))
        return false;
    for (uint32_t index = 0; index < keys.count; index++) {
        Key key = keys.values[index];
        Answer wanted = is_among(vm, key, excluded, count) ? ANSWER_NO : is_own_enumerable(vm, from, key);
        if (wanted == ANSWER_NO)
            continue;
        Value value = wanted == ANSWER_YES ? object_get(vm, from, key) : THROWN;
        if (is_thrown(value) || !create_data_property(vm, target, key, value))
            return false;
    }
    return true;
}

Answer object_set_integrity(Vm *vm, Object *object, bool frozen)
{
    if (!object->shape->exotic) {
        storage_restrict(vm, object, frozen ? PROPERTY_HIDDEN : PROPERTY_CONFIGURABLE);
        return ANSWER_YES;
    }
    Answer closed = object_prevent_extensions(vm, object);
    if (closed != ANSWER_YES)
        return closed;
    if (object->cell.kind == KIND_ARRAY) {
        /* It is sparse now, so its shape has all but `length`. */
        storage_restrict(vm, object, frozen ? PROPERTY_HIDDEN : PROPERTY_CONFIGURABLE);
        object->cell.flags |= frozen ? ARRAY_FIXED_LENGTH : 0;
        return ANSWER_YES;
    }
    ValueList keys = {};
    if (!object_own_keys(vm, object, &keys))
        return ANSWER_THROWN;
    for (uint32_t index = 0; index < keys.count; index++) {
        spend_fuel(vm, 8 * (size_t)FUEL_PER_STEP);
        Descriptor current = {};
        Answer exists = frozen ? object_get_own(vm, object, keys.values[index], &current) : ANSWER_YES;
        if (exists == ANSWER_NO)
            continue;
        Descriptor wanted = { .stated =
                                  is_data_descriptor(&current) ? PROPERTY_HIDDEN : PROPERTY_CONFIGURABLE };
        if (exists == ANSWER_THROWN || !define_or_throw(vm, object, keys.values[index], &wanted))
            return ANSWER_THROWN;
    }
    return ANSWER_YES;
}

Value species_constructor(Vm *vm, Object *object, Intrinsic fallback)
{
    Value constructor = object_get(vm, object, ATOM(constructor));
    if (is_thrown(constructor))
        return THROWN;
    if (constructor != UNDEFINED && !is_object(constructor))
        return throw_type_error(vm, "The .constructor property is not an object");
    Value species =
        constructor == UNDEFINED ? UNDEFINED : object_get(vm, as_object(constructor), SYMBOL(species));
    if (is_nullish(species))
        return object_value(intrinsic(vm, fallback));
    if (is_thrown(species) || is_constructor(species))
        return species;
    return throw_type_error(vm, "object.constructor[Symbol.species] is not a constructor");
}

Answer instance_of(Vm *vm, Value value, Value target)
{
    if (!is_object(target)) {
        throw_type_error(vm, "Right-hand side of 'instanceof' is not an object");
        return ANSWER_THROWN;
    }
    /* Function.prototype's own method can't be replaced, and the usual function has none to shadow it. */
    const Shape *shape = as_object(target)->shape;
    if (shape->prototype == vm->intrinsics[INTRINSIC_FUNCTION_PROTOTYPE] && shape->prototype &&
        !shape->exotic && is_callable(target) && shape_find(shape, SYMBOL(hasInstance)) == NOT_FOUND)
        return ordinary_has_instance(vm, target, value);

    Value method = get_method(vm, target, SYMBOL(hasInstance));
    if (method == UNDEFINED && is_callable(target))
        return ordinary_has_instance(vm, target, value);
    if (method == UNDEFINED)
        method = throw_type_error(vm, "Right-hand side of 'instanceof' is not callable");
    Value result = is_thrown(method) ? THROWN : call1(vm, method, target, value);
    if (is_thrown(result))
        return ANSWER_THROWN;
    return to_boolean(result) ? ANSWER_YES : ANSWER_NO;
}

Answer ordinary_has_instance(Vm *vm, Value constructor, Value value)
{
    if (is_kind(constructor, KIND_BOUND_FUNCTION)) {
        if (!enter_recursion(vm))
            return ANSWER_THROWN;
        Answer found = instance_of(vm, value, ((NativeFunction *)as_object(constructor))->data[BOUND_TARGET]);
        leave_recursion(vm);
        return found;
    }
    if (!is_callable(constructor) || !is_object(value))
        return ANSWER_NO;
    Value prototype = object_get(vm, as_object(constructor), ATOM(prototype));
    if (!is_object(prototype)) {
        if (!is_thrown(prototype)) {
            throw_type_error(vm, "Function has non-object prototype '%s' in instanceof check",
                             describe_value(vm, prototype));
        }
        return ANSWER_THROWN;
    }
    do {
        spend_fuel(vm, FUEL_PER_STEP);
        const Shape *shape = as_object(value)->shape;
        value = shape->exotic ? object_get_prototype(vm, as_object(value)) : object_or_null(shape->prototype);
        if (value == prototype)
            return ANSWER_YES;
    } while (is_object(value));
    return is_thrown(value) ? ANSWER_THROWN : ANSWER_NO;
}
