/* The run's cryptographic random stream: ChaCha20, keyed with its seed, so that a replay repeats it. */
#pragma once

#include "web/platform.h"

void random_fill(Vm *vm, uint8_t *out, size_t size);

/* RFC 8439's block function, with a counter of 64 bits and no nonce. */
void chacha20_block(const uint8_t key[32], uint64_t counter, uint8_t out[64]);
