/* CLDR's plural rules, read as they are stored, and Intl.PluralRules.
 *
 * A rule is alternatives joined by `;`, each of them relations joined by `&`, such as `i%100!12-14,21`.
 */
#include <math.h>

#include "web/intl/amount.h"

enum {
    OPERAND_DIGITS = 8,
    OPERAND_LIMIT = 100000000
};

/* The integer that these digits spell. A long one is cut to a number that is as large, to any rule, and has
 * the same remainders. */
static int operand_of(const Decimal *decimal, int start, int end)
{
    int value = 0;
    for (int i = MAX(start, end - OPERAND_DIGITS); i < end; i++)
        value = value * 10 + decimal_digit(decimal, i) - '0';
    return value + (decimal->count > 0 && end - MAX(start, 0) > OPERAND_DIGITS ? OPERAND_LIMIT : 0);
}

static bool is_among(int value, Text ranges)
{
    while (ranges.length > 0) {
        Text range = text_take(&ranges, ',');
        Text lowest = text_take(&range, '-');
        if (value >= text_number(lowest) && value <= text_number(text_or(range, lowest)))
            return true;
    }
    return false;
}

static bool holds(Text relation, const Amount *amount, int exponent)
{
    const Decimal *decimal = &amount->decimal;
    int point = decimal->point + exponent;
    int shown = MAX(amount->fraction_digits - exponent, 0);
    int needed = decimal->count > 0 ? MAX(decimal->count - point, 0) : 0;
    char name = relation.data[0];
    int value = name == 'v'   ? shown
                : name == 'w' ? needed
                : name == 'e' ? exponent
                : name == 'f' ? operand_of(decimal, point, point + shown)
                : name == 't' ? operand_of(decimal, point, point + needed)
                              : operand_of(decimal, 0, point);
    if (relation.data[1] == '%')
        value %= text_number(text_slice(relation, 2, relation.length));
    bool negated = text_has(relation, '!');
    text_take(&relation, negated ? '!' : '=');
    return (!(name == 'n' && needed > 0) && is_among(value, relation)) != negated;
}

Plural plural_of(Text rules, const Amount *amount, int exponent)
{
    for (Plural plural = PLURAL_OTHER; rules.length > 0 && amount_is_finite(amount); plural++) {
        for (Text alternatives = text_take(&rules, '|'); alternatives.length > 0;) {
            bool all = true;
            for (Text relations = text_take(&alternatives, ';'); all && relations.length > 0;)
                all = holds(text_take(&relations, '&'), amount, exponent);
            if (all)
                return plural;
        }
    }
    return PLURAL_OTHER;
}

Plural plural_of_range(const LocaleData *locale, Plural start, Plural end)
{
    return (Plural)(locale_get(locale, "Pr").data[start * PLURAL_COUNT + end] - '0');
}

/* ---- Intl.PluralRules ---- */

#define TYPES "cardinal|ordinal"

typedef struct PluralRules {
    Service service;
    bool is_ordinal;
    Width compact_display;
    Rounding rounding;
    Text rules;
} PluralRules;

static bool initialize(Vm *vm, void *service, Value value)
{
    PluralRules *self = service;
    Options options = options_coerced(vm, value, "Intl.PluralRules");
    option_matcher(&options);
    self->is_ordinal = option_choice(&options, "type", TYPES, 0);
    self->rounding.notation = (Notation)option_choice(&options, "notation", NOTATIONS, NOTATION_STANDARD);
    self->compact_display = (Width)option_choice(&options, "compactDisplay", COMPACT_DISPLAYS, WIDTH_SHORT);
    self->rounding.compact_key = self->compact_display == WIDTH_LONG ? "kl" : "ks";
    rounding_read(&options, &self->rounding, 0, 3);
    self->rules = locale_get(self->service.locale.data, self->is_ordinal ? "Po" : "Pc");
    locale_report_language(&self->service.locale, "pt-PT");
    return !options.failed;
}

static const ServiceClass plural_rules_class = {
    { .name = "Intl.PluralRules" }, WEB(PLURAL_RULES_PROTOTYPE), sizeof(PluralRules), initialize
};

static Value plural_rules_construct(Vm *vm, Args args)
{
    return object_or_thrown(
        service_new(vm, &plural_rules_class, new_target(args), arg(args, 0), arg(args, 1)));
}

static Plural select_form(Vm *vm, const PluralRules *self, Amount *amount)
{
    spend_fuel(vm, 300);
    amount_round(vm, amount, &self->rounding, self->service.locale.data);
    return plural_of(self->rules, amount, amount->exponent);
}

static Value plural_name(Vm *vm, Plural plural)
{
    return record_text_value(vm, field_at(TEXT(PLURALS), plural));
}

static Value plural_rules_select(Vm *vm, Args args)
{
    PluralRules *self = this_service(vm, args, &plural_rules_class, "select");
    Amount amount;
    if (!self || !amount_from_value(vm, &amount, arg(args, 0)))
        return THROWN;
    return plural_name(vm, select_form(vm, self, &amount));
}

static Value plural_rules_select_range(Vm *vm, Args args)
{
    PluralRules *self = this_service(vm, args, &plural_rules_class, "selectRange");
    Amount start, end;
    if (!self || !amounts_from_range(vm, &start, &end, args))
        return THROWN;
    Plural first = select_form(vm, self, &start), last = select_form(vm, self, &end);
    return plural_name(vm, plural_of_range(self->service.locale.data, first, last));
}

static Value plural_rules_resolved_options(Vm *vm, Args args)
{
    PluralRules *self = this_service(vm, args, &plural_rules_class, "resolvedOptions");
    if (!self)
        return THROWN;
    Object *report = report_new(vm, &self->service);
    report_choice(vm, report, "type", TYPES, self->is_ordinal);
    report_choice(vm, report, "notation", NOTATIONS, self->rounding.notation);
    if (self->rounding.notation == NOTATION_COMPACT)
        report_choice(vm, report, "compactDisplay", COMPACT_DISPLAYS, self->compact_display);
    rounding_report_digits(vm, report, &self->rounding);

    static const Plural order[] = {
        PLURAL_ZERO, PLURAL_ONE, PLURAL_TWO, PLURAL_FEW, PLURAL_MANY, PLURAL_OTHER
    };
    Array *categories = array_new(vm, PLURAL_COUNT);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] == PLURAL_OTHER || field_at(self->rules, order[i]).length > 0)
            array_push(vm, categories, plural_name(vm, order[i]));
    }
    report_value(vm, report, "pluralCategories", object_value(categories));
    rounding_report_modes(vm, report, &self->rounding);
    return object_value(report);
}

static const BuiltinProperty plural_rules_methods[] = {
    OBJECT_PROPERTY("constructor", WEB(PLURAL_RULES), PROPERTY_HIDDEN),
    METHOD("resolvedOptions", plural_rules_resolved_options, 0),
    METHOD("select", plural_rules_select, 1),
    METHOD("selectRange", plural_rules_select_range, 2),
    TO_STRING_TAG("Intl.PluralRules"),
};

DEFINE_SERVICE(plural_rules, PLURAL_RULES, "PluralRules", NULL, plural_rules_construct, plural_rules_methods);
