/* Module namespace objects. */
#include "runtime/error.h"
#include "runtime/module_record.h"
#include "runtime/operators.h"

typedef struct Namespace {
    Object object;
    Object *bindings; /* a dictionary of boxes */
    ValueList names;  /* sorted when they are first listed */
} Namespace;

static void sift_down(Vm *vm, Value *values, size_t root, size_t count,
                      bool (*precedes)(Vm *vm, Value left, Value right))
{
    Value sinking = values[root];
    for (size_t child; (child = 2 * root + 1) < count; root = child) {
        spend_fuel(vm, FUEL_PER_STEP);
        child += child + 1 < count && precedes(vm, values[child], values[child + 1]);
        if (!precedes(vm, sinking, values[child]))
            break;
        values[root] = values[child];
    }
    values[root] = sinking;
}

void list_sort(Vm *vm, ValueList *list, bool (*precedes)(Vm *vm, Value left, Value right))
{
    Value *values = list->values;
    for (size_t root = list->count / 2; root-- > 0;)
        sift_down(vm, values, root, list->count, precedes);
    for (size_t count = list->count; count-- > 1;) {
        Value greatest = values[0];
        values[0] = values[count];
        values[count] = greatest;
        sift_down(vm, values, 0, count, precedes);
    }
}

static Value binding_of(Vm *vm, Object *object, Key key)
{
    return dictionary_get(vm, ((Namespace *)object)->bindings, key);
}

static bool namespace_claims(UNUSED Vm *vm, UNUSED Object *object, Key key)
{
    return !is_symbol(key);
}

static Value namespace_get(Vm *vm, Object *object, Key key, UNUSED Value receiver)
{
    Value binding = binding_of(vm, object, key);
    if (binding == EMPTY)
        return UNDEFINED;
    Value value = ((Box *)as_internal(binding))->value;
    if (value == EMPTY)
        return throw_reference_error(vm, "Cannot access '%s' before initialization", describe_key(vm, key));
    return value;
}

static Answer namespace_has_key(Vm *vm, Object *object, Key key)
{
    return binding_of(vm, object, key) == EMPTY ? ANSWER_NO : ANSWER_YES;
}

static Answer namespace_get_own(Vm *vm, Object *object, Key key, Descriptor *descriptor)
{
    if (binding_of(vm, object, key) == EMPTY)
        return ANSWER_NO;
    Value value = namespace_get(vm, object, key, UNDEFINED);
    if (is_thrown(value))
        return ANSWER_THROWN;
    *descriptor = data_descriptor(value, PROPERTY_WRITABLE | PROPERTY_ENUMERABLE);
    return ANSWER_YES;
}

static Answer namespace_define(Vm *vm, Object *object, Key key, const Descriptor *wanted)
{
    Descriptor current;
    Answer exists = namespace_get_own(vm, object, key, &current);
    if (exists != ANSWER_YES)
        return exists;
    if (is_accessor_descriptor(wanted) || ((wanted->attributes ^ current.attributes) & wanted->stated))
        return ANSWER_NO;
    return wanted->value == EMPTY || same_value(vm, wanted->value, current.value) ? ANSWER_YES : ANSWER_NO;
}

static Answer namespace_set(UNUSED Vm *vm, UNUSED Object *object, UNUSED Key key, UNUSED Value value,
                            UNUSED Value receiver)
{
    return ANSWER_NO;
}

static Answer namespace_remove(Vm *vm, Object *object, Key key)
{
    return binding_of(vm, object, key) == EMPTY ? ANSWER_YES : ANSWER_NO;
}

static bool name_precedes(Vm *vm, Key left, Key right)
{
    return string_compare(vm, as_string(key_to_value(vm, left)), as_string(key_to_value(vm, right))) < 0;
}

static bool namespace_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    Namespace *namespace = (Namespace *)object;
    if (namespace->names.count == 0) {
        ordinary_own_keys(vm, namespace->bindings, &namespace->names);
        list_sort(vm, &namespace->names, name_precedes);
    }
    for (uint32_t index = 0; index < namespace->names.count; index++)
        list_push(vm, keys, namespace->names.values[index]);
    list_push(vm, keys, SYMBOL(toStringTag));
    return true;
}

static const Exotic namespace_exotic = {
    .claims = namespace_claims,
    .get_own = namespace_get_own,
    .define = namespace_define,
    .has = namespace_has_key,
    .get = namespace_get,
    .set = namespace_set,
    .remove = namespace_remove,
    .own_keys = namespace_own_keys,
};

static Namespace *namespace_new(Vm *vm)
{
    Shape *shape = shape_root(vm, KIND_NAMESPACE, NULL, &namespace_exotic, NULL);
    Namespace *namespace = object_allocate(vm, shape, sizeof(Namespace), 1);
    namespace->bindings = object_new_with_prototype(vm, NULL);
    object_add(vm, &namespace->object, SYMBOL(toStringTag), key_from_ascii(vm, "Module"), 0);
    ordinary_prevent_extensions(vm, &namespace->object);
    return namespace;
}

static bool bind_exports(Vm *vm, Namespace *namespace, Module *module)
{
    Object *exported = object_new_with_prototype(vm, NULL);
    if (!module_exported_names(vm, module, exported))
        return false;
    ValueList names = {};
    ordinary_own_keys(vm, exported, &names);
    for (uint32_t index = 0; index < names.count; index++) {
        Box *box;
        Resolution outcome = module_resolve(vm, module, names.values[index], &box);
        if (outcome == RESOLUTION_THROWN)
            return false;
        if (outcome == RESOLUTION_FOUND)
            object_add(vm, namespace->bindings, names.values[index], internal_value(box), PROPERTY_PLAIN);
    }
    return true;
}

Value module_namespace(Vm *vm, Module *module)
{
    Box *box = module->namespace;
    if (box->value != EMPTY)
        return box->value;
    if (!enter_recursion(vm))
        return THROWN;
    /* A namespace may export itself, so it is known before it is filled. */
    Namespace *namespace = namespace_new(vm);
    box->value = object_value(namespace);
    if (!module->unit)
        namespace->bindings = module->exports;
    else if (!bind_exports(vm, namespace, module))
        box->value = EMPTY;
    leave_recursion(vm);
    return box->value == EMPTY ? THROWN : box->value;
}

bool namespace_has(Vm *vm, Value namespace, Key name)
{
    return binding_of(vm, as_object(namespace), name) != EMPTY;
}

Value namespace_with(Vm *vm, Value namespace, Key name, Value value)
{
    Object *bindings = ((Namespace *)as_object(namespace))->bindings;
    Namespace *wider = namespace_new(vm);
    ValueList names = {};
    ordinary_own_keys(vm, bindings, &names);
    for (uint32_t index = 0; index < names.count; index++) {
        Key key = names.values[index];
        object_add(vm, wider->bindings, key, dictionary_get(vm, bindings, key), PROPERTY_PLAIN);
    }
    object_put(vm, wider->bindings, name, internal_value(box_new(vm, value)), PROPERTY_PLAIN);
    return object_value(wider);
}
