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
#define ATOM(name) ((Key)&static_atoms.atom_##name + TAG_STRING)

/* Hashes the static atoms, once for the process. vm_new() calls it. */
void atoms_initialize(void);

/* Called by the collector, after marking: drops the dead entries of `vm->atoms`, without allocating. */
void atoms_sweep(Vm *vm);

/* The atom with these contents, even if they spell an index. */
String *atom_from_units(Vm *vm, Units units);

Key key_from_units(Vm *vm, Units units);
Key key_from_ascii(Vm *vm, const char *ascii);
/* Takes ropes too. */
Key key_from_string(Vm *vm, String *string);
/* For any index of an array-like, up to 2^53. */
Key key_from_integer(Vm *vm, int64_t index);

/* A string or symbol. */
Value key_to_value(Vm *vm, Key key);
