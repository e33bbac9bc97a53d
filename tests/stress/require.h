/* For what must be true in every build, with or without NDEBUG. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

[[noreturn]] static inline void requirement_failed(const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

#define REQUIRE(condition) ((condition) ? (void)0 : requirement_failed(__FILE__, __LINE__, #condition))
