/* Intl.Collator. */
#include "web/intl/collation.h"
#include "web/intl/tag.h"

#define USAGES "sort|search"
#define SENSITIVITIES "base|accent|case|variant"
#define CASE_ORDERS "upper|lower|false"

static int choose_tailoring(Options *options, Collator *self, Text option)
{
    Locale *locale = &self->service.locale;
    const Text types[] = { option, tag_keyword(locale->requested, "co") };
    self->type = TEXT("default");
    for (size_t i = 0; i < COUNT_OF(types) && !self->is_for_search && !options->failed; i++) {
        bool is_named = types[i].length > 0 && !text_is(types[i], "standard") && !text_is(types[i], "search");
        int tailoring = is_named ? tailoring_find(locale->tag, types[i]) : TAILORING_UNKNOWN;
        if (tailoring == TAILORING_LACKING)
            options_fail(options, throw_range_error(options->vm,
                                                    "Unsupported collation: %.*s. Beside each locale's own, "
                                                    "the collations are phonebk, pinyin, stroke and trad",
                                                    TEXT_ARGUMENTS(types[i])));
        if (tailoring >= 0) {
            self->type = types[i];
            locale_report_keyword(options->vm, locale, "co", self->type);
            return tailoring;
        }
    }
    int usual = MAX(tailoring_find(locale->tag, self->is_for_search ? TEXT("search") : TEXT("standard")),
                    TAILORING_ROOT);
    /* Chinese has no default but one of its named orders. */
    if (!self->is_for_search && text_is(locale_language(locale), "zh"))
        self->type = usual == tailoring_find(locale->tag, TEXT("pinyin")) ? TEXT("pinyin") : TEXT("stroke");
    return usual;
}

static bool initialize(Vm *vm, void *service, Value value)
{
    Collator *self = service;
    Locale *locale = &self->service.locale;
    Ordering *ordering = &self->ordering;
    if (!text_is(locale_language(locale), "zh"))
        locale_report_language(locale, "ar-SA|de-AT|en-US|fr-CA|id-ID");
    Options options = options_coerced(vm, value, "Intl.Collator");
    self->is_for_search = option_choice(&options, "usage", USAGES, 0);
    option_matcher(&options);
    Text type = option_keyword(&options, "collation");
    Text numeric = tag_keyword(locale->requested, "kn");
    ordering->numeric = option_boolean(&options, "numeric", numeric.data && numeric.length == 0);
    int case_first = option_choice(&options, "caseFirst", CASE_ORDERS,
                                   field_index(TEXT(CASE_ORDERS), tag_keyword(locale->requested, "kf")));

    ordering->collation = collation_get(vm, choose_tailoring(&options, self, type));
    ordering->case_first =
        case_first == OPTION_ABSENT ? collation_case_first(ordering->collation) : (CaseFirst)case_first;
    locale_report_keyword(vm, locale, "kf", field_at(TEXT(CASE_ORDERS), ordering->case_first));
    locale_report_keyword(vm, locale, "kn", ordering->numeric ? TEXT("true") : TEXT("false"));
    ordering->sensitivity =
        (Sensitivity)option_choice(&options, "sensitivity", SENSITIVITIES, SENSITIVITY_VARIANT);
    ordering->ignores_punctuation = option_boolean(&options, "ignorePunctuation", false);
    return !options.failed;
}

const ServiceClass collator_class = {
    { .name = "Intl.Collator" }, WEB(COLLATOR_PROTOTYPE), sizeof(Collator), initialize
};

static Value collator_call(Vm *vm, Args args)
{
    return object_or_thrown(service_new(vm, &collator_class, UNDEFINED, arg(args, 0), arg(args, 1)));
}

static Value collator_construct(Vm *vm, Args args)
{
    return object_or_thrown(service_new(vm, &collator_class, new_target(args), arg(args, 0), arg(args, 1)));
}

static Value bound_compare(Vm *vm, Args args)
{
    const Collator *self = bound_service(args);
    String *left = to_string(vm, arg(args, 0));
    String *right = left ? to_string(vm, arg(args, 1)) : NULL;
    return right ? int_value(collate(vm, &self->ordering, string_units(left), string_units(right))) : THROWN;
}

static Value collator_get_compare(Vm *vm, Args args)
{
    return bound_method(vm, this_service(vm, args, &collator_class, "compare"), bound_compare, 2);
}

static Value collator_resolved_options(Vm *vm, Args args)
{
    Collator *self = this_service(vm, args, &collator_class, "resolvedOptions");
    if (!self)
        return THROWN;
    Object *report = report_new(vm, &self->service);
    report_choice(vm, report, "usage", USAGES, self->is_for_search);
    report_choice(vm, report, "sensitivity", SENSITIVITIES, self->ordering.sensitivity);
    report_value(vm, report, "ignorePunctuation", boolean_value(self->ordering.ignores_punctuation));
    report_text(vm, report, "collation", self->type);
    report_value(vm, report, "numeric", boolean_value(self->ordering.numeric));
    report_choice(vm, report, "caseFirst", CASE_ORDERS, self->ordering.case_first);
    return object_value(report);
}

static const BuiltinProperty collator_methods[] = {
    OBJECT_PROPERTY("constructor", WEB(COLLATOR), PROPERTY_HIDDEN),
    METHOD("resolvedOptions", collator_resolved_options, 0),
    GETTER("compare", collator_get_compare),
    TO_STRING_TAG("Intl.Collator"),
};

DEFINE_SERVICE(collator, COLLATOR, "Collator", collator_call, collator_construct, collator_methods);
