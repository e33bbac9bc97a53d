/* Advice on the errors that are known by their message alone. The messages stay V8's, for scripts to test. */
#include "sandbox/advice/internal.h"

static const struct {
    const char *part, *remedy;
} remedies[] = {
    { "Assignment to constant variable", "Declare it with `let`." },
    { "' before initialization", "Move its declaration above this use." },
    { "Maximum call stack size",
      "A function calls itself without end, or too deeply: check its base case, or use a loop." },
    { "Reduce of empty array", "Give reduce() an initial value as its second argument." },
    { "Invalid array length",
      "A length is a whole number, and not negative: use Math.ceil() or Math.max(0, n)." },
    { "Invalid count value", "Use Math.max(0, n), or padStart() and padEnd()." },
    { "is not an entry object", "Each element must be a [key, value] pair." },
    { "non-global RegExp", "Add the `g` flag." },
    { "Cannot mix BigInt", "Convert one side with Number() or BigInt(). Integers from the host that are "
                           "beyond 2^53 arrive as BigInt." },
    { "Cannot convert a BigInt value",
      "Convert it with Number(). Integers from the host that are beyond 2^53 arrive as BigInt." },
    { "\"[object Object]\" is not valid JSON", "The value is already parsed, as globals and the results of "
                                               "host functions are: leave out JSON.parse()." },
    { "\"[object Promise]\" is not valid JSON", "The value is a promise: add `await`." },
    { "Unexpected token '`'", "Take the Markdown fence off the text first." },
    { "Unexpected end of JSON input", "The text is empty or cut short." },
    { "Expected property name or '}' in JSON", "JSON puts names and strings in double quotes." },
    { "URI malformed", "A `%` must start an escape such as %20. URLSearchParams takes any text." },

    { "Invalid time value", "The Date is invalid: check the text or number that it was made from. Intl's "
                            "format() takes a Date, not text." },
    { "Invalid time zone",
      "Use an IANA name, such as America/Los_Angeles or Asia/Kolkata, or an offset such as +05:30." },
    { "Invalid language tag", "Use a tag such as en-US, with a hyphen." },
    { "Invalid currency code", "Use an ISO 4217 code, such as USD." },
    { "Currency code is required", "Add an option such as `currency: \"USD\"`." },
    { "Invalid unit argument for Intl.NumberFormat",
      "Use a full name in the singular, such as kilometer or mile-per-hour. Intl.supportedValuesOf(\"unit\") "
      "lists them." },
    { "maximumFractionDigits value", "It must be from minimumFractionDigits to 100." },
    { "Invalid option : ", "Use toLocaleString() for both a date and a time." },
    { "Intl.DisplayNames is not", "This sandbox lacks it: write the names in a table." },
    { "Intl.DurationFormat is not",
      "This sandbox lacks it: use Intl.NumberFormat with `style: \"unit\"` for each part." },
    { "Intl.Locale is not",
      "This sandbox lacks it: use the tag as a string, and Intl.getCanonicalLocales() to check it." },

    { "Invalid URL",
      "It needs a scheme such as https://, or a base: new URL(path, \"https://example.com\")." },
    { "Invalid character\n", "btoa() takes only Latin-1: use Buffer.from(text).toString(\"base64\")." },
    { "is not correctly encoded",
      "Buffer.from(text, \"base64\") also takes the URL-safe alphabet, as in a JWT's parts." },
    { "\"data\" argument must be", "For text, use new TextEncoder().encode(text)." },
    { "\"callback\" argument must be",
      "To wait, use `await new Promise((resolve) => setTimeout(resolve, ms))`." },
    { "could not be cloned", "To copy only the data, use JSON.parse(JSON.stringify(value))." },
};

/* Node's modules, where a global does their everyday work. */
static const struct {
    const char *names, *remedy;
} module_remedies[] = {
    { "crypto", "The global `crypto` has randomUUID(), getRandomValues(), and subtle.digest() and "
                "subtle.sign() for SHA and HMAC." },
    { "url querystring", "URL and URLSearchParams are globals." },
    { "buffer", "Buffer is a global." },
    { "util", "TextEncoder, TextDecoder and structuredClone are globals." },
    { "uuid", "Use crypto.randomUUID()." },
    { "perf_hooks", "`performance` is a global." },
    { "timers timers/promises", "To wait, use `await new Promise((resolve) => setTimeout(resolve, ms))`." },
};

static void advise_on_module(Advice *advice, const char *name)
{
    name += strncmp(name, "node:", 5) == 0 ? 5 : 0;
    for (size_t index = 0; index < COUNT_OF(module_remedies); index++) {
        if (is_among_words((Text){ name, strcspn(name, "'") }, module_remedies[index].names))
            advise(advice, "%s", module_remedies[index].remedy);
    }
}

/* Words that are in the source are probably the script's own, and may be about anything. */
static bool is_quoted(const Advice *advice, const char *part)
{
    spend_fuel(advice->vm, advice->source.length);
    return memmem(advice->source.data, advice->source.length, part, strcspn(part, "\n"));
}

void advise_on_message(Advice *advice)
{
    enum {
        SEARCHED_BYTES = 200
    };
    char text[SEARCHED_BYTES + 2] = {};
    if (advice->message->length > 0)
        memcpy(text, advice->message->data, MIN(advice->message->length, (size_t)SEARCHED_BYTES));
    text[strlen(text)] = '\n'; /* so that a part can stand for the message's end */
    static const char no_module[] = "Cannot find module '";
    if (strncmp(text, no_module, sizeof no_module - 1) == 0)
        advise_on_module(advice, text + sizeof no_module - 1);
    if (strstr(text, "Cannot convert undefined or null") || strstr(text, "\"undefined\" is not valid JSON"))
        advise_on_missing_argument(advice);
    for (size_t index = 0; index < COUNT_OF(remedies); index++) {
        if (strstr(text, remedies[index].part) && !is_quoted(advice, remedies[index].part))
            advise(advice, "%s", remedies[index].remedy);
    }
}
