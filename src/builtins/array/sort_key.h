/* Sees what number a comparator orders by, so that it can be read once for each element and not at each
 * comparison.
 *
 * Most comparators begin by subtracting one thing of their two arguments, as `(a, b) => b.total - a.total`
 * and
 * `([, a], [, b]) => a - b || …` do. Where reading it runs no script, nothing can tell that the calls were
 * left out.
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

typedef struct SortKey {
    KeyRead reads[MOST_KEY_READS];
    uint8_t read_count;
    uint8_t subtracted; /* which read */
    bool descending;
    bool breaks_ties; /* the comparator goes on when the difference is 0 */
} SortKey;

/* False unless the comparator is of that kind. */
bool sort_key_find(Vm *vm, Value comparator, SortKey *key);

/* False if the element's key is not plainly a number, or is NaN. It runs no script. */
bool sort_key_read(Vm *vm, SortKey *key, Value element, double *number);
