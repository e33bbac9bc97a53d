/* The text that tells a model what its scripts can use. It is kept short, as it is in every prompt. */
#include <inttypes.h>
#include <stdio.h>

#include "sandbox/names.h"
#include "sandbox/resolver.h"

/* Counts all that is written, and keeps what fits. */
typedef struct Page {
    char *out;
    size_t capacity, length;
} Page;

static void write_text(Page *page, cordon_text text)
{
    if (page->length + 1 < page->capacity && text.length)
        memcpy(page->out + page->length, text.data, MIN(text.length, page->capacity - 1 - page->length));
    page->length += text.length;
}

static void write_words(Page *page, const char *words)
{
    write_text(page, cordon_string(words));
}

static void write_amount(Page *page, const char *before, uint64_t amount, const char *after)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, amount);
    write_words(page, before);
    write_words(page, digits);
    write_words(page, after);
}

static void write_count(Page *page, const char *before, uint64_t count)
{
    write_amount(page, before, count, "");
}

static void write_duration(Page *page, const char *before, uint64_t milliseconds)
{
    bool whole = milliseconds % 1000 == 0;
    write_amount(page, before, whole ? milliseconds / 1000 : milliseconds, whole ? " s" : " ms");
}

static void write_size(Page *page, const char *before, uint64_t bytes)
{
    bool whole = bytes > 0 && bytes % (1 << 20) == 0;
    write_amount(page, before, whole ? bytes >> 20 : bytes, whole ? " MiB" : " bytes");
}

static void write_script_rules(Page *page, const cordon_options *options)
{
    write_words(page, options->language == CORDON_TYPESCRIPT ? "Write TypeScript (types are not checked)."
                                                             : "Write JavaScript.");
    write_words(page, " The script is the body of an async function, so top-level `await` works. ");
    write_words(page, options->result == CORDON_RESULT_OUTPUT ? "Assign the result to `output`."
                                                              : "End with `return <result>`.");
    write_words(page, " It is sent as JSON, with a Set as an array and a Map as an object. "
                      "What `console.log` prints comes back too. Nothing is kept between runs.\n");
}

static void write_globals(Page *page, const cordon_options *options)
{
    for (size_t index = 0; index < options->global_count; index++) {
        write_words(page, index == 0 ? "\nGlobals that hold data: " : ", ");
        write_text(page, options->globals[index].name);
    }
    write_words(page, options->global_count ? ".\n" : "");
}

/* As a script would write it: tools["list-issues"]. */
static void write_call_path(Page *page, cordon_function rest)
{
    for (bool first = true, last = false; !last; first = false) {
        cordon_text part = take_name_part(&rest, &last);
        if (is_plain_name(part)) {
            write_words(page, first ? "" : ".");
            write_text(page, part);
            continue;
        }
        write_words(page, first ? "globalThis[\"" : "[\"");
        for (size_t at = 0; at < part.length; at++) {
            write_words(page, part.data[at] == '"' || part.data[at] == '\\' ? "\\" : "");
            write_text(page, (cordon_text){ part.data + at, 1 });
        }
        write_words(page, "\"]");
    }
}

static void write_functions(Page *page, const cordon_options *options)
{
    if (options->function_count == 0)
        return;
    for (size_t index = 0; index < options->function_count; index++) {
        write_words(page, index == 0 ? "\nHost functions: " : ", ");
        write_call_path(page, options->functions[index]);
    }
    write_words(page,
                ". They are globals. Each takes JSON arguments and returns a promise, so `await` it; "
                "calls under `Promise.all` run in parallel, and a failure is an Error that you can catch.\n");
}

static void write_modules(Page *page, const cordon_options *options)
{
    ModuleNames list;
    list_module_names(NULL, options, &list);
    for (size_t index = 0; index < list.count; index++) {
        write_words(page, index ? ", " : "\nModules, by `import` or `require`: ");
        write_text(page, (cordon_text){ list.names[index].data, list.names[index].length });
    }
    write_words(page, list.more ? " and more" : "");
    write_words(page, options->module_count ? ".\n" : "");
}

static void write_platform(Page *page, const cordon_options *options)
{
    write_words(
        page,
        "\nAll of modern JavaScript is there, with timers, URL, TextEncoder, Buffer, Web Crypto "
        "(`crypto.subtle`), "
        "structuredClone, AbortController and Intl. There is no fetch, process, Temporal, file system or ");
    write_words(page, options->module_count ? "other module." : "module to import.");
    write_words(page, " The time zone is ");
    write_text(page, options->time_zone.length ? options->time_zone : cordon_string("UTC"));
    write_words(page, " and the locale ");
    write_text(page, options->locale.length ? options->locale : cordon_string("en-US"));
    write_words(page, ".\n");
}

static void write_limits(Page *page, const cordon_options *options)
{
    const cordon_limits *limits = &options->limits;
    size_t count = 0;
    const struct {
        uint64_t amount;
        void (*write)(Page *page, const char *before, uint64_t amount);
        const char *after;
    } rows[] = {
        { limits->timeout_ms, write_duration, " in all" },
        { limits->compute_ms, write_duration, " of computing" },
        { limits->memory_bytes, write_size, " of memory" },
        { options->function_count ? limits->max_calls : CORDON_UNLIMITED, write_count, " host calls" },
        { limits->result_bytes, write_size, " of result" },
        { limits->log_bytes, write_size, " of logs" },
    };
    for (size_t index = 0; index < COUNT_OF(rows); index++) {
        if (rows[index].amount != CORDON_UNLIMITED) {
            rows[index].write(page, count++ ? ", " : "\nLimits: ", rows[index].amount);
            write_words(page, rows[index].after);
        }
    }
    write_words(page, count ? ".\n" : "");
}

size_t cordon_describe(const cordon_options *options, char *out, size_t capacity)
{
    Page page = { .out = out, .capacity = capacity };
    write_script_rules(&page, options);
    write_globals(&page, options);
    write_functions(&page, options);
    write_modules(&page, options);
    write_platform(&page, options);
    write_limits(&page, options);
    if (capacity)
        out[MIN(page.length, capacity - 1)] = '\0';
    return page.length;
}
