/* Sees what a comparator orders by, so that it can be read once for each element and not at each comparison.
 *
 * Most comparators begin by setting one thing of their two arguments against each other, as
 * `(a, b) => b.total - a.total` and `([a], [b]) => a.localeCompare(b) || …` do. Where reading it runs no
 * script, nothing can tell that the calls were left out.
 */
#pragma once

#include "runtime/runtime.h"

enum {
    MOST_KEY_READS = 8
};

/* A value that the comparator reads out of an argument. Number 0 is the argument itself. */
typedef struct KeyRead {
    uint8_t source; /* an earlier read */
    bool iterates;  /* `key` is a position in the source's iteration */
    Key key;
    Shape *known_shape; /* the last shared one in which `key` was an own data property, at `slot` */
    uint32_t slot;
} KeyRead;

/* What the comparator does with the keys. */
enum {
    KEYS_SUBTRACTED = 1,
    KEYS_RELATED = 2, /* by `<` and its kin */
    KEYS_EQUATED = 4,
    KEYS_COLLATED = 8,
};

typedef struct SortKey {
    KeyRead reads[MOST_KEY_READS];
    uint8_t read_count;
    uint8_t compared; /* which read is the key */
    uint8_t uses;
    bool descending;
    bool breaks_ties; /* elements with equal keys may not keep their order, so the comparator must be asked */
} SortKey;

/* False unless the comparator is of that kind. */
bool sort_key_find(Vm *vm, Value comparator, SortKey *key);

/* An element's key: a number that is not NaN, or a flat string, as far as they suit the uses. Else EMPTY.
 * It runs no script. */
Value sort_key_read(Vm *vm, SortKey *key, Value element);
