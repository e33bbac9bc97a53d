/* A dataset: parsed JSON in one immutable block, from which each run makes the objects that it reaches. */
#pragma once

#include <stdatomic.h>

#include "cordon.h"
#include "runtime/vm.h"

/* A value as a run would hold it, but that a pointer is an offset in the image: to a Container for an object,
 * and to a StoredString for a string, a key or the digits of a BigInt. */
typedef Value Item;

typedef struct StoredString {
    uint32_t length, hash;
    uint64_t wide;
    char units[];
} StoredString;

/* The keys of all the objects that have these, in the order of enumeration. */
typedef struct Layout {
    uint32_t count;
    uint32_t index_mask; /* 0 if it is narrow. Else a hash index follows the keys: positions from 1, or 0. */
    Item keys[];
} Layout;

typedef struct Container {
    uint64_t layout; /* an offset; 0 in an array */
    uint64_t count;
    Item items[];
} Container;

enum {
    /* A container with more members than this gives them one at a time. */
    NARROW_LIMIT = 24
};

struct cordon_dataset {
    atomic_size_t references;
    size_t size;
    uint64_t checksum; /* of its JSON text */
    cordon_error error;
    Item root;
    uint64_t image[]; /* or the error's message */
};

static inline void dataset_retain(cordon_dataset *dataset)
{
    atomic_fetch_add_explicit(&dataset->references, 1, memory_order_relaxed);
}

static inline uint32_t *layout_index(const Layout *layout)
{
    return (uint32_t *)(layout->keys + layout->count);
}

uint32_t layout_hash(Vm *vm, Key key);

/* The dataset's value for one run. `list` is a traced place that starts NULL, and keeps what the objects
 * need. */
struct Attachment;
CHECKED Value dataset_attach(Vm *vm, const cordon_dataset *dataset, bool big_integers,
                             struct Attachment **list);
