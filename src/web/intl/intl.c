/* The Intl object, and the hooks through which the language's own builtins reach zones and locales. */
#include "web/intl/intl.h"

#include "web/intl/collation.h"
#include "web/intl/date_time_format.h"
#include "web/intl/locale_case.h"
#include "web/intl/number_format.h"
#include "web/intl/recent.h"

/* The last name that the run's zone had in standard time, or in daylight time. */
typedef struct KnownName {
    ZoneType type;
    Text name;
} KnownName;

bool intl_check_settings(Vm *vm)
{
    const WebState *state = web_state(vm);
    return (state->time_zone.length == 0 || zone_find(vm, state->time_zone, default_zone(vm))) &&
           (state->locale.length == 0 || set_default_locale(vm, state->locale));
}

double intl_zone_offset(Vm *vm, double instant)
{
    Zone *zone = vm->intl_state ? vm->intl_state->default_zone : NULL;
    return zone ? (double)zone_type_at(zone, instant).offset * MS_PER_SECOND : 0;
}

Text intl_zone_name(Vm *vm, double instant)
{
    Zone *zone = default_zone(vm);
    ZoneType type = zone_type_at(zone, instant);
    if (!vm->intl_state->zone_names)
        vm->intl_state->zone_names = meter_allocate_scanned(&vm->meter, 2 * sizeof(KnownName));
    KnownName *known = &vm->intl_state->zone_names[type.is_daylight];
    if (known->name.length == 0 || known->type.offset != type.offset ||
        known->type.metazone != type.metazone) {
        Locale locale = *default_locale(vm);
        Numerals numerals = numerals_choose(vm, &locale, NO_TEXT);
        Buffer name = { .meter = &vm->meter };
        append_zone_name(&name, &locale, &numerals, zone, instant, 'z', 4);
        *known = (KnownName){ type, buffer_text(&name) };
    }
    return known->name;
}

static void *service_for(Vm *vm, LocaleMethod method, Value locales, Value options)
{
    static const ServiceClass *const classes[] = {
        [LOCALE_NUMBER_TO_STRING] = &number_format_class,
        [LOCALE_DATE_TO_STRING] = &locale_string_class,
        [LOCALE_DATE_TO_DATE_STRING] = &date_string_class,
        [LOCALE_DATE_TO_TIME_STRING] = &time_string_class,
        [LOCALE_COMPARE] = &collator_class,
    };
    void *service = recent_find(vm, classes[method], locales, options);
    return service ? service : service_new(vm, classes[method], UNDEFINED, locales, options);
}

static Value locale_compare(Vm *vm, Value subject, Args args)
{
    const Collator *collator = service_for(vm, LOCALE_COMPARE, arg(args, 1), arg(args, 2));
    if (!collator)
        return THROWN;
    return int_value(collate(vm, &collator->ordering, string_units(flat_string(vm, subject)),
                             string_units(flat_string(vm, args.values[0]))));
}

Value intl_locale_method(Vm *vm, LocaleMethod method, Value subject, Args args)
{
    switch (method) {
    case LOCALE_COMPARE:
        return locale_compare(vm, subject, args);
    case LOCALE_TO_LOWER_CASE:
        return to_locale_lower_case(vm, flat_string(vm, subject), arg(args, 0));
    case LOCALE_TO_UPPER_CASE:
        return to_locale_upper_case(vm, flat_string(vm, subject), arg(args, 0));
    case LOCALE_NUMBER_TO_STRING:
        return format_number(vm, service_for(vm, method, arg(args, 0), arg(args, 1)), subject, AS_STRING);
    default: {
        DateTimeFormat *format = service_for(vm, method, arg(args, 0), arg(args, 1));
        return format ? format_date(vm, format, as_number(subject), AS_STRING) : THROWN;
    }
    }
}

/* ---- Intl's functions ---- */

static Value intl_get_canonical_locales(Vm *vm, Args args)
{
    return object_or_thrown(canonical_locales(vm, arg(args, 0)));
}

static void list_fields(Vm *vm, Array *list, Text fields)
{
    while (fields.length > 0)
        array_push(vm, list, record_text_value(vm, text_take(&fields, '|')));
}

/* The rest of each key that starts with a letter. */
static void list_keys(Vm *vm, Array *list, Text records, Text letter)
{
    for (Text lines = records_with_prefix(records, letter); lines.length > 0;) {
        Text line = text_take(&lines, '\n');
        Text key = text_take(&line, ' ');
        if (key.length > 1)
            array_push(vm, list, record_text_value(vm, text_slice(key, 1, key.length)));
    }
}

/* The lists are short, and in order or nearly so. */
static Value sorted(Vm *vm, Array *list)
{
    for (uint32_t i = 1; i < list->length; i++) {
        Value *at = &list->elements[i], moved = *at;
        for (; at > list->elements && string_compare(vm, as_string(at[-1]), as_string(moved)) > 0; at--)
            at[0] = at[-1];
        *at = moved;
    }
    return object_value(list);
}

static Value intl_supported_values_of(Vm *vm, Args args)
{
    String *key = to_string(vm, arg(args, 0));
    if (!key)
        return THROWN;
    spend_fuel(vm, 20000);
    Array *list = array_new(vm, 0);
    if (string_equals_ascii(key, "calendar"))
        list_fields(vm, list, TEXT("gregory"));
    else if (string_equals_ascii(key, "collation"))
        list_fields(vm, list, TEXT("phonebk|pinyin|stroke|trad"));
    else if (string_equals_ascii(key, "currency"))
        list_keys(vm, list, locale_own_records(locale_data_at(0)), TEXT("N"));
    else if (string_equals_ascii(key, "numberingSystem"))
        list_keys(vm, list, shared_records(), TEXT("n"));
    else if (string_equals_ascii(key, "timeZone"))
        zone_list_names(vm, list);
    else if (string_equals_ascii(key, "unit"))
        list_fields(vm, list, shared_get("units", NO_TEXT));
    else
        return throw_range_error(vm, "Invalid key : %s", describe_value(vm, string_value(key)));
    return sorted(vm, list);
}

static const BuiltinProperty intl_properties[] = {
    METHOD("getCanonicalLocales", intl_get_canonical_locales, 1),
    METHOD("supportedValuesOf", intl_supported_values_of, 1),
    OBJECT_PROPERTY("DateTimeFormat", WEB(DATE_TIME_FORMAT), PROPERTY_HIDDEN),
    OBJECT_PROPERTY("NumberFormat", WEB(NUMBER_FORMAT), PROPERTY_HIDDEN),
    OBJECT_PROPERTY("Collator", WEB(COLLATOR), PROPERTY_HIDDEN),
    OBJECT_PROPERTY("PluralRules", WEB(PLURAL_RULES), PROPERTY_HIDDEN),
    OBJECT_PROPERTY("RelativeTimeFormat", WEB(RELATIVE_TIME_FORMAT), PROPERTY_HIDDEN),
    OBJECT_PROPERTY("ListFormat", WEB(LIST_FORMAT), PROPERTY_HIDDEN),
    OBJECT_PROPERTY("Segmenter", WEB(SEGMENTER), PROPERTY_HIDDEN),
    TO_STRING_TAG("Intl"),
};

const BuiltinObject intl_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(intl_properties),
};
