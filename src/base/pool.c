/* There is a shelf for chunks, and one for each size of block: four sizes to each doubling.
 *
 * A *warm* span is idle and resident, and is linked through its first word. Spans of up to LARGEST_CARVED
 * are cut from larger mappings, which are never unmapped, so that thousands of runs need few of the
 * process's mappings. When such a span's memory goes back to the system it is *cold*, and can't hold a link
 * without becoming resident again. So cold spans are listed in ledgers, each of which is one of those spans.
 * A larger block is a mapping of its own.
 *
 * One lock guards the lists and counts. It is never held across a system call.
 */
#include "base/pool.h"

#include <pthread.h>

#include "base/pages.h"

enum {
    SMALLEST_BLOCK_LOG2 = 14,
    LARGEST_BLOCK_LOG2 = 46,
    CHUNK_SHELF = 0,
    SHELF_COUNT = 2 + 4 * (LARGEST_BLOCK_LOG2 - SMALLEST_BLOCK_LOG2),
    LARGEST_CARVED = 256 * 1024,
    SPANS_PER_MAPPING = 32,
    LEDGER_ENTRIES = 510,
    DEFAULT_LIMIT = 96 << 20,
    /* How far idle memory may carry the total past the most that was ever in use. Without any, a job that
     * uses one size and then another would find neither warm the next time. */
    HEADROOM = 1 << 20,
};

typedef struct Link {
    struct Link *next;
} Link;

typedef struct Ledger {
    struct Ledger *next;
    size_t count;
    void *spans[LEDGER_ENTRIES];
} Ledger;

typedef struct Shelf {
    Link *warm;
    Ledger *cold;
} Shelf;

static struct {
    pthread_mutex_t lock;
    size_t limit;
    size_t idle;
    size_t in_use;
    size_t peak_in_use;
    Shelf shelves[SHELF_COUNT];
} pool = { .lock = PTHREAD_MUTEX_INITIALIZER, .limit = DEFAULT_LIMIT };

/* The first shelf of blocks that are at least this large. */
static size_t shelf_for(size_t size)
{
    if (size <= 1 << SMALLEST_BLOCK_LOG2)
        return 1;
    size_t log2 = 63 - (size_t)__builtin_clzll(size - 1);
    return 2 + 4 * (log2 - SMALLEST_BLOCK_LOG2) + (((size - 1) >> (log2 - 2)) & 3);
}

static size_t span_size(size_t shelf)
{
    if (shelf == CHUNK_SHELF)
        return CHUNK_SIZE;
    return (4 + (shelf - 1) % 4) << (SMALLEST_BLOCK_LOG2 - 2 + (shelf - 1) / 4);
}

/* The next four need the lock. */

static void push_warm(size_t shelf, void *span, size_t size)
{
    Link *link = span;
    link->next = pool.shelves[shelf].warm;
    pool.shelves[shelf].warm = link;
    pool.idle += size;
}

static void *pop_warm(size_t shelf, size_t size)
{
    Link *link = pool.shelves[shelf].warm;
    if (link) {
        pool.shelves[shelf].warm = link->next;
        pool.idle -= size;
    }
    return link;
}

static void push_cold(Shelf *shelf, void *span)
{
    if (shelf->cold && shelf->cold->count < LEDGER_ENTRIES) {
        shelf->cold->spans[shelf->cold->count++] = span;
        return;
    }
    Ledger *ledger = span;
    ledger->next = shelf->cold;
    shelf->cold = ledger;
}

static void *pop_cold(Shelf *shelf)
{
    Ledger *ledger = shelf->cold;
    if (!ledger)
        return NULL;
    if (ledger->count > 0)
        return ledger->spans[--ledger->count];
    shelf->cold = ledger->next;
    return memset(ledger, 0, sizeof *ledger);
}

static size_t excess_bytes(void)
{
    size_t allowed = MIN(pool.limit, pool.peak_in_use + HEADROOM - pool.in_use);
    return pool.idle > allowed ? pool.idle - allowed : 0;
}

/* The largest warm span that is within `excess`, or else the smallest. */
static size_t shelf_to_trim(size_t excess)
{
    size_t chosen = CHUNK_SHELF;
    for (size_t shelf = 1; shelf < SHELF_COUNT; shelf++) {
        if (pool.shelves[shelf].warm && (span_size(shelf) <= excess || !pool.shelves[chosen].warm))
            chosen = shelf;
    }
    return chosen;
}

/* Gives back idle memory until the bounds hold. The lock is held on entry and on return, but not between. */
static COLD void trim(void)
{
    for (size_t excess; (excess = excess_bytes()) > 0;) {
        size_t shelf = shelf_to_trim(excess);
        size_t size = span_size(shelf);
        void *span = pop_warm(shelf, size);
        pthread_mutex_unlock(&pool.lock);
        pages_unpoison(span, size);
        if (size > LARGEST_CARVED)
            pages_unmap(span, size);
        else
            pages_discard(span, size);
        pthread_mutex_lock(&pool.lock);
        if (size <= LARGEST_CARVED)
            push_cold(&pool.shelves[shelf], span);
    }
}

static void trim_and_unlock(void)
{
    if (unlikely(excess_bytes() > 0))
        trim();
    pthread_mutex_unlock(&pool.lock);
}

/* Counts a span as in use, and returns a warm one if there is any. If not, makes room for a fresh one. */
static void *take_warm(size_t shelf, size_t size)
{
    pthread_mutex_lock(&pool.lock);
    void *span = pop_warm(shelf, size);
    pool.in_use += size;
    pool.peak_in_use = MAX(pool.peak_in_use, pool.in_use);
    trim_and_unlock();
    if (span)
        pages_unpoison(span, size);
    return span;
}

static COLD void *refuse(size_t size)
{
    pthread_mutex_lock(&pool.lock);
    pool.in_use -= size;
    pool.peak_in_use = pool.in_use + pool.idle; /* it counted the span that never was */
    pthread_mutex_unlock(&pool.lock);
    return NULL;
}

static void *take_cold(size_t shelf)
{
    pthread_mutex_lock(&pool.lock);
    void *span = pop_cold(&pool.shelves[shelf]);
    pthread_mutex_unlock(&pool.lock);
    return span;
}

/* Maps a row of spans, and returns the first. */
static void *carve(size_t shelf, size_t size)
{
    char *start = pages_map(SPANS_PER_MAPPING * size, shelf == CHUNK_SHELF ? CHUNK_SIZE : 1);
    if (!start)
        return refuse(size);
    pages_prefer_huge(start, SPANS_PER_MAPPING * size, false);
    pthread_mutex_lock(&pool.lock);
    for (size_t i = SPANS_PER_MAPPING - 1; i > 0; i--)
        push_cold(&pool.shelves[shelf], start + i * size);
    pthread_mutex_unlock(&pool.lock);
    return start;
}

/* A heap that keeps growing gets its chunks a huge page at a time, at a tenth of the cost. */
static void *carve_huge_page(void)
{
    char *start = pages_map(HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
    if (!start)
        return refuse(CHUNK_SIZE);
    pages_prefer_huge(start, HUGE_PAGE_SIZE, true);
    pages_prefault(start, HUGE_PAGE_SIZE);
    /* Or else the kernel would later fill in the chunks that have gone cold. */
    pages_prefer_huge(start, HUGE_PAGE_SIZE, false);
    pthread_mutex_lock(&pool.lock);
    for (size_t offset = HUGE_PAGE_SIZE - CHUNK_SIZE; offset > 0; offset -= CHUNK_SIZE)
        push_warm(CHUNK_SHELF, start + offset, CHUNK_SIZE);
    pool.peak_in_use = MAX(pool.peak_in_use, pool.in_use + HUGE_PAGE_SIZE - HEADROOM); /* they soon will be */
    trim_and_unlock();
    return start;
}

void *pool_take_chunk(bool will_fill)
{
    void *chunk = take_warm(CHUNK_SHELF, CHUNK_SIZE);
    if (likely(chunk))
        return chunk;
    chunk = take_cold(CHUNK_SHELF);
    if (!chunk)
        return will_fill ? carve_huge_page() : carve(CHUNK_SHELF, CHUNK_SIZE);
    if (will_fill)
        pages_prefault(chunk, CHUNK_SIZE);
    return chunk;
}

static void poison_idle(void *span, size_t size)
{
    pages_unpoison(span, sizeof(Link));
    pages_poison((Link *)span + 1, size - sizeof(Link));
}

void pool_return_chunks(void *first)
{
    if (!first)
        return;
    Link *last = NULL;
    size_t bytes = 0;
    for (Link *link = first; link; link = link->next) {
        poison_idle(link, CHUNK_SIZE);
        last = link;
        bytes += CHUNK_SIZE;
    }
    pthread_mutex_lock(&pool.lock);
    last->next = pool.shelves[CHUNK_SHELF].warm;
    pool.shelves[CHUNK_SHELF].warm = first;
    pool.idle += bytes;
    pool.in_use -= bytes;
    trim_and_unlock();
}

size_t pool_block_size(size_t size)
{
    if (size > (size_t)1 << LARGEST_BLOCK_LOG2)
        return size;
    /* Where pages are larger than 4 kB, the shelves whose size is not whole pages go unused. */
    return round_up(span_size(shelf_for(size)), page_size());
}

static void *map_block(size_t size)
{
    bool huge = size >= HUGE_PAGE_SIZE;
    void *block = pages_map(size, huge ? HUGE_PAGE_SIZE : 1);
    if (!block)
        return refuse(size);
    if (huge)
        pages_prefer_huge(block, size, true);
    return block;
}

void *pool_take_block(size_t size, bool *zeroed)
{
    if (size > (size_t)1 << LARGEST_BLOCK_LOG2)
        return NULL;
    size_t shelf = shelf_for(size);
    assert(span_size(shelf) == size);
    void *block = take_warm(shelf, size);
    *zeroed = !block;
    if (block)
        return block;
    if (size > LARGEST_CARVED)
        return map_block(size);
    block = take_cold(shelf);
    return block ? block : carve(shelf, size);
}

void pool_return_block(void *block, size_t size)
{
    poison_idle(block, size);
    pthread_mutex_lock(&pool.lock);
    push_warm(shelf_for(size), block, size);
    pool.in_use -= size;
    trim_and_unlock();
}

void pool_set_limit(size_t bytes)
{
    pthread_mutex_lock(&pool.lock);
    pool.limit = bytes;
    trim_and_unlock();
}

size_t pool_idle_bytes(void)
{
    pthread_mutex_lock(&pool.lock);
    size_t idle = pool.idle;
    pthread_mutex_unlock(&pool.lock);
    return idle;
}
