#include <pthread.h>

#include "host.h"

enum {
    ROWS = 20000,
    THREADS = 4
};

static cordon_dataset *rows_new(void)
{
    char *json = malloc((size_t)ROWS * 100);
    size_t length = 0;
    for (int id = 0; id < ROWS; id++)
        length += (size_t)sprintf(json + length,
                                  "%c{\"id\":%d,\"tags\":[\"a tag that is too long to be copied, %d\"]}",
                                  id ? ',' : '[', id, id);
    json[length++] = ']';
    cordon_dataset *dataset = cordon_dataset_new((cordon_text){ json, length });
    free(json);
    return dataset;
}

static cordon_run *start_with(cordon_dataset *dataset, const char *code)
{
    cordon_options options = options_for(code);
    options.globals = &(cordon_global){ .name = cordon_string("rows"), .dataset = dataset };
    options.global_count = 1;
    options.limits.memory_bytes = 12 << 20;
    return cordon_start(&options);
}

static void *step_to_the_end(void *run)
{
    while (cordon_step(run, 100) != CORDON_DONE)
        continue;
    return NULL;
}

/* Each makes enough garbage for collections to find its rows half made. */
TEST(runs_on_many_threads_each_change_their_own_view)
{
    static const char code[] =
        "let sum = 0; for (let pass = 0; pass < 2; pass++) for (let i = 0; i < rows.length; i += 2) {"
        "  const row = rows[i * 7919 % rows.length]; new Array(40).fill(i);"
        "  sum += row.id++ - row.tags[0].slice(37); }"
        "sum";
    cordon_dataset *dataset = rows_new();
    assert_null(cordon_dataset_error(dataset));
    assert_in_range(cordon_dataset_bytes(dataset), (size_t)ROWS * 40, (size_t)ROWS * 160);
    cordon_run *runs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        runs[i] = start_with(dataset, code);
        assert_int_equal(pthread_create(&threads[i], NULL, step_to_the_end, runs[i]), 0);
    }
    cordon_dataset_free(dataset);
    for (int i = 0; i < THREADS; i++) {
        static Seen seen;
        pthread_join(threads[i], NULL);
        seen.ending.length = 0;
        finish_run(runs[i], 0, &seen);
        assert_string_equal(seen.ending.text, "10000");
    }
}

TEST(text_that_is_not_json_gives_an_error)
{
    const cordon_text wrong[] = { { 0 }, cordon_string("[1,\n]"), { "1", ((size_t)1 << 30) + 1 } };
    for (size_t i = 0; i < COUNT(wrong); i++) {
        static Seen seen;
        cordon_dataset *dataset = cordon_dataset_new(wrong[i]);
        assert_int_equal(cordon_dataset_error(dataset)->kind, CORDON_ERROR_INVALID);
        seen.ending.length = 0;
        finish_run(start_with(dataset, "1"), 0, &seen);
        assert_mentions(seen.ending.text, "invalid: The global \"rows\" is not valid JSON: ");
        cordon_dataset_free(dataset);
    }
    cordon_dataset_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_on_many_threads_each_change_their_own_view),
        cmocka_unit_test(text_that_is_not_json_gives_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
