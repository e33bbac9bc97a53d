/* Date.parse. The standard defines only ISO 8601. Scripts are written for V8, so the rest follows what it
 * does:
 *
 *   - Numbers joined by colons are the time, and a signed number after the time or "GMT" is the offset.
 *   - Up to three other numbers are the date: month, day, year, unless the first can't be a day.
 *   - A month is known by three letters. Other words may come only before the first number.
 *   - Other punctuation, and text in parentheses, is passed over.
 */
#include <math.h>

#include "builtins/date/date.h"
#include "unicode/identifier.h"

enum {
    END = -1,
    UNSET = -1,
    SMALLEST_CUT = 100000000 /* a numeral takes no more digits from here on */
};
enum {
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    TIME_PARTS
};

typedef struct Numeral {
    int value; /* of its first nine significant digits */
    uint32_t start, length;
} Numeral;

typedef struct Reader {
    Vm *vm;
    Units text;
    uint32_t at;
    bool seen_number;

    int date[3], date_count;
    int named_month; /* from 1, or 0 */
    bool is_iso;
    int time[TIME_PARTS], time_count;
    int half_day;  /* 0 for "am", 12 for "pm", or UNSET */
    int zone_sign; /* 0 for local time */
    int zone_hours, zone_minutes;
} Reader;

static ALWAYS_INLINE int peek(const Reader *reader)
{
    return reader->at < reader->text.length ? units_at(reader->text, reader->at) : END;
}

static ALWAYS_INLINE bool skip(Reader *reader, int character)
{
    bool found = peek(reader) == character;
    reader->at += found;
    return found;
}

static bool is_digit(int character)
{
    return character >= '0' && character <= '9';
}

static bool is_sign(int character)
{
    return character == '+' || character == '-';
}

static bool is_word_character(int character)
{
    return character >= 'A' && (character < 0x80 || !unicode_is_space((uint32_t)character));
}

static ALWAYS_INLINE Numeral read_numeral(Reader *reader)
{
    Units text = reader->text;
    Numeral numeral = { .start = reader->at };
    uint32_t at = reader->at;
    for (unsigned digit; at < text.length && (digit = units_at(text, at) - (unsigned)'0') < 10; at++) {
        if (likely(numeral.value < SMALLEST_CUT))
            numeral.value = numeral.value * 10 + (int)digit;
        if (unlikely(at % 64 == 63))
            spend_fuel(reader->vm, 128);
    }
    numeral.length = at - numeral.start;
    reader->at = at;
    return numeral;
}

static int thousandths_of(const Reader *reader, Numeral fraction)
{
    int value = 0;
    for (uint32_t place = 0; place < 3; place++)
        value =
            value * 10 + (place < fraction.length ? units_at(reader->text, fraction.start + place) - '0' : 0);
    return value;
}

/* Reads a numeral only if it has this many digits and lies in this range. */
static ALWAYS_INLINE bool read_exactly(Reader *reader, uint32_t length, int lowest, int highest, int *out)
{
    uint32_t start = reader->at;
    int value = 0;
    for (; reader->at - start <= length && is_digit(peek(reader)); reader->at++)
        value = value * 10 + peek(reader) - '0';
    if (reader->at - start != length || value < lowest || value > highest) {
        reader->at = start;
        return false;
    }
    *out = value;
    return true;
}

/* Passes a word of just this letter, in either case. */
static bool skip_letter(Reader *reader, int lower_case)
{
    if ((peek(reader) | 0x20) != lower_case)
        return false;
    reader->at++;
    bool alone = !is_word_character(peek(reader));
    reader->at -= !alone;
    return alone;
}

static void set_zone(Reader *reader, int hours)
{
    reader->zone_sign = hours < 0 ? -1 : 1;
    reader->zone_hours = hours * reader->zone_sign;
    reader->zone_minutes = 0;
}

/* ---- ISO 8601 ---- */

typedef enum Outcome {
    OUTCOME_COMPLETE,
    OUTCOME_INVALID,
    OUTCOME_NOT_ISO
} Outcome;

static bool read_iso_zone(Reader *reader)
{
    if (skip_letter(reader, 'z'))
        set_zone(reader, 0);
    else if (is_sign(peek(reader))) {
        reader->zone_sign = peek(reader) == '-' ? -1 : 1;
        reader->at++;
        int both;
        if (read_exactly(reader, 4, 0, 2359, &both)) {
            reader->zone_hours = both / 100;
            reader->zone_minutes = both % 100;
            return reader->zone_minutes < 60;
        }
        return read_exactly(reader, 2, 0, 23, &reader->zone_hours) && skip(reader, ':') &&
               read_exactly(reader, 2, 0, 59, &reader->zone_minutes);
    }
    return true;
}

static bool read_iso_time(Reader *reader)
{
    int *time = reader->time;
    if (!read_exactly(reader, 2, 0, 24, &time[HOUR]) || !skip(reader, ':') ||
        !read_exactly(reader, 2, 0, 59, &time[MINUTE]))
        return false;
    if (skip(reader, ':')) {
        if (!read_exactly(reader, 2, 0, 59, &time[SECOND]))
            return false;
        if (skip(reader, '.')) {
            Numeral fraction = read_numeral(reader);
            if (fraction.length == 0 || (time[HOUR] == 24 && fraction.value > 0))
                return false;
            time[MILLISECOND] = thousandths_of(reader, fraction);
        }
    }
    return read_iso_zone(reader) && peek(reader) == END;
}

/* What it has read of a text that turns out to be in another form still counts. */
static Outcome read_iso(Reader *reader)
{
    int sign = peek(reader);
    reader->at += is_sign(sign);
    if (!read_exactly(reader, is_sign(sign) ? 6 : 4, 0, 999999, &reader->date[0]))
        return OUTCOME_NOT_ISO;
    if (sign == '-' && reader->date[0] == 0)
        return OUTCOME_INVALID;
    reader->date[0] *= sign == '-' ? -1 : 1;
    for (reader->date_count = 1; reader->date_count < 3 && skip(reader, '-'); reader->date_count++) {
        if (!read_exactly(reader, 2, 1, reader->date_count == 1 ? 12 : 31, &reader->date[reader->date_count]))
            return OUTCOME_NOT_ISO;
    }
    if (peek(reader) == END)
        set_zone(reader, 0);
    else if (!skip_letter(reader, 't'))
        return OUTCOME_NOT_ISO;
    else if (!read_iso_time(reader))
        return OUTCOME_INVALID;
    reader->is_iso = true;
    return OUTCOME_COMPLETE;
}

/* ---- The other forms ---- */

static bool add_time_part(Reader *reader, int value)
{
    if (reader->time_count == TIME_PARTS)
        return false;
    reader->time[reader->time_count++] = value;
    return true;
}

static bool continues_time(const Reader *reader, int value)
{
    return reader->time_count > 0 && reader->time_count < TIME_PARTS &&
           value < (reader->time_count == MILLISECOND ? 1000 : 60);
}

static bool may_follow_time(Reader *reader)
{
    int next = peek(reader);
    if (skip_letter(reader, 'z')) {
        reader->at--;
        return true;
    }
    return next == ' ' || next == END || is_sign(next) || unicode_is_space((uint32_t)next);
}

static bool read_number(Reader *reader)
{
    int value = read_numeral(reader).value;
    reader->seen_number = true;
    if (skip(reader, ':')) {
        if (skip(reader, ':'))
            return reader->time_count == 0 && add_time_part(reader, value) && add_time_part(reader, 0);
        skip(reader, '.');
        return add_time_part(reader, value);
    }
    if (skip(reader, '.') && continues_time(reader, value)) {
        add_time_part(reader, value);
        Numeral fraction = read_numeral(reader);
        add_time_part(reader, thousandths_of(reader, fraction));
        reader->time_count = TIME_PARTS;
        return fraction.length > 0;
    }
    if (reader->zone_minutes == UNSET && value < 60) {
        reader->zone_minutes = value;
        return true;
    }
    if (continues_time(reader, value)) {
        add_time_part(reader, value);
        reader->time_count = TIME_PARTS;
        return may_follow_time(reader);
    }
    if (reader->date_count == 3)
        return false;
    reader->date[reader->date_count++] = value;
    skip(reader, '-');
    return true;
}

static const struct {
    char name[4];
    int8_t hours;
} zone_words[] = { { "z", 0 },    { "ut", 0 },   { "utc", 0 },  { "gmt", 0 },  { "edt", -4 }, { "est", -5 },
                   { "cdt", -5 }, { "cst", -6 }, { "mdt", -6 }, { "mst", -7 }, { "pdt", -7 }, { "pst", -8 } };

static bool read_word(Reader *reader)
{
    char word[5] = {}; /* four letters tell a longer word from an abbreviation */
    for (size_t length = 0; is_word_character(peek(reader)); reader->at++) {
        spend_fuel(reader->vm, 2);
        if (length < sizeof word - 1)
            word[length++] = (char)(peek(reader) <= 'z' ? peek(reader) | 0x20 : '?');
    }
    for (int month = 0; month < 12; month++) {
        const char *name = month_abbreviations[month];
        if (word[0] == (name[0] | 0x20) && word[1] == name[1] && word[2] == name[2]) {
            reader->named_month = month + 1;
            skip(reader, '-');
            return true;
        }
    }
    if (reader->time_count > 0 && (word[0] == 'a' || word[0] == 'p') && word[1] == 'm' && !word[2]) {
        reader->half_day = word[0] == 'p' ? 12 : 0;
        return true;
    }
    for (size_t i = 0; reader->seen_number && i < COUNT_OF(zone_words); i++) {
        if (memcmp(word, zone_words[i].name, sizeof zone_words[i].name) == 0) {
            set_zone(reader, zone_words[i].hours);
            return true;
        }
    }
    return !reader->seen_number && !is_digit(peek(reader));
}

static bool read_offset(Reader *reader, int sign)
{
    Numeral numeral = read_numeral(reader);
    bool has_minutes = peek(reader) != ':' && numeral.length > 2;
    reader->seen_number = true;
    reader->zone_sign = sign == '-' ? -1 : 1;
    reader->zone_hours = has_minutes ? numeral.value / 100 : numeral.value;
    reader->zone_minutes = has_minutes ? numeral.value % 100 : peek(reader) == ':' ? UNSET : 0;
    return peek(reader) == ':' || (numeral.length >= 1 && numeral.length <= 4);
}

static bool read_punctuation(Reader *reader)
{
    int character = peek(reader);
    reader->at++;
    for (uint32_t depth = character == '('; depth > 0 && peek(reader) != END; reader->at++) {
        spend_fuel(reader->vm, 2);
        depth += (uint32_t)((peek(reader) == '(') - (peek(reader) == ')'));
    }
    bool is_utc = reader->zone_sign != 0 && reader->zone_hours == 0 && reader->zone_minutes == 0;
    if (is_sign(character) && (is_utc || reader->time_count > 0))
        return read_offset(reader, character);
    return !(reader->seen_number && (is_sign(character) || character == ')'));
}

static bool read_freely(Reader *reader)
{
    reader->seen_number = reader->date_count > 0;
    for (int next; (next = peek(reader)) > 0;) {
        spend_fuel(reader->vm, FUEL_PER_STEP);
        if (next == ' ' || next == ',')
            reader->at++;
        else if (!(is_digit(next)            ? read_number(reader)
                   : is_word_character(next) ? read_word(reader)
                                             : read_punctuation(reader)))
            return false;
    }
    return reader->date_count > 0;
}

/* ---- Putting the parts together ---- */

static bool is_day(int value)
{
    return value >= 1 && value <= 31;
}

static double compose_day(const Reader *reader)
{
    const int *date = reader->date;
    bool year_first = reader->is_iso || !is_day(date[0]);
    int year, month, day;
    if (reader->named_month) {
        month = reader->named_month;
        year = date[!year_first];
        day = date[year_first];
    } else {
        year = date[year_first ? 0 : 2];
        month = date[year_first];
        day = date[year_first + 1];
    }
    if (!reader->is_iso && year >= 0 && year < 100)
        year += year < 50 ? 2000 : 1900;
    if (month < 1 || month > 12 || !is_day(day) || year > 999999)
        return NAN;
    return (double)days_from_civil(year, month - 1, day);
}

static double compose_time(const Reader *reader)
{
    const int *time = reader->time;
    int hour = time[HOUR];
    if (hour > (reader->half_day == UNSET ? 24 : 12) || time[MINUTE] > 59 || time[SECOND] > 59 ||
        time[MILLISECOND] > 999)
        return NAN;
    if (reader->half_day != UNSET)
        hour = hour % 12 + reader->half_day;
    int total =
        hour * MS_PER_HOUR + time[MINUTE] * MS_PER_MINUTE + time[SECOND] * MS_PER_SECOND + time[MILLISECOND];
    return total <= MS_PER_DAY ? (double)total : NAN;
}

double time_parse(Vm *vm, Units text)
{
    Reader reader = { .vm = vm, .text = text, .date = { 1, 1, 1 }, .half_day = UNSET };
    Outcome outcome = read_iso(&reader);
    if (outcome == OUTCOME_INVALID || (outcome == OUTCOME_NOT_ISO && !read_freely(&reader)))
        return NAN;
    double local = compose_day(&reader) * MS_PER_DAY + compose_time(&reader);
    if (reader.zone_sign == 0)
        return time_clip(time_from_local(vm, local));
    double minutes = 60.0 * reader.zone_hours + MAX(reader.zone_minutes, 0);
    return time_clip(local - reader.zone_sign * minutes * MS_PER_MINUTE);
}
