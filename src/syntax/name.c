#include "syntax/name.h"

static const struct {
    char text[15];
    uint8_t word_class;
} words[] = {
#define WORD(name, text, class) { text, WORD_IS_##class },
    WORDS(WORD)
#undef WORD
};

/* Eight bytes tell all the words apart. As a number with the first byte highest, they sort as text does. */
static inline uint64_t sort_key(const void *text)
{
    return __builtin_bswap64(load_word(text));
}

static void classify(Name *name, uint64_t key)
{
    if (name->wide || name->length < 2 || name->length >= sizeof words->text || key >> 56 < '_')
        return;
    size_t low = 0;
#pragma GCC unroll 8
    for (size_t count = COUNT_OF(words); count > 1; count -= count / 2)
        low += sort_key(words[low + count / 2].text) <= key ? count / 2 : 0;
    const char *text = words[low].text;
    if (sort_key(text) == key && memcmp(text, &name->head, sizeof words->text) == 0 &&
        text[name->length - 1]) {
        name->word = (uint8_t)(TOKEN_BEFORE_WORDS + 1 + low);
        name->word_class = words[low].word_class;
    }
}

static NOINLINE void grow(Names *names)
{
    Meter *meter = names->arena.meter;
    uint32_t capacity = names->capacity * 4;
    Name **slots = (Name **)meter_allocate(meter, capacity * sizeof(Name *));
    for (uint32_t i = 0; i < names->capacity; i++) {
        meter_spend(meter, FUEL_PER_STEP);
        Name *name = names->slots[i];
        if (!name)
            continue;
        uint32_t at = name->hash & (capacity - 1);
        while (slots[at])
            at = (at + 1) & (capacity - 1);
        slots[at] = name;
    }
    if (names->owns_slots)
        meter_release(meter, (void *)names->slots);
    names->slots = slots;
    names->capacity = capacity;
    names->owns_slots = true;
}

void names_admit(Names *names, Name *name, uint64_t first_word)
{
    classify(name, __builtin_bswap64(first_word));
    if (unlikely(++names->count * 2 > names->capacity))
        grow(names);
}

static bool has_units(Meter *meter, const Name *name, Units units, size_t size)
{
    if (name->length != units.length || name->wide != units.wide)
        return false;
    return size <= SHORT_BYTES ? short_bytes_equal(name->data, units.data, size)
                               : meter_compare(meter, name->data, units.data, size) == 0;
}

Name *names_borrow(Names *names, Units units)
{
    Meter *meter = names->arena.meter;
    size_t size = (size_t)units.length << units.wide;
    NameHead head = { { 0 } };
    short_bytes_copy(&head, units.data, MIN(size, sizeof head));
    if (size <= sizeof head)
        return names_borrow_short(names, units, head);
    uint32_t hash = hash_units(meter, units);
    for (uint32_t at = hash;; at++) {
        Name **slot = &names->slots[at & (names->capacity - 1)];
        if (!*slot)
            return names_add(names, slot, units, head, hash);
        if ((*slot)->hash == hash && has_units(meter, *slot, units, size))
            return *slot;
    }
}

static bool needs_width(Meter *meter, Units units)
{
    for (uint32_t i = 0; units.wide && i < units.length; i++) {
        meter_spend(meter, 1);
        if (units_at(units, i) > 0xFF)
            return true;
    }
    return false;
}

Name *names_copy(Names *names, Units units)
{
    Meter *meter = names->arena.meter;
    bool wide = needs_width(meter, units);
    size_t size = (size_t)units.length << wide;
    uint8_t *copy = arena_allocate(&names->arena, size);
    if (wide == units.wide) {
        meter_move(meter, copy, units.data, size);
    } else {
        for (uint32_t i = 0; i < units.length; i++) {
            meter_spend(meter, 1);
            copy[i] = (uint8_t)units_at(units, i);
        }
    }
    return names_borrow(names, (Units){ copy, units.length, wide });
}

void names_release(Names *names)
{
    if (names->owns_slots)
        meter_release(names->arena.meter, (void *)names->slots);
    arena_release(&names->arena);
}
