/* Date patterns, such as "MMM d, y", and skeletons, such as "yMMMd", which name fields but not their layout.
 */
#pragma once

#include "web/intl/service.h"

typedef enum DateField {
    FIELD_ERA,
    FIELD_YEAR,
    FIELD_MONTH,
    FIELD_WEEKDAY,
    FIELD_DAY,
    FIELD_PERIOD,
    FIELD_HOUR,
    FIELD_MINUTE,
    FIELD_SECOND,
    FIELD_FRACTION,
    FIELD_ZONE,
    DATE_FIELD_COUNT,
} DateField;

enum {
    DATE_FIELDS = (1 << FIELD_PERIOD) - 1,
    TIME_FIELDS = (1 << DATE_FIELD_COUNT) - 1 - DATE_FIELDS
};

/* A field, as a run of one letter, or else text. */
typedef struct PatternToken {
    char letter; /* 0 for text */
    DateField field;
    Text source; /* with any quotes */
} PatternToken;

/* `*pattern` is not empty. */
PatternToken pattern_next(Text *pattern);
/* What a token of text stands for. */
Text token_text(PatternToken token);
void append_field(Buffer *pattern, char letter, size_t length);

typedef struct Skeleton {
    char letters[DATE_FIELD_COUNT]; /* 0 where a field is absent */
    uint8_t lengths[DATE_FIELD_COUNT];
} Skeleton;

Skeleton skeleton_of(Text pattern);
/* A bit for each field. */
unsigned skeleton_fields(const Skeleton *skeleton);

static inline void skeleton_set(Skeleton *skeleton, DateField field, char letter, int length)
{
    skeleton->letters[field] = letter;
    skeleton->lengths[field] = (uint8_t)length;
}

static inline bool is_twelve_hour(char letter)
{
    return letter == 'h' || letter == 'K';
}

/* The locale's pattern for a skeleton. The hour has as many digits as the locale likes, unless `exact_hour`.
 */
Text best_pattern(Vm *vm, const Locale *locale, Skeleton wanted, bool exact_hour);
Text with_hour_letter(Vm *vm, Text pattern, char letter);
/* Replaces {0} and {1}. */
Text fill_pattern(Vm *vm, Text frame, Text zero, Text one);
