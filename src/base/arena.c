#include "base/arena.h"

enum { FIRST_BLOCK_SIZE = 2048, LARGEST_BLOCK_SIZE = 256 * 1024 - 128 };

struct ArenaBlock {
    ArenaBlock *previous;
};

void arena_grow(Arena *arena, size_t size)
{
    size_t doubled = MIN(arena->block_size * 2, (size_t)LARGEST_BLOCK_SIZE);
    arena->block_size = MAX(doubled, (size_t)FIRST_BLOCK_SIZE);
    size_t room = MAX(size, arena->block_size);
    ArenaBlock *block = meter_allocate_scanned(arena->meter, sizeof(ArenaBlock) + room);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->next = (char *)(block + 1);
    arena->room = room;
}

void arena_release(Arena *arena)
{
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->previous;
        meter_release(arena->meter, block);
    }
    *arena = (Arena){ .meter = arena->meter };
}
