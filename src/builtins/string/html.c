/* Annex B's methods that wrap a string in an HTML element. */
#include "builtins/string/methods.h"

/* Each row is a method, its tag, and the attribute that its argument gives, if it has one. */
#define HTML_METHODS(ROW)           \
    ROW(anchor, "a", "name")        \
    ROW(big, "big", "")             \
    ROW(blink, "blink", "")         \
    ROW(bold, "b", "")              \
    ROW(fixed, "tt", "")            \
    ROW(fontcolor, "font", "color") \
    ROW(fontsize, "font", "size")   \
    ROW(italics, "i", "")           \
    ROW(link, "a", "href")          \
    ROW(small, "small", "")         \
    ROW(strike, "strike", "")       \
    ROW(sub, "sub", "")             \
    ROW(sup, "sup", "")

static void append_attribute(StringBuilder *builder, const char *name, const String *value)
{
    builder_append_ascii(builder, " ");
    builder_append_ascii(builder, name);
    builder_append_ascii(builder, "=\"");
    for (uint32_t at = 0; at < value->length; at++) {
        spend_fuel(builder->vm, FUEL_PER_STEP);
        if (string_at(value, at) == '"')
            builder_append_ascii(builder, "&quot;");
        else
            builder_append_code_point(builder, string_at(value, at));
    }
    builder_append_ascii(builder, "\"");
}

/* CreateHTML. */
static Value create_html(Vm *vm, Args args, const char *method, const char *tag, const char *attribute)
{
    String *content = this_string(vm, args, method);
    if (!content)
        return THROWN;
    StringBuilder builder = { .vm = vm };
    builder_append_ascii(&builder, "<");
    builder_append_ascii(&builder, tag);
    if (*attribute) {
        String *value = to_string(vm, arg(args, 0));
        if (!value)
            return THROWN;
        append_attribute(&builder, attribute, value);
    }
    builder_append_ascii(&builder, ">");
    builder_append_string(&builder, content);
    builder_append_ascii(&builder, "</");
    builder_append_ascii(&builder, tag);
    builder_append_ascii(&builder, ">");
    return builder_finish(&builder);
}

#define DEFINE_METHOD(method, tag, attribute)                  \
    static Value string_##method(Vm *vm, Args args)            \
    {                                                          \
        return create_html(vm, args, #method, tag, attribute); \
    }
HTML_METHODS(DEFINE_METHOD)

#define LIST_METHOD(method, tag, attribute) METHOD(#method, string_##method, sizeof(attribute) > 1),
static const BuiltinProperty methods[] = { HTML_METHODS(LIST_METHOD) };

const BuiltinObject string_html_methods = { .include = &string_transform_methods, PROPERTIES(methods) };
