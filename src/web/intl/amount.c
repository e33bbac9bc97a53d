/* A double is rounded from its shortest digits, as it is in ICU, so 1.005 is a tie. */
#include "web/intl/amount.h"

#include <math.h>

#include "runtime/bigint.h"

typedef enum RoundingMode {
    CEIL,
    FLOOR,
    EXPAND,
    TRUNC,
    HALF_CEIL,
    HALF_FLOOR,
    HALF_EXPAND,
    HALF_TRUNC,
    HALF_EVEN
} RoundingMode;
#define MODES "ceil|floor|expand|trunc|halfCeil|halfFloor|halfExpand|halfTrunc|halfEven"
#define PRIORITIES "auto|morePrecision|lessPrecision"
#define ZERO_DISPLAYS "auto|stripIfInteger"

void amount_from_double(Amount *amount, double number)
{
    *amount =
        (Amount){ .decimal.digits = amount->storage, .is_nan = isnan(number), .is_infinite = isinf(number) };
    amount->negative = signbit(number) && !amount->is_nan;
    if (number == 0 || !isfinite(number))
        return;
    ShortDecimal shortest = decimal_shortest(number);
    amount->decimal.count = digit_count(shortest.significand);
    amount->decimal.point = amount->decimal.count + shortest.exponent;
    write_digits(amount->storage, shortest.significand, amount->decimal.count);
}

/* Takes a valid decimal literal that is finite and not zero. */
static void read_digits(Vm *vm, Decimal *decimal, Units text)
{
    *decimal = (Decimal){ .digits = meter_allocate(&vm->meter, text.length + 1) };
    bool in_fraction = false;
    int length = 0;
    uint32_t at = 0;
    for (; at < text.length && (units_at(text, at) | 0x20) != 'e'; at++) {
        spend_fuel(vm, 4);
        uint16_t unit = units_at(text, at);
        in_fraction |= unit == '.';
        if (digit_value(unit) >= 10)
            continue;
        if (length > 0 || unit != '0')
            decimal->digits[length++] = (char)unit;
        decimal->point += (length > 0) - in_fraction;
        decimal->count = unit != '0' ? length : decimal->count;
    }
    int exponent = 0, sign = 1;
    for (; at < text.length; at++) {
        spend_fuel(vm, 4);
        sign = units_at(text, at) == '-' ? -1 : sign;
        if (digit_value(units_at(text, at)) < 10)
            exponent = exponent * 10 + units_at(text, at) - '0';
    }
    decimal->point += sign * exponent;
}

bool amount_from_value(Vm *vm, Amount *amount, Value value)
{
    if (is_object(value) && is_thrown(value = to_primitive(vm, value, HINT_NUMBER)))
        return false;
    double number = 0;
    if (!is_bigint(value) && !to_number(vm, value, &number))
        return false;
    amount_from_double(amount, number);
    if (is_string(value) && amount->decimal.count > 0) {
        Units text = string_units(flat_string(vm, value));
        Value integer = bigint_parse(vm, text); /* which knows the other radices */
        if (integer == UNDEFINED)
            read_digits(vm, &amount->decimal, text);
        value = integer;
    }
    if (is_bigint(value) && as_bigint(value)->length > 0) {
        String *digits = bigint_to_string(vm, as_bigint(value), 10);
        amount->negative = string_at(digits, 0) == '-';
        read_digits(vm, &amount->decimal, string_units(digits));
    }
    return !is_thrown(value);
}

bool amounts_from_range(Vm *vm, Amount *start, Amount *end, Args args)
{
    if (!require_range(vm, args) || !amount_from_value(vm, start, args.values[0]) ||
        !amount_from_value(vm, end, args.values[1]))
        return false;
    if (start->is_nan || end->is_nan)
        throw_range_error(vm, "Invalid %s : NaN", start->is_nan ? "start" : "end");
    return !start->is_nan && !end->is_nan;
}

/* ---- Options ---- */

static bool is_allowed_increment(int increment)
{
    while (increment % 10 == 0)
        increment /= 10;
    return increment == 1 || increment == 2 || increment == 5 || increment == 25;
}

static void read_fraction_digits(Options *options, Rounding *rounding, Value least_value, Value most_value)
{
    int least = option_integer_of(options, "minimumFractionDigits", least_value, 0, 100, OPTION_ABSENT);
    int most = option_integer_of(options, "maximumFractionDigits", most_value, 0, 100, OPTION_ABSENT);
    if (most == OPTION_ABSENT)
        most = MAX(rounding->most_fraction, least);
    rounding->least_fraction = least == OPTION_ABSENT ? MIN(rounding->least_fraction, most) : least;
    rounding->most_fraction = most;
    if (least > most && !options->failed)
        options_fail(options, throw_range_error(options->vm, "maximumFractionDigits value is out of range."));
}

static void check_increment(Options *options, const Rounding *rounding)
{
    if (rounding->increment == 1 || options->failed)
        return;
    if (rounding->type != ROUND_TO_FRACTION)
        options_fail(options, throw_type_error(options->vm, "RoundingType is not fractionDigits"));
    else if (rounding->least_fraction != rounding->most_fraction)
        options_fail(options, throw_range_error(options->vm, "maximumFractionDigits value is out of range."));
}

void rounding_read(Options *options, Rounding *rounding, int least_fraction, int most_fraction)
{
    rounding->least_integer = option_integer(options, "minimumIntegerDigits", 1, 21, 1);
    Value least = option_value(options, "minimumFractionDigits");
    Value most = option_value(options, "maximumFractionDigits");
    Value least_significant = option_value(options, "minimumSignificantDigits");
    Value most_significant = option_value(options, "maximumSignificantDigits");
    rounding->increment = option_integer(options, "roundingIncrement", 1, 5000, 1);
    if (!is_allowed_increment(rounding->increment))
        options_fail(options, throw_range_error(options->vm, "roundingIncrement value is out of range."));
    rounding->mode = option_choice(options, "roundingMode", MODES, HALF_EXPAND);
    rounding->type = (RoundingType)option_choice(options, "roundingPriority", PRIORITIES, ROUND_TO_FRACTION);
    rounding->strips_zeros = option_choice(options, "trailingZeroDisplay", ZERO_DISPLAYS, 0);
    rounding->least_fraction = least_fraction;
    rounding->most_fraction = rounding->increment == 1 ? most_fraction : least_fraction;

    if (rounding->type == ROUND_TO_FRACTION &&
        (least_significant != UNDEFINED || most_significant != UNDEFINED))
        rounding->type = ROUND_TO_SIGNIFICANT;
    if (rounding->type != ROUND_TO_FRACTION) {
        rounding->least_significant =
            option_integer_of(options, "minimumSignificantDigits", least_significant, 1, 21, 1);
        rounding->most_significant = option_integer_of(options, "maximumSignificantDigits", most_significant,
                                                       rounding->least_significant, 21, 21);
    }
    if (rounding->type == ROUND_TO_FRACTION && rounding->notation == NOTATION_COMPACT && least == UNDEFINED &&
        most == UNDEFINED) {
        rounding->type = ROUND_TO_MORE;
        rounding->least_fraction = rounding->most_fraction = 0;
        rounding->least_significant = 1;
        rounding->most_significant = 2;
    } else if (rounding->type != ROUND_TO_SIGNIFICANT) {
        read_fraction_digits(options, rounding, least, most);
    }
    check_increment(options, rounding);
}

void rounding_report_digits(Vm *vm, Object *report, const Rounding *rounding)
{
    report_value(vm, report, "minimumIntegerDigits", int_value(rounding->least_integer));
    if (rounding->type != ROUND_TO_SIGNIFICANT) {
        report_value(vm, report, "minimumFractionDigits", int_value(rounding->least_fraction));
        report_value(vm, report, "maximumFractionDigits", int_value(rounding->most_fraction));
    }
    if (rounding->type != ROUND_TO_FRACTION) {
        report_value(vm, report, "minimumSignificantDigits", int_value(rounding->least_significant));
        report_value(vm, report, "maximumSignificantDigits", int_value(rounding->most_significant));
    }
}

void rounding_report_modes(Vm *vm, Object *report, const Rounding *rounding)
{
    report_value(vm, report, "roundingIncrement", int_value(rounding->increment));
    report_choice(vm, report, "roundingMode", MODES, rounding->mode);
    report_choice(vm, report, "roundingPriority", PRIORITIES,
                  rounding->type == ROUND_TO_SIGNIFICANT ? 0 : (int)rounding->type);
    report_choice(vm, report, "trailingZeroDisplay", ZERO_DISPLAYS, rounding->strips_zeros);
}

/* ---- Rounding ---- */

/* For an inexact magnitude. `versus_half` compares what would be dropped with half of a step. */
static bool rounds_away(RoundingMode mode, bool negative, int versus_half, bool is_odd)
{
    if (mode >= HALF_CEIL && versus_half != 0)
        return versus_half > 0;
    if (mode == HALF_EVEN)
        return is_odd;
    RoundingMode direction = mode >= HALF_CEIL ? mode - HALF_CEIL : mode;
    return direction == EXPAND || direction == (negative ? FLOOR : CEIL);
}

/* Compares the digits after the first `kept` with a half. */
static int tail_versus_half(const Decimal *decimal, int kept)
{
    char next = decimal_digit(decimal, kept);
    return next != '5' ? next - '5' : decimal->count > kept + 1;
}

static void round_to_digits(Amount *amount, int kept, RoundingMode mode)
{
    Decimal *decimal = &amount->decimal;
    if (decimal->count > MAX(kept, 0)) {
        bool is_odd = decimal_digit(decimal, kept - 1) & 1;
        decimal_cut(decimal, kept,
                    rounds_away(mode, amount->negative, tail_versus_half(decimal, kept), is_odd));
    }
}

/* Twice any increment divides 10^5, so only the last five digits change, but for a carry. */
static void round_to_increment(Vm *vm, Amount *amount, int kept, const Rounding *rounding)
{
    enum {
        WINDOW = 5,
        WINDOW_LIMIT = 100000
    };
    Decimal *decimal = &amount->decimal;
    int window = 0;
    for (int i = kept - WINDOW; i < kept; i++)
        window = window * 10 + decimal_digit(decimal, i) - '0';
    int step = rounding->increment, excess = window % step;
    bool has_tail = decimal->count > kept;
    if (decimal->count == 0 || (excess == 0 && !has_tail))
        return;
    int versus_half = 2 * excess + 1 == step ? tail_versus_half(decimal, kept) : 2 * excess + has_tail - step;
    window +=
        (rounds_away((RoundingMode)rounding->mode, amount->negative, versus_half, window / step & 1) ? step
                                                                                                     : 0) -
        excess;

    int count = MAX(kept, WINDOW);
    Decimal result = { count, decimal->point + count - kept, meter_allocate(&vm->meter, (size_t)count) };
    meter_fill(&vm->meter, result.digits, '0', (size_t)count);
    meter_move(&vm->meter, result.digits, decimal->digits, (size_t)MIN(count - WINDOW, decimal->count));
    write_digits(result.digits + count - WINDOW, (uint64_t)window, WINDOW);
    decimal_cut(&result, window == WINDOW_LIMIT ? count - WINDOW : count, window == WINDOW_LIMIT);
    for (; result.count > 0 && *result.digits == '0'; result.count--, result.point--)
        result.digits++;
    *decimal = result;
}

static void round_digits(Vm *vm, Amount *amount, const Rounding *rounding)
{
    Decimal *decimal = &amount->decimal;
    if (decimal->count == 0)
        decimal->point = 1;
    int kept = decimal->point + rounding->most_fraction;
    bool by_significance = rounding->type == ROUND_TO_SIGNIFICANT ||
                           (rounding->type != ROUND_TO_FRACTION &&
                            (rounding->most_significant >= kept) == (rounding->type == ROUND_TO_MORE));
    if (rounding->increment != 1)
        round_to_increment(vm, amount, kept, rounding);
    else
        round_to_digits(amount, by_significance ? rounding->most_significant : kept,
                        (RoundingMode)rounding->mode);
    if (decimal->count == 0)
        decimal->point = 1;

    int needed = MAX(decimal->count - decimal->point, 0);
    int least = by_significance ? rounding->least_significant - decimal->point : rounding->least_fraction;
    amount->fraction_digits = needed == 0 && rounding->strips_zeros ? 0 : MAX(needed, least);
}

/* The exponent for a number of this magnitude, and the compact patterns that go with it. */
static int exponent_for(int magnitude, const Rounding *rounding, const LocaleData *locale, Text *patterns)
{
    enum {
        FIRST_COMPACT = 3,
        LAST_COMPACT = 19
    };
    *patterns = NO_TEXT;
    if (rounding->notation == NOTATION_SCIENTIFIC)
        return magnitude;
    if (rounding->notation == NOTATION_ENGINEERING)
        return magnitude - (magnitude % 3 + 3) % 3;
    for (magnitude = MIN(magnitude, LAST_COMPACT); magnitude >= FIRST_COMPACT; magnitude--) {
        Text found = locale_find(locale, numbered_key(rounding->compact_key, magnitude));
        Text other = field_at(found, PLURAL_OTHER);
        if (text_is(other, "0"))
            return 0;
        if (other.length == 0)
            continue;
        *patterns = found;
        for (size_t i = 0; i < other.length && other.data[i] != ';'; i++)
            magnitude -= other.data[i] == '0';
        return magnitude + 1;
    }
    return 0;
}

Text amount_round(Vm *vm, Amount *amount, const Rounding *rounding, const LocaleData *locale)
{
    Text patterns = NO_TEXT;
    Decimal *decimal = &amount->decimal;
    if (rounding->notation == NOTATION_STANDARD || decimal->count == 0) {
        round_digits(vm, amount, rounding);
        return patterns;
    }
    /* A second turn is for a number that rounding has carried into the next magnitude. */
    for (int turn = 0; turn < 2; turn++) {
        int magnitude = decimal->point + amount->exponent - 1;
        amount->exponent = exponent_for(magnitude, rounding, locale, &patterns);
        decimal->point = magnitude + 1 - amount->exponent;
        round_digits(vm, amount, rounding);
        if (decimal->count == 0 || decimal->point + amount->exponent - 1 == magnitude)
            break;
    }
    return patterns;
}
