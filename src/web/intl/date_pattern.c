/* Finding a locale's pattern for a skeleton (UTS #35, "Matching Skeletons"), with the distances that ICU
 * uses.
 *
 * The nearest of the locale's patterns has its fields widened to suit. If none has the right fields, the date
 * and the time are matched apart, and whatever is still missing is appended.
 */
#include "web/intl/date_pattern.h"

#include "web/intl/parts.h"

enum {
    MISSING_FIELD = 0x1000,
    EXTRA_FIELD = 0x10000,
    MAX_CANDIDATES = 96,
    RECENT_PATTERNS = 8
};

static int field_of(char letter)
{
    static const uint8_t fields_plus_one['z' + 1] = {
        ['G'] = 1, ['y'] = 2, ['Y'] = 2,  ['M'] = 3,  ['L'] = 3,  ['E'] = 4,  ['c'] = 4, ['e'] = 4,
        ['d'] = 5, ['a'] = 6, ['b'] = 6,  ['B'] = 6,  ['h'] = 7,  ['H'] = 7,  ['k'] = 7, ['K'] = 7,
        ['m'] = 8, ['s'] = 9, ['S'] = 10, ['z'] = 11, ['O'] = 11, ['v'] = 11,
    };
    return (uint8_t)letter < sizeof fields_plus_one ? fields_plus_one[(uint8_t)letter] - 1 : -1;
}

PatternToken pattern_next(Text *pattern)
{
    char first = pattern->data[0];
    int field = field_of(first);
    size_t end = 1;
    if (first == '\'') {
        while (end < pattern->length && pattern->data[end++] != '\'')
            continue;
    } else {
        while (end < pattern->length &&
               (field >= 0 ? pattern->data[end] == first
                           : field_of(pattern->data[end]) < 0 && pattern->data[end] != '\''))
            end++;
    }
    PatternToken token = { (char)(field < 0 ? 0 : first), (DateField)MAX(field, 0),
                           text_slice(*pattern, 0, end) };
    *pattern = text_slice(*pattern, end, pattern->length);
    return token;
}

Text token_text(PatternToken token)
{
    if (token.source.data[0] != '\'')
        return token.source;
    return token.source.length <= 2 ? TEXT("'") : text_slice(token.source, 1, token.source.length - 1);
}

void append_field(Buffer *pattern, char letter, size_t length)
{
    memset(buffer_extend(pattern, length), letter, length);
}

Skeleton skeleton_of(Text pattern)
{
    Skeleton skeleton = {};
    while (pattern.length > 0) {
        PatternToken token = pattern_next(&pattern);
        if (token.letter)
            skeleton_set(&skeleton, token.field, token.letter, (int)token.source.length);
    }
    return skeleton;
}

unsigned skeleton_fields(const Skeleton *skeleton)
{
    unsigned fields = 0;
    for (int field = 0; field < DATE_FIELD_COUNT; field++)
        fields |= (unsigned)(skeleton->letters[field] != 0) << field;
    return fields;
}

Text with_hour_letter(Vm *vm, Text pattern, char letter)
{
    Text copy = JOIN(vm, pattern);
    for (Text rest = copy; rest.length > 0;) {
        PatternToken token = pattern_next(&rest);
        if (token.letter && token.field == FIELD_HOUR)
            memset((char *)token.source.data, letter, token.source.length);
    }
    return copy;
}

Text fill_pattern(Vm *vm, Text frame, Text zero, Text one)
{
    Buffer filled = { .meter = &vm->meter };
    while (frame.length > 0) {
        buffer_append_text(&filled, text_take(&frame, '{'));
        if (frame.length > 0)
            buffer_append_text(&filled, text_is(text_take(&frame, '}'), "0") ? zero : one);
    }
    return buffer_text(&filled);
}

/* ---- Distances ---- */

/* A place on a line, where numbers are positive and names negative, and a field's other letters lie nearby.
 */
static int form_of(char letter, int length)
{
    static const char variants[] = "LKbOvcBHk";
    static const int steps[] = { 1, 1, 1, 1, 2, 2, 3, 10, 11 };
    if (!letter)
        return 0;
    const char *variant = strchr(variants, letter);
    int base = 0x100 + (variant ? 0x10 * steps[variant - variants] : 0);
    if (strchr("yYdhHkKmsS", letter) || (strchr("MLce", letter) && length <= 2))
        return base + length;
    return -base - (length <= 3 ? 3 : length == 4 ? 4 : length == 5 ? 1 : 2);
}

typedef struct Candidate {
    Skeleton skeleton;
    int16_t forms[DATE_FIELD_COUNT];
    bool is_listed; /* the locale gives its skeleton, which is otherwise read from the pattern */
    Text pattern;
} Candidate;

/* Adds the fields that the others imply, and drops the one that they rule out. */
static Candidate candidate_of(Skeleton skeleton)
{
    if (skeleton.letters[FIELD_MINUTE] && skeleton.letters[FIELD_FRACTION] && !skeleton.letters[FIELD_SECOND])
        skeleton_set(&skeleton, FIELD_SECOND, 's', 1);
    if (is_twelve_hour(skeleton.letters[FIELD_HOUR]) && !skeleton.letters[FIELD_PERIOD])
        skeleton_set(&skeleton, FIELD_PERIOD, 'a', 1);
    else if (skeleton.letters[FIELD_HOUR] && !is_twelve_hour(skeleton.letters[FIELD_HOUR]))
        skeleton_set(&skeleton, FIELD_PERIOD, 0, 0);
    Candidate candidate = { .skeleton = skeleton };
    for (int field = 0; field < DATE_FIELD_COUNT; field++)
        candidate.forms[field] = (int16_t)form_of(skeleton.letters[field], skeleton.lengths[field]);
    return candidate;
}

/* ---- A locale's patterns ---- */

typedef struct PatternSource {
    struct PatternSource *next;
    const LocaleData *locale;
    struct {
        Skeleton wanted;
        bool exact_hour;
        Text pattern;
    } recent[RECENT_PATTERNS];
    unsigned next_recent;
    size_t count;
    Candidate candidates[MAX_CANDIDATES];
} PatternSource;

static bool differ_only_in_padding(const Candidate *left, const Candidate *right)
{
    for (int field = 0; field < DATE_FIELD_COUNT; field++) {
        if (left->skeleton.letters[field] != right->skeleton.letters[field] ||
            (left->forms[field] != right->forms[field] &&
             (left->forms[field] < 0 || right->forms[field] < 0)))
            return false;
    }
    return true;
}

static void add_candidate(PatternSource *source, Text skeleton, Text pattern)
{
    Candidate added = candidate_of(skeleton_of(text_or(skeleton, pattern)));
    added.is_listed = skeleton.length > 0;
    added.pattern = pattern;
    for (Candidate *other = source->candidates; other < source->candidates + source->count; other++) {
        if (added.is_listed ? memcmp(&added.skeleton, &other->skeleton, sizeof added.skeleton) == 0
                            : differ_only_in_padding(&added, other)) {
            if (added.is_listed && !other->is_listed)
                *other = added;
            return;
        }
    }
    if (source->count < MAX_CANDIDATES)
        source->candidates[source->count++] = added;
}

static void add_listed_candidates(PatternSource *source)
{
    for (const LocaleData *data = source->locale; data; data = locale_parent(data)) {
        for (Text lines = records_with_prefix(locale_own_records(data), TEXT("f")); lines.length > 0;) {
            Text pattern = text_take(&lines, '\n');
            Text key = text_take(&pattern, ' ');
            if (pattern.length > 0 && (data == source->locale ||
                                       locale_find(source->locale, record_key("", key)).data == pattern.data))
                add_candidate(source, text_slice(key, 1, key.length), pattern);
        }
    }
}

static PatternSource *pattern_source(Vm *vm, const LocaleData *locale)
{
    IntlState *state = intl_state(vm);
    for (PatternSource *source = state->pattern_sources; source; source = source->next) {
        if (source->locale == locale)
            return source;
    }
    PatternSource *source = meter_allocate_scanned(&vm->meter, sizeof *source);
    source->locale = locale;
    const Text patterns[] = { TEXT("G|y|M|E|d|a|H|m|s|S|v"), locale_get(locale, "dd"),
                              locale_get(locale, "dt") };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (Text list = patterns[i]; list.length > 0;)
            add_candidate(source, NO_TEXT, text_take(&list, '|'));
    }
    add_listed_candidates(source);
    source->next = state->pattern_sources;
    return state->pattern_sources = source;
}

/* ---- Matching ---- */

typedef struct Search {
    Vm *vm;
    const Locale *locale;
    const PatternSource *source;
    Candidate wanted;
    bool exact_hour;
} Search;

typedef struct Match {
    const Candidate *candidate;
    int distance;
    unsigned missing;
} Match;

static char first_letter(const Candidate *candidate)
{
    return candidate->skeleton.letters[__builtin_ctz(skeleton_fields(&candidate->skeleton))];
}

static bool is_better(Match match, Match best)
{
    if (match.distance != best.distance)
        return match.distance < best.distance;
    return match.missing != best.missing ? match.missing > best.missing
                                         : first_letter(match.candidate) < first_letter(best.candidate);
}

static Match nearest(const Search *search, unsigned fields)
{
    spend_fuel(search->vm, 2000);
    Match best = { .distance = INT32_MAX };
    for (size_t i = 0; i < search->source->count; i++) {
        Match match = { .candidate = &search->source->candidates[i] };
        for (int field = 0; field < DATE_FIELD_COUNT; field++) {
            int wanted = fields >> field & 1 ? search->wanted.forms[field] : 0,
                found = match.candidate->forms[field];
            if (wanted != found)
                match.distance += !wanted  ? EXTRA_FIELD
                                  : !found ? MISSING_FIELD
                                           : MAX(wanted - found, found - wanted);
            match.missing |= (unsigned)(wanted && !found) << field;
        }
        if (is_better(match, best))
            best = match;
    }
    return best;
}

static void append_adjusted_field(Buffer *out, const Search *search, const Candidate *candidate,
                                  PatternToken token)
{
    DateField field = token.field;
    char letter = search->wanted.skeleton.letters[field];
    size_t length = MAX(search->wanted.skeleton.lengths[field], letter == 'E' ? 3U : 0U);
    bool is_number = form_of(token.letter, (int)token.source.length) > 0;
    bool keeps_length =
        field == FIELD_MINUTE || field == FIELD_SECOND || (field == FIELD_HOUR && !search->exact_hour);
    /* The locale has a reason for a form that differs from its own skeleton's. */
    if (candidate->is_listed && letter != 'c')
        keeps_length |=
            candidate->skeleton.lengths[field] == length || is_number != (candidate->forms[field] > 0);
    if (field == FIELD_HOUR || field == FIELD_MONTH || field == FIELD_WEEKDAY || field == FIELD_YEAR)
        letter = token.letter;
    append_field(out, letter, keeps_length ? token.source.length : length);
}

static Text adjusted(const Search *search, const Candidate *candidate, Text pattern, bool adds_fraction)
{
    Buffer out = { .meter = &search->vm->meter };
    while (pattern.length > 0) {
        PatternToken token = pattern_next(&pattern);
        if (token.letter && search->wanted.forms[token.field])
            append_adjusted_field(&out, search, candidate, token);
        else
            buffer_append_text(&out, token.source);
        if (adds_fraction && token.letter == 's') {
            Locale locale = *search->locale;
            buffer_append_text(
                &out, field_at(numerals_choose(search->vm, &locale, NO_TEXT).symbols, SYMBOL_DECIMAL));
            append_field(&out, 'S', search->wanted.skeleton.lengths[FIELD_FRACTION]);
        }
    }
    return buffer_text(&out);
}

static Text match_appending(const Search *search, unsigned fields)
{
    const unsigned second = 1U << FIELD_SECOND, fraction = 1U << FIELD_FRACTION;
    if (fields == 0)
        return NO_TEXT;
    Match match = nearest(search, fields);
    Text pattern = adjusted(search, match.candidate, match.candidate->pattern, false);
    for (unsigned missing = match.missing; missing != 0; missing = match.missing) {
        if ((missing & (second | fraction)) == fraction && (fields & second)) {
            pattern = adjusted(search, match.candidate, pattern, true);
            match.missing &= ~fraction;
            continue;
        }
        match = nearest(search, missing);
        if (match.missing == missing)
            break;
        Text frame =
            field_at(locale_get(search->locale->data, "dp"), 31 - __builtin_clz(missing & ~match.missing));
        pattern = fill_pattern(search->vm, frame, pattern,
                               adjusted(search, match.candidate, match.candidate->pattern, false));
    }
    return pattern;
}

static Text match_pattern(const Search *search)
{
    const Skeleton *wanted = &search->wanted.skeleton;
    unsigned fields = skeleton_fields(wanted);
    Match match = nearest(search, fields);
    if (match.missing == 0 && match.distance < EXTRA_FIELD)
        return adjusted(search, match.candidate, match.candidate->pattern, false);
    Text date = match_appending(search, fields & DATE_FIELDS),
         time = match_appending(search, fields & TIME_FIELDS);
    if (date.length == 0 || time.length == 0)
        return text_or(date, time);
    int month = wanted->lengths[FIELD_MONTH];
    int style = month == 4 ? !wanted->letters[FIELD_WEEKDAY] : month == 3 ? 2 : 3;
    return fill_pattern(search->vm, field_at(locale_get(search->locale->data, "dg"), style), time, date);
}

Text best_pattern(Vm *vm, const Locale *locale, Skeleton wanted, bool exact_hour)
{
    PatternSource *source = pattern_source(vm, locale->data);
    bool is_reusable = !wanted.letters[FIELD_FRACTION]; /* whose separator goes by the numbering system */
    for (size_t i = 0; is_reusable && i < MIN(source->next_recent, (unsigned)RECENT_PATTERNS); i++) {
        if (memcmp(&source->recent[i].wanted, &wanted, sizeof wanted) == 0 &&
            source->recent[i].exact_hour == exact_hour)
            return source->recent[i].pattern;
    }
    Text pattern = match_pattern(&(Search){ vm, locale, source, candidate_of(wanted), exact_hour });
    size_t oldest = source->next_recent++ % RECENT_PATTERNS;
    source->recent[oldest].wanted = wanted;
    source->recent[oldest].exact_hour = exact_hour;
    source->recent[oldest].pattern = pattern;
    return pattern;
}
