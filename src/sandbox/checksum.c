/* XXH64, from the xxHash specification. */
#include "sandbox/checksum.h"

#define PRIME_1 UINT64_C(0x9E3779B185EBCA87)
#define PRIME_2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define PRIME_3 UINT64_C(0x165667B19E3779F9)
#define PRIME_4 UINT64_C(0x85EBCA77C2B2AE63)
#define PRIME_5 UINT64_C(0x27D4EB2F165667C5)

enum {
    STRIPE = 32,
    PAID_PIECE = 4096
};

static uint64_t rotate(uint64_t word, unsigned bits)
{
    return word << bits | word >> (64 - bits);
}

static inline uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

static uint64_t absorb(uint64_t lane, uint64_t word)
{
    return rotate(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(Meter *meter, uint64_t seed, const char *bytes, size_t length)
{
    uint64_t lanes[] = { seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1 };
    for (size_t at = 0; at < length; at += STRIPE) {
        if (meter && at % PAID_PIECE == PAID_PIECE - STRIPE)
            meter_spend(meter, PAID_PIECE / 8);
        lanes[0] = absorb(lanes[0], load(bytes + at, 8));
        lanes[1] = absorb(lanes[1], load(bytes + at + 8, 8));
        lanes[2] = absorb(lanes[2], load(bytes + at + 16, 8));
        lanes[3] = absorb(lanes[3], load(bytes + at + 24, 8));
    }
    uint64_t hash = rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
    for (size_t index = 0; index < COUNT_OF(lanes); index++)
        hash = (hash ^ absorb(0, lanes[index])) * PRIME_1 + PRIME_4;
    return hash;
}

uint64_t checksum(Meter *meter, uint64_t seed, Text bytes)
{
    size_t at = bytes.length - bytes.length % STRIPE;
    uint64_t hash = (at ? hash_stripes(meter, seed, bytes.data, at) : seed + PRIME_5) + bytes.length;
    for (; bytes.length - at >= 8; at += 8)
        hash = rotate(hash ^ absorb(0, load(bytes.data + at, 8)), 27) * PRIME_1 + PRIME_4;
    for (; bytes.length - at >= 4; at += 4)
        hash = rotate(hash ^ load(bytes.data + at, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < bytes.length; at++)
        hash = rotate(hash ^ load(bytes.data + at, 1) * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
