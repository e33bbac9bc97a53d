/* Intl.ListFormat. */
#include "web/intl/parts.h"

#define TYPES "conjunction|disjunction|unit"

enum {
    PATTERN_PAIR,
    PATTERN_START,
    PATTERN_MIDDLE,
    PATTERN_END
};

typedef struct ListFormat {
    Service service;
    int type;
    Width style;
    Text patterns;
} ListFormat;

static bool initialize(Vm *vm, void *service, Value value)
{
    ListFormat *self = service;
    Options options = options_strict(vm, value, "Intl.ListFormat");
    option_matcher(&options);
    self->type = option_choice(&options, "type", TYPES, 0);
    self->style = (Width)option_choice(&options, "style", WIDTHS, WIDTH_LONG);
    Text initial = text_slice(field_at(TEXT(TYPES), self->type), 0, 1);
    self->patterns = locale_find(self->service.locale.data, width_key('l', self->style, initial));
    return !options.failed;
}

static const ServiceClass list_format_class = {
    { .name = "Intl.ListFormat" }, WEB(LIST_FORMAT_PROTOTYPE), sizeof(ListFormat), initialize
};

static Value list_format_construct(Vm *vm, Args args)
{
    return object_or_thrown(
        service_new(vm, &list_format_class, new_target(args), arg(args, 0), arg(args, 1)));
}

CHECKED static bool read_strings(Vm *vm, Value iterable, ValueList *list)
{
    Iterator iterator;
    if (iterable == UNDEFINED || !iterator_open(vm, &iterator, iterable))
        return iterable == UNDEFINED;
    for (Value value; (value = iterator_step(vm, &iterator)) != EMPTY; list_push(vm, list, value)) {
        if (is_thrown(value))
            return false;
        if (!is_string(value)) {
            throw_type_error(vm, "Iterable yielded %s which is not a string", describe_value(vm, value));
            iterator_abandon(vm, &iterator);
            return false;
        }
    }
    return true;
}

/* Spanish changes "y" before the sound of i, and "o" before the sound of o. */
static Text spanish_conjunction(Text separator, Units next)
{
    char letters[3] = {};
    for (uint32_t i = 0; i < MIN(next.length, sizeof letters); i++)
        letters[i] = (char)(units_at(next, i) < 0x80 ? units_at(next, i) | 0x20 : '?');
    Text start = { letters, 2 };
    bool sounds_like_i =
        letters[0] == 'i' || (text_is(start, "hi") && letters[2] != 'a' && letters[2] != 'e');
    bool sounds_like_o = letters[0] == 'o' || letters[0] == '8' || text_is(start, "ho") ||
                         (text_is(start, "11") && (letters[2] == ' ' || letters[2] == 0));
    if (text_is(separator, " y ") && sounds_like_i)
        return TEXT(" e ");
    return text_is(separator, " o ") && sounds_like_o ? TEXT(" u ") : separator;
}

static void write_list(Parts *parts, const ListFormat *self, const ValueList *list)
{
    bool is_spanish = text_is(locale_language(&self->service.locale), "es");
    Text opening, separator = NO_TEXT, closing = NO_TEXT;
    for (uint32_t i = 0; i < list->count; i++) {
        spend_fuel(parts->vm, 100);
        Units element = string_units(flat_string(parts->vm, list->values[i]));
        parts_add(parts, NULL, is_spanish ? spanish_conjunction(separator, element) : separator);
        if (i + 1 < list->count) {
            int pattern = list->count == 2      ? PATTERN_PAIR
                          : i == 0              ? PATTERN_START
                          : i + 2 < list->count ? PATTERN_MIDDLE
                                                : PATTERN_END;
            text_split(field_at(self->patterns, pattern), TEXT("{0}"), &opening, &separator);
            text_split(separator, TEXT("{1}"), &separator, &closing);
            parts_add(parts, NULL, opening);
        }
        size_t start = parts->text.length;
        buffer_append_units(&parts->text, element, SURROGATES_KEPT);
        parts_mark(parts, "element", start);
    }
    parts_add(parts, NULL, closing);
}

static Value format_list(Vm *vm, const ListFormat *self, Value iterable, Output output)
{
    ValueList list = {};
    if (!self || !read_strings(vm, iterable, &list))
        return THROWN;
    Parts parts;
    parts_start(&parts, vm, output);
    write_list(&parts, self, &list);
    return parts_finish(&parts, output);
}

static Value list_format_format(Vm *vm, Args args)
{
    return format_list(vm, this_service(vm, args, &list_format_class, "format"), arg(args, 0), AS_STRING);
}

static Value list_format_to_parts(Vm *vm, Args args)
{
    return format_list(vm, this_service(vm, args, &list_format_class, "formatToParts"), arg(args, 0),
                       AS_PARTS);
}

static Value list_format_resolved_options(Vm *vm, Args args)
{
    ListFormat *self = this_service(vm, args, &list_format_class, "resolvedOptions");
    if (!self)
        return THROWN;
    Object *report = report_new(vm, &self->service);
    report_choice(vm, report, "type", TYPES, self->type);
    report_choice(vm, report, "style", WIDTHS, self->style);
    return object_value(report);
}

static const BuiltinProperty list_format_methods[] = {
    OBJECT_PROPERTY("constructor", WEB(LIST_FORMAT), PROPERTY_HIDDEN),
    METHOD("resolvedOptions", list_format_resolved_options, 0),
    METHOD("format", list_format_format, 1),
    METHOD("formatToParts", list_format_to_parts, 1),
    TO_STRING_TAG("Intl.ListFormat"),
};

DEFINE_SERVICE(list_format, LIST_FORMAT, "ListFormat", NULL, list_format_construct, list_format_methods);
