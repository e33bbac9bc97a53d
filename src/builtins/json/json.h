/* JSON in and out. The guest's JSON object and the boundary with the host share one parser and one writer. */
#pragma once

#include "runtime/object.h"

enum {
    /* Deeper nesting is a catchable error, in reading and in writing. */
    JSON_MAX_DEPTH = 2500
};

/* Parses UTF-8 from the host, and runs no script. A byte-order mark is skipped, and bad bytes in a string
 * become U+FFFD. With `big_integers`, an integer literal beyond ±(2^53 − 1) becomes a BigInt. A mistake
 * throws a SyntaxError whose message gives the line and column. The result doesn't point into `text`. */
CHECKED Value json_read(Vm *vm, Text text, bool big_integers);

/* The same for the text of one string, with its quotes, as a key; or THROWN. */
CHECKED Key json_read_key(Vm *vm, Text quoted);

typedef struct JsonWriteOptions {
    /* What the path in an error starts with, such as "result". */
    const char *root;
    /* May be NULL. Asked of each Branded object, before its toJSON(). True leaves it out: a member or an
     * element of the outermost array is dropped, and another element becomes null. It runs no script. */
    bool (*leave_out)(Vm *vm, Object *object, void *context);
    void *context;
    /* A double beyond ±(2^53 − 1) that would be bare digits gets "e0", so that those always mean a BigInt. */
    bool mark_doubles;
} JsonWriteOptions;

/* Appends a value as well-formed UTF-8, by the rules of the boundary, which can run script. ANSWER_NO, with
 * nothing appended, if it has no JSON form, as undefined and functions don't. A cycle, a promise, an iterator
 * or too deep a nesting throws a TypeError of ORIGIN_BOUNDARY that names the path. After a throw, `out` has
 * the length that it had before. Meanwhile nothing else may write to `out`. */
CHECKED Answer json_write(Vm *vm, Buffer *out, Value value, const JsonWriteOptions *options);

/* Appends a quoted string as UTF-8, as json_write() would. */
void json_write_string(Buffer *out, Units units);

/* Makes the guest's JSON.stringify throw on a BigInt, as the standard has it, in place of writing digits. */
void json_refuse_bigints(Vm *vm);
