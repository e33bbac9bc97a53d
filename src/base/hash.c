/* Sixteen bytes at a time go through one 128-bit multiplication, with a secret in each factor.
 *
 * Wide text is hashed as its low bytes and then, only where there are any, its high bytes. So it agrees with
 * the Latin-1 form, which pays nothing for that.
 */
#include "base/hash.h"

#include <pthread.h>

#include "base/system.h"

enum {
    PIECE_UNITS = 512
};

uint64_t hash_seed[2];

static void choose_seed(void)
{
    /* A host that denies us randomness still gets working tables, under a seed that is only hard to guess. */
    if (!system_random(hash_seed, sizeof hash_seed)) {
        hash_seed[0] = (uint64_t)system_monotonic_nanoseconds() * 0xD6E8FEB86659FD93U;
        hash_seed[1] = (hash_seed[0] ^ (uintptr_t)hash_seed) * 0x9E3779B97F4A7C15U;
    }
    hash_seed[1] |= 1 | (uint64_t)1 << 63;
}

void hash_initialize(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_seed);
}

static inline uint64_t load_64(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t load_32(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t mix(uint64_t state, uint64_t first, uint64_t second)
{
    __uint128_t product = (__uint128_t)(first ^ hash_seed[0]) * (second ^ state);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The last loads overlap those before them, so no byte past the end is read. */
static ALWAYS_INLINE uint64_t mix_bytes(uint64_t state, const uint8_t *bytes, size_t length)
{
    const uint8_t *end = bytes + length;
    if (length < 4)
        return length ? mix(state, bytes[0] | bytes[length / 2] << 8 | end[-1] << 16, 0) : state;
    if (length <= 8)
        return mix(state, load_32(bytes), load_32(end - 4));
    if (length <= 16)
        return mix(state, load_64(bytes), load_64(end - 8));
    for (; end - bytes > 16; bytes += 16)
        state = mix(state, load_64(bytes), load_64(bytes + 8));
    return mix(state, load_64(end - 16), load_64(end - 8));
}

static uint64_t mix_wide(uint64_t state, const uint16_t *units, size_t length)
{
    uint8_t low[PIECE_UNITS];
    uint8_t high[PIECE_UNITS];
    uint16_t all_bits = 0;
    for (size_t i = 0; i < length; i++) {
        low[i] = (uint8_t)units[i];
        high[i] = (uint8_t)(units[i] >> 8);
        all_bits |= units[i];
    }
    state = mix_bytes(state, low, length);
    return all_bits > 0xFF ? mix_bytes(state + hash_seed[1], high, length) : state;
}

static inline uint32_t finish(uint64_t state, uint32_t length)
{
    uint32_t hash = (uint32_t)(((state ^ length) * 0x9E3779B97F4A7C15U) >> 32);
    return hash ? hash : 1;
}

static NOINLINE uint32_t hash_in_pieces(Meter *meter, Units units)
{
    uint64_t state = hash_seed[1];
    for (size_t done = 0; done < units.length; done += PIECE_UNITS) {
        size_t length = MIN(units.length - done, (size_t)PIECE_UNITS);
        if (meter)
            meter_spend(meter, units.wide ? length : length / 4);
        state = units.wide ? mix_wide(state, (const uint16_t *)units.data + done, length)
                           : mix_bytes(state, (const uint8_t *)units.data + done, length);
    }
    return finish(state, units.length);
}

uint32_t hash_units(Meter *meter, Units units)
{
    if (unlikely(units.wide || units.length > 64))
        return hash_in_pieces(meter, units);
    return finish(mix_bytes(hash_seed[1], units.data, units.length), units.length);
}
