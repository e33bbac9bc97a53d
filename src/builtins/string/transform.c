/* The methods that make a new text of the whole string, and those that depend on the locale. */
#include <math.h>

#include "builtins/string/case.h"
#include "builtins/string/methods.h"
#include "unicode/normalize.h"

/* String.prototype.concat ( ...args ) */
static Value string_concat_method(Vm *vm, Args args)
{
    if (!require_receiver(vm, this_arg(args), "concat"))
        return THROWN;
    /* The receiver lies just before the arguments. */
    return string_concat_values(vm, args.values - 1, args.count + 1);
}

/* Fills `length` units with copies of `filler`, of which the last may be cut short. Returns their end. */
static char *fill(Vm *vm, char *out, bool wide, Units filler, uint32_t length)
{
    size_t size = (size_t)length << wide;
    if (filler.length == 1 && !wide) {
        meter_fill(&vm->meter, out, (uint8_t)units_at(filler, 0), size);
        return out + size;
    }
    uint32_t done = MIN(filler.length, length);
    char *end = units_copy(&vm->meter, out, wide, units_slice(filler, 0, done));
    for (; done < length; done *= 2)
        end = units_copy(&vm->meter, end, wide, (Units){ out, MIN(done, length - done), wide });
    return end;
}

/* String.prototype.repeat ( count ) */
static Value string_repeat(Vm *vm, Args args)
{
    String *unit = this_string(vm, args, "repeat");
    double count;
    if (!unit || !to_integer_or_infinity(vm, arg(args, 0), &count))
        return THROWN;
    if (count < 0 || isinf(count))
        return throw_range_error(vm, "Invalid count value: %s", describe_value(vm, arg(args, 0)));
    if (unit->length == 0 ||
        count <= 1) /* any count is legal here, even one that the cast below can't hold */
        return count > 0 ? string_value(unit) : EMPTY_STRING;
    if (count * unit->length > STRING_MAX_LENGTH)
        return throw_string_too_long(vm);
    String *result = string_allocate(vm, (uint32_t)count * unit->length, string_is_wide(unit));
    fill(vm, (char *)(result + 1), string_is_wide(unit), string_units(unit), result->length);
    return string_value(result);
}

/* StringPaddingBuiltinsImpl. */
static Value pad(Vm *vm, Args args, const char *method, bool at_start)
{
    String *string = this_string(vm, args, method);
    int32_t length;
    if (!string || !to_position(vm, arg(args, 0), &length))
        return THROWN;
    if (length <= (int32_t)string->length)
        return string_value(string);
    String *filler = arg(args, 1) == UNDEFINED ? string_from_unit(vm, ' ') : to_string(vm, arg(args, 1));
    if (!filler)
        return THROWN;
    if (filler->length == 0)
        return string_value(string);
    if (length > STRING_MAX_LENGTH)
        return throw_string_too_long(vm);

    bool wide = string_is_wide(string) || string_is_wide(filler);
    String *result = string_allocate(vm, (uint32_t)length, wide);
    char *out = (char *)(result + 1);
    if (!at_start)
        out = units_copy(&vm->meter, out, wide, string_units(string));
    out = fill(vm, out, wide, string_units(filler), result->length - string->length);
    if (at_start)
        units_copy(&vm->meter, out, wide, string_units(string));
    return string_value(result);
}

/* String.prototype.padStart ( maxLength [ , fillString ] ) */
static Value string_pad_start(Vm *vm, Args args)
{
    return pad(vm, args, "padStart", true);
}

/* String.prototype.padEnd ( maxLength [ , fillString ] ) */
static Value string_pad_end(Vm *vm, Args args)
{
    return pad(vm, args, "padEnd", false);
}

/* String.prototype.toLowerCase ( ) */
static Value string_to_lower_case(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "toLowerCase");
    return string ? string_to_lower(vm, string) : THROWN;
}

/* String.prototype.toUpperCase ( ) */
static Value string_to_upper_case(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "toUpperCase");
    return string ? string_to_upper(vm, string) : THROWN;
}

/* String.prototype.toLocaleLowerCase ( [ locales ] ) */
static Value string_to_locale_lower_case(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "toLocaleLowerCase");
    return string ? vm->host->locale_method(vm, LOCALE_TO_LOWER_CASE, string_value(string), args) : THROWN;
}

/* String.prototype.toLocaleUpperCase ( [ locales ] ) */
static Value string_to_locale_upper_case(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "toLocaleUpperCase");
    return string ? vm->host->locale_method(vm, LOCALE_TO_UPPER_CASE, string_value(string), args) : THROWN;
}

/* String.prototype.localeCompare ( that [ , locales [ , options ] ] ) */
static Value string_locale_compare(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "localeCompare");
    String *other = string ? to_string(vm, arg(args, 0)) : NULL;
    if (!other)
        return THROWN;
    Value values[] = { string_value(other), arg(args, 1), arg(args, 2) };
    return vm->host->locale_method(vm, LOCALE_COMPARE, string_value(string),
                                   (Args){ values, COUNT_OF(values) });
}

static bool to_normal_form(Vm *vm, Value value, NormalForm *form)
{
    static const char *const names[] = {
        [NORMAL_FORM_NFC] = "NFC",
        [NORMAL_FORM_NFD] = "NFD",
        [NORMAL_FORM_NFKC] = "NFKC",
        [NORMAL_FORM_NFKD] = "NFKD",
    };
    String *name = to_string(vm, value);
    if (!name)
        return false;
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        *form = (NormalForm)index;
        if (string_equals_ascii(name, names[index]))
            return true;
    }
    throw_range_error(vm, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
    return false;
}

/* String.prototype.normalize ( [ form ] ) */
static Value string_normalize(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "normalize");
    NormalForm form = NORMAL_FORM_NFC;
    if (!string || (arg(args, 0) != UNDEFINED && !to_normal_form(vm, arg(args, 0), &form)))
        return THROWN;
    Units normal = unicode_normalize(&vm->meter, string_units(string), form);
    if (normal.length > STRING_MAX_LENGTH)
        return throw_string_too_long(vm);
    return string_value(normal.data == string_data(string) ? string : string_from_units(vm, normal));
}

/* The first from `start` on, or the length. */
static uint32_t find_lone_surrogate(Vm *vm, Units units, uint32_t start)
{
    for (uint32_t at = start; units.wide && at < units.length;) {
        spend_fuel(vm, 2);
        const uint32_t step = LANES_SIZE / sizeof(uint16_t);
        if (units.length - at >= step) {
            UnitLanes lanes = (UnitLanes)lanes_load(units_slice(units, at, at).data);
            uint32_t surrogates = lanes_mask((ByteLanes)((lanes & 0xF800) == 0xD800));
            if (likely(!surrogates)) {
                at += step;
                continue;
            }
            at += lanes_before(surrogates) / 2;
        }
        if (is_surrogate(units_next_code_point(units, &at)))
            return at - 1;
    }
    return units.length;
}

/* String.prototype.isWellFormed ( ) */
static Value string_is_well_formed(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "isWellFormed");
    return string ? boolean_value(find_lone_surrogate(vm, string_units(string), 0) == string->length)
                  : THROWN;
}

/* String.prototype.toWellFormed ( ) */
static Value string_to_well_formed(Vm *vm, Args args)
{
    String *string = this_string(vm, args, "toWellFormed");
    if (!string)
        return THROWN;
    Units units = string_units(string);
    uint32_t at = find_lone_surrogate(vm, units, 0);
    if (at == units.length)
        return string_value(string);
    String *result = string_allocate(vm, units.length, true);
    units_copy(&vm->meter, result + 1, true, units);
    for (; at < units.length; at = find_lone_surrogate(vm, units, at + 1))
        units_set(result + 1, true, at, REPLACEMENT_CHARACTER);
    return string_value(result);
}

static const BuiltinProperty methods[] = {
    METHOD("concat", string_concat_method, 1),
    METHOD("repeat", string_repeat, 1),
    METHOD("padStart", string_pad_start, 1),
    METHOD("padEnd", string_pad_end, 1),
    METHOD("toLowerCase", string_to_lower_case, 0),
    METHOD("toUpperCase", string_to_upper_case, 0),
    METHOD("toLocaleLowerCase", string_to_locale_lower_case, 0),
    METHOD("toLocaleUpperCase", string_to_locale_upper_case, 0),
    METHOD("localeCompare", string_locale_compare, 1),
    METHOD("normalize", string_normalize, 0),
    METHOD("isWellFormed", string_is_well_formed, 0),
    METHOD("toWellFormed", string_to_well_formed, 0),
};

const BuiltinObject string_transform_methods = { .include = &string_pattern_methods, PROPERTIES(methods) };
