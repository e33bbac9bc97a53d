/* What the web's and Node's basic globals share: their state, and the conversions of Web IDL. */
#pragma once

#include "runtime/typed_array.h"
#include "web/web.h"

typedef struct PlatformState {
    Cell cell;
    struct RandomStream *random;
} PlatformState;

PlatformState *platform_state(Vm *vm);

/* Gives the pending error the `code` by which Node's errors are known. Returns THROWN. */
Value add_error_code(Vm *vm, const char *code);
#define throw_coded_error(vm, type, code, ...) (throw_error(vm, type, __VA_ARGS__), add_error_code(vm, code))

/* `expected` completes "The <name> argument must be". */
Value throw_argument_type(Vm *vm, const char *name, const char *expected, Value received) COLD;

Value throw_out_of_range(Vm *vm, const char *name, int64_t min, int64_t max, Value received) COLD;

/* `names` is for the message, such as `"name" and "value" arguments`. */
CHECKED bool require_arguments(Vm *vm, Args args, uint32_t count, const char *names);

/* The receiver if it has that brand, and otherwise NULL, having thrown. */
CHECKED void *branded_receiver(Vm *vm, Value receiver, const Brand *brand);

/* Defines a getter, whose `expression` has the receiver as `self`. */
#define BRANDED_GETTER(function, Type, brand, expression)               \
    static Value function(Vm *vm, Args args)                            \
    {                                                                   \
        const Type *self = branded_receiver(vm, this_arg(args), brand); \
        return self ? (expression) : THROWN;                            \
    }

/* An instance whose struct has `size` bytes. With a `target` that is undefined it can't fail. */
CHECKED void *branded_new(Vm *vm, Value target, Intrinsic prototype, const Brand *brand, size_t size);

/* The constructor of a class that scripts can't instantiate. */
Value illegal_constructor(Vm *vm, Args args);

/* A member of a dictionary, which may be null or undefined. */
CHECKED Value dictionary_member(Vm *vm, Value dictionary, const char *name);
CHECKED bool dictionary_flag(Vm *vm, Value dictionary, const char *name, bool *flag);

static inline Value ascii_value(Vm *vm, const char *ascii)
{
    return string_value(string_from_ascii(vm, ascii));
}

/* ToString, as UTF-8. */
CHECKED bool to_text(Vm *vm, Value value, Text *text);
/* A string from UTF-8, and one with a code unit for each byte. */
CHECKED Value text_value(Vm *vm, Text text);
CHECKED Value latin1_value(Vm *vm, Text bytes);

/* The bytes of an ArrayBuffer or a view, good until script next runs. False, with no exception, for any other
 * value. */
bool bytes_of(Value value, Text *bytes);

static inline bool is_byte_array(Value value)
{
    return is_kind(value, KIND_TYPED_ARRAY) && as_view(value)->type == ELEMENT_UINT8;
}

/* Whether a string is one of these ASCII words, which have spaces between them, ignoring case. */
bool string_is_among(const String *string, const char *words);

/* A new Uint8Array with a copy of the bytes. */
CHECKED Value byte_array_new(Vm *vm, Text bytes);

/* The tables of a class, given the rows of its prototype and what its constructor needs. */
#define WEB_PROTOTYPE(table) { .prototype = INTRINSIC_OBJECT_PROTOTYPE, PROPERTIES(table) }
#define WEB_CONSTRUCTOR(ID, class_name, function, length)             \
    .name = (class_name), .arity = (length), .construct = (function), \
    .instance_prototype = WEB(ID##_PROTOTYPE)
