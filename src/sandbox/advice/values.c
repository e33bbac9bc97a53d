/* Looking at values, and saying in a few words what they are. */
#include "runtime/object_storage.h"
#include "sandbox/advice/internal.h"

enum {
    MOST_NAMES = 12,
    MOST_MEMBERS_SEARCHED = 100,
    LONGEST_KEY = 1000,
};

Key key_from_text(Vm *vm, Text text)
{
    return text.length > LONGEST_KEY ? EMPTY
                                     : key_from_string(vm, string_from_utf8(vm, text, SURROGATES_KEPT));
}

Text key_text(Vm *vm, Key key)
{
    const char *text = describe_key(vm, key);
    return (Text){ text, strlen(text) };
}

Object *property_owner(Vm *vm, Value value)
{
    if (value == EMPTY || is_nullish(value))
        return NULL;
    return is_object(value) ? as_object(value) : to_object(vm, value)->shape->prototype;
}

Value peek_property(Vm *vm, Value value, Key key)
{
    Object *owner = property_owner(vm, value);
    if (!owner || key == EMPTY)
        return EMPTY;
    Descriptor element;
    if (owner->cell.kind == KIND_ARRAY && object_get_own(vm, owner, key, &element) == ANSWER_YES)
        return element.value;
    return object_peek(vm, owner, key);
}

Value peek_global_path(const Advice *advice, Text path)
{
    Vm *vm = advice->vm;
    Text name = leading_word(path);
    if (name.length == 0 || find_declaration(vm, advice->source, name, advice->position).keyword.length > 0)
        return EMPTY;
    Value value = object_value(intrinsic(vm, INTRINSIC_GLOBAL));
    for (Text rest; name.length > 0; name = leading_word((Text){ rest.data + 1, rest.length - 1 })) {
        value = peek_property(vm, value, key_from_text(vm, name));
        rest = text_after(path, name);
        if (rest.length == 0)
            return value;
        if (rest.data[0] != '.')
            break;
    }
    return EMPTY;
}

static bool is_listed(const Shape *shape, uint32_t slot)
{
    Key key = shape_key(shape, slot);
    return key != EMPTY && !is_symbol(key) &&
           (shape_attributes(shape, slot) & (PROPERTY_ENUMERABLE | PROPERTY_BUILTIN)) == PROPERTY_ENUMERABLE;
}

static const Shape *full_shape(Vm *vm, Object *object)
{
    if (!object->shape->builtin)
        object_materialize(vm, object);
    return object->shape;
}

uint32_t list_names(Vm *vm, Buffer *text, Object *object)
{
    const Shape *shape = full_shape(vm, object);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (is_listed(shape, slot) && ++count <= MOST_NAMES)
            buffer_format(text, "%s%s", count > 1 ? ", " : "", describe_key(vm, shape_key(shape, slot)));
    }
    if (count > MOST_NAMES)
        buffer_format(text, " and %u more", count - MOST_NAMES);
    buffer_append_byte(text, '\0');
    return count;
}

Key find_member(Vm *vm, Value value, Key wanted)
{
    if (!is_kind(value, KIND_OBJECT))
        return EMPTY;
    Object *object = as_object(value);
    const Shape *shape = full_shape(vm, object);
    for (uint32_t slot = 0; slot < MIN(shape->count, (uint32_t)MOST_MEMBERS_SEARCHED); slot++) {
        Value member = is_listed(shape, slot) ? object->slots[slot] : UNDEFINED;
        if (wanted == EMPTY
                ? is_kind(member, KIND_ARRAY)
                : is_kind(member, KIND_OBJECT) && storage_find(vm, as_object(member), wanted) != NOT_FOUND)
            return shape_key(shape, slot);
    }
    return EMPTY;
}

static void sketch_object(Vm *vm, Buffer *text, Object *object)
{
    const char *class = describe_class(vm, object);
    Buffer names = { .meter = &vm->meter };
    if (object->cell.kind == KIND_ARRAY && ((Array *)object)->length == 0)
        buffer_format(text, "an empty array");
    else if (object->cell.kind == KIND_ARRAY)
        buffer_format(text, "an array of length %u", ((Array *)object)->length);
    else if (is_callable(object_value(object)))
        buffer_format(text, "a function");
    else if (object->cell.kind == KIND_PROXY)
        buffer_format(text, "a Proxy");
    else if (object_peek(vm, object, ATOM(next)) != EMPTY &&
             object_peek(vm, object, SYMBOL(iterator)) != EMPTY)
        buffer_format(text, "an iterator");
    else if (strcmp(class, "Object") != 0)
        buffer_format(text, "%s %s", strchr("AEIO", class[0]) ? "an" : "a", class);
    else if (list_names(vm, &names, object) > 0)
        buffer_format(text, "an object with the keys: %s", names.data);
    else
        buffer_format(text, object->shape->builtin ? "a builtin object" : "an empty object");
}

const char *sketch_value(Vm *vm, Value value)
{
    if (is_nullish(value))
        return describe_value(vm, value);
    Buffer text = { .meter = &vm->meter };
    if (is_object(value))
        sketch_object(vm, &text, as_object(value));
    else
        buffer_format(&text, "a %s", describe_key(vm, type_name_value(type_of(value))));
    buffer_append_byte(&text, '\0');
    return text.data;
}
