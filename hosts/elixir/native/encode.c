/* Terms to JSON, one slice of output at a time.
 *
 * A call takes a list of frames, which is the work that is left, innermost first. It returns
 * {stop, text, frames}. It stops when its buffer is full, and at a term that Cordon.Terms must see to: a
 * struct, a big integer, a map too large to sort here, or one with no JSON form. The frames then spell the
 * path to that term.
 *
 *   {:value, term}             write it
 *   {:pairs, pairs}            write an object of these {key, value}, in this order
 *   {:string, binary, offset}  go on in a string
 *   {:list, index, tail}       go on after that element
 *   {:object, key, pairs}      go on after that member
 *   {:member, value}           go on after a key
 *
 * Members are written in the order of their keys' bytes, since a map's own order depends on the OTP
 * release, and a journal needs the same text everywhere.
 */
#include "nif.h"

#include <stdlib.h>

#include "base/lanes.h"
#include "base/number_text.h"
#include "base/utf.h"

enum {
    SLICE_BYTES = 64 * 1024,
    PIECE_BYTES = 4 * 1024, /* of a string, between two looks at the room that is left */
    MAX_DEPTH = 200,        /* of this file's recursion: deeper terms go on in another call */
    SLACK_BYTES = 6 * PIECE_BYTES + 1024,
    MAX_SORTED_PAIRS = 1024,
    FLAT_MAP_SIZE = 32, /* up to which a map holds its keys in term order */
    ATOM_CAPACITY = 256,
    KEY_CACHE_BITS = 7,
    SMALLEST_PAGE = 4096,
    LEAD_IN = LANES_SIZE, /* zeros before the output, for is_utf8() to look back at */
};

typedef struct Pair {
    cordon_text name;
    Term key, value;
} Pair;

typedef struct KeyName {
    cordon_text text;
    bool binary;
} KeyName;

typedef struct Encoder {
    ErlNifEnv *env;
    char *at;
    Term stop;
    Term left; /* after a stop: the frames of the levels that have been unwound, outermost first */
    unsigned depth;
    size_t pair_count, names_length;
    Pair pairs[2 * MAX_SORTED_PAIRS]; /* of the maps that are open */
    /* Rows usually share their keys' terms. No term is 0. */
    Term known_keys[1 << KEY_CACHE_BITS];
    KeyName known_names[1 << KEY_CACHE_BITS];
    char names[32 * 1024]; /* the text of keys that aren't binaries */
    char out[LEAD_IN + SLICE_BYTES + SLACK_BYTES];
} Encoder;

/* Each writer returns false once the encoder has stopped, having left a frame for what it still owed. */
static bool write_value(Encoder *encoder, Term term);

static COLD bool leave(Encoder *encoder, Term frame)
{
    encoder->left = enif_make_list_cell(encoder->env, frame, encoder->left);
    return false;
}

static COLD bool stop_at(Encoder *encoder, Term reason, Term term)
{
    encoder->stop = enif_make_tuple2(encoder->env, reason, term);
    return false;
}

static bool is_full(const Encoder *encoder)
{
    return encoder->at >= encoder->out + SLICE_BYTES || encoder->names_length > sizeof encoder->names / 2;
}

/* A term that isn't immediate holds its address, and prefetching any other does no harm. A large input is
 * scattered over a heap that no cache holds. */
static void prefetch(Term term)
{
    __builtin_prefetch((const char *)term);
    __builtin_prefetch((const char *)term + 64);
}

static bool put(Encoder *encoder, char byte)
{
    *encoder->at++ = byte;
    return true;
}

static bool put_text(Encoder *encoder, Text text)
{
    memcpy(encoder->at, text.data, text.length);
    encoder->at += text.length;
    return true;
}

/* ---- Strings ---- */

static COLD ByteLanes load_text_exactly(const char *text, size_t length)
{
    ByteLanes lanes = {};
    memcpy(&lanes, text, MIN(length, (size_t)LANES_SIZE));
    return lanes;
}

/* The next sixteen bytes, of which only `length` need mean anything. Most strings are shorter than that, and
 * reading past one's end is harmless unless it reaches another page. */
static ALWAYS_INLINE ByteLanes load_text(const char *text, size_t length)
{
    bool is_safe = (uintptr_t)text % SMALLEST_PAGE <= SMALLEST_PAGE - LANES_SIZE;
    return likely(is_safe) ? lanes_load(text) : load_text_exactly(text, length);
}

static ALWAYS_INLINE ByteLanes needs_escape(ByteLanes lanes)
{
    return (ByteLanes)((lanes == '"') | (lanes == '\\') | (lanes < ' '));
}

/* Copies sixteen bytes, and counts those at the start that are ASCII and need no escape. */
static ALWAYS_INLINE size_t copy_plain(char *out, const char *text, size_t length)
{
    ByteLanes lanes = load_text(text, length);
    lanes_store(out, lanes);
    return lanes_before(lanes_mask(needs_escape(lanes) | (ByteLanes)(lanes >= 0x80)));
}

/* Checks output, which starts after whole characters and has room after it. Each byte is judged by the three
 * before it, as in table 3-7 of the Unicode Standard, so there is no branch for each character. */
static bool is_utf8(const char *at, char *end)
{
    lanes_store(end, (ByteLanes){});
    ByteLanes wrong = {};
    for (; at <= end; at += LANES_SIZE) {
        ByteLanes byte = lanes_load(at), lead = lanes_load(at - 1);
        auto must_continue = (lead >= 0xC0) | (lanes_load(at - 2) >= 0xE0) | (lanes_load(at - 3) >= 0xF0);
        auto is_low = byte < 0xA0;
        auto is_lowest = byte < 0x90;
        wrong |= (ByteLanes)((must_continue ^ ((byte & 0xC0) == 0x80)) | ((byte & 0xFE) == 0xC0) |
                             (byte > 0xF4) | ((lead == 0xE0) & is_low) | ((lead == 0xED) & ~is_low) |
                             ((lead == 0xF0) & is_lowest) | ((lead == 0xF4) & ~is_lowest));
    }
    return !lanes_mask(wrong);
}

static char *put_escape(char *out, char character)
{
    *out++ = '\\';
    if (character >= ' ' || character == '\n') {
        *out = character == '\n' ? 'n' : character;
        return out + 1;
    }
    const char digits[] = { 'u', '0', '0', digit_character(character >> 4), digit_character(character & 15) };
    return (char *)memcpy(out, digits, sizeof digits) + sizeof digits;
}

/* Part of the inside of a string. */
static bool write_piece(Encoder *encoder, const char *at, const char *end)
{
    char *out = encoder->at;
    ByteLanes seen = {};
    while (at < end) {
        size_t left = (size_t)(end - at);
        ByteLanes lanes = load_text(at, left);
        lanes_store(out, lanes);
        seen |= lanes;
        auto escapes = lanes_mask(needs_escape(lanes));
        if (likely(!escapes && left > LANES_SIZE)) {
            at += LANES_SIZE;
            out += LANES_SIZE;
            continue;
        }
        size_t plain = MIN(lanes_before(escapes), left);
        at += plain;
        out += plain;
        if (at < end)
            out = put_escape(out, *at++);
    }
    if (lanes_mask((ByteLanes)(seen >= 0x80)) && !is_utf8(encoder->at, out))
        return stop_at(encoder, ATOM(bad_text), ATOM(nil));
    encoder->at = out;
    return true;
}

static NOINLINE bool continue_string(Encoder *encoder, Term term, cordon_text text, size_t offset)
{
    while (offset < text.length) {
        size_t end = MIN(offset + PIECE_BYTES, text.length);
        for (int extra = 1; extra < UTF8_MAX_BYTES && end < text.length; extra++)
            end += (text.data[end] & 0xC0) == 0x80;
        if (!write_piece(encoder, text.data + offset, text.data + end))
            return false;
        offset = end;
        if (offset < text.length && is_full(encoder))
            return leave(encoder, enif_make_tuple3(encoder->env, ATOM(string), term,
                                                   enif_make_uint64(encoder->env, offset)));
    }
    return put(encoder, '"');
}

/* `term` is looked at again only if the text is longer than a piece, as only a binary's is. */
static ALWAYS_INLINE bool write_string(Encoder *encoder, Term term, cordon_text text)
{
    char *at = encoder->at;
    *at++ = '"';
    if (text.length > LANES_SIZE ||
        (text.length > 0 && copy_plain(at, text.data, text.length) < text.length)) {
        encoder->at = at;
        return continue_string(encoder, term, text, 0);
    }
    at[text.length] = '"';
    encoder->at = at + text.length + 1;
    return true;
}

/* False for an atom that isn't ASCII, whose UTF-8 older releases of OTP don't give to a NIF. */
static bool read_atom(ErlNifEnv *env, Term atom, char room[static ATOM_CAPACITY], cordon_text *text)
{
    int size = enif_get_atom(env, atom, room, ATOM_CAPACITY, ERL_NIF_LATIN1);
    *text = (cordon_text){ room, (size_t)size - 1 };
    return size > 0 && ascii_prefix_length(room, text->length) == text->length;
}

/* ---- Scalars ---- */

static NOINLINE bool write_atom(Encoder *encoder, Term atom)
{
    if (atom == ATOM(nil))
        return put_text(encoder, TEXT("null"));
    if (atom == ATOM(true))
        return put_text(encoder, TEXT("true"));
    if (atom == ATOM(false))
        return put_text(encoder, TEXT("false"));
    char room[ATOM_CAPACITY];
    cordon_text text;
    return read_atom(encoder->env, atom, room, &text) ? write_string(encoder, atom, text)
                                                      : stop_at(encoder, ATOM(foreign), atom);
}

static bool write_integer(Encoder *encoder, Term term)
{
    ErlNifSInt64 integer;
    if (!enif_get_int64(encoder->env, term, &integer))
        return stop_at(encoder, ATOM(foreign), term);
    encoder->at += integer_to_text(integer, encoder->at);
    return true;
}

static bool write_float(Encoder *encoder, Term term)
{
    double number = 0;
    enif_get_double(encoder->env, term, &number);
    encoder->at += number_to_text(number, encoder->at);
    /* These print as integers, which the script would read as BigInts. */
    double magnitude = number < 0 ? -number : number;
    return magnitude >= 0x1p53 && magnitude < 1e21 ? put_text(encoder, TEXT(".0")) : true;
}

/* ---- Lists ---- */

static bool continue_list(Encoder *encoder, Term list, uint64_t index)
{
    ErlNifEnv *env = encoder->env;
    Term next, rest;
    for (bool more = enif_get_list_cell(env, list, &next, &rest); more; index++) {
        Term element = next;
        list = rest;
        more = enif_get_list_cell(env, list, &next, &rest);
        prefetch(next);
        prefetch(rest);
        if (index > 0)
            put(encoder, ',');
        if (!write_value(encoder, element))
            return leave(encoder, enif_make_tuple3(env, ATOM(list), enif_make_uint64(env, index), list));
    }
    if (!enif_is_empty_list(env, list))
        return stop_at(encoder, ATOM(foreign), enif_make_list_cell(env, ATOM(nil), list));
    return put(encoder, ']');
}

/* ---- Maps ---- */

/* False for a key that is one for Cordon.Terms. */
static NOINLINE bool name_key(Encoder *encoder, Term key, KeyName *name)
{
    ErlNifBinary binary;
    if (enif_inspect_binary(encoder->env, key, &binary)) {
        *name = (KeyName){ { (const char *)binary.data, binary.size }, true };
        return true;
    }
    char *room = encoder->names + encoder->names_length;
    if (key == ATOM(__struct__) || encoder->names_length + ATOM_CAPACITY > sizeof encoder->names)
        return false;
    cordon_text text;
    ErlNifSInt64 integer;
    if (enif_get_int64(encoder->env, key, &integer))
        text = (cordon_text){ room, integer_to_text(integer, room) };
    else if (!read_atom(encoder->env, key, room, &text))
        return false;
    encoder->names_length += text.length;
    *name = (KeyName){ text, false };
    return true;
}

static ALWAYS_INLINE const KeyName *look_up_key(Encoder *encoder, Term key)
{
    size_t slot = (uint64_t)key * 0x9E3779B97F4A7C15U >> (64 - KEY_CACHE_BITS);
    if (encoder->known_keys[slot] != key) {
        if (!name_key(encoder, key, &encoder->known_names[slot]))
            return NULL;
        encoder->known_keys[slot] = key;
    }
    return &encoder->known_names[slot];
}

static int compare_pairs(const void *left, const void *right)
{
    cordon_text a = ((const Pair *)left)->name, b = ((const Pair *)right)->name;
    int order = memcmp(a.data, b.data, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* False if two keys have one name. */
static bool sort_pairs(Pair *pairs, size_t count)
{
    if (count > FLAT_MAP_SIZE)
        qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t index = 1; index < count; index++) {
        Pair pair = pairs[index];
        size_t place = index;
        for (int order; place > 0 && (order = compare_pairs(&pairs[place - 1], &pair)) >= 0; place--) {
            if (order == 0)
                return false;
            pairs[place] = pairs[place - 1];
        }
        pairs[place] = pair;
    }
    return true;
}

/* False if the map is one for Cordon.Terms. */
static ALWAYS_INLINE bool load_pairs(Encoder *encoder, Term map, Pair *pairs, size_t count)
{
    ErlNifEnv *env = encoder->env;
    ErlNifMapIterator iterator;
    enif_map_iterator_create(env, map, &iterator, ERL_NIF_MAP_ITERATOR_FIRST);
    bool named = true, ordered = count <= FLAT_MAP_SIZE;
    for (size_t index = 0; named && index < count; index++) {
        if (index > 0)
            enif_map_iterator_next(env, &iterator);
        enif_map_iterator_get_pair(env, &iterator, &pairs[index].key, &pairs[index].value);
        prefetch(pairs[index].value);
        const KeyName *name = look_up_key(encoder, pairs[index].key);
        named = name != NULL;
        if (named) {
            pairs[index].name = name->text;
            ordered &= name->binary;
        }
    }
    enif_map_iterator_destroy(env, &iterator);
    return named && (ordered || sort_pairs(pairs, count));
}

static ALWAYS_INLINE bool write_member(Encoder *encoder, const Pair *pair)
{
    if (!write_string(encoder, pair->key, pair->name))
        return leave(encoder, enif_make_tuple2(encoder->env, ATOM(member), pair->value));
    return put(encoder, ':') && write_value(encoder, pair->value);
}

static COLD bool leave_object(Encoder *encoder, const Pair *current, const Pair *end)
{
    ErlNifEnv *env = encoder->env;
    Term rest = enif_make_list(env, 0);
    while (--end > current)
        rest = enif_make_list_cell(env, enif_make_tuple2(env, end->key, end->value), rest);
    return leave(encoder, enif_make_tuple3(env, ATOM(object), current->key, rest));
}

static bool write_map(Encoder *encoder, Term map)
{
    size_t count = 0, first = encoder->pair_count;
    enif_get_map_size(encoder->env, map, &count);
    Pair *pairs = encoder->pairs + first;
    if (count > MAX_SORTED_PAIRS || first + count > COUNT_OF(encoder->pairs) ||
        !load_pairs(encoder, map, pairs, count))
        return stop_at(encoder, ATOM(foreign), map);
    encoder->pair_count += count;
    put(encoder, '{');
    for (size_t index = 0; index < count; index++) {
        if (index > 0)
            put(encoder, ',');
        if (!write_member(encoder, &pairs[index]))
            return leave_object(encoder, &pairs[index], pairs + count);
    }
    encoder->pair_count = first;
    return put(encoder, '}');
}

static bool continue_object(Encoder *encoder, Term list, bool first)
{
    ErlNifEnv *env = encoder->env;
    for (Term head; enif_get_list_cell(env, list, &head, &list); first = false) {
        int size;
        const Term *elements;
        KeyName name;
        if (!enif_get_tuple(env, head, &size, &elements) || size != 2 ||
            !name_key(encoder, elements[0], &name))
            return stop_at(encoder, ATOM(foreign), head);
        Pair pair = { name.text, elements[0], elements[1] };
        if (!first)
            put(encoder, ',');
        if (!write_member(encoder, &pair))
            return leave(encoder, enif_make_tuple3(env, ATOM(object), pair.key, list));
    }
    return put(encoder, '}');
}

/* ---- Values and frames ---- */

static bool write_value(Encoder *encoder, Term term)
{
    ErlNifEnv *env = encoder->env;
    if (unlikely(is_full(encoder) || encoder->depth == MAX_DEPTH))
        return leave(encoder, enif_make_tuple2(env, ATOM(value), term));
    ErlNifBinary binary;
    if (enif_inspect_binary(env, term, &binary))
        return write_string(encoder, term, (cordon_text){ (const char *)binary.data, binary.size });
    ErlNifTermType type = enif_term_type(env, term);
    switch (type) {
    case ERL_NIF_TERM_TYPE_INTEGER:
        return write_integer(encoder, term);
    case ERL_NIF_TERM_TYPE_FLOAT:
        return write_float(encoder, term);
    case ERL_NIF_TERM_TYPE_ATOM:
        return write_atom(encoder, term);
    case ERL_NIF_TERM_TYPE_LIST:
    case ERL_NIF_TERM_TYPE_MAP: {
        encoder->depth++;
        bool written = type == ERL_NIF_TERM_TYPE_MAP ? write_map(encoder, term)
                                                     : put(encoder, '[') && continue_list(encoder, term, 0);
        encoder->depth--;
        return written;
    }
    default:
        return stop_at(encoder, ATOM(foreign), term);
    }
}

static bool write_frame(Encoder *encoder, Term frame)
{
    ErlNifEnv *env = encoder->env;
    if (is_full(encoder))
        return leave(encoder, frame);
    int size;
    const Term *field;
    if (!enif_get_tuple(env, frame, &size, &field) || size < 2)
        return stop_at(encoder, ATOM(foreign), frame);
    Term tag = field[0], last = field[size - 1];
    ErlNifUInt64 number;
    cordon_text text;
    if (tag == ATOM(pairs))
        return put(encoder, '{') && continue_object(encoder, last, true);
    if (tag == ATOM(object))
        return continue_object(encoder, last, false);
    if (tag == ATOM(list) && enif_get_uint64(env, field[1], &number))
        return continue_list(encoder, last, number + 1);
    if (tag == ATOM(string) && read_text(env, field[1], &text) && enif_get_uint64(env, last, &number))
        return continue_string(encoder, field[1], text, number);
    if (tag == ATOM(member))
        put(encoder, ':');
    return write_value(encoder, last);
}

NIF(nif_encode)
{
    Encoder encoder; /* too large to clear for each small value */
    encoder.env = env;
    const char *text = encoder.at = (char *)memset(encoder.out, 0, LEAD_IN) + LEAD_IN;
    encoder.stop = ATOM(paused);
    encoder.left = enif_make_list(env, 0);
    encoder.depth = 0;
    encoder.pair_count = encoder.names_length = 0;
    memset(encoder.known_keys, 0, sizeof encoder.known_keys);

    Term frame, frames = arguments[0];
    bool going = true;
    while (going && enif_get_list_cell(env, frames, &frame, &frames))
        going = write_frame(&encoder, frame);
    while (enif_get_list_cell(env, encoder.left, &frame, &encoder.left))
        frames = enif_make_list_cell(env, frame, frames);
    size_t length = (size_t)(encoder.at - text);
    report_work(env, 4 * length + 200 * encoder.pair_count);
    return enif_make_tuple3(env, going ? ATOM(done) : encoder.stop,
                            text_term(env, (cordon_text){ text, length }), frames);
}
