#include "unicode/case.h"

/* Mappings are distances, so that a whole alphabet shares one record. */
typedef struct CaseRecord {
    int32_t upper;
    int32_t lower;
    int32_t fold;
    int32_t next_variant;
    /* Indices into case_expansions, or 0 where the mapping is one code point. */
    uint8_t upper_expansion;
    uint8_t lower_expansion;
    bool cased;
    bool ignorable;
} CaseRecord;

typedef uint16_t CaseExpansion[UNICODE_MAX_CASE_EXPANSION];

#include "unicode/case_tables.inc"

static const CaseRecord *record_of(uint32_t code_point)
{
    return &case_records[case_record_index(code_point)];
}

static unsigned write_mapping(uint32_t simple, uint8_t expansion, uint32_t *out)
{
    if (!expansion) {
        *out = simple;
        return 1;
    }
    unsigned length = 0;
    for (; length < UNICODE_MAX_CASE_EXPANSION && case_expansions[expansion][length]; length++)
        out[length] = case_expansions[expansion][length];
    return length;
}

unsigned unicode_to_upper(uint32_t code_point, uint32_t *out)
{
    const CaseRecord *record = record_of(code_point);
    return write_mapping(code_point + record->upper, record->upper_expansion, out);
}

unsigned unicode_to_lower(uint32_t code_point, uint32_t *out)
{
    const CaseRecord *record = record_of(code_point);
    return write_mapping(code_point + record->lower, record->lower_expansion, out);
}

uint32_t unicode_fold(uint32_t code_point)
{
    return code_point + record_of(code_point)->fold;
}

uint32_t unicode_next_case_variant(uint32_t code_point)
{
    return code_point + record_of(code_point)->next_variant;
}

uint32_t unicode_first_with_case_variant(uint32_t code_point)
{
    if (record_of(code_point)->next_variant)
        return code_point;
    size_t run = 0;
    while (run + 1 < COUNT_OF(variant_run_starts) && variant_run_starts[run] < code_point)
        run++;
    return variant_run_starts[run];
}

bool unicode_is_cased(uint32_t code_point)
{
    return record_of(code_point)->cased;
}

bool unicode_is_case_ignorable(uint32_t code_point)
{
    return record_of(code_point)->ignorable;
}
