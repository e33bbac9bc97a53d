/* SerializeJSONProperty, in two steps: resolve() finds what stands for a value, which can run script, and
 * write_value() writes that.
 *
 * An object with a shared shape is written from its slots, with keys that were quoted once for the shape.
 * Each member or element is followed by a comma, and the closing bracket takes the place of the last.
 */
#include <math.h>

#include "base/number_text.h"
#include "builtins/json/escapes.h"
#include "builtins/json/writer.h"
#include "runtime/bigint.h"
#include "runtime/runtime.h"

enum {
    FUEL_PER_VALUE = 16,
    /* Any number or word, and a comma. */
    SCALAR_ROOM = NUMBER_TEXT_CAPACITY + 1,
};

typedef struct QuotedKey {
    char text[31]; /* `"key":` */
    uint8_t size;  /* 0 if that doesn't fit, or is not plain ASCII */
} QuotedKey;

typedef struct QuotedKeys {
    Cell cell;
    bool has_to_json;
    QuotedKey keys[];
} QuotedKeys;

static char *write_container(Writer *writer, char *out, Object *object);

NOINLINE char *writer_grow(Writer *writer, char *out, size_t size)
{
    Buffer *buffer = writer->buffer;
    buffer->length = (size_t)(out - buffer->data);
    out = buffer_reserve(buffer, size);
    writer->limit = buffer->data + buffer->capacity;
    return out;
}

static void quote_key(QuotedKey *quoted, Units name)
{
    if (name.length + strlen("\"\":") > sizeof quoted->text)
        return;
    char *out = quoted->text;
    *out++ = '"';
    for (uint32_t at = 0; at < name.length; at++) {
        if (!is_plain_ascii(units_at(name, at)))
            return;
        *out++ = (char)units_at(name, at);
    }
    *out++ = '"';
    *out++ = ':';
    quoted->size = (uint8_t)(out - quoted->text);
}

static NOINLINE const QuotedKeys *quote_keys(Vm *vm, Shape *shape)
{
    if (!shape_is_shared(shape) || !shape_is_record(shape))
        return NULL;
    QuotedKeys *quoted = heap_allocate(vm, KIND_BYTES, sizeof(QuotedKeys) + shape->count * sizeof(QuotedKey));
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        quoted->has_to_json |= shape_key(shape, slot) == ATOM(toJSON);
        quote_key(&quoted->keys[slot], string_units(as_string(shape_key(shape, slot))));
    }
    *shape_memo(vm, shape, MEMO_JSON_WRITER) = internal_value(quoted);
    return quoted;
}

/* NULL unless the shape is a shared record's. */
static ALWAYS_INLINE const QuotedKeys *quoted_keys(Vm *vm, Shape *shape)
{
    Value memo = shape_is_shared(shape) && shape->memo ? shape->memo->values[MEMO_JSON_WRITER] : EMPTY;
    return likely(memo != EMPTY) ? as_internal(memo) : quote_keys(vm, shape);
}

/* ---- What stands for a value ---- */

/* Whether this is a plain object or array that plainly has no toJSON(). */
static ALWAYS_INLINE bool is_plain_container(Vm *vm, const Object *object)
{
    Shape *shape = object->shape;
    if (object->cell.kind != KIND_OBJECT)
        return shape == vm->instance_shapes[INTRINSIC_ARRAY_PROTOTYPE] &&
               is_unmodified(vm, GUARD_ARRAY | GUARD_OBJECT);
    if (shape->prototype != vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE] || !is_unmodified(vm, GUARD_OBJECT))
        return false;
    const QuotedKeys *quoted = quoted_keys(vm, shape);
    return quoted && !quoted->has_to_json;
}

static Value unwrap(Vm *vm, Value value)
{
    switch (as_object(value)->cell.kind) {
    case KIND_NUMBER_OBJECT: {
        double number;
        return to_number(vm, value, &number) ? number_value(number) : THROWN;
    }
    case KIND_STRING_OBJECT:
        return string_or_thrown(to_string(vm, value));
    case KIND_BOOLEAN_OBJECT:
    case KIND_BIGINT_OBJECT:
        return ((Wrapper *)as_object(value))->primitive;
    default:
        return value;
    }
}

static bool is_left_out(const Writer *writer, Value value)
{
    const JsonWriteOptions *options = writer->boundary;
    return options && options->leave_out && is_kind(value, KIND_BRANDED) &&
           options->leave_out(writer->vm, as_object(value), options->context);
}

static NOINLINE Value resolve_slowly(Writer *writer, Value holder, Key key, Value value)
{
    Vm *vm = writer->vm;
    if (is_left_out(writer, value))
        return EMPTY;
    if (is_object(value) ? !is_plain_container(vm, as_object(value)) : is_bigint(value)) {
        Value method = value_get(vm, value, ATOM(toJSON));
        if (is_thrown(method))
            return THROWN;
        if (is_callable(method))
            value = call1(vm, method, value, key_to_value(vm, key));
    }
    if (writer->replacer != EMPTY && !is_thrown(value))
        value = call2(vm, writer->replacer, holder, key_to_value(vm, key), value);
    if (is_object(value) && writer->boundary)
        value = boundary_substitute(writer, as_object(value));
    if (is_object(value))
        value = unwrap(vm, value);
    return is_symbol(value) || is_callable(value) ? UNDEFINED : value;
}

/* What stands for a member or element of the innermost level: a value that can be written, UNDEFINED if it
 * has no form, EMPTY if the host wants it left out, or THROWN. */
static ALWAYS_INLINE Value resolve(Writer *writer, Level *level, Key key, Value value)
{
    spend_fuel(writer->vm, FUEL_PER_VALUE);
    level->key = key;
    if (likely(writer->replacer == EMPTY)) {
        if (is_object(value) ? is_plain_container(writer->vm, as_object(value))
                             : !is_symbol(value) && !is_bigint(value))
            return value;
    }
    return is_thrown(value) ? THROWN : resolve_slowly(writer, object_value(level->object), key, value);
}

/* ---- Values ---- */

/* Like the rest, it leaves room for a comma. */
static char *write_verbatim(Writer *writer, char *out, const String *string)
{
    Buffer *buffer = writer->buffer;
    buffer->length = (size_t)(out - buffer->data);
    buffer_append_units(buffer, string_units(string),
                        writer->boundary ? SURROGATES_REPLACED : SURROGATES_KEPT);
    return writer_grow(writer, buffer->data + buffer->length, 1);
}

static NOINLINE char *write_bigint(Writer *writer, char *out, const BigInt *bigint)
{
    Vm *vm = writer->vm;
    if (!writer->boundary && vm->json_state && vm->json_state->refuses_bigints) {
        throw_type_error(vm, "Do not know how to serialize a BigInt");
        return NULL;
    }
    String *digits = bigint_to_string(vm, bigint, 10);
    return digits ? write_verbatim(writer, out, digits) : NULL;
}

static ALWAYS_INLINE char *put(char *out, Text text)
{
    memcpy(out, text.data, text.length);
    return out + text.length;
}

static ALWAYS_INLINE char *write_double(const Writer *writer, char *out, double number)
{
    if (unlikely(!isfinite(number)))
        return put(out, TEXT("null"));
    out += number_to_text(number, out);
    bool is_long_integer = fabs(number) >= 0x1p53 && fabs(number) < 1e21;
    return unlikely(is_long_integer) && writer->boundary && writer->boundary->mark_doubles
               ? put(out, TEXT("e0"))
               : out;
}

/* There is SCALAR_ROOM before, and room for a comma after. Undefined is written as null. */
static ALWAYS_INLINE char *write_value(Writer *writer, char *out, Value value)
{
    if (is_string(value))
        return write_quoted(writer, out, string_units(flat_string(writer->vm, value)));
    if (is_int(value))
        return out + integer_to_text(as_int(value), out);
    if (is_number(value))
        return write_double(writer, out, as_double(value));
    if (is_object(value))
        return write_container(writer, out, as_object(value));
    if (is_boolean(value))
        return value == TRUE_VALUE ? put(out, TEXT("true")) : put(out, TEXT("false"));
    return is_bigint(value) ? write_bigint(writer, out, as_bigint(value)) : put(out, TEXT("null"));
}

/* ---- Layout ---- */

/* Starts a line, and leaves `room` after its indentation. */
static NOINLINE char *new_line(Writer *writer, char *out, uint32_t depth, size_t room)
{
    Text gap = writer->gap;
    size_t size = depth * gap.length;
    spend_fuel(writer->vm, size / 4);
    out = make_room(writer, out, 1 + size + GAP_CAPACITY + room);
    *out++ = '\n';
    size_t stride = writer->gap_stride;
    for (size_t done = 0; done < size; done += stride)
        memcpy(out + done, gap.data, GAP_CAPACITY);
    return out + size;
}

static ALWAYS_INLINE char *begin_item(Writer *writer, char *out, size_t room)
{
    return writer->gap.length ? new_line(writer, out, writer->depth, room) : make_room(writer, out, room);
}

static ALWAYS_INLINE char *end_item(char *out)
{
    if (likely(out))
        *out++ = ',';
    return out;
}

static ALWAYS_INLINE char *open_bracket(Writer *writer, char *out, char bracket)
{
    out = make_room(writer, out, 1);
    *out++ = bracket;
    return out;
}

static ALWAYS_INLINE char *close_bracket(Writer *writer, char *out, char bracket)
{
    bool filled = out[-1] == ',';
    out -= filled;
    out = filled && writer->gap.length ? new_line(writer, out, writer->depth - 1, 2)
                                       : make_room(writer, out, 2);
    *out++ = bracket;
    return out;
}

/* ---- Containers ---- */

char *write_elements(Writer *writer, char *out, Object *array, int64_t length)
{
    Vm *vm = writer->vm;
    Level *level = writer->level;
    out = open_bracket(writer, out, '[');
    for (int64_t index = 0; index < length; index++) {
        Value element = resolve(writer, level, key_from_integer(vm, index), get_index(vm, array, index));
        if (unlikely(is_thrown(element)))
            return NULL;
        if (unlikely(element == EMPTY)) {
            if (!level->outer)
                continue;
            element = UNDEFINED;
        }
        out = end_item(write_value(writer, begin_item(writer, out, SCALAR_ROOM), element));
        if (unlikely(!out))
            return NULL;
    }
    return close_bracket(writer, out, ']');
}

static NOINLINE char *write_key(Writer *writer, char *out, Key key)
{
    out = write_quoted(writer, out, string_units(as_string(key_to_value(writer->vm, key))));
    *out++ = ':';
    return make_room(writer, out, 1 + SCALAR_ROOM);
}

/* `quoted` may be NULL. */
static ALWAYS_INLINE char *write_member(Writer *writer, char *out, Key key, const QuotedKey *quoted,
                                        Value value)
{
    value = resolve(writer, writer->level, key, value);
    if (unlikely(is_thrown(value)))
        return NULL;
    if (unlikely(value == UNDEFINED || value == EMPTY))
        return out;
    out = begin_item(writer, out, sizeof(QuotedKey) + 1 + SCALAR_ROOM);
    if (likely(quoted && quoted->size)) {
        memcpy(out, quoted, sizeof *quoted);
        out += quoted->size;
    } else {
        out = write_key(writer, out, key);
    }
    *out = ' ';
    return end_item(write_value(writer, out + (writer->gap.length > 0), value));
}

/* Get, which is quick where the keys were listed in the order of their slots. */
static Value get_listed(Vm *vm, Object *object, Key key, uint32_t index)
{
    const Shape *shape = object->shape;
    if (index < shape->count && shape_key(shape, index) == key && shape_is_record(shape))
        return object->slots[index];
    return object_get(vm, object, key);
}

char *write_members(Writer *writer, char *out, const ValueList *keys, const Value *values)
{
    out = open_bracket(writer, out, '{');
    for (uint32_t index = 0; out && index < keys->count; index++) {
        Key key = keys->values[index];
        Value value = values ? values[index] : get_listed(writer->vm, writer->level->object, key, index);
        out = write_member(writer, out, key, NULL, value);
    }
    return out ? close_bracket(writer, out, '}') : NULL;
}

static ALWAYS_INLINE char *write_record(Writer *writer, char *out, Object *object, const QuotedKeys *quoted)
{
    const Shape *shape = object->shape;
    out = open_bracket(writer, out, '{');
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        Key key = shape_key(shape, slot);
        Value value =
            likely(object->shape == shape) ? object->slots[slot] : object_get(writer->vm, object, key);
        out = write_member(writer, out, key, &quoted->keys[slot], value);
        if (unlikely(!out))
            return NULL;
    }
    return close_bracket(writer, out, '}');
}

NOINLINE char *write_ordinary(Writer *writer, char *out, Object *object)
{
    Vm *vm = writer->vm;
    if (object->cell.kind == KIND_RAW_JSON)
        return write_verbatim(writer, out, as_string(object->slots[0]));
    object_materialize(vm, object);
    Answer array = is_array(vm, object_value(object));
    if (array != ANSWER_NO) {
        int64_t length;
        bool measured = array == ANSWER_YES && length_of_array_like(vm, object, &length);
        return measured ? write_elements(writer, out, object, length) : NULL;
    }
    if (writer->allowed_keys)
        return write_members(writer, out, writer->allowed_keys, NULL);
    ValueList keys = {};
    return enumerable_own_keys(vm, object, &keys) ? write_members(writer, out, &keys, NULL) : NULL;
}

static ALWAYS_INLINE char *write_contents(Writer *writer, char *out, Object *object)
{
    if (object->cell.kind == KIND_OBJECT) {
        object_materialize(writer->vm, object);
        const QuotedKeys *quoted = quoted_keys(writer->vm, object->shape);
        if (likely(quoted && !writer->allowed_keys))
            return write_record(writer, out, object, quoted);
    } else if (object->cell.kind == KIND_ARRAY && !object->shape->lazy) {
        return write_elements(writer, out, object, ((Array *)object)->length);
    }
    return (writer->boundary ? write_at_boundary : write_ordinary)(writer, out, object);
}

static char *write_container(Writer *writer, char *out, Object *object)
{
    Vm *vm = writer->vm;
    spend_fuel(vm, writer->depth);
    for (const Level *level = writer->level; level; level = level->outer) {
        if (unlikely(level->object == object)) {
            fail_on_cycle(writer, level);
            return NULL;
        }
    }
    if (unlikely(writer->depth == JSON_MAX_DEPTH)) {
        fail_on_depth(writer);
        return NULL;
    }
    if (!enter_recursion(vm))
        return NULL;
    Level level = { .outer = writer->level, .object = object };
    writer->level = &level;
    writer->depth++;
    out = write_contents(writer, out, object);
    writer->depth--;
    writer->level = level.outer;
    leave_recursion(vm);
    return out;
}

/* ---- Whole texts ---- */

static char *begin_writing(Writer *writer)
{
    Buffer *buffer = writer->buffer;
    char *out = buffer_reserve(buffer, SCALAR_ROOM);
    writer->limit = buffer->data + buffer->capacity;
    return out;
}

Answer write_text(Writer *writer, Value value)
{
    Object *holder = NULL;
    if (writer->replacer != EMPTY) {
        holder = object_new(writer->vm, 1);
        object_add(writer->vm, holder, EMPTY_STRING, value, PROPERTY_PLAIN);
    }
    value = resolve_slowly(writer, object_or_null(holder), EMPTY_STRING, value);
    if (is_thrown(value))
        return ANSWER_THROWN;
    if (value == UNDEFINED || value == EMPTY)
        return ANSWER_NO;
    Buffer *buffer = writer->buffer;
    size_t length = buffer->length;
    char *out = write_value(writer, begin_writing(writer), value);
    buffer->length = out ? (size_t)(out - buffer->data) : length;
    return out ? ANSWER_YES : ANSWER_THROWN;
}

Answer json_write(Vm *vm, Buffer *out, Value value, const JsonWriteOptions *options)
{
    return write_text(&(Writer){ .vm = vm, .buffer = out, .boundary = options }, value);
}

void json_write_string(Buffer *out, Units units)
{
    Writer writer = { .buffer = out, .boundary = &(JsonWriteOptions){} };
    const char *end = write_quoted(&writer, begin_writing(&writer), units);
    out->length = (size_t)(end - out->data);
}
