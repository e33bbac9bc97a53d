/* What crosses to the host as more than the `{}` that JSON.stringify would make of it, and what can't cross.
 */
#include "builtins/collections/collections.h"
#include "builtins/iterator/iterator.h"
#include "builtins/json/writer.h"
#include "builtins/regexp/regexp.h"
#include "runtime/typed_array.h"

static bool inherits_from(Vm *vm, const Object *object, const Object *prototype)
{
    while (prototype && (object = object->shape->prototype)) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (object == prototype)
            return true;
    }
    return false;
}

/* Why an object can't cross, or NULL. */
static const char *objection_to(Vm *vm, const Object *object)
{
    if (object->cell.kind == KIND_PROMISE)
        return "it is a Promise. Is an await missing? For an array of promises, use await Promise.all(…)";
    if (object->cell.kind == KIND_WEAK_MAP || object->cell.kind == KIND_WEAK_SET)
        return "the contents of a WeakMap or WeakSet can't be listed. Use a Map or a Set";
    if (inherits_from(vm, object, vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE]))
        return "it is an iterator. Is a spread missing? Use [...iterator]";
    if (inherits_from(vm, object, vm->intrinsics[INTRINSIC_ASYNC_ITERATOR_PROTOTYPE]))
        return "it is an async iterator. Collect its values with await Array.fromAsync(iterator)";
    return NULL;
}

Value boundary_substitute(Writer *writer, Object *object)
{
    Vm *vm = writer->vm;
    if (object->cell.kind == KIND_REGEXP)
        return regexp_text(vm, (RegExp *)object);
    if (object->cell.kind == KIND_BRANDED && ((Branded *)object)->brand->to_plain)
        return ((Branded *)object)->brand->to_plain(vm, object);
    const char *objection = objection_to(vm, object);
    if (!objection)
        return object_value(object);
    fail_at_boundary(writer, objection);
    return THROWN;
}

/* A Set's values, or a Map's entries as pairs. They are listed first, as writing one can run script. */
static char *write_entries(Writer *writer, char *out, Object *collection)
{
    Vm *vm = writer->vm;
    Table *table = collection_table(object_value(collection));
    Array *array = array_new(vm, table->count);
    TableCursor cursor = {};
    for (const Value *entry; (entry = table_next(vm, table, &cursor));) {
        spend_fuel(vm, FUEL_PER_STEP);
        array_push(vm, array,
                   collection->cell.kind == KIND_MAP ? pair_new(vm, entry[0], entry[1]) : entry[0]);
    }
    return write_elements(writer, out, &array->object, array->length);
}

static char *write_map(Writer *writer, char *out, Object *map)
{
    Vm *vm = writer->vm;
    Table *table = collection_table(object_value(map));
    ValueList keys = {};
    ValueList values = {};
    TableCursor cursor = {};
    for (const Value *entry; (entry = table_next(vm, table, &cursor));) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value name = is_number(entry[0]) ? string_value(number_to_string(vm, as_number(entry[0]))) : entry[0];
        if (!is_string(name) || (name != entry[0] && table_find(vm, table, name)))
            return write_entries(writer, out, map);
        list_push(vm, &keys, key_from_string(vm, as_string(name)));
        list_push(vm, &values, entry[1]);
    }
    return write_members(writer, out, &keys, values.values);
}

static char *write_bytes(Writer *writer, char *out, const ArrayBuffer *buffer, size_t offset, size_t length)
{
    View *bytes = typed_array_new(writer->vm, ELEMENT_UINT8, length);
    if (!bytes)
        return NULL;
    if (length > 0)
        meter_move(&writer->vm->meter, view_bytes(bytes), buffer->bytes + offset, length);
    return write_elements(writer, out, &bytes->object, (int64_t)length);
}

static char *write_error(Writer *writer, char *out, Object *error)
{
    Vm *vm = writer->vm;
    ValueList own = {};
    if (!enumerable_own_keys(vm, error, &own))
        return NULL;
    /* An error that lacks one of these gives undefined for it, which is left out. */
    const Key first[] = { ATOM(name), ATOM(message), ATOM(cause), ATOM(errors) };
    ValueList keys = {};
    for (size_t index = 0; index < COUNT_OF(first); index++)
        list_push(vm, &keys, first[index]);
    for (uint32_t index = 0; index < own.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        bool listed = false;
        for (size_t other = 0; other < COUNT_OF(first); other++)
            listed |= own.values[index] == first[other];
        if (!listed)
            list_push(vm, &keys, own.values[index]);
    }
    return write_members(writer, out, &keys, NULL);
}

char *write_at_boundary(Writer *writer, char *out, Object *object)
{
    const View *view = (View *)object;
    switch (object->cell.kind) {
    case KIND_MAP:
        return write_map(writer, out, object);
    case KIND_SET:
        return write_entries(writer, out, object);
    case KIND_TYPED_ARRAY:
        return write_elements(writer, out, object, (int64_t)view_length(view));
    case KIND_DATA_VIEW:
        return write_bytes(writer, out, view->buffer, view->offset, view_length(view));
    case KIND_ARRAY_BUFFER:
        return write_bytes(writer, out, (ArrayBuffer *)object, 0, ((ArrayBuffer *)object)->length);
    case KIND_ERROR:
        return write_error(writer, out, object);
    default:
        return write_ordinary(writer, out, object);
    }
}
