/* JSON text for hosts written in C: a pull reader, and quoting.
 *
 * Everything that crosses between a host and a run is JSON. These functions take it apart and put it
 * together without allocating or recursing, in time that is linear in the text. Any thread may call them.
 *
 *     cordon_json_reader reader;
 *     cordon_json_open(&reader, text);
 *     if (cordon_json_next(&reader).type == CORDON_JSON_OBJECT)
 *         while ((key = cordon_json_next(&reader)).type == CORDON_JSON_KEY)
 *             value = cordon_json_next_whole(&reader);
 */
#ifndef CORDON_JSON_H
#define CORDON_JSON_H

#include "cordon.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CORDON_JSON_MAX_DEPTH 16384

typedef enum cordon_json_type {
    CORDON_JSON_END,   /* the text was one whole value, and has been read */
    CORDON_JSON_ERROR, /* see the reader's `error` and `offset`; every later token is an error too */
    CORDON_JSON_NULL,
    CORDON_JSON_FALSE,
    CORDON_JSON_TRUE,
    CORDON_JSON_NUMBER,
    CORDON_JSON_STRING,
    CORDON_JSON_KEY,
    CORDON_JSON_ARRAY,
    CORDON_JSON_ARRAY_END,
    CORDON_JSON_OBJECT,
    CORDON_JSON_OBJECT_END
} cordon_json_type;

typedef struct cordon_json_token {
    cordon_json_type type;
    bool escaped;     /* string, key: it holds a backslash */
    bool integer;     /* number: it has no fraction and no exponent */
    cordon_text text; /* as it is written, with a string's quotes */
} cordon_json_token;

/* Points only into its text, so it may be copied or kept between calls. */
typedef struct cordon_json_reader {
    cordon_text text;
    size_t offset;     /* how far it has read, or where the error is */
    const char *error; /* NULL, or a static phrase such as "expected ':'" */
    uint32_t depth;    /* the arrays and objects that are open */
    uint32_t private_state;
    uint8_t private_nesting[CORDON_JSON_MAX_DEPTH / 8];
} cordon_json_reader;

CORDON_API void cordon_json_open(cordon_json_reader *reader, cordon_text text);

/* The next token. Checks the whole grammar, but not that the bytes in strings are UTF-8. */
CORDON_API cordon_json_token cordon_json_next(cordon_json_reader *reader);

/* The same, but an array or object comes as one token that spans all of it. Its inside is passed over at
 * several gigabytes a second, at any depth and unchecked: that is left to whoever reads it. */
CORDON_API cordon_json_token cordon_json_next_whole(cordon_json_reader *reader);

/* Gives the characters of a string or key. If the token is `escaped` they are written to `out`, which has
 * room for `token.text.length` bytes and may be the token's own text. If not, `out` is unused and the result
 * points into the token. An escape for half of a surrogate pair becomes U+FFFD. */
CORDON_API cordon_text cordon_json_unquote(cordon_json_token token, char *out);

/* Writes `text` as a JSON string, quotes included, and returns the number of bytes, which is at most
 * 6 * text.length + 2. With NULL for `out` it only measures. Bytes that aren't UTF-8 become U+FFFD. */
CORDON_API size_t cordon_json_quote(cordon_text text, char *out);

/* The length of the start of `text` that is well-formed UTF-8. A run takes any other byte for U+FFFD. */
CORDON_API size_t cordon_utf8_length(cordon_text text);

#ifdef __cplusplus
}
#endif

#endif
