/* InternalizeJSONProperty. A value's record is NULL where the reviver has changed what was parsed. */
#include "builtins/collections/table.h"
#include "builtins/json/parser.h"
#include "runtime/runtime.h"

typedef struct Reviving {
    Parser *parser;
    Value reviver;
    const ParseRecord *records;
} Reviving;

static Value internalize(Reviving *reviving, Object *holder, Key key, const ParseRecord *record);

static bool revive_member(Reviving *reviving, Object *holder, Key key, const ParseRecord *record)
{
    Vm *vm = reviving->parser->vm;
    if (!enter_recursion(vm))
        return false;
    Value revived = internalize(reviving, holder, key, record);
    leave_recursion(vm);
    if (is_thrown(revived))
        return false;
    if (revived == UNDEFINED)
        return object_delete(vm, holder, key) != ANSWER_THROWN;
    Descriptor descriptor = data_descriptor(revived, PROPERTY_PLAIN);
    return object_define(vm, holder, key, &descriptor) != ANSWER_THROWN;
}

/* The record after `child` in `parent`, or the first if `child` is NULL. NULL if there is none. */
static const ParseRecord *next_child(const Reviving *reviving, const ParseRecord *parent,
                                     const ParseRecord *child)
{
    if (!parent)
        return NULL;
    const ParseRecord *next = child ? reviving->records + child->after : parent + 1;
    return next < reviving->records + parent->after ? next : NULL;
}

static bool revive_elements(Reviving *reviving, Object *array, const ParseRecord *record)
{
    Vm *vm = reviving->parser->vm;
    int64_t length;
    if (!length_of_array_like(vm, array, &length))
        return false;
    const ParseRecord *child = next_child(reviving, record, NULL);
    for (int64_t index = 0; index < length; index++) {
        if (!revive_member(reviving, array, key_from_integer(vm, index), child))
            return false;
        child = child ? next_child(reviving, record, child) : NULL;
    }
    return true;
}

static bool revive_members(Reviving *reviving, Object *object, const ParseRecord *record)
{
    Vm *vm = reviving->parser->vm;
    ValueList keys = {};
    if (!enumerable_own_keys(vm, object, &keys))
        return false;
    /* Of two members with one key, the later is the one that was kept. */
    Table children = MAP_TABLE;
    for (const ParseRecord *child = NULL; (child = next_child(reviving, record, child));) {
        spend_fuel(vm, FUEL_PER_STEP);
        table_insert(vm, &children, child->key)[1] = int_value((int32_t)(child - reviving->records));
    }
    for (uint32_t index = 0; index < keys.count; index++) {
        const Value *entry = table_find(vm, &children, keys.values[index]);
        if (!revive_member(reviving, object, keys.values[index],
                           entry ? reviving->records + as_int(entry[1]) : NULL))
            return false;
    }
    return true;
}

static Value internalize(Reviving *reviving, Object *holder, Key key, const ParseRecord *record)
{
    const Parser *parser = reviving->parser;
    Vm *vm = parser->vm;
    Value value = object_get(vm, holder, key);
    if (is_thrown(value))
        return THROWN;
    if (record && !same_value(vm, record->value, value))
        record = NULL;

    Object *context = object_new(vm, 1);
    if (is_object(value)) {
        Answer array = is_array(vm, value);
        if (array == ANSWER_THROWN)
            return THROWN;
        if (!(array == ANSWER_YES ? revive_elements : revive_members)(reviving, as_object(value), record))
            return THROWN;
    } else if (record) {
        String *source = parser_excerpt(parser, parser->start + record->start, parser->start + record->end);
        object_add(vm, context, ATOM(source), string_value(source), PROPERTY_PLAIN);
    }
    return call3(vm, reviving->reviver, object_value(holder), key_to_value(vm, key), value,
                 object_value(context));
}

Value parse_and_revive(Parser *parser, Value reviver)
{
    Vm *vm = parser->vm;
    Buffer records = { .meter = &vm->meter, .scanned = true };
    Parser recording = *parser;
    recording.records = &records;
    Value value = parse_text(&recording);
    if (is_thrown(value))
        return THROWN;
    Object *root = object_new(vm, 1);
    object_add(vm, root, EMPTY_STRING, value, PROPERTY_PLAIN);
    Reviving reviving = { parser, reviver, (const ParseRecord *)records.data };
    return internalize(&reviving, root, EMPTY_STRING, reviving.records);
}
