/* No script can tell whether its comparator was seen through, so a change to the compiler could end that
 * unnoticed. */
#include "builtins/array/sort_key.h"
#include "runtime/routine.h"
#include "sandbox/library.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const struct {
    const char *source;
    uint8_t uses; /* 0 if it must not be recognized */
    bool descending, breaks_ties;
} comparators[] = {
    { "(a, b) => a - b", KEYS_SUBTRACTED, false, false },
    { "(function (a, b) { return b.total - a.total })", KEYS_SUBTRACTED, true, false },
    { "(a, b) => b[1].items.length - a[1].items.length", KEYS_SUBTRACTED, true, false },
    { "([, a], [, b]) => b - a", KEYS_SUBTRACTED, true, false },
    { "({ x }, { x: y }) => x - y", KEYS_SUBTRACTED, false, false },
    { "(a, b) => b.n - a.n || a.name.localeCompare(b.name) || a.id - b.id", KEYS_SUBTRACTED, true, true },
    { "(a, b) => { if (a.n !== b.n) return a.n - b.n; return f(a, b) }", KEYS_EQUATED | KEYS_SUBTRACTED,
      false, true },
    { "(a, b) => a.name.localeCompare(b.name)", KEYS_COLLATED, false, false },
    { "([a], [b]) => b.localeCompare(a)", KEYS_COLLATED, true, false },
    { "(a, b) => a.x < b.x ? -1 : a.x > b.x ? 1 : 0", KEYS_RELATED, false, false },
    { "(a, b) => a > b ? 1 : -1", KEYS_RELATED, false, true },
    { "(a, b) => a.x - b.y", 0, false, false },
    { "(a, b) => a > b ? 1 : 0", 0, false, false },
    { "(a, b) => f(a) - f(b)", 0, false, false },
    { "(a, b) => -1", 0, false, false },
};

static SortKey keys[COUNT_OF(comparators)];
static bool found[COUNT_OF(comparators)];

static void find_keys(Vm *vm)
{
    for (size_t index = 0; index < COUNT_OF(comparators); index++) {
        Value comparator =
            evaluate_globally(vm, string_value(string_from_ascii(vm, comparators[index].source)));
        found[index] = sort_key_find(vm, comparator, &keys[index]);
    }
}

static void sees_through_the_usual_comparators(UNUSED void **state)
{
    Vm *vm = vm_new(&library_host, 16 << 20, 0);
    assert_int_equal(vm_enter(vm, find_keys), VM_RETURNED);
    vm_free(vm);
    for (size_t index = 0; index < COUNT_OF(comparators); index++) {
        SortKey key = found[index] ? keys[index] : (SortKey){};
        if (key.uses != comparators[index].uses || key.descending != comparators[index].descending ||
            key.breaks_ties != comparators[index].breaks_ties)
            fail_msg("src/builtins/array/sort_key.c misjudges %s", comparators[index].source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(sees_through_the_usual_comparators) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
