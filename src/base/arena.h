/* Many small zeroed allocations that die together. Start one as `Arena arena = { .meter = meter };`.
 *
 * The blocks are scanned, so what they point to stays alive for as long as the arena does. An arena that is
 * `opaque` saves the collector that work, and its user must keep those things alive.
 */
#pragma once

#include "base/meter.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    Meter *meter;
    char *next;
    size_t room;
    size_t block_size;
    ArenaBlock *blocks;
    bool opaque;
} Arena;

void arena_grow(Arena *arena, size_t size);

static inline void *arena_allocate(Arena *arena, size_t size)
{
    size = round_up(size, 8);
    if (unlikely(arena->room <= size))
        arena_grow(arena, size);
    void *bytes = arena->next;
    arena->next += size;
    arena->room -= size;
    return bytes;
}

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))

/* Forgets what has been allocated since `earlier` was copied from the arena. */
void arena_rewind(Arena *arena, const Arena *earlier);

/* Gives every block back, and leaves the arena empty. */
void arena_release(Arena *arena);
