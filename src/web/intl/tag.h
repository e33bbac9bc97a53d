/* Language tags: Unicode BCP 47 locale identifiers (UTS #35). */
#pragma once

#include "base/meter.h"
#include "web/intl/records.h"

enum {
    MAX_TAG_LENGTH = 512
};

/* The canonical form, in a new block, or NO_TEXT if the tag is not well-formed. */
Text tag_canonicalize(Meter *meter, Text tag);

/* Whether a text has the form of a keyword's value, such as "islamic-civil". */
bool is_keyword_value(Text text);

/* These take a canonical tag. The first gives it without its extensions. */
Text tag_base(Text tag);
/* The value of a key in the -u- extension. Its `data` is NULL if the key is absent. */
Text tag_keyword(Text tag, const char *key);
