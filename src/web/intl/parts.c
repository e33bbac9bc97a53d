#include "web/intl/parts.h"

#include "base/decimal.h"
#include "unicode/identifier.h"
#include "web/intl/tag.h"

void parts_start(Parts *parts, Vm *vm, Output output)
{
    parts->vm = vm;
    parts->text = BUFFER_ON(&vm->meter, parts->storage);
    parts->list = (Buffer){ .meter = &vm->meter };
    parts->listed = output == AS_PARTS;
    parts->label_name = "source";
    parts->label = NO_TEXT;
}

void parts_mark(Parts *parts, const char *type, size_t start)
{
    if (!parts->listed || (!type && start == parts->text.length))
        return;
    Part *last = parts_count(parts) > 0 ? parts_at(parts, parts_count(parts) - 1) : NULL;
    if (!type && last && !last->type && texts_equal(last->label, parts->label))
        last->end = parts->text.length;
    else
        *(Part *)buffer_extend(&parts->list, sizeof(Part)) =
            (Part){ type, parts->label, start, parts->text.length };
}

void parts_add(Parts *parts, const char *type, Text text)
{
    size_t start = parts->text.length;
    buffer_append_text(&parts->text, text);
    parts_mark(parts, type, start);
}

Text trim_spacing(Text text)
{
    Text trimmed = { text.data, 0 };
    for (const char *cursor = text.data, *end = cursor + text.length; cursor < end;) {
        const char *start = cursor;
        uint32_t character = (uint32_t)utf8_decode(&cursor, end, SURROGATES_KEPT);
        if (unicode_is_space(character) || character == 0x61C || (character | 1) == 0x200F)
            continue;
        if (trimmed.length == 0)
            trimmed.data = start;
        trimmed.length = (size_t)(cursor - trimmed.data);
    }
    return trimmed;
}

void parts_add_trimmed(Parts *parts, const char *type, Text text)
{
    Text trimmed = parts->listed ? trim_spacing(text) : text;
    size_t start = (size_t)(trimmed.data - text.data);
    parts_add(parts, NULL, text_slice(text, 0, start));
    parts_add(parts, trimmed.length > 0 ? type : NULL, trimmed);
    parts_add(parts, NULL, text_slice(text, start + trimmed.length, text.length));
}

Value parts_finish(Parts *parts, Output output)
{
    Vm *vm = parts->vm;
    spend_fuel(vm, 200);
    if (output == AS_STRING)
        return record_text_value(vm, buffer_text(&parts->text));
    Array *array = array_new(vm, 8);
    for (size_t i = 0; i < parts_count(parts); i++) {
        const Part *part = parts_at(parts, i);
        Object *object = object_new(vm, 3);
        Key type = key_from_ascii(vm, part->type ? part->type : "literal");
        object_add(vm, object, ATOM(type), key_to_value(vm, type), PROPERTY_PLAIN);
        Value text = record_text_value(vm, text_slice(buffer_text(&parts->text), part->start, part->end));
        object_add(vm, object, ATOM(value), text, PROPERTY_PLAIN);
        if (part->label.length > 0)
            report_text(vm, object, parts->label_name, part->label);
        array_push(vm, array, object_value(object));
    }
    return object_value(array);
}

Numerals numerals_choose(Vm *vm, Locale *locale, Text option)
{
    Text candidates[] = { option, tag_keyword(locale->requested, "nu"),
                          field_at(locale_get(locale->data, "n"), 0) };
    Numerals numerals = {};
    for (size_t i = 0; i < COUNT_OF(candidates) && !numerals.digits.data; i++) {
        numerals.name = candidates[i];
        if (numerals.name.length > 0)
            numerals.digits = text_is(numerals.name, "latn") ? NO_TEXT : shared_get("n", numerals.name);
    }
    numerals.symbols = locale_find(locale->data, record_key("n.", numerals.name));
    if (numerals.symbols.length == 0)
        numerals.symbols = locale_get(locale->data, "n.latn");
    locale_report_keyword(vm, locale, "nu", numerals.name);
    return numerals;
}

void append_digit(Buffer *buffer, const Numerals *numerals, char digit)
{
    size_t size = numerals->digits.length / 10; /* a system's digits are all as long */
    if (likely(size == 0))
        buffer_append_byte(buffer, digit);
    else
        buffer_append(buffer, numerals->digits.data + (size_t)(digit - '0') * size, size);
}

void append_integer(Buffer *buffer, const Numerals *numerals, unsigned integer, int least_digits)
{
    char digits[16];
    int count = MAX(digit_count(integer), MIN(least_digits, 16));
    write_digits(digits, integer, count);
    for (int i = 0; i < count; i++)
        append_digit(buffer, numerals, digits[i]);
}
