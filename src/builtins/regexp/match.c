/* RegExp.prototype's match, matchAll and search, and the iterator of matchAll. */
#include "builtins/regexp/internal.h"

typedef struct RegExpIterator {
    Object object;
    Object *regexp; /* NULL once it is done */
    String *subject;
    unsigned flags;
} RegExpIterator;

static Value all_matches_plainly(Vm *vm, RegExp *regexp, String *subject)
{
    regexp->object.slots[0] = int_value(0);
    Match match;
    match_start(vm, &match, regexp->pattern, subject);
    if (!match_find(vm, &match, 0, regexp->pattern->flags & REGEX_STICKY))
        return NULL_VALUE;
    Array *all = array_new(vm, 4);
    do
        array_push(vm, all, match_capture(vm, &match, 0));
    while (match_find_next(vm, &match));
    return object_value(all);
}

static Value all_matches(Vm *vm, Object *regexp, String *subject, bool unicode)
{
    if (!regexp_set_last_index(vm, regexp, 0))
        return THROWN;
    Array *all = array_new(vm, 4);
    for (;;) {
        Value result = regexp_exec(vm, regexp, subject);
        if (result == NULL_VALUE)
            return all->length ? object_value(all) : NULL_VALUE;
        String *matched =
            is_thrown(result) ? NULL : regexp_pass_result(vm, regexp, as_object(result), subject, unicode);
        if (!matched)
            return THROWN;
        array_push(vm, all, string_value(matched));
    }
}

/* RegExp.prototype [ %Symbol.match% ] ( string ) */
Value regexp_prototype_match(Vm *vm, Args args)
{
    String *subject = regexp_subject(vm, args, "RegExp.prototype.@@match");
    if (!subject)
        return THROWN;
    Object *regexp = as_object(this_arg(args));
    RegExp *plain = as_plain_regexp(vm, this_arg(args));
    unsigned flags = plain ? plain->pattern->flags : 0;
    if (!plain && !regexp_read_flags(vm, regexp, &flags))
        return THROWN;
    if (!(flags & REGEX_GLOBAL))
        return regexp_exec(vm, regexp, subject);
    return plain ? all_matches_plainly(vm, plain, subject)
                 : all_matches(vm, regexp, subject, flags & REGEX_EITHER_UNICODE);
}

/* A RegExp like the receiver, for an iterator's own use. */
static Value copy_by_species(Vm *vm, Value receiver, unsigned *flags)
{
    RegExp *plain = as_plain_regexp(vm, receiver);
    if (plain) {
        *flags = plain->pattern->flags;
        return object_value(regexp_new(vm, plain->pattern));
    }
    Value constructor = species_constructor(vm, as_object(receiver), INTRINSIC_REGEXP);
    String *flag_text = is_thrown(constructor) ? NULL : regexp_read_flags(vm, as_object(receiver), flags);
    if (!flag_text)
        return THROWN;
    return construct(vm, constructor, constructor, (Value[]){ receiver, string_value(flag_text) }, 2);
}

/* RegExp.prototype [ %Symbol.matchAll% ] ( string ) */
Value regexp_prototype_match_all(Vm *vm, Args args)
{
    String *subject = regexp_subject(vm, args, "RegExp.prototype.@@matchAll");
    unsigned flags = 0;
    Value copy = subject ? copy_by_species(vm, this_arg(args), &flags) : THROWN;
    int64_t last_index;
    if (is_thrown(copy) || !regexp_get_last_index(vm, as_object(this_arg(args)), &last_index) ||
        !regexp_set_last_index(vm, as_object(copy), last_index))
        return THROWN;
    RegExpIterator *iterator =
        NEW_INSTANCE(vm, RegExpIterator, INTRINSIC_REGEXP_ITERATOR_PROTOTYPE, KIND_REGEXP_ITERATOR);
    iterator->regexp = as_object(copy);
    iterator->subject = subject;
    iterator->flags = flags;
    return object_value(iterator);
}

/* %RegExpStringIteratorPrototype%.next ( ) */
static Value iterator_next_match(Vm *vm, Value receiver)
{
    if (!is_kind(receiver, KIND_REGEXP_ITERATOR))
        return throw_incompatible_receiver(vm, "%RegExpStringIterator%.prototype.next", receiver);
    RegExpIterator *iterator = (RegExpIterator *)as_object(receiver);
    Object *regexp = iterator->regexp;
    if (!regexp)
        return EMPTY;
    Value result = regexp_exec(vm, regexp, iterator->subject);
    if (is_thrown(result))
        return THROWN;
    if (result == NULL_VALUE || !(iterator->flags & REGEX_GLOBAL)) {
        iterator->regexp = NULL;
        return result == NULL_VALUE ? EMPTY : result;
    }
    bool unicode = iterator->flags & REGEX_EITHER_UNICODE;
    return regexp_pass_result(vm, regexp, as_object(result), iterator->subject, unicode) ? result : THROWN;
}

static const BuiltinProperty iterator_properties[] = {
    STEPPER(iterator_next_match),
    TO_STRING_TAG("RegExp String Iterator"),
};

const BuiltinObject regexp_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    .guards = GUARD_ITERATORS,
    PROPERTIES(iterator_properties),
};

/* Sets `lastIndex` unless it has that value already. Returns the value that it had. */
static Value exchange_last_index(Vm *vm, Object *regexp, Value wanted)
{
    Value current = object_get(vm, regexp, ATOM(lastIndex));
    if (is_thrown(current) || same_value(vm, current, wanted))
        return current;
    return object_set(vm, regexp, ATOM(lastIndex), wanted) ? current : THROWN;
}

/* RegExp.prototype [ %Symbol.search% ] ( string ) */
Value regexp_prototype_search(Vm *vm, Args args)
{
    String *subject = regexp_subject(vm, args, "RegExp.prototype.@@search");
    if (!subject)
        return THROWN;
    RegExp *plain = as_plain_regexp(vm, this_arg(args));
    if (plain) {
        Match match;
        match_start(vm, &match, plain->pattern, subject);
        bool found = match_find(vm, &match, 0, plain->pattern->flags & REGEX_STICKY);
        return found ? integer_value(match.slots[0]) : int_value(-1);
    }
    Object *regexp = as_object(this_arg(args));
    Value previous = exchange_last_index(vm, regexp, int_value(0));
    Value result = is_thrown(previous) ? THROWN : regexp_exec(vm, regexp, subject);
    if (is_thrown(result) || is_thrown(exchange_last_index(vm, regexp, previous)))
        return THROWN;
    return result == NULL_VALUE ? int_value(-1) : object_get(vm, as_object(result), ATOM(index));
}
