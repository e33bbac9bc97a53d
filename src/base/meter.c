#include "base/meter.h"

enum { BYTES_PER_FUEL = 8 };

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
