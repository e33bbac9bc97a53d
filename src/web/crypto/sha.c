#include "web/crypto/sha.h"

/* SHA-256's constants are the high halves of SHA-512's. */
#include "web/crypto/sha_constants.inc"

enum {
    STATE_WORDS = 8,
    BLOCK_WORDS = 16,
    FUEL_PER_BYTE = 6
};

static uint32_t rotate32(uint32_t word, unsigned right)
{
    return word >> right | word << (32 - right);
}

static uint64_t rotate64(uint64_t word, unsigned right)
{
    return word >> right | word << (64 - right);
}

#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))

static void load_words32(uint32_t *words, const uint8_t *block)
{
    memcpy(words, block, BLOCK_WORDS * sizeof *words);
    for (unsigned at = 0; at < BLOCK_WORDS; at++)
        words[at] = __builtin_bswap32(words[at]);
}

static void compress_sha1(uint64_t *state, const uint8_t *block)
{
    static const uint32_t constants[] = { 0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6 };
    uint32_t w[80];
    load_words32(w, block);
    uint32_t a = state[0] >> 32, b = state[1] >> 32, c = state[2] >> 32, d = state[3] >> 32,
             e = state[4] >> 32;
    for (unsigned t = 0; t < 80; t++) {
        if (t >= BLOCK_WORDS)
            w[t] = rotate32(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 31);
        uint32_t mixed = t < 20 ? CHOOSE(b, c, d) : t / 20 == 2 ? MAJORITY(b, c, d) : b ^ c ^ d;
        uint32_t sum = rotate32(a, 27) + mixed + e + constants[t / 20] + w[t];
        e = d, d = c, c = rotate32(b, 2), b = a, a = sum;
    }
    const uint64_t result[] = { a, b, c, d, e };
    for (size_t at = 0; at < COUNT_OF(result); at++)
        state[at] += result[at] << 32;
}

static void compress_sha256(uint64_t *state, const uint8_t *block)
{
    uint32_t w[64];
    load_words32(w, block);
    uint32_t a = state[0] >> 32, b = state[1] >> 32, c = state[2] >> 32, d = state[3] >> 32;
    uint32_t e = state[4] >> 32, f = state[5] >> 32, g = state[6] >> 32, h = state[7] >> 32;
    for (unsigned t = 0; t < 64; t++) {
        if (t >= BLOCK_WORDS)
            w[t] = (rotate32(w[t - 2], 17) ^ rotate32(w[t - 2], 19) ^ w[t - 2] >> 10) + w[t - 7] +
                   (rotate32(w[t - 15], 7) ^ rotate32(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 16];
        uint32_t first = h + (rotate32(e, 6) ^ rotate32(e, 11) ^ rotate32(e, 25)) + CHOOSE(e, f, g) +
                         (uint32_t)(cube_roots[t] >> 32) + w[t];
        uint32_t second = (rotate32(a, 2) ^ rotate32(a, 13) ^ rotate32(a, 22)) + MAJORITY(a, b, c);
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    const uint64_t result[] = { a, b, c, d, e, f, g, h };
    for (size_t at = 0; at < COUNT_OF(result); at++)
        state[at] += result[at] << 32;
}

static void compress_sha512(uint64_t *state, const uint8_t *block)
{
    uint64_t w[80];
    memcpy(w, block, BLOCK_WORDS * sizeof *w);
    uint64_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],
             h = state[7];
    for (unsigned t = 0; t < 80; t++) {
        if (t < BLOCK_WORDS)
            w[t] = __builtin_bswap64(w[t]);
        else
            w[t] = (rotate64(w[t - 2], 19) ^ rotate64(w[t - 2], 61) ^ w[t - 2] >> 6) + w[t - 7] +
                   (rotate64(w[t - 15], 1) ^ rotate64(w[t - 15], 8) ^ w[t - 15] >> 7) + w[t - 16];
        uint64_t first = h + (rotate64(e, 14) ^ rotate64(e, 18) ^ rotate64(e, 41)) + CHOOSE(e, f, g) +
                         cube_roots[t] + w[t];
        uint64_t second = (rotate64(a, 28) ^ rotate64(a, 34) ^ rotate64(a, 39)) + MAJORITY(a, b, c);
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    const uint64_t result[] = { a, b, c, d, e, f, g, h };
    for (size_t at = 0; at < COUNT_OF(result); at++)
        state[at] += result[at];
}

static const uint64_t sha1_state[STATE_WORDS] = {
    0x6745230100000000, 0xEFCDAB8900000000, 0x98BADCFE00000000, 0x1032547600000000, 0xC3D2E1F000000000,
};

const Sha sha_algorithms[SHA_COUNT] = {
    { "SHA-1", 20, 64, sha1_state, compress_sha1 },
    { "SHA-256", 32, 64, square_roots, compress_sha256 },
    { "SHA-384", 48, 128, square_roots + STATE_WORDS, compress_sha512 },
    { "SHA-512", 64, 128, square_roots, compress_sha512 },
};

/* `first_block`, unless it is NULL, comes before the message. */
static void hash(Meter *meter, const Sha *sha, const uint8_t *first_block, Text message, uint8_t *digest)
{
    size_t size = sha->block_size;
    size_t word_size = size / BLOCK_WORDS;
    uint64_t state[STATE_WORDS];
    memcpy(state, sha->initial_state, sizeof state);
    if (first_block)
        sha->compress(state, first_block);
    size_t at = 0;
    for (; message.length - at >= size; at += size) {
        meter_spend(meter, size * FUEL_PER_BYTE);
        sha->compress(state, (const uint8_t *)message.data + at);
    }

    /* The rest, a set bit, and the length in the last two words. */
    uint8_t tail[2 * SHA_MAX_BLOCK] = {};
    size_t rest = message.length - at;
    meter_move(meter, tail, message.data + at, rest);
    tail[rest] = 0x80;
    size_t tail_size = round_up(rest + 1 + 2 * word_size, size);
    uint64_t bits = __builtin_bswap64((message.length + (first_block ? size : 0)) * 8);
    memcpy(tail + tail_size - sizeof bits, &bits, sizeof bits);
    meter_spend(meter, tail_size * FUEL_PER_BYTE);
    for (at = 0; at < tail_size; at += size)
        sha->compress(state, tail + at);

    for (at = 0; at < sha->digest_size; at++)
        digest[at] = (uint8_t)(state[at / word_size] >> (56 - at % word_size * 8));
}

void sha_digest(Meter *meter, const Sha *sha, Text message, uint8_t *digest)
{
    hash(meter, sha, NULL, message, digest);
}

void sha_hmac(Meter *meter, const Sha *sha, Text key, Text message, uint8_t *digest)
{
    enum {
        INNER_PAD = 0x36,
        OUTER_PAD = 0x5C
    };
    uint8_t block[SHA_MAX_BLOCK] = {};
    if (key.length > sha->block_size)
        sha_digest(meter, sha, key, block);
    else
        meter_move(meter, block, key.data, key.length);
    for (size_t at = 0; at < sizeof block; at++)
        block[at] ^= INNER_PAD;
    uint8_t inner[SHA_MAX_DIGEST];
    hash(meter, sha, block, message, inner);
    for (size_t at = 0; at < sizeof block; at++)
        block[at] ^= INNER_PAD ^ OUTER_PAD;
    hash(meter, sha, block, (Text){ (const char *)inner, sha->digest_size }, digest);
}
