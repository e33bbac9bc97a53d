/* The methods of Set that take another set, or anything like one. */
#include <math.h>

#include "builtins/collections/internal.h"

/* The receiver's table, and the standard's Set Record for the argument. */
typedef struct Operands {
    Table *table;
    Value other, has, keys;
    double other_size;
} Operands;

static Value get_set_method(Vm *vm, Value other, Key name)
{
    Value method = object_get(vm, as_object(other), name);
    if (is_thrown(method) || is_callable(method))
        return method;
    return throw_type_error(vm, "The .%s method of a set-like argument is not a function",
                            describe_key(vm, name));
}

static bool read_size(Vm *vm, Value other, double *size)
{
    Value value = object_get(vm, as_object(other), ATOM(size));
    if (is_thrown(value) || !to_number(vm, value, size))
        return false;
    *size = trunc(*size);
    if (isnan(*size))
        throw_type_error(vm, "The .size property must not be NaN: pass a Set, such as new Set(array)");
    else if (*size < 0)
        throw_range_error(vm, "'%s' is an invalid size", describe_value(vm, number_value(*size)));
    return *size >= 0;
}

static bool read_operands(Vm *vm, Args args, const char *method, Operands *operands)
{
    Value other = arg(args, 0);
    *operands = (Operands){ .table = this_table(vm, args, KIND_SET, method), .other = other };
    if (!operands->table)
        return false;
    if (!is_object(other)) {
        throw_type_error(vm, "%s argument must be an object", method);
        return false;
    }
    if (!read_size(vm, other, &operands->other_size))
        return false;
    operands->has = get_set_method(vm, other, ATOM(has));
    if (is_thrown(operands->has))
        return false;
    operands->keys = get_set_method(vm, other, ATOM(keys));
    return !is_thrown(operands->keys);
}

static Answer other_has(Vm *vm, const Operands *operands, Value key)
{
    if (is_kind(operands->other, KIND_SET) && is_native(operands->has, set_prototype_has))
        return table_find(vm, collection_table(operands->other), key) ? ANSWER_YES : ANSWER_NO;
    Value answer = call1(vm, operands->has, operands->other, key);
    return is_thrown(answer) ? ANSWER_THROWN : to_boolean(answer) ? ANSWER_YES : ANSWER_NO;
}

static bool open_other(Vm *vm, const Operands *operands, Iterator *keys)
{
    return iterator_open_with(vm, keys, operands->other, operands->keys);
}

static Value copy_of(Vm *vm, const Table *table)
{
    Value copy = set_new(vm);
    table_copy(vm, collection_table(copy), table);
    return copy;
}

Value set_union(Vm *vm, Args args)
{
    Operands operands;
    Iterator keys;
    if (!read_operands(vm, args, "Set.prototype.union", &operands) || !open_other(vm, &operands, &keys))
        return THROWN;
    Value result = copy_of(vm, operands.table);
    for (Value key; (key = iterator_step(vm, &keys)) != EMPTY;) {
        if (is_thrown(key))
            return THROWN;
        set_put(vm, result, key);
    }
    return result;
}

Value set_intersection(Vm *vm, Args args)
{
    Operands operands;
    if (!read_operands(vm, args, "Set.prototype.intersection", &operands))
        return THROWN;
    Value result = set_new(vm);
    if (operands.table->count <= operands.other_size) {
        TableCursor cursor = {};
        for (Value *entry; (entry = table_next(vm, operands.table, &cursor));) {
            Value key = *entry;
            Answer shared = other_has(vm, &operands, key);
            if (shared == ANSWER_THROWN)
                return THROWN;
            if (shared == ANSWER_YES)
                set_put(vm, result, key);
        }
        return result;
    }
    Iterator keys;
    if (!open_other(vm, &operands, &keys))
        return THROWN;
    for (Value key; (key = iterator_step(vm, &keys)) != EMPTY;) {
        if (is_thrown(key))
            return THROWN;
        if (table_find(vm, operands.table, key))
            set_put(vm, result, key);
    }
    return result;
}

Value set_difference(Vm *vm, Args args)
{
    Operands operands;
    if (!read_operands(vm, args, "Set.prototype.difference", &operands))
        return THROWN;
    Value result = copy_of(vm, operands.table);
    Table *remaining = collection_table(result);
    if (remaining->count <= operands.other_size) {
        TableCursor cursor = {};
        for (Value *entry; (entry = table_next(vm, remaining, &cursor));) {
            Answer shared = other_has(vm, &operands, *entry);
            if (shared == ANSWER_THROWN)
                return THROWN;
            if (shared == ANSWER_YES)
                table_remove(vm, remaining, *entry);
        }
        return result;
    }
    Iterator keys;
    if (!open_other(vm, &operands, &keys))
        return THROWN;
    for (Value key; (key = iterator_step(vm, &keys)) != EMPTY;) {
        if (is_thrown(key))
            return THROWN;
        table_remove(vm, remaining, key);
    }
    return result;
}

Value set_symmetric_difference(Vm *vm, Args args)
{
    Operands operands;
    Iterator keys;
    if (!read_operands(vm, args, "Set.prototype.symmetricDifference", &operands) ||
        !open_other(vm, &operands, &keys))
        return THROWN;
    Value result = copy_of(vm, operands.table);
    for (Value key; (key = iterator_step(vm, &keys)) != EMPTY;) {
        if (is_thrown(key))
            return THROWN;
        if (table_find(vm, operands.table, key))
            table_remove(vm, collection_table(result), key);
        else
            set_put(vm, result, key);
    }
    return result;
}

/* Whether the other set gives this answer for each of the receiver's keys. */
static Value other_always_answers(Vm *vm, const Operands *operands, Answer expected)
{
    TableCursor cursor = {};
    for (Value *entry; (entry = table_next(vm, operands->table, &cursor));) {
        Answer answer = other_has(vm, operands, *entry);
        if (answer != expected)
            return answer == ANSWER_THROWN ? THROWN : FALSE_VALUE;
    }
    return TRUE_VALUE;
}

/* The same the other way round. */
static Value receiver_always_answers(Vm *vm, const Operands *operands, Answer expected)
{
    Iterator keys;
    if (!open_other(vm, operands, &keys))
        return THROWN;
    for (Value key; (key = iterator_step(vm, &keys)) != EMPTY;) {
        if (is_thrown(key))
            return THROWN;
        if ((table_find(vm, operands->table, key) ? ANSWER_YES : ANSWER_NO) != expected)
            return iterator_close(vm, &keys) ? FALSE_VALUE : THROWN;
    }
    return TRUE_VALUE;
}

Value set_is_subset_of(Vm *vm, Args args)
{
    Operands operands;
    if (!read_operands(vm, args, "Set.prototype.isSubsetOf", &operands))
        return THROWN;
    return operands.table->count > operands.other_size ? FALSE_VALUE
                                                       : other_always_answers(vm, &operands, ANSWER_YES);
}

Value set_is_superset_of(Vm *vm, Args args)
{
    Operands operands;
    if (!read_operands(vm, args, "Set.prototype.isSupersetOf", &operands))
        return THROWN;
    return operands.table->count < operands.other_size ? FALSE_VALUE
                                                       : receiver_always_answers(vm, &operands, ANSWER_YES);
}

Value set_is_disjoint_from(Vm *vm, Args args)
{
    Operands operands;
    if (!read_operands(vm, args, "Set.prototype.isDisjointFrom", &operands))
        return THROWN;
    return operands.table->count <= operands.other_size ? other_always_answers(vm, &operands, ANSWER_NO)
                                                        : receiver_always_answers(vm, &operands, ANSWER_NO);
}
