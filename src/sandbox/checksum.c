#include "sandbox/checksum.h"

enum {
    PAID_PIECE = 4096
};

/* For a given state it maps words one to one, and for a given word states, so one change can't be lost. */
static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state << 29 | state >> 35;
}

uint64_t checksum(Meter *meter, uint64_t state, Text bytes)
{
    state = mix(~state, bytes.length);
    size_t at = 0;
    for (uint64_t word; bytes.length - at >= sizeof word; at += sizeof word) {
        if (meter && at % PAID_PIECE == PAID_PIECE - sizeof word)
            meter_spend(meter, PAID_PIECE / 4);
        memcpy(&word, bytes.data + at, sizeof word);
        state = mix(state, word);
    }
    uint64_t last = 0;
    if (at < bytes.length)
        memcpy(&last, bytes.data + at, bytes.length - at);
    return mix(state, last);
}
