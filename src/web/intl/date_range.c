/* Date ranges (UTS #35, "Interval formats"), with ICU's fallbacks.
 *
 * The locale has patterns such as "MMM d – d, y", by skeleton and by the largest field that differs. The end
 * of the range starts where a field repeats. Without such a pattern, both ends are written in full.
 */
#include "web/intl/date_time_format.h"

enum {
    STYLE_FALLBACK,
    STYLE_JOINER
};

typedef struct Range {
    Parts *parts;
    DateTimeFormat *format;
    const Locale *locale;
    const Moment *start, *end;
    Skeleton skeleton, date, time; /* all fields, and those that choose a pattern for a date or a time */
    DateField difference;
} Range;

typedef struct Choice {
    Skeleton skeleton;
    Text patterns; /* empty if no skeleton has the same fields */
    bool is_exact;
} Choice;

static DateField largest_difference(const CivilTime *start, const CivilTime *end)
{
    const bool differs[] = {
        [FIELD_ERA] = (start->year > 0) != (end->year > 0),
        [FIELD_YEAR] = start->year != end->year,
        [FIELD_MONTH] = start->month != end->month,
        [FIELD_DAY] = start->day != end->day,
        [FIELD_PERIOD] = start->hour / 12 != end->hour / 12,
        [FIELD_HOUR] = start->hour != end->hour,
        [FIELD_MINUTE] = start->minute != end->minute,
        [FIELD_SECOND] = start->second != end->second,
        [FIELD_FRACTION] = start->millisecond != end->millisecond,
        [FIELD_ZONE] = true,
    };
    DateField field = FIELD_ERA;
    while (!differs[field])
        field++;
    return field;
}

/* Whether a skeleton has this field or a smaller one. */
static bool shows(const Skeleton *skeleton, DateField field)
{
    return (skeleton_fields(skeleton) & ~(1U << FIELD_ZONE)) >>
               (field == FIELD_DAY ? FIELD_WEEKDAY : field) !=
           0;
}

static void divide_skeleton(Range *range)
{
    Skeleton *all = &range->skeleton;
    if (all->letters[FIELD_HOUR]) {
        all->lengths[FIELD_HOUR] = 1;
        if (all->letters[FIELD_PERIOD] != 'B')
            skeleton_set(all, FIELD_PERIOD, 0, 0);
    }
    for (DateField field = FIELD_ERA; field < DATE_FIELD_COUNT; field++) {
        int length = all->lengths[field];
        bool is_padded = all->letters[field] == 'M' ? length < 3
                         : all->letters[field] == 'E'
                             ? length <= 3
                             : all->letters[field] && strchr("dmzv", all->letters[field]);
        skeleton_set(field < FIELD_PERIOD ? &range->date : &range->time, field, all->letters[field],
                     is_padded ? 1 : length);
    }
}

/* The letter under which a locale lists a field. */
static char listed_letter(char letter)
{
    return (char)(letter == 'z' ? 'v' : letter == 'k' ? 'H' : letter == 'K' ? 'h' : letter);
}

static int distance_between(const Skeleton *wanted, const Skeleton *found)
{
    int distance = 0;
    for (int field = 0; field < DATE_FIELD_COUNT; field++) {
        int left = wanted->lengths[field], right = found->lengths[field];
        if (listed_letter(wanted->letters[field]) != found->letters[field])
            return INT32_MAX;
        distance +=
            field == FIELD_MONTH && (left > 2) != (right > 2) ? 0x100 : MAX(left - right, right - left);
    }
    return distance;
}

static Choice choose(const Range *range, const Skeleton *wanted)
{
    spend_fuel(range->parts->vm, 5000);
    Choice choice = { .patterns = NO_TEXT };
    int least = INT32_MAX;
    for (const LocaleData *data = range->locale->data; data; data = locale_parent(data)) {
        for (Text lines = records_with_prefix(locale_own_records(data), TEXT("i")); lines.length > 0;) {
            Text patterns = text_take(&lines, '\n');
            Text key = text_take(&patterns, ' ');
            Skeleton skeleton = skeleton_of(text_slice(key, 1, key.length));
            int distance = distance_between(wanted, &skeleton);
            if (distance < least &&
                (patterns = locale_find(range->locale->data, record_key("", key))).length > 0) {
                least = distance;
                choice = (Choice){ skeleton, patterns, memcmp(wanted, &skeleton, sizeof skeleton) == 0 };
            }
        }
    }
    return choice;
}

static Text pattern_for(const Choice *choice, DateField field)
{
    return field_at(choice->patterns, (int)field - (field > FIELD_WEEKDAY));
}

static Text widened(const Range *range, Text pattern, const Skeleton *wanted, const Skeleton *found)
{
    Buffer out = { .meter = &range->parts->vm->meter };
    while (pattern.length > 0) {
        PatternToken token = pattern_next(&pattern);
        char letter = wanted->letters[token.field];
        size_t length = token.source.length;
        if (!token.letter) {
            buffer_append_text(&out, token.source);
            continue;
        }
        if (length == found->lengths[token.field])
            length = MAX(length, (size_t)wanted->lengths[token.field]);
        append_field(&out, (char)(letter && listed_letter(letter) == token.letter ? letter : token.letter),
                     length);
    }
    return buffer_text(&out);
}

/* Where the skeleton lacks the field that differs, it is added. */
static Text date_range_pattern(const Range *range)
{
    Skeleton wanted = range->date;
    Choice choice = choose(range, &wanted);
    DateField field = range->difference;
    if (choice.patterns.length == 0 || !shows(&wanted, field))
        return NO_TEXT;
    if (pattern_for(&choice, field).length > 0)
        return widened(range, pattern_for(&choice, field), &wanted, &choice.skeleton);

    if (field < FIELD_MONTH && !wanted.letters[FIELD_MONTH] && shows(&wanted, FIELD_MONTH)) {
        skeleton_set(&wanted, FIELD_MONTH, 'M', 1);
        skeleton_set(&choice.skeleton, FIELD_MONTH, 'M', 1);
    }
    skeleton_set(&choice.skeleton, field, "GyMEd"[field], choice.skeleton.lengths[field] + 1);
    Choice extended = choose(range, &choice.skeleton);
    if (!extended.is_exact && !choice.is_exact)
        return NO_TEXT;
    return widened(range, pattern_for(&extended, field), &range->date, &extended.skeleton);
}

static Text time_range_pattern(const Range *range)
{
    Choice choice = choose(range, &range->time);
    Text pattern = range->difference <= FIELD_MINUTE ? pattern_for(&choice, range->difference) : NO_TEXT;
    if (range->difference == FIELD_PERIOD)
        pattern = text_or(pattern, pattern_for(&choice, FIELD_HOUR));
    return widened(range, pattern, &range->time, &choice.skeleton);
}

static Text pattern_of(const Range *range, Skeleton skeleton)
{
    return with_hour_letter(range->parts->vm, best_pattern(range->parts->vm, range->locale, skeleton, false),
                            range->format->hour_letter);
}

static Text locale_style(const Range *range, int style)
{
    return field_at(locale_get(range->locale->data, "di"), style);
}

static void write_split(const Range *range, Text pattern)
{
    Text rest = pattern;
    unsigned seen = 0;
    for (Text next = rest; next.length > 0; rest = next) {
        PatternToken token = pattern_next(&next);
        if (token.letter && (seen >> token.field & 1))
            break;
        seen |= (unsigned)(token.letter != 0) << token.field;
    }
    write_date(range->parts, range->format, text_slice(pattern, 0, pattern.length - rest.length),
               range->start);
    write_date(range->parts, range->format, rest, range->end);
}

static void write_both(const Range *range, Text pattern)
{
    for (Text frame = locale_style(range, STYLE_FALLBACK); frame.length > 0;) {
        parts_add(range->parts, NULL, text_take(&frame, '{'));
        if (frame.length > 0)
            write_date(range->parts, range->format, pattern,
                       text_is(text_take(&frame, '}'), "0") ? range->start : range->end);
    }
}

static void write_across_days(const Range *range)
{
    Skeleton skeleton = range->skeleton;
    bool has_time = skeleton_fields(&range->time) != 0, has_date = skeleton_fields(&range->date) != 0;
    Text pattern = has_time ? NO_TEXT : date_range_pattern(range);
    if (pattern.length > 0) {
        write_split(range, pattern);
        return;
    }
    /* Times on different days get the date's missing fields, if the one that differs is among them. */
    bool is_missing = skeleton.letters[range->difference] != "GyMEd"[range->difference];
    bool adds_fields =
        has_time && (!has_date || (is_missing && choose(range, &range->time).patterns.length > 0));
    DateField largest = has_date ? range->difference : MIN(range->difference, FIELD_YEAR);
    for (int field = FIELD_DAY; adds_fields && field >= (int)largest; field--) {
        if (field != FIELD_WEEKDAY && !skeleton.letters[field])
            skeleton_set(&skeleton, (DateField)field, "GyMEd"[field], 1);
    }
    if (shows(&skeleton, range->difference))
        write_both(range, pattern_of(range, skeleton));
}

static void write_within_day(const Range *range)
{
    if (!shows(&range->time, range->difference))
        return;
    Text pattern = time_range_pattern(range), before = NO_TEXT, after = NO_TEXT;
    Skeleton date = range->skeleton, time = range->skeleton;
    memset(date.letters + FIELD_PERIOD, 0, DATE_FIELD_COUNT - FIELD_PERIOD);
    memset(time.letters, 0, FIELD_PERIOD);
    if (skeleton_fields(&date)) {
        if (pattern.length == 0) {
            date = range->date;
            time = range->time;
        }
        Text joiner = fill_pattern(range->parts->vm, locale_style(range, STYLE_JOINER), TEXT("{0}"),
                                   pattern_of(range, date));
        text_split(joiner, TEXT("{0}"), &before, &after);
    }
    write_date(range->parts, range->format, before, range->start);
    if (pattern.length > 0)
        write_split(range, pattern);
    else
        write_both(range, pattern_of(range, time));
    write_date(range->parts, range->format, after, range->start);
}

/* Each end spans the fields that appear twice. False if none does. */
static bool label_ends(Parts *parts)
{
    size_t count = parts_count(parts), first[2] = { count, count }, last[2] = { 0, 0 };
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count && parts_at(parts, i)->type; j++) {
            if (parts_at(parts, j)->type != parts_at(parts, i)->type)
                continue;
            first[0] = MIN(first[0], i);
            last[0] = i;
            first[1] = MIN(first[1], j);
            last[1] = MAX(last[1], j);
            break;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (i >= first[0] && i <= last[0])
            parts_at(parts, i)->label = TEXT("startRange");
        else if (i >= first[1] && i <= last[1])
            parts_at(parts, i)->label = TEXT("endRange");
    }
    return first[0] < count;
}

void write_date_range(Parts *parts, DateTimeFormat *format, const Moment *start, const Moment *end)
{
    Range range = { parts,
                    format,
                    &format->service.locale,
                    start,
                    end,
                    skeleton_of(format->pattern),
                    .difference = largest_difference(&start->civil, &end->civil) };
    divide_skeleton(&range);
    parts->label = TEXT("shared");
    if (range.difference < FIELD_PERIOD)
        write_across_days(&range);
    else
        write_within_day(&range);
    if (!label_ends(parts)) {
        parts->text.length = parts->list.length = 0;
        write_date(parts, format, format->pattern, start);
    }
}
