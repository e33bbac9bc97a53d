/* A number is written in three layers, as in ICU, whose choices the standard leaves open and scripts expect:
 *
 *   the body       digits, and a scientific exponent
 *   the affixes    sign, currency symbol, percent sign or compact word, from a pattern such as `¤#,##0.00`
 *   the name       a unit or a currency in words, by the plural form, from a pattern such as `{0} miles`
 *
 * A range writes a layer only once if both of its ends have the same.
 */
#include "web/intl/number_format.h"

#define CURRENCY_MARK TEXT("\u00a4")

typedef enum Sign {
    NO_SIGN,
    PLUS,
    MINUS
} Sign;

typedef struct Layout {
    const NumberFormat *format;
    const Amount *amount;
    Text prefix, suffix;
    bool is_compact, has_body, leads_with_sign, is_approximate;
    Sign sign;
    Plural plural;
} Layout;

static Text symbol(const NumberFormat *format, SymbolField field)
{
    return field_at(format->numerals.symbols, field);
}

static bool has_currency_name(const NumberFormat *format)
{
    return format->style == STYLE_CURRENCY && format->currency_display == CURRENCY_NAME;
}

/* Splits a pattern around its digits, and returns those. */
static Text split_pattern(Text pattern, Text *prefix, Text *suffix)
{
    size_t start = 0;
    while (start < pattern.length && pattern.data[start] != '#' && pattern.data[start] != '0')
        start++;
    size_t end = start;
    while (end < pattern.length && text_has(TEXT("#0,."), pattern.data[end]))
        end++;
    *prefix = text_slice(pattern, 0, start);
    *suffix = text_slice(pattern, end, pattern.length);
    return text_slice(pattern, start, end);
}

/* ---- Preparing ---- */

static void prepare_currency(NumberFormat *format, const LocaleData *locale)
{
    enum {
        SYMBOL,
        NARROW_SYMBOL,
        OWN_PATTERN,
        OWN_DECIMAL,
        OWN_GROUP
    };
    Text record = locale_find(locale, record_key("$", format->currency));
    format->decimal_mark = text_or(field_at(record, OWN_DECIMAL),
                                   text_or(symbol(format, SYMBOL_CURRENCY_DECIMAL), format->decimal_mark));
    format->group_mark = text_or(field_at(record, OWN_GROUP),
                                 text_or(symbol(format, SYMBOL_CURRENCY_GROUP), format->group_mark));
    if (format->currency_display == CURRENCY_NAME) {
        format->names = text_or(locale_find(locale, record_key("N", format->currency)), format->currency);
        format->name_patterns = locale_get(locale, "N");
        return;
    }
    format->currency_symbol = format->currency;
    if (format->currency_display != CURRENCY_CODE)
        format->currency_symbol = text_or(field_at(record, SYMBOL), format->currency);
    if (format->currency_display == CURRENCY_NARROW_SYMBOL)
        format->currency_symbol = text_or(field_at(record, NARROW_SYMBOL), format->currency_symbol);
    format->pattern = text_or(field_at(record, OWN_PATTERN),
                              symbol(format, format->is_accounting ? PATTERN_ACCOUNTING : PATTERN_CURRENCY));
    format->rounding.compact_key = "kc";
}

static void prepare_unit(Vm *vm, NumberFormat *format, const LocaleData *locale, Text unit)
{
    Width width = format->style == STYLE_UNIT ? format->unit_display : WIDTH_SHORT;
    format->names = locale_find(locale, width_key('u', width, unit));
    Text numerator, denominator, before, after;
    if (format->names.length > 0 || !text_split(unit, TEXT("-per-"), &numerator, &denominator))
        return;
    format->names = locale_find(locale, width_key('u', width, numerator));
    format->name_patterns = locale_find(locale, width_key('u', width, JOIN(vm, TEXT("/"), denominator)));
    if (format->name_patterns.length > 0)
        return;
    text_split(plural_field(locale_find(locale, width_key('u', width, denominator)), PLURAL_ONE), TEXT("{0}"),
               &before, &after);
    Text name = trim_spacing(JOIN(vm, before, after));
    text_split(locale_find(locale, width_key('u', width, TEXT("/"))), TEXT("{1}"), &before, &after);
    format->name_patterns = JOIN(vm, before, name, after);
}

static void prepare_grouping(NumberFormat *format, const LocaleData *locale)
{
    Text prefix, suffix;
    Text body = split_pattern(format->pattern, &prefix, &suffix);
    Text integer = text_take(&body, '.');
    for (text_take(&integer, ','); integer.length > 0;) {
        int size = (int)text_take(&integer, ',').length;
        format->later_groups = format->first_group ? format->first_group : size;
        format->first_group = size;
    }
    int least = format->grouping == GROUPING_ALWAYS ? 1 : text_number(field_at(locale_get(locale, "n"), 1));
    least = format->grouping == GROUPING_MIN2 ? MAX(least, 2) : least;
    format->least_grouped =
        format->grouping == GROUPING_NEVER || !format->first_group ? INT32_MAX : format->first_group + least;
}

void number_format_prepare(Vm *vm, NumberFormat *format)
{
    const LocaleData *locale = format->service.locale.data;
    bool is_compact = format->rounding.notation == NOTATION_COMPACT;
    format->pattern = symbol(format, PATTERN_DECIMAL);
    format->decimal_mark = symbol(format, SYMBOL_DECIMAL);
    format->group_mark = symbol(format, SYMBOL_GROUP);
    format->rounding.compact_key = format->compact_display == WIDTH_LONG ? "kl" : "ks";

    bool is_percent =
        format->style == STYLE_PERCENT || (format->style == STYLE_UNIT && text_is(format->unit, "percent") &&
                                           format->unit_display != WIDTH_LONG);
    if (format->style == STYLE_CURRENCY)
        prepare_currency(format, locale);
    else if (is_percent && !is_compact)
        format->pattern = symbol(format, PATTERN_PERCENT);
    else if (format->style != STYLE_DECIMAL)
        prepare_unit(vm, format, locale, is_percent ? TEXT("percent") : format->unit);
    prepare_grouping(format, locale);
    if (is_compact || format->names.length > 0)
        format->plural_rules = locale_get(locale, "Pc");
}

/* ---- Laying out ---- */

static Sign sign_of(const Amount *amount, SignDisplay display)
{
    bool is_zero = amount->decimal.count == 0 && !amount->is_infinite;
    if (display == SIGN_NEVER || (is_zero && (display == SIGN_EXCEPT_ZERO || display == SIGN_NEGATIVE)))
        return NO_SIGN;
    return amount->negative ? MINUS : display == SIGN_ALWAYS || display == SIGN_EXCEPT_ZERO ? PLUS : NO_SIGN;
}

static Text compact_pattern(const NumberFormat *format, const Amount *amount, Text patterns)
{
    const Decimal *decimal = &amount->decimal;
    bool is_one =
        decimal->count == 1 && decimal->point == 1 && decimal->digits[0] == '1' && !amount->negative;
    Text exact = is_one ? field_at(patterns, PLURAL_COUNT) : NO_TEXT;
    return text_or(exact, plural_field(patterns, plural_of(format->plural_rules, amount, 0)));
}

static Text round_amount(Vm *vm, const NumberFormat *format, Amount *amount)
{
    if (format->style == STYLE_PERCENT)
        amount->decimal.point += 2;
    return amount_round(vm, amount, &format->rounding, format->service.locale.data);
}

static Layout lay_out(const NumberFormat *format, const Amount *amount, Text compact_patterns,
                      bool is_approximate)
{
    Layout layout = { format, amount, .is_approximate = is_approximate,
                      .sign = sign_of(amount, format->sign_display) };
    Text negative = compact_patterns.length > 0 ? compact_pattern(format, amount, compact_patterns) : NO_TEXT;
    layout.is_compact = negative.length > 0 && !text_is(negative, "0");
    if (!layout.is_compact)
        negative = format->pattern;
    Text positive = text_take(&negative, ';');

    /* Any sign goes where the negative pattern has its minus. */
    bool has_mark = layout.sign != NO_SIGN || is_approximate;
    bool uses_negative =
        negative.length > 0 && (layout.sign == MINUS || (has_mark && text_has(negative, '-')));
    layout.leads_with_sign = has_mark && !uses_negative;
    layout.has_body =
        split_pattern(uses_negative ? negative : positive, &layout.prefix, &layout.suffix).length > 0;
    if (format->names.length > 0)
        layout.plural = plural_of(format->plural_rules, amount, amount->exponent);
    return layout;
}

/* ---- The body ---- */

static void write_run(Parts *parts, const char *type, const Layout *layout, int start, int end)
{
    size_t mark = parts->text.length;
    for (int i = start; i < end; i++) {
        spend_fuel(parts->vm, 4);
        append_digit(&parts->text, &layout->format->numerals, decimal_digit(&layout->amount->decimal, i));
    }
    parts_mark(parts, type, mark);
}

static void write_exponent(Parts *parts, const NumberFormat *format, int exponent)
{
    parts_add(parts, "exponentSeparator", symbol(format, SYMBOL_EXPONENT));
    if (exponent < 0)
        parts_add_trimmed(parts, "exponentMinusSign", symbol(format, SYMBOL_MINUS));
    size_t mark = parts->text.length;
    append_integer(&parts->text, &format->numerals, (unsigned)(exponent < 0 ? -exponent : exponent), 1);
    parts_mark(parts, "exponentInteger", mark);
}

static void write_body(Parts *parts, const Layout *layout)
{
    const NumberFormat *format = layout->format;
    const Amount *amount = layout->amount;
    if (!amount_is_finite(amount)) {
        parts_add(parts, amount->is_nan ? "nan" : "infinity",
                  symbol(format, amount->is_nan ? SYMBOL_NAN : SYMBOL_INFINITY));
        return;
    }
    if (!layout->has_body)
        return;
    int point = amount->decimal.point;
    int left = MAX(point, format->rounding.least_integer);
    for (bool grouped = left >= format->least_grouped; grouped && left > format->first_group;) {
        int size = (left - format->first_group - 1) % format->later_groups + 1;
        write_run(parts, "integer", layout, point - left, point - left + size);
        parts_add(parts, "group", format->group_mark);
        left -= size;
    }
    write_run(parts, "integer", layout, point - left, point);
    if (amount->fraction_digits > 0) {
        parts_add(parts, "decimal", format->decimal_mark);
        write_run(parts, "fraction", layout, point, point + amount->fraction_digits);
    }
    if (format->rounding.notation == NOTATION_SCIENTIFIC || format->rounding.notation == NOTATION_ENGINEERING)
        write_exponent(parts, format, amount->exponent);
}

/* ---- The affixes ---- */

static void write_sign(Parts *parts, const Layout *layout)
{
    if (layout->is_approximate)
        parts_add_trimmed(parts, "approximatelySign", symbol(layout->format, SYMBOL_APPROXIMATELY));
    if (layout->sign != NO_SIGN)
        parts_add_trimmed(parts, layout->sign == PLUS ? "plusSign" : "minusSign",
                          symbol(layout->format, layout->sign == PLUS ? SYMBOL_PLUS : SYMBOL_MINUS));
}

static bool starts_with_mark(Text affix)
{
    return affix.data[0] == '-' || affix.data[0] == '%' || record_starts_with(affix, CURRENCY_MARK);
}

static Text write_words(Parts *parts, const Layout *layout, Text affix)
{
    char storage[96];
    Buffer words = BUFFER_ON(&parts->vm->meter, storage);
    for (bool quoted = false; affix.length > 0 && (quoted || !starts_with_mark(affix));
         affix.data++, affix.length--) {
        if (*affix.data == '\'')
            quoted = !quoted;
        else
            buffer_append_byte(&words, *affix.data);
    }
    parts_add_trimmed(parts, layout->is_compact ? "compact" : NULL, buffer_text(&words));
    return affix;
}

static void write_affix(Parts *parts, const Layout *layout, Text affix)
{
    const NumberFormat *format = layout->format;
    while (affix.length > 0) {
        if (!starts_with_mark(affix)) {
            affix = write_words(parts, layout, affix);
            continue;
        }
        size_t length = 1;
        if (*affix.data == '-') {
            write_sign(parts, layout);
        } else if (*affix.data == '%') {
            parts_add_trimmed(parts, format->style == STYLE_UNIT ? "unit" : "percentSign",
                              symbol(format, SYMBOL_PERCENT));
        } else {
            parts_add_trimmed(parts, "currency", format->currency_symbol);
            length = CURRENCY_MARK.length;
        }
        affix = text_slice(affix, length, affix.length);
    }
}

/* A currency symbol's letter is kept apart from a digit. `edge` is where that character starts. */
static void write_currency_space(Parts *parts, const Layout *layout, const char *edge)
{
    Text currency = layout->format->currency_symbol, before, after;
    const char *end = edge;
    int32_t character = utf8_decode(&end, currency.data + currency.length, SURROGATES_KEPT);
    bool is_sign = character == '$' ||
                   (character >= 0x80 && text_split(shared_get("signs", NO_TEXT),
                                                    (Text){ edge, (size_t)(end - edge) }, &before, &after));
    if (!is_sign && amount_is_finite(layout->amount))
        parts_add(parts, NULL, TEXT("\u00a0"));
}

static void write_prefix(Parts *parts, const Layout *layout)
{
    if (layout->leads_with_sign)
        write_sign(parts, layout);
    Text prefix = layout->prefix, currency = layout->format->currency_symbol;
    write_affix(parts, layout, prefix);
    if (prefix.length >= CURRENCY_MARK.length &&
        record_starts_with(text_slice(prefix, prefix.length - CURRENCY_MARK.length, prefix.length),
                           CURRENCY_MARK)) {
        const char *last = currency.data + currency.length - 1;
        while ((*last & 0xC0) == 0x80)
            last--;
        write_currency_space(parts, layout, last);
    }
}

static void write_suffix(Parts *parts, const Layout *layout)
{
    if (record_starts_with(layout->suffix, CURRENCY_MARK))
        write_currency_space(parts, layout, layout->format->currency_symbol.data);
    write_affix(parts, layout, layout->suffix);
}

/* ---- The name ---- */

typedef struct Name {
    Text before, after;
    const char *type;
    bool has_number; /* a form such as Arabic's dual leaves it out */
} Name;

static Name name_for(Vm *vm, const NumberFormat *format, Plural plural)
{
    Name name = { NO_TEXT, NO_TEXT, has_currency_name(format) ? "currency" : "unit", true };
    if (format->names.length == 0)
        return name;
    Text pattern = plural_field(format->names, plural), before, after;
    if (format->name_patterns.length > 0) {
        text_split(plural_field(format->name_patterns, plural),
                   has_currency_name(format) ? TEXT("{1}") : TEXT("{0}"), &before, &after);
        pattern = JOIN(vm, before, pattern, after);
    }
    name.has_number = text_split(pattern, TEXT("{0}"), &name.before, &name.after);
    return name;
}

static void write_layout(Parts *parts, const Layout *layout)
{
    Name name = name_for(parts->vm, layout->format, layout->plural);
    if (name.before.length > 0)
        parts_add_trimmed(parts, name.type, name.before);
    if (name.has_number) {
        write_prefix(parts, layout);
        write_body(parts, layout);
        write_suffix(parts, layout);
    }
    if (name.after.length > 0)
        parts_add_trimmed(parts, name.type, name.after);
}

void write_number(Parts *parts, const NumberFormat *format, Amount *amount)
{
    Layout layout = lay_out(format, amount, round_amount(parts->vm, format, amount), false);
    write_layout(parts, &layout);
}

/* ---- Ranges ---- */

static Text affix_text(Parts *scratch, Vm *vm, const Layout *layout)
{
    parts_start(scratch, vm, AS_STRING);
    if (layout->leads_with_sign)
        write_sign(scratch, layout);
    write_affix(scratch, layout, layout->prefix);
    write_affix(scratch, layout, layout->suffix);
    return buffer_text(&scratch->text);
}

static bool same_digits(Vm *vm, const Amount *left, const Amount *right)
{
    return left->decimal.count == right->decimal.count && left->decimal.point == right->decimal.point &&
           left->exponent == right->exponent && left->is_infinite == right->is_infinite &&
           meter_compare(&vm->meter, left->decimal.digits, right->decimal.digits,
                         (size_t)left->decimal.count) == 0;
}

static void write_end(Parts *parts, const Layout *layout, Text source, bool with_affixes)
{
    parts->label = source;
    if (with_affixes)
        write_prefix(parts, layout);
    write_body(parts, layout);
    if (with_affixes)
        write_suffix(parts, layout);
    parts->label = TEXT("shared");
}

static void write_separator(Parts *parts, const NumberFormat *format, bool spaced)
{
    Text before, separator, after;
    text_split(symbol(format, PATTERN_RANGE), TEXT("{0}"), &before, &separator);
    text_split(separator, TEXT("{1}"), &separator, &after);
    parts_add(parts, NULL, spaced && separator.data[0] != ' ' ? TEXT(" ") : NO_TEXT);
    parts_add(parts, NULL, separator);
    parts_add(parts, NULL, spaced && separator.data[separator.length - 1] != ' ' ? TEXT(" ") : NO_TEXT);
}

void write_number_range(Parts *parts, const NumberFormat *format, Amount *start, Amount *end)
{
    Vm *vm = parts->vm;
    Text start_patterns = round_amount(vm, format, start);
    Layout first = lay_out(format, start, start_patterns, false);
    Layout last = lay_out(format, end, round_amount(vm, format, end), false);
    Parts first_scratch, last_scratch;
    Text affixes = affix_text(&first_scratch, vm, &first);
    bool same_affixes = texts_equal(affixes, affix_text(&last_scratch, vm, &last));
    parts->label = TEXT("shared");
    if (same_affixes && same_digits(vm, start, end)) {
        first = lay_out(format, start, start_patterns, true);
        write_layout(parts, &first);
        return;
    }

    /* A single character, such as "$" or "K", is short enough to repeat. */
    bool shares_affixes = same_affixes && utf8_measure(&vm->meter, affixes, SURROGATES_KEPT).length > 1;
    bool has_exponent =
        format->rounding.notation == NOTATION_SCIENTIFIC || format->rounding.notation == NOTATION_ENGINEERING;
    Name name = name_for(vm, format, plural_of_range(format->service.locale.data, first.plural, last.plural));
    parts_add_trimmed(parts, name.type, name.before);
    if (shares_affixes)
        write_prefix(parts, &first);
    write_end(parts, &first, TEXT("startRange"), !shares_affixes);
    write_separator(parts, format, has_exponent || (!shares_affixes && affixes.length > 0));
    write_end(parts, &last, TEXT("endRange"), !shares_affixes);
    if (shares_affixes)
        write_suffix(parts, &last);
    parts_add_trimmed(parts, name.type, name.after);
}
