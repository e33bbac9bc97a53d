#include "web/crypto/random.h"

typedef struct RandomStream {
    uint8_t key[32];
    uint8_t block[64];
    uint64_t position; /* in bytes */
} RandomStream;

static void mix(uint32_t *sum, uint32_t addend, uint32_t *rotated, unsigned left)
{
    *sum += addend;
    *rotated ^= *sum;
    *rotated = *rotated << left | *rotated >> (32 - left);
}

static void quarter_round(uint32_t *a, uint32_t *b, uint32_t *c, uint32_t *d)
{
    mix(a, *b, d, 16);
    mix(c, *d, b, 12);
    mix(a, *b, d, 8);
    mix(c, *d, b, 7);
}

void chacha20_block(const uint8_t key[32], uint64_t counter, uint8_t out[64])
{
    uint32_t start[16] = {};
    memcpy(start, "expand 32-byte k", 16);
    memcpy(start + 4, key, 32);
    memcpy(start + 12, &counter, sizeof counter);
    uint32_t words[16];
    memcpy(words, start, sizeof words);
    for (unsigned round = 0; round < 20; round++) {
        /* Columns, then diagonals. */
        unsigned slant = round % 2;
        for (unsigned at = 0; at < 4; at++)
            quarter_round(&words[at], &words[4 + (at + slant) % 4], &words[8 + (at + 2 * slant) % 4],
                          &words[12 + (at + 3 * slant) % 4]);
    }
    for (unsigned at = 0; at < 16; at++)
        words[at] += start[at];
    memcpy(out, words, sizeof words);
}

void random_fill(Vm *vm, uint8_t *out, size_t size)
{
    PlatformState *state = platform_state(vm);
    if (!state->random) {
        state->random = meter_allocate(&vm->meter, sizeof(RandomStream));
        vm->host->random_seed(vm, state->random->key);
    }
    RandomStream *stream = state->random;
    for (size_t at = 0; at < size; at++, stream->position++) {
        spend_fuel(vm, 4);
        size_t offset = stream->position % sizeof stream->block;
        if (offset == 0)
            chacha20_block(stream->key, stream->position / sizeof stream->block, stream->block);
        out[at] = stream->block[offset];
    }
}
