/* Atoms, the strings that exist once in a run and so compare by address, and the keys made of them. */
#pragma once

#include "runtime/string.h"

typedef struct StaticAtoms {
#define STATIC_ATOM(name) IndirectString atom_##name;
#include "runtime/atoms.def"
#undef STATIC_ATOM
} StaticAtoms;

extern StaticAtoms static_atoms;

/* Both a key and a string value. */
#define ATOM(name) ((Key) & static_atoms.atom_##name + TAG_STRING)

/* Hashes the static atoms, once for the process. vm_new() calls it. */
void atoms_initialize(void);

/* Called by the collector, after marking: drops the dead entries of `vm->atoms`, without allocating. */
void atoms_sweep(Vm *vm);

/* The atom with these contents, even if they spell an index. */
String *atom_from_units(Vm *vm, Units units);

/* The key of a value that is one as it stands: a non-negative integer, a symbol, or an atom that is no index.
 * Otherwise EMPTY, and to_key() must be asked. */
static ALWAYS_INLINE Key ready_key(Value value)
{
    if (is_string(value))
        return as_string(value)->cell.flags & STRING_KEY ? value : EMPTY;
    return (is_int(value) && as_int(value) >= 0) || is_symbol(value) ? value : EMPTY;
}

Key key_from_units(Vm *vm, Units units);
Key key_from_ascii(Vm *vm, const char *ascii);
/* Takes ropes too. The string itself becomes the atom, if there is none yet. */
Key key_from_string(Vm *vm, String *string);
Key key_from_large_integer(Vm *vm, int64_t integer);

/* For any index of an array-like, up to 2^53. */
static inline Key key_from_integer(Vm *vm, int64_t index)
{
    return likely((uint64_t)index <= MAX_ARRAY_INDEX) ? index_key((uint32_t)index)
                                                      : key_from_large_integer(vm, index);
}

String *integer_to_string(Vm *vm, int64_t integer);

/* A string or symbol. */
static inline Value key_to_value(Vm *vm, Key key)
{
    return is_index_key(key) ? string_value(integer_to_string(vm, key_index(key))) : key;
}
