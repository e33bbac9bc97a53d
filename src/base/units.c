/* A search looks, sixteen bytes at a time, for places where both the first and the last wanted unit match,
 * and compares the rest only there. Should those comparisons cost more than the scan has, as they can in
 * repetitive text, it goes on by Knuth, Morris and Pratt's method, which never reads a unit twice.
 */
#include "base/units.h"

/* What comparisons that fail may cost a search, in units, beyond the length that it has scanned. */
enum {
    SEARCH_ALLOWANCE = 1024
};

/* From the other width. The last load overlaps the one before it. */
static ALWAYS_INLINE void change_width(uint8_t *to, bool wide, Units from)
{
    from.wide = !wide;
    if (from.length < LANES_SIZE) {
        for (uint32_t at = 0; at < from.length; at++)
            units_set(to, wide, at, units_at(from, at));
        return;
    }
    for (uint32_t next = 0; next < from.length; next += LANES_SIZE) {
        uint32_t at = MIN(next, from.length - LANES_SIZE);
        lanes_store_units(to + ((size_t)at << wide), wide,
                          lanes_load_units(units_slice(from, at, at).data, !wide));
    }
}

void units_copy_slowly(Meter *meter, void *to, bool wide, Units from)
{
    if (wide == from.wide) {
        meter_move(meter, to, from.data, (size_t)from.length << wide);
        return;
    }
    for (uint32_t at = 0, stop; at < from.length; at = stop) {
        stop = units_pay(meter, at, from.length);
        if (wide)
            change_width((uint8_t *)to + 2 * (size_t)at, true, units_slice(from, at, stop));
        else
            change_width((uint8_t *)to + at, false, units_slice(from, at, stop));
    }
}

bool units_need_width(Meter *meter, Units units)
{
    if (!units.wide)
        return false;
    const uint16_t *data = units.data;
    for (uint32_t at = 0; at < units.length;) {
        uint32_t stop = units_pay(meter, at, units.length);
        uint64_t bits = 0;
        for (; at + 4 <= stop; at += 4)
            bits |= load_word(data + at);
        for (; at < stop; at++)
            bits |= data[at];
        if (bits & 0xFF00FF00FF00FF00U)
            return true;
    }
    return false;
}

static size_t common_bytes(const uint8_t *left, const uint8_t *right, size_t size)
{
    size_t at = 0;
    for (; at + LANES_SIZE <= size; at += LANES_SIZE) {
        uint32_t different =
            lanes_mask((ByteLanes)(lanes_load(left + at) == lanes_load(right + at))) ^ 0xFFFF;
        if (different)
            return at + (size_t)__builtin_ctz(different);
    }
    if (at + 8 <= size) {
        uint64_t different = load_word(left + at) ^ load_word(right + at);
        if (different)
            return at + (size_t)__builtin_ctzll(different) / 8;
        at += 8;
    }
    while (at < size && left[at] == right[at])
        at++;
    return at;
}

uint32_t units_common_prefix(Meter *meter, Units left, Units right)
{
    uint32_t length = MIN(left.length, right.length);
    uint32_t at = 0;
    while (at < length) {
        uint32_t start = at;
        uint32_t stop = at + MIN(length - at, (uint32_t)UNITS_PIECE);
        if (left.wide == right.wide) {
            size_t size = common_bytes(units_slice(left, at, stop).data, units_slice(right, at, stop).data,
                                       (size_t)(stop - at) << left.wide);
            at += (uint32_t)(size >> left.wide);
        } else {
            while (at < stop && units_at(left, at) == units_at(right, at))
                at++;
        }
        meter_spend(meter, (at - start) / 2);
        if (at < stop)
            break;
    }
    return at;
}

int units_compare(Meter *meter, Units left, Units right)
{
    uint32_t same = units_common_prefix(meter, left, right);
    if (same < left.length && same < right.length)
        return units_at(left, same) - units_at(right, same);
    return (left.length > right.length) - (left.length < right.length);
}

static inline uint16_t unit_from_end(Units units, uint32_t index, bool backwards)
{
    return units_at(units, backwards ? units.length - 1 - index : index);
}

/* How much of `wanted` matches after one more unit, when `matched` units did before it. */
static inline uint32_t extend_match(Meter *meter, Units wanted, bool backwards, const uint32_t *borders,
                                    uint32_t matched, uint16_t unit)
{
    for (;;) {
        meter_spend(meter, 2);
        if (unit_from_end(wanted, matched, backwards) == unit)
            return matched + 1;
        if (matched == 0)
            return 0;
        matched = borders[matched - 1];
    }
}

/* The first match in `text`, or if `backwards` the last. */
static COLD int32_t find_in_linear_time(Meter *meter, Units text, Units wanted, bool backwards)
{
    uint32_t *borders = meter_allocate(meter, wanted.length * sizeof *borders);
    for (uint32_t at = 1; at < wanted.length; at++) {
        uint16_t unit = unit_from_end(wanted, at, backwards);
        borders[at] = extend_match(meter, wanted, backwards, borders, borders[at - 1], unit);
    }
    uint32_t at = 0;
    uint32_t matched = 0;
    for (; at < text.length && matched < wanted.length; at++)
        matched =
            extend_match(meter, wanted, backwards, borders, matched, unit_from_end(text, at, backwards));
    meter_release(meter, borders);
    if (matched < wanted.length)
        return -1;
    return (int32_t)(backwards ? text.length - at : at - wanted.length);
}

/* The first index in [at, stop) that holds `first`, and `last` at `distance` after it; or `stop`. */
static ALWAYS_INLINE uint32_t next_candidate(Units text, bool wide, uint32_t at, uint32_t stop,
                                             uint16_t first, uint16_t last, uint32_t distance)
{
    text.wide = wide;
    uint32_t step = LANES_SIZE >> wide;
    for (; at + step <= stop; at += step) {
        const uint8_t *bytes = units_slice(text, at, stop).data;
        uint32_t found = lanes_mask(lanes_equal(lanes_load(bytes), first, wide) &
                                    lanes_equal(lanes_load(bytes + ((size_t)distance << wide)), last, wide));
        if (found)
            return at + ((uint32_t)__builtin_ctz(found) >> wide);
    }
    while (at < stop && (units_at(text, at) != first || units_at(text, at + distance) != last))
        at++;
    return at;
}

int32_t units_find(Meter *meter, Units text, Units wanted, uint32_t start)
{
    if (wanted.length > text.length - start)
        return -1;
    if (wanted.length == 0)
        return (int32_t)start;
    uint32_t distance = wanted.length - 1;
    uint16_t first = units_at(wanted, 0);
    uint16_t last = units_at(wanted, distance);
    if (!text.wide && (first | last) > 0xFF)
        return -1;

    uint32_t end = text.length - distance;
    size_t wasted = 0;
    for (uint32_t at = start; at < end;) {
        uint32_t stop = at + MIN(end - at, (uint32_t)UNITS_PIECE);
        uint32_t found = text.wide ? next_candidate(text, true, at, stop, first, last, distance)
                                   : next_candidate(text, false, at, stop, first, last, distance);
        meter_spend(meter, FUEL_PER_STEP + (found - at) / 8);
        at = found;
        if (found == stop)
            continue;
        Units rest = units_slice(text, at, text.length);
        uint32_t same = distance < 2 ? wanted.length : units_common_prefix(meter, rest, wanted);
        if (same == wanted.length)
            return (int32_t)at;
        wasted += same / 8;
        if (unlikely(wasted > at - start + SEARCH_ALLOWANCE)) {
            int32_t index = find_in_linear_time(meter, rest, wanted, false);
            return index < 0 ? -1 : (int32_t)at + index;
        }
        at++;
    }
    return -1;
}

int32_t units_find_last(Meter *meter, Units text, Units wanted, uint32_t start)
{
    if (wanted.length > text.length)
        return -1;
    start = MIN(start, text.length - wanted.length);
    if (wanted.length == 0)
        return (int32_t)start;
    uint16_t first = units_at(wanted, 0);
    uint16_t last = units_at(wanted, wanted.length - 1);
    size_t wasted = 0;
    for (uint32_t at = start + 1; at-- > 0;) {
        meter_spend(meter, 2);
        uint32_t step = LANES_SIZE >> text.wide;
        if (at >= step) {
            const uint8_t *bytes = units_slice(text, at + 1 - step, at).data;
            size_t distance = (size_t)(wanted.length - 1) << text.wide;
            uint32_t found = lanes_mask(lanes_equal(lanes_load(bytes), first, text.wide) &
                                        lanes_equal(lanes_load(bytes + distance), last, text.wide));
            if (likely(!found)) {
                at -= step - 1;
                continue;
            }
            at -= step - 1 - ((31 - (uint32_t)__builtin_clz(found)) >> text.wide);
        }
        if (units_at(text, at) != first)
            continue;
        uint32_t same = units_common_prefix(meter, units_slice(text, at, text.length), wanted);
        if (same == wanted.length)
            return (int32_t)at;
        wasted += same / 8;
        if (unlikely(wasted > start - at + SEARCH_ALLOWANCE))
            return find_in_linear_time(meter, units_slice(text, 0, at + wanted.length), wanted, true);
    }
    return -1;
}

/* Separators are often closer together than lanes are wide, so each load gives all the matches in it. */
static ALWAYS_INLINE uint32_t find_each_unit(Meter *meter, Units text, bool wide, uint16_t unit, uint32_t at,
                                             uint32_t *places, uint32_t most)
{
    text.wide = wide;
    const uint32_t step = LANES_SIZE >> wide;
    uint32_t count = 0;
    while (at < text.length) {
        meter_spend(meter, 2);
        /* The last load overlaps the one before it. */
        uint32_t start = MIN(at, text.length - step);
        uint32_t found =
            lanes_mask(lanes_equal(lanes_load(units_slice(text, start, start).data), unit, wide));
        for (found = (found & (wide ? 0x5555 : 0xFFFF)) >> ((at - start) << wide); found;
             found &= found - 1) {
            places[count++] = at + ((uint32_t)__builtin_ctz(found) >> wide);
            if (count == most)
                return count;
        }
        at += step;
    }
    return count;
}

uint32_t units_find_several(Meter *meter, Units text, Units wanted, uint32_t start, uint32_t *places,
                            uint32_t most)
{
    uint16_t first = units_at(wanted, 0);
    if (wanted.length == 1 && (size_t)text.length << text.wide >= LANES_SIZE &&
        (text.wide || first <= 0xFF)) {
        return text.wide ? find_each_unit(meter, text, true, first, start, places, most)
                         : find_each_unit(meter, text, false, first, start, places, most);
    }
    uint32_t count = 0;
    for (int32_t found; count < most && (found = units_find(meter, text, wanted, start)) >= 0; count++) {
        places[count] = (uint32_t)found;
        start = (uint32_t)found + wanted.length;
    }
    return count;
}
