#include "builtins/json/writer.h"
#include "runtime/error.h"

enum {
    /* A longer path loses its middle. */
    STEPS_AT_EACH_END = 8,
    LONGEST_SHOWN_KEY = 80
};

static bool is_identifier(Units name)
{
    for (uint32_t at = 0; at < name.length; at++) {
        uint16_t unit = units_at(name, at);
        if (unit != '_' && unit != '$' && (digit_value(unit) >= 36 || (at == 0 && digit_value(unit) < 10)))
            return false;
    }
    return name.length > 0;
}

static void append_step(Buffer *path, Key key)
{
    if (is_index_key(key)) {
        buffer_format(path, "[%u]", key_index(key));
        return;
    }
    Units name = string_units(as_string(key));
    name.length = MIN(name.length, (uint32_t)LONGEST_SHOWN_KEY);
    if (is_identifier(name)) {
        buffer_append_byte(path, '.');
        buffer_append_units(path, name, SURROGATES_REPLACED);
    } else {
        buffer_append_byte(path, '[');
        json_write_string(path, name);
        buffer_append_byte(path, ']');
    }
}

/* The path of the member or element that `innermost` is writing, or of the root if that is NULL. */
static const char *describe_path(const Writer *writer, const Level *innermost)
{
    ValueList keys = {};
    for (const Level *level = innermost; level; level = level->outer)
        list_push(writer->vm, &keys, level->key);
    Buffer path = { .meter = &writer->vm->meter };
    buffer_format(&path, "%s", writer->boundary ? writer->boundary->root : "value");
    for (uint32_t left = keys.count; left > 0; left--) {
        if (keys.count - left == STEPS_AT_EACH_END && left > STEPS_AT_EACH_END) {
            buffer_append_text(&path, TEXT(" … "));
            left = STEPS_AT_EACH_END;
        }
        append_step(&path, keys.values[left - 1]);
    }
    buffer_append_byte(&path, '\0');
    return path.data;
}

void fail_at_boundary(const Writer *writer, const char *problem)
{
    Vm *vm = writer->vm;
    throw_type_error(vm, "Cannot convert %s to JSON: %s", describe_path(writer, writer->level), problem);
    ((ErrorObject *)as_object(vm->exception))->origin = ORIGIN_BOUNDARY;
}

void fail_on_cycle(const Writer *writer, const Level *earlier)
{
    Vm *vm = writer->vm;
    throw_type_error(vm, "Converting circular structure to JSON: %s refers back to %s",
                     describe_path(writer, writer->level), describe_path(writer, earlier->outer));
    if (writer->boundary)
        ((ErrorObject *)as_object(vm->exception))->origin = ORIGIN_BOUNDARY;
}

void fail_on_depth(const Writer *writer)
{
    Buffer problem = { .meter = &writer->vm->meter };
    buffer_format(&problem, "it is nested more than %d levels deep", JSON_MAX_DEPTH);
    if (writer->boundary)
        fail_at_boundary(writer, problem.data);
    else
        throw_range_error(writer->vm, "Cannot convert value to JSON: %s", problem.data);
}
