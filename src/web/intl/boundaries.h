/* The boundaries of graphemes, words and sentences (UAX #29). */
#pragma once

#include "base/meter.h"

typedef struct Segment {
    uint32_t start, end;
    bool is_word_like;
    /* It is in a script that has no spaces, whose words only a dictionary could find. */
    bool needs_dictionary;
} Segment;

/* Each gives the segment from a boundary that is before the end of the text. */
Segment next_grapheme(Meter *meter, Units text, uint32_t start);
Segment next_word(Meter *meter, Units text, uint32_t start);
Segment next_sentence(Meter *meter, Units text, uint32_t start);
