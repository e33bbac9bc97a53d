/* Memory and text for the command. It has no use for a half-built message, so it exits when the system
 * has no memory, and callers never check. */
#pragma once

#include "cordon_json.h"

#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

enum {
    EXIT_USAGE = 2
};

/* Returns `allocation`, or exits if it is NULL. */
void *must_have(void *allocation) __attribute__((returns_nonnull));

/* Prints "cordon: " and the message on standard error, and exits. */
[[noreturn]] void fatal(int status, const char *format, ...) PRINTF_LIKE(2, 3);

/* A growing buffer. All zeros is an empty one. */
typedef struct Bytes {
    char *data;
    size_t length, capacity;
} Bytes;

void bytes_grow(Bytes *bytes, size_t extra);
void bytes_free(Bytes *bytes);

/* Makes room for `extra` more bytes, and gives their place. */
static inline char *bytes_reserve(Bytes *bytes, size_t extra)
{
    if (!bytes->data || extra > bytes->capacity - bytes->length)
        bytes_grow(bytes, extra);
    return bytes->data + bytes->length;
}

/* A buffer also serves as an array of any one type, through this and BYTES_COUNT. */
static inline void bytes_add(Bytes *bytes, const void *data, size_t length)
{
    if (length)
        memcpy(bytes_reserve(bytes, length), data, length);
    bytes->length += length;
}

#define BYTES_COUNT(bytes, Type) ((bytes).length / sizeof(Type))
#define BYTES_ITEMS(bytes, Type) ((Type *)(void *)(bytes).data)

static inline void bytes_add_text(Bytes *bytes, cordon_text text)
{
    bytes_add(bytes, text.data, text.length);
}

static inline void bytes_add_string(Bytes *bytes, const char *string)
{
    bytes_add(bytes, string, strlen(string));
}

void bytes_add_number(Bytes *bytes, uint64_t number);
/* Adds `text` as a JSON string. */
void bytes_add_quoted(Bytes *bytes, cordon_text text);
void bytes_add_format(Bytes *bytes, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds at most `limit` bytes of whole characters, and "..." if that isn't all. */
void bytes_add_excerpt(Bytes *bytes, cordon_text text, size_t limit);
/* Removes the first `count` bytes. */
void bytes_drop(Bytes *bytes, size_t count);
/* The contents with a NUL after them, which `length` doesn't count. */
char *bytes_string(Bytes *bytes);

static inline cordon_text bytes_text(const Bytes *bytes)
{
    return (cordon_text){ bytes->data ? bytes->data : "", bytes->length };
}

static inline bool text_equals(cordon_text a, cordon_text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool text_is(cordon_text text, const char *string)
{
    return text_equals(text, (cordon_text){ string, strlen(string) });
}

bool text_starts_with(cordon_text text, cordon_text prefix);
bool text_ends_with(cordon_text text, cordon_text suffix);
cordon_text text_without_byte_order_mark(cordon_text text);

/* The characters of a string token. It is decoded where it lies, so its text must be writable, and this
 * may be called only once for it. */
static inline cordon_text unquote_in_place(cordon_json_token token)
{
    return cordon_json_unquote(token, (char *)token.text.data);
}

/* Writes it all to a blocking descriptor. False, with errno set, if that fails. */
bool write_all(int descriptor, cordon_text text);
