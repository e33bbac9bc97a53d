/* The program's constants, and each function's inline caches. */
#include "base/utf.h"
#include "compiler/emitter.h"

enum {
    MAX_CACHES = UINT16_MAX,
    /* Past this many, only the instructions that can't do without a cache get one. */
    PLENTY_OF_CACHES = 32768,
    MAX_PROGRAM_SIZE = INT32_MAX,
};

void fail_limit(Compiler *c, const char *message)
{
    if (!c->tree->fault.message)
        c->tree->fault = (Fault){ .message = message, .position = c->frame.located_position };
}

Offset add_data(Compiler *c, const void *data, size_t size, size_t alignment)
{
    Buffer *program = &c->program;
    size_t offset = round_up(program->length, alignment);
    if (offset + size > MAX_PROGRAM_SIZE) {
        fail_limit(c, "The source is too large");
        return 0;
    }
    memset(buffer_reserve(program, sizeof(uint64_t)), 0, sizeof(uint64_t));
    program->length = offset;
    buffer_append(program, data, size);
    return (Offset)offset;
}

uint32_t add_constant(Compiler *c, ConstantKind kind, Offset data, uint32_t length)
{
    Constant *constant = buffer_extend(&c->constants, sizeof(Constant));
    *constant = (Constant){ .data = data, .length = length, .kind = kind };
    return (uint32_t)(c->constants.length / sizeof(Constant)) - 1;
}

uint32_t string_constant(Compiler *c, Name *name)
{
    if (!name->index) {
        Offset data = add_data(c, name->data, (size_t)name->length << name->wide, (size_t)1 << name->wide);
        name->index = 1 + add_constant(c, name->wide ? CONSTANT_UTF16 : CONSTANT_LATIN1, data, name->length);
    }
    return name->index - 1;
}

uint32_t ascii_constant(Compiler *c, const char *text)
{
    return string_constant(c, ascii_name(c, text));
}

static void append_wide(Buffer *buffer, Units units)
{
    for (uint32_t i = 0; i < units.length; i++) {
        meter_spend(buffer->meter, 1);
        uint16_t unit = units_at(units, i);
        memcpy(buffer_extend(buffer, sizeof unit), &unit, sizeof unit);
    }
}

uint32_t phrase_constant(Compiler *c, const char *prefix, const Name *name, const char *suffix)
{
    uint16_t storage[64];
    Buffer buffer = BUFFER_ON(c->meter, storage);
    append_wide(&buffer, (Units){ prefix, (uint32_t)strlen(prefix), false });
    append_wide(&buffer, name_units(name));
    append_wide(&buffer, (Units){ suffix, (uint32_t)strlen(suffix), false });
    return string_constant(
        c, names_copy(&c->tree->names, (Units){ buffer.data, (uint32_t)(buffer.length / 2), true }));
}

uint32_t list_constant(Compiler *c, ConstantKind kind, const uint32_t *indices, uint32_t count)
{
    Offset data = add_data(c, indices, count * sizeof(uint32_t), sizeof(uint32_t));
    return add_constant(c, kind, data, kind == CONSTANT_TEMPLATE ? count / 2 : count);
}

static uint32_t cache_count(const Compiler *c)
{
    return (uint32_t)((c->caches.length - c->frame.caches_start) / sizeof(uint32_t));
}

/* Every array index starts with a digit, and few other keys do. */
bool may_be_index(const Name *name)
{
    return name->length > 0 && digit_value(units_at(name_units(name), 0)) < 10;
}

bool is_cacheable(const Compiler *c, const Name *name)
{
    return !may_be_index(name) && cache_count(c) < PLENTY_OF_CACHES;
}

uint32_t new_cache(Compiler *c, Name *key)
{
    uint32_t index = cache_count(c);
    uint32_t constant = string_constant(c, key);
    if (index >= MAX_CACHES)
        fail_limit(c, "This function is too large: split it up");
    memcpy(buffer_extend(&c->caches, sizeof constant), &constant, sizeof constant);
    return index;
}

/* All of a function's reads of one global share a cache, which thus misses once. */
uint32_t global_cache(Compiler *c, Name *name)
{
    /* A function's mark lasts until a nested function reads the same global. */
    if (name->mark != c->frame.mark) {
        name->mark = c->frame.mark;
        name->cache = new_cache(c, name);
    }
    return name->cache;
}

uint32_t construct_cache(Compiler *c)
{
    if (!c->frame.construct_cache || cache_count(c) < PLENTY_OF_CACHES)
        c->frame.construct_cache = 1 + new_cache(c, ascii_name(c, "prototype"));
    return c->frame.construct_cache - 1;
}
