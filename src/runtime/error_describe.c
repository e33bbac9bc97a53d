/* Short descriptions of values, for messages. They are cut, so that no message grows with a script's data. */
#include "runtime/bigint.h"
#include "runtime/convert.h"
#include "runtime/error.h"
#include "runtime/function.h"

enum {
    LONGEST_STRING = 200,
    LONGEST_SOURCE = 120,
    LONGEST_BIGINT_LIMBS = 8
};

static const char *finish(Buffer *text)
{
    buffer_append_byte(text, '\0');
    return text->data;
}

static const char *enclose(Vm *vm, const char *before, const char *middle, const char *after)
{
    Buffer text = { .meter = &vm->meter };
    buffer_format(&text, "%s%s%s", before, middle, after);
    return finish(&text);
}

static const char *describe_string(Vm *vm, const String *string)
{
    Buffer text = { .meter = &vm->meter };
    uint32_t shown = MIN(string->length, (uint32_t)LONGEST_STRING);
    buffer_append_units(&text, units_slice(string_units(string), 0, shown), SURROGATES_REPLACED);
    if (shown < string->length)
        buffer_append_text(&text, TEXT("..."));
    return finish(&text);
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static bool is_blank(char byte)
{
    return (uint8_t)byte <= ' ';
}

/* A break before a `.` disappears, as in a chain of calls. Other runs of blanks become one space. */
static void append_on_one_line(Buffer *text, const char *from, const char *end)
{
    for (const char *at = from; at < end; at++) {
        if (!is_blank(*at))
            buffer_append_byte(text, *at);
        else if (at + 1 < end && !is_blank(at[1]) && at[1] != '.')
            buffer_append_byte(text, ' ');
    }
}

const char *describe_source(Vm *vm, Text source)
{
    Buffer text = { .meter = &vm->meter };
    const char *end = source.data + source.length;
    const char *tail = source.data;
    if (source.length > LONGEST_SOURCE) {
        const char *cut = source.data + LONGEST_SOURCE / 2;
        while (cut > source.data && is_continuation(*cut))
            cut--;
        append_on_one_line(&text, source.data, cut);
        buffer_append_text(&text, TEXT(" ... "));
        tail = end - LONGEST_SOURCE / 2;
        while (tail < end && is_continuation(*tail))
            tail++;
    }
    append_on_one_line(&text, tail, end);
    return finish(&text);
}

static const char *name_or(Vm *vm, Value function, const char *fallback)
{
    Value name =
        function != EMPTY && is_object(function) ? object_peek(vm, as_object(function), ATOM(name)) : EMPTY;
    return is_string(name) && as_string(name)->length > 0 ? describe_string(vm, flat_string(vm, name))
                                                          : fallback;
}

const char *describe_class(Vm *vm, Object *object)
{
    return name_or(vm, object_peek(vm, object, ATOM(constructor)), "Object");
}

static const char *describe_object(Vm *vm, Object *object)
{
    if (object->cell.kind == KIND_CLOSURE)
        return describe_source(vm, closure_source((Closure *)object));
    if (is_callable(object_value(object)))
        return enclose(vm, "function ", name_or(vm, object_value(object), ""), "() { [native code] }");
    return enclose(vm, "#<", describe_class(vm, object), ">");
}

const char *describe_value(Vm *vm, Value value)
{
    if (value == EMPTY)
        return "undefined";
    if (is_object(value))
        return describe_object(vm, as_object(value));
    if (is_string(value))
        return enclose(vm, "\"", describe_string(vm, flat_string(vm, value)), "\"");
    if (is_symbol(value))
        return describe_key(vm, value);
    if (is_bigint(value) && as_bigint(value)->length > LONGEST_BIGINT_LIMBS)
        return "#<BigInt>";
    return describe_string(vm, to_string(vm, value));
}

const char *describe_key(Vm *vm, Key key)
{
    if (!is_symbol(key))
        return describe_string(vm, flat_string(vm, key_to_value(vm, key)));
    const String *description = as_symbol(key)->description;
    const char *text = description ? describe_string(vm, description) : "";
    return is_private_key(key) ? text : enclose(vm, "Symbol(", text, ")");
}
