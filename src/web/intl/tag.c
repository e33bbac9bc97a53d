#include "web/intl/tag.h"

#include "base/buffer.h"

enum {
    MAX_PIECES = 40,
    LETTERS = 1,
    DIGITS = 2
};

/* A subtag, or an extension, a keyword or a field: several, the first of which is their key. */
typedef struct Pieces {
    int count;
    Text items[MAX_PIECES];
} Pieces;

typedef struct LanguageId {
    Text language, script, region;
    Pieces variants;
} LanguageId;

static bool is_made_of(Text subtag, int kinds, size_t shortest, size_t longest)
{
    if (subtag.length < shortest || subtag.length > longest)
        return false;
    for (size_t i = 0; i < subtag.length; i++) {
        bool is_letter = (unsigned)((subtag.data[i] | 0x20) - 'a') < 26,
             is_digit = (unsigned)(subtag.data[i] - '0') < 10;
        if (!(kinds & (is_letter * LETTERS | is_digit * DIGITS)))
            return false;
    }
    return true;
}

static bool are_subtags(Text text, size_t shortest)
{
    if (text.length == 0 || text.length > MAX_TAG_LENGTH || text.data[text.length - 1] == '-')
        return false;
    while (text.length > 0) {
        if (!is_made_of(text_take(&text, '-'), LETTERS | DIGITS, shortest, 8))
            return false;
    }
    return true;
}

bool is_keyword_value(Text text)
{
    return are_subtags(text, 3);
}

static Text first_subtag(Text text)
{
    return text_take(&text, '-');
}

static Text take_if(Text *rest, int kinds, size_t shortest, size_t longest)
{
    return is_made_of(first_subtag(*rest), kinds, shortest, longest) ? text_take(rest, '-') : NO_TEXT;
}

/* Takes all the subtags from here that are at least this long. */
static Text take_run(Text *rest, size_t shortest)
{
    Text run = { rest->data, 0 };
    for (Text subtag; (subtag = take_if(rest, LETTERS | DIGITS, shortest, 8)).length > 0;)
        run.length = (size_t)(subtag.data - run.data) + subtag.length;
    return run;
}

/* Takes a key and the run of subtags after it. */
static Text take_keyed(Text *rest, size_t shortest)
{
    Text key = text_take(rest, '-');
    Text run = take_run(rest, shortest);
    return (Text){ key.data, key.length + (run.length ? run.length + 1 : 0) };
}

/* Inserts in order of key. False if that key is there already, or there is no room. */
static bool insert(Pieces *pieces, Text piece)
{
    int at = 0;
    while (at < pieces->count && text_order(first_subtag(pieces->items[at]), first_subtag(piece)) < 0)
        at++;
    if (pieces->count == MAX_PIECES ||
        (at < pieces->count && texts_equal(first_subtag(pieces->items[at]), first_subtag(piece))))
        return false;
    memmove(pieces->items + at + 1, pieces->items + at, (size_t)(pieces->count++ - at) * sizeof piece);
    pieces->items[at] = piece;
    return true;
}

static void remove_at(Pieces *pieces, int at)
{
    memmove(pieces->items + at, pieces->items + at + 1, (size_t)(--pieces->count - at) * sizeof(Text));
}

static bool read_language_id(Text *rest, LanguageId *id)
{
    id->language = take_if(rest, LETTERS, 2, 8);
    id->script = take_if(rest, LETTERS, 4, 4);
    id->region = take_if(rest, LETTERS, 2, 2);
    if (id->region.length == 0)
        id->region = take_if(rest, DIGITS, 3, 3);
    id->variants.count = 0;
    for (Text next; (next = first_subtag(*rest)).length > 4 || (next.length == 4 && next.data[0] <= '9');) {
        if (!insert(&id->variants, text_take(rest, '-')))
            return false;
    }
    return id->language.length > 0 && id->language.length != 4;
}

/* ---- Aliases ---- */

static Text find_alias(const char *kind, Text first, Text second)
{
    RecordKey key = record_key(kind, first);
    if (second.length > 0) {
        key_append(&key, TEXT("-"));
        key_append(&key, second);
    }
    return records_find(shared_records(), key);
}

static void merge_replacement(LanguageId *id, Text replacement)
{
    LanguageId other;
    read_language_id(&replacement, &other);
    if (!text_is(other.language, "und"))
        id->language = other.language;
    id->script = text_or(id->script, other.script);
    id->region = text_or(id->region, other.region);
    for (int i = 0; i < other.variants.count; i++)
        insert(&id->variants, other.variants.items[i]);
}

static void replace_variants(LanguageId *id)
{
    for (int i = id->variants.count - 1; i >= 0; i--) {
        Text variant = id->variants.items[i];
        Text pair = NO_TEXT;
        if (i > 0) {
            RecordKey previous = record_key("und-", id->variants.items[i - 1]);
            pair = find_alias("al", key_text(&previous), variant);
        }
        Text alias = text_or(
            pair, text_or(find_alias("al", id->language, variant), find_alias("al", TEXT("und"), variant)));
        Text renamed = shared_get("av", variant);
        if (alias.length == 0 && renamed.length == 0)
            continue;
        remove_at(&id->variants, i);
        if (pair.length > 0)
            remove_at(&id->variants, --i);
        if (alias.length > 0)
            merge_replacement(id, alias);
        else
            insert(&id->variants, renamed);
    }
}

static void replace_aliases(LanguageId *id)
{
    replace_variants(id);
    Text successors = shared_get("ar", id->region);
    if (successors.length > 0) {
        Text home = text_or(shared_get("ah", id->language), shared_get("ahund-", id->script));
        id->region = field_at(successors, MAX(field_index(successors, home), 0));
    }
    Text alias = id->region.length > 0 ? find_alias("al", id->language, id->region) : NO_TEXT;
    if (alias.length > 0)
        id->region = NO_TEXT;
    alias = text_or(alias, shared_get("al", id->language));
    if (alias.length > 0)
        merge_replacement(id, alias);
    id->script = text_or(shared_get("as", id->script), id->script);
}

/* ---- Writing ---- */

static void write_subtag(Buffer *out, Text subtag, size_t capitals)
{
    if (subtag.length > 0 && out->length > 0)
        buffer_append_byte(out, '-');
    for (size_t i = 0; i < subtag.length; i++)
        buffer_append_byte(
            out, (char)(i < capitals && subtag.data[i] >= 'a' ? subtag.data[i] - 0x20 : subtag.data[i]));
}

static bool write_language_id(Buffer *out, Text *rest, bool with_capitals)
{
    LanguageId id;
    if (!read_language_id(rest, &id))
        return false;
    replace_aliases(&id);
    write_subtag(out, id.language, 0);
    write_subtag(out, id.script, with_capitals ? 1 : 0);
    write_subtag(out, id.region, with_capitals ? 2 : 0);
    for (int i = 0; i < id.variants.count; i++)
        write_subtag(out, id.variants.items[i], 0);
    return true;
}

static Text canonical_value(Text key, Text value)
{
    Text alias = find_alias("ak", key, value);
    if (text_is(key, "rg") || text_is(key, "sd"))
        alias = field_at(shared_get("ad", value), 0);
    return text_or(alias, value);
}

/* The keywords of -u-, whose keys end in a letter, or the fields of -t-, whose keys end in a digit. */
static bool write_keywords(Buffer *out, Text rest, bool are_fields)
{
    Pieces keywords = {};
    while (rest.length > 0) {
        Text keyword = take_keyed(&rest, 3);
        if (first_subtag(keyword).length != 2 || (keyword.data[1] <= '9') != are_fields ||
            (are_fields && (keyword.length == 2 || keyword.data[0] <= '9')))
            return false;
        if (!insert(&keywords, keyword) && keywords.count == MAX_PIECES)
            return false;
    }
    for (int i = 0; i < keywords.count; i++) {
        Text key = text_take(&keywords.items[i], '-');
        Text value = canonical_value(key, keywords.items[i]);
        write_subtag(out, key, 0);
        if (are_fields || !text_is(value, "true"))
            write_subtag(out, value, 0);
        if (value.length == 2) /* a whole region, in place of a subdivision */
            buffer_append_text(out, TEXT("zzzz"));
    }
    return true;
}

static bool write_extension(Buffer *out, Text rest)
{
    Text singleton = text_take(&rest, '-');
    write_subtag(out, singleton, 0);
    if (rest.length == 0)
        return false;
    if (*singleton.data == 't')
        return (!is_made_of(first_subtag(rest), LETTERS, 2, 8) || write_language_id(out, &rest, false)) &&
               write_keywords(out, rest, true);
    if (*singleton.data != 'u') {
        write_subtag(out, rest, 0);
        return true;
    }
    Pieces attributes = {};
    for (Text run = take_run(&rest, 3); run.length > 0;)
        insert(&attributes, text_take(&run, '-'));
    for (int i = 0; i < attributes.count; i++)
        write_subtag(out, attributes.items[i], 0);
    return write_keywords(out, rest, false);
}

Text tag_canonicalize(Meter *meter, Text tag)
{
    if (!are_subtags(tag, 1))
        return NO_TEXT;
    meter_spend(meter, 200 * tag.length);
    char lowered[MAX_TAG_LENGTH];
    for (size_t i = 0; i < tag.length; i++)
        lowered[i] = (char)(tag.data[i] | 0x20);
    Text rest = { lowered, tag.length };

    Buffer out = { .meter = meter };
    if (!write_language_id(&out, &rest, true))
        return NO_TEXT;
    Pieces extensions = {};
    while (first_subtag(rest).length == 1 && *rest.data != 'x') {
        if (!insert(&extensions, take_keyed(&rest, 2)))
            return NO_TEXT;
    }
    for (int i = 0; i < extensions.count; i++) {
        if (!write_extension(&out, extensions.items[i]))
            return NO_TEXT;
    }
    if (rest.length > 0 && !record_starts_with(rest, TEXT("x-")))
        return NO_TEXT;
    write_subtag(&out, rest, 0);
    return buffer_text(&out);
}

Text tag_base(Text tag)
{
    return take_run(&tag, 2);
}

Text tag_keyword(Text tag, const char *key)
{
    take_run(&tag, 2);
    while (tag.length > 0 && *tag.data < 'u')
        take_keyed(&tag, 2);
    if (tag.length == 0 || *tag.data != 'u')
        return (Text){};
    for (take_keyed(&tag, 3); first_subtag(tag).length == 2;) {
        Text keyword = take_keyed(&tag, 3);
        if (text_is(text_take(&keyword, '-'), key))
            return keyword;
    }
    return (Text){};
}
