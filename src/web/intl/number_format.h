/* Intl.NumberFormat. number_format.c reads its options, and number_writer.c writes by them. */
#pragma once

#include "web/intl/amount.h"
#include "web/intl/parts.h"

typedef enum NumberStyle {
    STYLE_DECIMAL,
    STYLE_PERCENT,
    STYLE_CURRENCY,
    STYLE_UNIT
} NumberStyle;
typedef enum CurrencyDisplay {
    CURRENCY_SYMBOL,
    CURRENCY_NARROW_SYMBOL,
    CURRENCY_CODE,
    CURRENCY_NAME
} CurrencyDisplay;
typedef enum SignDisplay {
    SIGN_AUTO,
    SIGN_NEVER,
    SIGN_ALWAYS,
    SIGN_EXCEPT_ZERO,
    SIGN_NEGATIVE
} SignDisplay;
typedef enum Grouping {
    GROUPING_AUTO,
    GROUPING_ALWAYS,
    GROUPING_MIN2,
    GROUPING_NEVER
} Grouping;

typedef struct NumberFormat {
    Service service;
    Numerals numerals;
    NumberStyle style;
    Text currency, unit;
    CurrencyDisplay currency_display;
    bool is_accounting;
    Width unit_display, compact_display;
    Grouping grouping;
    SignDisplay sign_display;
    Rounding rounding;

    /* From the locale, by number_format_prepare(). */
    Text pattern, decimal_mark, group_mark, currency_symbol;
    int first_group, later_groups, least_grouped; /* in digits */
    Text plural_rules;
    Text names;         /* by plural form: a unit's patterns, or a currency's names */
    Text name_patterns; /* by plural form: where a currency's name goes. Or else, for a compound unit, one
                           pattern. */
} NumberFormat;

extern const ServiceClass number_format_class;

void number_format_prepare(Vm *vm, NumberFormat *format);
/* Both round their amounts in place. */
void write_number(Parts *parts, const NumberFormat *format, Amount *amount);
void write_number_range(Parts *parts, const NumberFormat *format, Amount *start, Amount *end);

Value format_number(Vm *vm, const NumberFormat *format, Value value, Output output);
