/* Each function copies the runs that it leaves alone whole, and returns its argument if that is one run. */
#include "builtins/uri.h"

#include "runtime/runtime.h"

#define URI_MARKS "_-.!~*'()"
#define URI_RESERVED ";/?:@&=+$,#"

typedef struct Rewrite {
    StringBuilder builder;
    String *source;
    Units units;
    uint32_t done; /* the units before this are accounted for in the builder */
} Rewrite;

static bool begin_rewrite(Vm *vm, Args args, Rewrite *rewrite)
{
    String *source = to_string(vm, arg(args, 0));
    if (source)
        *rewrite = (Rewrite){ .builder = { .vm = vm }, .source = source, .units = string_units(source) };
    return source != NULL;
}

/* What is appended next takes the place of the units from `start` to `end`. */
static void cut(Rewrite *rewrite, uint32_t start, uint32_t end)
{
    builder_append_units(&rewrite->builder, units_slice(rewrite->units, rewrite->done, start));
    rewrite->done = end;
}

static Value finish_rewrite(Rewrite *rewrite)
{
    if (rewrite->done == 0)
        return string_value(rewrite->source);
    cut(rewrite, rewrite->units.length, rewrite->units.length);
    return builder_finish(&rewrite->builder);
}

static Value throw_malformed(Vm *vm)
{
    return throw_error(vm, ERROR_URI, "URI malformed");
}

static bool is_among(uint32_t code_point, const char *ascii)
{
    return code_point > 0 && code_point < 0x80 && strchr(ascii, (int)code_point);
}

static bool is_alphanumeric_or(uint32_t code_point, const char *others)
{
    return digit_value(code_point) < 36 || is_among(code_point, others);
}

/* %XX, or %uXXXX if the value needs it. */
static void append_escape(StringBuilder *builder, uint16_t value)
{
    char text[] = "%u0000";
    uint32_t length = value > 0xFF ? 6 : 3;
    for (uint32_t digit = 0; digit < (value > 0xFF ? 4U : 2U); digit++)
        text[length - 1 - digit] = "0123456789ABCDEF"[value >> 4 * digit & 0xF];
    builder_append_units(builder, (Units){ text, length, false });
}

/* The value of `count` hexadecimal digits at `start`, or -1 if they aren't there. */
static int32_t read_hex(Units units, uint32_t start, uint32_t count)
{
    int32_t value = 0;
    for (uint32_t at = start; at < start + count; at++) {
        unsigned digit = at < units.length ? digit_value(units_at(units, at)) : 16;
        if (digit >= 16)
            return -1;
        value = value * 16 + (int32_t)digit;
    }
    return value;
}

static Value encode(Vm *vm, Args args, const char *unescaped)
{
    Rewrite rewrite;
    if (!begin_rewrite(vm, args, &rewrite))
        return THROWN;
    for (uint32_t at = 0; at < rewrite.units.length;) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint32_t start = at;
        uint32_t code_point = units_next_code_point(rewrite.units, &at);
        if (is_alphanumeric_or(code_point, unescaped))
            continue;
        if (is_surrogate(code_point))
            return throw_malformed(vm);
        cut(&rewrite, start, at);
        char bytes[UTF8_MAX_BYTES];
        size_t count = utf8_encode(bytes, code_point);
        for (size_t index = 0; index < count; index++)
            append_escape(&rewrite.builder, (uint8_t)bytes[index]);
    }
    return finish_rewrite(&rewrite);
}

/* The code point whose bytes are escaped from `*index` on, which moves past them; or -1. */
static int32_t read_escaped_code_point(Units units, uint32_t *index)
{
    char bytes[UTF8_MAX_BYTES];
    uint32_t count = 0;
    for (uint32_t at = *index; count < UTF8_MAX_BYTES && at < units.length && units_at(units, at) == '%';
         at += 3) {
        int32_t byte = read_hex(units, at + 1, 2);
        if (byte < 0)
            break;
        bytes[count++] = (char)byte;
        if (byte < 0x80)
            break;
    }
    const char *cursor = bytes;
    int32_t code_point = count > 0 ? utf8_decode(&cursor, bytes + count, SURROGATES_REPLACED) : -1;
    *index += 3 * (uint32_t)(cursor - bytes);
    return code_point;
}

/* The first percent sign from `start` on, or the length. */
static uint32_t find_percent(Rewrite *rewrite, uint32_t start)
{
    int32_t found = units_find(&rewrite->builder.vm->meter, rewrite->units, UNITS("%"), start);
    return found < 0 ? rewrite->units.length : (uint32_t)found;
}

static Value decode(Vm *vm, Args args, const char *preserved)
{
    Rewrite rewrite;
    if (!begin_rewrite(vm, args, &rewrite))
        return THROWN;
    for (uint32_t at = 0; (at = find_percent(&rewrite, at)) < rewrite.units.length;) {
        uint32_t start = at;
        int32_t code_point = read_escaped_code_point(rewrite.units, &at);
        if (code_point < 0)
            return throw_malformed(vm);
        if (is_among((uint32_t)code_point, preserved))
            continue;
        cut(&rewrite, start, at);
        builder_append_code_point(&rewrite.builder, (uint32_t)code_point);
    }
    return finish_rewrite(&rewrite);
}

Value global_encode_uri(Vm *vm, Args args)
{
    return encode(vm, args, URI_MARKS URI_RESERVED);
}

Value global_encode_uri_component(Vm *vm, Args args)
{
    return encode(vm, args, URI_MARKS);
}

Value global_decode_uri(Vm *vm, Args args)
{
    return decode(vm, args, URI_RESERVED);
}

Value global_decode_uri_component(Vm *vm, Args args)
{
    return decode(vm, args, "");
}

Value global_escape(Vm *vm, Args args)
{
    Rewrite rewrite;
    if (!begin_rewrite(vm, args, &rewrite))
        return THROWN;
    for (uint32_t at = 0; at < rewrite.units.length; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (is_alphanumeric_or(units_at(rewrite.units, at), "_@*+-./"))
            continue;
        cut(&rewrite, at, at + 1);
        append_escape(&rewrite.builder, units_at(rewrite.units, at));
    }
    return finish_rewrite(&rewrite);
}

Value global_unescape(Vm *vm, Args args)
{
    Rewrite rewrite;
    if (!begin_rewrite(vm, args, &rewrite))
        return THROWN;
    Units units = rewrite.units;
    for (uint32_t at = 0; (at = find_percent(&rewrite, at)) < units.length; at++) {
        bool long_form = at + 1 < units.length && units_at(units, at + 1) == 'u';
        int32_t unit = long_form ? read_hex(units, at + 2, 4) : read_hex(units, at + 1, 2);
        if (unit < 0)
            continue;
        cut(&rewrite, at, at + (long_form ? 6 : 3));
        builder_append_code_point(&rewrite.builder, (uint32_t)unit);
    }
    return finish_rewrite(&rewrite);
}
