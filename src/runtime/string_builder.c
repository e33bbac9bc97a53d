#include "runtime/string.h"

enum {
    FIRST_CAPACITY = 52,
    DOUBLING_LIMIT = 1 << 20
};

static NOINLINE void grow(StringBuilder *builder, size_t extra, bool wide)
{
    if (extra > STRING_MAX_LENGTH - builder->length)
        builder->too_long = true;
    if (builder->too_long)
        return;
    size_t needed = builder->length + extra;
    size_t capacity = builder->capacity;
    if (needed > capacity)
        capacity += capacity < DOUBLING_LIMIT ? capacity : capacity / 2;
    capacity = MIN(MAX(capacity, MAX(needed, (size_t)FIRST_CAPACITY)), (size_t)STRING_MAX_LENGTH);

    Vm *vm = builder->vm;
    String *old = builder->string;
    wide |= builder->wide;
    String *string = string_allocate(vm, (uint32_t)capacity, wide);
    if (old) {
        units_copy(&vm->meter, string + 1, wide, (Units){ old + 1, builder->length, builder->wide });
        heap_release(vm, old);
    }
    builder->string = string;
    builder->capacity = (uint32_t)capacity;
    builder->wide = wide;
}

/* False if the string has become too long. */
static inline bool make_room(StringBuilder *builder, size_t extra, bool wide)
{
    if (likely(extra <= builder->capacity - builder->length && wide <= builder->wide))
        return true;
    grow(builder, extra, wide);
    return !builder->too_long;
}

void builder_reserve(StringBuilder *builder, size_t extra, bool wide)
{
    make_room(builder, extra, wide);
}

static ALWAYS_INLINE void append(StringBuilder *builder, Units units)
{
    Meter *meter = &builder->vm->meter;
    bool widens = unlikely(units.wide > builder->wide) && units_need_width(meter, units);
    if (units.length == 0 || !make_room(builder, units.length, widens))
        return;
    char *end = (char *)(builder->string + 1) + ((size_t)builder->length << builder->wide);
    builder->length += units.length;
    units_copy(meter, end, builder->wide, units);
}

void builder_append_units(StringBuilder *builder, Units units)
{
    append(builder, units);
}

void builder_append_string(StringBuilder *builder, const String *string)
{
    append(builder, string_units(string));
}

void builder_append_ascii(StringBuilder *builder, const char *ascii)
{
    builder_append_units(builder, (Units){ ascii, (uint32_t)strlen(ascii), false });
}

void builder_append_code_point_slowly(StringBuilder *builder, uint32_t code_point)
{
    bool paired = code_point > 0xFFFF;
    if (!make_room(builder, 1 + paired, code_point > 0xFF))
        return;
    if (paired) {
        units_set(builder->string + 1, true, builder->length++, lead_surrogate_of(code_point));
        code_point = trail_surrogate_of(code_point);
    }
    units_set(builder->string + 1, builder->wide, builder->length++, (uint16_t)code_point);
}

Value builder_finish(StringBuilder *builder)
{
    Vm *vm = builder->vm;
    String *string = builder->string;
    if (builder->too_long)
        return throw_string_too_long(vm);
    if (builder->length == 0)
        return EMPTY_STRING;
    string->length = builder->length;
    /* A large cell can't shrink. */
    if (string->cell.granules == 0 && builder->length < builder->capacity / 2) {
        string = string_from_units(vm, string_units(string));
        heap_release(vm, builder->string);
    } else if (builder->length < builder->capacity) {
        heap_shrink(vm, string, sizeof(String) + ((size_t)string->length << builder->wide));
    }
    *builder = (StringBuilder){ .vm = vm };
    return string_value(string);
}
