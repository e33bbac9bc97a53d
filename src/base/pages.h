/* The system's virtual memory, for the two pools. Addresses and sizes are whole pages. */
#pragma once

#include "base/base.h"

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

size_t page_size(void);

/* Zeroed, and resident only where touched. NULL if the system has no room. */
void *pages_map(size_t size, size_t alignment);
void pages_unmap(void *start, size_t size);

/* Gives the memory back but keeps the addresses, which then read as zero. */
void pages_discard(void *start, size_t size);
CHECKED bool pages_forbid(void *start, size_t size);

/* Hints. One call that makes pages resident is cheaper than a fault for each, and a huge page far cheaper. */
void pages_prefault(void *start, size_t size);
void pages_prefer_huge(void *start, size_t size, bool huge);

/* Tells AddressSanitizer whether a range may be used. */
#ifdef ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define pages_poison(start, size) __asan_poison_memory_region(start, size)
#define pages_unpoison(start, size) __asan_unpoison_memory_region(start, size)
#else
#define pages_poison(start, size) ((void)(start), (void)(size))
#define pages_unpoison(start, size) ((void)(start), (void)(size))
#endif
