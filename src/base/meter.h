/* The meter: how every layer gets memory, accounts for time and bounds its recursion.
 *
 * When a limit is reached the meter stops the work and never returns to the caller. So allocation
 * can't fail, and nothing may hold a lock or a resource across a call into the meter.
 *
 * Memory is collected, and never needs freeing. A block stays alive while a pointer into it is in a
 * block from meter_allocate_scanned() or on the native stack, where one just past its end counts too.
 */
#pragma once

#include "base/base.h"

typedef struct Meter Meter;

typedef struct MeterHooks {
    void *(*allocate)(Meter *meter, size_t size, bool scanned);
    void (*release)(Meter *meter, void *block);
    /* Fuel has run out: reads the clock, then pauses, stops or refuels. */
    void (*poll)(Meter *meter);
    /* The native stack has passed its watermark: charges for more, or says that there is none. */
    bool (*extend_stack)(Meter *meter);
} MeterHooks;

struct Meter {
    int64_t fuel;
    uint32_t depth;
    uintptr_t stack_watermark;
    const MeterHooks *hooks;
};

enum {
    METER_MAX_DEPTH = 10000,
    /* A unit of fuel is roughly a nanosecond. This is the usual price of a turn of a simple loop. */
    FUEL_PER_STEP = 8,
    /* Bulk operations handle at most this many bytes between two payments. */
    BULK_PIECE = 256 * 1024,
};

/* Zeroed bytes, aligned to 8, whose contents the collector ignores. */
static inline void *meter_allocate(Meter *meter, size_t size)
{
    return meter->hooks->allocate(meter, size, false);
}

/* The same, but any aligned word in the block that points into another keeps that one alive. */
static inline void *meter_allocate_scanned(Meter *meter, size_t size)
{
    return meter->hooks->allocate(meter, size, true);
}

/* Optional: gives a block back before the next collection. `block` is its start, or NULL. */
static inline void meter_release(Meter *meter, void *block)
{
    meter->hooks->release(meter, block);
}

/* Every loop whose length the input decides must spend fuel. Allocation spends its own. */
static inline void meter_spend(Meter *meter, size_t fuel)
{
    meter->fuel -= (int64_t)fuel;
    if (unlikely(meter->fuel < 0))
        meter->hooks->poll(meter);
}

/* Brackets each level of a recursion whose depth the input decides. False means too deep: the caller
 * reports that, and doesn't call meter_leave(). One level may use up to 32 kB of stack. */
CHECKED static inline bool meter_enter(Meter *meter)
{
    if (unlikely(meter->depth >= METER_MAX_DEPTH))
        return false;
    if (unlikely((uintptr_t)__builtin_frame_address(0) < meter->stack_watermark) &&
        !meter->hooks->extend_stack(meter))
        return false;
    meter->depth++;
    return true;
}

static inline void meter_leave(Meter *meter)
{
    meter->depth--;
}

void meter_move_in_pieces(Meter *meter, void *to, const void *from, size_t size);

/* memmove(), paid for. */
static inline void meter_move(Meter *meter, void *to, const void *from, size_t size)
{
    if (unlikely(size > 1024))
        meter_move_in_pieces(meter, to, from, size);
    else if (size > 0)
        memmove(to, from, size);
}

/* memset() and memcmp(), paid for. */
void meter_fill(Meter *meter, void *to, uint8_t byte, size_t size);
int meter_compare(Meter *meter, const void *left, const void *right, size_t size);

/* Reverses the order of `count` items of 2^shift bytes, where `shift` is at most 3. */
void meter_reverse(Meter *meter, void *items, size_t count, unsigned shift);

/* Keeps a block alive up to this point, where the code before it used only derived pointers. */
static inline void keep_alive(const void *block)
{
    __asm__ volatile("" : : "r"(block));
}
