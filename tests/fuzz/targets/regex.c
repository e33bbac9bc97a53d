/* The input is flags, a line feed, a pattern, a line feed and a subject. A search must find what trying each
 * position in turn finds, since only the search takes shortcuts, and the subject's width must not matter. */
#include "../fuzz.h"

#include "regex/regex.h"
#include "runtime/string.h"
#include "sandbox/library.h"

enum {
    POLLS = 10
};

typedef struct Trial {
    cordon_text rest;
    unsigned polls;
} Trial;

static void stop_in_time(Vm *vm)
{
    if (++((Trial *)vm->host_data)->polls > POLLS)
        vm_stop(vm, STOP_HOST);
}

static Units take_part(Vm *vm, bool last)
{
    cordon_text *rest = &((Trial *)vm->host_data)->rest;
    const char *feed = last ? NULL : memchr(rest->data, '\n', rest->length);
    Text part = { rest->data, feed ? (size_t)(feed - rest->data) : rest->length };
    size_t taken = part.length + (feed != NULL);
    *rest = (cordon_text){ rest->data + taken, rest->length - taken };
    return string_units(string_from_utf8(vm, part, SURROGATES_KEPT));
}

/* The groups' places, or NULL. */
static uint32_t *match(Vm *vm, const Regex *regex, Units subject, uint32_t start, bool sticky)
{
    uint32_t *slots = meter_allocate(&vm->meter, regex->slot_count * sizeof *slots);
    if (!regex_match(&vm->meter, regex, subject, start, sticky, slots))
        return NULL;
    REQUIRE(slots[0] != REGEX_UNSET);
    for (const uint32_t *group = slots; group < slots + 2 * regex->group_count; group += 2)
        REQUIRE(group[0] == REGEX_UNSET ? group[1] == REGEX_UNSET
                                        : group[0] <= group[1] && group[1] <= subject.length);
    return slots;
}

static bool same_groups(const Regex *regex, const uint32_t *left, const uint32_t *right)
{
    return left && right ? memcmp(left, right, regex->group_count * 2 * sizeof *left) == 0 : left == right;
}

static bool splits_pair(Units subject, uint32_t index)
{
    return index > 0 && index < subject.length && (units_at(subject, index - 1) & 0xFC00) == 0xD800 &&
           (units_at(subject, index) & 0xFC00) == 0xDC00;
}

static void compile_and_match(Vm *vm)
{
    unsigned flags = 0;
    if (!regex_parse_flags(take_part(vm, false), &flags))
        return;
    Units pattern = take_part(vm, false), subject = take_part(vm, true);
    const char *error = NULL;
    const Regex *regex = regex_compile(&vm->meter, pattern, flags, &error);
    REQUIRE(!regex || !regex_check(&vm->meter, pattern, flags));
    if (!regex)
        return;
    for (uint32_t index = 0; index < regex->name_count; index++)
        REQUIRE(regex_group_name(regex, index).group < regex->group_count);

    const uint32_t *searched = match(vm, regex, subject, 0, false), *tried = NULL;
    uint16_t *wide = meter_allocate(&vm->meter, subject.length * sizeof *wide);
    for (uint32_t index = 0; index < subject.length; index++)
        wide[index] = units_at(subject, index);
    REQUIRE(same_groups(regex, searched, match(vm, regex, (Units){ wide, subject.length, true }, 0, false)));
    for (uint32_t start = 0; !tried && start <= subject.length; start++) {
        if (!(flags & REGEX_EITHER_UNICODE) || !splits_pair(subject, start))
            tried = match(vm, regex, subject, start, true);
    }
    REQUIRE(same_groups(regex, searched, tried));
}

void fuzz_regex(cordon_text input)
{
    VmHost host = library_host;
    host.poll = stop_in_time;
    Vm *vm = must_have(vm_new(&host, fuzz_options().limits.memory_bytes, sizeof(Trial)));
    ((Trial *)vm->host_data)->rest = input;
    REQUIRE(vm_enter(vm, compile_and_match) != VM_NO_FIBER);
    vm_free(vm);
}
