/* Time zones: the IANA database's, and fixed offsets. */
#pragma once

#include "web/intl/parts.h"

typedef struct ZoneType {
    int32_t offset;    /* in seconds */
    uint16_t metazone; /* CLDR's number for its names, or 0 */
    bool is_daylight;
} ZoneType;

enum {
    ZONE_UTC,
    ZONE_FIXED = -1
};

typedef struct Zone {
    Text name;
    int index;
    /* What was last looked up, and the seconds for which it holds. */
    ZoneType type;
    int64_t from, until;
} Zone;

/* Takes a name in any case, or an offset such as "+05:30". Throws if it is neither. */
CHECKED bool zone_find(Vm *vm, Text name, Zone *zone);
/* The run's own, which intl_check_settings() has accepted. */
Zone *default_zone(Vm *vm);
/* At an instant in milliseconds. */
ZoneType zone_type_at(Zone *zone, double time);
/* The zone whose clock a metazone's names stand for in a region. */
Zone zone_of_metazone(int metazone, Text region);
/* Each zone's primary name, in no order. */
void zone_list_names(Vm *vm, Array *names);

/* `letter` and `length` are those of a pattern's field: z, O or v. */
void append_zone_name(Buffer *out, const Locale *locale, const Numerals *numerals, Zone *zone, double time,
                      char letter, int length);
