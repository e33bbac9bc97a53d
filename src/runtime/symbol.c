#include "runtime/symbol.h"

#define WELL_KNOWN_SYMBOL(name) static IndirectString description_##name = STATIC_STRING("Symbol." #name, 0);
#include "runtime/symbols.def"
#undef WELL_KNOWN_SYMBOL

WellKnownSymbols well_known_symbols = {
#define WELL_KNOWN_SYMBOL(name) \
    .symbol_##name = { { .kind = KIND_SYMBOL, .flags = CELL_STATIC }, &description_##name.string },
#include "runtime/symbols.def"
#undef WELL_KNOWN_SYMBOL
};

Value symbol_to_string(Vm *vm, const Symbol *symbol)
{
    StringBuilder builder = { .vm = vm };
    builder_append_ascii(&builder, "Symbol(");
    if (symbol->description)
        builder_append_string(&builder, symbol->description);
    builder_append_ascii(&builder, ")");
    return builder_finish(&builder);
}
