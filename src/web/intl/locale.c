/* Choosing a locale.
 *
 * The standard falls back on the default locale when it knows none of those asked for. That is right for a
 * tag that names nothing, such as "default", but would be a quietly wrong format for a real locale that isn't
 * shipped.
 */
#include "web/intl/service.h"
#include "web/intl/tag.h"

typedef enum Match {
    MATCH_UNKNOWN,
    MATCH_LACKING,
    MATCH_SHIPPED
} Match;

static Match look_up(Text requested, Locale *locale)
{
    for (Text tag = tag_base(requested); tag.length > 0;) {
        Text record = shared_get("t", tag);
        if (text_is(record, "-"))
            return MATCH_LACKING;
        if (record.data) {
            *locale = (Locale){ locale_data_at(text_number(record)), requested, tag, field_at(record, 1) };
            return MATCH_SHIPPED;
        }
        while (tag.length > 0 && tag.data[--tag.length] != '-')
            continue;
    }
    return MATCH_UNKNOWN;
}

static Text canonical_tag(Vm *vm, Text tag)
{
    Text canonical = tag_canonicalize(&vm->meter, tag);
    if (canonical.length == 0)
        throw_range_error(vm, "Invalid language tag: %.*s", TEXT_ARGUMENTS(tag));
    return canonical;
}

/* `seen` is an object that serves as a set. */
CHECKED static bool add_locale(Vm *vm, Array *list, Object *seen, Value value)
{
    if (!is_string(value) && !is_object(value)) {
        throw_type_error(vm, "Language ID should be string or object.");
        return false;
    }
    String *string = to_string(vm, value);
    Text tag = string ? canonical_tag(vm, string_to_utf8(vm, string, SURROGATES_REPLACED)) : NO_TEXT;
    if (tag.length == 0)
        return false;
    Value canonical = record_text_value(vm, tag);
    Key key = key_from_string(vm, as_string(canonical));
    if (object_peek(vm, seen, key) != TRUE_VALUE) {
        object_add(vm, seen, key, TRUE_VALUE, PROPERTY_PLAIN);
        array_push(vm, list, canonical);
    }
    return true;
}

Array *canonical_locales(Vm *vm, Value locales)
{
    Array *list = array_new(vm, 1);
    if (locales == UNDEFINED)
        return list;
    Object *seen = object_new_with_prototype(vm, NULL);
    if (is_string(locales))
        return add_locale(vm, list, seen, locales) ? list : NULL;
    Object *object = to_object(vm, locales);
    int64_t length;
    if (!object || !length_of_array_like(vm, object, &length))
        return NULL;
    for (int64_t i = 0; i < length; i++) {
        spend_fuel(vm, (size_t)4 * FUEL_PER_STEP);
        Answer present = object_has(vm, object, key_from_integer(vm, i));
        if (present == ANSWER_NO)
            continue;
        Value value = present == ANSWER_THROWN ? THROWN : get_index(vm, object, i);
        if (is_thrown(value) || !add_locale(vm, list, seen, value))
            return NULL;
    }
    return list;
}

static Text listed_tag(Vm *vm, const Array *list, uint32_t index)
{
    spend_fuel(vm, 1000);
    return string_to_utf8(vm, as_string(list->elements[index]), SURROGATES_REPLACED);
}

static bool throw_lacking(Vm *vm, Text tag)
{
    Text languages = shared_get("languages", NO_TEXT);
    throw_range_error(vm, "Unsupported locale: %.*s. The languages, with all their regions, are %.*s",
                      TEXT_ARGUMENTS(tag), TEXT_ARGUMENTS(languages));
    return false;
}

CHECKED static bool choose_from_list(Vm *vm, Value locales, Locale *locale)
{
    Array *list = canonical_locales(vm, locales);
    if (!list)
        return false;
    Text lacking = NO_TEXT;
    for (uint32_t i = 0; i < list->length; i++) {
        Text tag = listed_tag(vm, list, i);
        Match match = look_up(tag, locale);
        if (match == MATCH_SHIPPED)
            return true;
        if (match == MATCH_LACKING)
            lacking = text_or(lacking, tag);
    }
    *locale = *default_locale(vm);
    return lacking.length == 0 || throw_lacking(vm, lacking);
}

bool locale_choose(Vm *vm, Value locales, Locale *locale)
{
    if (locales == UNDEFINED) {
        *locale = *default_locale(vm);
        return true;
    }
    if (!is_string(locales))
        return choose_from_list(vm, locales, locale);

    IntlState *state = intl_state(vm);
    for (size_t i = 0; i < RECENT_LOCALES; i++) {
        Value request = state->recent_locales[i].request;
        if (request != EMPTY && strictly_equal(vm, request, locales)) {
            *locale = state->recent_locales[i].locale;
            return true;
        }
    }
    if (!choose_from_list(vm, locales, locale))
        return false;
    size_t oldest = state->next_recent_locale++ % RECENT_LOCALES;
    state->recent_locales[oldest].request = locales;
    state->recent_locales[oldest].locale = *locale;
    return true;
}

bool set_default_locale(Vm *vm, Text tag)
{
    Text canonical = canonical_tag(vm, tag);
    if (canonical.length == 0)
        return false;
    return look_up(canonical, &intl_state(vm)->default_locale) == MATCH_SHIPPED || throw_lacking(vm, tag);
}

const Locale *default_locale(Vm *vm)
{
    Locale *locale = &intl_state(vm)->default_locale;
    if (!locale->data)
        look_up(TEXT("en-US"), locale);
    return locale;
}

void locale_report_keyword(Vm *vm, Locale *locale, const char *key, Text value)
{
    Text requested = tag_keyword(locale->requested, key);
    if (!requested.data || !texts_equal(text_or(requested, TEXT("true")), value))
        return;
    bool is_first = tag_base(locale->tag).length == locale->tag.length;
    locale->tag = JOIN(vm, locale->tag, is_first ? TEXT("-u-") : TEXT("-"), text_of(key),
                       requested.length > 0 ? TEXT("-") : NO_TEXT, requested);
}

Text locale_language(const Locale *locale)
{
    Text tag = locale->tag;
    return text_take(&tag, '-');
}

void locale_report_language(Locale *locale, const char *kept)
{
    if (field_index(text_of(kept), locale->tag) < 0)
        locale->tag = locale_language(locale);
}

Value supported_locales_of(Vm *vm, Args args)
{
    Array *list = canonical_locales(vm, arg(args, 0));
    if (!list)
        return THROWN;
    Options options = options_coerced(vm, arg(args, 1), "supportedLocalesOf");
    option_matcher(&options);
    if (options.failed)
        return THROWN;
    Array *supported = array_new(vm, list->length);
    for (uint32_t i = 0; i < list->length; i++) {
        Locale locale;
        if (look_up(listed_tag(vm, list, i), &locale) == MATCH_SHIPPED)
            array_push(vm, supported, list->elements[i]);
    }
    return object_value(supported);
}
