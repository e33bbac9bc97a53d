/* Signs, sizes and cells. The arithmetic on magnitudes is in base/limbs.h and base/natural.h. */
#include "runtime/bigint.h"

#include <math.h>

#include "base/decimal.h"
#include "base/hash.h"
#include "base/natural.h"
#include "base/units.h"
#include "runtime/error.h"

static const Limb one_limb = 1;
#define ONE ((Natural){ &one_limb, 1 })

static bool is_negative(const BigInt *bigint)
{
    return bigint->cell.flags & BIGINT_NEGATIVE;
}

static Natural magnitude(const BigInt *bigint)
{
    return (Natural){ bigint->limbs, bigint->length };
}

static size_t bit_length(const BigInt *bigint)
{
    return limbs_bit_length(bigint->limbs, bigint->length);
}

static Value throw_too_big(Vm *vm)
{
    return throw_range_error(vm, "Maximum BigInt size exceeded");
}

/* Zeroed limbs, to be filled and then finished. This pays for one pass over them. */
static BigInt *allocate(Vm *vm, size_t count)
{
    spend_fuel(vm, count);
    BigInt *bigint = heap_allocate(vm, KIND_BIGINT, sizeof(BigInt) + count * sizeof(Limb));
    bigint->length = (uint32_t)count;
    return bigint;
}

static BigInt *normalize(Vm *vm, BigInt *bigint, bool negative)
{
    uint32_t count = (uint32_t)limbs_trim(bigint->limbs, bigint->length);
    if (unlikely(bigint->length - count > 8))
        heap_shrink(vm, bigint, sizeof(BigInt) + count * sizeof(Limb));
    bigint->length = count;
    if (negative && count > 0)
        bigint->cell.flags |= BIGINT_NEGATIVE;
    return bigint;
}

static Value finish(Vm *vm, BigInt *bigint, bool negative)
{
    normalize(vm, bigint, negative);
    return likely(bigint->length <= NATURAL_MAX_LIMBS) ? bigint_value(bigint) : throw_too_big(vm);
}

static ALWAYS_INLINE BigInt *from_double_limb(Vm *vm, DoubleLimb value, bool negative)
{
    BigInt *bigint = heap_allocate(vm, KIND_BIGINT, sizeof(BigInt) + 2 * sizeof(Limb));
    bigint->limbs[0] = (Limb)value;
    bigint->limbs[1] = (Limb)(value >> LIMB_BITS);
    bigint->length = bigint->limbs[1] ? 2 : value != 0;
    bigint->cell.flags |= negative && value != 0 ? BIGINT_NEGATIVE : 0;
    return bigint;
}

static Value from_int128(Vm *vm, __int128_t value)
{
    return bigint_value(from_double_limb(vm, value < 0 ? -(DoubleLimb)value : (DoubleLimb)value, value < 0));
}

/* ---- Conversions ---- */

BigInt *bigint_from_int64(Vm *vm, int64_t integer)
{
    return as_bigint(from_int128(vm, integer));
}

BigInt *bigint_from_uint64(Vm *vm, uint64_t integer)
{
    return from_double_limb(vm, integer, false);
}

static BigInt *shifted_left(Vm *vm, Natural number, size_t bits)
{
    size_t skipped = bits / LIMB_BITS;
    BigInt *result = allocate(vm, skipped + number.count + 1);
    result->limbs[skipped + number.count] =
        limbs_shift_left(result->limbs + skipped, number.limbs, number.count, bits % LIMB_BITS);
    return result;
}

BigInt *bigint_from_double(Vm *vm, double number)
{
    if (fabs(number) < 0x1p63)
        return bigint_from_int64(vm, (int64_t)number);
    Binary binary = binary_of(number);
    return normalize(vm, shifted_left(vm, (Natural){ &binary.significand, 1 }, (size_t)binary.exponent),
                     number < 0);
}

static Value parse_digits(Vm *vm, Units digits, unsigned radix, bool negative)
{
    for (uint32_t at = 0; at < digits.length;) {
        for (uint32_t stop = units_pay(&vm->meter, at, digits.length); at < stop; at++) {
            if (digit_value(units_at(digits, at)) >= radix)
                return UNDEFINED;
        }
    }
    uint32_t zeros = 0;
    for (; zeros < digits.length && units_at(digits, zeros) == '0'; zeros++)
        spend_fuel(vm, 2);
    digits = units_slice(digits, zeros, digits.length);
    size_t bound = natural_limb_bound(digits.length, radix);
    if (bound > NATURAL_MAX_LIMBS + NATURAL_MAX_LIMBS / 8)
        return throw_too_big(vm);
    BigInt *result = allocate(vm, bound);
    natural_from_digits(&vm->meter, result->limbs, digits, radix);
    return finish(vm, result, negative);
}

Value bigint_parse(Vm *vm, Units text)
{
    text = units_trim_end(vm, units_trim_start(vm, text));
    if (text.length > 2 && units_at(text, 0) == '0') {
        unsigned letter = units_at(text, 1) | 0x20;
        unsigned radix = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
        if (radix)
            return parse_digits(vm, units_slice(text, 2, text.length), radix, false);
    }
    uint16_t sign = text.length > 1 ? units_at(text, 0) : 0;
    return parse_digits(vm, units_slice(text, sign == '-' || sign == '+', text.length), 10, sign == '-');
}

uint64_t bigint_to_uint64(const BigInt *bigint)
{
    Limb lowest = bigint->length ? bigint->limbs[0] : 0;
    return is_negative(bigint) ? -lowest : lowest;
}

double bigint_to_double(UNUSED Vm *vm, const BigInt *bigint)
{
    double number = bit_length(bigint) > 1024 ? INFINITY : limbs_to_double(bigint->limbs, bigint->length, 0);
    return is_negative(bigint) ? -number : number;
}

String *bigint_to_string(Vm *vm, const BigInt *bigint, unsigned radix)
{
    char storage[160];
    Buffer buffer = BUFFER_ON(&vm->meter, storage);
    size_t length = 1 + natural_digit_bound(magnitude(bigint), radix); /* with room for a sign */
    char *first = buffer_extend(&buffer, length);
    const char *end = first + length;
    natural_to_digits(&vm->meter, first, length, magnitude(bigint), radix);
    while (first < end - 1 && *first == '0')
        first++;
    if (is_negative(bigint))
        *--first = '-';
    String *string = string_from_units(vm, (Units){ first, (uint32_t)(end - first), false });
    buffer_release(&buffer);
    return string;
}

/* ---- Arithmetic ---- */

static Value add(Vm *vm, Natural left, bool left_negative, Natural right, bool right_negative)
{
    bool same_sign = left_negative == right_negative;
    bool swaps = same_sign ? left.count < right.count : natural_compare(left, right) < 0;
    Natural larger = swaps ? right : left, smaller = swaps ? left : right;
    BigInt *result = allocate(vm, larger.count + same_sign);
    if (same_sign)
        result->limbs[larger.count] =
            limbs_add(result->limbs, larger.limbs, larger.count, smaller.limbs, smaller.count);
    else
        limbs_subtract(result->limbs, larger.limbs, larger.count, smaller.limbs, smaller.count);
    return finish(vm, result, swaps ? right_negative : left_negative);
}

static Value multiply(Vm *vm, const BigInt *left, const BigInt *right)
{
    if (left->length + right->length > NATURAL_MAX_LIMBS + 1)
        return throw_too_big(vm);
    BigInt *result = allocate(vm, left->length + right->length);
    natural_multiply(&vm->meter, result->limbs, magnitude(left), magnitude(right));
    return finish(vm, result, is_negative(left) != is_negative(right));
}

static Value divide(Vm *vm, const BigInt *left, const BigInt *right, bool wants_remainder)
{
    if (right->length == 0)
        return throw_range_error(vm, "Division by zero");
    if (left->length < right->length)
        return wants_remainder ? bigint_value(left) : from_int128(vm, 0);
    if (wants_remainder && right->length == 1 && left->length == 2) { /* as in a modular product */
        Limb divisor = right->limbs[0], rest = left->limbs[1];
        limb_divide(rest < divisor ? rest : rest % divisor, left->limbs[0], divisor, &rest);
        return bigint_value(from_double_limb(vm, rest, is_negative(left)));
    }
    BigInt *quotient = allocate(vm, left->length - right->length + 1);
    BigInt *remainder = allocate(vm, right->length);
    natural_divide(&vm->meter, quotient->limbs, remainder->limbs, magnitude(left), magnitude(right));
    return wants_remainder ? finish(vm, remainder, is_negative(left))
                           : finish(vm, quotient, is_negative(left) != is_negative(right));
}

static Value shift_left(Vm *vm, const BigInt *bigint, uint64_t bits)
{
    if (bigint->length == 0)
        return bigint_value(bigint);
    if (bits > NATURAL_MAX_BITS)
        return throw_too_big(vm);
    return finish(vm, shifted_left(vm, magnitude(bigint), bits), is_negative(bigint));
}

/* Of a number that is not zero. */
static size_t trailing_zeros(Vm *vm, const BigInt *bigint)
{
    size_t lowest = 0;
    while (bigint->limbs[lowest] == 0)
        lowest++;
    spend_fuel(vm, lowest);
    return lowest * LIMB_BITS + (size_t)__builtin_ctzll(bigint->limbs[lowest]);
}

/* Rounds down. */
static Value shift_right(Vm *vm, const BigInt *bigint, uint64_t bits)
{
    if (bits >= bit_length(bigint))
        return from_int128(vm, is_negative(bigint) ? -1 : 0);
    size_t skipped = bits / LIMB_BITS;
    BigInt *result = allocate(vm, bigint->length - skipped + 1);
    limbs_shift_right(result->limbs, bigint->limbs + skipped, bigint->length - skipped, bits % LIMB_BITS);
    if (is_negative(bigint) && trailing_zeros(vm, bigint) < bits)
        limbs_add(result->limbs, result->limbs, result->length, &one_limb, 1);
    return finish(vm, result, is_negative(bigint));
}

static uint64_t saturated_magnitude(const BigInt *bigint)
{
    return bigint->length > 1 ? UINT64_MAX : bigint->length ? bigint->limbs[0] : 0;
}

static Value shift(Vm *vm, const BigInt *bigint, const BigInt *count, bool leftwards)
{
    uint64_t bits = saturated_magnitude(count);
    return leftwards != is_negative(count) ? shift_left(vm, bigint, bits) : shift_right(vm, bigint, bits);
}

static Value power(Vm *vm, const BigInt *base, const BigInt *exponent)
{
    if (is_negative(exponent))
        return throw_range_error(vm, "Exponent must be non-negative");
    uint64_t count = saturated_magnitude(exponent);
    if (count == 0 || (bit_length(base) == 1 && !(exponent->limbs[0] & 1)))
        return from_int128(vm, 1);
    if (bit_length(base) <= 1)
        return bigint_value(base);
    /* The leading bits give a lower bound on the result's size, close enough to refuse without the work. */
    size_t below = base->length - 1;
    if (((double)(below * LIMB_BITS) + log2((double)base->limbs[below])) * (double)count >
        NATURAL_MAX_BITS + 1)
        return throw_too_big(vm);

    /* The base's factors of two cost only a shift. */
    size_t twos = trailing_zeros(vm, base);
    Value odd = twos ? shift_right(vm, base, twos) : bigint_value(base);
    Value result = odd;
    for (int bit = 62 - __builtin_clzll(count); bit >= 0 && !is_thrown(result); bit--) {
        result = multiply(vm, as_bigint(result), as_bigint(result));
        if ((count >> bit & 1) && !is_thrown(result))
            result = multiply(vm, as_bigint(result), as_bigint(odd));
    }
    return twos && !is_thrown(result) ? shift_left(vm, as_bigint(result), twos * count) : result;
}

/* ---- Two's complement ---- */

/* Yields the limbs of a number's endless two's complement form, lowest first. */
typedef struct Complement {
    Natural number;
    Limb flip, carry;
} Complement;

static Complement complement_of(Natural number, bool negative)
{
    return (Complement){ number, -(Limb)negative, negative };
}

static ALWAYS_INLINE Limb complement_limb(Complement *complement, size_t index)
{
    Limb limb = index < complement->number.count ? complement->number.limbs[index] : 0;
    complement->carry = ckd_add(&limb, limb ^ complement->flip, complement->carry);
    return limb;
}

static Value finish_complement(Vm *vm, BigInt *result, bool negative)
{
    Complement back = complement_of(magnitude(result), true);
    for (size_t i = 0; negative && i < result->length; i++)
        result->limbs[i] = complement_limb(&back, i);
    return finish(vm, result, negative);
}

static Value bitwise(Vm *vm, BinaryOperator operation, const BigInt *left, const BigInt *right)
{
    size_t count = MAX(left->length, right->length) + 1;
    if (operation == OPERATOR_BIT_AND) { /* a mask bounds the work */
        count = is_negative(left) ? count : MIN(count, left->length + 1);
        count = is_negative(right) ? count : MIN(count, right->length + 1);
    }
    Complement first = complement_of(magnitude(left), is_negative(left));
    Complement second = complement_of(magnitude(right), is_negative(right));
    BigInt *result = allocate(vm, count);
    for (size_t i = 0; i < count; i++) {
        Limb a = complement_limb(&first, i), b = complement_limb(&second, i);
        result->limbs[i] = operation == OPERATOR_BIT_AND  ? a & b
                           : operation == OPERATOR_BIT_OR ? a | b
                                                          : a ^ b;
    }
    return finish_complement(vm, result, result->limbs[count - 1] != 0);
}

static Value wrap(Vm *vm, const BigInt *bigint, uint64_t bits, bool is_signed)
{
    if (bits > NATURAL_MAX_BITS + 1)
        return throw_too_big(vm);
    Complement source = complement_of(magnitude(bigint), is_negative(bigint));
    BigInt *result = allocate(vm, bits / LIMB_BITS + 1);
    for (size_t i = 0; i < result->length; i++)
        result->limbs[i] = complement_limb(&source, i);
    bool negative =
        is_signed && bits > 0 && (result->limbs[(bits - 1) / LIMB_BITS] >> (bits - 1) % LIMB_BITS & 1);
    Limb above = UINT64_MAX << bits % LIMB_BITS;
    Limb *top = &result->limbs[result->length - 1];
    *top = negative ? *top | above : *top & ~above;
    return finish_complement(vm, result, negative);
}

Value bigint_wrap_signed(Vm *vm, BigInt *bigint, uint64_t bits)
{
    return bit_length(bigint) < bits ? bigint_value(bigint) : wrap(vm, bigint, bits, true);
}

Value bigint_wrap_unsigned(Vm *vm, BigInt *bigint, uint64_t bits)
{
    return bit_length(bigint) <= bits && !is_negative(bigint) ? bigint_value(bigint)
                                                              : wrap(vm, bigint, bits, false);
}

/* ---- The operators ---- */

/* For operands of at most one limb. EMPTY where the general way is needed. */
static ALWAYS_INLINE Value apply_small(Vm *vm, BinaryOperator operation, const BigInt *left,
                                       const BigInt *right)
{
    Limb left_size = saturated_magnitude(left), right_size = saturated_magnitude(right);
    __int128_t a = is_negative(left) ? -(__int128_t)left_size : left_size;
    __int128_t b = is_negative(right) ? -(__int128_t)right_size : right_size;
    bool signs_differ = is_negative(left) != is_negative(right);
    switch (operation) {
    case OPERATOR_ADD:
        return from_int128(vm, a + b);
    case OPERATOR_SUBTRACT:
        return from_int128(vm, a - b);
    case OPERATOR_MULTIPLY:
        return bigint_value(from_double_limb(vm, (DoubleLimb)left_size * right_size, signs_differ));
    case OPERATOR_DIVIDE:
        return right_size ? bigint_value(from_double_limb(vm, left_size / right_size, signs_differ)) : EMPTY;
    case OPERATOR_REMAINDER:
        return right_size ? bigint_value(from_double_limb(vm, left_size % right_size, is_negative(left)))
                          : EMPTY;
    case OPERATOR_BIT_AND:
        return from_int128(vm, a & b);
    case OPERATOR_BIT_OR:
        return from_int128(vm, a | b);
    case OPERATOR_BIT_XOR:
        return from_int128(vm, a ^ b);
    case OPERATOR_SHIFT_LEFT:
        return b >= 0 && b <= LIMB_BITS
                   ? bigint_value(from_double_limb(vm, (DoubleLimb)left_size << b, a < 0))
                   : EMPTY;
    case OPERATOR_SHIFT_RIGHT:
        return b >= 0 && b <= LIMB_BITS ? from_int128(vm, a >> b) : EMPTY;
    default:
        return EMPTY;
    }
}

static NOINLINE Value apply_large(Vm *vm, BinaryOperator operation, const BigInt *left, const BigInt *right)
{
    switch (operation) {
    case OPERATOR_ADD:
        return add(vm, magnitude(left), is_negative(left), magnitude(right), is_negative(right));
    case OPERATOR_SUBTRACT:
        return add(vm, magnitude(left), is_negative(left), magnitude(right), !is_negative(right));
    case OPERATOR_MULTIPLY:
        return multiply(vm, left, right);
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        return divide(vm, left, right, operation == OPERATOR_REMAINDER);
    case OPERATOR_POWER:
        return power(vm, left, right);
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR:
        return bitwise(vm, operation, left, right);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT:
        return shift(vm, left, right, operation == OPERATOR_SHIFT_LEFT);
    case OPERATOR_SHIFT_RIGHT_UNSIGNED:
        break;
    }
    return throw_type_error(vm, "BigInts have no unsigned right shift, use >> instead");
}

Value bigint_binary(Vm *vm, BinaryOperator operation, BigInt *left, BigInt *right)
{
    Value result = (left->length | right->length) <= 1 ? apply_small(vm, operation, left, right) : EMPTY;
    return result != EMPTY ? result : apply_large(vm, operation, left, right);
}

Value bigint_negate(Vm *vm, BigInt *bigint)
{
    BigInt *result = allocate(vm, bigint->length);
    meter_move(&vm->meter, result->limbs, bigint->limbs, bigint->length * sizeof(Limb));
    return finish(vm, result, !is_negative(bigint));
}

Value bigint_not(Vm *vm, BigInt *bigint)
{
    return add(vm, magnitude(bigint), !is_negative(bigint), ONE, true);
}

int bigint_compare(Vm *vm, const BigInt *left, const BigInt *right)
{
    spend_fuel(vm, MIN(left->length, right->length));
    int order =
        is_negative(left) != is_negative(right) ? 1 : natural_compare(magnitude(left), magnitude(right));
    return is_negative(left) ? -order : order;
}

int bigint_compare_double(Vm *vm, const BigInt *bigint, double number)
{
    if (isinf(number))
        return number > 0 ? -1 : 1;
    /* Rounding keeps the order, unless it makes the two equal, and then the number is whole. */
    double rounded = bigint_to_double(vm, bigint);
    if (rounded != number)
        return rounded < number ? -1 : 1;
    return bigint_compare(vm, bigint, bigint_from_double(vm, number));
}

uint32_t bigint_hash(Vm *vm, const BigInt *bigint)
{
    Units bytes = { bigint->limbs, bigint->length * (uint32_t)sizeof(Limb), false };
    return hash_units(&vm->meter, bytes) + is_negative(bigint);
}
