/* The hash of journals. It is part of their format, and must never change. */
#pragma once

#include "base/meter.h"

/* XXH64 of `bytes`. `meter` may be NULL. */
uint64_t checksum(Meter *meter, uint64_t seed, Text bytes);
