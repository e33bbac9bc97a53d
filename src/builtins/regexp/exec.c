/* One match: `lastIndex`, exec() and its result, and test(). */
#include "builtins/regexp/internal.h"

bool regexp_get_last_index(Vm *vm, Object *regexp, int64_t *index)
{
    if (likely(as_plain_regexp(vm, object_value(regexp)))) {
        *index = as_int(regexp->slots[0]);
        return true;
    }
    Value value = object_get(vm, regexp, ATOM(lastIndex));
    return !is_thrown(value) && to_length(vm, value, index);
}

bool regexp_set_last_index(Vm *vm, Object *regexp, int64_t index)
{
    if (unlikely(!as_plain_regexp(vm, object_value(regexp))))
        return object_set(vm, regexp, ATOM(lastIndex), integer_value(index));
    regexp->slots[0] = integer_value(index);
    return true;
}

String *regexp_subject(Vm *vm, Args args, const char *method)
{
    if (likely(is_object(this_arg(args))))
        return to_string(vm, arg(args, 0));
    throw_incompatible_receiver(vm, method, this_arg(args));
    return NULL;
}

Answer regexp_find(Vm *vm, RegExp *regexp, String *subject, Match *match)
{
    int64_t last_index;
    if (!regexp_get_last_index(vm, &regexp->object, &last_index))
        return ANSWER_THROWN;
    match_start(vm, match, regexp->pattern, subject);
    unsigned flags = regexp->pattern->flags;
    if (!(flags & (REGEX_GLOBAL | REGEX_STICKY)))
        return match_find(vm, match, 0, false);
    bool found = match_find(vm, match, (uint32_t)MIN(last_index, UINT32_MAX), flags & REGEX_STICKY);
    if (!regexp_set_last_index(vm, &regexp->object, found ? match->slots[1] : 0))
        return ANSWER_THROWN;
    return found;
}

static void prepare_names(Vm *vm, Pattern *pattern)
{
    uint32_t count = pattern->regex->name_count;
    Vector *keys = vector_new(vm, count);
    Shape *shape = count <= MAX_SHARED_PROPERTIES ? shape_root(vm, KIND_OBJECT, NULL, NULL, NULL) : NULL;
    for (uint32_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Key key = keys->values[index] = key_from_units(vm, regex_group_name(pattern->regex, index).name);
        if (shape && shape_find(shape, key) == NOT_FOUND)
            shape = shape_extend(vm, shape, key, PROPERTY_PLAIN);
    }
    pattern->name_keys = keys;
    pattern->groups_shape = shape;
}

Value pattern_groups(Vm *vm, Pattern *pattern, const Value *captures)
{
    uint32_t count = pattern->regex->name_count;
    if (count == 0)
        return UNDEFINED;
    if (!pattern->name_keys)
        prepare_names(vm, pattern);
    spend_fuel(vm, (size_t)count * FUEL_PER_STEP);

    Shape *shape = pattern->groups_shape;
    if (likely(shape && shape->count == count)) {
        Object *groups = object_allocate(vm, shape, sizeof(Object), count);
        for (uint32_t index = 0; index < count; index++)
            groups->slots[index] = captures[regex_group_name(pattern->regex, index).group];
        return object_value(groups);
    }
    Object *groups = object_new_with_prototype(vm, NULL);
    for (uint32_t index = 0; index < count; index++) {
        Key key = pattern->name_keys->values[index];
        Value capture = captures[regex_group_name(pattern->regex, index).group];
        if (capture != UNDEFINED || shape_find(groups->shape, key) == NOT_FOUND)
            object_put(vm, groups, key, capture, PROPERTY_PLAIN);
    }
    return object_value(groups);
}

static Value match_indices(Vm *vm, const Match *match)
{
    uint32_t count = match->pattern->regex->group_count;
    Array *indices = array_new(vm, count);
    for (size_t group = 0; group < count; group++) {
        const uint32_t *bounds = match->slots + group * 2;
        Value pair[] = { integer_value(bounds[0]), integer_value(bounds[1]) };
        array_push(vm, indices,
                   bounds[0] == REGEX_UNSET ? UNDEFINED : object_value(array_from_values(vm, pair, 2)));
    }
    object_add(vm, &indices->object, ATOM(groups), pattern_groups(vm, match->pattern, indices->elements),
               PROPERTY_PLAIN);
    return object_value(indices);
}

enum {
    RESULT_INDEX,
    RESULT_INPUT,
    RESULT_GROUPS,
    RESULT_INDICES
};

static Shape *result_shape(Vm *vm, bool has_indices)
{
    Shape **known = &vm->regexp_state->result_shapes[has_indices];
    if (unlikely(!*known)) {
        const Key keys[] = { [RESULT_INDEX] = ATOM(index),
                             [RESULT_INPUT] = ATOM(input),
                             [RESULT_GROUPS] = ATOM(groups),
                             [RESULT_INDICES] = ATOM(indices) };
        Shape *shape = array_shape(vm);
        for (int slot = 0; slot < RESULT_INDICES + has_indices; slot++)
            shape = shape_extend(vm, shape, keys[slot], PROPERTY_PLAIN);
        *known = shape;
    }
    return *known;
}

static Value match_result(Vm *vm, const Match *match)
{
    Pattern *pattern = match->pattern;
    uint32_t count = pattern->regex->group_count;
    bool has_indices = pattern->flags & REGEX_HAS_INDICES;
    Shape *shape = result_shape(vm, has_indices);
    Array *result = array_new_shaped(vm, shape, shape->count, count);
    for (uint32_t group = 0; group < count; group++)
        array_push(vm, result, match_capture(vm, match, group));
    Value *slots = result->object.slots;
    slots[RESULT_INDEX] = integer_value(match->slots[0]);
    slots[RESULT_INPUT] = string_value(match->subject);
    slots[RESULT_GROUPS] = pattern_groups(vm, pattern, result->elements);
    if (has_indices)
        slots[RESULT_INDICES] = match_indices(vm, match);
    return object_value(result);
}

/* RegExpBuiltinExec. */
static Value builtin_exec(Vm *vm, RegExp *regexp, String *subject)
{
    Match match;
    Answer found = regexp_find(vm, regexp, subject, &match);
    if (found == ANSWER_THROWN)
        return THROWN;
    return found ? match_result(vm, &match) : NULL_VALUE;
}

Value regexp_exec(Vm *vm, Object *regexp, String *subject)
{
    Value receiver = object_value(regexp);
    Value exec = as_plain_regexp(vm, receiver) ? UNDEFINED : object_get(vm, regexp, ATOM(exec));
    if (is_thrown(exec))
        return THROWN;
    if (is_callable(exec)) {
        Value result = call1(vm, exec, receiver, string_value(subject));
        if (is_thrown(result) || is_object(result) || result == NULL_VALUE)
            return result;
        return throw_type_error(vm, "%s is not an object or null", describe_value(vm, result));
    }
    if (!is_kind(receiver, KIND_REGEXP))
        return throw_incompatible_receiver(vm, "RegExp.prototype.exec", receiver);
    return builtin_exec(vm, as_regexp(receiver), subject);
}

String *regexp_pass_result(Vm *vm, Object *regexp, Object *result, String *subject, bool unicode)
{
    Value first = get_index(vm, result, 0);
    String *matched = is_thrown(first) ? NULL : to_string(vm, first);
    if (!matched || matched->length > 0)
        return matched;
    int64_t index;
    bool moved = regexp_get_last_index(vm, regexp, &index) &&
                 regexp_set_last_index(vm, regexp, advance_index(subject, index, unicode));
    return moved ? matched : NULL;
}

/* RegExp.prototype.exec ( string ) */
Value regexp_prototype_exec(Vm *vm, Args args)
{
    if (!is_kind(this_arg(args), KIND_REGEXP))
        return throw_incompatible_receiver(vm, "RegExp.prototype.exec", this_arg(args));
    String *subject = to_string(vm, arg(args, 0));
    return subject ? builtin_exec(vm, as_regexp(this_arg(args)), subject) : THROWN;
}

/* RegExp.prototype.test ( S ) */
Value regexp_prototype_test(Vm *vm, Args args)
{
    String *subject = regexp_subject(vm, args, "RegExp.prototype.test");
    if (!subject)
        return THROWN;
    RegExp *plain = as_plain_regexp(vm, this_arg(args));
    if (likely(plain)) {
        Match match;
        return answer_value(regexp_find(vm, plain, subject, &match));
    }
    Value result = regexp_exec(vm, as_object(this_arg(args)), subject);
    return is_thrown(result) ? THROWN : boolean_value(result != NULL_VALUE);
}
