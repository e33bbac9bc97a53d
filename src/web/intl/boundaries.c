/* Each scan starts at a boundary and looks only ahead. The comments give the numbers of the standard's rules.
 */
#include "web/intl/boundaries.h"

#include "base/utf.h"

/* Each value is a bit, so that a rule can name a set of them. */
#define BIT(index) (1U << (index))
enum {
    GRAPHEME_OTHER = BIT(0),
    GRAPHEME_CR = BIT(1),
    GRAPHEME_LF = BIT(2),
    GRAPHEME_CONTROL = BIT(3),
    GRAPHEME_EXTEND = BIT(4),
    GRAPHEME_ZWJ = BIT(5),
    GRAPHEME_REGIONAL_INDICATOR = BIT(6),
    GRAPHEME_PREPEND = BIT(7),
    GRAPHEME_SPACINGMARK = BIT(8),
    GRAPHEME_L = BIT(9),
    GRAPHEME_V = BIT(10),
    GRAPHEME_T = BIT(11),
    GRAPHEME_LV = BIT(12),
    GRAPHEME_LVT = BIT(13),
};
enum {
    WORD_OTHER = BIT(0),
    WORD_CR = BIT(1),
    WORD_LF = BIT(2),
    WORD_NEWLINE = BIT(3),
    WORD_EXTEND = BIT(4),
    WORD_ZWJ = BIT(5),
    WORD_REGIONAL_INDICATOR = BIT(6),
    WORD_FORMAT = BIT(7),
    WORD_KATAKANA = BIT(8),
    WORD_HEBREW_LETTER = BIT(9),
    WORD_ALETTER = BIT(10),
    WORD_SINGLE_QUOTE = BIT(11),
    WORD_DOUBLE_QUOTE = BIT(12),
    WORD_MIDNUMLET = BIT(13),
    WORD_MIDLETTER = BIT(14),
    WORD_MIDNUM = BIT(15),
    WORD_NUMERIC = BIT(16),
    WORD_EXTENDNUMLET = BIT(17),
    WORD_WSEGSPACE = BIT(18),
};
enum {
    SENTENCE_OTHER = BIT(0),
    SENTENCE_CR = BIT(1),
    SENTENCE_LF = BIT(2),
    SENTENCE_SEP = BIT(3),
    SENTENCE_EXTEND = BIT(4),
    SENTENCE_FORMAT = BIT(5),
    SENTENCE_SP = BIT(6),
    SENTENCE_LOWER = BIT(7),
    SENTENCE_UPPER = BIT(8),
    SENTENCE_OLETTER = BIT(9),
    SENTENCE_NUMERIC = BIT(10),
    SENTENCE_ATERM = BIT(11),
    SENTENCE_STERM = BIT(12),
    SENTENCE_CLOSE = BIT(13),
    SENTENCE_SCONTINUE = BIT(14),
};
enum {
    CONJUNCT_NONE,
    CONJUNCT_CONSONANT,
    CONJUNCT_EXTEND,
    CONJUNCT_LINKER
};

typedef struct BreakClass {
    uint32_t grapheme, word, sentence;
    uint8_t conjunct;
    bool is_pictograph, is_unspaced;
} BreakClass;

/* A run is its first code point × 256 + its class. */
#include "web/intl/segment_tables.inc"

typedef struct Cursor {
    Meter *meter;
    Units text;
    uint32_t at;
} Cursor;

static BreakClass class_of(uint32_t code_point)
{
    enum {
        FIRST_SYLLABLE = 0xAC00,
        SYLLABLES = 11172,
        FINALS = 28
    };
    if (code_point < COUNT_OF(latin1_classes))
        return break_classes[latin1_classes[code_point]];
    size_t low = 0;
    for (size_t high = COUNT_OF(class_runs); high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(class_runs[middle] >> 8 <= code_point ? &low : &high) = middle;
    }
    BreakClass class = break_classes[class_runs[low] & 0xFF];
    if (code_point - FIRST_SYLLABLE < SYLLABLES && (code_point - FIRST_SYLLABLE) % FINALS != 0)
        class.grapheme = GRAPHEME_LVT;
    return class;
}

/* At the end, a class that is in no set. */
static BreakClass advance(Cursor *cursor)
{
    meter_spend(cursor->meter, (size_t)2 * FUEL_PER_STEP);
    return cursor->at < cursor->text.length ? class_of(units_next_code_point(cursor->text, &cursor->at))
                                            : (BreakClass){};
}

static BreakClass peek(Cursor cursor)
{
    return advance(&cursor);
}

/* ---- Graphemes ---- */

static bool graphemes_join(uint32_t before, uint32_t after)
{
    const uint32_t controls = GRAPHEME_CR | GRAPHEME_LF | GRAPHEME_CONTROL;
    if (!after || ((before | after) & controls)) /* 2 to 5 */
        return before == GRAPHEME_CR && after == GRAPHEME_LF;
    return (before == GRAPHEME_L &&
            (after & (GRAPHEME_L | GRAPHEME_V | GRAPHEME_LV | GRAPHEME_LVT))) || /* 6 to 9b */
           ((before & (GRAPHEME_LV | GRAPHEME_V)) && (after & (GRAPHEME_V | GRAPHEME_T))) ||
           ((before & (GRAPHEME_LVT | GRAPHEME_T)) && after == GRAPHEME_T) ||
           (after & (GRAPHEME_EXTEND | GRAPHEME_ZWJ | GRAPHEME_SPACINGMARK)) || before == GRAPHEME_PREPEND;
}

Segment next_grapheme(Meter *meter, Units text, uint32_t start)
{
    Cursor cursor = { meter, text, start };
    bool in_pictograph = false, in_conjunct = false, is_linked = false, half_flag = false;
    for (BreakClass before = advance(&cursor);; before = advance(&cursor)) {
        bool joins_pictograph = in_pictograph && before.grapheme == GRAPHEME_ZWJ; /* 11 */
        in_pictograph = before.is_pictograph || (in_pictograph && before.grapheme == GRAPHEME_EXTEND);
        in_conjunct = before.conjunct == CONJUNCT_CONSONANT || (in_conjunct && before.conjunct); /* 9c */
        is_linked = in_conjunct &&
                    (before.conjunct == CONJUNCT_LINKER || (is_linked && before.conjunct == CONJUNCT_EXTEND));
        half_flag = before.grapheme == GRAPHEME_REGIONAL_INDICATOR && !half_flag; /* 12, 13 */

        BreakClass after = peek(cursor);
        if (!graphemes_join(before.grapheme, after.grapheme) && !(joins_pictograph && after.is_pictograph) &&
            !(is_linked && after.conjunct == CONJUNCT_CONSONANT) &&
            !(half_flag && after.grapheme == GRAPHEME_REGIONAL_INDICATOR))
            return (Segment){ .start = start, .end = cursor.at };
    }
}

/* ---- Words ---- */

enum {
    WORD_BREAKS = WORD_CR | WORD_LF | WORD_NEWLINE,
    WORD_LETTERS = WORD_ALETTER | WORD_HEBREW_LETTER,
    WORD_PARTS = WORD_LETTERS | WORD_NUMERIC | WORD_KATAKANA,
};

/* Passes a character and what attaches to it (3c, 4). */
static BreakClass advance_in_word(Cursor *cursor, bool *has_marks)
{
    BreakClass class = advance(cursor);
    *has_marks = false;
    for (uint32_t last = class.word; !(class.word & WORD_BREAKS);) {
        BreakClass next = peek(*cursor);
        if (last == WORD_ZWJ && next.is_pictograph)
            class = next;
        else if (!(next.word & (WORD_EXTEND | WORD_FORMAT | WORD_ZWJ)))
            break;
        last = advance(cursor).word;
        *has_marks = true;
    }
    return class;
}

/* What must follow `middle` for it to join `before`; 0 if nothing would do (6, 7, 7b, 7c, 11, 12). */
static uint32_t needed_after(uint32_t before, uint32_t middle)
{
    if ((before & WORD_LETTERS) && (middle & (WORD_MIDLETTER | WORD_MIDNUMLET | WORD_SINGLE_QUOTE)))
        return WORD_LETTERS;
    if (before == WORD_NUMERIC && (middle & (WORD_MIDNUM | WORD_MIDNUMLET | WORD_SINGLE_QUOTE)))
        return WORD_NUMERIC;
    return before == WORD_HEBREW_LETTER && middle == WORD_DOUBLE_QUOTE ? WORD_HEBREW_LETTER : 0;
}

/* 3, 5, 7a, 8 to 10, 13 to 13b. */
static bool words_join(uint32_t before, uint32_t after)
{
    return (before == WORD_CR && after == WORD_LF) ||
           ((before & (WORD_LETTERS | WORD_NUMERIC)) && (after & (WORD_LETTERS | WORD_NUMERIC))) ||
           (before == WORD_HEBREW_LETTER && after == WORD_SINGLE_QUOTE) ||
           (before == WORD_KATAKANA && after == WORD_KATAKANA) ||
           ((before & (WORD_PARTS | WORD_EXTENDNUMLET)) && after == WORD_EXTENDNUMLET) ||
           (before == WORD_EXTENDNUMLET && (after & WORD_PARTS));
}

Segment next_word(Meter *meter, Units text, uint32_t start)
{
    Cursor cursor = { meter, text, start };
    Segment segment = { .start = start };
    bool has_marks, half_flag = false;
    for (BreakClass before = advance_in_word(&cursor, &has_marks);;) {
        segment.is_word_like |=
            (before.word & WORD_PARTS) || (before.word == WORD_EXTENDNUMLET && segment.end > start);
        segment.needs_dictionary |= before.is_unspaced;
        segment.end = cursor.at;
        half_flag = before.word == WORD_REGIONAL_INDICATOR && !half_flag;
        uint32_t after = peek(cursor).word, needed = needed_after(before.word, after);
        bool joins = words_join(before.word, after) ||
                     (half_flag && after == WORD_REGIONAL_INDICATOR) ||                        /* 15, 16 */
                     (before.word == WORD_WSEGSPACE && after == WORD_WSEGSPACE && !has_marks); /* 3d */
        if (!joins && !needed)
            return segment;
        before = advance_in_word(&cursor, &has_marks);
        if (before.word == after && (peek(cursor).word & needed))
            before = advance_in_word(&cursor, &has_marks);
        else if (!joins)
            return segment;
    }
}

/* ---- Sentences ---- */

enum {
    SENTENCE_BREAKS = SENTENCE_CR | SENTENCE_LF | SENTENCE_SEP,
    SENTENCE_ENDS = SENTENCE_ATERM | SENTENCE_STERM,
    SENTENCE_CASED = SENTENCE_UPPER | SENTENCE_LOWER,
};

/* Passes a character and what attaches to it (3, 5). */
static uint32_t advance_in_sentence(Cursor *cursor)
{
    uint32_t class = advance(cursor).sentence;
    uint32_t attached = class == SENTENCE_CR      ? SENTENCE_LF
                        : class & SENTENCE_BREAKS ? 0
                                                  : SENTENCE_EXTEND | SENTENCE_FORMAT;
    while (peek(*cursor).sentence & attached) {
        advance(cursor);
        attached &= ~(uint32_t)SENTENCE_LF;
    }
    return class;
}

/* 8. */
static bool goes_on_in_lower_case(Cursor cursor)
{
    uint32_t class;
    do
        class = advance(&cursor).sentence;
    while (class && !(class & (SENTENCE_OLETTER | SENTENCE_CASED | SENTENCE_BREAKS | SENTENCE_ENDS)));
    return class == SENTENCE_LOWER;
}

/* Passes what belongs with a full stop or the like, and says whether the sentence ends there (6 to 11). */
static bool ends_sentence(Cursor *cursor, uint32_t before, uint32_t mark)
{
    uint32_t next = peek(*cursor).sentence;
    if (mark == SENTENCE_ATERM &&
        (next == SENTENCE_NUMERIC || ((before & SENTENCE_CASED) && next == SENTENCE_UPPER)))
        return false;
    while (peek(*cursor).sentence == SENTENCE_CLOSE)
        advance_in_sentence(cursor);
    while (peek(*cursor).sentence == SENTENCE_SP)
        advance_in_sentence(cursor);
    return !(peek(*cursor).sentence & (SENTENCE_SCONTINUE | SENTENCE_ENDS | SENTENCE_BREAKS)) &&
           !(mark == SENTENCE_ATERM && goes_on_in_lower_case(*cursor));
}

Segment next_sentence(Meter *meter, Units text, uint32_t start)
{
    Cursor cursor = { meter, text, start };
    for (uint32_t before = 0, class; (class = advance_in_sentence(&cursor)) != 0; before = class) {
        if ((class & SENTENCE_BREAKS) || ((class & SENTENCE_ENDS) && ends_sentence(&cursor, before, class)))
            break;
    }
    return (Segment){ .start = start, .end = cursor.at };
}
