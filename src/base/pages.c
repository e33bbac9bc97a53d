#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    ANONYMOUS_MAPPING = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
};

size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *pages_map(size_t size, size_t alignment)
{
    size_t spare = alignment > page_size() ? alignment - page_size() : 0;
    char *mapped = mmap(NULL, size + spare, PROT_READ | PROT_WRITE, ANONYMOUS_MAPPING, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t before = spare ? -(uintptr_t)mapped & (alignment - 1) : 0;
    if (before > 0)
        pages_unmap(mapped, before);
    if (before < spare)
        pages_unmap(mapped + before + size, spare - before);
    return mapped + before;
}

void pages_unmap(void *start, size_t size)
{
    /* Unmapping can split a mapping, which fails when the process has all that it may. */
    if (munmap(start, size) != 0)
        pages_discard(start, size);
}

void pages_discard(void *start, size_t size)
{
#ifdef __linux__
    bool discarded = madvise(start, size, MADV_DONTNEED) == 0;
#else
    bool discarded = mmap(start, size, PROT_READ | PROT_WRITE, ANONYMOUS_MAPPING | MAP_FIXED, -1, 0) == start;
#endif
    if (!discarded) /* as when the host has locked its memory */
        memset(start, 0, size);
}

bool pages_forbid(void *start, size_t size)
{
    return mprotect(start, size, PROT_NONE) == 0;
}

void pages_prefault(UNUSED void *start, UNUSED size_t size)
{
#ifdef MADV_POPULATE_WRITE
    madvise(start, size, MADV_POPULATE_WRITE);
#endif
}

void pages_prefer_huge(UNUSED void *start, UNUSED size_t size, UNUSED bool huge)
{
#ifdef MADV_HUGEPAGE
    madvise(start, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
}
