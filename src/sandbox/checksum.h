/* The checksum of journals. It is part of their format, and must never change. */
#pragma once

#include "base/meter.h"

/* Mixes `bytes` into `state`, which starts as 0. Any change within one aligned 8-byte word changes the
 * result. `meter` may be NULL. */
uint64_t checksum(Meter *meter, uint64_t state, Text bytes);
