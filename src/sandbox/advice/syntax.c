/* Advice on a syntax error, for text that was written as another language or spoilt on its way. */
#include "runtime/error_stack.h"
#include "sandbox/advice.h"
#include "sandbox/advice/internal.h"

enum {
    NEARBY = 200 /* bytes of the line, each way */
};

static bool holds(Text text, const char *part)
{
    return text.length > 0 && memmem(text.data, text.length, part, strlen(part));
}

static bool holds_any(Text text, const char *const *parts)
{
    while (*parts && !holds(text, *parts))
        parts++;
    return *parts;
}

#define HOLDS_ANY(text, ...) holds_any(text, (const char *const[]){ __VA_ARGS__, NULL })

static bool is_prose(Text line)
{
    Text first = leading_word(line);
    if (first.length == 0 || (unsigned)(first.data[0] - 'A') >= 26 || first.length + 1 >= line.length)
        return false;
    return HOLDS_ANY(((Text){ line.data + first.length, 1 }), " ", ",", "!", "'") &&
           !HOLDS_ANY(line, "=", ";");
}

/* The line is split at the error. */
static const char *find_remedy(Text message, Text before, Text after)
{
    Text line = { before.data, before.length + after.length };
    Text word = leading_word(after), next = { after.data, MIN(after.length, 3) };
    char previous = before.length > 0 ? before.data[before.length - 1] : '\n';
    if (holds(message, "regular expression")) {
        return holds(message, "(?P<")                       ? "Write a named group as (?<name>…)."
               : HOLDS_ANY(message, "(?i)", "(?s)", "(?m)") ? "Put flags after the pattern, as in /a/i."
                                                            : NULL;
    }
    if (HOLDS_ANY(next, "“", "”", "‘", "’"))
        return "Use straight quotes.";
    if (HOLDS_ANY(line, "&lt;", "&gt;", "&amp;", "&quot;"))
        return "The script has HTML entities: write <, >, & and \" as they are.";
    if (after.length > 0 && after.data[0] == '\\')
        return "A backslash is outside any string: if the script was escaped twice, send plain quotes and "
               "line breaks.";
    if (holds(line, "```") || is_prose(line))
        return "Send only code, with no text around it.";
    if (after.length > 0 && after.data[0] == '#' &&
        leading_word((Text){ after.data + 1, after.length - 1 }).length == 0)
        return "A comment starts with //.";
    if (is_among_words(word, "and or not"))
        return "JavaScript writes &&, || and !.";
    if (previous == 'f' && after.length > 0 && (after.data[0] == '"' || after.data[0] == '\''))
        return "Use a template literal, as in `Hello ${name}`.";
    if (word.length > 0 && (previous == '\'' || previous == '"' || previous == '`'))
        return "A quote inside a string needs a backslash before it.";
    if (HOLDS_ANY(before, "def ", "elif ", "except ", "lambda ") ||
        (is_among_words(word, "for") && holds(after, " in ")))
        return "This looks like Python, but the script must be JavaScript.";
    if (holds(message, "still open") &&
        HOLDS_ANY(message, "Unexpected identifier", "Unexpected string", "Unexpected number"))
        return "A comma or a closing bracket may be missing before it.";
    return NULL;
}

void advice_append_for_syntax(Vm *vm, Buffer *message, Text source, size_t position)
{
    Text line = source_place(&vm->meter, source, position).line_text;
    const char *end = line.data + line.length, *at = MAX(MIN(source.data + position, end), line.data);
    size_t before = MIN((size_t)(at - line.data), NEARBY), after = MIN((size_t)(end - at), NEARBY);
    Text start = { message->data, MIN(message->length, NEARBY) };
    const char *remedy = find_remedy(start, (Text){ at - before, before }, (Text){ at, after });
    if (remedy)
        advise(&(Advice){ .vm = vm, .message = message }, "%s", remedy);
}
