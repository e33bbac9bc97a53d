/* Copying, comparing and searching code units of either width, paid for. */
#pragma once

#include "base/lanes.h"
#include "base/meter.h"

enum {
    /* Loops over units pay for this many at a time. */
    UNITS_PIECE = 16 * 1024
};

/* Pays for the piece that starts at `start`, at a unit of fuel for each code unit, and returns its end. */
static inline uint32_t units_pay(Meter *meter, uint32_t start, uint32_t end)
{
    uint32_t length = MIN(end - start, (uint32_t)UNITS_PIECE);
    meter_spend(meter, length);
    return start + length;
}

void units_copy_slowly(Meter *meter, void *to, bool wide, Units from);

/* Writes units at the given width, which they must fit, and returns the end. The two don't overlap. */
static ALWAYS_INLINE void *units_copy(Meter *meter, void *to, bool wide, Units from)
{
    size_t size = (size_t)from.length << wide;
    if (likely(wide == from.wide && size <= SHORT_BYTES))
        short_bytes_copy(to, from.data, size);
    else
        units_copy_slowly(meter, to, wide, from);
    return (uint8_t *)to + size;
}

static inline void units_set(void *data, bool wide, uint32_t index, uint16_t unit)
{
    if (wide)
        ((uint16_t *)data)[index] = unit;
    else
        ((uint8_t *)data)[index] = (uint8_t)unit;
}

/* Whether some unit is beyond Latin-1. */
bool units_need_width(Meter *meter, Units units);

/* How many units at the start of both are the same. */
uint32_t units_common_prefix(Meter *meter, Units left, Units right);

/* By code units: negative, zero or positive. */
int units_compare(Meter *meter, Units left, Units right);

static ALWAYS_INLINE bool units_equal(Meter *meter, Units left, Units right)
{
    if (left.length != right.length)
        return false;
    size_t size = (size_t)left.length << left.wide;
    if (likely(left.wide == right.wide && size <= SHORT_BYTES))
        return short_bytes_equal(left.data, right.data, size);
    return units_common_prefix(meter, left, right) == left.length;
}

/* The first match at or after `start`, and the last at or before it; or -1. `start` is at most the length.
 * Both take time linear in the two lengths, and may allocate. */
int32_t units_find(Meter *meter, Units text, Units wanted, uint32_t start);
int32_t units_find_last(Meter *meter, Units text, Units wanted, uint32_t start);

/* Stores the places of up to `most` matches that don't overlap, from `start` on, and returns how many.
 * `wanted` is not empty, and `most` is not 0. */
uint32_t units_find_several(Meter *meter, Units text, Units wanted, uint32_t start, uint32_t *places,
                            uint32_t most);
