#include "runtime/error_stack.h"

#include "runtime/routine.h"

static bool ends_line(Text source, size_t at)
{
    char byte = source.data[at];
    return byte == '\n' || (byte == '\r' && (at + 1 == source.length || source.data[at + 1] != '\n'));
}

static void pay_for_scan(Meter *meter, size_t at)
{
    enum {
        PIECE = 4096
    };
    if (meter && at % PIECE == 0)
        meter_spend(meter, PIECE);
}

SourcePlace source_place(Meter *meter, Text source, size_t offset)
{
    const Text mark = TEXT("\xEF\xBB\xBF");
    size_t start =
        source.length >= mark.length && !memcmp(source.data, mark.data, mark.length) ? mark.length : 0;
    size_t at = start;
    SourcePlace place = { .line = 1, .column = 1 };
    for (; at < MIN(offset, source.length); at++) {
        pay_for_scan(meter, at);
        place.column += (source.data[at] & 0xC0) != 0x80;
        if (unlikely(source.data[at] <= '\r') && ends_line(source, at)) {
            place.line++;
            place.column = 1;
            start = at + 1;
        }
    }
    for (at = start; at < source.length && source.data[at] != '\n' && source.data[at] != '\r'; at++)
        pay_for_scan(meter, at);
    place.line_text = (Text){ source.data + start, at - start };
    return place;
}

static void append_site(Buffer *text, CodeSite site)
{
    const Unit *unit = site.routine->unit;
    uint32_t constant = site.routine->code->name;
    Units name = constant == NO_CONSTANT ? UNITS("") : program_string(unit->program, constant);
    SourcePlace place = source_place(text->meter, unit->source, site_locate(site).position);
    buffer_append_text(text, TEXT("\n    at "));
    if (name.length > 0) {
        buffer_append_units(text, name, SURROGATES_REPLACED);
        buffer_append_text(text, TEXT(" ("));
    }
    buffer_append_text(text, unit->name.length > 0 ? unit->name : TEXT("script"));
    buffer_format(text, ":%u:%u%s", place.line, place.column, name.length > 0 ? ")" : "");
}

void stack_append_sites(Buffer *text, const CodeSite *sites, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++)
        append_site(text, sites[index]);
}

void append_error_title(StringBuilder *builder, const String *name, const String *message)
{
    builder_append_string(builder, name);
    if (name->length > 0 && message->length > 0)
        builder_append_ascii(builder, ": ");
    builder_append_string(builder, message);
}

static String *peek_string(Vm *vm, Object *object, Key key, const char *fallback)
{
    Value value = object_peek(vm, object, key);
    return is_string(value) ? flat_string(vm, value) : string_from_ascii(vm, fallback);
}

Value stack_text(Vm *vm, Object *subject, const ErrorObject *trace)
{
    Buffer text = { .meter = &vm->meter };
    stack_append_sites(&text, trace->sites, trace->hides_sites ? 0 : trace->site_count);
    const String *sites = string_from_utf8(vm, buffer_text(&text), SURROGATES_REPLACED);
    if (!sites)
        return THROWN;
    StringBuilder builder = { .vm = vm };
    append_error_title(&builder, peek_string(vm, subject, ATOM(name), "Error"),
                       peek_string(vm, subject, ATOM(message), ""));
    builder_append_string(&builder, sites);
    return builder_finish(&builder);
}

Value error_stack(Vm *vm, ErrorObject *error)
{
    if (error->stack != EMPTY)
        return error->stack;
    Value stack = stack_text(vm, &error->object, error);
    if (!is_thrown(stack))
        error->stack = stack;
    return stack;
}
