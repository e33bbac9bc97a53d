/* Builtins are constant tables. An object is made when a run first reaches it, and each of its properties
 * when that is first looked up.
 *
 *     static const BuiltinProperty map_methods[] = {
 *         OBJECT_PROPERTY("constructor", INTRINSIC_MAP, PROPERTY_HIDDEN),
 *         METHOD("get", map_get, 1),
 *         GETTER("size", map_size),
 *         SYMBOL_ALIAS(iterator, "entries"),
 *         TO_STRING_TAG("Map"),
 *     };
 *     const BuiltinObject map_prototype_builtin = {
 *         .prototype = INTRINSIC_OBJECT_PROTOTYPE, .guards = GUARD_COLLECTIONS, PROPERTIES(map_methods),
 *     };
 */
#pragma once

#include "runtime/function.h"

typedef enum BuiltinType {
    BUILTIN_METHOD,
    BUILTIN_STEPPER,
    BUILTIN_ACCESSOR,
    BUILTIN_OBJECT,
    BUILTIN_NUMBER,
    BUILTIN_STRING,
    BUILTIN_VALUE,
    BUILTIN_ALIAS,
    BUILTIN_MADE,
} BuiltinType;

typedef struct BuiltinProperty {
    const void *name; /* ASCII; or, if `name_length` is 0, a Symbol */
    uint8_t name_length;
    uint8_t type, attributes, arity;
    union {
        NativeCall call; /* a method, or a getter */
        NativeStep step;
        Intrinsic object;
        double number;
        const char *text; /* a string, or the name of the property that this is an alias of */
        Value value;
        Value (*make)(Vm *vm); /* runs no script */
    };
    NativeCall setter;
} BuiltinProperty;

struct BuiltinObject {
    Intrinsic prototype; /* INTRINSIC_NONE for null */
    uint32_t guards;
    const BuiltinProperty *properties;
    uint32_t property_count;
    const BuiltinObject *include; /* another table, whose properties come first */

    /* A function has `call`, and gets its `length` and `name` from these. A constructor has `construct`, and
     * if it has no `call` it throws that it needs `new`. */
    const char *name;
    uint8_t arity;
    NativeCall call, construct;
    Intrinsic instance_prototype; /* its read-only `prototype`, if it has one */

    const Exotic *instance_exotic; /* in a prototype: for instance_shape() */
    const Exotic *exotic;          /* its own */
    /* If it is no function and not ordinary: an array or a wrapper, as some prototypes are. */
    CellKind kind;
    /* Last touches, such as a wrapper's primitive. It runs no script. May be NULL. */
    void (*finish)(Vm *vm, Object *object);
};

#define INTRINSIC(ID, name) extern const BuiltinObject name##_builtin;
#include "runtime/intrinsics.def"
#undef INTRINSIC

#define PROPERTIES(table) .properties = (table), .property_count = COUNT_OF(table)

/* The two ways to name a row, for rows that the macros below don't cover. */
#define NAMED(literal) .name = "" literal, .name_length = sizeof(literal) - 1
#define KEYED(symbol) .name = &well_known_symbols.symbol_##symbol

// clang-format off
#define METHOD(name, function, length) \
    { NAMED(name), .type = BUILTIN_METHOD, .attributes = PROPERTY_HIDDEN, .arity = (length), .call = (function) }
#define SYMBOL_METHOD(symbol, function, length, flags) \
    { KEYED(symbol), .type = BUILTIN_METHOD, .attributes = (flags), .arity = (length), .call = (function) }
/* A builtin iterator's `next`. */
#define STEPPER(function) { NAMED("next"), .type = BUILTIN_STEPPER, .attributes = PROPERTY_HIDDEN, .step = (function) }
#define ACCESSOR(name, get, set) \
    { NAMED(name), .type = BUILTIN_ACCESSOR, .attributes = PROPERTY_CONFIGURABLE, .call = (get), .setter = (set) }
#define GETTER(name, get) ACCESSOR(name, get, NULL)
#define SYMBOL_ACCESSOR(symbol, get, set) \
    { KEYED(symbol), .type = BUILTIN_ACCESSOR, .attributes = PROPERTY_CONFIGURABLE, .call = (get), .setter = (set) }
#define SPECIES SYMBOL_ACCESSOR(species, return_this, NULL)
#define OBJECT_PROPERTY(name, id, flags) \
    { NAMED(name), .type = BUILTIN_OBJECT, .attributes = (flags), .object = (Intrinsic)(id) }
#define NUMBER_CONSTANT(name, constant) { NAMED(name), .type = BUILTIN_NUMBER, .number = (constant) }
#define STRING_PROPERTY(name, ascii, flags) \
    { NAMED(name), .type = BUILTIN_STRING, .attributes = (flags), .text = (ascii) }
#define TO_STRING_TAG(ascii) \
    { KEYED(toStringTag), .type = BUILTIN_STRING, .attributes = PROPERTY_CONFIGURABLE, .text = (ascii) }
/* A value that is in no heap, such as UNDEFINED or SYMBOL(iterator). */
#define VALUE_PROPERTY(name, constant, flags) \
    { NAMED(name), .type = BUILTIN_VALUE, .attributes = (flags), .value = (constant) }
#define ALIAS(name, original) { NAMED(name), .type = BUILTIN_ALIAS, .attributes = PROPERTY_HIDDEN, .text = (original) }
#define SYMBOL_ALIAS(symbol, original) \
    { KEYED(symbol), .type = BUILTIN_ALIAS, .attributes = PROPERTY_HIDDEN, .text = (original) }
// clang-format on

Value return_this(Vm *vm, Args args);

/* Whether a value is the builtin function that `call` implements. */
static inline bool is_native(Value value, NativeCall call)
{
    return is_kind(value, KIND_NATIVE_FUNCTION) && ((NativeFunction *)as_object(value))->call == call;
}
