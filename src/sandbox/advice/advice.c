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
        if (texts_equal(word, (Text){ words, length }))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

void advice_append(Vm *vm, Buffer *message, const ErrorObject *error, Text functions)
{
    if (error->site_count == 0 || (error->origin != ORIGIN_SCRIPT && error->origin != ORIGIN_SECURITY))
        return;
    SourceSite site = site_locate(error->sites[0]);
    Text source = error->sites[0].routine->unit->source;
    Advice advice = { vm, message, error, functions, source, .position = site.position };
    /* Without registers the error is a builtin's, and the site is its call. */
    if (site.subject_end - site.subject_start <= LONGEST_SUBJECT)
        *(error->registers ? &advice.subject : &advice.callee) =
            (Text){ source.data + site.subject_start, site.subject_end - site.subject_start };
    static void (*const advisers[])(Advice *advice) = {
        [MISTAKE_NONE] = advise_on_message,           [MISTAKE_NOT_DEFINED] = advise_on_name,
        [MISTAKE_NOT_CALLABLE] = advise_on_call,      [MISTAKE_NULLISH_ACCESS] = advise_on_nullish,
        [MISTAKE_NOT_ITERABLE] = advise_on_iteration,
    };
    advisers[error->mistake](&advice);
}
