/* The targets whose checks are written in JavaScript. */
#include "../fuzz.h"

void fuzz_date(cordon_text input)
{
    static cordon_module *check;
    check_with_script("tests/fuzz/targets/date.cjs", &check, input);
}

void fuzz_url(cordon_text input)
{
    static cordon_module *check;
    check_with_script("tests/fuzz/targets/url.cjs", &check, input);
}
