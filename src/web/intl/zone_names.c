/* A zone's names (UTS #35, "Using Time Zone Names"): its own, else its metazone's, else its place or its
 * offset. */
#include "base/calendar.h"
#include "web/intl/zone.h"

enum {
    FORMAT_OFFSET,
    FORMAT_POSITIVE,
    FORMAT_NEGATIVE,
    FORMAT_PLACE,
    FORMAT_NAME_AND_PLACE
};
enum {
    NAME_STANDARD,
    NAME_DAYLIGHT,
    NAME_GENERIC,
    NAMES_PER_WIDTH
};

typedef struct Naming {
    Buffer *out;
    const Locale *locale;
    Text formats, place, own_names, shared_names;
    bool is_long;
} Naming;

static Text find_name(const Naming *naming, Text names, int kind)
{
    Text name = field_at(names, kind + (naming->is_long ? 0 : NAMES_PER_WIDTH));
    return record_starts_with(name, TEXT("\u2205")) ? NO_TEXT : name; /* CLDR's mark for "none" */
}

static Text specific_name(const Naming *naming, int kind)
{
    return text_or(find_name(naming, naming->own_names, kind), find_name(naming, naming->shared_names, kind));
}

static void append_offset(const Naming *naming, const Numerals *numerals, int offset)
{
    Text before, after, sign, separator, ending;
    text_split(field_at(naming->formats, FORMAT_OFFSET), TEXT("{0}"), &before, &after);
    text_split(field_at(naming->formats, offset < 0 ? FORMAT_NEGATIVE : FORMAT_POSITIVE), TEXT("H"), &sign,
               &separator);
    text_split(text_slice(separator, separator.data[0] == 'H', separator.length), TEXT("mm"), &separator,
               &ending);

    unsigned seconds = (unsigned)(offset < 0 ? -offset : offset);
    buffer_append_text(naming->out, before);
    buffer_append_text(naming->out, sign);
    append_integer(naming->out, numerals, seconds / 3600, naming->is_long ? 2 : 1);
    if (naming->is_long || seconds % 3600 != 0) {
        buffer_append_text(naming->out, separator);
        append_integer(naming->out, numerals, seconds / 60 % 60, 2);
    }
    if (seconds % 60 != 0) {
        buffer_append_text(naming->out, separator);
        append_integer(naming->out, numerals, seconds % 60, 2);
    }
    buffer_append_text(naming->out, ending);
    buffer_append_text(naming->out, after);
}

static void append_with_place(const Naming *naming, int format, Text name)
{
    for (Text pattern = field_at(naming->formats, format); pattern.length > 0;) {
        buffer_append_text(naming->out, text_take(&pattern, '{'));
        if (pattern.length > 0)
            buffer_append_text(naming->out, text_is(text_take(&pattern, '}'), "0") ? naming->place : name);
    }
}

static bool has_daylight_nearby(Zone zone, double time)
{
    const double half_year = 184.0 * MS_PER_DAY;
    if (zone_type_at(&zone, time).is_daylight)
        return true;
    double from = (double)zone.from * MS_PER_SECOND, until = (double)zone.until * MS_PER_SECOND;
    return (time - from < half_year && zone_type_at(&zone, from - 1).is_daylight) ||
           (until - time < half_year && zone_type_at(&zone, until).is_daylight);
}

static bool append_generic_name(const Naming *naming, Zone *zone, double time)
{
    ZoneType type = zone_type_at(zone, time);
    Text name = find_name(naming, naming->own_names, NAME_GENERIC);
    Text generic = find_name(naming, naming->shared_names, NAME_GENERIC);
    if (name.length == 0 && type.metazone && !has_daylight_nearby(*zone, time) &&
        !texts_equal(specific_name(naming, NAME_STANDARD), generic))
        name = specific_name(naming, NAME_STANDARD);
    if (name.length > 0) {
        buffer_append_text(naming->out, name);
    } else if (generic.length > 0) {
        Zone reference = zone_of_metazone(type.metazone, naming->locale->region);
        ZoneType usual = zone_type_at(&reference, time);
        if (usual.offset == type.offset && usual.is_daylight == type.is_daylight)
            buffer_append_text(naming->out, generic);
        else
            append_with_place(naming, FORMAT_NAME_AND_PLACE, generic);
    } else if (naming->place.length > 0) {
        append_with_place(naming, FORMAT_PLACE, NO_TEXT);
    }
    return name.length + generic.length + naming->place.length > 0;
}

void append_zone_name(Buffer *out, const Locale *locale, const Numerals *numerals, Zone *zone, double time,
                      char letter, int length)
{
    meter_spend(out->meter, 1000);
    ZoneType type = zone_type_at(zone, time);
    Naming naming = { out, locale, locale_get(locale->data, "z"), .is_long = length >= 4 };
    naming.own_names = locale_find(locale->data, numbered_key("z", zone->index));
    naming.place = text_take(&naming.own_names, '|');
    naming.shared_names = locale_find(locale->data, numbered_key("m", type.metazone));

    Text name =
        letter == 'z' ? specific_name(&naming, type.is_daylight ? NAME_DAYLIGHT : NAME_STANDARD) : NO_TEXT;
    buffer_append_text(out, name);
    if (name.length == 0 && !(letter == 'v' && append_generic_name(&naming, zone, time)))
        append_offset(&naming, numerals, type.offset);
}
