/* What the tests of src/base/ share: cmocka, a meter on the C heap, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/meter.h"

#include <cmocka.h>

static inline void *plain_allocate(UNUSED Meter *meter, size_t size, UNUSED bool scanned)
{
    return calloc(1, size);
}

static inline void plain_release(UNUSED Meter *meter, void *block)
{
    free(block);
}

static inline void plain_poll(Meter *meter)
{
    meter->fuel = 1000;
}

static inline Meter plain_meter(void)
{
    static const MeterHooks hooks = { .allocate = plain_allocate,
                                      .release = plain_release,
                                      .poll = plain_poll };
    return (Meter){ .hooks = &hooks };
}

static inline uint64_t next_random(uint64_t *state)
{
    *state += 0x9E3779B97F4A7C15U;
    __uint128_t product = (__uint128_t)*state * (*state ^ 0xD1B54A32D192ED03U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}
