/* Growable bytes on a meter. Start one as `Buffer buffer = { .meter = meter };`.
 *
 * Growth moves `data`. The collector ignores the contents unless `scanned` is set from the start.
 */
#pragma once

#include <stdarg.h>

#include "base/meter.h"

typedef struct Buffer {
    Meter *meter;
    char *data;
    size_t length;
    size_t capacity;
    bool scanned;
    /* `data` is the caller's own storage, such as an array on the stack, until the first growth. */
    bool borrowed;
} Buffer;

#define BUFFER_ON(meter_, array) \
    ((Buffer){ .meter = (meter_), .data = (char *)(array), .capacity = sizeof(array), .borrowed = true })

void buffer_grow(Buffer *buffer, size_t extra);

/* Returns room for `extra` more bytes. The caller adds what it wrote to `length`. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (unlikely(buffer->capacity - buffer->length < extra || !buffer->data))
        buffer_grow(buffer, extra);
    return buffer->data + buffer->length;
}

/* Adds `size` bytes for the caller to fill. */
static inline void *buffer_extend(Buffer *buffer, size_t size)
{
    char *room = buffer_reserve(buffer, size);
    buffer->length += size;
    return room;
}

/* `bytes` must not point into this buffer. */
static inline void buffer_append(Buffer *buffer, const void *bytes, size_t size)
{
    meter_move(buffer->meter, buffer_reserve(buffer, size), bytes, size);
    buffer->length += size;
}

static inline void buffer_append_byte(Buffer *buffer, char byte)
{
    *(char *)buffer_extend(buffer, 1) = byte;
}

static inline void buffer_append_text(Buffer *buffer, Text text)
{
    buffer_append(buffer, text.data, text.length);
}

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){ buffer->data ? buffer->data : "", buffer->length };
}

/* For integers and short text only: the C library's formatting of fractions follows the locale. */
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Optional: gives the memory back now, and leaves the buffer empty. */
void buffer_release(Buffer *buffer);
