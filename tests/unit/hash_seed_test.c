#include <sys/wait.h>
#include <unistd.h>

#include "base/hash.h"
#include "plain_meter.h"

typedef struct Hashes {
    uint32_t text, word;
} Hashes;

/* This process never chooses a seed, so each child chooses its own. */
static Hashes hashes_in_new_process(void)
{
    int ends[2], status = 0;
    Hashes hashes = {};
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        hash_initialize();
        hashes = (Hashes){ hash_units(NULL, UNITS("key")), hash_word(7) };
        _exit(write(ends[1], &hashes, sizeof hashes) != sizeof hashes);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(read(ends[0], &hashes, sizeof hashes), sizeof hashes);
    return hashes;
}

static void each_process_hashes_differently(UNUSED void **state)
{
    Hashes first = hashes_in_new_process(), second = hashes_in_new_process();
    assert_int_not_equal(first.text, second.text);
    assert_int_not_equal(first.word, second.word);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(each_process_hashes_differently) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
