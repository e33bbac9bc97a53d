#include "syntax/name.h"

#include "base/hash.h"

enum {
    FIRST_CAPACITY = 64,
    LONGEST_WORD = 11
};

static const struct {
    char text[LONGEST_WORD + 1];
    uint8_t word_class;
} words[] = {
#define WORD(name, text, class) { text, WORD_IS_##class },
    WORDS(WORD)
#undef WORD
};

static int compare_with_word(const Name *name, const char *word)
{
    const uint8_t *text = name->data;
    for (uint32_t i = 0; i < name->length; i++) {
        if (text[i] != (uint8_t)word[i] || !word[i])
            return text[i] < (uint8_t)word[i] ? -1 : 1;
    }
    return word[name->length] ? -1 : 0;
}

static void classify(Name *name)
{
    if (name->wide || name->length < 2 || name->length > LONGEST_WORD)
        return;
    size_t low = 0;
    size_t high = COUNT_OF(words);
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_with_word(name, words[middle].text);
        if (order == 0) {
            name->word = (uint8_t)(TOKEN_BEFORE_WORDS + 1 + middle);
            name->word_class = words[middle].word_class;
            return;
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
}

static void grow(Names *names)
{
    Meter *meter = names->arena.meter;
    uint32_t capacity = names->capacity ? names->capacity * 4 : FIRST_CAPACITY;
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
    meter_release(meter, (void *)names->slots);
    names->slots = slots;
    names->capacity = capacity;
}

static bool has_units(Meter *meter, const Name *name, Units units)
{
    if (name->length != units.length || name->wide != units.wide)
        return false;
    size_t size = (size_t)units.length << units.wide;
    if (likely(size <= 64))
        return memcmp(name->data, units.data, size) == 0;
    return meter_compare(meter, name->data, units.data, size) == 0;
}

Name *names_borrow(Names *names, Units units)
{
    Meter *meter = names->arena.meter;
    if (unlikely(names->count * 2 >= names->capacity))
        grow(names);
    uint32_t hash = hash_units(meter, units);
    uint32_t mask = names->capacity - 1;
    uint32_t at = hash & mask;
    for (Name *name; (name = names->slots[at]); at = (at + 1) & mask) {
        if (name->hash == hash && has_units(meter, name, units))
            return name;
    }
    Name *name = ARENA_NEW(&names->arena, Name);
    name->data = units.data;
    name->length = units.length;
    name->wide = units.wide;
    name->hash = hash;
    classify(name);
    names->slots[at] = name;
    names->count++;
    return name;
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
    if (!names->slots)
        return;
    meter_release(names->arena.meter, (void *)names->slots);
    arena_release(&names->arena);
}
