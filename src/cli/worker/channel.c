#include "cli/worker/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    READ_SIZE = 128 * 1024,
    /* Fresh pages cost thirty times as much as a copy, so buffers up to this size are kept for the next line.
     */
    KEPT_BUFFER_BYTES = 16 << 20,
};

LineStatus input_next_line(Input *input, cordon_text *line)
{
    while (input->start < input->buffer.length) {
        const char *start = input->buffer.data + input->start;
        const char *end = input->buffer.data + input->buffer.length;
        const char *feed =
            memchr(input->buffer.data + input->scanned, '\n', input->buffer.length - input->scanned);
        *line = (cordon_text){ start, (size_t)((feed ? feed : end) - start) };
        input->scanned = input->start + line->length + (feed != NULL);

        bool skipped = input->skipping;
        bool too_long = line->length > input->line_limit;
        if (!feed && !skipped && !too_long && !input->closed)
            break;
        input->start = input->scanned;
        input->skipping = !feed;
        if (!skipped)
            return too_long ? LINE_TOO_LONG : LINE_WHOLE;
    }
    if (input->start && input->buffer.capacity > KEPT_BUFFER_BYTES)
        input_take_back(input, input_lend_buffer(input));
    return LINE_NONE;
}

/* Carries what hasn't been taken over to the empty buffer `next`, and returns the old one. */
static Bytes change_buffer(Input *input, Bytes next)
{
    Bytes old = input->buffer;
    bytes_add(&next, old.data + input->start, old.length - input->start);
    input->buffer = next;
    input->scanned -= input->start;
    input->start = 0;
    return old;
}

Bytes input_lend_buffer(Input *input)
{
    Bytes spare = input->spare;
    input->spare = (Bytes){};
    return change_buffer(input, spare);
}

void input_take_back(Input *input, Bytes buffer)
{
    if (buffer.capacity > KEPT_BUFFER_BYTES || buffer.capacity <= input->spare.capacity) {
        bytes_free(&buffer);
        return;
    }
    bytes_free(&input->spare);
    input->spare = (Bytes){ buffer.data, 0, buffer.capacity };
}

void input_read(Input *input)
{
    bool outgrown = input->buffer.length + READ_SIZE > input->buffer.capacity;
    if (outgrown && input->spare.capacity > input->buffer.capacity)
        input_take_back(input, input_lend_buffer(input));
    bytes_drop(&input->buffer, input->start);
    input->scanned -= input->start;
    input->start = 0;

    ssize_t count = read(STDIN_FILENO, bytes_reserve(&input->buffer, READ_SIZE), READ_SIZE);
    if (count > 0)
        input->buffer.length += (size_t)count;
    else if (count == 0 || (errno != EAGAIN && errno != EINTR))
        input->closed = true;
}

void input_free(Input *input)
{
    bytes_free(&input->buffer);
    bytes_free(&input->spare);
}

/* A terminal stays blocking: the shell shares it, and would inherit the change if we were interrupted. */
Output output_open(void)
{
    Output output = { .original_flags = fcntl(STDOUT_FILENO, F_GETFL) };
    if (!isatty(STDOUT_FILENO))
        fcntl(STDOUT_FILENO, F_SETFL, output.original_flags | O_NONBLOCK);
    return output;
}

void output_write(Output *output)
{
    if (output_backlog(output) == 0)
        return;
    ssize_t count = write(STDOUT_FILENO, output->buffer.data + output->sent, output_backlog(output));
    if (count < 0) {
        output->closed = errno != EAGAIN && errno != EINTR;
        return;
    }
    output->sent += (size_t)count;
    /* Moving the rest only when it is the smaller part keeps the copying linear. */
    if (output->sent >= output_backlog(output)) {
        bytes_drop(&output->buffer, output->sent);
        output->sent = 0;
    }
    if (output->buffer.length == 0 && output->buffer.capacity > KEPT_BUFFER_BYTES)
        bytes_free(&output->buffer);
}

void output_close(Output *output)
{
    fcntl(STDOUT_FILENO, F_SETFL, output->original_flags);
    bytes_free(&output->buffer);
}
