/* Concatenation.
 *
 * A short result is copied. A long one is a rope, until it is read. Flattening leaves it APPENDABLE: the one
 * string that ends where its owner's used units do, and so may write after them. An append then copies only
 * the new units, and passes that right on to the result. An owner that is full is replaced by one with room
 * to spare, so that `s += x` takes linear time whether or not `s` is read between appends.
 *
 * A rope that grows by many short appends is flattened unasked, as its nodes would outweigh its text.
 */
#include "base/decimal.h"
#include "runtime/convert.h"

enum {
    LONGEST_COPY = 52,
    /* An append of at most this many units is worth moving an APPENDABLE string for. */
    LONGEST_EAGER_APPEND = 256,
    /* A rope is flattened unasked after this many appends, if they average at most so many units. */
    FEWEST_APPENDS = 8,
    UNITS_PER_APPEND = 96,
    /* A template's part of at least this length, if it is most of the result, is not copied. */
    SHORTEST_SHARED_PART = 256,
    DOUBLING_LIMIT = 1 << 20,
};

static_assert(sizeof(Rope) == sizeof(IndirectString), "a rope is flattened in place");

static inline bool is_rope(const String *string)
{
    return string->cell.flags & STRING_ROPE;
}

/* Writes all of a rope but its first `skipped` units, which are those of its leftmost leaf if there are any.
 * Going into the shorter side first halves the length at each level that waits, which bounds their number. */
static void write_rope(Vm *vm, char *out, bool wide, const String *string, uint32_t skipped)
{
    struct {
        const String *string;
        uint32_t start;
    } waiting[32];
    unsigned count = 0;
    uint32_t start = 0;
    for (;;) {
        while (is_rope(string)) {
            const Rope *rope = (const Rope *)string;
            uint32_t middle = start + rope->left->length;
            bool left_first = rope->left->length < rope->right->length;
            waiting[count].string = left_first ? rope->right : rope->left;
            waiting[count++].start = left_first ? middle : start;
            string = left_first ? rope->left : rope->right;
            start = left_first ? start : middle;
        }
        spend_fuel(vm, FUEL_PER_STEP);
        if (start >= skipped) {
            spend_fuel(vm, MIN(string->length, 1024U) / 8);
            units_copy(&vm->meter, out + ((size_t)start << wide), wide, string_units(string));
        }
        if (count == 0)
            return;
        string = waiting[--count].string;
        start = waiting[count].start;
    }
}

static ALWAYS_INLINE char *write_string(Vm *vm, char *out, bool wide, const String *string)
{
    if (likely(!is_rope(string)))
        return units_copy(&vm->meter, out, wide, string_units(string));
    write_rope(vm, out, wide, string, 0);
    return out + ((size_t)string->length << wide);
}

/* The owner of an APPENDABLE string, if it can hold `length` units of that width; else NULL. */
static inline String *owner_with_room(const String *string, uint32_t length, bool wide)
{
    if (!(string->cell.flags & STRING_APPENDABLE) || string_is_wide(string) != wide)
        return NULL;
    String *owner = (String *)((const IndirectString *)string)->owner;
    return length <= owner->length ? owner : NULL;
}

static String *flatten(Vm *vm, String *rope, bool growing)
{
    String *first = rope;
    for (; is_rope(first); first = ((Rope *)first)->left)
        spend_fuel(vm, 2);
    uint32_t length = rope->length;
    bool wide = string_is_wide(rope);
    String *owner = owner_with_room(first, length, wide);
    uint32_t skipped = owner ? first->length : 0;
    if (first->cell.flags & STRING_APPENDABLE) {
        first->cell.flags &= (uint8_t)~STRING_APPENDABLE;
        growing |= first->length >= length / 2;
    }
    if (!owner) {
        uint32_t spare = !growing ? 0 : length < DOUBLING_LIMIT ? length : length / 2;
        owner = string_allocate(vm, MIN(length + spare, (uint32_t)STRING_MAX_LENGTH), wide);
    }
    write_rope(vm, (char *)(owner + 1), wide, rope, skipped);

    IndirectString *flat = (IndirectString *)rope;
    flat->units = owner + 1;
    flat->owner = owner;
    rope->cell.flags ^= STRING_ROPE | STRING_INDIRECT | STRING_APPENDABLE;
    return rope;
}

String *rope_flatten(Vm *vm, String *rope)
{
    return flatten(vm, rope, false);
}

static Value append_in_place(Vm *vm, String *owner, String *left, const String *right)
{
    bool wide = string_is_wide(owner);
    left->cell.flags &= (uint8_t)~STRING_APPENDABLE;
    write_string(vm, (char *)(owner + 1) + ((size_t)left->length << wide), wide, right);
    String *result =
        &indirect_string_new(vm, (Units){ owner + 1, left->length + right->length, wide }, owner)->string;
    result->cell.flags |= STRING_APPENDABLE;
    return string_value(result);
}

static Value join_lazily(Vm *vm, String *left, String *right, bool wide)
{
    Rope *rope = heap_allocate(vm, KIND_STRING, sizeof(Rope));
    rope->string.cell.flags = STRING_ROPE | (wide ? STRING_WIDE : 0);
    rope->string.length = left->length + right->length;
    rope->appends = is_rope(left) ? ((Rope *)left)->appends + 1 : 1;
    rope->left = left;
    rope->right = right;
    /* Only an owner that was given spare room shows that appends are a habit. */
    bool outgrown = (left->cell.flags & STRING_APPENDABLE) && right->length <= LONGEST_EAGER_APPEND &&
                    ((const String *)((IndirectString *)left)->owner)->length > left->length;
    if (outgrown ||
        (rope->appends >= FEWEST_APPENDS && rope->string.length / UNITS_PER_APPEND <= rope->appends))
        flatten(vm, &rope->string, true);
    return string_value(&rope->string);
}

Value string_concat(Vm *vm, Value left_value, Value right_value)
{
    String *left = as_string(left_value);
    String *right = as_string(right_value);
    if (left->length == 0)
        return right_value;
    if (right->length == 0)
        return left_value;
    uint32_t length = left->length + right->length;
    bool wide = (left->cell.flags | right->cell.flags) & STRING_WIDE;
    if (length <= LONGEST_COPY) {
        String *result = string_allocate(vm, length, wide);
        void *middle = units_copy(&vm->meter, result + 1, wide, string_units(left));
        units_copy(&vm->meter, middle, wide, string_units(right));
        return string_value(result);
    }
    if (unlikely(length > STRING_MAX_LENGTH))
        return throw_string_too_long(vm);
    String *owner = owner_with_room(left, length, wide);
    return owner ? append_in_place(vm, owner, left, right) : join_lazily(vm, left, right, wide);
}

/* Where a string that may change can take its units up to `length`, or NULL. */
static ALWAYS_INLINE char *room_in_place(Vm *vm, String *string, uint32_t length, bool wide)
{
    if (string->cell.flags & (STRING_INDIRECT | STRING_ROPE)) {
        String *owner = owner_with_room(string, length, wide);
        return owner ? (char *)(owner + 1) : NULL;
    }
    bool fits =
        string_is_wide(string) == wide && heap_extend(vm, string, sizeof(String) + ((size_t)length << wide));
    return fits ? (char *)(string + 1) : NULL;
}

Value string_accumulate(Vm *vm, Value left_value, Value right_value)
{
    String *left = as_string(left_value);
    const String *right = as_string(right_value);
    if (likely(left->cell.flags & STRING_UNSHARED)) {
        uint32_t length = left->length + right->length;
        bool wide = (left->cell.flags | right->cell.flags) & STRING_WIDE;
        char *units = room_in_place(vm, left, length, wide);
        if (likely(units)) {
            write_string(vm, units + ((size_t)left->length << wide), wide, right);
            left->length = length;
            return left_value;
        }
        left->cell.flags &= (uint8_t)~STRING_UNSHARED;
    }
    Value result = string_concat(vm, left_value, right_value);
    if (result != left_value && result != right_value && !is_thrown(result))
        as_string(result)->cell.flags |= STRING_UNSHARED;
    return result;
}

/* A part is a string, or a non-negative integer that is written in place. */
static inline uint32_t part_length(Value part)
{
    return is_int(part) ? (uint32_t)digit_count((uint32_t)as_int(part)) : as_string(part)->length;
}

static char *write_integer(Vm *vm, char *out, bool wide, Value integer)
{
    char digits[16];
    uint32_t count = part_length(integer);
    write_digits(wide ? digits : out, (uint32_t)as_int(integer), (int)count);
    if (wide)
        units_copy_slowly(&vm->meter, out, true, (Units){ digits, count, false });
    return out + ((size_t)count << wide);
}

static ALWAYS_INLINE char *write_part(Vm *vm, char *out, bool wide, Value part)
{
    return is_int(part) ? write_integer(vm, out, wide, part) : write_string(vm, out, wide, as_string(part));
}

static Value join_parts(Vm *vm, const Value *parts, uint32_t count, uint32_t length, bool wide)
{
    if (length == 0)
        return EMPTY_STRING;
    if (count == 1)
        return is_int(parts[0]) ? string_value(integer_to_string(vm, as_int(parts[0]))) : parts[0];
    String *result = string_allocate(vm, length, wide);
    char *out = (char *)(result + 1);
    for (uint32_t index = 0; index < count; index++)
        out = write_part(vm, out, wide, parts[index]);
    return string_value(result);
}

/* Joins what comes before and after the part that is most of the result, and leaves that one uncopied. */
static Value join_around(Vm *vm, const Value *parts, uint32_t count, uint32_t length, bool wide,
                         uint32_t longest)
{
    uint32_t before = 0;
    uint32_t index = 0;
    for (; part_length(parts[index]) != longest; index++)
        before += part_length(parts[index]);
    Value head = string_concat(vm, join_parts(vm, parts, index, before, wide), parts[index]);
    Value tail = join_parts(vm, parts + index + 1, count - index - 1, length - before - longest, wide);
    return string_concat(vm, head, tail);
}

Value string_concat_values(Vm *vm, Value *values, uint32_t count)
{
    uint64_t length = 0;
    uint32_t longest = 0;
    uint8_t flags = 0;
    spend_fuel(vm, (size_t)count * FUEL_PER_STEP);
    for (uint32_t index = 0; index < count; index++) {
        Value value = values[index];
        if (is_int(value) && as_int(value) >= 0) {
            length += part_length(value);
            continue;
        }
        if (!is_string(value)) {
            values[index] = value = string_or_thrown(to_string_slowly(vm, value));
            if (is_thrown(value))
                return THROWN;
        }
        const String *string = as_string(value);
        length += string->length;
        longest = MAX(longest, string->length);
        flags |= string->cell.flags;
    }
    if (unlikely(length > STRING_MAX_LENGTH))
        return throw_string_too_long(vm);
    if (longest >= SHORTEST_SHARED_PART && longest >= length / 2)
        return join_around(vm, values, count, (uint32_t)length, flags & STRING_WIDE, longest);
    return join_parts(vm, values, count, (uint32_t)length, flags & STRING_WIDE);
}

Value string_join(Vm *vm, const Value *parts, uint32_t count, const String *separator)
{
    if (count == 0)
        return EMPTY_STRING;
    uint64_t length = (uint64_t)separator->length * (count - 1);
    uint8_t flags = separator->cell.flags;
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value part = parts[index];
        if (is_string(part))
            flags |= as_string(part)->cell.flags;
        else if (!is_int(part) || as_int(part) < 0)
            return EMPTY;
        length += part_length(part);
    }
    if (unlikely(length > STRING_MAX_LENGTH))
        return throw_string_too_long(vm);
    bool wide = flags & STRING_WIDE;
    if (count == 1 || length == 0)
        return join_parts(vm, parts, 1, (uint32_t)length, wide);
    Units between = string_units(separator);
    String *result = string_allocate(vm, (uint32_t)length, wide);
    char *out = write_part(vm, (char *)(result + 1), wide, parts[0]);
    for (uint32_t index = 1; index < count; index++) {
        char *start = out;
        if (between.length == 1) {
            units_set(out, wide, 0, units_at(between, 0));
            out += 1 + wide;
        } else {
            out = units_copy(&vm->meter, out, wide, between);
        }
        out = write_part(vm, out, wide, parts[index]);
        spend_fuel(vm, FUEL_PER_STEP + (size_t)(out - start) / 16);
    }
    return string_value(result);
}
