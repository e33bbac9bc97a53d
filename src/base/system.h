/* The clocks and the random source. A script reaches them only through its host (runtime/vm.h). */
#pragma once

#include "base/base.h"

int64_t system_monotonic_nanoseconds(void);
int64_t system_epoch_microseconds(void);

/* At most 256 bytes. */
CHECKED bool system_random(void *out, size_t size);
