/* Object.prototype. */
#include "builtins/object/object.h"

static Value has_own_property(Vm *vm, Args args)
{
    Key key = to_key(vm, arg(args, 0));
    Object *object = is_thrown(key) ? NULL : to_object(vm, this_arg(args));
    return object ? answer_value(object_has_own(vm, object, key)) : THROWN;
}

static Value is_prototype_of(Vm *vm, Args args)
{
    Value ancestor = arg(args, 0);
    if (!is_object(ancestor))
        return FALSE_VALUE;
    Object *object = to_object(vm, this_arg(args));
    if (!object)
        return THROWN;
    do {
        spend_fuel(vm, FUEL_PER_STEP);
        ancestor = object_get_prototype(vm, as_object(ancestor));
    } while (is_object(ancestor) && ancestor != object_value(object));
    return is_thrown(ancestor) ? THROWN : boolean_value(ancestor != NULL_VALUE);
}

static Value property_is_enumerable(Vm *vm, Args args)
{
    Key key = to_key(vm, arg(args, 0));
    Object *object = is_thrown(key) ? NULL : to_object(vm, this_arg(args));
    Descriptor descriptor;
    Answer found = object ? object_get_own(vm, object, key, &descriptor) : ANSWER_THROWN;
    return found == ANSWER_YES ? boolean_value(descriptor.attributes & PROPERTY_ENUMERABLE)
                               : answer_value(found);
}

static Value to_locale_string(Vm *vm, Args args)
{
    return invoke(vm, this_arg(args), ATOM(toString), NULL, 0);
}

/* Of any object but an array. */
static Units builtin_tag(const Object *object)
{
    switch (object->cell.kind) {
    case KIND_ARGUMENTS:
        return UNITS("[object Arguments]");
    case KIND_ERROR:
        return UNITS("[object Error]");
    case KIND_BOOLEAN_OBJECT:
        return UNITS("[object Boolean]");
    case KIND_NUMBER_OBJECT:
        return UNITS("[object Number]");
    case KIND_STRING_OBJECT:
        return UNITS("[object String]");
    case KIND_DATE:
        return UNITS("[object Date]");
    case KIND_REGEXP:
        return UNITS("[object RegExp]");
    default:
        return is_callable(object_value(object)) ? UNITS("[object Function]") : UNITS("[object Object]");
    }
}

/* Libraries compare the results with literals, which is quickest between atoms. */
static Value tag_atom(Vm *vm, Units text)
{
    return string_value(atom_from_units(vm, text));
}

static Value object_to_string(Vm *vm, Args args)
{
    if (is_nullish(this_arg(args)))
        return tag_atom(vm,
                        this_arg(args) == UNDEFINED ? UNITS("[object Undefined]") : UNITS("[object Null]"));
    Object *object = to_object(vm, this_arg(args));
    Answer array = is_array(vm, object_value(object));
    Value tag = array == ANSWER_THROWN ? THROWN : object_get(vm, object, SYMBOL(toStringTag));
    if (is_thrown(tag))
        return THROWN;
    if (!is_string(tag))
        return tag_atom(vm, array == ANSWER_YES ? UNITS("[object Array]") : builtin_tag(object));
    Value parts[] = { tag_atom(vm, UNITS("[object ")), tag, string_value(string_from_unit(vm, ']')) };
    return string_concat_values(vm, parts, COUNT_OF(parts));
}

const BuiltinObject object_to_string_builtin = { .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
                                                 .name = "toString",
                                                 .call = object_to_string };

static Value value_of(Vm *vm, Args args)
{
    return object_or_thrown(to_object(vm, this_arg(args)));
}

static Value get_proto(Vm *vm, Args args)
{
    Object *object = to_object(vm, this_arg(args));
    return object ? object_get_prototype(vm, object) : THROWN;
}

static Value set_proto(Vm *vm, Args args)
{
    Value receiver = this_arg(args), prototype = arg(args, 0);
    if (is_nullish(receiver))
        return throw_type_error(vm, "set Object.prototype.__proto__ called on null or undefined");
    if (!is_object(receiver) || (!is_object(prototype) && prototype != NULL_VALUE))
        return UNDEFINED;
    return set_prototype_or_throw(vm, as_object(receiver), is_object(prototype) ? as_object(prototype) : NULL)
               ? UNDEFINED
               : THROWN;
}

static Value define_accessor(Vm *vm, Args args, Descriptor descriptor)
{
    Object *object = to_object(vm, this_arg(args));
    Key key = object && require_callable(vm, arg(args, 1)) ? to_key(vm, arg(args, 0)) : THROWN;
    descriptor.stated = descriptor.attributes = PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE;
    return !is_thrown(key) && define_or_throw(vm, object, key, &descriptor) ? UNDEFINED : THROWN;
}

static Value define_getter(Vm *vm, Args args)
{
    return define_accessor(vm, args, (Descriptor){ .getter = arg(args, 1) });
}

static Value define_setter(Vm *vm, Args args)
{
    return define_accessor(vm, args, (Descriptor){ .setter = arg(args, 1) });
}

/* Whether the nearest property of that name, own or inherited, is an accessor. */
static Answer find_accessor(Vm *vm, Args args, Descriptor *descriptor)
{
    Value holder = object_or_thrown(to_object(vm, this_arg(args)));
    Key key = is_thrown(holder) ? THROWN : to_key(vm, arg(args, 0));
    if (is_thrown(key))
        return ANSWER_THROWN;
    for (; is_object(holder); holder = object_get_prototype(vm, as_object(holder))) {
        spend_fuel(vm, FUEL_PER_STEP);
        Answer found = object_get_own(vm, as_object(holder), key, descriptor);
        if (found != ANSWER_NO)
            return found == ANSWER_YES ? (Answer)is_accessor_descriptor(descriptor) : ANSWER_THROWN;
    }
    return is_thrown(holder) ? ANSWER_THROWN : ANSWER_NO;
}

static Value lookup_getter(Vm *vm, Args args)
{
    Descriptor descriptor;
    Answer found = find_accessor(vm, args, &descriptor);
    return found == ANSWER_YES ? descriptor.getter : found == ANSWER_NO ? UNDEFINED : THROWN;
}

static Value lookup_setter(Vm *vm, Args args)
{
    Descriptor descriptor;
    Answer found = find_accessor(vm, args, &descriptor);
    return found == ANSWER_YES ? descriptor.setter : found == ANSWER_NO ? UNDEFINED : THROWN;
}

static const BuiltinProperty methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_OBJECT, PROPERTY_HIDDEN),
    METHOD("__defineGetter__", define_getter, 2),
    METHOD("__defineSetter__", define_setter, 2),
    METHOD("hasOwnProperty", has_own_property, 1),
    METHOD("__lookupGetter__", lookup_getter, 1),
    METHOD("__lookupSetter__", lookup_setter, 1),
    METHOD("isPrototypeOf", is_prototype_of, 1),
    METHOD("propertyIsEnumerable", property_is_enumerable, 1),
    OBJECT_PROPERTY("toString", INTRINSIC_OBJECT_TO_STRING, PROPERTY_HIDDEN),
    METHOD("valueOf", value_of, 0),
    ACCESSOR("__proto__", get_proto, set_proto),
    METHOD("toLocaleString", to_locale_string, 0),
};

static Answer keep_null_prototype(UNUSED Vm *vm, UNUSED Object *object, Object *prototype)
{
    return prototype ? ANSWER_NO : ANSWER_YES;
}

static const Exotic immutable_prototype = { .set_prototype = keep_null_prototype };

const BuiltinObject object_prototype_builtin = {
    .guards = GUARD_OBJECT,
    PROPERTIES(methods),
    .exotic = &immutable_prototype,
};
