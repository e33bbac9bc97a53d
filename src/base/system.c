#include "base/system.h"

#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static int64_t read_nanoseconds(clockid_t clock)
{
    struct timespec now = {};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t system_monotonic_nanoseconds(void)
{
    return read_nanoseconds(CLOCK_MONOTONIC);
}

int64_t system_epoch_microseconds(void)
{
    return read_nanoseconds(CLOCK_REALTIME) / 1000;
}

bool system_random(void *out, size_t size)
{
    return getentropy(out, size) == 0;
}
