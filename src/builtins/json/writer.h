/* The JSON writer's parts. It writes UTF-8, which JSON.stringify decodes afterwards.
 *
 * The end of the output is passed from function to function, and NULL in its place means that one has thrown.
 * Making room can move the output, so no earlier end may be kept.
 */
#pragma once

#include "builtins/json/json.h"

/* A container that is being written. */
typedef struct Level {
    struct Level *outer;
    Object *object;
    Key key; /* of the member or element that is being written */
} Level;

enum {
    /* Ten units of three bytes fit. */
    GAP_CAPACITY = 32
};

typedef struct Writer {
    Vm *vm;
    Buffer *buffer; /* its length is brought up to date only when it grows, and at the end */
    char *limit;    /* of its capacity */
    const JsonWriteOptions *boundary; /* NULL in JSON.stringify */
    Level *level;                     /* the innermost */
    uint32_t depth;
    Text gap; /* its storage has GAP_CAPACITY bytes, and repeats it up to `gap_stride` */
    size_t gap_stride;
    Value replacer;                /* a function, or EMPTY */
    const ValueList *allowed_keys; /* or NULL */
} Writer;

typedef struct JsonState {
    Cell cell;
    bool refuses_bigints;
} JsonState;

/* Appends a value to the writer's buffer, as json_write() describes. */
CHECKED Answer write_text(Writer *writer, Value value);

char *writer_grow(Writer *writer, char *out, size_t size);

static ALWAYS_INLINE char *make_room(Writer *writer, char *out, size_t size)
{
    return likely(size <= (size_t)(writer->limit - out)) ? out : writer_grow(writer, out, size);
}

/* A string in its quotes, with room for a byte after it. */
char *write_quoted(Writer *writer, char *out, Units units);

/* These write the contents of the innermost level's object, brackets included. The values of members are
 * read from that object, unless they are given. */
char *write_elements(Writer *writer, char *out, Object *array, int64_t length);
char *write_members(Writer *writer, char *out, const ValueList *keys, const Value *values);
char *write_ordinary(Writer *writer, char *out, Object *object);

/* The boundary's departures from JSON.stringify: what stands for an object, or THROWN; and how that is then
 * written, as the innermost level. */
CHECKED Value boundary_substitute(Writer *writer, Object *object);
char *write_at_boundary(Writer *writer, char *out, Object *object);

/* Each throws, about the value that is being written. `earlier` is the level that already holds it. */
void fail_on_cycle(const Writer *writer, const Level *earlier) COLD;
void fail_on_depth(const Writer *writer) COLD;
void fail_at_boundary(const Writer *writer, const char *problem) COLD;
