/* Finds where the bytes of a result are, by reading the JSON that was written for it. */
#include <inttypes.h>

#include "cordon_json.h"
#include "sandbox/names.h"
#include "sandbox/run.h"

enum {
    PARTS_SHOWN = 3,
    DEEPEST_PATH = 6,
    LONGEST_KEY = 60,
};

typedef struct Part {
    cordon_text key; /* quoted; absent for an element */
    size_t index;
    cordon_json_token value;
} Part;

typedef struct Survey {
    Part largest[PARTS_SHOWN];
    size_t count;
} Survey;

static void rank(Survey *survey, Part part)
{
    for (size_t place = 0; place < PARTS_SHOWN; place++) {
        if (part.value.text.length > survey->largest[place].value.text.length) {
            Part displaced = survey->largest[place];
            survey->largest[place] = part;
            part = displaced;
        }
    }
}

static Survey survey_parts(Meter *meter, cordon_text json)
{
    Survey survey = {};
    cordon_json_reader reader;
    cordon_json_open(&reader, json);
    cordon_json_type type = cordon_json_next(&reader).type;
    while (type == CORDON_JSON_OBJECT || type == CORDON_JSON_ARRAY) {
        Part part = { .index = survey.count, .value = cordon_json_next_whole(&reader) };
        if (part.value.type == CORDON_JSON_KEY) {
            part.key = part.value.text;
            part.value = cordon_json_next_whole(&reader);
        }
        if (reader.depth == 0 || part.value.type == CORDON_JSON_ERROR)
            break;
        meter_spend(meter, FUEL_PER_STEP + part.value.text.length / 2);
        rank(&survey, part);
        survey.count++;
    }
    return survey;
}

static void append_step(Buffer *path, const Part *part)
{
    if (!part->key.data) {
        buffer_format(path, "[%zu]", part->index);
        return;
    }
    Text name = { part->key.data + 1, part->key.length - 2 };
    if (name.length > LONGEST_KEY)
        buffer_format(path, "[member %zu]", part->index + 1);
    else if (is_plain_name(for_host(name)))
        buffer_format(path, ".%.*s", (int)name.length, name.data);
    else
        buffer_format(path, "[\"%.*s\"]", (int)name.length, name.data);
}

static void append_part(Buffer *out, Text path, const Part *part)
{
    buffer_append_text(out, path);
    append_step(out, part);
    buffer_format(out, " (%zu bytes", part->value.text.length);
    if (part->value.type == CORDON_JSON_ARRAY)
        buffer_format(out, ", %zu items", survey_parts(out->meter, part->value.text).count);
    buffer_append_byte(out, ')');
}

/* An object that is nearly all of its parent says nothing that its own members wouldn't say better. */
static bool is_wrapper(const Part *part, size_t parent_length)
{
    return part->value.type == CORDON_JSON_OBJECT && part->value.text.length > parent_length / 10 * 9;
}

void explain_result_size(Buffer *out, Text json, uint64_t limit)
{
    buffer_format(out, "The result is %zu bytes of JSON, and the limit is %" PRIu64 ". ", json.length, limit);
    Buffer path = { .meter = out->meter };
    buffer_append_text(&path, TEXT("result"));
    Survey survey = survey_parts(out->meter, for_host(json));
    if (json.data[0] == '[')
        buffer_format(out, "It is an array of %zu items. ", survey.count);
    size_t length = json.length;
    for (int depth = 0; depth < DEEPEST_PATH && is_wrapper(&survey.largest[0], length); depth++) {
        append_step(&path, &survey.largest[0]);
        length = survey.largest[0].value.text.length;
        survey = survey_parts(out->meter, survey.largest[0].value.text);
    }
    for (size_t place = 0; place < MIN(survey.count, (size_t)PARTS_SHOWN); place++) {
        buffer_append_text(out, place == 0 ? TEXT("Its largest parts: ") : TEXT(", "));
        append_part(out, buffer_text(&path), &survey.largest[place]);
    }
    buffer_append_text(out, survey.count ? TEXT(". ") : TEXT(""));
    buffer_append_text(out, TEXT("Return less: filter, count, or pick the fields that you need."));
}
