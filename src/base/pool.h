/* Pages from the system, and the process's bounded store of idle ones. Thread-safe.
 *
 * Reused memory is not cleared. Idle pages go back to the system before fresh ones would take the total more
 * than a megabyte or two past the most that was ever in use, so the pool barely raises the process's peak.
 */
#pragma once

#include "base/base.h"

enum {
    CHUNK_SIZE = 64 * 1024
};

/* CHUNK_SIZE bytes, aligned to that size, or NULL if the system has none. A fresh chunk's pages become
 * resident only when they are touched, unless the caller says that it will soon fill it. */
void *pool_take_chunk(bool will_fill);
/* Takes back a list of chunks, each of which starts with a pointer to the next. */
void pool_return_chunks(void *first);

/* The size that a request for a block of `size` bytes really takes: at most a quarter more, in pages. */
size_t pool_block_size(size_t size);
/* A page-aligned block, or NULL. `size` comes from pool_block_size(). Sets `*zeroed` if it is fresh. */
void *pool_take_block(size_t size, bool *zeroed);
void pool_return_block(void *block, size_t size);

/* Bounds the idle bytes, and gives back what is over. */
void pool_set_limit(size_t bytes);
size_t pool_idle_bytes(void);
