/* Math. The transcendental functions are the C library's. */
#include <math.h>

#include "base/decimal.h"
#include "base/limbs.h"
#include "runtime/runtime.h"
#include "runtime/typed_array.h"

/* ---- Rounding ---- */

/* Without SSE4.1 the C library's rounding is a call, so what fits an integer goes through one. */
static inline double round_toward_zero(double number)
{
    return fabs(number) < 0x1p52 ? copysign((double)(int64_t)number, number) : number;
}

static inline double round_down(double number)
{
    double whole = round_toward_zero(number);
    return whole > number ? whole - 1 : whole;
}

static inline double round_up_to_whole(double number)
{
    return -round_down(-number);
}

static inline double round_half_up(double number)
{
    double below = round_down(number);
    return copysign(below + (number - below >= 0.5), number);
}

static inline double round_to_float(double number)
{
    return (float)number;
}

static double round_to_half_float(double number)
{
    return float16_to_double(float16_from_double(number));
}

static inline double sign_of(double number)
{
    return number > 0 ? 1 : number < 0 ? -1 : number;
}

/* The C library's may be an ulp off even for a perfect cube. One step of Newton's method mends that. */
static double cube_root(double number)
{
    double root = cbrt(number);
    if (!(fabs(number) > 1e-290 && fabs(number) < 1e290))
        return root;
    double square = root * root;
    double residue = fma(square, root, -number) + fma(root, root, -square) * root;
    return root - residue / (3 * square);
}

#define DEFINE_UNARY(name, function)                                                           \
    static Value math_##name(Vm *vm, Args args)                                                \
    {                                                                                          \
        double number;                                                                         \
        return to_number(vm, arg(args, 0), &number) ? number_value(function(number)) : THROWN; \
    }

#define DEFINE_ROUNDING(name, function)                                                        \
    static Value math_##name(Vm *vm, Args args)                                                \
    {                                                                                          \
        double number;                                                                         \
        if (is_int(arg(args, 0)))                                                              \
            return args.values[0];                                                             \
        return to_number(vm, arg(args, 0), &number) ? number_value(function(number)) : THROWN; \
    }

DEFINE_ROUNDING(ceil, round_up_to_whole)
DEFINE_ROUNDING(floor, round_down)
DEFINE_ROUNDING(round, round_half_up)
DEFINE_ROUNDING(trunc, round_toward_zero)
DEFINE_UNARY(acos, acos)
DEFINE_UNARY(acosh, acosh)
DEFINE_UNARY(asin, asin)
DEFINE_UNARY(asinh, asinh)
DEFINE_UNARY(atan, atan)
DEFINE_UNARY(atanh, atanh)
DEFINE_UNARY(cbrt, cube_root)
DEFINE_UNARY(cos, cos)
DEFINE_UNARY(cosh, cosh)
DEFINE_UNARY(exp, exp)
DEFINE_UNARY(expm1, expm1)
DEFINE_UNARY(f16round, round_to_half_float)
DEFINE_UNARY(fround, round_to_float)
DEFINE_UNARY(log, log)
DEFINE_UNARY(log10, log10)
DEFINE_UNARY(log1p, log1p)
DEFINE_UNARY(log2, log2)
DEFINE_UNARY(sign, sign_of)
DEFINE_UNARY(sin, sin)
DEFINE_UNARY(sinh, sinh)
DEFINE_UNARY(sqrt, sqrt)
DEFINE_UNARY(tan, tan)
DEFINE_UNARY(tanh, tanh)

static Value math_abs(Vm *vm, Args args)
{
    if (is_int(arg(args, 0))) {
        int64_t integer = as_int(args.values[0]);
        return integer_value(integer < 0 ? -integer : integer);
    }
    double number;
    return to_number(vm, arg(args, 0), &number) ? number_value(fabs(number)) : THROWN;
}

static Value math_clz32(Vm *vm, Args args)
{
    uint32_t integer;
    return to_uint32(vm, arg(args, 0), &integer) ? int_value(integer ? __builtin_clz(integer) : 32) : THROWN;
}

/* ---- Functions of several numbers ---- */

static ALWAYS_INLINE Value apply_binary(Vm *vm, Args args, double (*function)(double, double))
{
    double first, second;
    if (!to_number(vm, arg(args, 0), &first) || !to_number(vm, arg(args, 1), &second))
        return THROWN;
    return number_value(function(first, second));
}

static Value math_atan2(Vm *vm, Args args)
{
    return apply_binary(vm, args, atan2);
}

static Value math_pow(Vm *vm, Args args)
{
    return apply_binary(vm, args, number_power);
}

static Value math_imul(Vm *vm, Args args)
{
    Value first = arg(args, 0), second = arg(args, 1);
    uint32_t left = (uint32_t)as_int(first), right = (uint32_t)as_int(second);
    if ((!is_int(first) && !to_uint32(vm, first, &left)) ||
        (!is_int(second) && !to_uint32(vm, second, &right)))
        return THROWN;
    return int_value((int32_t)(left * right));
}

static ALWAYS_INLINE Value fold_numbers(Vm *vm, Args args, double result, double (*combine)(double, double))
{
    for (uint32_t i = 0; i < args.count; i++) {
        spend_fuel(vm, FUEL_PER_STEP);
        double number;
        if (!to_number(vm, args.values[i], &number))
            return THROWN;
        result = combine(result, number);
    }
    return number_value(result);
}

static inline double larger(double best, double number)
{
    return number > best || isnan(number) || (number == best && signbit(best)) ? number : best;
}

static inline double smaller(double best, double number)
{
    return -larger(-best, -number);
}

static inline bool are_two_ints(Args args)
{
    return args.count == 2 && is_int(args.values[0] & args.values[1]);
}

static Value math_max(Vm *vm, Args args)
{
    if (are_two_ints(args))
        return int_value(MAX(as_int(args.values[0]), as_int(args.values[1])));
    return fold_numbers(vm, args, -INFINITY, larger);
}

static Value math_min(Vm *vm, Args args)
{
    if (are_two_ints(args))
        return int_value(MIN(as_int(args.values[0]), as_int(args.values[1])));
    return fold_numbers(vm, args, INFINITY, smaller);
}

/* Scales by the largest, so that no square overflows, and sums with Kahan's compensation. */
static Value math_hypot(Vm *vm, Args args)
{
    double largest = 0;
    bool any_nan = false;
    for (uint32_t i = 0; i < args.count; i++) {
        spend_fuel(vm, FUEL_PER_STEP);
        double number;
        if (!to_number(vm, args.values[i], &number))
            return THROWN;
        args.values[i] = number_value(number);
        any_nan |= isnan(number);
        largest = fabs(number) > largest ? fabs(number) : largest;
    }
    if (isinf(largest) || any_nan || largest == 0)
        return any_nan && !isinf(largest) ? NAN_VALUE : number_value(largest);
    double sum = 0, lost = 0;
    for (uint32_t i = 0; i < args.count; i++) {
        spend_fuel(vm, FUEL_PER_STEP);
        double ratio = as_number(args.values[i]) / largest;
        double term = ratio * ratio - lost;
        double next = sum + term;
        lost = next - sum - term;
        sum = next;
    }
    return number_value(sqrt(sum) * largest);
}

/* ---- Math.sumPrecise ---- */

/* Fixed-point numbers in units of the least double, wide enough for 2^64 of the greatest. */
enum {
    SUM_LIMBS = 35
};

typedef struct ExactSum {
    Limb by_sign[2][SUM_LIMBS];
    double not_finite;
    bool any_but_negative_zero;
} ExactSum;

static void sum_add(ExactSum *sum, double number)
{
    sum->any_but_negative_zero |= number != 0 || !signbit(number);
    if (!isfinite(number)) {
        sum->not_finite += number;
        return;
    }
    Binary binary = binary_of(number);
    size_t shift = (size_t)(binary.exponent - DOUBLE_LOWEST_EXPONENT);
    Limb term[2];
    term[1] = limbs_shift_left(term, &binary.significand, 1, shift % LIMB_BITS);
    Limb *total = sum->by_sign[number < 0] + shift / LIMB_BITS;
    limbs_add(total, total, SUM_LIMBS - shift / LIMB_BITS, term, 2);
}

static double sum_round(ExactSum *sum)
{
    if (sum->not_finite != 0)
        return sum->not_finite;
    bool negative = limbs_compare(sum->by_sign[0], sum->by_sign[1], SUM_LIMBS) < 0;
    Limb *total = sum->by_sign[negative];
    limbs_subtract(total, total, SUM_LIMBS, sum->by_sign[!negative], SUM_LIMBS);
    double size = limbs_to_double(total, limbs_trim(total, SUM_LIMBS), DOUBLE_LOWEST_EXPONENT);
    return negative || !sum->any_but_negative_zero ? -size : size;
}

static Value math_sum_precise(Vm *vm, Args args)
{
    Iterator iterator;
    if (!iterator_open(vm, &iterator, arg(args, 0)))
        return THROWN;
    ExactSum sum = {};
    for (Value value; (value = iterator_step(vm, &iterator)) != EMPTY;) {
        if (is_thrown(value))
            return THROWN;
        if (!is_number(value)) {
            throw_type_error(vm, "Math.sumPrecise: %s is not a number", describe_value(vm, value));
            return iterator_abandon(vm, &iterator);
        }
        sum_add(&sum, as_number(value));
    }
    return number_value(sum_round(&sum));
}

/* ---- Math.random ---- */

static uint64_t scramble(uint64_t word)
{
    for (int round = 0; round < 3; round++)
        word = (word ^ word >> 32) * 0x9E3779B97F4A7C15U + 1;
    return word ^ word >> 32;
}

/* A script can work the state out from a few results. It holds half of the seed's bits, so 128 stay unknown,
 * and `crypto`, which draws on the same seed, stays unpredictable. */
static COLD void seed_random(Vm *vm)
{
    uint64_t seed[4];
    vm->host->random_seed(vm, (uint8_t *)seed);
    uint64_t first = scramble(seed[0] ^ scramble(seed[1]));
    vm->random_state[1] = scramble(first ^ seed[2] ^ scramble(seed[3]));
    vm->random_state[0] = scramble(first + vm->random_state[1]) | 1;
}

static inline uint64_t rotate_left(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

/* Blackman and Vigna's xoroshiro128+. */
static Value math_random(Vm *vm, UNUSED Args args)
{
    uint64_t *state = vm->random_state;
    if (unlikely((state[0] | state[1]) == 0))
        seed_random(vm);
    uint64_t result = state[0] + state[1];
    uint64_t mixed = state[0] ^ state[1];
    state[0] = rotate_left(state[0], 24) ^ mixed ^ mixed << 16;
    state[1] = rotate_left(mixed, 37);
    return double_value((double)(int64_t)(result >> 11) * 0x1p-53);
}

#define FUNCTION(name, arity) METHOD(#name, math_##name, arity)

static const BuiltinProperty math_properties[] = {
    FUNCTION(abs, 1),
    FUNCTION(acos, 1),
    FUNCTION(acosh, 1),
    FUNCTION(asin, 1),
    FUNCTION(asinh, 1),
    FUNCTION(atan, 1),
    FUNCTION(atanh, 1),
    FUNCTION(atan2, 2),
    FUNCTION(ceil, 1),
    FUNCTION(cbrt, 1),
    FUNCTION(expm1, 1),
    FUNCTION(clz32, 1),
    FUNCTION(cos, 1),
    FUNCTION(cosh, 1),
    FUNCTION(exp, 1),
    FUNCTION(floor, 1),
    FUNCTION(fround, 1),
    FUNCTION(f16round, 1),
    FUNCTION(hypot, 2),
    FUNCTION(imul, 2),
    FUNCTION(log, 1),
    FUNCTION(log1p, 1),
    FUNCTION(log2, 1),
    FUNCTION(log10, 1),
    FUNCTION(max, 2),
    FUNCTION(min, 2),
    FUNCTION(pow, 2),
    FUNCTION(random, 0),
    FUNCTION(round, 1),
    FUNCTION(sign, 1),
    FUNCTION(sin, 1),
    FUNCTION(sinh, 1),
    FUNCTION(sqrt, 1),
    FUNCTION(tan, 1),
    FUNCTION(tanh, 1),
    FUNCTION(trunc, 1),
    METHOD("sumPrecise", math_sum_precise, 1),
    NUMBER_CONSTANT("E", M_E),
    NUMBER_CONSTANT("LN10", M_LN10),
    NUMBER_CONSTANT("LN2", M_LN2),
    NUMBER_CONSTANT("LOG10E", M_LOG10E),
    NUMBER_CONSTANT("LOG2E", M_LOG2E),
    NUMBER_CONSTANT("PI", M_PI),
    NUMBER_CONSTANT("SQRT1_2", M_SQRT1_2),
    NUMBER_CONSTANT("SQRT2", M_SQRT2),
    TO_STRING_TAG("Math"),
};

const BuiltinObject math_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(math_properties),
};
