/* The readers of JSON must agree: the host's pull reader, a global, a dataset and JSON.parse(). */
#include "../fuzz.h"

#include <stdlib.h>

/* True if the text is JSON. */
static bool read_tokens(cordon_text input, cordon_json_token (*next)(cordon_json_reader *reader))
{
    cordon_json_reader reader;
    cordon_json_open(&reader, input);
    for (cordon_json_token token; (token = next(&reader)).type != CORDON_JSON_END;) {
        REQUIRE(reader.offset <= input.length);
        if (token.type == CORDON_JSON_ERROR)
            return false;
        if (token.type != CORDON_JSON_STRING && token.type != CORDON_JSON_KEY)
            continue;
        char *room = must_have(malloc(token.text.length));
        cordon_text characters = cordon_json_unquote(token, room);
        size_t size = cordon_json_quote(characters, NULL);
        char *quoted = must_have(malloc(size));
        REQUIRE(cordon_json_quote(characters, quoted) == size && is_json((cordon_text){ quoted, size }));
        free(quoted);
        free(room);
    }
    return true;
}

static cordon_run *pass_through(cordon_global global)
{
    cordon_options options = fuzz_options();
    global.name = cordon_string("input");
    options.code = cordon_string("input");
    options.globals = &global;
    options.global_count = 1;
    options.borrow = true;
    return run_to_end(&options, NULL);
}

void fuzz_json(cordon_text input)
{
    bool valid = read_tokens(input, cordon_json_next);
    REQUIRE(read_tokens(input, cordon_json_next_whole) || !valid);

    cordon_dataset *dataset = must_have(cordon_dataset_new(input));
    cordon_run *copying = pass_through((cordon_global){ .json = input });
    cordon_run *sharing = pass_through((cordon_global){ .dataset = dataset });
    const cordon_outcome *copied = cordon_get_outcome(copying), *shared = cordon_get_outcome(sharing);
    if (!hit_bound(copied) && !hit_bound(shared)) {
        REQUIRE(copied->ok == shared->ok && text_equals(copied->value, shared->value));
        REQUIRE(copied->ok == valid || text_without_byte_order_mark(input).length < input.length);
    }
    cordon_free(copying);
    cordon_free(sharing);
    cordon_dataset_free(dataset);

    static cordon_module *check;
    check_with_script("tests/fuzz/targets/json.cjs", &check, input);
}
