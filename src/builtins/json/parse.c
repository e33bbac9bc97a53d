/* JSON's grammar, by recursive descent.
 *
 * A container's values wait on a stack until it closes, so that it is born at its exact size and shape.
 *
 * Most keys are never hashed. Each shape that the parser has made has a Step, which holds the text of its
 * last key, and guesses at the key that comes next and at the first key of the objects under it. A guess is
 * right if its text is the input's, which takes one comparison of sixteen bytes. Steps live as long as their
 * shapes, so a run's later texts gain from its earlier ones.
 */
#include "base/number_text.h"
#include "builtins/json/parser.h"
#include "runtime/array.h"
#include "runtime/bigint.h"
#include "runtime/error.h"

enum {
    LONGEST_GUESSED_KEY = 125,
    MOST_EXACT_DIGITS = 19,
    FUEL_PER_VALUE = 24,
    /* Shorter texts repeat too little to pay for a table of their strings. */
    SHORTEST_SHARING_TEXT = 1024,
};

typedef struct Step Step;

typedef struct Guess {
    Step *recent, *older;
} Guess;

struct Step {
    Cell cell;
    uint16_t size;      /* of `text`; 0 if the key is not plain ASCII, and so is never guessed */
    uint16_t last_mask; /* a bit for each byte of `text` in its last lanes */
    Shape *shape;
    Guess next, inside;
    char text[]; /* `"key":`, padded to whole lanes */
};

static Parsed parse_object(Parser *parser, const char *cursor, Guess *guess);
static Parsed parse_array(Parser *parser, const char *cursor, Guess *guess);

NOINLINE ByteLanes peek_last_lanes(const Parser *parser, const char *cursor)
{
    ByteLanes lanes = {};
    short_bytes_copy(&lanes, cursor, (size_t)(parser->end - cursor) % LANES_SIZE);
    return lanes;
}

static NOINLINE const char *skip_more_space(Parser *parser, const char *cursor)
{
    for (;; cursor += LANES_SIZE) {
        ByteLanes bytes = peek_lanes(parser, cursor);
        uint32_t others =
            lanes_mask((ByteLanes)((bytes == ' ') | (bytes == '\n') | (bytes == '\r') | (bytes == '\t'))) ^
            0xFFFF;
        if (others)
            return cursor + __builtin_ctz(others);
        spend_fuel(parser->vm, 2);
    }
}

/* Moves past white space, and gives the byte after it. */
static ALWAYS_INLINE uint8_t next_token(Parser *parser, const char **cursor)
{
    uint8_t byte = peek(parser, *cursor);
    if (likely(byte > ' '))
        return byte;
    if (byte == ' ' && (byte = peek(parser, ++*cursor)) > ' ')
        return byte;
    *cursor = skip_more_space(parser, *cursor);
    return peek(parser, *cursor);
}

static NOINLINE void grow_stack(Parser *parser)
{
    Meter *meter = &parser->vm->meter;
    size_t count = (size_t)(parser->top - parser->stack);
    size_t capacity = count < 4096 ? count * 4 : count + count / 2;
    Value *stack = meter_allocate_scanned(meter, capacity * sizeof(Value));
    meter_move(meter, stack, parser->stack, count * sizeof(Value));
    parser->stack = stack;
    parser->top = stack + count;
    parser->stack_end = stack + capacity;
}

static ALWAYS_INLINE void push(Parser *parser, Value value)
{
    if (unlikely(parser->top == parser->stack_end))
        grow_stack(parser);
    *parser->top++ = value;
}

static ALWAYS_INLINE void pop_into(Parser *parser, Value *values, size_t count)
{
    parser->top -= count;
    const Value *from = parser->top;
    if (count <= SHORT_BYTES / sizeof(Value))
        short_bytes_copy(values, from, count * sizeof(Value));
    else
        meter_move(&parser->vm->meter, values, from, count * sizeof(Value));
}

/* ---- Numbers and words ---- */

static inline bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

static const char *skip_digits(Parser *parser, const char *cursor)
{
    for (; is_digit(peek(parser, cursor)); cursor++)
        spend_fuel(parser->vm, 1);
    return cursor;
}

/* Any number, and every mistake in one. */
static NOINLINE Parsed parse_unusual_number(Parser *parser, const char *start)
{
    Vm *vm = parser->vm;
    bool negative = *start == '-';
    const char *digits = start + negative;
    const char *cursor = skip_digits(parser, digits);
    if (cursor == digits)
        return json_fail_at(parser, cursor, "No number after minus sign in JSON");
    if (*digits == '0' && cursor - digits > 1)
        return json_fail_at(parser, digits + 1, "Unexpected number in JSON");
    const char *integer_end = cursor;
    if (peek(parser, cursor) == '.') {
        if (!is_digit(peek(parser, ++cursor)))
            return json_fail_at(parser, cursor, "Unterminated fractional number in JSON");
        cursor = skip_digits(parser, cursor);
    }
    if ((peek(parser, cursor) | 0x20) == 'e') {
        uint8_t sign = peek(parser, ++cursor);
        cursor += sign == '+' || sign == '-';
        if (!is_digit(peek(parser, cursor)))
            return json_fail_at(parser, cursor, "Exponent part is missing a number in JSON");
        cursor = skip_digits(parser, cursor);
    }
    double number;
    number_from_decimal(&vm->meter, digits, (size_t)(cursor - digits), &number);
    if (parser->big_integers && cursor == integer_end && number > (double)MAX_SAFE_INTEGER) {
        Units text = { start, (uint32_t)MIN(cursor - start, (ptrdiff_t)INT32_MAX), false };
        return (Parsed){ bigint_parse(vm, text), cursor };
    }
    return (Parsed){ number_value(negative ? -number : number), cursor };
}

static ALWAYS_INLINE const char *add_digits(const char *cursor, const char *stop, uint64_t *mantissa)
{
    for (; cursor < stop && is_digit((uint8_t)*cursor); cursor++)
        *mantissa = *mantissa * 10 + (uint8_t)(*cursor - '0');
    return cursor;
}

/* Handles the numbers that have few digits and no exponent. */
static Parsed parse_number(Parser *parser, const char *start)
{
    bool negative = *start == '-';
    const char *digits = start + negative;
    const char *stop = digits + MIN(parser->end - digits, (ptrdiff_t)MOST_EXACT_DIGITS);
    uint64_t mantissa = 0;
    const char *cursor = add_digits(digits, stop, &mantissa);
    if (unlikely(cursor == digits || (*digits == '0' && cursor - digits > 1)))
        return parse_unusual_number(parser, start);

    uint8_t after = peek(parser, cursor);
    if (after == '.') {
        const char *fraction = cursor + 1;
        cursor = add_digits(fraction, stop, &mantissa);
        after = peek(parser, cursor);
        if (unlikely(cursor == fraction || is_digit(after) || (after | 0x20) == 'e'))
            return parse_unusual_number(parser, start);
        double number = number_from_parts(mantissa, (int)(fraction - cursor));
        return (Parsed){ number_value(negative ? -number : number), cursor };
    }
    if (unlikely(mantissa > MAX_SAFE_INTEGER || (after | 0x20) == 'e' || (negative && mantissa == 0)))
        return parse_unusual_number(parser, start);
    return (Parsed){ integer_value(negative ? -(int64_t)mantissa : (int64_t)mantissa), cursor };
}

static COLD Parsed fail_in_word(Parser *parser, const char *cursor, const char *word)
{
    for (; peek(parser, cursor) == (uint8_t)*word; word++)
        cursor++;
    return json_fail_unexpected(parser, cursor);
}

static ALWAYS_INLINE Parsed parse_word(Parser *parser, const char *cursor, Text word, Value value)
{
    if (likely((size_t)(parser->end - cursor) >= word.length &&
               short_bytes_equal(cursor, word.data, word.length)))
        return (Parsed){ value, cursor + word.length };
    return fail_in_word(parser, cursor, word.data);
}

/* ---- Values ---- */

/* `guess` is for the first key of the objects here, at any depth of arrays. */
static ALWAYS_INLINE Parsed parse_value(Parser *parser, const char *cursor, Guess *guess)
{
    spend_fuel(parser->vm, FUEL_PER_VALUE);
    uint8_t first = next_token(parser, &cursor);
    if (first == '"')
        return json_parse_string(parser, cursor + 1);
    if (is_digit(first) || first == '-')
        return parse_number(parser, cursor);
    if (first == '{')
        return parse_object(parser, cursor + 1, guess);
    if (first == '[')
        return parse_array(parser, cursor + 1, guess);
    if (first == 'n')
        return parse_word(parser, cursor, TEXT("null"), NULL_VALUE);
    if (first == 't')
        return parse_word(parser, cursor, TEXT("true"), TRUE_VALUE);
    if (first == 'f')
        return parse_word(parser, cursor, TEXT("false"), FALSE_VALUE);
    return json_fail_unexpected(parser, cursor);
}

/* The same, and keeps a record if the parser wants them. */
static NOINLINE Parsed parse_recorded(Parser *parser, const char *cursor, Guess *guess, Key key)
{
    Buffer *records = parser->records;
    size_t offset = records ? records->length : 0;
    if (records)
        buffer_extend(records, sizeof(ParseRecord));
    next_token(parser, &cursor);
    Parsed parsed = parse_value(parser, cursor, guess);
    if (records && !is_thrown(parsed.value)) {
        *(ParseRecord *)(records->data + offset) = (ParseRecord){
            .value = parsed.value,
            .key = key,
            .start = (uint32_t)(cursor - parser->start),
            .end = (uint32_t)(parsed.cursor - parser->start),
            .after = (uint32_t)(records->length / sizeof(ParseRecord)),
        };
    }
    return parsed;
}

/* ---- Arrays ---- */

static ALWAYS_INLINE Parsed parse_elements(Parser *parser, const char *cursor, Guess *guess)
{
    size_t count = 0;
    for (uint8_t token = next_token(parser, &cursor); token != ']'; count++) {
        Parsed element = unlikely(parser->records) ? parse_recorded(parser, cursor, guess, EMPTY)
                                                   : parse_value(parser, cursor, guess);
        if (unlikely(is_thrown(element.value)))
            return element;
        push(parser, element.value);
        cursor = element.cursor;
        token = next_token(parser, &cursor);
        if (token == ',')
            cursor++;
        else if (unlikely(token != ']'))
            return json_fail_at(parser, cursor, "Expected ',' or ']' after array element in JSON");
    }
    if (unlikely(count > INT32_MAX))
        return json_fail_at(parser, cursor, "Too many array elements in JSON");
    Array *array = array_new(parser->vm, (uint32_t)count);
    pop_into(parser, array->elements, count);
    array->length = (uint32_t)count;
    return (Parsed){ object_value(array), cursor + 1 };
}

/* ---- Objects ---- */

static ALWAYS_INLINE bool step_matches(const Parser *parser, const Step *step, const char *cursor)
{
    if (!step)
        return false;
    const char *text = step->text;
    for (unsigned left = step->size; unlikely(left > LANES_SIZE); left -= LANES_SIZE) {
        if (lanes_mask((ByteLanes)(peek_lanes(parser, cursor) != lanes_load(text))))
            return false;
        cursor += LANES_SIZE;
        text += LANES_SIZE;
    }
    return !(lanes_mask((ByteLanes)(peek_lanes(parser, cursor) != lanes_load(text))) & step->last_mask);
}

static bool can_be_guessed(Units key)
{
    if (key.wide || key.length > LONGEST_GUESSED_KEY)
        return false;
    for (uint32_t at = 0; at < key.length; at++) {
        if (!is_plain_ascii(units_at(key, at)))
            return false;
    }
    return true;
}

static Step *step_of(Vm *vm, Shape *shape, Key key)
{
    Value *memo = shape_memo(vm, shape, MEMO_JSON_READER);
    if (*memo != EMPTY)
        return as_internal(*memo);
    Units name = string_units(as_string(key));
    size_t size = can_be_guessed(name) ? name.length + strlen("\"\":") : 0;
    Step *step = heap_allocate(vm, KIND_SCANNED, sizeof(Step) + round_up(size, LANES_SIZE));
    step->shape = shape;
    if (size > 0) {
        step->size = (uint16_t)size;
        step->last_mask = (uint16_t)(0xFFFFU >> (round_up(size, LANES_SIZE) - size));
        step->text[0] = '"';
        memcpy(units_copy(&vm->meter, step->text + 1, false, name), "\":", 2);
    }
    *memo = internal_value(step);
    return step;
}

/* The step from `shape` by a key that was not guessed, which `guess` learns. NULL if no shared shape has it.
 */
static NOINLINE Step *learn_step(Parser *parser, Shape *shape, Key key, Guess *guess)
{
    if (is_index_key(key) || shape->count == MAX_SHARED_PROPERTIES || shape_find(shape, key) != NOT_FOUND)
        return NULL;
    Step *step = step_of(parser->vm, shape_extend(parser->vm, shape, key, PROPERTY_PLAIN), key);
    if (step->size > 0 && step != guess->recent)
        *guess = (Guess){ step, guess->recent };
    return step;
}

/* A key and its colon. */
static Parsed parse_name(Parser *parser, const char *cursor, bool first)
{
    if (unlikely(next_token(parser, &cursor) != '"')) {
        return json_fail_at(parser, cursor,
                            first ? "Expected property name or '}' in JSON"
                                  : "Expected double-quoted property name in JSON");
    }
    Parsed name = parse_key(parser, cursor + 1);
    if (unlikely(is_thrown(name.value)))
        return name;
    if (unlikely(next_token(parser, &name.cursor) != ':'))
        return json_fail_at(parser, name.cursor, "Expected ':' after property name in JSON");
    name.cursor++;
    return name;
}

static COLD Parsed fail_after_member(Parser *parser, const char *cursor)
{
    return json_fail_at(parser, cursor, "Expected ',' or '}' after property value in JSON");
}

static ALWAYS_INLINE Object *pop_object(Parser *parser, Shape *shape, uint32_t spare)
{
    Object *object = object_allocate(parser->vm, shape, sizeof(Object), shape->count + spare);
    pop_into(parser, object->slots, shape->count);
    return object;
}

/* The members from `name` on, added one by one to those of `shape`. */
static NOINLINE Parsed parse_other_members(Parser *parser, Shape *shape, Parsed name, Guess *guess)
{
    Object *object = pop_object(parser, shape, 2);
    while (!is_thrown(name.value)) {
        Parsed member = parse_recorded(parser, name.cursor, guess, name.value);
        if (is_thrown(member.value))
            return member;
        object_put(parser->vm, object, name.value, member.value, PROPERTY_PLAIN);
        uint8_t token = next_token(parser, &member.cursor);
        if (token == '}')
            return (Parsed){ object_value(object), member.cursor + 1 };
        if (token != ',')
            return fail_after_member(parser, member.cursor);
        name = parse_name(parser, member.cursor + 1, false);
    }
    return name;
}

static ALWAYS_INLINE Parsed parse_members(Parser *parser, const char *cursor, Guess *guess)
{
    Shape *shape = plain_shape(parser->vm);
    uint8_t token = next_token(parser, &cursor);
    if (unlikely(parser->records) && token != '}')
        return parse_other_members(parser, shape, parse_name(parser, cursor, true), guess);
    while (token != '}') {
        Step *step = guess->recent;
        if (likely(step_matches(parser, step, cursor)) || step_matches(parser, step = guess->older, cursor)) {
            cursor += step->size;
        } else {
            Parsed name = parse_name(parser, cursor, shape->count == 0);
            step = is_thrown(name.value) ? NULL : learn_step(parser, shape, name.value, guess);
            if (!step)
                return parse_other_members(parser, shape, name, &(Guess){});
            cursor = name.cursor;
        }
        Parsed member = parse_value(parser, cursor, &step->inside);
        if (unlikely(is_thrown(member.value)))
            return member;
        push(parser, member.value);
        shape = step->shape;
        guess = &step->next;
        cursor = member.cursor;
        token = next_token(parser, &cursor);
        if (token == ',') {
            cursor++;
            next_token(parser, &cursor);
        } else if (unlikely(token != '}')) {
            return fail_after_member(parser, cursor);
        }
    }
    return (Parsed){ object_value(pop_object(parser, shape, 0)), cursor + 1 };
}

static ALWAYS_INLINE bool enter_container(Parser *parser, const char *cursor)
{
    if (unlikely(parser->depth == JSON_MAX_DEPTH)) {
        json_fail_at(parser, cursor - 1, "Nesting is too deep in JSON");
        return false;
    }
    parser->depth++;
    return enter_recursion(parser->vm);
}

static ALWAYS_INLINE Parsed leave_container(Parser *parser, Parsed parsed)
{
    parser->depth--;
    leave_recursion(parser->vm);
    return parsed;
}

static Parsed parse_array(Parser *parser, const char *cursor, Guess *guess)
{
    if (!enter_container(parser, cursor))
        return (Parsed){ THROWN, cursor };
    return leave_container(parser, parse_elements(parser, cursor, guess));
}

static Parsed parse_object(Parser *parser, const char *cursor, Guess *guess)
{
    if (!enter_container(parser, cursor))
        return (Parsed){ THROWN, cursor };
    return leave_container(parser, parse_members(parser, cursor, guess));
}

/* ---- Whole texts ---- */

Value parse_text(Parser *parser)
{
    Value stack[128];
    String *shared_strings[SHARED_STRING_COUNT];
    Parser working = *parser;
    working.stack = working.top = stack;
    working.stack_end = stack + COUNT_OF(stack);
    if (parser->end - parser->start >= SHORTEST_SHARING_TEXT)
        working.shared_strings = memset(shared_strings, 0, sizeof shared_strings);

    heap_expect(parser->vm, 2 * (size_t)(parser->end - parser->start));

    /* The step of the empty shape holds the guess at a text's first key. */
    Step *root = step_of(parser->vm, plain_shape(parser->vm), EMPTY_STRING);
    Parsed parsed = parse_recorded(&working, parser->start, &root->next, EMPTY_STRING);
    if (is_thrown(parsed.value))
        return THROWN;
    next_token(&working, &parsed.cursor);
    if (parsed.cursor != parser->end)
        return json_fail_at(parser, parsed.cursor, "Unexpected non-whitespace character after JSON").value;
    return parsed.value;
}

static Parser parser_new(Vm *vm, Text text, JsonEncoding encoding)
{
    const char *start = text.length > 0 ? text.data : "";
    return (Parser){ .vm = vm, .start = start, .end = start + text.length, .encoding = encoding };
}

Parser parser_for_string(Vm *vm, const String *string)
{
    if (string_is_wide(string))
        return parser_new(vm, string_to_utf8(vm, string, SURROGATES_KEPT), JSON_WTF8);
    return parser_new(vm, (Text){ string_data(string), string->length }, JSON_LATIN1);
}

Value json_read(Vm *vm, Text text, bool big_integers)
{
    Text mark = TEXT("\xEF\xBB\xBF");
    Parser parser = parser_new(vm, text, JSON_UTF8);
    if (text.length >= mark.length && memcmp(text.data, mark.data, mark.length) == 0)
        parser.start += mark.length;
    parser.big_integers = big_integers;
    return parse_text(&parser);
}

Key json_read_key(Vm *vm, Text quoted)
{
    Parser parser = parser_new(vm, quoted, JSON_UTF8);
    return parse_key(&parser, parser.start + 1).value;
}
