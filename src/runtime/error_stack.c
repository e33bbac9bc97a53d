#include "runtime/error_stack.h"

#include "base/lanes.h"
#include "base/number_text.h"
#include "runtime/routine.h"

static bool ends_line(Text source, size_t at)
{
    char byte = source.data[at];
    return byte == '\n' || (byte == '\r' && (at + 1 == source.length || source.data[at + 1] != '\n'));
}

/* A bit for each of the sixteen bytes from `at` on, short of `end`, that is a line break, or else starts a
 * character. */
static ALWAYS_INLINE uint32_t scan(Meter *meter, Text source, size_t at, size_t end, bool for_breaks)
{
    if (meter)
        meter_spend(meter, 4);
    ByteLanes bytes = {};
    size_t size = MIN(end - at, (size_t)LANES_SIZE);
    if (likely(size == LANES_SIZE))
        bytes = lanes_load(source.data + at);
    else
        memcpy(&bytes, source.data + at, size);
    ByteLanes found =
        for_breaks ? (ByteLanes)((bytes == '\n') | (bytes == '\r')) : (ByteLanes)((bytes & 0xC0) != 0x80);
    return lanes_mask(found) & ((1U << size) - 1);
}

SourcePlace source_place(Meter *meter, Text source, size_t offset)
{
    const Text mark = TEXT("\xEF\xBB\xBF");
    size_t start =
        source.length >= mark.length && !memcmp(source.data, mark.data, mark.length) ? mark.length : 0;
    offset = MIN(offset, source.length);
    SourcePlace place = { .line = 1, .column = 1 };
    for (size_t at = start; at < offset; at += LANES_SIZE) {
        for (uint32_t breaks = scan(meter, source, at, offset, true); breaks; breaks &= breaks - 1) {
            if (ends_line(source, at + lanes_before(breaks))) {
                place.line++;
                start = at + lanes_before(breaks) + 1;
            }
        }
    }
    for (size_t at = start; at < offset; at += LANES_SIZE)
        place.column += (uint32_t)__builtin_popcount(scan(meter, source, at, offset, false));
    size_t end = start;
    for (uint32_t breaks = 0; !breaks && end < source.length; end += lanes_before(breaks))
        breaks = scan(meter, source, end, source.length, true);
    place.line_text = (Text){ source.data + start, MIN(end, source.length) - start };
    return place;
}

static void append_position(Buffer *text, uint32_t position)
{
    buffer_append_byte(text, ':');
    char *room = buffer_reserve(text, NUMBER_TEXT_CAPACITY);
    text->length += integer_to_text(position, room);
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
    append_position(text, place.line);
    append_position(text, place.column);
    if (name.length > 0)
        buffer_append_byte(text, ')');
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
