/* A radix that is a power of two just regroups bits. Any other is handled a *group* at a time: as many digits
 * as fit in a limb. A long number is split in two at a power of the group's base, and each half is done
 * alike.
 */
#include "base/decimal.h"
#include "base/natural.h"
#include "base/number_text.h"
#include "base/utf.h"

enum {
    SHORT_GROUPS = 24,
    SHORT_READ_GROUPS = 128,
    MAX_LEVELS = 24
};

typedef struct Radix {
    Meter *meter;
    unsigned radix;
    size_t group_digits;
    Limb base;
    Natural powers[MAX_LEVELS]; /* base^(2^level), each made when it is first needed */
    size_t power_count;
} Radix;

static bool is_power_of_two(unsigned radix)
{
    return (radix & (radix - 1)) == 0;
}

static size_t digits_per_group(unsigned radix, Limb *base)
{
    size_t digits = radix == 10 ? 19 : radix == 16 ? 15 : 1;
    *base = radix == 10 ? small_powers_of_ten[19] : radix == 16 ? (Limb)1 << 60 : radix;
    for (Limb next; !ckd_mul(&next, *base, (Limb)radix); digits++)
        *base = next;
    return digits;
}

static void radix_start(Radix *radix, Meter *meter, unsigned value)
{
    radix->meter = meter;
    radix->radix = value;
    radix->group_digits = digits_per_group(value, &radix->base);
    radix->powers[0] = (Natural){ &radix->base, 1 };
    radix->power_count = 1;
}

static void radix_finish(Radix *radix)
{
    for (size_t level = 1; level < radix->power_count; level++)
        meter_release(radix->meter, (void *)radix->powers[level].limbs);
}

/* The power at which to split so many digits, and how many of them lie below it: at least half. */
static Natural splitting_power(Radix *radix, size_t length, size_t *lower_digits)
{
    size_t level = 63 - (size_t)__builtin_clzll((length - 1) / radix->group_digits);
    for (; radix->power_count <= level; radix->power_count++) {
        Natural root = radix->powers[radix->power_count - 1];
        Limb *square = limbs_allocate(radix->meter, 2 * root.count);
        natural_multiply(radix->meter, square, root, root);
        radix->powers[radix->power_count] = (Natural){ square, limbs_trim(square, 2 * root.count) };
    }
    *lower_digits = radix->group_digits << level;
    return radix->powers[level];
}

size_t natural_digit_bound(Natural number, unsigned radix)
{
    Limb base;
    size_t digits = digits_per_group(radix, &base);
    return limbs_bit_length(number.limbs, number.count) * digits / (limbs_bit_length(&base, 1) - 1) + 1;
}

size_t natural_limb_bound(size_t length, unsigned radix)
{
    Limb base;
    return length / digits_per_group(radix, &base) + 1;
}

static void print_bits(Meter *meter, char *out, size_t length, Natural number, unsigned radix)
{
    size_t width = (size_t)__builtin_ctz(radix), per_limb = LIMB_BITS / width;
    for (size_t done = 0; done < length;) {
        meter_spend(meter, LIMB_BITS);
        size_t limb = done * width / LIMB_BITS;
        DoubleLimb window = limb < number.count ? number.limbs[limb] : 0;
        window |= (DoubleLimb)(limb + 1 < number.count ? number.limbs[limb + 1] : 0) << LIMB_BITS;
        Limb bits = (Limb)(window >> done * width % LIMB_BITS);
        for (size_t end = MIN(length, done + per_limb); done < end; done++, bits >>= width)
            out[length - 1 - done] = digit_character((unsigned)bits & (radix - 1));
    }
}

static void print_short(const Radix *radix, char *out, size_t length, Natural number)
{
    Limb rest[SHORT_GROUPS];
    size_t count = number.count;
    memcpy(rest, number.limbs, count * sizeof *rest);
    while (length > 0 && count > 0) {
        meter_spend(radix->meter, 32 + 4 * count);
        Limb group = limbs_divide_by_limb(rest, rest, count, radix->base);
        count = limbs_trim(rest, count);
        size_t digits = MIN(length, radix->group_digits);
        length -= digits;
        if (radix->radix == 10) {
            write_digits(out + length, group, (int)digits);
            continue;
        }
        for (; digits > 0; group /= radix->radix)
            out[length + --digits] = digit_character((unsigned)(group % radix->radix));
    }
    meter_fill(radix->meter, out, '0', length);
}

static void print(Radix *radix, char *out, size_t length, Natural number)
{
    if (number.count <= SHORT_GROUPS) {
        print_short(radix, out, length, number);
        return;
    }
    size_t lower_digits;
    Natural power = splitting_power(radix, length, &lower_digits);
    char *lower_out = out + length - lower_digits;
    if (number.count < power.count) {
        meter_fill(radix->meter, out, '0', length - lower_digits);
        print(radix, lower_out, lower_digits, number);
        return;
    }
    Limb *lower = limbs_allocate(radix->meter, number.count + 1);
    Limb *upper = lower + power.count;
    natural_divide(radix->meter, upper, lower, number, power);
    print(radix, out, length - lower_digits,
          (Natural){ upper, limbs_trim(upper, number.count - power.count + 1) });
    print(radix, lower_out, lower_digits, (Natural){ lower, limbs_trim(lower, power.count) });
    meter_release(radix->meter, lower);
}

void natural_to_digits(Meter *meter, char *out, size_t length, Natural number, unsigned radix)
{
    if (is_power_of_two(radix)) {
        print_bits(meter, out, length, number, radix);
        return;
    }
    Radix state;
    radix_start(&state, meter, radix);
    print(&state, out, length, number);
    radix_finish(&state);
}

static size_t read_bits(Meter *meter, Limb *out, Units digits, unsigned radix)
{
    size_t width = (size_t)__builtin_ctz(radix);
    for (uint32_t i = 0; i < digits.length; i++) {
        meter_spend(meter, 2);
        DoubleLimb bits = (DoubleLimb)digit_value(units_at(digits, digits.length - 1 - i))
                          << i * width % LIMB_BITS;
        out[i * width / LIMB_BITS] |= (Limb)bits;
        if (bits >> LIMB_BITS)
            out[i * width / LIMB_BITS + 1] = (Limb)(bits >> LIMB_BITS);
    }
    return limbs_trim(out, (digits.length * width + LIMB_BITS - 1) / LIMB_BITS);
}

static size_t read_short(const Radix *radix, Limb *out, Units digits)
{
    size_t count = 0;
    for (uint32_t at = 0; at < digits.length;) {
        meter_spend(radix->meter, 32 + count);
        /* Only the first group can be short, and there is nothing yet to scale. */
        Limb group = 0;
        size_t size = at > 0 ? radix->group_digits : (digits.length - 1) % radix->group_digits + 1;
        for (size_t end = at + size; at < end; at++)
            group = group * radix->radix + digit_value(units_at(digits, at));
        Limb carry = limbs_scale(out, out, count, radix->base, group);
        if (carry)
            out[count++] = carry;
    }
    return count;
}

/* Writes no more limbs than the digits have groups. */
static size_t read_groups(Radix *radix, Limb *out, Units digits)
{
    if (digits.length <= SHORT_READ_GROUPS * radix->group_digits)
        return read_short(radix, out, digits);
    size_t lower_digits;
    Natural power = splitting_power(radix, digits.length, &lower_digits);
    uint32_t split = digits.length - (uint32_t)lower_digits;
    Limb *half = limbs_allocate(radix->meter, lower_digits / radix->group_digits);
    size_t upper_count = read_groups(radix, half, units_slice(digits, 0, split));
    natural_multiply(radix->meter, out, (Natural){ half, upper_count }, power);
    size_t lower_count = read_groups(radix, half, units_slice(digits, split, digits.length));
    limbs_add(out, out, upper_count + power.count, half, lower_count);
    meter_release(radix->meter, half);
    return limbs_trim(out, upper_count + power.count);
}

size_t natural_from_digits(Meter *meter, Limb *out, Units digits, unsigned radix)
{
    if (is_power_of_two(radix))
        return read_bits(meter, out, digits, radix);
    Radix state;
    radix_start(&state, meter, radix);
    size_t count = read_groups(&state, out, digits);
    radix_finish(&state);
    return count;
}
