/* join() and toLocaleString(). An array that contains itself is joined there as nothing, as in browsers. */
#include "base/number_text.h"
#include "builtins/array/internal.h"

/* On the native stack. */
typedef struct Joining {
    Object *object;
    struct Joining *outer;
} Joining;

static bool is_being_joined(Vm *vm, const Object *object)
{
    for (const Joining *joining = vm->joining; joining; joining = joining->outer) {
        spend_fuel(vm, 2);
        if (joining->object == object)
            return true;
    }
    return false;
}

static bool append_element(StringBuilder *builder, Value element)
{
    if (is_number(element)) {
        char text[NUMBER_TEXT_CAPACITY];
        size_t length = is_int(element) ? integer_to_text(as_int(element), text)
                                        : number_to_text(as_double(element), text);
        spend_fuel(builder->vm, 4 * length);
        builder_append_units(builder, (Units){ text, (uint32_t)length, false });
        return true;
    }
    String *string = to_string(builder->vm, element);
    if (string)
        builder_append_string(builder, string);
    return string != NULL;
}

/* `locale` is the two arguments of toLocaleString(), or NULL for join(). */
static Value join_elements(Vm *vm, const Sequence *sequence, const String *separator, const Value *locale)
{
    StringBuilder builder = { .vm = vm };
    for (int64_t index = 0; index < sequence->length && !builder.too_long; index++) {
        if (index > 0 && separator->length > 0)
            builder_append_string(&builder, separator);
        Value element = read_element(vm, sequence->object, index);
        if (is_nullish(element))
            continue;
        if (locale && !is_thrown(element))
            element = invoke(vm, element, ATOM(toLocaleString), locale, 2);
        if (is_thrown(element) || !append_element(&builder, element))
            return THROWN;
    }
    return builder_finish(&builder);
}

static Value join_once(Vm *vm, const Sequence *sequence, const String *separator, const Value *locale)
{
    if (is_being_joined(vm, sequence->object))
        return EMPTY_STRING;
    Joining joining = { sequence->object, vm->joining };
    vm->joining = &joining;
    Value result = join_elements(vm, sequence, separator, locale);
    vm->joining = joining.outer;
    return result;
}

Value sequence_join(Vm *vm, const Sequence *sequence, Args args)
{
    String *separator = arg(args, 0) == UNDEFINED ? string_from_unit(vm, ',') : to_string(vm, args.values[0]);
    if (!separator)
        return THROWN;
    const Array *array = still_dense(vm, sequence);
    Value joined = array ? string_join(vm, array->elements, array->length, separator) : EMPTY;
    return joined != EMPTY ? joined : join_once(vm, sequence, separator, NULL);
}

Value sequence_to_locale_string(Vm *vm, const Sequence *sequence, Args args)
{
    Value locale[] = { arg(args, 0), arg(args, 1) };
    return join_once(vm, sequence, string_from_unit(vm, ','), locale);
}
