/* The URLSearchParams class. */
#include "web/url/search_params.h"

#include "builtins/array/sort.h"
#include "web/url/text.h"

#define NAME_ARGUMENT "\"name\" argument"
#define PAIR_ARGUMENTS "\"name\" and \"value\" arguments"

typedef struct ParamsIterator {
    Branded branded;
    const SearchParams *params;
    uint32_t next;
    Value (*view)(Vm *vm, const Value *pair);
} ParamsIterator;

static Value params_to_plain(Vm *vm, Object *object)
{
    return text_value(vm, search_params_serialize(vm, (SearchParams *)object));
}

static const Brand params_brand = { .name = "URLSearchParams", .to_plain = params_to_plain };
static const Brand iterator_brand = { .name = "URLSearchParams Iterator" };

SearchParams *search_params_new(Vm *vm)
{
    return branded_new(vm, UNDEFINED, WEB(SEARCH_PARAMS_PROTOTYPE), &params_brand, sizeof(SearchParams));
}

static void add_pair(Vm *vm, SearchParams *params, Value name, Value value)
{
    list_push(vm, &params->list, name);
    list_push(vm, &params->list, value);
}

bool search_params_parse(Vm *vm, SearchParams *params, Text query)
{
    Meter *meter = &vm->meter;
    params->list = (ValueList){};
    params->changed = false;
    while (query.length) {
        spend_fuel(vm, (size_t)4 * FUEL_PER_STEP);
        Text pair = text_before(query, text_find(meter, query, "&"));
        query = text_from(query, pair.length + 1);
        if (pair.length == 0)
            continue;
        size_t equals = text_find(meter, pair, "=");
        Value name = text_value(vm, form_decode(meter, text_before(pair, equals)));
        Value value =
            is_thrown(name) ? THROWN : text_value(vm, form_decode(meter, text_from(pair, equals + 1)));
        if (is_thrown(value))
            return false;
        add_pair(vm, params, name, value);
    }
    return true;
}

Text search_params_serialize(Vm *vm, const SearchParams *params)
{
    Buffer out = { .meter = &vm->meter };
    for (uint32_t at = 0; at < params->list.count; at++) {
        if (at > 0)
            buffer_append_byte(&out, at % 2 ? '=' : '&');
        append_form_encoded(&out,
                            string_to_utf8(vm, as_string(params->list.values[at]), SURROGATES_REPLACED));
    }
    return buffer_text(&out);
}

/* Web IDL's USVString. */
static Value to_well_formed(Vm *vm, Value value)
{
    const String *string = is_thrown(value) ? NULL : to_string(vm, value);
    if (!string || !string_is_wide(string))
        return string_or_thrown(string);
    return text_value(vm, string_to_utf8(vm, string, SURROGATES_REPLACED));
}

static bool add_sequence_item(Vm *vm, SearchParams *params, Value item)
{
    Array *pair = array_new(vm, 2);
    if (is_object(item) && !array_append_iterable(vm, pair, item))
        return false;
    if (pair->length != 2) {
        throw_coded_error(vm, ERROR_TYPE, "ERR_INVALID_TUPLE",
                          "Each query pair must be an iterable [name, value] tuple");
        return false;
    }
    Value name = to_well_formed(vm, pair->elements[0]);
    Value value = is_thrown(name) ? THROWN : to_well_formed(vm, pair->elements[1]);
    if (!is_thrown(value))
        add_pair(vm, params, name, value);
    return !is_thrown(value);
}

static bool add_sequence(Vm *vm, SearchParams *params, Value sequence, Value method)
{
    Iterator iterator;
    if (!iterator_open_with(vm, &iterator, sequence, method))
        return false;
    for (Value item; (item = iterator_step(vm, &iterator)) != EMPTY;) {
        if (is_thrown(item) || !add_sequence_item(vm, params, item)) {
            iterator_abandon(vm, &iterator);
            return false;
        }
    }
    return true;
}

static bool add_record(Vm *vm, SearchParams *params, Object *record)
{
    ValueList keys = {};
    if (!enumerable_own_keys(vm, record, &keys))
        return false;
    for (uint32_t at = 0; at < keys.count; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value value = to_well_formed(vm, object_get(vm, record, keys.values[at]));
        if (is_thrown(value))
            return false;
        add_pair(vm, params, to_well_formed(vm, key_to_value(vm, keys.values[at])), value);
    }
    return true;
}

static bool initialize(Vm *vm, SearchParams *params, Value init)
{
    if (init == UNDEFINED)
        return true;
    if (!is_object(init)) {
        Text query;
        return to_text(vm, init, &query) &&
               search_params_parse(vm, params, text_from(query, text_at(query, 0) == '?'));
    }
    Value method = get_method(vm, init, SYMBOL(iterator));
    if (is_thrown(method))
        return false;
    return method == UNDEFINED ? add_record(vm, params, as_object(init))
                               : add_sequence(vm, params, init, method);
}

static Value params_construct(Vm *vm, Args args)
{
    SearchParams *params =
        branded_new(vm, new_target(args), WEB(SEARCH_PARAMS_PROTOTYPE), &params_brand, sizeof(SearchParams));
    return params && initialize(vm, params, arg(args, 0)) ? object_value(params) : THROWN;
}

/* A method's receiver and its arguments. `params` is NULL if reading them threw. */
typedef struct Request {
    SearchParams *params;
    Value name;
    Value value; /* EMPTY for any */
} Request;

static Request read_request(Vm *vm, Args args, uint32_t required, bool takes_value)
{
    SearchParams *params = branded_receiver(vm, this_arg(args), &params_brand);
    if (!params || !require_arguments(vm, args, required, required == 2 ? PAIR_ARGUMENTS : NAME_ARGUMENT))
        return (Request){};
    Request request = { .name = to_well_formed(vm, arg(args, 0)) };
    if (!is_thrown(request.name) && takes_value && (required == 2 || arg(args, 1) != UNDEFINED))
        request.value = to_well_formed(vm, arg(args, 1));
    request.params = is_thrown(request.name) || is_thrown(request.value) ? NULL : params;
    return request;
}

static bool matches(Vm *vm, const Request *request, uint32_t at)
{
    spend_fuel(vm, FUEL_PER_STEP);
    const Value *pair = request->params->list.values + at;
    return string_equals(vm, as_string(pair[0]), as_string(request->name)) &&
           (request->value == EMPTY || string_equals(vm, as_string(pair[1]), as_string(request->value)));
}

/* The index of the first matching name from `at` on, or the list's count. */
static uint32_t find_pair(Vm *vm, const Request *request, uint32_t at)
{
    while (at < request->params->list.count && !matches(vm, request, at))
        at += 2;
    return at;
}

static Value remove_pairs(Vm *vm, const Request *request, uint32_t from)
{
    ValueList *list = &request->params->list;
    uint32_t kept = from;
    for (uint32_t at = from; at < list->count; at += 2) {
        if (!matches(vm, request, at)) {
            list->values[kept++] = list->values[at];
            list->values[kept++] = list->values[at + 1];
        }
    }
    list->count = kept;
    request->params->changed = true;
    return UNDEFINED;
}

static Value params_append(Vm *vm, Args args)
{
    Request request = read_request(vm, args, 2, true);
    if (!request.params)
        return THROWN;
    add_pair(vm, request.params, request.name, request.value);
    request.params->changed = true;
    return UNDEFINED;
}

static Value params_delete(Vm *vm, Args args)
{
    Request request = read_request(vm, args, 1, true);
    return request.params ? remove_pairs(vm, &request, 0) : THROWN;
}

static Value params_get(Vm *vm, Args args)
{
    Request request = read_request(vm, args, 1, false);
    if (!request.params)
        return THROWN;
    uint32_t at = find_pair(vm, &request, 0);
    return at < request.params->list.count ? request.params->list.values[at + 1] : NULL_VALUE;
}

static Value params_get_all(Vm *vm, Args args)
{
    Request request = read_request(vm, args, 1, false);
    if (!request.params)
        return THROWN;
    const ValueList *list = &request.params->list;
    Array *values = array_new(vm, 2);
    for (uint32_t at = find_pair(vm, &request, 0); at < list->count; at = find_pair(vm, &request, at + 2))
        array_push(vm, values, list->values[at + 1]);
    return object_value(values);
}

static Value params_has(Vm *vm, Args args)
{
    Request request = read_request(vm, args, 1, true);
    return request.params ? boolean_value(find_pair(vm, &request, 0) < request.params->list.count) : THROWN;
}

static Value params_set(Vm *vm, Args args)
{
    Request request = read_request(vm, args, 2, true);
    if (!request.params)
        return THROWN;
    Request namesakes = { request.params, request.name, EMPTY };
    uint32_t at = find_pair(vm, &namesakes, 0);
    if (at == request.params->list.count)
        add_pair(vm, request.params, request.name, request.value);
    request.params->list.values[at + 1] = request.value;
    return remove_pairs(vm, &namesakes, at + 2);
}

/* The items are the indices of names. */
static Answer name_precedes(Vm *vm, const Order *order, uint64_t later, uint64_t earlier)
{
    return string_compare(vm, as_string(order->keys[later]), as_string(order->keys[earlier])) < 0;
}

static Value params_sort(Vm *vm, Args args)
{
    SearchParams *params = branded_receiver(vm, this_arg(args), &params_brand);
    if (!params)
        return THROWN;
    const Value *unsorted = params->list.values;
    size_t count = params->list.count / 2;
    uint64_t *names = meter_allocate(&vm->meter, (count + 1) * sizeof *names);
    for (size_t at = 0; at < count; at++) {
        spend_fuel(vm, 1);
        names[at] = at * 2;
    }
    if (!sort_items(vm, names, count, &(Order){ .precedes = name_precedes, .keys = unsorted }))
        return THROWN;
    params->list = (ValueList){};
    for (size_t at = 0; at < count; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        add_pair(vm, params, unsorted[names[at]], unsorted[names[at] + 1]);
    }
    params->changed = true;
    return UNDEFINED;
}

static Value params_for_each(Vm *vm, Args args)
{
    const SearchParams *params = branded_receiver(vm, this_arg(args), &params_brand);
    if (!params || !require_callable(vm, arg(args, 0)))
        return THROWN;
    for (uint32_t at = 0; at < params->list.count; at += 2) {
        const Value *pair = params->list.values + at;
        if (is_thrown(call3(vm, arg(args, 0), arg(args, 1), pair[1], pair[0], this_arg(args))))
            return THROWN;
    }
    return UNDEFINED;
}

static Value view_name(UNUSED Vm *vm, const Value *pair)
{
    return pair[0];
}

static Value view_value(UNUSED Vm *vm, const Value *pair)
{
    return pair[1];
}

static Value view_entry(Vm *vm, const Value *pair)
{
    return object_value(array_from_values(vm, pair, 2));
}

static Value iterator_new(Vm *vm, const SearchParams *params, Value (*view)(Vm *vm, const Value *pair))
{
    ParamsIterator *iterator = branded_new(vm, UNDEFINED, WEB(SEARCH_PARAMS_ITERATOR_PROTOTYPE),
                                           &iterator_brand, sizeof(ParamsIterator));
    iterator->params = params;
    iterator->view = view;
    return object_value(iterator);
}

static Value iterator_next_pair(Vm *vm, Value receiver)
{
    ParamsIterator *iterator = branded_receiver(vm, receiver, &iterator_brand);
    if (!iterator || iterator->next >= iterator->params->list.count)
        return iterator ? EMPTY : THROWN;
    iterator->next += 2;
    return iterator->view(vm, iterator->params->list.values + iterator->next - 2);
}

BRANDED_GETTER(get_size, SearchParams, &params_brand, integer_value(self->list.count / 2))
BRANDED_GETTER(params_to_string, SearchParams, &params_brand,
               text_value(vm, search_params_serialize(vm, self)))
BRANDED_GETTER(params_keys, SearchParams, &params_brand, iterator_new(vm, self, view_name))
BRANDED_GETTER(params_values, SearchParams, &params_brand, iterator_new(vm, self, view_value))
BRANDED_GETTER(params_entries, SearchParams, &params_brand, iterator_new(vm, self, view_entry))

static const BuiltinProperty params_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_SEARCH_PARAMS, PROPERTY_HIDDEN),
    GETTER("size", get_size),
    METHOD("append", params_append, 2),
    METHOD("delete", params_delete, 1),
    METHOD("get", params_get, 1),
    METHOD("getAll", params_get_all, 1),
    METHOD("has", params_has, 1),
    METHOD("set", params_set, 2),
    METHOD("sort", params_sort, 0),
    METHOD("entries", params_entries, 0),
    METHOD("forEach", params_for_each, 1),
    METHOD("keys", params_keys, 0),
    METHOD("values", params_values, 0),
    METHOD("toString", params_to_string, 0),
    SYMBOL_ALIAS(iterator, "entries"),
    TO_STRING_TAG("URLSearchParams"),
};

const BuiltinObject search_params_prototype_builtin = WEB_PROTOTYPE(params_members);

const BuiltinObject search_params_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(SEARCH_PARAMS, "URLSearchParams", params_construct, 0),
};

static const BuiltinProperty iterator_members[] = {
    STEPPER(iterator_next_pair),
    TO_STRING_TAG("URLSearchParams Iterator"),
};

const BuiltinObject search_params_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    PROPERTIES(iterator_members),
};
