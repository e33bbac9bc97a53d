/* What the parts of the advice share.
 *
 * Advice is worked out after the fact, from what an error remembers, the source text and the heap as it is
 * now. None of it runs script. It says nothing sooner than guess wildly.
 */
#pragma once

#include "runtime/routine.h"
#include "runtime/runtime.h"

typedef struct Advice {
    Vm *vm;
    Buffer *message;
    const ErrorObject *error;
    Text functions;
    Text source;
    size_t position;
    Text subject; /* the expression at fault; empty if that is not known */
    Text callee;  /* or else the builtin that threw, as the script wrote it */
} Advice;

/* Adds a sentence. */
void advise(Advice *advice, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds the sentence that says which host functions there are. */
void advise_of_functions(Advice *advice);

void advise_on_message(Advice *advice);
void advise_on_name(Advice *advice);
void advise_on_call(Advice *advice);
void advise_on_nullish(Advice *advice);
void advise_on_iteration(Advice *advice);
/* For a builtin whose first argument was null or undefined. */
void advise_on_missing_argument(Advice *advice);

/* Whether `word` is in a list of words that spaces part. */
bool is_among_words(Text word, const char *words);

/* ---- spelling.c ---- */

/* A search for the name nearest to `wanted`. Start one as `Nearest nearest = { .wanted = name };`. */
typedef struct Nearest {
    Text wanted;
    Text found; /* empty while nothing is near enough */
    size_t distance;
} Nearest;

void nearest_consider(Vm *vm, Nearest *nearest, Text candidate);
/* Considers the object's own and inherited names. */
void nearest_among_properties(Vm *vm, Nearest *nearest, Object *object);

/* ---- source.c: a rough reading of the source, which needn't be right about every regex and template ---- */

typedef struct Declaration {
    Text keyword; /* such as `const` or `interface`; empty if no declaration was found */
    size_t position;
    bool is_pattern, is_awaited, is_async;
    Text callee; /* if its value starts as a call of a dotted name */
    Text path;   /* if its value is just a dotted name */
} Declaration;

/* The last declaration of `name` before `position`, or else the first after it. */
Declaration find_declaration(Vm *vm, Text source, Text name, size_t position);
/* Considers the names in the source that look like variables. */
void nearest_among_variables(Vm *vm, Nearest *nearest, Text source);

/* An expression `object.name`, `object?.name` or `object[name]`. Both are empty if it is none of those. */
typedef struct Member {
    Text object, name; /* a string's quotes are left out */
} Member;

Member split_member(Text expression);
/* The callee of an expression that ends in a call, or empty text. */
Text callee_of(Text expression);
bool is_identifier(Text text);
/* Empty if the text doesn't start with one. */
Text leading_word(Text text);
/* What the source has after a piece of it. */
Text text_after(Text source, Text piece);
/* The first argument of the call of `callee`, which is a piece of the source; empty if none is found. */
Text first_argument(Vm *vm, Text source, Text callee);
/* Whether the first bracket after a piece of the source starts a line, and so may lack a semicolon. */
bool is_continued_by_accident(Text source, Text piece);
/* Whether `name` is the first parameter of a callback of reduce() that starts before `position`. */
bool is_accumulator(Vm *vm, Text source, Text name, size_t position);

/* ---- retrace.c ---- */

/* The property read that gave the failing instruction its operand. */
typedef struct Read {
    Value holder; /* EMPTY if there was none, or it can't be known */
    Key key;
} Read;

Read retrace_read(Vm *vm, const ErrorObject *error);

/* ---- values.c ---- */

/* The value's property, if reading it runs no script; else EMPTY. */
Value peek_property(Vm *vm, Value value, Key key);
/* The object on which a value's properties are found, or NULL for null and undefined. */
Object *property_owner(Vm *vm, Value value);
/* The value of a dotted name that starts with a global which the script doesn't hide; else EMPTY. */
Value peek_global_path(const Advice *advice, Text path);
/* Such as "a string" or "an object with the keys a, b". */
const char *sketch_value(Vm *vm, Value value);
/* Lists the own enumerable names, up to a limit. Returns how many there are. */
uint32_t list_names(Vm *vm, Buffer *text, Object *object);
/* The first own key whose value is an array, or if `wanted` isn't EMPTY, an object with that own key. */
Key find_member(Vm *vm, Value value, Key wanted);
/* EMPTY if the text is too long to be a name. */
Key key_from_text(Vm *vm, Text text);
Text key_text(Vm *vm, Key key);
