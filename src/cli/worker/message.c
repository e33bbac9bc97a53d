#include "cli/worker/message.h"

#include "cli/settings.h"

#include <math.h>
#include <stdlib.h>

static cordon_json_token *find_member(Message *message, cordon_text name)
{
#define TRY_MEMBER(member)      \
    if (text_is(name, #member)) \
        return &message->member;
    MESSAGE_MEMBERS(TRY_MEMBER)
#undef TRY_MEMBER
    return NULL;
}

bool message_parse(Message *message, cordon_text line, Bytes *problem)
{
    *message = (Message){};
    cordon_json_reader reader;
    cordon_json_open(&reader, line);
    if (cordon_json_next(&reader).type != CORDON_JSON_OBJECT) {
        bytes_add_string(problem, "The line is not a JSON object");
        return false;
    }
    for (cordon_json_token key; (key = cordon_json_next(&reader)).type == CORDON_JSON_KEY;) {
        cordon_json_token value = cordon_json_next_whole(&reader);
        cordon_text name = unquote_in_place(key);
        cordon_json_token *member = find_member(message, name);
        if (member)
            *member = value.type == CORDON_JSON_NULL ? (cordon_json_token){} : value;
        else if (!message->unknown.data)
            message->unknown = name;
    }
    if (cordon_json_next(&reader).type == CORDON_JSON_END)
        return true;
    bytes_add_format(problem, "The line is not valid JSON: %s at byte %zu", reader.error, reader.offset + 1);
    return false;
}

void add_name(Bytes *problem, cordon_text name)
{
    enum {
        MAX_SHOWN = 100
    };
    bytes_add_string(problem, "\"");
    bytes_add_excerpt(problem, name, MAX_SHOWN);
    bytes_add_string(problem, "\"");
}

bool member_must_be(Bytes *problem, cordon_text name, const char *wanted)
{
    add_name(problem, name);
    bytes_add_format(problem, " must be %s", wanted);
    return false;
}

bool read_string(cordon_json_token member, const char *name, cordon_text *text, Bytes *problem)
{
    if (member.type != CORDON_JSON_STRING)
        return member_must_be(problem, cordon_string(name), "a string");
    *text = unquote_in_place(member);
    return true;
}

bool read_count(cordon_json_token member, cordon_text name, uint64_t *count, Bytes *problem)
{
    char digits[64];
    if (member.type != CORDON_JSON_NUMBER || member.text.data[0] == '-' ||
        member.text.length >= sizeof digits)
        return member_must_be(problem, name, "a number that is not negative");
    memcpy(digits, member.text.data, member.text.length);
    digits[member.text.length] = '\0';
    if (member.integer) {
        *count = strtoull(digits, NULL, 10);
        return true;
    }
    double number = ceil(strtod(digits, NULL));
    *count = number < 0x1p64 ? (uint64_t)number : CORDON_UNLIMITED;
    return true;
}

bool read_flag(cordon_json_token member, const char *name, bool *flag, Bytes *problem)
{
    if (member.type == CORDON_JSON_TRUE || member.type == CORDON_JSON_FALSE)
        *flag = member.type == CORDON_JSON_TRUE;
    else if (is_present(member))
        return member_must_be(problem, cordon_string(name), "true or false");
    return true;
}

bool read_language(const Message *message, cordon_language *language, Bytes *problem)
{
    cordon_json_token member = message->language;
    return !is_present(member) ||
           (member.type == CORDON_JSON_STRING && parse_language(unquote_in_place(member), language)) ||
           member_must_be(problem, cordon_string("language"), "\"typescript\" or \"javascript\"");
}
