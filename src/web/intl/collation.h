/* The Unicode Collation Algorithm (UTS #10), over CLDR's root order and its locales' tailorings. */
#pragma once

#include "web/intl/service.h"

typedef enum Sensitivity {
    SENSITIVITY_BASE,
    SENSITIVITY_ACCENT,
    SENSITIVITY_CASE,
    SENSITIVITY_VARIANT
} Sensitivity;
typedef enum CaseFirst {
    UPPER_FIRST,
    LOWER_FIRST,
    NEITHER_FIRST
} CaseFirst;

typedef struct Collation Collation;

typedef struct Ordering {
    Collation *collation;
    Sensitivity sensitivity;
    CaseFirst case_first;
    bool numeric, ignores_punctuation;
} Ordering;

enum {
    TAILORING_UNKNOWN = -1,
    TAILORING_LACKING = -2,
    TAILORING_ROOT = 0
};

/* `type` is "standard", "search", or a value of the -u-co keyword. */
int tailoring_find(Text tag, Text type);
/* The run's one for a tailoring. */
Collation *collation_get(Vm *vm, int tailoring);
CaseFirst collation_case_first(const Collation *collation);

/* -1, 0 or 1. */
int collate(Vm *vm, const Ordering *ordering, Units left, Units right);

/* Intl.Collator. */
typedef struct Collator {
    Service service;
    Ordering ordering;
    bool is_for_search;
    Text type;
} Collator;

extern const ServiceClass collator_class;
