/* Plain data prints as compact JSON, and everything else in a notation close to it, on one line. */
#include "web/inspect.h"

#include "base/number_text.h"
#include "builtins/collections/collections.h"
#include "builtins/json/json.h"
#include "runtime/promise.h"
#include "runtime/routine.h"
#include "runtime/typed_array.h"

/* The objects that the one being printed is inside, innermost first. */
typedef struct Ancestor {
    const Object *object;
    const struct Ancestor *parent;
} Ancestor;

typedef struct Inspector {
    Vm *vm;
    Buffer *out;
    size_t limit;
    const Ancestor *ancestors;
} Inspector;

static void print_value(Inspector *inspector, Value value);

static bool is_full(const Inspector *inspector)
{
    return inspector->out->length > inspector->limit;
}

static void print_ascii(Inspector *inspector, const char *ascii)
{
    buffer_append(inspector->out, ascii, strlen(ascii));
}

/* Enough of a string to pass the limit. */
static Units visible_units(const Inspector *inspector, const String *string)
{
    size_t room = is_full(inspector) ? 0 : inspector->limit - inspector->out->length;
    return units_slice(string_units(string), 0, string->length > room ? (uint32_t)room + 1 : string->length);
}

static void print_bare(Inspector *inspector, const String *string)
{
    buffer_append_units(inspector->out, visible_units(inspector, string), SURROGATES_REPLACED);
}

static void print_exception(Inspector *inspector)
{
    Vm *vm = inspector->vm;
    buffer_format(inspector->out, "[Threw %s]", describe_value(vm, take_exception(vm)));
}

static void print_as_string(Inspector *inspector, Value value)
{
    Vm *vm = inspector->vm;
    if (is_symbol(value))
        value = symbol_to_string(vm, as_symbol(value));
    const String *string = is_thrown(value) ? NULL : to_string(vm, value);
    if (string)
        print_bare(inspector, string);
    else
        print_exception(inspector);
}

static void print_primitive(Inspector *inspector, Value value)
{
    if (is_string(value)) {
        json_write_string(inspector->out, visible_units(inspector, flat_string(inspector->vm, value)));
    } else if (is_number(value)) {
        char digits[NUMBER_TEXT_CAPACITY];
        buffer_append(inspector->out, digits, number_to_text(as_number(value), digits));
    } else {
        print_as_string(inspector, value);
    }
}

static void print_separator(Inspector *inspector, size_t index)
{
    spend_fuel(inspector->vm, FUEL_PER_STEP);
    if (index > 0)
        buffer_append_byte(inspector->out, ',');
}

/* A data property that is a string and not empty, or NULL. */
static const String *peek_text(Vm *vm, Value object, Key key)
{
    Value value = is_object(object) ? object_peek(vm, as_object(object), key) : UNDEFINED;
    return is_string(value) && as_string(value)->length ? flat_string(vm, value) : NULL;
}

static const String *class_name(Vm *vm, Object *object)
{
    Object *prototype = object->shape->prototype;
    if (!prototype || prototype == vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE])
        return NULL;
    Value constructor = object_peek(vm, prototype, ATOM(constructor));
    const String *name = constructor == EMPTY ? NULL : peek_text(vm, constructor, ATOM(name));
    if (name && !string_equals_ascii(name, "Object"))
        return name;
    return peek_text(vm, object_value(object), SYMBOL(toStringTag));
}

static void print_class_and_size(Inspector *inspector, Object *object, size_t size)
{
    const String *name = class_name(inspector->vm, object);
    if (name)
        print_bare(inspector, name);
    buffer_format(inspector->out, "(%zu) ", size);
}

static void print_members(Inspector *inspector, Object *object, const ValueList *keys)
{
    Vm *vm = inspector->vm;
    buffer_append_byte(inspector->out, '{');
    for (uint32_t index = 0; index < keys->count && !is_full(inspector); index++) {
        print_separator(inspector, index);
        print_primitive(inspector, key_to_value(vm, keys->values[index]));
        buffer_append_byte(inspector->out, ':');
        print_value(inspector, object_get(vm, object, keys->values[index]));
    }
    buffer_append_byte(inspector->out, '}');
}

static void print_record(Inspector *inspector, Object *object)
{
    ValueList keys = {};
    if (!enumerable_own_keys(inspector->vm, object, &keys)) {
        print_exception(inspector);
        return;
    }
    const String *name = class_name(inspector->vm, object);
    if (name) {
        print_bare(inspector, name);
        buffer_append_byte(inspector->out, ' ');
    }
    print_members(inspector, object, &keys);
}

static void print_elements(Inspector *inspector, Object *object, int64_t length)
{
    buffer_append_byte(inspector->out, '[');
    for (int64_t index = 0; index < length && !is_full(inspector); index++) {
        print_separator(inspector, (size_t)index);
        print_value(inspector, get_index(inspector->vm, object, index));
    }
    buffer_append_byte(inspector->out, ']');
}

static void print_array(Inspector *inspector, Object *array)
{
    int64_t length;
    if (length_of_array_like(inspector->vm, array, &length))
        print_elements(inspector, array, length);
    else
        print_exception(inspector);
}

static void print_typed_array(Inspector *inspector, View *view)
{
    print_class_and_size(inspector, &view->object, view_length(view));
    print_elements(inspector, &view->object, (int64_t)view_length(view));
}

static void print_bytes(Inspector *inspector, Object *object, const uint8_t *bytes, size_t length)
{
    print_class_and_size(inspector, object, length);
    buffer_append_byte(inspector->out, '[');
    for (size_t index = 0; index < length && !is_full(inspector); index++) {
        print_separator(inspector, index);
        print_primitive(inspector, int_value(bytes[index]));
    }
    buffer_append_byte(inspector->out, ']');
}

static void print_collection(Inspector *inspector, Object *collection)
{
    Table *table = collection_table(object_value(collection));
    bool is_map = collection->cell.kind == KIND_MAP;
    print_class_and_size(inspector, collection, table->count);
    buffer_append_byte(inspector->out, '{');
    TableCursor cursor = {};
    const Value *entry;
    for (size_t index = 0; !is_full(inspector) && (entry = table_next(inspector->vm, table, &cursor));
         index++) {
        Value key = entry[0], value = is_map ? entry[1] : UNDEFINED;
        print_separator(inspector, index);
        print_value(inspector, key);
        if (is_map) {
            print_ascii(inspector, " => ");
            print_value(inspector, value);
        }
    }
    buffer_append_byte(inspector->out, '}');
}

static bool is_in_error_heading(Key key)
{
    return key == ATOM(name) || key == ATOM(message) || key == ATOM(stack);
}

/* The enumerable members, then `cause` and `errors`, which are not. */
static bool list_error_members(Vm *vm, Object *error, ValueList *members)
{
    ValueList keys = {};
    if (!enumerable_own_keys(vm, error, &keys))
        return false;
    for (uint32_t index = 0; index < keys.count; index++) {
        if (!is_in_error_heading(keys.values[index]))
            list_push(vm, members, keys.values[index]);
    }
    const Key hidden[] = { ATOM(cause), ATOM(errors) };
    for (size_t index = 0; index < COUNT_OF(hidden); index++) {
        Descriptor own;
        if (ordinary_get_own(vm, error, hidden[index], &own) && !(own.attributes & PROPERTY_ENUMERABLE))
            list_push(vm, members, hidden[index]);
    }
    return true;
}

static void print_error(Inspector *inspector, Object *error)
{
    bool nested = inspector->ancestors->parent != NULL;
    if (nested)
        buffer_append_byte(inspector->out, '[');
    print_as_string(inspector, object_value(error));
    ValueList members = {};
    if (!list_error_members(inspector->vm, error, &members)) {
        print_exception(inspector);
    } else if (members.count) {
        buffer_append_byte(inspector->out, ' ');
        print_members(inspector, error, &members);
    }
    if (nested)
        buffer_append_byte(inspector->out, ']');
}

static void print_function(Inspector *inspector, Object *function)
{
    bool is_class = false;
    if (function->cell.kind == KIND_CLOSURE)
        is_class = ((Closure *)function)->routine->flags & CODE_CLASS;
    const String *name = peek_text(inspector->vm, object_value(function), ATOM(name));
    print_ascii(inspector, is_class ? "[class " : name ? "[Function: " : "[Function ");
    if (name)
        print_bare(inspector, name);
    print_ascii(inspector, name ? "]" : "(anonymous)]");
}

static void print_promise(Inspector *inspector, const Promise *promise)
{
    print_ascii(inspector, promise->state == PROMISE_REJECTED ? "Promise {<rejected> " : "Promise {");
    if (promise->state == PROMISE_PENDING)
        print_ascii(inspector, "<pending>");
    else
        print_value(inspector, promise->result);
    buffer_append_byte(inspector->out, '}');
}

/* What an object's toJSON() gives, or EMPTY if it has none. */
static Value json_form(Vm *vm, Object *object)
{
    Value method = object_peek(vm, object, ATOM(toJSON));
    if (method == EMPTY || !is_callable(method))
        return EMPTY;
    Value form = call1(vm, method, object_value(object), EMPTY_STRING);
    return form == object_value(object) ? EMPTY : form;
}

static void print_date(Inspector *inspector, Object *date)
{
    Value form = json_form(inspector->vm, date);
    if (form == EMPTY)
        print_record(inspector, date);
    else if (form == NULL_VALUE)
        print_ascii(inspector, "Invalid Date");
    else if (is_string(form) && !inspector->ancestors->parent)
        print_as_string(inspector, form);
    else
        print_value(inspector, form);
}

static void print_branded(Inspector *inspector, Branded *branded)
{
    Value form = json_form(inspector->vm, &branded->object);
    if (form == EMPTY && branded->brand->to_plain)
        form = branded->brand->to_plain(inspector->vm, &branded->object);
    if (form == EMPTY) {
        print_record(inspector, &branded->object);
        return;
    }
    buffer_format(inspector->out, "%s ", branded->brand->name);
    print_value(inspector, form);
}

static void print_data(Inspector *inspector, Object *object)
{
    Value form = json_form(inspector->vm, object);
    if (form != EMPTY) {
        print_value(inspector, form);
        return;
    }
    Answer array = is_array(inspector->vm, object_value(object));
    if (array == ANSWER_THROWN)
        print_exception(inspector);
    else if (array == ANSWER_YES || object->cell.kind == KIND_ARGUMENTS)
        print_array(inspector, object);
    else
        print_record(inspector, object);
}

static void print_by_kind(Inspector *inspector, Object *object)
{
    switch (object->cell.kind) {
    case KIND_MAP:
    case KIND_SET:
        print_collection(inspector, object);
        break;
    case KIND_ERROR:
        print_error(inspector, object);
        break;
    case KIND_DATE:
        print_date(inspector, object);
        break;
    case KIND_REGEXP:
        print_as_string(inspector, object_value(object));
        break;
    case KIND_PROMISE:
        print_promise(inspector, (Promise *)object);
        break;
    case KIND_TYPED_ARRAY:
        print_typed_array(inspector, (View *)object);
        break;
    case KIND_ARRAY_BUFFER:
        print_bytes(inspector, object, ((ArrayBuffer *)object)->bytes, ((ArrayBuffer *)object)->length);
        break;
    case KIND_DATA_VIEW:
        print_bytes(inspector, object, view_bytes((View *)object), view_length((View *)object));
        break;
    case KIND_BOOLEAN_OBJECT:
    case KIND_NUMBER_OBJECT:
    case KIND_STRING_OBJECT:
    case KIND_SYMBOL_OBJECT:
    case KIND_BIGINT_OBJECT:
        print_primitive(inspector, ((Wrapper *)object)->primitive);
        break;
    case KIND_BRANDED:
        print_branded(inspector, (Branded *)object);
        break;
    default:
        print_data(inspector, object);
    }
}

static bool is_ancestor(const Inspector *inspector, const Object *object)
{
    for (const Ancestor *ancestor = inspector->ancestors; ancestor; ancestor = ancestor->parent) {
        spend_fuel(inspector->vm, 1);
        if (ancestor->object == object)
            return true;
    }
    return false;
}

/* Takes THROWN too. */
static void print_value(Inspector *inspector, Value value)
{
    if (is_thrown(value)) {
        print_exception(inspector);
    } else if (!is_object(value)) {
        print_primitive(inspector, value);
    } else if (is_callable(value)) {
        print_function(inspector, as_object(value));
    } else if (is_ancestor(inspector, as_object(value))) {
        print_ascii(inspector, "[Circular]");
    } else if (!meter_enter(&inspector->vm->meter)) {
        print_ascii(inspector, "[Too deep]");
    } else {
        Ancestor self = { as_object(value), inspector->ancestors };
        inspector->ancestors = &self;
        print_by_kind(inspector, as_object(value));
        inspector->ancestors = self.parent;
        meter_leave(&inspector->vm->meter);
    }
}

static void print_argument(Inspector *inspector, Value value)
{
    if (is_string(value))
        print_as_string(inspector, value);
    else
        print_value(inspector, value);
}

void inspect(Vm *vm, Buffer *out, Value value, size_t limit)
{
    print_argument(&(Inspector){ .vm = vm, .out = out, .limit = limit }, value);
}

void inspect_quoted(Vm *vm, Buffer *out, Value value, size_t limit)
{
    print_value(&(Inspector){ .vm = vm, .out = out, .limit = limit }, value);
}

/* ---- Formats ---- */

static Value convert_to_number(Vm *vm, Value value, Intrinsic converter)
{
    if (is_symbol(value))
        return NAN_VALUE;
    if (is_bigint(value) && converter != INTRINSIC_PARSE_FLOAT)
        return value;
    return call1(vm, object_value(intrinsic(vm, converter)), UNDEFINED, value);
}

/* %s prints an object that a script has given a toString() by that. */
static bool has_own_text(Vm *vm, Value value)
{
    Value method = is_object(value) ? object_peek(vm, as_object(value), ATOM(toString)) : EMPTY;
    return method != EMPTY && is_kind(method, KIND_CLOSURE);
}

static void print_formatted(Inspector *inspector, uint16_t letter, Value value)
{
    Vm *vm = inspector->vm;
    if (letter == 's' && has_own_text(vm, value))
        print_as_string(inspector, value);
    else if (letter == 's')
        print_argument(inspector, value);
    else if (letter == 'd')
        print_value(inspector, convert_to_number(vm, value, INTRINSIC_NUMBER));
    else if (letter == 'i')
        print_value(inspector, convert_to_number(vm, value, INTRINSIC_PARSE_INT));
    else if (letter == 'f')
        print_value(inspector, convert_to_number(vm, value, INTRINSIC_PARSE_FLOAT));
    else if (letter != 'c')
        print_value(inspector, value);
}

/* Returns the index of the first argument that the format leaves unused. */
static uint32_t print_format(Inspector *inspector, Units format, Args args)
{
    uint32_t next = 1, start = 0;
    for (uint32_t at = 0; at + 1 < format.length && !is_full(inspector); at++) {
        spend_fuel(inspector->vm, 1);
        if (units_at(format, at) != '%')
            continue;
        uint16_t letter = units_at(format, at + 1);
        bool takes_argument = letter > 0 && letter < 128 && strchr("sdifjoOc", letter) && next < args.count;
        if (!takes_argument && letter != '%')
            continue;
        buffer_append_units(inspector->out, units_slice(format, start, at + !takes_argument),
                            SURROGATES_REPLACED);
        if (takes_argument)
            print_formatted(inspector, letter, args.values[next++]);
        start = ++at + 1;
    }
    buffer_append_units(inspector->out, units_slice(format, start, format.length), SURROGATES_REPLACED);
    return next;
}

void inspect_arguments(Vm *vm, Buffer *out, Args args, size_t limit)
{
    Inspector inspector = { .vm = vm, .out = out, .limit = limit };
    uint32_t next = 0;
    if (args.count > 1 && is_string(args.values[0]))
        next = print_format(&inspector, string_units(flat_string(vm, args.values[0])), args);
    for (; next < args.count && !is_full(&inspector); next++) {
        if (next > 0)
            buffer_append_byte(out, ' ');
        print_argument(&inspector, args.values[next]);
    }
}
