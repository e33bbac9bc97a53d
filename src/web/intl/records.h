/* Locale data is sorted lines of UTF-8, each a key, a space and a value, and is searched where it lies. So it
 * holds no pointers, and costs nothing until it is read. A value's fields are separated by `|`, and absent
 * ones are empty. The scripts in tools/intl/ say what each key holds.
 */
#pragma once

#include "base/base.h"

#define NO_TEXT ((Text){ "", 0 })
#define TEXT_OF_ARRAY(array) ((Text){ array, sizeof(array) - 1 })
/* The arguments for a %.*s. */
#define TEXT_ARGUMENTS(text) (int)MIN((text).length, 200), (text).data

static inline Text text_of(const char *ascii)
{
    return (Text){ ascii, strlen(ascii) };
}

static inline Text text_slice(Text text, size_t start, size_t end)
{
    return (Text){ text.data + start, end - start };
}

static inline Text text_or(Text text, Text otherwise)
{
    return text.length > 0 ? text : otherwise;
}

static inline bool text_is(Text text, const char *ascii)
{
    return texts_equal(text, text_of(ascii));
}

static inline bool text_has(Text text, char character)
{
    return text.length > 0 && memchr(text.data, character, text.length);
}

bool record_starts_with(Text text, Text prefix);
int text_order(Text left, Text right);
/* The value of the digits at the start. */
int text_number(Text text);
/* Removes and returns what comes before the first separator, which goes too, or else everything. */
Text text_take(Text *text, char separator);
/* Splits at the first `mark`. Without one, everything comes before. */
bool text_split(Text text, Text mark, Text *before, Text *after);

Text field_at(Text value, int index);
/* -1 if no field is equal to it. */
int field_index(Text value, Text wanted);

/* A short key, cut off if it is longer than any that exists. */
typedef struct RecordKey {
    size_t length;
    char data[56];
} RecordKey;

RecordKey record_key(const char *prefix, Text rest);
RecordKey numbered_key(const char *prefix, int number);
void key_append(RecordKey *key, Text text);

static inline Text key_text(const RecordKey *key)
{
    return (Text){ key->data, key->length };
}

/* The value, whose `data` is NULL if there is no such record. */
Text records_find(Text records, RecordKey key);
/* The lines whose keys start with a prefix, for text_take(). */
Text records_with_prefix(Text records, Text prefix);

/* What a locale doesn't say, its parent does. */
typedef struct LocaleData {
    uint32_t start, size;
    int16_t parent;
} LocaleData;

const LocaleData *locale_data_at(int index);
const LocaleData *locale_parent(const LocaleData *data);
Text locale_own_records(const LocaleData *data);
Text locale_find(const LocaleData *data, RecordKey key);

static inline Text locale_get(const LocaleData *data, const char *key)
{
    return locale_find(data, record_key(key, NO_TEXT));
}

/* The records that belong to no locale. */
Text shared_records(void);

static inline Text shared_get(const char *prefix, Text rest)
{
    return records_find(shared_records(), record_key(prefix, rest));
}
