/* Two tables, both probed linearly and at most half full: the run's own, which is weak, and the process's
 * table of static atoms. An entry is an atom's address under the top 16 bits of its hash, so a probe seldom
 * reads a string that is not the one wanted. The empty string and the Latin-1 characters are in neither.
 */
#include "runtime/atom.h"

#include <pthread.h>

#include "base/hash.h"
#include "base/number_text.h"

enum {
    STATIC_CAPACITY = 512,
    FIRST_CAPACITY = 64,
    ADDRESS_BITS = 48,
    LONGEST_INDEX = 10,
    LONGEST_REMEMBERED = 64,
};

typedef uint64_t Entry;

StaticAtoms static_atoms = {
#define STATIC_ATOM(name) .atom_##name = STATIC_STRING(#name, STRING_ATOM | STRING_KEY),
#include "runtime/atoms.def"
#undef STATIC_ATOM
};

IndirectString empty_string = STATIC_STRING("", STRING_ATOM | STRING_KEY);
IndirectString character_strings[256];

static uint8_t characters[256];
static Entry static_entries[STATIC_CAPACITY];

static_assert(sizeof static_atoms / sizeof(IndirectString) <= STATIC_CAPACITY / 2, "too many static atoms");

static inline String *entry_atom(Entry entry)
{
    return (String *)(entry & ((UINT64_C(1) << ADDRESS_BITS) - 1));
}

static void insert(Entry *entries, uint32_t capacity, const String *atom)
{
    uint32_t at = atom->hash & (capacity - 1);
    while (entries[at])
        at = (at + 1) & (capacity - 1);
    entries[at] = (Entry)(atom->hash >> 16) << ADDRESS_BITS | (Entry)atom;
}

static ALWAYS_INLINE String *probe(Vm *vm, const Entry *entries, uint32_t capacity, Units units,
                                   uint32_t hash)
{
    for (uint32_t at = hash & (capacity - 1); entries[at]; at = (at + 1) & (capacity - 1)) {
        String *atom = entry_atom(entries[at]);
        if (entries[at] >> ADDRESS_BITS == hash >> 16 && units_equal(&vm->meter, string_units(atom), units))
            return atom;
    }
    return NULL;
}

static ALWAYS_INLINE String *find(Vm *vm, Units units, uint32_t hash)
{
    String *atom = vm->atoms.count ? probe(vm, vm->atoms.entries, vm->atoms.capacity, units, hash) : NULL;
    return atom ? atom : probe(vm, static_entries, STATIC_CAPACITY, units, hash);
}

static void hash_static_string(String *string)
{
    string->hash = hash_units(NULL, string_units(string));
}

static void build_static_atoms(void)
{
    hash_initialize();
    hash_static_string(&empty_string.string);
    for (unsigned unit = 0; unit < COUNT_OF(characters); unit++) {
        IndirectString *character = &character_strings[unit];
        characters[unit] = (uint8_t)unit;
        *character = (IndirectString)STATIC_STRING("?", STRING_ATOM | (unit - '0' < 10 ? 0 : STRING_KEY));
        character->units = &characters[unit];
        hash_static_string(&character->string);
    }
    IndirectString *atoms = (IndirectString *)&static_atoms;
    for (size_t index = 0; index < sizeof static_atoms / sizeof *atoms; index++) {
        assert(atoms[index].string.length > 1);
        hash_static_string(&atoms[index].string);
        insert(static_entries, STATIC_CAPACITY, &atoms[index].string);
    }
}

void atoms_initialize(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_static_atoms);
}

/* Starting after an empty entry, no cluster is met in its middle. What follows a gap is inserted again. */
void atoms_sweep(Vm *vm)
{
    WeakTable *table = &vm->atoms;
    Entry *entries = table->entries;
    if (table->count == 0)
        return;
    uint32_t at = 0;
    while (entries[at])
        at++;
    bool after_gap = false;
    for (uint32_t visited = 0; visited < table->capacity; visited++) {
        spend_fuel(vm, 4);
        at = (at + 1) & (table->capacity - 1);
        const String *atom = entry_atom(entries[at]);
        if (!atom) {
            after_gap = false;
        } else if (!heap_is_live(atom)) {
            entries[at] = 0;
            table->count--;
            after_gap = true;
        } else if (after_gap) {
            entries[at] = 0;
            insert(entries, table->capacity, atom);
        }
    }
}

static NOINLINE void grow(Vm *vm)
{
    WeakTable *table = &vm->atoms;
    uint32_t capacity = MAX(table->capacity * (table->capacity < 4096 ? 4 : 2), (uint32_t)FIRST_CAPACITY);
    Entry *entries = meter_allocate(&vm->meter, capacity * sizeof(Entry));
    Entry *old = table->entries;
    for (uint32_t at = 0; at < table->capacity; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        if (old[at])
            insert(entries, capacity, entry_atom(old[at]));
    }
    table->entries = entries;
    table->capacity = capacity;
    meter_release(&vm->meter, old);
}

/* The key of the array index that the units spell, or EMPTY. */
static ALWAYS_INLINE Key spelled_index(Units units)
{
    if (units.length - 1 >= LONGEST_INDEX || (units_at(units, 0) == '0' && units.length > 1))
        return EMPTY;
    uint64_t index = 0;
    for (uint32_t at = 0; at < units.length; at++) {
        unsigned digit = units_at(units, at) - (unsigned)'0';
        if (digit > 9)
            return EMPTY;
        index = index * 10 + digit;
    }
    return index <= MAX_ARRAY_INDEX ? index_key((uint32_t)index) : EMPTY;
}

/* Makes a string of the run's heap, which has its hash, an atom. */
static String *adopt(Vm *vm, String *string)
{
    WeakTable *table = &vm->atoms;
    if (unlikely(table->count >= table->capacity / 2))
        grow(vm);
    string->cell.flags |= STRING_ATOM | (spelled_index(string_units(string)) == EMPTY ? STRING_KEY : 0);
    insert(table->entries, table->capacity, string);
    table->count++;
    return string;
}

static inline bool has_tableless_atom(Units units)
{
    return units.length == 0 || (units.length == 1 && units_at(units, 0) <= 0xFF);
}

String *atom_from_units(Vm *vm, Units units)
{
    if (has_tableless_atom(units))
        return string_from_units(vm, units);
    uint32_t hash = hash_units(&vm->meter, units);
    String *atom = find(vm, units, hash);
    if (atom)
        return atom;
    atom = string_from_units(vm, units);
    atom->hash = hash;
    return adopt(vm, atom);
}

Key key_from_units(Vm *vm, Units units)
{
    Key index = spelled_index(units);
    return index != EMPTY ? index : string_value(atom_from_units(vm, units));
}

Key key_from_ascii(Vm *vm, const char *ascii)
{
    return key_from_units(vm, (Units){ ascii, (uint32_t)strlen(ascii), false });
}

/* Short strings that spelled an atom lately, by address. A column's name is often used again and again. */
typedef struct StringCache {
    Cell cell;
    struct Spelling {
        const String *string;
        Key key;
    } spellings[16];
} StringCache;

static inline struct Spelling *spelling_of(StringCache *cache, const String *string)
{
    return &cache->spellings[(uintptr_t)string / (3 * GRANULE) % COUNT_OF(cache->spellings)];
}

static NOINLINE Key find_key(Vm *vm, String *string)
{
    Units units = string_units(flat_string(vm, string_value(string)));
    Key index = spelled_index(units);
    if (index != EMPTY)
        return index;
    if (unlikely(has_tableless_atom(units) || (string->cell.flags & CELL_STATIC)))
        return string_value(atom_from_units(vm, units));
    if (!string->hash)
        string->hash = hash_units(&vm->meter, units);
    String *atom = find(vm, units, string->hash);
    if (!atom)
        return string_value(adopt(vm, string));
    if (!(string->cell.flags & (STRING_INDIRECT | STRING_UNSHARED)) && string->length <= LONGEST_REMEMBERED) {
        if (unlikely(!vm->string_cache))
            vm->string_cache = NEW_RECORD(vm, StringCache);
        *spelling_of(vm->string_cache, string) = (struct Spelling){ string, string_value(atom) };
    }
    return string_value(atom);
}

Key key_from_string(Vm *vm, String *string)
{
    if (string->cell.flags & STRING_KEY)
        return string_value(string);
    if (vm->string_cache && spelling_of(vm->string_cache, string)->string == string)
        return spelling_of(vm->string_cache, string)->key;
    return find_key(vm, string);
}

Key key_from_large_integer(Vm *vm, int64_t integer)
{
    spend_fuel(vm, 32 * (size_t)FUEL_PER_STEP);
    return key_from_string(vm, integer_to_string(vm, integer));
}

String *integer_to_string(Vm *vm, int64_t integer)
{
    char text[NUMBER_TEXT_CAPACITY];
    return string_from_units(vm, (Units){ text, (uint32_t)integer_to_text(integer, text), false });
}
