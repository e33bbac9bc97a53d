/* Symbols, and private names, which are symbols that no script ever holds. */
#pragma once

#include "runtime/string.h"

enum {
    SYMBOL_PRIVATE = 1,
    SYMBOL_REGISTERED = 2
};

struct Symbol {
    Cell cell;
    String *description; /* flat, or NULL */
};

typedef struct WellKnownSymbols {
#define WELL_KNOWN_SYMBOL(name) Symbol symbol_##name;
#include "runtime/symbols.def"
#undef WELL_KNOWN_SYMBOL
} WellKnownSymbols;

extern WellKnownSymbols well_known_symbols;

/* Both a key and a value. */
#define SYMBOL(name) ((Key) & well_known_symbols.symbol_##name + TAG_SYMBOL)

static inline Symbol *symbol_new(Vm *vm, String *description, uint8_t flags)
{
    Symbol *symbol = heap_allocate(vm, KIND_SYMBOL, sizeof(Symbol));
    symbol->cell.flags = flags;
    symbol->description = description;
    return symbol;
}

static inline bool is_private_key(Key key)
{
    return is_symbol(key) && (as_symbol(key)->cell.flags & SYMBOL_PRIVATE);
}

/* SymbolDescriptiveString. */
CHECKED Value symbol_to_string(Vm *vm, const Symbol *symbol);
