/* The normalization forms of UAX #15, in time linear in the text. */
#pragma once

#include "base/meter.h"

typedef enum NormalForm {
    NORMAL_FORM_NFC,
    NORMAL_FORM_NFD,
    NORMAL_FORM_NFKC,
    NORMAL_FORM_NFKD,
} NormalForm;

/* Returns `text` itself (the same `data`) if a quick look shows it to be in that form, and otherwise wide
 * units in a new block. A result too long for Units has the length UINT32_MAX and no data. */
Units unicode_normalize(Meter *meter, Units text, NormalForm form);

enum {
    UNICODE_MAX_DECOMPOSITION = 18
};

/* Writes the full decomposition of one code point, which may be itself, and returns its length. */
unsigned unicode_decompose(uint32_t code_point, bool compatibility, uint32_t *out);

uint8_t unicode_combining_class(uint32_t code_point);
