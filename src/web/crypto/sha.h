/* SHA-1, SHA-2 (FIPS 180-4) and HMAC (RFC 2104). */
#pragma once

#include "base/meter.h"

enum {
    SHA_MAX_DIGEST = 64,
    SHA_MAX_BLOCK = 128,
    SHA_COUNT = 4
};

typedef struct Sha {
    const char *name;
    uint8_t digest_size;
    uint8_t block_size; /* sixteen words */
    /* A word of 32 bits is kept in the high half of its element. */
    const uint64_t *initial_state;
    void (*compress)(uint64_t *state, const uint8_t *block);
} Sha;

extern const Sha sha_algorithms[SHA_COUNT];

void sha_digest(Meter *meter, const Sha *sha, Text message, uint8_t *digest);
void sha_hmac(Meter *meter, const Sha *sha, Text key, Text message, uint8_t *digest);
