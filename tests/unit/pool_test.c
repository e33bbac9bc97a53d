#include <pthread.h>

#include "base/fiber.h"
#include "base/pages.h"
#include "base/pool.h"
#include "plain_meter.h"

static void block_sizes_waste_at_most_a_quarter(UNUSED void **state)
{
    for (size_t size = 16384; size < (size_t)1 << 40; size += size / 37) {
        size_t rounded = pool_block_size(size);
        assert_in_range(rounded, size, round_up(size + size / 4, page_size()));
        assert_int_equal(pool_block_size(rounded), rounded);
    }
    bool zeroed;
    assert_null(pool_take_block(pool_block_size(SIZE_MAX / 2), &zeroed));
}

static void blocks_never_overlap_and_fresh_ones_are_zero(UNUSED void **state)
{
    struct {
        char *start;
        size_t size;
    } held[32] = {};
    uint64_t seed = 1;
    pool_set_limit(1 << 20);
    for (size_t round = 0; round < 2000; round++) {
        size_t slot = round % COUNT_OF(held);
        if (held[slot].start) {
            assert_true(held[slot].start[0] == (char)(slot + 1) &&
                        held[slot].start[held[slot].size - 1] == (char)(slot + 1));
            pool_return_block(held[slot].start, held[slot].size);
            assert_in_range(pool_idle_bytes(), 0, 1 << 20);
        }
        bool zeroed;
        size_t size = held[slot].size = pool_block_size(next_random(&seed) % 600000);
        char *block = held[slot].start = pool_take_block(size, &zeroed);
        assert_true(!zeroed || (block[0] == 0 && block[16] == 0 && block[size - 1] == 0));
        block[0] = block[16] = block[size - 1] = (char)(slot + 1);
    }
    for (size_t slot = 0; slot < COUNT_OF(held); slot++)
        pool_return_block(held[slot].start, held[slot].size);
    pool_set_limit(0);
    assert_int_equal(pool_idle_bytes(), 0);
}

static void chunks_are_aligned_and_reused(UNUSED void **state)
{
    pool_set_limit((size_t)8 * CHUNK_SIZE);
    void *first = NULL;
    for (int i = 0; i < 600; i++) {
        void **chunk = pool_take_chunk(i % 100 == 32);
        assert_int_equal((uintptr_t)chunk % CHUNK_SIZE, 0);
        *chunk = first;
        first = chunk;
    }
    pool_return_chunks(first);
    assert_int_equal(pool_idle_bytes(), 8 * CHUNK_SIZE);
    void **chunk = pool_take_chunk(false);
    assert_int_equal(pool_idle_bytes(), 7 * CHUNK_SIZE);
    *chunk = NULL;
    pool_return_chunks(chunk);
}

typedef struct Counter {
    Fiber *fiber;
    double total;
} Counter;

static void count_to_three(void *argument)
{
    Counter *counter = argument;
    double total = 0;
    for (int i = 1; i <= 3; i++) {
        counter->total = total += i;
        fiber_yield(counter->fiber);
    }
}

static void *resume(void *fiber)
{
    return fiber_resume(fiber) ? fiber : NULL;
}

static void a_fiber_resumes_on_any_thread(UNUSED void **state)
{
    Counter counter = { .fiber = fiber_acquire() };
    assert_false(fiber_start(counter.fiber, count_to_three, &counter));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, resume, counter.fiber), 0);
    pthread_join(thread, NULL);
    assert_true(counter.total == 3);
    assert_false(fiber_resume(counter.fiber));
    assert_true(fiber_resume(counter.fiber));
    assert_true(counter.total == 6);
    fiber_release(counter.fiber, false);
}

static void paused_fibers_can_be_released(UNUSED void **state)
{
    for (int round = 0; round < 2; round++) {
        Counter counters[40];
        for (size_t i = 0; i < COUNT_OF(counters); i++) {
            counters[i].fiber = fiber_acquire();
            assert_false(fiber_start(counters[i].fiber, count_to_three, &counters[i]));
            char *last = (char *)fiber_side_area(counters[i].fiber) + FIBER_SIDE_SIZE - 1;
            assert_int_equal(*last, 0);
            *last = 1;
        }
        for (size_t i = 0; i < COUNT_OF(counters); i++)
            fiber_release(counters[i].fiber, true);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_sizes_waste_at_most_a_quarter),
        cmocka_unit_test(blocks_never_overlap_and_fresh_ones_are_zero),
        cmocka_unit_test(chunks_are_aligned_and_reused),
        cmocka_unit_test(a_fiber_resumes_on_any_thread),
        cmocka_unit_test(paused_fibers_can_be_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
