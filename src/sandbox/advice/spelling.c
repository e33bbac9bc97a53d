/* Near names. Case, `_` and `-` count for nothing, so `list_users` is as near as can be to `listUsers`. */
#include "sandbox/advice/internal.h"

enum {
    LONGEST_NAME = 64,
    LONGEST_CHAIN = 16,
    MOST_EDITS = 3,
};

typedef struct Folded {
    char letters[LONGEST_NAME];
    size_t length;
} Folded;

static Folded fold(Text name)
{
    Folded folded = { .length = 0 };
    for (size_t index = 0; index < name.length; index++) {
        char letter = name.data[index];
        if (letter != '_' && letter != '-')
            folded.letters[folded.length++] =
                (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    return folded;
}

/* The fewest insertions, deletions, replacements and swaps of neighbours. Row N is for N letters of `from`.
 */
static size_t count_edits(const Folded *from, const Folded *to)
{
    uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t row = 0; row <= from->length; row++) {
        for (size_t column = 0; column <= to->length; column++) {
            size_t fewest = row + column;
            if (row > 0 && column > 0) {
                const char *left = from->letters + row, *right = to->letters + column;
                size_t by_length = 1U + MIN(edits[row - 1][column], edits[row][column - 1]);
                size_t by_letter = (size_t)edits[row - 1][column - 1] + (left[-1] != right[-1]);
                fewest = MIN(by_length, by_letter);
                if (row > 1 && column > 1 && left[-1] == right[-2] && left[-2] == right[-1])
                    fewest = MIN(fewest, edits[row - 2][column - 2] + 1U);
            }
            edits[row][column] = (uint8_t)fewest;
        }
    }
    return edits[from->length][to->length];
}

static bool is_capitalized(Text name)
{
    return name.length > 0 && name.data[0] >= 'A' && name.data[0] <= 'Z';
}

void nearest_consider(Vm *vm, Nearest *nearest, Text candidate)
{
    spend_fuel(vm, 8 * (size_t)FUEL_PER_STEP);
    if (candidate.length > LONGEST_NAME || nearest->wanted.length > LONGEST_NAME ||
        texts_equal(candidate, nearest->wanted))
        return;
    Folded wanted = fold(nearest->wanted), other = fold(candidate);
    size_t longer = MAX(wanted.length, other.length);
    /* `data` is no slip for `Date`. */
    bool same_case = is_capitalized(candidate) == is_capitalized(nearest->wanted);
    size_t allowed = same_case || longer > 6 ? MIN(longer / 4, (size_t)MOST_EDITS) : 0;
    if (longer == 0 || longer - MIN(wanted.length, other.length) > allowed)
        return;
    spend_fuel(vm, 2 * longer * longer);
    size_t distance = count_edits(&wanted, &other);
    if (distance <= allowed && (nearest->found.length == 0 || distance < nearest->distance)) {
        nearest->found = candidate;
        nearest->distance = distance;
    }
}

/* A builtin's names are read from its table, so that nothing need be made. */
static void consider_own(Vm *vm, Nearest *nearest, Object *object)
{
    if (!object->shape->builtin && object->cell.kind == KIND_OBJECT)
        object_materialize(vm, object);
    const Shape *shape = object->shape;
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = shape_key(shape, slot);
        if (is_string(key) && as_string(key)->length <= LONGEST_NAME)
            nearest_consider(vm, nearest, key_text(vm, key));
    }
    for (const BuiltinObject *table = shape->lazy ? shape->builtin : NULL; table; table = table->include) {
        for (uint32_t index = 0; index < table->property_count; index++) {
            const BuiltinProperty *row = &table->properties[index];
            if (row->name_length > 0)
                nearest_consider(vm, nearest, (Text){ row->name, row->name_length });
        }
    }
}

void nearest_among_properties(Vm *vm, Nearest *nearest, Object *object)
{
    for (int links = 0; object && links < LONGEST_CHAIN; links++, object = object->shape->prototype)
        consider_own(vm, nearest, object);
}
