/* Iterator.concat(), zip() and zipKeyed(). */
#include "builtins/iterator/internal.h"
#include "builtins/options.h"

typedef struct Concatenation {
    Helper helper;
    Iterator current;
    ValueList parts; /* each iterable, then its method */
    uint32_t opened;
} Concatenation;

static Value advance_concat(Vm *vm, Helper *helper)
{
    Concatenation *chain = (Concatenation *)helper;
    for (;;) {
        Value value = is_finished(&chain->current) ? EMPTY : iterator_step(vm, &chain->current);
        if (value != EMPTY || chain->opened == chain->parts.count)
            return value;
        const Value *part = chain->parts.values + chain->opened;
        chain->opened += 2;
        if (!iterator_open_with(vm, &chain->current, part[0], part[1]))
            return THROWN;
    }
}

Value iterator_concat(Vm *vm, Args args)
{
    Concatenation *chain = helper_new(vm, sizeof(Concatenation), advance_concat);
    chain->helper.sources = &chain->current;
    chain->helper.source_count = 1;
    for (uint32_t index = 0; index < args.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value iterable = args.values[index];
        if (!is_object(iterable))
            return throw_type_error(vm, "Iterator.concat called on non-object");
        Value method = get_method(vm, iterable, SYMBOL(iterator));
        if (!is_callable(method))
            return is_thrown(method) ? THROWN : throw_not_iterable(vm, iterable, NO_SUBJECT);
        list_push(vm, &chain->parts, iterable);
        list_push(vm, &chain->parts, method);
    }
    return object_value(chain);
}

/* ---- Zipping ---- */

typedef enum ZipMode {
    ZIP_SHORTEST,
    ZIP_LONGEST,
    ZIP_STRICT,
} ZipMode;

typedef struct Zip {
    Helper helper;
    Buffer sources;
    ValueList padding, keys;
    ZipMode mode;
    uint32_t finished_count;
} Zip;

static Value abandon_zip(Vm *vm, Zip *zip)
{
    return abandon_all(vm, zip->helper.sources, zip->helper.source_count);
}

/* The source at `ended` has ended a strict zip: all must end with it. */
static Value end_strictly(Vm *vm, Zip *zip, uint32_t ended)
{
    Answer more = ended > 0 ? ANSWER_YES : ANSWER_NO;
    for (uint32_t index = 1; more == ANSWER_NO && index < zip->helper.source_count; index++)
        more = iterator_skip(vm, &zip->helper.sources[index]);
    if (more == ANSWER_YES)
        throw_type_error(vm, "Iterators of different lengths were zipped in strict mode");
    return more == ANSWER_NO ? EMPTY : abandon_zip(vm, zip);
}

/* One source's part of a row, or how the whole ends. */
static Value next_of_source(Vm *vm, Zip *zip, uint32_t index)
{
    Helper *helper = &zip->helper;
    spend_fuel(vm, FUEL_PER_STEP);
    if (is_finished(&helper->sources[index]))
        return zip->padding.values[index];
    Value value = iterator_step(vm, &helper->sources[index]);
    if (value != EMPTY)
        return is_thrown(value) ? abandon_zip(vm, zip) : value;
    if (zip->mode == ZIP_STRICT)
        return end_strictly(vm, zip, index);
    if (zip->mode == ZIP_SHORTEST)
        return close_all(vm, helper->sources, helper->source_count) ? EMPTY : THROWN;
    return ++zip->finished_count == helper->source_count ? EMPTY : zip->padding.values[index];
}

static Value advance_zip(Vm *vm, Helper *helper)
{
    Array *row = array_new(vm, helper->source_count);
    for (uint32_t index = 0; index < helper->source_count; index++) {
        Value value = next_of_source(vm, (Zip *)helper, index);
        if (value == EMPTY || is_thrown(value))
            return value;
        array_push(vm, row, value);
    }
    return row->length > 0 ? object_value(row) : EMPTY;
}

static Value advance_zip_keyed(Vm *vm, Helper *helper)
{
    Value row = advance_zip(vm, helper);
    if (row == EMPTY || is_thrown(row))
        return row;
    Object *record = object_new_with_prototype(vm, NULL);
    for (uint32_t index = 0; index < helper->source_count; index++)
        object_add(vm, record, ((Zip *)helper)->keys.values[index], as_array(row)->elements[index],
                   PROPERTY_PLAIN);
    return object_value(record);
}

/* A zip of no sources yet, with the options read. `padding` is then undefined or an object. */
static Zip *zip_new(Vm *vm, Args args, const char *method, Advance advance, Value *padding)
{
    static const char *const modes[] = {
        [ZIP_SHORTEST] = "shortest",
        [ZIP_LONGEST] = "longest",
        [ZIP_STRICT] = "strict",
        NULL,
    };
    if (!is_object(arg(args, 0))) {
        throw_type_error(vm, "%s called on non-object", method);
        return NULL;
    }
    int mode = read_choice(vm, read_option(vm, arg(args, 1), "mode"), modes);
    *padding = mode == ZIP_LONGEST ? read_option(vm, arg(args, 1), "padding") : UNDEFINED;
    if (mode < 0 || is_thrown(*padding))
        return NULL;
    if (*padding != UNDEFINED && !is_object(*padding)) {
        throw_type_error(vm, "The padding of %s must be an object or undefined", method);
        return NULL;
    }
    Zip *zip = helper_new(vm, sizeof(Zip), advance);
    zip->mode = (ZipMode)mode;
    zip->sources = (Buffer){ .meter = &vm->meter, .scanned = true };
    return zip;
}

static bool add_source(Vm *vm, Zip *zip, Value iterable, const char *method)
{
    Iterator source;
    if (!open_flattenable(vm, &source, iterable, method))
        return false;
    buffer_append(&zip->sources, &source, sizeof source);
    zip->helper.sources = (Iterator *)zip->sources.data;
    zip->helper.source_count++;
    list_push(vm, &zip->padding, UNDEFINED);
    return true;
}

static bool read_listed_padding(Vm *vm, Zip *zip, Value padding)
{
    Iterator iterator;
    if (!iterator_open(vm, &iterator, padding))
        return false;
    for (uint32_t index = 0; index < zip->padding.count; index++) {
        Value value = iterator_step(vm, &iterator);
        if (value == EMPTY || is_thrown(value))
            return value == EMPTY;
        zip->padding.values[index] = value;
    }
    return iterator_close(vm, &iterator);
}

Value iterator_zip(Vm *vm, Args args)
{
    Value padding;
    Iterator iterables;
    Zip *zip = zip_new(vm, args, "Iterator.zip", advance_zip, &padding);
    if (!zip || !iterator_open(vm, &iterables, args.values[0]))
        return THROWN;
    for (Value iterable; (iterable = iterator_step(vm, &iterables)) != EMPTY;) {
        if (is_thrown(iterable) || !add_source(vm, zip, iterable, "Iterator.zip")) {
            abandon_zip(vm, zip);
            return iterator_abandon(vm, &iterables);
        }
    }
    return padding == UNDEFINED || read_listed_padding(vm, zip, padding) ? object_value(zip)
                                                                         : abandon_zip(vm, zip);
}

static bool add_keyed_source(Vm *vm, Zip *zip, Object *iterables, Key key)
{
    spend_fuel(vm, FUEL_PER_STEP);
    Descriptor descriptor;
    Answer own = object_get_own(vm, iterables, key, &descriptor);
    if (own != ANSWER_YES || !(descriptor.attributes & PROPERTY_ENUMERABLE))
        return own != ANSWER_THROWN;
    Value iterable = object_get(vm, iterables, key);
    if (iterable == UNDEFINED || is_thrown(iterable))
        return iterable == UNDEFINED;
    list_push(vm, &zip->keys, key);
    return add_source(vm, zip, iterable, "Iterator.zipKeyed");
}

Value iterator_zip_keyed(Vm *vm, Args args)
{
    Value padding;
    ValueList keys = {};
    Zip *zip = zip_new(vm, args, "Iterator.zipKeyed", advance_zip_keyed, &padding);
    if (!zip || !object_own_keys(vm, as_object(args.values[0]), &keys))
        return THROWN;
    for (uint32_t index = 0; index < keys.count; index++) {
        if (!add_keyed_source(vm, zip, as_object(args.values[0]), keys.values[index]))
            return abandon_zip(vm, zip);
    }
    for (uint32_t index = 0; padding != UNDEFINED && index < zip->keys.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value value = object_get(vm, as_object(padding), zip->keys.values[index]);
        if (is_thrown(value))
            return abandon_zip(vm, zip);
        zip->padding.values[index] = value;
    }
    return object_value(zip);
}
