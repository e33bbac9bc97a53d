/* Formatted text as it is built: one routine serves both format() and formatToParts(). */
#pragma once

#include "web/intl/service.h"

typedef struct Part {
    const char *type; /* NULL for a literal */
    Text label;
    size_t start, end;
} Part;

typedef struct Parts {
    Vm *vm;
    Buffer text;
    Buffer list; /* of Part; kept only if `listed` */
    bool listed;
    /* A third member for the parts that are added while `label` is set: their source, or their unit. */
    const char *label_name;
    Text label;
    char storage[160];
} Parts;

/* What a method gives. */
typedef enum Output {
    AS_STRING,
    AS_PARTS
} Output;

void parts_start(Parts *parts, Vm *vm, Output output);
/* Makes a part of what has been appended to `text` since `start`. */
void parts_mark(Parts *parts, const char *type, size_t start);
void parts_add(Parts *parts, const char *type, Text text);
/* Space and direction marks at either end become literals. */
void parts_add_trimmed(Parts *parts, const char *type, Text text);
Value parts_finish(Parts *parts, Output output);

static inline size_t parts_count(const Parts *parts)
{
    return parts->list.length / sizeof(Part);
}

static inline Part *parts_at(const Parts *parts, size_t index)
{
    return (Part *)parts->list.data + index;
}

Text trim_spacing(Text text);

/* A numbering system, with the locale's symbols for it. */
typedef struct Numerals {
    Text name;
    Text digits; /* ten characters; empty for ASCII's */
    Text symbols;
} Numerals;

typedef enum SymbolField {
    SYMBOL_DECIMAL,
    SYMBOL_GROUP,
    SYMBOL_PERCENT,
    SYMBOL_PLUS,
    SYMBOL_MINUS,
    SYMBOL_APPROXIMATELY,
    SYMBOL_EXPONENT,
    SYMBOL_INFINITY,
    SYMBOL_NAN,
    SYMBOL_CURRENCY_DECIMAL,
    SYMBOL_CURRENCY_GROUP,
    PATTERN_DECIMAL,
    PATTERN_PERCENT,
    PATTERN_CURRENCY,
    PATTERN_ACCOUNTING,
    PATTERN_RANGE,
} SymbolField;

/* By the `numberingSystem` option, else the locale's keyword, else its custom. Reports the keyword. */
Numerals numerals_choose(Vm *vm, Locale *locale, Text option);
void append_digit(Buffer *buffer, const Numerals *numerals, char digit);
void append_integer(Buffer *buffer, const Numerals *numerals, unsigned integer, int least_digits);
