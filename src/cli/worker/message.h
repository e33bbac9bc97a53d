/* A line from the host, taken apart one level deep. Its values stay JSON text within the line. */
#pragma once

#include "cli/bytes.h"

/* The most frequent come first. */
/* clang-format off */
#define MESSAGE_MEMBERS(X) \
    X(type) X(id) X(code) X(call) X(value) X(globals) X(functions) X(limits) X(language) X(result) \
    X(modules) X(bigIntegers) X(timeZone) X(locale) X(error) X(reason) X(name) X(source) X(module) \
    X(dataset) X(datasets) X(record) X(awaitStored) X(journal) X(seed) \
    X(group) X(groups) X(notify) X(markDoubles)
/* clang-format on */

enum {
    MAX_ID_BYTES = 256
};

typedef struct Message {
    /* One that is absent or null has no text. */
#define DECLARE_MEMBER(member) cordon_json_token member;
    MESSAGE_MEMBERS(DECLARE_MEMBER)
#undef DECLARE_MEMBER
    cordon_text unknown; /* the first name that isn't one of those */
} Message;

/* False if the line isn't a JSON object, with the reason in `problem`. The members before the fault are set.
 */
bool message_parse(Message *message, cordon_text line, Bytes *problem);

static inline bool is_present(cordon_json_token member)
{
    return member.text.data != NULL;
}

/* Adds `"name" must be wanted` to `problem`, and returns false. */
bool member_must_be(Bytes *problem, cordon_text name, const char *wanted);

/* Decodes a string within the line, so each may be read once. */
bool read_string(cordon_json_token member, const char *name, cordon_text *text, Bytes *problem);
/* A number that isn't negative, rounded up. One too large to hold becomes CORDON_UNLIMITED. */
bool read_count(cordon_json_token member, cordon_text name, uint64_t *count, Bytes *problem);

/* Leaves `*flag` alone if the member is absent. */
bool read_flag(cordon_json_token member, const char *name, bool *flag, Bytes *problem);
/* Leaves `*language` alone if the message names none. */
bool read_language(const Message *message, cordon_language *language, Bytes *problem);

/* Adds a name from the host to a message, in quotes, and cut short if it is long. */
void add_name(Bytes *problem, cordon_text name);
