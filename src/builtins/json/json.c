/* The JSON object. */
#include "builtins/collections/table.h"
#include "builtins/json/parser.h"
#include "builtins/json/writer.h"
#include "runtime/runtime.h"

enum {
    LONGEST_GAP = 10
};

void json_refuse_bigints(Vm *vm)
{
    vm->json_state = NEW_RECORD(vm, JsonState);
    vm->json_state->refuses_bigints = true;
}

/* JSON.parse ( text [ , reviver ] ) */
static Value json_parse(Vm *vm, Args args)
{
    String *text = to_string(vm, arg(args, 0));
    if (!text)
        return THROWN;
    Parser parser = parser_for_string(vm, text);
    return is_callable(arg(args, 1)) ? parse_and_revive(&parser, arg(args, 1)) : parse_text(&parser);
}

static bool list_allowed_keys(Vm *vm, Object *array, ValueList *keys)
{
    int64_t length;
    if (!length_of_array_like(vm, array, &length))
        return false;
    Table seen = SET_TABLE;
    for (int64_t index = 0; index < length; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value item = get_index(vm, array, index);
        if (is_thrown(item))
            return false;
        if (!is_string(item) && !is_number(item) && !is_kind(item, KIND_STRING_OBJECT) &&
            !is_kind(item, KIND_NUMBER_OBJECT))
            continue;
        String *name = to_string(vm, item);
        if (!name)
            return false;
        table_insert(vm, &seen, string_value(name));
        if (seen.count > keys->count)
            list_push(vm, keys, key_from_string(vm, name));
    }
    return true;
}

static bool read_gap(Vm *vm, Value space, Units *gap)
{
    if (is_number(space) || is_kind(space, KIND_NUMBER_OBJECT)) {
        double count;
        if (!to_integer_or_infinity(vm, space, &count))
            return false;
        *gap = (Units){ "          ", (uint32_t)MAX(MIN(count, LONGEST_GAP), 0), false };
    } else if (is_string(space) || is_kind(space, KIND_STRING_OBJECT)) {
        String *string = to_string(vm, space);
        if (!string)
            return false;
        *gap = units_slice(string_units(string), 0, MIN(string->length, (uint32_t)LONGEST_GAP));
    }
    return true;
}

static void set_gap(Writer *writer, Units gap, char storage[GAP_CAPACITY])
{
    size_t size = 0;
    for (uint32_t at = 0; at < gap.length;)
        size += utf8_encode(storage + size, units_next_code_point(gap, &at));
    if (size == 0)
        return;
    for (size_t at = size; at < GAP_CAPACITY; at++)
        storage[at] = storage[at - size];
    writer->gap = (Text){ storage, size };
    writer->gap_stride = GAP_CAPACITY - GAP_CAPACITY % size;
}

/* string_from_utf8() for text that is known to be well-formed, and so can be measured by counting bytes. */
static String *string_from_written(Vm *vm, Text text)
{
    size_t length = text.length;
    bool wide = false;
    size_t at = 0;
    while (text.length - at >= LANES_SIZE) {
        /* A byte that continues a character is no unit, and one that starts four is two. */
        SignedByteLanes surplus = {};
        ByteLanes beyond_latin1 = {};
        for (int loads = 0; loads < INT8_MAX && text.length - at >= LANES_SIZE; loads++, at += LANES_SIZE) {
            ByteLanes bytes = lanes_load(text.data + at);
            surplus += (SignedByteLanes)(bytes >= 0xF0) - (SignedByteLanes)((bytes & 0xC0) == 0x80);
            beyond_latin1 |= (ByteLanes)(bytes >= 0xC4);
        }
        for (int lane = 0; lane < LANES_SIZE; lane++)
            length -= (size_t)surplus[lane];
        wide |= lanes_mask(beyond_latin1) != 0;
        spend_fuel(vm, INT8_MAX);
    }
    for (; at < text.length; at++) {
        uint8_t byte = (uint8_t)text.data[at];
        length = length + (byte >= 0xF0) - ((byte & 0xC0) == 0x80);
        wide |= byte >= 0xC4;
    }
    if (length > STRING_MAX_LENGTH) {
        throw_string_too_long(vm);
        return NULL;
    }
    if (length == text.length)
        return string_from_units(vm, (Units){ text.data, (uint32_t)length, false });
    String *string = string_allocate(vm, (uint32_t)length, wide);
    utf8_to_units(&vm->meter, text, SURROGATES_KEPT, string + 1, wide);
    return string;
}

/* JSON.stringify ( value [ , replacer [ , space ] ] ) */
static Value json_stringify(Vm *vm, Args args)
{
    char first_bytes[4096];
    Buffer buffer = BUFFER_ON(&vm->meter, first_bytes);
    Writer writer = { .vm = vm, .buffer = &buffer };

    Value replacer = arg(args, 1);
    ValueList allowed_keys = {};
    if (is_callable(replacer)) {
        writer.replacer = replacer;
    } else if (is_object(replacer)) {
        Answer array = is_array(vm, replacer);
        if (array == ANSWER_THROWN ||
            (array == ANSWER_YES && !list_allowed_keys(vm, as_object(replacer), &allowed_keys)))
            return THROWN;
        writer.allowed_keys = array == ANSWER_YES ? &allowed_keys : NULL;
    }

    Units gap = {};
    char gap_storage[GAP_CAPACITY];
    if (!read_gap(vm, arg(args, 2), &gap))
        return THROWN;
    set_gap(&writer, gap, gap_storage);

    Answer written = write_text(&writer, arg(args, 0));
    if (written != ANSWER_YES)
        return written == ANSWER_NO ? UNDEFINED : THROWN;
    String *text = string_from_written(vm, buffer_text(&buffer));
    buffer_release(&buffer);
    return string_or_thrown(text);
}

static bool is_json_space(uint16_t unit)
{
    return unit == ' ' || unit == '\t' || unit == '\n' || unit == '\r';
}

/* JSON.rawJSON ( text ) */
static Value json_raw_json(Vm *vm, Args args)
{
    String *text = to_string(vm, arg(args, 0));
    if (!text)
        return THROWN;
    uint16_t first = text->length > 0 ? string_at(text, 0) : ' ';
    if (first == '{' || first == '[' || is_json_space(first) ||
        is_json_space(string_at(text, text->length - 1)))
        return throw_syntax_error(vm, "Invalid value for JSON.rawJSON");
    Parser parser = parser_for_string(vm, text);
    if (is_thrown(parse_text(&parser)))
        return THROWN;
    Object *raw = object_allocate(vm, shape_root(vm, KIND_RAW_JSON, NULL, NULL, NULL), sizeof(Object), 1);
    object_add(vm, raw, ATOM(rawJSON), string_value(text), PROPERTY_ENUMERABLE);
    ordinary_prevent_extensions(vm, raw);
    return object_value(raw);
}

/* JSON.isRawJSON ( O ) */
static Value json_is_raw_json(UNUSED Vm *vm, Args args)
{
    return boolean_value(is_kind(arg(args, 0), KIND_RAW_JSON));
}

static const BuiltinProperty json_properties[] = {
    METHOD("parse", json_parse, 2),
    METHOD("stringify", json_stringify, 3),
    METHOD("rawJSON", json_raw_json, 1),
    METHOD("isRawJSON", json_is_raw_json, 1),
    TO_STRING_TAG("JSON"),
};

const BuiltinObject json_builtin = { .prototype = INTRINSIC_OBJECT_PROTOTYPE, PROPERTIES(json_properties) };
