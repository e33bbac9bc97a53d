/* The identifiers and string literals of one source text, each stored once.
 *
 * Equal text is the same pointer, so every pass keeps what it knows about a name in the name itself and
 * needs no table of its own.
 */
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "base/lanes.h"
#include "syntax/token.h"

/* The first sixteen bytes of a name, padded with zeros. Most names are compared and hashed by these alone. */
typedef struct NameHead {
    uint64_t words[2];
} NameHead;

typedef struct Name {
    NameHead head;
    const void *data; /* code units, wide only if one of them needs it */
    uint32_t length;
    uint32_t hash;
    struct Variable *binding;     /* while scopes are resolved: the innermost variable of this name */
    struct Namespace *namespaces; /* the TypeScript namespaces and enums of this name */
    uint32_t mark;                /* equal to a value from names_new_mark() if in that set */
    uint32_t index;               /* the compiler's: its place among the program's strings, from 1 */
    uint32_t cache; /* the compiler's: the cache that reads it as a global, if `mark` is the function's */
    uint8_t word;   /* a WORD_ kind, or 0 */
    uint8_t word_class;
    bool wide : 1;
    bool is_type : 1;       /* somewhere declared as a thing that TypeScript erases */
    bool is_const_enum : 1; /* somewhere declared as a const enum that needs nothing but its like */
} Name;

typedef struct Names {
    Arena arena;
    Name **slots;
    uint32_t capacity;
    uint32_t count;
    uint32_t last_mark;
    bool owns_slots;
} Names;

/* `slots` is zeroed room for the table's first `capacity` entries, a power of two. */
static inline Names names_on(Meter *meter, Name **slots, uint32_t capacity)
{
    return (Names){ .arena = { .meter = meter, .opaque = true }, .slots = slots, .capacity = capacity };
}

/* `units` must outlive the table, and be wide only if they have to. */
Name *names_borrow(Names *names, Units units);
/* Takes a copy of any units. */
Name *names_copy(Names *names, Units units);
void names_release(Names *names);

/* Finishes the entry of a new name. `first_word` is that of its head. */
void names_admit(Names *names, Name *name, uint64_t first_word);

static ALWAYS_INLINE Name *names_add(Names *names, Name **slot, Units units, NameHead head, uint32_t hash)
{
    Name *name = *slot = ARENA_NEW(&names->arena, Name);
    name->head = head;
    name->data = units.data;
    name->length = units.length;
    name->wide = units.wide;
    name->hash = hash;
    names_admit(names, name, head.words[0]);
    return name;
}

static ALWAYS_INLINE uint32_t hash_name_head(NameHead head)
{
    __uint128_t product = (__uint128_t)(head.words[0] ^ hash_seed[0]) * (head.words[1] ^ hash_seed[1]);
    return (uint32_t)((((uint64_t)product ^ (uint64_t)(product >> 64)) * 0x9E3779B97F4A7C15U) >> 32);
}

/* names_borrow() for units of at most sixteen bytes. */
static ALWAYS_INLINE Name *names_borrow_short(Names *names, Units units, NameHead head)
{
    uint32_t hash = hash_name_head(head);
    for (uint32_t at = hash;; at++) {
        Name **slot = &names->slots[at & (names->capacity - 1)];
        Name *name = *slot;
        if (!name)
            return names_add(names, slot, units, head, hash);
        if (likely(name->head.words[0] == head.words[0] && name->head.words[1] == head.words[1] &&
                   name->length == units.length && name->wide == units.wide))
            return name;
    }
}

/* The head of a name that is the first `size` of these bytes. */
static ALWAYS_INLINE NameHead name_head_of(ByteLanes bytes, uint32_t size)
{
    const SignedByteLanes places = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
    NameHead head;
    lanes_store(&head, bytes & (ByteLanes)(places < (int8_t)size));
    return head;
}

static inline Units name_units(const Name *name)
{
    return (Units){ name->data, name->length, name->wide };
}

static inline uint32_t names_new_mark(Names *names)
{
    return ++names->last_mark;
}
