/* A stable sort of unsigned integers a byte at a time, which takes no comparisons. */
#pragma once

#include "runtime/typed_array.h"

/* Sorts integers of 2^shift bytes by their bytes from `lowest` up. */
static ALWAYS_INLINE void sort_by_bytes(Vm *vm, uint8_t *items, size_t count, unsigned shift, unsigned lowest)
{
    enum {
        PIECE = 4096
    };
    uint32_t places[8][256];
    memset(places[lowest], 0, sizeof places[0] * ((1U << shift) - lowest));
    for (size_t index = 0; index < count; index++) {
        spend_fuel(vm, 1U << shift);
#pragma GCC unroll 8
        for (unsigned digit = lowest; digit < 1U << shift; digit++)
            places[digit][items[(index << shift) + digit]]++;
    }
    uint8_t *scratch = meter_allocate(&vm->meter, count << shift), *from = items, *to = scratch;
    for (unsigned digit = lowest; digit < 1U << shift; digit++) {
        if (places[digit][from[digit]] == count)
            continue;
        for (uint32_t byte = 0, place = 0; byte < 256; byte++) {
            uint32_t occurrences = places[digit][byte];
            places[digit][byte] = place;
            place += occurrences;
        }
        for (size_t index = 0; index < count;) {
            size_t end = MIN(count, index + PIECE);
            spend_fuel(vm, 4 * (end - index));
            for (; index < end; index++) {
                const uint8_t *item = from + (index << shift);
                element_store(to + ((size_t)places[digit][item[digit]]++ << shift), shift,
                              element_load(item, shift));
            }
        }
        uint8_t *spare = from;
        from = to;
        to = spare;
    }
    if (from != items)
        meter_move(&vm->meter, items, from, count << shift);
    meter_release(&vm->meter, scratch);
}
