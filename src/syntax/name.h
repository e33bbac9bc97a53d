/* The identifiers and string literals of one source text, each stored once.
 *
 * Equal text is the same pointer, so every pass keeps what it knows about a name in the name itself and
 * needs no table of its own.
 */
#pragma once

#include "base/arena.h"
#include "syntax/token.h"

typedef struct Name {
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

/* Start one as `Names names = { .arena = { .meter = meter } };`. */
typedef struct Names {
    Arena arena;
    Name **slots;
    uint32_t capacity;
    uint32_t count;
    uint32_t last_mark;
} Names;

/* `units` must outlive the table, and be wide only if they have to. */
Name *names_borrow(Names *names, Units units);
/* Takes a copy of any units. */
Name *names_copy(Names *names, Units units);
void names_release(Names *names);

static inline Units name_units(const Name *name)
{
    return (Units){ name->data, name->length, name->wide };
}

static inline uint32_t names_new_mark(Names *names)
{
    return ++names->last_mark;
}
