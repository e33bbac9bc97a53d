/* The worker's standard input and output: lines in, batched writes out, and a bound on both. */
#pragma once

#include "cli/bytes.h"

typedef struct Input {
    Bytes buffer;
    size_t start;   /* of the first line that hasn't been taken */
    size_t scanned; /* from `start` to here there is no line feed */
    size_t line_limit;
    bool skipping; /* the rest of a line that was too long */
    bool closed;
    Bytes spare; /* a large buffer that a run has given back; its pages are warm */
} Input;

typedef enum LineStatus {
    LINE_NONE,
    LINE_WHOLE,
    LINE_TOO_LONG, /* the text is its beginning */
} LineStatus;

/* The line may be written to, and is valid until the next call. */
LineStatus input_next_line(Input *input, cordon_text *line);
/* Reads once. Call it when every whole line has been taken and the descriptor is readable. */
void input_read(Input *input);
/* Hands over the buffer that holds the line just taken, so that a run can use a large one without a copy. */
Bytes input_lend_buffer(Input *input);
void input_take_back(Input *input, Bytes buffer);
void input_free(Input *input);

typedef struct Output {
    Bytes buffer; /* add whole lines here */
    size_t sent;
    int original_flags;
    bool closed;
} Output;

/* Makes the descriptor non-blocking, until output_close(). */
Output output_open(void);
/* Writes as much as the host takes now. */
void output_write(Output *output);
void output_close(Output *output);

static inline size_t output_backlog(const Output *output)
{
    return output->buffer.length - output->sent;
}

/* While this holds, the worker takes no line and steps no run. */
static inline bool output_is_full(const Output *output)
{
    return output_backlog(output) >= (size_t)16 << 20;
}
