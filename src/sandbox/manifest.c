#include "sandbox/manifest.h"

#include "base/buffer.h"
#include "cordon_json.h"

enum {
    MAX_CONDITION_DEPTH = 16
};

/* A walk over the members of an object or the elements of an array. */
typedef struct Walk {
    Meter *meter;
    cordon_json_reader reader;
    Text key; /* no data in an array */
    cordon_json_token value;
} Walk;

/* Paths and conditions need no escapes, so strings are used as they are written. */
static Text inside_quotes(cordon_json_token token)
{
    return (Text){ token.text.data + 1, token.text.length - 2 };
}

static void walk_open(Walk *walk, Meter *meter, cordon_text json)
{
    walk->meter = meter;
    cordon_json_open(&walk->reader, json);
    cordon_json_next(&walk->reader);
}

static bool walk_next(Walk *walk)
{
    walk->key = (Text){};
    walk->value = cordon_json_next_whole(&walk->reader);
    if (walk->value.type == CORDON_JSON_KEY) {
        walk->key = inside_quotes(walk->value);
        walk->value = cordon_json_next_whole(&walk->reader);
    }
    meter_spend(walk->meter, FUEL_PER_STEP + walk->key.length + walk->value.text.length);
    return walk->reader.depth && !walk->reader.error;
}

static cordon_json_token find_member(Meter *meter, Text manifest, Text name)
{
    size_t mark = manifest.length >= 3 && !memcmp(manifest.data, "\xEF\xBB\xBF", 3) ? 3 : 0;
    Walk walk;
    walk_open(&walk, meter, (cordon_text){ manifest.data + mark, manifest.length - mark });
    while (walk_next(&walk))
        if (texts_equal(walk.key, name))
            return walk.value;
    return (cordon_json_token){ .type = CORDON_JSON_NULL };
}

Text manifest_main(Meter *meter, Text manifest)
{
    cordon_json_token main = find_member(meter, manifest, TEXT("main"));
    return main.type == CORDON_JSON_STRING ? inside_quotes(main) : (Text){};
}

static Text choose_target(Meter *meter, cordon_json_token value, Text condition, int depth)
{
    if (value.type == CORDON_JSON_STRING)
        return inside_quotes(value);
    Text target = {};
    bool has_choices = value.type == CORDON_JSON_OBJECT || value.type == CORDON_JSON_ARRAY;
    if (!has_choices || depth == MAX_CONDITION_DEPTH || !meter_enter(meter))
        return target;
    Walk walk;
    walk_open(&walk, meter, value.text);
    while (!target.data && walk_next(&walk))
        if (!walk.key.data || texts_equal(walk.key, condition) || texts_equal(walk.key, TEXT("default")))
            target = choose_target(meter, walk.value, condition, depth + 1);
    meter_leave(meter);
    return target;
}

typedef struct Export {
    cordon_json_token value;
    Text match;                     /* what a star in its key stands for */
    size_t before_star, key_length; /* of two patterns, the one with more of these wins */
} Export;

static void try_pattern(Export *best, Text key, cordon_json_token value, Text subpath)
{
    const char *star = memchr(key.data, '*', key.length);
    if (!star || subpath.length < key.length)
        return;
    size_t before = (size_t)(star - key.data), after = key.length - before - 1;
    bool matches = !memcmp(subpath.data, key.data, before) &&
                   !memcmp(subpath.data + subpath.length - after, star + 1, after);
    if (matches && (before != best->before_star ? before > best->before_star : key.length > best->key_length))
        *best =
            (Export){ value, { subpath.data + before, subpath.length - before - after }, before, key.length };
}

/* `exports` either maps subpaths, which start with a dot, to targets, or is itself the entry's target. */
static Export find_export(Meter *meter, cordon_json_token exports, Text subpath)
{
    Export best = { .value = { .type = CORDON_JSON_NULL } };
    bool has_subpaths = false;
    Walk walk;
    if (exports.type == CORDON_JSON_OBJECT) {
        walk_open(&walk, meter, exports.text);
        while (walk_next(&walk) && walk.key.length && walk.key.data[0] == '.') {
            has_subpaths = true;
            Text key = { walk.key.data + 1, walk.key.length - 1 };
            if (texts_equal(key, subpath))
                return (Export){ .value = walk.value };
            try_pattern(&best, key, walk.value, subpath);
        }
    }
    return has_subpaths || subpath.length ? best : (Export){ .value = exports };
}

Text manifest_export(Meter *meter, Text manifest, Text subpath, bool by_import)
{
    Export export = find_export(meter, find_member(meter, manifest, TEXT("exports")), subpath);
    const Text conditions[] = { TEXT("require"), TEXT("import") };
    Text target = choose_target(meter, export.value, conditions[by_import], 0);
    if (!target.data)
        target = choose_target(meter, export.value, conditions[!by_import], 0);
    if (!target.length || !export.match.data)
        return target;
    Buffer path = { .meter = meter };
    for (size_t at = 0; at < target.length; at++) {
        meter_spend(meter, FUEL_PER_STEP);
        buffer_append_text(&path, target.data[at] == '*' ? export.match : (Text){ target.data + at, 1 });
    }
    return buffer_text(&path);
}
