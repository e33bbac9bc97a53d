/* A number on its way to text: its decimal digits, how they are rounded, and its plural form. */
#pragma once

#include "base/decimal.h"
#include "web/intl/service.h"

/* It may point into itself, so it is never copied. */
typedef struct Amount {
    Decimal decimal;
    bool negative, is_nan, is_infinite;
    /* Rounding sets these. What is shown is the decimal × 10^exponent. */
    int fraction_digits, exponent;
    char storage[24];
} Amount;

void amount_from_double(Amount *amount, double number);
/* ToIntlMathematicalValue, which keeps every digit of a BigInt or a string. */
CHECKED bool amount_from_value(Vm *vm, Amount *amount, Value value);

/* The two arguments of a method that takes a range. */
CHECKED bool amounts_from_range(Vm *vm, Amount *start, Amount *end, Args args);

static inline bool amount_is_finite(const Amount *amount)
{
    return !amount->is_nan && !amount->is_infinite;
}

typedef enum Notation {
    NOTATION_STANDARD,
    NOTATION_SCIENTIFIC,
    NOTATION_ENGINEERING,
    NOTATION_COMPACT
} Notation;
#define NOTATIONS "standard|scientific|engineering|compact"
#define COMPACT_DISPLAYS "long|short"

typedef enum RoundingType {
    ROUND_TO_FRACTION,
    ROUND_TO_MORE,
    ROUND_TO_LESS,
    ROUND_TO_SIGNIFICANT
} RoundingType;

typedef struct Rounding {
    Notation notation;
    const char *compact_key; /* how the keys of the locale's compact patterns start */
    int least_integer, least_fraction, most_fraction, least_significant, most_significant;
    int increment, mode;
    RoundingType type;
    bool strips_zeros;
} Rounding;

/* SetNumberFormatDigitOptions, once `notation` is set. */
void rounding_read(Options *options, Rounding *rounding, int least_fraction, int most_fraction);
/* resolvedOptions() has other members between these two groups. */
void rounding_report_digits(Vm *vm, Object *report, const Rounding *rounding);
void rounding_report_modes(Vm *vm, Object *report, const Rounding *rounding);

/* Scales and rounds. Returns the compact patterns that apply, by plural form, if any do. */
Text amount_round(Vm *vm, Amount *amount, const Rounding *rounding, const LocaleData *locale);

typedef enum Plural {
    PLURAL_OTHER,
    PLURAL_ONE,
    PLURAL_FEW,
    PLURAL_MANY,
    PLURAL_TWO,
    PLURAL_ZERO,
    PLURAL_COUNT
} Plural;
#define PLURALS "other|one|few|many|two|zero"

/* The form that a locale's rules give a rounded amount, as shown with this exponent. */
Plural plural_of(Text rules, const Amount *amount, int exponent);
Plural plural_of_range(const LocaleData *locale, Plural start, Plural end);

/* From a record that has a field for each form. */
static inline Text plural_field(Text forms, Plural plural)
{
    return text_or(field_at(forms, plural), field_at(forms, PLURAL_OTHER));
}
