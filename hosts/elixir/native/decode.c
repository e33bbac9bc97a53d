/* JSON to terms, one slice of text at a time.
 *
 * Terms can't be held from one call to the next, so a call builds the arrays and objects that lie wholly in
 * its slice, and Cordon.Terms puts together those that span several. An object's items are its keys and
 * values in turn. decode(json, reader) returns one of:
 *
 *   {:ok, term}                          all of the text, in the first slice
 *   {stop, items, opened, reader}        `items` go to the innermost container that was open before, and
 *                                        `opened` lists new ones, outermost first, as {:list | :object,
 * items}
 *   {:error, :malformed | :huge_integer}
 *
 * `stop` is :closed where that earlier container ends, :done, :paused, or :long before a token that is
 * longer than a slice, which a call on a dirty scheduler then reads.
 */
#include "nif.h"

#include <math.h>

#include "base/number_text.h"
#include "cordon_json.h"

enum {
    SLICE_TOKENS = 4096,
    SLICE_BYTES = 256 * 1024,
    /* Reading an integer takes quadratic time, and can't be cut up. */
    MAX_INTEGER_DIGITS = 10000,
    FLAT_MAP_SIZE = 32,
    KEY_CACHE_SIZE = 128,
};

typedef struct Opening {
    uint32_t first; /* of its items */
    bool object;
} Opening;

typedef struct CachedKey {
    cordon_text text;
    Term term;
} CachedKey;

typedef struct Decoder {
    ErlNifEnv *env;
    size_t item_count, opening_count;
    Term items[SLICE_TOKENS];
    Opening openings[SLICE_TOKENS];
    /* The rows of a list share their keys. An entry counts only once its bit is set. */
    uint64_t cached[KEY_CACHE_SIZE / 64];
    CachedKey keys[KEY_CACHE_SIZE];
} Decoder;

static Term string_term(ErlNifEnv *env, cordon_json_token token)
{
    if (!token.escaped)
        return text_term(env, cordon_json_unquote(token, NULL));
    char small[512];
    if (token.text.length <= sizeof small)
        return text_term(env, cordon_json_unquote(token, small));
    Term room;
    char *out = (char *)enif_make_new_binary(env, token.text.length, &room);
    return enif_make_sub_binary(env, room, 0, cordon_json_unquote(token, out).length);
}

static Term key_term(Decoder *decoder, cordon_json_token token)
{
    const uint8_t *bytes = (const uint8_t *)token.text.data;
    size_t length = token.text.length;
    size_t slot = (length * 31 + bytes[1] * 7 + bytes[length / 2] * 3 + bytes[length - 2]) % KEY_CACHE_SIZE;
    CachedKey *key = &decoder->keys[slot];
    uint64_t bit = (uint64_t)1 << slot % 64;
    if (!(decoder->cached[slot / 64] & bit) || key->text.length != length ||
        memcmp(key->text.data, bytes, length) != 0)
        *key = (CachedKey){ token.text, string_term(decoder->env, token) };
    decoder->cached[slot / 64] |= bit;
    return key->term;
}

/* A NIF can make a big integer only from the external term format: a header, then bytes from the lowest. */
static NOINLINE Term big_integer_term(ErlNifEnv *env, cordon_text digits, bool negative)
{
    enum {
        VERSION = 131,
        LARGE_BIG_EXT = 111,
        HEADER_BYTES = 7
    };
    uint8_t external[HEADER_BYTES + MAX_INTEGER_DIGITS / 2] = { VERSION, LARGE_BIG_EXT };
    uint8_t *bytes = external + HEADER_BYTES;
    size_t length = 0;
    for (size_t at = 0; at < digits.length;) {
        uint64_t carry = 0, scale = 1;
        for (size_t end = MIN(at + 16, digits.length); at < end; scale *= 10)
            carry = carry * 10 + (uint64_t)(digits.data[at++] - '0');
        for (size_t index = 0; index < length || carry; index++, carry >>= 8) {
            carry += bytes[index] * scale;
            bytes[index] = (uint8_t)carry;
            length = MAX(length, index + 1);
        }
    }
    external[4] = (uint8_t)(length >> 8);
    external[5] = (uint8_t)length;
    external[6] = negative;
    Term term = ATOM(nil);
    enif_binary_to_term(env, external, HEADER_BYTES + length, &term, ERL_NIF_BIN2TERM_SAFE);
    return term;
}

static Term number_term(ErlNifEnv *env, cordon_json_token token)
{
    bool negative = token.text.data[0] == '-';
    cordon_text digits = { token.text.data + negative, token.text.length - negative };
    if (!token.integer) {
        double number = 0;
        Meter unlimited = { .fuel = INT64_MAX };
        number_from_decimal(&unlimited, digits.data, digits.length, &number);
        return isfinite(number) ? enif_make_double(env, negative ? -number : number) : ATOM(nil);
    }
    if (digits.length > 18)
        return big_integer_term(env, digits, negative);
    int64_t integer = 0;
    for (size_t at = 0; at < digits.length; at++)
        integer = integer * 10 + (digits.data[at] - '0');
    return enif_make_int64(env, negative ? -integer : integer);
}

/* Keys can repeat, as where two had halves of surrogate pairs. The last one wins. OTP 25 doesn't notice
 * them when it makes a large map at once. */
static Term map_term(ErlNifEnv *env, const Term *items, size_t count)
{
    Term map;
    if (count <= FLAT_MAP_SIZE) {
        Term keys[FLAT_MAP_SIZE], values[FLAT_MAP_SIZE];
        for (size_t index = 0; index < count; index++) {
            keys[index] = items[2 * index];
            values[index] = items[2 * index + 1];
        }
        if (count && enif_make_map_from_arrays(env, keys, values, count, &map))
            return map;
    }
    map = enif_make_new_map(env);
    for (size_t index = 0; index < count; index++)
        enif_make_map_put(env, map, items[2 * index], items[2 * index + 1], &map);
    return map;
}

/* Takes the items from `first` on off the stack. */
static Term pop_list(Decoder *decoder, size_t first)
{
    unsigned count = (unsigned)(decoder->item_count - first);
    decoder->item_count = first;
    return enif_make_list_from_array(decoder->env, decoder->items + first, count);
}

static Term close_container(Decoder *decoder)
{
    Opening opening = decoder->openings[--decoder->opening_count];
    if (!opening.object)
        return pop_list(decoder, opening.first);
    size_t count = (decoder->item_count - opening.first) / 2;
    decoder->item_count = opening.first;
    return map_term(decoder->env, decoder->items + opening.first, count);
}

static Term token_term(Decoder *decoder, cordon_json_token token)
{
    switch (token.type) {
    case CORDON_JSON_KEY:
        return key_term(decoder, token);
    case CORDON_JSON_STRING:
        return string_term(decoder->env, token);
    case CORDON_JSON_NUMBER:
        return number_term(decoder->env, token);
    case CORDON_JSON_TRUE:
        return ATOM(true);
    case CORDON_JSON_FALSE:
        return ATOM(false);
    case CORDON_JSON_NULL:
        return ATOM(nil);
    default:
        return close_container(decoder);
    }
}

/* Gives the reason to stop. The reader sees a window of the text, which may cut a token short. */
static Term read_slice(Decoder *decoder, cordon_json_reader *reader, bool windowed, size_t *work)
{
    for (*work = 0; *work < SLICE_TOKENS; ++*work) {
        size_t offset = reader->offset;
        cordon_json_token token = cordon_json_next(reader);
        if (token.type == CORDON_JSON_ERROR || (token.type == CORDON_JSON_END && windowed)) {
            reader->offset = offset;
            reader->error = NULL;
            return !windowed ? ATOM(malformed) : *work ? ATOM(paused) : ATOM(long);
        }
        if (token.type == CORDON_JSON_END)
            return ATOM(done);
        if (token.type == CORDON_JSON_ARRAY || token.type == CORDON_JSON_OBJECT) {
            decoder->openings[decoder->opening_count++] =
                (Opening){ (uint32_t)decoder->item_count, token.type == CORDON_JSON_OBJECT };
            continue;
        }
        if ((token.type == CORDON_JSON_ARRAY_END || token.type == CORDON_JSON_OBJECT_END) &&
            decoder->opening_count == 0)
            return ATOM(closed);
        if (token.type == CORDON_JSON_NUMBER && token.integer) {
            if (token.text.length - (token.text.data[0] == '-') > MAX_INTEGER_DIGITS)
                return ATOM(huge_integer);
            *work += token.text.length / 4;
        }
        Term term = token_term(decoder, token);
        decoder->items[decoder->item_count++] = term;
    }
    return ATOM(paused);
}

/* Never inside a number, whose first part would read as a whole one. */
static size_t window_end(cordon_text json, size_t offset)
{
    if (json.length - offset <= SLICE_BYTES || enif_thread_type() != ERL_NIF_THR_NORMAL_SCHEDULER)
        return json.length;
    size_t end = offset + SLICE_BYTES;
    while (end > offset && strchr("0123456789+-.eE", json.data[end - 1]))
        end--;
    return end;
}

static Term slice_term(Decoder *decoder, Term stop, const cordon_json_reader *reader)
{
    ErlNifEnv *env = decoder->env;
    Term opened = enif_make_list(env, 0);
    while (decoder->opening_count) {
        Opening opening = decoder->openings[--decoder->opening_count];
        Term kind = opening.object ? ATOM(object) : ATOM(list);
        opened =
            enif_make_list_cell(env, enif_make_tuple2(env, kind, pop_list(decoder, opening.first)), opened);
    }
    Term saved = text_term(env, (cordon_text){ (const char *)reader, sizeof *reader });
    return enif_make_tuple4(env, stop, pop_list(decoder, 0), opened, saved);
}

NIF(nif_decode)
{
    cordon_text json, saved;
    cordon_json_reader reader;
    if (!read_text(env, arguments[0], &json) || !read_text(env, arguments[1], &saved) ||
        (saved.data && saved.length != sizeof reader))
        return enif_make_badarg(env);
    if (saved.data)
        memcpy(&reader, saved.data, sizeof reader);
    else
        cordon_json_open(&reader, json);
    if (!json.data || reader.offset > json.length)
        return enif_make_badarg(env);
    size_t work, began = reader.offset;
    reader.text = (cordon_text){ json.data, window_end(json, began) };

    Decoder decoder; /* too large to clear for each small value */
    decoder.env = env;
    decoder.item_count = decoder.opening_count = 0;
    memset(decoder.cached, 0, sizeof decoder.cached);
    Term stop = read_slice(&decoder, &reader, reader.text.length < json.length, &work);
    report_work(env, 80 * work + (reader.offset - began));
    if (stop == ATOM(malformed) || stop == ATOM(huge_integer))
        return enif_make_tuple2(env, ATOM(error), stop);
    if (stop == ATOM(done) && !saved.data)
        return enif_make_tuple2(env, ATOM(ok), decoder.items[0]);
    return slice_term(&decoder, stop, &reader);
}

/* An object as a map of its keys to the text of their values, which is left unread. Else :error. */
NIF(nif_members)
{
    cordon_text json;
    if (!read_text(env, arguments[0], &json))
        return enif_make_badarg(env);
    cordon_json_reader reader;
    cordon_json_open(&reader, json);
    if (cordon_json_next(&reader).type != CORDON_JSON_OBJECT)
        return ATOM(error);
    Term map = enif_make_new_map(env);
    for (cordon_json_token key; (key = cordon_json_next(&reader)).type == CORDON_JSON_KEY;) {
        cordon_text value = cordon_json_next_whole(&reader).text;
        if (!value.data)
            break;
        Term text = enif_make_sub_binary(env, arguments[0], (size_t)(value.data - json.data), value.length);
        enif_make_map_put(env, map, string_term(env, key), text, &map);
    }
    report_work(env, json.length);
    return reader.error ? ATOM(error) : map;
}
