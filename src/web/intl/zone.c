/* A zone's history is its transitions, the first of which is before any date, and then perhaps a yearly rule.
 *
 * A transition's time, in seconds from TIME_BIAS before 1970, takes 34 bits. The top two are in its tag,
 * beside the index of its type.
 */
#include "web/intl/zone.h"

#include "base/calendar.h"
#include "base/decimal.h"

enum {
    SECONDS_PER_DAY = 86400,
    LAST_WEEK = 5
};
#define TIME_BIAS (INT64_C(1) << 33)

typedef struct YearlyChange {
    int32_t time; /* universal seconds from the start of its day */
    uint16_t type;
    uint8_t month, week, weekday;
} YearlyChange;

typedef struct YearlyRule {
    YearlyChange changes[2];
} YearlyRule;

typedef struct ZoneHistory {
    uint16_t first, count;
    uint8_t rule; /* 0 for none */
} ZoneHistory;

#include "web/intl/zone_tables.inc"

static int64_t transition_time(size_t index)
{
    return ((int64_t)(transition_tags[index] & 3) << 32 | transition_times[index]) - TIME_BIAS;
}

static int64_t change_time(const YearlyChange *change, int year)
{
    int64_t day = change->week == LAST_WEEK ? days_from_civil(year, change->month + 1, 1) - 7
                                            : days_from_civil(year, change->month, 7 * change->week - 6);
    return (day + (change->weekday + 7 - weekday_of(day)) % 7) * SECONDS_PER_DAY + change->time;
}

static void follow_rule(Zone *zone, const YearlyRule *rule, int64_t second)
{
    int year = civil_from_time(second * MS_PER_SECOND).year - 1;
    for (int i = 1;; i++) {
        const YearlyChange *change = &rule->changes[i % 2];
        int64_t time = change_time(change, year + i / 2);
        if (time > second) {
            zone->until = time;
            return;
        }
        if (time > zone->from) {
            zone->from = time;
            zone->type = zone_types[change->type];
        }
    }
}

static void find_period(Zone *zone, int64_t second)
{
    const ZoneHistory *history = &zone_histories[zone->index];
    size_t low = history->first, end = low + history->count;
    for (size_t high = end; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(transition_time(middle) <= second ? &low : &high) = middle;
    }
    zone->type = zone_types[transition_tags[low] >> 2];
    zone->from = low == history->first ? INT64_MIN : transition_time(low);
    zone->until = low + 1 == end ? INT64_MAX : transition_time(low + 1);
    if (low + 1 == end && history->rule)
        follow_rule(zone, &yearly_rules[history->rule], second);
}

ZoneType zone_type_at(Zone *zone, double time)
{
    int64_t second = floor_divide((int64_t)time, MS_PER_SECOND);
    if (second < zone->from || second >= zone->until)
        find_period(zone, second);
    return zone->type;
}

/* ±HH, ±HHMM or ±HH:MM. */
static bool read_offset(Vm *vm, Text name, Zone *zone)
{
    if ((name.length != 3 && name.length != 5 && !(name.length == 6 && name.data[3] == ':')) ||
        !text_has(TEXT("+-"), name.data[0]))
        return false;
    const char *last = name.length == 3 ? "00" : name.data + name.length - 2;
    char canonical[] = { name.data[0], name.data[1], name.data[2], ':', last[0], last[1] };
    unsigned hours = digit_value((uint8_t)canonical[1]) * 10 + digit_value((uint8_t)canonical[2]);
    unsigned minutes = digit_value((uint8_t)last[0]) * 10 + digit_value((uint8_t)last[1]);
    if (hours > 23 || minutes > 59 || digit_value((uint8_t)canonical[2]) > 9 ||
        digit_value((uint8_t)last[1]) > 9)
        return false;
    int offset = (int)(hours * 60 + minutes) * (name.data[0] == '-' ? -60 : 60);
    canonical[0] = offset < 0 ? '-' : '+';
    *zone = (Zone){
        JOIN(vm, { canonical, sizeof canonical }), ZONE_FIXED, { .offset = offset }, INT64_MIN, INT64_MAX
    };
    return true;
}

bool zone_find(Vm *vm, Text name, Zone *zone)
{
    if (read_offset(vm, name, zone))
        return true;
    RecordKey key = record_key("", name);
    for (size_t i = 0; i < key.length; i++)
        key.data[i] = (char)((unsigned)(key.data[i] - 'A') < 26 ? key.data[i] | 0x20 : key.data[i]);
    Text record = records_find(TEXT_OF_ARRAY(zone_names), key);
    if (!record.data) {
        throw_range_error(vm, "Invalid time zone specified: %.*s", TEXT_ARGUMENTS(name));
        return false;
    }
    *zone = (Zone){ .name = field_at(record, 0), .index = text_number(field_at(record, 1)) };
    return true;
}

Zone *default_zone(Vm *vm)
{
    IntlState *state = intl_state(vm);
    if (!state->default_zone) {
        Zone *zone = meter_allocate_scanned(&vm->meter, sizeof *zone);
        zone->name = TEXT("UTC");
        state->default_zone = zone;
    }
    return state->default_zone;
}

Zone zone_of_metazone(int metazone, Text region)
{
    RecordKey regional = numbered_key("", metazone), worldwide = regional;
    key_append(&regional, TEXT("/"));
    key_append(&regional, region);
    key_append(&worldwide, TEXT("/001"));
    Text records = TEXT_OF_ARRAY(reference_zones);
    return (Zone){ .index = text_number(
                       text_or(records_find(records, regional), records_find(records, worldwide))) };
}

void zone_list_names(Vm *vm, Array *names)
{
    for (Text lines = TEXT_OF_ARRAY(zone_names); lines.length > 0;) {
        Text record = text_take(&lines, '\n');
        text_take(&record, ' ');
        if (field_at(record, 2).length > 0)
            array_push(vm, names, record_text_value(vm, field_at(record, 0)));
    }
}
