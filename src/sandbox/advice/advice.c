#include "sandbox/advice.h"

#include "sandbox/advice/internal.h"

enum {
    LONGEST_SUBJECT = 4096 /* so that reading it needs no fuel */
};

void advise(Advice *advice, const char *format, ...)
{
    Buffer *message = advice->message;
    char last = message->length > 0 ? message->data[message->length - 1] : '.';
    buffer_append_text(message, last == '.' || last == '?' ? TEXT(" ") : TEXT(". "));
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(message, format, arguments);
    va_end(arguments);
}

void advise_of_functions(Advice *advice)
{
    if (advice->functions.length == 0) {
        advise(advice, "This run has no host functions.");
        return;
    }
    advise(advice, "The host functions are: ");
    buffer_append_text(advice->message, advice->functions);
    buffer_append_byte(advice->message, '.');
}

bool is_among_words(Text word, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (text_equals(word, (Text){ words, length }))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

/* The errors that are known by the start of their message alone. */
static void advise_on_message(Advice *advice)
{
    static const struct {
        const char *start, *remedy;
    } remedies[] = {
        { "Assignment to constant variable", "Declare it with `let`." },
        { "Reduce of empty array", "Give reduce() an initial value as its second argument." },
        { "Cannot mix BigInt", "Convert one side with Number() or BigInt(). Integers from the host that are "
                               "beyond 2^53 arrive as BigInt." },
        { "\"[object Object]\" is not valid JSON", "The value is already parsed, as globals and the results "
                                                   "of host functions are: leave out JSON.parse()." },
        { "\"[object Promise]\" is not valid JSON", "The value is a promise: add `await`." },
        { "\"undefined\" is not valid JSON", "JSON.parse() was given undefined." },
        { "Invalid time value", "The Date is invalid: check the text or number that it was made from." },
    };
    Value message = peek_property(advice->vm, object_value(advice->error), ATOM(message));
    if (!is_string(message))
        return;
    const char *text = describe_value(advice->vm, message) + 1;
    for (size_t index = 0; index < COUNT_OF(remedies); index++) {
        if (strncmp(text, remedies[index].start, strlen(remedies[index].start)) == 0)
            advise(advice, "%s", remedies[index].remedy);
    }
}

void advice_append(Vm *vm, Buffer *message, const ErrorObject *error, Text functions)
{
    if (error->site_count == 0 || error->origin != ORIGIN_SCRIPT)
        return;
    SourceSite site = site_locate(error->sites[0]);
    Advice advice = {
        vm, message, error, functions, error->sites[0].routine->unit->source, site.position, NO_SUBJECT
    };
    if (error->registers && site.subject_end - site.subject_start <= LONGEST_SUBJECT)
        advice.subject =
            (Text){ advice.source.data + site.subject_start, site.subject_end - site.subject_start };
    static void (*const advisers[])(Advice * advice) = {
        [MISTAKE_NONE] = advise_on_message,           [MISTAKE_NOT_DEFINED] = advise_on_name,
        [MISTAKE_NOT_CALLABLE] = advise_on_call,      [MISTAKE_NULLISH_ACCESS] = advise_on_nullish,
        [MISTAKE_NOT_ITERABLE] = advise_on_iteration,
    };
    advisers[error->mistake](&advice);
}
