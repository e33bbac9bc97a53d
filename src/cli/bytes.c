#include "cli/bytes.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void *must_have(void *allocation)
{
    if (!allocation)
        fatal(EXIT_FAILURE, "the system has no more memory");
    return allocation;
}

/* No stream is used: opening one makes system calls that the worker's filter forbids. */
void fatal(int status, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_all(STDERR_FILENO, cordon_string("cordon: "));
    write_all(STDERR_FILENO, cordon_string(message));
    write_all(STDERR_FILENO, cordon_string("\n"));
    exit(status);
}

void bytes_grow(Bytes *bytes, size_t extra)
{
    size_t needed = bytes->length + extra;
    size_t doubled = bytes->capacity ? bytes->capacity * 2 : 256;
    bytes->capacity = needed > doubled ? needed : doubled;
    bytes->data = must_have(realloc(bytes->data, bytes->capacity));
}

void bytes_free(Bytes *bytes)
{
    free(bytes->data);
    *bytes = (Bytes){};
}

void bytes_add_number(Bytes *bytes, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    bytes_add(bytes, digits + start, sizeof digits - start);
}

void bytes_add_quoted(Bytes *bytes, cordon_text text)
{
    size_t room = text.length < 1024 ? 6 * text.length + 2 : cordon_json_quote(text, NULL);
    char *place = bytes_reserve(bytes, room);
    bytes->length += cordon_json_quote(text, place);
}

void bytes_add_format(Bytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    (void)vsnprintf(bytes_reserve(bytes, length + 1), length + 1, format, arguments);
    va_end(arguments);
    bytes->length += length;
}

void bytes_add_excerpt(Bytes *bytes, cordon_text text, size_t limit)
{
    bool cut = text.length > limit;
    while (cut && limit && (text.data[limit] & 0xC0) == 0x80)
        limit--;
    bytes_add(bytes, text.data, cut ? limit : text.length);
    bytes_add_string(bytes, cut ? "..." : "");
}

void bytes_drop(Bytes *bytes, size_t count)
{
    bytes->length -= count;
    if (count)
        memmove(bytes->data, bytes->data + count, bytes->length);
}

char *bytes_string(Bytes *bytes)
{
    *bytes_reserve(bytes, 1) = '\0';
    return bytes->data;
}

bool text_starts_with(cordon_text text, cordon_text prefix)
{
    return text.length >= prefix.length && text_equals((cordon_text){ text.data, prefix.length }, prefix);
}

bool text_ends_with(cordon_text text, cordon_text suffix)
{
    return text.length >= suffix.length &&
           text_equals((cordon_text){ text.data + text.length - suffix.length, suffix.length }, suffix);
}

cordon_text text_without_byte_order_mark(cordon_text text)
{
    bool marked = text_starts_with(text, cordon_string("\xEF\xBB\xBF"));
    return marked ? (cordon_text){ text.data + 3, text.length - 3 } : text;
}

bool write_all(int descriptor, cordon_text text)
{
    for (size_t done = 0; done < text.length;) {
        ssize_t count = write(descriptor, text.data + done, text.length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN) /* another process that shares the descriptor has made it non-blocking */
            poll(&(struct pollfd){ .fd = descriptor, .events = POLLOUT }, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}
