#include "base/buffer.h"

#include <stdio.h>

enum {
    SMALLEST_CAPACITY = 64,
    DOUBLING_LIMIT = 1 << 20
};

void buffer_grow(Buffer *buffer, size_t extra)
{
    size_t step = buffer->capacity < DOUBLING_LIMIT ? buffer->capacity : buffer->capacity / 2;
    size_t needed = extra > SIZE_MAX / 2 ? SIZE_MAX / 2 : buffer->length + extra;
    size_t capacity = MAX(needed, MAX(buffer->capacity + step, (size_t)SMALLEST_CAPACITY));
    char *data = buffer->meter->hooks->allocate(buffer->meter, capacity, buffer->scanned);
    meter_move(buffer->meter, data, buffer->data, buffer->length);

    /* The buffer stays readable at every poll, so the old block goes last. */
    char *old = buffer->borrowed ? NULL : buffer->data;
    buffer->data = data;
    buffer->capacity = capacity;
    buffer->borrowed = false;
    meter_release(buffer->meter, old);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int measured = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (measured <= 0)
        return;
    size_t size = (size_t)measured + 1;
    buffer->length += (size_t)vsnprintf(buffer_reserve(buffer, size), size, format, arguments);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

void buffer_release(Buffer *buffer)
{
    char *old = buffer->borrowed ? NULL : buffer->data;
    *buffer = (Buffer){ .meter = buffer->meter, .scanned = buffer->scanned };
    meter_release(buffer->meter, old);
}
