#include <setjmp.h>
#include <stdarg.h>

#include "web/crypto/random.h"

#include <cmocka.h>

/* The expected bytes come from OpenSSL. */
static void blocks_are_chacha20(UNUSED void **state)
{
    uint8_t key[32];
    for (size_t at = 0; at < sizeof key; at++)
        key[at] = (uint8_t)(at * 7);
    uint8_t block[64];
    chacha20_block(key, 3, block);
    const uint8_t expected[] = { 116, 131, 105, 104, 25,  121, 4,   22,  58,  230, 116, 66,  39,
                                 0,   190, 7,   77,  159, 139, 126, 196, 218, 105, 120, 167, 10,
                                 156, 158, 118, 85,  189, 97,  163, 107, 40,  109, 243, 86,  219,
                                 12,  38,  13,  247, 125, 59,  179, 249, 204, 5,   232, 88,  228,
                                 204, 109, 210, 32,  119, 63,  78,  28,  110, 183, 121, 14 };
    assert_memory_equal(block, expected, sizeof block);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(blocks_are_chacha20) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
