/* Hashing, under a random seed that is chosen once for the process, so that chosen keys can't be made to
 * collide. Nothing that a script can see may depend on a hash. */
#pragma once

#include "base/meter.h"

/* Must have been called before any hash is taken. It is cheap after the first time, and thread-safe. */
void hash_initialize(void);

/* Never 0. Equal code units give equal hashes, whatever their width.
 * `meter` may be NULL where the caller has bounded the length. */
uint32_t hash_units(Meter *meter, Units units);

extern uint64_t hash_seed[2];

static inline uint32_t hash_word(uint64_t word)
{
    __uint128_t product = (__uint128_t)(word ^ hash_seed[0]) * hash_seed[1];
    return (uint32_t)((((uint64_t)product ^ (uint64_t)(product >> 64)) * 0x9E3779B97F4A7C15U) >> 32);
}
