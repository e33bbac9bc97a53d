#include "base/arena.h"

enum {
    FIRST_BLOCK_SIZE = 2048,
    LARGEST_BLOCK_SIZE = 256 * 1024 - 128,
    SMALLEST_OPAQUE_BLOCK = 16 * 1024
};

/* The room follows this, or else is `contents`. */
struct ArenaBlock {
    ArenaBlock *previous;
    char *contents;
};

void arena_grow(Arena *arena, size_t size)
{
    size_t doubled = MIN(arena->block_size * 2, (size_t)LARGEST_BLOCK_SIZE);
    arena->block_size = MAX(doubled, (size_t)FIRST_BLOCK_SIZE);
    size_t room = MAX(size, arena->block_size);
    char *contents =
        arena->opaque && room >= SMALLEST_OPAQUE_BLOCK ? meter_allocate(arena->meter, room) : NULL;
    ArenaBlock *block = meter_allocate_scanned(arena->meter, sizeof(ArenaBlock) + (contents ? 0 : room));
    *block = (ArenaBlock){ arena->blocks, contents };
    arena->blocks = block;
    arena->next = contents ? contents : (char *)(block + 1);
    arena->room = room;
}

static void release_blocks_after(Arena *arena, const ArenaBlock *last_kept)
{
    while (arena->blocks != last_kept) {
        ArenaBlock *block = arena->blocks;
        char *contents = block->contents;
        arena->blocks = block->previous;
        meter_release(arena->meter, block);
        if (contents)
            meter_release(arena->meter, contents);
    }
}

void arena_rewind(Arena *arena, const Arena *earlier)
{
    size_t used = arena->blocks == earlier->blocks ? earlier->room - arena->room : earlier->room;
    release_blocks_after(arena, earlier->blocks);
    if (used)
        meter_fill(arena->meter, earlier->next, 0, used);
    *arena = *earlier;
}

void arena_release(Arena *arena)
{
    release_blocks_after(arena, NULL);
    *arena = (Arena){ .meter = arena->meter, .opaque = arena->opaque };
}
