#include "base/meter.h"

#include "base/lanes.h"

enum {
    BYTES_PER_FUEL = 8
};

static size_t pay_for_piece(Meter *meter, size_t remaining)
{
    size_t piece = MIN(remaining, (size_t)BULK_PIECE);
    meter_spend(meter, 1 + piece / BYTES_PER_FUEL);
    return piece;
}

void meter_move_in_pieces(Meter *meter, void *to, const void *from, size_t size)
{
    bool backwards = (uintptr_t)to - (uintptr_t)from < size;
    for (size_t done = 0; done < size;) {
        size_t piece = pay_for_piece(meter, size - done);
        size_t offset = backwards ? size - done - piece : done;
        memmove((char *)to + offset, (const char *)from + offset, piece);
        done += piece;
    }
}

void meter_fill(Meter *meter, void *to, uint8_t byte, size_t size)
{
    for (size_t done = 0; done < size;) {
        size_t piece = pay_for_piece(meter, size - done);
        memset((char *)to + done, byte, piece);
        done += piece;
    }
}

int meter_compare(Meter *meter, const void *left, const void *right, size_t size)
{
    for (size_t done = 0; done < size;) {
        size_t piece = pay_for_piece(meter, size - done);
        int order = memcmp((const char *)left + done, (const char *)right + done, piece);
        if (order != 0)
            return order;
        done += piece;
    }
    return 0;
}

static ALWAYS_INLINE ByteLanes reversed_lanes(const uint8_t *bytes, unsigned shift)
{
    WordLanes words = (WordLanes)lanes_load(bytes);
    words = (WordLanes){ words[1], words[0] };
    if (shift < 3)
        words = words << 32 | words >> 32;
    if (shift < 2)
        words = (WordLanes)((HalfWordLanes)words << 16 | (HalfWordLanes)words >> 16);
    if (shift < 1)
        words = (WordLanes)((UnitLanes)words << 8 | (UnitLanes)words >> 8);
    return (ByteLanes)words;
}

void meter_reverse(Meter *meter, void *items, size_t count, unsigned shift)
{
    size_t size = (size_t)1 << shift;
    uint8_t *lower = items, *upper = lower + (count << shift);
    while (upper - lower >= SHORT_BYTES) {
        size_t turns = pay_for_piece(meter, (size_t)(upper - lower)) / SHORT_BYTES;
        for (; turns > 0; turns--, lower += LANES_SIZE) {
            upper -= LANES_SIZE;
            ByteLanes first = reversed_lanes(lower, shift);
            lanes_store(lower, reversed_lanes(upper, shift));
            lanes_store(upper, first);
        }
    }
    for (uint64_t item; (size_t)(upper - lower) > size; lower += size) {
        upper -= size;
        short_bytes_copy(&item, lower, MIN(size, sizeof item));
        short_bytes_copy(lower, upper, MIN(size, sizeof item));
        short_bytes_copy(upper, &item, MIN(size, sizeof item));
    }
}
