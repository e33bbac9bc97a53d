#include "web/intl/records.h"

#include "base/number_text.h"

#include "web/intl/locale_tables.inc"

bool record_starts_with(Text text, Text prefix)
{
    return text.length >= prefix.length && texts_equal(text_slice(text, 0, prefix.length), prefix);
}

int text_order(Text left, Text right)
{
    int order = memcmp(left.data, right.data, MIN(left.length, right.length));
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

int text_number(Text text)
{
    int number = 0;
    for (size_t i = 0; i < MIN(text.length, 9) && text.data[i] >= '0' && text.data[i] <= '9'; i++)
        number = number * 10 + text.data[i] - '0';
    return number;
}

Text text_take(Text *text, char separator)
{
    if (text->length == 0)
        return NO_TEXT;
    const char *found = memchr(text->data, separator, text->length);
    Text taken = text_slice(*text, 0, found ? (size_t)(found - text->data) : text->length);
    *text = text_slice(*text, taken.length + (found != NULL), text->length);
    return taken;
}

bool text_split(Text text, Text mark, Text *before, Text *after)
{
    size_t at = 0;
    while (at < text.length &&
           !(text.data[at] == mark.data[0] && record_starts_with(text_slice(text, at, text.length), mark)))
        at++;
    *before = text_slice(text, 0, at);
    *after = text_slice(text, MIN(at + mark.length, text.length), text.length);
    return at < text.length;
}

Text field_at(Text value, int index)
{
    for (; index > 0; index--)
        text_take(&value, '|');
    return text_take(&value, '|');
}

int field_index(Text value, Text wanted)
{
    for (int index = 0; value.length > 0; index++) {
        if (texts_equal(text_take(&value, '|'), wanted))
            return index;
    }
    return -1;
}

void key_append(RecordKey *key, Text text)
{
    for (size_t i = 0; i < text.length && key->length < sizeof key->data; i++)
        key->data[key->length++] = text.data[i];
}

RecordKey record_key(const char *prefix, Text rest)
{
    RecordKey key = {};
    key_append(&key, text_of(prefix));
    key_append(&key, rest);
    return key;
}

RecordKey numbered_key(const char *prefix, int number)
{
    char digits[NUMBER_TEXT_CAPACITY];
    return record_key(prefix, (Text){ digits, integer_to_text(number, digits) });
}

/* Whether a line's key comes before this one. The space that ends a key is below all that a key can hold. */
static bool precedes(const char *line, Text key)
{
    for (size_t i = 0; i < key.length; i++) {
        if (line[i] == ' ' || line[i] != key.data[i])
            return line[i] == ' ' || (uint8_t)line[i] < (uint8_t)key.data[i];
    }
    return false;
}

/* The lines from the first that doesn't precede the key. */
static Text seek(Text records, Text key)
{
    size_t low = 0, high = records.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const char *newline = memchr(records.data + middle, '\n', high - middle);
        size_t next = (size_t)(newline - records.data) + 1;
        size_t line = next < high ? next : low;
        if (precedes(records.data + line, key))
            low = (size_t)((const char *)memchr(records.data + line, '\n', high - line) - records.data) + 1;
        else
            high = line;
    }
    return text_slice(records, low, records.length);
}

Text records_find(Text records, RecordKey key)
{
    Text rest = seek(records, key_text(&key));
    Text line = text_take(&rest, '\n');
    return line.length > 0 && texts_equal(text_take(&line, ' '), key_text(&key)) ? line : (Text){};
}

Text records_with_prefix(Text records, Text prefix)
{
    Text first = seek(records, prefix), rest = first;
    while (rest.length > 0 && record_starts_with(rest, prefix))
        text_take(&rest, '\n');
    return text_slice(first, 0, first.length - rest.length);
}

const LocaleData *locale_data_at(int index)
{
    return &locale_rows[index];
}

const LocaleData *locale_parent(const LocaleData *data)
{
    return data->parent < 0 ? NULL : &locale_rows[data->parent];
}

Text locale_own_records(const LocaleData *data)
{
    return (Text){ locale_text + data->start, data->size };
}

Text locale_find(const LocaleData *data, RecordKey key)
{
    for (; data; data = locale_parent(data)) {
        Text value = records_find(locale_own_records(data), key);
        if (value.data)
            return value;
    }
    return NO_TEXT;
}

Text shared_records(void)
{
    return TEXT_OF_ARRAY(shared_text);
}
