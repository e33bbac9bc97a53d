/* Node's Buffer: a Uint8Array with a prototype of its own. Each has an ArrayBuffer to itself.
 *
 * The methods take no object as an offset, so no script runs between a check of the bounds and their use.
 */
#pragma once

#include "web/platform.h"

/* encodings.c */

typedef struct BufferEncoding {
    const char *names;
    /* The bytes may be the string's own. */
    Text (*encode)(Vm *vm, const String *text);
    Value (*decode)(Vm *vm, Text bytes);
    /* The most of some encoded bytes that fits in `room`, which is less, and splits no character. */
    size_t (*fit)(Text bytes, size_t room);
} BufferEncoding;

/* NULL for a value that names none. */
const BufferEncoding *find_encoding(Vm *vm, Value name);
/* UTF-8 if `name` is absent. Throws if it is unknown. */
CHECKED const BufferEncoding *require_encoding(Vm *vm, Value name);

/* buffer.c */

/* The bytes of a Uint8Array. */
CHECKED bool require_bytes(Vm *vm, Value value, const char *name, Text *bytes);
/* A whole number from 0 to `max`. `*index` stays as it is if the value is undefined. */
CHECKED bool read_index(Vm *vm, Value value, const char *name, size_t max, size_t *index);
/* The same where Node converts any primitive, and drops a fraction. The caller checks the range. */
CHECKED bool read_loose_index(Vm *vm, Value value, const char *name, double *index);
int compare_bytes(Vm *vm, Text left, Text right);
/* Repeats a number, a string or bytes over a range. */
CHECKED bool fill_bytes(Vm *vm, Text range, Value value, Value encoding);

CHECKED static inline bool this_bytes(Vm *vm, Args args, Text *bytes)
{
    return require_bytes(vm, this_arg(args), "this", bytes);
}

/* numbers.c: the methods that read and write numbers. */
extern const BuiltinObject buffer_number_methods;
