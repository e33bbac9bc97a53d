/* structuredClone: serializing and deserializing in one walk. */
#include "builtins/collections/collections.h"
#include "builtins/date/date.h"
#include "builtins/regexp/regexp.h"
#include "web/dom_exception.h"

typedef struct Cloner {
    Vm *vm;
    Table copies; /* of the objects met so far */
} Cloner;

static Value clone_value(Cloner *cloner, Value value);

static Value refuse(Vm *vm, Value value)
{
    return throw_dom_exception(vm, "DataCloneError", "%s could not be cloned.", describe_value(vm, value));
}

/* Comes before the copy is filled, so that a cycle finds it. */
static Value remember(Cloner *cloner, const void *original, Value copy)
{
    table_insert(cloner->vm, &cloner->copies, object_value(original))[1] = copy;
    return copy;
}

/* Replaces each of a copy's values by its clone. Nothing else can reach the copy yet. */
static bool clone_in_place(Cloner *cloner, Value *values, uint32_t count)
{
    for (uint32_t at = 0; at < count; at++) {
        spend_fuel(cloner->vm, 2);
        Value copy = values[at] == EMPTY ? EMPTY : clone_value(cloner, values[at]);
        if (is_thrown(copy))
            return false;
        values[at] = copy;
    }
    return true;
}

static Value clone_properties(Cloner *cloner, Object *original, Object *copy)
{
    Vm *vm = cloner->vm;
    remember(cloner, original, object_value(copy));
    ValueList keys = {};
    if (!enumerable_own_keys(vm, original, &keys))
        return THROWN;
    for (uint32_t at = 0; at < keys.count; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Answer present = object_has_own(vm, original, keys.values[at]);
        if (present == ANSWER_NO)
            continue;
        Value value = present == ANSWER_YES ? object_get(vm, original, keys.values[at]) : THROWN;
        value = is_thrown(value) ? THROWN : clone_value(cloner, value);
        if (is_thrown(value) || !create_data_property(vm, copy, keys.values[at], value))
            return THROWN;
    }
    return object_value(copy);
}

static Value clone_object(Cloner *cloner, Object *original)
{
    Vm *vm = cloner->vm;
    object_materialize(vm, original);
    Shape *shape = original->shape;
    if (!shape_is_shared(shape) || !shape_is_record(shape) ||
        shape->prototype != plain_shape(vm)->prototype ||
        (shape->cell.flags & (SHAPE_RESTRICTED | SHAPE_NOT_EXTENSIBLE)))
        return clone_properties(cloner, original, object_new(vm, shape->count));
    Object *copy = object_allocate(vm, shape, sizeof(Object), shape->count);
    meter_move(&vm->meter, copy->slots, original->slots, shape->count * sizeof(Value));
    remember(cloner, original, object_value(copy));
    return clone_in_place(cloner, copy->slots, shape->count) ? object_value(copy) : THROWN;
}

static Value clone_array(Cloner *cloner, Array *original)
{
    Vm *vm = cloner->vm;
    object_materialize(vm, &original->object);
    if (original->object.shape != array_shape(vm) || !array_is_dense(vm, original)) {
        Array *copy = array_create(vm, array_shape(vm), original->length);
        return copy ? clone_properties(cloner, &original->object, &copy->object) : THROWN;
    }
    Array *copy = array_from_values(vm, original->elements, original->length);
    remember(cloner, original, object_value(copy));
    return clone_in_place(cloner, copy->elements, copy->length) ? object_value(copy) : THROWN;
}

static Value clone_collection(Cloner *cloner, Value original, Value copy)
{
    Vm *vm = cloner->vm;
    remember(cloner, as_object(original), copy);
    uint32_t width = 1U << collection_table(original)->shift;
    ValueList contents = {};
    TableCursor cursor = {};
    for (const Value *entry; (entry = table_next(vm, collection_table(original), &cursor));) {
        for (uint32_t part = 0; part < width; part++)
            list_push(vm, &contents, entry[part]);
    }
    if (!clone_in_place(cloner, contents.values, contents.count))
        return THROWN;
    for (uint32_t at = 0; at < contents.count; at += width) {
        Value *entry = table_insert(vm, collection_table(copy), contents.values[at]);
        if (width == 2)
            entry[1] = contents.values[at + 1];
    }
    return copy;
}

static Intrinsic error_prototype_for(Vm *vm, Object *original, Value name)
{
    if (original->shape->prototype == vm->intrinsics[WEB(DOM_EXCEPTION_PROTOTYPE)] &&
        original->shape->prototype)
        return WEB(DOM_EXCEPTION_PROTOTYPE);
    static const char names[][16] = {
        [ERROR_EVAL] = "EvalError",     [ERROR_RANGE] = "RangeError", [ERROR_REFERENCE] = "ReferenceError",
        [ERROR_SYNTAX] = "SyntaxError", [ERROR_TYPE] = "TypeError",   [ERROR_URI] = "URIError",
    };
    for (size_t type = 0; is_string(name) && type < COUNT_OF(names); type++) {
        if (string_equals_ascii(flat_string(vm, name), names[type]))
            return error_prototype_of((ErrorType)type);
    }
    return INTRINSIC_ERROR_PROTOTYPE;
}

static Value clone_error(Cloner *cloner, Object *original)
{
    Vm *vm = cloner->vm;
    Value name = object_get(vm, original, ATOM(name));
    Value stack = is_thrown(name) ? THROWN : object_get(vm, original, ATOM(stack));
    if (is_thrown(stack))
        return THROWN;
    Intrinsic prototype = error_prototype_for(vm, original, name);
    ErrorObject *copy = error_allocate(vm, instance_shape(vm, prototype, KIND_ERROR), UNDEFINED);
    remember(cloner, original, object_value(copy));
    if (is_string(stack))
        copy->stack = stack;
    const Key kept[] = { ATOM(message), ATOM(cause), ATOM(name) };
    for (size_t at = 0; at < COUNT_OF(kept) - (prototype != WEB(DOM_EXCEPTION_PROTOTYPE)); at++) {
        Descriptor own;
        if (!ordinary_get_own(vm, original, kept[at], &own) || own.value == EMPTY)
            continue;
        Value value = kept[at] == ATOM(cause) ? clone_value(cloner, own.value)
                                              : string_or_thrown(to_string(vm, own.value));
        if (is_thrown(value))
            return THROWN;
        object_put(vm, &copy->object, kept[at], value, PROPERTY_HIDDEN);
    }
    return object_value(copy);
}

static Value clone_array_buffer(Cloner *cloner, const ArrayBuffer *original)
{
    Vm *vm = cloner->vm;
    if (original->detached)
        return throw_dom_exception(vm, "DataCloneError",
                                   "An ArrayBuffer is detached and could not be cloned.");
    ArrayBuffer *copy = array_buffer_new(vm, original->length);
    if (!copy)
        return THROWN;
    meter_move(&vm->meter, copy->bytes, original->bytes, original->length);
    copy->resizable = original->resizable;
    copy->max_length = original->max_length;
    return remember(cloner, original, object_value(copy));
}

static Value clone_view(Cloner *cloner, const View *original)
{
    Vm *vm = cloner->vm;
    if (view_is_out_of_bounds(original))
        return refuse(vm, object_value(original));
    Value buffer = clone_value(cloner, object_value(original->buffer));
    if (is_thrown(buffer))
        return THROWN;
    CellKind kind = original->object.cell.kind;
    Intrinsic prototype =
        kind == KIND_DATA_VIEW ? INTRINSIC_DATA_VIEW_PROTOTYPE : typed_array_prototype(original->type);
    View *copy = view_new(vm, instance_shape(vm, prototype, kind), original->type,
                          (ArrayBuffer *)as_object(buffer), original->offset, original->length);
    copy->tracks_length = original->tracks_length;
    return remember(cloner, original, object_value(copy));
}

static Value clone_by_kind(Cloner *cloner, Object *original)
{
    Vm *vm = cloner->vm;
    switch (original->cell.kind) {
    case KIND_OBJECT:
        return clone_object(cloner, original);
    case KIND_ARRAY:
        return clone_array(cloner, (Array *)original);
    case KIND_MAP:
        return clone_collection(cloner, object_value(original), map_new(vm));
    case KIND_SET:
        return clone_collection(cloner, object_value(original), set_new(vm));
    case KIND_ERROR:
        return clone_error(cloner, original);
    case KIND_DATE:
        return remember(cloner, original, object_value(date_new(vm, date_time(original))));
    case KIND_REGEXP:
        return remember(cloner, original, object_value(regexp_new(vm, ((RegExp *)original)->pattern)));
    case KIND_BOOLEAN_OBJECT:
    case KIND_NUMBER_OBJECT:
    case KIND_STRING_OBJECT:
    case KIND_BIGINT_OBJECT:
        return remember(cloner, original, object_value(to_object(vm, ((Wrapper *)original)->primitive)));
    case KIND_ARRAY_BUFFER:
        return clone_array_buffer(cloner, (ArrayBuffer *)original);
    case KIND_TYPED_ARRAY:
    case KIND_DATA_VIEW:
        return clone_view(cloner, (View *)original);
    default:
        return refuse(vm, object_value(original));
    }
}

static Value clone_value(Cloner *cloner, Value value)
{
    Vm *vm = cloner->vm;
    if (!is_object(value))
        return is_symbol(value) ? refuse(vm, value) : value;
    const Value *known = table_find(vm, &cloner->copies, value);
    if (known)
        return known[1];
    if (!enter_recursion(vm))
        return THROWN;
    Value copy = clone_by_kind(cloner, as_object(value));
    leave_recursion(vm);
    return copy;
}

static bool read_transfers(Vm *vm, Value options, Array *transfers)
{
    Value list = dictionary_member(vm, options, "transfer");
    if (is_thrown(list) || (list != UNDEFINED && !array_append_iterable(vm, transfers, list)))
        return false;
    Table seen = SET_TABLE;
    for (uint32_t at = 0; at < transfers->length; at++) {
        Value buffer = transfers->elements[at];
        if (!is_kind(buffer, KIND_ARRAY_BUFFER) || ((ArrayBuffer *)as_object(buffer))->detached ||
            table_find(vm, &seen, buffer)) {
            throw_dom_exception(vm, "DataCloneError", "Found invalid value in transfer list");
            return false;
        }
        table_insert(vm, &seen, buffer);
    }
    return true;
}

Value web_structured_clone(Vm *vm, Args args)
{
    Array *transfers = array_new(vm, 0);
    if (!require_arguments(vm, args, 1, "\"value\" argument") || !read_transfers(vm, arg(args, 1), transfers))
        return THROWN;
    Cloner cloner = { vm, MAP_TABLE };
    Value copy = clone_value(&cloner, arg(args, 0));
    for (uint32_t at = 0; !is_thrown(copy) && at < transfers->length; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        array_buffer_detach((ArrayBuffer *)as_object(transfers->elements[at]));
    }
    return copy;
}
