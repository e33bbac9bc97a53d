#include "builtins/collections/table.h"
#include "runtime/runtime.h"

typedef struct SymbolRegistry {
    Cell cell;
    Table by_description;
} SymbolRegistry;

static Value symbol_call(Vm *vm, Args args)
{
    if (arg(args, 0) == UNDEFINED)
        return symbol_value(symbol_new(vm, NULL, 0));
    String *description = to_string(vm, arg(args, 0));
    return description ? symbol_value(symbol_new(vm, description, 0)) : THROWN;
}

/* A class may extend Symbol, so it counts as a constructor. */
static Value symbol_construct(Vm *vm, UNUSED Args args)
{
    return throw_not_constructor(vm, UNDEFINED, TEXT("Symbol"));
}

static Value symbol_for(Vm *vm, Args args)
{
    String *description = to_string(vm, arg(args, 0));
    if (!description)
        return THROWN;
    if (!vm->symbol_registry) {
        vm->symbol_registry = NEW_RECORD(vm, SymbolRegistry);
        vm->symbol_registry->by_description = MAP_TABLE;
    }
    Value *entry = table_insert(vm, &vm->symbol_registry->by_description, string_value(description));
    if (entry[1] == EMPTY)
        entry[1] = symbol_value(symbol_new(vm, description, SYMBOL_REGISTERED));
    return entry[1];
}

static Value symbol_key_for(Vm *vm, Args args)
{
    if (!is_symbol(arg(args, 0)))
        return throw_type_error(vm, "%s is not a symbol", describe_value(vm, arg(args, 0)));
    const Symbol *symbol = as_symbol(arg(args, 0));
    return symbol->cell.flags & SYMBOL_REGISTERED ? string_value(symbol->description) : UNDEFINED;
}

static const BuiltinProperty statics[] = {
    METHOD("for", symbol_for, 1),
    METHOD("keyFor", symbol_key_for, 1),
#define WELL_KNOWN_SYMBOL(name) VALUE_PROPERTY(#name, SYMBOL(name), 0),
#include "runtime/symbols.def"
#undef WELL_KNOWN_SYMBOL
};

const BuiltinObject symbol_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    PROPERTIES(statics),
    .name = "Symbol",
    .call = symbol_call,
    .construct = symbol_construct,
    .instance_prototype = INTRINSIC_SYMBOL_PROTOTYPE,
};

static Value this_symbol(Vm *vm, Args args, const char *method)
{
    Value receiver = this_arg(args);
    if (is_kind(receiver, KIND_SYMBOL_OBJECT))
        return ((Wrapper *)as_object(receiver))->primitive;
    if (is_symbol(receiver))
        return receiver;
    return throw_type_error(vm, "Symbol.prototype.%s requires that 'this' be a Symbol", method);
}

static Value get_description(Vm *vm, Args args)
{
    Value symbol = this_symbol(vm, args, "description");
    if (is_thrown(symbol))
        return THROWN;
    return as_symbol(symbol)->description ? string_value(as_symbol(symbol)->description) : UNDEFINED;
}

static Value symbol_prototype_to_string(Vm *vm, Args args)
{
    Value symbol = this_symbol(vm, args, "toString");
    return is_thrown(symbol) ? THROWN : symbol_to_string(vm, as_symbol(symbol));
}

static Value symbol_value_of(Vm *vm, Args args)
{
    return this_symbol(vm, args, "valueOf");
}

static const BuiltinProperty methods[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_SYMBOL, PROPERTY_HIDDEN),
    METHOD("toString", symbol_prototype_to_string, 0),
    METHOD("valueOf", symbol_value_of, 0),
    GETTER("description", get_description),
    TO_STRING_TAG("Symbol"),
    SYMBOL_METHOD(toPrimitive, symbol_value_of, 1, PROPERTY_CONFIGURABLE),
};

const BuiltinObject symbol_prototype_builtin = { .prototype = INTRINSIC_OBJECT_PROTOTYPE,
                                                 PROPERTIES(methods) };
